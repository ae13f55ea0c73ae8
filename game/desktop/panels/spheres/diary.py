"""The Diary tab: a chart of both spheres by period, then every battle, latest first."""

from game.desktop.widgets import controls, plot, theme
from game.desktop.widgets.column import Column
from game.engine.cube import format_position
from game.rulesets.spheres import reports
from game.rulesets.spheres.state import SEATS, War


def paint_tab(war: War, column: Column) -> None:
    """Paint the sphere chart, then a card for each battle and each period's sphere rolls."""
    ui = column.ui
    if column.is_visible(chart_rect := column.allocate_row(210)):
        plot.paint_line_chart(ui, chart_rect, "Spheres", "Period", war.names, war.get_sphere_history(), SEATS)
    for period_number, period in reversed(list(enumerate(war.periods, 1))):
        # A row of None stands for the period's sphere rolls.
        rows = ([None] if period.dice else []) + period.battle_records[::-1]
        period_height = 28 + 49 * len(rows)
        if column.y > column.viewport.bottom + 99 or column.y + period_height < column.viewport.y - 99:
            column.add_gap(period_height)
            continue
        column.add_heading(
            f"Period {period_number}", f"{len(period.battle_records)} of {period.battle_count} fought"
        )
        for record, rect in column.iter_visible_rows(rows, 46, 3):
            title = record.system if record else "Sphere rolls"
            controls.paint_card(ui, rect, title, None)
            ui.draw_text(title, rect.x + 12, rect.y + 14, theme.STRONG, max_width=180)
            site_text = (
                f"{format_position(record.site)}, significance {record.significance}" if record else ""
            )
            ui.draw_text(site_text, rect.right - 10, rect.y + 14, theme.TextStyle(11), theme.MUTED, "right")
            for seat in SEATS:
                x = rect.x + 16 + seat * rect.w // 2
                ui.draw_emblem(seat, x, rect.y + 33, 10)
                text = (
                    reports.format_losses(record, seat)
                    if record
                    else reports.format_sphere_roll(period, seat)
                )
                ui.draw_text(
                    text,
                    x + 12,
                    rect.y + 33,
                    theme.SMALL,
                    theme.BAD if record and record.penalties[seat] else theme.MUTED,
                )
