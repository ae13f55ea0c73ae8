"""Fitting an order to the corrected timeline, keeping its valid part."""

from bisect import bisect_left
from collections.abc import Callable

from msgspec.structs import replace

from game.campaign.orders import get_validation_error
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.assault import Bombard, Invade
from game.rulesets.wild_empires.commands import Order
from game.rulesets.wild_empires.economy import BuildFighters, BuildShips, RaiseTroops, Repair, Scrap
from game.rulesets.wild_empires.movement import LoadTroops, Move
from game.rulesets.wild_empires.view import SeatView


def _find_largest_valid_order(
    view: SeatView, max_quantity: int, create_order: Callable[[int], Order]
) -> Order:
    """Return the valid order with the largest quantity up to `max_quantity`, or else that with quantity 1."""
    if not get_validation_error(view, full_order := create_order(max_quantity)):
        return full_order
    valid_count = bisect_left(
        range(1, max_quantity),
        True,
        key=lambda quantity: bool(get_validation_error(view, create_order(quantity))),
    )
    return create_order(max(1, valid_count))


def _select_ships_at(view: SeatView, ship_ids: tuple[int, ...], hex_index: HexIndex) -> tuple[int, ...]:
    """Return those of `ship_ids` that are at `hex_index`. Raise UserError if there is none."""
    present_ids = {ship.id for ship in view.own_empire.list_ships_at(hex_index)}
    require(
        present_ids.intersection(ship_ids),
        f"You no longer have those ships at {view.get_hex_name(hex_index)}.",
    )
    return tuple(ship_id for ship_id in ship_ids if ship_id in present_ids)


def _adapt_bombardment(view: SeatView, order: Bombard) -> Bombard:
    """Return `order` for the ships that can still bombard, with losses limited to what each has."""
    empire = view.own_empire
    ships = {
        ship.id: ship
        for ship in empire.list_ships_at(order.hex_index)
        if empire.get_design(ship).armed or ship.fighters
    }
    losses = {
        ship_id: (
            min(hull_lost, empire.get_remaining_hull(ships[ship_id])),
            min(fighters_lost, ships[ship_id].fighters),
        )
        for ship_id, (hull_lost, fighters_lost) in order.losses.items()
        if ship_id in ships
    }
    return replace(order, ships=tuple(ship_id for ship_id in order.ships if ship_id in ships), losses=losses)


def adapt_order(original_view: SeatView, original: Order, view: SeatView, order: Order) -> Order:
    """Return `order`, the translation of `original`, limited to what the corrected `view` allows.

    Moving and loading apply only to the ships that are in the sector where the order was given.
    """
    if isinstance(original, Move | LoadTroops) and isinstance(order, Move | LoadTroops):
        hex_index = original_view.own_empire.get_ships(original.ships)[0].hex_index
        order = replace(order, ships=_select_ships_at(view, order.ships, hex_index))
    match order:
        case Move(ship_ids, route):
            return _find_largest_valid_order(view, len(route), lambda length: Move(ship_ids, route[:length]))
        case LoadTroops(ship_ids, troops):
            sign = 1 if troops > 0 else -1
            return _find_largest_valid_order(
                view, abs(troops), lambda count: LoadTroops(ship_ids, sign * count)
            )
        case Bombard():
            return _adapt_bombardment(view, order)
        case (
            Invade(target, quantity)
            | RaiseTroops(target, quantity)
            | Repair(target, quantity)
            | BuildFighters(target, quantity)
            | BuildShips(target, quantity)
        ):
            return _find_largest_valid_order(view, quantity, lambda count: type(order)(target, count))
        case Scrap(ship_ids):
            require(ship_ids, "You no longer have those ships.")
            valid_ids = tuple(
                ship_id for ship_id in ship_ids if not get_validation_error(view, Scrap((ship_id,)))
            )
            return Scrap(valid_ids or ship_ids)
    return order
