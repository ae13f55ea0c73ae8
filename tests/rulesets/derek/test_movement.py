"""Jumps, routes, surveys, withdrawal and forward bases."""

from itertools import count

import pytest
from msgspec.structs import replace

from game.battle.result import Fate, ShipResult
from game.engine.dice import roll_die
from game.engine.events import PUBLIC, Die
from game.rulesets.derek.economy import PayUpkeep, Reactivate
from game.rulesets.derek.fleets import Regroup
from game.rulesets.derek.movement import Move, plan_route
from game.rulesets.derek.ships import Mothball, Scuttle
from game.rulesets.derek.yards import OrderRefit
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EDEN,
    EMPTY_HEX,
    FIFE,
    GLEN,
    GRID,
    HALE,
    LONE,
    NAIRN,
    RED,
    RING_MAP,
    STAND_OFF,
    STARS,
    WITHDRAW,
    PositionHarness,
)


def test_a_fleet_jumps_at_most_two_hexes_and_ends_at_a_star():
    game = PositionHarness()
    moving_ship = game.add_fleet(RED, AVON, "Wren")
    holding_ship = game.add_fleet(RED, AVON, "Wren")
    fleet_id = game.get_fleet_id(moving_ship)
    game.advance_to(1, "economic").assert_rejected(RED, Move(fleet_id, (BREE,)), "movement phase")
    game.advance_to(1)
    for route in ((COLE,), (GRID.get_hex_index(1, 0),), (AVON,), (BREE, DART), (-5,)):
        game.assert_rejected(RED, Move(fleet_id, route), "No lane joins")
    game.assert_rejected(BLUE, Move(fleet_id, (BREE,)), "nothing to decide")
    game.move_fleet(moving_ship, BREE)
    assert game.get_ship_hex(moving_ship) == AVON
    assert (game.advance_to(2).get_ship_hex(moving_ship), game.get_ship_hex(holding_ship)) == (BREE, AVON)


def test_a_jump_passes_over_whatever_lies_between():
    game = PositionHarness(jump_range=4)
    ship = game.add_fleet(RED, AVON, "Wren")
    game.add_fleet(BLUE, BREE, "Condor")
    game.advance_to(1).move_fleet(ship, COLE)
    assert game.advance_to(2).get_ship_hex(ship) == COLE
    assert "Contact" not in game.get_log_text(RED)


def test_fleets_that_swap_systems_do_not_meet():
    game = PositionHarness()
    red_ship, blue_ship = game.add_fleet(RED, COLE, "Wren"), game.add_fleet(BLUE, DART, "Wren")
    game.advance_to(1).move_fleet(red_ship, DART)
    game.move_fleet(blue_ship, COLE)
    assert (game.advance_to(2).get_ship_hex(red_ship), game.get_ship_hex(blue_ship)) == (DART, COLE)
    assert "Contact" not in game.get_log_text(PUBLIC)


def test_a_route_is_a_standing_order_halted_by_a_contact():
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, "Wren")
    game.add_fleet(BLUE, DART, "Wren")
    game.advance_to(1).move_fleet(ship, BREE, COLE, DART, EDEN)
    assert [game.advance_to(turn).get_ship_hex(ship) for turn in (2, 3, 4, 5)] == [BREE, COLE, DART, DART]


def test_an_order_to_hold_cancels_a_route():
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, "Wren")
    game.advance_to(1).move_fleet(ship, BREE, COLE)
    game.advance_to(2).move_fleet(ship)
    assert game.advance_to(3).get_ship_hex(ship) == BREE


