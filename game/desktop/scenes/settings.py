"""The dialog for local settings, as opposed to a campaign's rule options."""

from collections.abc import Sequence

from game.desktop.app import App
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog

_SCALE_LABELS = {percent: f"{percent}%" for percent in (80, 90, 100, 112, 125)}


class SettingsDialog(Dialog):
    """Edits the display settings. The in-game menu adds `button_rows` and `note` above them."""

    dismiss_label = "Close"

    def __init__(
        self, app: App, title: str = "Settings", button_rows: Sequence[Sequence[Button]] = (), note: str = ""
    ) -> None:
        super().__init__()
        self.title = title
        self._app, self._button_rows, self._note = app, button_rows, note

    def _set_scale(self, scale_percent: int) -> None:
        self._app.profile.settings.scale_per_cent = scale_percent
        self._app.profile.save_settings()
        self._app.rebuild_canvas()

    def _set_animations(self, enabled: bool) -> None:
        self._app.profile.settings.animations = enabled
        self._app.profile.save_settings()

    def paint_body(self, column: Column) -> None:
        ui, settings = column.ui, self._app.profile.settings
        for buttons in self._button_rows:
            column.add_buttons(buttons, 40)
        if self._button_rows:
            column.add_note(self._note)
            column.add_heading("Settings")
        rect = column.add_labeled_row("Interface scale", 300)
        controls.paint_radio_group(
            ui, rect, "Interface scale", _SCALE_LABELS, settings.scale_per_cent, self._set_scale
        )
        column.add_note("Above 100% needs a window larger than 1280 x 720.")
        controls.paint_toggle(
            ui, column.allocate_row(28), "Animations", settings.animations, self._set_animations
        )
        controls.paint_toggle(
            ui, column.allocate_row(28), "Full screen (F11)", settings.full_screen, self._app.set_full_screen
        )
