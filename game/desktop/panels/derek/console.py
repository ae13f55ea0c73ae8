"""The referee's tabs for all empires, the inspected system and the campaign."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from game.battle.formatting import format_battle_stats
from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.corrections import CorrectableBattle, paint_correctable_battles
from game.desktop.panels.derek import edit_forms as forms
from game.desktop.panels.derek import empires
from game.desktop.panels.form import (
    build_edit_button,
    build_finish_all_button,
    build_form_button,
    build_retire_button,
    paint_campaign_controls,
    paint_seat_controls,
)
from game.desktop.panels.referee_forms import AddShipsForm, build_treasury_buttons
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.maps.hexes import HexIndex
from game.rulesets.derek.corrections import CorrectResult
from game.rulesets.derek.edits import Edit, JudgeDesign, SetTreasury, TransferPoints
from game.rulesets.derek.empire import Empire, Ship
from game.rulesets.derek.match_edits import Advance, EndCampaign, Retire, SetOptions, SetPlayer
from game.rulesets.derek.ruleset import Derek
from game.rulesets.derek.sheet import build_sheet
from game.rulesets.derek.ship_edits import AddShips
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import View


def _list_correctable_battles(view: View) -> list[CorrectableBattle]:
    """Return the recent battles in the referee's `view`, oldest first."""
    return [
        CorrectableBattle(
            f"turn {battle.turn}",
            build_sheet(battle),
            battle.results,
            partial(CorrectResult, battle.turn, battle.hex_index),
        )
        for battle in view.recent_battles
    ]


