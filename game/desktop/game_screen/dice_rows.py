"""Lays out and paints many rolls compactly: equal rolls are merged, and those with an effect come first."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from pygame import Rect

from game.desktop.widgets import shapes, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.engine.events import Event, Roll

_DIE_SIZE = 17
_DIE_PITCH = 19
_ROW_HEIGHT = 26
_PADDING = 3
_GAP = 4
_TONE_ORDER = "good", "warn", "bad", "plain"
_STYLE = theme.SMALL_STRONG
# A die's face, or text between dice.
type _Token = int | str


class RollBox(NamedTuple):
    """One distinct roll. `rect` is relative to the top left of the first row."""

    rect: Rect
    roll: Roll
    tokens: tuple[_Token, ...]


@lru_cache(1024)
def _merge_rolls(event: Event) -> list[tuple[Roll, int]]:
    """Return each distinct roll of `event` with its count, ignoring the order of its dice."""
    roll_counts = Counter(
        roll._replace(faces=tuple(sorted(roll.faces)), opposing_faces=tuple(sorted(roll.opposing_faces)))
        for roll in event.list_rolls()
    )
    return sorted(
        roll_counts.items(),
        key=lambda item: (_TONE_ORDER.index(item[0].tone), -item[0].modifier, sum(item[0].faces), item),
    )


def _list_tokens(roll: Roll, roll_count: int) -> tuple[_Token, ...]:
    tokens: list[_Token] = [*roll.faces]
    if roll.modifier:
        tokens.append(f"{roll.modifier:+}".replace("-", "−"))
    if roll.opposing_faces:
        tokens += ["v", *roll.opposing_faces]
    if roll_count > 1:
        tokens.append(f"×{roll_count:,}")
    return tuple(tokens)


def _measure_token(ui: Canvas, token: _Token) -> int:
    return _DIE_PITCH if isinstance(token, int) else ui.measure_text(token, _STYLE) + 4


def lay_out_rolls(ui: Canvas, event: Event, width: int) -> list[RollBox]:
    """Return a box for each distinct roll of `event`, wrapped to `width`."""
    boxes = []
    x = y = 0
    for roll, roll_count in _merge_rolls(event):
        tokens = _list_tokens(roll, roll_count)
        box_width = sum(_measure_token(ui, token) for token in tokens) + 2 * _PADDING
        if x and x + box_width > width:
            x, y = 0, y + _ROW_HEIGHT
        boxes.append(RollBox(Rect(x, y, box_width, _ROW_HEIGHT - 3), roll, tokens))
        x += box_width + _GAP
    return boxes


def paint_rolls(column: Column, boxes: list[RollBox], left: int, top: int) -> None:
    """Paint the visible `boxes` from (`left`, `top`). A roll with an effect is outlined in its tone."""
    ui = column.ui
    for box in boxes:
        rect = box.rect.move(left, top)
        if not column.is_visible(rect):
            continue
        color = theme.TONE_COLORS[box.roll.tone]
        if box.roll.tone == "plain":
            ui.draw_box(rect, theme.CARD, 5)
        else:
            ui.draw_box(rect, theme.blend_colors(theme.PANEL, color, 0.3), 5, color)
        x = rect.x + _PADDING
        for token in box.tokens:
            if isinstance(token, int):
                die_image = shapes.render_die(6, token, ui.to_pixels(_DIE_SIZE))
                ui.draw_image(die_image, x + _DIE_PITCH / 2, rect.y + rect.h / 2)
            else:
                ui.draw_text(token, x + 2, rect.centery, _STYLE, color)
            x += _measure_token(ui, token)
