"""The `random` baseline player, which gives arbitrary valid orders."""

from collections.abc import Callable, Sequence
from random import Random

from game.campaign.orders import get_validation_error
from game.errors import UserError, require
from game.rulesets.wild_empires import economy, movement
from game.rulesets.wild_empires.assault import Bombard, Invade, SetPlan
from game.rulesets.wild_empires.commands import Order
from game.rulesets.wild_empires.empire import AssaultPlan, Ship, count_troops
from game.rulesets.wild_empires.setup import BuyFleet, BuyTroops, count_purchased_ships
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView

type OrderFactory = Callable[[Random, SeatView], Order]


def _choose_ships(rng: Random, view: SeatView) -> list[Ship]:
    require(view.own_empire.ships, "There are no ships to give that order to.")
    ships = view.own_empire.list_ships_at(rng.choice(view.own_empire.ships).hex_index)
    return ships if rng.random() < 0.7 else rng.sample(ships, rng.randint(1, len(ships)))


def _get_ship_ids(ships: Sequence[Ship]) -> tuple[int, ...]:
    return tuple(ship.id for ship in ships)


def _create_move_order(rng: Random, view: SeatView) -> Order:
    ships = _choose_ships(rng, view)
    predecessors = movement.build_predecessor_map(view, ships[0].hex_index)
    destination = rng.choice(list(predecessors)[:12])
    return movement.Move(_get_ship_ids(ships), tuple(movement.reconstruct_route(predecessors, destination)))


def _create_load_order(rng: Random, view: SeatView) -> Order:
    ships = _choose_ships(rng, view)
    require(view.is_own_planet(ships[0].hex_index), "There are no troops to load.")
    return movement.LoadTroops(_get_ship_ids(ships), rng.randint(*movement.compute_load_range(view, ships)))


def _create_bombard_order(rng: Random, view: SeatView) -> Order:
    ships = _choose_ships(rng, view)
    return Bombard(
        ships[0].hex_index, _get_ship_ids([ship for ship in ships if view.own_empire.get_design(ship).armed])
    )


def _create_invade_order(rng: Random, view: SeatView) -> Order:
    hex_index = _choose_ships(rng, view)[0].hex_index
    return Invade(hex_index, rng.randint(0, count_troops(view.own_empire.list_ships_at(hex_index))))


def _create_scrap_order(rng: Random, view: SeatView) -> Order:
    """Return a scrap order that is empty, and so invalid, 90% of the time, to keep scrapping rare."""
    ship = _choose_ships(rng, view)[0]
    return economy.Scrap((ship.id,) if rng.random() < 0.1 else ())


def _create_buy_order(rng: Random, view: SeatView) -> Order:
    return BuyFleet(
        dict(count_purchased_ships(view.own_empire))
        | {rng.choice(view.own_empire.catalogue): rng.randrange(6)}
    )


ORDER_FACTORIES: dict[Step, list[OrderFactory]] = {
    Step.SET_UP: [_create_buy_order, _create_buy_order, lambda rng, view: BuyTroops(rng.randrange(500))],
    Step.ORDERS: [
        _create_move_order,
        _create_move_order,
        _create_load_order,
        lambda rng, view: SetPlan(rng.choice(list(view.classes)), rng.choice([None, *AssaultPlan])),
    ],
    Step.ASSAULTS: [_create_bombard_order, _create_bombard_order, _create_invade_order],
    Step.ECONOMICS: [
        lambda rng, view: economy.BuildShips(rng.choice(view.own_empire.catalogue)),
        lambda rng, view: economy.RaiseTroops(rng.choice(list(view.classes)), rng.randrange(250)),
        lambda rng, view: economy.Repair(_choose_ships(rng, view)[0].id, rng.randrange(6)),
        lambda rng, view: economy.BuildFighters(_choose_ships(rng, view)[0].id, rng.randrange(6)),
        _create_scrap_order,
        lambda rng, view: economy.SetBase(rng.choice(view.starts[view.own_empire.seat])),
        _create_load_order,
    ],
}


def choose_random_order(rng: Random, view: SeatView, factories: Sequence[OrderFactory]) -> Order | None:
    """Return a valid order from a random one of `factories`, or None after five failed attempts."""
    for _ in range(5):
        try:
            order = rng.choice(factories)(rng, view)
            if not get_validation_error(view, order):
                return order
        except UserError:
            continue
    return None
