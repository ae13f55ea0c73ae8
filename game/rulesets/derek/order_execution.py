"""Executing a player's orders, and finishing a phase."""

from game.campaign.orders import BaseBatch
from game.campaign.phases import finish_phase
from game.errors import require
from game.rulesets.derek import contacts, movement
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.commands import Order
from game.rulesets.derek.economy import PayUpkeep, suggest_unpaid_ships
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.view import SeatView
from game.text import format_list


class Finish(Order, frozen=True):
    """End the player's part in this phase."""

    def validate_command(self, view: SeatView) -> None:
        require(not view.own_empire.upkeep_due, "Settle this phase's upkeep first.")
        require(
            not contacts.list_undeclared_hexes(view),
            f"Declare at {format_list(map(view.get_hex_name, contacts.list_undeclared_hexes(view)))} first.",
        )

    def resolve_effects(self, campaign: Campaign, view: SeatView) -> None:
        finish_phase(campaign.state, view.own_empire.seat)
        # A correction's replay needs a state that does not depend on who finished first.
        campaign.state.finished_seats.sort()


class Batch(BaseBatch[Order], frozen=True):
    """Orders that are applied atomically, and reverted by a single undo."""


def execute_orders(campaign: Campaign, view: SeatView, *orders: Order) -> None:
    """Validate and apply `orders` in sequence, then cancel the routes that have become invalid."""
    for order in orders:
        order.execute_order(campaign, view)
    campaign.events += movement.cancel_invalid_routes(view)


def get_default_order(view: SeatView) -> Order:
    """Return the next order needed to finish the phase: pay affordable upkeep, stand off, or finish."""
    if view.own_empire.upkeep_due:
        return PayUpkeep(frozenset(suggest_unpaid_ships(view)))
    if undeclared_hexes := contacts.list_undeclared_hexes(view):
        return contacts.Declare(undeclared_hexes[0], Declaration.STAND_OFF)
    return Finish()
