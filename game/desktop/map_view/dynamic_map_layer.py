"""Rendering of a star map's dynamic layer: markers, arrows, supply lines, rings and badges."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import Rect, Vector2

from game.desktop.map_view import labels
from game.desktop.map_view.camera import Camera
from game.desktop.widgets import shapes, text_rendering, theme
from game.desktop.widgets.theme import Color
from game.engine.layers import DynamicMapLayer, Marker, StaticMapLayer
from game.maps.hexes import Grid, HexIndex, Point


@lru_cache(maxsize=512)
def _render_marker(seat: int, text: str, is_hollow: bool, is_selected: bool, height: int) -> pygame.Surface:
    color = theme.EMPIRE_COLORS[seat]
    border_width = max(1, height // 10)
    text_color = color if is_hollow else theme.DARK_TEXT
    emblem = shapes.render_emblem(seat, round(height * 0.46), text_color)
    label = text_rendering.render_text(text, round(height * 0.66), True, text_color)
    rect = Rect(0, 0, height + (label.width + height // 5 if text else 0), height)
    image = pygame.Surface(rect.size, pygame.SRCALPHA)
    shapes.draw_rounded_rect(image, rect, (255, 255, 255) if is_selected else color, height)
    inner_rect = rect.inflate(-2 * border_width, -2 * border_width) if is_selected else rect.inflate(-2, -2)
    shapes.draw_rounded_rect(image, inner_rect, theme.PANEL if is_hollow else color, height)
    image.blit(emblem, emblem.get_rect(center=(height // 2, height // 2)))
    image.blit(label, label.get_rect(midleft=(height * 0.88, height // 2)))
    return image


@lru_cache(maxsize=128)
def render_badge(text: str, color: Color, font_size: int) -> pygame.Surface:
    """Render `text` on a rounded background tinted with `color`. `font_size` is in pixels."""
    label = text_rendering.render_text(text, font_size, True, theme.blend_colors(color, theme.TEXT, 0.35))
    rect = Rect(0, 0, label.width + font_size * 1.3, font_size * 1.6)
    badge = pygame.Surface(rect.size, pygame.SRCALPHA)
    shapes.draw_rounded_rect(badge, rect, theme.blend_colors(theme.BACKGROUND, color, 0.28), rect.h)
    badge.blit(label, label.get_rect(center=rect.center))
    return badge


def draw_dashed_line(surface: pygame.Surface, color: Color, start: Vector2, end: Vector2, width: int) -> None:
    """Draw a dashed line from `start` to `end`. The dash length is proportional to `width`."""
    length = start.distance_to(end)
    dash_length = width * 3.2
    for distance in range(0, int(length), round(dash_length * 1.9)):
        dash_start = start.move_towards(end, distance)
        dash_end = start.move_towards(end, distance + dash_length)
        pygame.draw.aaline(surface, color, dash_start, dash_end, width)


def draw_arrow(
    surface: pygame.Surface, color: Color, start: Vector2, end: Vector2, width: int, is_solid: bool
) -> None:
    """Draw an arrow from `start` to `end`, with a dashed shaft unless `is_solid`."""
    if start == end:
        return
    direction = (end - start).normalize()
    head_length = min(width * 3.6, start.distance_to(end))
    head_base = end - direction * head_length
    side_offset = direction.rotate(90) * head_length * 0.5
    if is_solid:
        pygame.draw.aaline(surface, color, start, head_base + direction, width)
    else:
        draw_dashed_line(surface, color, start, head_base, max(1, width * 2 // 3))
    pygame.draw.polygon(surface, color, [end, head_base + side_offset, head_base - side_offset])
    pygame.draw.aalines(surface, color, True, [end, head_base + side_offset, head_base - side_offset])


class DynamicMapPainter:
    """Paints one `DynamicMapLayer` at one zoom. Images are laid out once, and each frame offsets them."""

    def __init__(
        self,
        grid: Grid,
        dynamic_layer: DynamicMapLayer,
        zoom: float,
        scale: float,
        static_layer: StaticMapLayer | None,
    ) -> None:
        self._sectors = static_layer.sectors if static_layer else None
        self.dynamic_layer = dynamic_layer
        self.zoom = zoom
        self.scale = scale
        self._grid = grid
        self._hex_size = grid.hex_size[1] * zoom * labels.compute_sector_scale(static_layer)
        self._markers: list[tuple[Marker, pygame.Surface, Rect]] = []
        shows_text = self._hex_size >= labels.MIN_ANNOTATED_HEX_SIZE * scale
        star_margin = labels.compute_star_margin(self._hex_size / scale) * scale
        marker_height = round(2 * star_margin)
        self._label_margin = 16 * scale if shows_text else 0
        occupied_widths: dict[tuple[HexIndex, int], float] = {}
        for marker in dynamic_layer.markers:
            # Markers go on the emptier side of the star, right or left, clear of the labels above and below.
            left_width = occupied_widths.get((marker.hex_index, -1), 0)
            right_width = occupied_widths.get((marker.hex_index, 1), 0)
            side = -1 if left_width < right_width else 1
            gap = occupied_widths.get(
                (marker.hex_index, side), min(max(self._hex_size * 0.17, 3), 14 * scale)
            )
            marker_image = _render_marker(
                marker.seat,
                marker.text if shows_text else "",
                marker.is_hollow,
                marker.is_selected,
                marker_height,
            )
            if marker.is_in_empty_hex and (marker.hex_index, 1) not in occupied_widths:
                gap = -marker_image.width / 2
                occupied_widths[marker.hex_index, -1] = marker_image.width / 2 + 1
            occupied_widths[marker.hex_index, side] = gap + marker_image.width + 1
            center = self._get_hex_center(marker.hex_index) + Vector2(
                side * (gap + marker_image.width / 2), 0
            )
            self._markers.append((marker, marker_image, marker_image.get_rect(center=center)))
        self._marker_rects = [rect for _, _, rect in self._markers]
        self._badges = []
        for badge in dynamic_layer.badges if shows_text else ():
            badge_image = render_badge(badge.text, theme.TONE_COLORS[badge.tone], round(10 * scale))
            x, y = self._get_hex_center(badge.hex_index)
            offset_y = star_margin + 17 * scale
            self._badges.append((badge_image, badge_image.get_rect(midtop=(x, y + offset_y))))

    def _get_hex_center(self, hex_index: HexIndex) -> Vector2:
        return Vector2(self._grid.get_center(hex_index)) * self.zoom

    def _get_outline_edges(self, hex_index: HexIndex) -> list[tuple[Point, Point]]:
        if self._sectors and hex_index in self._sectors.adjacency:
            return self._sectors.get_outline(hex_index)
        x, y = self._grid.get_center(hex_index)
        return list(
            pairwise(
                (x + dx, y + dy) for dx, dy in (*self._grid.corner_offsets, self._grid.corner_offsets[0])
            )
        )

    def find_marker_at(self, x: int, y: int) -> Marker | None:
        """Return the marker at the zoomed pixel (`x`, `y`), if any."""
        index = Rect(x, y, 1, 1).collidelist(self._marker_rects)
        return self._markers[index][0] if index >= 0 else None

    def paint_layer(self, view: pygame.Surface, camera: Camera, animation_remaining: float) -> None:
        """Paint the layer on `view`. `animation_remaining` runs from 1 to 0 while fleets move."""
        view_origin = Vector2(camera.left, camera.top)
        visible_rect = view.get_rect(topleft=view_origin)
        self._paint_lines(view, lambda hex_index: self._get_hex_center(hex_index) - view_origin)
        for index in visible_rect.collidelistall(self._marker_rects):
            marker, marker_image, rect = self._markers[index]
            position = rect.topleft - view_origin
            if animation_remaining and marker.previous_hex is not None:
                position += (
                    self._get_hex_center(marker.previous_hex) - self._get_hex_center(marker.hex_index)
                ) * animation_remaining
            view.blit(marker_image, position)
        view.fblits(
            [
                (badge_image, rect.topleft - view_origin)
                for badge_image, rect in self._badges
                if visible_rect.colliderect(rect)
            ]
        )

    def _paint_lines(self, view: pygame.Surface, locate_hex: Callable[[HexIndex], Vector2]) -> None:
        dynamic_layer = self.dynamic_layer
        gap = min(self._hex_size * 0.17, 14 * self.scale)
        line_width = max(1, round(min(self._hex_size / 14, 3.4 * self.scale)))
        padded_view = view.get_rect().inflate(self._hex_size * 1.2, self._hex_size * 1.2)

        def inset_endpoint(star: Vector2, other_end: Vector2) -> Vector2:
            """Return `star` moved toward `other_end`, further on vertical lines to clear its labels."""
            length = star.distance_to(other_end) or 1
            label_gap = self._label_margin * (abs(star.y - other_end.y) / length) ** 2
            return star.move_towards(other_end, min(gap + label_gap, length * 0.3))

        def list_visible_legs(path: tuple[HexIndex, ...]) -> list[tuple[int, Vector2, Vector2]]:
            legs = [
                (leg_index, start, end)
                for leg_index, (start, end) in enumerate(pairwise(map(locate_hex, path)))
                if padded_view.clipline(start, end)
            ]
            return [
                (leg_index, inset_endpoint(start, end), inset_endpoint(end, start))
                for leg_index, start, end in legs
            ]

        for zone in dynamic_layer.zones:
            color = theme.blend_colors(theme.BACKGROUND, theme.TONE_COLORS[zone.tone], 0.7)
            origin = locate_hex(0) - self._get_hex_center(0)
            for start, end in zone.edges:
                endpoints = origin + Vector2(start) * self.zoom, origin + Vector2(end) * self.zoom
                if padded_view.collidepoint(endpoints[0]):
                    pygame.draw.aaline(view, color, *endpoints, max(1, line_width // 2))
        for ring in dynamic_layer.rings:
            if padded_view.collidepoint(center := locate_hex(ring.hex_index)) or self._sectors:
                color = theme.TEXT if ring.tone == "plain" else theme.TONE_COLORS[ring.tone]
                origin = center - self._get_hex_center(ring.hex_index)
                for edge in self._get_outline_edges(ring.hex_index):
                    endpoints = origin + Vector2(edge[0]) * self.zoom, origin + Vector2(edge[1]) * self.zoom
                    pygame.draw.aaline(
                        view, color, *endpoints, max(2 if self._sectors else 1, line_width // 2)
                    )
                if ring.is_crossed:
                    cross = shapes.render_icon("close", max(8, round(gap * 3)), color)
                    view.blit(cross, cross.get_rect(center=center))
        for trace in dynamic_layer.traces:
            for _, leg_start, leg_end in list_visible_legs(trace.path):
                draw_dashed_line(
                    view, theme.TONE_COLORS[trace.tone], leg_start, leg_end, max(1, line_width * 2 // 3)
                )
        for arrow in dynamic_layer.arrows:
            for leg_index, leg_start, leg_end in list_visible_legs(arrow.path):
                draw_arrow(
                    view,
                    theme.TEXT if arrow.seat is None else theme.EMPIRE_COLORS[arrow.seat],
                    leg_start,
                    leg_end,
                    line_width,
                    leg_index == 0,
                )
