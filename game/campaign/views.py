"""The base classes of views: the fields that every campaign shows, and a seat's own empire."""

from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import msgspec

from game.campaign.state import CampaignEmpire, CampaignState
from game.engine.events import Event, Tone, Viewer
from game.engine.ruleset import Outcome
from game.maps.hexes import HexIndex
from game.maps.starmap import Starmap


@dataclass
class BaseView[Empire: CampaignEmpire = Any]:
    """The state filtered for one viewer: the public, a seat or the referee."""

    # The ruleset's term, in messages, for the period that a player finishes.
    phase_term: ClassVar[str] = "step"

    starmap: Starmap
    options: Any
    turn: int
    names: list[str]
    pending_seats: list[int]
    finished_seats: list[int]
    eliminated_seats: list[int]
    outcome: Outcome | None
    computers: dict[int, str]
    solo_seat: int | None
    # The fully visible empires: none for the public, a seat's own, or all for the referee.
    empires: list[Empire]

    def get_hex_name(self, hex_index: HexIndex) -> str:
        """Return the display name of `hex_index`."""
        return self.starmap.get_hex_name(hex_index)

    def copy_as[View](self, view_type: type[View], **changes: Any) -> View:
        """Return a shallow copy of type `view_type`, with the field values in `changes`."""
        return view_type(**{field.name: getattr(self, field.name) for field in fields(self)} | changes)


class BaseSeatView[Empire: CampaignEmpire = Any](BaseView[Empire]):
    """One player's view. Orders are validated against it, and change only `own_empire`."""

    @property
    def own_empire(self) -> Empire:
        return self.empires[0]

    def copy_for_planning(self) -> Self:
        """Return a view with a deep copy of `own_empire`, so that orders can be tried on it."""
        empire_json = msgspec.json.encode(self.own_empire)
        return replace(self, empires=[msgspec.json.decode(empire_json, type=type(self.own_empire))])

    def create_private_event(
        self, text: str, hex_index: HexIndex | None = None, tone: Tone = "plain", news: bool = False
    ) -> Event:
        """Return an event of the current turn, addressed only to the viewer's seat."""
        return Event(self.turn, (self.own_empire.seat,), text, tone, hex_index, news=news)


def select_base_fields(starmap: Starmap, state: CampaignState, viewer: Viewer) -> dict[str, Any]:
    """Return the value of each `BaseView` field for `viewer`. All but `empires` are public."""
    own_empires = [] if viewer.seat is None else [state.empires[viewer.seat]]
    return {
        "starmap": starmap,
        "options": state.options,
        "turn": state.turn,
        "names": state.names,
        "pending_seats": state.pending_seats,
        "finished_seats": state.finished_seats,
        "eliminated_seats": state.eliminated_seats,
        "outcome": state.outcome,
        "computers": state.computers,
        "solo_seat": state.solo_seat,
        "empires": state.empires if viewer.referee else own_empires,
    }
