"""The Upkeep tab, where the player chooses which ships go unpaid."""

from functools import partial

from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.panels.derek.ship import format_ship_detail
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.rulesets.derek.economy import (
    PayUpkeep,
    get_available_funds,
    list_upkeep_bills,
    suggest_unpaid_ships,
)
from game.text import format_count


def get_unpaid_ship_ids(panel_state: PlayerPanelState) -> frozenset[int]:
    """Return the ids of the ships that the player chose not to pay, or the suggested ids by default."""
    if panel_state.unpaid_ship_ids is None:
        return frozenset(suggest_unpaid_ships(panel_state.view))
    return frozenset(
        ship.id
        for bill in list_upkeep_bills(panel_state.view)
        for ship in bill.ships
        if ship.id in panel_state.unpaid_ship_ids
    )


def compute_total_due(panel_state: PlayerPanelState) -> int:
    """Return the total of all upkeep bills in points, excluding the unpaid ships."""
    unpaid_ship_ids = get_unpaid_ship_ids(panel_state)
    return sum(
        bill.compute_amount_due(panel_state.view, unpaid_ship_ids)
        for bill in list_upkeep_bills(panel_state.view)
    )


def build_pay_button(panel_state: PlayerPanelState) -> Button:
    """Return the button that pays upkeep, labeled with the total and the number of unpaid ships."""
    unpaid_ship_ids = get_unpaid_ship_ids(panel_state)
    unpaid_verb = "mothball" if panel_state.view.options.unpaid_ships == "mothball" else "leave"
    label = (
        f"Pay {compute_total_due(panel_state):,}, {unpaid_verb} {format_count(len(unpaid_ship_ids), 'ship')}"
        if unpaid_ship_ids
        else f"Pay {compute_total_due(panel_state):,} upkeep"
    )
    return panel_state.build_order_button(label, PayUpkeep(unpaid_ship_ids))


def paint_upkeep_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint each upkeep bill, with a checkbox for each of its ships."""
    ui = column.ui
    view = panel_state.view
    unpaid_ship_ids = get_unpaid_ship_ids(panel_state)
    unpaid_outcome = (
        "is mothballed where it is" if view.options.unpaid_ships == "mothball" else "falls into arrears"
    )
    column.add_title("Upkeep")
    column.add_gap(-4)
    column.add_note(f"15% of the cost of the ticked ships. An unticked ship {unpaid_outcome}.")
    for bill in list_upkeep_bills(view):
        amount_due = bill.compute_amount_due(view, unpaid_ship_ids)
        available_funds = get_available_funds(view, bill.unsupplied_fleet)
        if bill.unsupplied_fleet:
            column.add_heading("Out of supply, from the cargo of", name=bill.unsupplied_fleet.name)
        else:
            column.add_heading("From the treasury")
        balance_text = (
            f"{available_funds - amount_due:,} left"
            if amount_due <= available_funds
            else f"{amount_due - available_funds:,} short"
        )
        column.add_banner(
            f"{amount_due:,} due of {available_funds:,}  ·  {balance_text}",
            "good" if amount_due <= available_funds else "bad",
        )
        hex_by_ship_id = {
            ship.id: fleet.hex_index for fleet in panel_state.own_empire.fleets for ship in fleet.ships
        }
        for ship, rect in column.iter_visible_rows(
            sorted(bill.ships, key=lambda ship: -panel_state.own_empire.get_design(ship).cost), 44, 4
        ):
            controls.paint_card(
                ui,
                rect,
                ship.name,
                partial(setattr, panel_state, "unpaid_ship_ids", set(unpaid_ship_ids ^ {ship.id})),
            )
            controls.paint_checkbox(ui, rect.x + 18, rect.centery, ship.id not in unpaid_ship_ids)
            detail, color = format_ship_detail(panel_state.own_empire, ship)
            controls.paint_title_and_detail(
                ui, rect, ship.name, f"{detail} · {view.get_hex_name(hex_by_ship_id[ship.id])}", 36, 56, color
            )
            ui.draw_text(
                f"{panel_state.own_empire.get_design(ship).cost:,}",
                rect.right - 12,
                rect.centery,
                theme.BODY,
                theme.MUTED,
                "right",
            )
