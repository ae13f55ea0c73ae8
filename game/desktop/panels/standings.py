"""The card that shows an empire's progress to victory."""

from pygame import Rect

from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column


def paint_standing_card(
    column: Column, seat: int, name: str, detail: str, score: int, winning_score: int
) -> None:
    """Paint the emblem, `name` and `detail` of `seat`, with a bar of `score` out of `winning_score`."""
    ui = column.ui
    rect = column.allocate_row(62)
    controls.paint_card(ui, rect, name, None)
    ui.draw_emblem(seat, rect.x + 20, rect.y + 18, 15)
    ui.draw_text(name, rect.x + 38, rect.y + 17, theme.STRONG, max_width=rect.w - 130)
    ui.draw_text(detail, rect.x + 38, rect.y + 36, theme.SMALL, theme.MUTED, max_width=rect.w - 50)
    ui.draw_text(f"{score} / {winning_score}", rect.right - 12, rect.y + 17, theme.STRONG, align="right")
    controls.paint_progress_bar(
        ui, Rect(rect.x + 38, rect.y + 49, rect.w - 50, 5), score / winning_score, theme.EMPIRE_COLORS[seat]
    )
