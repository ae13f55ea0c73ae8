"""The `random` baseline: randomly chosen valid orders."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from game.campaign.orders import get_validation_error
from game.engine.dice import derive_seed
from game.errors import UserError, require
from game.rulesets.derek.commands import Order
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.economy import (
    PayArrears,
    PayUpkeep,
    Reactivate,
    list_upkeep_bills,
    suggest_unpaid_ships,
)
from game.rulesets.derek.empire import Declaration, Fleet, Ship
from game.rulesets.derek.fleets import Regroup
from game.rulesets.derek.movement import Move, list_destinations, plan_route
from game.rulesets.derek.order_execution import Batch, Finish, get_default_order
from game.rulesets.derek.resupply import Rearm, Repair, SetCargo
from game.rulesets.derek.setup import SellAll, SetStartingShips, SuggestFleet
from game.rulesets.derek.ships import Mothball, Scuttle
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.rulesets.derek.yards import CancelBuild, OrderBuild

# Functions that create a random order, with their selection weights.
type OrderFactories = Mapping[Callable[[Random, SeatView], Order], float]
# The probability, for each order, of giving the default order, which leads to finishing the phase.
FINISH_PROBABILITY = 0.15


def choose_item[Item](rng: Random, items: Iterable[Item]) -> Item:
    """Return a uniformly random item of `items`. Raise UserError if there is none."""
    choices = list(items)
    require(choices, "There is nothing to give that order to.")
    return choices[int(rng.random() * len(choices))]


def _choose_ship_ids(rng: Random, ships: Sequence[Ship], max_count: int = 3) -> tuple[int, ...]:
    return tuple(
        dict.fromkeys(choose_item(rng, ships).id for _ in range(1 + choose_item(rng, range(max_count))))
    )


def _choose_count(rng: Random, max_count: int) -> int:
    return choose_item(rng, range(max_count + 1))


def _choose_fleet(rng: Random, view: SeatView, predicate: Callable[[Ship], object] = bool) -> Fleet:
    return choose_item(rng, (fleet for fleet in view.own_empire.fleets if any(map(predicate, fleet.ships))))


def _create_regroup_order(rng: Random, view: SeatView) -> Order:
    fleet = _choose_fleet(rng, view)
    other_fleet_ids = [
        other_fleet.id
        for other_fleet in view.own_empire.fleets
        if other_fleet.hex_index == fleet.hex_index and other_fleet is not fleet
    ]
    return Regroup(_choose_ship_ids(rng, fleet.ships), choose_item(rng, [None, *other_fleet_ids]))


def _create_move_order(rng: Random, view: SeatView) -> Order:
    fleet = _choose_fleet(rng, view)
    ship_ids = frozenset(_choose_ship_ids(rng, fleet.ships) if rng.random() < 0.2 else ())
    ships = Move(fleet.id, (), ship_ids).list_moving_ships(view)
    rival_hexes = [hex_index for hex_index in view.presence if view.list_rivals_at(hex_index)]
    rival_hexes += [hex_index for hex_index, owner in view.owners.items() if owner != view.own_empire.seat]
    destinations = choose_item(
        rng, (rival_hexes, list(view.starmap.systems), list_destinations(view, fleet.hex_index, ships))
    )
    route = (
        plan_route(view, fleet.hex_index, ships, choose_item(rng, destinations))
        if rng.random() < 0.95
        else []
    )
    return Move(fleet.id, tuple(route), ship_ids)


def _create_cargo_order(rng: Random, view: SeatView) -> Order:
    fleet = _choose_fleet(rng, view, view.own_empire.get_cargo_capacity)
    return SetCargo(
        fleet.id,
        {ship.id: _choose_count(rng, view.own_empire.get_cargo_capacity(ship)) for ship in fleet.ships},
    )


def _create_rearm_order(rng: Random, view: SeatView) -> Order:
    fleet = _choose_fleet(rng, view, lambda ship: ship.spent)
    bought = {
        ship.id: {kind: _choose_count(rng, spent_count) for kind, spent_count in ship.spent.items()}
        for ship in fleet.ships
    }
    return Rearm(fleet.id, bought)


def _create_repair_order(rng: Random, view: SeatView) -> Order:
    fleet = _choose_fleet(rng, view, lambda ship: ship.damage)
    return Repair(fleet.id, {ship.id: _choose_count(rng, ship.damage) for ship in fleet.ships})


def _create_upkeep_order(rng: Random, view: SeatView) -> Order:
    unpaid_ids = {ship.id for bill in list_upkeep_bills(view) for ship in bill.ships if rng.random() < 0.15}
    return PayUpkeep(frozenset(unpaid_ids | suggest_unpaid_ships(view)))


def _create_arrears_order(rng: Random, view: SeatView) -> Order:
    fleet = _choose_fleet(rng, view, lambda ship: ship.arrears)
    return PayArrears(fleet.id, _choose_ship_ids(rng, [ship for ship in fleet.ships if ship.arrears]))


def _create_build_order(rng: Random, view: SeatView) -> Order:
    return OrderBuild(
        choose_item(rng, view.own_empire.catalog),
        choose_item(rng, view.list_owned_systems(view.own_empire.seat)),
    )


def _create_declare_order(rng: Random, view: SeatView) -> Order:
    return Declare(choose_item(rng, view.own_empire.scans), rng.choices(list(Declaration), (3, 2, 1))[0])


_COMMON_FACTORIES: OrderFactories = {
    _create_regroup_order: 1,
    lambda rng, view: Mothball(_choose_ship_ids(rng, view.own_empire.list_active_ships(), 2)): 0.3,
    lambda rng, view: Scuttle(_choose_ship_ids(rng, view.own_empire.list_ships(), 1)): 0.1,
}
ORDER_FACTORIES: dict[Phase, OrderFactories] = {
    Phase.SET_UP: {
        **_COMMON_FACTORIES,
        lambda rng, view: SetStartingShips(
            choose_item(rng, view.own_empire.catalog), _choose_count(rng, 3)
        ): 10,
        lambda rng, view: SellAll(): 0.5,
        lambda rng, view: SuggestFleet(): 1,
        _create_cargo_order: 1,
    },
    Phase.ECONOMIC: {
        **_COMMON_FACTORIES,
        _create_upkeep_order: 10,
        _create_arrears_order: 2,
        _create_build_order: 8,
        _create_cargo_order: 1,
        lambda rng, view: Reactivate(
            _choose_ship_ids(rng, choose_item(rng, view.own_empire.mothballs.values()))
        ): 8,
        lambda rng, view: CancelBuild(choose_item(rng, view.own_empire.builds).id): 1,
    },
    Phase.MOVEMENT: {
        **_COMMON_FACTORIES,
        _create_move_order: 16,
        _create_cargo_order: 1,
        _create_rearm_order: 3,
        _create_repair_order: 3,
        _create_arrears_order: 1,
    },
    Phase.DECLARATION: {**_COMMON_FACTORIES, _create_declare_order: 30},
}


def create_random_order(rng: Random, view: SeatView, factories: OrderFactories) -> Order | None:
    """Return an unvalidated order from a weighted choice of `factories`, or None if it has no target."""
    try:
        return rng.choices(list(factories), list(factories.values()))[0](rng, view)
    except UserError:
        return None


def choose_valid_order(
    rng: Random, view: SeatView, factories: OrderFactories, finish_probability: float = FINISH_PROBABILITY
) -> Order:
    """Return a valid random order, or the default order with `finish_probability` or after 6 failures."""
    if rng.random() >= finish_probability:
        for _ in range(6):
            order = create_random_order(rng, view, factories)
            if order and not get_validation_error(view, order):
                return order
    return get_default_order(view)


def choose_random_command(view: SeatView) -> Batch:
    """Return a batch of random valid orders that ends with `Finish`."""
    rng = Random(derive_seed(view.own_empire.private_seed, "random", view.turn, view.phase))
    trial_view = view.copy_for_planning()
    orders = list[Order]()
    while not orders or not isinstance(orders[-1], Finish):
        orders.append(choose_valid_order(rng, trial_view, ORDER_FACTORIES[view.phase]))
        orders[-1].apply_command(trial_view)
    return Batch(tuple(orders))
