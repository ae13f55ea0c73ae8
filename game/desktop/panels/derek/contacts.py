"""The Contacts tab: a player's secret declarations, and their public reveal."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from game.battle.odds import OddsEstimator
from game.battle.sheet import format_field_holder_by_seat
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import controls, shapes, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.options import describe_option
from game.maps.hexes import HexIndex
from game.rulesets.derek.contacts import DECLARATION_VERBS, Declare, format_pursuit
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.sheet import format_striking_modifier
from game.rulesets.derek.sightings import count_apparent_classes, format_class_counts
from game.rulesets.derek.state import Contact, Phase
from game.rulesets.derek.view import View
from game.text import format_count, format_list

_DECLARATION_TOOLTIPS = {
    Declaration.ENGAGE: "Fight whoever does not withdraw.",
    Declaration.STAND_OFF: "Stay, and fight only if a rival engages.",
    Declaration.WITHDRAW: "Avoid battle. Next turn these ships must jump towards a system of yours.",
}
_DECLARATION_COLORS = {
    Declaration.ENGAGE: theme.BAD,
    Declaration.STAND_OFF: theme.WARN,
    Declaration.WITHDRAW: theme.GOOD,
}


def _paint_system_heading(
    column: Column, view: View, hex_index: HexIndex, focus_hex: Callable[[HexIndex], object]
) -> None:
    ui = column.ui
    rect = column.allocate_row(30, 2)
    ui.add_hit_region(view.get_hex_name(hex_index), rect, partial(focus_hex, hex_index))
    owner = view.owners.get(hex_index)
    owner_width = ui.draw_text(
        "unclaimed" if owner is None else view.names[owner],
        rect.right,
        rect.centery + 2,
        theme.SMALL,
        theme.MUTED,
        "right",
        130,
    )
    ui.draw_text(
        view.get_hex_name(hex_index), rect.x, rect.centery, theme.HEADING, max_width=rect.w - owner_width - 10
    )


def _paint_side(column: Column, seat: int, name: str, text: str, color: theme.Color = theme.MUTED) -> None:
    ui = column.ui
    style = theme.TextStyle(13)
    rect = column.allocate_row(32 + len(ui.wrap_text(text, style, column.width - 46)) * style.line_height, 4)
    ui.draw_box(rect, theme.CARD, 7)
    ui.draw_emblem(seat, rect.x + 18, rect.y + 17, 13)
    ui.draw_text(name, rect.x + 34, rect.y + 16, theme.STRONG, max_width=rect.w - 46)
    ui.draw_paragraph(text, rect.x + 34, rect.y + 26, rect.w - 46, style, color)


def _paint_odds(column: Column, odds: OddsEstimator) -> None:
    ui = column.ui
    rect = column.allocate_row(78, 6)
    tooltip = (
        "Auto-resolves of your ships against undamaged starter "
        "warships of the sizes scanned, if everyone here "
        "fights. A weasel, a freighter or a new design will mislead it. It does not use the campaign's dice."
    )
    controls.paint_card(ui, rect, "Odds", None, tooltip)
    x, right = rect.x + 12, rect.right - 12
    if not odds.trial_count:
        ui.draw_text("Working out the odds…", x, rect.centery, theme.TextStyle(13), theme.MUTED)
        return
    if odds.win_probability > 0.6:
        color = theme.GOOD
    elif odds.win_probability < 0.4:
        color = theme.BAD
    else:
        color = theme.WARN
    ui.draw_text(f"{odds.win_probability:.0%} to win", x, rect.y + 18, theme.HEADING, color)
    lower_bound, upper_bound = odds.confidence_interval
    confidence_text = (
        f"{lower_bound:.0%} to {upper_bound:.0%}, from {format_count(odds.trial_count, 'trial')}"
    )
    ui.draw_text(confidence_text, right, rect.y + 19, theme.SMALL, theme.MUTED, "right")
    controls.paint_progress_bar(ui, Rect(x, rect.y + 36, rect.w - 24, 6), odds.win_probability, color)
    losses_text = (
        f"Expected losses: yours {odds.mean_own_losses:,.0f} points, theirs {odds.mean_enemy_losses:,.0f}"
    )
    ui.draw_text(losses_text, x, rect.y + 59, theme.TextStyle(13), max_width=rect.w - 24)


def paint_declarations(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the scans, battle odds and declaration buttons for each of the player's contacts."""
    view = panel_state.view
    own_empire = panel_state.own_empire
    for hex_index, scans in own_empire.scans.items():
        _paint_system_heading(column, view, hex_index, panel_state.host.focus_hex)
        for scan in scans:
            sensor_note = " (confirmed by sensors)" if scan.unmasked else ""
            _paint_side(
                column,
                scan.seat,
                view.names[scan.seat],
                format_class_counts(scan.classes) + sensor_note,
                theme.TEXT,
            )
        if not (ships := own_empire.list_active_ships(hex_index)):
            column.add_note("You have no active ships left here, so there is nothing to declare.")
            continue
        _paint_side(
            column,
            own_empire.seat,
            f"You, {own_empire.sum_ship_costs(ships):,} points",
            f"Scanned as {format_class_counts(count_apparent_classes(own_empire, ships))}",
        )
        if hex_index in panel_state.odds_by_hex:
            _paint_odds(column, panel_state.odds_by_hex[hex_index])
        for rect, (declaration, tooltip) in zip(
            controls.split_rect(column.allocate_row(36), 3), _DECLARATION_TOOLTIPS.items(), strict=True
        ):
            pursuit_note = (
                f" {describe_option(view.options, 'pursuit')}" if declaration is Declaration.WITHDRAW else ""
            )
            button = panel_state.build_order_button(
                declaration.capitalize(), Declare(hex_index, declaration), tooltip + pursuit_note
            )
            controls.paint_button(
                column.ui,
                rect,
                button._replace(
                    kind="chosen" if own_empire.declarations.get(hex_index) is declaration else "plain"
                ),
            )
        for record in view.striking:
            if any(scan.seat in (record.victim, record.captor) for scan in scans):
                column.add_note(format_striking_modifier(view.names, record) + ".")
        column.add_gap(10)
    column.add_note(
        "A scan gives size classes only, and a weasel shows a false one. "
        "Declarations stay secret until all are in."
    )


