"""Rendering of any region of a map's Tiled art at any zoom."""

import math
import zlib
from functools import cached_property

import numpy as np
import pygame
from pygame import FRect, Surface

from game.desktop.map_view.sprites import Sprite, SpriteFactory
from game.maps.art import HexLayer, MapArt, TileObjectLayer
from game.maps.hexes import Grid

# Below this hex size in screen pixels, a tile layer is drawn as one color per hex.
_MIN_TILED_HEX_SIZE = 16
# Tiles up to this size in screen pixels are scaled whole and drawn in one batched call.
_MAX_BATCHED_TILE_SIZE = 400
# A repeating image is tiled into a block of at least this length in screen pixels.
_MIN_REPEAT_LENGTH = 64


class ArtPainter:
    """Paints the layers of a `MapArt`.

    Images are decoded on the first call to `paint_region`, which requires a display mode to be set.
    """

    def __init__(self, art: MapArt, grid: Grid) -> None:
        self._art = art
        self._grid = grid

    def paint_region(self, surface: Surface, left: int, top: int, zoom: float) -> None:
        """Fill `surface` so that its pixel (x, y) shows the Tiled pixel (`left` + x, `top` + y) / `zoom`."""
        surface.fill(self._art.background)
        for layer in self._layer_painters:
            layer.paint_region(surface, left, top, zoom)

    @cached_property
    def _layer_painters(self) -> list[_HexLayerPainter | _StampLayerPainter | _RepeatingLayerPainter]:
        sprite_factory = SpriteFactory(self._art.images)
        painters: list[_HexLayerPainter | _StampLayerPainter | _RepeatingLayerPainter] = []
        for layer in self._art.layers:
            red, green, blue, alpha = layer.tint
            stamp_sprites = [
                sprite_factory.build_sprite(stamp, (red, green, blue, round(alpha * stamp.opacity)))
                for stamp in layer.stamps
            ]
            drawable_sprites = [sprite for sprite in stamp_sprites if sprite]
            if not drawable_sprites:
                continue
            if isinstance(layer, HexLayer):
                painters.append(_HexLayerPainter(layer, stamp_sprites, self._grid, sprite_factory))
            elif layer.repeat_x or layer.repeat_y:
                painters += [
                    _RepeatingLayerPainter(layer, sprite, sprite_factory) for sprite in drawable_sprites
                ]
            else:
                painters.append(_StampLayerPainter(drawable_sprites))
        return painters


def _draw_sprite(surface: Surface, sprite: Sprite, left: int, top: int, zoom: float) -> None:
    # Round both edges instead of the size, so that no gap opens between adjacent sprites.
    image, x, y, width, height = sprite
    x0, y0 = round(x * zoom), round(y * zoom)
    image.draw_scaled(
        surface, x0 - left, y0 - top, round((x + width) * zoom) - x0, round((y + height) * zoom) - y0
    )


class _StampLayerPainter:
    """Paints a layer of individually positioned sprites."""

    def __init__(self, sprites: list[Sprite]) -> None:
        self._sprites = sprites
        self._bounding_boxes = [FRect(sprite[1:]) for sprite in sprites]

    def paint_region(self, surface: Surface, left: int, top: int, zoom: float) -> None:
        visible_bounds = FRect(
            (left - 1) / zoom, (top - 1) / zoom, (surface.width + 2) / zoom, (surface.height + 2) / zoom
        )
        for index in visible_bounds.collidelistall(self._bounding_boxes):
            _draw_sprite(surface, self._sprites[index], left, top, zoom)


