"""Bombardment and return fire.

The dice rules are this program's own, because the source leaves them to its tactical rules.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.empire import Empire, Ship, count_hull_boxes
from game.rulesets.wild_empires.planets import PLANET_CLASSES
from game.rulesets.wild_empires.view import View

DUG_IN_TROOPS = 100
SQUADRON_SIZE = 6
_POINTS_PER_DIE = 10
# Armor plating stops a hit on a 1 or 2; a defensive weapon hits on a 6.
_ARMOR_PENETRATION_PROBABILITY = 4 / 6
_DEFENSE_HIT_PROBABILITY = 1 / 6

# Maps a ship ID to (hull boxes lost, fighters lost).
LossesByShip = dict[int, tuple[int, int]]


class BombardmentResult(NamedTuple):
    """The damage dealt to a planet, and the attacker's losses to return fire."""

    damage: int
    losses: LossesByShip


def count_attack_dice(empire: Empire, ship: Ship) -> int:
    """Return the bombardment dice of `ship`: one per 10 intact points if armed, plus one per fighter."""
    design = empire.get_design(ship)
    armed_points = design.cost if design.armed else 0
    weapon_dice = (
        armed_points * empire.get_remaining_hull(ship) // (_POINTS_PER_DIE * count_hull_boxes(design))
    )
    return weapon_dice + ship.fighters


def compute_hit_probability(view: View, hex_index: HexIndex) -> float:
    """Return the probability that one attack die passes the shields and armor at `hex_index`."""
    return (6 - PLANET_CLASSES[view.classes[hex_index]].shields) / 6 * _ARMOR_PENETRATION_PROBABILITY


def count_defensive_weapons(view: View, hex_index: HexIndex, defender_count: int | None = None) -> int:
    """Return the planet's weapon count with `defender_count` troops (default: its current garrison)."""
    defender_count = view.troops[hex_index] if defender_count is None else defender_count
    troops_per_weapon = 100 if view.options.individual_targeting else 500
    weapon_count = -(-defender_count // troops_per_weapon)
    if view.options.neutral_weapons and hex_index not in view.owners:
        weapon_count -= 1
    return max(0, weapon_count)


def compute_casualties(view: View, hex_index: HexIndex, damage: float) -> int:
    """Return the troops that `damage` kills at `hex_index`, ignoring the `DUG_IN_TROOPS` minimum."""
    casualties_per_point = 2 if view.options.neutral_damage and hex_index not in view.owners else 1
    return round(damage * casualties_per_point)


def compute_surviving_troops(
    view: View, hex_index: HexIndex, damage: float, defender_count: int | None = None
) -> int:
    """Return how many of `defender_count` troops (default: the current garrison) survive `damage`."""
    defender_count = view.troops[hex_index] if defender_count is None else defender_count
    return max(
        min(defender_count, DUG_IN_TROOPS), defender_count - compute_casualties(view, hex_index, damage)
    )


def _list_return_fire_targets(empire: Empire, ships: Sequence[Ship]) -> list[tuple[Ship, bool]]:
    """Return (ship, is_squadron) pairs: ships in ascending order of remaining hull, then squadrons."""
    squadrons = [(ship, True) for ship in ships for _ in range(-(-ship.fighters // SQUADRON_SIZE))]
    return [(ship, False) for ship in sorted(ships, key=empire.get_remaining_hull)] + squadrons


def compute_shots_per_target(
    view: View, hex_index: HexIndex, empire: Empire, ships: Sequence[Ship], defender_count: int | None = None
) -> float:
    """Return the mean number of return fire shots at each of `ships` and each of their squadrons."""
    weapon_count = count_defensive_weapons(view, hex_index, defender_count)
    if view.options.individual_targeting:
        return weapon_count / max(1, len(_list_return_fire_targets(empire, ships)))
    return weapon_count


def select_bombarding_ships(
    view: View, hex_index: HexIndex, empire: Empire, ships: Sequence[Ship]
) -> list[Ship]:
    """Return those of `ships` that can bombard, except any that return fire could plausibly destroy."""
    capable_ships = [ship for ship in ships if count_attack_dice(empire, ship)]
    shots_per_target = compute_shots_per_target(view, hex_index, empire, capable_ships)
    return [
        ship
        for ship in capable_ships
        if empire.get_remaining_hull(ship) > min(shots_per_target, 1 + shots_per_target / 3)
    ]


def estimate_damage_and_hull_loss(
    view: View, hex_index: HexIndex, empire: Empire, ships: Sequence[Ship], defender_count: int | None = None
) -> tuple[float, float]:
    """Return the expected damage dealt and hull boxes lost in one bombardment by `ships`."""
    damage = sum(count_attack_dice(empire, ship) for ship in ships) * compute_hit_probability(view, hex_index)
    shots_per_target = compute_shots_per_target(view, hex_index, empire, ships, defender_count)
    return damage, len(ships) * shots_per_target * _DEFENSE_HIT_PROBABILITY


def estimate_fighter_losses(view: View, hex_index: HexIndex, empire: Empire, ships: Sequence[Ship]) -> float:
    """Return the expected number of fighters lost in one bombardment by `ships`."""
    squadron_count = len(_list_return_fire_targets(empire, ships)) - len(ships)
    return (
        squadron_count * compute_shots_per_target(view, hex_index, empire, ships) * _DEFENSE_HIT_PROBABILITY
    )


def roll_bombardment(
    view: View, hex_index: HexIndex, empire: Empire, ships: Sequence[Ship], random_float: Callable[[], float]
) -> BombardmentResult:
    """Roll one bombardment by `ships`, and the return fire, with `random_float`.

    Both sides fire simultaneously, so the planet's weapon count uses its troops before casualties.
    """
    hit_probability = compute_hit_probability(view, hex_index)
    weapon_count = count_defensive_weapons(view, hex_index)
    targets = _list_return_fire_targets(empire, ships)
    attack_dice = sum(count_attack_dice(empire, ship) for ship in ships)
    damage = sum(random_float() < hit_probability for _ in range(attack_dice))
    losses: LossesByShip = {}
    shot_count = weapon_count if view.options.individual_targeting else weapon_count * len(targets)
    for shot_index in range(shot_count):
        ship, is_squadron = targets[shot_index % len(targets)]
        if random_float() < _DEFENSE_HIT_PROBABILITY:
            hull_lost, fighters_lost = losses.get(ship.id, (0, 0))
            if is_squadron:
                fighters_lost += 1
            else:
                hull_lost += 1
            losses[ship.id] = (
                min(hull_lost, empire.get_remaining_hull(ship)),
                min(fighters_lost, ship.fighters),
            )
    return BombardmentResult(damage, losses)
