"""Text for battles: shots with their arithmetic, incidents, and log events."""

from game.battle.context import BattleContext
from game.battle.gunnery import compute_attack_strength, get_die_penalty, sum_modifiers
from game.battle.result import Combatant
from game.battle.rule_data import BATTLE_RULES, WeaponKind
from game.battle.ship_factory import build_ship_from_combatant
from game.battle.state import FULL_STRENGTH, MAX_DAMAGE_BAND, Attack, Battle, Incident, Ship, Shot, Wing
from game.engine.events import Die, Event, Tone
from game.maps.hexes import HexIndex
from game.ships.designs import Design
from game.text import format_count, format_list

WEAPON_NAMES: dict[WeaponKind, str] = {
    "laser": "laser",
    "torpedoes": "torpedo",
    "fusion": "fusion gun",
    "ion": "ion cannon",
    "interceptors": "interceptors",
    "bombers": "bombers",
}
_SIDE_INCIDENT_KINDS = "initiative", "concedes", "ends"
_INCIDENT_TONES: dict[str, Tone] = {
    "ends": "good",
    **dict.fromkeys(("hulk", "explodes", "strikes", "wiped out"), "bad"),
    **dict.fromkeys(("concedes", "damaged", "defies", "disengages", "jumps"), "warn"),
}


def format_signed(value: int) -> str:
    """Return `value` with a plus sign or a Unicode minus sign, or '0'."""
    return f"{value:+}".replace("-", "−") if value else "0"


def list_modifiers(attack: Attack) -> list[tuple[str, int]]:
    """Return the label and value of each modifier that is added to the die of `attack`."""
    if attack.weapon == "torpedoes":
        return [("torpedo", attack.attack_modifier), ("target's move", attack.weapon_modifier)]
    if attack.arc is None:
        return [("fighters", attack.attack_modifier)]
    fusion_modifiers = [("fusion", attack.weapon_modifier)] if attack.weapon_modifier else []
    return [("attack", attack.attack_modifier), *fusion_modifiers, (attack.arc.label, attack.arc_modifier)]


def get_hit_noun(battle: Battle, attack: Attack) -> str:
    """Return the noun for one hit of `attack`: 'kill', 'ion hit' or 'hit'."""
    if isinstance(battle.units[attack.target], Wing):
        return "kill"
    return "ion hit" if attack.weapon == "ion" else "hit"


def format_shot(battle: Battle, shot: Shot) -> str:
    """Return the log sentence for `shot`, with its dice, modifiers and hits."""
    attack = shot.attack
    noun = get_hit_noun(battle, attack)
    shooter, target = battle.units[attack.shooter], battle.units[attack.target]
    prefix = f"{shooter.name}, {WEAPON_NAMES[attack.weapon]} at {target.name}"
    if attack.min_hit_face:
        roll_text = f"{', '.join(map(str, shot.faces))}, needing {attack.min_hit_face}+"
        if penalty := get_die_penalty(attack):
            roll_text += f" with its penalty of {format_signed(-penalty)}"
    else:
        modifiers_text = "".join(
            f" {'−' if modifier < 0 else '+'} {abs(modifier)} {label}"
            for label, modifier in list_modifiers(attack)
            if modifier
        )
        modified_roll = shot.faces[0] + sum_modifiers(attack)
        total_text = f" = {format_signed(modified_roll).lstrip('+')}" if modifiers_text else ""
        doubled_text = ", doubled" if attack.weapon == "torpedoes" and shot.hits > 0 else ""
        roll_text = (
            f"{shot.faces[0]}{modifiers_text}{total_text} against defence {attack.defense}{doubled_text}"
        )
    if not shot.hits:
        return f"{prefix}: {roll_text}, a miss."
    if (strength := compute_attack_strength(battle, attack)) == FULL_STRENGTH:
        return f"{prefix}: {roll_text}, so {format_count(shot.hits, noun)}."
    strength_label = "of its target's strength" if attack.min_hit_face else "strength"
    scored_text = format_count(shot.scored, noun)
    return f"{prefix}: {roll_text}, so {shot.hits}; at {strength}% {strength_label}, {scored_text}."


def format_field_holder(name: str | None) -> str:
    """Return the clause that says that the side `name`, or nobody if None, holds the field."""
    return f"{name or 'Nobody'} holds the field"


def format_verdict(battle: Battle) -> str:
    """Return the clause that says who holds the field in the finished `battle`."""
    return format_field_holder(None if battle.held_by is None else battle.get_side(battle.held_by).name)


def format_summary(battle: Battle) -> str:
    """Return who conceded the finished `battle`, who holds the field, and in which round it ended."""
    conceded_names = format_list(side.name for side in battle.sides if side.conceded)
    prefix = f"{conceded_names} conceded. " if conceded_names else ""
    return f"{prefix}{format_verdict(battle)}, in round {battle.round}."


