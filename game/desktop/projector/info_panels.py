"""The projector's side panel and news footer, in text large enough to read at a distance."""

from collections.abc import Collection, Sequence
from math import ceil, cos, pi
from typing import NamedTuple

from pygame import Rect

from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Align, Canvas
from game.desktop.widgets.theme import Color, TextStyle
from game.engine.events import Event
from game.engine.reports import PendingItem, Scoreboard

SIDE_PANEL_WIDTH, FOOTER_HEIGHT = 300, 92
_MARGIN = 16
_NAME_STYLE, _BODY_STYLE = TextStyle(19, True), TextStyle(17)


class Palette(NamedTuple):
    """The colors of the projector's panels."""

    background_color: Color
    card_color: Color
    text_color: Color
    muted_color: Color


DEFAULT_PALETTE = Palette(theme.PANEL, theme.CARD, theme.TEXT, theme.MUTED)
# Ambient light makes dark colors indistinguishable, so this palette is only black and white.
HIGH_CONTRAST_PALETTE = Palette((0, 0, 0), (0, 0, 0), (255, 255, 255), (255, 255, 255))


def paint_heading(
    ui: Canvas, palette: Palette, bounds: Rect, turn_label: str, phase: str, is_recap: bool
) -> int:
    """Paint the side panel's background, `turn_label` and `phase`. Return the y coordinate below them."""
    ui.draw_box(bounds, palette.background_color)
    ui.draw_box(
        bounds.move_to(w=2), palette.muted_color if palette is HIGH_CONTRAST_PALETTE else theme.BORDER
    )
    x, width = bounds.x + _MARGIN, SIDE_PANEL_WIDTH - 2 * _MARGIN
    # The part after the comma is redundant with `phase`.
    turn_text = turn_label.partition(",")[0]
    ui.draw_text(turn_text, x, 32, TextStyle(34, True), palette.text_color, max_width=width)
    ui.draw_text(
        f"Recap: {phase}" if is_recap else phase,
        x,
        70,
        TextStyle(23, True),
        theme.WARN if is_recap else theme.ACCENT,
        max_width=width,
    )
    return 94


def paint_scores(
    ui: Canvas,
    palette: Palette,
    bounds: Rect,
    top: int,
    names: list[str],
    scoreboard: Scoreboard,
    pending_seats: Collection[int],
    eliminated_seats: Collection[int],
) -> int:
    """Paint the victory goal and each seat's score from `top`. Return the y coordinate below them."""
    x, width = bounds.x + _MARGIN, SIDE_PANEL_WIDTH - 2 * _MARGIN
    top += ui.draw_paragraph(scoreboard.goal, x, top, width, _BODY_STYLE, palette.muted_color) + 6
    available_height = (bounds.h - top) * (0.62 if scoreboard.pending_items else 1) - 8
    row_height = max(24, min(48, int(available_height / len(scoreboard.scores))))
    is_tall = row_height >= 34
    for score in scoreboard.scores:
        y = top + (14 if is_tall else 10)
        is_eliminated = score.seat in eliminated_seats
        ui.draw_emblem(score.seat, x + 9, y, 18)
        value_text = "out" if is_eliminated else score.value_text
        used_width = ui.draw_text(value_text, x + width, y, _NAME_STYLE, palette.text_color, "right")
        bar_rect = Rect(x + 26, y + 17, width - 88, 7) if is_tall else Rect(x + 26, y + 11, width - 26, 3)
        if score.seat in pending_seats and is_tall:
            ui.draw_text("to play", x + width, bar_rect.centery, TextStyle(15, True), theme.WARN, "right")
        elif score.seat in pending_seats:
            used_width += 10
            label_right = x + width - used_width
            used_width += ui.draw_text(
                "to play", label_right, y + 1, TextStyle(15, True), theme.WARN, "right"
            )
        ui.draw_text(
            names[score.seat],
            x + 26,
            y,
            _NAME_STYLE,
            theme.FAINT if is_eliminated else palette.text_color,
            max_width=width - used_width - 34,
        )
        controls.paint_progress_bar(ui, bar_rect, score.victory_fraction, theme.EMPIRE_COLORS[score.seat])
        top += row_height
    return top + 4


