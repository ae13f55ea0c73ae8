"""The panels of a battle on the shared screen."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from game.battle import formatting
from game.battle.orders import (
    Aim,
    AutoMove,
    AutoResolve,
    BattleOrder,
    Fire,
    HoldAll,
    Move,
    NextRound,
    StopAutoResolve,
)
from game.battle.rule_data import BATTLE_RULES
from game.battle.state import Battle, BattleStep, Ship, Wing
from game.desktop.game_screen.panels import (
    MAP_CONTROLS_HELP,
    Alert,
    GameResults,
    HelpTopic,
    HoverCard,
    PanelHost,
    Panels,
    StatusValue,
)
from game.desktop.panels.battle import cards, layers, orders, sides
from game.desktop.panels.battle.help import build_help_topics
from game.desktop.panels.battle.panel_state import BattlePanelState
from game.desktop.widgets import theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.battle_layers import DynamicBattleLayer, StaticBattleLayer
from game.engine.events import Viewer
from game.engine.layers import Marker
from game.maps.art import MapArt
from game.maps.hexes import Grid, HexIndex
from game.maps.tiled.backdrop import generate_backdrop_art
from game.text import format_count

_STEP_LABELS = {
    BattleStep.MOVE: "Ships move",
    BattleStep.WINGS: "Wings move",
    BattleStep.FIRE: "Fire",
    BattleStep.DAMAGE: "Damage",
}


class BattlePanels(Panels):
    """Plays a battle on the board. A ruleset's subclass locates the battle and defines what follows it."""

    legend = layers.LEGEND
    controls_help = (
        MAP_CONTROLS_HELP,
        "Moving: Click a lit hex. The part of it that you point at sets the facing. "
        "N picks the next unit, and S has the computer move this one.",
        "Firing: Targets are suggested. Click an enemy to aim at it instead, or again to hold fire.",
    )
    overlays = "Arcs", "Names", "Hex numbers"

    def __init__(self, host: PanelHost, view: Any) -> None:
        self.host = host
        self.view = view
        self.panel_state = BattlePanelState(host, self.get_battle(view), self.wrap_order, None)
        self._static_layer = layers.build_static_layer(self.battle)
        self._previous_battle: Battle | None = None
        # False until `on_enter`, so that a read-only display submits no orders, and after an order fails.
        self._can_auto_resolve = False
        self._select_unit(next(iter(self.panel_state.ready_units), None))

    @abstractmethod
    def get_battle(self, view: Any) -> Battle:
        """Return the battle that `view` contains."""

    @abstractmethod
    def wrap_order(self, order: BattleOrder) -> Struct:
        """Return the ruleset's command for `order`."""

    @abstractmethod
    def build_post_battle_button(self) -> Button:
        """Return the primary button to show when the battle is over."""

    @property
    def battle(self) -> Battle:
        return self.panel_state.battle

    def _select_unit(self, unit: Ship | Wing | None) -> None:
        self.panel_state = BattlePanelState(
            self.host, self.battle, self.wrap_order, unit.index if unit else None
        )

    def _focus_unit(self, unit: Ship | Wing) -> None:
        self._select_unit(unit)
        self.host.show_tab("Orders")
        self.host.focus_hex(self.panel_state.field_shape.to_hex_index(unit.cell))

    def update_view(self, view: Any) -> None:
        previous_battle = self.battle
        previous_selection = self.panel_state.selected_unit
        self.view = view
        self._previous_battle = previous_battle
        self.panel_state = BattlePanelState(self.host, self.get_battle(view), self.wrap_order, None)
        ready_units = self.panel_state.ready_units
        battle = self.battle
        if (previous_battle.round, previous_battle.step) != (battle.round, battle.step):
            previous_selection = None
            self.host.show_tab("Orders")
        # Select the unit whose move was undone, or else keep the selected unit while it is still ready.
        restored_units = [
            unit
            for unit in ready_units
            if previous_battle.round == battle.round
            and unit.came_from is None
            and previous_battle.units[unit.index].came_from is not None
        ]
        still_selected_units = [
            unit for unit in ready_units if previous_selection and unit.index == previous_selection.index
        ]
        self._select_unit(next(iter(restored_units or still_selected_units or ready_units), None))
        self.host.start_animation()

    def on_enter(self, hex_index: HexIndex | None) -> None:
        self._can_auto_resolve = True
        self.host.start_animation()

    def run_background_step(self) -> bool:
        if not (self.battle.is_auto_resolving and self._can_auto_resolve):
            return False
        self._can_auto_resolve = False
        self.panel_state.submit_order(AutoResolve())
        self._can_auto_resolve = True
        return True

    def get_battle_map(self) -> tuple[Grid, MapArt]:
        grid = self.panel_state.field_shape.grid
        return grid, generate_backdrop_art(grid, len(self.battle.units))

    def get_acting_viewer(self, viewer: Viewer) -> Viewer:
        return (
            Viewer((self.battle.acting,))
            if self.panel_state.is_awaiting_human and not viewer.referee
            else viewer
        )

    def get_turn_label(self) -> str:
        return f"Round {self.battle.round} of {BATTLE_RULES.last_round}"

    def list_phases(self) -> Sequence[tuple[str, bool]]:
        battle = self.battle
        if battle.step is BattleStep.OVER:
            return [("Battle over", True)]
        return [
            (label, step is battle.step)
            for step, label in _STEP_LABELS.items()
            if battle.wings or step is not BattleStep.WINGS
        ]

    def get_status_values(self) -> Sequence[StatusValue]:
        battle = self.battle
        ship_counts = {
            side.name: len(battle.list_active_ships(side.seat)) for side in sides.sort_sides_by_seat(battle)
        }
        total_count = sum(ship_counts.values())
        value = " v ".join(map(str, ship_counts.values())) if len(ship_counts) <= 4 else str(total_count)
        rows = [
            *((name, str(ship_count)) for name, ship_count in ship_counts.items()),
            ("In the fight", str(total_count)),
        ]
        return [StatusValue("Ships", value, rows, partial(self.host.show_tab, "Fleets"))]

    def get_tabs(self) -> dict[str, Callable[[Column], None]]:
        return {
            "Orders": partial(orders.paint_orders_tab, self.panel_state, self._focus_unit),
            "Fleets": partial(sides.paint_fleets_tab, self.panel_state, self._focus_unit),
        }

    def get_alerts(self) -> Sequence[Alert]:
        unaimed_units = [
            unit
            for unit in self.panel_state.ready_units
            if self.battle.step is BattleStep.FIRE and not unit.aims
        ]
        return [
            Alert(
                f"{unit.name} has no target", "It will hold its fire", "warn", partial(self._focus_unit, unit)
            )
            for unit in unaimed_units
            if any(
                self.battle.units[attack.target].is_operational
                for attack in self.panel_state.list_attacks(unit)
            )
        ][:1]

    def get_map_buttons(self) -> Sequence[Button]:
        error_message = self.panel_state.get_validation_error(AutoResolve())
        text = "The computer takes every side and fights to the end. Its dice cannot be taken back."
        confirmation = MessageDialog(
            "Auto-resolve the rest?",
            text,
            self.panel_state.build_order_button("Auto-resolve", AutoResolve())._replace(kind="primary"),
        )
        return [
            Button(
                "Captains…",
                lambda: self.host.open_dialog(sides.CaptainsDialog(self.panel_state)),
                error_message,
                "Hand a side to the computer, or concede",
            ),
            Button("Auto-resolve…", partial(self.host.open_dialog, confirmation), error_message),
        ]

    def get_primary_button(self) -> Button:
        panel_state = self.panel_state
        battle = self.battle
        unit = self.panel_state.selected_unit
        if battle.step is BattleStep.OVER:
            return self.build_post_battle_button()
        if battle.is_auto_resolving:
            return panel_state.build_order_button("Stop auto-resolving", StopAutoResolve())
        if battle.step is BattleStep.DAMAGE:
            return panel_state.build_order_button("Next round", NextRound())
        if battle.step is BattleStep.FIRE:
            shot_count = sum(len(unit.aims) for unit in panel_state.ready_units)
            return panel_state.build_order_button(
                f"Fire {format_count(shot_count, 'weapon')}" if shot_count else "Hold fire", Fire()
            )
        if not unit or not panel_state.is_selection_ready:
            if panel_state.ready_units:
                return Button("Next to move", self.select_next_idle)
            return panel_state.build_order_button("Go on", HoldAll())
        hold_order = Move(unit.index, unit.cell, unit.facing if isinstance(unit, Ship) else 0)
        return panel_state.build_order_button("Hold position", hold_order)

    def build_static_layer(self) -> StaticBattleLayer:
        return self._static_layer

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicBattleLayer:
        self.panel_state.update_preview_pose(hovered_hex)
        return layers.build_dynamic_layer(self.panel_state, self._previous_battle)

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        battle = self.battle
        units = self.panel_state.list_units_at(hex_index)
        if not units or self.panel_state.preview_pose or units[0] is self.panel_state.selected_unit:
            return None
        main_unit = units[0]
        lines = [(battle.get_side(main_unit.seat).name, theme.EMPIRE_COLORS[main_unit.seat])]
        lines.append((cards.format_unit_kind(main_unit), theme.TEXT))
        if isinstance(main_unit, Ship):
            stats_text = ", ".join(
                f"{label.lower()} {value}" for label, value, _ in cards.build_stat_rows(battle, main_unit)
            )
            remaining_hits = max(0, main_unit.track - main_unit.damage)
            lines.append((f"{remaining_hits} of {main_unit.track} hits left; {stats_text}", theme.MUTED))
            lines += [(text, theme.MUTED) for text in cards.list_condition_labels(battle, main_unit)]
        lines += [
            (f"{wing.name}: {cards.format_unit_kind(wing)}", theme.EMPIRE_COLORS[wing.seat])
            for wing in units[1:7]
        ]
        return HoverCard(
            main_unit.name, self.panel_state.field_shape.grid.format_hex_number(hex_index), lines
        )

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        panel_state = self.panel_state
        battle = self.battle
        unit = self.panel_state.selected_unit
        if hex_index is None:
            return
        clicked_units = (
            [battle.units[marker.key]]
            if marker and marker.key is not None
            else panel_state.list_units_at(hex_index)
        )
        clicked_ready_units = [
            candidate
            for candidate in clicked_units
            if any(candidate is ready_unit for ready_unit in panel_state.ready_units)
        ]
        if battle.step is BattleStep.MOVE:
            # Wings do not block ships, so a click on a wing counts as a click on its hex.
            ships = [
                candidate for candidate in panel_state.list_units_at(hex_index) if isinstance(candidate, Ship)
            ]
            clicked_ready_units = [
                candidate
                for candidate in ships
                if any(candidate is ready_unit for ready_unit in panel_state.ready_units)
            ]
        panel_state.update_preview_pose(hex_index)
        if unit and panel_state.preview_pose and all(candidate is unit for candidate in clicked_ready_units):
            self._submit_move(Move(unit.index, *panel_state.preview_pose), unit)
        elif clicked_ready_units:
            self._focus_unit(clicked_ready_units[0])
        elif (
            unit
            and clicked_units
            and panel_state.is_selection_ready
            and battle.step is BattleStep.FIRE
            and clicked_units[0].seat != unit.seat
        ):
            self._toggle_aim(unit, clicked_units[0])
        elif clicked_units:
            self._focus_unit(clicked_units[0])
        elif unit and panel_state.is_selection_ready and battle.step is not BattleStep.FIRE:
            self.host.show_toast(
                panel_state.get_validation_error(Move(unit.index, panel_state.field_shape.to_cell(hex_index)))
            )
        elif not panel_state.is_awaiting_human:
            self._select_unit(None)

    def _submit_move(self, order: Move, unit: Ship | Wing) -> None:
        if order.cell in self.panel_state.field_shape.cell_set:
            self.panel_state.submit_order(order)
            return
        disengage_button = self.panel_state.build_order_button("Disengage", order)._replace(kind="primary")
        self.host.open_dialog(
            MessageDialog(
                f"{unit.name} leaves the board?", "It takes no more part in this battle.", disengage_button
            )
        )

    def _toggle_aim(self, unit: Ship | Wing, target: Ship | Wing) -> None:
        """Aim every weapon of `unit` that can attack `target` at it, or clear them if all already are."""
        weapons = tuple(
            attack.weapon for attack in self.panel_state.list_attacks(unit) if attack.target == target.index
        )
        is_already_aimed = weapons and all(unit.aims.get(weapon) == target.index for weapon in weapons)
        order = Aim(unit.index, weapons, None if is_already_aimed else target.index)
        if error_message := self.panel_state.get_validation_error(order):
            self.host.show_toast(error_message)
        else:
            self.panel_state.submit_order(order)

    def clear_selection(self) -> bool:
        had_selection = self.panel_state.selected_unit is not None
        self._select_unit(None)
        return had_selection

    def suggest_orders(self) -> None:
        unit = self.panel_state.selected_unit
        if self.battle.step not in (BattleStep.MOVE, BattleStep.WINGS) or not unit:
            self.host.show_toast("S moves the selected unit for you. Targets are suggested without it.")
        elif error_message := self.panel_state.get_validation_error(AutoMove(unit.index)):
            self.host.show_toast(error_message)
        else:
            self.panel_state.submit_order(AutoMove(unit.index))

    def select_next_idle(self) -> None:
        ready_units = self.panel_state.ready_units
        selected_index = self.panel_state.selected_unit.index if self.panel_state.selected_unit else -1
        if ready_units:
            self._focus_unit(
                next((unit for unit in ready_units if unit.index > selected_index), ready_units[0])
            )

    def get_help_topics(self) -> tuple[list[HelpTopic], int]:
        return build_help_topics(self.battle)

    def build_results(self) -> GameResults:
        battle = self.battle
        sorted_sides = sides.sort_sides_by_seat(self.battle)
        final_round_sides = [
            side for side in sorted_sides if side.points_history[-2] and not side.conceded
        ] or sorted_sides
        winners = (
            tuple(side.seat for side in final_round_sides) if battle.held_by is None else (battle.held_by,)
        )
        headline = formatting.format_summary(battle)
        return GameResults(
            headline, winners, {"Points in the fight": [side.points_history for side in sorted_sides]}
        )
