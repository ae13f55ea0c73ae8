"""Grouping ships for planning, and converting each ship's next hex into fleet orders."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from game.maps.hexes import HexIndex
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Empire, Fleet, Ship
from game.rulesets.derek.fleets import Regroup
from game.rulesets.derek.movement import Move, list_retreat_hexes
from game.rulesets.derek.view import SeatView


class Squadron(NamedTuple):
    """Ships in one hex that have no route and the same possible `destinations`."""

    hex_index: HexIndex
    ships: list[Ship]
    destinations: list[HexIndex]


def list_squadrons(view: SeatView) -> list[Squadron]:
    """Return the ships that can jump and have no route, grouped by hex and by mandatory withdrawal."""
    groups: dict[tuple[HexIndex, bool], list[Ship]] = {}
    for fleet in view.own_empire.fleets:
        if not fleet.route and view.lanes.get_neighbors(fleet.hex_index):
            for ship in filter(view.own_empire.can_jump, fleet.ships):
                groups.setdefault((fleet.hex_index, ship.must_withdraw), []).append(ship)
    return [
        Squadron(
            hex_index,
            ships,
            list_retreat_hexes(view, hex_index)
            if must_withdraw
            else [hex_index, *view.lanes.get_neighbors(hex_index)],
        )
        for (hex_index, must_withdraw), ships in groups.items()
    ]


def generate_fleet_orders(own_empire: Empire, next_hex_by_ship: Mapping[int, HexIndex]) -> Iterator[Order]:
    """Yield the orders that send each ship id in `next_hex_by_ship` to its hex.

    Ships with the same origin and destination join the largest of their fleets, so that they share its cargo.
    """
    groups: dict[tuple[HexIndex, HexIndex], dict[int, Fleet]] = {}
    for fleet in own_empire.fleets:
        for ship in fleet.ships:
            if ship.id in next_hex_by_ship:
                groups.setdefault((fleet.hex_index, next_hex_by_ship[ship.id]), {})[ship.id] = fleet
    # Moving groups come first, smallest first. The last group of a fleet keeps the fleet's name.
    for (hex_index, stop), fleet_by_ship in sorted(
        groups.items(), key=lambda item: (item[0][0] == item[0][1], len(item[1]))
    ):
        target_fleet = max(fleet_by_ship.values(), key=lambda fleet: len(fleet.ships))
        joining_ids = tuple(ship_id for ship_id, fleet in fleet_by_ship.items() if fleet is not target_fleet)
        if joining_ids:
            yield Regroup(joining_ids, target_fleet.id)
        if stop != hex_index:
            yield Move(target_fleet.id, (stop,), frozenset(fleet_by_ship))
