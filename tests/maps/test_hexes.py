import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game.maps.hexes import Grid
from tests.maps.tmx import GRID, GRIDS

ALL_GRIDS = [*GRIDS.values(), *(replace(grid, first_col=-3, first_row=-1) for grid in GRIDS.values())]
parametrize_grids = pytest.mark.parametrize("grid", ALL_GRIDS)


def list_hex_indexes(grid):
    return range(grid.columns * grid.rows)


@pytest.mark.parametrize(
    ("mode", "centers"),
    [
        ("x-odd", [(20, 18), (50, 36), (20, 54)]),
        ("x-even", [(20, 36), (50, 18), (20, 72)]),
        ("y-odd", [(18, 20), (54, 20), (36, 50)]),
        ("y-even", [(36, 20), (72, 20), (18, 50)]),
    ],
)
def test_centers_in_each_stagger_mode(mode, centers):
    assert [GRIDS[mode].get_cell_center(*cell) for cell in [(0, 0), (1, 0), (0, 1)]] == centers


def test_odd_tile_sizes_round_down_as_in_tiled():
    grid = Grid(3, 3, "x", False, 41, 37, 20)
    assert (grid.hex_size, grid.pitch) == ((40, 36), (30, 36))


@parametrize_grids
def test_neighbors_are_the_hexes_that_touch(grid):
    for hex_index in list_hex_indexes(grid):
        touching_hexes = {
            other_hex
            for other_hex in list_hex_indexes(grid)
            if 0 < math.dist(grid.get_center(other_hex), grid.get_center(hex_index)) < 40
        }
        assert set(grid.list_hexes_within(hex_index, 1)) == touching_hexes


@parametrize_grids
def test_distance_counts_steps_between_neighbors(grid):
    for start in (0, 17, 41):
        reached_hexes = {start}
        for step_count in range(1, 6):
            reached_hexes |= {
                neighbor for hex_index in reached_hexes for neighbor in grid.list_hexes_within(hex_index, 1)
            }
            assert reached_hexes == {
                hex_index
                for hex_index in list_hex_indexes(grid)
                if grid.get_distance(start, hex_index) <= step_count
            }
            assert reached_hexes == {start, *grid.list_hexes_within(start, step_count)}


@parametrize_grids
def test_each_edge_faces_the_hex_across_it(grid):
    for hex_index in list_hex_indexes(grid):
        x, y = grid.get_center(hex_index)
        for edge, neighbor in enumerate(grid.list_edge_neighbors(hex_index)):
            (ax, ay), (bx, by) = grid.corner_offsets[edge], grid.corner_offsets[(edge + 1) % 6]
            assert grid.find_hex_at(x + ax + bx, y + ay + by) == neighbor


@parametrize_grids
def test_bounds_enclose_every_corner_tightly(grid):
    centers = [grid.get_center(hex_index) for hex_index in list_hex_indexes(grid)]
    xs, ys = zip(*((x + dx, y + dy) for x, y in centers for dx, dy in grid.corner_offsets), strict=True)
    assert grid.bounds == (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(ALL_GRIDS), st.floats(-150, 150), st.floats(-150, 150))
def test_a_point_belongs_to_the_nearest_center_to_within_a_pixel(grid, x, y):
    min_distance = min(
        math.dist(grid.get_cell_center(col, row), (x, y)) for col in range(-8, 8) for row in range(-8, 8)
    )
    assert math.dist(grid.get_cell_center(*grid.find_nearest_cell(x, y)), (x, y)) == pytest.approx(
        min_distance, abs=1
    )


def test_hex_numbers_count_from_one_and_widen_on_large_maps():
    assert GRID.format_hex_number(GRID.get_hex_index(4, 2)) == "0503"
    assert replace(GRID, columns=120).format_hex_number(119) == "120001"
