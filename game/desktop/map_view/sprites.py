"""Conversion of tile objects to axis-aligned sprites: decoded, cropped, tinted, flipped and rotated."""

import io
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame
from pygame import Surface

from game.desktop.map_view.scaling import ScalableImage, SurfaceCache
from game.maps.art import UNTINTED, Image, Tile, TileObject, Tint

_MIPMAP_CACHE_BYTES = 320 << 20
_TILE_CACHE_BYTES = 16 << 20
# The size in pixels at which a tile is rotated. The minimum limits blur, and the maximum limits memory use.
_ROTATION_SIZE_RANGE = 128, 2048


class Sprite(NamedTuple):
    """An image and its bounding box in Tiled pixels."""

    image: ScalableImage
    x: float
    y: float
    width: float
    height: float


class SpriteFactory:
    """Builds sprites from a map's `images`. The sprites share decoded images and scaling caches."""

    def __init__(self, images: Sequence[Image]) -> None:
        self._images = images
        self._decoded_images: dict[int, Surface | None] = {}
        self._scalable_images: dict[tuple[Tile, Tint, tuple[int, int], float], ScalableImage] = {}
        self._mipmap_cache = SurfaceCache(_MIPMAP_CACHE_BYTES)
        self._tile_cache = SurfaceCache(_TILE_CACHE_BYTES)

    def build_sprite(self, stamp: TileObject, tint: Tint) -> Sprite | None:
        """Return the sprite of `stamp`, or None if its image is undecodable or its crop is out of bounds."""
        tile = stamp.tile
        tile_surface = self._get_tile_surface(tile)
        if tile_surface is None:
            return None
        width, height = stamp.size or tile_surface.size
        x, y = pygame.Vector2(width / 2, height / 2).rotate(stamp.rotation) + pygame.Vector2(stamp.x, stamp.y)
        angle = (stamp.rotation + tile.rotation) % 360
        unrotated_size = tile_surface.size
        if angle:
            resolution_scale = pygame.math.clamp(max(tile_surface.size), *_ROTATION_SIZE_RANGE) / max(
                width, height
            )
            unrotated_size = math.ceil(width * resolution_scale), math.ceil(height * resolution_scale)
        key = tile, tint, unrotated_size, angle
        if key not in self._scalable_images:
            size = _compute_rotated_size(unrotated_size, angle)
            self._scalable_images[key] = self.create_scalable_image(
                size, lambda: _transform_tile(tile_surface, *key)
            )
        image = self._scalable_images[key]
        scale_x, scale_y = width / unrotated_size[0], height / unrotated_size[1]
        if angle in (90, 270):
            scale_x, scale_y = scale_y, scale_x
        width, height = image.size[0] * scale_x, image.size[1] * scale_y
        return Sprite(image, x - width / 2, y - height / 2, width, height)

    def create_scalable_image(
        self, size: tuple[int, int], create_surface: Callable[[], Surface]
    ) -> ScalableImage:
        """Return an image of `size` that uses this factory's caches and calls `create_surface` lazily."""
        return ScalableImage(size, create_surface, self._mipmap_cache, self._tile_cache)

    def _get_tile_surface(self, tile: Tile) -> Surface | None:
        if tile.image not in self._decoded_images:
            self._decoded_images[tile.image] = _decode_image(self._images[tile.image])
        image = self._decoded_images[tile.image]
        if image is None or tile.crop is None:
            return image
        x, y, width, height = tile.crop
        return (
            image.subsurface(tile.crop) if x + width <= image.width and y + height <= image.height else None
        )


def _decode_image(image: Image) -> Surface | None:
    try:
        surface = pygame.image.load(io.BytesIO(image.file)).convert_alpha()
    except pygame.error:
        return None
    if image.transparent:
        with pygame.PixelArray(surface) as pixels:
            pixels.replace(image.transparent, (0, 0, 0, 0))
    return surface


def _compute_rotated_size(size: tuple[int, int], angle: float) -> tuple[int, int]:
    sin, cos = abs(math.sin(math.radians(angle))), abs(math.cos(math.radians(angle)))
    return round(size[0] * cos + size[1] * sin), round(size[0] * sin + size[1] * cos)


def _transform_tile(
    tile_surface: Surface, tile: Tile, tint: Tint, unrotated_size: tuple[int, int], angle: float
) -> Surface:
    surface = pygame.transform.flip(tile_surface, tile.flip_x, tile.flip_y)
    if tint != UNTINTED:
        surface.fill(tint, None, pygame.BLEND_RGBA_MULT)
    # With premultiplied alpha, the color of transparent pixels cannot bleed into neighbors during scaling.
    surface = surface.premul_alpha()
    if not angle:
        return surface
    # Nearest-neighbor rotation at double size, then halved, is smooth. So is `rotozoom`, but off center.
    enlarged = pygame.transform.scale_by(pygame.transform.smoothscale(surface, unrotated_size), 2)
    # `rotate` fills the corners with the color of the first pixel, so that pixel must be transparent.
    enlarged.set_at((0, 0), (0, 0, 0, 0))
    return pygame.transform.smoothscale(
        pygame.transform.rotate(enlarged, -angle), _compute_rotated_size(unrotated_size, angle)
    )
