import contextlib
import re
from xml.etree import ElementTree

import pytest

from game import limits
from game.errors import UserError
from game.maps.tiled import load_map
from tests.maps import tmx
from tests.maps.tmx import (
    ART_GID,
    STAR_GID,
    build_element,
    build_layer_data,
    build_object_layer,
    build_properties,
    build_star,
    build_tile_layer,
)

SOL_LAYER = build_object_layer(build_star("Sol", 1, 1))


def capture_load_error(path):
    with pytest.raises(UserError) as error_info:
        load_map(path)
    return str(error_info.value)


# Each case is (children of the map, arguments of `write_tmx`, expected error pattern).
CASES = {
    "isometric": ([SOL_LAYER], {"orientation": "isometric"}, "isometric, not hexagonal"),
    "too wide": ([SOL_LAYER], {"width": 501}, "501 x 6 .*limit is 500"),
    "no width": ([SOL_LAYER], {"width": 0}, 'width="0"'),
    "long sides": ([SOL_LAYER], {"hexsidelength": 90}, "Tile Side Length"),
    "infinite too wide": (
        [SOL_LAYER, tmx.build_chunked_layer((9000, 0, [ART_GID] * 4))],
        {"infinite": 1},
        "limit is 500.*9001",
    ),
    "no stars": ([build_tile_layer({(0, 0): ART_GID})], {}, "no stars"),
    "only hidden stars": (
        [build_object_layer(build_star("Sol", 1, 1), name="Shy", visible=0)],
        {},
        "no stars.*Shy",
    ),
    "two stars in one hex": (
        [SOL_LAYER, build_object_layer(build_star("Twin", 1, 1))],
        {},
        "column 1, row 1.*Sol.*Twin",
    ),
    "star off the map": (
        [build_object_layer(build_star("Stray", -1, 2))],
        {},
        "column -1, row 2.*Stray.*off the map",
    ),
    "missing tileset": (
        [SOL_LAYER],
        {"tileset_xml": build_element("tileset", firstgid=1, source="gone.tsx")},
        "gone.tsx",
    ),
    "missing template": ([build_object_layer(build_element("object", template="gone.tx"))], {}, "gone.tx"),
    "bad position": ([build_object_layer(build_star("Sol", 1, 1, x="nan"))], {}, 'Sol.*x="nan"'),
    "bad outline": (
        [build_object_layer(build_star("Sol", 1, 1, build_element("polygon", points="0,0 4")))],
        {},
        "outline.*Sol",
    ),
    "bad home": (
        [build_object_layer(build_star("Sol", 1, 1, build_properties(home="yes")))],
        {},
        'Sol.*home "yes"',
    ),
    "bad yield": (
        [build_object_layer(build_star("Sol", 1, 1, build_properties(yield_="1.000")))],
        {},
        'Sol.*yield "1.000"',
    ),
    "long name": ([build_object_layer(build_star("x" * 81, 1, 1))], {}, "limit is 80.*object 1"),
    "short data": ([build_tile_layer(build_layer_data([STAR_GID] * 41))], {}, "Paint.*too few"),
    "long data": ([build_tile_layer(build_layer_data([STAR_GID] * 100_000, "zstd"))], {}, "Paint.*too many"),
    "long list": ([build_tile_layer(build_layer_data([STAR_GID] * 99))], {}, "Paint.*too many"),
    "word in data": ([build_tile_layer(build_layer_data(["x"] * 42))], {}, "Paint.*broken"),
    "negative tile": ([build_tile_layer(build_layer_data([-1] * 42))], {}, "Paint.*out of range"),
    "bad zlib": (
        [build_tile_layer(build_element("data", "AAAA", encoding="base64", compression="zlib"))],
        {},
        "Paint.*broken",
    ),
    "bad zstd": (
        [build_tile_layer(build_element("data", "A" * 40, encoding="base64", compression="zstd"))],
        {},
        "Paint.*broken",
    ),
    "oversized layer": (
        [build_tile_layer(build_layer_data([1], "zlib"), width=9000, height=9000)],
        {},
        "Paint.*64 MB",
    ),
    "too many objects": ([build_object_layer('<object class="star"/>' * 20_001)], {}, "Things.*20,000 stars"),
    "too many stars": (
        [build_tile_layer(build_layer_data([STAR_GID] * 150 * 150, "zlib"), width=150, height=150)],
        {"width": 150, "height": 150},
        "20,000 stars",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_an_error_names_the_file_and_the_cause(tmp_path, case):
    children, options, expected_message = CASES[case]
    assert re.match(
        f"sky.tmx: .*{expected_message}", capture_load_error(tmx.write_tmx(tmp_path, *children, **options))
    )


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b' {"type": "tileset"}', "a Tiled tileset, not a Tiled map"),
        (b"<map>\n<layer", "line 2"),
        (b"", "is empty"),
        (b"\x89PNG\r\n", "broken"),
        (b"<tileset/>", "not a Tiled map"),
        (b'<?xml version="1.0" encoding="klingon"?><map/>', "encoding"),
    ],
)
def test_a_file_that_is_not_a_map_is_rejected(tmp_path, content, expected_message):
    (tmp_path / "odd.tmx").write_bytes(content)
    assert re.search(f"odd.tmx .*{expected_message}", capture_load_error(tmp_path / "odd.tmx"))


