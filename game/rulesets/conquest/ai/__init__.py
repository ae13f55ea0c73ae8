"""Computer players. They receive only a view, and their orders are validated like a human's."""

from collections.abc import Iterator
from random import Random

from msgspec import Struct

from game.campaign.orders import get_validation_error
from game.engine.dice import derive_seed
from game.rulesets.conquest import governor
from game.rulesets.conquest.ai import movement, random_orders, settlers
from game.rulesets.conquest.ai.levels import LEVELS
from game.rulesets.conquest.ai.situation import Situation
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.battles import CloseBattle, ResolveBattle
from game.rulesets.conquest.commands import FinishStep, Order, OrderBatch
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView, View


def _generate_orders(situation: Situation) -> Iterator[Order]:
    view = situation.view
    if view.step is Step.PRODUCTION:
        yield governor.propose_spending(view, situation.level.policy)
        return
    yield from settlers.generate_landing_orders(situation)
    if view.step is Step.MOVE:
        yield from settlers.generate_move_orders(situation)
        yield from movement.generate_move_orders(situation)
    yield from movement.generate_attack_orders(situation)


def suggest_orders(view: SeatView, kind: str = "hard") -> tuple[Order, ...]:
    """Return the orders that a computer of `kind` would give in this step.

    Fleets that already have orders keep them, except where the computer halts them.
    """
    planning_view = view.copy_for_planning()
    orders = []
    rng = Random(derive_seed(view.own_empire.ai_seed, view.turn, view.step, len(view.attacked)))
    if kind == "random":
        candidate_orders = random_orders.generate_orders(rng, planning_view)
    else:
        candidate_orders = _generate_orders(Situation(planning_view, LEVELS[kind], rng.random))
    for order in candidate_orders:
        # The generators are lazy, so each order is planned with the earlier ones applied.
        if not get_validation_error(planning_view, order):
            order.apply_command(planning_view)
            orders.append(order)
            if view.step is Step.LANDINGS and planning_view.own_empire.assaults:
                break
    return tuple(orders)


def choose_command(view: View) -> Struct:
    """Return the next command of the computer player that `view` belongs to."""
    if view.battle:
        return CloseBattle() if view.battle.over else ResolveBattle()
    assert isinstance(view, SeatView)
    orders = suggest_orders(view, view.computers[view.own_empire.seat])
    # After moving, an attack is fought at once, and the player is prompted again.
    has_immediate_attack = view.step is Step.LANDINGS and any(isinstance(order, Attack) for order in orders)
    return OrderBatch(orders if has_immediate_attack else (*orders, FinishStep()))
