"""Painting of Tiled map art, compared with Tiled's own rasterizer where it is installed."""

import os
import shutil
import subprocess
import zlib

import numpy as np
import pygame
import pytest

from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.scaling import SurfaceCache
from game.maps.art import DEFAULT_BACKGROUND, Image, MapArt, Tile, TileObject, TileObjectLayer
from game.maps.generator import generate_map
from game.maps.tiled import load_map, write_map
from tests.maps import tmj, tmx
from tests.maps.tmx import (
    ART_GID,
    BLUE,
    FLIP_X,
    FLIP_Y,
    GREEN,
    GRID,
    GRIDS,
    RED,
    ROTATE_60,
    ROTATE_120,
    YELLOW,
    build_element,
)

needs_tiled = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")
FULL_GRID_GIDS = {(col, row): ART_GID for col in range(GRID.columns) for row in range(GRID.rows)}
IMAGE_ELEMENT = build_element("image", source="sheet.png", width=48, height=24)


@pytest.fixture(autouse=True)
def display():
    pygame.display.init()
    pygame.display.set_mode((8, 8))


def load_test_map(directory, *layers, grid=GRID, **options):
    """Write and load a map of `layers` and one star, as sky.tmx in `directory`."""
    star_layer = tmx.build_object_layer(tmx.build_star("Sol", 0, 0, "<point/>", grid=grid), name="Stars")
    return load_map(tmx.write_tmx(directory, *layers, star_layer, grid=grid, **options))


def create_painter(loaded_map):
    return ArtPainter(loaded_map.art, loaded_map.starmap.grid)


def render_pixels(painter, left, top, size, zoom=1.0):
    """Return the RGB array, indexed [x, y], of the region of `size` pixels at (`left`, `top`)."""
    surface = pygame.Surface(size)
    surface.fill("magenta")
    painter.paint_region(surface, left, top, zoom)
    return pygame.surfarray.array3d(surface).astype(int)


def render_color_at(loaded_map, x, y, zoom=1.0):
    return tuple(
        render_pixels(create_painter(loaded_map), round(x * zoom), round(y * zoom), (1, 1), zoom)[0, 0]
    )


def render_with_tiled(path):
    """Return the RGB array that tmxrasterizer renders for the map at `path`, without its stars."""
    output_path = path.with_name("tiled.png")
    command = ["tmxrasterizer", "--hide-layer", "Stars", str(path), str(output_path)]
    subprocess.run(
        command, check=True, capture_output=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    )
    image = pygame.image.load(output_path)
    surface = pygame.Surface(image.size)
    surface.fill(DEFAULT_BACKGROUND)
    surface.blit(image)
    return pygame.surfarray.array3d(surface).astype(int)


def build_tile_object(x, y, width=24, height=24, gid=ART_GID, **attributes):
    return build_element("object", gid=gid, x=x, y=y, width=width, height=height, **attributes)


def build_tileset_options(*children, **attributes):
    return {"tileset_xml": tmx.build_tileset(*children, firstgid=1, **attributes)}


