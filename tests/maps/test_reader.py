import codecs
import shutil

import msgspec
import pytest
from msgspec.structs import replace

from game.maps.art import MapArt
from game.maps.starmap import Star
from game.maps.tiled import load_map
from tests.maps import tmx
from tests.maps.tmx import (
    ART_GID,
    GRID,
    GRIDS,
    STAR_GID,
    build_element,
    build_object_layer,
    build_properties,
    build_star,
    build_tile_layer,
)

SOL_LAYER = build_object_layer(build_star("Sol", 1, 1))
CENTER_X, CENTER_Y = GRID.get_cell_center(3, 2)


@pytest.fixture
def map_loader(tmp_path):
    """A function that writes a map with `tmx.write_tmx` and loads it."""
    return lambda *children, **options: load_map(tmx.write_tmx(tmp_path, *children, **options))


def list_star_cells(loaded_map):
    return sorted((star.col, star.row) for star in loaded_map.starmap.stars)


def has_warning(loaded_map, *fragments):
    return any(all(fragment in warning for fragment in fragments) for warning in loaded_map.warnings)


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_every_hex_in_every_stagger_mode(map_loader, grid):
    expected_cells = [(col, row) for col in range(grid.columns) for row in range(grid.rows)]
    loaded_map = map_loader(
        build_object_layer(
            *(build_star(f"{col} {row}", col, row, "<point/>", grid=grid) for col, row in expected_cells)
        ),
        grid=grid,
    )
    assert loaded_map.starmap.grid == grid
    assert loaded_map.starmap.stars == tuple(Star(f"{col} {row}", col, row) for col, row in expected_cells)


@pytest.mark.parametrize(
    ("children", "attributes"),
    [
        ([], {"x": CENTER_X - 50, "y": CENTER_Y - 40, "width": 100, "height": 80}),
        (
            ["<ellipse/>"],
            {"x": CENTER_X + 40, "y": CENTER_Y - 50, "width": 100, "height": 80, "rotation": 90},
        ),
        (
            [build_element("text", "Here")],
            {"x": CENTER_X - 50, "y": CENTER_Y - 10, "width": 100, "height": 20},
        ),
        ([build_element("polygon", points="0,0 -100,0 -50,-80")], {"x": CENTER_X + 50, "y": CENTER_Y + 40}),
        (
            [build_element("polyline", points="0,0 100,0")],
            {"x": CENTER_X, "y": CENTER_Y - 50, "rotation": 90},
        ),
        ([], {"gid": ART_GID, "x": CENTER_X - 50, "y": CENTER_Y + 40, "width": 100, "height": 80}),
        (
            [],
            {
                "gid": ART_GID | tmx.FLIP_X,
                "x": CENTER_X + 50,
                "y": CENTER_Y - 40,
                "width": 100,
                "height": 80,
                "rotation": 180,
            },
        ),
        ([], {"gid": ART_GID, "x": CENTER_X - 12, "y": CENTER_Y + 12}),
    ],
)
def test_an_object_belongs_to_the_hex_under_its_center(map_loader, children, attributes):
    assert list_star_cells(
        map_loader(build_object_layer(build_star("Sol", 0, 0, *children, **attributes)))
    ) == [(3, 2)]


@pytest.mark.parametrize(
    ("alignment", "x", "y"), [("center", 0, 0), ("topleft", -50, -50), ("bottom", 0, 50)]
)
def test_a_tileset_may_move_the_anchor(map_loader, alignment, x, y):
    tile_object = build_element("object", gid=STAR_GID, x=CENTER_X + x, y=CENTER_Y + y, width=100, height=100)
    assert list_star_cells(
        map_loader(
            build_object_layer(tile_object),
            tileset_xml=tmx.build_tileset(firstgid=1, objectalignment=alignment),
        )
    ) == [(3, 2)]


