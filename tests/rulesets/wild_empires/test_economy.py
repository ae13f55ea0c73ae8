"""Set-up, the economics phase and victory, against values computed by hand from the rules."""

import pytest
from msgspec.structs import replace

from game.errors import UserError
from game.maps.starmap import Star, Starmap
from game.rulesets.wild_empires.economy import BuildFighters, BuildShips, RaiseTroops, Repair, Scrap, SetBase
from game.rulesets.wild_empires.setup import BuyFleet, BuyTroops
from game.ships.designs import Design
from tests.harness import GameHarness
from tests.rulesets.wild_empires.harness import GRID, HEX_BY_NAME, ROW_MAP, SHRIKE_KEY, WildEmpiresHarness

DESIGNS = (Design("Gun", 0, 250, 8, armour=2),)


def advance_to_economics(game=None):
    """Advance `game`, or a new game, to the economics step and return it."""
    game = game or WildEmpiresHarness(DESIGNS)
    game.advance_to("economics")
    return game


def test_starting_forces():
    game = GameHarness("wild-empires", starmap=ROW_MAP)
    troop_counts = [game.state.troops[HEX_BY_NAME[name]] for name in ("Aster", "Birch", "Nettle", "Gorse")]
    assert troop_counts == [5000, 2000, 2500, 1000]
    own_empire = game.get_view(0).own_empire
    assert own_empire.treasury + own_empire.sum_costs(own_empire.ships) == 10_000
    assert own_empire.treasury < 300
    assert own_empire.count_troop_spaces(own_empire.ships)
    assert {ship.hex_index for ship in own_empire.ships} == {HEX_BY_NAME["Aster"]}


def test_the_budget_buys_ships_and_troops_to_fill_them():
    game = GameHarness("wild-empires", starmap=ROW_MAP)
    stork_key = WildEmpiresHarness().get_design_key("Stork")
    roc_key = WildEmpiresHarness().get_design_key("Roc")
    game.apply_command(0, BuyFleet({stork_key: 1, roc_key: 9}), BuyTroops(430))
    assert game.get_view(0).own_empire.treasury == 0
    for order, message in (
        (BuyTroops(431), "treasury"),
        (BuyTroops(601), "600 troop"),
        (BuyFleet({roc_key: 10}), "10,500"),
    ):
        with pytest.raises(UserError, match=message):
            game.apply_command(0, order)


@pytest.mark.parametrize(("stipend", "income"), [(0, 200), (50, 250)])
def test_starting_income(stipend, income):
    game = advance_to_economics(WildEmpiresHarness(stipend=stipend))
    assert game.get_empire().treasury == 10_000 - 48 + income


def test_troops_grow_once_a_turn_up_to_the_present_owners_cap():
    game = WildEmpiresHarness()
    for sector, owner, troops in (
        ("Aster", 0, 10),
        ("Birch", 0, 1980),
        ("Nettle", None, 2450),
        ("Gorse", 0, 1000),
        ("Pine", None, 10),
    ):
        game.set_planet(sector, owner, troops)
    advance_to_economics(game)
    troop_counts = [game.get_troop_count(name) for name in ("Aster", "Birch", "Nettle", "Gorse", "Pine")]
    assert troop_counts == [110, 2000, 2500, 1050, 60]


def test_three_boxes_of_a_250_point_ship_cost_8_however_they_are_ordered_and_it_scraps_for_62():
    game = advance_to_economics()
    [first_ship], [second_ship] = (game.add_ships(0, "Birch", "Gun", damage=9) for _ in range(2))
    for orders, expected_change in (
        ([Repair(first_ship, 3)], -8),
        ([Repair(second_ship, 1)] * 3, -8),
        ([Scrap((first_ship,))], 62),
    ):
        initial_treasury = game.get_empire().treasury
        game.apply_command(0, *orders)
        assert game.get_empire().treasury - initial_treasury == expected_change


def test_a_class_b_planets_repair_limit_is_shared_between_ships():
    game = advance_to_economics()
    first_ship, second_ship = game.add_ships(0, "Birch", "Roc", 2, damage=40)
    game.apply_command(0, Repair(first_ship, 40), Repair(second_ship, 10))
    with pytest.raises(UserError, match="repair 50 hull boxes a turn"):
        game.apply_command(0, Repair(second_ship, 1))


