"""The context of phase resolution and referee edits, the only code that accesses every empire."""

from dataclasses import dataclass, field
from typing import Any

from game.campaign.state import CampaignEmpire, CampaignState
from game.engine.events import Die, Event, Tone
from game.maps.hexes import HexIndex
from game.maps.starmap import Starmap


@dataclass
class BaseCampaign[Empire: CampaignEmpire = Any]:
    """A state with its map, and the events logged while a command is applied."""

    starmap: Starmap
    state: CampaignState
    events: list[Event] = field(default_factory=list)

    @property
    def active_empires(self) -> list[Empire]:
        """The empires that have not been eliminated."""
        return [empire for empire in self.state.empires if empire.seat not in self.state.eliminated_seats]

    def log_event(
        self,
        audience: tuple[int, ...] | None,
        text: str,
        hex_index: HexIndex | None = None,
        tone: Tone = "plain",
        dice: tuple[Die, ...] = (),
    ) -> None:
        """Add an event for the seats in `audience`: None is everyone, and () is only the referee."""
        self.events.append(Event(self.state.turn, audience, text, tone, hex_index, dice))
