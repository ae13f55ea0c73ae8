import itertools
from statistics import mean

import pytest
import pytmx
from msgspec.structs import replace

from game.errors import UserError
from game.maps.connectivity import find_choke_points, find_unreachable_stars
from game.maps.generator import compute_default_map_size, generate_map, generate_starmap
from game.maps.homes import select_homes
from game.maps.names import generate_unused_names
from game.maps.starmap import Star, Starmap
from game.maps.tiled import load_map, write_map
from tests.maps.tmx import GRIDS, compute_rival_distances, count_nearest_stars


def test_the_seed_determines_the_map():
    assert generate_starmap(20, 13, 4, 7) == generate_starmap(20, 13, 4, 7)
    assert generate_starmap(20, 13, 4, 7).stars != generate_starmap(20, 13, 4, 8).stars


@pytest.mark.parametrize("player_count", [2, 3, 4, 6, 12])
def test_generated_maps_have_arms_and_fair_homes(player_count):
    starmaps = [
        generate_starmap(*compute_default_map_size(player_count), player_count, seed) for seed in range(4)
    ]
    for starmap in starmaps:
        homes = select_homes(starmap, 2, player_count)
        assert [starmap.systems[home].home for home in homes] == list(range(1, player_count + 1))
        assert min(compute_rival_distances(starmap, homes)) >= 4
        assert min(count_nearest_stars(starmap, homes)) >= 0.65 * max(count_nearest_stars(starmap, homes))
        assert len(starmap.get_lanes(2).edges) < 1.45 * len(starmap.stars)
        assert len(starmap.get_lanes(1).edges) < 0.1 * len(starmap.stars)
    assert 9 <= mean(len(starmap.stars) for starmap in starmaps) / player_count <= 13
    assert (
        mean(len(find_choke_points(starmap.get_lanes(2))) / len(starmap.stars) for starmap in starmaps) > 0.1
    )


@pytest.mark.parametrize("jump_range", [1, 2, 3, 5])
@pytest.mark.parametrize(
    ("columns", "rows", "player_count"), [(2, 1, 2), (1, 40, 3), (40, 1, 2), (4, 3, 12), (30, 20, 5)]
)
def test_any_size_is_connected_and_has_its_homes(columns, rows, player_count, jump_range):
    starmap = generate_starmap(columns, rows, player_count, 1, jump_range)
    assert find_unreachable_stars(starmap, jump_range) == []
    assert sum(star.home > 0 for star in starmap.stars) == player_count


def test_density_sets_the_star_count():
    sparse_count, dense_count = (
        len(generate_starmap(40, 30, 2, 1, density=density).stars) for density in (0.02, 0.2)
    )
    assert dense_count > 2 * sparse_count


@pytest.mark.parametrize(
    ("columns", "rows", "player_count", "expected_message"),
    [(501, 5, 2, "500"), (0, 5, 2, "1 to 500"), (9, 9, 13, "12"), (9, 9, 0, "1 to"), (2, 2, 5, "no room")],
)
def test_an_invalid_size_or_player_count_is_rejected(columns, rows, player_count, expected_message):
    with pytest.raises(UserError, match=expected_message):
        generate_starmap(columns, rows, player_count, 1)


def test_names_never_run_out_or_repeat():
    names = list(itertools.islice(generate_unused_names({"vega", "sol 2"}), 2000))
    assert len(set(names)) == 2000
    assert {"Sol", "Vega 2", "Sol 3"} <= set(names)
    assert not {"Vega", "Sol 2"} & set(names)


def test_a_generated_map_round_trips_and_plain_pytmx_reads_it(tmp_path):
    loaded_map = generate_map(14, 9, 2, 5)
    write_map(tmp_path / "new.tmx", loaded_map.starmap, 5)
    assert load_map(tmp_path / "new.tmx") == loaded_map
    assert loaded_map.warnings == ()
    assert len(pytmx.TiledMap(str(tmp_path / "new.tmx")).get_layer_by_name("Stars")) == len(
        loaded_map.starmap.stars
    )


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_any_starmap_can_be_written_even_one_that_starts_below_zero(tmp_path, grid):
    stars = Star('<Ä & "b">', -3, -1, 1, 0, "#ff0000"), Star("Two", -2, 0, 2, 90, "red"), Star("Three", 3, 4)
    original_starmap = Starmap("A & B", replace(grid, first_col=-3, first_row=-1), stars, "One\nTwo")
    write_map(tmp_path / "new.tmx", original_starmap, 1)
    reloaded_starmap = load_map(tmp_path / "new.tmx").starmap
    assert (reloaded_starmap.name, reloaded_starmap.description) == (
        original_starmap.name,
        original_starmap.description,
    )
    assert reloaded_starmap.stars == tuple(
        replace(star, col=star.col + 3, row=star.row + 1) for star in stars
    )
    assert all(
        reloaded_starmap.grid.get_distance(0, hex_index) == original_starmap.grid.get_distance(0, hex_index)
        for hex_index in range(42)
    )


def test_writing_shares_our_tilesets_but_never_replaces_a_changed_one(tmp_path):
    starmap = generate_starmap(6, 6, 2, 1)
    write_map(tmp_path / "a.tmx", starmap, 1)
    write_map(tmp_path / "b.tmx", starmap, 1)
    assert not (tmp_path / "hexreach-tiles-2").exists()
    art = load_map(tmp_path / "a.tmx").art
    (tmp_path / "hexreach-tiles/space.png").write_bytes(b"my own")
    write_map(tmp_path / "c.tmx", starmap, 1)
    assert (tmp_path / "hexreach-tiles/space.png").read_bytes() == b"my own"
    assert load_map(tmp_path / "c.tmx").art == art


def test_an_unwritable_path_is_rejected(tmp_path):
    with pytest.raises(UserError, match="cannot be written"):
        write_map(tmp_path / "gone/new.tmx", generate_starmap(6, 6, 2, 1), 1)


@pytest.mark.parametrize("jump_range", [1, 3, 6])
def test_the_default_size_gives_enough_stars_at_any_jump_range(jump_range):
    assert 35 <= len(generate_starmap(*compute_default_map_size(5, jump_range), 5, 1, jump_range).stars) <= 80
