import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game import limits
from game.errors import UserError
from game.maps.connectivity import add_stepping_stones, find_choke_points, find_unreachable_stars
from tests.maps.tmx import GRID, GRIDS, build_starmap

WIDE_GRID = replace(GRID, columns=21)


@st.composite
def draw_starmap(draw):
    size = {"columns": draw(st.integers(1, 16)), "rows": draw(st.integers(1, 16))}
    grid = replace(draw(st.sampled_from(list(GRIDS.values()))), first_col=draw(st.integers(-3, 0)), **size)
    hex_indexes = draw(st.sets(st.integers(0, grid.columns * grid.rows - 1), min_size=1, max_size=25))
    return build_starmap(grid, [grid.get_cell(hex_index) for hex_index in sorted(hex_indexes)])


def test_unreachable_stars_are_those_outside_the_largest_component():
    starmap = build_starmap(WIDE_GRID, [(0, 0), (8, 0), (10, 0), (12, 0)])
    assert find_unreachable_stars(starmap, 2) == [0]
    assert find_unreachable_stars(starmap, 8) == []


@settings(derandomize=True, deadline=None, max_examples=40)
@given(draw_starmap())
def test_choke_points_agree_with_networkx(starmap):
    graph = networkx.Graph(starmap.get_lanes(2).edges)
    assert find_choke_points(starmap.get_lanes(2)) == sorted(networkx.articulation_points(graph))


@settings(derandomize=True, deadline=None)
@given(draw_starmap(), st.integers(1, 4))
def test_stepping_stones_join_everything_and_change_nothing_else(starmap, jump_range):
    connected_map = add_stepping_stones(starmap, jump_range)
    assert find_unreachable_stars(connected_map, jump_range) == []
    assert connected_map.stars[: len(starmap.stars)] == starmap.stars
    assert (
        len(connected_map.systems)
        == len({star.name for star in connected_map.stars})
        == len(connected_map.stars)
    )
    assert all(connected_map.grid.contains_cell(star.col, star.row) for star in connected_map.stars)
    assert add_stepping_stones(connected_map, jump_range) is connected_map


@pytest.mark.parametrize(("gap", "expected_count"), [(2, 0), (3, 1), (4, 1), (5, 2), (20, 9)])
def test_a_gap_takes_the_fewest_stones_and_none_touch(gap, expected_count):
    connected_map = add_stepping_stones(build_starmap(WIDE_GRID, [(0, 2), (gap, 2)]), 2)
    assert len(connected_map.stars) == 2 + expected_count
    assert connected_map.get_lanes(1).edges == []


def test_stepping_stones_respect_the_star_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STARS", 5)
    with pytest.raises(UserError, match="limit of 5 stars"):
        add_stepping_stones(build_starmap(WIDE_GRID, [(0, 0), (20, 0)]), 2)
