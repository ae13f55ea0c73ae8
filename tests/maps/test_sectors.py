"""Sector maps: reading them from Tiled files, generating them, and editing them."""

from collections import Counter

import pytest

from game.maps.generator import compute_default_map_size, generate_starmap
from game.maps.homes import select_homes
from game.maps.lanes import BY_SECTOR
from game.maps.loader import open_map
from game.maps.planets import assign_planet_classes, assign_starting_planets
from game.maps.revision import MapRevision
from game.maps.shipped import list_shipped_maps
from game.maps.tiled import write_map
from tests.maps import tmx
from tests.maps.tmx import GRID, build_element, build_object_layer, build_properties, build_star

STAR_ROW = (
    build_star("Aster", 0, 2, build_properties(planet="a")),
    build_star("Birch", 3, 2),
    build_star("Cedar", 6, 2),
)


def load_sector_map(directory, *objects):
    return open_map(tmx.write_tmx(directory, build_object_layer(*objects)), BY_SECTOR).starmap


def get_borders(starmap):
    """Return each pair of adjacent sectors as the sorted initials of their names."""
    return {
        "".join(sorted(starmap.get_hex_name(hex_index)[0] for hex_index in pair))
        for pair in starmap.sectors.edges
    }


def test_each_hex_goes_to_the_nearest_planet_and_sectors_that_share_an_edge_adjoin(tmp_path):
    starmap = load_sector_map(tmp_path, *STAR_ROW)
    assert get_borders(starmap) == {"AB", "BC"}
    assert starmap.get_hex_name(starmap.sectors.get_sector_at(1, 2)) == "Aster"
    assert [star.planet for star in starmap.stars] == ["A", "", ""]


def test_a_link_joins_sectors_with_no_edge_in_common(tmp_path):
    x, y = GRID.get_cell_center(0, 0)
    end_x, _ = GRID.get_cell_center(6, 0)
    link = build_element(
        "object", build_element("polyline", points=f"0,0 {end_x - x},0"), id=9, type="link", x=x, y=y
    )
    assert get_borders(load_sector_map(tmp_path, *STAR_ROW, link)) == {"AB", "BC", "AC"}


def test_a_void_and_an_empty_outline_are_sectors_but_no_planets(tmp_path):
    sector_strip = build_element("object", id=9, type="sector", x=135, y=-20, width=30, height=400)
    starmap = load_sector_map(
        tmp_path, STAR_ROW[0], build_star("Gulf", 2, 2, type="void"), sector_strip, STAR_ROW[2]
    )
    assert len(starmap.stars) == 2
    assert get_borders(starmap) == {"AG", "DG", "CD"}


def test_terrain_is_a_property_or_an_object(tmp_path):
    objects = (
        STAR_ROW[0],
        build_star("Birch", 3, 2, build_properties(terrain="Cloud")),
        STAR_ROW[2],
        build_star("", 6, 4, type="asteroids"),
    )
    starmap = load_sector_map(tmp_path, *objects)
    terrain_by_name = {
        starmap.get_hex_name(hex_index): kind for hex_index, kind in starmap.sectors.terrain_by_sector.items()
    }
    assert terrain_by_name == {"Birch": "cloud", "Cedar": "asteroids"}


def assert_generation_rules(starmap, player_count):
    starting_planets = assign_starting_planets(starmap, select_homes(starmap, BY_SECTOR, player_count))
    planet_classes = assign_planet_classes(starmap, starting_planets)
    adjacency = starmap.sectors.adjacency
    owners = {
        hex_index: seat for seat, planet_hexes in enumerate(starting_planets) for hex_index in planet_hexes
    }
    assert all(
        [planet_classes[hex_index] for hex_index in planet_hexes] == ["A", "B", "B"]
        for planet_hexes in starting_planets
    )
    neutral_counts = Counter(
        planet for hex_index, planet in planet_classes.items() if hex_index not in owners
    )
    assert neutral_counts["A"] == player_count // 2
    assert neutral_counts["B"] >= 2 * player_count
    assert len(planet_classes) % 2
    assert all(len(neighbors) >= 2 for neighbors in adjacency.values())
    assert all(
        owners.get(neighbor, seat) == seat
        for hex_index, seat in owners.items()
        for neighbor in adjacency[hex_index]
    )
    assert len({star.name[0] for star in starmap.stars}) == min(26, len(planet_classes))


@pytest.mark.parametrize("player_count", range(2, 9))
@pytest.mark.parametrize("seed", range(3))
def test_generated_maps_satisfy_the_generation_rules_and_round_trip(tmp_path, player_count, seed):
    starmap = generate_starmap(
        *compute_default_map_size(player_count, BY_SECTOR), player_count, seed, BY_SECTOR
    )
    assert_generation_rules(starmap, player_count)
    write_map(tmp_path / "rolled.tmx", starmap, seed)
    assert open_map(tmp_path / "rolled.tmx", BY_SECTOR).starmap == starmap


def test_shipped_maps_satisfy_the_generation_rules():
    assert [entry.home_count for entry in list_shipped_maps(BY_SECTOR)] == [2, 4, 6]
    for entry in list_shipped_maps(BY_SECTOR):
        assert_generation_rules(open_map(entry.path, BY_SECTOR).starmap, entry.home_count)


def test_classes_voids_and_links_are_saved_into_an_existing_file(tmp_path):
    path = tmx.write_tmx(tmp_path, build_object_layer(*STAR_ROW))
    aster, birch, cedar = (GRID.get_hex_index(col, 2) for col in (0, 3, 6))
    revision = (
        MapRevision.from_file(path)
        .set_planet_class(cedar, "A")
        .toggle_link(aster, cedar)
        .set_planet_class(birch, "")
    )
    revision = revision.set_star_field(cedar, "terrain", "asteroids")
    revision.save_map(path)
    assert open_map(path, BY_SECTOR).starmap == revision.starmap
    assert get_borders(revision.starmap) == {"AV", "CV", "AC"}
