"""Seeded properties of correcting a result, in every state in which the referee may do it.

Set HEXREACH_SOAK to a number of campaigns for a longer run.
"""

import os
from collections import Counter
from random import Random

import pytest

from game.battle.resolution import EnterResult
from game.battle.result import Fate, ShipResult
from game.engine.dice import roll_die
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.errors import UserError
from game.rulesets.derek import corrections
from game.rulesets.derek.commands import SECRET_PHASES, Order
from game.rulesets.derek.corrections import CorrectResult
from game.rulesets.derek.economy import PayUpkeep
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.ships import Mothball
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import EnterDice
from tests.rulesets.derek.invariants import check_ships
from tests.rulesets.derek.random_edits import generate_random_edit
from tests.rulesets.derek.random_games import create_random_game
from tests.rulesets.derek.self_play import choose_random_command, generate_battle_result

CAMPAIGN_COUNT = int(os.environ.get("HEXREACH_SOAK", 8))


@pytest.fixture(autouse=True)
def _forbid_patching(monkeypatch):
    """A journal that failed to reproduce the state would otherwise be hidden by the fallback."""
    monkeypatch.setattr(corrections, "patch_result", None)


def choose_command(rng, game):
    """Return the random player's next command, or occasionally a `Mothball` during resolution."""
    empire = rng.choice(game.state.empires)
    ships = [
        ship for fleet in empire.fleets if fleet.hex_index not in empire.declarations for ship in fleet.ships
    ]
    if game.state.phase is Phase.RESOLUTION and ships and rng.random() < 0.15:
        return Viewer((empire.seat,)), Mothball((rng.choice(ships).id,))
    return choose_random_command(rng, game.get_view, game.status, finish_probability=0.35)


def generate_battles(seed):
    """Yield a copy of a random campaign, and a sheet, at the first three battles that are about to start."""
    game = create_random_game(seed, 3, 9, budget=1000)
    rng = Random(seed)
    battle_count = 0
    while not game.status.is_over and battle_count < 3:
        for sheet in game.get_view(REFEREE).battles[:1]:
            battle_count += 1
            yield game.copy(), sheet
            game.apply_command(REFEREE, generate_battle_result(rng, sheet))
        if not game.get_view(REFEREE).battles:
            game.apply_command(*choose_command(rng, game))


def choose_results(rng, sheet):
    """Return two different results. Half of them wipe out a side, so that systems change hands."""
    results = []
    while len(results) < 2:
        result = generate_battle_result(rng, sheet).results
        if rng.random() < 0.5:
            loser = rng.choice(sheet.seats)
            result |= {
                ship.id: ShipResult(Fate.DESTROYED, ship.hull) if ship.seat == loser else ShipResult()
                for ship in sheet.ships
            }
        if not results or any(result[key].fate is not results[0][key].fate for key in result):
            results.append(result)
    return results


def is_correctable(game, correction):
    return any(
        (battle.turn, battle.hex_index) == (correction.turn, correction.hex_index)
        for battle in game.state.recent_battles
    )


def is_behind(state, other_state):
    """Return whether `state` is at an earlier phase of the same turn, and both campaigns go on."""
    phases = list(Phase)
    is_earlier = phases.index(state.phase) < phases.index(other_state.phase)
    return state.turn == other_state.turn and is_earlier and not other_state.outcome


def give_unrelated_order(games, viewer, order):
    """Give `order` in both games if both accept it with the same log. Return whether it was given."""
    try:
        logs = [game.copy().apply_command(viewer, order) for game in games]
    except UserError:
        return False
    if logs[0] == logs[1]:
        for game in games:
            game.apply_command(viewer, order)
    return logs[0] == logs[1]


def advance_together(rng, wrong_game, right_game):
    """Take one step in both games. Return False if the step would depend on the mistake."""
    games = wrong_game, right_game
    wrong_state, right_state = wrong_game.state, right_game.state
    if (wrong_game.status, wrong_state.die_requests) != (right_game.status, right_state.die_requests):
        return False
    if wrong_state.die_requests:
        viewer = PUBLIC
        command = EnterDice(tuple(roll_die(0, die.sides, die.purpose) for die in wrong_state.die_requests))
    elif sheets := wrong_game.get_view(REFEREE).battles:
        if sheets[0].ships != right_game.get_view(REFEREE).battles[0].ships:
            return False
        viewer = REFEREE
        command = generate_battle_result(rng, sheets[0])
    else:
        viewer, command = choose_command(rng, wrong_game)
    if isinstance(command, Order) and not isinstance(command, Finish | PayUpkeep):
        if wrong_state.phase is Phase.DECLARATION and wrong_state.contacts != right_state.contacts:
            return False
        give_unrelated_order(games, viewer, command)
        return True
    try:
        right_game.apply_command(viewer, command)
    except UserError:
        return False
    wrong_game.apply_command(viewer, command)
    return True


