"""The base classes of a player's commands, and the validation of orders."""

from typing import Any

from game.campaign.context import BaseCampaign
from game.campaign.views import BaseSeatView
from game.engine.commands import BaseCommand, Permission
from game.engine.events import Event
from game.errors import capture_error_message, require


class BaseOrder[View: BaseSeatView, Campaign: BaseCampaign](BaseCommand, frozen=True):
    """One player's secret command. It is validated against a view, so its errors cannot leak secrets."""

    permission = Permission.OWN_SEAT

    def validate_allowed_phase(self, view: View) -> None:
        """Raise UserError unless the current phase accepts orders of this type."""

    def validate_seat(self, view: View) -> None:
        """Raise UserError unless the viewer, who has not finished the phase, may give this order."""
        is_pending = view.own_empire.seat in view.pending_seats
        require(is_pending, f"You have nothing to decide in this {view.phase_term}.")

    def validate_command(self, view: View) -> None:
        """Raise UserError, naming the rule, if the rules forbid this order."""

    def apply_command(self, view: View) -> list[Event]:
        """Change `view.own_empire` and return the events. Called only after `validate_command`."""
        return []

    def resolve_effects(self, campaign: Campaign, view: View) -> None:
        """Apply the effects that need dice or that change state outside the player's empire."""

    def execute_order(self, campaign: Campaign, view: View) -> None:
        """Validate this order, apply it and resolve its effects."""
        validate_order(view, self)
        campaign.events += self.apply_command(view)
        self.resolve_effects(campaign, view)


class BaseBatch[Order](BaseCommand, frozen=True):
    """Orders that are applied atomically, and reverted by a single undo."""

    permission = Permission.OWN_SEAT

    orders: tuple[Order, ...]


class BaseReopen[View: BaseSeatView](BaseCommand, frozen=True):
    """Revoke the end of the player's phase while other seats are pending, and so before any reveal."""

    permission = Permission.OWN_SEAT

    def validate_command(self, view: View) -> None:
        """Raise UserError unless the viewer has finished the current phase."""
        has_finished = view.own_empire.seat in view.finished_seats
        require(has_finished, f"You have no finished {view.phase_term} to reopen.")

    def apply_command(self, view: View) -> None:
        """Revert any change that finishing made to `view.own_empire`."""


def validate_phase[View: BaseSeatView](view: View, order: BaseOrder[View, Any]) -> None:
    """Raise UserError unless the viewer may give an order of this type in the current phase."""
    require(not view.outcome, "The campaign is over.")
    order.validate_allowed_phase(view)
    require(
        view.own_empire.seat not in view.finished_seats,
        f"You have finished this {view.phase_term}. Reopen it to change your orders.",
    )
    order.validate_seat(view)


def validate_order[View: BaseSeatView](view: View, order: BaseOrder[View, Any]) -> None:
    """Raise UserError unless `order` is valid in the current phase and state."""
    validate_phase(view, order)
    order.validate_command(view)


def get_validation_error[View: BaseSeatView](view: View, order: BaseOrder[View, Any]) -> str:
    """Return the message with which `order` would be rejected, or "" if it is valid."""
    return capture_error_message(lambda: validate_order(view, order))


def require_funds(view: BaseSeatView, price: int, item_name: str) -> None:
    """Raise UserError, naming `item_name`, if the viewer's `treasury` holds fewer than `price` points."""
    treasury = view.own_empire.treasury
    require(price <= treasury, f"{item_name} costs {price:,} and the treasury holds {treasury:,}.")
