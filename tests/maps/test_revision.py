"""Editing a `MapRevision`, and saving it into a user's existing Tiled file."""

from contextlib import suppress
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import UserError
from game.maps.generator import generate_starmap
from game.maps.homes import compute_home_metrics
from game.maps.revision import MapRevision
from game.maps.shipped import BLANK_MAP_PATH, find_default_map
from game.maps.tiled import load_map, write_map
from tests.corruption import FUZZ_SETTINGS, corrupt_bytes
from tests.maps import tmx
from tests.maps.tmj import export_with_tiled, requires_tiled
from tests.maps.tmx import (
    ART_GID,
    FLIP_X,
    GRID,
    GRIDS,
    STAR_GID,
    build_element,
    build_object_layer,
    build_properties,
    build_star,
    build_tile_layer,
)

PAINTED_GIDS = {
    (0, 0): STAR_GID,
    (1, 1): ART_GID,
    (2, 2): STAR_GID | FLIP_X,
    (3, 3): ART_GID | FLIP_X,
    (4, 4): STAR_GID,
}
NOTES_LAYER = build_object_layer(
    build_element(
        "object", build_element("text", "Here be pirates"), build_properties(lore="a\nb"), id=70, x=3, y=4
    ),
    name="Notes",
    id=9,
)


def write_template_map(directory):
    (directory / "sky.tsx").write_text(
        tmx.build_tileset(build_element("tile", build_properties(yield_=60), id=1, type="star"))
    )
    template_object = build_element(
        "object", build_properties(Color="red"), gid=STAR_GID, width=24, height=24
    )
    (directory / "star.tx").write_text(
        build_element("template", build_element("tileset", firstgid=1, source="sky.tsx"), template_object)
    )
    stars = (
        build_element("object", id=object_id, template="star.tx", x=10 + 60 * object_id, y=40)
        for object_id in (1, 2)
    )
    group = build_element("group", build_object_layer(*stars, offsetx=-6), offsety=30)
    return tmx.write_tmx(
        directory,
        build_tile_layer({(1, 1): ART_GID}),
        group,
        NOTES_LAYER,
        tileset_xml=build_element("tileset", firstgid=1, source="sky.tsx"),
    )


def write_generated_map(directory):
    write_map(directory / "sky.tmx", generate_starmap(9, 7, 2, 5), 5)
    return directory / "sky.tmx"


def build_named_star_layer(grid=GRID):
    duplicate_stars = (
        build_star("Sol", col, 2, build_properties(Home=1), grid=grid, id=col) for col in (2, 5)
    )
    return build_object_layer(*duplicate_stars, build_star("Unseen", 6, 5, grid=grid, visible=0, id=8))


MAP_WRITERS = {
    **{
        f"painted {data_format}": lambda directory, data_format=data_format: tmx.write_tmx(
            directory, build_tile_layer(PAINTED_GIDS, data_format), NOTES_LAYER
        )
        for data_format in ("csv", "xml", "", "zlib", "gzip", "zstd")
    },
    **{
        f"objects {key}": lambda directory, grid=grid: tmx.write_tmx(
            directory, build_tile_layer(PAINTED_GIDS), build_named_star_layer(grid), NOTES_LAYER, grid=grid
        )
        for key, grid in GRIDS.items()
    },
    "infinite": lambda directory: tmx.write_tmx(
        directory,
        tmx.build_chunked_layer(
            (-4, -2, [ART_GID, STAR_GID, 0, STAR_GID]), (2, 2, [STAR_GID, 0, 0, ART_GID])
        ),
        NOTES_LAYER,
        infinite=1,
    ),
    "templates": write_template_map,
    "written here": write_generated_map,
}
parametrize_map_files = pytest.mark.parametrize("write_map_file", MAP_WRITERS.values(), ids=MAP_WRITERS)


