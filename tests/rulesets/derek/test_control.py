"""Control, elimination and victory."""

import pytest

from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC
from game.rulesets.derek.economy import PayUpkeep, Reactivate
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.ships import Mothball, Scuttle
from game.rulesets.derek.turn import EndTurn
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EDEN,
    GLEN,
    GREEN,
    HALE,
    MULL,
    RED,
    STAND_OFF,
    WITHDRAW,
    PositionHarness,
    build_lattice_map,
    create_design,
)


def play_and_get_winners(game, turn):
    while game.state.turn <= turn and not game.status.is_over:
        game.finish_phase(game.state.pending_seats[0])
    return game.state.outcome and game.state.outcome.winners


def test_the_only_active_ships_take_a_system_and_it_needs_no_garrison():
    game = PositionHarness()
    game.set_owner(BLUE, COLE)
    ship = game.add_fleet(RED, AVON, "Wren")
    game.advance_to(1).move_fleet(ship, BREE, COLE, DART)
    assert set(game.advance_to(4).get_view(PUBLIC).list_owned_systems(RED)) == {AVON, BREE, COLE, DART}
    assert "Red takes Cole from Blue" in game.get_log_text(PUBLIC)


@pytest.mark.parametrize(
    ("claim_needs", "design_name", "owner"),
    [("any", "Wren", RED), ("armed", "Wren", None), ("armed", "Shrike", RED)],
)
def test_claim_needs_determines_which_ships_claim_a_system(claim_needs, design_name, owner):
    game = PositionHarness(claim_needs=claim_needs)
    game.add_fleet(RED, BREE, design_name)
    assert game.advance_to(2).state.owners.get(BREE) == owner


def test_a_contested_system_does_not_change_hands_even_to_the_only_armed_ship():
    game = PositionHarness(claim_needs="armed")
    game.add_fleet(RED, GLEN, "Roc")
    game.add_fleet(BLUE, GLEN, "Wren")
    assert game.advance_to(2).state.owners[GLEN] == BLUE


@pytest.mark.parametrize(("withdrawal_yields", "owner"), [(False, None), (True, RED)])
def test_withdrawing_ships_deny_a_system_until_they_leave_unless_withdrawal_yields(withdrawal_yields, owner):
    game = PositionHarness(withdrawal_yields=withdrawal_yields)
    for seat in (RED, BLUE):
        game.add_fleet(seat, DART, "Wren")
    mutual_withdrawal_game = game.copy()
    mutual_withdrawal_game.resolve_declarations(DART, WITHDRAW, WITHDRAW)
    assert DART not in mutual_withdrawal_game.advance_to(3).state.owners
    game.resolve_declarations(DART, STAND_OFF, WITHDRAW)
    assert game.advance_to(2).state.owners.get(DART) == owner
    assert game.advance_to(3).state.owners[DART] == RED


def test_a_warship_that_has_yielded_cannot_claim_for_the_unarmed_ship_it_leaves_behind():
    game = PositionHarness(withdrawal_yields=True, claim_needs="armed")
    game.add_fleet(RED, DART, "Kestrel", create_design(ftl=False, armed=False))
    game.add_fleet(BLUE, DART, "Wren")
    game.resolve_declarations(DART, WITHDRAW, WITHDRAW)
    assert DART not in game.advance_to(2).state.owners


def test_mothballed_ships_pass_to_whoever_takes_the_system():
    game = PositionHarness()
    game.set_owner(BLUE, EDEN)
    mothballed_ship = game.add_fleet(BLUE, EDEN, "Pelican", cargo=40)
    game.apply_command(BLUE, Mothball((mothballed_ship,)))
    raider = game.add_fleet(RED, DART, "Wren")
    game.advance_to(1).move_fleet(raider, EDEN)
    assert (game.advance_to(2).get_ship_seat(mothballed_ship)) == RED
    assert (game.get_fleet_id(mothballed_ship)) is None
    assert (game.get_ship(mothballed_ship).cargo) == 40
    game.advance_to(5, "economic").apply_command(RED, PayUpkeep())
    assert game.apply_and_get_cost(RED, Reactivate((mothballed_ship,))) == 11


def create_game_with_holdings(system_count, *owned_counts, **options):
    game = PositionHarness(len(owned_counts), starmap=build_lattice_map(system_count), **options)
    unowned_hexes = [hex_index for hex_index in game.starmap.systems if hex_index not in game.state.owners]
    for seat, owned_count in enumerate(owned_counts):
        game.set_owner(seat, *(unowned_hexes.pop() for _ in range(owned_count - 1)))
    return game


@pytest.mark.parametrize(
    ("system_count", "options", "required_count"),
    [(20, {}, 10), (21, {}, 11), (20, {"victory_share": 75}, 15)],
)
def test_holding_the_victory_share_wins(system_count, options, required_count):
    game = create_game_with_holdings(system_count, 1, required_count - 1, **options)
    assert not play_and_get_winners(game, 1)
    game = create_game_with_holdings(system_count, 1, required_count, **options)
    assert game.get_view(PUBLIC).systems_to_win == required_count
    assert play_and_get_winners(game, 1) == (BLUE,)
    assert game.status.is_over
    assert "Blue wins" in game.get_log_text(PUBLIC)
    game.assert_rejected(RED, Finish(), "is over")


def test_if_two_hold_half_play_goes_on():
    assert not play_and_get_winners(create_game_with_holdings(20, 10, 10), 2)


@pytest.mark.parametrize(
    ("red_yields", "blue_yields", "winners"),
    [([0, 0], [200], (RED,)), ([20], [40], (BLUE,)), ([40], [40], (RED, BLUE))],
)
def test_at_the_turn_limit_most_systems_win_then_income_and_a_full_tie_is_a_draw(
    red_yields, blue_yields, winners
):
    game = PositionHarness(3, turn_limit=6)
    hex_indexes = [BREE, COLE, HALE]
    for seat, yields in ((RED, red_yields), (BLUE, blue_yields)):
        for points in yields:
            game.set_owner(seat, hex_indexes.pop(), system_yield=points)
    assert play_and_get_winners(game, 6) == winners
    assert game.state.turn == 6


def test_an_empire_is_eliminated_only_with_no_systems_and_no_ships():
    game = PositionHarness(3)
    game.add_fleet(RED, MULL, "Shrike")
    last_ship = game.add_fleet(GREEN, GLEN, "Wren")
    game.add_fleet(BLUE, GLEN, "Wren")
    assert not game.advance_to(2).status.eliminated_seats
    assert not game.get_view(PUBLIC).list_owned_systems(GREEN)
    game.apply_command(GREEN, Scuttle((last_ship,)))
    assert game.advance_to(5, "economic").status.eliminated_seats == (GREEN,)
    assert game.state.pending_seats == [RED, BLUE]


def test_the_last_empire_standing_wins():
    game = PositionHarness()
    game.add_fleet(RED, GLEN, "Petrel")
    guard = game.add_fleet(BLUE, GLEN, "Shrike")
    game.resolve_battle(GLEN, {guard: ShipResult(Fate.DESTROYED, 4)})
    game.apply_command(PUBLIC, EndTurn())
    assert game.state.outcome.winners == (RED,)
