"""Colors and text styles. Sizes are in layout units: one pixel at 1280 x 720."""

from functools import lru_cache
from typing import NamedTuple

from game.engine.events import Tone

type Color = tuple[int, int, int]

BACKGROUND = (7, 9, 18)
PANEL = (13, 17, 30)
CARD = (24, 31, 49)
CONTROL = (33, 43, 68)
FIELD_BACKGROUND = (9, 12, 23)
BORDER = (44, 55, 84)
TEXT = (232, 236, 245)
MUTED = (150, 160, 184)
FAINT = (104, 114, 140)
DARK_TEXT = (8, 12, 22)
ACCENT = (86, 180, 233)
GOOD = (72, 219, 160)
WARN = (250, 204, 60)
BAD = (250, 122, 122)

TONE_COLORS: dict[Tone, Color] = {"plain": MUTED, "good": GOOD, "warn": WARN, "bad": BAD}

# The first seven follow Okabe and Ito's palette for color-blind readers, lightened for a dark background.
# No larger palette is color-blind safe, so every empire also has an emblem shape.
EMPIRE_COLORS: tuple[Color, ...] = (
    *((86, 180, 233), (230, 159, 0), (214, 128, 176), (0, 186, 136), (240, 228, 66), (238, 108, 48)),
    *((104, 134, 255), (222, 222, 228), (174, 134, 250), (166, 188, 72), (255, 176, 166), (130, 234, 226)),
)


class TextStyle(NamedTuple):
    """A font size in layout units, and a weight."""

    size: int
    bold: bool = False

    @property
    def line_height(self) -> int:
        """The distance between baselines, in layout units."""
        return round(self.size * 1.42)


HERO = TextStyle(44, True)
TITLE = TextStyle(21, True)
HEADING = TextStyle(17, True)
STRONG = TextStyle(14, True)
BODY = TextStyle(14)
SMALL = TextStyle(12)
SMALL_STRONG = TextStyle(12, True)
CAPS = TextStyle(11, True)


def get_accent_color(seat: int | None) -> Color:
    """Return the accent color of a screen for `seat`, or a neutral color for None."""
    return (186, 198, 232) if seat is None else EMPIRE_COLORS[seat]


@lru_cache(maxsize=1024)
def blend_colors(base_color: Color, color: Color, fraction: float) -> Color:
    """Interpolate linearly from `base_color` (`fraction` 0) to `color` (`fraction` 1)."""
    red, green, blue = (
        round(start + (end - start) * fraction) for start, end in zip(base_color, color, strict=True)
    )
    return red, green, blue


def lighten_color(color: Color) -> Color:
    """Return `color` blended slightly toward white, for a hovered control."""
    return blend_colors(color, (255, 255, 255), 0.08)


def get_hull_color(remaining_fraction: float) -> Color:
    """Return the color of a hull bar for `remaining_fraction`, from 0 to 1."""
    return GOOD if remaining_fraction > 0.75 else WARN if remaining_fraction > 0.25 else BAD