TRANSFORM_FLAGS = [
    0,
    FLIP_X,
    FLIP_Y,
    FLIP_X | FLIP_Y,
    ROTATE_60,
    ROTATE_120,
    ROTATE_60 | ROTATE_120,
    FLIP_X | ROTATE_60,
]
# Each is (layers, map options, fraction of the drawn pixels that may differ because of antialiasing).
RENDER_CASES = {
    "tiles": ([tmx.build_tile_layer(FULL_GRID_GIDS)], {}, 0),
    "flips": (
        [tmx.build_tile_layer({(col, col + 1): ART_GID | TRANSFORM_FLAGS[col] for col in range(4)})],
        {},
        0,
    ),
    "rotations": (
        [
            tmx.build_tile_layer(
                {
                    (index % 4 + 1, index // 4 * 2 + 1): ART_GID | flag
                    for index, flag in enumerate(TRANSFORM_FLAGS)
                }
            )
        ],
        {},
        0.05,
    ),
    "overlap": (
        [
            tmx.build_tile_layer(
                {
                    (col, row): ART_GID | TRANSFORM_FLAGS[(col + row) % 4]
                    for col in range(1, 5)
                    for row in range(1, 5)
                }
            )
        ],
        build_tileset_options(tilewidth=48, tilecount=1, columns=1),
        0,
    ),
    "offsets": (
        [
            build_element(
                "group",
                tmx.build_tile_layer({(2, 2): ART_GID, (3, 3): ART_GID}, offsetx=7, opacity=0.8),
                offsety=9,
                opacity=0.6,
            )
        ],
        {},
        0,
    ),
    "tint": ([tmx.build_tile_layer({(2, 2): ART_GID}, tintcolor="#80ff40")], {}, 0),
    "tile offset": (
        [
            tmx.build_tile_layer({(2, 2): ART_GID}),
            tmx.build_object_layer(build_tile_object(120, 150, 48, 48)),
        ],
        build_tileset_options(build_element("tileoffset", x=5, y=-3)),
        0.02,
    ),
    "image": (
        [
            tmx.build_tile_layer(FULL_GRID_GIDS),
            build_element("imagelayer", IMAGE_ELEMENT, offsetx=31, offsety=17, opacity=0.5),
        ],
        {},
        0,
    ),
    "image x and y": ([build_element("imagelayer", IMAGE_ELEMENT, x=30, y=20, offsety=9)], {}, 0),
    "image offset over x and y": ([build_element("imagelayer", IMAGE_ELEMENT, x=30, y=20, offsetx=7)], {}, 0),
    "objects": (
        [
            tmx.build_object_layer(
                build_tile_object(40, 120, 72, 48),
                build_tile_object(60, 100, gid=ART_GID | FLIP_Y),
                build_tile_object(150, 60, gid=ART_GID | FLIP_X),
            )
        ],
        {},
        0.02,
    ),
    "rotated objects": (
        [
            tmx.build_object_layer(
                build_tile_object(50, 90, 72, 48, rotation=33),
                build_tile_object(150, 60, 24, 48, ART_GID | FLIP_X, rotation=90),
            )
        ],
        {},
        0.03,
    ),
    "centered objects": (
        [tmx.build_object_layer(build_tile_object(90, 90, 72, 48, rotation=-120))],
        build_tileset_options(objectalignment="center"),
        0.03,
    ),
}


@needs_tiled
@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
@pytest.mark.parametrize("scene", RENDER_CASES)
def test_art_matches_tileds_rendering(tmp_path, scene, grid):
    layers, options, mismatch_tolerance = RENDER_CASES[scene]
    loaded_map = load_test_map(tmp_path, *layers, grid=grid, **options)
    expected = render_with_tiled(tmp_path / "sky.tmx")
    actual = render_pixels(create_painter(loaded_map), 0, 0, expected.shape[:2])
    drawn_count = (expected != DEFAULT_BACKGROUND).any(axis=2).sum()
    mismatch_count = (abs(actual - expected).max(axis=2) > (90 if mismatch_tolerance else 4)).sum()
    assert drawn_count > 500
    assert mismatch_count <= mismatch_tolerance * drawn_count


@needs_tiled
@pytest.mark.parametrize("position", [{"x": 30, "y": 20}, {"x": 30, "offsety": 9}])
def test_json_image_layer_is_drawn_where_tiled_draws_it(tmp_path, position):
    document = tmj.build_map()
    document["layers"][1]["name"] = "Stars"
    document["layers"][0] = tmj.build_layer("imagelayer", "Sky", image="sheet.png", **position)
    del document["layers"][2]
    expected = render_with_tiled(path := tmj.write_map(tmp_path, document))
    assert (render_pixels(create_painter(load_map(path)), 0, 0, expected.shape[:2]) == expected).all()


@pytest.mark.parametrize("in_template", [False, True])
def test_object_opacity_multiplies_layer_opacity(tmp_path, in_template):
    (tmp_path / "faint.tx").write_text(build_element("template", build_element("object", opacity=0.5)))
    attributes = {"template": "faint.tx"} if in_template else {"opacity": 0.5}
    translucent_object = build_tile_object(40, 64, **attributes)
    layer = tmx.build_object_layer(
        translucent_object, build_tile_object(80, 64), build_tile_object(120, 64, opacity=0), opacity=0.8
    )
    loaded_map = load_test_map(tmp_path, layer, backgroundcolor="#000000")
    for x, opacity in ((45, 0.4), (85, 0.8), (125, 0)):
        expected_color = [channel * opacity for channel in RED]
        assert render_color_at(loaded_map, x, 45) == pytest.approx(expected_color, abs=2)


@pytest.mark.parametrize(
    ("fill_mode", "offset", "expected_tile_box", "expected_object_box"),
    [
        ("stretch", 0, (60, 72, 40, 36), (100, 152, 96, 48)),
        ("preserve-aspect-fit", 0, (62, 72, 36, 36), (124, 152, 48, 48)),
        ("stretch", 6, (70, 72, 40, 36), (124, 152, 96, 48)),
        ("preserve-aspect-fit", 6, (71, 72, 36, 36), (136, 152, 48, 48)),
    ],
)
def test_fill_mode_applies_to_grid_sized_tiles_and_resized_objects(
    tmp_path, fill_mode, offset, expected_tile_box, expected_object_box
):
    options = build_tileset_options(
        build_element("tileoffset", x=offset, y=0), tilerendersize="grid", fillmode=fill_mode
    )
    layers = (
        tmx.build_tile_layer({(2, 2): ART_GID}),
        tmx.build_object_layer(build_tile_object(100, 200, 96, 48)),
    )
    for layer, expected_box in zip(layers, (expected_tile_box, expected_object_box), strict=True):
        painter = create_painter(load_test_map(tmp_path, layer, **options))
        xs, ys = np.nonzero((render_pixels(painter, 0, 0, (260, 260)) != DEFAULT_BACKGROUND).any(axis=2))
        assert (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1) == expected_box


@needs_tiled
def test_tiled_shows_a_written_map_as_the_game_does(tmp_path):
    loaded_map = generate_map(8, 6, 2, seed=3)
    write_map(tmp_path / "rolled.tmx", loaded_map.starmap, 3)
    expected = render_with_tiled(tmp_path / "rolled.tmx")
    assert abs(expected - DEFAULT_BACKGROUND).mean() > 2
    assert abs(render_pixels(create_painter(loaded_map), 0, 0, expected.shape[:2]) - expected).mean() < 1.5


@pytest.mark.parametrize("zoom", [0.013, 0.09, 0.31, 1.0, 1.37, 3.3, 17.0])
def test_chunks_join_without_a_seam(tmp_path, zoom):
    repeating_layer = build_element("imagelayer", IMAGE_ELEMENT, repeatx=1, repeaty=1, opacity=0.3)
    layers = (
        repeating_layer,
        tmx.build_tile_layer(FULL_GRID_GIDS),
        tmx.build_object_layer(build_tile_object(-20, 60, 300, 170, rotation=12), opacity=0.5),
    )
    for loaded_map in (generate_map(30, 20, 2, seed=1), load_test_map(tmp_path, *layers)):
        expected = render_pixels(create_painter(loaded_map), -50, -50, (300, 300), zoom)
        painter = create_painter(loaded_map)
        chunk_origins = range(-50, 250, 60)
        stitched = np.concatenate(
            [
                np.hstack([render_pixels(painter, x, y, (60, 60), zoom) for y in chunk_origins])
                for x in chunk_origins
            ]
        )
        assert (expected != DEFAULT_BACKGROUND).any()
        assert (stitched == expected).all()


@pytest.mark.parametrize("zoom", [0.2, 0.45, 1.0, 3.3])
def test_generated_nebulae_are_dim_and_smooth_and_fade_beyond_the_map(zoom):
    loaded_map = generate_map(14, 9, 2, seed=5)
    nebula_painter = ArtPainter(
        MapArt(loaded_map.art.images, loaded_map.art.layers[:1]), loaded_map.starmap.grid
    )
    strip = render_pixels(
        nebula_painter, round(-2000 * zoom), round(400 * zoom), (round(5400 * zoom), 140), zoom
    )
    assert 25 < strip.max() < 100
    assert max(abs(np.diff(strip, axis=axis)).max() for axis in (0, 1)) <= 6
    assert (strip[[0, -1]] == DEFAULT_BACKGROUND).all()


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_tiles_keep_their_position_and_color_when_zoomed_out(tmp_path, grid):
    gids = {(col, row): ART_GID for col, row in FULL_GRID_GIDS if col < 4 and row > 2}
    loaded_map = load_test_map(tmp_path, tmx.build_tile_layer(gids), grid=grid)

    def render_intensity(zoom):
        """Return each pixel's difference from the background, summed over the color channels."""
        rendered_pixels = render_pixels(create_painter(loaded_map), 0, 0, (round(320 * zoom),) * 2, zoom)
        return abs(rendered_pixels - DEFAULT_BACKGROUND).sum(axis=2)

    full_size, zoomed_out = render_intensity(1), render_intensity(0.2)
    assert zoomed_out.sum() / 0.2**2 == pytest.approx(full_size.sum(), rel=0.1)
    for axis in (0, 1):
        centers = [
            np.average(np.arange(len(intensity)) + 0.5, weights=intensity.sum(axis=axis))
            for intensity in (full_size, zoomed_out)
        ]
        assert centers[1] / 0.2 == pytest.approx(centers[0], abs=5)


@pytest.mark.parametrize("zoom", [0.5, 1, 10, 40, 2000])
def test_an_infinite_map_is_painted_at_negative_coordinates(tmp_path, zoom):
    loaded_map = load_test_map(tmp_path, tmx.build_chunked_layer((-4, -2, [0, ART_GID, 0, 0])), infinite=1)
    x, y = GRID.get_cell_center(-3, -2)
    left, bottom = x - 20, y + 18
    sample_offsets = [(6, -18), (18, -18), (6, -6), (18, -6), (30, -6)]
    sampled_colors = [render_color_at(loaded_map, left + dx, bottom + dy, zoom) for dx, dy in sample_offsets]
    assert abs(np.array(sampled_colors) - [RED, GREEN, BLUE, YELLOW, DEFAULT_BACKGROUND]).max() <= 4


def test_an_image_layer_repeats_only_along_the_axis_asked_for(tmp_path):
    loaded_map = load_test_map(tmp_path, build_element("imagelayer", IMAGE_ELEMENT, repeatx=1))
    assert render_color_at(loaded_map, 6 - 48 * 100, 6) == RED
    assert render_color_at(loaded_map, 6, 30) == DEFAULT_BACKGROUND


def test_star_tiles_are_not_painted_as_art(tmp_path):
    loaded_map = load_test_map(
        tmp_path,
        tmx.build_tile_layer({(2, 2): tmx.STAR_GID}),
        tmx.build_object_layer(build_tile_object(120, 150, gid=tmx.STAR_GID)),
    )
    assert len(loaded_map.starmap.stars) == 3
    assert (render_pixels(create_painter(loaded_map), 0, 0, (250, 250)) == DEFAULT_BACKGROUND).all()


def test_background_color_and_color_key_are_applied(tmp_path):
    color_keyed_image = build_element("image", source="sheet.png", trans=bytes(RED).hex())
    loaded_map = load_test_map(
        tmp_path, build_element("imagelayer", color_keyed_image), backgroundcolor="#102030"
    )
    assert render_color_at(loaded_map, 6, 6) == render_color_at(loaded_map, -900, 9000) == (16, 32, 48)
    assert render_color_at(loaded_map, 18, 6) == GREEN


def test_images_that_cannot_be_decoded_or_cropped_are_skipped(tmp_path):
    tmx.write_tmx(tmp_path)
    valid_png = (tmp_path / "sheet.png").read_bytes()
    tile_objects = (
        TileObject(Tile(1), 0, 0),
        TileObject(Tile(0), 0, 0),
        TileObject(Tile(1, (40, 0, 24, 24)), 0, 0),
    )
    art = MapArt(
        (Image(valid_png[:40] + zlib.compress(valid_png)), Image(valid_png)), (TileObjectLayer(tile_objects),)
    )
    assert tuple(render_pixels(ArtPainter(art, GRID), 0, 0, (8, 8))[6, 6]) == RED


def test_the_cache_drops_the_least_recently_used_when_full():
    cache = SurfaceCache(100_000)
    created_keys = []
    for key in "abacab":
        cache.get_or_create(key, lambda key=key: created_keys.append(key) or pygame.Surface((100, 100)))
    assert created_keys == list("abcb")
