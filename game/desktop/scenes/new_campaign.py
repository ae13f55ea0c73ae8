"""The campaign setup scene: players, map and rule options."""

from functools import partial
from pathlib import Path
from typing import Any

import pygame
from msgspec.structs import replace
from pygame import Rect

from game import limits
from game.desktop.app import App
from game.desktop.scene import Scene
from game.desktop.scenes.map_picker import MapPicker
from game.desktop.scenes.menu import start_session
from game.desktop.scenes.options_form import OptionsForm
from game.desktop.scenes.players import PLAYER_KIND_LABELS, PLAYER_KIND_TOOLTIPS
from game.desktop.scenes.roster_picker import RosterPicker
from game.desktop.scenes.setup import paint_setup_layout
from game.desktop.widgets import controls
from game.desktop.widgets.canvas import Canvas, ScrollState
from game.desktop.widgets.column import Column, open_scroll_area
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.ruleset import Ruleset
from game.engine.seats import HUMAN, Seat
from game.errors import capture_error_message
from game.maps.art import LoadedMap
from game.maps.lanes import BY_SECTOR
from game.maps.loader import is_map_file
from game.match.match import Match
from game.match.seats import DEFAULT_EMPIRE_NAMES, build_seats
from game.ships.roster import SupportsRosterImport
from game.text import format_count, normalize_name
lazy from game.desktop.scenes.lab import BalanceLabScene