def apply_random_edits(revision, rng, edit_count=8):
    for _ in range(edit_count):
        hex_index = rng.choice(list(revision.starmap.systems))
        grid = revision.starmap.grid
        target_hex = rng.randrange(grid.columns * grid.rows)
        candidate_edits = [
            (revision.add_site, target_hex),
            (revision.move_site, hex_index, target_hex),
            (revision.rename_site, hex_index, rng.choice(("Ærø", 'A <b> & "c"', "Vega"))),
            (revision.set_yield, hex_index, rng.choice((None, 0, 120))),
            (revision.set_homes, rng.sample(list(revision.starmap.systems), rng.randrange(2))),
            (revision.add_stepping_stones, 3),
            (revision.toggle_dust, target_hex),
        ]
        if len(revision.starmap.stars) > 1:
            candidate_edits.append((revision.remove_site, hex_index))
        edit, *arguments = rng.choice(candidate_edits)
        with suppress(UserError):
            revision = edit(*arguments)
    return revision


@parametrize_map_files
def test_saving_changes_the_stars_and_nothing_else(tmp_path, write_map_file):
    for seed in range(6):
        art = load_map(path := write_map_file(tmp_path)).art
        notes = [*map(ElementTree.tostring, ElementTree.parse(path).iterfind("objectgroup[@name='Notes']"))]
        revision = MapRevision.from_file(path)
        rng = Random(seed)
        for _ in range(2):
            revision = apply_random_edits(revision, rng)
            revision.save_map(path)
            loaded_map = load_map(path)
            tree = ElementTree.parse(path)
            assert set(loaded_map.starmap.stars) == set(revision.starmap.stars)
            assert revision.is_saved
            assert loaded_map.art == art
            assert [*map(ElementTree.tostring, tree.iterfind("objectgroup[@name='Notes']"))] == notes
            object_ids = [element.get("id") for element in tree.iter("object")]
            assert len(object_ids) == len(set(object_ids))


def test_a_map_saved_in_another_directory_still_finds_its_tilesets_and_templates(tmp_path):
    original_map = load_map(path := write_template_map(tmp_path))
    (tmp_path / "far").mkdir()
    MapRevision.from_file(path).set_title("Far").save_map(copy_path := tmp_path / "far" / "copy.tmx")
    copied_map = load_map(copy_path)
    assert (copied_map.starmap.name, copied_map.starmap.stars, copied_map.art) == (
        "Far",
        original_map.starmap.stars,
        original_map.art,
    )


def test_saving_never_overwrites_another_file_or_an_externally_changed_file(tmp_path):
    path = tmx.write_tmx(tmp_path, build_tile_layer(PAINTED_GIDS))
    revision = MapRevision.from_file(path).add_site(GRID.get_hex_index(6, 0))
    (other_path := tmp_path / "other.tmx").write_text("precious")
    changed_bytes = tmx.write_tmx(tmp_path, build_tile_layer(PAINTED_GIDS), NOTES_LAYER).read_bytes()
    for target, expected_message in (
        (other_path, "is not written over"),
        (path, "changed by another program"),
    ):
        with pytest.raises(UserError, match=expected_message):
            revision.save_map(target)
    assert (other_path.read_text(), path.read_bytes(), revision.is_saved) == (
        "precious",
        changed_bytes,
        False,
    )


def test_a_shipped_map_or_the_blank_template_is_saved_as_a_new_file(tmp_path):
    assert MapRevision.from_file(find_default_map(2)).document.path is None
    MapRevision.from_file(BLANK_MAP_PATH).add_site(0).save_map(tmp_path / "mine.tmx")
    assert len(load_map(tmp_path / "mine.tmx").starmap.stars) == 1


@pytest.mark.parametrize("seed", range(3))
def test_home_metrics_match_the_reference_star_shares_and_rival_distances(seed):
    revision = MapRevision.from_starmap(generate_starmap(20, 13, 3 + seed, seed), seed)
    home_metrics, nearest_home_by_star = compute_home_metrics(
        revision.starmap.get_lanes(2), revision.homes, revision.starmap.systems
    )
    assert [metrics.star_share for metrics in home_metrics] == pytest.approx(
        tmx.count_nearest_stars(revision.starmap, revision.homes)
    )
    assert [metrics.rival_distance for metrics in home_metrics] == tmx.compute_rival_distances(
        revision.starmap, revision.homes
    )
    assert [nearest_home_by_star[home] for home in revision.homes] == list(range(3 + seed))