def compare_at_every_step(seed):
    """Return a count of the states compared, by phase and by the kinds of difference repaired."""
    coverage = Counter()
    for wrong_game, sheet in generate_battles(seed):
        rng = Random(f"{seed} {sheet.hex_index}")
        right_game = wrong_game.copy()
        wrong_results, right_results = choose_results(rng, sheet)
        correction = CorrectResult(wrong_game.state.turn, sheet.hex_index, right_results)
        wrong_game.apply_command(REFEREE, EnterResult(sheet.hex_index, wrong_results))
        right_game.apply_command(REFEREE, EnterResult(sheet.hex_index, right_results))
        while is_correctable(wrong_game, correction):
            wrong_state, right_state = wrong_game.state, right_game.state
            if is_behind(right_state, wrong_state):
                break  # The wrong result removed a decision, so that game is ahead.
            corrected_game = wrong_game.copy()
            corrected_game.apply_command(REFEREE, correction)
            assert corrected_game.state == right_state
            coverage[wrong_state.turn - correction.turn, wrong_state.phase] += 1
            coverage["owners"] += wrong_state.owners != right_state.owners
            for field in ("treasury", "supply", "sightings", "ids_used"):
                pairs = zip(wrong_state.empires, right_state.empires, strict=True)
                coverage[field] += any(
                    getattr(wrong_empire, field) != getattr(right_empire, field)
                    for wrong_empire, right_empire in pairs
                )
            if wrong_game.status.is_over or not advance_together(rng, wrong_game, right_game):
                break
    return coverage


def test_a_correction_gives_the_state_of_a_campaign_with_the_right_result():
    coverage = sum(map(compare_at_every_step, range(CAMPAIGN_COUNT)), Counter())
    print(coverage)
    later_phases = (Phase.ECONOMIC, Phase.MOVEMENT, Phase.DECLARATION, Phase.RESOLUTION)
    expected = {(0, Phase.RESOLUTION), *((1, phase) for phase in later_phases)}
    assert set(coverage) >= expected | {"owners", "treasury", "supply", "sightings", "ids_used"}


def check_invariants(game):
    check_ships(game.state)
    for empire in game.state.empires:
        assert 0 <= empire.treasury == empire.brought_forward + sum(entry.amount for entry in empire.ledger)
    assert bool(game.state.pending_seats or game.state.die_requests) == (game.state.phase in SECRET_PHASES)


@pytest.mark.parametrize("seed", range(CAMPAIGN_COUNT // 2))
def test_a_correction_after_any_orders_and_edits_keeps_the_invariants(seed):
    for game, sheet in generate_battles(seed):
        rng = Random(f"{seed} {sheet.hex_index}")
        wrong_results, right_results = choose_results(rng, sheet)
        correction = CorrectResult(game.state.turn, sheet.hex_index, right_results)
        game.apply_command(REFEREE, EnterResult(sheet.hex_index, wrong_results))
        while is_correctable(game, correction) and not game.status.is_over:
            edit = generate_random_edit(rng, game.get_view(REFEREE))
            if (
                rng.random() < 0.1
                and not isinstance(edit, CorrectResult)
                and not edit.get_validation_error(game.get_view(REFEREE))
            ):
                game.apply_command(REFEREE, edit)
            else:
                game.apply_command(*choose_command(rng, game))
            if not is_correctable(game, correction) or rng.random() < 0.6:
                continue
            corrected_game = game.copy()
            try:
                corrected_game.apply_command(REFEREE, correction)
            except UserError as error:
                assert "on the board first" in str(error) or "could not have joined" in str(error)
                continue
            check_invariants(corrected_game)
            if is_correctable(corrected_game, correction) and not corrected_game.state.boards:
                # The rewritten journal must reproduce the corrected state as well.
                corrected_game.apply_command(
                    REFEREE, CorrectResult(correction.turn, sheet.hex_index, wrong_results)
                )
                check_invariants(corrected_game)
