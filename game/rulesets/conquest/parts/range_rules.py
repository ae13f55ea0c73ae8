"""The range rules, which limit how far ships can travel: command posts or fuel."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise

from msgspec.structs import replace

from game.errors import UserError, require
from game.maps.hexes import HexIndex
from game.rulesets.conquest.empire import Empire, Fleet
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.space import Space
from game.text import format_count


def get_standard_range(own_empire: Empire) -> int:
    """Return the range of `own_empire` in hexes, which "long range" research extends."""
    return RULE_DATA.longer_range if "long range" in own_empire.known else RULE_DATA.range


def has_only_scouts(fleet: Fleet) -> bool:
    """Return whether `fleet` consists of scouts alone."""
    return fleet.units.keys() == {"scout"}


class RangeRule(ABC):
    """A limit on how far fleets can travel."""

    # Whether ships without a warship escort can be lost when they explore a star.
    has_exploration_risk = False
    # Whether ships can be sent to empty hexes, to search for brown dwarfs.
    allows_hex_search = False
    uses_gas_giants = False

    @abstractmethod
    def compute_reachable_hexes(
        self, space: Space, own_empire: Empire, fleet: Fleet | None
    ) -> frozenset[HexIndex] | None:
        """Return the hexes that `fleet`, or a new warship if None, can reach; None if unlimited."""

    @abstractmethod
    def plan_route(
        self,
        space: Space,
        own_empire: Empire,
        fleet: Fleet,
        end: HexIndex,
        speed: int,
        avoided_hexes: Collection[HexIndex],
    ) -> list[HexIndex]:
        """Return a route for `fleet` to `end` that stays in range, or raise `UserError`."""

    @abstractmethod
    def get_route_warning(self, space: Space, own_empire: Empire, fleet: Fleet, speed: int) -> str:
        """Return a warning if its route would strand or destroy `fleet`, or an empty string."""

    def consume_fuel(self, space: Space, own_empire: Empire, fleet: Fleet, hexes: list[HexIndex]) -> int:
        """Deduct the fuel for moving `fleet` along `hexes`, and return how many it can enter."""
        return len(hexes)

    def refuel_fleets(self, space: Space, own_empire: Empire) -> None:
        """Refuel each fleet of `own_empire` that is in a hex where it can refuel."""

    def list_lost_fleets(self, space: Space, own_empire: Empire) -> list[Fleet]:
        """Return the fleets that are destroyed for ending their move out of range."""
        return []

    def format_fuel_status(self, own_empire: Empire, fleet: Fleet) -> str:
        """Return the remaining fuel of `fleet` as text; empty if this rule has no fuel."""
        return ""


def get_post_hexes(own_empire: Empire) -> frozenset[HexIndex]:
    """Return the entry hex of `own_empire` and the hexes of its active command posts."""
    post_hexes = (
        colony.hex_index
        for colony in own_empire.colonies
        if colony.post and colony.founder == own_empire.seat and not (colony.besieged or colony.new)
    )
    return frozenset([own_empire.entry, *post_hexes])


class CommandPostRange(RangeRule):
    """All ships but scouts must stay within a given distance of a command post."""

    def __init__(self, get_range: Callable[[Empire], int | None], has_exploration_risk: bool = True) -> None:
        self._get_range = get_range
        self.has_exploration_risk = has_exploration_risk

    def compute_reachable_hexes(
        self, space: Space, own_empire: Empire, fleet: Fleet | None
    ) -> frozenset[HexIndex] | None:
        max_range = self._get_range(own_empire)
        if max_range is None or (fleet and has_only_scouts(fleet)):
            return None
        return space.expand_region(get_post_hexes(own_empire), max_range)

    def plan_route(
        self,
        space: Space,
        own_empire: Empire,
        fleet: Fleet,
        end: HexIndex,
        speed: int,
        avoided_hexes: Collection[HexIndex],
    ) -> list[HexIndex]:
        reachable_hexes = self.compute_reachable_hexes(space, own_empire, fleet)
        rule_text = f"All but scouts stay within {self._get_range(own_empire)} hexes of a command post"
        require(reachable_hexes is None or end in reachable_hexes, f"{rule_text}, and that is further.")
        allowed_hexes = reachable_hexes if reachable_hexes and fleet.hex_index in reachable_hexes else None
        route = space.find_route(fleet.hex_index, end, speed, avoided_hexes, allowed_hexes)
        if route is None:
            raise UserError(f"{rule_text}, and every way there leaves that range.")
        return route

    def get_route_warning(self, space: Space, own_empire: Empire, fleet: Fleet, speed: int) -> str:
        reachable_hexes = self.compute_reachable_hexes(space, own_empire, fleet)
        stops = space.list_turn_stops(fleet.route, speed) or [fleet.hex_index]
        if reachable_hexes and not reachable_hexes.issuperset(stops):
            return "It will end a move out of range of your command posts, and be lost."
        return ""

    def list_lost_fleets(self, space: Space, own_empire: Empire) -> list[Fleet]:
        reachable_hexes = self.compute_reachable_hexes(space, own_empire, None)
        return [
            fleet
            for fleet in own_empire.fleets
            if reachable_hexes and fleet.hex_index not in reachable_hexes and not has_only_scouts(fleet)
        ]


@lru_cache(64)
def _find_depot_paths(
    space: Space, depots: frozenset[HexIndex], start: HexIndex, first_leg_range: int, max_range: int
) -> dict[HexIndex, tuple[int, HexIndex]]:
    """Map `start` and each reachable depot to its route length and previous stop (Dijkstra)."""
    paths = dict[HexIndex, tuple[int, HexIndex]]()
    queue = [(0, start, start)]
    while queue:
        distance, hex_index, previous_stop = heappop(queue)
        if hex_index not in paths:
            paths[hex_index] = (distance, previous_stop)
            fuel = max_range if hex_index in depots else first_leg_range
            for depot in (depots & space.get_hexes_within(hex_index, fuel)).difference(paths):
                heappush(queue, (distance + space.get_distance(hex_index, depot), depot, hex_index))
    return paths


class FuelRange(RangeRule):
    """Ships travel a limited number of hexes between refueling depots."""

    @abstractmethod
    def find_depots(self, space: Space, own_empire: Empire, fleet: Fleet | None) -> frozenset[HexIndex]:
        """Return the hexes where `fleet` is known to refuel, which it does even in passing."""

    def _get_first_leg_range(self, own_empire: Empire, fleet: Fleet) -> int:
        """Return the range of `fleet` to its first depot. Scouts always have the fuel to return."""
        max_range = get_standard_range(own_empire)
        return max_range if has_only_scouts(fleet) else max_range - fleet.fuel_used

    def _find_reachable_depots(
        self, space: Space, own_empire: Empire, fleet: Fleet
    ) -> dict[HexIndex, tuple[int, HexIndex]]:
        return _find_depot_paths(
            space,
            self.find_depots(space, own_empire, fleet),
            fleet.hex_index,
            self._get_first_leg_range(own_empire, fleet),
            get_standard_range(own_empire),
        )

    def compute_reachable_hexes(
        self, space: Space, own_empire: Empire, fleet: Fleet | None
    ) -> frozenset[HexIndex]:
        max_range = get_standard_range(own_empire)
        if not fleet:
            return space.expand_region(self.find_depots(space, own_empire, None), max_range)
        reachable_depots = frozenset(self._find_reachable_depots(space, own_empire, fleet))
        if not fleet.fuel_used:
            return space.expand_region(reachable_depots, max_range)
        depot_region = space.expand_region(reachable_depots - {fleet.hex_index}, max_range)
        direct_region = space.expand_region(frozenset([fleet.hex_index]), max_range - fleet.fuel_used)
        return depot_region | direct_region

    def plan_route(
        self,
        space: Space,
        own_empire: Empire,
        fleet: Fleet,
        end: HexIndex,
        speed: int,
        avoided_hexes: Collection[HexIndex],
    ) -> list[HexIndex]:
        max_range = get_standard_range(own_empire)
        start = fleet.hex_index
        depot_paths = self._find_reachable_depots(space, own_empire, fleet)
        first_leg_range = self._get_first_leg_range(own_empire, fleet)
        fuel_by_stop = dict.fromkeys(depot_paths, max_range)
        fuel_by_stop[start] = first_leg_range if end in depot_paths else max_range - fleet.fuel_used
        last_stops = [stop for stop in depot_paths if space.get_distance(stop, end) <= fuel_by_stop[stop]]
        require(
            last_stops,
            (
                f"It has fuel for {format_count(max_range - fleet.fuel_used, 'hex', 'hexes')}, "
                f"and no known refuelling brings that within reach."
            ),
        )
        # The factor 1.01 favors a last stop nearer to `end`, so that the fleet arrives with more fuel.
        last_stop = min(
            last_stops, key=lambda stop: depot_paths[stop][0] + 1.01 * space.get_distance(stop, end)
        )
        stops = [end, last_stop]
        while stops[-1] != start:
            stops.append(depot_paths[stops[-1]][1])
        route: list[HexIndex] = []
        for leg_start, leg_end in pairwise(reversed(stops)):
            leg = space.find_route(leg_start, leg_end, speed, avoided_hexes) or []
            is_first_leg_to_depot = leg_start == start and leg_end in depot_paths
            max_length = first_leg_range if is_first_leg_to_depot else fuel_by_stop[leg_start]
            if len(leg) > max_length:
                leg = space.find_route(leg_start, leg_end, 0) or []
            route += leg
        return route

    def _compute_fuel_used(self, depots: Container[HexIndex], fuel_used: int, hexes: list[HexIndex]) -> int:
        for hex_index in hexes:
            fuel_used = 0 if hex_index in depots else fuel_used + 1
        return fuel_used

    def get_route_warning(self, space: Space, own_empire: Empire, fleet: Fleet, speed: int) -> str:
        depots = self.find_depots(space, own_empire, fleet)
        if self.consume_fuel(space, own_empire, replace(fleet), fleet.route) < len(fleet.route):
            return "It will run out of fuel on the way."
        remaining_fuel = get_standard_range(own_empire) - self._compute_fuel_used(
            depots, fleet.fuel_used, fleet.route
        )
        if has_only_scouts(fleet) or any(
            space.get_distance(fleet.destination, depot) <= remaining_fuel for depot in depots
        ):
            return ""
        is_unexplored = (
            fleet.destination not in own_empire.surveys and fleet.destination not in own_empire.searched
        )
        verb = "will be" if fleet.route else "is"
        return (
            "Unless it finds fuel there, it will be stranded."
            if is_unexplored
            else f"It {verb} stranded, with too little fuel to get back."
        )

    def consume_fuel(self, space: Space, own_empire: Empire, fleet: Fleet, hexes: list[HexIndex]) -> int:
        depots = self.find_depots(space, own_empire, fleet)
        max_range = get_standard_range(own_empire)
        for moved_count, hex_index in enumerate(hexes):
            if fleet.fuel_used >= max_range and not has_only_scouts(fleet):
                return moved_count
            fleet.fuel_used = min(max_range, self._compute_fuel_used(depots, fleet.fuel_used, [hex_index]))
        return len(hexes)

    def refuel_fleets(self, space: Space, own_empire: Empire) -> None:
        tanker_hexes = {
            fleet.hex_index
            for fleet in own_empire.fleets
            if "tanker" in fleet.units and fleet.hex_index in space.star_colors
        }
        depots = self.find_depots(space, own_empire, None) | tanker_hexes
        for fleet in own_empire.fleets:
            if fleet.hex_index in depots:
                fleet.fuel_used = 0

    def format_fuel_status(self, own_empire: Empire, fleet: Fleet) -> str:
        return f"fuel for {get_standard_range(own_empire) - fleet.fuel_used}"


class GasGiantRange(FuelRange):
    """Ships refuel at gas giants, colonies and the entry, or at any star with a tanker."""

    uses_gas_giants = True

    def find_depots(self, space: Space, own_empire: Empire, fleet: Fleet | None) -> frozenset[HexIndex]:
        fuel_stars = (
            space.star_colors
            if fleet and "tanker" in fleet.units
            else (hex_index for hex_index, system in own_empire.surveys.items() if system.gas_giant)
        )
        return frozenset(
            [own_empire.entry, *fuel_stars, *(colony.hex_index for colony in own_empire.colonies)]
        )


class DischargePointRange(FuelRange):
    """Ships refuel at stars, discovered brown dwarfs and the entry."""

    allows_hex_search = True

    def find_depots(self, space: Space, own_empire: Empire, fleet: Fleet | None) -> frozenset[HexIndex]:
        return frozenset(
            [
                own_empire.entry,
                *space.star_colors,
                *(hex_index for hex_index, has_brown_dwarf in own_empire.searched.items() if has_brown_dwarf),
            ]
        )
