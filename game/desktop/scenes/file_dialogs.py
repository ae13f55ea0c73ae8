"""Dialogs that select a file to open or a path to save to."""

import os
import re
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path

import pygame

from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import UserError, capture_error_message
from game.storage.profile import Profile

_INVALID_FILENAME_PATTERN = r'[<>:"/\\|?*\x00-\x1f]'


class FileDialog(Dialog):
    """Browses directories for files with one of `suffixes`, and passes the chosen path to `on_select`."""

    width = 640

    def __init__(
        self, profile: Profile, title: str, suffixes: Container[str], on_select: Callable[[Path], object]
    ) -> None:
        super().__init__()
        self.title = title
        self._profile, self._suffixes, self._on_select = profile, suffixes, on_select
        self._shows_all_files = False
        if not profile.settings.folder or capture_error_message(
            lambda: self._change_directory(Path(profile.settings.folder))
        ):
            self._change_directory(Path.cwd())

    def _change_directory(self, directory: Path) -> None:
        try:
            entries = [
                (not path.is_dir(), path) for path in directory.iterdir() if not path.name.startswith(".")
            ]
        except OSError as error:
            raise UserError(f"The folder {directory} cannot be read: {error.strerror}.") from error
        self._directory = directory
        self._path_text = _replace_surrogates(str(directory))
        self.scroll.offset = 0
        # (is_file, path) pairs, with directories first.
        self._entries = sorted(entries, key=lambda entry: (entry[0], entry[1].name.casefold()))

    @property
    def _entered_path(self) -> Path:
        """The typed path. Callers use os.path, which unlike pathlib does not raise on arbitrary text."""
        return Path(os.path.expanduser(self._path_text.strip().strip('"')))  # noqa: PTH111

    def _set_path_text(self, text: str) -> None:
        self._path_text = text
        if text.strip() and os.path.isdir(self._entered_path):  # noqa: PTH112
            capture_error_message(lambda: self._change_directory(self._entered_path.absolute()))
            self._path_text = text

    def _save_last_directory(self, path: Path) -> None:
        self._profile.settings.folder = str(path.absolute().parent)
        self._profile.save_settings()

    def handle_file_drop(self, path: Path) -> None:
        """Select `path` and close the dialog. A click on a file does the same."""
        self.close()
        self._save_last_directory(path)
        self._on_select(path)

    def get_status_text(self) -> str:
        return "A file can also be dropped on the window."

    def get_buttons(self) -> list[Button]:
        label = "Usual files" if self._shows_all_files else "All files"
        open_button = Button("Open", partial(self.handle_file_drop, self._entered_path), kind="primary")
        filter_button = Button(label, lambda: setattr(self, "_shows_all_files", not self._shows_all_files))
        return [filter_button, open_button] if os.path.isfile(self._entered_path) else [filter_button]  # noqa: PTH113

    def paint_body(self, column: Column) -> None:
        ui, top = column.ui, column.y
        controls.paint_text_field(
            ui, column.allocate_row(30), "Path", self._path_text, self._set_path_text, 1000
        )
        root_error = "This is the top folder." if self._directory == self._directory.parent else ""
        parent_button = Button(
            "Up one folder", lambda: self._change_directory(self._directory.parent), root_error
        )
        column.add_buttons(
            [parent_button, Button("Home folder", lambda: self._change_directory(Path.home()))]
        )
        ui.add_shortcut(pygame.K_BACKSPACE, parent_button.action)
        visible_entries = [
            (is_file, path)
            for is_file, path in self._entries
            if not is_file or self._shows_all_files or path.suffix.lower() in self._suffixes
        ]
        for (is_file, path), rect in column.iter_visible_rows(visible_entries, 32, 3):
            action = partial(self.handle_file_drop if is_file else self._change_directory, path)
            controls.paint_card(ui, rect, path.name, action)
            if not is_file:
                ui.draw_icon("folder", rect.x + 18, rect.centery, size=15)
            ui.draw_text(
                _replace_surrogates(path.name),
                rect.x + 36,
                rect.centery,
                theme.TextStyle(14, is_file),
                max_width=rect.w - 48,
            )
        column.y = max(column.y, top + 500)


class SaveDialog(FileDialog):
    """Asks for a path and calls `on_save`. If that raises, the dialog stays open for another name."""

    initial_focus = "File name"

    def __init__(
        self, profile: Profile, title: str, name: str, suffix: str, on_save: Callable[[Path], object]
    ) -> None:
        super().__init__(profile, title, (suffix,), on_save)
        self._file_name = " ".join(re.sub(_INVALID_FILENAME_PATTERN, " ", name).split()) + suffix
        self._suffix = suffix

    def handle_file_drop(self, path: Path) -> None:
        """Change to the directory of `path`, and use its file name."""
        self._change_directory(path.parent)
        self._file_name = path.name

    def _save_file(self) -> None:
        name = self._file_name.strip()
        path = self._directory / (name if name.lower().endswith(self._suffix) else name + self._suffix)
        self._on_select(path)
        self._save_last_directory(path)
        self.close()

    def get_status_text(self) -> str:
        return ""

    def get_buttons(self) -> list[Button]:
        if invalid_match := re.search(_INVALID_FILENAME_PATTERN, self._file_name):
            error_message = f"A file's name cannot hold {invalid_match[0]}"
        else:
            error_message = "" if self._file_name.strip() else "Give it a name."
        return [Button("Save", self._save_file, error_message, kind="primary")]

    def paint_body(self, column: Column) -> None:
        field_rect = column.add_labeled_row("File name", 480, 34)
        controls.paint_text_field(
            column.ui, field_rect, "File name", self._file_name, partial(setattr, self, "_file_name"), 120
        )
        super().paint_body(column)
        column.y -= 40


def _replace_surrogates(name: str) -> str:
    return name.encode(errors="replace").decode()
