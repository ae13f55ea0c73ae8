"""Random Wild Empires maps: empires around a neutral center, separated by narrow neutral areas."""

from collections.abc import Iterator
from itertools import chain, combinations, islice
from math import ceil, cos, pi, sin, sqrt, tau
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from game import limits
from game.errors import UserError, require
from game.maps.names import generate_unused_names
from game.maps.starmap import Star, Starmap
from game.maps.tiled.backdrop import create_default_grid
from game.resources import read_name_list
from game.text import format_count

# The distance between consecutive rings of sectors, in hexes.
_RING_SPACING = 4
_ASPECT_RATIO = 1.25
_MAX_ATTEMPTS = 20
# The number of angular steps in each empire's arc of the circle.
_STEPS_PER_EMPIRE = 6
# Names for the initial letters that the star name list lacks.
_EXTRA_STAR_NAMES = ("Quaoar",)


class _RingPosition(NamedTuple):
    ring: str
    step: float


class _RingLayout(NamedTuple):
    # For each position: the planet class ("" for a void) and the initial owner (0 for neutral).
    sites: dict[_RingPosition, tuple[str, int]]
    radii: dict[str, float]


def _build_ring_layout(player_count: int) -> _RingLayout:
    """Return the sites and ring radii for `player_count` empires, with an odd number of planets.

    An even total is corrected by a central planet or, if `player_count` is odd, by a second planet in each
    neutral area between empires. Two players also get those second planets, or three conquests would win.
    """
    core_count = player_count // 2
    is_total_even = (5 * player_count + core_count) % 2 == 0
    has_outer_planets = player_count == 2 or (is_total_even and player_count % 2 == 1)
    sites = {
        _RingPosition("core", 3 + core_index * _STEPS_PER_EMPIRE * player_count / core_count): ("A", 0)
        for core_index in range(core_count)
    }
    if core_count == 1:
        sites = {_RingPosition("centre", 0): ("A", 0)}
    elif is_total_even and player_count % 2 == 0:
        sites[_RingPosition("centre", 0)] = "B", 0
    for seat in range(player_count):
        step = seat * _STEPS_PER_EMPIRE
        sites |= {
            _RingPosition("outer", step): ("A", seat + 1),
            _RingPosition("middle", (step - 1) % (_STEPS_PER_EMPIRE * player_count)): ("B", seat + 1),
            _RingPosition("middle", step + 1): ("B", seat + 1),
            _RingPosition("inner", step): ("B", 0),
            _RingPosition("middle", step + 3): ("B", 0),
            _RingPosition("outer", step + 3): ("B" if has_outer_planets else "", 0),
        }
    core_radius: float = 0
    if core_count != 1:
        min_core_radius = _RING_SPACING if _RingPosition("centre", 0) in sites else 0
        core_radius = max(min_core_radius, _RING_SPACING / 2 / sin(pi / core_count))
    inner_radius = max(
        core_radius + _RING_SPACING * (0.75 if core_count > 1 else 1), _RING_SPACING * player_count / tau
    )
    middle_radius = max(inner_radius + _RING_SPACING, 3 * _RING_SPACING * player_count / tau)
    radii = {
        "centre": 0,
        "core": core_radius,
        "inner": inner_radius,
        "middle": middle_radius,
        "outer": middle_radius + _RING_SPACING,
    }
    return _RingLayout(sites, radii)


def compute_sector_map_size(player_count: int) -> tuple[int, int]:
    """Return the default columns and rows of a sector map for `player_count` empires."""
    diameter = 2 * _build_ring_layout(max(player_count, 2)).radii["outer"] + _RING_SPACING
    return ceil(diameter * _ASPECT_RATIO * 2 / sqrt(3)), ceil(diameter)


def _iterate_symmetric_pairs(
    pair: tuple[_RingPosition, _RingPosition], player_count: int
) -> Iterator[tuple[_RingPosition, _RingPosition]]:
    """Yield the rotations and reflections of `pair` that give its equivalent for every empire.

    If each core planet is shared by two empires, those two are mirror images of each other.
    """
    step_count = _STEPS_PER_EMPIRE * player_count
    has_paired_empires = player_count % 2 == 0 and player_count > 2

    def transform_position(position: _RingPosition, step_offset: int, is_mirrored: bool) -> _RingPosition:
        if position.ring == "centre" or (position.ring == "core" and not has_paired_empires):
            return position
        step = _STEPS_PER_EMPIRE - position.step if is_mirrored else position.step
        return _RingPosition(position.ring, (step + step_offset) % step_count)

    for step_offset in range(0, step_count, _STEPS_PER_EMPIRE * (2 if has_paired_empires else 1)):
        for is_mirrored in (False, True):
            start, end = (transform_position(position, step_offset, is_mirrored) for position in pair)
            yield start, end


