"""Rendering of firing arcs, weapon ranges, shots, their dice and their results."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import pygame
from pygame import Surface, Vector2

from game.desktop.map_view import silhouettes
from game.desktop.map_view.dynamic_map_layer import draw_dashed_line, render_badge
from game.desktop.widgets import shapes, text_rendering, theme
from game.desktop.widgets.theme import Color
from game.engine.battle_layers import Beam, DynamicBattleLayer, FiringArcs
from game.maps.hexes import HexIndex

# Returns the center of a hex in view pixels.
type HexLocator = Callable[[HexIndex], Vector2]

WEAPON_COLORS: dict[str, Color] = {
    "laser": (255, 112, 112),
    "torpedoes": (255, 232, 170),
    "fusion": (255, 164, 64),
    "ion": (128, 208, 255),
    "interceptors": (150, 255, 196),
    "bombers": (240, 170, 255),
}
_ARC_LINE_COLOR = (84, 96, 128)
# The fraction of the firing animation during which a shot is in flight.
_FLIGHT_FRACTION = 0.55
# With more shots than this, dice would hide the ships, so they appear only in the side panel's list.
_MAX_VISIBLE_DICE = 14


@lru_cache(maxsize=8)
def _compute_range_outline(weapon_range: int) -> list[Vector2]:
    """Return the outline of the hexes within `weapon_range` of the origin, in hex widths."""
    points = []
    for side in range(6):
        for step in range(weapon_range):
            center = Vector2(weapon_range, 0) + Vector2(step, 0).rotate(120)
            corner_angles = (30, 90) if step else (-30, 30, 90)
            points += [
                (center + Vector2(3**-0.5, 0).rotate(angle)).rotate(60 * side) for angle in corner_angles
            ]
    return points


def paint_arcs(view: Surface, arcs: FiringArcs, center: Vector2, hex_size: float, scale: float) -> None:
    """Paint the range outlines, arc boundaries and modifiers of `arcs` around the pixel `center`."""
    font_size = round(11 * scale)
    line_width = max(1, round(scale))
    for index, (weapon, weapon_range) in enumerate(arcs.ranges):
        color = theme.blend_colors(theme.BACKGROUND, WEAPON_COLORS[weapon], 0.62)
        pygame.draw.aalines(
            view, color, True, [center + point * hex_size for point in _compute_range_outline(weapon_range)]
        )
        label = text_rendering.render_outlined_text(
            f"{weapon} {weapon_range}", font_size, True, WEAPON_COLORS[weapon]
        )
        label_position = center + Vector2(index * 6 * font_size, -(weapon_range * 0.866 + 0.58) * hex_size)
        view.blit(label, label.get_rect(midbottom=label_position))
    if arcs.facing is None or not arcs.ranges:
        return
    weapon_range = arcs.ranges[0][1]
    forward = Vector2(hex_size, 0).rotate(silhouettes.convert_facing_to_degrees(arcs.facing))
    for angle in (45, 135, 225, 315):
        direction = forward.rotate(angle)
        pygame.draw.aaline(
            view,
            _ARC_LINE_COLOR,
            center + direction * 0.6,
            center + direction * (weapon_range * 0.9 + 0.4),
            line_width,
        )
    dead_on_modifier, front_modifier, side_modifier, rear_modifier = arcs.modifiers
    front_label_angle = 24 if dead_on_modifier != front_modifier else 0
    labels = [
        (front_label_angle, front_modifier),
        (90, side_modifier),
        (180, rear_modifier),
        (270, side_modifier),
    ]
    if dead_on_modifier != front_modifier:
        draw_dashed_line(
            view,
            theme.blend_colors(theme.BACKGROUND, theme.GOOD, 0.7),
            center + forward * 0.6,
            center + forward * weapon_range,
            line_width,
        )
        labels += [(0, dead_on_modifier), (-24, front_modifier)]
    for angle, modifier in labels:
        badge_color = theme.GOOD if modifier > 0 else theme.MUTED if not modifier else theme.BAD
        badge = render_badge(f"{modifier:+}".replace("-", "−"), badge_color, font_size)
        view.blit(badge, badge.get_rect(center=center + forward.rotate(angle) * (weapon_range * 0.82 + 0.1)))


def _compute_beam_endpoints(beam: Beam, locate_hex: HexLocator, hex_size: float) -> tuple[Vector2, Vector2]:
    """Return the start and end of `beam`, offset so that a ship's weapons are parallel and a miss is wide."""
    start, end = locate_hex(beam.source), locate_hex(beam.target)
    direction = (end - start).normalize() if start != end else Vector2(1, 0)
    side_offset = direction.rotate(90) * hex_size * (0.05 if beam.weapon == "laser" else 0.16)
    if beam.hit is False:
        return (
            start + direction * hex_size * 0.3 + side_offset,
            end + direction * hex_size * 0.4 + side_offset.normalize() * hex_size * 0.46,
        )
    return (
        start + direction * hex_size * 0.3 + side_offset,
        end - direction * hex_size * 0.22 + side_offset / 2,
    )


