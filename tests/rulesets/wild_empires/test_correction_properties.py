"""Seeded properties of correcting a result, in every state in which the referee may do it.

Set HEXREACH_SOAK to a number of campaigns for a longer run.
"""

import os
from collections import Counter
from copy import copy
from random import Random

import pytest

from game.battle.resolution import EnterResult
from game.battle.result import Fate, ShipResult
from game.campaign.orders import get_validation_error
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.errors import UserError
from game.rulesets.wild_empires import edits, ship_edits
from game.rulesets.wild_empires.ai.random_orders import ORDER_FACTORIES, choose_random_order
from game.rulesets.wild_empires.assault import SetPlan
from game.rulesets.wild_empires.battles import EndBattlesStep, Retreat, list_trapped_fates
from game.rulesets.wild_empires.commands import FinishStep, Order
from game.rulesets.wild_empires.corrections import CorrectResult
from game.rulesets.wild_empires.empire import AssaultPlan
from game.rulesets.wild_empires.late_joiners import AddEmpire
from game.rulesets.wild_empires.state import BattleKey, Step
from game.rulesets.wild_empires.turn import ReopenStep
from game.rulesets.wild_empires.view import list_retreat_destinations
from tests.rulesets.derek.self_play import generate_battle_result
from tests.rulesets.wild_empires import invariants
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, SHRIKE_KEY, WildEmpiresHarness

CAMPAIGN_COUNT = int(os.environ.get("HEXREACH_SOAK", 16))
SOUND_REFUSALS = "which nobody fought", "could not have joined"


def copy_game(game):
    """Return an independent game. Sharing the state is safe, as a command is applied to a copy of it."""
    game_copy = copy(game)
    game_copy.events = []
    return game_copy


def create_game_at_battle(rng):
    """Return a game with two pending battles, in a random phase, over weakly held planets."""
    game = WildEmpiresHarness(budget=700)
    for _ in range(rng.randrange(4)):
        game.finish_step()
    for sector in rng.sample(["Birch", "Cedar", "Gorse", "Nettle", "Pine", "Rowan", "Sloe"], 2):
        game.set_planet(sector, game.get_owner(sector), 120)
        for seat in (0, 1):
            game.add_ships(seat, sector, rng.choice(["Condor", "Albatross", "Shrike"]))
            game.add_ships(seat, sector, "Stork", troops=300)
            if game.get_owner(sector) != seat and rng.random() < 0.7:
                game.apply_command(seat, SetPlan(HEX_BY_NAME[sector], AssaultPlan.STORM))
    game.finish_step()
    if rng.random() < 0.25:
        game.apply_command(REFEREE, edits.SetPlayer(1, "easy"))
    return game


def choose_results(rng, sheet):
    """Return two results with different fates. In most of them, one side holds the field unhurt."""
    results = []
    while len(results) < 2:
        result = generate_battle_result(rng, sheet).results
        if rng.random() < 0.7:
            winner = rng.choice(sheet.seats)
            for ship in sheet.ships:
                if ship.seat == winner:
                    result[ship.id] = ShipResult()
                elif result[ship.id].fate is Fate.STAYED:
                    result[ship.id] = ShipResult(Fate.DISENGAGED)
        if not results or any(result[key].fate is not results[0][key].fate for key in result):
            results.append(result)
    return results


def choose_battles_command(rng, view):
    if view.battles:
        return generate_battle_result(rng, view.battles[0])
    for front in view.fronts:
        for seat, fate in front.trapped.items():
            if fate is None:
                return Retreat(front.hex_index, seat, rng.choice(list_trapped_fates(view, front, seat)))
        for seat in front.retreats:
            if rng.random() < 0.2:
                destinations = list_retreat_destinations(view.sectors, view.owners, seat, front.hex_index)
                return Retreat(front.hex_index, seat, rng.choice(destinations))
    return EndBattlesStep()


def choose_command(rng, game):
    """Return a viewer and a random valid command."""
    state = game.state
    if state.step is Step.BATTLES:
        return REFEREE, choose_battles_command(rng, game.get_view(REFEREE))
    if state.finished_seats and rng.random() < 0.1:
        return Viewer((rng.choice(state.finished_seats),)), ReopenStep()
    viewer = Viewer((rng.choice(state.pending_seats),))
    order = rng.random() < 0.55 and choose_random_order(
        rng, game.get_view(viewer), ORDER_FACTORIES[state.step]
    )
    return viewer, order or FinishStep(rng.random() < 0.2)


def choose_edit(rng, view):
    """Return a random edit, which may be invalid."""
    seat, sector = rng.randrange(2), rng.choice(list(view.classes))
    candidates = [
        edits.SetTreasury(seat, rng.randrange(600)),
        edits.SetPlanet(sector, rng.choice([None, seat]), 200),
        ship_edits.AddShips(seat, sector, SHRIKE_KEY, 2),
        edits.ForceFinishStep((seat,)),
        edits.SetPlayer(seat, "human" if seat in view.computers else "easy"),
        edits.TransferPoints(seat, 1 - seat, 50),
        edits.SetPlanetClass(sector, rng.choice("AB")),
        AddEmpire("Latecomers", sector, 300),
    ]
    for ship in view.empires[seat].ships[-1:]:
        candidates += [
            ship_edits.SetShip(seat, ship.id, seat, sector, 1, 0, 0),
            ship_edits.TransferShips(seat, (ship.id,), 1 - seat, sector),
            ship_edits.RemoveShips(seat, (ship.id,)),
        ]
    return rng.choice(candidates)


