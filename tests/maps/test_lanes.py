from game.maps.lanes import Lanes
from tests.maps.tmx import GRID

# A diamond from WEST to EAST, TAIL adjacent to EAST, and one unreachable star.
WEST, NORTH, SOUTH, EAST, TAIL, UNREACHABLE = (
    GRID.get_hex_index(*cell) for cell in [(0, 1), (2, 0), (2, 2), (4, 1), (6, 1), (0, 5)]
)
LANES = Lanes(GRID, [WEST, NORTH, SOUTH, EAST, TAIL, UNREACHABLE], 2)


def test_lanes_join_stops_within_the_jump_range_once_each():
    expected = [(WEST, NORTH), (WEST, SOUTH), (NORTH, SOUTH), (NORTH, EAST), (SOUTH, EAST), (EAST, TAIL)]
    assert sorted(LANES.edges) == sorted(tuple(sorted(pair)) for pair in expected)
    assert Lanes(GRID, LANES.adjacency, 1).edges == []


def test_jumps_count_from_the_nearest_start():
    assert LANES.compute_jump_counts([WEST]) == {WEST: 0, NORTH: 1, SOUTH: 1, EAST: 2, TAIL: 3}
    assert LANES.compute_jump_counts([WEST, TAIL])[EAST] == 1


def test_a_route_bypasses_avoided_hexes_only_at_no_extra_cost():
    assert LANES.find_route(WEST, TAIL, avoided_hexes={NORTH}) == [SOUTH, EAST, TAIL]
    assert LANES.find_route(WEST, TAIL, avoided_hexes={SOUTH, EAST}) == [NORTH, EAST, TAIL]


def test_a_route_to_the_start_is_empty_and_to_an_unreachable_star_is_none():
    assert LANES.find_route(WEST, WEST) == []
    assert LANES.find_route(WEST, UNREACHABLE) is None


def test_an_empty_hex_can_be_left_but_not_entered():
    empty_hex = GRID.get_hex_index(6, 3)
    assert LANES.find_route(empty_hex, EAST) == [TAIL, EAST]
    assert LANES.find_route(EAST, empty_hex) is None
