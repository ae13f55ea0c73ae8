"""Opening a campaign's battles, and playing them on the battle board."""

from functools import partial

from game.battle.orders import BattleOrder
from game.battle.resolution import AcceptResult, AutoResolveAll, LeaveBoard, PlayOnBoard
from game.battle.sheet import BattleView
from game.battle.state import Battle
from game.desktop.game_screen.panels import Alert, PanelHost
from game.desktop.panels.battle.mode_dialog import BattleModeDialog
from game.desktop.panels.battle.panels import BattlePanels
from game.desktop.panels.battle.preview import BoardResultPreviewDialog
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.events import PUBLIC, Viewer
from game.errors import capture_error_message
from game.maps.hexes import HexIndex


class CampaignBattlePanels(BattlePanels):
    """The battle panels for the campaign's battle at `hex_index`."""

    def __init__(self, host: PanelHost, view: BattleView, hex_index: HexIndex) -> None:
        self.log_battle_hex = self._battle_hex = hex_index
        super().__init__(host, view)

    def get_battle(self, view: BattleView) -> Battle:
        return view.boards[self._battle_hex]

    def wrap_order(self, order: BattleOrder) -> PlayOnBoard:
        return PlayOnBoard(self._battle_hex, order)

    def update_view(self, view: BattleView) -> None:
        if self._battle_hex in view.boards:
            super().update_view(view)
        else:
            self.host.switch_viewer(self.host.viewer, self._battle_hex)

    def get_turn_label(self) -> str:
        return f"{self.view.get_hex_name(self._battle_hex)}, round {self.battle.round}"

    def get_map_buttons(self) -> list[Button]:
        leave_command = LeaveBoard(self._battle_hex)
        error_message = capture_error_message(lambda: leave_command.validate_command(self.view))
        tooltip = "Until every ship has moved once, the battle can be settled another way"
        clear_button = Button(
            "Clear the board", partial(self.host.submit_command, leave_command), kind="danger"
        )
        confirmation = MessageDialog("Choose again?", "The moves made so far are dropped.", clear_button)
        has_moved = any(ship.came_from is not None for ship in self.battle.ships)
        buttons = list(super().get_map_buttons())
        if not error_message:
            action = partial(self.host.open_dialog, confirmation) if has_moved else clear_button.action
            buttons.append(Button("Choose again", action, tooltip=tooltip))
        buttons.append(
            Button("Star map", partial(self.host.switch_viewer, PUBLIC), tooltip="The battle waits as it is")
        )
        return buttons

    def build_post_battle_button(self) -> Button:
        create_preview = partial(
            BoardResultPreviewDialog, self.host, self.view, AcceptResult(self._battle_hex)
        )
        return Button("Carry the result over", lambda: self.host.open_dialog(create_preview()))


def create_battle_panels(host: PanelHost, view: BattleView) -> CampaignBattlePanels | None:
    """Return panels if `host.subject_hex` has a battle on the board between exactly the viewer's seats."""
    hex_index = host.subject_hex
    if hex_index in view.boards and host.viewer.seats == view.get_sheet(hex_index).seats:
        return CampaignBattlePanels(host, view, hex_index)
    return None


def open_battle(host: PanelHost, view: BattleView, hex_index: HexIndex) -> None:
    """Switch to the combatants of the battle at `hex_index`, or ask them how to resolve it.

    Only the referee may open a battle between computer players.
    """
    combatant_seats = view.unresolved_battles[hex_index]
    if not host.viewer.referee and set(combatant_seats) <= view.computers.keys():
        host.show_toast("The computers settle their own battles, and keep their fleets secret.")
    elif host.viewer.seats == combatant_seats and hex_index not in view.boards:
        host.open_dialog(BattleModeDialog(host, view, view.get_sheet(hex_index)))
    else:
        host.switch_viewer(Viewer(combatant_seats), hex_index)


def build_auto_resolve_alerts(host: PanelHost, view: BattleView) -> list[Alert]:
    """Return an alert that auto-resolves all of a solo player's battles, if there are any."""
    battle_hexes = AutoResolveAll().list_battle_hexes(view, host.viewer)
    title = "Auto-resolve " + (
        f"your {len(battle_hexes)} battles" if len(battle_hexes) > 1 else "your battle"
    )
    auto_resolve = partial(host.submit_command, AutoResolveAll())
    return (
        [Alert(title, "In one click, which cannot be undone", "plain", auto_resolve)] if battle_hexes else []
    )