def start_campaigns(seed):
    """Return a generator, a game with a wrong result, one with the right result, and the correction."""
    rng = Random(seed)
    wrong_game = create_game_at_battle(rng)
    right_game = copy_game(wrong_game)
    sheet = wrong_game.get_view(REFEREE).battles[0]
    wrong_results, right_results = choose_results(rng, sheet)
    wrong_game.apply_command(REFEREE, EnterResult(sheet.hex_index, wrong_results))
    right_game.apply_command(REFEREE, EnterResult(sheet.hex_index, right_results))
    battle_key = BattleKey(wrong_game.state.turn, wrong_game.state.phase, sheet.hex_index)
    return rng, wrong_game, right_game, CorrectResult(battle_key, right_results)


def is_correctable(game, correction):
    return any(battle.key == correction.battle_key for battle in game.state.recent_battles)


def is_unrelated_order(wrong_game, right_game, viewer, order):
    """Return whether both games accept `order` with the same log."""
    games = wrong_game, right_game
    if get_validation_error(right_game.get_view(viewer), order):
        return False
    wrong_log, right_log = (copy_game(game).apply_command(viewer, order) for game in games)
    return wrong_log == right_log


def advance_together(rng, wrong_game, right_game):
    """Give at most one command in both games. Return False if that would depend on the mistake."""
    if wrong_game.status.is_over or wrong_game.status.stage != right_game.status.stage:
        return False
    viewer, command = choose_command(rng, wrong_game)
    if isinstance(command, EnterResult):
        wrong_sheets, right_sheets = (game.get_view(REFEREE).battles for game in (wrong_game, right_game))
        if wrong_sheets[0].ships not in [sheet.ships for sheet in right_sheets]:
            return False
    is_optional = isinstance(command, Order) and not isinstance(command, FinishStep)
    if is_optional and not is_unrelated_order(wrong_game, right_game, viewer, command):
        return True
    try:
        right_game.apply_command(viewer, command)
    except UserError:
        return False
    wrong_game.apply_command(viewer, command)
    return True


def compare_at_every_step(seed):
    """Return a count of the states compared, by step and by the kinds of difference repaired."""
    coverage = Counter()
    rng, wrong_game, right_game, correction = start_campaigns(seed)
    while is_correctable(wrong_game, correction):
        corrected_game = copy_game(wrong_game)
        corrected_game.apply_command(REFEREE, correction)
        wrong_state, right_state = wrong_game.state, right_game.state
        assert corrected_game.state == right_state, seed
        differences = {
            "owners": wrong_state.owners != right_state.owners,
            "troops": wrong_state.troops != right_state.troops,
            "treasury": wrong_state.empires[0].treasury != right_state.empires[0].treasury,
            "stage": wrong_game.status.stage != right_game.status.stage,
        }
        coverage.update(name for name, differs in differences.items() if differs)
        coverage[wrong_state.turn - correction.battle_key.turn, wrong_state.step] += 1
        if not advance_together(rng, wrong_game, right_game):
            break
    return coverage


def test_a_correction_gives_the_state_of_a_campaign_with_the_right_result():
    coverage = sum(map(compare_at_every_step, range(CAMPAIGN_COUNT * 2)), Counter())
    steps = Step.BATTLES, Step.ASSAULTS, Step.ORDERS, Step.ECONOMICS
    expected = {*((0, step) for step in steps), (1, Step.ORDERS), "owners", "troops", "treasury", "stage"}
    assert set(coverage) >= expected


def try_correction(game, correction):
    """Apply `correction` and check the invariants. Return False if it is refused for a sound reason."""
    try:
        game.apply_command(REFEREE, correction)
    except UserError as error:
        assert any(reason in str(error) for reason in SOUND_REFUSALS), repr(error.__cause__ or error)
        return False
    invariants.assert_invariants(game.get_view(REFEREE))
    assert game.status.is_over == bool(game.get_view(PUBLIC).outcome)
    return True


@pytest.mark.parametrize("seed", range(CAMPAIGN_COUNT // 2))
def test_a_correction_after_any_orders_and_edits_keeps_the_invariants(seed):
    rng, game, _, _ = start_campaigns(seed)
    while game.state.turn < 4 and not game.status.is_over:
        edit = choose_edit(rng, game.get_view(REFEREE))
        if rng.random() < 0.1 and not edit.get_validation_error(game.get_view(REFEREE)):
            game.apply_command(REFEREE, edit)
        else:
            game.apply_command(*choose_command(rng, game))
        if game.state.recent_battles and rng.random() < 0.15:
            battle = rng.choice(game.state.recent_battles)
            correction = CorrectResult(battle.key, choose_results(rng, battle.sheet)[0])
            # Play goes on from the corrected state, so a later correction replays the rewritten journal.
            if not correction.get_validation_error(game.get_view(REFEREE)):
                try_correction(game, correction)
