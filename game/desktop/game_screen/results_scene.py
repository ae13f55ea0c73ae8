"""The end-of-game screen: the winner, and charts of each empire's statistics by turn."""

from math import ceil

import pygame
from pygame import Rect

from game.desktop.game_screen.panels import GameResults
from game.desktop.scene import Scene
from game.desktop.scenes.backdrop import paint_backdrop
from game.desktop.widgets import controls, plot, theme
from game.desktop.widgets.canvas import Action, Canvas
from game.desktop.widgets.controls import Button
from game.text import capitalize_first


class ResultsScene(Scene):
    """Shows `results`, ranking the winners first and the other seats by their final chart values."""

    def __init__(
        self, names: list[str], turn_name: str, results: GameResults, on_show_map: Action, on_leave: Action
    ) -> None:
        self._names, self._results = names, results
        self._on_show_map, self._on_leave = on_show_map, on_leave
        self._axis_label = turn_name.title()
        charts = list(results.charts.values())
        self._ranked_seats = sorted(
            range(len(names)),
            key=lambda seat: (seat not in results.winners, [-chart[seat][-1] for chart in charts]),
        )

    def paint_frame(self, ui: Canvas) -> None:
        winners = self._results.winners
        x = ui.rect.centerx
        ui.accent = theme.EMPIRE_COLORS[winners[0]]
        paint_backdrop(ui, ui.accent, 70)
        for index, seat in enumerate(winners):
            ui.draw_emblem(seat, x + (index - (len(winners) - 1) / 2) * 52, 44, 40)
        title = f"{self._names[winners[0]]} wins" if len(winners) == 1 else "A draw"
        ui.draw_text(title, x, 100, theme.HERO, align="centre", max_width=ui.rect.w - 80)
        reason = self._results.headline.removeprefix(f"{title}, ")
        ui.draw_text(
            capitalize_first(reason), x, 142, theme.TextStyle(16), theme.MUTED, "centre", ui.rect.w - 80
        )
        column_count, card_width = (min(len(self._names), 3), 400) if len(self._names) < 10 else (4, 314)
        row_count = ceil(len(self._names) / column_count)
        top = ui.rect.h - 76 - row_count * 58
        frames = controls.split_rect(Rect(32, 174, ui.rect.w - 64, top - 190), len(self._results.charts), 16)
        for frame, (name, series) in zip(frames, self._results.charts.items(), strict=True):
            plot.paint_line_chart(ui, frame, name, self._axis_label, self._names, series, self._ranked_seats)
        for rank, seat in enumerate(self._ranked_seats):
            row_index, column_index = divmod(rank, column_count)
            card_x = x + (column_index - column_count / 2) * card_width + 4
            rect = Rect(card_x, top + row_index * 58, card_width - 8, 52)
            controls.paint_card(ui, rect, self._names[seat], None, is_selected=seat in winners)
            ui.draw_emblem(seat, rect.x + 22, rect.centery, 16)
            final_values_text = " · ".join(
                f"{name} {series[seat][-1]:,}" for name, series in self._results.charts.items()
            )
            controls.paint_title_and_detail(ui, rect, self._names[seat], final_values_text, 42, 4)
        buttons = [
            Button("See the final map", self._on_show_map),
            Button("Main menu", self._on_leave, tooltip="Escape"),
        ]
        # Enter is not bound, since a repeat of the press that ended the game would close this scene.
        ui.add_shortcut(pygame.K_ESCAPE, self._on_leave)
        controls.paint_button_row(ui, Rect(x - 200, ui.rect.h - 62, 400, 42), buttons)
