"""Saves a printout, opens it in the user's default application, and reports the result."""

import sys
import webbrowser
from pathlib import Path
from typing import NamedTuple

from game.desktop.app import App
from game.desktop.widgets.dialog import MessageDialog
from game.storage.printouts import write_printout
from game.storage.profile import Profile


class SavedPrintout(NamedTuple):
    """The path of a saved printout, and whether an application opened it."""

    path: Path
    is_opened: bool

    @property
    def message(self) -> str:
        """The status message for the user."""
        # A path may hold surrogates, which cannot be drawn.
        saved_text = f"Saved as {self.path}".encode(errors="replace").decode()
        if self.is_opened:
            return saved_text
        return f"{saved_text}\nNo program could be started to show it. Open the file yourself."


def _open_file(path: Path) -> bool:
    # The Windows shell does not decode percent-encoded UTF-8 in a file URI, but accepts a native path.
    address = str(path) if sys.platform == "win32" else path.as_uri()
    try:
        return webbrowser.open(address)
    except webbrowser.Error, OSError:
        return False


def save_and_open_printout(profile: Profile, title: str, suffix: str, content: bytes) -> SavedPrintout:
    """Save `content` in a file named from `title` and `suffix`, and try to open it."""
    path = write_printout(profile, title, suffix, content)
    return SavedPrintout(path, _open_file(path))


def report_printout(app: App, printout: SavedPrintout) -> None:
    """Show the path in a toast, or in a dialog if the file was not opened."""
    if printout.is_opened:
        app.show_toast(printout.message)
    else:
        app.open_dialog(MessageDialog("The printout could not be opened", printout.message))
