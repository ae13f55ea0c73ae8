"""The AI's forward bases, which link to systems that the lanes reach only by a detour or not at all."""

from collections.abc import Iterator

from game.campaign.orders import get_validation_error
from game.maps.hexes import HexIndex
from game.rulesets.derek.ai.situation import Situation
from game.rulesets.derek.commands import Order
from game.rulesets.derek.movement import Move
from game.rulesets.derek.yards import OrderBuild

# A system justifies a base if it is at least this many jumps by lane from every owned system.
_MIN_DETOUR_JUMPS = 6


def _iter_deployment_sites(situation: Situation) -> Iterator[tuple[HexIndex, HexIndex]]:
    """Yield each pair of an owned system and a useful empty hex within one jump of it."""
    view, lanes = situation.view, situation.lanes
    owned_systems = view.list_owned_systems(view.own_empire.seat)
    jump_counts = lanes.compute_jump_counts(owned_systems)
    for system in owned_systems:
        for site in lanes.grid.list_hexes_within(system, lanes.jump_range):
            # The empire's own mothballed base is reactivated rather than replaced.
            is_free = site not in lanes.adjacency and view.mothballed_bases.get(site) != view.own_empire.seat
            if is_free and any(
                jump_counts.get(neighbor, _MIN_DETOUR_JUMPS) >= _MIN_DETOUR_JUMPS
                for neighbor in lanes.get_neighbors(site)
            ):
                yield system, site


def generate_build_orders(situation: Situation) -> Iterator[Order]:
    """Yield an order for one base, if there is a site for it and none is undeployed or on order."""
    view, own_empire = situation.view, situation.own_empire
    base_design_ids = [
        design_id
        for design_id in own_empire.catalog
        if own_empire.designs[design_id].base and own_empire.designs[design_id].ftl
    ]
    if (
        not (view.options.forward_bases and base_design_ids)
        or situation.remaining_turns < 3 * view.options.economic_interval
    ):
        return
    available_design_ids = [
        *(ship.design for ship in own_empire.list_active_ships() if not ship.deployed),
        *(build.design for build in own_empire.builds),
    ]
    if not any(own_empire.designs[design_id].base for design_id in available_design_ids):
        orders = (OrderBuild(base_design_ids[0], system) for system, _ in _iter_deployment_sites(situation))
        if order := next((order for order in orders if not get_validation_error(view, order)), None):
            yield order


def generate_deploy_orders(situation: Situation) -> Iterator[Order]:
    """Yield at most one move of a base toward a site. A base with no site moves like any other ship."""
    view, own_empire = situation.view, situation.own_empire
    for ship, hex_index, fleet in own_empire.iter_ship_locations() if view.options.forward_bases else ():
        if fleet and not fleet.route and own_empire.get_design(ship).base and own_empire.can_jump(ship):
            for system, site in sorted(
                _iter_deployment_sites(situation), key=lambda pair: pair[0] != hex_index
            ):
                route = view.lanes.find_route(hex_index, system)
                next_hex = route[0] if route else site
                order = Move(fleet.id, (next_hex,), frozenset({ship.id}))
                if route is not None and not get_validation_error(view, order):
                    yield order
                    return
