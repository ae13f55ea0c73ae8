"""The AI's moves. Hexes bid for ships, and the bid with the highest gain per point is served first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from game.maps.hexes import HexIndex
from game.rulesets.derek.ai.dispatch import Squadron, generate_fleet_orders, list_squadrons
from game.rulesets.derek.ai.estimate import estimate_ship_power
from game.rulesets.derek.ai.rivals import NO_THREAT
from game.rulesets.derek.ai.situation import HexValue, Situation
from game.rulesets.derek.commands import Order
from game.rulesets.derek.control import can_claim
from game.rulesets.derek.economy import compute_upkeep
from game.rulesets.derek.empire import Ship

# Added to the points of every detachment, so that the very cheapest ships do not outbid all others.
_DETACHMENT_OVERHEAD_POINTS = 22
# A system stops bidding when it has this many times the power that threatens it.
_SUFFICIENT_POWER_RATIO = 3.5
_MAX_JUMPS = 8


class _Unit(NamedTuple):
    """A ship with the values that bidding needs."""

    cost: int
    power: float
    can_claim: bool
    ship: Ship


@dataclass
class _ShipPool:
    """A squadron's unassigned ships, cheapest first."""

    squadron: Squadron
    unassigned_units: list[_Unit]


class _Bid(NamedTuple):
    gain_per_point: float
    # Each ship, with its next stop.
    assignments: list[tuple[_ShipPool, _Unit, HexIndex]]


