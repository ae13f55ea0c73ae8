"""The `rush` baseline: buy the cheapest ships that can claim, and send each to the nearest unowned system."""

from collections.abc import Iterator

from game.campaign.orders import get_validation_error
from game.rulesets.derek.ai import construction, upkeep
from game.rulesets.derek.ai.dispatch import generate_fleet_orders, list_squadrons
from game.rulesets.derek.ai.situation import Situation
from game.rulesets.derek.commands import Order
from game.rulesets.derek.contacts import Declare, list_undeclared_hexes
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.setup import SellAll
from game.rulesets.derek.ships import get_remaining_ship_quota
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.rulesets.derek.yards import OrderBuild


def _list_purchases(view: SeatView) -> list[int]:
    if (design_id := construction.find_picket_design(view)) is None:
        return []
    return [design_id] * min(
        view.own_empire.treasury // view.own_empire.designs[design_id].cost, get_remaining_ship_quota(view)
    )


def _generate_setup_orders(situation: Situation) -> Iterator[Order]:
    if situation.own_empire.list_ships():
        yield SellAll()
    yield from construction.generate_purchase_orders(situation.view, _list_purchases(situation.view))


def _generate_build_orders(situation: Situation) -> Iterator[Order]:
    view, jumps_to_frontier = situation.view, situation.jumps_to_frontier
    # Prefer unthreatened yards, then those nearest to the frontier.
    yards = sorted(
        construction.list_uncontested_yards(view),
        key=lambda yard: (yard in situation.threats, jumps_to_frontier.get(yard, 0)),
    )
    for purchase_index, design_id in enumerate(_list_purchases(view) if yards else ()):
        yield OrderBuild(design_id, yards[purchase_index % min(len(yards), 3)])


def _generate_move_orders(situation: Situation) -> Iterator[Order]:
    """Assign one ship to each unowned system, nearest first, and repeat while ships remain."""
    view = situation.view
    next_hex_by_ship = {}
    squadrons = list_squadrons(view)
    jumps_to_frontier = situation.jumps_to_frontier
    trips = sorted(
        (jumps, hex_index, stop, squadron_index)
        for squadron_index, squadron in enumerate(squadrons)
        for stop in squadron.destinations
        for hex_index, jumps in view.lanes.list_nearby_stops(stop)
        if jumps_to_frontier.get(hex_index) == 0
    )
    while trips := [trip for trip in trips if squadrons[trip[3]].ships]:
        assigned_hexes = set()
        for _, hex_index, stop, squadron_index in trips:
            if hex_index not in assigned_hexes and squadrons[squadron_index].ships:
                assigned_hexes.add(hex_index)
                next_hex_by_ship[squadrons[squadron_index].ships.pop().id] = stop
    for squadron in squadrons:  # ships with no unowned system nearby, as in a very large empire
        next_hex_by_ship |= {
            ship.id: min(squadron.destinations, key=lambda stop: jumps_to_frontier.get(stop, 0))
            for ship in squadron.ships
        }
    return generate_fleet_orders(view.own_empire, next_hex_by_ship)


def _generate_declarations(situation: Situation) -> Iterator[Order]:
    for hex_index in list_undeclared_hexes(situation.view):
        engage_order = Declare(hex_index, Declaration.ENGAGE)
        yield (
            Declare(hex_index, Declaration.STAND_OFF)
            if get_validation_error(situation.view, engage_order)
            else engage_order
        )


ORDER_GENERATORS = {
    Phase.SET_UP: (_generate_setup_orders,),
    Phase.ECONOMIC: (
        upkeep.generate_upkeep_orders,
        upkeep.generate_reactivation_orders,
        _generate_build_orders,
    ),
    Phase.MOVEMENT: (upkeep.generate_resupply_orders, _generate_move_orders),
    Phase.DECLARATION: (_generate_declarations,),
}