def paint_contact_outcomes(
    view: View,
    focus_hex: Callable[[HexIndex], object],
    open_battle: Callable[[Contact], object],
    column: Column,
) -> None:
    """Paint each contact's declarations, pursuit rolls and outcome, or a button for its pending battle."""
    ui = column.ui
    # Pending battles sort first. Within each group, contacts between computer players sort last.
    for contact in sorted(
        view.contacts,
        key=lambda contact: (not contact.has_pending_battle, view.computers.keys() >= set(contact.seats)),
    ):
        _paint_system_heading(column, view, contact.hex_index, focus_hex)
        for seat in contact.seats:
            rect = column.allocate_row(34, 4)
            declaration = contact.declarations.get(seat)
            if declaration:
                text = DECLARATION_VERBS[declaration].capitalize()
            elif view.phase is Phase.RESOLUTION:
                text = "Stood down"
            else:
                text = "Not yet revealed"
            ui.draw_box(rect, theme.CARD, 7)
            ui.draw_emblem(seat, rect.x + 18, rect.centery, 13)
            if seat in contact.caught_seats:
                text += ", but is caught"
            text_width = ui.draw_text(
                text,
                rect.right - 12,
                rect.centery,
                theme.STRONG,
                _DECLARATION_COLORS[declaration] if declaration else theme.MUTED,
                "right",
            )
            ui.draw_text(view.names[seat], rect.x + 34, rect.centery, max_width=rect.w - text_width - 56)
        for pursuit, rect in column.iter_visible_rows(contact.pursuits, 28, 2):
            ui.draw_image(
                shapes.render_die(pursuit.die.sides, pursuit.die.face, ui.to_pixels(22)),
                rect.x + 18,
                rect.centery,
            )
            ui.draw_text(
                format_pursuit(view.names, pursuit),
                rect.x + 36,
                rect.centery,
                theme.TextStyle(13),
                max_width=rect.w - 36,
            )
        if contact.has_pending_battle:
            combatant_names = format_list((view.names[seat] for seat in contact.combatant_seats), 12)
            column.add_note(f"A battle between {combatant_names}.", theme.TEXT)
            button = Button(
                "Go to the battle", partial(open_battle, contact), tooltip="Only those who fight may look"
            )
            controls.paint_button(
                ui,
                Rect(column.allocate_row(34)),
                button,
                name=f"Battle at {view.get_hex_name(contact.hex_index)}",
            )
        elif view.phase is Phase.RESOLUTION:
            column.add_note(
                f"Fought. {format_field_holder_by_seat(view.names, contact.held_by)}."
                if contact.fought
                else "No battle.",
                theme.TEXT,
            )
        column.add_gap(10)
