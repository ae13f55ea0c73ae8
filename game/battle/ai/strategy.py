"""The parameters of each battle AI level, and its valuation of units."""

from functools import lru_cache
from math import sqrt

from msgspec import Struct

from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES, WING_WEAPONS
from game.battle.state import FULL_STRENGTH, Battle, Ship, Wing
from game.ships.designs import Weapon

# The fraction of a bomber carrier's value that is attributed to its wings.
_WING_VALUE_FRACTION = 0.45


class Strategy(Struct, frozen=True):
    """The behavior of one AI level."""

    # Choose a random legal move on the board, and a random target in range.
    is_random: bool = False
    # Move directly toward the nearest enemy, and fire at it.
    is_rush: bool = False
    # The percentage of moves that are chosen at random.
    random_move_percent: int = 0
    # The weight of a hit taken, relative to a hit scored.
    risk_weight: float = 0
    # Predict where unmoved enemies will go, and move the most valuable ships last.
    predicts_moves: bool = False
    # The extra value of a hit on a ship that is already damaged or targeted.
    focus_fire_weight: float = 0
    # Withdraw when the side's combat value is below this fraction of the strongest enemy's.
    retreat_threshold: float = 0


_HARD_STRATEGY = Strategy(risk_weight=1.2, predicts_moves=True, focus_fire_weight=0.5, retreat_threshold=0.42)
STRATEGIES = {
    "random": Strategy(is_random=True),
    "rush": Strategy(is_rush=True),
    "easy": Strategy(random_move_percent=25, retreat_threshold=0.42),
    "normal": Strategy(focus_fire_weight=0.5, retreat_threshold=0.42),
    "hard": _HARD_STRATEGY,
}


def get_strategy(kind: str) -> Strategy:
    """Return the strategy for the seat `kind`. Suggestions for a human use the hard strategy."""
    return STRATEGIES.get(kind, _HARD_STRATEGY)


@lru_cache(maxsize=1024)
def _compute_base_value(rank: int, weapon: Weapon | None, track: int, strength: int) -> float:
    points_by_weapon = SHIP_CLASSES[rank].points
    class_points = points_by_weapon[weapon] if weapon in points_by_weapon else points_by_weapon["fusion"]
    return class_points * sqrt(track / SHIP_CLASSES[rank].hits * strength / FULL_STRENGTH)


def get_base_value(ship: Ship) -> float:
    """Return the combat value of `ship` when undamaged, in points."""
    return _compute_base_value(ship.rank, ship.weapon, ship.track, ship.strength)


def compute_combat_value(battle: Battle, unit: Ship | Wing) -> float:
    """Return the value of `unit` after damage, in points. Bombers count apart from their carrier."""
    if isinstance(unit, Wing):
        if unit.weapon != "bombers":
            return 0
        carrier = battle.ships[unit.carrier]
        fighter_capacity = carrier.ship_class.shots * BATTLE_RULES.fighters_per_wing
        return get_base_value(carrier) * _WING_VALUE_FRACTION * unit.fighters / fighter_capacity
    if not unit.weapon:
        return 0
    ship_value = get_base_value(unit)
    if unit.weapon == "bombers":
        ship_value *= 1 - _WING_VALUE_FRACTION
    return ship_value * (1 - unit.damage / unit.track) * (1 - 0.15 * unit.damage_band)


def compute_threat(ship: Ship) -> float:
    """Return the value of disabling `ship`, in points.

    This excludes its damage track, and its wings, which would keep fighting.
    """
    points_by_weapon = SHIP_CLASSES[ship.rank].points
    weapon_points = (
        points_by_weapon[ship.weapon]
        if ship.weapon in points_by_weapon and ship.weapon not in WING_WEAPONS
        else points_by_weapon["torpedoes"]
    )
    return weapon_points * ship.strength / FULL_STRENGTH * (1 if ship.weapon else 0.3)


def compute_hit_value(ship: Ship) -> float:
    """Return the value of one hit on `ship`, in points."""
    return compute_threat(ship) / ship.track


def compute_enemy_hit_values(battle: Battle, seat: int) -> dict[int, float]:
    """Return the value of one hit on each enemy of `seat`, by ship index.

    This includes a share of the side's bombers, which are removed with its last ship.
    """
    hit_values: dict[int, float] = {}
    for enemy_seat in battle.get_active_seats() - {seat}:
        fleet = battle.list_active_ships(enemy_seat)
        bomber_value = sum(
            compute_combat_value(battle, wing) for wing in battle.list_active_wings(enemy_seat)
        )
        # The factor 2 was tuned: destroying the bombers directly is slow.
        bomber_value_per_hit = 2 * bomber_value / sum(ship.track - ship.damage for ship in fleet)
        hit_values |= {ship.index: compute_hit_value(ship) + bomber_value_per_hit for ship in fleet}
    return hit_values
