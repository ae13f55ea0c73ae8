"""The AI's decisions."""

import pytest

from game.engine.events import REFEREE
from game.engine.seats import Seat
from game.match.simulation import Simulation
from game.rulesets.wild_empires import ai, edits
from game.rulesets.wild_empires.commands import Batch
from game.rulesets.wild_empires.movement import LoadTroops
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, WildEmpiresHarness


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_the_ai_bombards_invades_and_wins_against_random_orders(level):
    game = WildEmpiresHarness()
    seats = Seat("A", level), Seat("B", "random")
    result = Simulation(game.rules, None, seats, game.state.options, 2).play_game(0)
    assert result.winner == 0
    assert {"Bombardments", "Invasions"} <= {metric.bar_label for metric in result.metrics}


def test_transports_sail_loaded_with_the_warships_and_leave_a_garrison():
    game = WildEmpiresHarness()
    game.get_empire().ships = []
    game.add_ships(0, "Cedar", "Roc", 3)
    game.add_ships(0, "Cedar", "Stork", 4)
    game.apply_command(0, Batch(ai.suggest_orders(game.get_view(0))))
    assert {tuple(ship.route) for ship in game.get_empire().ships} == {(HEX_BY_NAME["Gorse"],)}
    assert 100 <= game.get_view(0).get_garrison(HEX_BY_NAME["Cedar"]) < 1000


def test_a_rivals_secrets_change_neither_the_view_nor_the_ais_orders():
    observations = []
    for design_name, troop_count in (("Stork", 500), ("Crane", 5)):
        game = WildEmpiresHarness()
        game.add_ships(0, "Cedar", "Roc", 3)
        game.add_ships(0, "Cedar", "Stork")
        ships = game.add_ships(1, "Rowan", design_name)
        game.apply_command(REFEREE, edits.SetTreasury(1, troop_count))
        game.apply_command(1, LoadTroops(ships, troop_count))
        game.move_ships(1, ships, "Pine" if troop_count > 5 else "Sloe")
        observations.append(
            (game.get_view(0), game.get_view(), ai.suggest_orders(game.get_view(0)), game.get_log_text(0))
        )
    assert observations[0] == observations[1]
