"""Choosing the encoding of a text file that is not Unicode."""

from collections.abc import Callable
from functools import partial
from itertools import batched

from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.errors import UserError
from game.files import ENCODINGS, DecodingError, get_encoding_label

_BUTTON_WIDTH = 230


class EncodingPicker:
    """A status banner and one button per encoding. Paints nothing if the encoding is certain."""

    def __init__(self, load_file: Callable[[str | None], str]) -> None:
        """`load_file` reads the file in an encoding (None to detect it) and returns any encoding warning."""
        self._load_file = load_file
        self._encoding: str | None = None
        self._warning = self.error_message = ""
        try:
            self._warning = load_file(None)
        except DecodingError as error:
            self.error_message = str(error)
        self._is_expanded = bool(self.error_message)

    def _select_encoding(self, encoding: str) -> None:
        self._encoding, self._warning, self.error_message = encoding, "", ""
        try:
            self._load_file(encoding)
        except UserError as error:
            self.error_message = str(error)

    def paint_controls(self, column: Column) -> None:
        """Add the banner and the encoding buttons to `column`."""
        if self.error_message:
            column.add_banner(self.error_message, "bad")
        elif self._warning:
            column.add_banner(self._warning, "warn")
        elif self._encoding:
            column.add_banner(f"Read in the encoding {get_encoding_label(self._encoding)}.", "good")
        else:
            return
        if not self._is_expanded:
            expand_button = Button("Choose another encoding…", partial(setattr, self, "_is_expanded", True))
            controls.paint_button(column.ui, column.allocate_row(28).move_to(w=_BUTTON_WIDTH), expand_button)
            return
        column_count = max(1, column.width // _BUTTON_WIDTH)
        for row in batched(ENCODINGS.items(), column_count, strict=False):
            rects = controls.split_rect(column.allocate_row(26, 4), column_count, 4)
            for rect, (encoding, label) in zip(rects, row, strict=False):
                button = Button(label, partial(self._select_encoding, encoding))
                if encoding == self._encoding:
                    button = button._replace(kind="chosen")
                controls.paint_button(column.ui, rect, button, theme.SMALL)