@pytest.mark.parametrize(
    ("sector", "troops", "fighters"), [("Birch", 100, 6), ("Nettle", 200, 12), ("Teak", 200, 12)]
)
def test_troop_and_fighter_limits_by_planet_class(sector, troops, fighters):
    game = WildEmpiresHarness()
    game.set_planet(sector, 0)
    game.get_empire(1).ships = []
    [carrier] = advance_to_economics(game).add_ships(0, sector, "Albatross", fighters=0)
    game.apply_command(0, RaiseTroops(HEX_BY_NAME[sector], troops), BuildFighters(carrier, fighters))
    for order in (RaiseTroops(HEX_BY_NAME[sector], 1), BuildFighters(carrier, 1)):
        with pytest.raises(UserError, match="a turn"):
            game.apply_command(0, order)


def test_home_production_is_limited_only_by_capacity():
    game = advance_to_economics()
    [carrier] = game.add_ships(0, "Aster", "Albatross", fighters=0)
    game.add_ships(0, "Aster", "Stork")
    game.apply_command(
        0,
        BuildFighters(carrier, 18),
        RaiseTroops(HEX_BY_NAME["Aster"], 600),
        BuildShips(game.get_design_key("Gun"), 3),
    )
    assert len(game.get_empire().list_ships_at(HEX_BY_NAME["Aster"])) == 6
    assert game.get_empire().treasury == 10_152 - 54 - 600 - 750
    with pytest.raises(UserError, match="at most 5,000"):
        game.apply_command(0, RaiseTroops(HEX_BY_NAME["Aster"], 1))


def test_a_starting_b_planet_is_the_base_until_home_is_retaken():
    game = advance_to_economics()
    game.set_planet("Aster", None)
    game.set_planet("Gorse", 0)
    for order, message in (
        (BuildShips(SHRIKE_KEY), "Only your home"),
        (SetBase(HEX_BY_NAME["Gorse"]), "starting B planets"),
    ):
        with pytest.raises(UserError, match=message):
            game.apply_command(0, order)
    game.apply_command(0, SetBase(HEX_BY_NAME["Cedar"]), BuildShips(SHRIKE_KEY))
    assert game.get_empire().ships[-1].hex_index == HEX_BY_NAME["Cedar"]
    assert game.get_view().compute_income(0) == 150
    game.set_planet("Aster", 0)
    game.apply_command(0, BuildShips(SHRIKE_KEY))
    assert game.get_empire().ships[-1].hex_index == HEX_BY_NAME["Aster"]


def test_invalid_scrap_and_repair_orders_are_rejected():
    game = advance_to_economics(WildEmpiresHarness(home_base=1000))
    [distant_ship] = game.add_ships(0, "Void", "Roc", damage=1)
    base = game.get_empire().ships[0]
    for order, message in (
        (Scrap((base.id,)), "free base"),
        (Scrap((distant_ship,)), "not yours"),
        (Repair(distant_ship, 1), "not yours"),
    ):
        with pytest.raises(UserError, match=message):
            game.apply_command(0, order)


@pytest.mark.parametrize(("planet_count", "winners"), [(10, ()), (11, (0,))])
def test_eleven_of_21_planets_win_but_only_after_the_fourth_phase(planet_count, winners):
    stars = tuple(
        Star(f"P{index}", 2 * index, 1, home={0: 1, 20: 2}.get(index, 0), planet="B") for index in range(21)
    )
    game = WildEmpiresHarness(starmap=Starmap("Long", replace(GRID, columns=41), stars))
    game.state.owners |= dict.fromkeys(list(game.starmap.systems)[:planet_count], 0)
    for _ in range(4):
        assert not game.status.is_over
        game.finish_step()
    assert game.status.winners == winners


def test_at_the_turn_limit_income_breaks_a_tie():
    game = WildEmpiresHarness(turn_limit=1)
    game.set_planet("Gorse", 0)
    game.set_planet("Nettle", 1)
    game.advance_to("over")
    assert game.status.winners == (1,)
