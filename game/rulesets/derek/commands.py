"""The base class of orders, and when they may be given. Each order is defined in its subject's module."""

from typing import ClassVar

from game.campaign.orders import BaseOrder
from game.errors import require
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView

SECRET_PHASES = (Phase.SET_UP, Phase.ECONOMIC, Phase.MOVEMENT, Phase.DECLARATION)


class Order(BaseOrder[SeatView, Campaign], frozen=True):
    """One player's secret command, which is accepted in `allowed_phases`."""

    allowed_phases: ClassVar[tuple[Phase, ...]] = SECRET_PHASES
    wrong_phase_message: ClassVar[str] = (
        "No orders but mothballing are taken while contacts are being resolved."
    )
    # True if the order changes fleets, which the guide's lessons need unchanged.
    is_blocked_by_guide: ClassVar[bool] = False
    # False if a seat that the phase does not wait for may give the order too.
    needs_pending_seat: ClassVar[bool] = True

    def validate_allowed_phase(self, view: SeatView) -> None:
        require(view.phase in self.allowed_phases, self.wrong_phase_message)

    def validate_seat(self, view: SeatView) -> None:
        if self.needs_pending_seat:
            super().validate_seat(view)
        if view.own_empire.seat not in view.pending_seats:
            # The list of real dice already shows whether fleets have met.
            require(not view.die_requests, "Everyone has finished, and the dice are being rolled.")
        require(
            not (view.guided and self.is_blocked_by_guide),
            "The lessons need your fleets as they are. Skip the guide first.",
        )
