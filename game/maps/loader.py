"""Detection and loading of both kinds of map file: Tiled maps and Traveller sectors."""

from pathlib import Path

from msgspec.structs import replace

from game.files import read_bytes
from game.maps import traveller
from game.maps.art import LoadedMap
from game.maps.generator import build_loaded_map
from game.maps.tiled import load_map
from game.maps.tiled.formats import JSON_MAP_SUFFIXES, TILED_SUFFIXES, XML_MAP_SUFFIXES, is_tiled_json
lazy from game.maps.tiled.reader import list_playability_warnings

MAP_SUFFIXES = *XML_MAP_SUFFIXES, *JSON_MAP_SUFFIXES, *traveller.SUFFIXES
# The seed of the backdrop generated for a map that has no art.
DEFAULT_ART_SEED = 0


def _is_tiled_file(path: Path) -> bool:
    return path.suffix.lower() in TILED_SUFFIXES or (path.is_file() and is_tiled_json(read_bytes(path)))


def is_sector_file(path: Path) -> bool:
    """Return whether `path` is an existing Traveller sector file and not a Tiled file."""
    return path.is_file() and not _is_tiled_file(path) and traveller.is_sector_file(path)


def is_map_file(path: Path) -> bool:
    """Return whether `path` is intended as a map, even if invalid, so that it gets a map's error message."""
    return _is_tiled_file(path) or is_sector_file(path)


def open_map(path: Path, jump_range: int = 2, encoding: str | None = None) -> LoadedMap:
    """Load the Tiled map or Traveller sector at `path`, with playability warnings for `jump_range`.

    `encoding` applies only to sectors, because a Tiled file declares its own.
    """
    if not is_sector_file(path):
        return load_map(path, jump_range)
    starmap, warnings = traveller.read_sector(path, encoding)
    return replace(
        build_loaded_map(starmap, DEFAULT_ART_SEED),
        warnings=(*warnings, *list_playability_warnings(starmap, jump_range)),
    )
