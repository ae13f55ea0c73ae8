"""The battle board's geometry: distances, arcs and reachable cells.

A hex is a `Cell`: `r * stride + q`, in axial coordinates with the origin at the center of the board. The
offset between two cells is therefore their difference. A set of cells is an integer bit mask, which a bit
shift translates. A local mask is one whose bit `origin_bit` is the moving unit's cell.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from math import sqrt

from game.battle.rule_data import BATTLE_RULES, Arc
from game.maps.hexes import Grid, HexIndex, Point

Cell = int
# Width, height and side of a hex on screen, in map pixels.
_HEX_DIMENSIONS = 104, 120, 60
# Axial steps, clockwise from north-east like the edges of a `Grid` hex. A facing is an index into these.
_AXIAL_STEPS = ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1))
FACING_NAMES = ("north-east", "east", "south-east", "south-west", "west", "north-west")
_MAX_MOVE = max(BATTLE_RULES.wing_move, *(ship_class.move for ship_class in BATTLE_RULES.classes))


def convert_axial_to_point(q: int, r: int) -> Point:
    """Return the center of the hex (`q`, `r`) in hex widths, with y increasing downward."""
    return q + r / 2, r * sqrt(3) / 2


def compute_arc(q: int, r: int, facing: int) -> Arc:
    """Return the arc that contains the axial offset (`q`, `r`), for a ship with `facing`.

    No line between hex centers runs at 45 degrees to a row, so no hex is in two arcs.
    """
    x, y = convert_axial_to_point(q, r)
    ahead_x, ahead_y = convert_axial_to_point(*_AXIAL_STEPS[facing])
    forward_distance = x * ahead_x + y * ahead_y
    lateral_distance = abs(x * ahead_y - y * ahead_x)
    if lateral_distance > abs(forward_distance):
        return Arc.SIDE
    if forward_distance < 0:
        return Arc.REAR
    return Arc.DEAD_ON if lateral_distance < 0.1 and forward_distance else Arc.FRONT


def compute_axial_distance(q: int, r: int) -> int:
    """Return the length in hexes of the axial offset (`q`, `r`)."""
    return max(abs(q), abs(r), abs(q + r))


class _BearingCache(dict[int, tuple[int, tuple[Arc, ...]]]):
    """Maps a cell offset to its distance and its arc for each facing, computed on first access."""

    def __init__(self, stride: int) -> None:
        self.stride = stride

    def to_axial(self, cell: Cell) -> tuple[int, int]:
        """Return the axial coordinates (q, r) of `cell`."""
        r, q = divmod(cell + self.stride // 2, self.stride)
        return q - self.stride // 2, r

    def __missing__(self, offset: int) -> tuple[int, tuple[Arc, ...]]:
        q, r = self.to_axial(offset)
        bearing = self[offset] = (
            compute_axial_distance(q, r),
            tuple(compute_arc(q, r, facing) for facing in range(6)),
        )
        return bearing


class BoardShape:
    """A hexagonal board of `radius`, cropped to `rows` rows above and below the center row."""

    def __init__(self, radius: int, rows: int) -> None:
        self.radius, self.rows = radius, rows
        # Large enough that distinct offsets have distinct values. Saved cells depend on it.
        self.stride = 4 * radius + 17
        self.neighbor_offsets = tuple(r * self.stride + q for q, r in _AXIAL_STEPS)
        self.bearings = _BearingCache(self.stride)
        self.to_axial = self.bearings.to_axial
        self.cells = [
            r * self.stride + q
            for r in range(-rows, rows + 1)
            for q in range(max(-radius, -radius - r), min(radius, radius - r) + 1)
        ]
        self.cell_set = frozenset(self.cells)
        # The bit of the moving unit's own cell in a local mask.
        self.origin_bit = _MAX_MOVE * (self.stride + 1)
        self._lowest_cell = self.cells[0] - self.origin_bit
        self.board_mask = self.encode_mask(self.cells)

    def get_distance(self, start: Cell, end: Cell) -> int:
        """Return the distance in hexes from `start` to `end`."""
        return self.bearings[end - start][0]

    def encode_mask(self, cells: Iterable[Cell]) -> int:
        """Return `cells` as a whole-board bit mask."""
        digits = bytearray(b"0" * (self.cells[-1] - self._lowest_cell + 1))
        for cell in cells:
            digits[self._lowest_cell - cell - 1] = ord("1")
        return int(digits, 2)

    def extract_local_mask(self, mask: int, cell: Cell, move: int) -> int:
        """Return the part of the whole-board `mask` within `move` hexes of `cell`, as a local mask.

        Units with identical surroundings get equal masks, and so share one cached search.
        """
        shift = cell - self.origin_bit - self._lowest_cell
        return (mask >> shift) & _compute_wing_move_mask(self, move, -1, 0)

    def decode_mask(self, mask: int, origin_cell: Cell) -> Iterator[Cell]:
        """Yield the cells of the local `mask` around `origin_cell`, in ascending order."""
        while mask:
            lowest_bit = mask & -mask
            yield lowest_bit.bit_length() - 1 - self.origin_bit + origin_cell
            mask ^= lowest_bit

    @cached_property
    def grid(self) -> Grid:
        """The grid for the map view, with a margin of one hex for ships to exit through."""
        return Grid(
            2 * self.radius + 4,
            2 * self.rows + 3,
            "y",
            False,
            *_HEX_DIMENSIONS,
            -self.radius - 2,
            -self.rows - 1,
        )

    def to_hex_index(self, cell: Cell) -> HexIndex:
        """Return the index of `cell` in `grid`."""
        return self.grid.get_hex_index(*self.grid.to_offset(*self.to_axial(cell)))

    def to_cell(self, hex_index: HexIndex) -> Cell:
        """Return the cell at `hex_index` of `grid`."""
        q, r = self.grid.to_axial(*self.grid.get_cell(hex_index))
        return r * self.stride + q


get_board_shape = lru_cache(maxsize=8)(BoardShape)


def _shift_mask(mask: int, offset: int) -> int:
    return mask << offset if offset > 0 else mask >> -offset


@lru_cache(maxsize=4096)
def _compute_ship_move_masks(
    shape: BoardShape, facing: int, move: int, board_mask: int, asteroid_mask: int
) -> tuple[int, ...]:
    """Return a local mask of reachable cells for each final facing.

    Each hex moved is either straight ahead, optionally followed by one turn, or a side-slip.
    """
    offsets = shape.neighbor_offsets
    clear_mask = ~asteroid_mask
    # Indexed by movement spent, then by facing. An asteroid hex costs 2 to enter.
    masks_by_cost = [[0] * 6 for _ in range(move + 2)]
    masks_by_cost[0][facing] = 1 << shape.origin_bit
    for cost in range(move):
        current_masks = [mask & board_mask for mask in masks_by_cost[cost]]
        advanced_masks = [
            _shift_mask(mask, offset) for mask, offset in zip(current_masks, offsets, strict=True)
        ]
        for new_facing, mask in enumerate(current_masks):
            # Negative indexes wrap around, so these are the facings on either side.
            port, starboard = new_facing - 1, new_facing - 5
            entered_mask = advanced_masks[port] | advanced_masks[new_facing] | advanced_masks[starboard]
            if mask:
                entered_mask |= _shift_mask(mask, offsets[port]) | _shift_mask(mask, offsets[starboard])
            masks_by_cost[cost + 1][new_facing] |= entered_mask & clear_mask
            masks_by_cost[cost + 2][new_facing] = entered_mask & asteroid_mask
    destination_masks = masks_by_cost[0]
    for cost_masks in masks_by_cost[1 : move + 1]:
        destination_masks = [
            destination_mask | cost_mask
            for destination_mask, cost_mask in zip(destination_masks, cost_masks, strict=True)
        ]
    return tuple(destination_masks)


@lru_cache(maxsize=1024)
def _compute_wing_move_mask(shape: BoardShape, move: int, board_mask: int, asteroid_mask: int) -> int:
    reached_mask = 1 << shape.origin_bit
    delayed_mask = 0
    for _ in range(move):
        previous_mask = reached_mask
        entered_mask = 0
        for offset in shape.neighbor_offsets:
            entered_mask |= _shift_mask(previous_mask, offset)
        reached_mask = previous_mask | delayed_mask | (entered_mask & board_mask & ~asteroid_mask)
        # An asteroid hex costs 2 to enter, so it is reached one iteration later.
        delayed_mask = entered_mask & asteroid_mask
    return reached_mask


class Battlefield:
    """A board shape with its asteroids, which answers reachability queries."""

    def __init__(self, radius: int, rows: int, asteroids: frozenset[Cell]) -> None:
        self.shape = get_board_shape(radius, rows)
        self.asteroids = asteroids
        self._asteroid_mask = self.shape.encode_mask(asteroids)

    def _get_local_masks(self, cell: Cell, move: int) -> tuple[int, int]:
        shape = self.shape
        board_mask = shape.extract_local_mask(shape.board_mask, cell, move)
        asteroid_mask = shape.extract_local_mask(self._asteroid_mask, cell, move)
        return board_mask, asteroid_mask

    def get_ship_move_masks(self, cell: Cell, facing: int, move: int) -> tuple[int, ...]:
        """Return, for each final facing, a local mask of the cells within a ship's `move` from `cell`.

        Cells off the board are exits.
        """
        return _compute_ship_move_masks(self.shape, facing, move, *self._get_local_masks(cell, move))

    def get_wing_move_mask(self, cell: Cell) -> int:
        """Return a local mask of the cells that a wing can reach from `cell`."""
        return _compute_wing_move_mask(
            self.shape, BATTLE_RULES.wing_move, *self._get_local_masks(cell, BATTLE_RULES.wing_move)
        )


get_battlefield = lru_cache(maxsize=8)(Battlefield)
