"""The star field behind the main menu, the curtain and the results scene."""

from functools import lru_cache
from random import Random

import pygame

from game.desktop.widgets import shapes, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.theme import Color


@lru_cache(maxsize=1)
def render_star_field(size: tuple[int, int]) -> pygame.Surface:
    """Return a deterministic star field image of `size` pixels."""
    rng = Random(7)
    nebula_surface = pygame.Surface((96, 54))
    nebula_surface.fill(theme.BACKGROUND)
    for x, y, radius, color in (
        (9, 46, 20, (120, 70, 220)),
        (88, 42, 17, (40, 130, 170)),
        (48, 12, 24, (60, 90, 200)),
    ):
        pygame.draw.circle(nebula_surface, theme.blend_colors(theme.BACKGROUND, color, 0.12), (x, y), radius)
    image = pygame.transform.smoothscale(pygame.transform.gaussian_blur(nebula_surface, 15), size)
    star_radius = 2 if size[1] > 1400 else 1
    for _ in range(260):
        brightness = 0.12 + rng.random() ** 4 * 0.6
        star_image = shapes.render_disc(
            star_radius, theme.blend_colors(theme.BACKGROUND, theme.TEXT, brightness)
        )
        image.blit(star_image, (rng.random() * size[0], rng.random() * size[1]))
    return image


@lru_cache(maxsize=1)
def _render_glow(size: int, color: Color) -> pygame.Surface:
    glow_surface = pygame.Surface((48, 48))
    pygame.draw.circle(glow_surface, theme.blend_colors((0, 0, 0), color, 0.2), (24, 24), 11)
    return pygame.transform.smoothscale(pygame.transform.gaussian_blur(glow_surface, 12), (size, size))


def paint_backdrop(ui: Canvas, color: Color, glow_y: int) -> None:
    """Fill the window with the star field, and add a glow of `color` centered at `glow_y`."""
    ui.surface.blit(render_star_field(ui.surface.size))
    glow_image = _render_glow(ui.to_pixels(620), color)
    glow_rect = glow_image.get_rect(center=(ui.surface.width // 2, ui.to_pixels(glow_y)))
    ui.surface.blit(glow_image, glow_rect, special_flags=pygame.BLEND_RGB_ADD)
