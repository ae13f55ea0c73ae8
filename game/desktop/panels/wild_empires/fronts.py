"""The Battles tab: each battle of the phase, and the retreats that follow."""

from functools import partial
from typing import Any

from game.battle.sheet import format_field_holder_by_seat
from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.battle.in_campaign import open_battle
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.permissions import validate_permission
from game.errors import capture_error_message
from game.rulesets.wild_empires import reports
from game.rulesets.wild_empires.battles import Retreat, find_captor, list_trapped_fates
from game.rulesets.wild_empires.state import Front
from game.rulesets.wild_empires.view import View, list_retreat_destinations

_TRAPPED_FATE_TOOLTIPS = {
    "fight on": "A second battle, to the death",
    "scuttle": "They are destroyed",
    "surrender": "They are captured, each with one hull box",
}


def _paint_retreat_choices(
    host: PanelHost,
    view: View,
    column: Column,
    front: Front,
    seat: int,
    labels_by_choice: dict[Any, str],
    current_choice: object,
) -> None:
    items = list(labels_by_choice.items())
    for row_start in range(0, len(items), 3):
        for rect, (choice, label) in zip(
            controls.split_rect(column.allocate_row(28, 4), 3, 4), items[row_start:], strict=False
        ):
            order = Retreat(front.hex_index, seat, choice)
            error_message = capture_error_message(
                partial(validate_permission, order, host.viewer, view, host.status)
            ) or capture_error_message(partial(order.validate_command, view))
            button = Button(
                label,
                partial(host.submit_command, order),
                error_message,
                _TRAPPED_FATE_TOOLTIPS.get(choice, ""),
                "chosen" if choice == current_choice else "plain",
            )
            controls.paint_button(column.ui, rect, button, theme.SMALL, f"{view.names[seat]}: {label}")


def paint_tab(host: PanelHost, view: View, column: Column) -> None:
    """Paint each front with its sides, and its battle button or retreat choices."""
    ui = column.ui
    # Unresolved battles come first. Within each group, battles with only computer seats come last.
    for front in sorted(
        view.fronts, key=lambda front: (not front.fighting_seats, view.computers.keys() >= set(front.seats))
    ):
        sector_name = view.get_hex_name(front.hex_index)
        rect = column.allocate_row(30, 2)
        ui.add_hit_region(sector_name, rect, partial(host.focus_hex, front.hex_index))
        text_width = ui.draw_text(sector_name, rect.x, rect.centery, theme.HEADING, max_width=200)
        ui.draw_text(
            view.get_terrain(front.hex_index),
            rect.x + text_width + 10,
            rect.centery + 1,
            theme.SMALL,
            theme.MUTED,
            max_width=110,
        )
        for seat in front.seats:
            rect = column.allocate_row(32, 4)
            ui.draw_box(rect, theme.CARD, 7)
            ui.draw_emblem(seat, rect.x + 18, rect.centery, 13)
            role_text = reports.format_battle_role(view, front, seat)
            text_width = ui.draw_text(
                role_text,
                rect.right - 12,
                rect.centery,
                theme.SMALL_STRONG,
                theme.WARN if front.fighting_seats or seat in front.trapped else theme.MUTED,
                "right",
                190,
            )
            ui.draw_text(view.names[seat], rect.x + 34, rect.centery, max_width=rect.w - text_width - 56)
            if front.fighting_seats or seat in view.computers:
                continue
            destinations = list_retreat_destinations(view.sectors, view.owners, seat, front.hex_index)
            if seat in front.retreats and len(destinations) > 1:
                _paint_retreat_choices(
                    host,
                    view,
                    column,
                    front,
                    seat,
                    {destination: view.get_hex_name(destination) for destination in destinations},
                    front.retreats[seat],
                )
            if seat in front.trapped:
                captor = find_captor(view.owners, front, seat)
                captor_text = "" if captor is None else f" A surrender is to {view.names[captor]}."
                column.add_note(
                    f"Some of its ships cannot retreat.{captor_text} Choose their end:", theme.WARN
                )
                fate_labels = {fate: fate.capitalize() for fate in list_trapped_fates(view, front, seat)}
                _paint_retreat_choices(host, view, column, front, seat, fate_labels, front.trapped[seat])
        if front.fighting_seats:
            button = Button(
                "Go to the battle",
                partial(open_battle, host, view, front.hex_index),
                tooltip="Only those who fight may look",
            )
            controls.paint_button(ui, column.allocate_row(34), button, name=f"Battle at {sector_name}")
        else:
            column.add_note(f"{format_field_holder_by_seat(view.names, front.held_by)}.", theme.TEXT)
        column.add_gap(10)
