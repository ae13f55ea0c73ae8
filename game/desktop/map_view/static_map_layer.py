"""Rendering of a star map's static layer: art, grid, borders, lanes, stars and names."""

from collections.abc import Iterator
from functools import lru_cache
from math import hypot

import numpy as np
import pygame
from msgspec.structs import replace

from game.desktop.map_view import labels, planets, stars
from game.desktop.map_view.art import ArtPainter
from game.desktop.widgets import text_rendering, theme
from game.engine.layers import Site, StaticMapLayer
from game.maps.hexes import Grid, HexIndex, Point
from game.maps.sectors import NO_SECTOR

# An overlay for low-contrast projectors: it omits the art and brightens everything else.
HIGH_CONTRAST_OVERLAY = "High contrast"

_GRID_COLOR = (11, 15, 23)
_CLOUD_COLOR = (34, 26, 40)
_CLOUD_PARTICLE_COLOR = (74, 58, 82)
_LANE_COLOR = (92, 104, 136)
_SECTOR_EDGE_COLOR = (62, 74, 108)
_ZOOMED_OUT_LANE_COLOR = (52, 60, 84)
_OWNER_DOT_COLORS = [theme.blend_colors(theme.BACKGROUND, color, 0.4) for color in theme.EMPIRE_COLORS]
_TERRITORY_COLORS = [theme.blend_colors((0, 0, 0), color, 0.115) for color in theme.EMPIRE_COLORS]
_BORDER_COLORS = [theme.blend_colors(theme.BACKGROUND, color, 0.82) for color in theme.EMPIRE_COLORS]
# Below this hex size in pixels, borders become dots and the grid is left out.
_MIN_DETAILED_HEX_SIZE = 9
# Below this hex size in pixels, the glows of stars would merge into white.
_MIN_GLOW_HEX_SIZE = 5


