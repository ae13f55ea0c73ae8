"""The setup scene's selector for the ship designs that every empire can build."""

from functools import partial
from pathlib import Path
from typing import Any

from pygame import Rect

from game.desktop.app import App
from game.desktop.scenes.ship_lists import LibraryDialog, ShipListPreviewDialog, ShipPickerContext
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.ruleset import Ruleset
from game.ships.roster import DEFAULT_ROSTER_CONFIG, Roster, RosterConfig, SupportsRosterImport
from game.text import format_count


class RosterPicker:
    """Holds the selected roster. The attribute `rules` is a copy of the ruleset that uses it."""

    def __init__(self, app: App, rules: Ruleset[Any, Any]) -> None:
        assert isinstance(rules, SupportsRosterImport)
        self._app, self._base_rules = app, rules
        self._picker_context = ShipPickerContext(
            app.profile, app.open_dialog, app.show_toast, self._build_accept_buttons, rules.needs_mass
        )
        self._set_roster_config(DEFAULT_ROSTER_CONFIG)

    def _set_roster_config(self, roster_config: RosterConfig) -> None:
        self.rules = self._base_rules.copy_with_roster(roster_config)
        self._roster_config = roster_config

    def _build_accept_buttons(self, roster: Roster) -> list[Button]:
        apply_roster = partial(
            self._set_roster_config, RosterConfig(tuple(roster), self._roster_config.keep_starters)
        )
        return [Button("Use for every empire", apply_roster, kind="primary")]

    def handle_file_drop(self, path: Path) -> None:
        """Open a preview of the ship list at `path`."""
        self._app.open_dialog(ShipListPreviewDialog(self._picker_context, path))

    def paint_controls(self, column: Column, options: Any) -> None:
        """Add the roster buttons, and any warnings about the roster under `options`."""
        ui, roster = column.ui, self._roster_config.roster
        column.add_heading("Ships")
        rect = column.allocate_row(30, 4)
        label = f"{format_count(len(roster), 'design')} of your own" if roster else "Starter designs"
        tooltip = (
            "Use a ship list or the library for every empire. Each player can also import their own later"
        )
        library_button = Button(
            label, lambda: self._app.open_dialog(LibraryDialog(self._picker_context)), tooltip=tooltip
        )
        button_width = rect.w - 30 if roster else rect.w
        controls.paint_button(ui, rect.move_to(w=button_width), library_button, name="Ships")
        if roster:
            reset_button = Button(
                "Use the starter designs",
                partial(self._set_roster_config, DEFAULT_ROSTER_CONFIG),
                tooltip="Go back to the starters",
            )
            controls.paint_icon_button(ui, Rect(rect.right - 26, rect.y + 2, 26, 26), "close", reset_button)
            controls.paint_toggle(
                ui,
                column.allocate_row(24, 4),
                "Offer the starters as well",
                self._roster_config.keep_starters,
                lambda keep_starters: self._set_roster_config(RosterConfig(roster, keep_starters)),
            )
            for warning in self.rules.list_roster_warnings(options):
                column.add_note(warning, theme.WARN)
