"""The treasury over the coming economic phases, if nothing changes and everything is paid."""

from msgspec import Struct

from game.rulesets.derek.economy import compute_upkeep
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView, View
from game.rulesets.derek.yards import compute_due_turn, count_build_phases
from game.ships.designs import Design

MIN_FORECAST_PHASES = 3


class TreasuryForecast(Struct, frozen=True):
    """The predicted accounts of the economic phase on `turn`, in points."""

    turn: int
    income: int
    fleet_cost: int
    upkeep: int
    # Below zero, this is the shortfall.
    balance: int


def forecast_treasury(view: SeatView, purchase: Design | None = None) -> list[TreasuryForecast]:
    """Return a forecast for each economic phase until everything on order has paid upkeep once.

    `purchase` adds a build that has not been ordered yet.
    """
    own_empire, interval, income = view.own_empire, view.options.economic_interval, view.income
    active_ships = own_empire.list_active_ships()
    # (turn of launch, cost added); upkeep starts in the phase after.
    cost_changes = [(build.due, own_empire.designs[build.design].cost) for build in own_empire.builds]
    cost_changes += [
        (ship.refit.due, own_empire.designs[ship.refit.design].cost - own_empire.get_design(ship).cost)
        for ship in active_ships
        if ship.refit
    ]
    balance = own_empire.treasury
    arrears = sum(ship.arrears for ship in active_ships)
    current_cost = own_empire.sum_ship_costs(active_ships)
    if purchase:
        cost_changes.append(
            (compute_due_turn(view, count_build_phases(purchase.mass, view.options)), purchase.cost)
        )
        balance -= purchase.cost
    first_turn = view.turn if own_empire.upkeep_due else view.next_economic_turn
    min_last_turn = first_turn + (MIN_FORECAST_PHASES - 1) * interval
    last_turn = max([min_last_turn, *(due_turn + interval for due_turn, _ in cost_changes)])
    forecasts = []
    for turn in range(first_turn, min(last_turn, view.options.turn_limit or last_turn) + 1, interval):
        is_exempt = view.phase is Phase.SET_UP and turn == 1
        added_cost = sum(cost_change for due_turn, cost_change in cost_changes if due_turn < turn)
        fleet_cost = 0 if is_exempt else current_cost + added_cost
        income_received = 0 if own_empire.upkeep_due and turn == first_turn else income
        upkeep = compute_upkeep(fleet_cost) + arrears
        arrears = 0
        balance += income_received - upkeep
        forecasts.append(TreasuryForecast(turn, income_received, fleet_cost, upkeep, balance))
    return forecasts


def find_first_shortfall(forecasts: list[TreasuryForecast]) -> TreasuryForecast | None:
    """Return the first of `forecasts` with a negative balance, or None."""
    return next((forecast for forecast in forecasts if forecast.balance < 0), None)


def has_next_economic_phase(view: View) -> bool:
    """Return whether another economic phase occurs within the turn limit."""
    return not 0 < view.options.turn_limit < view.next_economic_turn
