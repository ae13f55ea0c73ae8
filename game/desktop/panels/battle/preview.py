"""Previews of a battle result's effects on the campaign, shown before it is committed."""

from collections.abc import Callable
from functools import partial

from game.battle.resolution import AcceptResult
from game.battle.result import Fate, ShipResult
from game.battle.sheet import BattleSheet, BattleView, format_field_holder_by_seat
from game.desktop.game_screen.panels import PanelHost
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog


class ResultPreviewDialog(Dialog):
    """Shows the holder, the losses and each ship's fate in `results`. Confirming calls `on_commit`."""

    width = 680
    dismiss_label = "Back"

    def __init__(
        self,
        title: str,
        names: list[str],
        sheet: BattleSheet,
        results: dict[int, ShipResult],
        on_commit: Callable[[], object],
    ) -> None:
        super().__init__()
        self.title = f"{title}: preview"
        self._names = names
        self._sheet = sheet
        self._results = results
        self._on_commit = on_commit

    def paint_body(self, column: Column) -> None:
        sheet = self._sheet
        results = self._results
        column.add_banner(format_field_holder_by_seat(self._names, sheet.find_holder(results)), "warn")
        for text in sheet.list_consequences(self._names, results):
            column.add_note(text, theme.WARN)
        for seat in sheet.seats:
            ships = [ship for ship in sheet.ships if ship.seat == seat]
            points_lost = sum(ship.design.cost for ship in sheet.list_lost_ships(seat, results))
            column.add_heading("", f"{points_lost:,} points lost", self._names[seat])
            for ship in ships:
                result = results[ship.id]
                spent_texts = [
                    f"{quantity} {consumable.kind}"
                    for consumable, quantity in zip(ship.design.consumables, result.spent, strict=True)
                    if quantity
                ]
                text = sheet.format_fate(self._names, ship, result)
                if spent_texts and result.survives:
                    text += f", spent {', '.join(spent_texts)}"
                if not result.survives:
                    color = theme.BAD
                elif result.fate is Fate.STRUCK:
                    color = theme.WARN
                else:
                    color = theme.TEXT
                ui = column.ui
                style = theme.TextStyle(13)
                rect = column.allocate_row(
                    len(ui.wrap_text(text, style, column.width - 180)) * style.line_height, 2
                )
                ui.draw_text(
                    ship.name, rect.x, rect.y + style.line_height / 2, style, theme.MUTED, max_width=170
                )
                ui.draw_paragraph(text, rect.x + 180, rect.y, rect.w - 180, style, color)

    def get_buttons(self) -> list[Button]:
        return [Button("Commit result", self.wrap_with_close(self._on_commit), kind="primary")]


class BoardResultPreviewDialog(ResultPreviewDialog):
    """Previews a battle fought on the board. Captors can still choose to destroy ships that struck."""

    def __init__(self, host: PanelHost, view: BattleView, order: AcceptResult) -> None:
        sheet = view.get_sheet(order.hex_index)
        title = f"Battle of {view.get_hex_name(order.hex_index)}"
        super().__init__(
            title, view.names, sheet, order.build_results(view), lambda: host.submit_command(self._order)
        )
        self._view = view
        self._order = order

    def _toggle_atrocity(self, ship_id: int, _: bool) -> None:
        self._order = AcceptResult(self._order.hex_index, self._order.destroyed_ship_ids ^ {ship_id})
        self._results = self._order.build_results(self._view)

    def paint_body(self, column: Column) -> None:
        super().paint_body(column)
        column.add_gap(8)
        for ship in self._sheet.ships:
            result = self._results[ship.id]
            if result.captor is not None and result.captor not in self._view.computers and not result.hulk:
                label = f"{self._names[result.captor]} destroys {ship.name} (an atrocity)"
                controls.paint_toggle(
                    column.ui,
                    column.allocate_row(26, 2),
                    label,
                    result.atrocity,
                    partial(self._toggle_atrocity, ship.id),
                )
