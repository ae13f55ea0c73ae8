"""The panels of one player."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from game.campaign.orders import validate_order
from game.desktop.game_screen.panels import Alert, HoverCard, PanelHost, StatusValue
from game.desktop.panels.conquest import colonies, fleets, legend
from game.desktop.panels.conquest import research as research_tab
from game.desktop.panels.conquest.panel_state import PlayerPanelState
from game.desktop.panels.conquest.public import PublicPanels, Tabs
from game.desktop.panels.typed_orders_dialog import TypedOrdersDialog
from game.desktop.widgets import theme
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.layers import Arrow, DynamicMapLayer, Marker, Ring, Zone
from game.errors import UserError
from game.maps.hexes import Grid, HexIndex, Point
from game.rulesets.conquest import assaults, movement, production, research, score, sieges
from game.rulesets.conquest.commands import FinishStep, Order, OrderBatch, SetPromptEveryTurn
from game.rulesets.conquest.empire import Fleet, format_units
from game.rulesets.conquest.movement import Send
from game.rulesets.conquest.order_parser import ConquestOrderParser
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.turn import ReopenStep
from game.rulesets.conquest.view import SeatView, View
from game.text import format_count
lazy from game.rulesets.conquest import ai

_FINISH_LABELS = {Step.MOVE: "End orders", Step.LANDINGS: "End landings", Step.PRODUCTION: "End production"}


@lru_cache(8)
def _compute_zone_outline(grid: Grid, reachable_hexes: frozenset[HexIndex]) -> list[tuple[Point, Point]]:
    return grid.list_boundary_edges(reachable_hexes, include_map_border=False)


class PlayerPanels(PublicPanels):
    """The public panels, extended with one empire's tabs, alerts and map interaction."""

    pinned_tabs = "Fleets", "Colonies", "Research"
    overlays = "Range", *PublicPanels.overlays

    def __init__(self, host: PanelHost, view: SeatView) -> None:
        super().__init__(host, view)
        self.panel_state = PlayerPanelState(host, view)

    def update_view(self, view: View) -> None:
        assert isinstance(view, SeatView)
        super().update_view(view)
        self.panel_state.update_view(view)

    def on_enter(self, hex_index: HexIndex | None) -> None:
        panel_state = self.panel_state = PlayerPanelState(self.host, self.panel_state.view)
        arrival_hexes = (
            assaults.list_undecided_arrivals(panel_state.view) if self.view.step is Step.LANDINGS else []
        )
        if panel_state.own_empire.seat in self.view.pending_seats:
            panel_state.hex_index = next(iter(arrival_hexes), None)
            focus_hexes = arrival_hexes or [fleet.hex_index for fleet in panel_state.list_idle_fleets()]
            self.host.focus_hex(focus_hexes[0] if focus_hexes else panel_state.own_empire.entry)
        super().on_enter(hex_index)

    def get_status_values(self) -> Sequence[StatusValue]:
        view = self.panel_state.view
        own_empire = self.panel_state.own_empire
        show_tab = self.host.show_tab
        if view.step is Step.PRODUCTION:
            total_output = sum(colony.output for colony in own_empire.colonies)
            unspent_points = production.compute_unspent_points(view)
            rows = [
                ("Output", total_output),
                ("Colonies' orders", unspent_points + own_empire.research_spent - total_output),
                ("Research", -own_empire.research_spent),
                ("Left", unspent_points),
            ]
            first_value = StatusValue(
                "IP left",
                f"{unspent_points:,} of {total_output:,}",
                [(label, f"{value:,}") for label, value in rows],
                partial(show_tab, "Research"),
            )
        else:
            first_value = StatusValue("Speed", str(view.speed), "Hexes a turn", partial(show_tab, "Research"))
        score_value = StatusValue(
            "Score",
            str(score.compute_scores(view)[own_empire.seat]),
            "If the game ended now, as far as you know",
            partial(show_tab, "Colonies"),
        )
        return [first_value, score_value, *super().get_status_values()]

    def get_tabs(self) -> Tabs:
        panel_state = self.panel_state
        fleet_tabs: Tabs = {"Fleets": partial(fleets.paint_tab, panel_state)}
        economy_tabs: Tabs = {
            "Colonies": partial(colonies.paint_tab, panel_state),
            "Research": partial(research_tab.paint_tab, panel_state),
        }
        if self.view.battle:
            return super().get_tabs()
        return economy_tabs | fleet_tabs if self.view.step is Step.PRODUCTION else fleet_tabs | economy_tabs

    def _generate_alerts(self) -> Iterator[Alert]:
        panel_state = self.panel_state
        view = self.panel_state.view
        own_empire = self.panel_state.own_empire
        if view.step is Step.MOVE:
            for fleet in own_empire.fleets:
                if warning := view.parts.range_rule.get_route_warning(
                    view.space, own_empire, fleet, view.speed
                ):
                    select_fleet = partial(panel_state.select_and_focus_hex, fleet.hex_index, fleet)
                    yield Alert(f"In danger: {format_units(fleet.units)}", warning, "bad", select_fleet)
            settler_kind = view.parts.economy.settler_kind
            for fleet in panel_state.list_idle_fleets():
                settler_count = fleet.units.get(settler_kind)
                if settler_count and fleet is not panel_state.selected_fleet:
                    hex_name = view.get_hex_name(fleet.hex_index)
                    title = f"{format_count(settler_count, settler_kind)} at {hex_name}"
                    select_fleet = partial(panel_state.select_and_focus_hex, fleet.hex_index, fleet)
                    yield Alert(title, "They have no orders", "warn", select_fleet)
        if view.step is Step.LANDINGS:
            for hex_index in assaults.list_undecided_arrivals(view):
                is_breached = any(
                    site in own_empire.volleys and not sieges.has_siege_shield(view, site)
                    for site in view.get_planets_at(hex_index)
                )
                prefix = "A shield has fallen at" if is_breached else "Ships have reached"
                yield Alert(
                    f"{prefix} {view.get_hex_name(hex_index)}",
                    "Decide what they do there",
                    "warn",
                    partial(panel_state.select_and_focus_hex, hex_index),
                )
        if view.step is Step.PRODUCTION and (unspent_points := production.compute_unspent_points(view)) > 2:
            priorities = research.list_priorities(view)[:1] if view.parts.research.technologies else []
            title = f"{unspent_points:,} IP will go to {'research' if priorities else 'waste'}"
            yield Alert(
                title,
                f"First to {priorities[0]}. Odd IP are lost" if priorities else "Unless you spend them",
                "plain",
                partial(self.host.show_tab, "Research" if priorities else "Colonies"),
            )

    def get_alerts(self) -> Sequence[Alert]:
        if self.panel_state.own_empire.seat in self.view.finished_seats:
            return [
                Alert(
                    "Change my orders",
                    "You have finished, but others have not",
                    "plain",
                    partial(self.host.submit_command, ReopenStep()),
                )
            ]
        return (
            super().get_alerts()
            if self.panel_state.get_validation_error(Order())
            else list(self._generate_alerts())
        )

    def get_primary_button(self) -> Button:
        if self.view.battle or self.panel_state.own_empire.seat not in self.view.pending_seats:
            return super().get_primary_button()
        return self.panel_state.build_order_button(
            _FINISH_LABELS[self.view.step] if self.view.turn else "Enter the cluster", FinishStep()
        )

    def suggest_orders(self) -> None:
        """Submit the hard computer's orders for this step as one batch, which can be undone."""
        if error_message := self.panel_state.get_validation_error(Order()):
            self.host.show_toast(error_message)
        elif orders := tuple(
            order
            for order in ai.suggest_orders(self.panel_state.view)
            if self.view.step is not Step.LANDINGS or not isinstance(order, assaults.Attack)
        ):
            self.host.submit_command(OrderBatch(orders))
            suffix = ", in place of the governors'" if self.view.step is Step.PRODUCTION else ""
            self.host.show_toast(
                f"Those are the hard computer's orders{suffix}. Change what you like, or undo."
            )
        else:
            self.host.show_toast("The computer would add nothing to your orders.")

    def _open_typed_orders(self) -> None:
        view = self.panel_state.view
        player_name = view.names[view.own_empire.seat]
        self.host.open_dialog(TypedOrdersDialog(self.host, player_name, ConquestOrderParser(view)))

    def get_map_buttons(self) -> Sequence[Button]:
        panel_state, prompts_every_turn = self.panel_state, self.panel_state.own_empire.prompts_every_turn
        prompt_button = panel_state.build_order_button(
            "Stop every turn",
            SetPromptEveryTurn(not prompts_every_turn),
            "Otherwise turns go by until something needs you",
        )
        return [
            Button(
                "Suggest orders",
                self.suggest_orders,
                panel_state.get_validation_error(Order()),
                "What the hard computer would do from here (S)",
            ),
            Button(
                "Typed orders…",
                self._open_typed_orders,
                panel_state.get_validation_error(Order()),
                "Paste a player's message",
            ),
            prompt_button._replace(kind="chosen" if prompts_every_turn else "plain"),
        ]

    def _preview_route(self, end: HexIndex) -> Fleet | str:
        """Return the selected detachment with its route to `end`, or the validation error message."""
        panel_state = self.panel_state
        detachment = panel_state.selected_detachment
        assert detachment
        cache_key = (end, detachment.id, *panel_state.selected_units.items())
        if cache_key not in panel_state.result_cache:
            try:
                validate_order(panel_state.view, Send(detachment.id, detachment.units, end))
                panel_state.result_cache[cache_key] = replace(
                    detachment, route=movement.plan_route(panel_state.view, detachment, end)
                )
            except UserError as error:
                panel_state.result_cache[cache_key] = str(error)
        preview = panel_state.result_cache[cache_key]
        assert isinstance(preview, Fleet | str)
        return preview

    def _is_destination(self, hex_index: HexIndex | None) -> bool:
        view, detachment = self.panel_state.view, self.panel_state.selected_detachment
        is_valid_target = (
            hex_index in view.starmap.systems
            or hex_index == view.own_empire.entry
            or view.parts.range_rule.allows_hex_search
        )
        return bool(detachment and hex_index not in (None, detachment.hex_index) and is_valid_target)

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        panel_state = self.panel_state
        view = self.panel_state.view
        layer = super().build_dynamic_layer(hovered_hex, shift_pressed)
        layer.markers = [
            replace(
                marker,
                is_selected=bool(panel_state.selected_fleet)
                and (marker.hex_index, marker.seat) == (panel_state.hex_index, panel_state.own_empire.seat),
            )
            for marker in layer.markers
        ]
        if panel_state.hex_index is not None:
            layer.rings.append(Ring(panel_state.hex_index))
        if "Range" in self.host.overlays and (
            reachable_hexes := view.parts.range_rule.compute_reachable_hexes(
                view.space, panel_state.own_empire, panel_state.selected_detachment
            )
        ):
            layer.zones.append(
                Zone(
                    _compute_zone_outline(view.starmap.grid, reachable_hexes),
                    "good" if panel_state.selected_detachment else "plain",
                )
            )
        if (
            hovered_hex is not None
            and self._is_destination(hovered_hex)
            and isinstance(preview := self._preview_route(hovered_hex), Fleet)
        ):
            layer.arrows.append(
                Arrow((preview.hex_index, *view.space.list_turn_stops(preview.route, view.speed)), None)
            )
        return layer

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        view = self.panel_state.view
        lines = legend.build_card_lines(self.view, hex_index)
        if self._is_destination(hex_index) and isinstance(preview := self._preview_route(hex_index), Fleet):
            turn_count = len(view.space.list_turn_stops(preview.route, view.speed))
            lines.append((f"Click to send them: {format_count(turn_count, 'turn')}", theme.GOOD))
            lines += [(text, theme.BAD) for text in movement.list_route_warnings(view, preview)]
        elif self._is_destination(hex_index):
            lines.append((str(self._preview_route(hex_index)), theme.BAD))
        return HoverCard(view.get_hex_name(hex_index), "", lines) if lines else None

    def _submit_send_order(self, order: Send) -> None:
        panel_state = self.panel_state
        self.host.submit_command(order)
        if not panel_state.selected_fleet or panel_state.selected_fleet.route:
            panel_state.select_hex(None)

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        panel_state = self.panel_state
        if self.view.battle:
            return
        if (
            hex_index is None
            or not self._is_destination(hex_index)
            or (marker and marker.seat == panel_state.own_empire.seat)
        ):
            has_description = hex_index is not None and legend.build_card_lines(self.view, hex_index)
            panel_state.select_hex(hex_index if has_description else None)
        elif isinstance(preview := self._preview_route(hex_index), str):
            self.host.show_toast(preview)
        else:
            submit_order = partial(
                self._submit_send_order, Send(preview.id, preview.units, hex_index, panel_state.settles)
            )
            if warnings := movement.list_route_warnings(panel_state.view, preview):
                self.host.open_dialog(
                    MessageDialog(
                        "Send them anyway?",
                        "\n".join(warnings),
                        Button("Send them", submit_order, kind="danger"),
                    )
                )
            else:
                submit_order()

    def clear_selection(self) -> bool:
        panel_state = self.panel_state
        has_selection = panel_state.hex_index is not None or panel_state.selected_site is not None
        if has_selection:
            panel_state.hex_index = panel_state.selected_site = None
            panel_state.select_fleet(None)
        return has_selection

    def select_next_idle(self) -> None:
        panel_state = self.panel_state
        idle_fleets = self.panel_state.list_idle_fleets()
        if idle_fleets:
            next_index = 0
            if panel_state.selected_fleet in idle_fleets:
                next_index = (idle_fleets.index(panel_state.selected_fleet) + 1) % len(idle_fleets)
            fleet = idle_fleets[next_index]
            panel_state.select_and_focus_hex(fleet.hex_index, fleet)
