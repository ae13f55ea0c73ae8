"""Lanes between stops, and routes along them."""

from collections.abc import Container, Iterable
from functools import cached_property

from game.maps.hexes import Grid, HexIndex

# A sentinel jump range: ships move from a sector to any adjacent sector, regardless of distance.
BY_SECTOR = -1
# A sentinel jump range: ships move from hex to hex without lanes, and enter at the map's corners.
BY_HEX = -2
_MAX_NEARBY_STOPS = 64


class Lanes:
    """A graph of `stops` (stars and bases), with a lane between each pair within `jump_range` hexes."""

    def __init__(self, grid: Grid, stops: Iterable[HexIndex], jump_range: int) -> None:
        self.grid = grid
        self.jump_range = jump_range
        self._stops = dict.fromkeys(stops)
        self.adjacency = {stop: self._list_stops_in_range(stop) for stop in self._stops}
        self._nearby_stops_cache: dict[HexIndex, list[tuple[HexIndex, int]]] = {}

    def _list_stops_in_range(self, hex_index: HexIndex) -> list[HexIndex]:
        return [
            neighbor
            for neighbor in self.grid.list_hexes_within(hex_index, self.jump_range)
            if neighbor in self._stops
        ]

    def get_neighbors(self, hex_index: HexIndex) -> list[HexIndex]:
        """Return the stops one jump from `hex_index`, which may be an empty hex: ships can leave one."""
        if hex_index in self.adjacency:
            return self.adjacency[hex_index]
        return self._list_stops_in_range(hex_index)

    @cached_property
    def edges(self) -> list[tuple[HexIndex, HexIndex]]:
        """Each lane once, as a pair of hex indexes in ascending order."""
        return [
            (start, end) for start, neighbors in self.adjacency.items() for end in neighbors if start < end
        ]

    def compute_jump_counts(self, starts: Iterable[HexIndex]) -> dict[HexIndex, int]:
        """Return the minimum number of jumps from any of `starts` to each reachable stop."""
        jump_counts = dict.fromkeys(starts, 0)
        queue = list(jump_counts)
        for hex_index in queue:
            for neighbor in self.get_neighbors(hex_index):
                if neighbor not in jump_counts:
                    jump_counts[neighbor] = jump_counts[hex_index] + 1
                    queue.append(neighbor)
        return jump_counts

    def list_nearby_stops(self, hex_index: HexIndex) -> list[tuple[HexIndex, int]]:
        """Return (stop, jump count) pairs for `hex_index` and the stops nearest to it, nearest first.

        The result is cached, so the search ends at about `_MAX_NEARBY_STOPS` stops to limit memory use.
        """
        if hex_index not in self._nearby_stops_cache:
            nearby_stops = [(hex_index, 0)]
            visited = {hex_index}
            for stop, jump_count in nearby_stops:
                if len(nearby_stops) < _MAX_NEARBY_STOPS:
                    unvisited_neighbors = [
                        neighbor for neighbor in self.get_neighbors(stop) if neighbor not in visited
                    ]
                    visited.update(unvisited_neighbors)
                    nearby_stops += [(neighbor, jump_count + 1) for neighbor in unvisited_neighbors]
            self._nearby_stops_cache[hex_index] = nearby_stops
        return self._nearby_stops_cache[hex_index]

    def find_route(
        self, start: HexIndex, end: HexIndex, avoided_hexes: Container[HexIndex] = ()
    ) -> list[HexIndex] | None:
        """Return the stops after `start` on a shortest route to `end`, or None if there is no route.

        Among the shortest routes, choose one through the fewest `avoided_hexes`.
        """
        predecessors = {start: start}
        # Maps each stop at the current depth to the number of avoided hexes on the route to it.
        frontier = {start: 0}
        while frontier and end not in predecessors:
            next_frontier: dict[HexIndex, int] = {}
            for hex_index in sorted(frontier, key=frontier.__getitem__):
                for neighbor in self.get_neighbors(hex_index):
                    if neighbor not in predecessors:
                        predecessors[neighbor] = hex_index
                        next_frontier[neighbor] = frontier[hex_index] + (
                            1 if neighbor in avoided_hexes else 0
                        )
            frontier = next_frontier
        if end not in predecessors:
            return None
        route = []
        while end != start:
            route.append(end)
            end = predecessors[end]
        return route[::-1]
