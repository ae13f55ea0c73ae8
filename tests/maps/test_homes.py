import pytest
from msgspec.structs import replace

from game.errors import UserError
from game.maps.homes import select_homes
from tests.maps.tmx import GRID, build_starmap, compute_rival_distances, count_nearest_stars

LARGE_GRID = replace(GRID, columns=21, rows=21)
# 24 stars on the perimeter of a square, each two hexes from the next.
RING = [(col, row) for col in range(0, 13, 2) for row in range(0, 13, 2) if {col, row} & {0, 12}]
LINE = [(col, 0) for col in range(0, 21, 2)]


def test_marked_homes_come_first_in_their_order():
    starmap = build_starmap(LARGE_GRID, LINE, homes=[(8, 0), (2, 0), (4, 0)])
    assert select_homes(starmap, 2, 2) == [8, 2]
    assert select_homes(starmap, 2, 4)[:3] == [8, 2, 4]


@pytest.mark.parametrize("player_count", [2, 3, 4])
def test_homes_share_a_ring_evenly(player_count):
    starmap = build_starmap(LARGE_GRID, RING)
    homes = select_homes(starmap, 2, player_count)
    assert max(count_nearest_stars(starmap, homes)) - min(count_nearest_stars(starmap, homes)) <= 1
    assert min(compute_rival_distances(starmap, homes)) >= 20 // player_count


def test_a_missing_home_mirrors_the_marked_one():
    assert select_homes(build_starmap(LARGE_GRID, LINE, homes=[(2, 0)]), 2, 2) == [2, 18]


def test_an_unreachable_star_is_a_home_only_when_no_other_remains():
    starmap = build_starmap(LARGE_GRID, [*LINE[:4], (20, 20)])
    assert LARGE_GRID.get_hex_index(20, 20) not in select_homes(starmap, 2, 4)
    assert sorted(select_homes(starmap, 2, 5)) == sorted(starmap.systems)


def test_the_order_of_the_stars_in_the_file_does_not_matter():
    assert select_homes(build_starmap(LARGE_GRID, RING), 2, 5) == select_homes(
        build_starmap(LARGE_GRID, RING[::-1]), 2, 5
    )


def test_one_empire_is_accepted_and_more_empires_than_stars_are_rejected():
    starmap = build_starmap(LARGE_GRID, LINE[:2])
    assert len(select_homes(starmap, 2, 1)) == 1
    with pytest.raises(UserError, match="2 stars, too few for 3"):
        select_homes(starmap, 2, 3)
