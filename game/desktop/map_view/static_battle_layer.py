"""Rendering of a battle's static layer: background, hexes, boundary and asteroids."""

import pygame
from pygame import Vector2

from game.desktop.map_view import silhouettes
from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.static_map_layer import (
    HIGH_CONTRAST_OVERLAY,
    iterate_visible_hexes,
    paint_hex_number,
)
from game.desktop.widgets import theme
from game.engine.battle_layers import StaticBattleLayer
from game.maps.hexes import Grid

_HEX_FILL_COLOR = (3, 4, 8)
_GRID_COLOR = (19, 25, 38)


class StaticBattlePainter:
    """Paints regions of one `StaticBattleLayer` with one set of `overlays`."""

    def __init__(
        self, art_painter: ArtPainter, grid: Grid, static_layer: StaticBattleLayer, overlays: frozenset[str]
    ) -> None:
        self.static_layer = static_layer
        self.overlays = overlays
        self._art_painter = art_painter
        self._grid = grid
        self.hex_centers = {hex_index: grid.get_center(hex_index) for hex_index in static_layer.hexes}

    def paint_region(self, surface: pygame.Surface, left: int, top: int, zoom: float, scale: float) -> None:
        """Paint `surface` with the region whose corner is (`left`, `top`) in zoomed pixels."""
        is_high_contrast = HIGH_CONTRAST_OVERLAY in self.overlays
        if not is_high_contrast:
            self._art_painter.paint_region(surface, left, top, zoom)
        grid = self._grid
        battle_hexes = self.static_layer.hexes
        corners = [Vector2(corner) * zoom for corner in grid.corner_offsets]
        visible_hexes = [
            (hex_index, Vector2(x, y))
            for hex_index, x, y in iterate_visible_hexes(grid, surface, left, top, zoom)
            if hex_index in battle_hexes
        ]
        additive_layer = pygame.Surface(surface.size)
        for _, center in visible_hexes:
            pygame.draw.polygon(additive_layer, _HEX_FILL_COLOR, [center + corner for corner in corners])
        for _, center in visible_hexes:
            pygame.draw.aalines(
                additive_layer,
                theme.FAINT if is_high_contrast else _GRID_COLOR,
                True,
                [center + corner for corner in corners],
            )
        surface.blit(additive_layer, special_flags=pygame.BLEND_RGB_ADD)
        hex_size = grid.hex_size[0] * zoom
        for hex_index, center in visible_hexes:
            for edge, neighbor in enumerate(grid.list_edge_neighbors(hex_index)):
                if neighbor not in battle_hexes:
                    endpoints = center + corners[edge], center + corners[edge - 5]
                    pygame.draw.aaline(surface, theme.BORDER, *endpoints, max(1, round(1.5 * scale)))
            if hex_index in self.static_layer.asteroids:
                asteroid_image = silhouettes.render_asteroids(hex_index % 5, max(2, round(hex_size)))
                surface.blit(asteroid_image, asteroid_image.get_rect(center=(center.x // 1, center.y // 1)))
            if "Hex numbers" in self.overlays and hex_size >= 30 * scale:
                paint_hex_number(
                    surface, grid.format_hex_number(hex_index), center.x, center.y - hex_size * 0.34, scale
                )
