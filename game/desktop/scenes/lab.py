"""The balance lab: simulates many AI games of one setup, and updates charts as they finish."""

import secrets
from collections.abc import Generator
from itertools import batched
from typing import Any

import pygame
from msgspec import Struct
from pygame import Rect

from game.desktop.app import App
from game.desktop.printouts import report_printout, save_and_open_printout
from game.desktop.scene import Scene
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas, ScrollState
from game.desktop.widgets.column import Column, open_scroll_area
from game.desktop.widgets.controls import Button
from game.engine.reports import BarChart
from game.engine.ruleset import Ruleset
from game.engine.seats import HUMAN, Seat
from game.maps.starmap import Starmap
from game.match.simulation import GameResult, Simulation
from game.match.simulation_report import SimulationReport
from game.reports.html import render_pages
from game.text import format_count

_GAMES_PER_BATCH = 200
_DEFAULT_AI_LEVEL = "normal"
_REDRAW_SECONDS = 0.25
_ROW_HEIGHT = 24


class BalanceLabScene(Scene):
    """Simulates batches of games in the background. The Back button shows `previous_scene`."""

    def __init__(
        self,
        app: App,
        rules: Ruleset[Any, Any],
        starmap: Starmap,
        seats: tuple[Seat, ...],
        options: Struct,
        previous_scene: Scene,
    ) -> None:
        self._app, self._previous_scene = app, previous_scene
        self._scroll = ScrollState()
        # With human seats the map is under test, and unequal AI levels would mask its imbalance.
        self._uses_default_level = any(seat.kind == HUMAN for seat in seats)
        ai_seats = tuple(
            Seat(seat.name, _DEFAULT_AI_LEVEL if self._uses_default_level else seat.kind) for seat in seats
        )
        self._simulation = Simulation(rules, starmap, ai_seats, options, secrets.randbits(31))
        self._results: list[GameResult] = []
        self._report = SimulationReport(self._simulation, [])
        self._charts: list[BarChart] = []
        self._result_generator: Generator[GameResult | None] | None = None
        self._last_report_time = 0.0
        self._start_batch()

    def _start_batch(self) -> None:
        self._target_game_count = len(self._results) + _GAMES_PER_BATCH
        self._result_generator = self._simulation.run_in_parallel(
            range(len(self._results), self._target_game_count), timeout_seconds=0
        )

    def _update_report(self) -> None:
        self._report = SimulationReport(self._simulation, list(self._results))
        self._charts = self._report.build_charts() if self._results else []
        self._last_report_time = self._app.clock()
        self._app.needs_repaint = True

    def release_resources(self) -> None:
        """Stop the running batch, keeping its results so far."""
        if self._result_generator:
            self._result_generator.close()
        self._result_generator = None
        self._update_report()

    def run_background_step(self) -> bool:
        if not self._result_generator:
            return False
        try:
            result = next(self._result_generator)
        except StopIteration:
            self.release_resources()
            return False
        if result:
            self._results.append(result)
        if (
            len(self._results) > self._report.game_count
            and self._app.clock() > self._last_report_time + _REDRAW_SECONDS
        ):
            self._update_report()
        return bool(result)

    def _save_report(self) -> None:
        html = render_pages(self._report.title, self._report.build_pages())
        title = f"balance {self._report.title}"
        report_printout(self._app, save_and_open_printout(self._app.profile, title, ".html", html.encode()))

    def paint_frame(self, ui: Canvas) -> None:
        app, report = self._app, self._report
        ui.surface.fill(theme.PANEL)
        title_width = ui.draw_text("Balance lab", 24, 32, theme.TITLE)
        level_text = (
            f"The {_DEFAULT_AI_LEVEL} computer plays every seat"
            if self._uses_default_level
            else "Each plays at its level"
        )
        description = f"{report.title}. {level_text}, and all take turns at each home."
        ui.draw_text(
            description, 40 + title_width, 34, theme.BODY, theme.MUTED, max_width=ui.rect.w - title_width - 64
        )
        bottom = ui.rect.h - 70
        with open_scroll_area(ui, Rect(24, 62, ui.rect.w - 48, bottom - 70), self._scroll) as column:
            for row_charts in batched(self._charts, 3, strict=False):
                row_height = 104 + _ROW_HEIGHT * max(len(chart.bars) for chart in row_charts)
                frames = controls.split_rect(column.allocate_row(row_height, 12), 3, 12)
                for frame, chart in zip(frames, row_charts, strict=False):
                    _paint_chart(ui, frame, chart)
        if not self._charts:
            text = "Playing the first games…" if self._result_generator else "No game was played to its end."
            ui.draw_text(text, *ui.rect.center, theme.HEADING, theme.MUTED, "centre")
        ui.draw_box(Rect(0, bottom, ui.rect.w, 1), theme.BORDER)
        back_button = Button("Back", lambda: app.show_scene(self._previous_scene))
        controls.paint_button(ui, Rect(24, bottom + 15, 110, 40), back_button)
        ui.add_shortcut(pygame.K_ESCAPE, back_button.action)
        progress_rect = Rect(158, bottom + 42, ui.rect.w - 566, 8)
        if self._result_generator:
            progress_text = f"{report.game_count:,} of {format_count(self._target_game_count, 'game')}"
            ui.draw_text(progress_text, progress_rect.x, bottom + 26, theme.STRONG)
            controls.paint_progress_bar(
                ui, progress_rect, report.game_count / self._target_game_count, ui.accent
            )
            run_button = Button("Stop", self.release_resources)
        else:
            ui.draw_text(report.subtitle, progress_rect.x, bottom + 35, theme.STRONG)
            run_button = Button(f"Play {_GAMES_PER_BATCH} more", self._start_batch, kind="primary")
        save_button = Button(
            "Save a report", self._save_report, "" if report.game_count else "No game has ended yet."
        )
        controls.paint_button_row(ui, Rect(ui.rect.w - 384, bottom + 15, 360, 40), [save_button, run_button])


