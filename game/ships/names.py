"""Names for ships and fleets."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import chain, count

from game.engine.dice import derive_seed
from game.resources import read_name_list

ORDINALS = (
    *("First", "Second", "Third", "Fourth", "Fifth", "Sixth"),
    *("Seventh", "Eighth", "Ninth", "Tenth", "Eleventh", "Twelfth"),
)
_ROMAN_NUMERALS = (
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
)


def _append_roman_numeral(name: str, ordinal: int) -> str:
    if ordinal == 1:
        return name
    numeral = ""
    for value, letters in _ROMAN_NUMERALS:
        repeat_count, ordinal = divmod(ordinal, value)
        numeral += letters * repeat_count
    return f"{name} {numeral}"


@lru_cache(maxsize=64)
def _list_seat_ship_names(seat: int, seat_count: int, seed: int) -> list[str]:
    # Shuffle, because in list order two names would reveal how many ships were built between them.
    return sorted(read_name_list("ships")[seat::seat_count], key=lambda name: derive_seed(seed, "name", name))


def generate_ship_name(seat: int, seat_count: int, seed: int, index: int) -> str:
    """Return the name of ship number `index` of `seat`, from a list shuffled by `seed`.

    Each seat has a disjoint part of the name list, so a name reveals nothing about what rivals have built.
    """
    seat_names = _list_seat_ship_names(seat, seat_count, seed)
    return _append_roman_numeral(seat_names[index % len(seat_names)], index // len(seat_names) + 1)


def generate_name_variants(name: str) -> Iterator[str]:
    """Yield `name`, then `name` with each Roman numeral from II, replacing any numeral that it has."""
    stem = re.sub(r" [IVXLC]+$", "", name)
    return chain([name], (_append_roman_numeral(stem, ordinal) for ordinal in count(2)))


def generate_fleet_name(taken: Container[str]) -> str:
    """Return the first ordinal fleet name whose case-folded form is not in `taken`."""
    names = (
        f"{ORDINALS[index]} Fleet" if index < len(ORDINALS) else f"Fleet {index + 1}" for index in count()
    )
    return next(name for name in names if name.casefold() not in taken)
