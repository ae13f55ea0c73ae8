"""Vertical layout in a scrollable viewport. Rows outside the viewport are not painted."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pygame import Rect

from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas, ScrollState, Tooltip
from game.desktop.widgets.controls import Button
from game.desktop.widgets.theme import Color, TextStyle
from game.engine.events import Tone

# Rows within this distance of the viewport are still painted, so that Tab can reach the next one.
_OVERSCAN_MARGIN = 90


class Column:
    """A layout cursor that adds rows from top to bottom. `y` is the top of the next row."""

    def __init__(self, ui: Canvas, viewport: Rect, scroll_offset: int = 0) -> None:
        self.ui, self.viewport = ui, viewport
        self.x, self.width, self.y = viewport.x, viewport.w, viewport.y - scroll_offset

    def allocate_row(self, height: int, gap: int = 6) -> Rect:
        """Return the rectangle of the next row, and advance by `height` plus `gap`."""
        rect = Rect(self.x, self.y, self.width, height)
        self.y += height + gap
        return rect

    def add_gap(self, height: int) -> None:
        """Advance by `height`, which may be negative."""
        self.y += height

    def is_visible(self, rect: Rect) -> bool:
        """Return whether `rect` is within `_OVERSCAN_MARGIN` of the viewport."""
        return (
            rect.bottom > self.viewport.y - _OVERSCAN_MARGIN
            and rect.y < self.viewport.bottom + _OVERSCAN_MARGIN
        )

    def iter_visible_rows[Item](
        self, items: Iterable[Item], height: int, gap: int = 6
    ) -> Iterator[tuple[Item, Rect]]:
        """Allocate a row for each of `items`, and yield (item, rectangle) for the visible ones."""
        for item in items:
            if self.is_visible(rect := self.allocate_row(height, gap)):
                yield item, rect

    def add_title(self, text: str, detail: str = "") -> None:
        """Add the title `text`, with an optional `detail` note under it."""
        self.ui.draw_text(text, self.x, self.allocate_row(30, 0).centery, theme.TITLE, max_width=self.width)
        if detail:
            self.add_note(detail, style=theme.TextStyle(13))
        self.add_gap(4)

    def add_heading(self, text: str, value_text: str = "", name: str = "") -> None:
        """Add a heading, with `value_text` right-aligned.

        The heading is uppercased unless it ends with `name`, a proper name whose case must be preserved.
        """
        y = self.allocate_row(26, 2).centery + 3
        value_width = self.ui.draw_text(
            value_text.upper(), self.x + self.width, y, theme.CAPS, theme.MUTED, "right"
        )
        label = f"{text} {name}".strip() if name else text.upper()
        self.ui.draw_text(label, self.x, y, theme.CAPS, theme.MUTED, max_width=self.width - value_width - 8)

    def add_note(self, text: str, color: Color = theme.MUTED, style: TextStyle = theme.SMALL) -> None:
        """Add `text` as a wrapped paragraph."""
        rect = self.allocate_row(len(self.ui.wrap_text(text, style, self.width)) * style.line_height)
        if self.is_visible(rect):
            self.ui.draw_paragraph(text, rect.x, rect.y, rect.w, style, color)

    def add_banner(self, text: str, tone: Tone) -> None:
        """Add `text` in a box colored by `tone`."""
        style, color = theme.TextStyle(13, True), theme.TONE_COLORS[tone]
        line_count = len(self.ui.wrap_text(text, style, self.width - 24))
        rect = self.allocate_row(line_count * style.line_height + 14)
        self.ui.draw_box(rect, theme.blend_colors(theme.PANEL, color, 0.15), 7)
        self.ui.draw_paragraph(text, rect.x + 12, rect.y + 7, rect.w - 24, style, color)

    def add_value_row(
        self,
        label: str,
        value: str,
        style: TextStyle = theme.BODY,
        color: Color = theme.TEXT,
        tooltip: Tooltip = "",
    ) -> None:
        """Add a row with `label` at the left and `value` at the right."""
        rect = self.allocate_row(style.line_height + 2, 0)
        if self.is_visible(rect):
            value_width = self.ui.draw_text(
                value, rect.right, rect.centery, style, color, "right", rect.w * 0.7
            )
            label_color = theme.TEXT if style.bold else theme.MUTED
            self.ui.draw_text(
                label, rect.x, rect.centery, style, label_color, max_width=rect.w - value_width - 10
            )
            if tooltip:
                self.ui.add_hit_region(label, rect, tooltip=tooltip)

    def add_separator(self) -> None:
        """Add a horizontal line."""
        self.add_gap(4)
        self.ui.draw_box(self.allocate_row(1, 4), theme.BORDER)

    def add_buttons(self, buttons: Sequence[Button], height: int = 32) -> None:
        """Add one row of equally wide `buttons`."""
        controls.paint_button_row(self.ui, self.allocate_row(height), buttons)

    def add_title_with_back_button(self, title: str, back_button: Button) -> None:
        """Add `title`, preceded by `back_button` as an arrow icon."""
        rect = self.allocate_row(30, 2)
        controls.paint_icon_button(self.ui, rect.move_to(w=26), "back", back_button)
        self.ui.draw_text(title, rect.x + 30, rect.centery, theme.TITLE, max_width=rect.w - 30)

    def add_labeled_row(self, label: str, width: int, height: int = 30) -> Rect:
        """Add a row with `label`, and return a right-aligned rectangle of `width` for its control."""
        rect = self.allocate_row(height)
        self.ui.draw_text(label, rect.x, rect.centery, theme.TextStyle(13), max_width=rect.w - width - 8)
        return Rect(rect.right - width, rect.y, width, height)


@contextmanager
def open_scroll_area(ui: Canvas, viewport: Rect, scroll: ScrollState) -> Iterator[Column]:
    """Yield a column clipped to `viewport`, then draw any scroll bar just to the right of it."""
    scroll.viewport = viewport
    scroll.set_offset(scroll.offset)
    column = Column(ui, viewport, scroll.offset)
    ui.active_scroll = scroll
    ui.scroll_states.append(scroll)
    try:
        with ui.clip_to_rect(viewport):
            yield column
    finally:
        ui.active_scroll = None
    scroll.content_height = column.y + scroll.offset - viewport.y - 6
    if scroll.content_height > viewport.h > 0:
        thumb_height = max(24, viewport.h * viewport.h // scroll.content_height)
        thumb_range = max(1, viewport.h - thumb_height)
        max_offset = scroll.content_height - viewport.h
        region = ui.add_hit_region("Scroll bar", Rect(viewport.right + 1, viewport.y, 12, viewport.h))
        region.on_drag = lambda position: scroll.set_offset(
            (position[1] / ui.scale - viewport.y - thumb_height / 2) * max_offset / thumb_range
        )
        thumb_top = viewport.y + thumb_range * min(scroll.offset, max_offset) // max_offset
        thumb_color = theme.MUTED if ui.is_hovered(region) else theme.FAINT
        ui.draw_box(Rect(viewport.right + 4, thumb_top, 5, thumb_height), thumb_color, 2)
