"""The game's own tilesets, and the random placement of their specks and nebulae on a map."""

import math
from functools import lru_cache
from random import Random
from typing import NamedTuple

from game.maps.art import Image, MapArt, Tile, TileObject, TileObjectLayer
from game.maps.hexes import Grid
from game.resources import MAPS_DIRECTORY

TILESET_DIRECTORY = "hexreach-tiles"
TILE_WIDTH, TILE_HEIGHT, TILE_SIDE = 120, 104, 60
# The hex tileset holds the speck tiles, from sparse to dense, followed by the star tile.
SPECK_TILE_COUNT = 23
STAR_GID = SPECK_TILE_COUNT + 1
NEBULA_TILE_COUNT = 6
FIRST_NEBULA_GID = STAR_GID + 1
TILESET_FIRST_GIDS = {"space": 1, "nebulae": FIRST_NEBULA_GID}

_NEBULA_TILE_SIZE = 176
_NEBULA_TILESET_COLUMNS = 3
_SPECK_TINT = 255, 255, 255, 150
_MIN_NEBULA_SIZE_HEXES = 12
# The ratio of a nebula's width to the spacing of nebulae. Drawing time grows with its square.
_NEBULA_OVERLAP_RATIO = 1.45
# Above this count, nebulae grow in size instead of number, so a zoomed-out view stays fast to draw.
_MAX_NEBULAE_PER_AXIS = 12


class Nebula(NamedTuple):
    """A square nebula tile object. Its position and size are in pixels."""

    gid: int
    left: int
    bottom: int
    size: int


def create_default_grid(columns: int, rows: int) -> Grid:
    """Return a grid of `columns` by `rows` hexes with the geometry of the game's own tileset."""
    return Grid(columns, rows, "x", False, TILE_WIDTH, TILE_HEIGHT, TILE_SIDE)


def generate_speck_gids(grid: Grid, rng: Random) -> list[int]:
    """Return a speck gid for each hex, sparser near the border so that the backdrop has no visible edge."""
    gids = []
    for row in range(grid.rows):
        for col in range(grid.columns):
            border_distance = min(col, row, grid.columns - 1 - col, grid.rows - 1 - row)
            gids.append(1 + int(rng.random() * SPECK_TILE_COUNT * min(1, (border_distance + 1) / 3)))
    return gids


def generate_nebulae(grid: Grid, rng: Random) -> list[Nebula]:
    """Return nebulae on a jittered lattice. The outer ones extend beyond the bounds of `grid`."""
    _, _, width, height = grid.bounds
    size = max(
        _MIN_NEBULA_SIZE_HEXES * grid.hex_size[1],
        round(_NEBULA_OVERLAP_RATIO * max(width, height) / _MAX_NEBULAE_PER_AXIS),
    )
    column_count, row_count = (
        math.ceil(_NEBULA_OVERLAP_RATIO * length / size + 0.5) for length in (width, height)
    )
    spacing = size / _NEBULA_OVERLAP_RATIO
    nebulae = []
    tile_index = int(rng.random() * NEBULA_TILE_COUNT)
    for row in range(row_count):
        for col in range(column_count):
            x = width / 2 + (col - column_count / 2 + 0.25 + rng.random() / 2) * spacing
            y = height / 2 + (row - row_count / 2 + 0.25 + rng.random() / 2) * spacing
            tile_index = (tile_index + 1 + int(rng.random() * 2)) % NEBULA_TILE_COUNT
            flip_bits = int(rng.random() * 4) << 30
            nebulae.append(
                Nebula(
                    FIRST_NEBULA_GID + tile_index | flip_bits, round(x - size / 2), round(y + size / 2), size
                )
            )
    return nebulae


@lru_cache(maxsize=2)
def generate_backdrop_art(grid: Grid, seed: int) -> MapArt:
    """Return nebulae and specks generated from `seed`, for a grid that has no Tiled file."""
    rng = Random(seed)
    left, top, _, _ = grid.bounds
    nebula_objects = []
    for gid, x, bottom, size in generate_nebulae(grid, rng):
        row, col = divmod((gid & 0xFFFF) - FIRST_NEBULA_GID, _NEBULA_TILESET_COLUMNS)
        crop = col * _NEBULA_TILE_SIZE, row * _NEBULA_TILE_SIZE, _NEBULA_TILE_SIZE, _NEBULA_TILE_SIZE
        nebula_objects.append(TileObject(Tile(0, crop), left + x, top + bottom - size, (size, size)))
    images = tuple(
        Image((MAPS_DIRECTORY / TILESET_DIRECTORY / f"{name}.png").read_bytes())
        for name in ("nebulae", "space")
    )
    speck_tile = Tile(1, (0, 0, 6 * TILE_WIDTH, 3 * TILE_HEIGHT))
    speck_layer = TileObjectLayer((TileObject(speck_tile, 0, 0),), _SPECK_TINT, repeat_x=True, repeat_y=True)
    return MapArt(images, (TileObjectLayer(tuple(nebula_objects)), speck_layer))
