"""The summary that is shown after "Suggest orders"."""

from collections import Counter
from collections.abc import Sequence

from game.rulesets.derek.commands import Order
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.economy import PayArrears, PayUpkeep, Reactivate
from game.rulesets.derek.fleets import Regroup
from game.rulesets.derek.movement import Move
from game.rulesets.derek.resupply import Rearm, Repair, SetCargo
from game.rulesets.derek.setup import SetStartingShips
from game.rulesets.derek.yards import OrderBuild
from game.text import format_count, format_list

_COUNTED_ORDER_NOUNS = {Move: "move", OrderBuild: "build", Declare: "declaration"}
_UNCOUNTED_ORDER_LABELS = {
    SetStartingShips: "a starting fleet",
    PayUpkeep: "upkeep",
    PayArrears: "arrears",
    Reactivate: "ships out of mothballs",
    Repair: "repairs",
    Rearm: "rearming",
    SetCargo: "cargo",
    Regroup: "regrouping",
}


def format_suggestion_summary(orders: Sequence[Order], points_spent: int) -> str:
    """Return a message that lists the types of `orders`, and `points_spent` if it is positive."""
    order_counts = Counter(map(type, orders))
    parts = [label for order_type, label in _UNCOUNTED_ORDER_LABELS.items() if order_counts[order_type]]
    parts += [
        format_count(order_counts[order_type], noun)
        for order_type, noun in _COUNTED_ORDER_NOUNS.items()
        if order_counts[order_type]
    ]
    price_text = f", for {format_count(points_spent, 'point')}" if points_spent > 0 else ""
    return f"Suggested: {format_list(parts) or 'no ships'}{price_text}. Change what you like, or undo."
