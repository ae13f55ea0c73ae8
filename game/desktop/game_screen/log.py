"""Paints events: the Log tab, and the briefing shown when a player's screen opens."""

from collections.abc import Callable
from functools import partial
from math import ceil

from pygame import Rect

from game.desktop.game_screen import dice_rows
from game.desktop.widgets import controls, shapes, theme
from game.desktop.widgets.canvas import Action, Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.events import Die, Event
from game.maps.hexes import HexIndex

_STYLE = theme.TextStyle(13)
_DICE_PER_ROW = 3
_TONE_PRIORITIES = {"bad": 0, "warn": 1}
type FocusHexCallback = Callable[[HexIndex], object]


def _get_inline_dice(event: Event) -> tuple[Die, ...]:
    """Return the dice that are painted beside the text. Dice that form rolls are painted below it."""
    return () if event.roll_layouts else event.dice


def measure_event_height(ui: Canvas, event: Event, width: int) -> int:
    """Return the height of the row that `paint_event` adds for `event` in a column of `width`."""
    line_count = len(ui.wrap_text(event.text, _STYLE, _compute_text_width(event, width)))
    text_height = line_count * _STYLE.line_height + 6
    if event.roll_layouts:
        return text_height + dice_rows.lay_out_rolls(ui, event, width - 18)[-1].rect.bottom + 4
    return max(text_height, ceil(len(event.dice) / _DICE_PER_ROW) * 24)


def _compute_text_width(event: Event, width: int) -> int:
    return width - 18 - 26 * min(len(_get_inline_dice(event)), _DICE_PER_ROW)


def paint_event(column: Column, event: Event, focus_hex: FocusHexCallback) -> None:
    """Add a row with the text and dice of `event`. If it has a hex, a click calls `focus_hex`."""
    ui = column.ui
    rect = column.allocate_row(measure_event_height(ui, event, column.width), 1)
    if not column.is_visible(rect):
        return
    if event.hex_index is not None:
        region = ui.add_hit_region("Event", rect, partial(focus_hex, event.hex_index))
        region.is_tab_stop = False
        if ui.is_hovered(region):
            ui.draw_box(rect, theme.CARD, 5)
    text_color = theme.TEXT if event.news else theme.MUTED
    if event.seat is None:
        bullet_color = theme.TONE_COLORS[event.tone] if event.news else theme.BORDER
        ui.draw_box(Rect(rect.x + 3, rect.y + 9, 6, 6), bullet_color, 3)
    else:
        ui.draw_emblem(event.seat, rect.x + 6, rect.y + 12, 10)
        text_color = theme.BAD if event.tone == "bad" else text_color
    text_width = _compute_text_width(event, rect.w)
    ui.draw_paragraph(event.text, rect.x + 16, rect.y + 3, text_width, _STYLE, text_color)
    if event.roll_layouts:
        boxes = dice_rows.lay_out_rolls(ui, event, text_width)
        dice_rows.paint_rolls(column, boxes, rect.x + 16, rect.bottom - 4 - boxes[-1].rect.bottom)
    for die_index, die in enumerate(_get_inline_dice(event)):
        row_index, column_index = divmod(die_index, _DICE_PER_ROW)
        x = rect.x + 31 + text_width + 26 * column_index
        die_image = shapes.render_die(die.sides, die.face, ui.to_pixels(21))
        ui.draw_image(die_image, x, rect.y + 12 + 24 * row_index)


def paint_log(
    column: Column,
    events: list[Event],
    turn_name: str,
    focus_hex: FocusHexCallback,
    load_older_events: Action | None,
) -> None:
    """Add `events` newest first, grouped by turn or round, and any button for `load_older_events`."""
    previous_heading = None
    for event in reversed(events):
        heading = f"Round {event.round}" if event.round else f"{turn_name.title()} {event.turn}"
        if heading != previous_heading:
            column.add_heading(heading)
            previous_heading = heading
        paint_event(column, event, focus_hex)
    if not events:
        column.add_note("Nothing has happened yet.")
    if load_older_events:
        column.add_buttons([Button("Show older", load_older_events)])


def paint_briefing(
    ui: Canvas,
    bounds: Rect,
    events: list[Event],
    focus_hex: FocusHexCallback,
    on_close: Action,
    show_log: Action,
) -> None:
    """Paint as many `events` as fit in `bounds`, in chronological order.

    If some must be omitted, the most severe and then the most recent take priority.
    """
    width, height = bounds.w - 24, 44
    visible_indexes = set()
    indexes_by_priority = sorted(
        range(len(events)), key=lambda index: (_TONE_PRIORITIES.get(events[index].tone, 2), -index)
    )
    for index in indexes_by_priority:
        event_height = measure_event_height(ui, events[index], width) + 1
        if height + event_height <= bounds.h - 30:
            visible_indexes.add(index)
            height += event_height
    omitted_count = len(events) - len(visible_indexes)
    if omitted_count:
        height += 34
    frame = Rect(bounds.x, bounds.y, bounds.w, height)
    ui.draw_box(frame, theme.PANEL, 9, theme.BORDER)
    ui.add_hit_region("Briefing", frame)
    column = Column(ui, Rect(frame.x + 12, frame.y + 4, width, frame.h))
    column.add_heading("Since your last look")
    column.add_gap(2)
    controls.paint_icon_button(
        ui, Rect(frame.right - 34, frame.y + 6, 28, 26), "close", Button("Close briefing", on_close)
    )
    for index in sorted(visible_indexes):
        paint_event(column, events[index], focus_hex)
    if omitted_count:
        column.add_gap(4)
        column.add_buttons([Button(f"{omitted_count} more in the log", show_log)], 26)