def format_fit(ship: Ship) -> str:
    """Return the style, class and weapon of `ship`, such as 'Wedge cruiser, fusion'."""
    weapon = "ion cannon" if ship.weapon == "ion" else ship.weapon or "unarmed"
    return f"{ship.style.capitalize()} {ship.ship_class.name.lower()}, {weapon}"


def format_battle_stats(design: Design) -> str:
    """Return a sentence with the fit, track and strength that `design` has on the battle board."""
    ship = build_ship_from_combatant(Combatant.from_design(design, 0)).ship
    strength_text = f", {ship.strength}% strength" if design.armed else ""
    return (
        f"On the battle board: {format_fit(ship).lower()}, {format_count(ship.track, 'hit')}{strength_text}."
    )


def _format_side_incident(battle: Battle, incident: Incident) -> str:
    name = None if incident.subject is None else battle.get_side(incident.subject).name
    if incident.kind == "ends":
        is_round_limit = name is None and battle.round >= BATTLE_RULES.last_round
        prefix = "The last round is over, and all disengage. " if is_round_limit else ""
        return f"{prefix}{format_field_holder(name)}."
    if incident.kind == "concedes":
        return f"{name} concedes."
    rolls_text = ", then ".join(map(str, incident.faces))
    suffix = ", and must move first" if incident.value == 0 else ""
    return f"{name} rolls {rolls_text} for initiative{suffix}."


def _format_ship_incident(battle: Battle, ship: Ship, incident: Incident) -> str:
    value = incident.value
    face = incident.faces[0] if incident.faces else 0
    wreck_text = f"is {value} beyond its track and rolls {face}"
    modifier_text = f" {format_signed(value)}" if value else ""
    strike_text = f"is at 75% damage and rolls {face}{modifier_text}"
    match incident.kind:
        case "repairs":
            repaired_count = len(incident.faces) - value
            ion_hits_text = format_count(len(incident.faces), "ion hit")
            return f"repairs {repaired_count} of {ion_hits_text}, needing {BATTLE_RULES.min_repair_face}+"
        case "damaged":
            damage_band = min(MAX_DAMAGE_BAND, 4 * value // ship.track)
            penalty_text = f", and is at {format_signed(-damage_band)}" if damage_band else ""
            return f"has {ship.track - value} of {ship.track} left{penalty_text}"
        case "hulk":
            return f"{wreck_text}: it holds together, a hulk" if face else "is a hulk"
        case "explodes":
            return f"{wreck_text}: it explodes"
        case "defies":
            return f"{strike_text}, short of the {BATTLE_RULES.min_strike_roll} to strike: it fights on"
        case "strikes":
            return f"{strike_text}: it strikes its colours to {battle.get_side(ship.captor or 0).name}"
        case "disengages":
            return "leaves the board and disengages"
        case _:
            return "leaves by FTL"


def format_incident(battle: Battle, incident: Incident) -> str:
    """Return the log text for `incident`."""
    if incident.subject is None or incident.kind in _SIDE_INCIDENT_KINDS:
        return _format_side_incident(battle, incident)
    unit = battle.units[incident.subject]
    if isinstance(unit, Ship):
        return f"{unit.name} {_format_ship_incident(battle, unit, incident)}."
    return f"{unit.name} is wiped out."


def build_event(
    battle: Battle,
    round_number: int,
    entry: Shot | Incident,
    turn: int = 0,
    audience: tuple[int, ...] | None = None,
    hex_index: HexIndex | None = None,
) -> Event:
    """Convert the log `entry` to an event. `hex_index` is the battle's campaign hex, if it has one."""
    dice = tuple([Die(6, face) for face in entry.faces])
    tone: Tone
    seat: int | None
    if isinstance(entry, Shot):
        text = format_shot(battle, entry)
        tone = "plain"
        is_news = entry.hits > 0
        seat = battle.units[entry.attack.shooter].seat
    else:
        text = format_incident(battle, entry)
        tone = _INCIDENT_TONES.get(entry.kind, "plain")
        is_news = tone != "plain"
        if entry.subject is None or entry.kind in _SIDE_INCIDENT_KINDS:
            seat = entry.subject
        else:
            seat = battle.units[entry.subject].seat
    return Event(turn, audience, text, tone, None, dice, is_news, round_number, hex_index, seat)


def build_events(
    context: BattleContext,
    turn: int = 0,
    audience: tuple[int, ...] | None = None,
    hex_index: HexIndex | None = None,
) -> list[Event]:
    """Convert `context.log` to events. If `turn` is 0, each event's round is used as its turn."""
    return [
        build_event(context.battle, round_number, entry, turn or round_number, audience, hex_index)
        for round_number, entry in context.log
    ]
