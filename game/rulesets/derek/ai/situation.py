"""The AI's analysis of a view: the value of each system, and the expected gain from sending ships."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import NamedTuple

from game.battle.estimate import GUESSED_STEEPNESS, estimate_win_probability
from game.engine.dice import derive_seed
from game.maps.connectivity import find_choke_points
from game.maps.hexes import HexIndex
from game.rulesets.derek import supply
from game.rulesets.derek.ai import rivals
from game.rulesets.derek.ai.levels import Level
from game.rulesets.derek.ai.rivals import Force, Threat
from game.rulesets.derek.ai.supply_dependencies import compute_supply_dependencies
from game.rulesets.derek.forecast import has_next_economic_phase
from game.rulesets.derek.movement import compute_planet_yield
from game.rulesets.derek.view import SeatView

# The value of an average system, in points of ships.
POINTS_PER_SYSTEM = 390
# The fraction of a system's value that depends on its yield. The rest is its count toward victory.
_YIELD_WEIGHT = 0.27
_CHOKE_POINT_MULTIPLIER = 1.18
# The fraction of a ship's points lost by being unsupplied at upkeep, through idleness and capture risk.
_SUPPLY_LOSS_FRACTION = 0.32
_UNLIMITED_TURNS = 999


class HexValue(NamedTuple):
    """The gains, in systems, from ending the turn alone in a hex and from keeping rivals out of it."""

    capture_value: float
    denial_value: float


class Situation:
    """One seat's view and difficulty level, with the values derived from them for one phase."""

    def __init__(self, view: SeatView, level: Level) -> None:
        self.view = view
        self.level = level
        self.own_empire = view.own_empire
        self.lanes = view.lanes
        # Seeded separately from the campaign's dice, so it reveals nothing about them.
        self.random_float = Random(
            derive_seed(view.own_empire.private_seed, "computer", view.turn, view.phase)
        ).random
        self.mean_yield = sum(compute_planet_yield(face, view.options.planet_value) for face in (1, 10)) / 2
        self.remaining_turns = (
            view.options.turn_limit - view.turn + 1 if view.options.turn_limit else _UNLIMITED_TURNS
        )
        self.moves_until_upkeep = (
            view.next_economic_turn - view.turn if has_next_economic_phase(view) else _UNLIMITED_TURNS
        )
        self.system_counts = Counter(view.owners.values())
        self.rival_seats = [
            seat
            for seat in range(len(view.names))
            if seat != view.own_empire.seat and seat not in view.eliminated_seats
        ]

    def shuffle_hexes(self, hex_indexes: Iterable[HexIndex]) -> list[HexIndex]:
        """Return `hex_indexes` in random order. Fixed tie-breaks would bias simulations to one map side."""
        return sorted(hex_indexes, key=lambda _: self.random_float())

    def sample_noise_factor(self) -> float:
        """Return a random multiplier within `level.noise` of 1."""
        return 1 + self.level.noise * (2 * self.random_float() - 1)

    @cached_property
    def rival_forces(self) -> list[Force]:
        """The sighted and presumed rival forces."""
        return rivals.estimate_forces(self.view, self.level.uses_lookahead)

    @cached_property
    def threats(self) -> dict[HexIndex, Threat]:
        """The threat to each hex that a rival force can reach this turn."""
        return rivals.estimate_threats(self.view, self.rival_forces)

    @cached_property
    def jumps_to_rival(self) -> dict[HexIndex, int]:
        """The jump count from each stop to the nearest rival force or system."""
        rival_systems = [
            hex_index for hex_index, owner in self.view.owners.items() if owner != self.own_empire.seat
        ]
        return self.lanes.compute_jump_counts(
            [*rival_systems, *(force.hex_index for force in self.rival_forces)]
        )

    @cached_property
    def jumps_to_frontier(self) -> dict[HexIndex, int]:
        """The jump count from each stop to the nearest system that this empire does not own."""
        view = self.view
        return self.lanes.compute_jump_counts(
            hex_index
            for hex_index in view.starmap.systems
            if view.owners.get(hex_index) != self.own_empire.seat
        )

    @cached_property
    def choke_points(self) -> set[HexIndex]:
        """The choke points of the lane graph."""
        return set(find_choke_points(self.lanes))

    @cached_property
    def _rival_loss_weights(self) -> dict[int, float]:
        """The weight of each rival's losses, which is higher with fewer rivals and near its victory."""
        weights = {}
        max_system_count = max(self.system_counts.values(), default=0)
        for seat in self.rival_seats:
            is_late_leader = self.remaining_turns <= 6 and self.system_counts[seat] == max_system_count
            victory_progress = self.system_counts[seat] / self.view.systems_to_win
            urgency = max(victory_progress**4, 0.6 if is_late_leader else 0)
            urgency_weight = 0.6 * urgency if self.level.uses_lookahead else 0
            weights[seat] = self.level.rival_loss_weight / len(self.rival_seats) + urgency_weight
        return weights

    @cached_property
    def _asset_points(self) -> Counter[HexIndex]:
        """The points of mothballed ships and builds that would be lost with each hex."""
        own_empire = self.own_empire
        points_by_hex = Counter(
            {hex_index: own_empire.sum_ship_costs(ships) for hex_index, ships in own_empire.mothballs.items()}
        )
        for build in own_empire.builds:
            points_by_hex[build.hex_index] += own_empire.designs[build.design].cost
        return points_by_hex

    def select_supplied_hexes(self, hex_indexes: Iterable[HexIndex]) -> set[HexIndex]:
        """Return those of `hex_indexes` that have a supply line, as far as the view shows."""
        view = self.view
        holders = supply.compute_hex_holders(view.owners, view.presence)
        sources = supply.find_own_sources(view, view.owners)
        return set(supply.trace_lines(self.lanes, holders, self.own_empire.seat, sources, hex_indexes))

    @cached_property
    def _supply_dependencies(self) -> dict[HexIndex, float]:
        """The points of ships whose supply depends on each hex, within two moves of upkeep.

        Rivals' ships are included if `level.uses_lookahead` is set.
        """
        own_empire = self.own_empire
        dependencies = defaultdict[HexIndex, float](float)
        if self.moves_until_upkeep > 2:
            return dependencies
        points_by_seat = defaultdict[int, dict[HexIndex, float]](lambda: defaultdict(float))
        for fleet in own_empire.fleets:
            points_by_seat[own_empire.seat][fleet.hex_index] += own_empire.sum_ship_costs(fleet.ships)
        for force in self.rival_forces if self.level.uses_lookahead else ():
            points_by_seat[force.seat][force.hex_index] = force.power * force.probability
        nearby_hexes = {
            hex_index
            for fleet in own_empire.fleets
            for hex_index in (fleet.hex_index, *self.lanes.get_neighbors(fleet.hex_index))
        }
        for seat, points_by_hex in points_by_seat.items():
            candidate_hexes = nearby_hexes & self.threats.keys() if seat == own_empire.seat else nearby_hexes
            seat_dependencies = compute_supply_dependencies(self.view, seat, points_by_hex, candidate_hexes)
            for hex_index, points in seat_dependencies.items():
                dependencies[hex_index] += points
        return dependencies

    def evaluate_hex(self, hex_index: HexIndex) -> HexValue:
        """Return the value of `hex_index` to this empire. Each call for a system draws new noise."""
        view = self.view
        if hex_index not in view.starmap.systems:
            return HexValue(0, 0)
        relative_yield = view.yields.get(hex_index, self.mean_yield) / self.mean_yield
        yield_value = _YIELD_WEIGHT * relative_yield if self.moves_until_upkeep < _UNLIMITED_TURNS else 0
        choke_point_factor = _CHOKE_POINT_MULTIPLIER if hex_index in self.choke_points else 1
        system_value = (1 - _YIELD_WEIGHT + yield_value) * (choke_point_factor * self.sample_noise_factor())
        supply_value = self._supply_dependencies.get(hex_index, 0) * _SUPPLY_LOSS_FRACTION / POINTS_PER_SYSTEM
        owner = view.owners.get(hex_index)
        rival_loss_weight = self._rival_loss_weights.get(
            self.threats.get(hex_index, rivals.NO_THREAT).seat, 0
        )
        if owner == self.own_empire.seat:
            value_at_risk = (
                system_value * (1 + rival_loss_weight)
                + self._asset_points[hex_index] / POINTS_PER_SYSTEM
                + supply_value
            )
            return HexValue(0, value_at_risk * self.level.loss_aversion)
        if owner is None:
            return HexValue(system_value, system_value * rival_loss_weight + supply_value)
        return HexValue(system_value * (1 + self._rival_loss_weights[owner]) + supply_value, 0)

    def compute_expected_gain(self, hex_value: HexValue, threat: Threat, own_power: float) -> float:
        """Return the expected gain, in systems, from having `own_power` in a hex after the move."""
        win_probability = estimate_win_probability(own_power, threat.power, GUESSED_STEEPNESS)
        if self.view.options.withdrawal_yields:
            contested_gain = (hex_value.capture_value + hex_value.denial_value) * win_probability
        else:
            # Defeated ships deny a system until they leave, so a win allows capture only a turn later.
            contested_gain = (
                hex_value.denial_value * 0.85
                + (hex_value.capture_value * 0.42 + hex_value.denial_value * 0.15) * win_probability
            )
        return hex_value.capture_value * (1 - threat.probability) + contested_gain * threat.probability
