"""Simultaneous resolution of a round's fire: hits, hulks, explosions and striking."""

from collections import Counter, defaultdict

from game.battle import gunnery
from game.battle.context import BattleContext
from game.battle.options import ExplosionRule
from game.battle.rule_data import BATTLE_RULES
from game.battle.state import FULL_STRENGTH, MAX_DAMAGE_BAND, Attack, Incident, Ship, ShipStatus, Shot, Wing


def is_explosion(face: int, excess_damage: int, rule: ExplosionRule) -> bool:
    """Return whether a wreck with `excess_damage` beyond its track explodes on the die `face`."""
    return face <= excess_damage if rule == "rule" else face > excess_damage


def _roll_shot(context: BattleContext, attack: Attack) -> Shot:
    battle = context.battle
    shooter = battle.units[attack.shooter]
    faces = tuple(
        [context.roll_die(attack.shooter, attack.weapon, die_index) for die_index in range(attack.dice_count)]
    )
    hits = gunnery.count_hits(attack, faces, battle.hits)
    scored, shooter.hit_remainder = divmod(
        hits * gunnery.compute_attack_strength(battle, attack) + shooter.hit_remainder, FULL_STRENGTH
    )
    if attack.weapon == "torpedoes" and isinstance(shooter, Ship):
        shooter.torpedoes -= 1
        shooter.spent += 1
    return Shot(attack, faces, hits, scored)


def resolve_fire(context: BattleContext) -> None:
    """Roll every aimed shot, then apply all damage. Store the results in `battle.fire` and the log."""
    battle = context.battle
    shots = []
    for unit in battle.units:
        for weapon, target_index in unit.aims.items():
            target = battle.units[target_index]
            # The target's side may have conceded after the target was chosen.
            if isinstance(target, Wing) and not target.is_operational:
                continue
            if isinstance(target, Ship) and target.status not in (ShipStatus.WORKING, ShipStatus.HULK):
                continue
            if attack := gunnery.build_attack(battle, unit, weapon, target):
                shots.append(_roll_shot(context, attack))
        unit.aims = {}
    battle.fire = [*shots]
    battle.shots_fired += len(shots)
    hits_by_ship: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for shot in shots:
        target = battle.units[shot.attack.target]
        if not shot.scored:
            continue
        if isinstance(target, Wing):
            _kill_fighters(context, target, shot.scored)
        elif shot.attack.weapon != "ion":
            hits_by_ship[target.index][battle.units[shot.attack.shooter].seat] += shot.scored
        elif target.is_operational:
            target.ion_hits = min(BATTLE_RULES.max_ion_hits, target.ion_hits + shot.scored)
    for ship_index in sorted(hits_by_ship):
        battle.fire.append(_apply_damage(context, battle.ships[ship_index], hits_by_ship[ship_index]))
    for entry in battle.fire:
        context.log_entry(entry)


def _kill_fighters(context: BattleContext, wing: Wing, hits: int) -> None:
    kill_count = min(hits, wing.fighters)
    wing.fighters -= kill_count
    context.battle.ships[wing.carrier].spent += kill_count
    if kill_count and not wing.fighters:
        context.battle.fire.append(Incident("wiped out", wing.index))


def _apply_damage(context: BattleContext, ship: Ship, hits_by_seat: Counter[int]) -> Incident:
    battle = context.battle
    ship.damage += sum(hits_by_seat.values())
    excess_damage = ship.damage - ship.track
    if excess_damage >= 0:
        faces = (context.roll_die(ship.index, "explosion"),) if excess_damage else ()
        has_exploded = any(is_explosion(face, excess_damage, battle.explosion) for face in faces)
        context.deactivate_ship(ship, ShipStatus.EXPLODED if has_exploded else ShipStatus.HULK)
        return Incident("explodes" if has_exploded else "hulk", ship.index, faces, excess_damage)
    if not battle.campaign or ship.damage_band < MAX_DAMAGE_BAND or ship.defiant:
        return Incident("damaged", ship.index, value=ship.damage)
    captor = max(sorted(hits_by_seat), key=hits_by_seat.__getitem__)
    face = context.roll_die(ship.index, "striking")
    modifier = battle.get_side(ship.seat).striking.get(captor, 0)
    if face + modifier < BATTLE_RULES.min_strike_roll:
        ship.defiant = True
        return Incident("defies", ship.index, (face,), modifier)
    ship.captor = captor
    context.deactivate_ship(ship, ShipStatus.STRUCK)
    return Incident("strikes", ship.index, (face,), modifier)
