"""The sides of a battle: the Fleets tab, and the dialogs to change a side's captain or concede."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from game.battle.orders import AssignCaptains, BattleOrder, Concede
from game.battle.outcome import sum_points_lost
from game.battle.state import Battle, BattleStep, Ship, Side, Wing
from game.desktop.panels.battle import cards
from game.desktop.panels.battle.panel_state import BattlePanelState
from game.desktop.scenes.players import PLAYER_KIND_LABELS
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.engine.seats import HUMAN

CAPTAIN_TOOLTIPS = (
    "Someone at this computer",
    "The computer: it spreads its fire, and one move in four is a blunder",
    "The computer: it brings its guns to bear and concentrates its fire",
    "The computer: it also expects your moves and keeps out of your arcs",
)


def sort_sides_by_seat(battle: Battle) -> list[Side]:
    """Return the sides of `battle` in seat order."""
    return sorted(battle.sides, key=lambda side: side.seat)


def _paint_side_heading(ui: Canvas, rect: Rect, side: Side, detail: str) -> None:
    ui.draw_emblem(side.seat, rect.x + 8, rect.centery, 14)
    detail_width = ui.draw_text(detail, rect.right, rect.centery + 1, theme.SMALL, theme.MUTED, "right")
    ui.draw_text(side.name, rect.x + 24, rect.centery, theme.HEADING, max_width=rect.w - detail_width - 34)


def paint_fleets_tab(
    panel_state: BattlePanelState, select_unit: Callable[[Ship | Wing], object], column: Column
) -> None:
    """Paint each side's ships and operational wings. A click on one calls `select_unit`."""
    ui = column.ui
    battle = panel_state.battle
    for side in sort_sides_by_seat(battle):
        units = [
            unit
            for unit in battle.units
            if unit.seat == side.seat and (isinstance(unit, Ship) or unit.is_operational)
        ]
        active_points_text = f"{sum(ship.points for ship in battle.list_active_ships(side.seat)):,} points"
        lost_points_text = f"lost {sum_points_lost(battle, side.seat):,} points"
        _paint_side_heading(
            ui,
            column.allocate_row(30, 2),
            side,
            lost_points_text if battle.step is BattleStep.OVER else active_points_text,
        )
        for unit, rect in column.iter_visible_rows(units, 44, 3):
            condition_labels = cards.list_condition_labels(battle, unit) if isinstance(unit, Ship) else []
            tooltip = ". ".join([cards.format_unit_kind(unit), *condition_labels]) + "."
            controls.paint_card(
                ui, rect, unit.name, partial(select_unit, unit), tooltip, unit is panel_state.selected_unit
            )
            cards.paint_unit_icon(ui, unit, rect.x + 23, rect.centery, 38)
            ui.draw_text(unit.name, rect.x + 48, rect.y + 13, theme.STRONG, max_width=rect.w - 170)
            detail = cards.format_unit_kind(unit) if unit.is_operational else condition_labels[0]
            color = theme.MUTED if unit.is_operational else theme.BAD
            ui.draw_text(detail, rect.x + 48, rect.y + 31, theme.SMALL, color, max_width=rect.w - 56)
            if isinstance(unit, Ship):
                cards.paint_damage_track(ui, Rect(rect.right - 116, rect.y + 10, 106, 7), unit)
        column.add_gap(8)


def build_concede_dialog(
    side_name: str, is_campaign: bool, is_under_fire: bool, on_concede: Callable[[], object]
) -> MessageDialog:
    """Return a confirmation that states the consequences of conceding and then calls `on_concede`.

    `is_under_fire` means that the side takes one more round of fire before it leaves.
    """
    withdrawal_text = (
        "hold fire, take one last round of the enemy's, and leave by FTL"
        if is_under_fire
        else "leave by FTL at once"
    )
    text = (
        f"Its ships {withdrawal_text}. Any that cannot jump strike their colours."
        if is_campaign
        else "Its ships leave the battle."
    )
    return MessageDialog(f"{side_name} concedes?", text, Button("Concede", on_concede, kind="danger"))


class CaptainsDialog(Dialog):
    """Assigns each side to a human or a computer captain, or concedes for it."""

    title = "Captains"
    width = 620

    def __init__(self, panel_state: BattlePanelState) -> None:
        super().__init__()
        self._panel_state = panel_state
        self._chosen_captains: dict[int, str] = {}

    def _submit_order(self, order: BattleOrder) -> None:
        self.close()
        self._panel_state.submit_order(order)

    def get_buttons(self) -> list[Button]:
        battle = self._panel_state.battle
        changes = {
            seat: captain
            for seat, captain in self._chosen_captains.items()
            if captain != battle.get_side(seat).captain
        }
        error_message = "" if changes else "Choose another captain for a side."
        return [
            Button(
                "Hand over",
                partial(self._submit_order, AssignCaptains(changes)),
                error_message,
                kind="primary",
            )
        ]

    def paint_body(self, column: Column) -> None:
        ui = column.ui
        panel_state = self._panel_state
        battle = self._panel_state.battle
        column.add_note(
            "The computer takes a side from where it stands and plays on at once. "
            "You can take it back at the next pause."
        )
        for side, rect in column.iter_visible_rows(sort_sides_by_seat(battle), 32):
            if error_message := panel_state.get_validation_error(AssignCaptains({side.seat: HUMAN})):
                _paint_side_heading(ui, rect, side, error_message)
                continue
            _paint_side_heading(ui, rect.move_to(w=rect.w - 370), side, "")
            radio_rect = Rect(rect.right - 366, rect.y, 270, rect.h)
            on_change = partial(self._chosen_captains.__setitem__, side.seat)
            controls.paint_radio_group(
                ui,
                radio_rect,
                side.name,
                PLAYER_KIND_LABELS,
                self._chosen_captains.get(side.seat, side.captain),
                on_change,
                CAPTAIN_TOOLTIPS,
            )
            confirmation = build_concede_dialog(
                side.name,
                battle.campaign,
                battle.is_joined or battle.pursuit,
                partial(self._submit_order, Concede(side.seat)),
            )
            concede_button = Button(
                "Concede…",
                partial(panel_state.host.open_dialog, confirmation),
                panel_state.get_validation_error(Concede(side.seat)),
                kind="danger",
            )
            controls.paint_button(
                ui, Rect(rect.right - 86, rect.y, 86, rect.h), concede_button, name=f"{side.name} concedes"
            )