def _try_build_starmap(
    layout: _RingLayout, columns: int, rows: int, player_count: int, rng: Random
) -> Starmap | None:
    """Return `layout` on a grid at a random rotation, or None if sites do not fit or empires would touch.

    Rounding to hexes makes the borders uneven, so links give every empire each adjacency that any has.
    """
    grid = create_default_grid(columns, rows)
    stars = {}
    _, _, width, height = grid.bounds
    diameter = 2 * layout.radii["outer"] + _RING_SPACING
    rotation = rng.random() * player_count
    # A radial offset of the neutral areas determines which sectors are adjacent where four almost meet.
    radial_offsets = {ring: _RING_SPACING * (rng.random() - 0.5) * 0.7 for ring in ("middle", "outer")}
    for position, (planet, empire) in layout.sites.items():
        angle = tau * (position.step / _STEPS_PER_EMPIRE + rotation) / player_count
        radial_offset = 0 if empire else radial_offsets.get(position.ring, 0)
        relative_radius = (layout.radii[position.ring] + radial_offset) / diameter
        cell = grid.find_nearest_cell(
            width * (0.5 + relative_radius * cos(angle)), height * (0.5 + relative_radius * sin(angle))
        )
        home = empire if planet == "A" else 0
        stars[position] = Star("", *cell, home, planet=planet, empire=empire - home, void=not planet)
    valid_cells = {(star.col, star.row) for star in stars.values() if grid.contains_cell(star.col, star.row)}
    if len(valid_cells) < len(stars):
        return None
    planets = tuple(star for star in stars.values() if not star.void)
    voids = tuple(star for star in stars.values() if star.void)
    starmap = Starmap("", grid, planets, voids=voids)
    positions_by_hex = {grid.get_hex_index(star.col, star.row): position for position, star in stars.items()}
    edges = {
        frozenset((positions_by_hex[start], positions_by_hex[end])) for start, end in starmap.sectors.edges
    }
    symmetric_edges = {
        frozenset(symmetric_pair)
        for start, end in edges
        for symmetric_pair in _iterate_symmetric_pairs((start, end), player_count)
    }
    if any(len({layout.sites[position][1] for position in edge} - {0}) > 1 for edge in symmetric_edges):
        return None
    links = (
        ((stars[start].col, stars[start].row), (stars[end].col, stars[end].row))
        for start, end in combinations(stars, 2)
        if frozenset((start, end)) in symmetric_edges - edges
    )
    return replace(starmap, links=tuple(links))


def _select_planet_names(name_count: int, seed: int) -> list[str]:
    """Return `name_count` names shuffled by `seed`, with distinct initials for as long as possible."""
    shuffled_names = islice(generate_unused_names((), seed), len(read_name_list("stars")))
    names = list(dict.fromkeys(chain(shuffled_names, _EXTRA_STAR_NAMES)))
    distinct_initial_names = list({name[0]: name for name in reversed(names)}.values())
    return sorted(names, key=lambda name: name not in distinct_initial_names)[:name_count]


def generate_sector_map(columns: int, rows: int, player_count: int, seed: int) -> Starmap:
    """Return a sector map generated from `seed`: of several attempts, the one with the fewest links."""
    require(
        2 <= player_count <= limits.MAX_EMPIRES,
        f"A sector map is for 2 to {limits.MAX_EMPIRES} players, not {player_count:,}.",
    )
    rng = Random(seed)
    layout = _build_ring_layout(player_count)
    candidates: list[Starmap] = []
    for _ in range(_MAX_ATTEMPTS if columns * rows < 10_000 else 2):
        if candidate := _try_build_starmap(layout, columns, rows, player_count, rng):
            candidates.append(candidate)
        if candidates and not candidates[-1].links:
            break
    if not candidates:
        size_text = "{}x{}".format(*compute_sector_map_size(player_count))
        raise UserError(
            f"A map of {columns} x {rows} hexes has no room for {player_count} empires' sectors. "
            f"Try {size_text}."
        )
    starmap = min(candidates, key=lambda attempt: len(attempt.links))
    names = _select_planet_names(len(starmap.stars), seed)
    asteroid_ring = ("inner", "middle", "core", "centre")[int(rng.random() * 4)]
    rings = [position.ring for position, (planet, _) in layout.sites.items() if planet]
    stars = tuple(
        replace(star, name=name, terrain="asteroids" if ring == asteroid_ring and not star.empire else "")
        for star, name, ring in zip(starmap.stars, names, rings, strict=True)
    )
    description = (
        f"{format_count(len(stars), 'planet')} for {format_count(player_count, 'empire')}, "
        f"rolled from seed {seed}."
    )
    return replace(
        starmap,
        name=f"The {stars[0].name} Marches",
        description=description,
        stars=stars,
        voids=tuple(replace(void, name=f"Void {suffix}") for suffix, void in enumerate(starmap.voids, 1)),
    )
