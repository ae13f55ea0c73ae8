"""The printouts dialog, and rendering of a viewer's printout or map image."""

import io
from collections.abc import Callable
from functools import partial

import pygame

from game.desktop.game_screen.spectator_map import SpectatorMap
from game.desktop.printouts import SavedPrintout, save_and_open_printout
from game.desktop.widgets import theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.engine.events import PUBLIC, Viewer
from game.reports.html import render_printout
from game.ships.lists.export import serialize_roster_csv
from game.ships.roster import SupportsRosterExport
from game.text import format_list
lazy from game.desktop.game_screen.session import Session

_MAP_IMAGE_SIZE, _MAP_IMAGE_SCALE = (3000, 2000), 2.0


def _render_map_image(session: Session, viewer: Viewer) -> bytes:
    match = session.match
    ui = Canvas(pygame.Surface(_MAP_IMAGE_SIZE), _MAP_IMAGE_SCALE)
    map_view = SpectatorMap(match, session.create_panels, viewer, match.file.head.step, session.app.clock).map
    map_view.has_minimap = False
    while map_view.is_animating():
        map_view.paint_map(ui, ui.rect)
    png_buffer = io.BytesIO()
    pygame.image.save(ui.surface, png_buffer, "map.png")
    return png_buffer.getvalue()


def _format_viewer_name(session: Session, viewer: Viewer) -> str:
    names = session.match.names
    return format_list(names[seat] for seat in viewer.seats) or ("Referee" if viewer.referee else "Everyone")


def _save_printout(session: Session, viewer: Viewer, name: str, suffix: str, content: bytes) -> SavedPrintout:
    match = session.match
    viewer_name = "" if name.startswith("Referee") else _format_viewer_name(session, viewer)[:24]
    campaign_title = match.file.metadata.title[:24]
    title = f"{campaign_title} {match.rules.turn_name} {match.status.turn} {viewer_name} {name}"
    return save_and_open_printout(session.app.profile, title, suffix, content)


def open_html_printout(session: Session, viewer: Viewer, kind: str) -> SavedPrintout:
    """Render the printout `kind` for `viewer` as HTML, save it and open it."""
    match = session.match
    html = render_printout(match, viewer, kind)
    title = match.rules.list_printouts(match.get_view(viewer))[kind].title
    return _save_printout(session, viewer, title, ".html", html.encode())


class PrintoutsDialog(Dialog):
    """Lists the printouts and exports that `viewer` may see. The referee gets every seat's."""

    title, width, dismiss_label = "Printouts", 760, "Close"

    def __init__(self, session: Session, viewer: Viewer) -> None:
        super().__init__()
        self._session = session
        match = session.match
        seat_viewers = [Viewer((seat,)) for seat in range(len(match.names))] if viewer.referee else []
        viewers = dict.fromkeys([viewer, PUBLIC, *seat_viewers] if match.rules.has_secrets else [PUBLIC])
        self._printouts_by_viewer = {
            recipient: match.rules.list_printouts(match.get_view(recipient)) for recipient in viewers
        }
        rules = match.rules
        self._rosters = {
            recipient: rules.build_roster(match.get_view(recipient))
            for recipient in viewers
            if isinstance(rules, SupportsRosterExport)
        }
        self._last_printout: SavedPrintout | None = None

    def _export_file(
        self, viewer: Viewer, name: str, suffix: str, build_content: Callable[[], bytes]
    ) -> None:
        self._last_printout = _save_printout(self._session, viewer, name, suffix, build_content())

    def _open_printout(self, viewer: Viewer, kind: str) -> None:
        self._last_printout = open_html_printout(self._session, viewer, kind)

    def paint_body(self, column: Column) -> None:
        for viewer, printouts in self._printouts_by_viewer.items():
            column.add_heading(
                "For", "" if viewer == PUBLIC else "secret", _format_viewer_name(self._session, viewer)
            )
            buttons = [
                Button(printout.title, partial(self._open_printout, viewer, kind))
                for kind, printout in printouts.items()
                if kind != "rules" or viewer == PUBLIC
            ]
            export_map = partial(
                self._export_file, viewer, "map", ".png", partial(_render_map_image, self._session, viewer)
            )
            buttons.append(Button("Map as a picture", export_map))
            if roster := self._rosters.get(viewer):
                export_roster = partial(
                    self._export_file, viewer, "roster", ".csv", partial(serialize_roster_csv, roster)
                )
                buttons.append(
                    Button(
                        "Roster as CSV", export_roster, tooltip="Designs and quantities, for a spreadsheet"
                    )
                )
            column.add_buttons(buttons)
        column.add_gap(4)
        if self._last_printout:
            for line in self._last_printout.message.splitlines():
                column.add_note(line, theme.GOOD if self._last_printout.is_opened else theme.WARN)
        else:
            column.add_note("Each is saved as one file and opened, to print or to send.")
