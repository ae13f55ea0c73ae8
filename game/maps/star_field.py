"""Conquest maps: colored stars and dust clouds, with entry hexes at the corners."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle, product
from math import dist
from random import Random

from game import limits
from game.errors import require
from game.maps.hexes import Grid, HexIndex
from game.maps.names import generate_unused_names
from game.maps.starmap import Star, Starmap
from game.maps.tiled.backdrop import create_default_grid
from game.text import format_count

DEFAULT_SIZE = 32, 21
STAR_COLORS = {
    "blue": "#6f9bff",
    "green": "#6fe89a",
    "yellow": "#ffe066",
    "orange": "#ff9a3c",
    "red": "#ff5a55",
}
# The counts for a map of `DEFAULT_SIZE`.
_BASE_STAR_COUNT = 54
_BASE_CLOUD_COUNT = 7
_MIN_SIDE_LENGTH = 10
# Colors in roughly the base game's proportions, assigned in this order outward from a corner.
_COLOR_SEQUENCE = (
    *("yellow", "red", "yellow", "orange", "green", "blue", "red"),
    *("yellow", "red", "blue", "orange", "green", "red", "yellow"),
)
# Each band is a minimum and a maximum distance from a corner, and the map's cumulative star count.
# The bands ensure that every corner has stars in range at the start.
_DISTANCE_BANDS = (3, 4, 8), (5, 7, 20)


def list_entry_hexes(grid: Grid, player_count: int) -> list[HexIndex]:
    """Return a corner of `grid` for each of `player_count` empires, diagonally opposite corners first."""
    require(player_count <= 4, f"Empires enter at the four corners, so there cannot be {player_count}.")
    bottom_right = grid.columns * grid.rows - 1
    top_right = grid.columns - 1
    require(min(grid.columns, grid.rows) > 1, "The map has too few corners. Choose a larger one.")
    return [0, bottom_right, top_right, bottom_right - top_right][:player_count]


def classify_star_color(star: Star) -> str:
    """Return the key in `STAR_COLORS` nearest to the color of `star`.

    If its color is neither a key nor an RGB code, derive the result from its cell.
    """
    if star.colour.lower() in STAR_COLORS:
        return star.colour.lower()
    if not star.colour.startswith("#"):
        return _COLOR_SEQUENCE[(star.col * 23 + star.row * 41) % len(_COLOR_SEQUENCE)]
    rgb = bytes.fromhex(star.colour[1:7])
    return min(STAR_COLORS, key=lambda name: dist(rgb, bytes.fromhex(STAR_COLORS[name][1:])))


def count_stars_by_color(starmap: Starmap, hex_indexes: Iterable[HexIndex] | None = None) -> dict[str, int]:
    """Return the number of stars of each color in `hex_indexes`, or in all of `starmap` if None."""
    systems = starmap.systems
    counts = Counter(
        classify_star_color(systems[hex_index])
        for hex_index in (systems if hex_indexes is None else hex_indexes)
        if hex_index in systems
    )
    return {color: counts[color] for color in STAR_COLORS}


def get_cloud_hexes(starmap: Starmap) -> tuple[HexIndex, ...]:
    """Return the hexes of `starmap` that contain dust clouds."""
    return dict(starmap.painted).get("cloud", ())


def _get_mirrored_hexes(grid: Grid, hex_index: HexIndex) -> set[HexIndex]:
    """Return `hex_index` and its horizontal, vertical and combined reflections."""
    col, row = grid.get_cell(hex_index)
    return {
        grid.get_hex_index(*cell)
        for cell in product((col, grid.columns - 1 - col), (row, grid.rows - 1 - row))
    }


def _generate_clouds(grid: Grid, rng: Random, scale: float) -> set[HexIndex]:
    """Return the hexes of one central cloud, a pair on the horizontal axis, and mirrored sets of four."""
    center_col, center_row = grid.columns // 2, grid.rows // 2
    cloud_hexes: set[HexIndex] = set()
    cloud_centers = [(center_col, center_row), (center_col // 3, center_row)]
    for _ in range(max(1, round((_BASE_CLOUD_COUNT * scale - 3) / 4))):
        if scale < 2:
            col = round(center_col * (0.5 + rng.random() * 0.25))
            row = round(center_row * (0.15 + rng.random() * 0.35))
        else:
            col = rng.randrange(3, center_col)
            row = rng.randrange(3, center_row)
        cloud_centers.append((col, row))
    for col, row in cloud_centers:
        hex_index = grid.get_hex_index(col, row)
        neighbors = grid.list_hexes_within(hex_index, 1)
        sample_size = min(len(neighbors), 2 if row == center_row else 4)
        for cloud_hex in (hex_index, *rng.sample(neighbors, sample_size)):
            cloud_hexes |= _get_mirrored_hexes(grid, cloud_hex)
    return cloud_hexes


def generate_star_field(columns: int, rows: int, player_count: int, seed: int) -> Starmap:
    """Return a map generated from `seed`, mirrored so that all corners have the same nearby stars."""
    require(
        min(columns, rows) >= _MIN_SIDE_LENGTH,
        f"Such a map has at least {_MIN_SIDE_LENGTH} hexes a side. Try {DEFAULT_SIZE[0]}x{DEFAULT_SIZE[1]}.",
    )
    grid = create_default_grid(columns, rows)
    rng = Random(seed)
    scale = columns * rows / (DEFAULT_SIZE[0] * DEFAULT_SIZE[1])
    corner = list_entry_hexes(grid, max(player_count, 1))[0]
    target_star_count = min(round(_BASE_STAR_COUNT * scale), limits.MAX_STARS - 3)
    cloud_hexes = _generate_clouds(grid, rng, scale)
    colors_by_hex: dict[HexIndex, str] = {}
    quadrant_hexes = [
        grid.get_hex_index(col, row) for col in range(columns // 2) for row in range((rows + 1) // 2)
    ]
    rng.shuffle(quadrant_hexes)
    color_cycle = cycle(_COLOR_SEQUENCE)
    for min_distance, max_distance, max_star_count in (
        *_DISTANCE_BANDS,
        (_DISTANCE_BANDS[-1][1] + 2, limits.MAX_MAP_SIDE * 2, target_star_count),
        (3, limits.MAX_MAP_SIDE * 2, target_star_count),
    ):
        star_limit = min(max_star_count, target_star_count)
        for hex_index in quadrant_hexes:
            mirrored_hexes = _get_mirrored_hexes(grid, hex_index)
            is_in_band = min_distance <= grid.get_distance(corner, hex_index) <= max_distance
            is_eligible = is_in_band and not mirrored_hexes & cloud_hexes
            if is_eligible and len(colors_by_hex) + len(mirrored_hexes) <= star_limit:
                neighbors = {
                    neighbor
                    for mirrored_hex in mirrored_hexes
                    for neighbor in grid.list_hexes_within(mirrored_hex, 1)
                }
                required_hexes = neighbors | mirrored_hexes
                if neighbors.isdisjoint(mirrored_hexes) and colors_by_hex.keys().isdisjoint(required_hexes):
                    colors_by_hex |= dict.fromkeys(mirrored_hexes, next(color_cycle))
    names = generate_unused_names((), seed)
    stars = tuple(
        Star(next(names), *grid.get_cell(hex_index), colour=STAR_COLORS[colors_by_hex[hex_index]])
        for hex_index in sorted(colors_by_hex)
    )
    description = f"{format_count(len(stars), 'star')} and their dust clouds, rolled from seed {seed}."
    return Starmap(
        f"The {stars[len(stars) // 2].name} Cluster",
        grid,
        stars,
        description,
        painted=(("cloud", tuple(sorted(cloud_hexes))),),
    )
