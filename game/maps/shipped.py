"""The maps that are installed with the game."""

from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from msgspec import Struct

from game import limits
from game.errors import UserError
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.resources import MAPS_DIRECTORY

# A template for new maps in Tiled.
BLANK_MAP_PATH = MAPS_DIRECTORY / "blank.tmx"
_LANE_MAP_KEYS = "duel", "three", "four", "six", "large"
_MAP_KEYS_BY_MOVEMENT_MODE = {BY_SECTOR: ("frontier", "marches", "crown"), BY_HEX: ("cluster",)}
SHIPPED_MAP_KEYS = (
    BLANK_MAP_PATH.stem,
    *_LANE_MAP_KEYS,
    *(key for keys in _MAP_KEYS_BY_MOVEMENT_MODE.values() for key in keys),
)
_DEFAULT_JUMP_RANGE = 2


class ShippedMap(Struct, frozen=True):
    """The metadata of an installed map. `key` is its file stem."""

    key: str
    title: str
    home_count: int
    path: Path


def list_shipped_maps(jump_range: int = _DEFAULT_JUMP_RANGE) -> list[ShippedMap]:
    """Return the installed maps for the movement mode of `jump_range`, in ascending order of home count."""
    return [
        _read_map_metadata(MAPS_DIRECTORY / f"{key}.tmx")
        for key in _MAP_KEYS_BY_MOVEMENT_MODE.get(jump_range, _LANE_MAP_KEYS)
    ]


@cache
def _read_map_metadata(path: Path) -> ShippedMap:
    """Read the XML at `path` directly, so that the menu can list installed maps without importing pytmx."""
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError, OSError:
        # The error is reported when the map is selected and loaded.
        return ShippedMap(path.stem, path.stem, 0, path)
    title_element = root.find("properties/property[@name='title']")
    home_elements = root.findall(".//object/properties/property[@name='home']")
    title = path.stem if title_element is None else title_element.get("value", path.stem)
    return ShippedMap(path.stem, title, len(home_elements), path)


def find_default_map(player_count: int, jump_range: int = 2) -> Path | None:
    """Return the path of the installed map for `player_count` and `jump_range`, or None.

    The home count must match exactly, because an unused home would favor its neighbors.
    """
    matching_paths = (
        shipped_map.path
        for shipped_map in list_shipped_maps(jump_range)
        if shipped_map.home_count == player_count or jump_range == BY_HEX
    )
    return None if 0 < jump_range < _DEFAULT_JUMP_RANGE else next(matching_paths, None)


def resolve_map_path(text: str) -> Path:
    """Return the file named `text` if it exists, or else the installed map with that key or title.

    Text that cannot be a key or a title is returned as a path. An unknown key raises `UserError`.
    """
    path = Path(text)
    if not text.replace(" ", "").isalnum() or len(text) > limits.MAX_NAME_LENGTH or path.is_file():
        return path
    shipped_maps = [*list_shipped_maps(), *list_shipped_maps(BY_SECTOR), *list_shipped_maps(BY_HEX)]
    for shipped_map in shipped_maps:
        if text.lower() in (shipped_map.key, shipped_map.title.lower()):
            return shipped_map.path
    keys = ", ".join(shipped_map.key for shipped_map in shipped_maps)
    raise UserError(f"There is no map '{text}'. Give a .tmx or .tmj file, or one of: {keys}.")