class RefereeConsole:
    """Paints the referee's controls. `hex_index` is the inspected hex, if any."""

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex | None) -> None:
        self._host = host
        self._view = view
        self._inspected_hex = hex_index

    def _build_form_button(
        self, label: str, create_form: Callable[..., Dialog], *form_args: object, error_message: str = ""
    ) -> Button:
        return build_form_button(
            self._host, self._view, label, create_form, *form_args, error_message=error_message
        )

    def _build_edit_button(self, label: str, edit: Edit, tooltip: str = "") -> Button:
        return build_edit_button(self._host, self._view, label, edit, tooltip)

    def paint_empires(self, column: Column) -> None:
        """Paint each empire's standing, its controls and its designs that await approval."""
        view = self._view
        finish_warning = "Their orders so far stand. They pay what upkeep they can, and stand off."
        for seat in range(len(view.names)):
            empires.paint_victory_progress(view, column, seat)
            if seat in view.eliminated_seats:
                continue
            paint_seat_controls(self._host, view, column, seat, Advance((seat,)), SetPlayer, finish_warning)
            retire_warning = (
                "Its ships and yards vanish and its systems become unclaimed. "
                "Transfer first whatever should stay."
            )
            treasury_buttons = build_treasury_buttons(self._host, view, seat, SetTreasury, TransferPoints)
            retire_button = build_retire_button(self._host, view, Retire(seat), retire_warning)
            column.add_buttons([*treasury_buttons, retire_button], 28)
            for design_id in view.empires[seat].unapproved:
                design = view.empires[seat].designs[design_id]
                column.add_note(
                    f"Asks to build {design.name}: {design.stats_text}. {format_battle_stats(design)}",
                    theme.WARN,
                )
                column.add_buttons(
                    [
                        self._build_edit_button(label, JudgeDesign(seat, design_id, is_approved))
                        for label, is_approved in (("Approve", True), ("Turn down", False))
                    ],
                    28,
                )
            column.add_gap(8)
        column.add_buttons([build_finish_all_button(self._host, view, Advance, finish_warning)])
        column.add_buttons(
            [self._build_form_button("Add a late joiner…", forms.AddEmpireForm, self._inspected_hex)]
        )

    def paint_system(self, column: Column) -> None:
        """Paint the controls for the inspected hex's owner, yield, ships and builds."""
        view = self._view
        hex_index = self._inspected_hex
        if hex_index is None:
            column.add_note(
                "Click a system to see and change its owner, yield, ships and builds.", style=theme.BODY
            )
            return
        owner = view.owners.get(hex_index)
        yield_text = f"yields {view.yields[hex_index]:,}" if hex_index in view.yields else "not surveyed"
        column.add_title(
            view.get_hex_name(hex_index),
            f"{'Unclaimed' if owner is None else view.names[owner]} · {yield_text}",
        )
        no_star_error = "There is no star here." if hex_index not in view.starmap.systems else ""
        no_owner_error = "It has no owner." if owner is None else ""
        column.add_buttons(
            [
                self._build_form_button("Owner…", forms.OwnerForm, hex_index, error_message=no_star_error),
                self._build_form_button("Yield…", forms.YieldForm, hex_index, error_message=no_star_error),
            ]
        )
        column.add_buttons(
            [
                self._build_form_button(
                    "Add ships…",
                    AddShipsForm,
                    hex_index,
                    attrgetter("catalog"),
                    AddShips,
                    error_message=no_star_error,
                ),
                self._build_form_button(
                    "Add a build…", forms.AddBuildForm, hex_index, error_message=no_owner_error
                ),
            ]
        )
        for empire in view.empires:
            for fleet in (fleet for fleet in empire.fleets if fleet.hex_index == hex_index):
                destination_text = f", bound for {view.get_hex_name(fleet.route[-1])}" if fleet.route else ""
                self._paint_ships(column, empire, fleet.name + destination_text, fleet.ships, hex_index)
            if hex_index in empire.mothballs:
                self._paint_ships(column, empire, "In mothballs", empire.mothballs[hex_index], hex_index)
            for build, rect in column.iter_visible_rows(
                (build for build in empire.builds if build.hex_index == hex_index), 44, 4
            ):
                name = f"Building {empire.designs[build.design].name}"
                controls.paint_card(
                    column.ui,
                    rect,
                    name,
                    self._build_form_button("", forms.BuildDueTurnForm, empire, build).action,
                )
                controls.paint_title_and_detail(column.ui, rect, name, f"Due on turn {build.due}")

    def _paint_ships(
        self, column: Column, empire: Empire, title: str, ships: list[Ship], hex_index: HexIndex
    ) -> None:
        ui = column.ui
        rect = column.allocate_row(34, 2).move(0, 4)
        ui.draw_emblem(empire.seat, rect.x + 8, rect.centery, 14)
        ui.draw_text(title, rect.x + 22, rect.centery, theme.STRONG, max_width=rect.w - 130)
        transfer_button = self._build_form_button(
            "Move or give…", forms.TransferShipsForm, empire.seat, ships, hex_index
        )
        controls.paint_button(
            ui, rect.move_to(x=rect.right - 102, w=102).inflate(0, -10), transfer_button, theme.SMALL
        )
        column.add_gap(4)
        for ship, row in column.iter_visible_rows(ships, 28, 2):
            design = empire.get_design(ship)
            controls.paint_card(
                ui,
                row,
                ship.name,
                self._build_form_button("", forms.ShipConditionForm, empire, ship, hex_index).action,
                design.stats_text,
            )
            detail_width = ui.draw_text(
                f"{design.name} · {empire.get_remaining_hull(ship)} / {design.hull}",
                row.right - 10,
                row.centery,
                theme.SMALL,
                theme.MUTED,
                "right",
                170,
            )
            ui.draw_text(
                ship.name, row.x + 10, row.centery, theme.TextStyle(13), max_width=row.w - detail_width - 28
            )

    def paint_campaign(self, column: Column) -> None:
        """Paint the campaign controls, and a button to correct each recent battle's result."""
        view = self._view
        if view.phase is not Phase.OVER:
            victory_rule = "The most systems win, then the most income"
            paint_campaign_controls(
                self._host, view, column, Derek(), SetOptions, EndCampaign(), victory_rule
            )
        paint_correctable_battles(self._host, view, column, _list_correctable_battles(view))
