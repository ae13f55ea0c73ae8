"""Tiled's two file formats, XML and JSON: their file suffixes, and detection by content."""

import re
from pathlib import Path

from game.errors import require

XML_MAP_SUFFIXES = (".tmx",)
JSON_MAP_SUFFIXES = ".tmj", ".json"
# .json is absent because ship builder files use it too.
TILED_SUFFIXES = ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".xml"

# Any byte order mark, and the zero bytes of UTF-16, may precede the bracket.
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*[{\[]")
# Ship builder files have "orientation" and "type" keys too.
_TILED_JSON_KEY = re.compile(
    rb'"(?:hexsidelength|tilewidth|tiledversion|compressionlevel)"\s*:'
    rb'|"type"\s*:\s*"(?:map|tileset|template|tilelayer|objectgroup)"'
)


def is_json(data: bytes) -> bool:
    """Return whether `data` starts like a JSON object or array."""
    return bool(_JSON_START.match(data))


def is_tiled_json(data: bytes) -> bool:
    """Return whether `data` has Tiled's JSON keys. It is not parsed, so a truncated map still matches."""
    return is_json(data) and bool(_TILED_JSON_KEY.search(data.replace(b"\0", b"")))


def get_map_suffixes(data: bytes) -> tuple[str, ...]:
    """Return the suffixes under which Tiled opens a map in the format of `data`, the preferred one first."""
    return JSON_MAP_SUFFIXES if is_json(data) else XML_MAP_SUFFIXES


def validate_map_suffix(path: Path, suffixes: tuple[str, ...] = XML_MAP_SUFFIXES) -> None:
    """Raise `UserError` unless `path` ends with one of `suffixes`."""
    format_name = "JSON" if suffixes == JSON_MAP_SUFFIXES else "XML"
    require(
        path.suffix.lower() in suffixes,
        f"This map is written as {format_name}, and Tiled selects the format by file name: "
        f"end {path.name} with {' or '.join(suffixes)}.",
    )
