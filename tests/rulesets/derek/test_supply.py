"""Lines of supply, cargo, consumables and repairs."""

import pytest

from game.maps.starmap import Star, Starmap
from game.rulesets.derek.economy import PayUpkeep
from game.rulesets.derek.resupply import Rearm, Repair, SetCargo
from game.rulesets.derek.ships import Mothball
from game.rulesets.derek.supply import get_supply_status, preview_supply
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EDEN,
    FIFE,
    GLEN,
    GRID,
    HALE,
    IONA,
    JURA,
    KENT,
    LONE,
    MULL,
    NAIRN,
    RED,
    STAND_OFF,
    WITHDRAW,
    PositionHarness,
    create_design,
)

DETOUR_LINE = [DART, NAIRN, MULL, KENT, JURA, IONA, HALE, AVON]


def get_red_supply_status(game, hex_index):
    view = game.get_view(RED)
    return get_supply_status(view, hex_index, view.own_empire.supply.get(hex_index))


@pytest.mark.parametrize(("options", "expected"), [({}, False), ({"jump_range": 3}, True)])
def test_a_lane_spans_at_most_the_jump_range(options, expected):
    stars = (Star("A", 0, 0, home=1), Star("B", 3, 0), Star("C", 9, 0, home=2), Star("D", 15, 0))
    game = PositionHarness(starmap=Starmap("Gap", GRID, stars), **options)
    target_hex = GRID.get_hex_index(3, 0)
    game.add_fleet(RED, target_hex, "Wren")
    assert bool(get_red_supply_status(game.advance_to(1), target_hex).line) == expected


def test_a_line_passes_unowned_systems_and_is_named():
    game = PositionHarness()
    game.add_fleet(RED, DART, "Wren")
    status = get_red_supply_status(game.advance_to(1), DART)
    assert (status.line, status.text) == ((DART, COLE, BREE, AVON), "In supply from Avon, 3 jumps")


def test_a_line_avoids_a_rival_system_or_rival_ships():
    owned_game, occupied_game = PositionHarness(), PositionHarness()
    owned_game.set_owner(BLUE, BREE)
    occupied_game.add_fleet(BLUE, BREE, "Wren")
    for game in (owned_game, occupied_game):
        game.add_fleet(RED, DART, "Wren")
        assert game.advance_to(1).get_empire(RED).supply[DART] == DETOUR_LINE


def test_a_cut_line_names_the_systems_that_cut_it():
    game = PositionHarness()
    game.add_fleet(RED, DART, "Wren")
    game.set_owner(BLUE, BREE)
    game.add_fleet(BLUE, KENT, "Wren")
    status = get_red_supply_status(game.advance_to(1), DART)
    assert not status.line
    assert status.text == "Out of supply: cut at Bree and Kent"


def test_a_cut_does_not_name_ships_the_player_cannot_see():
    game = PositionHarness(fleets_seen="hidden")
    ship, _ = game.add_fleet(RED, FIFE, "Wren", "Wren")
    game.add_fleet(BLUE, DART, "Wren")
    status = get_red_supply_status(game.advance_to(1), FIFE)
    assert (status.line, status.blocking_hexes) == ((), ())
    assert "cannot see" in status.text
    assert preview_supply(game.get_view(RED), [game.get_ship(ship)], [GLEN]).line


def test_mothballed_ships_do_not_block():
    game = PositionHarness()
    game.add_fleet(RED, DART, "Wren")
    game.apply_command(BLUE, Mothball((game.add_fleet(BLUE, BREE, "Wren"),)))
    assert game.advance_to(1).get_empire(RED).supply[DART] == [DART, COLE, BREE, AVON]


def test_a_fleets_own_position_never_blocks_it_but_blocks_those_beyond():
    game = PositionHarness()
    game.set_owner(BLUE, EDEN)
    game.add_fleet(BLUE, EDEN, "Wren")
    for hex_index in (EDEN, FIFE):
        game.add_fleet(RED, hex_index, "Wren")
    assert set(game.advance_to(1).get_empire(RED).supply) == {EDEN}


def test_a_contested_system_supplies_only_the_fleet_at_it():
    game = PositionHarness()
    game.add_fleet(BLUE, AVON, "Wren")
    for hex_index in (AVON, BREE):
        game.add_fleet(RED, hex_index, "Wren")
    assert set(game.advance_to(1).get_empire(RED).supply) == {AVON}


@pytest.mark.parametrize(("source", "expected"), [("any", {EDEN, FIFE}), ("home", set())])
def test_the_source_is_any_owned_system_or_only_home(source, expected):
    game = PositionHarness(supply_source=source)
    game.set_owner(RED, EDEN)
    game.set_owner(BLUE, DART)
    for hex_index in (EDEN, FIFE):
        game.add_fleet(RED, hex_index, "Wren")
    assert set(game.advance_to(1).get_empire(RED).supply) == expected


def test_while_home_is_lost_the_richest_system_is_the_source():
    game = PositionHarness(supply_source="home")
    game.set_owner(BLUE, AVON)
    game.set_owner(RED, COLE, system_yield=40)
    game.set_owner(RED, KENT, system_yield=60)
    game.add_fleet(RED, COLE, "Wren")
    assert game.advance_to(1).get_empire(RED).supply[COLE] == [COLE, DART, NAIRN, MULL, KENT]


