"""Connectivity of the lane graph: clusters, choke points, and stepping stones that join clusters."""

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace
lazy import rustworkx

from game import limits
from game.errors import require
from game.maps.hexes import Grid, HexIndex
from game.maps.lanes import BY_HEX, Lanes
from game.maps.names import generate_unused_names
from game.maps.starmap import Star, Starmap


def find_clusters(lanes: Lanes) -> list[list[HexIndex]]:
    """Return the connected components of `lanes`, largest first."""
    clusters: list[list[HexIndex]] = []
    visited: set[HexIndex] = set()
    for hex_index in lanes.adjacency:
        if hex_index not in visited:
            clusters.append(list(lanes.compute_jump_counts([hex_index])))
            visited.update(clusters[-1])
    return sorted(clusters, key=len, reverse=True)


def find_unreachable_stars(starmap: Starmap, jump_range: int) -> list[HexIndex]:
    """Return the hexes of the stars outside the largest cluster, in ascending order."""
    if jump_range == BY_HEX:
        return []
    smaller_clusters = find_clusters(starmap.get_lanes(jump_range))[1:]
    return sorted(hex_index for cluster in smaller_clusters for hex_index in cluster)


@lru_cache(maxsize=4)
def find_choke_points(lanes: Lanes) -> list[HexIndex]:
    """Return the articulation points of `lanes`: the stops whose removal would split a cluster."""
    graph: rustworkx.PyGraph[HexIndex, None] = rustworkx.PyGraph()
    nodes = {hex_index: graph.add_node(hex_index) for hex_index in lanes.adjacency}
    graph.add_edges_from_no_data([(nodes[start], nodes[end]) for start, end in lanes.edges])
    return sorted(graph[node] for node in rustworkx.articulation_points(graph))


def add_stepping_stones(starmap: Starmap, jump_range: int) -> Starmap:
    """Return `starmap` with stars added across the narrowest gaps until every star is reachable."""
    require(jump_range > 0, "These rules have no lanes, and no use for stepping stones.")
    stepping_stones = find_stepping_stones(starmap.get_lanes(jump_range))
    if not stepping_stones:
        return starmap
    require(
        len(starmap.stars) + len(stepping_stones) <= limits.MAX_STARS,
        f"Stepping stones would take the map past the limit of {limits.MAX_STARS:,} stars.",
    )
    names = generate_unused_names({star.name.casefold() for star in starmap.stars})
    added_stars = (Star(next(names), *starmap.grid.get_cell(hex_index)) for hex_index in stepping_stones)
    return replace(starmap, stars=(*starmap.stars, *added_stars))


def find_stepping_stones(lanes: Lanes) -> list[HexIndex]:
    """Return the hexes at which new stars would connect all the clusters of `lanes`.

    This is Kruskal's algorithm: it bridges each gap that still separates two clusters, narrowest first.
    """
    grid = lanes.grid
    clusters = find_clusters(lanes)
    # A disjoint-set forest with one tree per cluster.
    parents = {hex_index: cluster[0] for cluster in clusters for hex_index in cluster}
    remaining_merge_count = len(clusters) - 1

    def find_root(hex_index: HexIndex) -> HexIndex:
        while parents[hex_index] != hex_index:
            parents[hex_index] = parents[parents[hex_index]]
            hex_index = parents[hex_index]
        return hex_index

    stepping_stones: list[HexIndex] = []
    gaps = _iterate_gaps(grid, lanes.adjacency)
    while remaining_merge_count > 0:
        start, end = next(gaps)
        if find_root(start) == find_root(end):
            continue
        for stone in iterate_connecting_hexes(grid, start, end, lanes.jump_range, parents):
            stepping_stones.append(stone)
            roots_in_range = {
                find_root(neighbor)
                for neighbor in grid.list_hexes_within(stone, lanes.jump_range)
                if neighbor in parents
            }
            parents.update(dict.fromkeys([stone, *roots_in_range], min(roots_in_range)))
            remaining_merge_count -= len(roots_in_range) - 1
            if find_root(start) == find_root(end):
                break
    return stepping_stones


def _iterate_gaps(grid: Grid, stars: Iterable[HexIndex]) -> Iterator[tuple[HexIndex, HexIndex]]:
    """Yield pairs of `stars` whose Voronoi regions touch, nearest first, by breadth-first search."""
    nearest_stars = {star: star for star in stars}
    frontier = list(nearest_stars)
    while frontier:
        star_pairs = set()
        next_frontier = []
        for hex_index in frontier:
            star = nearest_stars[hex_index]
            for neighbor in grid.list_hexes_within(hex_index, 1):
                if neighbor not in nearest_stars:
                    nearest_stars[neighbor] = star
                    next_frontier.append(neighbor)
                elif nearest_stars[neighbor] != star:
                    star_pairs.add((min(star, nearest_stars[neighbor]), max(star, nearest_stars[neighbor])))
        yield from sorted(star_pairs, key=lambda pair: (grid.get_distance(*pair), pair))
        frontier = next_frontier


def iterate_connecting_hexes(
    grid: Grid, start: HexIndex, end: HexIndex, jump_range: int, stars: Container[HexIndex]
) -> Iterator[HexIndex]:
    """Yield the empty hexes on a route from `start` to `end` with the fewest jumps.

    Each jump prefers a hex in `stars`, and otherwise the hex with the fewest adjacent stars.
    """

    def compute_crowding(hex_index: HexIndex) -> tuple[bool, int]:
        adjacent_star_count = sum(neighbor in stars for neighbor in grid.list_hexes_within(hex_index, 1))
        return hex_index not in stars, adjacent_star_count

    while (jump_count := -(-grid.get_distance(start, end) // jump_range)) > 1:
        max_remaining_distance = (jump_count - 1) * jump_range
        candidates = (
            candidate
            for candidate in grid.list_hexes_within(start, jump_range)
            if grid.get_distance(candidate, end) <= max_remaining_distance
        )
        start = min(candidates, key=compute_crowding)
        if start not in stars:
            yield start
