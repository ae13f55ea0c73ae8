from itertools import islice

import pytest

from game.resources import read_name_list
from game.ships.names import generate_fleet_name, generate_name_variants, generate_ship_name


def test_the_name_list_has_no_duplicates():
    names = read_name_list("ships")
    assert len({name.casefold() for name in names}) == len(names)


@pytest.mark.parametrize("seat_count", [2, 7, 12])
def test_generated_ship_names_are_unique_across_seats(seat_count):
    names = [
        generate_ship_name(seat, seat_count, seat * 31, index)
        for seat in range(seat_count)
        for index in range(500)
    ]
    assert len(set(names)) == len(names)


def test_name_variants_take_roman_numerals():
    names = list(islice(generate_name_variants("Ajax"), 149))
    assert names[:4] == ["Ajax", "Ajax II", "Ajax III", "Ajax IV"]
    assert (names[8], names[93], names[148]) == ("Ajax IX", "Ajax XCIV", "Ajax CXLIX")
    assert list(islice(generate_name_variants("Ajax IV"), 3)) == ["Ajax IV", "Ajax II", "Ajax III"]


def test_a_fleet_takes_the_first_free_name():
    used_names = set()
    for _ in range(13):
        used_names.add(generate_fleet_name(used_names).casefold())
    assert generate_fleet_name(used_names) == "Fleet 14"
    assert generate_fleet_name(used_names - {"second fleet"}) == "Second Fleet"
