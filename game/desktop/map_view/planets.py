"""Images of planets and their surrounding terrain."""

from functools import lru_cache
from math import cos, sin, tau
from random import Random

import numpy as np
import pygame

from game.desktop.widgets import shapes, theme
from game.desktop.widgets.theme import Color

_SURFACE_COLORS: dict[str, tuple[Color, ...]] = {
    "A": ((96, 176, 236), (104, 206, 176), (140, 170, 255)),
    "B": ((214, 160, 110), (170, 160, 176), (200, 128, 104)),
}
_ASTEROID_COLOR = 128, 120, 116
VARIANT_COUNT = 3


@lru_cache(maxsize=64)
def render_planet(planet_class: str, variant: int, radius: int) -> pygame.Surface:
    """Render a banded sphere of `radius` pixels, lit from the top left. Class A has an atmosphere."""
    half_size = round(radius * 1.5) + 1
    x, y = np.meshgrid(*[np.arange(-half_size, half_size + 1) / radius] * 2, indexing="ij")
    distance = np.hypot(x, y)
    depth = np.sqrt(np.clip(1 - distance**2, 0, 1))
    light = np.clip(0.16 + 0.95 * np.clip(-0.5 * x - 0.5 * y + 0.7 * depth, 0, 1), 0, 1)
    bands = 1 + 0.13 * np.sin((5 + variant) * (y + 0.3 * x * (variant - 1)) + 2 * depth)
    coverage = np.clip((1 - distance) * radius + 0.5, 0, 1)
    surface_color = np.array(_SURFACE_COLORS[planet_class][variant], float)
    color = (light * bands * coverage + 1 - coverage)[..., None] * surface_color
    atmosphere = 0.4 * np.clip(1 - (distance - 1) * 2, 0, 1) ** 2 if planet_class == "A" else 0
    image = pygame.Surface(distance.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(image)[:] = np.minimum(color, 255)
    pygame.surfarray.pixels_alpha(image)[:] = 255 * np.maximum(coverage, atmosphere)
    return image


@lru_cache(maxsize=16)
def render_terrain(kind: str, radius: int) -> pygame.Surface:
    """Render an asteroid belt, or a haze for any other `kind`, around a planet of `radius` pixels."""
    rng = Random(1)
    half_size = radius * 4
    image = pygame.Surface((2 * half_size, 2 * half_size), pygame.SRCALPHA)
    for _ in range(46):
        angle = rng.random() * tau
        distance = radius * (2 + rng.random() * 1.3)
        position = half_size + distance * cos(angle), half_size + distance * sin(angle) / 2
        if kind.startswith("asteroid"):
            particle = shapes.render_disc(
                max(1, round(radius * rng.random() / 6)),
                theme.blend_colors(theme.BACKGROUND, _ASTEROID_COLOR, 0.5 + rng.random() / 2),
            )
        else:
            particle = shapes.render_disc(max(1, radius * 2 // 3), (150, 120, 210)).copy()
            particle.set_alpha(14)
        image.blit(particle, particle.get_rect(center=position))
    return image
