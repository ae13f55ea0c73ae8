"""Wing movement AI: bombers approach the most valuable ship, and interceptors enemy wings."""

from collections import defaultdict

import numpy as np

from game.battle.ai import tables
from game.battle.ai.strategy import Strategy, compute_hit_value
from game.battle.geometry import Cell
from game.battle.gunnery import compute_defense, compute_mean_score
from game.battle.rule_data import BATTLE_RULES
from game.battle.state import FULL_STRENGTH, Battle, Ship, Wing

_WING_ATTACK_RANGE = BATTLE_RULES.wing_move + 1


def _choose_bomber_target(battle: Battle, wing: Wing, strategy: Strategy) -> Ship:
    get_distance = battle.battlefield.shape.get_distance
    enemies = [ship for ship in battle.ships if ship.seat != wing.seat and ship.is_operational]
    reachable_enemies = [ship for ship in enemies if get_distance(wing.cell, ship.cell) <= _WING_ATTACK_RANGE]
    if not reachable_enemies or strategy.is_rush:
        return min(enemies, key=lambda ship: get_distance(wing.cell, ship.cell))
    bombers_by_cell: defaultdict[Cell, list[Wing]] = defaultdict(list)
    for other_wing in battle.list_active_wings(wing.seat):
        if other_wing.came_from is not None and other_wing.weapon == "bombers":
            for offset in (0, *battle.battlefield.shape.neighbor_offsets):
                bombers_by_cell[other_wing.cell + offset].append(other_wing)

    def estimate_hits(bomber_wing: Wing, ship: Ship) -> float:
        mean_hits = compute_mean_score(
            bomber_wing.fighters, compute_defense(battle, ship), False, battle.hits
        )
        return mean_hits * bomber_wing.strength / FULL_STRENGTH

    def score_target(ship: Ship) -> float:
        expected_damage = ship.damage + sum(
            estimate_hits(other_wing, ship) for other_wing in bombers_by_cell.get(ship.cell, ())
        )
        useful_hits = min(estimate_hits(wing, ship), max(0.1, ship.track - expected_damage))
        focus_multiplier = 1 + strategy.focus_fire_weight * expected_damage / ship.track
        return useful_hits * compute_hit_value(ship) * focus_multiplier

    return max(reachable_enemies, key=score_target)


def _choose_interceptor_target(battle: Battle, wing: Wing) -> Ship | Wing:
    """Return the enemy wing to attack, or the friendly ship to escort.

    Bombers that have not moved are intercepted at the friendly ship nearest to them.
    """
    get_distance = battle.battlefield.shape.get_distance
    enemies = [
        other_wing
        for other_wing in battle.wings
        if other_wing.seat != wing.seat and other_wing.is_operational
    ]
    if not enemies:
        return min(
            battle.list_active_ships(wing.seat), key=lambda ship: (ship.index != wing.carrier, -ship.points)
        )
    target = min(
        enemies,
        key=lambda other_wing: (
            max(get_distance(wing.cell, other_wing.cell), _WING_ATTACK_RANGE),
            other_wing.weapon != "bombers",
            other_wing.came_from is None,
            -other_wing.fighters,
        ),
    )
    if target.came_from is None and target.weapon == "bombers":
        return min(battle.list_active_ships(wing.seat), key=lambda ship: get_distance(target.cell, ship.cell))
    return target


def choose_destination(battle: Battle, wing: Wing, strategy: Strategy) -> Cell:
    """Return the reachable cell that puts `wing` closest to its preferred distance from its target."""
    is_bomber_wing = wing.weapon == "bombers"
    shape = battle.battlefield.shape
    target = (
        _choose_bomber_target(battle, wing, strategy)
        if is_bomber_wing
        else _choose_interceptor_target(battle, wing)
    )
    offsets, _ = tables.unpack_masks(shape.origin_bit, (battle.battlefield.get_wing_move_mask(wing.cell),))
    distances = tables.build_geometry_tables(shape).distances
    target_distances = distances.take(target.cell - wing.cell - offsets)
    # In a friendly ship's own hex, the wing covers every hex that bombers could attack it from.
    preferred_distance = 0 if target.seat == wing.seat else 1
    # The length of the move only breaks ties.
    costs = np.abs(target_distances - preferred_distance) * 32 + distances.take(offsets)
    return wing.cell + int(offsets[costs.argmin()])
