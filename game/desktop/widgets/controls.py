"""Buttons and fields."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

import pygame
from pygame import Rect

from game import limits
from game.desktop.widgets import theme
from game.desktop.widgets.canvas import Action, Canvas, HitRegion, Tooltip
from game.desktop.widgets.keyboard import get_digit
from game.desktop.widgets.theme import Color, TextStyle


class Button(NamedTuple):
    """The label, action and state of a button, independent of its position."""

    label: str
    action: Action
    # The reason that the button is disabled; empty if it is enabled.
    error_message: str = ""
    tooltip: Tooltip = ""
    kind: Literal["plain", "primary", "danger", "chosen"] = "plain"


def split_rect(rect: Rect, count: int, gap: int = 6) -> list[Rect]:
    """Split `rect` horizontally into `count` equal cells separated by `gap`."""
    edges = [rect.x + round(index * (rect.w + gap) / count) for index in range(count + 1)]
    return [
        Rect(edges[index], rect.y, edges[index + 1] - edges[index] - gap, rect.h) for index in range(count)
    ]


def paint_button(
    ui: Canvas, rect: Rect, button: Button, style: TextStyle | None = None, name: str = "", radius: int = 7
) -> HitRegion:
    """Paint `button` and return its hit region, whose `name` defaults to the label."""
    region = ui.add_hit_region(
        name or button.label, rect, button.action, button.tooltip, button.error_message
    )
    fill_color, text_color = {
        "plain": (theme.CONTROL, theme.TEXT),
        "primary": (ui.accent, theme.DARK_TEXT),
        "danger": (theme.blend_colors(theme.PANEL, theme.BAD, 0.2), theme.BAD),
        "chosen": (theme.blend_colors(theme.PANEL, ui.accent, 0.36), theme.TEXT),
    }[button.kind]
    if button.error_message:
        fill_color, text_color = theme.blend_colors(theme.PANEL, theme.CONTROL, 0.45), theme.FAINT
    elif ui.is_hovered(region):
        fill_color = theme.lighten_color(fill_color)
    border_color = ui.get_focus_border(region) or (ui.accent if button.kind == "chosen" else None)
    ui.draw_box(rect, fill_color, radius, border_color)
    style = style or (theme.STRONG if button.kind == "primary" else theme.TextStyle(13))
    ui.draw_text(button.label, rect.centerx, rect.centery, style, text_color, "centre", rect.w - 8)
    return region


def paint_button_row(ui: Canvas, rect: Rect, buttons: Sequence[Button]) -> None:
    """Paint `buttons` side by side in `rect`, with equal widths."""
    for cell, button in zip(split_rect(rect, len(buttons)), buttons, strict=True):
        paint_button(ui, cell, button)


def paint_icon_button(ui: Canvas, rect: Rect, icon: str, button: Button) -> HitRegion:
    """Paint `button` as `icon` and return its hit region. The label only names the region."""
    region = ui.add_hit_region(button.label, rect, button.action, button.tooltip, button.error_message)
    if (ui.is_hovered(region) and not button.error_message) or ui.get_focus_border(region):
        ui.draw_box(rect, theme.lighten_color(theme.CONTROL), 6, ui.get_focus_border(region))
    ui.draw_icon(icon, rect.centerx, rect.centery, theme.BORDER if button.error_message else theme.MUTED)
    return region


def paint_card(
    ui: Canvas,
    rect: Rect,
    name: str,
    action: Action | None,
    tooltip: Tooltip = "",
    is_selected: bool = False,
    stripe_color: Color | None = None,
) -> None:
    """Paint the background of a list item, and register it as the hit region `name`."""
    region = ui.add_hit_region(name, rect, action, tooltip)
    fill_color = theme.blend_colors(theme.CARD, ui.accent, 0.16) if is_selected else theme.CARD
    border_color = ui.get_focus_border(region) or (ui.accent if is_selected else None)
    if action and ui.is_hovered(region):
        fill_color = theme.blend_colors(fill_color, theme.TEXT, 0.04)
    ui.draw_box(rect, fill_color, 7, border_color)
    if stripe_color:
        ui.draw_box(Rect(rect.x, rect.y + 1, 4, rect.h - 2), stripe_color, 2)


def paint_title_and_detail(
    ui: Canvas,
    rect: Rect,
    title: str,
    detail: str,
    left_padding: int = 12,
    right_padding: int = 12,
    detail_color: Color = theme.MUTED,
) -> None:
    """Paint `title` above `detail`, vertically centered in `rect`."""
    x = rect.x + left_padding
    max_width = rect.w - left_padding - right_padding
    ui.draw_text(title, x, rect.centery - 9, theme.STRONG, max_width=max_width)
    ui.draw_text(detail, x, rect.centery + 10, theme.SMALL, detail_color, max_width=max_width)


def paint_checkbox(ui: Canvas, x: int, y: int, is_checked: bool) -> None:
    """Paint a checkbox centered at (`x`, `y`), without a hit region."""
    rect = Rect(x - 8, y - 8, 16, 16)
    if is_checked:
        ui.draw_box(rect, ui.accent, 4)
        ui.draw_icon("tick", x, y, theme.DARK_TEXT, 11)
    else:
        ui.draw_box(rect, theme.FIELD_BACKGROUND, 4, theme.FAINT)


def paint_toggle(
    ui: Canvas,
    rect: Rect,
    label: str,
    is_checked: bool,
    on_change: Callable[[bool], object],
    tooltip: str = "",
) -> None:
    """Paint a labeled checkbox. A click calls `on_change` with the new state."""
    region = ui.add_hit_region(label, rect, partial(on_change, not is_checked), tooltip)
    if ui.get_focus_border(region):
        ui.draw_box(rect, theme.CARD, 6, theme.TEXT)
    paint_checkbox(ui, rect.x + 12, rect.centery, is_checked)
    ui.draw_text(label, rect.x + 28, rect.centery, theme.TextStyle(13), max_width=rect.w - 28)


def paint_progress_bar(ui: Canvas, rect: Rect, fraction: float, color: Color) -> None:
    """Paint a bar filled to `fraction`, from 0 to 1."""
    ui.draw_box(rect, theme.BORDER, rect.h // 2)
    if fraction > 0:
        filled_width = max(rect.h, round(rect.w * min(fraction, 1)))
        ui.draw_box(Rect(rect.x, rect.y, filled_width, rect.h), color, rect.h // 2)


def paint_radio_group[Value](
    ui: Canvas,
    rect: Rect,
    name: str,
    labels: Mapping[Value, str],
    value: Value,
    on_change: Callable[[Value], object],
    tooltips: Iterable[str] = (),
) -> None:
    """Paint one button per entry of `labels`, with `value` selected.

    The buttons are equally wide unless a label would not fit; then widths are proportional to the labels.
    """
    tooltip_iterator = iter(tooltips)
    cells = split_rect(rect, len(labels), 3)
    widths = [min(ui.measure_text(label, theme.SMALL), 150) + 10 for label in labels.values()]
    if max(widths) > cells[0].w:
        edges = [rect.x + (rect.w + 3) * sum(widths[:end]) // sum(widths) for end in range(len(widths) + 1)]
        cells = [Rect(left, rect.y, right - left - 3, rect.h) for left, right in pairwise(edges)]
    for cell, (option, label) in zip(cells, labels.items(), strict=True):
        button = Button(
            label,
            partial(on_change, option),
            "",
            next(tooltip_iterator, ""),
            "chosen" if option == value else "plain",
        )
        paint_button(ui, cell, button, theme.SMALL, f"{name}: {label}", 6)


def paint_number_field(
    ui: Canvas,
    rect: Rect,
    name: str,
    value: int,
    on_change: Callable[[int], object],
    min_value: int = 0,
    max_value: int = 99_999,
    step: int = 1,
    zero_label: str = "",
) -> HitRegion:
    """Paint an integer field with minus and plus buttons, and return its hit region.

    Stepping is clamped to `min_value` and `max_value`. A typed number reaches `on_change` unclamped, for the
    caller to validate. `zero_label`, if set, is shown instead of 0 and makes 0 valid.
    """

    def adjust_value(delta: int) -> None:
        on_change(max(min_value, min(max_value, value + delta)))

    def handle_key(event: pygame.Event, is_first_key: bool) -> bool:
        if (digit := get_digit(event)) is not None:
            on_change(int(f"{'' if is_first_key else value}{digit}"[:6]))
        elif event.key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            on_change(0 if is_first_key else value // 10)
        elif event.unicode in ("+", "=", "-"):
            adjust_value(-step if event.unicode == "-" else step)
        else:
            return False
        return True

    region = ui.add_hit_region(name, rect)
    region.on_key = handle_key
    is_valid = min_value <= value <= max_value or bool(zero_label and not value)
    if is_valid:
        border_color = ui.accent if region.key == ui.focused_key else theme.BORDER
        text_color = theme.TEXT if value else theme.MUTED
    else:
        border_color = text_color = theme.BAD
    ui.draw_box(rect, theme.FIELD_BACKGROUND, 6, border_color)
    text = zero_label if zero_label and not value else f"{value:,}"
    ui.draw_text(text, rect.centerx, rect.centery, theme.STRONG, text_color, "centre")
    for icon, delta, x in (("minus", -step, rect.x + 1), ("plus", step, rect.right - 23)):
        if delta < 0 and value <= min_value:
            error_message = "That is the least."
        elif delta > 0 and value >= max_value:
            error_message = "That is the most."
        else:
            error_message = ""
        button = Button(f"{name} {icon}", partial(adjust_value, delta), error_message)
        paint_icon_button(ui, Rect(x, rect.y + 1, 22, rect.h - 2), icon, button).is_tab_stop = False
    return region


def paint_text_field(
    ui: Canvas,
    rect: Rect,
    name: str,
    value: str,
    on_change: Callable[[str], object],
    max_length: int = limits.MAX_NAME_LENGTH,
) -> None:
    """Paint a single-line text field. While it is focused, a `LineEditor` is drawn over it."""
    region = ui.add_hit_region(name, rect)
    region.text_binding = value, on_change, max_length
    ui.draw_box(rect, theme.FIELD_BACKGROUND, 6, ui.accent if region.key == ui.focused_key else theme.BORDER)
    ui.draw_text(value, rect.x + 10, rect.centery, max_width=rect.w - 20)


def paint_stepper(
    ui: Canvas, row_rect: Rect, value: int, decrement_button: Button, increment_button: Button
) -> None:
    """Paint `value` between minus and plus buttons, at the right of `row_rect`.

    Unlike in a number field, each button has its own action and error message, as each step is an order.
    """
    field_rect = Rect(row_rect.right - 96, row_rect.centery - 15, 88, 30)
    ui.draw_box(field_rect, theme.FIELD_BACKGROUND, 6)
    ui.draw_text(str(value), *field_rect.center, theme.STRONG, ui.accent if value else theme.FAINT, "centre")
    for icon, button, x in (
        ("minus", decrement_button, field_rect.x + 1),
        ("plus", increment_button, field_rect.right - 29),
    ):
        paint_icon_button(ui, Rect(x, field_rect.y + 1, 28, 28), icon, button)
