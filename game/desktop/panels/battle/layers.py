"""Conversion of a battle to map layers."""

from collections import defaultdict
from math import prod
from typing import Literal

from game.battle import gunnery
from game.battle.formatting import format_signed, get_hit_noun
from game.battle.rule_data import BATTLE_RULES, WeaponKind
from game.battle.state import Attack, Battle, BattleStep, Incident, Ship, ShipStatus, Shot, Wing
from game.desktop.panels.battle.panel_state import BattlePanelState
from game.engine.battle_layers import (
    Beam,
    Callout,
    DynamicBattleLayer,
    FiringArcs,
    MoveDestination,
    ShipToken,
    StaticBattleLayer,
    WingToken,
)
from game.text import format_count

LEGEND = {
    "Arcs": "Round the selected ship: each weapon's range, the four quadrants, and the modifier in each.",
    "Names": "Each ship's name, where there is room. Point at a ship for the rest.",
    "Hex numbers": "Column then row, counted from 01.",
    "Hulls": "A triangle is a wedge, a long hull with guns down its sides a broadside, a crescent a sweep. "
    "An escort has one turret, and each larger class one more. Grey is a hulk, or has struck.",
    "Wings": "A ring with a mark for each fighter: blunt for bombers, darts for interceptors.",
    "Lit hexes": (
        "Where the selected unit can end, with a point for each way it can face. Yellow is off the board."
    ),
    "Over a target": (
        "The chance of hitting it with anything that bears, and the hits to expect. Ion hits are shown apart."
    ),
}
_INCIDENT_LABELS = {
    "hulk": "Hulk",
    "explodes": "Explodes",
    "strikes": "Strikes",
    "jumps": "Jumps",
    "wiped out": "Wiped out",
}


def build_static_layer(battle: Battle) -> StaticBattleLayer:
    """Return the hexes and asteroids of `battle`."""
    shape = battle.battlefield.shape
    return StaticBattleLayer(
        frozenset(map(shape.to_hex_index, shape.cells)), frozenset(map(shape.to_hex_index, battle.asteroids))
    )


def _format_status_flag(ship: Ship) -> str:
    if not ship.is_operational:
        return "struck" if ship.status is ShipStatus.STRUCK else ""
    flags = []
    if ship.penalty:
        flags.append(format_signed(-ship.penalty))
    if ship.jumping:
        flags.append("FTL")
    return " ".join(flags)


def _add_units(
    panel_state: BattlePanelState, previous_battle: Battle | None, dynamic_layer: DynamicBattleLayer
) -> None:
    battle = panel_state.battle
    to_hex_index = panel_state.field_shape.to_hex_index
    ready_indexes = {unit.index for unit in panel_state.ready_units}
    shows_names = "Names" in panel_state.host.overlays
    for unit in (unit for unit in battle.units if unit.is_on_board):
        appearance: Literal["plain", "ready", "selected"] = "plain"
        if unit is panel_state.selected_unit:
            appearance = "selected"
        elif unit.index in ready_indexes:
            appearance = "ready"
        previous_unit = previous_battle.units[unit.index] if previous_battle else unit
        if isinstance(unit, Wing):
            previous_hex = to_hex_index(previous_unit.cell) if previous_unit.cell != unit.cell else None
            is_bomber_wing = unit.weapon == "bombers"
            dynamic_layer.wing_tokens.append(
                WingToken(
                    unit.index,
                    to_hex_index(unit.cell),
                    unit.seat,
                    unit.fighters,
                    is_bomber_wing,
                    appearance,
                    previous_hex,
                )
            )
        elif isinstance(previous_unit, Ship):
            has_moved = (previous_unit.cell, previous_unit.facing) != (unit.cell, unit.facing)
            previous_pose = (to_hex_index(previous_unit.cell), previous_unit.facing) if has_moved else None
            round_start_hex = None
            if unit.came_from is not None and not battle.fire:
                round_start_hex = to_hex_index(unit.came_from)
            dynamic_layer.ship_tokens.append(
                ShipToken(
                    unit.index,
                    to_hex_index(unit.cell),
                    unit.seat,
                    unit.facing,
                    unit.rank,
                    unit.style,
                    name=unit.name if shows_names else "",
                    damage=unit.damage,
                    track=unit.track,
                    status_text=_format_status_flag(unit),
                    appearance=appearance if unit.is_operational else "wreck",
                    round_start_hex=round_start_hex,
                    previous_pose=previous_pose,
                )
            )


def _format_expected_hits(forecasts: list[tuple[WeaponKind, gunnery.AttackForecast]]) -> str:
    """Return the expected damage and ion hits as separate terms, omitting a term that is zero."""
    damage = sum(forecast.expected_hits for weapon, forecast in forecasts if weapon != "ion")
    ion_hits = sum(forecast.expected_hits for weapon, forecast in forecasts if weapon == "ion")
    if not ion_hits:
        return f"{damage:.1f}"
    return f"{damage:.1f} + {ion_hits:.1f} ion" if damage else f"{ion_hits:.1f} ion"


