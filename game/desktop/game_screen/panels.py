"""The interfaces between the game screen (`PanelHost`) and a ruleset's interface code (`Panels`)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from game.desktop.scenes.ship_lists import ShipPickerContext
from game.desktop.widgets.canvas import Action, Tooltip
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.desktop.widgets.theme import Color
from game.engine.battle_layers import DynamicBattleLayer, StaticBattleLayer
from game.engine.cube import CubeLayer
from game.engine.events import Tone, Viewer
from game.engine.layers import DynamicMapLayer, Marker, StaticMapLayer
from game.engine.ruleset import MatchStatus
from game.maps.art import MapArt
from game.maps.hexes import Grid, HexIndex

MAP_CONTROLS_HELP = "Map: Drag or use the arrow keys to pan. The wheel, + and - zoom. F fits the whole map."


class PanelHost(Protocol):
    """The game screen of one viewer. Panels access the game only through this interface."""

    viewer: Viewer
    # The hex that the screen was opened for, such as the location of a battle.
    subject_hex: HexIndex | None
    # On a battle map, the pointer's direction within its hex: see `MapView.compute_pointer_bearing`.
    pointer_bearing: int | None
    overlays: frozenset[str]
    active_tab: str

    @property
    def status(self) -> MatchStatus:
        """The public turn state that the panels' view belongs to."""

    def get_draft[Value](self, key: object, value_type: type[Value], default: Value) -> Value:
        """Return the form draft named `key`, or `default`, for the caller to mutate.

        The draft is saved in the campaign, is private to this viewer, and is discarded when the phase ends.
        """

    def submit_command(self, command: Struct) -> None:
        """Apply and save `command` for this viewer. Raise `UserError` if it is invalid."""

    def open_dialog(self, dialog: Dialog) -> None:
        """Show `dialog` over the screen."""

    def build_ship_picker_context(self) -> ShipPickerContext:
        """Return the context for dialogs that select ships from a file or the library."""

    def open_printout(self, kind: str) -> None:
        """Save this viewer's printout `kind` and open it in the browser."""

    def request_repaint(self) -> None:
        """Schedule a repaint, for example after background work produces a result."""

    def show_toast(self, text: str) -> None:
        """Show `text` briefly at the bottom of the window."""

    def show_tab(self, tab: str) -> None:
        """Activate the side panel tab named `tab`."""

    def focus_hex(self, hex_index: HexIndex) -> None:
        """Bring `hex_index` into view on the map."""

    def start_animation(self) -> None:
        """Animate the moves and shots in the next dynamic layer."""

    def switch_viewer(self, viewer: Viewer | None = None, hex_index: HexIndex | None = None) -> None:
        """Switch to `viewer` with `hex_index` as the subject, or by default to the next viewer."""


class StatusValue(NamedTuple):
    """A labeled, clickable value in the top bar."""

    label: str
    value: str
    tooltip: Tooltip
    action: Action
    tone: Tone = "plain"


class Alert(NamedTuple):
    """A clickable reminder above the side panel's primary button."""

    title: str
    detail: str
    tone: Tone
    action: Action


class HoverCard(NamedTuple):
    """The content of the card for the hovered hex. `lines` holds (text, color) pairs."""

    title: str
    corner_text: str
    lines: list[tuple[str, Color]]


class HelpTopic(NamedTuple):
    """One page of the help dialog."""

    title: str
    # Each has the form 'Heading: text'.
    paragraphs: list[str]


class Lesson(NamedTuple):
    """The current step of a tutorial."""

    heading: str
    title: str
    text: str
    # The instruction for the player.
    task: str
    # If not empty, the reason that the phase cannot end yet.
    blocking_message: str
    # The name of the hit region to outline.
    highlighted_control: str
    buttons: Sequence[Button]


class GameResults(NamedTuple):
    """The content of the results scene. `winners` holds seat indexes."""

    headline: str
    winners: tuple[int, ...]
    # Maps each chart's title to its values, indexed by seat and then by turn from 0.
    charts: dict[str, list[list[int]]]


