"""The console's list of recent battles, from which the referee corrects a result."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from game.battle.result import ShipResult
from game.battle.sheet import BattleSheet, BattleView
from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.battle.draft import ResultDraft
from game.desktop.panels.battle.result import ResultDialog
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button


class CorrectableBattle(NamedTuple):
    """A recent battle. `stage_text` says when it was fought, and `create_correction` takes new results."""

    stage_text: str
    sheet: BattleSheet
    results: Mapping[int, ShipResult]
    create_correction: Callable[[dict[int, ShipResult]], Struct]


class _CorrectionDialog(ResultDialog):
    def _submit_result(self, command: Struct) -> None:
        """Submit `command`, then open the Log tab, which lists its consequences."""
        super()._submit_result(command)
        self._host.show_tab("Log")


def _open_correction_dialog(host: PanelHost, view: BattleView, battle: CorrectableBattle) -> None:
    draft = ResultDraft(host, battle.sheet, battle.results)
    dialog = _CorrectionDialog(host, view, battle.sheet, draft, battle.create_correction)
    dialog.title = f"Correcting the battle of {view.get_hex_name(battle.sheet.hex_index)}"
    host.open_dialog(dialog)


def paint_correctable_battles(
    host: PanelHost, view: BattleView, column: Column, battles: Sequence[CorrectableBattle]
) -> None:
    """Paint a button for each of `battles`, last first, that reopens its result form."""
    if battles:
        column.add_heading("Correct a result")
        column.add_note(
            "Everything that followed from the result is put right too, and later orders are kept "
            "where they still can be. The log then lists what changed."
        )
    for battle in reversed(battles):
        label = f"{view.get_hex_name(battle.sheet.hex_index)}, {battle.stage_text}"
        column.add_buttons([Button(label, partial(_open_correction_dialog, host, view, battle))])
