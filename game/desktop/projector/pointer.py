"""Pings and zooms the projector's map from the main window's map."""

from functools import partial

from pygame import Rect

from game.desktop.app import App
from game.desktop.projector.display import ProjectorDisplay
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.controls import Button
from game.maps.hexes import HexIndex


class ProjectorPointer:
    """The game screen's projector controls. They work only while both windows show the same kind of map."""

    def __init__(self, app: App, is_star_map: bool) -> None:
        self._app, self._is_star_map = app, is_star_map
        # Unless None, the next map click goes to the projector: True to zoom, False to ping.
        self._next_click_zooms: bool | None = None

    @property
    def _display(self) -> ProjectorDisplay | None:
        """The projector's display if it shows the same kind of map as this screen, otherwise None."""
        display = self._app.projector.projector_display if self._app.projector else None
        return display if display and display.is_battle_map != self._is_star_map else None

    def ping_or_zoom(self, should_zoom: bool, hex_index: HexIndex | None) -> None:
        """Ping `hex_index` on the projector or, if `should_zoom`, toggle the zoom on it."""
        if not (display := self._display):
            self._app.show_toast("The projector is not showing this map. It is opened from the menu.")
        elif should_zoom:
            display.zoom_to_hex(None if hex_index == display.zoomed_hex else hex_index)
        elif hex_index is not None:
            display.ping_hex(hex_index)

    def consume_click(self, hex_index: HexIndex | None) -> bool:
        """Ping or zoom to `hex_index` if one of the buttons is active. Return whether one was."""
        should_zoom, self._next_click_zooms = self._next_click_zooms, None
        if should_zoom is not None:
            self.ping_or_zoom(should_zoom, hex_index)
        return should_zoom is not None

    def _toggle_click_mode(self, should_zoom: bool) -> None:
        self._next_click_zooms = None if self._next_click_zooms is should_zoom else should_zoom

    def paint_buttons(self, ui: Canvas, bounds: Rect) -> None:
        """Paint the ping and zoom buttons at the bottom right of `bounds`, if they apply."""
        if not (display := self._display):
            return
        zoom_button = Button(
            "Close in",
            partial(self._toggle_click_mode, True),
            tooltip="Then click a hex to fill the projector with it (L)",
        )
        ping_button = Button(
            "Ping",
            partial(self._toggle_click_mode, False),
            tooltip="Then click a hex to mark it on the projector (P)",
        )
        if display.zoomed_hex is not None:
            zoom_button = Button("Whole map", partial(display.zoom_to_hex, None), tooltip="On the projector")
        for should_zoom, button, top in (
            (False, ping_button, bounds.bottom - 108),
            (True, zoom_button, bounds.bottom - 74),
        ):
            rect = Rect(bounds.right - 96, top, 84, 28)
            button = button._replace(kind="chosen" if self._next_click_zooms is should_zoom else "plain")
            controls.paint_button(ui, rect, button, theme.SMALL, radius=14)
