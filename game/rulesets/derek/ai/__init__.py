"""Computer players. They receive only a seat's view, and their orders are validated like a person's."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from game.battle.resolution import AutoResolveAll
from game.engine.events import PUBLIC
from game.rulesets.derek import guide
from game.rulesets.derek.ai import bases, construction, declarations, movement, rush, upkeep
from game.rulesets.derek.ai.levels import LEVELS
from game.rulesets.derek.ai.random_orders import choose_random_command
from game.rulesets.derek.ai.situation import Situation
from game.rulesets.derek.commands import Order
from game.rulesets.derek.order_execution import Batch, Finish
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import EndTurn
from game.rulesets.derek.view import SeatView, View

type OrderGenerator = Callable[[Situation], Iterable[Order]]

_ORDER_GENERATORS: dict[Phase, Sequence[OrderGenerator]] = {
    Phase.SET_UP: (construction.generate_setup_orders,),
    Phase.ECONOMIC: (
        upkeep.generate_upkeep_orders,
        upkeep.generate_reactivation_orders,
        bases.generate_build_orders,
        construction.generate_build_orders,
    ),
    Phase.MOVEMENT: (
        upkeep.generate_resupply_orders,
        bases.generate_deploy_orders,
        movement.generate_move_orders,
    ),
    Phase.DECLARATION: (declarations.generate_declarations,),
}


def suggest_orders(view: SeatView, kind: str = "hard") -> tuple[Order, ...]:
    """Return the orders, without `Finish`, that a computer player of `kind` would give in this phase.

    Existing routes and builds are kept, but a starting fleet is replaced.
    """
    trial_view = view.copy_for_planning()
    orders = []
    situation = Situation(trial_view, LEVELS["hard" if kind == "rush" else kind])
    for generate_orders in (rush.ORDER_GENERATORS if kind == "rush" else _ORDER_GENERATORS)[view.phase]:
        for order in generate_orders(situation):
            # The generators are lazy, so each one sees the effects of its previous orders.
            order.apply_command(trial_view)
            orders.append(order)
    return tuple(orders)


def choose_command(view: View) -> Struct:
    """Return the next command of a computer seat, or of all players in the resolution phase."""
    if view.phase is Phase.RESOLUTION:
        return AutoResolveAll() if AutoResolveAll().list_battle_hexes(view, PUBLIC) else EndTurn()
    assert isinstance(view, SeatView)
    kind = view.computers[view.own_empire.seat]
    if view.guided:
        return guide.choose_rival_command(view)
    return choose_random_command(view) if kind == "random" else Batch((*suggest_orders(view, kind), Finish()))
