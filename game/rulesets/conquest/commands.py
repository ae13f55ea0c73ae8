"""The base class and validation of orders. Most orders are defined in the module of their subject."""

from typing import ClassVar

from game.campaign.orders import BaseBatch, BaseOrder
from game.campaign.phases import finish_phase
from game.engine.events import Event
from game.errors import require
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView


class Order(BaseOrder[SeatView, Campaign], frozen=True):
    """One player's secret command, which is accepted in `allowed_steps`."""

    allowed_steps: ClassVar[tuple[Step, ...]] = Step.MOVE, Step.LANDINGS, Step.PRODUCTION
    wrong_step_message: ClassVar[str] = "No other orders are taken during a battle."

    def validate_allowed_phase(self, view: SeatView) -> None:
        require(view.step in self.allowed_steps, self.wrong_step_message)

    def validate_seat(self, view: SeatView) -> None:
        require(view.own_empire.seat in view.pending_seats, f"It is the turn of {view.names[view.seat]}.")

    def execute_order(self, campaign: Campaign, view: SeatView) -> None:
        """Execute this order. An assault ordered during landings is fought at once."""
        super().execute_order(campaign, view)
        state, own_empire = campaign.state, view.own_empire
        if state.step is Step.LANDINGS and own_empire.assaults and own_empire.seat in state.pending_seats:
            state.pending_seats.remove(own_empire.seat)
            state.step = Step.BATTLE


class FinishStep(Order, frozen=True):
    """End the player's orders for this step. Only a production step can be reopened."""

    def resolve_effects(self, campaign: Campaign, view: SeatView) -> None:
        if campaign.state.step is Step.PRODUCTION:
            finish_phase(campaign.state, view.own_empire.seat)
        else:
            campaign.state.pending_seats.remove(view.own_empire.seat)


class SetPromptEveryTurn(Order, frozen=True):
    """Set whether the player is prompted in every turn, or only after a notable event."""

    every_turn: bool

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.prompts_every_turn = self.every_turn
        return []


class OrderBatch(BaseBatch[Order], frozen=True):
    """Orders that are applied atomically, and undone together."""
