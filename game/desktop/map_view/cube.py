"""A rotatable 3D map. The projection is orthographic, so a sphere appears as a circle."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise, product
from math import cos, dist, pi, sin, tau

import pygame
from pygame import Rect, Vector2

from game.desktop.map_view import stars
from game.desktop.scenes.backdrop import render_star_field
from game.desktop.widgets import shapes, text_rendering, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.theme import Color
from game.engine.battle_layers import DynamicBattleLayer
from game.engine.cube import CUBE_SIDE, CubeLayer, HomeMarker, decode_position, format_position
from game.engine.layers import DynamicMapLayer, Marker
from game.maps.hexes import HexIndex, Point

type Point3D = tuple[float, float, float]
_CENTER_COORDINATE = (CUBE_SIDE + 1) / 2
# The floor is below the lowest systems (z = 1), so that every system has a visible drop line.
_FLOOR_Z = 0.4
_DEFAULT_ROTATION = 0.52, 0.42
_ROTATION_KEYS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_WALL_GRID_COLOR = (34, 44, 72)
_FLOOR_GRID_COLOR = (62, 76, 116)
_SYSTEM_POSITIONS = [*map(decode_position, range(CUBE_SIDE**3))]


@lru_cache(maxsize=4)
def _render_sphere(radius: int, color: Color) -> pygame.Surface:
    image = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    pygame.draw.circle(image, (*color, 14), (radius, radius), radius)
    for alpha in range(2, 62, 2):
        inner_radius, outer_radius = (round(radius * (step / 62) ** (1 / 8)) for step in (alpha, alpha + 2))
        pygame.draw.circle(
            image, (*color, 14 + alpha), (radius, radius), outer_radius, outer_radius - inner_radius + 2
        )
    return image


class CubeView:
    """Displays a `CubeLayer`, with the same interface as `MapView`."""

    has_minimap = False

    def __init__(self, static_layer: CubeLayer, overlays: frozenset[str]) -> None:
        self._static_layer = static_layer
        self._overlays = overlays
        self.dynamic_layer = DynamicMapLayer()
        self._yaw, self._pitch = _DEFAULT_ROTATION
        self.area = Rect()
        self._scale = 1.0
        self._pixels_per_unit = 1.0
        self._drag_origin: Point | None = None
        self.is_dragging = False
        self._needs_repaint = True
        self._occupied_rects: list[Rect] = []

    def set_static_layer(self, static_layer: object, overlays: frozenset[str]) -> None:
        """Display `static_layer`, which must be a `CubeLayer`, with `overlays` enabled."""
        assert isinstance(static_layer, CubeLayer)
        self._static_layer = static_layer
        self._overlays = overlays
        self._needs_repaint = True

    def set_dynamic_layer(self, dynamic_layer: DynamicMapLayer | DynamicBattleLayer) -> None:
        """Do nothing: the cube has no dynamic layer."""

    def start_animation(self, animate_moves: bool) -> None:
        """Do nothing: the cube is not animated."""

    def skip_animation(self) -> None:
        """Do nothing: the cube is not animated."""

    def focus_hex(self, hex_index: HexIndex) -> None:
        """Do nothing: every system is always visible."""

    def zoom_to_hex(self, hex_index: HexIndex) -> None:
        """Do nothing: the cube has a fixed zoom."""

    def clear_caches(self) -> None:
        """Release the cached sphere images."""
        _render_sphere.cache_clear()

    def is_animating(self) -> bool:
        """Return whether another frame must be painted."""
        return self._needs_repaint

    def fit_to_view(self) -> None:
        """Restore the default rotation."""
        self.set_rotation(*_DEFAULT_ROTATION)

    def set_rotation(self, yaw: float, pitch: float) -> None:
        """Set `yaw` and `pitch`, in radians. `pitch` is clamped between 0 and a right angle."""
        self._yaw = yaw % tau
        self._pitch = min(max(pitch, 0), pi / 2)
        self._needs_repaint = True

    def _compute_depth(self, point: Point3D) -> float:
        x, y, z = (coordinate - _CENTER_COORDINATE for coordinate in point)
        return (y * cos(self._yaw) + x * sin(self._yaw)) * cos(self._pitch) - z * sin(self._pitch)

    def _project_point(self, point: Point3D) -> Vector2:
        x, y, z = point[0] - _CENTER_COORDINATE, point[1] - _CENTER_COORDINATE, point[2] - _CENTER_COORDINATE
        right = x * cos(self._yaw) - y * sin(self._yaw)
        depth = y * cos(self._yaw) + x * sin(self._yaw)
        up = z * cos(self._pitch) + depth * sin(self._pitch)
        return Vector2(
            self.area.centerx + right * self._pixels_per_unit,
            self.area.centery - (up + 0.55) * self._pixels_per_unit,
        )

    def get_screen_position(self, hex_index: HexIndex) -> Point:
        """Return the position of the system `hex_index` in window pixels."""
        x, y = self._project_point(decode_position(hex_index))
        return x, y

    def find_pointer_target(self, pointer: tuple[int, int]) -> tuple[HexIndex | None, Marker | None]:
        """Return the marked system at `pointer`, if any, and None, since the cube has no fleet markers."""
        static_layer = self._static_layer
        hex_indexes = [home.hex_index for home in static_layer.homes]
        if static_layer.site_hex is not None:
            hex_indexes.append(static_layer.site_hex)
        if "Past battles" in self._overlays:
            hex_indexes += [battle_marker.hex_index for battle_marker in static_layer.battle_markers]
        nearest_hex = min(
            hex_indexes,
            key=lambda hex_index: dist(self.get_screen_position(hex_index), pointer),
            default=None,
        )
        is_in_range = (
            nearest_hex is not None
            and dist(self.get_screen_position(nearest_hex), pointer) < 16 * self._scale
        )
        target_hex = nearest_hex if is_in_range and self.area.collidepoint(pointer) else None
        return target_hex, None

    def handle_event(self, event: pygame.Event, pointer: tuple[int, int]) -> bool:
        """Rotate the cube on a drag or an arrow key. Return whether `event` completes a click."""
        match event.type:
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT and self.area.collidepoint(
                pointer
            ):
                self._drag_origin = event.pos
            case pygame.MOUSEMOTION if self._drag_origin and any(event.buttons):
                dx, dy = (Vector2(event.pos) - self._drag_origin) / (160 * self._scale)
                self.set_rotation(self._yaw + dx, self._pitch + dy)
                self._drag_origin = event.pos
                self.is_dragging = True
            case pygame.MOUSEBUTTONUP if self._drag_origin and event.button == pygame.BUTTON_LEFT:
                is_click = not self.is_dragging
                self._drag_origin = None
                self.is_dragging = False
                return is_click
            case pygame.KEYDOWN if event.key in _ROTATION_KEYS:
                dx, dy = _ROTATION_KEYS[event.key]
                self.set_rotation(self._yaw + dx * pi / 24, self._pitch + dy * pi / 24)
        return False

    def paint_map(self, ui: Canvas, rect: Rect) -> None:
        """Paint the cube in `rect`, which is in layout units."""
        self.area = ui.to_pixel_rect(rect).clip(ui.surface.get_rect())
        self._scale = ui.scale
        self._needs_repaint = False
        self._pixels_per_unit = max(1, min(self.area.w / 9.4, self.area.h / 10))
        self._occupied_rects = []
        surface = ui.surface
        homes = list(enumerate(self._static_layer.homes))
        with ui.clip_to_rect(rect):
            surface.blit(render_star_field(surface.size), self.area, self.area)
            self._paint_axes(surface)
            for seat, home in homes if "Spheres" in self._overlays else ():
                self._paint_sphere(surface, home, theme.EMPIRE_COLORS[seat])
            for battle_marker in (
                self._static_layer.battle_markers if "Past battles" in self._overlays else ()
            ):
                color = theme.MUTED if battle_marker.seat is None else theme.EMPIRE_COLORS[battle_marker.seat]
                intensity = 0.22 if len(self._static_layer.battle_markers) < 30 else 0.1
                line_color = theme.blend_colors(theme.BACKGROUND, color, intensity)
                self._draw_drop_line(surface, battle_marker.hex_index, line_color, 0)
                self._blit_centered(
                    surface,
                    shapes.render_icon("close", ui.to_pixels(13), color),
                    self.get_screen_position(battle_marker.hex_index),
                )
            self._paint_sites(surface)

    def _blit_centered(
        self, surface: pygame.Surface, image: pygame.Surface, center: Point | Vector2, flags: int = 0
    ) -> Rect:
        rect = image.get_rect(center=(center[0], center[1]))
        surface.blit(image, rect, special_flags=flags)
        return rect

    def _draw_line(
        self, surface: pygame.Surface, color: Color, start: Point3D, end: Point3D, width: float = 1
    ) -> None:
        pygame.draw.aaline(
            surface,
            color,
            self._project_point(start),
            self._project_point(end),
            max(1, round(width * self._scale)),
        )

    def _render_text(self, text: str, size: int, color: Color, bold: bool = True) -> pygame.Surface:
        font_size = round(size * self._scale)
        return text_rendering.render_outlined_text(
            text_rendering.elide_text(text, font_size, bold, round(240 * self._scale)), font_size, bold, color
        )

    def _paint_axes(self, surface: pygame.Surface) -> None:
        """Paint the floor and the two back walls, with axis labels along their front edges."""
        back_x, back_y = CUBE_SIDE if sin(self._yaw) > 0 else 1, CUBE_SIDE if cos(self._yaw) > 0 else 1
        front_x, front_y = CUBE_SIDE + 1 - back_x, CUBE_SIDE + 1 - back_y
        for tick in range(1, CUBE_SIDE + 1):
            self._draw_line(surface, _WALL_GRID_COLOR, (back_x, 1, tick), (back_x, CUBE_SIDE, tick))
            self._draw_line(surface, _WALL_GRID_COLOR, (1, back_y, tick), (CUBE_SIDE, back_y, tick))
            self._draw_line(surface, _WALL_GRID_COLOR, (back_x, tick, _FLOOR_Z), (back_x, tick, CUBE_SIDE))
            self._draw_line(surface, _WALL_GRID_COLOR, (tick, back_y, _FLOOR_Z), (tick, back_y, CUBE_SIDE))
            self._draw_line(surface, _FLOOR_GRID_COLOR, (tick, 1, _FLOOR_Z), (tick, CUBE_SIDE, _FLOOR_Z))
            self._draw_line(surface, _FLOOR_GRID_COLOR, (1, tick, _FLOOR_Z), (CUBE_SIDE, tick, _FLOOR_Z))
        outward_x, outward_y = (1 if coordinate > 1 else -1 for coordinate in (front_x, front_y))
        axes: dict[str, Callable[[float, float], Point3D]] = {
            "X": lambda tick, offset: (tick, front_y + offset * outward_y, _FLOOR_Z),
            "Y": lambda tick, offset: (front_x + offset * outward_x, tick, _FLOOR_Z),
            "Z": lambda tick, offset: (
                back_x - offset * outward_x / 2,
                front_y + offset * outward_y * 0.7,
                tick,
            ),
        }
        for axis_name, get_axis_point in axes.items():
            # An axis that points at the viewer has no space for its labels.
            tick_spacing = self._project_point(get_axis_point(1, 0)).distance_to(
                self._project_point(get_axis_point(2, 0))
            )
            if tick_spacing > 12 * self._scale:
                for tick in range(1, CUBE_SIDE + 1):
                    self._blit_centered(
                        surface,
                        self._render_text(str(tick), 12, theme.MUTED, False),
                        self._project_point(get_axis_point(tick, 0.4)),
                    )
                self._blit_centered(
                    surface,
                    self._render_text(axis_name, 14, theme.TEXT),
                    self._project_point(get_axis_point(_CENTER_COORDINATE, 1)),
                )

    def _paint_sphere(self, surface: pygame.Surface, home: HomeMarker, color: Color) -> None:
        """Paint the sphere of `home`, with a dot on each system that it reaches without a penalty."""
        if not home.sphere_radius:
            return
        x, y, z = center = decode_position(home.hex_index)
        self._blit_centered(
            surface,
            _render_sphere(round(home.sphere_radius * self._pixels_per_unit), color),
            self._project_point(center),
        )
        ring = [
            (x + home.sphere_radius * cos(step * tau / 60), y + home.sphere_radius * sin(step * tau / 60), z)
            for step in range(61)
        ]
        for start, end in pairwise(ring):
            is_behind = self._compute_depth(start) > self._compute_depth(center)
            self._draw_line(
                surface, theme.blend_colors(theme.BACKGROUND, color, 0.25 if is_behind else 0.6), start, end
            )
        dot = shapes.render_disc(
            max(1, round(1.6 * self._scale)), theme.blend_colors(theme.BACKGROUND, color, 0.7)
        )
        dot_offset = Vector2(1.5 * self._scale * (1 if home is self._static_layer.homes[0] else -1), 0)
        for point in _SYSTEM_POSITIONS:
            if round(dist(point, center)) <= home.sphere_radius:
                self._blit_centered(surface, dot, self._project_point(point) + dot_offset)

    def _draw_drop_line(
        self, surface: pygame.Surface, hex_index: HexIndex, color: Color, base_radius: float
    ) -> None:
        x, y, z = decode_position(hex_index)
        self._draw_line(surface, color, (x, y, _FLOOR_Z), (x, y, z))
        if base_radius:
            ring = [
                self._project_point(
                    (x + base_radius * cos(step * tau / 16), y + base_radius * sin(step * tau / 16), _FLOOR_Z)
                )
                for step in range(16)
            ]
            pygame.draw.aalines(surface, color, True, ring)

    def _paint_label(
        self, surface: pygame.Surface, anchor: Vector2, lines: list[pygame.Surface], gap: float
    ) -> None:
        """Paint `lines` at the position around `anchor` that overlaps other labels and sites least."""
        label_rect = Rect(0, 0, max(line.width for line in lines), sum(line.height - 4 for line in lines))
        candidate_rects = [
            label_rect.move_to(
                center=anchor + Vector2(dx * (label_rect.w / 2 + gap), dy * (label_rect.h / 2 + gap))
            ).clamp(self.area)
            for dx, dy in ((0, -1), (0, 1), (1, 0), (-1, 0), *product((1, -1), repeat=2), (0, -2.4), (0, 2.4))
        ]
        rect = min(
            candidate_rects,
            key=lambda candidate: sum(
                candidate.clip(occupied).w * candidate.clip(occupied).h for occupied in self._occupied_rects
            ),
        )
        self._occupied_rects.append(rect)
        background = pygame.Surface(rect.inflate(8 * self._scale, 4 * self._scale).size, pygame.SRCALPHA)
        pygame.draw.rect(
            background, (*theme.BACKGROUND, 190), background.get_rect(), border_radius=round(5 * self._scale)
        )
        self._blit_centered(surface, background, rect.center)
        y = rect.y - 2
        for line in lines:
            surface.blit(line, (rect.centerx - line.width // 2, y))
            y += line.height - 4

    def _paint_sites(self, surface: pygame.Surface) -> None:
        static_layer = self._static_layer
        scale = self._scale
        sites = [
            (home.hex_index, home.name, f"  sphere {home.sphere_radius}", theme.EMPIRE_COLORS[seat])
            for seat, home in enumerate(static_layer.homes)
        ]
        distance_labels = []
        if static_layer.site_hex is not None:
            for (hex_index, _, _, color), home in zip(sites, static_layer.homes, strict=True):
                self._draw_line(
                    surface, color, decode_position(hex_index), decode_position(static_layer.site_hex), 2
                )
                home_position = Vector2(self.get_screen_position(hex_index))
                midpoint = (home_position + self.get_screen_position(static_layer.site_hex)) / 2
                distance_labels.append((midpoint, home.distance_text, color))
            sites.append((static_layer.site_hex, static_layer.site_name, "", theme.TEXT))
        for index, (hex_index, _, _, color) in enumerate(sites):
            self._draw_drop_line(surface, hex_index, theme.blend_colors(theme.BACKGROUND, color, 0.6), 0.16)
            glow, _ = stars.render_site(
                "home", "#{:02x}{:02x}{:02x}".format(*color), max(2, round(7 * scale))
            )
            position = self.get_screen_position(hex_index)
            self._blit_centered(surface, glow, position, pygame.BLEND_RGB_ADD)
            if index < len(static_layer.homes):
                self._blit_centered(surface, shapes.render_emblem(index, round(18 * scale), color), position)
            else:
                pygame.draw.aacircle(surface, theme.BAD, position, 13 * scale, max(1, round(2 * scale)))
            self._occupied_rects.append(Rect(position, (0, 0)).inflate(26 * scale, 26 * scale))
        for midpoint, text, color in distance_labels:
            self._paint_label(surface, midpoint, [self._render_text(text, 14, color)], 2 * scale)
        for hex_index, name, suffix, color in sites:
            position_label = self._render_text(
                format_position(decode_position(hex_index)) + suffix, 12, theme.MUTED, False
            )
            self._paint_label(
                surface,
                Vector2(self.get_screen_position(hex_index)),
                [self._render_text(name, 15, color), position_label],
                16 * scale,
            )
