"""Battle sprites. A ship's style determines its outline, and its size class its size and turret count."""

from functools import lru_cache, partial
from random import Random

import pygame
from pygame import Surface, Vector2

from game.desktop.widgets import shapes, theme
from game.desktop.widgets.theme import Color
from game.maps.hexes import Point

_SMALL_SOURCE_SIZE = 176
_LARGE_SOURCE_SIZE = 400
_WRECK_COLOR = (92, 98, 116)
_ENGINE_COLOR = (255, 214, 150)
# Half an outline, from the bow at x = 1 to the stern.
_HULL_OUTLINES: dict[str, list[Point]] = {
    "wedge": [(1, 0), (0.2, 0.25), (-0.78, 0.6), (-0.66, 0.3), (-0.8, 0.25), (-0.8, 0)],
    "broadside": [(1, 0), (0.93, 0.11), (0.62, 0.25), (-0.62, 0.27), (-0.7, 0.38), (-0.9, 0.3), (-0.86, 0)],
    "sweep": [
        *((1, 0), (0.74, 0.2), (0.58, 0.5), (0.32, 0.72), (-0.08, 0.84), (-0.42, 0.8), (-0.14, 0.6)),
        *((-0.04, 0.36), (-0.24, 0.2), (-0.66, 0.17), (-0.84, 0.3), (-0.8, 0)),
    ],
}


def convert_facing_to_degrees(facing: float) -> float:
    """Return `facing` in degrees clockwise from east."""
    return 60 * (facing - 1)


@lru_cache(maxsize=400)
def render_ship(style: str, rank: int, seat: int | None, degrees: int, size: int) -> Surface:
    """Render a ship in a square of `size` pixels, which the highest `rank` fills. No `seat` means a wreck."""
    # Zooming requests every ship at every size, so each ship is drawn once and then only scaled.
    draw_ship = _draw_small_ship if size <= _SMALL_SOURCE_SIZE // 2 else _draw_large_ship
    return pygame.transform.smoothscale(draw_ship(style, rank, seat, degrees), (size, size))


