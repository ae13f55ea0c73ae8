"""The dialog for entering a tabletop battle's result, ship by ship."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import pygame
from msgspec import Struct
from pygame import Rect

from game.battle.result import Combatant, Fate, ShipResult, validate_results
from game.battle.sheet import BattleSheet, BattleView
from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.battle.draft import ResultDraft
from game.desktop.panels.battle.preview import ResultPreviewDialog
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas, HitRegion
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import capture_error_message
from game.text import format_count

# Each fate's button label and keyboard shortcut.
_FATE_LABELS_AND_KEYS = {
    Fate.STAYED: ("Stayed", "s"),
    Fate.DISENGAGED: ("Disengaged", "d"),
    Fate.LEFT_BY_FTL: ("Left by FTL", "f"),
    Fate.STRUCK: ("Struck", "c"),
    Fate.SCUTTLED: ("Scuttled", "u"),
    Fate.DESTROYED: ("Destroyed", "x"),
}
_FATE_COLORS = {Fate.STAYED: theme.GOOD, Fate.SCUTTLED: theme.BAD, Fate.DESTROYED: theme.BAD}
_FATES_WIDTH = 588
_KEYBOARD_HELP = (
    "Type hull lost; Tab or Down moves on. Fate keys: "
    "S stayed, D disengaged, F left by FTL, C struck colours, "
    "U scuttled, X destroyed, A atrocity. With Shift, the whole side."
)


class ResultDialog(Dialog):
    """Edits `draft`, then previews it and submits the command that `create_command` builds from it."""

    width = 1140
    dismiss_label = "Later"

    def __init__(
        self,
        host: PanelHost,
        view: BattleView,
        sheet: BattleSheet,
        draft: ResultDraft,
        create_command: Callable[[dict[int, ShipResult]], Struct],
    ) -> None:
        super().__init__()
        self.title = f"Battle of {view.get_hex_name(sheet.hex_index)}"
        self._host = host
        self._names = view.names
        self._sheet = sheet
        self._draft = draft
        self._create_command = create_command
        ships = [ship for seat in sheet.seats for ship in draft.list_side_ships(seat)]
        self._row_indexes = {ship.id: index for index, ship in enumerate(ships)}
        self._field_prefixes = _build_field_prefixes(ships)
        self._row_indexes_by_field: dict[str, int] = {}
        self.initial_focus = f"{ships[0].name} hull lost"

    def _submit_result(self, command: Struct) -> None:
        self._host.submit_command(command)

    def _bind_field(self, region: HitRegion, ship: Combatant) -> None:
        """Add the fate shortcuts to the number field `region`, and assign it to the row of `ship`."""
        region.row_index = self._row_indexes_by_field[region.key[0]] = self._row_indexes[ship.id]
        handle_number_key = region.on_key

        def handle_key(event: pygame.Event, is_first_key: bool) -> bool:
            result = self._draft.get_result(ship)
            if fate := next(
                (fate for fate, (_, key) in _FATE_LABELS_AND_KEYS.items() if ord(key) == event.key), None
            ):
                if event.mod & pygame.KMOD_SHIFT:
                    self._draft.set_side_fate(ship.seat, fate)
                else:
                    self._draft.set_fate(ship, fate)
            elif event.key == pygame.K_a and result.fate is Fate.STRUCK:
                self._draft.set_result_field(ship, "atrocity", not result.atrocity)
            else:
                return bool(handle_number_key and handle_number_key(event, is_first_key))
            return True

        region.on_key = handle_key

    def paint_body(self, column: Column) -> None:
        for seat in self._sheet.seats:
            self._paint_side(column, seat)
            for ship in self._draft.list_side_ships(seat):
                self._paint_ship(column, ship)
            if any(any(ship.consumables) for ship in self._draft.list_side_ships(seat)):
                button = Button(
                    "This side spent all its consumables", partial(self._draft.spend_all_consumables, seat)
                )
                name = f"{self._names[seat]}: all spent"
                rect = column.allocate_row(24, 0).move_to(w=230)
                region = controls.paint_button(column.ui, rect, button, theme.TextStyle(11), name)
                region.is_tab_stop = False
            column.add_gap(12)

    def _paint_side(self, column: Column, seat: int) -> None:
        ui = column.ui
        rect = column.allocate_row(30, 4)
        ships = self._draft.list_side_ships(seat)
        ui.draw_emblem(seat, rect.x + 10, rect.centery, 16)
        name_width = ui.draw_text(self._names[seat], rect.x + 28, rect.centery, theme.HEADING, max_width=190)
        summary = f"{format_count(len(ships), 'ship')}, {sum(ship.design.cost for ship in ships):,} points"
        ui.draw_text(summary, rect.x + name_width + 40, rect.centery + 1, theme.SMALL, theme.MUTED)
        hull_rect = _get_hull_field_rect(rect)
        ui.draw_text("HULL LOST", hull_rect.centerx, rect.centery + 4, theme.CAPS, theme.MUTED, "centre")
        for cell, (fate, (label, key)) in zip(
            controls.split_rect(_get_fate_buttons_rect(rect), 6, 3),
            _FATE_LABELS_AND_KEYS.items(),
            strict=True,
        ):
            button = Button(
                f"All {label[0].lower()}{label[1:]}",
                partial(self._draft.set_side_fate, seat, fate),
                tooltip=f"Every ship not given a fate of its own (Shift+{key.upper()})",
            )
            region = controls.paint_button(
                ui, cell, button, theme.TextStyle(11), f"{self._names[seat]}: {label}"
            )
            region.is_tab_stop = False
        if notes := self._sheet.list_side_notes(self._names, seat):
            column.add_note(" ".join(notes), theme.WARN)

    def _paint_ship(self, column: Column, ship: Combatant) -> None:
        ui = column.ui
        result = self._draft.get_result(ship)
        tracked_consumables = [
            (consumable_index, consumable)
            for consumable_index, consumable in enumerate(ship.design.consumables)
            if ship.consumables[consumable_index] and self._sheet.is_consumable_tracked(consumable)
        ]
        # One extra line per three consumables, rounded up, and one for the captor of a ship that struck.
        extra_line_count = (len(tracked_consumables) + 2) // 3
        if result.fate is Fate.STRUCK:
            extra_line_count += 1
        card_rect = column.allocate_row(40 + 32 * extra_line_count, 3)
        focused_row_index = self._row_indexes_by_field.get(ui.focused_key[0]) if ui.focused_key else None
        row_index = self._row_indexes[ship.id]
        prefix = self._field_prefixes[ship.id]
        # The focused row and its neighbors are painted even when scrolled out, so that keys can reach them.
        is_near_focus = focused_row_index is not None and abs(row_index - focused_row_index) <= 1
        if not (column.is_visible(card_rect) or is_near_focus):
            return
        rect = card_rect.move_to(h=40)
        controls.paint_card(ui, card_rect, ship.name, None, is_selected=row_index == focused_row_index)
        ui.add_hit_region(
            ship.name, rect.move_to(w=340), tooltip=f"{ship.design.name}: {ship.design.stats_text}."
        )
        name_width = ui.draw_text(
            ship.name,
            rect.x + 12,
            rect.centery,
            theme.STRONG,
            theme.TEXT if result.survives else theme.MUTED,
            max_width=170,
        )
        mass_labels = [f"mass {ship.design.mass}"] if ship.design.mass else []
        trait_labels = ship.design.trait_labels[len(ship.consumables) :]
        description = ", ".join([ship.design.name, *mass_labels, *trait_labels])
        ui.draw_text(
            description,
            rect.x + name_width + 22,
            rect.centery + 1,
            theme.SMALL,
            theme.MUTED,
            max_width=310 - name_width,
        )
        field_rect = _get_hull_field_rect(rect)
        on_change = partial(self._draft.set_result_field, ship, "hull_lost")
        self._bind_field(
            controls.paint_number_field(
                ui, field_rect, f"{prefix} hull lost", result.hull_lost, on_change, 0, ship.hull
            ),
            ship,
        )
        ui.draw_text(f"of {ship.hull}", field_rect.right + 6, rect.centery, theme.SMALL, theme.MUTED)
        labels = {fate: label for fate, (label, _) in _FATE_LABELS_AND_KEYS.items()}
        previous_accent = ui.accent
        ui.accent = _FATE_COLORS.get(result.fate, theme.WARN)
        _paint_choice_without_tab_stops(
            ui,
            _get_fate_buttons_rect(rect),
            ship.name,
            labels,
            result.fate,
            partial(self._draft.set_fate, ship),
        )
        ui.accent = previous_accent
        for position, (consumable_index, consumable) in enumerate(tracked_consumables):
            field_rect = Rect(rect.x + 180 + position % 3 * 330, rect.bottom + position // 3 * 32, 96, 26)
            ui.draw_text(
                f"{consumable.kind} spent",
                field_rect.x - 8,
                field_rect.centery,
                theme.SMALL,
                theme.MUTED,
                "right",
                160,
            )
            on_change = partial(self._draft.set_spent, ship, consumable_index)
            max_quantity = ship.consumables[consumable_index]
            self._bind_field(
                controls.paint_number_field(
                    ui,
                    field_rect,
                    f"{prefix} {consumable.kind}",
                    result.spent[consumable_index],
                    on_change,
                    0,
                    max_quantity,
                ),
                ship,
            )
            ui.draw_text(
                f"of {max_quantity}", field_rect.right + 6, field_rect.centery, theme.SMALL, theme.MUTED
            )
        if result.fate is Fate.STRUCK:
            captor_rect = _get_fate_buttons_rect(Rect(rect.x, card_rect.bottom - 33, rect.w, 26))
            ui.draw_text(
                "Struck to", captor_rect.x - 8, captor_rect.centery, theme.SMALL, theme.MUTED, "right"
            )
            captors: dict[int | None, str] = {
                seat: self._names[seat] for seat in self._draft.list_enemy_seats(ship)
            }
            _paint_choice_without_tab_stops(
                ui,
                captor_rect.move_to(w=captor_rect.w - 240),
                f"{ship.name} struck to",
                captors,
                result.captor,
                partial(self._draft.set_result_field, ship, "captor"),
            )
            toggle_rect = Rect(captor_rect.right - 232, captor_rect.y, 232, captor_rect.h)
            controls.paint_toggle(
                ui,
                toggle_rect,
                "Captor destroys it (an atrocity)",
                result.atrocity,
                partial(self._draft.set_result_field, ship, "atrocity"),
            )
            ui.hit_regions[-1].is_tab_stop = False

    def get_status_text(self) -> str:
        return _KEYBOARD_HELP

    def get_buttons(self) -> list[Button]:
        error_message = capture_error_message(
            lambda: validate_results(self._sheet.ships, self._draft.results)
        )
        order = self._create_command(self._draft.results)
        preview = ResultPreviewDialog(
            self.title,
            self._names,
            self._sheet,
            self._draft.results,
            self.wrap_with_close(partial(self._submit_result, order)),
        )
        return [Button("Preview", lambda: self._host.open_dialog(preview), error_message, kind="primary")]


def _build_field_prefixes(ships: list[Combatant]) -> dict[int, str]:
    """Return a unique prefix for each ship id. Focus is kept by field name, and ship names can repeat."""
    name_counts: Counter[str] = Counter()
    prefixes = {}
    for ship in ships:
        name_counts[ship.name] += 1
        prefixes[ship.id] = ship.name if name_counts[ship.name] == 1 else f"{ship.name} #{ship.id}"
    return prefixes


def _get_hull_field_rect(row: Rect) -> Rect:
    return Rect(row.right - _FATES_WIDTH - 158, row.centery - 14, 96, 28)


def _get_fate_buttons_rect(row: Rect) -> Rect:
    return Rect(row.right - _FATES_WIDTH - 6, row.centery - 13, _FATES_WIDTH, 26)


def _paint_choice_without_tab_stops[Value](
    ui: Canvas,
    rect: Rect,
    name: str,
    labels: dict[Value, str],
    value: Value,
    on_change: Callable[[Value], object],
) -> None:
    """Paint a radio group that Tab skips. It has letter shortcuts, so Tab moves between numbers."""
    controls.paint_radio_group(ui, rect, name, labels, value, on_change)
    for region in ui.hit_regions[-len(labels) :]:
        region.is_tab_stop = False
