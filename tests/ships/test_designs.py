import pytest
from msgspec.structs import replace

from game.errors import UserError
from game.ships.catalog import load_starter_designs, suggest_fleet
from game.ships.designs import DEFAULT_CONSUMABLE_PRICES, Consumable, Design, SizeClass, validate_design

BASIC_DESIGN = Design("Plain", mass=24, cost=80, hull=7)
STARTER_DESIGNS = dict(enumerate(load_starter_designs()))


@pytest.mark.parametrize(
    ("changes", "expected_message"),
    [
        ({"name": " "}, "needs a name"),
        ({"mass": 0}, "Mass"),
        ({"cost": 100_000}, "Cost"),
        ({"hull": 0}, "Hull boxes"),
        ({"cargo": -1}, "Cargo boxes"),
        ({"hull_price": -1}, "price of a hull box"),
        ({"consumables": (Consumable("salvos", 0, 6),)}, "number of salvos"),
        ({"consumables": (Consumable("salvos", 1, -6),)}, "price of salvos"),
        ({"consumables": (Consumable("salvos", 1, 6), Consumable(" Salvos", 1, 6))}, "twice"),
        ({"weasel": SizeClass.LIGHT_ESCORT}, "other than its own"),
        ({"weapon": "bombers"}, "too small"),
    ],
)
def test_an_invalid_field_is_named_in_the_error(changes, expected_message):
    with pytest.raises(UserError, match=expected_message):
        validate_design(replace(BASIC_DESIGN, **changes))


def test_stats_text_lists_every_trait():
    stores = (Consumable("salvos", 3, 6),)
    traits = {"cargo": 1, "ftl": False, "armed": False, "base": True, "sensors": "superior", "ecm": True}
    assert replace(BASIC_DESIGN, consumables=stores, weasel=SizeClass.FIGHTER, **traits).stats_text == (
        "mass 24, cost 80, hull 7, 3 salvos, 1 cargo box, unarmed, no FTL, base, scans as fighter, "
        "superior sensors, ECM"
    )


def test_starter_designs_are_valid_use_default_prices_and_cover_every_ship_size():
    assert DEFAULT_CONSUMABLE_PRICES == {"fighters": 3, "missiles": 6, "salvos": 6, "MT missiles": 6}
    for design in STARTER_DESIGNS.values():
        assert validate_design(design) == design
        assert design.hull_price == 2
        assert design.known_parts_cost < design.cost
        assert all(store.unit_cost == DEFAULT_CONSUMABLE_PRICES[store.kind] for store in design.consumables)
    assert {design.size_class for design in STARTER_DESIGNS.values()} == set(SizeClass) - {SizeClass.FIGHTER}


@pytest.mark.parametrize("armed", [False, True])
@pytest.mark.parametrize("budget", [0, 30, 100, 500, 2000, 100_000])
def test_the_suggested_fleet_can_jump_and_leaves_a_tenth_of_the_budget(budget, armed):
    explorers, warships = (
        [STARTER_DESIGNS[key] for key in keys] for keys in suggest_fleet(STARTER_DESIGNS, budget, armed)
    )
    assert sum(design.cost for design in explorers + warships) <= budget * 0.9
    assert all(design.ftl and not design.base for design in explorers + warships)
    assert all(design.armed == armed for design in explorers)
    assert bool(warships) == (len(explorers) == 4) == (budget >= 500)
