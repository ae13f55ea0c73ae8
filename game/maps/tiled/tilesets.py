"""Lookup of a map's tiles by gid, and the geometry of its objects."""

import math
from bisect import bisect_right
from typing import NamedTuple

from game.maps.hexes import Point
from game.maps.tiled.normalization import GID_MASK
from game.maps.tiled.pytmx_adapter import Properties, PytmxObject

_ANCHORS = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


class TileInfo(NamedTuple):
    """A tile's class, properties and image geometry. `image_path` is empty if it has no image."""

    tile_class: str = ""
    properties: Properties = {}
    image_path: str = ""
    transparent_color: str = ""
    crop: tuple[int, int, int, int] = (0, 0, 0, 0)
    offset: Point = (0, 0)
    anchor: Point = (0, 1)
    fills_hex: bool = False
    preserves_aspect: bool = False

    def fit_rect(self, rect: RotatedRect) -> RotatedRect:
        """Return the part of `rect` that the tile's image covers under the tileset's fill mode.

        `rect` includes the tile offset, scaled as for a stretched image.
        """
        image_width, image_height = self.crop[2:]
        if not (self.preserves_aspect and image_width and image_height):
            return rect
        scale_x, scale_y = rect.width / image_width, rect.height / image_height
        scale = min(scale_x, scale_y)
        width, height = image_width * scale, image_height * scale
        left = (rect.width - width) / 2 + self.offset[0] * (scale - scale_x)
        top = (rect.height - height) / 2 + self.offset[1] * (scale - scale_y)
        return RotatedRect(*rect.to_map_point(left, top), width, height, rect.rotation)


class RotatedRect(NamedTuple):
    """A rectangle rotated about its top-left corner."""

    x: float
    y: float
    width: float
    height: float
    rotation: float

    def to_map_point(self, local_x: float, local_y: float) -> Point:
        """Convert an offset from the top-left corner, along the rotated axes, to map pixels."""
        if not self.rotation:
            return self.x + local_x, self.y + local_y
        sin, cos = math.sin(math.radians(self.rotation)), math.cos(math.radians(self.rotation))
        return self.x + local_x * cos - local_y * sin, self.y + local_x * sin + local_y * cos

    def get_center(self) -> Point:
        """Return the center in map pixels."""
        return self.to_map_point(self.width / 2, self.height / 2)


class Tilesets:
    """All the tilesets of `tiled_map`, indexed by gid."""

    def __init__(self, tiled_map: PytmxObject) -> None:
        self._tilesets = sorted(tiled_map.tilesets, key=lambda tileset: tileset.firstgid)
        self._first_gids = [tileset.firstgid for tileset in self._tilesets]
        self._properties_by_gid = {
            tiled_map.tiledgidmap[pytmx_gid]: properties
            for pytmx_gid, properties in tiled_map.tile_properties.items()
        }
        self._tile_info_cache: dict[int, TileInfo] = {}

    def get_tile_info(self, gid: int) -> TileInfo:
        """Return the cached `TileInfo` for `gid`, ignoring its flip and rotation bits."""
        if gid not in self._tile_info_cache:
            self._tile_info_cache[gid] = self._build_tile_info(gid & GID_MASK)
        return self._tile_info_cache[gid]

    def _build_tile_info(self, gid: int) -> TileInfo:
        tileset_index = bisect_right(self._first_gids, gid) - 1
        if tileset_index < 0:
            return TileInfo()
        tileset = self._tilesets[tileset_index]
        properties = self._properties_by_gid.get(gid, {})
        tile_info = TileInfo(
            properties.get("type", ""),
            properties,
            offset=(int(tileset.offset[0]), int(tileset.offset[1])),
            anchor=_ANCHORS.get(tileset.objectalignment, (0, 1)),
            fills_hex=tileset.tilerendersize == "grid",
            preserves_aspect=tileset.fillmode == "preserve-aspect-fit",
        )
        if "source" in properties:
            x, y, width, height = (int(properties[key]) for key in ("x", "y", "width", "height"))
            return tile_info._replace(
                image_path=properties["source"],
                transparent_color=properties["trans"],
                crop=(x, y, width, height),
            )
        width, height = tileset.tilewidth, tileset.tileheight
        margin, spacing = tileset.margin, tileset.spacing
        tile_id = gid - tileset.firstgid
        if not (tileset.source and width and height) or 0 < tileset.tilecount <= tile_id:
            return tile_info._replace(crop=(0, 0, width, height))
        column_count = max(1, (tileset.width - margin + spacing) // (width + spacing), tileset.columns)
        row, col = divmod(tile_id, column_count)
        crop = margin + col * (width + spacing), margin + row * (height + spacing), width, height
        return tile_info._replace(image_path=tileset.source, transparent_color=tileset.trans, crop=crop)

    def get_object_class(self, map_object: PytmxObject) -> str:
        """Return the class of `map_object`, or that of its tile if it has none."""
        return str(map_object.type or self.get_tile_info(map_object.tile).tile_class)

    def is_site(self, map_object: PytmxObject) -> bool:
        """Return whether `map_object` is a star or a void."""
        return self.get_object_class(map_object) in ("star", "void")

    def compute_object_rect(self, map_object: PytmxObject, offset_x: float, offset_y: float) -> RotatedRect:
        """Return the rectangle of `map_object` in map pixels, given its layer's offset."""
        object_rect = RotatedRect(
            map_object.x + offset_x,
            map_object.y + offset_y,
            map_object.width,
            map_object.height,
            map_object.rotation,
        )
        if map_object.tile:
            tile_info = self.get_tile_info(map_object.tile)
            tile_width, tile_height = tile_info.crop[2:]
            width, height = map_object.width or tile_width, map_object.height or tile_height
            left = width * (tile_info.offset[0] / (tile_width or math.inf) - tile_info.anchor[0])
            top = height * (tile_info.offset[1] / (tile_height or math.inf) - tile_info.anchor[1])
        elif "points" in vars(map_object):
            xs, ys = zip(*map_object.points, strict=True)
            left, top = min(xs) - map_object.x, min(ys) - map_object.y
            width, height = max(xs) - min(xs), max(ys) - min(ys)
        else:
            return object_rect
        return RotatedRect(*object_rect.to_map_point(left, top), width, height, map_object.rotation)
