"""Base classes for the panels of campaigns on a star map."""

from typing import Protocol

from game.desktop.game_screen.panels import PanelHost, Panels
from game.engine.events import PUBLIC
from game.engine.layers import DynamicMapLayer, Marker, Ring
from game.maps.hexes import HexIndex


class _HasSoloSeat(Protocol):
    @property
    def solo_seat(self) -> int | None: ...


class CampaignPanels[View: _HasSoloSeat](Panels):
    """Panels that hold a `host` and a `view`, with an empty dynamic layer and no selection by default."""

    def __init__(self, host: PanelHost, view: View) -> None:
        self.host = host
        self.view = view

    def update_view(self, view: View) -> None:
        self.view = view

    @property
    def has_public_controls(self) -> bool:
        """Whether the viewer is the public, or the solo player, who also uses the public controls."""
        return self.host.viewer == PUBLIC or self.host.viewer.seats == (self.view.solo_seat,)

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        return DynamicMapLayer()

    def clear_selection(self) -> bool:
        return False


class HexInspectorPanels[View: _HasSoloSeat](CampaignPanels[View]):
    """Referee panels in which a click on a hex opens `inspector_tab` to edit that hex."""

    inspector_tab: str
    inspected_hex: HexIndex | None = None

    def can_inspect(self, hex_index: HexIndex) -> bool:
        """Return whether a click on `hex_index` selects it for inspection."""
        return True

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        dynamic_layer = super().build_dynamic_layer(hovered_hex, shift_pressed)
        if self.inspected_hex is not None:
            dynamic_layer.rings.append(Ring(self.inspected_hex))
        return dynamic_layer

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        self.inspected_hex = hex_index if hex_index is not None and self.can_inspect(hex_index) else None
        if self.inspected_hex is not None:
            self.host.show_tab(self.inspector_tab)

    def clear_selection(self) -> bool:
        had_selection = self.inspected_hex is not None
        self.inspected_hex = None
        return had_selection
