"""Gives each battle order on a ruleset's board, as the viewer with the least authority that may."""

from copy import copy

from game.battle import orders, rounds
from game.battle.state import BattleStep
from game.engine.events import Viewer


def give_board_orders(game, get_battle, wrap_order=lambda order: order):
    """Play the board that `get_battle` returns until a round has had fire, then auto-resolve it.

    `wrap_order` returns the ruleset's command for an order.
    """

    def give_order(order):
        game.apply_command(get_battle().acting, wrap_order(order))

    battle = get_battle()
    ship = rounds.list_unmoved_units(battle, battle.acting)[0]
    copy(game).apply_command(battle.acting, wrap_order(orders.Concede(battle.acting)))
    copy(game).apply_command(battle.acting, wrap_order(orders.HoldAll()))
    give_order(orders.AssignCaptains({battle.acting: "human"}))
    give_order(orders.StopAutoResolve())
    give_order(orders.DeclareJump(ship.index, False))
    give_order(orders.Move(ship.index, ship.cell, ship.facing))
    while (battle := get_battle()).step is not BattleStep.DAMAGE:
        if battle.step is BattleStep.FIRE:
            for unit in [unit for unit in battle.units if unit.seat == battle.acting and unit.aims][:1]:
                give_order(orders.Aim(unit.index, (), None))
            give_order(orders.Fire())
        else:
            give_order(orders.AutoMove(rounds.list_unmoved_units(battle, battle.acting)[0].index))
    give_order(orders.NextRound())
    all_sides = Viewer(tuple(sorted(side.seat for side in battle.sides)))
    game.apply_command(all_sides, wrap_order(orders.AutoResolve()))
