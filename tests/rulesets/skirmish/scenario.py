"""Gives each command of a skirmish as a viewer that may."""

from game.engine.events import PUBLIC, REFEREE
from game.rulesets.skirmish.ruleset import CloseSkirmish, SetDamage
from tests.battle.scenario import give_board_orders
from tests.harness import GameHarness


def play_scenario():
    # Three sides, so that the battle continues if one is eliminated.
    game = GameHarness("skirmish", ("human",) * 3)
    game.apply_command(REFEREE, SetDamage(0, 1, 0))
    give_board_orders(game, lambda: game.state.battle)
    game.apply_command(PUBLIC, CloseSkirmish())
    return game