def _paint_declaration(
    ui: Canvas, palette: Palette, declaration: str, x: float, y: float, reveal_fraction: float, align: Align
) -> int:
    """Paint `declaration` flipping over from "?" as `reveal_fraction` goes from 0 to 1. Return its width."""
    half_height = 12 * abs(cos(reveal_fraction * pi))
    with ui.clip_to_rect(Rect(0, y - half_height, ui.rect.w, 2 * half_height)):
        text = declaration if reveal_fraction > 0.5 else "?"
        return ui.draw_text(text, x, y, TextStyle(16, True), palette.text_color, align)


def paint_pending_items(
    ui: Canvas,
    palette: Palette,
    bounds: Rect,
    names: list[str],
    items: Sequence[PendingItem],
    reveal_fraction: float,
) -> None:
    """Paint a card for each of `items`, battles first. If space is short, emblems replace seat names."""
    x, width = bounds.x + _MARGIN, SIDE_PANEL_WIDTH - 2 * _MARGIN
    top = bounds.y
    is_expanded = sum(64 + 24 * len(item.seat_labels) for item in items) < bounds.h - 8
    for item_index, item in enumerate(sorted(items, key=lambda item: item.tone != "bad")):
        label_count = len(item.seat_labels)
        card_height = 58 + 24 * label_count if is_expanded else 31 + 21 * ceil(label_count / 2)
        card_rect = Rect(x, top, width, card_height)
        overflow_note_height = 22 if item_index < len(items) - 1 and not is_expanded else 0
        if card_rect.bottom > bounds.bottom - 6 - overflow_note_height:
            ui.draw_text(
                f"{len(items) - item_index} more on the map", x, top + 10, _BODY_STYLE, palette.muted_color
            )
            return
        tone_color = palette.muted_color if item.tone == "plain" else theme.TONE_COLORS[item.tone]
        status = item.status if reveal_fraction > 0.5 else "Contact"
        status_style = TextStyle(15, True)
        ui.draw_box(card_rect, palette.card_color, 8, tone_color)
        if is_expanded:
            ui.draw_text(status, x + 10, top + 40, status_style, tone_color, max_width=width - 20)
            used_width = 0
        else:
            used_width = ui.draw_text(
                status, x + width - 10, top + 17, status_style, tone_color, "right", 130
            )
        ui.draw_text(
            item.title, x + 10, top + 16, _NAME_STYLE, palette.text_color, max_width=width - used_width - 28
        )
        for label_index, (seat, declaration) in enumerate(item.seat_labels):
            if is_expanded:
                left, y = x, top + 64 + 24 * label_index
            else:
                left, y = x + label_index % 2 * 130, top + 38 + label_index // 2 * 21
            ui.draw_emblem(seat, left + 17, y, 14)
            if is_expanded:
                used_width = _paint_declaration(
                    ui, palette, declaration, x + width - 10, y, reveal_fraction, "right"
                )
                ui.draw_text(
                    names[seat],
                    x + 30,
                    y,
                    TextStyle(16),
                    palette.text_color,
                    max_width=width - used_width - 46,
                )
            else:
                _paint_declaration(ui, palette, declaration, left + 30, y, reveal_fraction, "left")
        top = card_rect.bottom + (6 if is_expanded else 4)


def paint_news(ui: Canvas, palette: Palette, bounds: Rect, news: Sequence[Event]) -> None:
    """Paint the latest events of `news` that fit in three lines, oldest first."""
    ui.draw_box(bounds, palette.background_color)
    ui.draw_box(
        bounds.move_to(h=2), palette.muted_color if palette is HIGH_CONTRAST_PALETTE else theme.BORDER
    )
    style, width = TextStyle(18), bounds.w - 2 * _MARGIN - 16
    wrapped_events = [(event, ui.wrap_text(event.text, style, width)) for event in news]
    while len(wrapped_events) > 1 and sum(len(lines) for _, lines in wrapped_events) > 3:
        del wrapped_events[0]
    y = bounds.y + 20
    for event, lines in wrapped_events:
        ui.draw_box(Rect(_MARGIN, y - 4, 8, 8), theme.TONE_COLORS[event.tone], 4)
        for line in lines[:3]:
            ui.draw_text(line, _MARGIN + 16, y, style, palette.text_color)
            y += 26