def test_supply_is_computed_only_at_the_start_of_each_phase():
    game = PositionHarness(supply_source="home")
    game.add_fleet(RED, FIFE, "Wren")
    blocker = game.add_fleet(BLUE, EDEN, "Wren")
    game.add_fleet(BLUE, GLEN, "Wren")
    game.advance_to(1, "economic").apply_command(BLUE, Mothball((blocker,)))
    assert FIFE not in game.get_empire(RED).supply
    assert FIFE in game.advance_to(1).get_empire(RED).supply


@pytest.mark.parametrize("withdrawal_yields", [False, True])
def test_withdrawing_ships_block_unless_withdrawal_yields(withdrawal_yields):
    game = PositionHarness(withdrawal_yields=withdrawal_yields, claim_needs="armed")
    for seat, hex_index in ((RED, EDEN), (RED, FIFE), (BLUE, EDEN)):
        game.add_fleet(seat, hex_index, "Wren")
    game.resolve_declarations(EDEN, STAND_OFF, WITHDRAW)
    assert (FIFE in game.advance_to(2).get_empire(RED).supply) == withdrawal_yields


def test_ten_cargo_boxes_hold_50_points():
    game = PositionHarness()
    ship = game.add_fleet(RED, BREE, create_design(cargo=10))
    fleet_id = game.advance_to(1).get_fleet_id(ship)
    for points in (51, -1):
        game.assert_rejected(RED, SetCargo(fleet_id, {ship: points}), "0 to 50")
    assert game.apply_and_get_cost(RED, SetCargo(fleet_id, {ship: 50})) == 50
    assert game.apply_and_get_cost(RED, SetCargo(fleet_id, {ship: 20})) == -30


def test_setting_cargo_needs_supply_and_enough_points():
    game = PositionHarness(budget=0)
    distant_ship = game.add_fleet(RED, LONE, "Pelican", cargo=50)
    home_ship = game.add_fleet(RED, AVON, "Pelican")
    game.advance_to(1).assert_rejected(
        RED, SetCargo(game.get_fleet_id(distant_ship), {distant_ship: 0}), "only in supply"
    )
    game.assert_rejected(RED, SetCargo(game.get_fleet_id(home_ship), {distant_ship: 0}), "not in")
    game.assert_rejected(RED, SetCargo(game.get_fleet_id(home_ship), {home_ship: 101}), "101.*100")


def test_consumables_are_replaced_at_cost_on_any_turn_anywhere_in_supply():
    game = PositionHarness(claim_needs="armed")
    game.set_owner(BLUE, COLE)
    game.add_fleet(BLUE, COLE, "Wren")
    carrier, cruiser = game.add_fleet(RED, COLE, "Albatross", "Osprey")
    game.get_ship(carrier).spent = {"fighters": 6}
    game.get_ship(cruiser).spent = {"MT missiles": 2, "salvos": 1}
    fleet_id = game.advance_to(2).get_fleet_id(carrier)
    game.assert_rejected(RED, Rearm(fleet_id, {carrier: {"fighters": 7}}), "no room")
    game.assert_rejected(RED, Rearm(fleet_id, {carrier: {"fighters": -1}}), "no room")
    rearm = Rearm(fleet_id, {carrier: {"fighters": 4}, cruiser: {"MT missiles": 2, "salvos": 1}})
    assert game.apply_and_get_cost(RED, rearm) == 4 * 3 + 3 * 6
    assert (game.get_ship(carrier).spent, game.get_ship(cruiser).spent) == ({"fighters": 2}, {})


def test_out_of_supply_cargo_pays_for_consumables_but_never_for_hull():
    game = PositionHarness(supply_source="home")
    game.set_owner(RED, LONE)
    cruiser, first_freighter, second_freighter = game.add_fleet(
        RED, LONE, "Osprey", "Pelican", "Pelican", damage=1
    )
    game.get_ship(cruiser).spent = {"salvos": 3}
    game.get_ship(first_freighter).cargo = game.get_ship(second_freighter).cargo = 8
    fleet_id = game.advance_to(1).get_fleet_id(cruiser)
    game.assert_rejected(RED, Rearm(fleet_id, {cruiser: {"salvos": 3}}), "18.*carries 16")
    assert game.apply_and_get_cost(RED, Rearm(fleet_id, {cruiser: {"salvos": 2}})) == 0
    assert game.get_empire(RED).get_fleet(fleet_id).cargo == 4
    game.assert_rejected(RED, Repair(fleet_id, {cruiser: 1}), "needs supply")


def test_hull_is_bought_whole_or_in_part_at_2_a_box_before_moving():
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, "Petrel", damage=7)
    fleet_id = game.advance_to(2).get_fleet_id(ship)
    for box_count in (8, -1):
        game.assert_rejected(RED, Repair(fleet_id, {ship: box_count}), "only 7")
    assert game.apply_and_get_cost(RED, Repair(fleet_id, {ship: 3})) == 6
    game.advance_to(5, "economic").apply_command(RED, PayUpkeep())
    game.assert_rejected(RED, Repair(fleet_id, {ship: 4}), "movement phase")
    assert game.advance_to(5).apply_and_get_cost(RED, Repair(fleet_id, {ship: 4})) == 8
    assert game.get_ship(ship).damage == 0


def test_repair_needs_an_owned_uncontested_system():
    game = PositionHarness()
    home_ship, distant_ship = (
        game.add_fleet(RED, hex_index, "Petrel", damage=2) for hex_index in (AVON, BREE)
    )
    game.add_fleet(BLUE, AVON, "Wren")
    game.advance_to(1).assert_rejected(
        RED, Repair(game.get_fleet_id(home_ship), {home_ship: 1}), "uncontested"
    )
    game.assert_rejected(RED, Repair(game.get_fleet_id(distant_ship), {distant_ship: 1}), "a system you own")