class Panels(ABC):
    """A ruleset's content and input handling for the game screen.

    Each screen creates a new instance, so that no selection or other state leaks to the next viewer.
    """

    # Maps the name of each map symbol to its description.
    legend: dict[str, str]
    # The keys of `legend` that the user can toggle.
    overlays: tuple[str, ...]
    # These tabs come first, so that their number keys do not depend on which tab opens by default.
    pinned_tabs: tuple[str, ...] = ()
    # Paragraphs for the Controls help topic, each of the form 'Heading: text'.
    controls_help: tuple[str, ...] = (
        MAP_CONTROLS_HELP,
        "Orders: Click a fleet, then where it is to go. Shift-click adds a waypoint to its route. "
        "N picks the next that has no orders, and S suggests them.",
    )
    # If set, the Log tab shows the battle at this hex instead of the campaign.
    log_battle_hex: HexIndex | None = None

    def get_battle_map(self) -> tuple[Grid, MapArt] | None:
        """Return the grid and art of the battle map, or None to use the star map."""
        return None

    def get_acting_viewer(self, viewer: Viewer) -> Viewer:
        """Return the viewer whose move it is, when several seats in `viewer` share the screen."""
        return viewer

    def get_map_buttons(self) -> Sequence[Button]:
        """Return additional buttons for the bottom of the map."""
        return ()

    def paint_console(self, column: Column) -> None:
        """Add the ruleset's controls to the referee's Console tab."""

    def handle_file_drop(self, path: Path) -> None:
        """Handle the file at `path` being dropped on the window."""

    def suggest_orders(self) -> None:
        """Give the orders that the AI would choose."""

    def get_lesson(self) -> Lesson | None:
        """Return the current tutorial step, or None outside a tutorial."""
        return None

    def run_background_step(self) -> bool:
        """Do one step of background work, sized independently of the clock. Return False if there is none."""
        return False

    @abstractmethod
    def update_view(self, view: Any) -> None:
        """Replace the displayed view with `view` after the game state changes."""

    @abstractmethod
    def on_enter(self, hex_index: HexIndex | None) -> None:
        """Initialize the selection when the screen opens or a phase begins. `hex_index` is the subject."""

    @abstractmethod
    def get_turn_label(self) -> str:
        """Return the turn text for the top bar."""

    @abstractmethod
    def list_phases(self) -> Sequence[tuple[str, bool]]:
        """Return a (label, is_current) pair for each phase of the turn."""

    @abstractmethod
    def get_status_values(self) -> Sequence[StatusValue]:
        """Return the values for the top bar, from left to right."""

    @abstractmethod
    def get_tabs(self) -> dict[str, Callable[[Column], None]]:
        """Return a new dict from tab name to paint function. The first tab opens by default."""

    @abstractmethod
    def get_alerts(self) -> Sequence[Alert]:
        """Return the reminders for the side panel. Only the first few are visible without a click."""

    @abstractmethod
    def get_primary_button(self) -> Button:
        """Return the side panel's main button, which Enter also presses."""

    @abstractmethod
    def build_static_layer(self) -> StaticMapLayer | StaticBattleLayer | CubeLayer:
        """Return the map data that changes only with the game state."""

    @abstractmethod
    def build_dynamic_layer(
        self, hovered_hex: HexIndex | None, shift_pressed: bool
    ) -> DynamicMapLayer | DynamicBattleLayer:
        """Return the map data that also depends on the selection, `hovered_hex` and the Shift key."""

    @abstractmethod
    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        """Return the card that describes `hex_index`, or None for no card."""

    @abstractmethod
    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        """Handle a left click on the map. `hex_index` and `marker` are its targets, if any."""

    @abstractmethod
    def clear_selection(self) -> bool:
        """Clear the selection. Return False if nothing was selected."""

    @abstractmethod
    def select_next_idle(self) -> None:
        """Select the next unit that has no orders."""

    @abstractmethod
    def get_help_topics(self) -> tuple[list[HelpTopic], int]:
        """Return the help topics for this campaign's options, and the index of the current phase's topic."""

    @abstractmethod
    def build_results(self) -> GameResults:
        """Return the results of the finished game."""


type PanelFactory = Callable[[PanelHost, Any], Panels]