def test_the_class_may_be_spelled_any_way_and_overrides_the_tiles(map_loader):
    objects = (
        build_element("object", class_=" STAR", x=CENTER_X, y=CENTER_Y),
        build_star("Art", 5, 5, gid=STAR_GID, type="decor"),
    )
    loaded_map = map_loader(
        build_object_layer(*objects),
        build_tile_layer({(0, 0): STAR_GID}),
        tileset_xml=tmx.build_tileset(build_element("tile", id=1, class_="Star")),
    )
    assert list_star_cells(loaded_map) == [(0, 0), (3, 2)]


def test_collision_shapes_are_not_stars(map_loader):
    tileset_xml = tmx.build_tileset(
        build_element("tile", build_object_layer(build_star("Shape", 0, 0)), id=0), firstgid=1
    )
    assert list_star_cells(map_loader(SOL_LAYER, tileset_xml=tileset_xml)) == [(1, 1)]


@pytest.mark.parametrize("data_format", ["csv", "xml", "", "zlib", "gzip", "zstd"])
def test_painted_stars_in_every_encoding(map_loader, data_format):
    loaded_map = map_loader(
        build_tile_layer(
            {(0, 0): ART_GID, (6, 5): STAR_GID, (2, 3): STAR_GID | tmx.ROTATE_120 | tmx.FLIP_X}, data_format
        )
    )
    assert list_star_cells(loaded_map) == [(2, 3), (6, 5)]
    assert len({star.name for star in loaded_map.starmap.stars} - {""}) == 2


def test_an_object_names_a_painted_star_and_keeps_its_properties(map_loader):
    tileset_xml = tmx.build_tileset(
        build_element("tile", build_properties(yield_=40, colour="red"), id=1, type="star")
    )
    loaded_map = map_loader(
        build_object_layer(build_star("Sol", 1, 1, build_properties(colour="blue"))),
        build_tile_layer({(1, 1): STAR_GID}),
        tileset_xml=tileset_xml,
    )
    assert loaded_map.starmap.stars == (Star("Sol", 1, 1, 0, 40, "blue"),)


def test_an_infinite_map_is_sized_to_its_content(map_loader):
    loaded_map = map_loader(
        tmx.build_chunked_layer((-4, -2, [0, STAR_GID, ART_GID, 0])),
        build_tile_layer(build_element("data")),
        build_object_layer(build_star("Far", 20, 9)),
        infinite=1,
    )
    assert list_star_cells(loaded_map) == [(-3, -2), (20, 9)]
    assert loaded_map.starmap.grid == replace(GRID, first_col=-4, first_row=-2, columns=25, rows=12)


def test_offsets_add_up_through_groups(map_loader):
    inner_group = build_element(
        "group",
        build_object_layer(build_star("Sol", 0, 0), offsety=35.5),
        build_tile_layer({(0, 3): STAR_GID}),
        offsetx=90.25,
    )
    assert list_star_cells(map_loader(build_element("group", inner_group, offsetx=-30.25))) == [
        (2, 1),
        (2, 3),
    ]


def test_hidden_layers_and_objects_are_skipped_with_a_warning_for_stars(map_loader):
    hidden_group = build_element(
        "group",
        build_object_layer(build_star("Twin", 1, 1), name="Drafts"),
        build_tile_layer({(0, 0): ART_GID}),
        visible=0,
    )
    loaded_map = map_loader(
        SOL_LAYER,
        hidden_group,
        build_tile_layer({(4, 4): STAR_GID}, name="Old", visible=0),
        build_object_layer(build_star("Shy", 5, 5, visible=0)),
    )
    assert list_star_cells(loaded_map) == [(1, 1)]
    assert loaded_map.art.layers == ()
    assert all(has_warning(loaded_map, name, "1 hidden star") for name in ("Drafts", "Old", "Things"))
    assert not has_warning(loaded_map, "Paint")


