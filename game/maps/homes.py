"""Selection of the empires' home stars, and metrics of how well each is positioned."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from game.errors import require
from game.maps.connectivity import find_clusters
from game.maps.hexes import HexIndex
from game.maps.lanes import BY_HEX, Lanes
from game.maps.star_field import list_entry_hexes
from game.maps.starmap import Starmap
from game.text import format_count
lazy from game.maps.fairness import find_fairest_homes


def select_homes(starmap: Starmap, jump_range: int, player_count: int) -> list[HexIndex]:
    """Return `player_count` homes: those marked on `starmap` in order, then the fairest other stars.

    If `jump_range` is `BY_HEX`, return the entry corners instead.
    """
    if jump_range == BY_HEX:
        return list_entry_hexes(starmap.grid, player_count)
    systems = starmap.systems
    require(
        len(systems) >= player_count,
        f"{starmap.name} has {format_count(len(systems), 'star')}, too few for {player_count} empires. "
        "Choose a larger map.",
    )
    marked_homes = sorted(
        (hex_index for hex_index, star in systems.items() if star.home),
        key=lambda hex_index: systems[hex_index].home,
    )
    if len(marked_homes) >= player_count:
        return marked_homes[:player_count]

    lanes = starmap.get_lanes(jump_range)
    clusters = find_clusters(lanes)
    # Empires that cannot reach each other cannot fight, so use one cluster if it has enough stars.
    main_cluster = next(cluster for cluster in clusters if not marked_homes or marked_homes[0] in cluster)
    main_cluster = [hex_index for hex_index in main_cluster if hex_index in systems]
    candidate_sites = main_cluster if len({*main_cluster, *marked_homes}) >= player_count else list(systems)
    return find_fairest_homes(lanes, sorted(candidate_sites), marked_homes, player_count)[0]


class HomeMetrics(NamedTuple):
    """Measures of how well one home is positioned."""

    # The number of stars nearest to this home, including its own. A tied star is split equally.
    star_share: float
    # Jumps to the nearest other home, or None if none is reachable.
    rival_distance: int | None


def compute_home_metrics(
    lanes: Lanes, homes: Sequence[HexIndex], stars: Container[HexIndex]
) -> tuple[list[HomeMetrics], dict[HexIndex, int]]:
    """Return the metrics of each of `homes`, and the index in `homes` of each stop's nearest home.

    Only the hexes in `stars` count toward a home's share. The mapping omits stops that are tied or
    unreachable.
    """
    owners_by_hex = {home: frozenset({home_index}) for home_index, home in enumerate(homes)}
    frontier = dict(owners_by_hex)
    while frontier:
        next_frontier: dict[HexIndex, frozenset[int]] = {}
        for hex_index, owners in frontier.items():
            for neighbor in lanes.adjacency[hex_index]:
                if neighbor not in owners_by_hex:
                    next_frontier[neighbor] = (
                        next_frontier[neighbor] | owners if neighbor in next_frontier else owners
                    )
        frontier = next_frontier
        owners_by_hex |= frontier
    star_counts = Counter(owners for hex_index, owners in owners_by_hex.items() if hex_index in stars)
    metrics = []
    for home_index, home in enumerate(homes):
        star_share = sum(
            star_count / len(owners) for owners, star_count in star_counts.items() if home_index in owners
        )
        metrics.append(HomeMetrics(star_share, _count_jumps_to_nearest(lanes, home, set(homes) - {home})))
    sole_owners = {hex_index: min(owners) for hex_index, owners in owners_by_hex.items() if len(owners) == 1}
    return metrics, sole_owners


def _count_jumps_to_nearest(lanes: Lanes, start: HexIndex, targets: set[HexIndex]) -> int | None:
    visited, frontier = {start}, {start}
    jump_count = 0
    while frontier and targets.isdisjoint(frontier):
        frontier = {neighbor for hex_index in frontier for neighbor in lanes.adjacency[hex_index]} - visited
        visited |= frontier
        jump_count += 1
    return jump_count if frontier else None
