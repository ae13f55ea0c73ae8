"""Rendering of a battle's ships, wings, damage tracks and move destinations."""

from collections import Counter
from functools import cache, lru_cache

import pygame
from pygame import Rect, Surface, Vector2

from game.desktop.map_view import gunfire, silhouettes
from game.desktop.map_view.camera import Camera
from game.desktop.map_view.dynamic_map_layer import draw_dashed_line
from game.desktop.widgets import shapes, text_rendering, theme
from game.desktop.widgets.theme import Color
from game.engine.battle_layers import DynamicBattleLayer, ShipToken, WingToken
from game.engine.layers import Marker
from game.maps.hexes import Grid, HexIndex

# Sprite sizes are multiples of this many pixels, so that zooming does not render them in every frame.
_SIZE_STEP = 3
# Up to this hex size in pixels, facing arrows are dimmed so that they do not hide the ships.
_SMALL_HEX_SIZE = 40


def _compute_hex_corners(radius: float) -> list[Vector2]:
    return [Vector2(0, -radius).rotate(60 * corner) for corner in range(6)]


@lru_cache(maxsize=160)
def _render_hex_highlight(facings: tuple[int, ...], color: Color, size: int) -> Surface:
    """Render a tinted hex, `size` pixels high, with an arrow for each of `facings`."""
    image = Surface((size, size), pygame.SRCALPHA)
    arrow_color = theme.blend_colors(color, theme.TEXT if size > _SMALL_HEX_SIZE else theme.BACKGROUND, 0.35)
    center = Vector2(size - 1) / 2
    image.fill((*color, 0))
    pygame.draw.polygon(
        image, (*color, 44), [center + corner for corner in _compute_hex_corners(size * 0.47)]
    )
    for facing in facings:
        direction = Vector2(size, 0).rotate(silhouettes.convert_facing_to_degrees(facing))
        tip = center + direction * 0.35
        side_offset = direction.rotate(90) * 0.065
        arrow_points = [
            tip,
            tip - direction * 0.08 + side_offset,
            tip - direction * 0.045,
            tip - direction * 0.08 - side_offset,
        ]
        pygame.draw.polygon(image, arrow_color, arrow_points)
        if size > _SMALL_HEX_SIZE:
            pygame.draw.aalines(image, arrow_color, True, arrow_points)
    return image