@pytest.mark.parametrize("is_tileset_listed", [True, False])
def test_an_object_inherits_its_templates_tile_size_and_properties(tmp_path, map_loader, is_tileset_listed):
    (tmp_path / "kit").mkdir()
    (tmp_path / "sky.tsx").write_text(tmx.build_tileset())
    tile_object = build_element(
        "object", build_properties(home=2, yield_=10), name="Sol", gid=STAR_GID, width=100, height=100
    )
    (tmp_path / "kit/sun.tx").write_text(
        build_element("template", build_element("tileset", firstgid=1, source="../sky.tsx"), tile_object)
    )
    tileset_xml = tmx.build_tileset(build_element("tile", id=0))
    if is_tileset_listed:
        tileset_xml += build_element("tileset", firstgid=3, source="sky.tsx")
    loaded_map = map_loader(
        build_object_layer(
            build_element(
                "object", build_properties(Yield=70), template="kit\\sun.tx", x=CENTER_X - 50, y=CENTER_Y + 50
            )
        ),
        tileset_xml=tileset_xml,
    )
    assert loaded_map.starmap.stars == (Star("Sol", 3, 2, 2, 70),)


def test_a_collection_of_images_may_skip_numbers_and_crop(map_loader):
    image = build_element("image", source="sheet.png", width=48, height=24)
    tile_elements = (
        build_element("tile", image, id=7, x=24, width=24, height=12),
        build_element("tile", image, id=90, type="star"),
    )
    loaded_map = map_loader(
        build_tile_layer({(0, 0): 8, (1, 1): 91}),
        tileset_xml=build_element("tileset", *tile_elements, firstgid=1, columns=0),
    )
    assert list_star_cells(loaded_map) == [(1, 1)]
    assert [stamp.tile.crop for stamp in loaded_map.art.layers[0].stamps] == [(24, 0, 24, 12)]


def test_properties_that_break_pytmx_are_harmless(map_loader):
    lore = build_element("property", build_properties(home=9), name="lore", type="class", propertytype="Lore")
    conflicting_properties = build_properties(name="x", type="y", id=3, width="wide") + build_element(
        "properties", lore
    )
    loaded_map = map_loader(
        conflicting_properties,
        build_object_layer(conflicting_properties, build_star("Sol", 1, 1, conflicting_properties)),
        build_element("imagelayer", conflicting_properties),
        build_element("imagelayer", "<image/>"),
    )
    assert loaded_map.starmap.stars == (Star("Sol", 1, 1),)


@pytest.mark.parametrize(
    ("color_text", "expected_color"),
    [
        ("#FF20A0c0", "#20a0c0"),
        ("20a0c0", "#20a0c0"),
        ("#f80", "#ff8800"),
        ("Dark Red", "darkred"),
        ("1,2", ""),
    ],
)
def test_colors_are_normalized_and_an_invalid_color_is_a_warning(map_loader, color_text, expected_color):
    loaded_map = map_loader(build_object_layer(build_star("Sol", 1, 1, build_properties(Color=color_text))))
    assert loaded_map.starmap.stars[0].colour == expected_color
    assert has_warning(loaded_map, "colour", "Sol") == (not expected_color)


def test_title_and_description(map_loader):
    assert map_loader(SOL_LAYER).starmap.name == "sky"
    description_properties = build_element(
        "properties", build_element("property", "Two\nlines", name="description")
    )
    starmap = map_loader(build_properties(Title="The Rift"), description_properties, SOL_LAYER).starmap
    assert (starmap.name, starmap.description) == ("The Rift", "Two\nlines")


def test_names_and_homes_are_made_unique(map_loader):
    names = ["Sol", "sol", "Sol 2", "Sol", "x" * 80, "x" * 80]
    loaded_map = map_loader(
        build_object_layer(
            *(build_star(name, col, 0, build_properties(home="1.0")) for col, name in enumerate(names))
        )
    )
    assert [star.name for star in loaded_map.starmap.stars] == [
        "Sol",
        "sol 3",
        "Sol 2",
        "Sol 4",
        "x" * 80,
        "x" * 78 + " 2",
    ]
    assert [star.home for star in loaded_map.starmap.stars] == [1, 0, 0, 0, 0, 0]
    assert has_warning(loaded_map, "shared a name")
    assert has_warning(loaded_map, "already home 1")


