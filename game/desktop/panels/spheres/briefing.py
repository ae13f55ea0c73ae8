"""The Briefing tab: the latest rolls, with every die shown."""

from collections.abc import Sequence

from game.battle.ship_factory import build_ship_from_fit
from game.desktop.panels.battle import cards
from game.desktop.widgets import shapes, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.engine.cube import format_position
from game.rulesets.spheres import reports, rolls
from game.rulesets.spheres.state import SEATS, Briefing, Die, Step, War
from game.text import format_count

_DIE_SPACING = 24
_DICE_PER_ROW = 9


def paint_die(ui: Canvas, die: Die, x: float, y: float, size: int = 21) -> None:
    """Paint `die` centered on (`x`, `y`), faded if it was discarded."""
    image = shapes.render_die(die.sides, die.face, ui.to_pixels(size))
    if not die.kept:
        image = image.copy()
        image.set_alpha(105)
    ui.draw_image(image, x, y)


def _paint_dice_row(column: Column, label: str, dice: Sequence[Die], tooltip: str = "") -> None:
    if not dice:
        return
    ui = column.ui
    rect = column.allocate_row(_DIE_SPACING * -(-len(dice) // _DICE_PER_ROW), 1)
    ui.draw_text(
        label,
        rect.x,
        rect.y + 12,
        theme.TextStyle(13),
        theme.MUTED,
        max_width=rect.w - _DICE_PER_ROW * _DIE_SPACING,
    )
    for die_index, die in enumerate(dice):
        row_index, column_index = divmod(die_index, _DICE_PER_ROW)
        paint_die(
            ui,
            die,
            rect.right - (_DICE_PER_ROW - column_index - 0.5) * _DIE_SPACING,
            rect.y + 12 + row_index * _DIE_SPACING,
        )
    ui.add_hit_region(label, rect, tooltip=tooltip)


def _paint_faction_heading(column: Column, war: War, seat: int, value_text: str) -> None:
    ui = column.ui
    rect = column.allocate_row(30, 0).move(0, 3)
    ui.draw_emblem(seat, rect.x + 8, rect.centery, 14)
    text_width = ui.draw_text(
        value_text, rect.right, rect.centery, theme.STRONG, theme.EMPIRE_COLORS[seat], "right"
    )
    ui.draw_text(war.names[seat], rect.x + 24, rect.centery, theme.STRONG, max_width=rect.w - text_width - 34)


def _paint_homes(column: Column, war: War) -> None:
    column.add_title("The two homes", "Three dice each. Drag the chart to turn it.")
    for seat, home in enumerate(war.homes):
        _paint_faction_heading(column, war, seat, "sphere 1")
        _paint_dice_row(column, "Home", [*map(Die, home)])
    column.add_gap(8)
    column.add_note(
        f"They are {rolls.compute_distance(*war.homes)} apart. The further a battle "
        f"lies beyond a faction's sphere, the less it can send."
    )


def _paint_forces(column: Column, war: War, briefing: Briefing) -> None:
    ui, stage = column.ui, briefing.stage
    _paint_dice_row(column, "Battles", [Die(war.periods[-1].battle_count)], "In this period")
    _paint_dice_row(column, "Site", [*map(Die, briefing.site)], "X, Y and Z")
    tooltip = (
        f"The {reports.KEPT_DIE_LABELS[stage]} of three, in the war's {stage.name.lower()}. "
        "Faded dice were discarded"
    )
    _paint_dice_row(column, f"Significance {briefing.significance}", briefing.significance_dice, tooltip)
    for seat, force in enumerate(briefing.forces):
        _paint_faction_heading(column, war, seat, f"size {force.size}")
        column.add_note(reports.format_distance_penalty(force))
        column.add_gap(-4)
        _paint_dice_row(column, "Size", force.size_dice, f"The lowest {briefing.significance} are summed")
        _paint_dice_row(
            column,
            "Ships",
            force.ship_dice,
            "A 6 is rolled again. A six-cornered die is an even pick among the sizes that fit",
        )
        for vessel, rect in column.iter_visible_rows(force.ships, 24, 0):
            cards.paint_unit_icon(
                ui, build_ship_from_fit(vessel.fit, vessel.name, seat).ship, rect.x + 26, rect.centery, 26
            )
            ui.draw_text(str(vessel.size), rect.x, rect.centery, theme.SMALL_STRONG, theme.MUTED)
            text_width = ui.draw_text(
                vessel.name, rect.x + 44, rect.centery, theme.TextStyle(13, True), max_width=104
            )
            ui.draw_text(
                reports.format_vessel_fit(vessel),
                rect.right,
                rect.centery,
                theme.TextStyle(11),
                theme.MUTED,
                "right",
                rect.w - text_width - 48,
            )


def _paint_losses(column: Column, war: War) -> None:
    record = war.periods[-1].battle_records[-1]
    options = war.options
    for seat in SEATS:
        _paint_faction_heading(column, war, seat, f"lost {record.lost[seat]} of {record.sizes[seat]}")
        if record.dice[seat]:
            _paint_dice_row(column, f"Penalty on {options.penalty_on}+", [Die(record.dice[seat])])
        text = (
            "Significant losses, " if record.dice[seat] else f"Under {options.heavy_losses}% of its force, "
        )
        has_penalty = record.penalties[seat]
        column.add_note(
            text + ("and −1 to its sphere roll." if has_penalty else "and no penalty."),
            theme.BAD if has_penalty else theme.MUTED,
        )


def _paint_sphere_rolls(column: Column, war: War) -> None:
    period = war.periods[-1]
    history = war.get_sphere_history()
    assert period.dice
    column.add_title("Sphere rolls", "Above its sphere, a faction grows. Below 0, it shrinks.")
    for seat in SEATS:
        old_sphere, new_sphere = history[seat][-2:]
        penalty_count = period.sum_penalties(seat)
        modified_roll = period.dice[seat] - penalty_count
        _paint_faction_heading(column, war, seat, f"sphere {new_sphere}")
        _paint_dice_row(column, "Roll", [Die(period.dice[seat])])
        penalty_text = ""
        if penalty_count:
            count_text = format_count(penalty_count, "penalty", "penalties")
            penalty_text = f"With {count_text}, that counts as {modified_roll}. "
        if new_sphere > old_sphere:
            result_text = f"Its sphere grows from {old_sphere} to {new_sphere}."
            color = theme.GOOD
        elif new_sphere < old_sphere:
            result_text = f"Its sphere falls from {old_sphere} to {new_sphere}."
            color = theme.BAD
        else:
            result_text = "The opening grace saves it." if modified_roll < 0 else "No change."
            color = theme.MUTED
        column.add_note(penalty_text.replace("-", "−") + result_text, color)


def paint_tab(war: War, column: Column) -> None:
    """Paint the rolls of the current step: the homes, a battle's forces and losses, or the spheres."""
    if war.dice_request:
        column.add_banner(f"Roll now: {war.dice_request.purpose}.", "warn")
    if war.outcome:
        column.add_banner(war.outcome.format_message(war.names), "good")
    if war.step is Step.HOMES:
        _paint_homes(column, war)
    elif war.briefing:
        column.add_title(war.briefing.system)
        if war.step is Step.AFTERMATH:
            column.add_note(f"The battle at {format_position(war.briefing.site)} is over.")
            _paint_losses(column, war)
            column.add_separator()
        _paint_forces(column, war, war.briefing)
    elif war.periods and war.periods[-1].dice:
        _paint_sphere_rolls(column, war)
