"""The shape of the stored data, as a set of text entries.

`python -m tests.match.shape` records the entries of the current format. An entry identifies a value by its
path of stored keys, so renaming a class or a module changes no entry.
"""

from pathlib import Path

from msgspec import inspect

from game import catalog
from game.engine.events import Event
from game.maps.art import MapArt
from game.maps.starmap import Starmap
from game.rulesets.derek.replay.decoding import JournaledCommand
from game.rulesets.wild_empires.replay import decoding as wild_empires_decoding
from game.storage.records import CampaignMetadata, Head
from game.storage.schema import FORMAT_VERSION

SHAPE_RECORD_PATH = Path(__file__).parent / "frozen" / f"shape-{FORMAT_VERSION}.txt"
REQUIRED_SUFFIX = " is required"


def _generate_entries(path, stored_type):
    """Yield the entries for `stored_type` at `path`.

    An entry that ends in `REQUIRED_SUFFIX` restricts the accepted data. Every other entry extends it.
    """
    match stored_type:
        case inspect.Metadata():
            yield from _generate_entries(path, stored_type.type)
        case inspect.UnionType():
            for member_type in stored_type.types:
                yield from _generate_entries(path, member_type)
        case inspect.StructType() | inspect.NamedTupleType():
            if tag := getattr(stored_type, "tag", None):
                path += f"<{tag}>"
            yield f"{path}: record"
            is_positional = getattr(stored_type, "array_like", True)
            for index, field in enumerate(stored_type.fields):
                field_path = f"{path}.{index if is_positional else field.encode_name}"
                if field.required:
                    yield field_path + REQUIRED_SUFFIX
                yield from _generate_entries(field_path, field.type)
        case inspect.EnumType():
            yield from (f"{path}: {member.value!r}" for member in stored_type.cls)
        case inspect.LiteralType():
            yield from (f"{path}: {value!r}" for value in stored_type.values)
        case inspect.DictType():
            yield from _generate_entries(f"{path}{{key}}", stored_type.key_type)
            yield from _generate_entries(f"{path}{{}}", stored_type.value_type)
        case inspect.TupleType():
            yield f"{path}: {len(stored_type.item_types)} items"
            for index, item_type in enumerate(stored_type.item_types):
                yield from _generate_entries(f"{path}[{index}]", item_type)
        case inspect.CollectionType():
            yield from _generate_entries(f"{path}[]", stored_type.item_type)
        case _:
            yield f"{path}: {type(stored_type).__name__}"


def collect_shape_entries():
    roots = {"cover": CampaignMetadata, "head": Head, "starmap": Starmap, "art": MapArt, "event": Event}
    roots |= {name: catalog.load_ruleset(name).state_type for name in catalog.RULESET_NAMES}
    roots["derek command"] = JournaledCommand
    roots["wild-empires command"] = wild_empires_decoding.JournaledCommand
    return {
        entry for name, root in roots.items() for entry in _generate_entries(name, inspect.type_info(root))
    }


if __name__ == "__main__":
    SHAPE_RECORD_PATH.write_text(
        "".join(f"{entry}\n" for entry in sorted(collect_shape_entries())), encoding="utf-8"
    )
