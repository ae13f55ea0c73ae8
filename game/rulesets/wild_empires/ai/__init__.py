"""Computer players. They receive only a view, and their orders are validated like a human's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from msgspec import Struct

from game.battle.resolution import AutoResolveAll
from game.engine.dice import derive_seed
from game.engine.events import PUBLIC
from game.rulesets.wild_empires.ai import assaults, budget, movement, random_orders
from game.rulesets.wild_empires.ai.levels import LEVELS
from game.rulesets.wild_empires.ai.situation import Situation
from game.rulesets.wild_empires.assault import Assault
from game.rulesets.wild_empires.battles import EndBattlesStep
from game.rulesets.wild_empires.commands import Batch, FinishStep, Order
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView, View

_ORDER_GENERATORS: dict[Step, Sequence[Callable[[Situation], Iterable[Order]]]] = {
    Step.SET_UP: (budget.generate_setup_orders,),
    Step.ORDERS: (movement.generate_load_orders, movement.generate_move_orders),
    Step.ECONOMICS: (budget.generate_economics_orders,),
}


def _generate_random_orders(situation: Situation) -> Iterator[Order]:
    rng = Random(situation.random_float())
    view = situation.view
    while rng.random() > 0.25 and (
        order := random_orders.choose_random_order(rng, view, random_orders.ORDER_FACTORIES[view.step])
    ):
        yield order


def suggest_orders(view: SeatView, player_kind: str = "hard") -> tuple[Order, ...]:
    """Return the orders of a `player_kind` computer for a set-up, orders or economics step.

    Existing routes are kept, but an existing starting fleet is replaced.
    """
    trial_view = view.copy_for_planning()
    orders = []
    situation = Situation(trial_view, LEVELS.get(player_kind, LEVELS["easy"]))
    generators = (_generate_random_orders,) if player_kind == "random" else _ORDER_GENERATORS[view.step]
    for generate_orders in generators:
        for order in generate_orders(situation):
            # The generator's next order depends on the effects of this one.
            order.apply_command(trial_view)
            orders.append(order)
    return tuple(orders)


def suggest_assault(view: SeatView, player_kind: str = "hard") -> Assault | None:
    """Return the next assault of a `player_kind` computer, or None if it has no more to make."""
    return assaults.choose_next_assault(Situation(view, LEVELS[player_kind]))


def choose_command(view: View) -> Struct:
    """Return the next command for the computer seat of `view`, or for the battles step."""
    if view.step is Step.BATTLES:
        return AutoResolveAll() if AutoResolveAll().list_battle_hexes(view, PUBLIC) else EndBattlesStep()
    assert isinstance(view, SeatView)
    player_kind = view.computers[view.own_empire.seat]
    if view.step is not Step.ASSAULTS:
        return Batch((*suggest_orders(view, player_kind), FinishStep()))
    if player_kind == "random":
        rng = Random(
            derive_seed(view.own_empire.seed, view.absolute_phase, len(view.bombarded), len(view.invaded))
        )
        return (
            random_orders.choose_random_order(rng, view, random_orders.ORDER_FACTORIES[view.step])
            or FinishStep()
        )
    return suggest_assault(view, player_kind) or FinishStep()
