"""Reminders of the assaults that a player can still make in this phase."""

from collections.abc import Iterator, Sequence
from functools import partial

from game.desktop.game_screen.panels import Alert
from game.desktop.panels.wild_empires.panel_state import PlayerPanelState
from game.desktop.widgets.dialog import MessageDialog
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import assault, invasion
from game.rulesets.wild_empires.assault import Invade
from game.rulesets.wild_empires.commands import FinishStep
from game.rulesets.wild_empires.empire import count_troops
from game.text import format_count


def generate_assault_reminders(panel_state: PlayerPanelState) -> Iterator[Alert]:
    """Yield alerts for the planets that still need an assault order or that a landing would capture."""
    view = panel_state.view
    winning_invasions = assault.list_winning_invasions(panel_state.view)
    for hex_index in dict.fromkeys((*assault.list_undecided_sieges(view), *winning_invasions)):
        planet_name = view.get_hex_name(hex_index)
        show_planet = partial(panel_state.select_and_focus_hex, hex_index)
        if assault.can_bombard(view, hex_index):
            yield Alert(f"{planet_name} can be attacked", "Bombard it, or land", "warn", show_planet)
        elif hex_index in winning_invasions:
            yield Alert(f"{planet_name} can be taken", "Invade before you end assaults", "warn", show_planet)
        elif hex_index != panel_state.selected_hex:
            yield Alert(f"{planet_name} can be attacked", "Too few troops to take it", "plain", show_planet)


def confirm_end_of_assaults(panel_state: PlayerPanelState, planet_hexes: Sequence[HexIndex]) -> None:
    """Ask before skipping the winning invasions of `planet_hexes`, and offer the first of them."""
    view = panel_state.view
    invasions = [
        Invade(hex_index, count_troops(panel_state.own_empire.list_ships_at(hex_index)))
        for hex_index in planet_hexes
    ]
    lines = [
        f"Your {format_count(order.troops, 'troop')} would take {view.get_hex_name(order.hex_index)} now: "
        f"it takes {invasion.compute_required_troops(view, order.hex_index):,}."
        for order in invasions
    ]
    end_button = panel_state.build_order_button("End anyway", FinishStep())
    invade_button = panel_state.build_order_button(
        f"Invade {view.get_hex_name(planet_hexes[0])}", invasions[0]
    )
    panel_state.host.open_dialog(
        MessageDialog(
            "End assaults without invading?",
            "\n".join(lines),
            end_button._replace(kind="danger"),
            invade_button._replace(kind="primary"),
        )
    )
