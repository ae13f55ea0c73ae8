from pathlib import Path

import pytest

from game.errors import UserError
from game.maps.connectivity import find_choke_points
from game.maps.homes import select_homes
from game.maps.shipped import find_default_map, list_shipped_maps, resolve_map_path
from game.maps.tiled import load_map
from tests.maps.tmx import compute_rival_distances, count_nearest_stars
from tools.make_maps import write_shipped_maps

parametrize_shipped_maps = pytest.mark.parametrize("entry", list_shipped_maps(), ids=lambda entry: entry.key)


def test_the_list_and_the_default_for_each_number_of_players():
    assert [entry.home_count for entry in list_shipped_maps()] == [2, 3, 4, 6, 12]
    assert [find_default_map(player_count).stem for player_count in (2, 3, 4, 6, 12)] == [
        "duel",
        "three",
        "four",
        "six",
        "large",
    ]
    assert find_default_map(5) is find_default_map(7) is find_default_map(3, jump_range=1) is None


@parametrize_shipped_maps
def test_a_shipped_map_is_clean_and_has_loops_arms_and_choke_points(entry):
    loaded_map = load_map(entry.path)
    starmap = loaded_map.starmap
    lanes = starmap.get_lanes(2)
    assert (starmap.name, loaded_map.warnings) == (entry.title, ())
    assert len(starmap.stars) < len(lanes.edges) < 1.4 * len(starmap.stars)
    assert any(len(neighbors) == 1 for neighbors in lanes.adjacency.values())
    assert len(find_choke_points(starmap.get_lanes(2))) >= 0.15 * len(starmap.stars)
    assert starmap.get_lanes(1).edges == []
    assert 1.2 < starmap.grid.bounds[2] / starmap.grid.bounds[3] < 1.5


@parametrize_shipped_maps
def test_a_shipped_maps_homes_are_fair(entry):
    starmap = load_map(entry.path).starmap
    homes = select_homes(starmap, 2, entry.home_count)
    assert max(count_nearest_stars(starmap, homes)) - min(count_nearest_stars(starmap, homes)) <= 1
    assert len(set(compute_rival_distances(starmap, homes))) == 1
    assert len({len(starmap.get_lanes(2).adjacency[home]) for home in homes}) == 1


def test_the_shipped_maps_match_the_output_of_make_maps(tmp_path):
    write_shipped_maps(tmp_path)
    for entry in list_shipped_maps():
        generated_map, shipped_map = load_map(tmp_path / entry.path.name), load_map(entry.path)
        # The image bytes depend on the zlib build, so they are not compared.
        assert (generated_map.starmap, generated_map.art.layers) == (
            shipped_map.starmap,
            shipped_map.art.layers,
        )


def test_a_map_is_named_by_key_or_by_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert resolve_map_path("Duel") == resolve_map_path("the narrows") == find_default_map(2)
    assert resolve_map_path("duel.tmx") == Path("duel.tmx")
    Path("six").touch()
    assert resolve_map_path("six") == Path("six")
    with pytest.raises(UserError, match="duel, three"):
        resolve_map_path("dual")
