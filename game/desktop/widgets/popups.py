"""Tooltips and toasts."""

from pygame import Rect

from game.desktop.widgets import theme
from game.desktop.widgets.canvas import Canvas, Tooltip
from game.desktop.widgets.column import Column

_TOOLTIP_WIDTH = 300
_MAX_TOOLTIP_ROWS = 18


def _paint_tooltip_frame(ui: Canvas, anchor: Rect, width: int, height: int) -> Rect:
    rect = Rect(anchor.centerx - width // 2, anchor.bottom + 6, width, height)
    if rect.bottom > ui.rect.h - 6:
        rect.bottom = anchor.y - 6
    if anchor.w > _TOOLTIP_WIDTH and anchor.x > width + 30:
        rect.topright = anchor.x - 20, anchor.y  # beside a list, so the rows below stay readable
    rect.clamp_ip(ui.rect.inflate(-12, -12))
    ui.draw_box(rect, theme.FIELD_BACKGROUND, 8, theme.FAINT)
    return rect


def paint_tooltip(ui: Canvas, anchor: Rect, tooltip: Tooltip) -> None:
    """Paint `tooltip` next to the rectangle `anchor`, inside the window."""
    style = theme.TextStyle(13)
    if isinstance(tooltip, str):
        lines = ui.wrap_text(tooltip, style, _TOOLTIP_WIDTH)
        text_width = max(ui.measure_text(line, style) for line in lines)
        rect = _paint_tooltip_frame(ui, anchor, text_width + 24, len(lines) * style.line_height + 16)
        ui.draw_paragraph(tooltip, rect.x + 12, rect.y + 8, _TOOLTIP_WIDTH, style)
        return
    *rows, total_row = tooltip
    if len(rows) > _MAX_TOOLTIP_ROWS:
        rows[_MAX_TOOLTIP_ROWS - 1 :] = [(f"and {len(rows) - _MAX_TOOLTIP_ROWS + 1} more", "")]
    rect = _paint_tooltip_frame(ui, anchor, _TOOLTIP_WIDTH, len(rows) * (style.line_height + 2) + 48)
    column = Column(ui, rect.inflate(-24, -16))
    for label, value in rows:
        column.add_value_row(label, value, style)
    column.add_separator()
    column.add_value_row(*total_row, theme.STRONG)


def paint_toast(ui: Canvas, text: str) -> None:
    """Paint `text` in a box at the bottom center of the window."""
    lines = ui.wrap_text(text, theme.BODY, 520)
    text_width = max(ui.measure_text(line, theme.BODY) for line in lines)
    rect = Rect(0, 0, text_width + 36, len(lines) * theme.BODY.line_height + 20)
    rect.midbottom = ui.rect.centerx, ui.rect.h - 70
    ui.draw_box(rect, theme.blend_colors(theme.PANEL, theme.WARN, 0.12), 9, theme.WARN)
    ui.draw_paragraph(text, rect.x + 18, rect.y + 10, 520)