@lru_cache(maxsize=256)
def _render_damage_track(seat: int, damage: int, track_length: int, width: int) -> Surface:
    """Render the emblem of `seat` and a bar of the undamaged track, with a notch at each damage band."""
    height = max(5, width // 6)
    image = Surface((width, height), pygame.SRCALPHA)
    image.blit(shapes.render_emblem(seat, height, theme.EMPIRE_COLORS[seat]))
    bar = Rect(height + 1, 0, width - height - 1, max(3, height * 3 // 5)).move_to(centery=height // 2)
    remaining_fraction = max(0, 1 - damage / track_length)
    image.fill(theme.BORDER, bar)
    filled_width = max(1, round(bar.w * remaining_fraction)) if remaining_fraction else 0
    image.fill(theme.get_hull_color(remaining_fraction), bar.move_to(w=filled_width))
    for quarter in (1, 2, 3):
        image.fill(theme.BACKGROUND, (bar.x + bar.w * quarter // 4, bar.y, 1, bar.h))
    return image


class DynamicBattlePainter:
    """Paints one `DynamicBattleLayer` at one zoom."""

    def __init__(self, grid: Grid, dynamic_layer: DynamicBattleLayer, zoom: float, scale: float) -> None:
        self.dynamic_layer = dynamic_layer
        self.zoom = zoom
        self.scale = scale
        self._grid = grid
        self._hex_size = grid.hex_size[0] * zoom
        self._sprite_size = max(6, round(self._hex_size / _SIZE_STEP) * _SIZE_STEP)
        # In pixels, or 0 if the hexes are too small for text.
        font_size = round(min(13 * scale, max(10 * scale, self._hex_size * 0.2)))
        self._font_size = font_size if self._hex_size >= 24 * scale else 0
        self._occupied_hexes = {
            ship.hex_index for ship in dynamic_layer.ship_tokens if ship.appearance != "ghost"
        }
        self._wing_layout = self._lay_out_wings()
        self._name_labels = self._lay_out_names()

    def _get_hex_center(self, hex_index: HexIndex) -> Vector2:
        return Vector2(self._grid.get_center(hex_index)) * self.zoom

    def _lay_out_wings(self) -> list[tuple[WingToken, Vector2, int]]:
        """Return each wing with its offset from its hex's center and its size, both in pixels.

        A wing alone in a hex is centered. Wings that share a hex are arranged around its edge.
        """
        wing_counts = Counter(wing.hex_index for wing in self.dynamic_layer.wing_tokens)
        layout = []
        placed_counts = Counter[HexIndex]()
        for wing in self.dynamic_layer.wing_tokens:
            index = placed_counts[wing.hex_index]
            wing_count = wing_counts[wing.hex_index]
            placed_counts[wing.hex_index] += 1
            if wing.hex_index in self._occupied_hexes:
                angle = -90 + (index - (wing_count - 1) / 2) * min(52, 240 / wing_count)
                layout.append(
                    (wing, Vector2(self._hex_size * 0.42, 0).rotate(angle), round(self._sprite_size * 0.4))
                )
            else:
                radius = self._hex_size * 0.27 if wing_count > 1 else 0
                offset = Vector2(radius, 0).rotate(180 + 360 * index / wing_count)
                layout.append((wing, offset, round(self._sprite_size * (0.66 if wing_count == 1 else 0.48))))
        return layout

    def find_marker_at(self, x: int, y: int) -> Marker | None:
        """Return a marker for the wing at the zoomed pixel (`x`, `y`). Ships are found by hex instead."""
        for wing, offset, size in reversed(self._wing_layout):
            if (self._get_hex_center(wing.hex_index) + offset).distance_to((x, y)) <= size / 2:
                return Marker(wing.hex_index, wing.seat, "", key=wing.key)
        return None

    def paint_layer(self, view: Surface, camera: Camera, animation_remaining: float) -> None:
        """Paint the layer on `view`. As `animation_remaining` runs from 1 to 0, units move and then fire."""
        view_origin = Vector2(camera.left, camera.top)
        dynamic_layer = self.dynamic_layer
        padded_view = view.get_rect().inflate(self._hex_size * 3, self._hex_size * 3)
        has_shots = any(beam.hit is not None for beam in dynamic_layer.beams)
        has_moves = any(ship.previous_pose for ship in dynamic_layer.ship_tokens) or any(
            wing.previous_hex for wing in dynamic_layer.wing_tokens
        )
        if has_shots and has_moves:
            move_remaining = max(0, 2 * animation_remaining - 1)
            fire_progress = min(1, 2 - 2 * animation_remaining)
        else:
            move_remaining = animation_remaining
            fire_progress = 1 - animation_remaining

        @cache
        def locate_hex(hex_index: HexIndex) -> Vector2:
            return self._get_hex_center(hex_index) - view_origin

        for destination in dynamic_layer.destinations:
            color = theme.WARN if destination.is_exit else theme.EMPIRE_COLORS[destination.seat]
            _blit_centered(
                view,
                _render_hex_highlight(destination.facings, color, round(self._sprite_size * 1.155)),
                locate_hex(destination.hex_index),
            )
        for arcs in dynamic_layer.arcs:
            gunfire.paint_arcs(view, arcs, locate_hex(arcs.hex_index), self._hex_size, self.scale)
        visible_ships = [
            ship for ship in dynamic_layer.ship_tokens if padded_view.collidepoint(locate_hex(ship.hex_index))
        ]
        for ship in visible_ships:
            if (
                ship.round_start_hex is not None
                and ship.round_start_hex != ship.hex_index
                and not move_remaining
            ):
                trail_color = theme.blend_colors(theme.BACKGROUND, theme.EMPIRE_COLORS[ship.seat], 0.4)
                draw_dashed_line(
                    view,
                    trail_color,
                    locate_hex(ship.round_start_hex),
                    locate_hex(ship.hex_index),
                    max(1, round(self.scale)),
                )
        gunfire.paint_beams(view, dynamic_layer.beams, locate_hex, self._hex_size, self.scale, fire_progress)
        centers = [
            locate_hex(ship.hex_index).lerp(
                locate_hex(ship.previous_pose[0] if ship.previous_pose else ship.hex_index), move_remaining
            )
            for ship in visible_ships
        ]
        if not (has_moves and move_remaining):
            view.fblits([(image, rect.topleft - view_origin) for image, rect in self._name_labels])
        for ship, center in zip(visible_ships, centers, strict=True):
            self._paint_ship(view, ship, center, move_remaining)
        for ship, center in zip(visible_ships, centers, strict=True):
            if ship.appearance != "ghost":
                self._paint_ship_status(view, ship, center)
        for wing, offset, size in self._wing_layout:
            center = (
                locate_hex(wing.hex_index).lerp(
                    locate_hex(wing.previous_hex or wing.hex_index), move_remaining
                )
                + offset
            )
            if wing.appearance != "plain":
                ring_color = theme.TEXT if wing.appearance == "selected" else theme.EMPIRE_COLORS[wing.seat]
                _blit_centered(view, shapes.render_disc(size // 2 + max(2, size // 12), ring_color), center)
            _blit_centered(
                view,
                silhouettes.render_wing(wing.seat, wing.fighter_count, wing.is_bomber_wing, max(2, size)),
                center,
            )
        gunfire.paint_results(view, dynamic_layer, locate_hex, self._hex_size, self.scale, fire_progress)

    def _paint_ship(self, view: Surface, ship: ShipToken, center: Vector2, move_remaining: float) -> None:
        color = theme.EMPIRE_COLORS[ship.seat]
        facing_offset = 0.0
        if ship.appearance in ("ready", "selected"):
            _blit_centered(view, _render_hex_highlight((), color, round(self._sprite_size * 1.155)), center)
        if ship.appearance in ("selected", "ghost"):
            corners = [center + corner for corner in _compute_hex_corners(self._hex_size * 0.56)]
            for edge in range(6):
                outline_color = theme.TEXT if ship.appearance == "selected" else color
                pygame.draw.aaline(
                    view, outline_color, corners[edge - 1], corners[edge], max(1, round(1.6 * self.scale))
                )
        if ship.previous_pose:
            shortest_turn = (ship.previous_pose[1] - ship.facing + 3) % 6 - 3
            facing_offset = round(shortest_turn * move_remaining * 2) / 2
        degrees = round(silhouettes.convert_facing_to_degrees(ship.facing + facing_offset)) % 360
        seat = None if ship.appearance == "wreck" else ship.seat
        image = silhouettes.render_ship(ship.style, ship.rank, seat, degrees, round(self._sprite_size * 1.08))
        if ship.appearance == "ghost":
            image = image.copy()
            image.set_alpha(190)
        _blit_centered(view, image, center)

    def _paint_ship_status(self, view: Surface, ship: ShipToken, center: Vector2) -> None:
        hex_size = self._hex_size
        if hex_size < 16:
            return
        track_image = _render_damage_track(
            ship.seat, ship.damage, ship.track, round(self._sprite_size * 0.74)
        )
        _blit_centered(view, track_image, center + Vector2(0, hex_size * 0.42))
        if ship.status_text and self._font_size:
            status_label = text_rendering.render_outlined_text(
                ship.status_text, self._font_size, True, theme.WARN
            )
            view.blit(
                status_label,
                status_label.get_rect(midleft=center + Vector2(-hex_size * 0.5, -hex_size * 0.3)),
            )

    def _lay_out_names(self) -> list[tuple[Surface, Rect]]:
        """Position each ship's name below it, or else above it. Omit a name that fits in neither."""
        hex_size = self._hex_size
        layout = []
        ships = [ship for ship in self.dynamic_layer.ship_tokens if ship.appearance != "ghost"]
        occupied_rects = [
            Rect(0, 0, hex_size * 0.7, hex_size * 0.7).move_to(center=self._get_hex_center(ship.hex_index))
            for ship in ships
        ]
        occupied_rects += [
            Rect(0, 0, wing_size, wing_size).move_to(center=self._get_hex_center(wing.hex_index) + offset)
            for wing, offset, wing_size in self._wing_layout
        ]
        for ship in sorted(
            ships, key=lambda ship: (ship.appearance != "selected", ship.appearance == "wreck")
        ):
            if not (ship.name and self._font_size):
                continue
            name = text_rendering.elide_text(ship.name, self._font_size, False, round(hex_size * 2.2))
            image = text_rendering.render_outlined_text(
                name, self._font_size, False, theme.FAINT if ship.appearance == "wreck" else theme.TEXT
            )
            for offset_y in (
                hex_size * 0.47 + self._font_size * 0.62,
                -hex_size * 0.44 - self._font_size * 0.5,
            ):
                rect = image.get_rect(center=self._get_hex_center(ship.hex_index) + Vector2(0, offset_y))
                if (text_rect := rect.inflate(0, self._font_size - rect.h)).collidelist(occupied_rects) < 0:
                    occupied_rects.append(text_rect)
                    layout.append((image, rect))
                    break
        return layout


def _blit_centered(view: Surface, image: Surface, center: Vector2) -> None:
    view.blit(image, image.get_rect(center=center))
