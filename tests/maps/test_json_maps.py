"""Reading and saving Tiled's JSON maps, tilesets and templates."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import UserError
from game.maps.loader import is_map_file, open_map
from game.maps.revision import MapRevision
from game.maps.tiled import load_map
from tests.corruption import FUZZ_SETTINGS, corrupt_bytes
from tests.maps import tmj, tmx
from tests.maps.test_revision import apply_random_edits, parametrize_map_files
from tests.maps.tmj import build_layer, build_map, export_with_tiled, requires_tiled
from tests.maps.tmx import ART_GID, GRID, STAR_GID, build_element


def read_json(path):
    return json.loads(path.read_bytes())


def set_value(document, key_path, value):
    *parent_keys, last_key = key_path
    for key in parent_keys:
        document = document[key]
    document[last_key] = value


def list_key_paths(value, prefix=()):
    """Yield the key path of each value nested in `value`, limited to the first three items of a list."""
    if isinstance(value, dict):
        items = value.items()
    elif isinstance(value, list):
        items = enumerate(value[:3])
    else:
        return
    for key, child in items:
        yield (*prefix, key)
        yield from list_key_paths(child, (*prefix, key))


@pytest.mark.parametrize("name", ["sky.tmj", "SKY.JSON", "sky.txt", "sky.tmx"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_map_is_detected_by_content(tmp_path, name, encoding):
    path = tmj.write_map(tmp_path, name=name)
    path.write_bytes(path.read_text().encode(encoding))
    assert is_map_file(path)
    starmap = open_map(path).starmap
    painted_star, sol, vega = starmap.stars
    assert (painted_star.col, painted_star.row, painted_star.fixed_yield) == (5, 4, 60)
    assert (sol.name, sol.col, sol.row, sol.home) == ("Sol", 1, 1, 1)
    assert (vega.name, vega.col, vega.row, vega.colour) == ("Vega", 3, 2, "#ff0000")
    assert starmap.name == "Club Map"


def test_image_layer_keeps_its_offset_and_repetition(tmp_path):
    layer = load_map(tmj.write_map(tmp_path)).art.layers[-1]
    assert (layer.stamps[0].x, layer.repeat_x, layer.repeat_y) == (5.5, True, False)


def test_ship_builder_json_is_not_a_map_and_a_truncated_map_is(tmp_path):
    ship = {"name": '"tilewidth": 1', "orientation": "alpha", "systems": [{"name": "bay", "type": "cargo"}]}
    assert not is_map_file(tmj.write_map(tmp_path, ship, "ship.json"))
    path = tmj.write_map(tmp_path, name="map.json")
    path.write_bytes(path.read_bytes()[:300])
    assert is_map_file(path)
    with pytest.raises(UserError, match=r"map\.json is broken at line \d+"):
        open_map(path)


@requires_tiled
@parametrize_map_files
def test_json_exported_by_tiled_equals_its_xml(tmp_path, write_map_file):
    # Both go through Tiled, which regroups the chunks of an infinite map.
    source = write_map_file(tmp_path)
    expected = load_map(export_with_tiled(source, tmp_path / "copy.tmx"))
    assert load_map(export_with_tiled(source, tmp_path / "copy.tmj")) == expected


@requires_tiled
def test_xml_exported_by_tiled_equals_its_json(tmp_path):
    document = build_map()
    # Tiled 1.8.2 drops repeatx from JSON.
    del document["layers"][2]["repeatx"]
    path = tmj.write_map(tmp_path, document)
    assert load_map(export_with_tiled(path, tmp_path / "sky.tmx")) == load_map(path)


@pytest.mark.parametrize("map_suffix", [".tmx", ".tmj"])
@pytest.mark.parametrize("tileset_name", ["sky.tsx", "sky.tsj", "sky.json"])
@pytest.mark.parametrize("template_name", ["star.tx", "star.tj"])
def test_formats_mix_freely(tmp_path, map_suffix, tileset_name, template_name):
    (parts_directory := tmp_path / "parts").mkdir()
    tmx.write_tmx(parts_directory)
    reference = {"firstgid": 5, "source": tileset_name}
    template_object = {"gid": 6, "width": 24, "height": 24}
    (parts_directory / tileset_name).write_text(
        tmx.build_tileset(build_element("tile", tmx.build_properties(yield_=60), id=1, type="star"))
        if tileset_name.endswith("x")
        else json.dumps({"type": "tileset", **tmj.build_tileset()})
    )
    (parts_directory / template_name).write_text(
        build_element(
            "template",
            build_element("tileset", **reference),
            build_element("object", **template_object, name="Sol"),
        )
        if template_name.endswith("x")
        else json.dumps(
            {"type": "template", "tileset": reference, "object": {**template_object, "name": "Sol"}}
        )
    )
    tileset = {"firstgid": 1, "source": f"parts/{tileset_name}"}
    instance = {"id": 1, "template": f"parts/{template_name}", "name": "", "gid": 0, "x": 68, "y": 102}
    art = {"id": 2, "gid": ART_GID, "x": 0, "y": 30}
    if map_suffix == ".tmx":
        layer = tmx.build_object_layer(build_element("object", **instance), build_element("object", **art))
        path = tmx.write_tmx(tmp_path, layer, tileset_xml=build_element("tileset", **tileset))
    else:
        layer = build_layer("objectgroup", "Things", objects=[instance, art])
        path = tmj.write_map(tmp_path, build_map() | {"tilesets": [tileset], "layers": [layer]})
    loaded_map = load_map(path)
    [star] = loaded_map.starmap.stars
    assert (star.name, star.col, star.row, star.fixed_yield) == ("Sol", 2, 2, 60)
    assert loaded_map.art.images[0].file == (parts_directory / "sheet.png").read_bytes()


def test_format_before_tiled_1_2_is_read(tmp_path):
    expected = load_map(tmj.write_map(tmp_path))
    document = build_map()
    del document["type"]
    document["properties"] = {"title": "Club Map"}
    document["layers"][1]["objects"][0] |= {"properties": {"home": 1}, "propertytypes": {"home": "int"}}
    document["tilesets"][0] |= {
        "tiles": {"1": {"type": "star"}},
        "tileproperties": {"1": {"yield": 60}},
    }
    assert load_map(tmj.write_map(tmp_path, document)) == expected


@pytest.mark.parametrize(
    ("key_path", "value", "expected_message"),
    [
        (("layers",), {}, '"layers" .*not an array'),
        (("layers", 0, "type"), "tiles", '"type" of the layer "Paint"'),
        (("layers", 0, "data", 3), None, "Paint.*broken"),
        (("layers", 0, "data"), [STAR_GID], "Paint.*too few"),
        (("layers", 1, "objects", 0, "x"), None, 'Sol.*x="null"'),
        (("layers", 1, "objects", 0, "x"), [1], 'Sol.*x="\\[1\\]"'),
        (("layers", 1, "objects", 0, "polygon"), [{"x": 1}], "Sol.*points"),
        (("layers", 1, "objects", 0, "properties", 0, "value"), True, 'Sol.*home "true"'),
        (("properties", 0, "value"), "A\ud800", "U\\+D800"),
        (("tilesets", 0, "image"), "a\0.png", "U\\+0000"),
        (("tilesets", 0, "source"), "lost.tsj", "no tileset file.*lost.tsj"),
        (("orientation",), "orthogonal", "not hexagonal"),
    ],
)
def test_invalid_value_is_rejected_by_name(tmp_path, key_path, value, expected_message):
    set_value(document := build_map(), key_path, value)
    with pytest.raises(UserError, match=f"sky.tmj.*{expected_message}"):
        load_map(tmj.write_map(tmp_path, document))


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b'{\n"name": "\xc6r\xf8"}', "not valid utf-8 at line 2"),
        (b"[]", "other JSON data"),
        (b'{"layers": [' + b'{"type": "group", "layers": [' * 5000 + b"]}" * 5001, "nested too deeply"),
        (b'{"width": ' + b"9" * 5000 + b"}", "too many digits"),
    ],
    ids=["encoding", "array", "depth", "digits"],
)
def test_unparsable_file_is_rejected(tmp_path, content, expected_message):
    (path := tmp_path / "odd.tmj").write_bytes(content)
    with pytest.raises(UserError, match=f"odd.tmj .*{expected_message}"):
        load_map(path)


def assert_edit_saves_or_is_rejected(path):
    original_bytes = path.read_bytes()
    try:
        load_map(path)
        revision = apply_random_edits(MapRevision.from_file(path), Random(1), 3)
        revision.save_map(path)
    except UserError as error:
        assert path.name in str(error)
        assert path.read_bytes() == original_bytes
    else:
        assert set(load_map(path).starmap.stars) == set(revision.starmap.stars)


@pytest.mark.parametrize("value", [None, "x", 1.5, True, [], [{}], {"x": 1}], ids=repr)
def test_wrong_type_at_any_key_never_crashes(tmp_path, value):
    path = tmj.write_map(tmp_path)
    for key_path in list_key_paths(build_map()):
        set_value(document := build_map(), key_path, value)
        path.write_text(json.dumps(document))
        assert_edit_saves_or_is_rejected(path)


@FUZZ_SETTINGS
@given(data=st.data())
def test_corrupted_bytes_never_crash(tmp_path_factory, data):
    path = tmj.write_map(tmp_path_factory.mktemp("corrupted"))
    path.write_bytes(data.draw(corrupt_bytes(path.read_bytes())))
    assert_edit_saves_or_is_rejected(path)


def test_saving_changes_only_the_edited_values(tmp_path):
    path = tmj.write_map(tmp_path)
    sol = GRID.get_hex_index(1, 1)
    revision = (
        MapRevision.from_file(path)
        .remove_site(GRID.get_hex_index(5, 4))
        .rename_site(sol, "Terra")
        .set_yield(sol, 7)
    )
    revision.move_site(GRID.get_hex_index(3, 2), GRID.get_hex_index(3, 3)).save_map(path)
    expected = build_map()
    expected["layers"][0]["data"][GRID.get_hex_index(5, 4)] = 0
    terra, vega, _ = expected["layers"][1]["objects"]
    terra["name"] = "Terra"
    terra["properties"].append(tmj.build_property("yield", 7, "int"))
    vega["y"] = int(vega["y"]) + GRID.tile_height
    assert read_json(path) == expected
    assert list(read_json(path)) == list(expected)


def test_saving_in_another_directory_rebases_every_path(tmp_path):
    document = build_map()
    notes = [tmj.build_property("notes", "notes.txt", "file")]
    document["tilesets"][0]["wangsets"] = [{"colors": [{"properties": notes}], "wangtiles": [{"tileid": 0}]}]
    document["tilesets"][0]["tiles"][0]["objectgroup"] = {"objects": [{"id": 1, "properties": notes}]}
    path = tmj.write_map(tmp_path, document)
    (tmp_path / "far").mkdir()
    MapRevision.from_file(path).save_map(copy_path := tmp_path / "far" / "copy.json")
    expected_text = json.dumps(document).replace("sheet.png", "../sheet.png")
    assert read_json(copy_path) == json.loads(expected_text.replace("notes.txt", "../notes.txt"))


def test_format_is_never_saved_under_the_other_formats_suffix(tmp_path):
    json_revision = MapRevision.from_file(tmj.write_map(tmp_path))
    xml_revision = MapRevision.from_file(tmx.write_tmx(tmp_path, tmx.build_tile_layer({(0, 0): STAR_GID})))
    for revision, name, expected_message in (
        (json_revision, "copy.tmx", "JSON.*with .tmj or .json"),
        (xml_revision, "copy.tmj", "XML.*with .tmx"),
        (MapRevision.from_starmap(xml_revision.starmap, 0), "copy.json", "XML.*with .tmx"),
    ):
        with pytest.raises(UserError, match=expected_message):
            revision.save_map(tmp_path / name)
        assert not (tmp_path / name).exists()


@requires_tiled
@parametrize_map_files
def test_tiled_reads_a_saved_json_map_as_the_game_does(tmp_path, write_map_file):
    path = export_with_tiled(write_map_file(tmp_path), tmp_path / "sky.tmj")
    original_art = load_map(path).art
    revision = apply_random_edits(MapRevision.from_file(path), Random(1), 12).set_title("Ours")
    revision.save_map(path)
    saved_map = load_map(path)
    assert set(saved_map.starmap.stars) == set(revision.starmap.stars)
    assert saved_map.art == original_art
    exported_map = load_map(export_with_tiled(path, tmp_path / "again.tmx"))
    assert (exported_map.starmap, exported_map.art) == (saved_map.starmap, saved_map.art)


def test_links_and_voids_are_saved_as_json_objects(tmp_path):
    path = tmj.write_map(tmp_path)
    revision = MapRevision.from_file(path).add_site(GRID.get_hex_index(6, 5), void=True)
    revision = revision.toggle_link(GRID.get_hex_index(1, 1), GRID.get_hex_index(6, 5))
    revision.save_map(path)
    starmap = load_map(path).starmap
    assert (starmap.links, starmap.voids) == ((((1, 1), (6, 5)),), revision.starmap.voids)
    link, void = read_json(path)["layers"][-1]["objects"]
    assert link["polyline"] == [{"x": 0, "y": 0}, {"x": 150, "y": 126}]
    assert void["ellipse"] is True