def test_fleets_split_merge_and_trade_only_at_one_system():
    game = PositionHarness()
    first_ship, second_ship, third_ship = game.add_fleet(RED, AVON, "Wren", "Wren", "Wren")
    distant_ship = game.add_fleet(RED, BREE, "Wren")
    game.advance_to(1).assert_rejected(RED, Regroup((first_ship, second_ship, third_ship)), "not all")
    game.apply_command(RED, Regroup((first_ship,)))
    game.apply_command(RED, Regroup((second_ship,), game.get_fleet_id(first_ship)))
    assert game.get_fleet_id(first_ship) == game.get_fleet_id(second_ship) != game.get_fleet_id(third_ship)
    game.assert_rejected(RED, Regroup((distant_ship,), game.get_fleet_id(first_ship)), "one system")
    game.assert_rejected(RED, Regroup((second_ship,), game.get_fleet_id(first_ship)), "already")
    game.apply_command(RED, Regroup((third_ship,), game.get_fleet_id(first_ship)))
    assert len(game.get_empire(RED).fleets) == 2
    game.apply_command(RED, Move(game.get_fleet_id(first_ship), (HALE,), frozenset({third_ship})))
    game.advance_to(2)
    assert [game.get_ship_hex(ship) for ship in (first_ship, second_ship, third_ship)] == [AVON, AVON, HALE]


def test_a_ship_without_ftl_cannot_jump():
    game = PositionHarness()
    monitor, scout = game.add_fleet(RED, AVON, "Heron", "Wren")
    game.advance_to(1).move_fleet(scout, BREE)
    assert (game.advance_to(2).get_ship_hex(monitor), game.get_ship_hex(scout)) == (AVON, BREE)
    game.assert_rejected(RED, Move(game.get_fleet_id(monitor), (BREE,)), "has no FTL drive")


@pytest.mark.parametrize(
    ("options", "face", "points"),
    [({}, 1, 20), ({}, 10, 200), ({"planet_value": "d10x10"}, 1, 10), ({"planet_value": "d10x10"}, 10, 100)],
)
def test_a_yield_is_rolled_at_the_first_arrival(options, face, points):
    seed = next(seed for seed in count() if roll_die(seed, 10, "yield", BREE) == face)
    game = PositionHarness(seed=seed, **options)
    ship = game.add_fleet(RED, AVON, "Wren")
    assert BREE not in game.advance_to(1).get_view(RED).yields
    game.move_fleet(ship, BREE)
    assert game.advance_to(2).get_view(RED).income == 100 + points
    assert [event.dice for event in game.list_visible_events(RED) if event.dice] == [(Die(10, face),)]


def test_a_yield_is_rolled_once_and_known_only_to_visitors():
    game = PositionHarness()
    red_ship, blue_ship = game.add_fleet(RED, AVON, "Wren"), game.add_fleet(BLUE, COLE, "Wren")
    game.advance_to(1).move_fleet(red_ship, BREE, AVON)
    points = game.advance_to(2).get_view(RED).yields[BREE]
    assert BREE not in game.get_view(BLUE).yields
    assert BREE not in game.get_view(PUBLIC).yields
    game.move_fleet(blue_ship, BREE)
    assert game.advance_to(3).get_view(BLUE).yields[BREE] == points


@pytest.mark.parametrize("points", [0, 75])
def test_a_map_may_fix_a_yield(points):
    stars = tuple(replace(star, fixed_yield=points) if star.name == "Bree" else star for star in STARS)
    game = PositionHarness(starmap=replace(RING_MAP, stars=stars))
    ship = game.add_fleet(RED, AVON, "Wren")
    game.advance_to(1).move_fleet(ship, BREE)
    assert game.advance_to(2).get_view(RED).yields[BREE] == points
    assert not any(event.dice for event in game.events)


def create_withdrawal(hex_index=DART, turn=1, owned_hexes=(), **options):
    """Return a game in the resolution phase, and two Red scouts that have withdrawn from a Blue one."""
    game = PositionHarness(claim_needs="armed", **options)
    game.set_owner(RED, *owned_hexes)
    ships = game.add_fleet(RED, hex_index, "Wren", "Wren")
    game.add_fleet(BLUE, hex_index, "Wren")
    game.advance_to(turn).resolve_declarations(hex_index, WITHDRAW, STAND_OFF)
    return game, *ships


def test_a_withdrawing_force_must_jump_nearer_an_owned_system():
    game, ship, _ = create_withdrawal()
    assert game.advance_to(2).get_ship_hex(ship) == DART
    for destination in (EDEN, NAIRN):
        game.assert_rejected(RED, Move(game.get_fleet_id(ship), (destination,)), "must first jump to Cole")
    route = plan_route(game.get_view(RED), DART, [game.get_ship(ship)], EDEN)
    assert route == [COLE, DART, EDEN]
    game.move_fleet(ship, *route)
    assert game.advance_to(3).get_ship_hex(ship) == COLE
    assert not game.get_ship(ship).must_withdraw


