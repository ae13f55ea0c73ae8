"""The panels of one empire's player."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from game.campaign.orders import validate_order
from game.desktop.game_screen.panels import Alert, HoverCard, PanelHost, StatusValue
from game.desktop.panels.battle.in_campaign import build_auto_resolve_alerts
from game.desktop.panels.typed_orders_dialog import TypedOrdersDialog
from game.desktop.panels.wild_empires import designs, forces, legend, planner, production, reminders
from game.desktop.panels.wild_empires.panel_state import PlayerPanelState, get_ship_ids
from game.desktop.panels.wild_empires.public import PublicPanels, Tabs
from game.desktop.widgets import theme
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.layers import Arrow, DynamicMapLayer, Marker, Ring
from game.errors import capture_error_message
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import assault, economy, movement
from game.rulesets.wild_empires.commands import Batch, FinishStep, Order
from game.rulesets.wild_empires.empire import count_troops
from game.rulesets.wild_empires.movement import Move
from game.rulesets.wild_empires.order_parser import WildEmpiresOrderParser
from game.rulesets.wild_empires.planets import PLANET_CLASSES
from game.rulesets.wild_empires.state import PHASES_PER_TURN, Step
from game.rulesets.wild_empires.turn import ReopenStep
from game.rulesets.wild_empires.view import SeatView, View
from game.text import format_count
lazy from game.rulesets.wild_empires import ai

_FINISH_LABELS = {
    Step.SET_UP: "Confirm forces",
    Step.ORDERS: "End orders",
    Step.ASSAULTS: "End assaults",
    Step.ECONOMICS: "End the turn",
}


class PlayerPanels(PublicPanels):
    """The public panels, extended with one empire's private tabs and orders."""

    pinned_tabs = "Forces", "Production", "Empires"

    def __init__(self, host: PanelHost, view: SeatView) -> None:
        super().__init__(host, view)
        self.panel_state = PlayerPanelState(host, view)

    def update_view(self, view: View) -> None:
        assert isinstance(view, SeatView)
        self.view = view
        self.panel_state.update_view(view)

    @property
    def _is_resolving_battles(self) -> bool:
        return self.has_public_controls and self.view.step is Step.BATTLES

    def on_enter(self, hex_index: HexIndex | None) -> None:
        panel_state = self.panel_state = PlayerPanelState(self.host, self.panel_state.view)
        siege_hexes = (
            assault.list_undecided_sieges(panel_state.view) if self.view.step is Step.ASSAULTS else []
        )
        if self._is_resolving_battles:
            super().on_enter(None)
        elif siege_hexes:
            panel_state.selected_hex = siege_hexes[0]
        pending_hexes = siege_hexes or panel_state.list_idle_hexes()
        home_hex = self.view.starts[panel_state.own_empire.seat][0]
        self.host.focus_hex(pending_hexes[0] if pending_hexes else home_hex)

    def get_status_values(self) -> Sequence[StatusValue]:
        view, own_empire = self.view, self.panel_state.own_empire
        planet_hexes = view.list_planets(own_empire.seat)
        show_production = partial(self.host.show_tab, "Production")
        ledger_rows = [
            *((account, f"{points:+,}") for account, points in own_empire.ledger.items()),
            ("Treasury", f"{own_empire.treasury:,}"),
        ]
        income_rows = [
            (view.get_hex_name(hex_index), str(PLANET_CLASSES[view.classes[hex_index]].income))
            for hex_index in planet_hexes
        ]
        if view.options.stipend:
            income_rows.append(("Stipend", f"{view.options.stipend:,}"))
        return [
            StatusValue("Treasury", f"{own_empire.treasury:,}", ledger_rows, show_production),
            StatusValue(
                "Income",
                f"{view.compute_income(own_empire.seat):+,}",
                [*income_rows, ("Each turn", f"{view.compute_income(own_empire.seat):,}")],
                show_production,
            ),
            self.build_planets_status_value(f"{len(planet_hexes):,} of {view.planets_to_win:,} to win"),
        ]

    def get_tabs(self) -> Tabs:
        panel_state, step = self.panel_state, self.view.step
        forces_tab: Tabs = {"Forces": partial(forces.paint_tab, panel_state)}
        production_tab: Tabs = {"Production": partial(production.paint_production_tab, panel_state)}
        yard_tab: Tabs = {"Yard": partial(production.paint_yard_tab, panel_state)}
        if step is Step.SET_UP:
            return {"Buy": partial(production.paint_buy_tab, panel_state), **forces_tab, **super().get_tabs()}
        if step is Step.ECONOMICS:
            return production_tab | yard_tab | forces_tab | super().get_tabs()
        return (
            {**super().get_tabs(), **forces_tab}
            if self._is_resolving_battles
            else forces_tab | production_tab | super().get_tabs()
        )

    def _generate_reminders(self) -> Iterator[Alert]:
        panel_state = self.panel_state
        view = self.panel_state.view
        own_empire = self.panel_state.own_empire
        for seat, name in enumerate(view.names):
            if (
                seat != own_empire.seat
                and (planet_count := len(view.list_planets(seat))) >= view.planets_to_win
            ):
                detail = f"It has {planet_count} planets, and needs {view.planets_to_win} when the turn ends"
                yield Alert(f"{name} is about to win", detail, "bad", partial(self.host.show_tab, "Empires"))
        for hex_index, owner in own_empire.offered.items():
            if hex_index not in own_empire.accepts:
                yield Alert(
                    f"{view.get_hex_name(hex_index)} is offered to you",
                    f"By {view.names[owner]}, with its garrison",
                    "good",
                    partial(panel_state.select_and_focus_hex, hex_index),
                )
        if view.step is Step.SET_UP and not own_empire.count_troop_spaces(own_empire.ships):
            yield Alert(
                "You have no troop spaces",
                "Only troops can take a planet",
                "warn",
                partial(self.host.show_tab, "Buy"),
            )
        if view.step is Step.ORDERS:
            for hex_index, ships in own_empire.group_ships_by_hex().items():
                departing_transports = [
                    ship for ship in ships if ship.route and own_empire.get_design(ship).troops
                ]
                if (
                    view.is_own_planet(hex_index)
                    and departing_transports
                    and not count_troops(departing_transports)
                ):
                    yield Alert(
                        f"Transports leave {view.get_hex_name(hex_index)} empty",
                        "Load troops before they go",
                        "warn",
                        partial(panel_state.select_and_focus_hex, hex_index),
                    )
        if view.step is Step.ASSAULTS:
            yield from reminders.generate_assault_reminders(panel_state)
        show_production = partial(self.host.show_tab, "Production")
        if view.step is Step.ECONOMICS and economy.list_base_candidates(view):
            yield Alert("Your home is lost", "Name a base, to build ships", "bad", show_production)
        docked_ships = (ship for ship in own_empire.ships if view.is_own_planet(ship.hex_index))
        if view.step is Step.ECONOMICS and any(
            any(economy.generate_repair_and_rearm_orders(view, ship)) for ship in docked_ships
        ):
            yield Alert(
                "Ships can be mended", "Hull is repaired only now, at your planets", "warn", show_production
            )

    def get_alerts(self) -> Sequence[Alert]:
        if self.panel_state.own_empire.seat in self.view.finished_seats:
            reopen = partial(self.host.submit_command, ReopenStep())
            return [Alert("Change my orders", "You have finished, but others have not", "plain", reopen)]
        if self._is_resolving_battles:
            return build_auto_resolve_alerts(self.host, self.view)
        return [] if self.panel_state.get_validation_error(Order()) else list(self._generate_reminders())

    def get_primary_button(self) -> Button:
        if self._is_resolving_battles:
            return super().get_primary_button()
        if self.panel_state.own_empire.seat not in self.view.pending_seats:
            return Button("Pass the laptop", self.host.switch_viewer)
        button = self.panel_state.build_order_button(_FINISH_LABELS[self.view.step], FinishStep())
        if self.view.step is Step.ASSAULTS and (
            planet_hexes := assault.list_winning_invasions(self.panel_state.view)
        ):
            return button._replace(
                action=partial(reminders.confirm_end_of_assaults, self.panel_state, planet_hexes)
            )
        return button

    def suggest_orders(self) -> None:
        """Submit the hard computer's orders for this step. An assault needs confirmation first."""
        view = self.panel_state.view
        if error_message := self.panel_state.get_validation_error(Order()):
            self.host.show_toast(error_message)
        elif view.step is Step.ASSAULTS and (order := ai.suggest_assault(view)):
            verb = type(order).__name__
            planet_name = view.get_hex_name(order.hex_index)
            text = "That is what the computer would do next. Unlike other orders, it cannot be undone."
            self.host.open_dialog(
                MessageDialog(
                    f"{verb} {planet_name}?",
                    text,
                    self.panel_state.build_order_button(verb, order)._replace(kind="primary"),
                )
            )
        elif view.step is not Step.ASSAULTS and (orders := ai.suggest_orders(view)):
            self.host.submit_command(Batch(orders))
            self.host.show_toast(
                f"Suggested {format_count(len(orders), 'order')}. Change what you like, or undo."
            )
        else:
            self.host.show_toast("The computer would add nothing to your orders.")

    def handle_file_drop(self, path: Path) -> None:
        designs.import_designs(self.panel_state, path)

    def get_map_buttons(self) -> Sequence[Button]:
        panel_state = self.panel_state
        error_message = self.panel_state.get_validation_error(Order())
        create_dialog = partial(
            TypedOrdersDialog,
            self.host,
            self.view.names[panel_state.own_empire.seat],
            WildEmpiresOrderParser(panel_state.view),
        )
        standby_tooltip = (
            "End orders, and be asked for none until the turn's end, "
            "unless you fight or a planet of yours is touched"
        )
        buttons = [
            Button(
                "Suggest orders",
                self.suggest_orders,
                error_message,
                "What the hard computer would do from here (S)",
            ),
            Button(
                "Typed orders…",
                lambda: self.host.open_dialog(create_dialog()),
                error_message,
                "Paste a player's message",
            ),
        ]
        if self.view.step is Step.ORDERS and self.view.phase < PHASES_PER_TURN:
            buttons.append(
                panel_state.build_order_button("Stand by", FinishStep(stand_by=True), standby_tooltip)
            )
        return buttons

    def _build_move_order(self, end: HexIndex, append_to_route: bool) -> Move:
        """Return a move of the movable ships to `end`, after their current route if `append_to_route`."""
        ships = self.panel_state.movable_ships
        route_prefix = ships[0].route if append_to_route else []
        start = route_prefix[-1] if route_prefix else ships[0].hex_index
        route = (*route_prefix, *movement.find_route(self.panel_state.view, start, end))
        return Move(get_ship_ids(ships), route)

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        panel_state = self.panel_state
        layer = super().build_dynamic_layer(hovered_hex, shift_pressed)
        if panel_state.selected_hex is None:
            return layer
        selection = panel_state.selected_hex, panel_state.own_empire.seat
        layer.markers = [
            replace(marker, is_selected=(marker.hex_index, marker.seat) == selection)
            for marker in layer.markers
        ]
        if panel_state.movable_ships:
            layer.rings += [
                Ring(neighbor, "good")
                for neighbor in movement.list_destinations(panel_state.view, panel_state.selected_hex)
            ]
            if hovered_hex is not None and not capture_error_message(
                partial(self._build_move_order, hovered_hex, shift_pressed)
            ):
                route = self._build_move_order(hovered_hex, shift_pressed).route
                layer.arrows.append(Arrow((panel_state.selected_hex, *route), None))
        layer.rings.append(Ring(panel_state.selected_hex))
        return layer

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        panel_state = self.panel_state
        view = self.panel_state.view
        extra_lines: legend.ColoredLines = []
        if panel_state.movable_ships and hex_index != panel_state.selected_hex:
            if error_message := capture_error_message(
                lambda: validate_order(view, self._build_move_order(hex_index, shift_pressed))
            ):
                extra_lines.append((error_message, theme.BAD))
            else:
                phase_count = len(self._build_move_order(hex_index, shift_pressed).route)
                extra_lines.append((f"Click to send them: {format_count(phase_count, 'phase')}", theme.TEXT))
        if (
            hex_index in view.classes
            and not view.is_own_planet(hex_index)
            and (ships := panel_state.movable_ships or planner.select_invasion_force(panel_state, hex_index))
        ):
            extra_lines.append((planner.format_invasion_forecast(view, hex_index, ships), theme.WARN))
        return legend.build_sector_card(view, hex_index, extra_lines)

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        panel_state = self.panel_state
        if (
            hex_index is None
            or not panel_state.movable_ships
            or hex_index == panel_state.selected_hex
            or (marker and marker.seat == panel_state.own_empire.seat and not shift_pressed)
        ):
            panel_state.select_hex(hex_index)
        elif error_message := capture_error_message(
            lambda: validate_order(panel_state.view, self._build_move_order(hex_index, shift_pressed))
        ):
            self.host.show_toast(error_message)
        else:
            self.host.submit_command(self._build_move_order(hex_index, shift_pressed))
            if not shift_pressed:
                # Select a target planet so that its plan can be set. If the player has ships there,
                # select nothing, because the next click would move those ships.
                is_invasion_target = (
                    hex_index in self.view.classes
                    and not panel_state.view.is_own_planet(hex_index)
                    and not panel_state.own_empire.list_ships_at(hex_index)
                )
                panel_state.select_hex(hex_index if is_invasion_target else None)

    def clear_selection(self) -> bool:
        had_selection = self.panel_state.selected_hex is not None
        if had_selection:
            self.panel_state.select_hex(None)
        return had_selection

    def select_next_idle(self) -> None:
        panel_state = self.panel_state
        hex_indexes = (
            assault.list_undecided_sieges(panel_state.view)
            if self.view.step is Step.ASSAULTS
            else panel_state.list_idle_hexes()
        )
        if hex_indexes:
            next_index = 0
            if panel_state.selected_hex in hex_indexes:
                next_index = (hex_indexes.index(panel_state.selected_hex) + 1) % len(hex_indexes)
            panel_state.select_and_focus_hex(hex_indexes[next_index])
