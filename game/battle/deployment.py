"""Battle setup: sizes the board, deploys each fleet facing the center, and places asteroids."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, cos, pi, sin, sqrt, tau
from operator import sub

from game.battle.geometry import BoardShape, Cell, convert_axial_to_point, get_board_shape
from game.battle.options import BattleOptions
from game.battle.ship_factory import LoadedShip
from game.battle.state import Battle, Side
from game.engine.dice import derive_seed

# Distances in hexes.
_START_DISTANCE = 7  # from the center to a fleet
_EDGE_MARGIN = 3  # from a fleet to the edge
_FLEET_SEPARATION = 11  # between adjacent fleets
# The fleets start this many hexes closer to the center if one was caught withdrawing.
_PURSUIT_OFFSET = 4
# A formation is this many times as wide as it is deep.
_FORMATION_ASPECT_RATIO = 2.5
# Fleets up to this size start with no two ships in adjacent hexes.
_MAX_SPACED_SHIPS = 14
_HEXES_PER_CLUSTER = 45


def _compute_board_dimensions(side_count: int, max_fleet_size: int) -> tuple[int, int, int]:
    """Return the fleets' distance from the center, the board's radius, and its `rows`, in hexes."""
    extra_hexes = max(0, ceil(sqrt(max_fleet_size * _FORMATION_ASPECT_RATIO / 2)) - 4)
    if side_count == 2:
        start_distance = _START_DISTANCE + ceil(extra_hexes / _FORMATION_ASPECT_RATIO)
        return start_distance, start_distance + _EDGE_MARGIN + extra_hexes, _START_DISTANCE + extra_hexes
    start_distance = max(_START_DISTANCE, ceil((_FLEET_SEPARATION / 2 + extra_hexes) / sin(pi / side_count)))
    radius = ceil(start_distance * 2 / sqrt(3)) + _EDGE_MARGIN - 1 + extra_hexes
    return start_distance, radius, radius


@lru_cache(maxsize=32)
def _list_formation_cells(
    shape: BoardShape, start_distance: int, angle_fraction: float, is_spaced: bool
) -> list[Cell]:
    """Return the cells in the order that a formation fills them.

    The formation is centered `start_distance` hexes from the center of the board, at `angle_fraction` of a
    full circle from the west. If `is_spaced`, no two of the cells are adjacent.
    """
    outward_x, outward_y = -cos(angle_fraction * tau), -sin(angle_fraction * tau)

    def get_sort_key(cell: Cell) -> tuple[float, float]:
        x, y = convert_axial_to_point(*shape.to_axial(cell))
        depth = x * outward_x + y * outward_y - start_distance
        lateral_offset = x * outward_y - y * outward_x
        distance = abs(depth - 0.1) * _FORMATION_ASPECT_RATIO + abs(lateral_offset)
        return round(distance, 6), round(lateral_offset, 6)

    cells = [cell for cell in shape.cells if not is_spaced or sub(*shape.to_axial(cell)) % 3 == 0]
    return sorted(cells, key=get_sort_key)


def _generate_asteroids(shape: BoardShape, seed: int) -> set[Cell]:
    """Return asteroid clusters mirrored through the center, so that two fleets face equal terrain."""
    asteroids = set()
    for cluster_index in range(len(shape.cells) // _HEXES_PER_CLUSTER):
        cell = shape.cells[derive_seed(seed, "clump", cluster_index) % len(shape.cells)]
        for asteroid_index in range(3):
            asteroids |= {cell, -cell}
            cell += shape.neighbor_offsets[derive_seed(seed, "rock", cluster_index, asteroid_index) % 6]
    return asteroids & shape.cell_set


def deploy_fleets(
    sides: Sequence[Side],
    loaded_ships: Sequence[LoadedShip],
    options: BattleOptions,
    seed: int,
    is_campaign: bool,
    is_pursuit: bool = False,
) -> Battle:
    """Return a new battle. This sets the index, cell and facing of each of `loaded_ships` in place."""
    ships = [ship for ship, _ in loaded_ships]
    for unit_index, ship in enumerate(ships):
        ship.index = unit_index
    fleets = [[ship for ship in ships if ship.seat == side.seat] for side in sides]
    max_fleet_size = max(map(len, fleets))
    start_distance, radius, rows = _compute_board_dimensions(len(sides), max_fleet_size)
    if is_pursuit:
        start_distance -= _PURSUIT_OFFSET
    is_spaced = max_fleet_size <= (_MAX_SPACED_SHIPS if len(sides) == 2 else _MAX_SPACED_SHIPS // 2)
    shape = get_board_shape(radius, rows)
    occupied_cells = set[Cell]()
    for side_index, fleet in enumerate(fleets):
        angle_fraction = side_index / len(sides)
        free_cells = (
            cell
            for cell in _list_formation_cells(shape, start_distance, angle_fraction, is_spaced)
            if cell not in occupied_cells
        )
        for ship in sorted(fleet, key=lambda ship: (not ship.weapon, -ship.points)):
            ship.cell = next(free_cells)
            ship.facing = (1 + int(angle_fraction * 6 + 0.5)) % 6
            occupied_cells.add(ship.cell)
    wings = [wing for carrier in loaded_ships for wing in carrier.build_wings()]
    for unit_index, wing in enumerate(wings, len(ships)):
        wing.index = unit_index
    reserved_cells = occupied_cells | {-cell for cell in occupied_cells}
    asteroids = frozenset(_generate_asteroids(shape, seed) - reserved_cells if options.asteroids else ())
    return Battle(
        list(sides),
        ships,
        wings,
        radius,
        rows,
        asteroids,
        options.hits,
        options.explosion,
        is_campaign,
        is_pursuit,
    )
