"""`settings.json`. Invalid values are dropped individually; each process writes only its changes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from game.engine.seats import Seat
from game.errors import UserError
from game.files import write_bytes

MAX_RIVALS = 5
_MAX_RECENT_COUNT = 20

type _WindowLength = Annotated[int, Meta(ge=1, le=100_000)]
type _PathText = Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")]


class Settings(Struct):
    """The user's preferences. The field names are the keys of `settings.json`."""

    scale_per_cent: Annotated[int, Meta(ge=10, le=1000)] = 100
    animations: bool = True
    full_screen: bool = False
    window: tuple[_WindowLength, _WindowLength] | None = None
    high_contrast: bool = False
    # The opponent count and difficulty of a quick solo game.
    rivals: Annotated[int, Meta(ge=0, le=MAX_RIVALS)] = 2
    level: Literal["easy", "normal", "hard"] = "normal"
    # The seats of the last game that was set up, by ruleset key.
    seats: dict[str, list[Seat]] = {}
    recent: list[_PathText] = []
    # The directory in which a file was last chosen.
    folder: _PathText = ""


def _is_valid(key: str, value: object) -> bool:
    try:
        msgspec.convert({key: value}, Settings)
    except msgspec.ValidationError, UnicodeError:
        return False
    return True


def _parse_settings(values: dict[str, Any]) -> Settings:
    """Return `values` as settings, without the values, paths and set-ups that are invalid."""
    values = dict(values)
    if isinstance(recent := values.get("recent"), list):
        values["recent"] = [path for path in recent if _is_valid("recent", [path])]
    if isinstance(seats := values.get("seats"), dict):
        values["seats"] = {
            ruleset_key: seat_list
            for ruleset_key, seat_list in seats.items()
            if _is_valid("seats", {ruleset_key: seat_list})
        }
    return msgspec.convert({key: value for key, value in values.items() if _is_valid(key, value)}, Settings)


def _read_values(path: Path) -> dict[str, Any] | None:
    """Return None if `path` is missing or is not a JSON object."""
    with suppress(FileNotFoundError, ValueError, RecursionError):
        if isinstance(values := json.loads(path.read_bytes()), dict):
            return values
    return None


class SettingsFile:
    """The settings at `path`. The copy at `backup_path` is read if `path` is not a JSON object."""

    def __init__(self, path: Path, backup_path: Path) -> None:
        self._path, self._backup_path = path, backup_path
        self._saved_values: dict[str, Any] = {}

    def _read_stored_values(self) -> dict[str, Any]:
        values = _read_values(self._path)
        # Deleting the file resets the settings.
        if values is None and self._path.exists():
            values = _read_values(self._backup_path)
        return values or {}

    def load_settings(self) -> Settings:
        """Return the stored settings, with defaults for missing, invalid or unreadable values."""
        settings = Settings()
        with suppress(OSError):
            settings = _parse_settings(self._read_stored_values())
        self._saved_values = msgspec.to_builtins(settings)
        return settings

    def save_settings(self, settings: Settings, promoted_path: str = "") -> None:
        """Merge the changes in `settings` into the file, with `promoted_path` first among the recent ones.

        A failure must not stop a game. The file is then unchanged, and the next call tries again.
        """
        with suppress(OSError, UserError):
            values = self._read_stored_values()
            stored_settings = _parse_settings(values)
            new_values = msgspec.to_builtins(settings)
            changes = _select_changes(new_values, self._saved_values)
            if "seats" in changes:
                changed_seats = _select_changes(changes["seats"], self._saved_values["seats"])
                changes["seats"] = msgspec.to_builtins(stored_settings.seats) | changed_seats
            if "recent" in changes or promoted_path:
                new_paths = [path for path in settings.recent if path not in self._saved_values["recent"]]
                paths = dict.fromkeys(
                    [*settings.recent[:1], *new_paths, *stored_settings.recent, *settings.recent]
                )
                changes["recent"] = list(paths)[:_MAX_RECENT_COUNT]
            body = json.dumps(new_values | values | changes).encode()
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_bytes(self._path, body)
            self._saved_values = new_values
            write_bytes(self._backup_path, body)


def _select_changes(new_values: dict[str, Any], old_values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new_values.items() if old_values.get(key) != value}
