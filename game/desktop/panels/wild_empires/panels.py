"""Selection of the Wild Empires panels for a viewer."""

from game.desktop.game_screen.panels import PanelHost, Panels
from game.desktop.panels.battle.in_campaign import create_battle_panels
from game.desktop.panels.wild_empires.player import PlayerPanels
from game.desktop.panels.wild_empires.public import PublicPanels
from game.desktop.panels.wild_empires.referee import RefereePanels
from game.rulesets.wild_empires.view import SeatView, View


def create_panels(host: PanelHost, view: View) -> Panels:
    """Return the panels of an open battle, or else the referee's, a player's or the public panels."""
    if battle_panels := create_battle_panels(host, view):
        return battle_panels
    if host.viewer.referee:
        return RefereePanels(host, view)
    return PlayerPanels(host, view) if isinstance(view, SeatView) else PublicPanels(host, view)
