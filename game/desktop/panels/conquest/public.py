"""The panels for the public view, and for the players who fight a battle together."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from game.desktop.game_screen.help import read_help_topics
from game.desktop.game_screen.panels import (
    MAP_CONTROLS_HELP,
    Alert,
    GameResults,
    HelpTopic,
    HoverCard,
    StatusValue,
)
from game.desktop.panels.campaign import CampaignPanels
from game.desktop.panels.conquest import battle, battle_dice, legend
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.layers import DynamicMapLayer, Marker, StaticMapLayer
from game.maps.hexes import HexIndex
from game.rulesets.conquest import layers, reports
from game.rulesets.conquest.battles import CloseBattle, FireRound
from game.rulesets.conquest.odds import BattleOdds, simulate_odds
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.score import compute_scores
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import View
from game.text import format_count

type Tabs = dict[str, Callable[[Column], None]]
_STEP_LABELS = {Step.MOVE: "Move", Step.BATTLE: "Battles", Step.LANDINGS: "Landings"}
_STEP_HELP_TOPICS = {
    Step.MOVE: "Moving",
    Step.BATTLE: "Battles",
    Step.LANDINGS: "Colonies",
    Step.PRODUCTION: "Production",
}


class PublicPanels(CampaignPanels[View]):
    """The panels that show no empire's secrets, and the base of the player's and referee's panels."""

    legend = legend.LEGEND
    controls_help = (
        MAP_CONTROLS_HELP,
        (
            "Orders: Click a fleet, then the star that it is to go to. "
            "N picks the next that has no orders, and S suggests them."
        ),
        "Battles: Enter fires a round. A auto-resolves all of yours in this turn.",
    )
    overlays: tuple[str, ...] = "Borders", "Hex numbers"

    _odds: BattleOdds | None = None
    _scores: Counter[int] | None = None

    def update_view(self, view: View) -> None:
        self.view = view
        self._odds = self._scores = None

    def on_enter(self, hex_index: HexIndex | None) -> None:
        if self.view.battle_summary:
            self.host.focus_hex(self.view.battle_summary[0])

    def get_turn_label(self) -> str:
        return f"Turn {self.view.turn} of {self.view.options.turn_limit}" if self.view.turn else "Set-up"

    def list_phases(self) -> Sequence[tuple[str, bool]]:
        step = self.view.step
        if step is Step.OVER:
            return [("Game over", True)]
        if step not in _STEP_LABELS:
            return [("Production" if self.view.turn else "Starting points", True)]
        return [(label, labeled_step is step) for labeled_step, label in _STEP_LABELS.items()]

    def get_status_values(self) -> Sequence[StatusValue]:
        view, interval = self.view, RULE_DATA.production_every
        if view.step not in _STEP_LABELS:
            return []
        production_turn = -(-view.turn // interval) * interval
        next_production_text = f"after turn {production_turn}" if view.remaining_productions else "no more"
        return [
            StatusValue(
                "Production",
                next_production_text,
                "It follows every fourth turn but the last",
                partial(self.host.show_tab, "Colonies"),
            )
        ]

    def _get_score(self, seat: int) -> int:
        """Return the final score of `seat` or, for the referee during play, its current score."""
        if self.view.outcome:
            return self.view.history[-1][seat].score
        if self._scores is None:
            self._scores = compute_scores(self.view)
        return self._scores[seat]

    def paint_standing(self, column: Column, seat: int) -> None:
        """Paint a card with the name, command post count and, if visible, score of `seat`."""
        view = self.view
        rect = column.allocate_row(48)
        score_text = f"{format_count(self._get_score(seat), 'point')} · " if view.history else ""
        player_text = f" · {view.computers[seat]} computer" if seat in view.computers else ""
        detail = score_text + format_count(reports.count_posts(view, seat), "command post") + player_text
        if seat in view.eliminated_seats:
            detail = "Retired"
        controls.paint_card(column.ui, rect, view.names[seat], None)
        column.ui.draw_emblem(seat, rect.x + 20, rect.centery, 15)
        controls.paint_title_and_detail(column.ui, rect, view.names[seat], detail, 38)

    def paint_empires(self, column: Column) -> None:
        """Paint the Empires tab."""
        for seat in range(len(self.view.names)):
            self.paint_standing(column, seat)

    def _paint_battle(self, column: Column) -> None:
        current_battle = self.view.battle
        assert current_battle
        if not (self._odds or current_battle.over):
            self._odds = simulate_odds(self.view.parts.combat, *current_battle.sides)
        battle.paint_tab(self.host, self.view, current_battle, self._odds, column)

    def get_tabs(self) -> Tabs:
        current_battle = self.view.battle
        if not current_battle:
            return {"Empires": self.paint_empires}
        tabs: Tabs = {"Battle": self._paint_battle}
        if battle_dice.list_volleys(current_battle):
            tabs[battle_dice.TAB_NAME] = partial(battle_dice.paint_tab, self.host, self.view, current_battle)
        return tabs

    def get_alerts(self) -> Sequence[Alert]:
        return []

    def get_primary_button(self) -> Button:
        current_battle = self.view.battle
        if not current_battle or not set(current_battle.seats) <= {
            *self.view.computers,
            *self.host.viewer.seats,
        }:
            return Button("Pass the laptop", self.host.switch_viewer)
        if current_battle.over:
            return battle.build_order_button(self.host, self.view, "Go on", CloseBattle())
        label = f"Fire round {current_battle.round + 1}"
        return battle.build_order_button(self.host, self.view, label, FireRound())

    def build_static_layer(self) -> StaticMapLayer:
        return layers.build_static_layer(self.view)

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        return layers.build_dynamic_layer(self.view)

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        lines = legend.build_card_lines(self.view, hex_index)
        return HoverCard(self.view.get_hex_name(hex_index), "", lines) if lines else None

    def handle_click(
        self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool
    ) -> None: ...

    def select_next_idle(self) -> None: ...

    def get_help_topics(self) -> tuple[list[HelpTopic], int]:
        view, parts = self.view, self.view.parts
        topics = read_help_topics(
            "conquest-radical" if parts.economy.keeps_conquests else "conquest", view.options
        )
        unit_lines = [
            f"{kind.capitalize()}: {unit.price} IP. {parts.combat.format_unit_stats(kind)}."
            + (f" It takes {unit.needs}." if unit.needs else "")
            for kind, unit in parts.units.items()
        ]
        topics.insert(-1, HelpTopic("Units", unit_lines))
        current_title = _STEP_HELP_TOPICS.get(view.step, "The game") if view.turn else "The game"
        return topics, [topic.title for topic in topics].index(current_title)

    def build_results(self) -> GameResults:
        view = self.view
        assert view.outcome
        fields_by_title = {"Score": "score", "Output": "output", "Fleet value": "fleet_value"}
        charts = {
            title: [
                [getattr(standing, field) for standing in series]
                for series in zip(*view.history, strict=True)
            ]
            for title, field in fields_by_title.items()
        }
        return GameResults(view.outcome.format_message(view.names), view.outcome.winners, charts)
