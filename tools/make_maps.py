"""Rebuild the shipped tilesets and maps: `python -m tools.make_maps`."""

import tomllib
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from game.maps.generator import compute_default_map_size, create_blank_starmap, generate_starmap
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.maps.names import generate_unused_names
from game.maps.shipped import BLANK_MAP_PATH
from game.maps.starmap import Star, Starmap
from game.maps.tiled import backdrop, write_map
from game.resources import MAPS_DIRECTORY
from tools.tile_art import write_tilesets


def write_shipped_maps(directory: Path) -> None:
    """Write the tilesets, each map defined in charts.toml and the blank map to `directory`."""
    write_tilesets(directory / backdrop.TILESET_DIRECTORY)
    definitions = tomllib.loads(Path(__file__).with_name("charts.toml").read_text(encoding="utf-8"))
    for key, definition in definitions.items():
        starmap = _parse_drawn_map(definition) if "stars" in definition else _generate_random_map(definition)
        write_map(directory / f"{key}.tmx", starmap, definition["seed"])
    write_map(directory / BLANK_MAP_PATH.name, create_blank_starmap(*compute_default_map_size(4)), 0)


def _generate_random_map(definition: dict[str, Any]) -> Starmap:
    """Generate a sector map for `sectors_for` players, or without that key a hex map for four."""
    player_count = definition.get("sectors_for", 4)
    kind = BY_SECTOR if "sectors_for" in definition else BY_HEX
    column_count, row_count = compute_default_map_size(player_count, kind)
    starmap = generate_starmap(column_count, row_count, player_count, definition["seed"], kind)
    return replace(starmap, name=definition["title"], description=definition["description"])


def _parse_drawn_map(definition: dict[str, Any]) -> Starmap:
    """Parse the text drawing under `stars`, whose format is described at the top of charts.toml."""
    lines = definition["stars"].splitlines()
    grid = backdrop.create_default_grid((max(map(len, lines)) + 1) // 2, len(lines) // 2)
    names = generate_unused_names((), definition["seed"])
    stars = tuple(
        Star(next(names), character_index // 2, line_index // 2, home=0 if symbol == "*" else int(symbol, 16))
        for line_index, line in enumerate(lines)
        for character_index, symbol in enumerate(line)
        if symbol not in " ."
    )
    return Starmap(definition["title"], grid, stars, definition["description"])


if __name__ == "__main__":
    write_shipped_maps(MAPS_DIRECTORY)
