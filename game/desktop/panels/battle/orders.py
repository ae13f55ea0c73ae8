"""The Orders tab: the current step's hint, the selected unit and its targets, or the results of fire."""

from collections.abc import Callable
from functools import partial

from game.battle import formatting, gunnery
from game.battle.orders import Aim, AutoMove, DeclareJump, HoldAll
from game.battle.rule_data import BATTLE_RULES, WeaponKind
from game.battle.state import FULL_STRENGTH, Attack, Battle, BattleStep, Incident, Ship, Shot, Wing
from game.desktop.game_screen.log import paint_event
from game.desktop.panels.battle import cards
from game.desktop.panels.battle.panel_state import BattlePanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Tooltip
from game.desktop.widgets.column import Column
from game.engine.seats import HUMAN
from game.text import format_list

_STEP_HINTS = {
    BattleStep.MOVE: "Click a lit hex to move there. Point towards one of its sides to face that way.",
    BattleStep.WINGS: "Click a lit hex to fly there. A wing attacks what is next to it.",
    BattleStep.FIRE: (
        "Targets are suggested. To change one, click your ship and then an enemy, or pick from its list."
    ),
}


def _format_minimum_face(minimum_face: int) -> str:
    if minimum_face > 6:
        return "cannot hit"
    return "any" if minimum_face <= 1 else f"{minimum_face}+"


def _build_attack_tooltip(battle: Battle, attack: Attack) -> Tooltip:
    expected_row = (
        f"Expected {formatting.get_hit_noun(battle, attack)}s",
        f"{gunnery.forecast_attack(battle, attack).expected_hits:.2f}",
    )
    strength = gunnery.compute_attack_strength(battle, attack)
    strength_rows = [("Strength", f"{strength}%")] if strength != FULL_STRENGTH else []
    if attack.min_hit_face:
        rows = [("Dice", str(attack.dice_count))]
        if penalty := gunnery.get_die_penalty(attack):
            rows.append(("Damage and ion hits", formatting.format_signed(-penalty)))
        return [
            *rows,
            ("Each hits on", _format_minimum_face(attack.min_hit_face)),
            *strength_rows,
            expected_row,
        ]
    modifier_rows = [
        (label.capitalize(), formatting.format_signed(modifier))
        for label, modifier in formatting.list_modifiers(attack)
    ]
    required_face_text = _format_minimum_face(attack.defense + 1 - gunnery.sum_modifiers(attack))
    return [
        *modifier_rows,
        ("Defence to beat", str(attack.defense)),
        ("Die needed", required_face_text),
        *strength_rows,
        expected_row,
    ]


def _paint_weapon_targets(
    panel_state: BattlePanelState,
    column: Column,
    unit: Ship | Wing,
    weapon: WeaponKind,
    attacks: list[Attack],
) -> None:
    ui = column.ui
    battle = panel_state.battle
    is_aiming = battle.step is BattleStep.FIRE and panel_state.is_selection_ready
    column.add_heading(
        f"{formatting.WEAPON_NAMES[weapon]}, range {BATTLE_RULES.ranges[weapon]}",
        "chance · expected" if attacks else "",
    )
    if not attacks:
        column.add_note("Nothing in range.")
    forecast_pairs = sorted(
        ((gunnery.forecast_attack(battle, attack), attack) for attack in attacks),
        key=lambda pair: (not battle.units[pair[1].target].is_operational, -pair[0].expected_hits),
    )
    for (forecast, attack), rect in column.iter_visible_rows(forecast_pairs, 28, 3):
        target = battle.units[attack.target]
        is_aimed = is_aiming and unit.aims.get(weapon) == attack.target
        aim_button = (
            panel_state.build_order_button(
                "", Aim(unit.index, (weapon,), None if is_aimed else attack.target)
            )
            if is_aiming
            else None
        )
        controls.paint_card(
            ui,
            rect,
            f"{weapon} at {target.name}",
            aim_button and aim_button.action,
            _build_attack_tooltip(battle, attack),
            is_aimed,
        )
        if is_aiming:
            controls.paint_checkbox(ui, rect.x + 16, rect.centery, is_aimed)
        x = rect.x + 18 + (24 if is_aiming else 0)
        text_color = theme.TEXT if forecast.hit_probability else theme.FAINT
        cards.paint_unit_icon(ui, target, x, rect.centery, 26)
        name = target.name if target.is_operational else f"{target.name} (hulk)"
        ui.draw_text(
            name, x + 20, rect.centery, theme.TextStyle(13), text_color, max_width=rect.right - x - 116
        )
        ui.draw_text(
            f"{forecast.hit_probability:.0%}",
            rect.right - 52,
            rect.centery,
            theme.STRONG,
            text_color,
            "right",
        )
        ui.draw_text(
            f"{forecast.expected_hits:.1f}", rect.right - 10, rect.centery, theme.STRONG, text_color, "right"
        )


