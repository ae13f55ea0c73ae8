"""The alerts that a player should check before ending a phase, most severe first."""

from collections.abc import Iterator
from functools import partial

from game.desktop.game_screen.panels import Alert
from game.desktop.panels.derek import stores
from game.desktop.panels.derek.empires import EmpiresDialog
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.rulesets.derek.contacts import list_undeclared_hexes
from game.rulesets.derek.economy import compute_upkeep
from game.rulesets.derek.empire import Fleet
from game.rulesets.derek.forecast import find_first_shortfall, has_next_economic_phase
from game.rulesets.derek.state import Phase
from game.text import format_count, format_list


def _show_contact(panel_state: PlayerPanelState, hex_index: int) -> None:
    panel_state.host.show_tab("Contacts")
    panel_state.host.focus_hex(hex_index)


def generate_alerts(panel_state: PlayerPanelState) -> Iterator[Alert]:
    """Yield the current phase's alerts. There are none if the seat is not pending or upkeep is due."""
    view = panel_state.view
    own_empire = panel_state.own_empire
    show_tab = panel_state.host.show_tab
    if own_empire.seat not in view.pending_seats or own_empire.upkeep_due:
        return
    if view.phase is Phase.DECLARATION:
        for hex_index in list_undeclared_hexes(view):
            yield Alert(
                f"Declare at {view.get_hex_name(hex_index)}",
                "Engage, stand off or withdraw",
                "warn",
                partial(_show_contact, panel_state, hex_index),
            )
        return
    if view.phase is Phase.MOVEMENT:
        yield from _generate_movement_alerts(panel_state)
    if view.phase is Phase.SET_UP and not own_empire.fleets:
        yield Alert("You have no ships", "Without one you cannot explore", "bad", partial(show_tab, "Buy"))
    if view.phase is Phase.ECONOMIC and own_empire.mothballs:
        ship_count_text = format_count(sum(map(len, own_empire.mothballs.values())), "ship")
        yield Alert(
            f"{ship_count_text} in mothballs",
            "They can come out only in this phase",
            "plain",
            partial(panel_state.set_selection, None),
        )
    shortfall = find_first_shortfall(panel_state.get_forecast())
    if shortfall and (view.phase is not Phase.MOVEMENT or shortfall is panel_state.get_forecast()[0]):
        title = f"Upkeep is {-shortfall.balance:,} short on turn {shortfall.turn}"
        yield Alert(
            title, "Unless you take more systems or mothball ships", "warn", partial(show_tab, "Ledger")
        )


def _build_fleet_alert(
    panel_state: PlayerPanelState, fleet: Fleet, title: str, detail: str, is_severe: bool = False
) -> Alert:
    return Alert(
        f"{fleet.name} {title}",
        detail,
        "bad" if is_severe else "warn",
        partial(panel_state.focus_fleet, fleet),
    )


def _generate_movement_alerts(panel_state: PlayerPanelState) -> Iterator[Alert]:
    view = panel_state.view
    own_empire = panel_state.own_empire
    if view.turn == view.options.turn_limit:
        yield Alert(
            "This is the last turn",
            "The most systems win, then the most income",
            "bad",
            lambda: panel_state.host.open_dialog(EmpiresDialog(view)),
        )
    for fleet in own_empire.fleets:
        if fleet.hex_index not in own_empire.supply:
            upkeep = compute_upkeep(own_empire.sum_ship_costs(fleet.ships))
            upkeep_text = f"Upkeep of {upkeep:,} falls due on turn {view.next_economic_turn}"
            detail = (
                f"{upkeep_text}; it carries {fleet.cargo:,}"
                if has_next_economic_phase(view)
                else "It cannot repair"
            )
            yield _build_fleet_alert(panel_state, fleet, "is out of supply", detail, is_severe=True)
    idle_fleets = panel_state.list_idle_fleets()
    for fleet in idle_fleets:
        if panel_state.is_withdrawing(fleet):
            yield _build_fleet_alert(
                panel_state, fleet, "must withdraw", "Pick its jump, or one is picked for it"
            )
    for fleet in own_empire.fleets:
        if any(ship.damage or ship.spent for ship in fleet.ships):
            repair_and_rearm_buttons = stores.build_stores_buttons(panel_state, fleet, fleet.ships)[:2]
            available_actions = [
                button.label.lower() for button in repair_and_rearm_buttons if not button.error_message
            ]
            if available_actions:
                yield _build_fleet_alert(
                    panel_state, fleet, f"can {format_list(available_actions)}", "Before it moves"
                )
    holding_fleets = [fleet for fleet in idle_fleets if not panel_state.is_withdrawing(fleet)]
    if len(holding_fleets) == 1:
        yield _build_fleet_alert(
            panel_state,
            holding_fleets[0],
            "has no orders",
            f"It will hold at {view.get_hex_name(holding_fleets[0].hex_index)}",
        )
    elif holding_fleets:
        yield Alert(
            f"{len(holding_fleets)} fleets have no orders",
            "They will hold. Click, or press N, for the next",
            "warn",
            partial(select_next_idle_fleet, panel_state),
        )


def select_next_idle_fleet(panel_state: PlayerPanelState) -> None:
    """Select the next idle fleet after the last selected fleet, even if that one now has orders."""
    idle_fleet_ids = {fleet.id for fleet in panel_state.list_idle_fleets()}
    fleet_ids = [fleet.id for fleet in panel_state.own_empire.fleets]
    start_index = (
        fleet_ids.index(panel_state.last_selected_fleet_id) + 1
        if panel_state.last_selected_fleet_id in fleet_ids
        else 0
    )
    if next_fleet_id := next(
        (
            fleet_id
            for fleet_id in fleet_ids[start_index:] + fleet_ids[:start_index]
            if fleet_id in idle_fleet_ids
        ),
        None,
    ):
        panel_state.focus_fleet(panel_state.own_empire.get_fleet(next_fleet_id))
