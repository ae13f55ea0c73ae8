"""The referee's panels."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from game.desktop.game_screen.panels import Alert
from game.desktop.panels.campaign import HexInspectorPanels
from game.desktop.panels.corrections import (
    CorrectableBattle,
    paint_correctable_battles,
)
from game.desktop.panels.form import (
    build_edit_button,
    build_finish_all_button,
    build_form_button,
    build_retire_button,
    paint_campaign_controls,
    paint_seat_controls,
)
from game.desktop.panels.referee_forms import AddShipsForm, build_treasury_buttons
from game.desktop.panels.wild_empires import edit_forms as forms
from game.desktop.panels.wild_empires import legend
from game.desktop.panels.wild_empires.public import PublicPanels, Tabs, paint_standing
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.rulesets.wild_empires import edits, planets, reports, ship_edits
from game.rulesets.wild_empires.corrections import CorrectResult
from game.rulesets.wild_empires.empire import count_hull_boxes
from game.rulesets.wild_empires.ruleset import WildEmpires
from game.rulesets.wild_empires.view import View
from game.text import format_count


def _list_correctable_battles(view: View) -> list[CorrectableBattle]:
    battles = []
    for battle in view.recent_battles:
        suffix = ", last stand" if battle.sheet.last_stand else ""
        stage_text = f"turn {battle.turn}, phase {battle.phase}{suffix}"
        battles.append(
            CorrectableBattle(stage_text, battle.sheet, battle.results, partial(CorrectResult, battle.key))
        )
    return battles


class RefereePanels(HexInspectorPanels[View], PublicPanels):
    """The public panels, extended with every empire's secrets and the edit controls."""

    inspector_tab = "Sector"

    def paint_empires(self, column: Column) -> None:
        host, view = self.host, self.view
        for seat in range(len(view.names)):
            paint_standing(view, column, seat)
            if seat not in view.eliminated_seats and not view.outcome:
                self._paint_empire_controls(column, seat)
        if not view.outcome:
            finish_text = "Their orders so far stand."
            column.add_buttons([build_finish_all_button(host, view, edits.ForceFinishStep, finish_text)])
            column.add_buttons(
                [build_form_button(host, view, "Add a late joiner…", forms.AddEmpireForm, self.inspected_hex)]
            )

    def _paint_empire_controls(self, column: Column, seat: int) -> None:
        host, view = self.host, self.view
        paint_seat_controls(host, view, column, seat, edits.ForceFinishStep((seat,)), edits.SetPlayer)
        treasury_buttons = build_treasury_buttons(host, view, seat, edits.SetTreasury, edits.TransferPoints)
        retire_warning = (
            "Its ships vanish, and its planets become neutral. Transfer first whatever should stay."
        )
        retire_button = build_retire_button(host, view, edits.RetireEmpire(seat), retire_warning)
        column.add_buttons([*treasury_buttons, retire_button], 28)
        if design_keys := edits.list_custom_designs(view, seat):
            label = f"Check {format_count(len(design_keys), 'added design')}…"
            column.add_buttons([build_form_button(host, view, label, forms.DesignsForm, seat)], 28)
        column.add_gap(8)

    def _paint_sector(self, column: Column) -> None:
        ui = column.ui
        view = self.view
        hex_index = self.inspected_hex
        if hex_index is None:
            column.add_note("Click a sector to see and change its planet and ships.", style=theme.BODY)
            return
        column.add_title(
            view.get_hex_name(hex_index),
            " · ".join(text for text, _ in legend.build_planet_lines(view, hex_index)),
        )
        no_planet_error = "" if hex_index in view.classes else "There is no planet here."
        column.add_buttons(
            [
                build_form_button(
                    self.host,
                    self.view,
                    "Owner and troops…",
                    forms.PlanetForm,
                    hex_index,
                    error_message=no_planet_error,
                ),
                build_form_button(
                    self.host,
                    self.view,
                    "Add ships…",
                    AddShipsForm,
                    hex_index,
                    attrgetter("catalogue"),
                    ship_edits.AddShips,
                ),
            ]
        )
        if hex_index in view.classes:
            [other_class] = planets.PLANET_CLASSES.keys() - {view.classes[hex_index]}
            class_edit = edits.SetPlanetClass(hex_index, other_class)
            column.add_buttons(
                [build_edit_button(self.host, view, f"Make it class {other_class}", class_edit)]
            )
        for empire in view.empires:
            if ships := empire.list_ships_at(hex_index):
                column.add_heading("", format_count(len(ships), "ship"), view.names[empire.seat])
                label = "Move, give or remove…"
                column.add_buttons(
                    [build_form_button(self.host, view, label, forms.TransferShipsForm, empire, hex_index)],
                    28,
                )
            for ship, rect in column.iter_visible_rows(ships, 40, 3):
                design = empire.get_design(ship)
                controls.paint_card(
                    ui,
                    rect,
                    ship.name,
                    build_form_button(self.host, self.view, "", forms.ShipForm, empire, ship).action,
                    design.stats_text,
                )
                details = (
                    design.name,
                    f"hull {empire.get_remaining_hull(ship)} of {count_hull_boxes(design)}",
                    reports.format_ship_load(empire, ship),
                )
                controls.paint_title_and_detail(ui, rect, ship.name, " · ".join(filter(None, details)))

    def get_tabs(self) -> Tabs:
        return super().get_tabs() | ({} if self.view.outcome else {self.inspector_tab: self._paint_sector})

    def paint_console(self, column: Column) -> None:
        victory_rule = "The most planets win, then the most income"
        paint_campaign_controls(
            self.host, self.view, column, WildEmpires(), edits.SetOptions, edits.EndCampaign(), victory_rule
        )
        paint_correctable_battles(self.host, self.view, column, _list_correctable_battles(self.view))

    def get_alerts(self) -> Sequence[Alert]:
        button = self.build_end_battles_button()
        return (
            [] if button.error_message else [Alert("Go on", "Every battle is settled", "good", button.action)]
        )
