"""The Research tab: the technologies with their completion probabilities, or the four tracks."""

from functools import partial

from pygame import Rect

from game.desktop.panels.conquest.panel_state import PlayerPanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.rulesets.conquest import production, research
from game.rulesets.conquest.parts.research import (
    TRACK_BOXES,
    get_comm_range,
    get_required_roll,
    get_track_level,
)
from game.rulesets.conquest.research import FundResearch, SetFocus, SetLead
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import View
from game.text import format_count, format_list

_TRACK_DESCRIPTIONS = {
    "COMM": "Range: {} hexes",
    "JUMP": "Speed: {} hexes",
    "SPACE": "A lead helps your ships hit",
    "GROUND": "A lead helps your troops hit",
}


def _format_benefit(view: View, key: str) -> str:
    technology = view.parts.research.technologies[key]
    units_text = format_list((f"{kind}s" for kind, unit in view.parts.units.items() if unit.needs == key), 3)
    if technology.gives:
        return technology.gives
    if technology.speed:
        return f"{technology.speed} hexes a turn"
    if technology.yard:
        return f"Yards up to capacity {technology.yard}"
    return f"Build {units_text}"


def _paint_project(panel_state: PlayerPanelState, column: Column, key: str) -> None:
    view = panel_state.view
    research_rules = panel_state.view.parts.research
    own_empire = panel_state.own_empire
    project = research_rules.get_project(own_empire, key, view.turn)
    cost = research_rules.get_technology_cost(own_empire, key)
    if view.step is Step.PRODUCTION:
        max_attempts = research.count_affordable_attempts(view, key, production.compute_unspent_points(view))
        attempt_count = panel_state.draft_amounts.get(key, max_attempts or 1)
        field_rect, button_rect = controls.split_rect(column.allocate_row(30), 2)
        controls.paint_number_field(
            column.ui,
            field_rect,
            research_rules.attempt_plural.capitalize(),
            attempt_count,
            partial(panel_state.draft_amounts.__setitem__, key),
            1,
            max_attempts,
        )
        order = FundResearch(key, attempt_count)
        is_valid_count = 0 < attempt_count <= research.MAX_ATTEMPTS
        label = "Buy"
        if is_valid_count:
            label += f" for {research_rules.compute_attempts_price(project, attempt_count):,} IP"
        button = panel_state.build_order_button(label, order)
        controls.paint_button(column.ui, button_rect, button, name="Buy research")
        if is_valid_count:
            probability = research_rules.compute_completion_probability(project, cost, attempt_count)
            attempts_text = format_count(
                attempt_count, research_rules.attempt_singular, research_rules.attempt_plural
            )
            text = f"With {attempts_text}, the chance of finishing is {probability:.0%}."
            if (
                project.has_startup_cost
                and research_rules.attempt_singular == "die"
                and not project.attempt_count
            ):
                text += " It is new or has lapsed, so it costs more."
            column.add_note(text, theme.GOOD if probability >= 0.5 else theme.WARN)
    tooltip = "When the production turn ends, it gets whatever your colonies have not spent"
    controls.paint_toggle(
        column.ui,
        column.allocate_row(24),
        "Always give it what is left over",
        own_empire.focus == key,
        lambda is_focus: panel_state.host.submit_command(SetFocus(key if is_focus else "")),
        tooltip,
    )


