"""The panels for a war's star chart and for its battles on the battle board."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from game.battle.orders import BattleOrder
from game.battle.state import Battle
from game.desktop.game_screen.help import read_help_topics
from game.desktop.game_screen.panels import (
    Alert,
    GameResults,
    HelpTopic,
    HoverCard,
    PanelHost,
    Panels,
    StatusValue,
)
from game.desktop.panels.battle.panels import BattlePanels
from game.desktop.panels.form import build_edit_button, paint_campaign_controls
from game.desktop.panels.spheres import briefing, diary
from game.desktop.panels.spheres.dialogs import BattleModeDialog, LossesDialog, ManualDiceDialog
from game.desktop.widgets import theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.cube import CubeLayer, decode_position, encode_position, format_position
from game.engine.layers import DynamicMapLayer, Marker
from game.maps.hexes import HexIndex
from game.rulesets.spheres import reports
from game.rulesets.spheres.commands import (
    AdvanceGame,
    AdvanceStage,
    ApplyBoardResults,
    AutoResolveBattle,
    EndWar,
    GiveBattleOrder,
    LeaveBoard,
    SetOptions,
    compute_board_losses,
)
from game.rulesets.spheres.ruleset import Spheres
from game.rulesets.spheres.state import SEATS, Step, War

_STEP_LABELS = {Step.BRIEFING: "Briefing", Step.AFTERMATH: "Losses", Step.SPHERES: "Sphere rolls"}
_MAX_HOVER_CARD_BATTLES = 5


class WarPanels(Panels):
    """The panels shown while no battle is on the battle board."""

    legend = {
        "Spheres": (
            "A bubble is a sphere of influence. Its dots are the "
            "systems that it reaches with no penalty dice."
        ),
        "Past battles": "A cross, in the colour of whoever lost the smaller share of its force.",
        "The site": "Ringed in red. Its lines give the distance from each home, rounded and exact.",
        "Turning": (
            "Drag the chart, or use the arrow keys. A stalk drops from each star to its X and Y on the floor."
        ),
    }
    controls_help = (
        "Chart: Drag or use the arrow keys to turn it. F puts it back.",
        (
            "Battles: When asked how to fight, T is the tabletop, "
            "B the board as the first faction, and A auto-resolves."
        ),
    )
    overlays = "Spheres", "Past battles"

    def __init__(self, host: PanelHost, view: War) -> None:
        self.host = host
        self.view = view
        self._star_chart = reports.build_cube_layer(view)

    def update_view(self, view: War) -> None:
        has_new_dice_request = view.dice_request and not self.view.dice_request
        self.view = view
        self._star_chart = reports.build_cube_layer(view)
        if view.board:
            self.host.switch_viewer(self.host.viewer)
        elif has_new_dice_request:
            self._open_dice_dialog()

    def _open_dice_dialog(self) -> None:
        self.host.open_dialog(ManualDiceDialog(self.host, lambda: self.view))

    def on_enter(self, hex_index: HexIndex | None) -> None:
        if self.view.dice_request and not self.host.viewer.referee:
            self._open_dice_dialog()

    def get_turn_label(self) -> str:
        war = self.view
        if war.briefing:
            return f"Period {war.turn}, battle {war.battle_number} of {war.periods[-1].battle_count}"
        limit_suffix = f" of {war.options.period_limit}" if war.options.period_limit else ""
        return f"Period {war.turn}{limit_suffix}"

    def list_phases(self) -> Sequence[tuple[str, bool]]:
        step = self.view.step
        if step not in _STEP_LABELS:
            return [("Game over" if step is Step.OVER else "The homes", True)]
        return [(label, labeled_step is step) for labeled_step, label in _STEP_LABELS.items()]

    def get_status_values(self) -> Sequence[StatusValue]:
        war = self.view
        open_diary = partial(self.host.show_tab, "Diary")
        penalties = [war.periods[-1].sum_penalties(seat) if war.briefing else 0 for seat in SEATS]
        stage = war.briefing.stage if war.briefing else war.next_stage
        values_by_label = {"Spheres": war.spheres, "Penalties": penalties}
        return [
            *(
                StatusValue(
                    label,
                    f"{first_value} v {second_value}",
                    f"{war.names[0]} {first_value}, {war.names[1]} {second_value}",
                    open_diary,
                )
                for label, (first_value, second_value) in values_by_label.items()
            ),
            StatusValue(
                "Stage",
                stage.name.capitalize(),
                f"Significance is the {reports.KEPT_DIE_LABELS[stage]} of three dice",
                open_diary,
            ),
        ]

    def get_tabs(self) -> dict[str, Callable[[Column], None]]:
        return {
            "Briefing": partial(briefing.paint_tab, self.view),
            "Diary": partial(diary.paint_tab, self.view),
        }

    def get_alerts(self) -> Sequence[Alert]:
        return []

    def get_map_buttons(self) -> Sequence[Button]:
        host, war = self.host, self.view
        build_button = partial(build_edit_button, host, war)
        tooltip = "To its next stage, with larger battles, from the next one rolled"
        buttons = [
            build_button("Move the war on", AdvanceStage(), tooltip),
            Button("Print the diary", partial(host.open_printout, "turn")),
        ]
        if war.step is Step.BRIEFING:
            buttons.append(
                build_button("Auto-resolve", AutoResolveBattle(), "In one click, which cannot be undone")
            )
        elif war.step is Step.AFTERMATH:
            buttons.append(
                Button(
                    "Correct the losses…",
                    lambda: host.open_dialog(LossesDialog(host, war)),
                    AdvanceGame().get_validation_error(war),
                )
            )
        return buttons

    def get_primary_button(self) -> Button:
        host, war = self.host, self.view
        if war.dice_request:
            return Button("Type in the dice…", self._open_dice_dialog)
        if war.step is Step.BRIEFING:
            return Button("Fight the battle…", lambda: host.open_dialog(BattleModeDialog(host, war)))
        if war.step is Step.AFTERMATH:
            label = "Next battle" if war.battle_number < war.periods[-1].battle_count else "Roll the spheres"
        else:
            label = "See the results" if war.outcome else f"Begin period {len(war.periods) + 1}"
        return build_edit_button(host, war, label, AdvanceGame())

    def paint_console(self, column: Column) -> None:
        victory_rule = "The larger sphere wins, then the fewer losses"
        paint_campaign_controls(self.host, self.view, column, Spheres(), SetOptions, EndWar(), victory_rule)

    def build_static_layer(self) -> CubeLayer:
        return self._star_chart

    def build_dynamic_layer(self, hovered_hex: HexIndex | None, shift_pressed: bool) -> DynamicMapLayer:
        return DynamicMapLayer()

    def build_hover_card(self, hex_index: HexIndex, shift_pressed: bool) -> HoverCard | None:
        war = self.view
        position = decode_position(hex_index)
        lines = [
            (f"The home of {war.names[seat]}", theme.EMPIRE_COLORS[seat])
            for seat, home in enumerate(war.homes)
            if home == position
        ]
        if war.briefing and war.briefing.site == position:
            lines += [
                (reports.format_distance_penalty(force), theme.EMPIRE_COLORS[seat])
                for seat, force in enumerate(war.briefing.forces)
            ]
        site_battles = [
            (period_number, record)
            for period_number, period in enumerate(war.periods, 1)
            for record in period.battle_records
            if record.site == position
        ]
        for period_number, record in site_battles[-_MAX_HOVER_CARD_BATTLES:]:
            lines.append((f"Period {period_number}: {record.system}", theme.TEXT))
            lines += [
                (f"{war.names[seat]} {reports.format_losses(record, seat)}", theme.MUTED) for seat in SEATS
            ]
        return HoverCard(format_position(position), "", lines)

    def handle_click(self, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool) -> None:
        if hex_index is not None:
            self.host.show_tab("Briefing" if hex_index == self._star_chart.site_hex else "Diary")

    def clear_selection(self) -> bool:
        return False

    def select_next_idle(self) -> None: ...

    def get_help_topics(self) -> tuple[list[HelpTopic], int]:
        period_limit = self.view.options.period_limit
        last_period_text = (
            f"After period {period_limit} the larger sphere wins, then the fewer losses."
            if period_limit
            else ""
        )
        topic_index = {Step.BRIEFING: 1, Step.AFTERMATH: 2, Step.SPHERES: 2}.get(self.view.step, 0)
        return read_help_topics("spheres", self.view.options, last_period=last_period_text), topic_index

    def build_results(self) -> GameResults:
        war = self.view
        assert war.outcome
        cumulative_losses = [
            [
                0,
                *accumulate(
                    sum(record.lost[seat] for record in period.battle_records) for period in war.periods
                ),
            ]
            for seat in SEATS
        ]
        return GameResults(
            war.outcome.format_message(war.names),
            war.outcome.winners,
            {"Sphere": war.get_sphere_history(), "Size lost": cumulative_losses},
        )


class SpheresBattlePanels(BattlePanels):
    """The battle panels for a war's current battle, with each side's size lost."""

    def __init__(self, host: PanelHost, view: War) -> None:
        assert view.briefing
        self.log_battle_hex = encode_position(view.briefing.site)
        super().__init__(host, view)

    def get_battle(self, view: War) -> Battle:
        assert view.board
        return view.board

    def wrap_order(self, order: BattleOrder) -> GiveBattleOrder:
        return GiveBattleOrder(order)

    def update_view(self, view: War) -> None:
        if view.board:
            super().update_view(view)
        else:
            self.host.switch_viewer(self.host.viewer)

    def get_status_values(self) -> Sequence[StatusValue]:
        war = self.view
        first_losses, second_losses = compute_board_losses(self.battle)
        tooltip = f"Wrecked or struck. {war.options.heavy_losses}% of a force is significant"
        first_force, second_force = war.briefing.forces
        value = f"{first_losses} of {first_force.size} v {second_losses} of {second_force.size}"
        return [StatusValue("Size lost", value, tooltip, partial(self.host.show_tab, "Fleets"))]

    def get_map_buttons(self) -> list[Button]:
        leave_button = build_edit_button(
            self.host, self.view, "Choose again", LeaveBoard(), "Clear the board, and fight it another way"
        )
        buttons = list(super().get_map_buttons())
        if not leave_button.error_message:
            buttons.append(leave_button)
        return buttons

    def build_post_battle_button(self) -> Button:
        return build_edit_button(self.host, self.view, "Carry the losses over", ApplyBoardResults())


def create_panels(host: PanelHost, view: War) -> Panels:
    """Return the battle panels if `view` has a battle on the board, and the war panels otherwise."""
    return SpheresBattlePanels(host, view) if view.board else WarPanels(host, view)
