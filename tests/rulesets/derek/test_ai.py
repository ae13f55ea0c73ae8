"""The AI's decisions, in positions on `RING_MAP`."""

from random import Random

import pytest
from msgspec.structs import replace

from game.battle.estimate import SCANNED_STEEPNESS, estimate_win_probability
from game.battle.resolution import AutoResolveAll, PlayOnBoard
from game.battle.state import BattleStep
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.seats import BASELINE_KINDS, DIFFICULTY_LEVELS
from game.match.seats import choose_next_viewer, find_pending_computer
from game.rulesets.derek.ai import suggest_orders
from game.rulesets.derek.ai.estimate import estimate_ship_power
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.forecast import forecast_treasury
from game.rulesets.derek.match_edits import SetPlayer
from game.rulesets.derek.movement import Move
from game.rulesets.derek.state import Phase
from tests.rulesets.derek.ai_players import apply_suggested_orders, choose_ai_command
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EDEN,
    EMPTY_HEX,
    ENGAGE,
    FIFE,
    GLEN,
    GREEN,
    HALE,
    LONE,
    RED,
    RING_MAP,
    STAND_OFF,
    WITHDRAW,
    DerekHarness,
    PositionHarness,
)


def get_next_stops(game, seat=RED):
    return {
        ship.id: (fleet.route or [fleet.hex_index])[0]
        for fleet in game.get_empire(seat).fleets
        for ship in fleet.ships
    }


def play_turns(game, last_turn):
    while not game.status.is_over and game.state.turn <= last_turn:
        game.apply_command(*choose_ai_command(game))
    return game


@pytest.mark.parametrize("kind", ["normal", "hard", "rush"])
def test_explorers_split_up_to_claim_different_systems(kind):
    game = PositionHarness()
    game.add_fleet(RED, AVON, "Shrike", "Shrike")
    apply_suggested_orders(game.advance_to(1), RED, kind)
    assert set(get_next_stops(game).values()) == {BREE, HALE}


def test_the_ai_keeps_existing_orders():
    game = PositionHarness()
    ship = game.add_fleet(RED, BREE, "Shrike")
    game.set_owner(RED, BREE)
    game.advance_to(1).move_fleet(ship, AVON)
    apply_suggested_orders(game, RED)
    assert get_next_stops(game) == {ship: AVON}


def test_a_choke_point_is_held_against_an_adjacent_rival():
    game = PositionHarness()
    game.set_owner(RED, *set(RING_MAP.systems) - {EDEN, FIFE, GLEN, LONE}, system_yield=100)
    game.set_owner(BLUE, EDEN, FIFE)
    ship = game.add_fleet(RED, COLE, "Petrel")
    game.add_fleet(BLUE, EDEN, "Shrike")
    apply_suggested_orders(game.advance_to(1), RED)
    assert get_next_stops(game) == {ship: DART}


def test_an_unsupplied_ship_returns_to_supply_on_the_turn_before_upkeep():
    game = PositionHarness(supply_source="home", economic_interval=1)
    game.set_owner(RED, BREE, COLE)
    game.set_owner(BLUE, DART, EDEN, FIFE)
    ship = game.add_fleet(RED, EDEN, "Harrier", paid_turn=1)
    apply_suggested_orders(game.advance_to(1), RED)
    assert get_next_stops(game) == {ship: DART}


def test_the_ai_repairs_rearms_and_loads_cargo():
    game = PositionHarness()
    designs = game.get_empire(RED).designs.values()
    armed_design = next(design for design in designs if design.consumables)
    cargo_design = next(design for design in designs if design.cargo)
    damaged_ship = game.add_fleet(
        RED, AVON, armed_design.name, damage=2, spent={armed_design.consumables[0].kind: 1}
    )
    cargo_ship = game.add_fleet(RED, AVON, cargo_design.name)
    apply_suggested_orders(game.advance_to(1), RED)
    assert (game.get_ship(damaged_ship).damage, game.get_ship(damaged_ship).spent) == (0, {})
    assert game.get_ship(cargo_ship).cargo == cargo_design.cargo * 5


