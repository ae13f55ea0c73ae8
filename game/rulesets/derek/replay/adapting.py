"""Fitting an order to the corrected timeline, keeping its valid part."""

from msgspec.structs import replace

from game.campaign.orders import get_validation_error
from game.campaign.replay.id_map import MISSING_ID
from game.errors import require
from game.rulesets.derek.commands import Order
from game.rulesets.derek.economy import PayUpkeep, list_upkeep_bills, suggest_unpaid_ships
from game.rulesets.derek.resupply import Rearm, Repair
from game.rulesets.derek.view import SeatView


def _adapt_upkeep(view: SeatView, order: PayUpkeep) -> PayUpkeep:
    """Return `order` with the same ships unpaid, plus the most expensive ones if funds are insufficient."""
    unpaid_ids = order.unpaid & {ship.id for bill in list_upkeep_bills(view) for ship in bill.ships}
    if get_validation_error(view, PayUpkeep(unpaid_ids)):
        unpaid_ids |= suggest_unpaid_ships(
            view,
            lambda ship: float("inf") if ship.id in unpaid_ids else view.own_empire.get_design(ship).cost,
        )
    return PayUpkeep(unpaid_ids)


def adapt_order(view: SeatView, original: Order, translated: Order) -> Order:
    """Return `translated` limited to what `view` allows. Raise UserError if it has lost all its ships."""
    # An empty `Move.ships` means the whole fleet, so it must not stand for ships that are gone.
    has_lost_ships = getattr(original, "ships", None) and not getattr(translated, "ships", None)
    has_lost_fleet = getattr(translated, "fleet", None) == MISSING_ID
    require(not has_lost_ships and not has_lost_fleet, "You no longer have those ships.")
    ships_by_id = {ship.id: ship for ship in view.own_empire.list_ships()}
    match translated:
        case PayUpkeep():
            return _adapt_upkeep(view, translated)
        case Repair(boxes=boxes):
            return replace(
                translated,
                boxes={ship_id: min(boxes[ship_id], ships_by_id[ship_id].damage) for ship_id in boxes},
            )
        case Rearm(bought=bought):
            limited_purchases = {
                ship_id: {
                    kind: min(count, ships_by_id[ship_id].spent.get(kind, 0))
                    for kind, count in counts.items()
                }
                for ship_id, counts in bought.items()
            }
            return replace(translated, bought=limited_purchases)
    return translated
