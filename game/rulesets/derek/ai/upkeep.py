"""The AI's upkeep, reactivation, repair, rearming and cargo orders."""

from collections.abc import Iterator

from game.campaign.orders import get_validation_error
from game.rulesets.derek.ai.construction import compute_sustainable_points
from game.rulesets.derek.ai.estimate import estimate_ship_power
from game.rulesets.derek.ai.situation import Situation
from game.rulesets.derek.commands import Order
from game.rulesets.derek.control import can_claim
from game.rulesets.derek.economy import (
    PayArrears,
    PayUpkeep,
    Reactivate,
    compute_upkeep,
    list_upkeep_bills,
    suggest_unpaid_ships,
)
from game.rulesets.derek.empire import Ship
from game.rulesets.derek.resupply import Rearm, Repair, SetCargo

# Higher than the utility of any other ship, because routes and supply lines depend on an active base.
_DEPLOYED_BASE_UTILITY = 100


def _compute_ship_utility(situation: Situation, ship: Ship) -> float:
    """Return the utility of `ship` per point of its cost, or 0 if it is not worth its upkeep."""
    own_empire = situation.own_empire
    design = situation.own_empire.get_design(ship)
    if ship.deployed:
        return _DEPLOYED_BASE_UTILITY
    if not design.ftl:
        return 0.3 if design.armed else 0
    claim_utility = 50 / design.cost if can_claim(own_empire, [ship], situation.view.options) else 0
    cargo_utility = 0.5 if design.cargo else 0
    return estimate_ship_power(own_empire, ship) / design.cost + claim_utility + cargo_utility


def generate_upkeep_orders(situation: Situation) -> Iterator[Order]:
    """Yield any upkeep payment that is due, paying for the most useful ships first."""
    view = situation.view
    if view.own_empire.upkeep_due:
        owing_ships = [ship for bill in list_upkeep_bills(view) for ship in bill.ships]
        useless_ids = {ship.id for ship in owing_ships if not _compute_ship_utility(situation, ship)}
        unaffordable_ids = suggest_unpaid_ships(view, lambda ship: -_compute_ship_utility(situation, ship))
        yield PayUpkeep(frozenset(unaffordable_ids | useless_ids))


def generate_reactivation_orders(situation: Situation) -> Iterator[Order]:
    """Yield orders for the useful mothballed ships that the empire can afford and maintain."""
    own_empire = situation.own_empire
    sustainable_points = compute_sustainable_points(situation)
    for ships in list(own_empire.mothballs.values()):
        selected_ships: list[Ship] = []
        for ship in ships:
            candidates = [*selected_ships, ship]
            arrears = sum(candidate.arrears for candidate in candidates)
            price = compute_upkeep(own_empire.sum_ship_costs(candidates)) + arrears
            is_sustainable = ship.deployed or own_empire.get_design(ship).cost <= sustainable_points
            if (
                _compute_ship_utility(situation, ship) > 0.3
                and price <= own_empire.treasury
                and is_sustainable
            ):
                selected_ships.append(ship)
                sustainable_points -= own_empire.get_design(ship).cost
        order = Reactivate(tuple(ship.id for ship in selected_ships))
        if selected_ships and not get_validation_error(situation.view, order):
            yield order


def generate_resupply_orders(situation: Situation) -> Iterator[Order]:
    """Yield every valid arrears, rearming, repair and cargo order: these cost far less than new ships."""
    view, own_empire = situation.view, situation.own_empire
    for fleet in own_empire.fleets:
        for ship in fleet.ships:
            orders: list[Order] = []
            if ship.arrears:
                orders.append(PayArrears(fleet.id, (ship.id,)))
            if ship.spent:
                orders.append(Rearm(fleet.id, {ship.id: dict(ship.spent)}))
            if ship.damage:
                orders.append(Repair(fleet.id, {ship.id: ship.damage}))
            target_cargo = min(own_empire.get_cargo_capacity(ship), ship.cargo + own_empire.treasury)
            if ship.cargo < target_cargo and situation.rival_seats:
                orders.append(SetCargo(fleet.id, {ship.id: target_cargo}))
            yield from (order for order in orders if not get_validation_error(view, order))