def _paint_chart(ui: Canvas, frame: Rect, chart: BarChart) -> None:
    ui.draw_box(frame, theme.CARD, 10)
    column = Column(ui, frame.inflate(-32, -16))
    ui.draw_text(chart.title, column.x, column.allocate_row(26, 0).centery, theme.HEADING)
    column.add_note(chart.note)
    max_label_width = max((ui.measure_text(bar.label, theme.SMALL) for bar in chart.bars), default=0)
    label_width = min(max_label_width, 130) + 10
    value_width = max((ui.measure_text(bar.text, theme.SMALL) for bar in chart.bars), default=0) + 10
    width_per_unit = (column.width - label_width - value_width) / chart.max_value
    for bar, rect in column.iter_visible_rows(chart.bars, _ROW_HEIGHT, 0):
        left, y = rect.x + label_width, rect.centery
        ui.draw_text(bar.label, rect.x, y, theme.SMALL, max_width=label_width - 8)
        ui.add_hit_region(bar.label, rect, tooltip=f"{bar.label}: {bar.text}")
        base_color = theme.ACCENT if bar.seat is None else theme.EMPIRE_COLORS[bar.seat]
        color = theme.blend_colors(theme.CARD, base_color, 0.7)
        ui.draw_box(Rect(left, y - 7, round(bar.value * width_per_unit), 14), color, 2)
        if chart.reference_value:
            reference_x = left + chart.reference_value * width_per_unit
            ui.draw_box(Rect(reference_x, rect.y, 1, rect.h), theme.MUTED)
        if bar.confidence_interval:
            low_x, high_x = (left + round(bound * width_per_unit) for bound in bar.confidence_interval)
            for line_rect in (
                Rect(low_x, y - 1, high_x - low_x, 2),
                Rect(low_x, y - 4, 1, 8),
                Rect(high_x, y - 4, 1, 8),
            ):
                ui.draw_box(line_rect, theme.TEXT)
        ui.draw_text(bar.text, rect.right, y, theme.SMALL, theme.MUTED, "right")
