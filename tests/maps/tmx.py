"""Builds small Tiled maps for tests."""

import base64
import gzip
import struct
import zlib
from compression import zstd
from xml.sax.saxutils import quoteattr

import pygame

from game.maps.hexes import Grid
from game.maps.starmap import Star, Starmap

GRIDS = {
    "x-odd": Grid(7, 6, "x", False, 40, 36, 20),
    "x-even": Grid(7, 6, "x", True, 40, 36, 20),
    "y-odd": Grid(7, 6, "y", False, 36, 40, 20),
    "y-even": Grid(7, 6, "y", True, 36, 40, 20),
}
GRID = GRIDS["x-odd"]
ART_GID, STAR_GID = 1, 2
FLIP_X, FLIP_Y, ROTATE_60, ROTATE_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 200, 60), (40, 70, 230), (240, 220, 40)


def build_element(tag, /, *children, **attributes):
    """Return an XML element as text. A trailing underscore is stripped from each attribute name."""
    attribute_text = "".join(
        f" {key.rstrip('_')}={quoteattr(str(value))}" for key, value in attributes.items()
    )
    return f"<{tag}{attribute_text}>{''.join(children)}</{tag}>"


def build_properties(**values):
    return build_element(
        "properties",
        *(build_element("property", name=key.rstrip("_"), value=value) for key, value in values.items()),
    )


def build_tileset(*children, **attributes):
    """Return a tileset of the two tiles of sheet.png. By default the second has the class star."""
    defaults = {"name": "sky", "tilewidth": 24, "tileheight": 24, "tilecount": 2, "columns": 2}
    image = build_element("image", source="sheet.png", width=48, height=24)
    return build_element(
        "tileset", image, *(children or [build_element("tile", id=1, type="star")]), **defaults | attributes
    )


def build_star(name, col, row, *children, grid=GRID, **attributes):
    x, y = grid.get_cell_center(col, row)
    return build_element(
        "object", *children, **{"id": 1, "name": name, "type": "star", "x": x, "y": y} | attributes
    )


def build_object_layer(*children, **attributes):
    return build_element("objectgroup", *children, **{"name": "Things"} | attributes)


def build_layer_data(gids, data_format="csv"):
    """Return a data element. `data_format` is "csv", "xml", or the compression of base64 ("" for none)."""
    if data_format == "csv":
        return build_element("data", "\n" + ",\n".join(map(str, gids)) + "\n", encoding="csv")
    if data_format == "xml":
        return build_element("data", *(build_element("tile", gid=gid) if gid else "<tile/>" for gid in gids))
    compress = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}[data_format]
    text = base64.b64encode(compress(struct.pack(f"<{len(gids)}I", *gids))).decode()
    compression = {"compression": data_format} if data_format else {}
    return build_element("data", f"\n  {text}\n ", encoding="base64", **compression)


def build_tile_layer(content, data_format="csv", **attributes):
    """Return a tile layer. `content` maps (column, row) to a gid, or is a serialized data element."""
    if isinstance(content, dict):
        content = build_layer_data(
            [content.get((col, row), 0) for row in range(GRID.rows) for col in range(GRID.columns)],
            data_format,
        )
    return build_element(
        "layer", content, **{"name": "Paint", "width": GRID.columns, "height": GRID.rows} | attributes
    )


def build_chunked_layer(*chunks):
    """Return an infinite map's layer of 2 x 2 `chunks`, each a tuple (x, y, four gids)."""
    chunk_elements = (
        build_element("chunk", ",".join(map(str, gids)), x=x, y=y, width=2, height=2) for x, y, gids in chunks
    )
    return build_tile_layer(build_element("data", *chunk_elements, encoding="csv"))


def write_tmx(directory, *children, grid=GRID, tileset_xml=None, **attributes):
    """Write sky.tmx, and sheet.png with four colors in each tile so that flips and rotations are visible."""
    sheet = pygame.Surface((48, 24))
    for index, color in enumerate([RED, GREEN, BLUE, YELLOW]):
        for tile_x in (0, 24):
            sheet.fill(color, (tile_x + index % 2 * 12, index // 2 * 12, 12, 12))
    pygame.image.save(sheet, directory / "sheet.png")
    header = {
        "version": "1.8",
        "orientation": "hexagonal",
        "width": grid.columns,
        "height": grid.rows,
        "tilewidth": grid.tile_width,
        "tileheight": grid.tile_height,
        "hexsidelength": grid.side,
        "staggeraxis": grid.axis,
        "staggerindex": "even" if grid.even else "odd",
        "infinite": 0,
    }
    path = directory / "sky.tmx"
    tileset_xml = build_tileset(firstgid=1) if tileset_xml is None else tileset_xml
    path.write_text(build_element("map", tileset_xml, *children, **header | attributes), encoding="utf-8")
    return path


def build_starmap(grid, cells, homes=()):
    home_numbers = {cell: home_number for home_number, cell in enumerate(homes, 1)}
    return Starmap(
        "Test",
        grid,
        tuple(Star(f"S{index}", *cell, home_numbers.get(cell, 0)) for index, cell in enumerate(cells)),
    )


def count_nearest_stars(starmap, homes, jump_range=2):
    """Return the number of stars nearest to each of `homes`. A tied star is divided equally."""
    jump_counts_by_home = [starmap.get_lanes(jump_range).compute_jump_counts([home]) for home in homes]
    shares = [0.0] * len(homes)
    for hex_index in starmap.systems:
        min_jumps = min(jump_counts[hex_index] for jump_counts in jump_counts_by_home)
        nearest_home_indexes = [
            home_index
            for home_index, jump_counts in enumerate(jump_counts_by_home)
            if jump_counts[hex_index] == min_jumps
        ]
        for home_index in nearest_home_indexes:
            shares[home_index] += 1 / len(nearest_home_indexes)
    return shares


def compute_rival_distances(starmap, homes):
    """Return the jump count from each of `homes` to the nearest other home, at jump range 2."""
    jump_counts_by_home = [starmap.get_lanes(2).compute_jump_counts([home]) for home in homes]
    return [
        min(jump_counts[rival] for rival in homes if jump_counts[rival])
        for jump_counts in jump_counts_by_home
    ]
