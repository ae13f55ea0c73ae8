"""The panels of a skirmish, which is a single battle without a campaign."""

from functools import partial

from pygame import Rect

from game.battle.orders import BattleOrder
from game.battle.rule_data import BATTLE_RULES
from game.battle.state import Battle, BattleStep, Ship
from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.battle import cards
from game.desktop.panels.battle.panels import BattlePanels
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import capture_error_message
from game.rulesets.skirmish.ruleset import CloseSkirmish, SetDamage
from game.rulesets.skirmish.state import View


class _DamageDialog(Dialog):
    initial_focus = "Hits left"

    def __init__(self, host: PanelHost, battle: Battle, ship: Ship) -> None:
        super().__init__()
        self.title = ship.name
        self._host = host
        self._battle = battle
        self._ship = ship
        self._values_by_label = {"Hits left": ship.track - ship.damage, "Ion hits": ship.ion_hits}

    def paint_body(self, column: Column) -> None:
        for label, min_value, max_value in (
            ("Hits left", 1, self._ship.track),
            ("Ion hits", 0, BATTLE_RULES.max_ion_hits),
        ):
            on_change = partial(self._values_by_label.__setitem__, label)
            controls.paint_number_field(
                column.ui,
                column.add_labeled_row(label, 120),
                label,
                self._values_by_label[label],
                on_change,
                min_value,
                max_value,
            )

    def get_buttons(self) -> list[Button]:
        remaining_hits, ion_hits = self._values_by_label.values()
        edit = SetDamage(self._ship.index, self._ship.track - remaining_hits, ion_hits)
        error_message = capture_error_message(lambda: edit.validate_command(self._battle))
        return [
            Button(
                "Apply",
                self.wrap_with_close(partial(self._host.submit_command, edit)),
                error_message,
                kind="primary",
            )
        ]


class SkirmishPanels(BattlePanels):
    """The battle panels, with a referee's console that edits ship damage."""

    def get_battle(self, view: View) -> Battle:
        return view.battle

    def wrap_order(self, order: BattleOrder) -> BattleOrder:
        return order

    def build_post_battle_button(self) -> Button:
        return Button("See the results", partial(self.host.submit_command, CloseSkirmish()))

    def _open_damage_dialog(self, ship: Ship) -> None:
        self.host.open_dialog(_DamageDialog(self.host, self.battle, ship))

    def paint_console(self, column: Column) -> None:
        ships = [
            ship
            for ship in self.battle.ships
            if ship.is_operational and self.battle.step is not BattleStep.OVER
        ]
        column.add_heading("Change a ship's damage" if ships else "")
        for ship, rect in column.iter_visible_rows(ships, 30, 3):
            controls.paint_card(column.ui, rect, ship.name, partial(self._open_damage_dialog, ship))
            cards.paint_unit_icon(column.ui, ship, rect.x + 18, rect.centery, 26)
            column.ui.draw_text(ship.name, rect.x + 38, rect.centery, max_width=rect.w - 164)
            cards.paint_damage_track(column.ui, Rect(rect.right - 116, rect.y + 12, 106, 7), ship)
