"""The panels of one player."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from game.campaign.orders import validate_phase
from game.desktop.game_screen.panels import Alert, HoverCard, Lesson, PanelHost, StatusValue
from game.desktop.panels.battle.in_campaign import build_auto_resolve_alerts
from game.desktop.panels.derek import alerts, contacts, fleets, guide, ledger, legend, orders, upkeep, yards
from game.desktop.panels.derek.design_import import open_import_dialog
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.panels.derek.public import PublicPanels, Tabs
from game.desktop.panels.derek.suggestion import format_suggestion_summary
from game.desktop.panels.typed_orders_dialog import TypedOrdersDialog
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.layers import DynamicMapLayer, Marker, Ring
from game.errors import capture_error_message
from game.maps.hexes import HexIndex
from game.rulesets.derek.commands import Order
from game.rulesets.derek.order_execution import Batch, Finish
from game.rulesets.derek.order_parser import DerekOrderParser
from game.rulesets.derek.ships import Mothball
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import Reopen
from game.rulesets.derek.view import SeatView, View
lazy from game.rulesets.derek.ai import suggest_orders

_FINISH_LABELS = {
    Phase.SET_UP: "Confirm fleet",
    Phase.ECONOMIC: "End economic phase",
    Phase.MOVEMENT: "End movement",
    Phase.DECLARATION: "Seal declarations",
}


class PlayerPanels(PublicPanels):
    """Extends the public panels with one empire's tabs, alerts and orders."""

    pinned_tabs = "Fleets", "Yards", "Ledger"

    def __init__(self, host: PanelHost, view: SeatView) -> None:
        super().__init__(host, view)
        self.panel_state = PlayerPanelState(host, view)

    def update_view(self, view: View) -> None:
        assert isinstance(view, SeatView)
        self.view = view
        self.panel_state.update_view(view)

    @property
    def _is_resolving(self) -> bool:
        return self.has_public_controls and (
            self.view.phase is Phase.RESOLUTION or bool(self.view.die_requests)
        )

    def on_enter(self, hex_index: HexIndex | None) -> None:
        panel_state = self.panel_state = PlayerPanelState(self.host, self.panel_state.view)
        if self._is_resolving:
            super().on_enter(None)
        elif self.view.phase is not Phase.MOVEMENT or not panel_state.own_empire.fleets:
            self.host.focus_hex(
                next(iter(panel_state.own_empire.scans), self.view.homes[panel_state.own_empire.seat])
            )
        else:
            self.host.focus_hex(
                (panel_state.list_idle_fleets() or panel_state.own_empire.fleets)[0].hex_index
            )

    def get_status_values(self) -> Sequence[StatusValue]:
        system_count = len(self.view.list_owned_systems(self.panel_state.own_empire.seat))
        return [
            *ledger.build_status_values(self.panel_state),
            self._build_systems_status("Systems", f"{system_count:,} of {self.view.systems_to_win:,} to win"),
        ]

    def get_tabs(self) -> Tabs:
        panel_state = self.panel_state
        phase = self.view.phase
        tabs: Tabs = {
            "Fleets": partial(fleets.paint_fleets_tab, panel_state),
            "Yards": partial(yards.paint_yards_tab, panel_state),
            "Ledger": partial(ledger.paint_ledger_tab, panel_state),
        }
        if self._is_resolving and self.view.contacts:
            return {"Contacts": super().get_tabs()["Contacts"], **tabs}
        if phase is Phase.SET_UP:
            del tabs["Yards"]
            return {"Buy": partial(yards.paint_purchase_tab, panel_state), **tabs}
        if panel_state.own_empire.upkeep_due:
            return {"Upkeep": partial(upkeep.paint_upkeep_tab, panel_state), **tabs}
        if phase is Phase.ECONOMIC:
            return {"Yards": tabs.pop("Yards"), **tabs}
        if not panel_state.own_empire.scans:
            return tabs
        contacts_tab: Tabs = {"Contacts": partial(contacts.paint_declarations, panel_state)}
        return tabs | contacts_tab if phase is Phase.RESOLUTION else contacts_tab | tabs

    def get_alerts(self) -> Sequence[Alert]:
        if self.panel_state.own_empire.seat in self.view.finished_seats and not self.view.die_requests:
            return [
                Alert(
                    "Change my orders",
                    "You have finished, but nothing is revealed yet",
                    "plain",
                    partial(self.host.submit_command, Reopen()),
                )
            ]
        if self._is_resolving and (auto_resolve_alerts := build_auto_resolve_alerts(self.host, self.view)):
            return auto_resolve_alerts
        return list(alerts.generate_alerts(self.panel_state))

    def get_primary_button(self) -> Button:
        if self._is_resolving:
            return super().get_primary_button()
        if self.panel_state.own_empire.seat not in self.view.pending_seats:
            return Button("Pass the laptop", self.host.switch_viewer)
        if self.panel_state.own_empire.upkeep_due:
            return upkeep.build_pay_button(self.panel_state)
        finish_button = self.panel_state.build_order_button(_FINISH_LABELS[self.view.phase], Finish())
        if self.view.phase is Phase.SET_UP and not self.panel_state.own_empire.fleets:
            text = "You could not explore or defend until your first build is launched."
            confirmation = MessageDialog(
                "Start with no ships?", text, Button("Start with none", finish_button.action, kind="danger")
            )
            return finish_button._replace(action=partial(self.host.open_dialog, confirmation))
        return finish_button

    def _get_phase_error(self) -> str:
        return capture_error_message(lambda: validate_phase(self.panel_state.view, Order()))

    def _get_suggestion_error(self) -> str:
        return self._get_phase_error() or ("The guide has the orders." if self.view.guided else "")

    def suggest_orders(self) -> None:
        if error_message := self._get_suggestion_error():
            self.host.show_toast(error_message)
            return
        previous_treasury = self.panel_state.view.own_empire.treasury
        if suggested_orders := suggest_orders(self.panel_state.view):
            self.host.submit_command(Batch(suggested_orders))
        points_spent = previous_treasury - self.panel_state.view.own_empire.treasury
        self.host.show_toast(
            format_suggestion_summary(suggested_orders, points_spent)
            if suggested_orders
            else "The computer would add nothing to your orders."
        )

    def handle_file_drop(self, path: Path) -> None:
        open_import_dialog(self.panel_state, path)

    def get_lesson(self) -> Lesson | None:
        return guide.build_lesson(self.panel_state) if self.view.guided and self.has_public_controls else None

    def get_map_buttons(self) -> Sequence[Button]:
        tooltip = "What the hard computer would do from here. Change what you like, or undo it (S)"
        create_dialog = partial(
            TypedOrdersDialog,
            self.host,
            self.view.names[self.panel_state.own_empire.seat],
            DerekOrderParser(self.panel_state.view),
        )
        suggest_button = Button("Suggest orders", self.suggest_orders, self._get_suggestion_error(), tooltip)
        # A typed mothball order can be valid when other orders are not.
        typed_orders_error = self._get_phase_error() and capture_error_message(
            lambda: validate_phase(self.panel_state.view, Mothball(()))
        )
        typed_orders_button = Button(
            "Typed orders…",
            lambda: self.host.open_dialog(create_dialog()),
            typed_orders_error,
            "Paste a player's message",
        )
        return [suggest_button, typed_orders_button]

    def run_background_step(self) -> bool:
        unfinished_odds = [
            odds
            for odds in self.panel_state.odds_by_hex.values()
            if odds.trial_count < odds.target_trial_count
        ]
        if not unfinished_odds:
            return False
        odds = min(unfinished_odds, key=lambda odds: odds.trial_count)
        previous_trial_count = odds.trial_count
        odds.run_step()
        if odds.trial_count > previous_trial_count and (
            odds.trial_count < 5 or odds.trial_count % 5 == 0 or odds.trial_count == odds.target_trial_count
        ):
            self.host.request_repaint()
        return True

    def _is_choosing_yard(self) -> bool:
        return self.host.active_tab == "Yards" and self.view.phase is Phase.ECONOMIC

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        dynamic_layer = orders.build_dynamic_layer(self.panel_state, hovered_hex, shift_pressed)
        if self.view.guided and self.has_public_controls:
            guide.add_hex_highlight(self.panel_state, dynamic_layer)
        if self._is_choosing_yard() and (yard := yards.get_selected_yard(self.panel_state)) is not None:
            dynamic_layer.rings.append(Ring(yard))
        return dynamic_layer

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        return legend.build_system_card(
            self.view, hex_index, orders.build_hover_lines(self.panel_state, hex_index, shift_pressed)
        )

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        if (
            self._is_choosing_yard()
            and not marker
            and hex_index in self.view.list_owned_systems(self.panel_state.own_empire.seat)
        ):
            self.panel_state.selected_yard = hex_index
        else:
            orders.handle_click(self.panel_state, hex_index, marker, shift_pressed)

    def clear_selection(self) -> bool:
        had_selection = (
            self.panel_state.selected_fleet is not None or self.panel_state.selected_hex is not None
        )
        if had_selection:
            self.panel_state.set_selection(None)
        return had_selection

    def select_next_idle(self) -> None:
        alerts.select_next_idle_fleet(self.panel_state)
