"""Gives each command of Spheres as a viewer that may."""

from copy import copy

from msgspec.structs import replace

from game.engine.events import PUBLIC, REFEREE
from game.rulesets.spheres import commands
from tests.battle.scenario import give_board_orders
from tests.harness import GameHarness


def play_scenario():
    GameHarness("spheres", real_dice=True).apply_command(PUBLIC, commands.EnterDice((1, 2, 3)))
    game = GameHarness("spheres")
    game.apply_command(PUBLIC, commands.AdvanceGame(), commands.AdvanceStage())
    copy(game).apply_command(PUBLIC, commands.EnterLosses((0, 0)))
    copy(game).apply_command(PUBLIC, commands.AutoResolveBattle())
    game.apply_command(PUBLIC, commands.StartBoardBattle(("human", "human")))
    copy(game).apply_command(PUBLIC, commands.LeaveBoard())
    give_board_orders(game, lambda: game.state.war.board, commands.GiveBattleOrder)
    game.apply_command(PUBLIC, commands.ApplyBoardResults())
    game.apply_command(
        REFEREE, commands.SetOptions(replace(game.get_view().options, period_limit=9)), commands.EndWar()
    )
    return game