def test_the_ai_mothballs_useless_ships_and_reactivates_useful_ones():
    game = PositionHarness(claim_needs="armed")
    game.set_owner(RED, BREE, COLE, system_yield=200)
    designs = game.get_empire(RED).designs.values()
    scout_design = next(design for design in designs if design.ftl and not design.armed and not design.cargo)
    idle_scout, warship = game.add_fleet(RED, AVON, scout_design.name, "Petrel")
    mothballed_ship = game.get_ship(warship)
    game.get_empire(RED).mothballs[AVON] = [mothballed_ship]
    game.get_empire(RED).fleets[0].ships.remove(mothballed_ship)
    apply_suggested_orders(game.advance_to(5, "economic"), RED)
    assert game.get_fleet_id(idle_scout) is None
    assert game.get_fleet_id(warship)


@pytest.mark.parametrize("kind", DIFFICULTY_LEVELS)
def test_the_ai_builds_only_ships_whose_upkeep_it_can_pay(kind):
    game = PositionHarness(budget=3000, economic_interval=2)
    game.set_owner(RED, BREE, COLE, system_yield=100)
    apply_suggested_orders(game.advance_to(1, "economic"), RED, kind)
    assert game.get_empire(RED).builds
    assert all(forecast.balance >= 0 for forecast in forecast_treasury(game.get_view(RED)))


@pytest.mark.parametrize(
    ("own_designs", "rival_designs", "kind", "expected_declaration"),
    [
        (["Harrier", "Petrel"], ["Shrike"], "hard", ENGAGE),
        (["Shrike"], ["Harrier", "Petrel"], "hard", WITHDRAW),
        (["Shrike"], ["Harrier", "Petrel"], "rush", ENGAGE),
    ],
)
def test_the_ai_declares_by_its_win_probability(own_designs, rival_designs, kind, expected_declaration):
    game = PositionHarness()
    game.add_fleet(RED, BREE, *own_designs)
    game.add_fleet(BLUE, BREE, *rival_designs)
    view = game.advance_to(1, "declaration").get_view(RED)
    assert suggest_orders(view, kind) == (Declare(BREE, expected_declaration),)


def test_a_base_bridges_the_gap_to_a_lone_star():
    options = {"forward_bases": True, "victory_share": 100, "economic_interval": 1}
    game = play_turns(DerekHarness(2, 1, RING_MAP, ("easy", "hard"), **options), 14)
    assert game.state.bases.get(EMPTY_HEX) == BLUE
    assert game.state.owners.get(LONE) == BLUE


@pytest.mark.parametrize("kind", [*DIFFICULTY_LEVELS, *BASELINE_KINDS])
def test_what_a_seat_cannot_see_does_not_change_its_orders(kind):
    game = DerekHarness(3, 2, RING_MAP, (kind, "hard", "rush"), victory_share=100)
    rng = Random(1)
    while game.state.turn <= 6 and not game.status.is_over:
        viewer, command = choose_ai_command(game)
        if viewer.seat == RED:
            altered_game = game.copy()
            altered_game.state.seed += 1
            for rival in altered_game.state.empires[1:]:
                rival.treasury = rng.randrange(9999)
                rival.builds = []
                for fleet in rival.fleets:
                    fleet.route = []
                    fleet.ships = [replace(fleet.ships[0], damage=1)]
            altered_game.state.yields |= {
                hex_index: 7
                for hex_index in RING_MAP.systems
                if hex_index not in altered_game.state.empires[RED].yields
            }
            assert choose_ai_command(altered_game) == (viewer, command)
        game.apply_command(viewer, command)


