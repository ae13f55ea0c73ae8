"""Modal dialogs: a title, a scrollable body and a row of buttons."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import pygame
from pygame import Rect

from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Action, Canvas, ScrollState
from game.desktop.widgets.column import Column, open_scroll_area
from game.desktop.widgets.controls import Button
from game.errors import capture_error_message

_MARGIN = 24


class Dialog(ABC):
    """The base class of modal dialogs. Subclasses paint the body and supply the buttons."""

    title = ""
    width = 480
    # The name of the field that is focused on opening. The default is the first text field.
    initial_focus = ""
    dismiss_label = "Cancel"
    # If True, pasted text goes to `handle_paste` instead of the focused text field.
    handles_paste = False

    def __init__(self) -> None:
        self.is_closed = False
        self.scroll = ScrollState()

    @abstractmethod
    def paint_body(self, column: Column) -> None:
        """Add the dialog's content to `column`."""

    def get_buttons(self) -> Sequence[Button]:
        """Return the buttons that follow the dismiss button.

        Enter presses the primary one. If that is disabled, its error message replaces the status text.
        """
        return ()

    def get_status_text(self) -> str:
        """Return the text shown to the left of the buttons."""
        return ""

    def handle_file_drop(self, path: Path) -> None:
        """Handle the file at `path` being dropped on the window."""

    def handle_paste(self, text: str) -> None:
        """Handle the clipboard's `text`. Called only if `handles_paste` is True."""

    def close(self) -> None:
        """Mark the dialog as closed, so that `App` removes it."""
        self.is_closed = True

    def wrap_with_close(self, action: Action) -> Action:
        """Return a function that closes the dialog and then calls `action`."""

        def close_and_run() -> None:
            self.close()
            action()

        return close_and_run

    def paint_dialog(self, ui: Canvas) -> None:
        """Paint the dialog in the center of `ui`, and bind Enter and Escape."""
        frame_height = min(self.scroll.content_height + 136, ui.rect.h - 32)
        frame = Rect(0, 0, min(self.width, ui.rect.w - 32), frame_height)
        frame.center = ui.rect.center
        ui.draw_box(frame, theme.PANEL, 12, theme.BORDER)
        content_rect = frame.inflate(-2 * _MARGIN, 0)
        ui.draw_text(self.title, content_rect.x, frame.y + 32, theme.TITLE, max_width=content_rect.w)
        viewport = Rect(content_rect.x, frame.y + 60, content_rect.w, frame.h - 132)
        with open_scroll_area(ui, viewport, self.scroll) as column:
            self.paint_body(column)
        right = content_rect.right
        status_text, status_color = self.get_status_text(), theme.MUTED
        ui.add_shortcut(pygame.K_ESCAPE, self.close)
        if not (action_buttons := self.get_buttons()):
            ui.add_shortcut(pygame.K_RETURN, self.close)
        buttons = [Button(self.dismiss_label, self.close), *action_buttons]
        for button in reversed(buttons):
            width = max(88, ui.measure_text(button.label, theme.STRONG) + 32)
            controls.paint_button(ui, Rect(right - width, frame.bottom - 56, width, 36), button)
            right -= width + 8
            if button.kind == "primary":
                ui.add_shortcut(pygame.K_RETURN, button.action, button.error_message)
                if button.error_message:
                    status_text, status_color = button.error_message, theme.WARN
        status_width = right - content_rect.x - 8
        if status_text and status_width > 80:
            height = len(ui.wrap_text(status_text, theme.SMALL, status_width)) * theme.SMALL.line_height
            top = frame.bottom - 38 - height // 2
            ui.draw_paragraph(status_text, content_rect.x, top, status_width, theme.SMALL, status_color)


class MessageDialog(Dialog):
    """Shows `text`, one paragraph per line. Each of `buttons` also closes the dialog."""

    width = 520

    def __init__(self, title: str, text: str, *buttons: Button) -> None:
        super().__init__()
        self.title, self._text, self._buttons = title, text, buttons
        self.dismiss_label = "Cancel" if buttons else "Close"

    def paint_body(self, column: Column) -> None:
        for paragraph in self._text.split("\n"):
            column.add_note(paragraph, theme.TEXT, theme.BODY)

    def get_buttons(self) -> Sequence[Button]:
        return [button._replace(action=self.wrap_with_close(button.action)) for button in self._buttons]


class RenameDialog(Dialog):
    """Asks for a new name. `validate_name` raises `UserError` to reject one."""

    initial_focus = "Name"

    def __init__(
        self, name: str, validate_name: Callable[[str], object], on_accept: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.title = f"Rename {name}"
        self._name, self._validate_name, self._on_accept = name, validate_name, on_accept

    def paint_body(self, column: Column) -> None:
        controls.paint_text_field(
            column.ui, column.allocate_row(34), "Name", self._name, lambda name: setattr(self, "_name", name)
        )

    def get_buttons(self) -> Sequence[Button]:
        error_message = capture_error_message(lambda: self._validate_name(self._name))
        accept_name = self.wrap_with_close(lambda: self._on_accept(self._name))
        return [Button("Rename", accept_name, error_message, kind="primary")]
