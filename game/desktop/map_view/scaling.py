"""Tiled scaling of images, so that the cost of drawing is proportional to the visible pixels."""

import math
from collections import OrderedDict
from collections.abc import Callable, Hashable

import pygame
from pygame import Rect, Surface

# The approximate tile size in screen pixels. Tiles are aligned to the image, not to the view,
# so a pixel has the same value in whichever chunk it is drawn.
_TILE_SIZE = 128
# Above this magnification, a single source pixel would produce an oversized tile.
_MAX_SMOOTH_SCALE = 512


class SurfaceCache:
    """A least-recently-used cache of surfaces, limited to `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self._surfaces: OrderedDict[Hashable, Surface] = OrderedDict()
        self._free_bytes = max_bytes

    def get_or_create(self, key: Hashable, create_surface: Callable[[], Surface]) -> Surface:
        """Return the surface cached under `key`, calling `create_surface` on a cache miss."""
        surface = self._surfaces.get(key)
        if surface is None:
            surface = create_surface()
            self._free_bytes -= _estimate_byte_size(surface)
            while self._free_bytes < 0 and self._surfaces:
                self._free_bytes += _estimate_byte_size(self._surfaces.popitem(last=False)[1])
            self._surfaces[key] = surface
        else:
            self._surfaces.move_to_end(key)
        return surface


def _estimate_byte_size(surface: Surface) -> int:
    return 4 * surface.width * surface.height + 512


class ScalableImage:
    """An image of known `size` with premultiplied alpha, created lazily by `create_surface`."""

    def __init__(
        self,
        size: tuple[int, int],
        create_surface: Callable[[], Surface],
        mipmap_cache: SurfaceCache,
        tile_cache: SurfaceCache,
    ) -> None:
        self.size = size
        self._create_surface = create_surface
        self._mipmap_cache = mipmap_cache
        self._tile_cache = tile_cache

    def get_scaled_surface(self, width: int, height: int) -> Surface:
        """Return the whole image scaled to `width` by `height` pixels. Use it only for small sizes."""

        def scale_image() -> Surface:
            source = self._get_mipmap(self._select_mipmap_level(width, height))
            return pygame.transform.smoothscale(
                source.subsurface(source.get_rect().inflate(-2, -2)), (width, height)
            )

        return self._tile_cache.get_or_create((self, width, height), scale_image)

    def draw_scaled(self, surface: Surface, x: int, y: int, width: int, height: int) -> None:
        """Draw the image at (`x`, `y`) with size `width` by `height`, scaling only the visible part."""
        left, top = max(0, -x), max(0, -y)
        right, bottom = min(width, surface.width - x), min(height, surface.height - y)
        if left >= right or top >= bottom:
            return
        if max(width, height) <= min(_TILE_SIZE, 2 * max(self.size)):
            surface.blit(self.get_scaled_surface(width, height), (x, y), None, pygame.BLEND_PREMULTIPLIED)
            return
        level = self._select_mipmap_level(width, height)
        mipmap_width, mipmap_height = self._get_mipmap_size(level)
        visible_rect = Rect(x + left, y + top, right - left, bottom - top)
        if max(width / mipmap_width, height / mipmap_height) > _MAX_SMOOTH_SCALE:
            source_origin = left * mipmap_width // width, top * mipmap_height // height
            source_size = (
                (right - 1) * mipmap_width // width - source_origin[0] + 1,
                (bottom - 1) * mipmap_height // height - source_origin[1] + 1,
            )
            source = self._get_mipmap(level).subsurface(
                (source_origin[0] + 1, source_origin[1] + 1), source_size
            )
            surface.blit(
                pygame.transform.scale(source, visible_rect.size),
                visible_rect,
                None,
                pygame.BLEND_PREMULTIPLIED,
            )
            return
        previous_clip = surface.get_clip()
        surface.set_clip(visible_rect.clip(previous_clip))
        column_spans = _compute_tile_spans(mipmap_width, width, left, right)
        for source_y, source_height, tile_y, tile_height in _compute_tile_spans(
            mipmap_height, height, top, bottom
        ):
            for source_x, source_width, tile_x, tile_width in column_spans:
                tile = self._get_scaled_tile(
                    level, (source_x, source_y, source_width, source_height), (tile_width, tile_height)
                )
                surface.blit(tile, (x + tile_x, y + tile_y), None, pygame.BLEND_PREMULTIPLIED)
        surface.set_clip(previous_clip)

    def _get_scaled_tile(
        self, level: int, source_rect: tuple[int, int, int, int], size: tuple[int, int]
    ) -> Surface:
        return self._tile_cache.get_or_create(
            (self, level, source_rect, size),
            lambda: pygame.transform.smoothscale(self._get_mipmap(level).subsurface(source_rect), size),
        )

    def _select_mipmap_level(self, width: int, height: int) -> int:
        """Return how many times the image can be halved and remain at least `width` by `height`."""
        return max(0, min(self.size[0] // width, self.size[1] // height).bit_length() - 1)

    def _get_mipmap_size(self, level: int) -> tuple[int, int]:
        return self.size[0] >> level, self.size[1] >> level

    def _get_mipmap(self, level: int) -> Surface:
        """Return the image halved `level` times, with a one-pixel border."""

        def create_mipmap() -> Surface:
            if not level:
                return _add_border(self._create_surface())
            full_image = self._get_mipmap(0).subsurface((1, 1), self.size)
            return _add_border(pygame.transform.smoothscale(full_image, self._get_mipmap_size(level)))

        return self._mipmap_cache.get_or_create((self, level), create_mipmap)


def _add_border(image: Surface) -> Surface:
    """Return `image` with its outer pixels repeated, so that interpolation works up to the edge."""
    width, height = image.size
    bordered = Surface((width + 2, height + 2), pygame.SRCALPHA)
    # Each span is a source offset, a length and a target offset: first border, interior, last border.
    x_spans = (0, 1, 0), (0, width, 1), (width - 1, 1, width + 1)
    y_spans = (0, 1, 0), (0, height, 1), (height - 1, 1, height + 1)
    for source_x, span_width, target_x in x_spans:
        for source_y, span_height, target_y in y_spans:
            area = Rect(source_x, source_y, span_width, span_height)
            bordered.blit(image, (target_x, target_y), area, pygame.BLEND_RGBA_ADD)
    return bordered


def _compute_tile_spans(
    source_length: int, target_length: int, start: int, end: int
) -> list[tuple[int, int, int, int]]:
    """Return the tiles that cover the target pixels from `start` to `end` along one axis.

    Each is a source offset and length, then a target offset and length. `smoothscale` enlarges from the
    center of its first pixel to the center of its last, so enlarged tiles share a source pixel with their
    neighbors and begin half a pixel early.
    """
    scale = target_length / source_length
    step = max(1, int(_TILE_SIZE / scale))
    overlap = 1 if scale > 1.02 else 0
    padded_length = source_length + overlap
    spans = []
    for source_start in range(int(start / scale) // step * step, padded_length, step):
        source_end = min(source_start + step, padded_length)
        target_start, target_end = (
            math.floor((edge - overlap / 2) * scale + 0.5) for edge in (source_start, source_end)
        )
        if target_start >= end:
            break
        if target_end > max(target_start, start):
            spans.append(
                (
                    source_start + 1 - overlap,
                    source_end - source_start + overlap,
                    target_start,
                    target_end - target_start,
                )
            )
    return spans