def test_the_estimate_names_the_winner_of_most_auto_resolved_battles():
    rng = Random(3)
    prediction_results = []
    for seed in range(40):
        game = PositionHarness(seed=seed, withdrawal_yields=True)
        designs = game.get_empire(RED).designs.values()
        names = [design.name for design in designs if design.armed and design.ftl][:8]
        for seat in (RED, BLUE):
            game.add_fleet(seat, BREE, *rng.choices(names, k=rng.randint(1, 3)))
        powers = [
            sum(
                estimate_ship_power(game.get_empire(seat), ship)
                for ship in game.get_empire(seat).list_active_ships()
            )
            for seat in (RED, BLUE)
        ]
        win_probability = estimate_win_probability(*powers, SCANNED_STEEPNESS)
        if abs(win_probability - 0.5) > 0.3:
            game.resolve_declarations(BREE, ENGAGE, ENGAGE)
            game.apply_command(REFEREE, SetPlayer(BLUE, "hard"))
            game.apply_command(RED, AutoResolveAll())
            has_red_won = game.advance_to(2).state.owners.get(BREE) == RED
            prediction_results.append(has_red_won == (win_probability > 0.5))
    assert len(prediction_results) >= 20
    assert sum(prediction_results) >= 0.85 * len(prediction_results)


def create_battle(seat_count=2, *player_kinds):
    game = PositionHarness(seat_count)
    for seat in (RED, BLUE):
        game.add_fleet(seat, BREE, "Petrel", "Shrike")
    game.resolve_declarations(BREE, ENGAGE, STAND_OFF)
    for seat, kind in enumerate(player_kinds):
        if kind != "human":
            game.apply_command(REFEREE, SetPlayer(seat, kind))
    return game


def test_nobody_can_auto_resolve_another_persons_battle():
    create_battle().assert_rejected(RED, AutoResolveAll(), "yours alone")
    create_battle(2, "human", "hard").assert_rejected(PUBLIC, AutoResolveAll(), "yours alone")
    assert find_pending_computer(create_battle(2, "human", "hard").status) is None


def test_a_battle_between_ai_seats_does_not_reveal_their_ships_to_other_seats():
    game = create_battle(3, "easy", "hard")
    ship_names = [ship.name for ship in game.get_battle_sheet(BREE).ships]
    while find_pending_computer(game.status) and game.state.phase is Phase.RESOLUTION:
        game.apply_command(*choose_ai_command(game))
    assert game.state.turn == 2
    assert not any(name in game.get_log_text(GREEN) for name in ship_names)


def test_a_seats_player_can_change_during_a_battle():
    game = create_battle()
    combatant_viewer = Viewer((RED, BLUE))
    game.apply_command(combatant_viewer, PlayOnBoard(BREE))
    game.apply_command(REFEREE, SetPlayer(BLUE, "easy"))
    assert {side.seat: side.captain for side in game.state.boards[BREE].sides} == {
        RED: "human",
        BLUE: "easy",
    }
    game.apply_command(REFEREE, SetPlayer(BLUE, "human"))
    board = game.state.boards[BREE]
    assert [side.captain for side in board.sides] == ["human", "human"]
    assert board.step is not BattleStep.OVER
    for seat in (RED, BLUE):
        game.apply_command(REFEREE, SetPlayer(seat, "hard"))
    assert play_turns(game, 1).state.turn == 2


def test_a_seat_given_to_the_ai_keeps_its_orders_and_moves_after_the_humans():
    game = PositionHarness()
    ship = game.add_fleet(BLUE, FIFE, "Shrike")
    game.add_fleet(RED, AVON, "Shrike")
    game.advance_to(1).apply_command(BLUE, Move(game.get_fleet_id(ship), (GLEN,)))
    game.assert_rejected(RED, SetPlayer(BLUE, "hard"), "Only the referee")
    game.apply_command(REFEREE, SetPlayer(BLUE, "hard"))
    assert "hands Blue to the computer, at hard" in game.get_log_text(PUBLIC)
    assert find_pending_computer(game.status) is None
    assert choose_next_viewer(game.status) == Viewer((RED,))
    game.finish_phase(RED)
    game.apply_command(*choose_ai_command(game))
    assert game.get_ship_hex(ship) == GLEN


def test_a_sandbox_goes_on_until_its_one_empire_holds_the_victory_share():
    game = play_turns(DerekHarness(1, 1, RING_MAP, ("hard",), victory_share=90), 30)
    assert game.state.outcome.reason == "holding 13 of the 14 systems"
    assert game.state.turn > 4
