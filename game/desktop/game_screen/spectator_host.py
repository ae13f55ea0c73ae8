"""A read-only `PanelHost` for the projector, replays and map images."""

from msgspec import Struct

from game.desktop.scenes.ship_lists import ShipPickerContext
from game.desktop.widgets.dialog import Dialog
from game.engine.events import Viewer
from game.engine.ruleset import MatchStatus
from game.errors import UserError
from game.maps.hexes import HexIndex


class SpectatorHost:
    """A `PanelHost` that rejects commands and ship imports, and ignores every other request."""

    def __init__(
        self,
        viewer: Viewer,
        status: MatchStatus,
        overlays: frozenset[str] = frozenset({"Lanes", "Borders", "Names", "Spheres", "Past battles"}),
    ) -> None:
        self.viewer, self.overlays, self.active_tab = viewer, overlays, ""
        self.status = status
        self.subject_hex: HexIndex | None = None
        self.pointer_bearing: int | None = None

    def get_draft[Value](self, key: object, value_type: type[Value], default: Value) -> Value:
        return default

    def submit_command(self, command: Struct) -> None:
        raise UserError("No orders can be given from here.")

    def build_ship_picker_context(self) -> ShipPickerContext:
        raise UserError("No ships can be added from here.")

    def open_dialog(self, dialog: Dialog) -> None: ...

    def open_printout(self, kind: str) -> None: ...

    def request_repaint(self) -> None: ...

    def start_animation(self) -> None: ...

    def show_toast(self, text: str) -> None: ...

    def show_tab(self, tab: str) -> None: ...

    def focus_hex(self, hex_index: HexIndex) -> None: ...

    def switch_viewer(self, viewer: Viewer | None = None, hex_index: HexIndex | None = None) -> None: ...
