"""The referee's tabs for all empires, the inspected hex and the campaign."""

from collections.abc import Callable

from game.desktop.panels.campaign import HexInspectorPanels
from game.desktop.panels.conquest import edit_forms, legend, production_forms
from game.desktop.panels.conquest.public import PublicPanels, Tabs
from game.desktop.panels.form import (
    build_finish_all_button,
    build_form_button,
    build_retire_button,
    paint_campaign_controls,
    paint_seat_controls,
)
from game.desktop.widgets import theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.maps.hexes import HexIndex
from game.rulesets.conquest import match_edits, production_edits
from game.rulesets.conquest.empire import Colony, Empire
from game.rulesets.conquest.ruleset import Conquest
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import View

_RETIRE_WARNING = (
    "Its ships and colonies vanish, and its corner is free for a late joiner. "
    "Transfer first whatever should stay."
)


class RefereePanels(HexInspectorPanels[View], PublicPanels):
    """The public panels, with every empire visible and editable."""

    inspector_tab = "Hex"

    def _build_form_button(
        self, label: str, create_form: Callable[..., Dialog], *form_args: object, error_message: str = ""
    ) -> Button:
        return build_form_button(
            self.host, self.view, label, create_form, *form_args, error_message=error_message
        )

    def paint_empires(self, column: Column) -> None:
        view = self.view
        if view.outcome:
            super().paint_empires(column)
            return
        for empire in view.empires:
            self.paint_standing(column, empire.seat)
            if empire.seat not in view.eliminated_seats:
                self._paint_empire_controls(column, empire)
        column.add_buttons(
            [build_finish_all_button(self.host, view, match_edits.Advance, "Their orders so far stand.")]
        )
        add_button = self._build_form_button(
            "Add a late joiner…",
            edit_forms.AddEmpireForm,
            self.inspected_hex,
            error_message="" if match_edits.find_free_corners(view) else match_edits.NO_CORNER_MESSAGE,
        )
        column.add_buttons([add_button])

    def _paint_empire_controls(self, column: Column, empire: Empire) -> None:
        view, seat = self.view, empire.seat
        research = view.parts.research
        paint_seat_controls(
            self.host, view, column, seat, match_edits.Advance((seat,)), match_edits.SetPlayer
        )
        buttons = [self._build_form_button("Research…", edit_forms.ResearchForm, seat)]
        if research.technologies and research.has_progress:
            buttons.append(self._build_form_button("Projects…", edit_forms.ProjectForm, seat))
        buttons.append(build_retire_button(self.host, view, match_edits.Retire(seat), _RETIRE_WARNING))
        column.add_buttons(buttons, 28)
        column.add_gap(8)

    def _paint_hex(self, column: Column) -> None:
        view, hex_index = self.view, self.inspected_hex
        if hex_index is None:
            column.add_note(
                "Click a hex to see and change its planets, colonies and ships.", style=theme.BODY
            )
            return
        column.add_title(view.get_hex_name(hex_index))
        for text, color in legend.build_card_lines(view, hex_index):
            column.add_note(text, color)
        if hex_index in view.systems:
            has_expeditions = view.options.economy == "expeditions"
            planets_form = edit_forms.SystemForm if has_expeditions else edit_forms.PlanetsForm
            column.add_buttons([self._build_form_button("Planets…", planets_form, hex_index)], 28)
        for site in view.get_planets_at(hex_index):
            label = f"The colony on {view.get_site_name(site)}…"
            column.add_buttons([self._build_form_button(label, edit_forms.ColonyForm, site)], 28)
        for seat in view.active_entries:
            column.add_heading("", name=view.names[seat])
            self._paint_ship_controls(column, view.empires[seat], hex_index)
            for colony in view.empires[seat].colonies:
                if colony.hex_index == hex_index:
                    self._paint_production_controls(column, colony)

    def _paint_ship_controls(self, column: Column, empire: Empire, hex_index: HexIndex) -> None:
        fleets = empire.list_fleets_at(hex_index)
        transfer_button = self._build_form_button(
            "Move or give…",
            edit_forms.TransferShipsForm,
            empire.seat,
            hex_index,
            error_message="" if fleets else "It has no ships here.",
        )
        ships_button = self._build_form_button("Ships…", edit_forms.ShipsForm, empire.seat, hex_index)
        column.add_buttons([ships_button, transfer_button], 28)
        for fleet in fleets:
            if fuel_text := self.view.parts.range_rule.format_fuel_status(empire, fleet):
                label = f"{fleet.name}: {fuel_text}…"
                column.add_buttons(
                    [self._build_form_button(label, edit_forms.FuelForm, empire.seat, fleet)], 28
                )

    def _paint_production_controls(self, column: Column, colony: Colony) -> None:
        build_button, site_name = self._build_form_button, self.view.get_site_name(colony.site)
        is_production = self.view.step is Step.PRODUCTION
        column.add_note(f"{site_name} has {colony.output:,} IP" if is_production else site_name, theme.TEXT)
        error_message = "" if is_production else production_edits.NO_POINTS_MESSAGE
        column.add_buttons(
            [
                build_button("IP…", production_forms.PointsForm, colony, error_message=error_message),
                build_button(
                    "Give IP…", production_forms.TransferPointsForm, colony, error_message=error_message
                ),
            ],
            28,
        )
        for yard_index, yard in enumerate(colony.yards):
            yard_label = f"Yard {yard_index + 1}, capacity {yard.capacity}…"
            column.add_buttons(
                [
                    build_button(yard_label, production_forms.YardForm, colony, yard_index),
                    build_button("Add a build…", production_forms.AddBuildForm, colony, yard_index),
                ],
                28,
            )
            for hull_index, hull in enumerate(yard.hulls):
                label = f"Building {hull.kind}, {hull.remaining_points} to go…"
                column.add_buttons(
                    [build_button(label, production_forms.ChangeBuildForm, colony, yard_index, hull_index)],
                    28,
                )
        if colony.yards:
            column.add_buttons(
                [build_button("Add a yard…", production_forms.YardForm, colony, len(colony.yards))], 28
            )

    def get_tabs(self) -> Tabs:
        tabs = super().get_tabs() | {"Empires": self.paint_empires}
        if not self.view.outcome:
            tabs[self.inspector_tab] = self._paint_hex
        return tabs

    def paint_console(self, column: Column) -> None:
        paint_campaign_controls(
            self.host,
            self.view,
            column,
            Conquest(),
            match_edits.SetOptions,
            match_edits.EndCampaign(),
            "The highest score wins",
        )
