"""The skirmish set-up screen: the sides, their players and each ship's fit."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pygame
from pygame import Rect

from game import limits
from game.battle.rule_data import SHIP_CLASSES, compute_class_rank
from game.battle.ship_factory import ShipFit
from game.desktop.app import App
from game.desktop.map_view import silhouettes
from game.desktop.panels.battle.sides import CAPTAIN_TOOLTIPS
from game.desktop.panels.skirmish.fitting import FittingDialog, format_weapon_name
from game.desktop.scene import Scene
from game.desktop.scenes.menu import start_session
from game.desktop.scenes.options_form import OptionsForm
from game.desktop.scenes.players import PLAYER_KIND_LABELS
from game.desktop.scenes.setup import paint_setup_layout
from game.desktop.scenes.ship_lists import LibraryDialog, ShipListPreviewDialog, ShipPickerContext
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas, ScrollState
from game.desktop.widgets.column import Column, open_scroll_area
from game.desktop.widgets.controls import Button
from game.desktop.widgets.keyboard import is_command
from game.engine.ruleset import Ruleset
from game.engine.seats import HUMAN, validate_empire_names
from game.errors import capture_error_message
from game.maps.art import EMPTY_MAP
from game.match.match import Match
from game.match.seats import DEFAULT_EMPIRE_NAMES
from game.rulesets.skirmish.fleets import (
    MAX_SHIPS,
    ShipSpec,
    build_fleet_from_roster,
    roll_fleet,
    roll_fleets,
    sum_fleet_points,
    validate_fleet,
)
from game.rulesets.skirmish.ruleset import Skirmish
from game.ships.roster import Roster
from game.text import format_count

_MIN_SIDE_WIDTH = 300


@dataclass
class _SideDraft:
    name: str
    player_kind: str
    fleet: list[ShipSpec] = field(default_factory=list)
    # True if the user edited the fleet, so that a change of options does not roll it again.
    has_custom_fleet: bool = False


def get_setup_scene(app: App, rules: Ruleset[Any, Any]) -> Scene:
    """Return the cached set-up scene, so that custom fleets survive Escape and serve for a rematch."""
    return app.cached_scenes.setdefault(rules.key, SkirmishSetupScene(app, rules))


class SkirmishSetupScene(Scene):
    """Edits the sides, fleets and options of a skirmish, with undo, then starts the battle."""

    def __init__(self, app: App, rules: Ruleset[Any, Any]) -> None:
        self._app = app
        self._options_form = OptionsForm(rules)
        self._sides = [
            _SideDraft(DEFAULT_EMPIRE_NAMES[0], HUMAN),
            _SideDraft(DEFAULT_EMPIRE_NAMES[1], "normal"),
        ]
        self._undo_stack: list[list[_SideDraft]] = []
        self._seed = secrets.randbits(31)
        self._last_roll_key = ""
        self._sides_scroll = ScrollState()
        self._options_scroll = ScrollState()

    def _push_undo_state(self) -> None:
        self._undo_stack.append([*map(replace, self._sides)])

    def _undo_change(self) -> None:
        self._sides = self._undo_stack.pop()
        self._last_roll_key = self._build_roll_key()

    def handle_event(self, event: pygame.Event) -> None:
        if is_command(event, pygame.K_z) and self._undo_stack:
            self._undo_change()
            self._app.needs_repaint = True

    def _build_roll_key(self) -> str:
        """Return a key that changes whenever the random fleets must be rolled again."""
        options = self._options_form.options
        return f"{options.points} {options.fleets} {len(self._sides)} {self._seed}"

    def _roll_fleets_if_stale(self) -> None:
        options = self._options_form.options
        roll_key = self._build_roll_key()
        if roll_key != self._last_roll_key and not capture_error_message(
            self._options_form.get_validated_options
        ):
            self._last_roll_key = roll_key
            for side, fleet in zip(
                self._sides, roll_fleets(options, len(self._sides), self._seed), strict=True
            ):
                if not side.has_custom_fleet:
                    side.fleet = list(fleet)

    def _roll_all_fleets(self) -> None:
        self._push_undo_state()
        self._seed = secrets.randbits(31)
        for side in self._sides:
            side.has_custom_fleet = False

    def _set_custom_fleet(self, side: _SideDraft, fleet: Sequence[ShipSpec]) -> None:
        self._push_undo_state()
        side.fleet = list(fleet)
        side.has_custom_fleet = True

    def _roll_side_fleet(self, side: _SideDraft) -> None:
        self._set_custom_fleet(
            side, roll_fleet(self._options_form.get_validated_options().points, secrets.randbits(31))
        )

    def _replace_ship(self, side: _SideDraft, ship_index: int, replacements: Sequence[ShipSpec]) -> None:
        self._set_custom_fleet(side, [*side.fleet[:ship_index], *replacements, *side.fleet[ship_index + 1 :]])

    def _build_picker_context(self, sides: Sequence[_SideDraft]) -> ShipPickerContext:
        def build_accept_buttons(roster: Roster) -> list[Button]:
            fleet = build_fleet_from_roster(roster)
            error_message = capture_error_message(lambda: validate_fleet("That fleet", fleet))
            return [
                Button(
                    f"For {side.name[:20]}",
                    partial(self._set_custom_fleet, side, fleet),
                    error_message,
                    kind="plain" if side_index else "primary",
                )
                for side_index, side in enumerate(sides)
            ]

        return ShipPickerContext(
            self._app.profile, self._app.open_dialog, self._app.show_toast, build_accept_buttons
        )

    def handle_file_drop(self, path: Path) -> None:
        self._app.open_dialog(ShipListPreviewDialog(self._build_picker_context(self._sides[:4]), path))

    def _remove_side(self, seat: int) -> None:
        self._push_undo_state()
        del self._sides[seat]

    def _add_side(self) -> None:
        self._push_undo_state()
        used_names = [side.name for side in self._sides]
        self._sides.append(
            _SideDraft(next(name for name in DEFAULT_EMPIRE_NAMES if name not in used_names), "normal")
        )

    def _validate_setup(self) -> None:
        validate_empire_names([side.name for side in self._sides])
        for side in self._sides:
            validate_fleet(side.name, side.fleet)
        self._options_form.get_validated_options()

    def _start_battle(self) -> None:
        sides = self._sides
        title = "Skirmish"
        names = [side.name for side in sides]
        player_kinds = [side.player_kind for side in sides]
        rules = Skirmish([side.fleet for side in sides])
        path = self._app.profile.allocate_campaign_path(title)
        start_session(
            self._app,
            Match.create(
                path,
                rules,
                EMPTY_MAP,
                names,
                self._options_form.get_validated_options(),
                title,
                kinds=player_kinds,
            ),
        )

    def paint_frame(self, ui: Canvas) -> None:
        self._roll_fleets_if_stale()
        start_button = Button(
            "Start the battle", self._start_battle, capture_error_message(self._validate_setup)
        )
        bounds = paint_setup_layout(
            self._app, ui, "Skirmish", "One battle, with no campaign. Click a ship to refit it.", start_button
        )
        with open_scroll_area(
            ui, Rect(bounds.right - 300, bounds.y, 300, bounds.h), self._options_scroll
        ) as column:
            column.add_heading("Sides", str(len(self._sides)))
            side_limit_error = (
                f"The limit is {limits.MAX_EMPIRES} sides." if len(self._sides) >= limits.MAX_EMPIRES else ""
            )
            column.add_buttons(
                [
                    Button("Add a side", self._add_side, side_limit_error),
                    Button("Roll all", self._roll_all_fleets),
                    Button(
                        "Undo", self._undo_change, "" if self._undo_stack else "Nothing to undo.", "Ctrl+Z"
                    ),
                ]
            )
            column.add_heading("Rules")
            self._options_form.paint_fields(column)
        with open_scroll_area(ui, bounds.move_to(w=bounds.w - 328), self._sides_scroll) as column:
            sides_per_row = min(len(self._sides), column.width // _MIN_SIDE_WIDTH)
            for first_seat in range(0, len(self._sides), sides_per_row):
                cells = controls.split_rect(Rect(column.x, column.y, column.width, 0), sides_per_row, 20)
                bottom = column.y
                for seat, cell in zip(range(first_seat, len(self._sides)), cells, strict=False):
                    side_column = Column(
                        ui, column.viewport.move_to(x=cell.x, w=cell.w), column.viewport.y - cell.y
                    )
                    self._paint_side(side_column, seat)
                    bottom = max(bottom, side_column.y)
                column.y = bottom + 18

    def _paint_side(self, column: Column, seat: int) -> None:
        ui = column.ui
        side = self._sides[seat]
        side_label = f"side {seat + 1}"
        previous_accent = ui.accent
        ui.accent = theme.EMPIRE_COLORS[seat]
        column.add_gap(4)
        rect = column.allocate_row(34)
        ui.draw_emblem(seat, rect.x + 10, rect.centery, 17)
        name_rect = Rect(rect.x + 28, rect.y, rect.w - 58, rect.h)
        controls.paint_text_field(
            ui, name_rect, f"Name of {side_label}", side.name, partial(setattr, side, "name")
        )
        remove_error = "A skirmish needs two sides." if len(self._sides) <= 2 else ""
        remove_side_button = Button(f"Remove {side_label}", partial(self._remove_side, seat), remove_error)
        controls.paint_icon_button(ui, Rect(rect.right - 26, rect.y + 4, 26, 26), "close", remove_side_button)
        on_change = partial(setattr, side, "player_kind")
        controls.paint_radio_group(
            ui,
            column.allocate_row(30),
            f"Captain of {side_label}",
            PLAYER_KIND_LABELS,
            side.player_kind,
            on_change,
            CAPTAIN_TOOLTIPS,
        )
        ship_limit_error = f"The limit is {MAX_SHIPS} ships a side." if len(side.fleet) >= MAX_SHIPS else ""
        open_add_dialog = partial(self._open_fitting_dialog, seat, len(side.fleet))
        buttons = [
            Button("Add ships", open_add_dialog, ship_limit_error),
            Button("Roll", partial(self._roll_side_fleet, side)),
        ]
        create_library_dialog = partial(LibraryDialog, self._build_picker_context([side]))
        buttons.append(
            Button(
                "Import…",
                lambda: self._app.open_dialog(create_library_dialog()),
                tooltip="From a ship list or the library",
            )
        )
        if seat:
            buttons.append(
                Button(
                    "Copy first",
                    partial(self._set_custom_fleet, side, self._sides[0].fleet),
                    tooltip="The first side's ships",
                )
            )
        column.add_buttons([*buttons, Button("Clear", partial(self._set_custom_fleet, side, []))], 28)
        column.add_heading(format_count(len(side.fleet), "ship"), f"{sum_fleet_points(side.fleet):,} points")
        for (ship_index, ship), rect in column.iter_visible_rows(enumerate(side.fleet), 42, 3):
            if isinstance(ship, ShipFit):
                rank = ship.rank
                title = SHIP_CLASSES[ship.rank].name
                on_click = partial(self._open_fitting_dialog, seat, ship_index)
            else:
                rank = compute_class_rank(ship.mass, ship.cost)
                title = ship.name
                on_click = partial(self._app.show_toast, "A ship from a list keeps its own fit.")
            controls.paint_card(ui, rect, f"Ship {ship_index + 1} of {side_label}", on_click)
            ui.draw_image(
                silhouettes.render_ship(ship.style, rank, seat, 0, ui.to_pixels(40)),
                rect.x + 26,
                rect.centery,
            )
            weapon_text = (
                format_weapon_name(ship.weapon).lower()
                if isinstance(ship, ShipFit) or ship.armed
                else "unarmed"
            )
            controls.paint_title_and_detail(
                ui, rect, title, f"{ship.style.capitalize()}, {weapon_text}", 54, 70
            )
            ui.draw_text(
                f"{sum_fleet_points([ship]):,}",
                rect.right - 36,
                rect.centery,
                theme.SMALL,
                theme.MUTED,
                "right",
            )
            remove_ship_button = Button(
                f"Remove ship {ship_index + 1} of {side_label}",
                partial(self._replace_ship, side, ship_index, []),
            )
            controls.paint_icon_button(
                ui, Rect(rect.right - 31, rect.centery - 13, 26, 26), "close", remove_ship_button
            )
        ui.accent = previous_accent

    def _open_fitting_dialog(self, seat: int, ship_index: int) -> None:
        side = self._sides[seat]
        fit = next(
            (ship for ship in side.fleet[ship_index : ship_index + 1] if isinstance(ship, ShipFit)), None
        )
        max_ship_count = MAX_SHIPS - len(side.fleet) + (1 if fit else 0)
        self._app.open_dialog(
            FittingDialog(seat, fit, max_ship_count, partial(self._replace_ship, side, ship_index))
        )
