"""Distances and routes on a map where ships move hex by hex, and dust slows them."""

from collections.abc import Container, Iterable, Sequence
from functools import cache, lru_cache
from heapq import heappop, heappush

from game.maps.hexes import HexIndex
from game.maps.star_field import classify_star_color, get_cloud_hexes
from game.maps.starmap import Starmap

# The longest detour, in hexes, that a route makes around an avoided hex.
_AVOIDANCE_COST = 6
_space_cache: list[Space] = []


class Space:
    """The geometry of one star map, with cached distance and route queries."""

    def __init__(self, starmap: Starmap) -> None:
        self.starmap = starmap
        self.grid = grid = starmap.grid
        self.star_colors = {
            hex_index: classify_star_color(star) for hex_index, star in starmap.systems.items()
        }
        self.dust_hexes = frozenset(get_cloud_hexes(starmap))
        self.list_neighbors = cache(lambda hex_index: grid.list_hexes_within(hex_index, 1))
        self._get_axial = cache(lambda hex_index: grid.to_axial(*grid.get_cell(hex_index)))
        self.get_hexes_within = lru_cache(2048)(
            lambda hex_index, radius: frozenset(grid.list_hexes_within(hex_index, radius))
        )
        self.expand_region = lru_cache(64)(self._expand_region)
        # The same route is requested when an order is evaluated, validated and applied.
        self._find_cached_route = lru_cache(256)(self._search_route)
        self.list_nearest_stars = lru_cache(512)(self._list_nearest_stars)

    def get_distance(self, start: HexIndex, end: HexIndex) -> int:
        """Return the distance from `start` to `end`, in hexes."""
        start_q, start_r = self._get_axial(start)
        end_q, end_r = self._get_axial(end)
        return (abs(start_q - end_q) + abs(start_r - end_r) + abs(start_q + start_r - end_q - end_r)) // 2

    def _expand_region(self, hex_indexes: frozenset[HexIndex], radius: int) -> frozenset[HexIndex]:
        """Return every hex within `radius` of any of `hex_indexes`."""
        return hex_indexes.union(*(self.get_hexes_within(hex_index, radius) for hex_index in hex_indexes))

    def _list_nearest_stars(self, hex_index: HexIndex) -> list[tuple[int, HexIndex]]:
        """Return (distance, hex) for the 80 nearest stars, which is all of a standard map's."""
        return sorted((self.get_distance(hex_index, star), star) for star in self.star_colors)[:80]

    def find_route(
        self,
        start: HexIndex,
        end: HexIndex,
        speed: int,
        avoided_hexes: Iterable[HexIndex] = (),
        within: frozenset[HexIndex] | None = None,
    ) -> list[HexIndex] | None:
        """Return the fastest route to `end`, excluding `start`, or None if there is none.

        The route detours around `avoided_hexes` if that is cheap, and never leaves `within`. A `speed` of 0
        ignores dust.
        """
        route = self._find_cached_route(start, end, speed, frozenset(avoided_hexes), within)
        return None if route is None else list(route)

    def _search_route(
        self,
        start: HexIndex,
        end: HexIndex,
        speed: int,
        avoided_hexes: frozenset[HexIndex],
        within: frozenset[HexIndex] | None,
    ) -> list[HexIndex] | None:
        """Run the A* search for `find_route`."""
        previous_hexes = {start: start}
        costs = {start: 0.0}
        queue = [(0.0, 0.0, start)]
        while queue and (hex_index := heappop(queue)[2]) != end:
            for neighbor in self.list_neighbors(hex_index):
                # Dust takes a whole move, and on average wastes half of the previous move.
                cost = costs[hex_index] + (1.5 * speed - 0.5 if speed and neighbor in self.dust_hexes else 1)
                if neighbor in avoided_hexes and neighbor != end:
                    cost += _AVOIDANCE_COST
                if cost < costs.get(neighbor, 1e9) and (within is None or neighbor in within):
                    previous_hexes[neighbor] = hex_index
                    costs[neighbor] = cost
                    remaining_distance = self.get_distance(neighbor, end)
                    heappush(queue, (cost + remaining_distance, remaining_distance, neighbor))
        if end not in previous_hexes:
            return None
        route = []
        while end != start:
            route.append(end)
            end = previous_hexes[end]
        return route[::-1]

    def count_hexes_moved(
        self, route: Sequence[HexIndex], speed: int, blocked_hexes: Container[HexIndex] = ()
    ) -> int:
        """Return how many hexes of `route` are moved in one turn at `speed`.

        Dust can be entered only as the first step, and ends the move. A hex in `blocked_hexes` also ends it.
        """
        for step_index, hex_index in enumerate(route[:speed]):
            if hex_index in self.dust_hexes:
                return step_index or 1
            if hex_index in blocked_hexes:
                return step_index + 1
        return min(speed, len(route))

    def list_turn_stops(self, route: Sequence[HexIndex], speed: int) -> list[HexIndex]:
        """Return the hex in which each turn along `route` would end."""
        stops = []
        while route:
            moved_count = self.count_hexes_moved(route, speed)
            stops.append(route[moved_count - 1])
            route = route[moved_count:]
        return stops


def get_space(starmap: Starmap) -> Space:
    """Return the `Space` of `starmap`, from a cache of the three newest."""
    if not (spaces := [space for space in _space_cache if space.starmap is starmap]):
        _space_cache[:] = spaces = [Space(starmap), *_space_cache[:2]]
    return spaces[0]
