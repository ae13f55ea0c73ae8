"""The Battle tab: both sides, their targets, and the odds."""

from functools import partial

import pygame

from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.conquest import battle_dice
from game.desktop.panels.conquest.legend import get_seat_color
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.permissions import validate_permission
from game.errors import capture_error_message
from game.rulesets.conquest.battles import AutoResolve, BattleOrder, ResolveBattle, SetTarget, Withdraw
from game.rulesets.conquest.empire import LOCALS_SEAT, format_units
from game.rulesets.conquest.odds import BattleOdds
from game.rulesets.conquest.parts.combat import LOSSES_KEY, Side, get_hit_threshold
from game.rulesets.conquest.state import Battle
from game.rulesets.conquest.view import View
from game.text import format_count


def build_order_button(
    host: PanelHost, view: View, label: str, order: BattleOrder, tooltip: str = ""
) -> Button:
    """Return a button that submits `order`, disabled with the validation error if it is invalid."""
    return Button(
        label,
        partial(host.submit_command, order),
        capture_error_message(partial(validate_permission, order, host.viewer, view, host.status))
        or capture_error_message(partial(order.validate_command, view)),
        tooltip,
    )


def _paint_target_choices(
    host: PanelHost, view: View, column: Column, side: Side, key: str, choices: dict[str, str]
) -> None:
    if len(choices) <= 1:
        return
    labels = list(({"": "Automatic"} | choices).items())
    # A gang's label is too long for a third of the panel.
    column_count = 2 if max(len(label) for _, label in labels) > 19 else 3
    for start_index in range(0, len(labels), column_count):
        for rect, (choice, label) in zip(
            controls.split_rect(column.allocate_row(24, 3), column_count, 3),
            labels[start_index:],
            strict=False,
        ):
            button = build_order_button(
                host,
                view,
                label,
                SetTarget(side.seat, key, choice),
                "Lose these first" if key == LOSSES_KEY else label,
            )
            button = button._replace(
                kind="chosen" if side.target_overrides.get(key, "") == choice else "plain"
            )
            controls.paint_button(
                column.ui, rect, button, theme.TextStyle(11), f"{key}: {choice or 'automatic'}", 5
            )


def _paint_side(host: PanelHost, view: View, column: Column, battle: Battle, side: Side, enemy: Side) -> None:
    ui = column.ui
    combat = view.parts.combat
    rect = column.allocate_row(30, 0)
    is_controllable = side.seat != LOCALS_SEAT and side.seat not in view.computers and not battle.over
    role_width = ui.draw_text(
        "attacks" if side is battle.attacker else "defends",
        rect.right,
        rect.centery,
        theme.SMALL,
        theme.MUTED,
        "right",
    )
    name = view.get_seat_name(side.seat)
    ui.draw_text(
        name.capitalize() if side.seat == LOCALS_SEAT else name,
        rect.x,
        rect.centery,
        theme.HEADING,
        get_seat_color(side.seat),
        max_width=rect.w - role_width - 8,
    )
    choices = combat.get_target_choices(side, enemy)
    for kind, steps in side.steps.items():
        lost_steps = view.parts.units[kind].steps * len(steps) - sum(steps)
        target_labels = [*choices.get(kind, {}).values()]
        target_text = f"fires at {target_labels[0]}" if len(target_labels) == 1 else ""
        damage_text = f", {format_count(lost_steps, 'step')} down" if lost_steps else ""
        column.add_value_row(
            format_units({kind: len(steps)}) + damage_text,
            target_text,
            theme.TextStyle(13, True),
            theme.MUTED,
            combat.format_unit_stats(kind),
        )
        if is_controllable and kind in choices:
            _paint_target_choices(host, view, column, side, kind, choices[kind])
    if LOSSES_KEY in choices and not battle.over:
        expected_hits = combat.compute_expected_hits(side, enemy, side is battle.attacker)
        column.add_note(
            f"Level {side.tech_level}: its dice hit on {get_hit_threshold(side, enemy)}, "
            f"about {expected_hits:.1f} a round."
        )
        if is_controllable and len(choices[LOSSES_KEY]) > 1:
            column.add_heading("Lose first")
            _paint_target_choices(host, view, column, side, LOSSES_KEY, choices[LOSSES_KEY])
    elif side.tech_level and not combat.uses_troops:
        column.add_note("Improved weaponry")
    if battle.round:
        losses_text = f"Lost {format_units(side.just_lost)} in round {battle.round}"
        if side.lost != side.just_lost:
            losses_text += f", and {format_units(side.lost)} in all"
        column.add_note(f"{losses_text}.", theme.BAD if side.just_lost else theme.MUTED)
    if battle.over and side.steps and side.seat != battle.held_by:
        column.add_note(
            "These withdraw to the next hex." if battle.site is None else "These break off.", theme.WARN
        )
    if is_controllable:
        withdraw_label = "Withdraw" if battle.site is None else "Break off"
        buttons = [build_order_button(host, view, withdraw_label, Withdraw(side.seat))]
        if battle.site is None:
            order = Withdraw(side.seat, only_unarmed=True)
            buttons.append(build_order_button(host, view, "Send the unarmed off", order))
        column.add_buttons(buttons, 28)
    column.add_separator()


def paint_tab(host: PanelHost, view: View, battle: Battle, odds: BattleOdds | None, column: Column) -> None:
    """Paint the Battle tab. `odds` is None once the battle is over."""
    column.add_title(
        f"Battle at {view.get_hex_name(battle.hex_index)}"
        if battle.site is None
        else f"Attack on {view.get_site_name(battle.site)}"
    )
    if odds:
        column.add_banner(
            (
                f"Fought to the end, the attacker wins {odds.attacker_win_probability:.0%} of the time, "
                f"and loses units worth about {odds.expected_losses[0]:.0f} IP. "
                f"The defender loses about {odds.expected_losses[1]:.0f}."
            ),
            "plain",
        )
    else:
        column.add_banner(
            "Nobody is left."
            if battle.held_by is None
            else f"The field is held by {view.get_seat_name(battle.held_by)}.",
            "warn",
        )
    if not battle.over:
        tooltip = "To the end. A side that is clearly losing withdraws"
        auto_resolve_button = build_order_button(
            host,
            view,
            "Auto-resolve the turn",
            AutoResolve(),
            "This battle and your others, with no more asking (A)",
        )
        column.add_buttons(
            [build_order_button(host, view, "Fight it out", ResolveBattle(), tooltip), auto_resolve_button],
            30,
        )
        column.ui.add_shortcut(pygame.K_a, auto_resolve_button.action, auto_resolve_button.error_message)
    if battle.dropped:
        column.add_note(
            (
                f"{format_units({'drop troop': battle.dropped})} landed after "
                f"the first round, to fight however this ends."
            ),
            theme.WARN,
        )
    if battle_dice.list_volleys(battle):
        battle_dice.paint_section(host, view, battle, column)
    _paint_side(host, view, column, battle, battle.attacker, battle.defender)
    _paint_side(host, view, column, battle, battle.defender, battle.attacker)
