"""A fast approximation of battle odds for campaign AIs. A test checks it against auto-resolves."""

from game.ships.designs import Design

# The exponent of the power ratio in the win probability, for a scanned enemy and an unscanned one.
SCANNED_STEEPNESS, GUESSED_STEEPNESS = 5, 2
# Campaign battles have many escorts, on which torpedoes and wings are largely wasted.
_WEAPON_EFFICIENCY = {"fusion": 1.0, "ion": 0.93}
_DEFAULT_EFFICIENCY = 0.83


def get_weapon_efficiency(design: Design) -> float:
    """Return the fraction of the cost of `design` that counts as power, which is 0 if it is unarmed."""
    return _WEAPON_EFFICIENCY.get(design.weapon, _DEFAULT_EFFICIENCY) if design.armed else 0


def estimate_power(design: Design, damage_fraction: float) -> float:
    """Return the power of `design` in points, after losing `damage_fraction` of its hull."""
    return design.cost * get_weapon_efficiency(design) * (1 - 0.85 * damage_fraction)


def estimate_win_probability(own_power: float, enemy_power: float, steepness: int) -> float:
    """Return the probability that `own_power` holds the field against `enemy_power`."""
    return 1 / (1 + (enemy_power / own_power) ** steepness) if own_power else 0