@pytest.mark.parametrize(("byte_order_mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16")])
def test_windows_encodings_and_line_endings_are_read(tmp_path, byte_order_mark, encoding):
    path = tmx.write_tmx(tmp_path, build_object_layer(build_star("Åre 北辰", 1, 1)))
    path.write_bytes(
        byte_order_mark + path.read_text(encoding="utf-8").replace("><", ">\r\n<").encode(encoding)
    )
    assert load_map(path).starmap.stars[0].name == "Åre 北辰"


def test_unreachable_stars_and_missing_homes_are_warnings(tmp_path):
    homes = (
        build_star("Sol", 0, 0, build_properties(home=1)),
        build_star("Vega", 0, 2),
        build_star("Far", 0, 5, build_properties(home=2)),
    )
    path = tmx.write_tmx(tmp_path, build_object_layer(*homes))
    assert has_warning(load_map(path), "Far", "cannot be reached")
    assert load_map(path, jump_range=3).warnings == ()
    assert has_warning(load_map(tmx.write_tmx(tmp_path, SOL_LAYER)), "no homes")


def test_bad_art_is_a_warning(tmp_path, map_loader):
    (tmp_path / "notes.png").write_text("Not a picture")
    (tmp_path / "vast.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + (30_000).to_bytes(4) * 2)
    image_layers = (
        build_element("imagelayer", build_element("image", source=f"{name}.png"))
        for name in ("gone", "notes", "vast")
    )
    loaded_map = map_loader(SOL_LAYER, *image_layers, build_tile_layer({(0, 0): 99}))
    assert loaded_map.art == MapArt()
    for fragments in [
        ("gone.png", "missing"),
        ("notes.png", "format"),
        ("vast.png", "pixels"),
        ("Paint", "99"),
    ]:
        assert has_warning(loaded_map, *fragments)


def test_art_is_self_contained_and_survives_storage(tmp_path, map_loader):
    loaded_map = map_loader(
        build_tile_layer({(0, 0): ART_GID}),
        build_object_layer(build_element("object", gid=ART_GID, x=5, y=5, rotation=10)),
        SOL_LAYER,
    )
    sheet = (tmp_path / "sheet.png").read_bytes()
    shutil.rmtree(tmp_path)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(loaded_map.art), type=MapArt) == loaded_map.art
    assert [image.file for image in loaded_map.art.images] == [sheet]
    assert len(loaded_map.art.layers) == 2


def test_objects_that_lack_the_star_class_are_named_in_a_warning(tmp_path):
    annotations = (
        build_star("Label", 5, 5, build_element("text", "Hi"), type=""),
        build_star("Art", 5, 4, type="", gid=ART_GID),
    )
    path = tmx.write_tmx(
        tmp_path,
        build_object_layer(
            build_star("Sol", 1, 1), build_star("Vega", 2, 2, type=""), *annotations, name="Systems"
        ),
        build_object_layer(
            build_star("Rigel", 3, 3, build_properties(home=2), type="stra"),
            build_star("Note", 4, 4, type=""),
            name="More",
        ),
    )
    warnings = [warning for warning in load_map(path).warnings if "without the class star" in warning]
    assert len(warnings) == 2
    assert '"Systems" has 1 object' in warnings[0]
    assert '"Vega"' in warnings[0]
    assert '"More" has 1 object' in warnings[1]
    assert '"Rigel"' in warnings[1]


@pytest.mark.parametrize(
    ("object_class", "is_reported"),
    [("stars", True), ("star.", True), ("ｓｔａｒ", True), ("starbase", False)],
)
def test_misspelled_star_class_is_named_in_a_warning(tmp_path, object_class, is_reported):
    path = tmx.write_tmx(
        tmp_path, build_object_layer(build_star("Sol", 1, 1), build_star("Vega", 2, 2, type=object_class))
    )
    assert any('"Vega"' in warning for warning in load_map(path).warnings) == is_reported
