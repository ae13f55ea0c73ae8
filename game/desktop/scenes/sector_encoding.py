"""Choosing the encoding of a sector file that is not Unicode."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.desktop.app import App
from game.desktop.widgets import theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.desktop.widgets.encoding_picker import EncodingPicker
from game.files import DecodingError
from game.maps import loader, traveller
from game.text import format_list

_PREVIEW_NAME_COUNT = 8

type MapLoader = Callable[[str | None], object]


def load_with_encoding(app: App, path: Path, load_map: MapLoader) -> None:
    """Call `load_map(encoding)`, asking for the encoding first if `path` is a sector that is not Unicode."""
    if loader.is_sector_file(path) and _is_encoding_uncertain(path):
        app.open_dialog(SectorEncodingDialog(path, load_map))
    else:
        load_map(None)


def _is_encoding_uncertain(path: Path) -> bool:
    try:
        return traveller.decode_sector(path).is_assumed
    except DecodingError:
        return True


class SectorEncodingDialog(Dialog):
    """Previews the non-ASCII names in `path`, and passes the selected encoding to `load_map`."""

    width = 760

    def __init__(self, path: Path, load_map: MapLoader) -> None:
        super().__init__()
        self.title = f"Encoding of {path.name}"
        self._path, self._load_map = path, load_map
        self._encoding: str | None = None
        self._preview = ""
        self._picker = EncodingPicker(self._load_preview)

    def _load_preview(self, encoding: str | None) -> str:
        self._encoding, self._preview = encoding, ""
        starmap = traveller.read_sector(self._path, encoding).starmap
        names = (
            name for name in (starmap.name, *(star.name for star in starmap.stars)) if not name.isascii()
        )
        self._preview = format_list(names, _PREVIEW_NAME_COUNT) or "No name depends on the encoding."
        return " ".join(traveller.decode_sector(self._path, encoding).warnings)

    def paint_body(self, column: Column) -> None:
        self._picker.paint_controls(column)
        column.add_heading("Names in this encoding")
        column.add_note(self._preview or "None can be read.", theme.TEXT, theme.BODY)

    def get_buttons(self) -> list[Button]:
        error_message = "Choose another encoding." if self._picker.error_message else ""
        load_map = self.wrap_with_close(partial(self._load_map, self._encoding))
        return [Button("Open", load_map, error_message, kind="primary")]