class _MovementPlan:
    """Assigns a next hex to each ship that can move, in `next_hex_by_ship`."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._lanes = situation, situation.lanes
        view, own_empire = situation.view, situation.own_empire
        self.next_hex_by_ship: dict[int, HexIndex] = {}
        # The total power sent to or toward each hex. A hex with no ship assigned has no entry.
        self._assigned_power: dict[HexIndex, float] = {}
        self._pools: list[_ShipPool] = []
        self._pools_by_destination: dict[HexIndex, list[_ShipPool]] = {}
        # For each target hex, (jumps, random tie-break, stop) in order. See `Situation.shuffle_hexes`.
        self._approach_cache: dict[HexIndex, list[tuple[int, float, HexIndex]]] = {}
        self.squadrons = list_squadrons(view)
        for fleet in own_empire.fleets:
            for ship in fleet.ships:
                if not own_empire.can_jump(ship) or fleet.route:
                    self._add_assigned_power(
                        fleet.route[0] if own_empire.can_jump(ship) else fleet.hex_index,
                        estimate_ship_power(own_empire, ship),
                    )
        for squadron in self.squadrons:
            # The current hex sorts first and the rest are shuffled. Each stop takes one random draw.
            sort_keys = {stop: situation.random_float() for stop in squadron.destinations}
            sort_keys[squadron.hex_index] = 0
            squadron.destinations.sort(key=sort_keys.__getitem__)
        self._restrict_to_supplied_hexes()
        can_claim_by_design = {
            design_id: can_claim(own_empire, [Ship(0, "", design_id, 0, 0)], view.options)
            for design_id in own_empire.designs
        }
        for squadron in self.squadrons:
            if situation.random_float() >= situation.level.skip_probability:
                units = (
                    _Unit(
                        own_empire.get_design(ship).cost,
                        estimate_ship_power(own_empire, ship),
                        can_claim_by_design[ship.design],
                        ship,
                    )
                    for ship in squadron.ships
                )
                self._pools.append(pool := _ShipPool(squadron, sorted(units, key=lambda unit: unit.cost)))
                for stop in squadron.destinations:
                    stop_pools = self._pools_by_destination.setdefault(stop, [])
                    stop_pools.insert(0 if stop == squadron.hex_index else len(stop_pools), pool)

    def _restrict_to_supplied_hexes(self) -> None:
        """Shortly before upkeep, limit to supplied stops each squadron whose cargo cannot pay it."""
        situation, own_empire = self._situation, self._situation.own_empire
        if situation.moves_until_upkeep > (2 if situation.level.uses_lookahead else 1):
            return
        stops = {stop for squadron in self.squadrons for stop in squadron.destinations}
        if situation.moves_until_upkeep == 2:
            supplied_neighbors = situation.select_supplied_hexes(
                {neighbor for stop in stops for neighbor in self._lanes.get_neighbors(stop)}
            )
            safe_stops = {
                stop for stop in stops if not supplied_neighbors.isdisjoint(self._lanes.get_neighbors(stop))
            }
        else:
            safe_stops = situation.select_supplied_hexes(stops)
        if situation.view.options.supply_source == "any":
            safe_stops |= {stop for stop in stops if situation.threats.get(stop, NO_THREAT).probability < 0.6}
        for squadron in self.squadrons:
            cargo = sum(ship.cargo for ship in squadron.ships)
            if cargo < compute_upkeep(own_empire.sum_ship_costs(squadron.ships)):
                safe_destinations = [stop for stop in squadron.destinations if stop in safe_stops]
                squadron.destinations[:] = safe_destinations or squadron.destinations

    def _add_assigned_power(self, hex_index: HexIndex, power: float) -> None:
        self._assigned_power[hex_index] = self._assigned_power.get(hex_index, 0) + power

    def _assign_unit(self, pool: _ShipPool, unit: _Unit, stop: HexIndex) -> None:
        pool.unassigned_units.remove(unit)
        self.next_hex_by_ship[unit.ship.id] = stop
        self._add_assigned_power(stop, unit.power)

    def _iter_nearest_pools(self, hex_index: HexIndex) -> Iterator[tuple[_ShipPool, HexIndex, int]]:
        """Yield each non-empty pool, its next stop toward `hex_index`, and the jumps left from there."""
        if hex_index not in self._approach_cache:
            max_jumps = min(self._situation.remaining_turns, _MAX_JUMPS)
            random_float = self._situation.random_float
            self._approach_cache[hex_index] = sorted(
                (jumps, random_float(), stop)
                for stop, jumps in self._lanes.list_nearby_stops(hex_index)
                if jumps < max_jumps and stop in self._pools_by_destination
            )
        seen_pool_ids = set()
        for jumps, _, stop in self._approach_cache[hex_index]:
            for pool in self._pools_by_destination[stop]:
                if pool.unassigned_units and id(pool) not in seen_pool_ids:
                    seen_pool_ids.add(id(pool))
                    yield pool, stop, jumps

    def _compute_bid(self, hex_index: HexIndex, hex_value: HexValue) -> _Bid | None:
        """Return the unassigned ships with the best gain per point at `hex_index`, or None."""
        situation = self._situation
        threat = situation.threats.get(hex_index, NO_THREAT)
        assigned_power = self._assigned_power.get(hex_index)
        current_gain = (
            0
            if assigned_power is None
            else situation.compute_expected_gain(hex_value, threat, assigned_power)
        )
        power_deficit = threat.power * _SUFFICIENT_POWER_RATIO - (assigned_power or 0)
        min_delay = None
        if assigned_power is not None and power_deficit <= 0:
            return None
        best_bid = _Bid(0, [])
        assignments = []
        total_power = assigned_power or 0
        cost = _DETACHMENT_OVERHEAD_POINTS
        for pool, stop, delay in self._iter_nearest_pools(hex_index):
            min_delay = delay if min_delay is None else min_delay
            if delay > min_delay + 1:
                break
            discount = situation.level.discount_factor**delay
            if assigned_power is None and (
                unit := next((unit for unit in pool.unassigned_units if unit.can_claim), None)
            ):
                gain_per_point = (
                    situation.compute_expected_gain(hex_value, threat, unit.power)
                    * discount
                    / (unit.cost + _DETACHMENT_OVERHEAD_POINTS)
                )
                if gain_per_point > best_bid.gain_per_point:
                    best_bid = _Bid(gain_per_point, [(pool, unit, stop)])
            if power_deficit > 0 and (warships := [unit for unit in pool.unassigned_units if unit.power]):
                while power_deficit > 0 and warships:
                    unit = next((unit for unit in warships if unit.power >= power_deficit), warships[-1])
                    warships.remove(unit)
                    assignments.append((pool, unit, stop))
                    power_deficit -= unit.power
                    total_power += unit.power
                    cost += unit.cost
                    gain = situation.compute_expected_gain(hex_value, threat, total_power) - current_gain
                    gain_per_point = gain * discount / cost
                    if gain_per_point > best_bid.gain_per_point:
                        best_bid = _Bid(gain_per_point, list(assignments))
        return best_bid if best_bid.assignments else None

    def assign_ships_by_bid(self) -> None:
        """Serve the highest bid repeatedly, until no hex bids."""
        situation = self._situation
        jump_counts = self._lanes.compute_jump_counts(self._pools_by_destination)
        hex_values = {
            hex_index: situation.evaluate_hex(hex_index)
            for hex_index, jumps in jump_counts.items()
            if jumps < _MAX_JUMPS
        }
        # Bids only decrease as ships are assigned, so each is recomputed only at the top of the heap.
        queue = [
            (-1.0, hex_index)
            for hex_index, hex_value in hex_values.items()
            if hex_value.capture_value or hex_index in situation.threats
        ]
        heapify(queue)
        while queue:
            hex_index = heappop(queue)[1]
            if not (bid := self._compute_bid(hex_index, hex_values[hex_index])):
                continue
            if not queue or bid.gain_per_point >= -queue[0][0]:
                for pool, unit, stop in bid.assignments:
                    self._assign_unit(pool, unit, stop)
                    if stop != hex_index:
                        self._add_assigned_power(hex_index, unit.power)
            heappush(queue, (-bid.gain_per_point, hex_index))

    def assign_reserves(self) -> None:
        """Send spare warships to the frontier, scouts just behind it, and freighters with other ships."""
        situation = self._situation
        jumps_to_frontier = self._situation.jumps_to_frontier
        scout_counts = Counter[HexIndex]()

        def score_warship_stop(stop: HexIndex) -> float:
            threat = situation.threats.get(stop, NO_THREAT)
            rival_distance_penalty = min(situation.jumps_to_rival.get(stop, 9), 3) / 4
            return (
                jumps_to_frontier.get(stop, 0)
                + rival_distance_penalty
                - (0.3 if stop in situation.choke_points else 0)
                - 0.2 * threat.probability
            )

        def score_scout_stop(stop: HexIndex) -> float:
            threat_probability = situation.threats.get(stop, NO_THREAT).probability
            return jumps_to_frontier.get(stop, 0) + 2.2 * threat_probability + 0.3 * scout_counts[stop]

        for pool in self._pools:
            stops = pool.squadron.destinations
            for unit in list(pool.unassigned_units):
                if unit.power:
                    self._assign_unit(pool, unit, min(stops, key=score_warship_stop))
                elif not situation.own_empire.get_cargo_capacity(unit.ship):
                    stop = min(stops, key=score_scout_stop)
                    self._assign_unit(pool, unit, stop)
                    scout_counts[stop] += 1
            # Each freighter joins the group with the most upkeep that its cargo does not cover.
            uncovered_upkeep = Counter[HexIndex]()
            for ship in pool.squadron.ships:
                if ship.id in self.next_hex_by_ship:
                    uncovered_upkeep[self.next_hex_by_ship[ship.id]] += (
                        compute_upkeep(situation.own_empire.get_design(ship).cost) - ship.cargo
                    )
            for unit in list(pool.unassigned_units):
                candidate_stops = uncovered_upkeep or [min(stops, key=score_warship_stop)]
                stop = max(candidate_stops, key=uncovered_upkeep.__getitem__)
                self._assign_unit(pool, unit, stop)
                uncovered_upkeep[stop] -= unit.ship.cargo


def generate_move_orders(situation: Situation) -> Iterator[Order]:
    """Plan this turn's moves, and return the orders for them."""
    plan = _MovementPlan(situation)
    plan.assign_ships_by_bid()
    plan.assign_reserves()
    return generate_fleet_orders(situation.own_empire, plan.next_hex_by_ship)
