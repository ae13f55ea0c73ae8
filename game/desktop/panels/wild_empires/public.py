"""The panels that show only public information."""

from collections.abc import Callable, Sequence
from functools import partial

from game.desktop.game_screen.help import read_help_topics
from game.desktop.game_screen.panels import Alert, GameResults, HelpTopic, HoverCard, StatusValue
from game.desktop.panels.battle.in_campaign import open_battle
from game.desktop.panels.campaign import CampaignPanels
from game.desktop.panels.standings import paint_standing_card
from game.desktop.panels.wild_empires import fronts, legend
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.events import PUBLIC
from game.engine.layers import Arrow, DynamicMapLayer, Marker, StaticMapLayer
from game.errors import capture_error_message
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import layers
from game.rulesets.wild_empires.battles import EndBattlesStep
from game.rulesets.wild_empires.state import PHASES_PER_TURN, Step
from game.rulesets.wild_empires.view import View
from game.text import format_count

type Tabs = dict[str, Callable[[Column], None]]
_HELP_TOPICS_BY_STEP = {
    Step.SET_UP: "Set-up",
    Step.ORDERS: "Orders",
    Step.BATTLES: "Battles",
    Step.ASSAULTS: "Assaults",
    Step.ECONOMICS: "Economics",
    Step.OVER: "Set-up",
}


def paint_standing(view: View, column: Column, seat: int) -> None:
    """Paint the standing card of `seat`, with private totals if `view` includes its empire."""
    planet_hexes = view.list_planets(seat)
    income = view.compute_income(seat)
    detail = f"Income {income:,} · {format_count(sum(map(view.get_garrison, planet_hexes)), 'troop')}"
    if seat in view.computers:
        detail = f"{view.computers[seat].capitalize()} computer · {detail}"
    for empire in view.empires:
        if empire.seat == seat:
            detail = (
                f"Treasury {empire.treasury:,} · {format_count(len(empire.ships), 'ship')}, "
                f"{empire.sum_costs(empire.ships):,} points"
            )
    paint_standing_card(
        column,
        seat,
        view.names[seat],
        "Out" if seat in view.eliminated_seats else detail,
        len(planet_hexes),
        view.planets_to_win,
    )


class PublicPanels(CampaignPanels[View]):
    """The shared screen's panels, and the base class of the player's and referee's panels."""

    legend = legend.LEGEND
    overlays = ("Borders",)

    def on_enter(self, hex_index: HexIndex | None) -> None:
        if hex_index is not None and hex_index in self.view.unresolved_battles:
            open_battle(self.host, self.view, hex_index)
        if self.view.fronts:
            self.host.focus_hex(self.view.fronts[0].hex_index if hex_index is None else hex_index)

    def get_turn_label(self) -> str:
        view = self.view
        if view.step in (Step.ORDERS, Step.BATTLES, Step.ASSAULTS):
            return f"Turn {view.turn}, phase {view.phase} of {PHASES_PER_TURN}"
        limit_suffix = f" of {view.options.turn_limit}" if view.options.turn_limit else ""
        return f"Turn {view.turn}{limit_suffix}"

    def list_phases(self) -> Sequence[tuple[str, bool]]:
        step = self.view.step
        if step in (Step.SET_UP, Step.ECONOMICS, Step.OVER):
            return [("Game over" if step is Step.OVER else step.value.capitalize(), True)]
        return [
            (phase_step.value.capitalize(), phase_step is step)
            for phase_step in (Step.ORDERS, Step.BATTLES, Step.ASSAULTS)
        ]

    def build_planets_status_value(self, value: str) -> StatusValue:
        """Return the Planets status item showing `value`, with all planet counts in its tooltip."""
        view = self.view
        limit_suffix = f" (or most after turn {view.options.turn_limit})" if view.options.turn_limit else ""
        rows = [(name, str(len(view.list_planets(seat)))) for seat, name in enumerate(view.names)]
        return StatusValue(
            "Planets",
            value,
            [*rows, (f"To win{limit_suffix}", str(view.planets_to_win))],
            partial(self.host.show_tab, "Empires"),
        )

    def get_status_values(self) -> Sequence[StatusValue]:
        return [
            self.build_planets_status_value(
                f"{self.view.planets_to_win:,} to win, of {len(self.view.classes):,}"
            )
        ]

    def paint_empires(self, column: Column) -> None:
        """Paint the Empires tab: one standing card per seat."""
        for seat in range(len(self.view.names)):
            paint_standing(self.view, column, seat)

    def get_tabs(self) -> Tabs:
        battles_tab: Tabs = (
            {"Battles": partial(fronts.paint_tab, self.host, self.view)} if self.view.fronts else {}
        )
        return {**battles_tab, "Empires": self.paint_empires}

    def get_alerts(self) -> Sequence[Alert]:
        return []

    def build_end_battles_button(self) -> Button:
        """Return the button that submits `EndBattlesStep`, disabled while that is invalid."""
        return Button(
            "Go on",
            partial(self.host.submit_command, EndBattlesStep()),
            capture_error_message(partial(EndBattlesStep().validate_command, self.view)),
        )

    def get_primary_button(self) -> Button:
        view, host = self.view, self.host
        if view.step is not Step.BATTLES:
            return Button("Pass the laptop", host.switch_viewer)
        if not self.has_public_controls:
            return Button(
                "Back to the table" if view.solo_seat is None else "Back to my empire",
                partial(host.switch_viewer, PUBLIC),
            )
        if view.unresolved_battles:
            hex_index = next(iter(view.unresolved_battles))
            return Button(
                f"Battle of {view.get_hex_name(hex_index)}", partial(open_battle, host, view, hex_index)
            )
        return self.build_end_battles_button()

    def build_static_layer(self) -> StaticMapLayer:
        return layers.build_static_layer(self.view)

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        layer = layers.build_dynamic_layer(self.view)
        layer.arrows += [
            Arrow((front.hex_index, destination), seat)
            for front in self.view.fronts
            for seat, destination in front.retreats.items()
        ]
        return layer

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        return legend.build_sector_card(self.view, hex_index, [])

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        if any(front.hex_index == hex_index for front in self.view.fronts):
            self.host.show_tab("Battles")

    def select_next_idle(self) -> None:
        if self.view.unresolved_battles:
            self.host.focus_hex(next(iter(self.view.unresolved_battles)))

    def get_help_topics(self) -> tuple[list[HelpTopic], int]:
        view, turn_limit = self.view, self.view.options.turn_limit
        last_turn_text = (
            f"After turn {turn_limit} the most planets win, then the most income." if turn_limit else ""
        )
        topics = read_help_topics(
            "wild-empires",
            view.options,
            to_win=view.planets_to_win,
            planets=len(view.classes),
            last_turn=last_turn_text,
        )
        return topics, [topic.title for topic in topics].index(_HELP_TOPICS_BY_STEP[view.step])

    def build_results(self) -> GameResults:
        view = self.view
        assert view.outcome
        chart_fields = ("Planets", "planets"), ("Income", "income"), ("Fleet value", "fleet_value")
        charts = {
            title: [[getattr(standing, field_name) for standing in history] for history in view.history]
            for title, field_name in chart_fields
        }
        return GameResults(view.outcome.format_message(view.names), view.outcome.winners, charts)