class NewCampaignScene(Scene):
    """Configures and creates a campaign of `rules`. The seats default to those last used."""

    def __init__(self, app: App, rules: Ruleset[Any, Any]) -> None:
        self._app, self._rules = app, rules
        self._uses_sectors = rules.get_jump_range(rules.options_type()) == BY_SECTOR
        default_seats = [*map(Seat, DEFAULT_EMPIRE_NAMES[: 4 if self._uses_sectors else 3])]
        previous_seats = app.profile.settings.seats.get(rules.key, [])[: rules.max_seats]
        can_reuse_seats = previous_seats and all(seat.kind in PLAYER_KIND_LABELS for seat in previous_seats)
        seats = previous_seats if can_reuse_seats else default_seats
        self._names = [seat.name for seat in seats]
        self._player_kinds = [seat.kind for seat in seats]
        self._title: str | None = None
        self._options_form = OptionsForm(rules)
        self._map_picker = MapPicker(app, len(self._names), rules.get_jump_range(self._options_form.options))
        self._roster_picker = RosterPicker(app, rules) if isinstance(rules, SupportsRosterImport) else None
        # (setup, scene): the balance lab keeps its results until the setup changes.
        self._cached_lab: tuple[object, Scene] | None = None
        self._names_scroll, self._options_scroll = ScrollState(), ScrollState()

    @property
    def title(self) -> str:
        """The campaign's title: the map's name until the user edits it."""
        return (
            self._map_picker.loaded_map.starmap.name[: limits.MAX_NAME_LENGTH]
            if self._title is None
            else self._title
        )

    @property
    def _effective_rules(self) -> Ruleset[Any, Any]:
        return self._roster_picker.rules if self._roster_picker else self._rules

    def _validate_setup(self) -> None:
        normalize_name(self.title, "campaign")
        build_seats(self._rules, self._names, self._player_kinds)
        self._options_form.get_validated_options()

    def _request_start(self) -> None:
        if not self._map_picker.unreachable_hexes or self._uses_sectors:
            self._create_campaign()
            return
        self._app.open_dialog(
            MessageDialog(
                "Some stars cannot be reached",
                f"No chain of lanes joins {format_count(len(self._map_picker.unreachable_hexes), 'star')} "
                "to the rest, yet each counts "
                "towards victory. Stepping stones are new stars that close the gaps. "
                "Your map file is not changed.",
                Button("Start as it is", self._create_campaign),
                Button("Add stepping stones", self._map_picker.add_stepping_stones, kind="primary"),
            )
        )

    def _create_campaign(self) -> None:
        path = self._app.profile.allocate_campaign_path(self.title)
        options = self._options_form.get_validated_options()
        self._app.profile.settings.seats[self._rules.key] = [
            *map(Seat, self._names, self._player_kinds, strict=True)
        ]
        match = Match.create(
            path,
            self._effective_rules,
            self._map_picker.loaded_map,
            self._names,
            options,
            self.title,
            kinds=self._player_kinds,
        )
        start_session(self._app, match)

    def _add_empire(self) -> None:
        self._names.append(next(name for name in DEFAULT_EMPIRE_NAMES if name not in self._names))
        self._player_kinds.append(self._player_kinds[-1])

    def _remove_empire(self, seat: int) -> None:
        del self._names[seat], self._player_kinds[seat]

    def _open_lab(self) -> None:
        seats = build_seats(self._rules, self._names, self._player_kinds)
        setup = (
            self._effective_rules,
            self._map_picker.loaded_map.starmap,
            seats,
            self._options_form.get_validated_options(),
        )
        if not self._cached_lab or self._cached_lab[0] != setup:
            self._cached_lab = setup, BalanceLabScene(self._app, *setup, self)
        self._app.show_scene(self._cached_lab[1])

    def handle_file_drop(self, path: Path) -> None:
        if is_map_file(path) or not self._roster_picker:
            self._map_picker.select_map_file(path)
        else:
            self._roster_picker.handle_file_drop(path)

    def configure_for_map(self, loaded_map: LoadedMap, jump_range: int) -> None:
        """Select `loaded_map` and `jump_range`, with a human seat for each of the map's homes."""
        home_count = sum(star.home > 0 for star in loaded_map.starmap.stars)
        seat_count = min(max(home_count, self._rules.min_seats), self._rules.max_seats)
        self._names = list(DEFAULT_EMPIRE_NAMES[: seat_count if home_count else len(self._names)])
        self._player_kinds = [HUMAN] * len(self._names)
        if jump_range != self._rules.get_jump_range(self._options_form.options):
            self._options_form.options = replace(self._options_form.options, jump_range=jump_range)
        self._map_picker.select_loaded_map(loaded_map)

    def handle_event(self, event: pygame.Event) -> None:
        self._map_picker.preview.handle_event(event, self._app.ui.pointer_position)

    def release_resources(self) -> None:
        self._map_picker.preview.clear_caches()

    def is_animating(self) -> bool:
        return self._map_picker.preview.is_animating()

    def paint_animation(self, ui: Canvas) -> None:
        self._map_picker.preview.paint_map(ui, self._map_picker.preview_rect)

    def paint_frame(self, ui: Canvas) -> None:
        if not capture_error_message(self._options_form.get_validated_options):
            self._map_picker.update_requirements(
                len(self._names), self._rules.get_jump_range(self._options_form.options)
            )
        start_button = Button(
            "Start campaign",
            self._request_start,
            capture_error_message(self._validate_setup) or self._map_picker.error_message,
        )
        bounds = paint_setup_layout(self._app, ui, "New campaign", self._rules.title, start_button)
        lab_error = "It takes two empires to compare." if len(self._names) < 2 else ""
        lab_button = Button(
            "Balance lab",
            self._open_lab,
            start_button.error_message or lab_error,
            "Is this map fair? How long will these rules run?",
        )
        controls.paint_button(ui, Rect(144, bounds.bottom + 21, 130, 40), lab_button)
        top, bottom = bounds.top, bounds.bottom
        with open_scroll_area(ui, Rect(24, top, 250, bottom - top), self._names_scroll) as column:
            self._paint_empires(column)
        self._map_picker.paint_controls(ui, Rect(298, top, ui.rect.w - 706, bottom - top))
        column = Column(ui, Rect(ui.rect.w - 384, top, 360, bottom - top))
        column.add_heading("Rules")
        self._options_form.paint_presets(column)
        column.add_separator()
        with open_scroll_area(
            ui, Rect(column.x, column.y + 4, 360, bottom - column.y - 4), self._options_scroll
        ) as column:
            self._options_form.paint_fields(column)

    def _paint_empires(self, column: Column) -> None:
        ui = column.ui
        column.add_heading("Campaign")
        controls.paint_text_field(
            ui, column.allocate_row(34, 10), "Campaign name", self.title, partial(setattr, self, "_title")
        )
        if self._roster_picker:
            self._roster_picker.paint_controls(column, self._options_form.options)
        column.add_heading("Empires", str(len(self._names)))
        for (seat, name), rect in column.iter_visible_rows(enumerate(self._names), 60, 10):
            ui.draw_emblem(seat, rect.x + 9, rect.y + 16, 15)
            name_rect = Rect(rect.x + 26, rect.y, rect.w - 56, 32)
            controls.paint_text_field(
                ui, name_rect, f"Empire {seat + 1}", name, partial(self._names.__setitem__, seat)
            )
            remove_error = ""
            if len(self._names) <= self._rules.min_seats:
                remove_error = f"It takes {format_count(self._rules.min_seats, 'empire')}."
            remove_button = Button(
                f"Remove empire {seat + 1}", partial(self._remove_empire, seat), remove_error
            )
            controls.paint_icon_button(ui, Rect(rect.right - 26, rect.y + 3, 26, 26), "close", remove_button)
            kind_rect = Rect(name_rect.x, rect.y + 35, rect.w - 26, 25)
            set_kind = partial(self._player_kinds.__setitem__, seat)
            controls.paint_radio_group(
                ui,
                kind_rect,
                f"Player {seat + 1}",
                PLAYER_KIND_LABELS,
                self._player_kinds[seat],
                set_kind,
                PLAYER_KIND_TOOLTIPS,
            )
        is_full = len(self._names) >= self._rules.max_seats
        add_error = f"The limit is {self._rules.max_seats} empires." if is_full else ""
        column.add_gap(2)
        column.add_buttons([Button("Add an empire", self._add_empire, add_error)])
        human_count = self._player_kinds.count(HUMAN)
        if human_count > 1:
            column.add_note(
                "Each player sits down in turn, behind a curtain, with a suggested start to keep or change."
            )
        elif human_count == 1:
            column.add_note("With one person there is no curtain.")
        else:
            column.add_note("With no person, you watch the computers play.")
