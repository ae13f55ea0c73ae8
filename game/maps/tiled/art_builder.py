"""Converts the visible layers, without their stars, to a `MapArt`."""

import zlib
from pathlib import Path

import numpy as np

from game.maps.art import DEFAULT_BACKGROUND, HexLayer, Image, MapArt, Tile, TileObject, TileObjectLayer
from game.maps.hexes import Grid
from game.maps.tiled import attributes
from game.maps.tiled.cells import Cells
from game.maps.tiled.files import MapFileReader
from game.maps.tiled.normalization import GID_MASK
from game.maps.tiled.pytmx_adapter import Layer
from game.maps.tiled.tilesets import RotatedRect, Tilesets

_FLIP_X, _FLIP_Y, _ROTATE_60, _ROTATE_120 = (1 << bit for bit in (31, 30, 29, 28))


class MapArtBuilder:
    """Builds one map's art, loading each image once and appending any problems to `warnings`."""

    def __init__(
        self, tilesets: Tilesets, grid: Grid, file_reader: MapFileReader, warnings: list[str]
    ) -> None:
        self._tilesets = tilesets
        self._grid = grid
        self._file_reader = file_reader
        self._warnings = warnings
        self._images: list[Image] = []
        self._image_indexes: dict[tuple[str, str], int | None] = {}
        self._unknown_gid_by_layer: dict[str, int] = {}

    def build_art(self, layers: list[Layer], background_color: str | None) -> MapArt:
        """Return the art of the visible `layers`. `background_color` is in Tiled's notation."""
        art_layers = [
            self._convert_layer(layer)
            for layer in layers
            if layer.settings.visible and layer.settings.tint[3]
        ]
        self._warnings += [
            f'Layer "{name}" uses tile {gid}, for which no tileset has a picture. Paint over it in Tiled.'
            for name, gid in self._unknown_gid_by_layer.items()
        ]
        color = attributes.parse_color(background_color)
        return MapArt(
            tuple(self._images),
            tuple(layer for layer in art_layers if layer.stamps),
            color[:3] if color else DEFAULT_BACKGROUND,
        )

    def _convert_layer(self, layer: Layer) -> HexLayer | TileObjectLayer:
        if layer.cells:
            return self._convert_tile_layer(layer, layer.cells)
        return self._convert_object_layer(layer) if layer.image is None else self._convert_image_layer(layer)

    def _convert_tile_layer(self, layer: Layer, cells: Cells) -> HexLayer:
        grid = self._grid
        stamps = []
        stamp_numbers = []
        for gid in cells.unique_gids:
            tile_info = self._tilesets.get_tile_info(gid)
            tile = None if tile_info.tile_class == "star" else self._build_tile(gid, layer)
            if tile:
                image_size = tile.crop[2:] if tile.crop else grid.hex_size
                width, height = grid.hex_size if tile_info.fills_hex else image_size
                x = layer.settings.x + tile_info.offset[0] * width / image_size[0]
                y = layer.settings.y + tile_info.offset[1] * height / image_size[1] - height
                rect = tile_info.fit_rect(RotatedRect(x, y, width, height, 0))
                stamps.append(TileObject(tile, rect.x, rect.y, (rect.width, rect.height)))
            stamp_numbers.append(len(stamps) if tile else 0)
        cols, rows = cells.cols - grid.first_col, cells.rows - grid.first_row
        is_inside = (cols >= 0) & (cols < grid.columns) & (rows >= 0) & (rows < grid.rows)
        stamp_grid = np.zeros((grid.rows, grid.columns), "<u4")
        stamp_grid[rows[is_inside], cols[is_inside]] = np.take(
            stamp_numbers, np.searchsorted(cells.unique_gids, cells.gids[is_inside])
        )
        return HexLayer(tuple(stamps), zlib.compress(stamp_grid.tobytes(), 1), layer.settings.tint)

    def _convert_object_layer(self, layer: Layer) -> TileObjectLayer:
        map_objects = [
            map_object
            for map_object in layer.objects
            if map_object.tile and map_object.visible and not self._tilesets.is_site(map_object)
        ]
        if layer.objects.draworder != "index":
            map_objects.sort(key=lambda map_object: map_object.y)
        stamps = []
        for map_object in map_objects:
            rect = self._tilesets.compute_object_rect(map_object, layer.settings.x, layer.settings.y)
            rect = self._tilesets.get_tile_info(map_object.tile).fit_rect(rect)
            opacity = float(vars(map_object).get("opacity", 1))
            if min(rect.width, rect.height, opacity) > 0 and (
                tile := self._build_tile(map_object.tile, layer)
            ):
                stamps.append(
                    TileObject(tile, rect.x, rect.y, (rect.width, rect.height), rect.rotation, opacity)
                )
        return TileObjectLayer(tuple(stamps), layer.settings.tint)

    def _convert_image_layer(self, layer: Layer) -> TileObjectLayer:
        image_index = self._load_image(layer.image.source, layer.image.trans)
        stamps = (
            ()
            if image_index is None
            else (TileObject(Tile(image_index), layer.settings.x, layer.settings.y),)
        )
        return TileObjectLayer(
            stamps, layer.settings.tint, "x" in layer.image.repeats, "y" in layer.image.repeats
        )

    def _build_tile(self, gid: int, layer: Layer) -> Tile | None:
        tile_info = self._tilesets.get_tile_info(gid)
        if not tile_info.image_path:
            if gid & GID_MASK:
                self._unknown_gid_by_layer.setdefault(layer.name, gid & GID_MASK)
            return None
        image_index = self._load_image(tile_info.image_path, tile_info.transparent_color)
        if image_index is None:
            return None
        rotation = (60 if gid & _ROTATE_60 else 0) + (120 if gid & _ROTATE_120 else 0)
        crop = tile_info.crop if all(tile_info.crop[2:]) else None
        return Tile(image_index, crop, bool(gid & _FLIP_X), bool(gid & _FLIP_Y), rotation)

    def _load_image(self, source: str, transparent_color: str) -> int | None:
        """Return the index in `_images` of the image file `source`, or None if it is unusable."""
        key = source, transparent_color
        if key not in self._image_indexes:
            image_bytes = self._file_reader.read_image(Path(source), self._warnings)
            self._image_indexes[key] = len(self._images) if image_bytes else None
            if image_bytes:
                color = attributes.parse_color(transparent_color)
                self._images.append(Image(image_bytes, color[:3] if color else None))
        return self._image_indexes[key]
