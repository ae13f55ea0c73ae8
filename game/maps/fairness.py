"""A local search for homes that are far apart and equally well positioned.

All arithmetic is on integer values, so the result is the same on every machine.
"""

import numpy as np
from numpy.typing import NDArray

from game.maps.hexes import HexIndex
from game.maps.lanes import Lanes

type IntArray = NDArray[np.int64]

# On a large map, only samples of the stars are tried as homes and counted toward each home's share.
_MAX_CANDIDATE_SITES = 160
_MAX_SAMPLED_STARS = 400
_TRAVERSAL_BUDGET = 400_000
_RESTART_COUNT = 6
# A star equidistant from several homes is split between them; 60 divides evenly among up to six.
_SHARES_PER_STAR = 60
_INFINITY = 10**9


def find_fairest_homes(
    lanes: Lanes, sites: list[HexIndex], fixed_homes: list[HexIndex], player_count: int
) -> tuple[list[HexIndex], int]:
    """Return `player_count` homes, `fixed_homes` first and the rest from `sites`, and their unfairness.

    Lower unfairness is better.
    """
    free_sites = [site for site in sites if site not in fixed_homes]
    max_candidate_count = max(3 * player_count, min(_MAX_CANDIDATE_SITES, _TRAVERSAL_BUDGET // len(sites)))
    candidates = [*fixed_homes, *_sample_evenly(free_sites, max_candidate_count)]
    optimizer = _HomeOptimizer(lanes, candidates, _sample_evenly(sites, _MAX_SAMPLED_STARS))
    start_indexes = _sample_evenly(list(range(len(fixed_homes), len(candidates))), _RESTART_COUNT)
    unfairness, home_indexes = min(
        optimizer.optimize_homes([*range(len(fixed_homes)), start_index], len(fixed_homes), player_count)
        for start_index in start_indexes
    )
    return [candidates[home_index] for home_index in home_indexes], unfairness


def _sample_evenly(items: list[int], max_count: int) -> list[int]:
    if len(items) <= max_count:
        return items
    return [items[index * len(items) // max_count] for index in range(max_count)]


class _HomeOptimizer:
    """Optimizes homes, given as indexes into `sites`, using precomputed distances in jumps."""

    def __init__(self, lanes: Lanes, sites: list[HexIndex], sampled_stars: list[HexIndex]) -> None:
        unreachable_distance = len(lanes.adjacency)
        distance_rows = []
        # For each site, the number of stars within two jumps, which an empire colonizes first.
        nearby_star_counts = []
        for site in sites:
            jump_counts = lanes.compute_jump_counts([site])
            distance_rows.append(
                [jump_counts.get(hex_index, unreachable_distance) for hex_index in (*sites, *sampled_stars)]
            )
            nearby_stars = {
                star for neighbor in lanes.adjacency[site] for star in (neighbor, *lanes.adjacency[neighbor])
            }
            nearby_star_counts.append(len(nearby_stars))
        distances = np.array(distance_rows, np.int64)
        self._site_distances = distances[:, : len(sites)]
        self._star_distances = distances[:, len(sites) :]
        self._lane_counts = np.array([len(lanes.adjacency[site]) for site in sites], np.int64)
        self._nearby_star_counts = np.array(nearby_star_counts, np.int64)

    def optimize_homes(self, homes: list[int], fixed_count: int, player_count: int) -> tuple[int, list[int]]:
        """Extend `homes` to `player_count` and optimize it in place. Return the unfairness and `homes`.

        Each added home is the site farthest from the others. Then every home after the first `fixed_count`
        moves in turn to its best site, until no move lowers the unfairness.
        """
        while len(homes) < player_count:
            homes.append(int(self._site_distances[homes].min(axis=0).argmax()))
        best_cost = _INFINITY if player_count > 1 else 0
        iteration = 0
        stable_count = 0
        while best_cost and stable_count < player_count - fixed_count:
            home_index = fixed_count + iteration % (player_count - fixed_count)
            costs = self._compute_costs(homes[:home_index] + homes[home_index + 1 :])
            best_site = int(costs.argmin())
            if costs[best_site] < best_cost:
                best_cost = int(costs[best_site])
                homes[home_index] = best_site
                stable_count = 0
            iteration += 1
            stable_count += 1
        return best_cost, homes

    def _compute_costs(self, other_homes: list[int]) -> IntArray:
        """Return the unfairness, in arbitrary units, of adding each site to `other_homes`.

        Each intermediate matrix has a row per site and a column per home.
        """
        player_count = len(other_homes) + 1
        star_shares = self._compute_star_shares(other_homes)
        site_to_home = self._site_distances[:, other_homes]
        infinite_diagonal = _INFINITY * np.eye(len(other_homes), dtype=np.int64)
        home_to_home = self._site_distances[np.ix_(other_homes, other_homes)] + infinite_diagonal
        rival_distances = np.column_stack(
            [np.minimum(site_to_home, home_to_home.min(axis=1)), site_to_home.min(axis=1)]
        )
        lane_counts, nearby_star_counts = (
            np.column_stack([np.tile(counts[other_homes], (len(counts), 1)), counts])
            for counts in (self._lane_counts, self._nearby_star_counts)
        )
        mean_share = max(star_shares[0].sum() // player_count, 1)
        min_rival_distance = np.maximum(rival_distances.min(axis=1), 1)
        costs: IntArray = (
            2000 * _compute_row_ranges(star_shares) // mean_share
            # Unlike the range, the total deviation rewards improving one of several equally bad homes.
            + 2000 * np.abs(star_shares - mean_share).sum(axis=1) // (mean_share * player_count)
            + 8000 // min_rival_distance
            + 400 * _compute_row_ranges(rival_distances) // min_rival_distance
            + 120 * _compute_row_ranges(lane_counts)
            + 40 * _compute_row_ranges(nearby_star_counts)
            + 200 * (lane_counts < 2).sum(axis=1)
        )
        costs[other_homes] = _INFINITY
        return costs

    def _compute_star_shares(self, other_homes: list[int]) -> IntArray:
        """Return, for each site added to `other_homes`, each home's shares of the stars nearest to it."""
        min_distances = self._star_distances[other_homes].min(axis=0)
        is_nearest = self._star_distances[other_homes] == min_distances
        tie_counts = is_nearest.sum(axis=0)
        # The shares of each star that each of its nearest homes retains, by the site that is added.
        shares_if_farther = (self._star_distances > min_distances) * (_SHARES_PER_STAR // tie_counts)
        shares_if_tied = (self._star_distances == min_distances) * (_SHARES_PER_STAR // (tie_counts + 1))
        retained_shares = shares_if_farther + shares_if_tied
        # Matrix multiplication is much faster in floating point, and is exact at these magnitudes.
        other_shares = (retained_shares.astype(np.float32) @ is_nearest.T.astype(np.float32)).astype(np.int64)
        return np.column_stack(
            [other_shares, _SHARES_PER_STAR * len(min_distances) - other_shares.sum(axis=1)]
        )


def _compute_row_ranges(matrix: IntArray) -> IntArray:
    """Return the maximum minus the minimum of each row of `matrix`."""
    row_ranges: IntArray = np.ptp(matrix, axis=1)
    return row_ranges
