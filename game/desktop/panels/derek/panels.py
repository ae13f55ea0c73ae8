"""The panel factory of Derek's campaign."""

from game.desktop.game_screen.panels import PanelHost, Panels
from game.desktop.panels.battle.in_campaign import create_battle_panels
from game.desktop.panels.derek.player import PlayerPanels
from game.desktop.panels.derek.public import PublicPanels
from game.desktop.panels.derek.referee import RefereePanels
from game.rulesets.derek.view import SeatView, View


def create_panels(host: PanelHost, view: View) -> Panels:
    """Return the battle, referee, player or public panels, as appropriate for `host.viewer`."""
    if battle_panels := create_battle_panels(host, view):
        return battle_panels
    if host.viewer.referee:
        return RefereePanels(host, view)
    return PlayerPanels(host, view) if isinstance(view, SeatView) else PublicPanels(host, view)
