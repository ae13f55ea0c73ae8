"""Reading and writing Tiled maps. The modules that need pytmx and numpy load on first use."""

from pathlib import Path

from game.maps.art import LoadedMap
from game.maps.starmap import Starmap
lazy from game.maps.tiled.reader import read_map_file
lazy from game.maps.tiled.writer import write_map_file


def load_map(path: Path, jump_range: int = 2) -> LoadedMap:
    """Read the hexagonal XML or JSON map at `path`, warning of stars unreachable with `jump_range`."""
    return read_map_file(path, jump_range)


def write_map(path: Path, starmap: Starmap, seed: int) -> None:
    """Write `starmap` to the .tmx file `path`, with art from `seed` and a sibling tileset directory."""
    write_map_file(path, starmap, seed)