def iterate_visible_hexes(
    grid: Grid, surface: pygame.Surface, left: int, top: int, zoom: float
) -> Iterator[tuple[HexIndex, float, float]]:
    """Yield each hex on `surface` with its center. (`left`, `top`) is the corner in zoomed pixels."""
    pitch_x, pitch_y = grid.pitch[0] * zoom, grid.pitch[1] * zoom

    def compute_cell_range(start: int, length: int, pitch: float, first_cell: int, cell_count: int) -> range:
        # Clamp to the grid: zoomed out in a very small window, the surface can span millions of cells.
        return range(
            max(first_cell, int(start // pitch) - 1),
            min(first_cell + cell_count, int((start + length) // pitch) + 1),
        )

    columns = compute_cell_range(left, surface.width, pitch_x, grid.first_col, grid.columns)
    for row in compute_cell_range(top, surface.height, pitch_y, grid.first_row, grid.rows):
        for col in columns:
            x, y = grid.get_cell_center(col, row)
            yield grid.get_hex_index(col, row), x * zoom - left, y * zoom - top


def paint_hex_number(surface: pygame.Surface, hex_number: str, x: float, y: float, scale: float) -> None:
    """Paint the text `hex_number` centered on the pixel (`x`, `y`)."""
    image = text_rendering.render_text(hex_number, round(9 * scale), False, theme.FAINT)
    surface.blit(image, image.get_rect(center=(x // 1, y // 1)))


class StaticMapPainter:
    """Paints regions of one `StaticMapLayer` with one set of `overlays`."""

    def __init__(
        self, art_painter: ArtPainter, grid: Grid, static_layer: StaticMapLayer, overlays: frozenset[str]
    ) -> None:
        self.static_layer = static_layer
        self.overlays = overlays
        self._art_painter = art_painter
        self._grid = grid
        self.hex_centers = {site.hex_index: grid.get_center(site.hex_index) for site in static_layer.sites}
        self._site_points = np.array(list(self.hex_centers.values())).reshape(-1, 2)
        site_index_by_hex = {hex_index: site_index for site_index, hex_index in enumerate(self.hex_centers)}
        endpoint_indexes = np.array(
            [site_index_by_hex[hex_index] for lane in static_layer.lanes for hex_index in lane], dtype=int
        )
        self._lane_endpoints = self._site_points[endpoint_indexes].reshape(-1, 2, 2)
        self._lane_min_corners = self._lane_endpoints.min(axis=1)
        self._lane_max_corners = self._lane_endpoints.max(axis=1)
        # Borders use a grid padded by one cell, so that a star at the map's edge has a complete border.
        self._padded_grid = replace(
            grid,
            columns=grid.columns + 2,
            rows=grid.rows + 2,
            first_col=grid.first_col - 1,
            first_row=grid.first_row - 1,
        )
        self._star_owners = {
            self._padded_grid.get_hex_index(*grid.get_cell(site.hex_index)): site.owner
            for site in static_layer.sites
            if site.kind != "base"
        }
        self._sectors = static_layer.sectors
        self._sector_owners = {site.hex_index: site.owner for site in static_layer.sites}
        self._cloud_hexes = frozenset(static_layer.clouds)
        self._territory_owner_cache: dict[HexIndex, int | None] = {}
        self._border_edge_cache: dict[HexIndex, list[int]] = {}
        self._label_layout_cache: tuple[tuple[float, float], labels.LabelLayout] | None = None

    def paint_region(self, surface: pygame.Surface, left: int, top: int, zoom: float, scale: float) -> None:
        """Paint `surface` with the region whose corner is (`left`, `top`) in zoomed pixels."""
        is_high_contrast = HIGH_CONTRAST_OVERLAY in self.overlays
        if not is_high_contrast:
            self._art_painter.paint_region(surface, left, top, zoom)
        hex_size = self._grid.hex_size[1] * zoom
        if self._cloud_hexes:
            self._paint_clouds(surface, left, top, zoom)
        label_margin = max(labels.MAX_LABEL_WIDTH / 2 * scale, hex_size * 1.8)
        min_corner = (np.array((left, top)) - label_margin) / zoom
        max_corner = (np.array((left, top)) + surface.size + label_margin) / zoom
        site_indexes = np.flatnonzero(
            ((self._site_points > min_corner) & (self._site_points < max_corner)).all(axis=1)
        )
        site_positions = np.rint(self._site_points[site_indexes] * zoom).astype(int).tolist()
        nearby_sites = [
            (self.static_layer.sites[site_index], x, y)
            for site_index, (x, y) in zip(site_indexes.tolist(), site_positions, strict=True)
        ]
        core_diameter = max(2, round(min(hex_size * 0.16, 13 * scale)))
        padding = core_diameter * 9 + hex_size * 3 + (100 * scale if self._sectors else 0)
        bounds = surface.get_rect(topleft=(left, top)).inflate(padding, padding)
        visible_sites = [
            (site, x - left, y - top) for site, x, y in nearby_sites if bounds.collidepoint(x, y)
        ]
        if hex_size >= (_MIN_GLOW_HEX_SIZE if self._sectors else _MIN_DETAILED_HEX_SIZE):
            self._paint_hexes(surface, left, top, zoom, scale)
        elif "Borders" in self.overlays:
            for site, x, y in visible_sites:
                if site.owner is not None:
                    pygame.draw.circle(surface, _OWNER_DOT_COLORS[site.owner], (x, y), max(2, hex_size * 1.3))
        if "Lanes" in self.overlays or self._sectors:
            min_corner = np.array(bounds.topleft) / zoom
            max_corner = np.array(bounds.bottomright) / zoom
            is_lane_visible = (
                (self._lane_max_corners > min_corner) & (self._lane_min_corners < max_corner)
            ).all(axis=1)
            color = _LANE_COLOR if hex_size >= _MIN_DETAILED_HEX_SIZE else _ZOOMED_OUT_LANE_COLOR
            width = max(1, round(scale * 0.8))
            if is_high_contrast:
                color = (200, 200, 200)
                width = max(2, round(scale * 1.3))
            lane_pixels = self._lane_endpoints[is_lane_visible] * zoom - (left, top)
            visible_lanes = lane_pixels.reshape(-1, 4).tolist()
            for ax, ay, bx, by in visible_lanes:
                pygame.draw.aaline(surface, color, (ax, ay), (bx, by), width)
        sector_size = hex_size * labels.compute_sector_scale(self.static_layer)
        for site, x, y in visible_sites:
            if sector_size < _MIN_GLOW_HEX_SIZE:
                surface.set_at((x, y), theme.MUTED if site.owner is None else theme.EMPIRE_COLORS[site.owner])
                continue
            if self._sectors:
                _paint_planet(surface, site, x, y, max(3, round(min(sector_size * 0.14, 10 * scale))))
                continue
            image, half_width = stars.render_site(
                site.kind, site.color or site.hex_index % stars.HUE_COUNT, core_diameter
            )
            blend_flags = 0 if site.kind == "base" else pygame.BLEND_RGB_ADD
            surface.blit(image, (x - half_width, y - half_width), None, blend_flags)
        if not self._label_layout_cache or self._label_layout_cache[0] != (zoom, scale):
            self._label_layout_cache = (zoom, scale), labels.LabelLayout(sector_size, scale, is_high_contrast)
        surface.fblits(
            [
                (image, rect.move(-left, -top))
                for image, rect in self._label_layout_cache[1].generate_labels(nearby_sites)
            ]
        )

    def _paint_clouds(self, surface: pygame.Surface, left: int, top: int, zoom: float) -> None:
        for hex_index, x, y in iterate_visible_hexes(self._grid, surface, left, top, zoom):
            if hex_index in self._cloud_hexes:
                cloud_image = _render_cloud(self._grid, zoom, hex_index % 3)
                surface.blit(
                    cloud_image,
                    (x - cloud_image.width / 2, y - cloud_image.height / 2),
                    None,
                    pygame.BLEND_RGB_ADD,
                )

    def _paint_hexes(self, surface: pygame.Surface, left: int, top: int, zoom: float, scale: float) -> None:
        visible_hexes = list(iterate_visible_hexes(self._padded_grid, surface, left, top, zoom))
        if not visible_hexes:
            return
        corners = [(x * zoom, y * zoom) for x, y in self._grid.corner_offsets]
        hex_size = self._grid.hex_size[1] * zoom / scale
        additive_layer = pygame.Surface(surface.size)
        if hex_size >= 18 and not self._sectors:
            for hex_index, x, y in visible_hexes:
                if self._grid.contains_cell(*self._padded_grid.get_cell(hex_index)):
                    pygame.draw.aalines(
                        additive_layer, _GRID_COLOR, True, [(x + dx, y + dy) for dx, dy in corners]
                    )
            surface.blit(additive_layer, special_flags=pygame.BLEND_RGB_ADD)
        if sectors := self._sectors:
            cells = (self._padded_grid.get_cell(hex_index) for hex_index, _, _ in visible_hexes)
            color = theme.MUTED if HIGH_CONTRAST_OVERLAY in self.overlays else _SECTOR_EDGE_COLOR
            for sector in {sectors.get_sector_at(*cell) for cell in cells} - {NO_SECTOR}:
                for (ax, ay), (bx, by) in sectors.get_outline(sector):
                    endpoints = (ax * zoom - left, ay * zoom - top), (bx * zoom - left, by * zoom - top)
                    pygame.draw.aaline(surface, color, *endpoints, max(1, round(scale)))
        if "Borders" in self.overlays:
            owned_hexes = [
                (hex_index, x, y, owner)
                for hex_index, x, y in visible_hexes
                if (owner := self._get_territory_owner(hex_index)) is not None
            ]
            if owned_hexes:
                additive_layer.fill(0)
                for _, x, y, owner in owned_hexes:
                    pygame.draw.polygon(
                        additive_layer, _TERRITORY_COLORS[owner], [(x + dx, y + dy) for dx, dy in corners]
                    )
                surface.blit(additive_layer, special_flags=pygame.BLEND_RGB_ADD)
            border_width = max(1, round(scale * 1.5)) if hex_size > 24 else 1
            if HIGH_CONTRAST_OVERLAY in self.overlays:
                border_width *= 2
            edges = [
                _compute_inset_edge(corners[edge], corners[(edge + 1) % 6], border_width * 0.55)
                for edge in range(6)
            ]
            for hex_index, x, y, owner in owned_hexes:
                for edge in self._get_border_edges(hex_index):
                    (ax, ay), (bx, by) = edges[edge]
                    pygame.draw.aaline(
                        surface, _BORDER_COLORS[owner], (x + ax, y + ay), (x + bx, y + by), border_width
                    )
        if "Hex numbers" in self.overlays and hex_size >= 34:
            for hex_index, x, y in visible_hexes:
                cell = self._padded_grid.get_cell(hex_index)
                if self._grid.contains_cell(*cell) and hex_index not in self._star_owners:
                    hex_number = self._grid.format_hex_number(self._grid.get_hex_index(*cell))
                    paint_hex_number(surface, hex_number, x, y - hex_size * scale * 0.3, scale)

    def _get_territory_owner(self, hex_index: HexIndex) -> int | None:
        """Return the owner of the sector or star at `hex_index`, or else of the most adjacent stars."""
        if hex_index not in self._territory_owner_cache:
            if self._sectors:
                self._territory_owner_cache[hex_index] = self._sector_owners.get(
                    self._sectors.get_sector_at(*self._padded_grid.get_cell(hex_index))
                )
            elif hex_index in self._star_owners:
                self._territory_owner_cache[hex_index] = self._star_owners[hex_index]
            else:
                neighbor_owners = [
                    owner
                    for neighbor in self._padded_grid.list_hexes_within(hex_index, 1)
                    if (owner := self._star_owners.get(neighbor)) is not None
                ]
                self._territory_owner_cache[hex_index] = max(
                    neighbor_owners, key=neighbor_owners.count, default=None
                )
        return self._territory_owner_cache[hex_index]

    def _get_border_edges(self, hex_index: HexIndex) -> list[int]:
        if hex_index not in self._border_edge_cache:
            edge_neighbors = enumerate(self._padded_grid.list_edge_neighbors(hex_index))
            owner = self._get_territory_owner(hex_index)
            self._border_edge_cache[hex_index] = [
                edge
                for edge, neighbor in edge_neighbors
                if neighbor is None or self._get_territory_owner(neighbor) != owner
            ]
        return self._border_edge_cache[hex_index]


@lru_cache(maxsize=6)
def _render_cloud(grid: Grid, zoom: float, variant: int) -> pygame.Surface:
    """Render one hex of dust cloud, for additive blending."""
    image = pygame.Surface([side * zoom + 1 for side in grid.hex_size])
    center = pygame.Vector2(image.size) / 2
    pygame.draw.polygon(
        image,
        _CLOUD_COLOR,
        [center + pygame.Vector2(corner) * zoom * 0.97 for corner in grid.corner_offsets],
    )
    for particle_index in range(16):
        offset = pygame.Vector2(0, min(center) * 0.85 * ((particle_index + 0.5) / 16) ** 0.5).rotate(
            137.5 * particle_index + variant * 40
        )
        pygame.draw.aacircle(
            image,
            _CLOUD_PARTICLE_COLOR,
            center + offset,
            max(1, min(center) * (0.03 + particle_index % 3 / 90)),
        )
    return image


def _paint_planet(surface: pygame.Surface, site: Site, x: int, y: int, radius: int) -> None:
    images = [planets.render_terrain(site.terrain, radius)] if site.terrain else []
    if site.planet_class:
        planet_radius = radius if site.planet_class == "A" else max(2, radius * 7 // 10)
        images.append(
            planets.render_planet(site.planet_class, site.hex_index % planets.VARIANT_COUNT, planet_radius)
        )
    for image in images:
        surface.blit(image, image.get_rect(center=(x, y)))
    if site.kind == "home":
        pygame.draw.aacircle(surface, theme.TEXT, (x, y), radius * 1.2, 1)


def _compute_inset_edge(start: Point, end: Point, inset: float) -> tuple[Point, Point]:
    """Return a hex edge moved `inset` pixels toward the center, so that adjacent borders are both visible."""
    x, y = start[0] + end[0], start[1] + end[1]
    dx, dy = (x * inset / (hypot(x, y) or 1), y * inset / (hypot(x, y) or 1))
    return (start[0] - dx, start[1] - dy), (end[0] - dx, end[1] - dy)
