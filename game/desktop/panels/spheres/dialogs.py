"""Dialogs for choosing the battle mode, and for entering losses and physical dice rolls."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.battle.sides import CAPTAIN_TOOLTIPS
from game.desktop.panels.spheres.briefing import paint_die
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.engine.seats import DIFFICULTY_LEVELS, HUMAN
from game.rulesets.spheres import reports, rolls
from game.rulesets.spheres.commands import (
    AutoResolveBattle,
    Command,
    EnterDice,
    EnterLosses,
    StartBoardBattle,
)
from game.rulesets.spheres.state import SEATS, Die, Step, War
from game.text import format_count


class BattleModeDialog(Dialog):
    """Offers to resolve the battle on the battle board, on the tabletop or automatically."""

    title = "How will you fight it?"
    width = 640
    dismiss_label = "Later"

    def __init__(self, host: PanelHost, war: War) -> None:
        super().__init__()
        self._host, self._war = host, war
        self._ai_level = next(
            (kind for kind in reversed(war.captains) if kind in DIFFICULTY_LEVELS), DIFFICULTY_LEVELS[1]
        )

    def _submit_and_close(self, command: Command) -> None:
        self.close()
        self._host.submit_command(command)

    def paint_body(self, column: Column) -> None:
        host = self._host
        ai_level = self._ai_level
        first_name, second_name = self._war.names
        column.add_heading("On the battle board", "B")
        captains_by_label = {
            f"As {first_name}": (HUMAN, ai_level),
            f"As {second_name}": (ai_level, HUMAN),
            "As both": (HUMAN, HUMAN),
        }
        column.add_buttons(
            [
                Button(label, partial(self._submit_and_close, StartBoardBattle(captains)))
                for label, captains in captains_by_label.items()
            ],
            42,
        )
        level_labels = {kind: kind.capitalize() for kind in DIFFICULTY_LEVELS}
        on_change = partial(setattr, self, "_ai_level")
        controls.paint_radio_group(
            column.ui,
            column.add_labeled_row("The computer's captain", 260, 26),
            "Captain",
            level_labels,
            ai_level,
            on_change,
            CAPTAIN_TOOLTIPS[1:],
        )
        column.add_heading("On the tabletop, by any rules", "T")
        losses_button = Button(
            "Enter the losses…", self.wrap_with_close(lambda: host.open_dialog(LossesDialog(host, self._war)))
        )
        column.add_buttons(
            [Button("Print the sheet", partial(host.open_printout, "battles")), losses_button], 42
        )
        column.add_heading("By the computer", "A")
        column.add_buttons(
            [
                Button(
                    "Auto-resolve it",
                    partial(self._submit_and_close, AutoResolveBattle()),
                    tooltip="Its dice cannot be taken back",
                )
            ],
            42,
        )
        column.ui.add_shortcut(pygame.K_t, losses_button.action)
        column.ui.add_shortcut(
            pygame.K_b, partial(self._submit_and_close, StartBoardBattle((HUMAN, ai_level)))
        )
        column.ui.add_shortcut(pygame.K_a, partial(self._submit_and_close, AutoResolveBattle()))


class LossesDialog(Dialog):
    """Accepts each faction's size lost, either typed or summed from checked ships."""

    width = 760
    dismiss_label = "Later"

    def __init__(self, host: PanelHost, war: War) -> None:
        super().__init__()
        assert war.briefing
        self.title = f"Losses at {war.briefing.system}"
        self._forces = war.briefing.forces
        self._host, self._war = host, war
        entered = war.periods[-1].battle_records[-1].lost if war.step is Step.AFTERMATH else (0, 0)
        self._lost_sizes = host.get_draft("lost", list[int], list(entered))
        self._checked_ships = host.get_draft("ticked", set[tuple[int, int]], set())

    def _toggle_ship(self, seat: int, ship_index: int, is_checked: bool) -> None:
        self._checked_ships ^= {(seat, ship_index)}
        self._lost_sizes[seat] = sum(
            self._forces[seat].ships[checked_index].size
            for checked_seat, checked_index in self._checked_ships
            if checked_seat == seat
        )

    def paint_body(self, column: Column) -> None:
        ui = column.ui
        war = self._war
        column_bottoms = []
        column.add_note(
            "Tick the ships that were lost, or type the size lost if your rules count it another way."
        )
        for seat, side_rect in zip(SEATS, controls.split_rect(column.viewport, 2, 28), strict=True):
            side_column = Column(ui, side_rect, side_rect.y - column.y)
            force = self._forces[seat]
            name = war.names[seat]
            side_column.add_heading("", f"size {force.size}", name)
            on_change = partial(self._lost_sizes.__setitem__, seat)
            controls.paint_number_field(
                ui,
                side_column.add_labeled_row("Size lost", 120),
                f"Size lost by {name}",
                self._lost_sizes[seat],
                on_change,
                0,
                force.size,
            )
            is_significant = rolls.is_significant_loss(war.options, force.size, self._lost_sizes[seat])
            side_column.add_note(
                "Significant: a penalty is rolled for." if is_significant else "Not significant.",
                theme.WARN if is_significant else theme.MUTED,
            )
            for (ship_index, ship), rect in side_column.iter_visible_rows(enumerate(force.ships), 26, 1):
                label = f"{ship.name}, size {ship.size}"
                on_change = partial(self._toggle_ship, seat, ship_index)
                controls.paint_toggle(
                    ui,
                    rect,
                    label,
                    (seat, ship_index) in self._checked_ships,
                    on_change,
                    reports.format_vessel_fit(ship),
                )
            column_bottoms.append(side_column.y)
        column.y = max(column_bottoms) + 6

    def get_buttons(self) -> list[Button]:
        command = EnterLosses((self._lost_sizes[0], self._lost_sizes[1]))
        submit_losses = self.wrap_with_close(partial(self._host.submit_command, command))
        return [
            Button("Enter losses", submit_losses, command.get_validation_error(self._war), kind="primary")
        ]


