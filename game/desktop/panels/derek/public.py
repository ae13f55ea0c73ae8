"""The public panels of Derek's campaign, which the player's and the referee's panels extend."""

from collections.abc import Callable, Sequence
from functools import partial

from game.desktop.game_screen.panels import Alert, GameResults, HelpTopic, HoverCard, StatusValue
from game.desktop.panels.battle.in_campaign import open_battle
from game.desktop.panels.campaign import CampaignPanels
from game.desktop.panels.derek import contacts, empires, legend
from game.desktop.panels.derek.dice_dialog import DiceDialog
from game.desktop.panels.derek.help import build_help_topics
from game.desktop.panels.derek.mothballing import SeatPickerDialog, list_human_seats
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.events import PUBLIC
from game.engine.layers import DynamicMapLayer, Marker, StaticMapLayer
from game.maps.hexes import HexIndex
from game.rulesets.derek import layers
from game.rulesets.derek.forecast import has_next_economic_phase
from game.rulesets.derek.state import Contact, Phase
from game.rulesets.derek.turn import EndTurn
from game.rulesets.derek.view import View

type Tabs = dict[str, Callable[[Column], None]]


class PublicPanels(CampaignPanels[View]):
    """The panels for the public viewer, and for the combined viewer of a battle's participants."""

    legend = legend.LEGEND
    overlays = "Supply", "Lanes", "Borders", "Hex numbers"
    _static_layer_cache: tuple[object, StaticMapLayer] | None = None

    def on_enter(self, hex_index: HexIndex | None) -> None:
        if self.view.die_requests and self.has_public_controls:
            self.host.open_dialog(DiceDialog(self.host, self.view))
        for contact in self.view.contacts:
            if contact.hex_index == hex_index and contact.has_pending_battle:
                self._open_battle(contact)
        if self.view.contacts:
            self.host.focus_hex(self.view.contacts[0].hex_index if hex_index is None else hex_index)

    def _open_battle(self, contact: Contact) -> None:
        open_battle(self.host, self.view, contact.hex_index)

    def get_turn_label(self) -> str:
        turn_limit = self.view.options.turn_limit
        return f"Turn {self.view.turn} of {turn_limit}" if turn_limit else f"Turn {self.view.turn}"

    def list_phases(self) -> Sequence[tuple[str, bool]]:
        view = self.view
        if view.phase in (Phase.SET_UP, Phase.OVER):
            return [("Set-up" if view.phase is Phase.SET_UP else "Game over", True)]
        is_economic = view.phase is Phase.ECONOMIC
        economic_label = "Economic"
        if not is_economic and has_next_economic_phase(view):
            economic_label += f" in {view.next_economic_turn - view.turn}"
        return [
            (economic_label, is_economic),
            ("Movement", view.phase is Phase.MOVEMENT),
            ("Resolution", view.phase in (Phase.DECLARATION, Phase.RESOLUTION)),
        ]

    def _build_systems_status(self, label: str, value: str) -> StatusValue:
        return StatusValue(
            label,
            value,
            empires.build_standings_rows(self.view),
            lambda: self.host.open_dialog(empires.EmpiresDialog(self.view)),
        )

    def get_status_values(self) -> Sequence[StatusValue]:
        return [
            self._build_systems_status(
                "Systems", f"{self.view.systems_to_win:,} to win, of {len(self.view.starmap.systems):,}"
            )
        ]

    def get_tabs(self) -> Tabs:
        paint_contacts = partial(
            contacts.paint_contact_outcomes, self.view, self.host.focus_hex, self._open_battle
        )
        tabs: Tabs = {"Contacts": paint_contacts} if self.view.contacts else {}
        tabs["Empires"] = partial(empires.paint_empires_tab, self.view)
        return tabs

    def get_alerts(self) -> Sequence[Alert]:
        return []

    def get_primary_button(self) -> Button:
        view = self.view
        host = self.host
        if view.die_requests:
            return Button("Type in the dice", lambda: host.open_dialog(DiceDialog(host, view)))
        if view.phase is not Phase.RESOLUTION:
            return Button("Pass the laptop", host.switch_viewer)
        if not self.has_public_controls:
            return Button(
                "Back to the table" if view.solo_seat is None else "Back to my empire",
                partial(host.switch_viewer, PUBLIC),
            )
        if pending_contact := next(
            (contact for contact in view.contacts if contact.has_pending_battle), None
        ):
            return Button(
                f"Battle of {view.get_hex_name(pending_contact.hex_index)}",
                partial(self._open_battle, pending_contact),
            )
        return Button("End the turn", partial(host.submit_command, EndTurn()))

    def get_map_buttons(self) -> Sequence[Button]:
        view = self.view
        host = self.host
        if view.phase is not Phase.RESOLUTION or host.viewer != PUBLIC or not list_human_seats(view):
            return []
        tooltip = "Any player may, in secret, until the turn ends"
        return [
            Button("Mothball ships…", lambda: host.open_dialog(SeatPickerDialog(host, view)), tooltip=tooltip)
        ]

    def build_static_layer(self) -> StaticMapLayer:
        # The layer is requested after every command, but few commands change it.
        inputs = layers.get_static_layer_inputs(self.view)
        if not self._static_layer_cache or self._static_layer_cache[0] != inputs:
            self._static_layer_cache = inputs, layers.build_static_layer(self.view)
        return self._static_layer_cache[1]

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        return layers.build_dynamic_layer(self.view)

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        return legend.build_system_card(self.view, hex_index, [])

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        if any(contact.hex_index == hex_index for contact in self.view.contacts):
            self.host.show_tab("Contacts")

    def select_next_idle(self) -> None:
        for contact in self.view.contacts:
            if contact.has_pending_battle:
                self.host.focus_hex(contact.hex_index)
                return

    def get_help_topics(self) -> tuple[list[HelpTopic], int]:
        return build_help_topics(self.view)

    def build_results(self) -> GameResults:
        view = self.view
        assert view.outcome
        charts = {
            title: [[getattr(standing, field_name) for standing in history] for history in view.history]
            for title, field_name in (
                ("Systems", "systems"),
                ("Income", "income"),
                ("Fleet value", "fleet_value"),
            )
        }
        return GameResults(
            f"Turn {view.turn}. {view.outcome.format_message(view.names)}", view.outcome.winners, charts
        )
