"""The dialog that opens and controls the projector window."""

from functools import partial

import pygame

from game.desktop.app import App
from game.desktop.projector.window import ProjectorWindow
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog

_RECAP_LABELS = {1: "Last turn", 3: "3 turns", 10: "10 turns", 10_000: "Whole game"}


class ProjectorDialog(Dialog):
    """Selects the projector's monitor and, once it is open, its display options and recaps."""

    title, width, dismiss_label = "Projector", 560, "Close"

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._display_sizes = pygame.display.get_desktop_sizes()
        self._display_index = app.projector.display_index if app.projector else len(self._display_sizes) - 1

    def _open_projector(self, display_index: int) -> None:
        app = self._app
        self._display_index = display_index
        app.projector = app.projector or ProjectorWindow(app)
        app.projector.show_window(display_index)

    def _set_contrast(self, projector: ProjectorWindow, enabled: bool) -> None:
        self._app.profile.settings.high_contrast = enabled
        self._app.profile.save_settings()
        projector.request_repaint()

    def paint_body(self, column: Column) -> None:
        ui, projector = column.ui, self._app.projector
        open_projector = projector if projector and projector.is_open else None
        column.add_note("A second window with the public view, whatever this one shows.")
        if len(self._display_sizes) > 1:
            labels = {
                index: f"{index + 1}: {width} x {height}"
                for index, (width, height) in enumerate(self._display_sizes)
            }
            on_change = self._open_projector if open_projector else partial(setattr, self, "_display_index")
            controls.paint_radio_group(
                ui, column.add_labeled_row("Display", 400), "Display", labels, self._display_index, on_change
            )
        if not open_projector:
            return
        controls.paint_toggle(
            ui,
            column.allocate_row(26),
            "Full screen (F11 in its window)",
            open_projector.is_full_screen,
            open_projector.set_full_screen,
        )
        is_high_contrast = self._app.profile.settings.high_contrast
        on_change = partial(self._set_contrast, open_projector)
        controls.paint_toggle(
            ui, column.allocate_row(26), "High contrast, for a washed-out wall", is_high_contrast, on_change
        )
        controls.paint_toggle(
            ui, column.allocate_row(26), "Blank (F9)", open_projector.is_blank, open_projector.set_blank
        )
        if display := open_projector.projector_display:
            column.add_heading("Play a recap")
            recap_buttons = [
                Button(label, partial(display.play_recap, turn_count))
                for turn_count, label in _RECAP_LABELS.items()
            ]
            column.add_buttons([*recap_buttons, Button("Stop", partial(display.play_recap, 0))])
            column.add_heading("Point things out")
            column.add_note(
                "Use Ping and Close in, at the corner of the map; or point at a hex and press P or L."
            )

    def get_buttons(self) -> list[Button]:
        if (projector := self._app.projector) and projector.is_open:
            return [Button("Switch it off", projector.hide_window)]
        return [
            Button("Open the projector", partial(self._open_projector, self._display_index), kind="primary")
        ]