def paint_beams(
    view: Surface,
    beams: Sequence[Beam],
    locate_hex: HexLocator,
    hex_size: float,
    scale: float,
    fire_progress: float,
) -> None:
    """Paint aimed and fired `beams`. `fire_progress` runs from 0 to 1 during the firing animation."""
    flight_progress = min(1, fire_progress / _FLIGHT_FRACTION)
    for beam in beams:
        start, end = _compute_beam_endpoints(beam, locate_hex, hex_size)
        color = WEAPON_COLORS[beam.weapon]
        if beam.hit is None:
            draw_dashed_line(
                view, theme.blend_colors(theme.BACKGROUND, color, 0.8), start, end, max(1, round(1.6 * scale))
            )
        elif flight_progress > 0:
            # Shots dim after the animation, so that the ships stay legible.
            final_brightness = 0.8 if beam.hit else 0.26
            brightness = 1 if fire_progress < 1 else final_brightness
            tip = start.lerp(end, flight_progress)
            line_width = scale * (3 if beam.weapon == "fusion" else 1.8) if beam.hit else 1
            if beam.weapon in ("torpedoes", "interceptors", "bombers"):
                draw_dashed_line(
                    view,
                    theme.blend_colors(theme.BACKGROUND, color, brightness),
                    start,
                    tip,
                    max(1, round(line_width)),
                )
            else:
                pygame.draw.aaline(
                    view,
                    theme.blend_colors(theme.BACKGROUND, color, brightness),
                    start,
                    tip,
                    max(1, round(line_width)),
                )
            if flight_progress < 1 or beam.hit:
                pygame.draw.aacircle(view, color, tip, scale * (3.5 if beam.weapon == "torpedoes" else 2.2))


def paint_results(
    view: Surface,
    dynamic_layer: DynamicBattleLayer,
    locate_hex: HexLocator,
    hex_size: float,
    scale: float,
    fire_progress: float,
) -> None:
    """Paint the dice, explosions and callouts of `dynamic_layer`, unless its shots are still in flight."""
    fired_beams = [beam for beam in dynamic_layer.beams if beam.hit is not None]
    if fired_beams and fire_progress < _FLIGHT_FRACTION:
        return
    shows_dice = len(fired_beams) <= _MAX_VISIBLE_DICE and hex_size >= 30 * scale
    for beam in fired_beams if shows_dice else ():
        start, end = _compute_beam_endpoints(beam, locate_hex, hex_size)
        if len(beam.faces) == 1 and start.distance_to(end) > hex_size:
            die = shapes.render_die(6, beam.faces[0], round(15 * scale))
            die_distance = hex_size * (0.5 if beam.weapon == "laser" else 0.95)
            view.blit(die, die.get_rect(center=start.move_towards(end, die_distance)))
    occupied_rects: list[pygame.Rect] = []
    labels: list[tuple[Surface, pygame.Rect]] = []
    for callout in sorted(dynamic_layer.callouts, key=lambda callout: -callout.hex_index):
        center = locate_hex(callout.hex_index)
        if callout.is_explosion:
            size_factor = 1 + 2 * (1 - fire_progress) / (1 - _FLIGHT_FRACTION) if fired_beams else 1
            explosion = silhouettes.render_explosion(
                max(2, round(hex_size * 1.5 * size_factor / 8) * 8), WEAPON_COLORS["fusion"]
            )
            view.blit(explosion, explosion.get_rect(center=center), special_flags=pygame.BLEND_RGB_ADD)
        if hex_size >= 16:
            badge = render_badge(callout.text, theme.TONE_COLORS[callout.tone], round(11 * scale))
            rect = badge.get_rect(midbottom=center - Vector2(0, hex_size * 0.36))
            preferred_rect = rect.copy()
            while (overlap_index := rect.collidelist(occupied_rects)) >= 0:
                rect.bottom = occupied_rects[overlap_index].top - 1
            if rect != preferred_rect:
                pygame.draw.line(
                    view, theme.TONE_COLORS[callout.tone], rect.midbottom, preferred_rect.midbottom
                )
            occupied_rects.append(rect)
            labels.append((badge, rect))
    view.fblits(labels)
