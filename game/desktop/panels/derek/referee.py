"""The referee's panels."""

from collections.abc import Sequence
from functools import partial

from game.desktop.game_screen.panels import Alert
from game.desktop.panels.campaign import HexInspectorPanels
from game.desktop.panels.derek.console import RefereeConsole
from game.desktop.panels.derek.public import PublicPanels, Tabs
from game.desktop.widgets.column import Column
from game.maps.hexes import HexIndex
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import EndTurn
from game.rulesets.derek.view import View


class RefereePanels(HexInspectorPanels[View], PublicPanels):
    """Extends the public panels with all hidden information and the controls to edit it."""

    inspector_tab = "System"

    @property
    def _console(self) -> RefereeConsole:
        return RefereeConsole(self.host, self.view, self.inspected_hex)

    def get_tabs(self) -> Tabs:
        tabs = super().get_tabs()
        if self.view.outcome:
            return tabs
        return {
            **tabs,
            "Empires": self._console.paint_empires,
            self.inspector_tab: self._console.paint_system,
        }

    def paint_console(self, column: Column) -> None:
        self._console.paint_campaign(column)

    def get_alerts(self) -> Sequence[Alert]:
        view = self.view
        host = self.host
        alerts = [
            Alert(
                f"{view.names[empire.seat]} has a new design",
                "Approve it or turn it down",
                "warn",
                partial(host.show_tab, "Empires"),
            )
            for empire in view.empires
            if empire.unapproved and empire.seat not in view.eliminated_seats and not view.outcome
        ]
        if view.die_requests:
            alerts.append(
                Alert(
                    "Dice are wanted", "Roll them and type them in", "warn", self.get_primary_button().action
                )
            )
        elif view.phase is Phase.RESOLUTION and not any(
            contact.has_pending_battle for contact in view.contacts
        ):
            alerts.append(
                Alert(
                    "End the turn",
                    "Every contact is settled",
                    "good",
                    partial(host.submit_command, EndTurn()),
                )
            )
        return alerts

    def can_inspect(self, hex_index: HexIndex) -> bool:
        return hex_index in self.view.starmap.systems or any(
            marker.hex_index == hex_index for marker in self.build_dynamic_layer(None, False).markers
        )
