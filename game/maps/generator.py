"""Random maps. Derek's rules roll for a star in each hex, add stepping stones, then choose homes."""

import math
from collections.abc import Container, Iterator
from random import Random

from game import limits
from game.errors import require
from game.maps import star_field
from game.maps.art import LoadedMap
from game.maps.connectivity import find_stepping_stones, iterate_connecting_hexes
from game.maps.hexes import Grid, HexIndex
from game.maps.lanes import BY_HEX, BY_SECTOR, Lanes
from game.maps.names import generate_unused_names
from game.maps.sector_generator import compute_sector_map_size, generate_sector_map
from game.maps.starmap import Star, Starmap
from game.maps.tiled import backdrop
from game.resources import MAPS_DIRECTORY
from game.text import format_count
lazy from game.maps.fairness import find_fairest_homes
lazy from game.maps.tiled.files import MapFileReader
lazy from game.maps.tiled.reader import read_map_tree
lazy from game.maps.tiled.writer import build_map_tree

_BASE_DENSITY = 0.175
# More initial stars than this could exceed `limits.MAX_STARS` once stepping stones are added.
_MAX_INITIAL_STARS = 5500
# A small map is generated several times and the fairest kept. These limit the attempts and their total hexes.
_MAX_ATTEMPTS = 5
_ATTEMPT_HEX_BUDGET = 1500
# Stars 2 or 3 jumps apart in a straight line get a shortcut if their route has more jumps than this.
_MAX_DETOUR_JUMPS = {2: 8, 3: 11}


def compute_default_map_size(player_count: int, jump_range: int = 2) -> tuple[int, int]:
    """Return the default columns and rows for `player_count` empires.

    With lanes, each empire gets about eleven stars and the map is about 4:3 in pixels.
    """
    if jump_range == BY_SECTOR:
        return compute_sector_map_size(player_count)
    if jump_range == BY_HEX:
        return star_field.DEFAULT_SIZE
    rows = round(math.sqrt(max(player_count, 2) * 64 / 1.55) * jump_range / 2)
    return round(rows * 1.55), rows


def compute_default_density(hex_count: int, jump_range: int) -> float:
    """Return the default probability of a star in each hex, for a map of `hex_count` hexes."""
    return min(_BASE_DENSITY * 4 / jump_range**2, 0.4, _MAX_INITIAL_STARS / hex_count * jump_range**2 / 4)


def validate_map_size(columns: int, rows: int) -> None:
    """Raise `UserError` unless `columns` and `rows` are from 1 to `limits.MAX_MAP_SIDE`."""
    require(
        min(columns, rows) >= 1 and max(columns, rows) <= limits.MAX_MAP_SIDE,
        f"A map has 1 to {limits.MAX_MAP_SIDE} hexes a side, not {columns:,} x {rows:,}.",
    )


def create_blank_starmap(columns: int, rows: int) -> Starmap:
    """Return an unnamed starmap of `columns` by `rows` hexes with no stars."""
    validate_map_size(columns, rows)
    return Starmap("", backdrop.create_default_grid(columns, rows), ())


