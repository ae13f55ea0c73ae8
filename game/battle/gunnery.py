"""Attack eligibility and hit calculation, shared by forecasts and real shots."""

from functools import cache
from math import comb, inf
from typing import NamedTuple

from game.battle.geometry import Cell
from game.battle.options import HitsRule
from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES, WeaponKind
from game.battle.state import FULL_STRENGTH, Attack, Battle, Ship, ShipStatus, Wing

DIE_FACES = range(1, 7)
_RANGES, _ARC_MODIFIERS, _MIN_HIT_FACES = BATTLE_RULES.ranges, BATTLE_RULES.arcs, BATTLE_RULES.min_hit_faces


def list_ready_weapons(battle: Battle, unit: Ship | Wing) -> tuple[WeaponKind, ...]:
    """Return the weapons that `unit` can fire this round."""
    if not unit.is_operational or not unit.weapon:
        return ()
    if isinstance(unit, Wing):
        return () if battle.ships[unit.carrier].jumping else (unit.weapon,)
    if unit.jumping:
        return ()
    has_second_weapon = (
        unit.weapon == "fusion" or unit.torpedoes or (unit.weapon == "ion" and unit.ship_class.shots)
    )
    return ("laser", unit.weapon) if has_second_weapon else ("laser",)


def list_targets(battle: Battle, seat: int) -> list[Ship | Wing]:
    """Return the units that `seat` may fire at.

    Enemy hulks are included, since destroying one prevents its salvage. Ships that have struck are not.
    """
    return [
        unit
        for unit in battle.units
        if unit.seat != seat
        and (unit.is_operational or (isinstance(unit, Ship) and unit.status is ShipStatus.HULK))
    ]


def compute_defense(battle: Battle, ship: Ship) -> int:
    """Return the defense of `ship`, including any asteroid bonus."""
    return ship.defense + BATTLE_RULES.asteroid_defense if ship.cell in battle.asteroids else ship.defense


def build_attack(
    battle: Battle,
    unit: Ship | Wing,
    weapon: WeaponKind,
    target: Ship | Wing,
    pose: tuple[Cell, int] | None = None,
) -> Attack | None:
    """Return the attack of `unit` on `target`, or None if `weapon` cannot reach or affect it.

    `pose` overrides the cell and facing of `unit`.
    """
    distance, arcs = battle.battlefield.shape.bearings[target.cell - (pose[0] if pose else unit.cell)]
    if distance > _RANGES[weapon]:
        return None
    shooter_index, target_index = unit.index, target.index
    if isinstance(target, Wing):
        if weapon not in ("laser", "interceptors"):
            return None
        if isinstance(unit, Wing):
            return Attack(shooter_index, weapon, target_index, unit.fighters, _MIN_HIT_FACES[weapon])
        return Attack(shooter_index, weapon, target_index, 1, _MIN_HIT_FACES[weapon] + unit.penalty)
    defense = compute_defense(battle, target)
    if isinstance(unit, Wing):
        if weapon != "bombers":
            return None
        return Attack(shooter_index, weapon, target_index, attack_modifier=unit.fighters, defense=defense)
    if weapon == "ion":
        return Attack(
            shooter_index,
            weapon,
            target_index,
            SHIP_CLASSES[unit.rank].shots,
            _MIN_HIT_FACES[weapon] + unit.penalty,
        )
    if weapon == "torpedoes":
        # The rules fix a torpedo's attack ("always +5"), so unit.penalty does not apply.
        return Attack(
            shooter_index,
            weapon,
            target_index,
            attack_modifier=BATTLE_RULES.torpedo_bonus,
            weapon_modifier=-SHIP_CLASSES[target.rank].move,
            defense=defense,
        )
    arc = arcs[pose[1] if pose else unit.facing]
    bonus = BATTLE_RULES.fusion_bonus if weapon == "fusion" else 0
    return Attack(
        shooter_index,
        weapon,
        target_index,
        1,
        0,
        unit.attack,
        bonus,
        arc,
        _ARC_MODIFIERS[unit.style][arc],
        defense,
    )


def _score_roll(total: int, defense: int, is_doubled: bool, rule: HitsRule) -> int:
    if total <= defense:
        return 0
    return (total - defense if rule == "margin" else total) * (2 if is_doubled else 1)


def sum_modifiers(attack: Attack) -> int:
    """Return the total that is added to the die of `attack`."""
    return attack.attack_modifier + attack.weapon_modifier + attack.arc_modifier


def get_die_penalty(attack: Attack) -> int:
    """Return the shooter's penalty that is included in a nonzero `attack.min_hit_face`."""
    return attack.min_hit_face - _MIN_HIT_FACES[attack.weapon]


def get_hit_probability(min_face: int) -> float:
    """Return the probability that one die rolls at least `min_face`."""
    return max(0, 7 - min_face) / 6


def count_hits(attack: Attack, faces: tuple[int, ...], rule: HitsRule) -> int:
    """Return the hits that `attack` scores with the dice `faces`, before scaling by strength."""
    if attack.min_hit_face:
        return sum(face >= attack.min_hit_face for face in faces)
    return _score_roll(faces[0] + sum_modifiers(attack), attack.defense, attack.weapon == "torpedoes", rule)


@cache
def compute_mean_score(modifier: int, defense: int, is_doubled: bool, rule: HitsRule) -> float:
    """Return the expected hits of one die plus `modifier` against `defense`."""
    return sum(_score_roll(face + modifier, defense, is_doubled, rule) for face in DIE_FACES) / 6


def compute_mean_hits(attack: Attack, rule: HitsRule) -> float:
    """Return the expected hits of `attack`, before scaling by strength."""
    if attack.min_hit_face:
        return attack.dice_count * get_hit_probability(attack.min_hit_face)
    return compute_mean_score(sum_modifiers(attack), attack.defense, attack.weapon == "torpedoes", rule)


def compute_attack_strength(battle: Battle, attack: Attack) -> int:
    """Return the percentage by which the hits of `attack` are scaled.

    A damage track is already scaled to the target's cost. Ion hits and fighters are not, so attacks on those
    are divided by the target's strength.
    """
    unit, target = battle.units[attack.shooter], battle.units[attack.target]
    return unit.strength * FULL_STRENGTH // target.strength if attack.min_hit_face else unit.strength


class AttackForecast(NamedTuple):
    """The probability that the dice hit at least once, and the expected hits after scaling."""

    hit_probability: float
    expected_hits: float


def forecast_attack(battle: Battle, attack: Attack) -> AttackForecast:
    """Return the forecast of `attack`. Hits on a wing are capped at its fighter count."""
    target = battle.units[attack.target]
    if not attack.min_hit_face:
        distribution = [(1 / 6, count_hits(attack, (face,), battle.hits)) for face in DIE_FACES]
    else:
        dice_count = attack.dice_count
        hit_chance = get_hit_probability(attack.min_hit_face)
        distribution = [
            (comb(dice_count, hits) * hit_chance**hits * (1 - hit_chance) ** (dice_count - hits), hits)
            for hits in range(dice_count + 1)
        ]
    scale = compute_attack_strength(battle, attack) / FULL_STRENGTH
    max_hits = target.fighters if isinstance(target, Wing) else inf
    expected_hits = sum(probability * min(max_hits, hits * scale) for probability, hits in distribution)
    return AttackForecast(sum(probability for probability, hits in distribution if hits), expected_hits)
