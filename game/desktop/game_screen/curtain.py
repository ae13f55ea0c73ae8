"""The opaque screen shown between players. It contains only public information."""

from functools import partial

import pygame
from pygame import Rect

from game.desktop.game_screen.menu import build_console_button, build_projector_button
from game.desktop.scene import Scene
from game.desktop.scenes.backdrop import paint_backdrop
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.clicks import DOUBLE_CLICK_SECONDS
from game.desktop.widgets.controls import Button
from game.engine.events import PUBLIC, Viewer
from game.maps.hexes import HexIndex
from game.text import capitalize_first, format_list
lazy from game.desktop.game_screen.session import Session

# The second click of a double click must not dismiss the curtain that the first one opened.
DEBOUNCE_SECONDS = DOUBLE_CLICK_SECONDS


class CurtainScene(Scene):
    """Waits for `viewer` to confirm, then opens their screen at `hex_index`."""

    def __init__(self, session: Session, viewer: Viewer, hex_index: HexIndex | None) -> None:
        self._session, self.viewer, self._subject_hex = session, viewer, hex_index
        self._start_time = session.app.clock()

    def _show_viewer_screen(self) -> None:
        if self._session.app.clock() - self._start_time >= DEBOUNCE_SECONDS:
            if self.viewer.referee:
                self._session.open_console()
            else:
                self._session.show_viewer_screen(self.viewer, self._subject_hex)

    def _select_viewer(self, viewer: Viewer) -> None:
        self.viewer, self._subject_hex = viewer, None

    def paint_frame(self, ui: Canvas) -> None:
        session, match = self._session, self._session.match
        status = match.status
        seats, is_referee = self.viewer.seats, self.viewer.referee
        x, y = ui.rect.centerx, ui.rect.centery - 210
        ui.accent = theme.get_accent_color(self.viewer.seat)
        paint_backdrop(ui, ui.accent, y + 100)
        stage_text = f"Turn {status.turn}  ·  {capitalize_first(status.phase)}"
        ui.draw_text(stage_text, x, y, theme.HEADING, theme.MUTED, "centre")
        for index, seat in enumerate(seats):
            ui.draw_emblem(seat, x + (index - (len(seats) - 1) / 2) * 76, y + 76, 60)
        named_seats = [seat for seat in seats if seat not in status.computer_seats] or seats
        viewer_name = format_list(match.names[seat] for seat in named_seats) or (
            "The referee" if is_referee else "The whole table"
        )
        ui.draw_text(viewer_name, x, y + 150, theme.HERO, theme.TEXT, "centre", ui.rect.w - 120)
        advice = (
            "Everyone else, look away."
            if seats or is_referee
            else "Everyone may look: nothing secret is shown."
        )
        ui.draw_text(advice, x, y + 198, theme.TextStyle(16), theme.MUTED, "centre")
        if is_referee:
            label = "Show the console"
        elif len(seats) == 1:
            label = "Show my empire"
        else:
            label = "Show the battle" if seats else "Show the map"
        controls.paint_button(
            ui,
            Rect(x - 150, y + 234, 300, 50),
            Button(label, self._show_viewer_screen, kind="primary"),
            theme.HEADING,
        )
        # Not Enter: that ends a phase, and pressing it twice must not show the next player's secrets.
        ui.add_shortcut(pygame.K_SPACE, self._show_viewer_screen)
        ui.draw_text("or press Space", x, y + 302, theme.SMALL, theme.MUTED, "centre")
        self._paint_seats(ui, y + 350)
        buttons = [
            build_projector_button(session),
            build_console_button(session),
            Button("Public map", partial(session.show_viewer_screen, PUBLIC)),
            Button("Main menu", session.request_leave),
        ]
        controls.paint_button_row(ui, Rect(ui.rect.right - 472, 12, 460, 34), buttons)
        ui.draw_text(match.file.metadata.title, 20, 29, theme.STRONG, theme.MUTED, max_width=500)

    def _paint_seats(self, ui: Canvas, top: int) -> None:
        names, status = self._session.match.names, self._session.match.status
        column_count = len(names) if len(names) <= 6 else (len(names) + 1) // 2
        for seat, name in enumerate(names):
            row, column = divmod(seat, column_count)
            rect = Rect(ui.rect.centerx - column_count * 98 + column * 196 + 4, top + row * 60, 188, 52)
            viewer = Viewer((seat,))
            is_computer = seat in status.computer_seats
            on_click = None if is_computer else partial(self._select_viewer, viewer)
            controls.paint_card(ui, rect, f"Seat {name}", on_click, is_selected=viewer == self.viewer)
            ui.draw_emblem(seat, rect.x + 20, rect.centery, 14)
            is_pending = not is_computer and any(seat in seats for seats in status.pending_seats)
            if seat in status.eliminated_seats:
                status_text = "Out"
            elif is_computer:
                status_text = "Computer"
            else:
                status_text = "To play" if is_pending else "Waiting"
            status_color = theme.WARN if is_pending else theme.MUTED
            controls.paint_title_and_detail(ui, rect, name, status_text, 38, 8, status_color)