class _RepeatingLayerPainter:
    """Paints an image layer that repeats along one or both axes."""

    def __init__(self, layer: TileObjectLayer, sprite: Sprite, sprite_factory: SpriteFactory) -> None:
        self._repeats_by_axis = layer.repeat_x, layer.repeat_y
        self._sprite = sprite
        self._sprite_factory = sprite_factory
        self._block_cache = {(1, 1): sprite}

    def paint_region(self, surface: Surface, left: int, top: int, zoom: float) -> None:
        x_repeat_count, y_repeat_count = (
            1 << int(_MIN_REPEAT_LENGTH / (length * zoom)).bit_length() if repeats else 1
            for length, repeats in zip(self._sprite[3:], self._repeats_by_axis, strict=True)
        )
        block = self._get_repeated_block(x_repeat_count, y_repeat_count)

        def list_copy_offsets(axis: int, start: int, origin: float, step: float) -> list[float]:
            if not self._repeats_by_axis[axis]:
                return [origin]
            first_index, last_index = (
                math.floor((edge / zoom - origin) / step)
                for edge in (start - 1, start + surface.size[axis] + 1)
            )
            return [origin + copy_index * step for copy_index in range(first_index, last_index + 1)]

        for y in list_copy_offsets(1, top, block.y, block.height):
            for x in list_copy_offsets(0, left, block.x, block.width):
                _draw_sprite(surface, block._replace(x=x, y=y), left, top, zoom)

    def _get_repeated_block(self, x_repeat_count: int, y_repeat_count: int) -> Sprite:
        """Return one sprite of `x_repeat_count` by `y_repeat_count` copies of the image.

        Its resolution is limited to what is visible at the zoom that needs so many copies.
        """
        if (x_repeat_count, y_repeat_count) not in self._block_cache:
            image, x, y, width, height = self._sprite
            column_count, row_count = (
                min(copy_count, 2 * _MIN_REPEAT_LENGTH) for copy_count in (x_repeat_count, y_repeat_count)
            )
            copy_size = [
                min(length, 2 * _MIN_REPEAT_LENGTH // copy_count) if copy_count > 1 else length
                for length, copy_count in zip(image.size, (column_count, row_count), strict=True)
            ]
            size = column_count * copy_size[0], row_count * copy_size[1]

            def render_block() -> Surface:
                block = Surface(size, pygame.SRCALPHA)
                scaled_copy = image.get_scaled_surface(*copy_size)
                positions = [
                    (col * copy_size[0], row * copy_size[1])
                    for col in range(column_count)
                    for row in range(row_count)
                ]
                block.fblits([(scaled_copy, position) for position in positions], pygame.BLEND_RGBA_ADD)
                return block

            self._block_cache[x_repeat_count, y_repeat_count] = Sprite(
                self._sprite_factory.create_scalable_image(size, render_block),
                x,
                y,
                width * x_repeat_count,
                height * y_repeat_count,
            )
        return self._block_cache[x_repeat_count, y_repeat_count]


class _HexLayerPainter:
    """Paints a tile layer, which has at most one tile per hex."""

    def __init__(
        self, layer: HexLayer, stamp_sprites: list[Sprite | None], grid: Grid, sprite_factory: SpriteFactory
    ) -> None:
        self._grid = grid
        self._sprite_factory = sprite_factory
        self._tiles = [sprite for sprite in stamp_sprites if sprite]
        # Reindex the drawable tiles from 0. The index -1 marks a hex with no drawable tile.
        is_drawable = np.array([False, *map(bool, stamp_sprites)])
        tile_index_by_cell_value = np.where(is_drawable, is_drawable.cumsum() - 1, -1).astype(np.int32)
        self._tile_indexes = tile_index_by_cell_value[
            np.frombuffer(zlib.decompress(layer.cells), "<u4")
        ].reshape(grid.rows, grid.columns)
        self._tile_bounds = FRect(self._tiles[0][1:]).unionall([FRect(tile[1:]) for tile in self._tiles])
        self._tile_offsets = np.array([(tile.x, tile.y) for tile in self._tiles])

    def paint_region(self, surface: Surface, left: int, top: int, zoom: float) -> None:
        if max(self._grid.pitch) * zoom < _MIN_TILED_HEX_SIZE:
            _draw_sprite(surface, self._overview_sprite, left, top, zoom)
            return
        tile_indexes, xs, ys = self._find_visible_tiles(surface, left, top, zoom)
        # Sizes round up, so that no background shows between tiles.
        sizes = {
            tile_index: (
                math.ceil(self._tiles[tile_index].width * zoom),
                math.ceil(self._tiles[tile_index].height * zoom),
            )
            for tile_index in set(tile_indexes)
        }
        if max(self._tile_bounds.size) * zoom <= _MAX_BATCHED_TILE_SIZE:
            scaled_tiles = {
                tile_index: self._tiles[tile_index].image.get_scaled_surface(*size)
                for tile_index, size in sizes.items()
            }
            blits = zip(map(scaled_tiles.__getitem__, tile_indexes), zip(xs, ys, strict=True), strict=True)
            surface.fblits(blits, pygame.BLEND_PREMULTIPLIED)
        else:
            for tile_index, x, y in zip(tile_indexes, xs, ys, strict=True):
                self._tiles[tile_index].image.draw_scaled(surface, x, y, *sizes[tile_index])

    def _find_visible_tiles(
        self, surface: Surface, left: int, top: int, zoom: float
    ) -> tuple[list[int], list[int], list[int]]:
        """Return the indexes, x and y positions on `surface` of the visible tiles, in Tiled's draw order."""
        grid = self._grid
        tile_bounds = self._tile_bounds
        pitch_x, pitch_y = grid.pitch
        width, height = grid.hex_size
        stagger_x, stagger_y = (0, height / 2) if grid.axis == "x" else (width / 2, 0)
        first_col = math.ceil(((left - 2) / zoom - tile_bounds.right - stagger_x) / pitch_x)
        first_row = math.ceil(((top - 2) / zoom - tile_bounds.bottom - height - stagger_y) / pitch_y)
        last_col = math.floor(((left + surface.width + 1) / zoom - tile_bounds.left) / pitch_x)
        last_row = math.floor(((top + surface.height + 1) / zoom - tile_bounds.top - height) / pitch_y)
        start_col, start_row = max(first_col - grid.first_col, 0), max(first_row - grid.first_row, 0)
        visible_cells = self._tile_indexes[
            start_row : max(last_row + 1 - grid.first_row, 0),
            start_col : max(last_col + 1 - grid.first_col, 0),
        ]
        rows, cols = np.nonzero(visible_cells >= 0)
        tile_indexes = visible_cells[rows, cols]
        rows, cols = rows + start_row + grid.first_row, cols + start_col + grid.first_col
        is_staggered = ((cols if grid.axis == "x" else rows) & 1) ^ grid.even
        xs = (
            np.rint((cols * pitch_x + is_staggered * stagger_x + self._tile_offsets[tile_indexes, 0]) * zoom)
            - left
        )
        ys = (
            np.rint(
                (rows * pitch_y + is_staggered * stagger_y + height + self._tile_offsets[tile_indexes, 1])
                * zoom
            )
            - top
        )
        order = np.argsort(2 * rows + is_staggered, kind="stable")
        return tile_indexes[order].tolist(), xs[order].astype(int).tolist(), ys[order].astype(int).tolist()

    @cached_property
    def _overview_sprite(self) -> Sprite:
        """The layer at two pixels per hex, which preserves the stagger, in each tile's average color."""
        grid = self._grid
        pitch_x, pitch_y = grid.pitch
        width, height = grid.hex_size
        average_colors = np.zeros((len(self._tiles) + 1, 4))
        for tile_index, tile in enumerate(self._tiles):
            pixels = np.frombuffer(
                pygame.image.tobytes(tile.image.get_scaled_surface(8, 8), "RGBA"), np.uint8
            )
            mean_color = pixels.reshape(-1, 4).mean(axis=0)
            average_colors[tile_index] = mean_color * min(
                tile.width * tile.height / (pitch_x * pitch_y), 255 / max(mean_color[3], 1)
            )
        cells = self._tile_indexes if grid.axis == "y" else self._tile_indexes.T
        first_line = grid.first_row if grid.axis == "y" else grid.first_col
        half_cells = np.full((len(cells), 2 * cells.shape[1] + 1), -1, np.int32)
        for parity in (0, 1):
            stagger = grid.get_stagger(first_line + parity)
            half_cells[parity::2, stagger : half_cells.shape[1] - 1 + stagger] = cells[parity::2].repeat(
                2, axis=1
            )
        colors = average_colors.round().astype(np.uint8)[half_cells if grid.axis == "y" else half_cells.T]
        size = colors.shape[1], colors.shape[0]
        image = self._sprite_factory.create_scalable_image(
            size, lambda: pygame.image.frombytes(colors.tobytes(), size, "RGBA").convert_alpha()
        )
        # Hexes interlock, so each row or column is narrower than its tiles by the overlap.
        x, y, full_width, full_height = grid.bounds
        inset_x, inset_y = width - pitch_x, height - pitch_y
        tile = self._tiles[0]
        x += inset_x / 2 + tile.x + (tile.width - width) / 2
        y += inset_y / 2 + tile.y + (tile.height + height) / 2
        return Sprite(image, x, y, full_width - inset_x, full_height - inset_y)
