"""Names for stars that are unnamed or have duplicate names."""

import itertools
from collections.abc import Container, Iterator, Sequence
from random import Random

from game.resources import read_name_list
from game.text import format_numbered_name


def generate_unused_names(taken: Container[str], seed: int = 0) -> Iterator[str]:
    """Yield real star names shuffled by `seed`, then repeat them as 'Vega 2', 'Vega 3' and so on.

    `taken` holds the case-folded names to skip.
    """
    rng = Random(seed)
    names = sorted(read_name_list("stars"), key=lambda _: rng.random())
    for cycle_number in itertools.count(1):
        cycle_names = (
            name if cycle_number == 1 else format_numbered_name(name, cycle_number) for name in names
        )
        yield from (name for name in cycle_names if name.casefold() not in taken)


def assign_unique_names(original_names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return `original_names` with blanks named and duplicates numbered, and a list of the numbered names."""
    names = list(original_names)
    taken_names = {name.casefold() for name in original_names}
    unused_names = generate_unused_names(taken_names)
    last_suffixes: dict[str, int] = {}
    numbered_names = []
    for index, name in enumerate(original_names):
        key = name.casefold()
        if not name:
            names[index] = next(unused_names)
        elif key in last_suffixes:
            while names[index].casefold() in taken_names:
                last_suffixes[key] += 1
                names[index] = format_numbered_name(name, last_suffixes[key])
            numbered_names.append(names[index])
        last_suffixes.setdefault(key, 1)
        taken_names.add(names[index].casefold())
    return names, numbered_names
