"""A computer player's purchases at set-up and in each economics phase."""

from collections.abc import Iterator

from game.campaign.orders import get_validation_error
from game.rulesets.wild_empires import economy
from game.rulesets.wild_empires.ai.situation import Situation
from game.rulesets.wild_empires.commands import Order, count_free_ship_slots
from game.rulesets.wild_empires.economy import BuildShips, RaiseTroops, SetBase
from game.rulesets.wild_empires.empire import count_troops
from game.rulesets.wild_empires.setup import select_warship_designs, suggest_fleet

# The troop spaces and spare troops that take priority over new warships.
_MIN_TROOP_SPACES = 600
_MIN_SPARE_TROOPS = 700
_FLEET_POINTS_PER_ESCORT = 2500


def generate_setup_orders(situation: Situation) -> Iterator[Order]:
    """Yield the purchase of the level's starting fleet, if that order is valid."""
    order = suggest_fleet(
        situation.view, situation.level.target_troop_spaces, situation.level.warship_design_count
    )
    if not get_validation_error(situation.view, order):
        yield order


def _choose_next_warship(situation: Situation) -> int | None:
    """Return the design key to save for: an escort if one is due, or else the largest affordable warship.

    A design is affordable if the treasury plus `saving_turns` of income would pay for it.
    """
    view, own_empire = situation.view, situation.own_empire
    budget = 8 * (own_empire.treasury + situation.level.saving_turns * view.compute_income(own_empire.seat))
    design_keys = select_warship_designs(own_empire, budget, 1)
    if not design_keys:
        return None
    escort_count = sum(ship.design in design_keys[1:] for ship in own_empire.ships)
    fleet_points = own_empire.sum_costs(own_empire.ships)
    needs_escort = escort_count * _FLEET_POINTS_PER_ESCORT < fleet_points - _FLEET_POINTS_PER_ESCORT
    return design_keys[-1] if needs_escort else design_keys[0]


def _generate_build_order(situation: Situation, design_key: int, max_count: int) -> Iterator[Order]:
    own_empire = situation.own_empire
    affordable_count = own_empire.treasury // own_empire.designs[design_key].cost
    order = BuildShips(design_key, min(max_count, affordable_count, count_free_ship_slots(situation.view)))
    if not get_validation_error(situation.view, order):
        yield order


def _generate_repair_orders(situation: Situation) -> Iterator[Order]:
    view, own_empire = situation.view, situation.own_empire
    docked_ships = [ship for ship in own_empire.ships if view.is_own_planet(ship.hex_index)]
    for ship in sorted(docked_ships, key=lambda ship: own_empire.get_design(ship).cost):
        yield from economy.generate_repair_and_rearm_orders(view, ship)


def generate_economics_orders(situation: Situation) -> Iterator[Order]:
    """Yield orders by priority: a base, a transport, troops, repairs, then warships.

    Apply each order to `situation.view` before requesting the next.
    """
    view, own_empire = situation.view, situation.own_empire
    if base_candidates := economy.list_base_candidates(view):
        yield SetBase(base_candidates[0])
    ftl_ships = [ship for ship in own_empire.ships if own_empire.get_design(ship).ftl]
    transport_keys = [
        key for key in own_empire.catalogue if own_empire.designs[key].troops and own_empire.designs[key].ftl
    ]
    needs_transport = (
        transport_keys
        and own_empire.count_troop_spaces(ftl_ships)
        < max(_MIN_TROOP_SPACES, situation.level.target_troop_spaces // 2)
        and economy.get_base_hex(view) is not None
    )
    if needs_transport:
        transport_key = max(
            transport_keys, key=lambda key: own_empire.designs[key].troops / own_empire.designs[key].cost
        )
        yield from _generate_build_order(situation, transport_key, 1)
    planet_hexes = view.list_planets(own_empire.seat)
    spare_troops = count_troops(ftl_ships) + sum(
        max(0, view.get_garrison(hex_index) - 100) for hex_index in planet_hexes
    )
    for hex_index in sorted(
        planet_hexes,
        key=lambda hex_index: -own_empire.count_troop_spaces(own_empire.list_ships_at(hex_index)),
    ):
        max_troops = min(
            economy.compute_remaining_output(view, hex_index, "troops"),
            economy.compute_free_troop_capacity(view, hex_index),
            own_empire.treasury,
        )
        # Without a base, no ships can be built, so a large treasury goes to troops.
        troop_count = (
            max_troops
            if economy.get_base_hex(view) is None and own_empire.treasury > 600
            else min(max_troops, _MIN_SPARE_TROOPS - spare_troops)
        )
        if troop_count > 0:
            spare_troops += troop_count
            yield RaiseTroops(hex_index, troop_count)
    yield from _generate_repair_orders(situation)
    is_saving_for_transport = (
        needs_transport and own_empire.count_troop_spaces(own_empire.ships) < _MIN_TROOP_SPACES
    )
    if not is_saving_for_transport and (warship_key := _choose_next_warship(situation)) is not None:
        yield from _generate_build_order(situation, warship_key, count_free_ship_slots(view))
