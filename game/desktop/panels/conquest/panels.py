"""The factory for Conquest's panels."""

from game.desktop.game_screen.panels import PanelHost, Panels
from game.desktop.panels.conquest.player import PlayerPanels
from game.desktop.panels.conquest.public import PublicPanels
from game.desktop.panels.conquest.referee import RefereePanels
from game.rulesets.conquest.view import SeatView, View


def create_panels(host: PanelHost, view: View) -> Panels:
    """Return the referee's, a player's or the public panels, according to the viewer of `host`."""
    if host.viewer.referee:
        return RefereePanels(host, view)
    return PlayerPanels(host, view) if isinstance(view, SeatView) else PublicPanels(host, view)
