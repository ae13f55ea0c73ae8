"""Boxes, emblems, icons and dice, antialiased by supersampling and cached."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import cos, pi, sin

import pygame

from game.desktop.widgets import text_rendering
from game.desktop.widgets.theme import DARK_TEXT, TEXT, Color
from game.maps.hexes import Point

_SUPERSAMPLING_FACTOR = 4


def render_antialiased(
    size: int, color: Color, draw_shape: Callable[[pygame.Surface, int], object]
) -> pygame.Surface:
    """Return a square of `size` pixels, downscaled from what `draw_shape(surface, size)` draws."""
    large_size = size * _SUPERSAMPLING_FACTOR
    # Transparent pixels also have `color`; otherwise downscaling would darken the edges.
    large_surface = pygame.Surface((large_size, large_size), pygame.SRCALPHA)
    large_surface.fill((*color, 0))
    draw_shape(large_surface, large_size)
    return pygame.transform.smoothscale(large_surface, (size, size))


@lru_cache(maxsize=512)
def render_disc(radius: int, color: Color) -> pygame.Surface:
    """Return an antialiased disc of `radius` pixels."""

    def draw_circle(large_surface: pygame.Surface, large_size: int) -> None:
        large_radius = large_size / 2
        pygame.draw.circle(large_surface, color, (large_radius, large_radius), large_radius)

    return render_antialiased(2 * radius, color, draw_circle)


def draw_rounded_rect(surface: pygame.Surface, rect: pygame.Rect, color: Color, max_radius: int) -> None:
    """Fill the pixel rectangle `rect`, with corners rounded by up to `max_radius` pixels."""
    x, y, width, height = rect
    radius = min(max_radius, width // 2, height // 2)
    # Surface.fill moves a rectangle that starts off the surface instead of clipping it.
    clip = surface.get_clip()
    middle_band = x, y + radius, width, height - 2 * radius
    top_band = x + radius, y, width - 2 * radius, radius
    bottom_band = x + radius, y + height - radius, width - 2 * radius, radius
    for band in (middle_band, top_band, bottom_band):
        surface.fill(color, clip.clip(band))
    if radius > 0:
        disc = render_disc(radius, color)
        for column in (0, 1):
            for row in (0, 1):
                position = x + column * (width - radius), y + row * (height - radius)
                surface.blit(disc, position, (column * radius, row * radius, radius, radius))


def _build_radial_polygon(
    vertex_count: int, rotation: float = 0, radii: Sequence[float] = (0.5,)
) -> list[Point]:
    """Return vertices around the unit square's center, cycling through `radii`. `rotation` is in turns."""
    angles = (2 * pi * (index / vertex_count + rotation) for index in range(vertex_count))
    return [
        (0.5 + radii[index % len(radii)] * sin(angle), 0.5 - radii[index % len(radii)] * cos(angle))
        for index, angle in enumerate(angles)
    ]


def _build_cross_polygon(half_thickness: float = 0.17) -> list[Point]:
    low, high = 0.5 - half_thickness, 0.5 + half_thickness
    half_outline = [(low, 0), (high, 0), (high, low), (1, low), (1, high), (high, high)]
    return [*half_outline, *((1 - x, 1 - y) for x, y in half_outline)]


_EMBLEM_POLYGONS: tuple[list[Point], ...] = (
    _build_radial_polygon(32, radii=(0.45,)),
    [(0.5, 0.03), (1, 0.93), (0, 0.93)],
    _build_radial_polygon(4),
    _build_radial_polygon(4, 1 / 8, (0.56,)),
    _build_radial_polygon(10, radii=(0.54, 0.24)),
    [(0, 0.07), (1, 0.07), (0.5, 0.97)],
    _build_cross_polygon(),
    [(0, 0.08), (1, 0.92), (1, 0.08), (0, 0.92)],
    _build_radial_polygon(8, 1 / 8, (0.68, 0.2)),
    [(0.5, 0), (1, 1), (0.5, 0.66), (0, 1)],
    [(0.1, 0.05), (0.9, 0.05), (0.9, 0.55), (0.5, 1), (0.1, 0.55)],
    [(0.7, 0), (0.58, 0.38), (0.95, 0.38), (0.3, 1), (0.42, 0.62), (0.05, 0.62)],
)


@lru_cache(maxsize=256)
def render_emblem(seat: int, size: int, color: Color) -> pygame.Surface:
    """Return the emblem of `seat`, `size` pixels square."""

    def draw_polygon(large_surface: pygame.Surface, large_size: int) -> None:
        points = [(x * large_size, y * large_size) for x, y in _EMBLEM_POLYGONS[seat]]
        pygame.draw.polygon(large_surface, color, points)

    return render_antialiased(size, color, draw_polygon)


_ICON_STROKES: dict[str, list[list[Point]]] = {
    "close": [[(0.2, 0.2), (0.8, 0.8)], [(0.8, 0.2), (0.2, 0.8)]],
    "tick": [[(0.15, 0.55), (0.4, 0.8), (0.85, 0.25)]],
    "plus": [[(0.15, 0.5), (0.85, 0.5)], [(0.5, 0.15), (0.5, 0.85)]],
    "minus": [[(0.15, 0.5), (0.85, 0.5)]],
    "back": [[(0.65, 0.15), (0.3, 0.5), (0.65, 0.85)]],
    "next": [[(0.35, 0.15), (0.7, 0.5), (0.35, 0.85)]],
    "folder": [[(0.1, 0.2), (0.4, 0.2), (0.5, 0.35), (0.9, 0.35), (0.9, 0.82), (0.1, 0.82), (0.1, 0.2)]],
}


@lru_cache(maxsize=128)
def render_icon(name: str, size: int, color: Color) -> pygame.Surface:
    """Return the icon `name`, a key of `_ICON_STROKES`, `size` pixels square."""

    def draw_strokes(large_surface: pygame.Surface, large_size: int) -> None:
        for stroke in _ICON_STROKES[name]:
            points = [(x * large_size, y * large_size) for x, y in stroke]
            pygame.draw.lines(large_surface, color, False, points, large_size // 7)
            for point in points:
                pygame.draw.circle(large_surface, color, point, large_size / 15)

    return render_antialiased(size, color, draw_strokes)


@lru_cache(maxsize=64)
def render_die(side_count: int, face: int, size: int) -> pygame.Surface:
    """Return a die showing `face`, `size` pixels across: a square for six sides, otherwise a hexagon."""

    def draw_body(large_surface: pygame.Surface, large_size: int) -> None:
        if side_count == 6:
            pygame.draw.rect(
                large_surface, TEXT, (0, 0, large_size, large_size), border_radius=large_size // 5
            )
        else:
            points = [(x * large_size, y * large_size) for x, y in _build_radial_polygon(6)]
            pygame.draw.polygon(large_surface, TEXT, points)

    image = render_antialiased(size, TEXT, draw_body)
    face_image = text_rendering.render_text(str(face), round(size * 0.56), True, DARK_TEXT)
    image.blit(face_image, face_image.get_rect(center=image.get_rect().center))
    return image
