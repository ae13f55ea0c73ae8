"""Builds small Tiled JSON maps for tests, and converts maps with Tiled itself."""

import json
import os
import shutil
import subprocess

import pytest

from tests.maps import tmx
from tests.maps.tmx import ART_GID, GRID, STAR_GID

requires_tiled = pytest.mark.skipif(not shutil.which("tiled"), reason="Tiled is not installed")


def export_with_tiled(source, target, *options):
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "HOME": str(target.parent)}
    file_format = "tmx" if target.suffix == ".tmx" else "json"
    command = ["tiled", *options, "--export-map", file_format, source, target]
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=60)
    return target


def build_property(name, value, property_type="string"):
    return {"name": name, "type": property_type, "value": value}


def build_tileset():
    """Return the JSON equivalent of `tmx.build_tileset()`, with a yield of 60 on the star tile."""
    star_tile = {"id": 1, "type": "star", "properties": [build_property("yield", 60, "int")]}
    sizes = {"tilewidth": 24, "tileheight": 24, "tilecount": 2, "columns": 2, "margin": 0, "spacing": 0}
    image = {"image": "sheet.png", "imagewidth": 48, "imageheight": 24}
    return {"name": "sky", **sizes, **image, "tiles": [star_tile]}


def build_star(object_id, name, col, row, **fields):
    x, y = GRID.get_cell_center(col, row)
    return {"id": object_id, "name": name, "type": "star", "x": x, "y": y, "point": True} | fields


def build_layer(layer_type, name, **fields):
    return {"type": layer_type, "name": name, "opacity": 1, "visible": True, "x": 0, "y": 0} | fields


def build_map():
    """Return a map with Sol at (1, 1), Vega at (3, 2), a tile star at (5, 4) and data the game ignores."""
    cells = {(0, 0): ART_GID, (5, 4): STAR_GID}
    gids = [cells.get((col, row), 0) for row in range(GRID.rows) for col in range(GRID.columns)]
    lore = build_property("lore", {"age": 4, "tags": [1, 2.5, None]}, "class") | {"propertytype": "Lore"}
    stars = [
        build_star(1, "Sol", 1, 1, properties=[build_property("home", 1, "int"), lore]),
        build_star(2, "Vega", 3, 2, properties=[build_property("Color", "#ffff0000", "color")]),
        {"id": 3, "x": 3.25, "y": 4, "text": {"text": "Ærø\n[\n1, 2]", "wrap": True}, "plugin": None},
    ]
    return {
        "type": "map",
        "version": "1.10",
        "orientation": "hexagonal",
        "width": GRID.columns,
        "height": GRID.rows,
        "tilewidth": GRID.tile_width,
        "tileheight": GRID.tile_height,
        "hexsidelength": GRID.side,
        "staggeraxis": "x",
        "staggerindex": "odd",
        "infinite": False,
        "nextlayerid": 4,
        "nextobjectid": 4,
        "editorsettings": {"chunksize": {"width": 8}},
        "properties": [build_property("title", "Club Map"), build_property("notes", "notes.txt", "file")],
        "tilesets": [{"firstgid": 1, **build_tileset()}],
        "layers": [
            build_layer("tilelayer", "Paint", id=1, width=GRID.columns, height=GRID.rows, data=gids),
            build_layer("objectgroup", "Systems", id=2, objects=stars),
            build_layer("imagelayer", "Sky", id=3, image="sheet.png", offsetx=5.5, repeatx=True),
        ],
    }


def write_map(directory, document=None, name="sky.tmj"):
    """Write `document`, by default `build_map()`, beside sheet.png."""
    tmx.write_tmx(directory).unlink()
    (path := directory / name).write_text(json.dumps(document or build_map(), indent=1), encoding="utf-8")
    return path
