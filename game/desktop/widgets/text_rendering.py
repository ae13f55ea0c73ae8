"""Text measurement and rendering, in pixels. No string is parsed as markup or a translation key."""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import pygame

from game.desktop.widgets.theme import BACKGROUND, Color

# The main face lacks these scripts; pygame-gui ships a Noto face for each.
_SCRIPT_RANGES = {
    "KR": "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af",
    "JP": "\u3040-\u30ff",
    "SC": "\u2e80-\u303f\u3100-\u312f\u3190-\u9fff\uf900-\ufaff\uff00-\uffef",
    "Arabic": "\u0600-\u06ff\u0750-\u077f",
    "Hebrew": "\u0590-\u05ff",
    "Georgian": "\u10a0-\u10ff",
}
_MIN_FONT_SCALE = 0.8
_RIGHT_TO_LEFT_SCRIPTS = {"Arabic": "Arab", "Hebrew": "Hebr"}
_SCRIPT_RUN_PATTERN = re.compile(
    "|".join(f"(?P<{face}>[{ranges}]+(?: +[{ranges}]+)*)" for face, ranges in _SCRIPT_RANGES.items())
    + f"|[^{''.join(_SCRIPT_RANGES.values())}]+"
)


def get_font_path(face: str, bold: bool) -> Path:
    """Return the path of the Noto Sans font for `face`: a key of `_SCRIPT_RANGES`, or "" for the main one."""
    spec = find_spec("pygame_gui")  # found, not imported: importing it would slow every launch
    assert spec
    assert spec.origin
    extension = "otf" if face in ("SC", "JP") else "ttf"
    return Path(spec.origin).parent / "data" / f"NotoSans{face}-{'Bold' if bold else 'Regular'}.{extension}"


@cache
def _load_font(face: str, font_size: int, bold: bool) -> pygame.Font:
    font = pygame.Font(get_font_path(face, bold), font_size)
    if face in _RIGHT_TO_LEFT_SCRIPTS:
        font.set_script(_RIGHT_TO_LEFT_SCRIPTS[face])
        font.set_direction(pygame.DIRECTION_RTL)
    return font


def split_script_runs(text: str) -> list[tuple[str, str]]:
    """Split `text` into (font face, substring) runs by script."""
    if text.isascii():
        return [("", text)]
    return [(match.lastgroup or "", match[0]) for match in _SCRIPT_RUN_PATTERN.finditer(text)]


@lru_cache(maxsize=16384)
def measure_width(text: str, font_size: int, bold: bool) -> int:
    """Return the width of `text` in pixels."""
    return sum(_load_font(face, font_size, bold).size(run)[0] for face, run in split_script_runs(text))


@lru_cache(maxsize=1024)
def render_text(text: str, font_size: int, bold: bool, color: Color) -> pygame.Surface:
    """Return `text` as one line on a transparent surface. The surface is cached: do not modify it."""
    main_font = _load_font("", font_size, bold)
    runs = split_script_runs(text)
    if not measure_width(text, font_size, bold):
        return pygame.Surface((0, main_font.get_height()), pygame.SRCALPHA)
    if runs == [("", text)]:
        return main_font.render(text, True, color)
    image = pygame.Surface((measure_width(text, font_size, bold), main_font.get_height()), pygame.SRCALPHA)
    x = 0
    for face, run in runs:
        font = _load_font(face, font_size, bold)
        if font.size(run)[0]:
            image.blit(font.render(run, True, color), (x, main_font.get_ascent() - font.get_ascent()))
            x += font.size(run)[0]
    return image


@lru_cache(maxsize=1024)
def render_outlined_text(text: str, font_size: int, bold: bool, color: Color) -> pygame.Surface:
    """Return `text` with a dark outline, so that it is legible over lanes and map art."""
    foreground = render_text(text, font_size, bold, color)
    outline = render_text(text, font_size, bold, BACKGROUND)
    thickness = max(1, font_size // 12)
    image = pygame.Surface(foreground.get_rect().inflate(2 * thickness, 2 * thickness).size, pygame.SRCALPHA)
    offsets = (0, thickness), (2 * thickness, thickness), (thickness, 0), (thickness, 2 * thickness)
    image.fblits([(outline, offset) for offset in offsets])
    image.blit(foreground, (thickness, thickness))
    return image


def _count_fitting_characters(text: str, font_size: int, bold: bool, max_width: int, suffix: str = "") -> int:
    return bisect_right(
        range(1, len(text) + 1),
        max_width,
        key=lambda end: measure_width(text[:end] + suffix, font_size, bold),
    )


@lru_cache(maxsize=4096)
def fit_font_size(text: str, font_size: int, bold: bool, max_width: int) -> int:
    """Return the largest size that fits `text` in `max_width`, or `font_size` if none does.

    Only sizes up to `font_size` and above `_MIN_FONT_SCALE` times it are tried.
    """
    sizes = range(font_size, int(font_size * _MIN_FONT_SCALE), -1)
    return next((size for size in sizes if measure_width(text, size, bold) <= max_width), font_size)


@lru_cache(maxsize=4096)
def elide_text(text: str, font_size: int, bold: bool, max_width: int) -> str:
    """Return `text`, truncated with an ellipsis if it is wider than `max_width`."""
    if measure_width(text, font_size, bold) <= max_width:
        return text
    return text[: _count_fitting_characters(text, font_size, bold, max_width, "…")].rstrip() + "…"


@lru_cache(maxsize=4096)
def wrap_text(text: str, font_size: int, bold: bool, max_width: int) -> tuple[str, ...]:
    """Split `text` into lines no wider than `max_width`, breaking a word only if it does not fit alone."""
    lines, line = [], ""
    for word in text.split():
        if line and measure_width(f"{line} {word}", font_size, bold) <= max_width:
            line += f" {word}"
            continue
        if line:
            lines.append(line)
        while len(word) > 1 and measure_width(word, font_size, bold) > max_width:
            end = max(1, _count_fitting_characters(word, font_size, bold, max_width))
            lines.append(word[:end])
            word = word[end:]
        line = word
    return (*lines, line)