def _paint_technologies(panel_state: PlayerPanelState, column: Column) -> None:
    view = panel_state.view
    research_rules = panel_state.view.parts.research
    own_empire = panel_state.own_empire
    ui = column.ui
    current_heading = ""
    top_priority = next(iter(research.list_priorities(view)), "")
    if top_priority:
        suffix = "" if top_priority == own_empire.focus else ", as the governors advise"
        column.add_note(f"What your colonies do not spend goes first to {top_priority}{suffix}.")
    selected_key = panel_state.selected_technology
    if selected_key not in research_rules.technologies or research_rules.get_research_error(
        own_empire, selected_key, view.turn
    ):
        selected_key = top_priority
    # The selected technology comes first, so that its controls are visible without scrolling.
    for key in sorted(research_rules.technologies, key=lambda key: key != selected_key):
        technology = research_rules.technologies[key]
        error_message = research_rules.get_research_error(own_empire, key, view.turn)
        is_known = key in own_empire.known
        heading = "In hand" if key == selected_key else technology.row
        if heading != current_heading:
            column.add_heading(heading)
            current_heading = heading
        if column.is_visible(rect := column.allocate_row(40, 3)):
            points = research_rules.get_project(own_empire, key, view.turn).points
            cost = research_rules.get_technology_cost(own_empire, key)
            controls.paint_card(
                ui,
                rect,
                key.capitalize(),
                None if error_message else partial(_select_technology, panel_state, key),
                "" if is_known else error_message,
                key == selected_key,
            )
            progress_text = "finished" if is_known else f"{points} of {cost}" if points else str(cost)
            ui.draw_text(
                progress_text,
                rect.right - 10,
                rect.y + 12,
                theme.SMALL,
                theme.GOOD if is_known else theme.MUTED,
                "right",
            )
            ui.draw_text(
                key.capitalize(),
                rect.x + 12,
                rect.y + 12,
                theme.STRONG,
                theme.FAINT if error_message and not is_known else theme.TEXT,
            )
            ui.draw_text(
                f"Level {technology.level} · {_format_benefit(view, key)}",
                rect.x + 12,
                rect.y + 29,
                theme.TextStyle(11),
                theme.MUTED,
                max_width=rect.w - 24,
            )
        if key == selected_key:
            column.add_gap(3)
            _paint_project(panel_state, column, key)


def _select_technology(panel_state: PlayerPanelState, key: str) -> None:
    panel_state.selected_technology = key
    panel_state.host.show_tab("Research")


def _paint_tracks(panel_state: PlayerPanelState, column: Column) -> None:
    view = panel_state.view
    own_empire = panel_state.own_empire
    ui = column.ui
    active_track = next(iter(research.list_priorities(view)), "")
    if own_empire.has_starting_points:
        column.add_heading("Your race starts ahead in")
        tracks = {track: track for track in view.parts.research.tracks}
        controls.paint_radio_group(
            ui,
            column.allocate_row(30),
            "Lead",
            tracks,
            own_empire.lead,
            lambda track: panel_state.host.submit_command(SetLead(track)),
        )
    column.add_note(
        "One die is rolled in each of your turns. Click a track to keep it there, "
        "or again to leave it to the governors."
    )
    for track, rect in column.iter_visible_rows(view.parts.research.tracks, 72):
        required_roll = get_required_roll(own_empire, track)
        passed_box_count = own_empire.boxes.get(track, 0)
        description = _TRACK_DESCRIPTIONS[track].format(
            view.speed if track == "JUMP" else get_comm_range(own_empire)
        )
        button = panel_state.build_order_button(track, SetFocus("" if own_empire.focus == track else track))
        controls.paint_card(
            ui,
            rect,
            track,
            None if button.error_message else button.action,
            description,
            track == active_track,
        )
        ui.draw_text(f"{track} {get_track_level(own_empire, track)}", rect.x + 12, rect.y + 16, theme.STRONG)
        if own_empire.focus == track:
            choice_text = "your choice"
        else:
            choice_text = "the governors' choice" if track == active_track else ""
        ui.draw_text(choice_text, rect.right - 12, rect.y + 16, theme.SMALL, ui.accent, "right")
        next_box_text = (
            f"The next box needs {required_roll}: {(7 - required_roll) / 6:.0%}"
            if required_roll
            else "Complete"
        )
        ui.draw_text(
            f"{description}. {next_box_text}",
            rect.x + 12,
            rect.y + 35,
            theme.TextStyle(11),
            theme.MUTED,
            max_width=rect.w - 24,
        )
        for box_index, box_rect in enumerate(
            controls.split_rect(Rect(rect.x + 12, rect.y + 48, rect.w - 24, 16), len(TRACK_BOXES), 2)
        ):
            raises_level = TRACK_BOXES[box_index][1] > (TRACK_BOXES[box_index - 1][1] if box_index else 0)
            ui.draw_box(
                box_rect,
                ui.accent if box_index < passed_box_count else theme.FIELD_BACKGROUND,
                3,
                theme.MUTED if raises_level else None,
            )
            ui.draw_text(
                str(TRACK_BOXES[box_index][0]),
                box_rect.centerx,
                box_rect.centery,
                theme.TextStyle(10),
                theme.DARK_TEXT if box_index < passed_box_count else theme.FAINT,
                "centre",
            )


def paint_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the Research tab: the tracks if the rules have them, or else the technologies."""
    if panel_state.view.parts.research.tracks:
        _paint_tracks(panel_state, column)
    else:
        _paint_technologies(panel_state, column)
