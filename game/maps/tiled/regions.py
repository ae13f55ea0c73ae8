"""Finds a map's sector outlines, sector links and painted terrain."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from game.maps.hexes import Grid, HexIndex, Point
from game.maps.starmap import Cell
from game.maps.tiled.pytmx_adapter import Layer, PytmxObject
from game.maps.tiled.tilesets import RotatedRect, Tilesets

_TERRAIN_CLASSES = "asteroids", "cloud"


class SectorLink(NamedTuple):
    """A link between two cells, with its layer and object elements."""

    endpoints: tuple[Cell, Cell]
    layer: Element
    element: Element


class TerrainPatch(NamedTuple):
    """One hex of terrain, and its source object or tile cell. `hex_index` is None outside the grid."""

    terrain: str
    hex_index: HexIndex | None
    layer: Element
    source: Element | Cell


def _iterate_visible_objects(
    layers: list[Layer], tilesets: Tilesets, *classes: str
) -> Iterator[tuple[Layer, PytmxObject, Element]]:
    for layer in layers:
        for map_object, element in zip(layer.objects, layer.element.iterfind("object"), strict=False):
            if (
                layer.settings.visible
                and map_object.visible
                and tilesets.get_object_class(map_object) in classes
            ):
                yield layer, map_object, element


def _compute_vertices(layer: Layer, map_object: PytmxObject) -> tuple[Point, ...]:
    rect = RotatedRect(
        map_object.x + layer.settings.x,
        map_object.y + layer.settings.y,
        map_object.width,
        map_object.height,
        map_object.rotation,
    )
    if "points" in vars(map_object):
        return tuple(rect.to_map_point(x - map_object.x, y - map_object.y) for x, y in map_object.points)
    return tuple(
        rect.to_map_point(x * map_object.width, y * map_object.height)
        for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))
    )


def find_outlines(layers: list[Layer], tilesets: Tilesets) -> tuple[tuple[Point, ...], ...]:
    """Return the vertices, in pixels, of each visible object of class "sector"."""
    return tuple(
        _compute_vertices(layer, map_object)
        for layer, map_object, _ in _iterate_visible_objects(layers, tilesets, "sector")
    )


def find_links(layers: list[Layer], tilesets: Tilesets, grid: Grid) -> list[SectorLink]:
    """Return a link from the first to the last vertex of each visible object of class "link"."""
    polylines = (
        (_compute_vertices(layer, map_object), layer, element)
        for layer, map_object, element in _iterate_visible_objects(layers, tilesets, "link")
    )
    return [
        SectorLink(
            (grid.find_nearest_cell(*vertices[0]), grid.find_nearest_cell(*vertices[-1])),
            layer.element,
            element,
        )
        for vertices, layer, element in polylines
    ]


def find_terrain_patches(layers: list[Layer], tilesets: Tilesets, grid: Grid) -> list[TerrainPatch]:
    """Return a patch for each visible object and painted tile that has a terrain class."""
    patches = []
    for layer, map_object, element in _iterate_visible_objects(layers, tilesets, *_TERRAIN_CLASSES):
        rect = tilesets.compute_object_rect(map_object, layer.settings.x, layer.settings.y)
        hex_index = grid.find_hex_at(*rect.get_center())
        patches.append(TerrainPatch(tilesets.get_object_class(map_object), hex_index, layer.element, element))
    for layer in layers:
        if not (layer.cells and layer.settings.visible):
            continue
        for gid in layer.cells.unique_gids:
            if (terrain := tilesets.get_tile_info(gid).tile_class) in _TERRAIN_CLASSES:
                cell_indexes = np.flatnonzero(layer.cells.gids == gid)
                cols, rows = layer.cells.cols[cell_indexes].tolist(), layer.cells.rows[cell_indexes].tolist()
                for cell in zip(cols, rows, strict=True):
                    x, y = grid.get_cell_center(*cell)
                    hex_index = grid.find_hex_at(x + layer.settings.x, y + layer.settings.y)
                    patches.append(TerrainPatch(terrain, hex_index, layer.element, cell))
    return patches