def _paint_move_buttons(panel_state: BattlePanelState, column: Column, unit: Ship | Wing) -> None:
    buttons = [
        panel_state.build_order_button(
            "Move it for me", AutoMove(unit.index), "The computer picks this one move (S)"
        )
    ]
    if isinstance(unit, Ship):
        jump_tooltip = "It fires nothing this round, and leaves the battle if it survives"
        jump_button = panel_state.build_order_button(
            "Leave by FTL", DeclareJump(unit.index, not unit.jumping), jump_tooltip
        )
        buttons.append(jump_button._replace(kind="chosen" if unit.jumping else "plain"))
    hold_tooltip = f"All {len(panel_state.ready_units)} that have not moved stay as they are"
    column.add_buttons(
        [*buttons, panel_state.build_order_button("Hold the rest", HoldAll(), hold_tooltip)], 30
    )


def _is_about_unit(entry: Shot | Incident, unit: Ship | Wing) -> bool:
    if isinstance(entry, Shot):
        return unit.index in (entry.attack.shooter, entry.attack.target)
    return unit.index == entry.subject


def _paint_fire_results(panel_state: BattlePanelState, column: Column) -> None:
    battle = panel_state.battle
    unit = panel_state.selected_unit
    entries = [entry for entry in battle.fire if not unit or _is_about_unit(entry, unit)]
    if entries and not unit:
        column.add_note("Click a ship to see only its own shots, and those at it.")
    for title, entry_type in (("What came of it", Incident), ("Shots", Shot)):
        if matching_entries := [entry for entry in entries if isinstance(entry, entry_type)]:
            column.add_heading(title, str(len(matching_entries)) if entry_type is Shot else "")
            for entry in matching_entries:
                paint_event(
                    column, formatting.build_event(battle, battle.round, entry), panel_state.host.focus_hex
                )
    if not entries and battle.step is BattleStep.DAMAGE:
        column.add_note("It neither fired nor was fired at." if unit else "Nothing fired this round.")


def _paint_fire_orders(
    panel_state: BattlePanelState, select_unit: Callable[[Ship | Wing], object], column: Column
) -> None:
    ui = column.ui
    units = panel_state.battle.units
    column.add_gap(6)
    column.add_heading("All your targets")
    for unit, rect in column.iter_visible_rows(panel_state.ready_units, 26, 2):
        controls.paint_card(
            ui,
            rect,
            f"Targets of {unit.name}",
            partial(select_unit, unit),
            is_selected=unit is panel_state.selected_unit,
        )
        cards.paint_unit_icon(ui, unit, rect.x + 17, rect.centery, 24)
        name_width = ui.draw_text(unit.name, rect.x + 36, rect.centery, theme.TextStyle(13), max_width=130)
        target_names = format_list(dict.fromkeys(units[target].name for target in unit.aims.values()))
        text_color = theme.MUTED if target_names else theme.WARN
        ui.draw_text(
            target_names or "holds fire",
            rect.right - 10,
            rect.centery,
            theme.SMALL,
            text_color,
            "right",
            rect.w - name_width - 56,
        )


def paint_orders_tab(
    panel_state: BattlePanelState, select_unit: Callable[[Ship | Wing], object], column: Column
) -> None:
    """Paint the selected unit, with its orders if a human is to act, or else the results of fire."""
    battle = panel_state.battle
    unit = panel_state.selected_unit
    if battle.step is BattleStep.OVER:
        human_seats = [side.seat for side in battle.sides if side.captain == HUMAN]
        column.add_banner(
            formatting.format_summary(battle), "good" if battle.held_by in human_seats else "warn"
        )
    if unit:
        cards.paint_unit(column, battle, unit)
    if not panel_state.is_awaiting_human:
        _paint_fire_results(panel_state, column)
        return
    if unit and panel_state.is_selection_ready and battle.step is not BattleStep.FIRE:
        _paint_move_buttons(panel_state, column, unit)
    if panel_state.is_selection_ready:
        column.add_note(_STEP_HINTS[battle.step])
    elif panel_state.ready_units:
        column.add_note("Click one of your lit units, or press N for the next.", theme.TEXT, theme.BODY)
    else:
        column.add_note("You have nothing that can fire at anything this round.", theme.TEXT, theme.BODY)
    if unit and unit.is_operational:
        attacks = panel_state.list_attacks(unit, panel_state.preview_pose)
        for weapon in gunnery.list_ready_weapons(battle, unit):
            _paint_weapon_targets(
                panel_state, column, unit, weapon, [attack for attack in attacks if attack.weapon == weapon]
            )
    if battle.step is BattleStep.FIRE and panel_state.ready_units:
        _paint_fire_orders(panel_state, select_unit, column)