def generate_starmap(
    columns: int,
    rows: int,
    player_count: int,
    seed: int,
    jump_range: int = 2,
    *,
    density: float | None = None,
) -> Starmap:
    """Return a starmap generated from `seed` for the movement rules that `jump_range` selects.

    `density` is the probability of a star in each eligible hex, before stepping stones are added.
    """
    validate_map_size(columns, rows)
    generators_by_mode = {BY_SECTOR: generate_sector_map, BY_HEX: star_field.generate_star_field}
    if generate_for_mode := generators_by_mode.get(jump_range):
        require(density is None, "A map for these rules follows a recipe, and has no density.")
        return generate_for_mode(columns, rows, player_count, seed)
    require(
        1 <= player_count <= limits.MAX_EMPIRES,
        f"A map is for 1 to {limits.MAX_EMPIRES} players, not {player_count:,}.",
    )
    hex_count = columns * rows
    default_columns, default_rows = compute_default_map_size(player_count)
    require(
        hex_count >= player_count,
        f"A map of {columns} x {rows} hexes has no room for {player_count} homes. "
        f"Try {default_columns}x{default_rows}.",
    )
    grid = backdrop.create_default_grid(columns, rows)
    density = compute_default_density(hex_count, jump_range) if density is None else density
    require(0 <= density <= 1, "The density must be from 0 to 100 per cent.")
    rng = Random(seed)
    attempts = []
    for _ in range(max(1, min(_MAX_ATTEMPTS, _ATTEMPT_HEX_BUDGET // hex_count))):
        star_hexes = _generate_star_hexes(grid, player_count, jump_range, density, rng)
        lanes = Lanes(grid, star_hexes, jump_range)
        homes, unfairness = find_fairest_homes(lanes, star_hexes, [], player_count)
        # Divide by the star count: with few stars, homes are far apart only because the map is empty.
        attempts.append((unfairness * 1000 // len(star_hexes), star_hexes, homes))
    _, star_hexes, homes = min(attempts)
    home_numbers = {hex_index: home_number for home_number, hex_index in enumerate(homes, 1)}
    names = generate_unused_names((), seed)
    stars = tuple(
        Star(next(names), *grid.get_cell(hex_index), home_numbers.get(hex_index, 0))
        for hex_index in star_hexes
    )
    description = (
        f"{format_count(len(stars), 'star')} for {format_count(player_count, 'empire')}, "
        f"rolled from seed {seed}."
    )
    return Starmap(f"The {stars[len(stars) // 2].name} Reach", grid, stars, description)


def generate_map(columns: int, rows: int, player_count: int, seed: int, jump_range: int = 2) -> LoadedMap:
    """Return the result of `generate_starmap` with generated art."""
    return build_loaded_map(generate_starmap(columns, rows, player_count, seed, jump_range), seed)


def build_loaded_map(starmap: Starmap, seed: int) -> LoadedMap:
    """Return the result of writing `starmap` with art from `seed` and loading it, without a map file."""
    root = build_map_tree(starmap, seed)
    return read_map_tree(root, MAPS_DIRECTORY / "rolled.tmx", MapFileReader(), allow_empty=True).loaded_map


def _generate_star_hexes(
    grid: Grid, player_count: int, jump_range: int, density: float, rng: Random
) -> list[HexIndex]:
    rolls = [rng.random() for _ in range(grid.columns * grid.rows)]
    stars: set[HexIndex] = set()
    # Visit the lowest rolls first: row-major order would bias the stars toward one corner.
    hexes_by_roll = sorted(range(len(rolls)), key=rolls.__getitem__)
    for hex_index in hexes_by_roll:
        if rolls[hex_index] >= density and len(stars) >= player_count:
            break
        if _can_add_star(grid, hex_index, jump_range, stars, 2):
            stars.add(hex_index)
    for hex_index in hexes_by_roll:
        if len(stars) >= player_count:
            break
        stars.add(hex_index)
    stars.update(find_stepping_stones(Lanes(grid, sorted(stars), jump_range)))
    stars.update(_generate_shortcut_hexes(grid, sorted(stars, key=rolls.__getitem__), jump_range))
    require(
        len(stars) <= limits.MAX_STARS,
        f"The roll gave {len(stars):,} stars; the limit is {limits.MAX_STARS:,}. Choose a smaller map.",
    )
    return sorted(stars)


def _can_add_star(
    grid: Grid, hex_index: HexIndex, jump_range: int, stars: Container[HexIndex], max_lane_count: int
) -> bool:
    """Return whether `hex_index` is in range of at most `max_lane_count` stars and adjacent to none.

    Denser stars would turn the lanes from branches into a mesh. Adjacency is allowed if `jump_range` is 1.
    """
    stars_in_range = [
        neighbor for neighbor in grid.list_hexes_within(hex_index, jump_range) if neighbor in stars
    ]
    return len(stars_in_range) <= max_lane_count and (
        jump_range == 1 or all(grid.get_distance(hex_index, neighbor) > 1 for neighbor in stars_in_range)
    )


def _generate_shortcut_hexes(grid: Grid, stars: list[HexIndex], jump_range: int) -> Iterator[HexIndex]:
    """Yield stepping stones that shorten long detours. Without them most lane graphs are trees."""
    adjacency = Lanes(grid, stars, jump_range).adjacency
    for direct_jumps, max_detour_jumps in _MAX_DETOUR_JUMPS.items():
        for star in stars:
            reached, frontier = {star}, {star}
            for _ in range(max_detour_jumps):
                frontier = {neighbor for hex_index in frontier for neighbor in adjacency[hex_index]} - reached
                reached |= frontier
            shortcut_ends = [
                end
                for end in grid.list_hexes_within(star, direct_jumps * jump_range)
                if end in adjacency and end not in reached
            ]
            routes = (
                list(iterate_connecting_hexes(grid, star, end, jump_range, adjacency))
                for end in shortcut_ends
            )
            valid_routes = (
                route
                for route in routes
                if all(_can_add_star(grid, stone, jump_range, adjacency, 3) for stone in route)
            )
            for stone in next(valid_routes, ()):
                adjacency[stone] = [
                    neighbor
                    for neighbor in grid.list_hexes_within(stone, jump_range)
                    if neighbor in adjacency
                ]
                for neighbor in adjacency[stone]:
                    adjacency[neighbor].append(stone)
                yield stone
