"""Images of stars and bases."""

from functools import lru_cache

import numpy as np
import pygame

from game.desktop.widgets import shapes, theme
from game.desktop.widgets.theme import Color, blend_colors

_STAR_COLORS: tuple[Color, ...] = (
    (255, 196, 120),
    (150, 180, 255),
    (255, 140, 110),
    (255, 236, 190),
    (200, 200, 255),
)


HUE_COUNT = len(_STAR_COLORS)


@lru_cache(maxsize=256)
def render_site(kind: str, color: str | int, core_diameter: int) -> tuple[pygame.Surface, int]:
    """Return a site's image and half its width. `color` is a color string or an index below `HUE_COUNT`."""
    if kind == "base":
        return shapes.render_emblem(3, core_diameter + 3, theme.TEXT), (core_diameter + 3) // 2
    try:
        red, green, blue, _ = pygame.Color(_STAR_COLORS[color] if isinstance(color, int) else color)
    except ValueError:
        red, green, blue = _STAR_COLORS[0]
    glow = _render_glow(round(core_diameter * 1.25) if kind == "home" else core_diameter, (red, green, blue))
    return glow, glow.width // 2


def _render_glow(core_diameter: int, color: Color) -> pygame.Surface:
    """Render a star for additive blending. `core_diameter` is the bright disc's width in pixels."""
    half_size = core_diameter * 3 + 1
    axis = np.arange(-half_size, half_size + 1)
    distance = np.hypot(axis[:, None], axis[None, :]) / (core_diameter / 2)
    halo = (0.85 * np.exp(-distance / 1.15) + 0.1 * np.exp(-distance / 3)) * np.clip(
        1 - (distance / 6) ** 2, 0, 1
    )
    disc = np.clip((1 - distance) * core_diameter / 2 + 0.5, 0, 1)
    light = 1.5 * halo[..., None] * color + disc[..., None] * blend_colors(color, (255, 255, 255), 0.8)
    return pygame.surfarray.make_surface(np.minimum(light, 255).astype(np.uint8)).convert()
