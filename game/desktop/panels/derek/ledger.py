"""The Ledger tab, and the status values in the top bar."""

from functools import partial
from itertools import groupby
from typing import get_args

from game.desktop.game_screen.panels import StatusValue
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.rulesets.derek.economy import UPKEEP_PERCENT
from game.rulesets.derek.empire import Account
from game.rulesets.derek.forecast import find_first_shortfall
from game.rulesets.derek.state import Phase


def _group_entries_by_account(panel_state: PlayerPanelState) -> list[tuple[str, int, list[tuple[str, int]]]]:
    """Return each account's name, total and (label, amount) lines, in the order of `Account`."""
    account_order = get_args(Account)
    entries = sorted(panel_state.own_empire.ledger, key=lambda entry: account_order.index(entry.account))
    lines_by_account = [
        (account, [(entry.label, entry.amount) for entry in group])
        for account, group in groupby(entries, lambda entry: entry.account)
    ]
    return [(account, sum(amount for _, amount in lines), lines) for account, lines in lines_by_account]


def _build_opening_balance_rows(panel_state: PlayerPanelState) -> list[tuple[str, str]]:
    if panel_state.view.phase is Phase.SET_UP:
        return [
            ("Budget", f"{panel_state.view.options.budget:,}"),
            ("Ships", f"{-panel_state.own_empire.sum_ship_costs(panel_state.own_empire.list_ships()):+,}"),
        ]
    return [("Brought forward", f"{panel_state.own_empire.brought_forward:,}")]


def build_status_values(panel_state: PlayerPanelState) -> list[StatusValue]:
    """Return the treasury, income and next upkeep, each with a breakdown as its tooltip."""
    view = panel_state.view
    own_empire = panel_state.own_empire
    show_ledger = partial(panel_state.host.show_tab, "Ledger")
    treasury_rows = [
        *_build_opening_balance_rows(panel_state),
        *((account, f"{total:+,}") for account, total, _ in _group_entries_by_account(panel_state)),
    ]
    income_rows = [
        (view.get_hex_name(hex_index), f"{view.yields[hex_index]:,}")
        for hex_index in view.list_owned_systems(own_empire.seat)
    ]
    status_values = [
        StatusValue(
            "Treasury",
            f"{own_empire.treasury:,}",
            [*treasury_rows, ("Treasury", f"{own_empire.treasury:,}")],
            show_ledger,
        ),
        StatusValue(
            "Income",
            f"{view.income:+,}",
            [*income_rows, ("Each economic phase", f"{view.income:,}")],
            show_ledger,
        ),
    ]
    if next_forecast := next((forecast for forecast in panel_state.get_forecast() if forecast.upkeep), None):
        upkeep_rows = [
            (fleet.name, f"{own_empire.sum_ship_costs(fleet.ships):,}") for fleet in own_empire.fleets
        ]
        if launched_cost := next_forecast.fleet_cost - own_empire.sum_ship_costs(
            own_empire.list_active_ships()
        ):
            upkeep_rows.append(("From the yards", f"{launched_cost:,}"))
        if arrears := sum(ship.arrears for ship in own_empire.list_active_ships()):
            upkeep_rows.append(("Arrears, paid in full", f"{arrears:,}"))
        upkeep_rows.append(
            (
                f"{UPKEEP_PERCENT}% of {next_forecast.fleet_cost:,} on turn {next_forecast.turn}",
                f"{next_forecast.upkeep:,}",
            )
        )
        status_values.append(
            StatusValue(
                "Upkeep",
                f"-{next_forecast.upkeep:,}",
                upkeep_rows,
                show_ledger,
                "bad" if next_forecast.balance < 0 else "plain",
            )
        )
    else:
        status_values.append(StatusValue("Upkeep", "0", "No upkeep falls due.", show_ledger))
    return status_values


def paint_ledger_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the treasury forecast, and the ledger entries since the last economic phase."""
    ui = column.ui
    view = panel_state.view
    forecasts = panel_state.get_forecast()
    column.add_heading("Forecast, if nothing changes")
    if shortfall := find_first_shortfall(forecasts):
        column.add_banner(f"Upkeep falls {-shortfall.balance:,} short on turn {shortfall.turn}", "warn")
    forecast_rows = [
        (
            str(forecast.turn),
            f"{forecast.income:+,}" if forecast.income else "in hand",
            f"{-forecast.upkeep:,}",
            f"{forecast.balance:,}",
        )
        for forecast in forecasts
    ]
    for cells, rect in column.iter_visible_rows(
        [("Turn", "Income", "Upkeep", "Balance"), *forecast_rows] if forecast_rows else [], 22, 0
    ):
        is_header = cells[0] == "Turn"
        for index, (text, cell) in enumerate(zip(cells, controls.split_rect(rect, 4), strict=True)):
            is_balance = index == 3
            if is_header:
                style = theme.SMALL
                color = theme.MUTED
            else:
                style = theme.STRONG if is_balance else theme.BODY
                color = theme.BAD if is_balance and text.startswith("-") else theme.TEXT
            if index == 0:
                ui.draw_text(text, cell.x, cell.centery, style, color, "left")
            else:
                ui.draw_text(text, cell.right, cell.centery, style, color, "right")
    column.add_gap(6)
    if not forecast_rows:
        column.add_note("The war ends before the next economic phase.")
    if any(fleet.hex_index not in panel_state.supply_lines for fleet in panel_state.own_empire.fleets):
        column.add_note(
            "This counts every fleet as in supply. One that is still cut off can pay only from its cargo."
        )
    column.add_gap(10)
    last_economic_turn = view.turn - (view.turn - 1) % view.options.economic_interval
    column.add_heading(
        "Set-up" if view.phase is Phase.SET_UP else f"Since the economic phase of turn {last_economic_turn}"
    )
    for label, value in _build_opening_balance_rows(panel_state):
        column.add_value_row(label, value, theme.STRONG)
    for account, total, lines in _group_entries_by_account(panel_state):
        column.add_value_row(account, f"{total:+,}", theme.STRONG, theme.GOOD if total > 0 else theme.TEXT)
        for label, amount in lines:
            column.add_value_row(f"   {label}", f"{amount:+,}", theme.SMALL, theme.MUTED)
    column.add_separator()
    column.add_value_row("Treasury", f"{panel_state.own_empire.treasury:,}", theme.HEADING)
    if total_cargo := sum(ship.cargo for ship in panel_state.own_empire.list_ships()):
        column.add_value_row("In cargo holds", f"{total_cargo:,}")
