"""The context of phase resolution and referee edits, the only code that accesses every empire."""

from dataclasses import dataclass, field

from game.campaign.context import BaseCampaign
from game.engine.dice import roll_die
from game.engine.events import Die, Viewer
from game.maps.lanes import Lanes
from game.rulesets.derek.empire import Empire
from game.rulesets.derek.state import DieRequest, State
from game.rulesets.derek.view import SeatView, build_view


@dataclass
class Campaign(BaseCampaign[Empire]):
    """A state with its map, and the events logged while a command is applied."""

    state: State
    # Real dice that were needed but not entered. A step that can add any first runs on a discarded copy.
    die_requests: list[DieRequest] = field(default_factory=list)

    @property
    def lanes(self) -> Lanes:
        """The lanes between systems and active bases."""
        return self.starmap.get_lanes(self.state.options.jump_range, tuple(self.state.bases))

    def build_seat_view(self, seat: int) -> SeatView:
        """Return the view of `seat`. It shares its mutable objects with `state`."""
        view = build_view(self.starmap, self.state, Viewer((seat,)))
        assert isinstance(view, SeatView)
        return view

    def roll_die(self, sides: int, label: str, *purpose: int | str) -> Die:
        """Return the die for `purpose`, which must be unique in the campaign. `label` is public.

        A real die that has not been entered is added to `die_requests`, and has face 1.
        """
        state = self.state
        purpose_key = "/".join(map(str, purpose))
        if not state.options.real_dice:
            return Die(sides, roll_die(state.seed, sides, *purpose))
        if purpose_key not in state.entered_faces and all(
            die.purpose != purpose_key for die in self.die_requests
        ):
            self.die_requests.append(DieRequest(purpose_key, sides, label))
        return Die(sides, state.entered_faces.get(purpose_key, 1))