def test_json_that_is_not_a_tileset_is_rejected(tmp_path):
    (tmp_path / "sky.tsj").write_text("{}")
    path = tmx.write_tmx(tmp_path, SOL_LAYER, tileset_xml=build_element("tileset", source="sky.tsj"))
    assert "sky.tsj holds other JSON data, not a Tiled tileset" in capture_load_error(path)


def test_missing_and_oversized_files_are_rejected(tmp_path):
    assert "no map file" in capture_load_error(tmp_path / "gone.tmx")
    assert "no map file" in capture_load_error(tmp_path)
    with (tmp_path / "vast.tmx").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "64 MB" in capture_load_error(tmp_path / "vast.tmx")


@pytest.mark.parametrize("infinite", [0, 1])
def test_an_invalid_attribute_never_crashes_the_reader(tmp_path, infinite):
    image = build_element("image", source="sheet.png", width=48, height=24, trans="ff00ff")
    tileset_xml = tmx.build_tileset(
        build_element("tileoffset", x=1, y=1),
        build_element("tile", image, id=1, type="star"),
        firstgid=1,
        spacing=0,
    )
    object_layer = build_object_layer(
        build_star(
            "Sol", 1, 1, build_properties(home=1), build_element("polygon", points="0,0 1,1"), rotation=5
        ),
        build_element("object", gid=ART_GID, x=1, y=1, width=5, height=5, visible=1),
    )
    tile_layer = (
        tmx.build_chunked_layer((0, 0, [ART_GID, STAR_GID, 0, 0]))
        if infinite
        else build_tile_layer({(0, 0): ART_GID, (3, 3): STAR_GID}, "zlib")
    )
    group = build_element(
        "group",
        object_layer,
        tile_layer,
        build_element("imagelayer", image),
        offsetx=1,
        opacity=1,
        tintcolor="#ffffff",
    )
    path = tmx.write_tmx(tmp_path, group, tileset_xml=tileset_xml, infinite=infinite)
    tree = ElementTree.parse(path)
    loaded_count = 0
    for element in tree.iter():
        for key, original_value in list(element.items()):
            for invalid_value in (None, "", "x" * 300, "-1", "0", "0.5", "1e99", "9999999"):
                if invalid_value is None:
                    element.attrib.pop(key, None)
                else:
                    element.set(key, invalid_value)
                tree.write(path)
                with contextlib.suppress(UserError):
                    if load_map(path).starmap.stars:
                        loaded_count += 1
            element.set(key, original_value)
    assert loaded_count > 100
