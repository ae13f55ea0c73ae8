"""The choice of how to resolve a battle: on the tabletop, on the board, automatically or by conceding."""

from collections import Counter
from functools import partial

import pygame

from game.battle.orders import AutoResolve, BattleOrder, Concede
from game.battle.resolution import EnterResult, PlayOnBoard
from game.battle.sheet import BattleSheet, BattleView
from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.battle.draft import ResultDraft
from game.desktop.panels.battle.result import ResultDialog
from game.desktop.panels.battle.sides import build_concede_dialog
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Action
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.text import format_count


class BattleModeDialog(Dialog):
    """Shows the sides of the battle in `sheet`, and asks how to resolve it."""

    width = 760
    dismiss_label = "Later"

    def __init__(self, host: PanelHost, view: BattleView, sheet: BattleSheet) -> None:
        super().__init__()
        self.title = f"Battle of {view.get_hex_name(sheet.hex_index)}"
        self._host = host
        self._view = view
        self._sheet = sheet

    def _start_board_battle(self, order: BattleOrder | None) -> None:
        self.close()
        self._host.submit_command(PlayOnBoard(self._sheet.hex_index, order))
        self._host.switch_viewer(self._host.viewer, self._sheet.hex_index)

    def _open_result_dialog(self) -> None:
        self.close()
        host = self._host
        sheet = self._sheet
        draft = ResultDraft(host, sheet)
        host.open_dialog(ResultDialog(host, self._view, sheet, draft, partial(EnterResult, sheet.hex_index)))

    def paint_body(self, column: Column) -> None:
        ui = column.ui
        resolve_button = Button(
            "Auto-resolve it", partial(self._start_board_battle, AutoResolve()), kind="primary"
        )
        confirmation = MessageDialog(
            "Auto-resolve?",
            "The computer fights for every side. Its dice cannot be taken back.",
            resolve_button,
        )
        modes: tuple[tuple[str, int, str, Action], ...] = (
            (
                "On the tabletop",
                pygame.K_t,
                "Use miniatures, then type in the result. Menu prints a sheet.",
                self._open_result_dialog,
            ),
            (
                "On the board",
                pygame.K_b,
                "Fight it here, ship by ship, or hand over part way.",
                partial(self._start_board_battle, None),
            ),
            (
                "Auto-resolve",
                pygame.K_a,
                "The computer fights it for every side.",
                partial(self._host.open_dialog, confirmation),
            ),
        )
        for rect, (title, key, text, action) in zip(
            controls.split_rect(column.allocate_row(96, 12), 3, 8), modes, strict=True
        ):
            controls.paint_card(ui, rect, title, action, stripe_color=ui.accent)
            ui.draw_text(title, rect.x + 16, rect.y + 22, theme.HEADING)
            ui.draw_text(
                chr(key).upper(), rect.right - 14, rect.y + 22, theme.SMALL_STRONG, theme.FAINT, "right"
            )
            ui.draw_paragraph(text, rect.x + 16, rect.y + 42, rect.w - 28, theme.TextStyle(13), theme.MUTED)
            ui.add_shortcut(key, action)
        for seat in self._sheet.seats:
            self._paint_side(column, seat)

    def _paint_side(self, column: Column, seat: int) -> None:
        ui = column.ui
        rect = column.allocate_row(30, 2)
        name = self._view.names[seat]
        ships = [ship for ship in self._sheet.ships if ship.seat == seat]
        ui.draw_emblem(seat, rect.x + 9, rect.centery, 15)
        name_width = ui.draw_text(name, rect.x + 26, rect.centery, theme.HEADING, max_width=rect.w - 330)
        summary = f"{format_count(len(ships), 'ship')}, {sum(ship.design.cost for ship in ships):,} points"
        ui.draw_text(summary, rect.x + name_width + 38, rect.centery + 1, theme.SMALL, theme.MUTED)
        error_message = "The computer plays this empire." if seat in self._view.computers else ""
        confirmation = build_concede_dialog(
            name, True, self._sheet.is_pursuit, partial(self._start_board_battle, Concede(seat))
        )
        concede_button = Button(
            "Concede…", partial(self._host.open_dialog, confirmation), error_message, kind="danger"
        )
        controls.paint_button(
            ui, rect.move_to(w=96).move_to(right=rect.right), concede_button, name=f"{name} concedes"
        )
        design_counts = Counter(
            ship.design.name for ship in sorted(ships, key=lambda ship: -ship.design.cost)
        )
        column.add_note(
            ", ".join(f"{ship_count} × {design_name}" for design_name, ship_count in design_counts.items()),
            style=theme.TextStyle(13),
        )
        for text in self._sheet.list_side_notes(self._view.names, seat):
            column.add_note(text, theme.WARN)
        column.add_gap(4)