@requires_tiled
@parametrize_map_files
def test_a_saved_map_is_unchanged_by_a_tiled_export(tmp_path, write_map_file):
    path = write_map_file(tmp_path)
    apply_random_edits(MapRevision.from_file(path), Random(1)).set_title("Ours").save_map(path)
    exported_path = export_with_tiled(path, tmp_path / "again.tmx")
    saved_map, exported_map = load_map(path), load_map(exported_path)
    assert (exported_map.starmap, exported_map.art) == (
        saved_map.starmap,
        saved_map.art,
    )
    assert exported_path.read_bytes() != path.read_bytes()


@pytest.mark.parametrize("kind", ["painted zlib", "painted zstd", "objects y-odd", "infinite", "templates"])
@FUZZ_SETTINGS
@given(data=st.data())
def test_a_corrupted_map_tileset_or_template_is_edited_or_rejected(tmp_path_factory, kind, data):
    path = MAP_WRITERS[kind](tmp_path_factory.mktemp("damaged"))
    corrupted_name = data.draw(
        st.sampled_from(sorted(corrupted_path.name for corrupted_path in path.parent.glob("*.t*x")))
    )
    (corrupted_path := path.with_name(corrupted_name)).write_bytes(
        data.draw(corrupt_bytes(corrupted_path.read_bytes()))
    )
    original_bytes = path.read_bytes()
    try:
        load_map(path)
        revision = apply_random_edits(MapRevision.from_file(path), Random(1), 3)
        revision.save_map(path)
    except UserError as error:
        assert "sky.tmx" in str(error)
        assert path.read_bytes() == original_bytes
    else:
        assert set(load_map(path).starmap.stars) == set(revision.starmap.stars)


def test_comments_urls_and_the_file_mode_are_preserved(tmp_path):
    url_properties = build_element(
        "properties", build_element("property", name="site", type="file", value="https://example.org/a")
    )
    (path := tmx.write_tmx(tmp_path, url_properties, "<!-- by us -->", build_named_star_layer())).chmod(0o640)
    expected_mode = path.stat().st_mode  # Windows keeps only the read-only bit of 0o640
    revision = MapRevision.from_file(path).add_site(0)
    revision.save_map(path)
    assert path.stat().st_mode == expected_mode
    path.chmod(0o440)
    with pytest.raises(UserError, match="read-only"):
        revision.save_map(path)
    (tmp_path / "far").mkdir()
    revision.save_map(copy_path := tmp_path / "far" / "copy.tmx")
    assert all(
        fragment in copy_path.read_text() for fragment in ("<!-- by us -->", '"https://example.org/a"')
    )
    assert copy_path.read_text().count('value="1"') == 2


def test_dust_is_added_to_a_tiled_file_and_cleared_from_it_whether_painted_or_placed(tmp_path):
    tileset_xml = tmx.build_tileset(
        build_element("tile", id=ART_GID - 1, type="cloud"),
        build_element("tile", id=STAR_GID - 1, type="star"),
        firstgid=1,
    )
    layer = build_tile_layer({(0, 0): STAR_GID, (1, 1): ART_GID, (3, 3): ART_GID})
    path = tmx.write_tmx(tmp_path, layer, NOTES_LAYER, tileset_xml=tileset_xml)
    get_hex_index = GRID.get_hex_index
    revision = MapRevision.from_file(path)
    for cell in ((1, 1), (2, 4), (5, 4)):
        revision = revision.toggle_dust(get_hex_index(*cell))
    revision.save_map(path)
    MapRevision.from_file(path).toggle_dust(get_hex_index(2, 4)).save_map(path)
    assert load_map(path).starmap.painted == (("cloud", (get_hex_index(3, 3), get_hex_index(5, 4))),)
    assert "Here be pirates" in path.read_text()
