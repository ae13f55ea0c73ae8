"""The stored fields that shared code reads. Each ruleset's `State` declares them itself."""

from typing import Any, Protocol

from game.engine.ruleset import Outcome
from game.engine.seats import SeatAssignments


class CampaignEmpire(Protocol):
    """The private state of one seat."""

    seat: int


class CampaignState(SeatAssignments, Protocol):
    """The root of a saved campaign. `empires` is indexed by seat."""

    options: Any
    empires: list[Any]
    turn: int
    # Seats that have yet to finish the current phase, and seats that have finished and may reopen it.
    pending_seats: list[int]
    finished_seats: list[int]
    outcome: Outcome | None

    @property
    def eliminated_seats(self) -> list[int]: ...
