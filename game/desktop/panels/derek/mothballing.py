"""Mothballing, which a player may also order while their seat is not pending."""

from collections.abc import Sequence
from functools import partial

from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.engine.events import Viewer
from game.rulesets.derek.empire import Ship
from game.rulesets.derek.ships import Mothball
from game.rulesets.derek.view import View
from game.text import format_list


def build_mothball_button(panel_state: PlayerPanelState, ships: Sequence[Ship], tooltip: str) -> Button:
    """Return a button that mothballs `ships`.

    It asks for confirmation if the seat is not pending, because undo is then unavailable.
    """
    button = panel_state.build_order_button("Mothball", Mothball(tuple(ship.id for ship in ships)), tooltip)
    if panel_state.own_empire.seat in panel_state.view.pending_seats:
        return button
    text = (
        f"{format_list(ship.name for ship in ships)} will neither claim nor contest a system this turn, "
        "and can be reactivated only in an economic phase. This cannot be undone."
    )
    confirmation = MessageDialog("Mothball?", text, button._replace(kind="danger", tooltip=""))
    return button._replace(action=partial(panel_state.host.open_dialog, confirmation))


def list_human_seats(view: View) -> list[int]:
    """Return the human seats that are not eliminated, whether or not they have ships."""
    return [
        seat
        for seat in range(len(view.names))
        if seat not in view.computers and seat not in view.eliminated_seats
    ]


class SeatPickerDialog(Dialog):
    """Asks on the public screen who is mothballing, then switches to that seat through the curtain."""

    title = "Who is mothballing ships?"

    def __init__(self, host: PanelHost, view: View) -> None:
        super().__init__()
        self._host = host
        self._view = view

    def paint_body(self, column: Column) -> None:
        column.add_note(
            "It is done behind the curtain, and shows on the map when the turn ends. "
            "Ships at a battle must wait until it is settled."
        )
        column.add_gap(6)
        for seat, rect in column.iter_visible_rows(list_human_seats(self._view), 40):
            name = self._view.names[seat]
            show_curtain = partial(self._host.switch_viewer, Viewer((seat,)))
            controls.paint_card(column.ui, rect, f"Mothball for {name}", self.wrap_with_close(show_curtain))
            column.ui.draw_emblem(seat, rect.x + 20, rect.centery, 14)
            column.ui.draw_text(name, rect.x + 38, rect.centery, max_width=rect.w - 50)
