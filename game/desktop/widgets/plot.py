"""A line chart with one series per seat, over the turns."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import pygame
from pygame import Rect

from game.desktop.widgets import theme
from game.desktop.widgets.canvas import Canvas


def _compute_tick_interval(span: int, max_tick_count: int) -> int:
    """Return the smallest round interval that covers `span` in at most `max_tick_count` ticks."""
    intervals = (int(mantissa * 10**exponent) for exponent in range(12) for mantissa in (1, 2, 5))
    return next(interval for interval in intervals if interval * max_tick_count >= span)


def paint_line_chart(
    ui: Canvas,
    frame: Rect,
    title: str,
    axis_label: str,
    seat_names: list[str],
    series: list[list[int]],
    ranked_seats: Sequence[int],
) -> None:
    """Paint `series`, indexed by seat and then turn, in `frame`.

    `ranked_seats` is the order of the tooltip rows; the first seat's line is drawn on top.
    """
    ui.draw_box(frame, theme.PANEL, 10, theme.BORDER)
    ui.draw_text(title, frame.x + 16, frame.y + 22, theme.HEADING)
    plot_rect = Rect(frame.x + 58, frame.y + 52, frame.w - 82, frame.h - 100)
    last_turn = max(1, len(series[0]) - 1)
    max_value = max(1, *map(max, series))
    value_interval = _compute_tick_interval(max_value, 5)
    axis_max = ceil(max_value / value_interval) * value_interval

    def compute_position(turn: float, value: float) -> tuple[float, float]:
        return plot_rect.x + plot_rect.w * turn / last_turn, plot_rect.bottom - plot_rect.h * value / axis_max

    for value in range(0, axis_max + 1, value_interval):
        _, y = compute_position(0, value)
        ui.draw_box(Rect(plot_rect.x, y, plot_rect.w, 1), theme.CONTROL)
        ui.draw_text(f"{value:,}", plot_rect.x - 8, y, theme.SMALL, theme.MUTED, "right")
    for turn in range(0, last_turn + 1, _compute_tick_interval(last_turn, 8)):
        x, _ = compute_position(turn, 0)
        ui.draw_text(str(turn), x, plot_rect.bottom + 14, theme.SMALL, theme.MUTED, "centre")
    ui.draw_text(axis_label, plot_rect.centerx, plot_rect.bottom + 33, theme.SMALL, theme.FAINT, "centre")
    turns_per_strip = 4 * last_turn // plot_rect.w + 1
    for turn in range(0, len(series[0]), turns_per_strip):
        strip_x, _ = compute_position(turn - turns_per_strip / 2, 0)
        hover_strip = Rect(strip_x, plot_rect.y, plot_rect.w * turns_per_strip // last_turn + 1, plot_rect.h)
        rows = [(seat_names[seat], f"{series[seat][turn]:,}") for seat in ranked_seats]
        tooltip = [*rows, (title, f"{axis_label.lower()} {turn}")]
        region = ui.add_hit_region(f"{title} on turn {turn}", hover_strip, tooltip=tooltip)
        if ui.is_hovered(region):
            ui.draw_box(Rect(compute_position(turn, 0)[0], plot_rect.y, 1, plot_rect.h), theme.FAINT)
    for seat in reversed(ranked_seats):
        points = [compute_position(turn, value) for turn, value in enumerate(series[seat])]
        # Omit the points inside horizontal runs.
        corners = [
            point
            for turn, point in enumerate(points)
            if len({*series[seat][max(0, turn - 1) : turn + 2]}) > 1
        ]
        pixel_points = (pygame.Vector2(point) * ui.scale for point in (points[0], *corners, points[-1]))
        for start, end in pairwise(pixel_points):
            pygame.draw.aaline(ui.surface, theme.EMPIRE_COLORS[seat], start, end, max(1, ui.to_pixels(2)))
        for point in points[:: -_compute_tick_interval(last_turn, 6)]:
            ui.draw_emblem(seat, *point, 11)
