"""A computer player's estimates of combat power, threats and planet values."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from random import Random

from game.battle.estimate import estimate_win_probability
from game.engine.dice import derive_seed
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.ai.levels import Level
from game.rulesets.wild_empires.empire import Ship, count_hull_boxes
from game.rulesets.wild_empires.view import SeatView

# The assumed fraction of a rival's power that is armed and undamaged.
_EFFECTIVE_POWER_FRACTION = 0.95
# Discounts a rival force in an adjacent sector, which may not attack.
_ADJACENT_THREAT_FACTOR = 0.85
_WIN_CURVE_STEEPNESS = 4
# The required win probabilities fall by this much per turn, so a long war gets more aggressive.
_RISK_TOLERANCE_PER_TURN = 0.004


def _convert_points_to_power(points: float) -> float:
    """Return the power of one ship of `points`. It is superlinear, as large ships win fleet battles."""
    return points * math.pow(points / 400, 0.15)


class Situation:
    """One computer player's view, level, random source and cached estimates for a step."""

    def __init__(self, view: SeatView, level: Level) -> None:
        self.view = view
        self.level = level
        self.own_empire = view.own_empire
        # A separate random stream, which reveals nothing about the campaign's dice.
        self.random_float = Random(
            derive_seed(view.own_empire.seed, "computer", view.absolute_phase, view.step)
        ).random
        self.planet_counts = Counter(view.owners.values())
        self.risk_tolerance = min(0.3, _RISK_TOLERANCE_PER_TURN * view.turn)

    def compute_power(self, ships: Iterable[Ship]) -> float:
        """Return the combat power of the viewer's armed `ships`, discounted for damage."""
        designs = self.own_empire.designs
        designs_with_damage = ((designs[ship.design], ship.damage) for ship in ships)
        return sum(
            _convert_points_to_power(design.cost) * (1 - 0.85 * damage / count_hull_boxes(design))
            for design, damage in designs_with_damage
            if design.armed
        )

    @cached_property
    def rival_power_by_hex(self) -> dict[HexIndex, float]:
        """The estimated power of rival ships in each sector that has any."""
        view = self.view
        power_by_hex = {
            hex_index: sum(
                force.ship_count * _convert_points_to_power(view.estimate_points(force) / force.ship_count)
                for force in view.list_rival_forces(hex_index)
            )
            for hex_index in view.forces
        }
        return {
            hex_index: power * _EFFECTIVE_POWER_FRACTION for hex_index, power in power_by_hex.items() if power
        }

    @cached_property
    def threat_by_hex(self) -> dict[HexIndex, float]:
        """The greatest rival power in or adjacent to each sector, discounted if adjacent."""
        threats = dict(self.rival_power_by_hex)
        for hex_index, power in self.rival_power_by_hex.items():
            for neighbor in self.view.sectors.adjacency[hex_index]:
                threats[neighbor] = max(threats.get(neighbor, 0), power * _ADJACENT_THREAT_FACTOR)
        return threats

    def estimate_win_probability(self, own_power: float, enemy_power: float) -> float:
        """Return the probability that `own_power` defeats `enemy_power`."""
        return estimate_win_probability(own_power, enemy_power, _WIN_CURVE_STEEPNESS) if enemy_power else 1

    def find_unsafe_hexes(self, power: float) -> set[HexIndex]:
        """Return the threatened sectors where a force of `power` is too unlikely to win."""
        min_probability = self.level.min_safe_probability - self.risk_tolerance
        return {
            hex_index
            for hex_index, enemy_power in self.threat_by_hex.items()
            if self.estimate_win_probability(power, enemy_power) < min_probability or not power
        }

    def estimate_planet_value(self, hex_index: HexIndex) -> float:
        """Return the value of capturing `hex_index`, with random noise. A neutral B planet is about 1."""
        view, level = self.view, self.level
        value = 1.3 if view.classes[hex_index] == "A" else 1
        if hex_index == view.starts[self.own_empire.seat][0]:
            value += 1
        if (owner := view.owners.get(hex_index)) is not None:
            leader_bonus = (
                (self.planet_counts[owner] / view.planets_to_win) ** 4 if level.targets_leader else 0
            )
            value *= 1 + level.rival_planet_bonus + leader_bonus
        if hex_index in self.threat_by_hex:
            value *= level.exposed_planet_factor
        return value * (1 + level.noise * (2 * self.random_float() - 1))
