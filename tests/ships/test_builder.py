import json

import pytest

from game.errors import UserError
from game.ships.lists.export import serialize_roster_csv
from tests.ships.sheets import create_builder_ship


@pytest.fixture
def ship_reader(list_reader):
    return lambda **fields: list_reader(json.dumps(create_builder_ship(**fields)))


def get_traits(ship_list):
    [entry] = ship_list.entries
    return entry.design.trait_labels


@pytest.mark.parametrize(
    ("squadrons", "expected"),
    [([{"boats": [{"type": "beam"}] * 4}, {"rack": "a"}], ["10 gunboats"]), ([], ["unarmed"])],
)
def test_gunboats_arm_their_carrier(list_reader, ship_reader, squadrons, expected):
    ship_list = ship_reader(weapons=[{"name": "pds"}], gunboatSquadrons=squadrons)
    assert get_traits(ship_list) == expected
    assert list_reader(serialize_roster_csv(ship_list.entries)).entries == ship_list.entries


@pytest.mark.parametrize(
    ("fields", "expected"), [({}, ["2 salvos"]), ({"capacity": 5}, ["5 salvos"]), ({"capacity": 0}, [])]
)
def test_a_magazine_holds_two_salvos_by_default(ship_reader, fields, expected):
    assert get_traits(ship_reader(systems=[{"name": "magazine", **fields}])) == expected


@pytest.mark.parametrize(
    ("capacities", "expected", "is_rounded"),
    [([2.5, 1.5], 4, False), ([0.1] * 10, 1, False), ([7.5], 7, True)],
)
def test_fractional_bays_are_summed_and_then_rounded_down(ship_reader, capacities, expected, is_rounded):
    ship_list = ship_reader(
        systems=[{"name": "bay", "type": "cargo", "capacity": size} for size in capacities]
    )
    assert ship_list.entries[0].design.cargo == expected
    assert ship_list.warnings == (["For Dart, a fractional capacity was rounded down."] if is_rounded else [])


def test_a_salvo_rack_is_a_salvo(ship_reader):
    assert get_traits(ship_reader(ordnance=[{"name": "salvo"}] * 2)) == ["2 salvos"]


@pytest.mark.parametrize("prefix", ["// My fleet\n", "```json\n"])
def test_json_after_other_text_is_reported_as_broken_json(list_reader, prefix):
    with pytest.raises(UserError, match="JSON is malformed"):
        list_reader(prefix + json.dumps(create_builder_ship()))


def test_implausible_values_are_a_warning(ship_reader):
    assert ship_reader(points=20).warnings == ["For Dart, the cost is below the mass. Check both."]


@pytest.mark.parametrize(
    ("ship", "expected"),
    [
        (
            {"name": "Tern", "size": 3},
            "Tern: It has no points, mass or hull, so the file may be from another",
        ),
        (create_builder_ship() | {"hull": 7}, "Dart: The field hull is not as"),
        (create_builder_ship() | {"hull": {}}, "Dart: The field hull is not as"),
        (
            create_builder_ship(systems=[{"name": "bay", "capacity": -1}]),
            r"Dart: The field systems\[2\].capacity is not as",
        ),
    ],
)
def test_another_programs_file_is_rejected_by_field(list_reader, ship, expected):
    with pytest.raises(UserError, match=f"Ship 1, {expected}"):
        list_reader(json.dumps({"name": "Fleet", "ships": [ship]}))
