"""The set-up screen for a Spheres of influence war."""

from functools import partial
from typing import Any

from pygame import Rect

from game.desktop.app import App
from game.desktop.scene import Scene
from game.desktop.scenes.menu import start_session
from game.desktop.scenes.options_form import OptionsForm
from game.desktop.scenes.setup import paint_setup_layout
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas, ScrollState
from game.desktop.widgets.column import Column, open_scroll_area
from game.desktop.widgets.controls import Button
from game.engine.ruleset import Ruleset
from game.errors import capture_error_message
from game.maps.art import EMPTY_MAP
from game.match.match import Match
from game.match.seats import build_seats
from game.text import normalize_name
lazy from game.desktop.scenes.lab import BalanceLabScene

_OVERVIEW_PARAGRAPHS = (
    "Two factions have their homes in a cube of stars, and each has a sphere of influence.",
    "The dice say where each battle is, how much the place matters, and what each side can send that far.",
    "Fight it on the battle board, on your tabletop by any rules, or leave it to the computer.",
    "Heavy losses hold a sphere back, or shrink it. A faction whose sphere falls to 0 has lost.",
)


class WarSetupScene(Scene):
    """Collects the title, faction names and house rules, then starts the war."""

    def __init__(self, app: App, rules: Ruleset[Any, Any]) -> None:
        self._app = app
        self._rules = rules
        self._options_form = OptionsForm(rules)
        self._scroll = ScrollState()
        self._title = "The Halcyon War"
        self._faction_names = ["Halcyon Compact", "Umbral Dominion"]

    def _validate_setup(self) -> None:
        normalize_name(self._title, "war")
        build_seats(self._rules, self._faction_names, ())
        self._options_form.get_validated_options()

    def _start_war(self) -> None:
        path = self._app.profile.allocate_campaign_path(self._title)
        start_session(
            self._app,
            Match.create(
                path,
                self._rules,
                EMPTY_MAP,
                self._faction_names,
                self._options_form.get_validated_options(),
                self._title,
            ),
        )

    def _open_balance_lab(self) -> None:
        seats = build_seats(self._rules, self._faction_names, ())
        self._app.show_scene(
            BalanceLabScene(
                self._app,
                self._rules,
                EMPTY_MAP.starmap,
                seats,
                self._options_form.get_validated_options(),
                self,
            )
        )

    def paint_frame(self, ui: Canvas) -> None:
        start_button = Button("Start the war", self._start_war, capture_error_message(self._validate_setup))
        bounds = paint_setup_layout(self._app, ui, "New war", self._rules.title, start_button)
        lab_button = Button(
            "Balance lab",
            self._open_balance_lab,
            start_button.error_message,
            "How long will a war under these rules run?",
        )
        controls.paint_button(ui, Rect(144, bounds.bottom + 21, 130, 40), lab_button)
        left_rect, right_rect = controls.split_rect(bounds.inflate(min(0, 900 - bounds.w), -24), 2, 72)
        column = Column(ui, left_rect)
        column.add_heading("War")
        controls.paint_text_field(
            ui, column.allocate_row(34, 10), "War's name", self._title, partial(setattr, self, "_title")
        )
        column.add_heading("Factions")
        for (seat, name), rect in column.iter_visible_rows(enumerate(self._faction_names), 34):
            ui.draw_emblem(seat, rect.x + 9, rect.centery, 15)
            field_rect = Rect(rect.x + 26, rect.y, rect.w - 26, rect.h)
            controls.paint_text_field(
                ui, field_rect, f"Faction {seat + 1}", name, partial(self._faction_names.__setitem__, seat)
            )
        column.add_gap(10)
        column.add_heading("How it goes")
        for text in _OVERVIEW_PARAGRAPHS:
            column.add_note(text, theme.MUTED, theme.BODY)
        column = Column(ui, right_rect)
        column.add_heading("Rules")
        self._options_form.paint_presets(column)
        column.add_separator()
        with open_scroll_area(
            ui, right_rect.move_to(y=column.y + 4, h=right_rect.bottom - column.y), self._scroll
        ) as column:
            self._options_form.paint_fields(column)