def _add_selection_overlays(
    panel_state: BattlePanelState, unit: Ship | Wing, dynamic_layer: DynamicBattleLayer
) -> None:
    battle = panel_state.battle
    to_hex_index = panel_state.field_shape.to_hex_index
    dynamic_layer.destinations = [
        MoveDestination(
            to_hex_index(cell), unit.seat, tuple(facings), cell not in panel_state.field_shape.cell_set
        )
        for cell, facings in panel_state.destinations.items()
        if cell != unit.cell or len(facings) > 1
    ]
    cell, facing = panel_state.preview_pose or (unit.cell, unit.facing if isinstance(unit, Ship) else 0)
    if panel_state.preview_pose and isinstance(unit, Ship):
        dynamic_layer.ship_tokens.append(
            ShipToken(-1, to_hex_index(cell), unit.seat, facing, unit.rank, unit.style, appearance="ghost")
        )
    if cell not in panel_state.field_shape.cell_set:
        dynamic_layer.callouts.append(Callout(to_hex_index(cell), "Disengage", "warn"))
        return
    if "Arcs" in panel_state.host.overlays:
        weapon_by_range = {
            BATTLE_RULES.ranges[weapon]: weapon
            for weapon in reversed(gunnery.list_ready_weapons(battle, unit))
        }
        ranges = tuple(
            (weapon_by_range[weapon_range], weapon_range)
            for weapon_range in sorted(weapon_by_range, reverse=True)
        )
        if isinstance(unit, Ship):
            dynamic_layer.arcs.append(
                FiringArcs(to_hex_index(cell), facing, ranges, BATTLE_RULES.arcs[unit.style])
            )
        else:
            dynamic_layer.arcs.append(FiringArcs(to_hex_index(cell), None, ranges, ()))
    attacks_by_target: defaultdict[int, list[Attack]] = defaultdict(list)
    for attack in panel_state.list_attacks(unit, panel_state.preview_pose):
        attacks_by_target[attack.target].append(attack)
    for target_index, attacks in attacks_by_target.items():
        target = battle.units[target_index]
        # A ship's chance to hit a wing is constant, so that callout is omitted to reduce clutter.
        if target.is_operational and (isinstance(target, Ship) or isinstance(unit, Wing)):
            aimed_attacks = [attack for attack in attacks if unit.aims.get(attack.weapon) == target_index]
            attacks = aimed_attacks or attacks
            is_aiming = panel_state.is_selection_ready and battle.step is BattleStep.FIRE
            forecasts = [(attack.weapon, gunnery.forecast_attack(battle, attack)) for attack in attacks]
            hit_probability = 1 - prod(1 - forecast.hit_probability for _, forecast in forecasts)
            is_highlighted = bool(aimed_attacks) if is_aiming else bool(hit_probability)
            text = f"{hit_probability:.0%} · {_format_expected_hits(forecasts)}"
            dynamic_layer.callouts.append(
                Callout(to_hex_index(target.cell), text, "good" if is_highlighted else "plain")
            )


def _add_aim_lines(panel_state: BattlePanelState, dynamic_layer: DynamicBattleLayer) -> None:
    battle = panel_state.battle
    to_hex_index = panel_state.field_shape.to_hex_index
    for unit in panel_state.ready_units:
        dynamic_layer.beams += [
            Beam(to_hex_index(unit.cell), to_hex_index(battle.units[target].cell), unit.seat, weapon)
            for weapon, target in unit.aims.items()
        ]


def _add_fire_results(panel_state: BattlePanelState, dynamic_layer: DynamicBattleLayer) -> None:
    """Add the round's beams and callouts. If a unit is selected, add only beams from it or at it."""
    battle = panel_state.battle
    to_hex_index = panel_state.field_shape.to_hex_index
    hits_by_target: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for shot in (entry for entry in battle.fire if isinstance(entry, Shot)):
        unit = battle.units[shot.attack.shooter]
        target = battle.units[shot.attack.target]
        if (
            panel_state.selected_unit is None
            or panel_state.selected_unit is unit
            or panel_state.selected_unit is target
        ):
            endpoints = to_hex_index(unit.cell), to_hex_index(target.cell)
            dynamic_layer.beams.append(
                Beam(*endpoints, unit.seat, shot.attack.weapon, shot.hits > 0, shot.faces)
            )
        if shot.scored:
            noun = get_hit_noun(battle, shot.attack)
            hits_by_target[target.index][noun] = hits_by_target[target.index].get(noun, 0) + shot.scored
    incident_kinds = {
        entry.subject: entry.kind
        for entry in battle.fire
        if isinstance(entry, Incident) and entry.kind in _INCIDENT_LABELS
    }
    for unit_index in range(len(battle.units)):
        unit_hex = to_hex_index(battle.units[unit_index].cell)
        if unit_index in incident_kinds:
            kind = incident_kinds[unit_index]
            dynamic_layer.callouts.append(
                Callout(
                    unit_hex, _INCIDENT_LABELS[kind], "warn" if kind == "jumps" else "bad", kind == "explodes"
                )
            )
        elif unit_index in hits_by_target:
            hit_texts = [
                f"{hit_count} ion" if noun == "ion hit" else format_count(hit_count, noun)
                for noun, hit_count in hits_by_target[unit_index].items()
            ]
            dynamic_layer.callouts.append(Callout(unit_hex, ", ".join(hit_texts), "bad"))


def build_dynamic_layer(panel_state: BattlePanelState, previous_battle: Battle | None) -> DynamicBattleLayer:
    """Return the units and overlays. Units are animated from their positions in `previous_battle`."""
    dynamic_layer = DynamicBattleLayer()
    battle = panel_state.battle
    _add_units(panel_state, previous_battle, dynamic_layer)
    if battle.step in (BattleStep.DAMAGE, BattleStep.OVER):
        _add_fire_results(panel_state, dynamic_layer)
        return dynamic_layer
    if panel_state.selected_unit and panel_state.selected_unit.is_operational:
        _add_selection_overlays(panel_state, panel_state.selected_unit, dynamic_layer)
    if battle.step is BattleStep.FIRE:
        _add_aim_lines(panel_state, dynamic_layer)
    return dynamic_layer