class ManualDiceDialog(Dialog):
    """Accepts physical dice rolls. It stays open while the war has a `dice_request`."""

    title = "Your dice"
    width = 680
    initial_focus = "Dice"
    dismiss_label = "Later"

    def __init__(self, host: PanelHost, get_war: Callable[[], War]) -> None:
        super().__init__()
        self._host = host
        self._get_war = get_war
        self._faces = list[int]()

    def _handle_key(self, event: pygame.Event, is_first_key: bool) -> bool:
        if event.unicode.isdecimal():
            self._add_face(int(event.unicode))
        elif event.key == pygame.K_BACKSPACE:
            del self._faces[-1:]
        return bool(event.unicode.isdecimal() or event.key == pygame.K_BACKSPACE)

    def _add_face(self, face: int) -> None:
        dice_request = self._get_war().dice_request
        # Once every die has a face, a new face replaces the last one.
        retained_count = dice_request.die_count - 1 if dice_request else 0
        self._faces = [*self._faces[:retained_count], face]

    def _submit_dice(self, command: EnterDice) -> None:
        self._host.submit_command(command)
        self._faces = []
        self.is_closed = not self._get_war().dice_request

    def paint_body(self, column: Column) -> None:
        if not (dice_request := self._get_war().dice_request):
            return
        ui = column.ui
        column.add_note(dice_request.purpose, theme.TEXT, theme.HEADING)
        pick_hints = {2: "odd or even will do", 3: "halve a die, rounding up"}
        pick_hint = pick_hints.get(dice_request.sides, "roll until it fits")
        pick_text = f"Pick evenly from 1 to {dice_request.sides}: {pick_hint}"
        column.add_note(
            f"Roll {format_count(dice_request.die_count, 'die', 'dice')}, and type or click each."
            if dice_request.sides == 6
            else f"{pick_text}."
        )
        field_rect = column.allocate_row(52)
        region = ui.add_hit_region("Dice", field_rect)
        region.on_key = self._handle_key
        ui.draw_box(
            field_rect, theme.FIELD_BACKGROUND, 8, ui.accent if region.key == ui.focused_key else theme.BORDER
        )
        for die_index in range(dice_request.die_count):
            cell = Rect(field_rect.x + 10 + 41 * die_index, field_rect.y + 9, 34, 34)
            ui.draw_box(cell, theme.CARD, 7)
            if die_index < len(self._faces):
                paint_die(ui, Die(self._faces[die_index]), *cell.center, 34)
        for face in range(1, 10):
            ui.add_shortcut(pygame.K_0 + face, partial(self._add_face, face))
        face_buttons = [
            Button(str(face), partial(self._add_face, face)) for face in range(1, dice_request.sides + 1)
        ]
        column.add_buttons([*face_buttons, Button("Clear", self._faces.clear)], 38)

    def get_buttons(self) -> list[Button]:
        command = EnterDice(tuple(self._faces))
        error_message = (
            command.get_validation_error(self._get_war()) if self._faces else "Type the dice first."
        )
        return [
            Button(
                "Roll the rest for me", partial(self._submit_dice, EnterDice()), tooltip="For this step only"
            ),
            Button("Enter", partial(self._submit_dice, command), error_message, kind="primary"),
        ]
