"""Targeting AI: greedily assigns each weapon to the target where it adds the most value."""

from collections.abc import Callable

from game.battle.ai.strategy import Strategy, compute_enemy_hit_values, compute_hit_value, compute_threat
from game.battle.gunnery import (
    build_attack,
    compute_attack_strength,
    compute_mean_hits,
    list_ready_weapons,
    list_targets,
)
from game.battle.rule_data import MAX_RANGE
from game.battle.state import FULL_STRENGTH, Attack, Battle, Ship, Wing

# The estimated future hits that are prevented by destroying one bomber.
_HITS_PER_BOMBER = 2
# Only this many of the nearest targets are evaluated.
_MAX_CANDIDATE_TARGETS = 16


def _evaluate_attack(
    battle: Battle,
    attack: Attack,
    planned_hits: float,
    focus_fire_weight: float,
    own_hit_value: float,
    hit_values: dict[int, float],
) -> tuple[float, float]:
    """Return the value of `attack` in points, and the hits that it adds to `planned_hits`."""
    hits = compute_mean_hits(attack, battle.hits) * compute_attack_strength(battle, attack) / FULL_STRENGTH
    target = battle.units[attack.target]
    if isinstance(target, Wing):
        threat = target.strength / FULL_STRENGTH * (1 if target.weapon == "bombers" else 0.15)
        useful_hits = min(hits, max(0.05, target.fighters - planned_hits))
        return useful_hits * _HITS_PER_BOMBER * threat * own_hit_value, hits
    remaining_track = target.track - target.damage
    if attack.weapon == "ion":
        # Ion hits take effect next round, so they are wasted on a ship that jumps or is destroyed first.
        if target.jumping:
            return 0.0, 0
        return hits * compute_threat(target) * max(0.05, 1 - planned_hits / remaining_track), 0
    useful_hits = min(hits, max(0.05 * hits, remaining_track - planned_hits))
    focus_multiplier = 1 + focus_fire_weight * (target.damage + planned_hits) / target.track
    return useful_hits * hit_values[target.index] * focus_multiplier, hits


def assign_targets(battle: Battle, seat: int, strategy: Strategy, pick_index: Callable[..., int]) -> None:
    """Set the `aims` of the units of `seat`. `pick_index(count, *purpose)` makes random choices."""
    bearings = battle.battlefield.shape.bearings
    fleet = battle.list_active_ships(seat)
    targets = [target for target in list_targets(battle, seat) if target.is_operational]
    own_hit_value = sum(map(compute_hit_value, fleet)) / len(fleet)
    hit_values = compute_enemy_hit_values(battle, seat)
    weapon_options: list[tuple[Ship | Wing, list[Attack]]] = []
    units: list[Ship | Wing] = [*fleet, *battle.list_active_wings(seat)]
    for unit in units:
        unit.aims = {}
        nearby_targets = [target for target in targets if bearings[target.cell - unit.cell][0] <= MAX_RANGE]
        if len(nearby_targets) > _MAX_CANDIDATE_TARGETS and not strategy.is_random:
            nearby_targets.sort(key=lambda target: bearings[target.cell - unit.cell][0])
            del nearby_targets[_MAX_CANDIDATE_TARGETS:]
        for weapon in list_ready_weapons(battle, unit):
            attacks = [
                attack for target in nearby_targets if (attack := build_attack(battle, unit, weapon, target))
            ]
            if attacks:
                weapon_options.append((unit, attacks))
    # Assign weapons with the fewest targets first, and ion cannon last, once the likely survivors are known.
    weapon_options.sort(key=lambda option: (option[1][0].weapon == "ion", len(option[1])))
    planned_hits = dict.fromkeys((target.index for target in targets), 0.0)
    for unit, attacks in weapon_options:
        if strategy.is_random:
            best_attack = attacks[pick_index(len(attacks), "target", unit.index, attacks[0].weapon)]
        elif strategy.is_rush:
            best_attack = min(
                attacks, key=lambda attack: bearings[battle.units[attack.target].cell - unit.cell][0]
            )
        else:
            evaluations = [
                _evaluate_attack(
                    battle,
                    attack,
                    planned_hits[attack.target],
                    strategy.focus_fire_weight,
                    own_hit_value,
                    hit_values,
                )
                for attack in attacks
            ]
            value, hits = max(evaluations)
            best_attack = attacks[evaluations.index((value, hits))]
            if not value:
                continue
            planned_hits[best_attack.target] += hits if strategy.focus_fire_weight else 0
        unit.aims[best_attack.weapon] = best_attack.target
