"""Copies of a stored value that each differ from it in one field. They need not obey the game's rules."""

from typing import Any, NamedTuple

from msgspec import Raw, inspect
from msgspec.structs import replace


class Variant(NamedTuple):
    # The field names, keys and indexes that lead to the change. For an added item it ends at the collection.
    path: tuple
    # The struct types that `path` passes through.
    struct_types: tuple[type, ...]
    value: Any


def list_child_types(type_info):
    match type_info:
        case inspect.Metadata():
            return [type_info.type]
        case inspect.UnionType():
            return type_info.types
        case inspect.StructType():
            return [field.type for field in type_info.fields]
        case inspect.DictType():
            return [type_info.key_type, type_info.value_type]
        case inspect.TupleType():
            return type_info.item_types
        case inspect.CollectionType():
            return [type_info.item_type]
    return []


def find_struct_types(type_info):
    """Return every struct type that a value of `type_info` can contain."""
    root_types = {type_info.cls} if isinstance(type_info, inspect.StructType) else set()
    return root_types.union(*map(find_struct_types, list_child_types(type_info)))


def create_sample(type_info):
    """Return a value of `type_info` with no empty part."""
    children = [create_sample(child_type) for child_type in list_child_types(type_info)]
    match type_info:
        case inspect.Metadata() | inspect.UnionType():
            return next(child for child in children if child is not None)
        case inspect.StructType():
            return type_info.cls(
                **{field.name: child for field, child in zip(type_info.fields, children, strict=True)}
            )
        case inspect.DictType():
            return dict([children])
        case inspect.ListType():
            return children
        case inspect.TupleType() | inspect.VarTupleType():
            return tuple(children)
        case inspect.SetType() | inspect.FrozenSetType():
            return frozenset(children)
        case inspect.NoneType():
            return None
    return list_scalar_values(type_info)[0]


def list_scalar_values(type_info):
    match type_info:
        case inspect.EnumType():
            return list(type_info.cls)
        case inspect.LiteralType():
            return type_info.values
        case inspect.BoolType():
            return [True, False]
        case inspect.IntType() | inspect.FloatType():
            return [9001, 9002]
        case inspect.StrType():
            return ["First sample", "Second sample"]
        case inspect.RawType():
            return [Raw(b"9001"), Raw(b"9002")]
    raise TypeError(f"tests/variants.py has no sample values for {type_info}.")


def select_keys(collection, depth):
    """Return the first key or index. In a field of the root value, add the middle and the last."""
    keys = list(collection if isinstance(collection, dict) else range(len(collection)))
    return dict.fromkeys([keys[0], keys[len(keys) // 2], keys[-1]] if keys and depth == 1 else keys[:1])


def replace_child(parent, key, child):
    if isinstance(parent, dict):
        return parent | {key: child}
    if isinstance(parent, list | tuple):
        return type(parent)([*parent[:key], child, *parent[key + 1 :]])
    return replace(parent, **{key: child})


def generate_variants(value, type_info, path=(), struct_types=()):
    """Yield a `Variant` for each scalar in `value`, and for an item added to each collection in it."""
    child_types = {}
    match type_info:
        case inspect.UnionType() if value is None:
            yield Variant(path, struct_types, create_sample(type_info))
        case inspect.Metadata() | inspect.UnionType():
            member_type = next(
                member
                for member in list_child_types(type_info)
                if member != inspect.NoneType() and isinstance(value, getattr(member, "cls", object))
            )
            yield from generate_variants(value, member_type, path, struct_types)
        case inspect.StructType():
            struct_types += (type_info.cls,)
            child_types = {field.name: field.type for field in type_info.fields}
        case inspect.TupleType():
            child_types = dict(enumerate(type_info.item_types))
        case inspect.SetType() | inspect.FrozenSetType():
            yield Variant(path, struct_types, value ^ create_sample(type_info))
        case inspect.DictType() | inspect.CollectionType():
            sample = create_sample(type_info)
            yield Variant(path, struct_types, value | sample if isinstance(value, dict) else value + sample)
            child_types = dict.fromkeys(select_keys(value, len(path)), list_child_types(type_info)[-1])
        case _:
            yield Variant(
                path,
                struct_types,
                next(sample_value for sample_value in list_scalar_values(type_info) if sample_value != value),
            )
    for key, child_type in child_types.items():
        child = getattr(value, key) if isinstance(type_info, inspect.StructType) else value[key]
        for variant in generate_variants(child, child_type, (*path, key), struct_types):
            yield Variant(variant.path, variant.struct_types, replace_child(value, key, variant.value))