def test_a_withdrawal_ignores_the_current_system_and_allows_either_of_two_equal_routes():
    game, first_ship, second_ship = create_withdrawal(owned_hexes=(DART, COLE, EDEN))
    game.advance_to(2).assert_rejected(RED, Move(game.get_fleet_id(first_ship), (NAIRN,)), "Cole or Eden")
    game.apply_command(RED, Move(game.get_fleet_id(first_ship), (EDEN,), frozenset({first_ship})))
    game.move_fleet(second_ship, COLE)
    assert (game.advance_to(3).get_ship_hex(first_ship), game.get_ship_hex(second_ship)) == (EDEN, COLE)


@pytest.mark.parametrize("destination", [BREE, HALE])
def test_with_no_other_owned_system_a_withdrawal_may_go_anywhere(destination):
    game, ship, _ = create_withdrawal(AVON)
    game.advance_to(2).move_fleet(ship, destination)
    assert game.advance_to(3).get_ship_hex(ship) == destination


def test_a_withdrawal_is_automatic_with_no_order_or_an_order_to_hold():
    game, first_ship, second_ship = create_withdrawal()
    game.advance_to(2).apply_command(RED, Regroup((first_ship,)))
    game.move_fleet(first_ship)
    assert (game.advance_to(3).get_ship_hex(first_ship), game.get_ship_hex(second_ship)) == (COLE, COLE)


def test_an_automatic_withdrawal_avoids_known_rivals():
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, "Wren")
    for hex_index in (AVON, BREE):
        game.add_fleet(BLUE, hex_index, "Wren")
    game.resolve_declarations(AVON, WITHDRAW)
    assert game.advance_to(3).get_ship_hex(ship) == HALE


@pytest.mark.parametrize("route", [(), (NAIRN,)])
def test_must_withdraw_follows_a_ship_into_another_fleet(route):
    game = PositionHarness()
    leaving_ship = game.add_fleet(RED, DART, "Kestrel")
    staying_ship = game.add_fleet(RED, DART, "Kestrel")
    game.add_fleet(BLUE, DART, "Wren")
    game.resolve_battle(DART, {leaving_ship: ShipResult(Fate.LEFT_BY_FTL)})
    game.advance_to(2).move_fleet(staying_ship, *route)
    game.apply_command(RED, Regroup((leaving_ship,), game.get_fleet_id(staying_ship)))
    assert (game.advance_to(3).get_ship_hex(leaving_ship), game.get_ship_hex(staying_ship)) == (COLE, DART)


def test_must_withdraw_expires_in_mothballs():
    game, ship, _ = create_withdrawal(turn=3)
    game.advance_to(4).apply_command(RED, Mothball((ship,)))
    game.advance_to(5, "economic").apply_command(RED, PayUpkeep())
    game.apply_command(RED, Reactivate((ship,)))
    assert game.advance_to(6).get_ship_hex(ship) == DART


def test_must_withdraw_is_not_cleared_by_a_refit_or_by_mothballing_and_reactivating():
    game, ship, _ = create_withdrawal(turn=4, owned_hexes=(DART,))
    game.advance_to(5, "economic").apply_command(RED, PayUpkeep())
    game.apply_command(RED, Mothball((ship,)))
    game.apply_command(RED, Reactivate((ship,)))
    design = game.get_empire(RED).get_design(game.get_ship(ship))
    game.assert_rejected(RED, OrderRefit(ship, design, 5, 0), "withdraw first")
    assert game.advance_to(6).get_ship_hex(ship) == COLE


def test_must_withdraw_expires_with_no_lane_to_take():
    game = PositionHarness()
    ship = game.add_fleet(RED, LONE, "Kestrel")
    game.add_fleet(BLUE, LONE, "Wren")
    game.resolve_battle(LONE, {ship: ShipResult(Fate.LEFT_BY_FTL)})
    assert game.advance_to(3).get_ship_hex(ship) == LONE
    assert not game.get_ship(ship).must_withdraw