def _draw_ship(size: int, style: str, rank: int, seat: int | None, degrees: int) -> Surface:
    color = _WRECK_COLOR if seat is None else theme.EMPIRE_COLORS[seat]
    shadow_color = theme.blend_colors(color, theme.DARK_TEXT, 0.34)
    turret_color = theme.blend_colors(color, theme.DARK_TEXT, 0.72)

    image = Surface((size, size), pygame.SRCALPHA)
    image.fill((*color, 0))
    radius = size * (0.275 + 0.053 * rank)
    image_center = Vector2(size / 2)

    def transform_point(x: float, y: float) -> Vector2:
        return image_center + Vector2(x, y).rotate(degrees) * radius

    half_outline = _HULL_OUTLINES[style]
    outline = [
        transform_point(x, y) for x, y in [*half_outline, *((x, -y) for x, y in reversed(half_outline))]
    ]
    if seat is not None:
        for side in (-1, 1):  # Nozzles are square and paired, so that the stern does not resemble a bow.
            nozzle = [
                transform_point(-0.7, 0.04 * side),
                transform_point(-0.96, 0.04 * side),
                transform_point(-0.96, 0.2 * side),
                transform_point(-0.7, 0.2 * side),
            ]
            pygame.draw.polygon(image, _ENGINE_COLOR, nozzle)
    if style == "broadside":
        for x in (0.36, 0.02, -0.32):
            gun = [
                transform_point(x - 0.08, -0.5),
                transform_point(x + 0.08, -0.5),
                transform_point(x + 0.08, 0.5),
                transform_point(x - 0.08, 0.5),
            ]
            pygame.draw.polygon(image, color, gun)
    pygame.draw.polygon(image, color, outline)
    pygame.draw.polygon(image, shadow_color, outline[: len(half_outline)])
    pygame.draw.lines(image, theme.blend_colors(color, theme.TEXT, 0.5), True, outline, max(1, size // 70))
    for turret_index in range(rank + 1):
        center = transform_point(-0.04 + (turret_index - rank / 2) * 0.27, 0)
        pygame.draw.circle(image, turret_color, center, size * 0.045)
        pygame.draw.circle(image, _WRECK_COLOR if seat is None else theme.TEXT, center, size * 0.022)
    return image


_draw_small_ship = lru_cache(maxsize=160)(partial(_draw_ship, _SMALL_SOURCE_SIZE))
_draw_large_ship = lru_cache(maxsize=32)(partial(_draw_ship, _LARGE_SOURCE_SIZE))


@lru_cache(maxsize=128)
def render_wing(seat: int, fighter_count: int, is_bomber_wing: bool, size: int) -> Surface:
    """Render a disc of `size` pixels with a trapezoid per bomber or an arrowhead per interceptor."""
    color = theme.EMPIRE_COLORS[seat]
    fighter_outline = (
        [(-1, 0.7), (-0.7, -0.7), (0.7, -0.7), (1, 0.7)]
        if is_bomber_wing
        else [(0, -1.2), (1, 1), (0, 0.4), (-1, 1)]
    )
    fighter_positions = [(0, -0.24), (-0.13, -0.02), (0.13, -0.02), (0, 0.2), (-0.25, 0.2), (0.25, 0.2)]

    def draw_wing(image: Surface, image_size: int) -> None:
        pygame.draw.circle(
            image,
            theme.blend_colors(theme.BACKGROUND, color, 0.55),
            (image_size / 2, image_size / 2),
            image_size / 2,
        )
        pygame.draw.circle(
            image, theme.FIELD_BACKGROUND, (image_size / 2, image_size / 2), image_size * 0.455
        )
        for x, y in fighter_positions[:fighter_count]:
            points = [
                ((0.5 + x + dx * 0.1) * image_size, (0.48 + y + dy * 0.1) * image_size)
                for dx, dy in fighter_outline
            ]
            pygame.draw.polygon(image, theme.blend_colors(color, theme.TEXT, 0.25), points)

    return shapes.render_antialiased(size, color, draw_wing)


@lru_cache(maxsize=24)
def render_asteroids(variant: int, size: int) -> Surface:
    """Render a cluster of rocks in a square of `size` pixels. `variant` seeds their shapes."""
    rock_color = (104, 96, 92)

    def draw_rocks(image: Surface, image_size: int) -> None:
        rng = Random(variant)
        for rock_index in range(7):
            distance = 0.3 * image_size if rock_index else 0
            center = Vector2(image_size / 2) + Vector2(distance, 0).rotate(
                rock_index * 60 + rng.random() * 40
            )
            radius = image_size * (rng.uniform(0.035, 0.1) if rock_index else 0.15)
            outline = [
                Vector2(radius * rng.uniform(0.75, 1.15), 0).rotate(45 * corner) for corner in range(8)
            ]
            pygame.draw.polygon(
                image,
                theme.blend_colors(rock_color, theme.DARK_TEXT, 0.5),
                [center + point for point in outline],
            )
            pygame.draw.polygon(
                image, rock_color, [center + point * 0.75 - Vector2(radius / 6) for point in outline]
            )

    return shapes.render_antialiased(size, rock_color, draw_rocks)


@lru_cache(maxsize=8)
def render_explosion(size: int, color: Color) -> Surface:
    """Render a glow of `size` pixels, for additive blending."""
    image = Surface((48, 48))
    for radius in range(23, 0, -1):
        ring_color = theme.blend_colors(
            (0, 0, 0), theme.blend_colors(color, (255, 255, 255), 1 - radius / 23), (1 - radius / 24) ** 1.5
        )
        pygame.draw.circle(image, ring_color, (24, 24), radius)
    return pygame.transform.smoothscale(image, (size, size))
