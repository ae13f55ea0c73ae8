"""A drawing surface in layout units that records hit regions and shortcuts during painting."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

import pygame
from pygame import Rect

from game.desktop.widgets import shapes, text_rendering, theme
from game.desktop.widgets.theme import Color, TextStyle

type Action = Callable[[], object]
type Align = Literal["left", "centre", "right"]
# Plain text, or (label, value) rows of which the last is the total.
type Tooltip = str | Sequence[tuple[str, str]]


@dataclass
class ScrollState:
    """The scroll position and extent of a scroll area, in layout units."""

    offset: int = 0
    content_height: int = 0
    viewport: Rect = field(default_factory=Rect)

    def set_offset(self, offset: float) -> None:
        """Scroll to `offset`, clamped to the content."""
        self.offset = max(0, min(round(offset), self.content_height - self.viewport.h))


@dataclass
class HitRegion:
    """A painted rectangle that receives pointer or keyboard input."""

    # The name, and the number of earlier regions with the same name.
    key: tuple[str, int]
    rect: Rect
    # `rect` in pixels, clipped to the visible area.
    pixel_rect: Rect
    scroll: ScrollState | None
    action: Action | None = None
    tooltip: Tooltip = ""
    error_message: str = ""
    # Called while focused with each key event and whether it is the first. Returns True to consume it.
    on_key: Callable[[pygame.Event, bool], bool] | None = None
    on_drag: Callable[[tuple[int, int]], object] | None = None
    # For a text field: its text, its change callback and its maximum length.
    text_binding: tuple[str, Callable[[str], object], int] | None = None
    is_tab_stop: bool = True
    enter_moves_focus: bool = False
    # If set, Up and Down focus the first field of the adjacent row, and do not wrap.
    row_index: int | None = None

    @property
    def is_field(self) -> bool:
        """Whether the region accepts typed input."""
        return bool(self.on_key or self.text_binding)


class Canvas:
    """Draws on `surface` at `scale` pixels per layout unit, and records the frame's controls.

    Coordinates and sizes are in layout units unless their name says pixels.
    """

    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale
        self.rect = Rect(0, 0, round(surface.width / scale), round(surface.height / scale))
        self.accent = theme.ACCENT
        self.pointer_position = (-1, -1)
        self.focused_key: tuple[str, int] | None = None
        self.active_scroll: ScrollState | None = None
        self.hit_regions: list[HitRegion] = []
        self.scroll_states: list[ScrollState] = []
        self.shortcuts: dict[int, tuple[Action, str]] = {}
        # The strings painted in this frame. Only tests read them.
        self.painted_texts: list[str] = []
        self._name_counts: dict[str, int] = {}

    def clear_controls(self) -> None:
        """Discard the hit regions, scroll areas and shortcuts registered so far."""
        self.hit_regions, self.scroll_states, self.shortcuts, self._name_counts = [], [], {}, {}

    def to_pixels(self, length: float) -> int:
        """Convert `length` from layout units to pixels."""
        return round(length * self.scale)

    def to_pixel_rect(self, rect: Rect) -> Rect:
        """Convert `rect` to pixels, rounding each edge so that adjacent rectangles stay adjacent."""
        x, y = self.to_pixels(rect.x), self.to_pixels(rect.y)
        return Rect(x, y, self.to_pixels(rect.right) - x, self.to_pixels(rect.bottom) - y)

    @contextmanager
    def clip_to_rect(self, rect: Rect) -> Iterator[None]:
        """Restrict drawing inside the block to the intersection of `rect` and the current clip."""
        previous_clip = self.surface.get_clip()
        self.surface.set_clip(previous_clip.clip(self.to_pixel_rect(rect)))
        try:
            yield
        finally:
            self.surface.set_clip(previous_clip)

    def draw_box(
        self, rect: Rect, fill_color: Color, radius: int = 0, border_color: Color | None = None
    ) -> None:
        """Fill `rect` with corners rounded by `radius`, and an optional border one unit wide."""
        pixel_rect = self.to_pixel_rect(rect)
        if border_color:
            border_width = max(1, self.to_pixels(1))
            shapes.draw_rounded_rect(self.surface, pixel_rect, border_color, self.to_pixels(radius))
            inner_rect = pixel_rect.inflate(-2 * border_width, -2 * border_width)
            shapes.draw_rounded_rect(
                self.surface, inner_rect, fill_color, max(0, self.to_pixels(radius) - border_width)
            )
        else:
            shapes.draw_rounded_rect(self.surface, pixel_rect, fill_color, self.to_pixels(radius))

    def draw_image(self, image: pygame.Surface, x: float, y: float) -> None:
        """Draw `image` unscaled, centered at (`x`, `y`)."""
        self.surface.blit(image, image.get_rect(center=(self.to_pixels(x), self.to_pixels(y))))

    def draw_icon(self, name: str, x: float, y: float, color: Color = theme.MUTED, size: int = 12) -> None:
        """Draw the icon `name` centered at (`x`, `y`)."""
        self.draw_image(shapes.render_icon(name, self.to_pixels(size), color), x, y)

    def draw_emblem(self, seat: int, x: float, y: float, size: int = 12) -> None:
        """Draw the emblem of `seat` in its empire color, centered at (`x`, `y`)."""
        self.draw_image(shapes.render_emblem(seat, self.to_pixels(size), theme.EMPIRE_COLORS[seat]), x, y)

    def measure_text(self, text: str, style: TextStyle) -> int:
        """Return the width of `text` in layout units, rounded up."""
        pixel_width = text_rendering.measure_width(text, self.to_pixels(style.size), style.bold)
        return int(pixel_width / self.scale) + 1

    def draw_text(
        self,
        text: str,
        x: float,
        y: float,
        style: TextStyle = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
        max_width: float = 4000,
    ) -> int:
        """Draw one line vertically centered at `y`, shrunk or elided to `max_width`. Return its width."""
        self.painted_texts.append(text)
        max_pixel_width = self.to_pixels(max_width)
        font_size = text_rendering.fit_font_size(
            text, self.to_pixels(style.size), style.bold, max_pixel_width
        )
        elided_text = text_rendering.elide_text(text, font_size, style.bold, max_pixel_width)
        image = text_rendering.render_text(elided_text, font_size, style.bold, color)
        x_offset = {"left": 0, "centre": image.width // 2, "right": image.width}[align]
        self.surface.blit(image, (self.to_pixels(x) - x_offset, self.to_pixels(y) - image.height // 2))
        return round(image.width / self.scale)

    def wrap_text(self, text: str, style: TextStyle, width: int) -> tuple[str, ...]:
        """Split `text` into lines no wider than `width`."""
        return text_rendering.wrap_text(text, self.to_pixels(style.size), style.bold, self.to_pixels(width))

    def draw_paragraph(
        self,
        text: str,
        x: int,
        top: int,
        width: int,
        style: TextStyle = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
    ) -> int:
        """Draw `text` wrapped to `width`, starting at `top`. Return its height."""
        lines = self.wrap_text(text, style, width)
        for line_index, line in enumerate(lines):
            self.draw_text(line, x, top + (line_index + 0.5) * style.line_height, style, color, align)
        self.painted_texts[-len(lines) :] = [text]
        return len(lines) * style.line_height

    def add_hit_region(
        self,
        name: str,
        rect: Rect,
        action: Action | None = None,
        tooltip: Tooltip = "",
        error_message: str = "",
    ) -> HitRegion:
        """Register and return a hit region. With an `error_message`, a click shows that instead."""
        occurrence_index = self._name_counts[name] = self._name_counts.get(name, -1) + 1
        pixel_rect = self.to_pixel_rect(rect).clip(self.surface.get_clip())
        self.hit_regions.append(
            HitRegion(
                (name, occurrence_index), rect, pixel_rect, self.active_scroll, action, tooltip, error_message
            )
        )
        return self.hit_regions[-1]

    def is_hovered(self, region: HitRegion) -> bool:
        """Return whether the pointer is over the visible part of `region`."""
        return region.pixel_rect.collidepoint(self.pointer_position)

    def get_focus_border(self, region: HitRegion) -> Color | None:
        """Return the border color for `region` if it has the focus, otherwise None."""
        return theme.TEXT if region.key == self.focused_key else None

    def add_shortcut(self, key: int, action: Action, error_message: str = "") -> None:
        """Bind the keycode `key` to `action`. With an `error_message`, the key shows that instead."""
        self.shortcuts[key] = action, error_message