def test_without_forward_bases_none_is_offered_or_deploys():
    game, base_game = PositionHarness(), PositionHarness(forward_bases=True)
    assert not any(design.base for design in game.get_empire(BLUE).designs.values())
    base_design = base_game.get_empire(BLUE).designs[base_game.resolve_design_key(BLUE, "Eyrie")]
    ship = game.add_fleet(BLUE, GLEN, base_design)
    game.advance_to(1).assert_rejected(BLUE, Move(game.get_fleet_id(ship), (EMPTY_HEX,)), "No lane joins")


@pytest.fixture
def game_with_base():
    """Return a game, a Blue base at `EMPTY_HEX`, a Blue scout at Glen and a Red raider at Fife."""
    game = PositionHarness(forward_bases=True, supply_source="home")
    base, scout = game.add_fleet(BLUE, GLEN, "Eyrie"), game.add_fleet(BLUE, GLEN, "Wren")
    raider = game.add_fleet(RED, FIFE, "Petrel")
    game.advance_to(1).assert_rejected(BLUE, Move(game.get_fleet_id(scout), (EMPTY_HEX,)), "No lane joins")
    game.assert_rejected(BLUE, Move(game.get_fleet_id(base), (GRID.get_hex_index(15, 0),)), "No lane joins")
    game.assert_rejected(BLUE, Move(game.get_fleet_id(base), (EMPTY_HEX, LONE)), "must end there")
    game.move_fleet(base, EMPTY_HEX)
    return game.advance_to(2), base, scout, raider


def test_a_deployed_base_is_a_stop_and_a_supply_link_but_no_system(game_with_base):
    game, base, scout, _ = game_with_base
    assert game.get_view(PUBLIC).bases == {EMPTY_HEX: BLUE}
    assert game.get_view(BLUE).income == 100
    assert game.get_view(PUBLIC).list_owned_systems(BLUE) == [GLEN]
    game.assert_rejected(BLUE, Move(game.get_fleet_id(base), (GLEN,)), "deployed")
    game.move_fleet(scout, EMPTY_HEX, LONE)
    assert game.advance_to(4).get_empire(BLUE).supply[LONE] == [LONE, EMPTY_HEX, GLEN]


def test_a_base_is_a_stop_for_everyone_and_is_gone_when_destroyed(game_with_base):
    game, base, scout, raider = game_with_base
    game.move_fleet(scout, EMPTY_HEX, LONE)
    game.move_fleet(raider, GLEN, EMPTY_HEX)
    game.advance_to(3).resolve_battle(EMPTY_HEX, {base: ShipResult(Fate.DESTROYED, 20)})
    assert not game.advance_to(4).get_view(PUBLIC).bases
    assert "is gone" in game.get_log_text(PUBLIC)
    game.assert_rejected(BLUE, Move(game.get_fleet_id(scout), (EMPTY_HEX,)), "No lane joins")
    assert game.get_empire(RED).supply[EMPTY_HEX][:2] == [EMPTY_HEX, GLEN]
    game.move_fleet(raider, LONE)
    assert game.advance_to(5).get_ship_hex(raider) == LONE


def test_a_route_through_a_lost_base_is_canceled(game_with_base):
    game, base, _, raider = game_with_base
    game.move_fleet(raider, EDEN, FIFE, GLEN, EMPTY_HEX)
    game.apply_command(BLUE, Scuttle((base,)))
    assert game.advance_to(4).get_ship_hex(raider) == EDEN
    assert "route is cancelled" in game.get_log_text(RED)


def test_of_two_bases_sent_to_one_hex_only_one_deploys():
    game = PositionHarness(forward_bases=True)
    bases = [game.add_fleet(BLUE, GLEN, "Eyrie") for _ in range(2)]
    game.advance_to(1)
    for base in bases:
        game.move_fleet(base, EMPTY_HEX)
    assert [game.advance_to(2).get_ship(base).deployed for base in bases] == [True, False]
