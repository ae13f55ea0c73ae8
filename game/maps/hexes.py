"""Hex geometry in Tiled's layout, for all four stagger modes."""

from collections.abc import Collection
from functools import cached_property
from itertools import pairwise
from typing import Literal

from msgspec import Struct

# A hex's row-major index in its grid. It also identifies the star system in that hex.
HexIndex = int
Point = tuple[float, float]

# Axial offsets by stagger axis, in the order of the edges between `Grid.corner_offsets`.
_AXIAL_DIRECTIONS = {
    "x": ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)),
    "y": ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1)),
}


class Grid(Struct, frozen=True, dict=True):
    """A hex grid in Tiled's columns, rows and pixels. A cell is a (column, row) pair.

    `first_col` and `first_row` may be negative on an infinite map.
    """

    columns: int
    rows: int
    axis: Literal["x", "y"]
    even: bool
    tile_width: int
    tile_height: int
    side: int
    first_col: int = 0
    first_row: int = 0

    def contains_cell(self, col: int, row: int) -> bool:
        """Return whether the cell at `col` and `row` is inside the grid."""
        return 0 <= col - self.first_col < self.columns and 0 <= row - self.first_row < self.rows

    def get_hex_index(self, col: int, row: int) -> HexIndex:
        """Return the row-major index of the cell at `col` and `row`, without checking bounds."""
        return (row - self.first_row) * self.columns + col - self.first_col

    def get_cell(self, hex_index: HexIndex) -> tuple[int, int]:
        """Return the column and row of `hex_index`."""
        row, col = divmod(hex_index, self.columns)
        return col + self.first_col, row + self.first_row

    def format_hex_number(self, hex_index: HexIndex) -> str:
        """Return the wargame-style label of `hex_index`: column then row, each counted from 01."""
        row, col = divmod(hex_index, self.columns)
        digit_count = 2 if max(self.columns, self.rows) < 100 else 3
        return f"{col + 1:0{digit_count}}{row + 1:0{digit_count}}"

    def get_stagger(self, index: int) -> int:
        """Return 1 if the column (axis x) or row (axis y) at `index` is staggered, otherwise 0."""
        return (index & 1) ^ self.even

    def to_axial(self, col: int, row: int) -> tuple[int, int]:
        """Convert the offset coordinates `col` and `row` to axial coordinates (q, r)."""
        if self.axis == "x":
            return col, row - (col + self.even) // 2
        return col - (row + self.even) // 2, row

    def to_offset(self, q: int, r: int) -> tuple[int, int]:
        """Convert the axial coordinates `q` and `r` to a column and row."""
        if self.axis == "x":
            return q, r + (q + self.even) // 2
        return q + (r + self.even) // 2, r

    def get_distance(self, start: HexIndex, end: HexIndex) -> int:
        """Return the distance from `start` to `end` in hexes."""
        start_q, start_r = self.to_axial(*self.get_cell(start))
        end_q, end_r = self.to_axial(*self.get_cell(end))
        return max(abs(start_q - end_q), abs(start_r - end_r), abs(start_q + start_r - end_q - end_r))

    def list_hexes_within(self, hex_index: HexIndex, max_distance: int) -> list[HexIndex]:
        """Return the grid's hexes within `max_distance` of `hex_index`, excluding `hex_index` itself."""
        col, row = self.get_cell(hex_index)
        offsets = self._get_range_offsets(self.get_stagger(col if self.axis == "x" else row), max_distance)
        row, col = divmod(hex_index, self.columns)
        columns, rows = self.columns, self.rows
        return [
            hex_index + row_offset * columns + col_offset
            for col_offset, row_offset in offsets
            if 0 <= col + col_offset < columns and 0 <= row + row_offset < rows
        ]

    def list_edge_neighbors(self, hex_index: HexIndex) -> list[HexIndex | None]:
        """Return the neighbor across each edge, in `corner_offsets` order; None outside the grid."""
        q, r = self.to_axial(*self.get_cell(hex_index))
        neighbor_cells = (self.to_offset(q + dq, r + dr) for dq, dr in _AXIAL_DIRECTIONS[self.axis])
        return [self.get_hex_index(*cell) if self.contains_cell(*cell) else None for cell in neighbor_cells]

    def list_boundary_edges(
        self, hex_indexes: Collection[HexIndex], include_map_border: bool = True
    ) -> list[tuple[Point, Point]]:
        """Return the outer edges of the region `hex_indexes`, as pairs of points in pixels.

        Edges on the border of the map are omitted unless `include_map_border` is true.
        """
        edges = []
        for hex_index in hex_indexes:
            x, y = self.get_center(hex_index)
            corners = [(x + dx, y + dy) for dx, dy in (*self.corner_offsets, self.corner_offsets[0])]
            for edge, neighbor in zip(pairwise(corners), self.list_edge_neighbors(hex_index), strict=True):
                if neighbor not in hex_indexes and (include_map_border or neighbor is not None):
                    edges.append(edge)
        return edges

    def _get_range_offsets(self, stagger: int, max_distance: int) -> list[tuple[int, int]]:
        if (stagger, max_distance) not in self._range_offset_cache:
            origin = stagger ^ self.even
            q, r = self.to_axial(origin, origin)
            axial_offsets = range(-max_distance, max_distance + 1)
            cells = (
                self.to_offset(q + dq, r + dr)
                for dq in axial_offsets
                for dr in axial_offsets
                if (dq or dr) and abs(dq + dr) <= max_distance
            )
            self._range_offset_cache[stagger, max_distance] = [
                (col - origin, row - origin) for col, row in cells
            ]
        return self._range_offset_cache[stagger, max_distance]

    @cached_property
    def _range_offset_cache(self) -> dict[tuple[int, int], list[tuple[int, int]]]:
        return {}

    @cached_property
    def hex_size(self) -> tuple[int, int]:
        """A hex's width and height in pixels, which Tiled rounds down from the tile size."""
        side_x, side_y = (self.side, 0) if self.axis == "x" else (0, self.side)
        return (self.tile_width - side_x) // 2 * 2 + side_x, (self.tile_height - side_y) // 2 * 2 + side_y

    @cached_property
    def pitch(self) -> tuple[int, int]:
        """The distance in pixels between consecutive columns, and between consecutive rows."""
        width, height = self.hex_size
        if self.axis == "x":
            return (width + self.side) // 2, height
        return width, (height + self.side) // 2

    def get_cell_center(self, col: int, row: int) -> Point:
        """Return the center, in pixels, of the cell at `col` and `row`."""
        width, height = self.hex_size
        column_pitch, row_pitch = self.pitch
        if self.axis == "x":
            return col * column_pitch + width / 2, row * row_pitch + (self.get_stagger(col) + 1) * height / 2
        return col * column_pitch + (self.get_stagger(row) + 1) * width / 2, row * row_pitch + height / 2

    def get_center(self, hex_index: HexIndex) -> Point:
        """Return the center of `hex_index` in pixels."""
        return self.get_cell_center(*self.get_cell(hex_index))

    @cached_property
    def corner_offsets(self) -> list[Point]:
        """The offsets in pixels of a hex's corners from its center, clockwise."""
        x, y = self.hex_size[0] / 2, self.hex_size[1] / 2
        half_side = self.side / 2
        if self.axis == "x":
            return [(-half_side, -y), (half_side, -y), (x, 0), (half_side, y), (-half_side, y), (-x, 0)]
        return [(0, -y), (x, -half_side), (x, half_side), (0, y), (-x, half_side), (-x, -half_side)]

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, width and height of the whole grid in pixels."""
        width, height = self.hex_size
        column_pitch, row_pitch = self.pitch
        return (
            self.first_col * column_pitch,
            self.first_row * row_pitch,
            (self.columns - 1) * column_pitch + width * (1.5 if self.axis == "y" else 1),
            (self.rows - 1) * row_pitch + height * (1.5 if self.axis == "x" else 1),
        )

    def find_nearest_cell(self, x: float, y: float) -> tuple[int, int]:
        """Return the cell whose center is nearest to the pixel (`x`, `y`), even if outside the grid."""
        col, row = int(x // self.pitch[0]), int(y // self.pitch[1])

        def compute_squared_distance(cell: tuple[int, int]) -> float:
            center_x, center_y = self.get_cell_center(*cell)
            return (center_x - x) ** 2 + (center_y - y) ** 2

        candidates = (col, row), (col, row - 1), (col - 1, row), (col - 1, row - 1)
        return min(candidates, key=compute_squared_distance)

    def find_hex_at(self, x: float, y: float) -> HexIndex | None:
        """Return the hex that contains the pixel (`x`, `y`), or None if it is outside the grid."""
        cell = self.find_nearest_cell(x, y)
        return self.get_hex_index(*cell) if self.contains_cell(*cell) else None
