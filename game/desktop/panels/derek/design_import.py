"""Import of a player's designs, or a whole starting fleet, from a ship list or the library."""

from functools import partial
from pathlib import Path

from game.campaign.orders import get_validation_error, validate_phase
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.scenes.ship_lists import LibraryDialog, ShipListPreviewDialog
from game.desktop.widgets.controls import Button
from game.errors import capture_error_message
from game.rulesets.derek.catalog import ImportDesigns, assign_unique_design_names, needs_approval
from game.rulesets.derek.commands import Order
from game.rulesets.derek.order_execution import Batch
from game.rulesets.derek.setup import BuyFleet
from game.rulesets.derek.state import Phase
from game.ships.roster import Roster


def _build_starting_fleet_button(
    panel_state: PlayerPanelState, roster: Roster, import_order: ImportDesigns
) -> Button:
    planning_view = panel_state.view.copy_for_planning()
    orders: list[Order] = []
    if not panel_state.get_validation_error(import_order):
        import_order.apply_command(planning_view)
        orders.append(import_order)
    design_ids = {
        planning_view.own_empire.designs[design_id]: design_id
        for design_id in planning_view.own_empire.catalog
    }
    entries = assign_unique_design_names(planning_view.own_empire, roster)
    orders.append(BuyFleet({design_ids[entry.design]: entry.quantity for entry in entries}))
    error_message = get_validation_error(planning_view, orders[-1])
    tooltip = "In place of the ships bought so far"
    submit = partial(panel_state.host.submit_command, Batch(tuple(orders)))
    return Button("Start with this fleet", submit, error_message, tooltip, "primary")


def _build_roster_buttons(panel_state: PlayerPanelState, roster: Roster) -> list[Button]:
    order = ImportDesigns(tuple(entry.design for entry in roster))
    view = panel_state.view
    if view.phase is not Phase.SET_UP:
        label = "Send to the referee" if needs_approval(view) else "Add, and announce to all"
        return [panel_state.build_order_button(label, order)._replace(kind="primary")]
    add_button = panel_state.build_order_button("Add the designs", order)
    if any(entry.quantity for entry in roster):
        return [add_button, _build_starting_fleet_button(panel_state, roster, order)]
    return [add_button._replace(kind="primary")]


def open_import_dialog(panel_state: PlayerPanelState, path: Path | None = None) -> None:
    """Open the ship list at `path`, or the library if it is None.

    Raises `UserError` if the player cannot give orders in this phase.
    """
    validate_phase(panel_state.view, Order())
    picker_context = panel_state.host.build_ship_picker_context()._replace(
        build_accept_buttons=partial(_build_roster_buttons, panel_state), needs_mass=True
    )
    panel_state.host.open_dialog(
        ShipListPreviewDialog(picker_context, path) if path else LibraryDialog(picker_context)
    )


def build_import_button(panel_state: PlayerPanelState) -> Button:
    """Return a button that opens the library, disabled if the player cannot give orders."""
    error_message = capture_error_message(lambda: validate_phase(panel_state.view, Order()))
    return Button(
        "Import…",
        partial(open_import_dialog, panel_state),
        error_message,
        "Designs from a ship list or the library",
    )
