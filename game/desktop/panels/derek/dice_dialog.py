"""The dialog for entering the results of physical dice."""

from functools import partial

from game.desktop.game_screen.panels import PanelHost
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import capture_error_message
from game.rulesets.derek.turn import EnterDice
from game.rulesets.derek.view import View


class DiceDialog(Dialog):
    """Asks for the face of each die in `view.die_requests`. A face of 0 has not been entered yet."""

    title = "Roll these dice"
    width = 560
    dismiss_label = "Later"
    initial_focus = "Die 1"

    def __init__(self, host: PanelHost, view: View) -> None:
        super().__init__()
        self._host = host
        self._view = view
        self._faces = host.get_draft(view.die_requests, list[int], [0] * len(view.die_requests))

    def _submit_dice(self) -> None:
        self._host.submit_command(EnterDice(tuple(self._faces)))
        self._faces[:] = [0] * len(self._faces)

    def paint_body(self, column: Column) -> None:
        column.add_note(
            "Yields and scans are shuffled, so nobody can tell whose each die is. "
            "Tab moves to the next. On a d10, type 10 for a 0."
        )
        for index, (sides, label) in enumerate(self._view.die_requests):
            field_rect = column.add_labeled_row(f"{index + 1}.  d{sides}: {label}", 100)
            on_change = partial(self._faces.__setitem__, index)
            controls.paint_number_field(
                column.ui,
                field_rect,
                f"Die {index + 1}",
                self._faces[index],
                on_change,
                1,
                sides,
                zero_label="?",
            )

    def get_buttons(self) -> list[Button]:
        order = EnterDice(tuple(self._faces))
        error_message = capture_error_message(lambda: order.validate_command(self._view))
        return [
            Button("Use these dice", self.wrap_with_close(self._submit_dice), error_message, kind="primary")
        ]
