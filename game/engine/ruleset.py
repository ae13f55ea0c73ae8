"""The interface that a `Match` requires of a ruleset."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from msgspec import Struct

from game.engine.events import Event, Viewer
from game.engine.options import Preset
from game.engine.registry import CommandRegistry
from game.engine.reports import Printout, Scoreboard
from game.engine.seats import Seat
from game.maps.starmap import Starmap
from game.text import format_list


class MatchStatus(Struct, frozen=True):
    """The public turn state of a match."""

    turn: int
    phase: str
    seat_count: int
    # Each group that must act: one seat in secret, several seats together, or () for the public viewer.
    pending_seats: tuple[tuple[int, ...], ...]
    eliminated_seats: tuple[int, ...] = ()
    # Set once the match is over: one seat, or for a draw several or none.
    winners: tuple[int, ...] = ()
    # The seats whose commands come from `SelfPlaying.choose_command`.
    computer_seats: tuple[int, ...] = ()
    # Set if only one seat has ever had a human player. Its screen needs no privacy curtain.
    solo_seat: int | None = None

    @property
    def is_over(self) -> bool:
        return not self.pending_seats

    @property
    def stage(self) -> tuple[int, str]:
        return self.turn, self.phase


class Outcome(Struct, frozen=True):
    """The winners of a finished game, and the reason that it ended."""

    winners: tuple[int, ...]
    reason: str

    def format_message(self, names: Sequence[str]) -> str:
        """Return the sentence that announces the outcome. `names` is indexed by seat."""
        verb = "draw" if len(self.winners) > 1 else "wins"
        return f"{format_list((names[seat] for seat in self.winners), 12)} {verb}, {self.reason}."


class Metric(NamedTuple):
    """One occurrence to count in a bar of a simulation chart. Bars are ordered by `sort_order`."""

    chart_title: str
    sort_order: int
    bar_label: str


class Ruleset[State, View](Protocol):
    """A rule system. `State` is the full saved game, and `View` is the part that one viewer may see."""

    key: str
    title: str
    state_type: type[State]
    options_type: type[Struct]
    presets: Mapping[str, Preset]
    seat_kinds: tuple[str, ...]
    min_seats: int
    max_seats: int
    # If false, no privacy curtain is shown between viewers.
    has_secrets: bool
    # The ruleset's term for a turn.
    turn_name: str

    @property
    def commands(self) -> CommandRegistry:
        """Every command that `apply_command` accepts."""

    def get_jump_range(self, options: Any) -> int:
        """Return the maximum lane length in hexes, or BY_SECTOR, or BY_HEX, or 0 if there is no map."""

    def create_state(
        self, starmap: Starmap, seats: Sequence[Seat], options: Any, seed: int
    ) -> tuple[State, list[Event]]:
        """Return the initial state of a new game, and its opening events."""

    def get_seat_names(self, state: State) -> list[str]:
        """Return the name of each seat. A referee may add seats during play."""

    def get_home_names(self, starmap: Starmap, state: State) -> list[str]:
        """Return the name of each seat's starting location."""

    def has_referee(self, state: State) -> bool:
        """Return whether the game has a referee. If not, opening the console is logged publicly."""

    def copy_seat_assignments(self, state: State, current_state: State) -> None:
        """Copy who plays each seat from `current_state` to `state`, which is about to replace it."""

    def get_status(self, state: State) -> MatchStatus:
        """Return the public turn state."""

    def apply_command(self, starmap: Starmap, state: State, viewer: Viewer, command: Any) -> list[Event]:
        """Mutate `state` by `command` and advance to the next decision. Return the resulting events.

        Call `validate_permission` before any rule. Raise UserError if `command` is invalid.
        """

    def build_view(self, starmap: Starmap, state: State, viewer: Viewer) -> View:
        """Return the part of `state` that `viewer` may see."""

    def serialize_view(self, view: Any) -> dict[str, Any]:
        """Return `view` as JSON-compatible data, for `hexreach show`."""

    def build_scoreboard(self, view: Any) -> Scoreboard:
        """Return the scoreboard for `view`, which is the public view."""

    def list_printouts(self, view: Any) -> dict[str, Printout]:
        """Return the printouts of `view`, keyed by `report --kind` value. The first is the default."""


@runtime_checkable
class SelfPlaying(Protocol):
    """A ruleset whose games the computer can play to completion."""

    def get_simulation_options(self, options: Any) -> Struct:
        """Return `options` with the rules that need a human player disabled."""

    def choose_command(self, view: Any) -> Struct:
        """Return the next command for the viewer of `view`, who must have a pending decision."""

    def collect_metrics(self, view: Any) -> Iterable[Metric]:
        """Return the metrics to count. Called with the referee's `view` after each turn and at the end."""
