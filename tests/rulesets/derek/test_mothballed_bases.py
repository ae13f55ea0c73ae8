"""A mothballed base stays on the map, but is neither a stop nor a supply link."""

import math

import pytest
from msgspec.structs import replace

from game.engine.events import PUBLIC, REFEREE
from game.errors import UserError
from game.rulesets.derek import layers, order_parser, supply
from game.rulesets.derek.ai import suggest_orders
from game.rulesets.derek.economy import PayUpkeep, Reactivate
from game.rulesets.derek.edits import SetTreasury
from game.rulesets.derek.match_edits import SetOptions
from game.rulesets.derek.movement import Move, plan_route
from game.rulesets.derek.order_execution import Batch
from game.rulesets.derek.ship_edits import RemoveShips
from game.rulesets.derek.ships import Mothball
from tests.rulesets.derek.harness import BLUE, EDEN, EMPTY_HEX, FIFE, GLEN, LONE, RED, PositionHarness


@pytest.fixture
def game():
    """Turn 2. Blue has a base and a guard at `EMPTY_HEX`, a scout at Lone and a reserve at Glen."""
    game = PositionHarness(forward_bases=True, supply_source="home")
    game.base, game.guard = game.add_fleet(BLUE, GLEN, "Eyrie", "Kestrel")
    game.scout = game.add_fleet(BLUE, LONE, "Wren")
    game.reserve = game.add_fleet(BLUE, GLEN, "Wren")
    game.raider = game.add_fleet(RED, EDEN, "Petrel")
    game.advance_to(1).move_fleet(game.base, EMPTY_HEX)
    return game.advance_to(2)


def mothball_base(game):
    game.apply_command(BLUE, Mothball((game.base,)))
    return game.advance_to(3)


def test_the_base_stays_on_the_map_without_lanes_once_the_phase_resolves(game):
    game.apply_command(BLUE, Mothball((game.base,)))
    assert (game.get_view(RED).bases, game.get_view(RED).mothballed_bases) == ({EMPTY_HEX: BLUE}, {})
    view = game.advance_to(3).get_view(PUBLIC)
    assert (view.bases, view.mothballed_bases) == ({}, {EMPTY_HEX: BLUE})
    static_layer = layers.build_static_layer(view)
    assert [site.name for site in static_layer.sites if site.hex_index == EMPTY_HEX] == ["Mothballed"]
    assert not any(EMPTY_HEX in lane for lane in static_layer.lanes)
    assert game.advance_to(4).get_log_text(PUBLIC).count("is mothballed") == 1
    assert "is gone" not in game.get_log_text(PUBLIC)


def test_supply_reaches_the_hex_but_does_not_pass_through_it(game):
    assert game.get_empire(BLUE).supply[LONE] == [LONE, EMPTY_HEX, GLEN]
    lines = mothball_base(game).get_empire(BLUE).supply
    assert LONE not in lines
    assert lines[EMPTY_HEX] == [EMPTY_HEX, GLEN]


def test_the_owners_supply_preview_excludes_the_base_at_once(game):
    ships = [game.get_ship(game.reserve)]
    assert supply.preview_supply(game.get_view(BLUE), ships, [EMPTY_HEX, LONE]).line
    game.apply_command(BLUE, Mothball((game.base,)))
    assert not supply.preview_supply(game.get_view(BLUE), ships, [EMPTY_HEX, LONE]).line


def test_no_route_ends_at_the_base_or_passes_through_it(game):
    game.move_fleet(game.raider, FIFE, GLEN, EMPTY_HEX)
    mothball_base(game)
    assert "route is cancelled. The base at Deep space" in game.get_log_text(RED)
    for route in ((EMPTY_HEX,), (EMPTY_HEX, LONE), (FIFE, GLEN, EMPTY_HEX)):
        game.assert_rejected(
            BLUE, Move(game.get_fleet_id(game.reserve), route), "mothballed, so it is not a stop"
        )
    with pytest.raises(UserError, match="No chain of lanes"):
        plan_route(game.get_view(BLUE), GLEN, [game.get_ship(game.reserve)], LONE)


@pytest.mark.parametrize("destination", [GLEN, LONE])
def test_ships_at_the_base_may_leave(game, destination):
    mothball_base(game).move_fleet(game.guard, destination)
    assert game.advance_to(4).get_ship_hex(game.guard) == destination


def test_a_typed_order_can_name_the_hex_as_the_origin(game):
    view = mothball_base(game).get_view(BLUE)
    [line] = order_parser.DerekOrderParser(view).parse_lines(
        [f"{game.get_ship(game.guard).name} : {view.get_hex_name(EMPTY_HEX)} to Lone"]
    )
    assert [order.route for order in line.orders] == [(LONE,)]


def test_an_unpaid_base_is_a_stop_again_when_reactivated(game):
    game.advance_to(5, "economic").apply_command(BLUE, PayUpkeep(frozenset({game.base})))
    assert game.advance_to(5).get_view(PUBLIC).mothballed_bases == {EMPTY_HEX: BLUE}
    game.advance_to(9, "economic").apply_command(BLUE, PayUpkeep(frozenset({game.scout})))
    game.apply_command(BLUE, Reactivate((game.base,)))
    view = game.advance_to(9).get_view(PUBLIC)
    assert (view.bases, view.mothballed_bases) == ({EMPTY_HEX: BLUE}, {})
    assert "is active again" in game.get_log_text(PUBLIC)
    assert LONE in game.get_empire(BLUE).supply


def test_the_referee_must_remove_the_base_before_switching_bases_off(game):
    switch_off = SetOptions(replace(mothball_base(game).state.options, forward_bases=False))
    game.assert_rejected(REFEREE, switch_off, "Remove the deployed bases")
    game.apply_command(REFEREE, RemoveShips((game.base,)))
    assert not game.get_view(PUBLIC).mothballed_bases
    assert "is gone" in game.get_log_text(PUBLIC)
    game.apply_command(REFEREE, switch_off)


@pytest.mark.parametrize("level", ["easy", "normal", "hard", "rush"])
def test_the_ai_avoids_the_base_and_then_reactivates_it(game, level):
    mothball_base(game)
    for seat in (RED, BLUE):
        game.copy().apply_command(seat, Batch(suggest_orders(game.get_view(seat), level)))
    game.advance_to(5, "economic").apply_command(BLUE, Batch(suggest_orders(game.get_view(BLUE), level)))
    assert game.get_fleet_id(game.base) is not None


def test_the_ai_pays_for_a_deployed_base_before_any_other_ship(game):
    game.advance_to(5, "economic")
    base_cost = game.get_empire(BLUE).get_design(game.get_ship(game.base)).cost
    base_upkeep = math.ceil(base_cost * 15 / 100)
    game.apply_command(REFEREE, SetTreasury(BLUE, base_upkeep))
    game.apply_command(BLUE, Batch(suggest_orders(game.get_view(BLUE))))
    assert [ship.id for ship in game.get_empire(BLUE).list_active_ships()] == [game.base]
