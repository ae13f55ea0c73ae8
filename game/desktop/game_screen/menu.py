"""The menu of a game in progress."""

from functools import partial

from game.desktop.game_screen.console import build_console_confirmation
from game.desktop.game_screen.printing import PrintoutsDialog
from game.desktop.projector.dialog import ProjectorDialog
from game.desktop.scenes.recovery_dialogs import open_save_dialog
from game.desktop.scenes.settings import SettingsDialog
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.engine.events import Viewer
from game.maps.hexes import HexIndex
lazy from game.desktop.game_screen.session import Session


def build_console_button(session: Session) -> Button:
    """Return the button that opens the console, with a confirmation if that would reveal secrets."""
    if session.match.status.is_over or not session.match.rules.has_secrets:
        return Button("Console", session.open_console)
    return Button(
        "Console",
        lambda: session.app.open_dialog(build_console_confirmation(session)),
        tooltip="The referee's",
    )


def build_projector_button(session: Session) -> Button:
    """Return the button that opens the projector dialog."""
    return Button("Projector", lambda: session.app.open_dialog(ProjectorDialog(session.app)))


def build_game_menu(session: Session, viewer: Viewer, subject_hex: HexIndex | None) -> Dialog:
    """Return the in-game menu for `viewer`. Closing a replay returns to `subject_hex`."""
    app, match = session.app, session.match
    exit_buttons = (
        [Button("Pass the laptop", partial(session.hide_secrets, viewer))] if match.has_curtain else []
    )
    exit_buttons += [
        Button("Save as…", partial(open_save_dialog, app)),
        Button("Main menu", session.request_leave),
        Button("Quit", app.request_quit),
    ]
    tool_buttons = [
        Button("Replay", partial(session.open_replay, viewer, subject_hex)),
        Button("Printouts", lambda: app.open_dialog(PrintoutsDialog(session, viewer))),
        build_projector_button(session),
        build_console_button(session),
    ]
    note = f"Every order is saved as you give it, in {match.file.path}."
    if app.backup_error:
        note += f" No backups are being made: {app.backup_error}"
    return SettingsDialog(app, "Menu", [exit_buttons, tool_buttons], note)
