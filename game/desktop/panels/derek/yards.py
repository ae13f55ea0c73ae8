"""The Yards tab, and the Buy tab that replaces it during setup."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pygame import Rect

from game.battle.formatting import format_battle_stats
from game.campaign.orders import validate_phase
from game.desktop.panels.derek.design_form import NewDesignDialog
from game.desktop.panels.derek.design_import import build_import_button
from game.desktop.panels.derek.fleets import paint_mothballs
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import capture_error_message
from game.maps.hexes import HexIndex
from game.rulesets.derek.commands import Order
from game.rulesets.derek.economy import compute_upkeep
from game.rulesets.derek.forecast import find_first_shortfall
from game.rulesets.derek.setup import SellAll, SetStartingShips, SuggestFleet
from game.rulesets.derek.state import Phase
from game.rulesets.derek.yards import (
    CancelBuild,
    CancelRefit,
    OrderBuild,
    compute_due_turn,
    count_build_phases,
)
from game.ships.designs import Design
from game.text import format_count


def _paint_design_rows(
    panel_state: PlayerPanelState, column: Column, right_padding: int
) -> Iterator[tuple[int, Design, Rect]]:
    """Paint each design's card and title, and yield its id, design and rect for the caller to complete."""
    ui = column.ui
    own_empire = panel_state.own_empire
    for design_id, rect in column.iter_visible_rows(
        sorted(own_empire.catalog, key=lambda design_id: own_empire.designs[design_id].cost), 48, 5
    ):
        design = own_empire.designs[design_id]
        tooltip = (
            f"{design.size_class.label}: {design.stats_text}. Upkeep about {compute_upkeep(design.cost)}."
        )
        tooltip += f" {format_battle_stats(design)}"
        controls.paint_card(ui, rect, design.name, None, tooltip)
        name_width = ui.draw_text(
            design.name, rect.x + 12, rect.y + 15, theme.STRONG, max_width=rect.w - right_padding - 16
        )
        free_width = rect.w - right_padding - name_width - 24
        if free_width > 40:
            ui.draw_text(
                design.role or design.size_class.label,
                rect.x + name_width + 20,
                rect.y + 16,
                theme.SMALL,
                theme.MUTED,
                max_width=free_width,
            )
        yield design_id, design, rect


def _build_new_design_button(panel_state: PlayerPanelState) -> Button:
    error_message = capture_error_message(lambda: validate_phase(panel_state.view, Order()))
    return Button(
        "New design", lambda: panel_state.host.open_dialog(NewDesignDialog(panel_state)), error_message
    )


def paint_purchase_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the catalog with controls to buy and sell ships for the starting fleet."""
    ui = column.ui
    own_empire = panel_state.own_empire
    ships = own_empire.list_ships()
    ship_counts = Counter(ship.design for ship in ships)
    points_spent = own_empire.sum_ship_costs(ships)
    column.add_title(
        "Starting fleet",
        f"{format_count(len(ships), 'ship')}  ·  {points_spent:,} spent  ·  {own_empire.treasury:,} to bank",
    )
    column.add_buttons(
        [
            panel_state.build_order_button("Suggested", SuggestFleet()),
            panel_state.build_order_button("Sell all", SellAll()),
        ],
        30,
    )
    column.add_buttons([_build_new_design_button(panel_state), build_import_button(panel_state)], 30)
    for design_id, design, rect in _paint_design_rows(panel_state, column, 100):
        detail = f"{design.cost:,} points · mass {design.mass} · hull {design.hull}"
        ui.draw_text(detail, rect.x + 12, rect.y + 34, theme.SMALL, theme.MUTED, max_width=rect.w - 112)
        sell_button, buy_button = (
            panel_state.build_order_button(
                f"{verb} {design.name}", SetStartingShips(design_id, ship_counts[design_id] + delta)
            )
            for verb, delta in (("Sell", -1), ("Buy", 1))
        )
        controls.paint_stepper(ui, rect, ship_counts[design_id], sell_button, buy_button)


def get_selected_yard(panel_state: PlayerPanelState) -> HexIndex | None:
    """Return the system to build at, or None if the player owns no system.

    The order of preference is the selected yard, the home system if it is uncontested, any uncontested
    system, and any owned system.
    """
    owned_systems = panel_state.view.list_owned_systems(panel_state.own_empire.seat)
    uncontested_systems = [
        hex_index for hex_index in owned_systems if not panel_state.view.list_rivals_at(hex_index)
    ]
    if panel_state.selected_yard in owned_systems:
        return panel_state.selected_yard
    home_hex = panel_state.view.homes[panel_state.own_empire.seat]
    if home_hex in uncontested_systems:
        return home_hex
    return next(iter(uncontested_systems or owned_systems), None)


def paint_yards_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the selected yard, the designs that can be built, the timeline and the mothballs."""
    view = panel_state.view
    yard = get_selected_yard(panel_state)
    # While ordering, the timeline goes last: growing at the top, it would move the buttons under the pointer.
    is_ordering = view.phase is Phase.ECONOMIC
    if not is_ordering:
        column.add_note(f"Yards next take orders on turn {view.next_economic_turn}.")
        _paint_timeline(panel_state, column)
    if yard is None:
        column.add_note("You own no system, so you have no yard.", style=theme.BODY)
    else:
        yard_button = Button(
            f"Build at {view.get_hex_name(yard)}",
            lambda: panel_state.host.open_dialog(_YardPickerDialog(panel_state)),
            tooltip="Change the yard here, or click one of your systems",
        )
        controls.paint_button(
            column.ui, column.allocate_row(30), yard_button._replace(kind="chosen"), name="Yard"
        )
        timeline_button = Button(
            f"Timeline: {len(_list_yard_jobs(panel_state)):,}",
            lambda: panel_state.host.open_dialog(_TimelineDialog(panel_state)),
        )
        column.add_buttons(
            [timeline_button, _build_new_design_button(panel_state), build_import_button(panel_state)], 30
        )
        for design_id, design, rect in _paint_design_rows(panel_state, column, 120):
            _paint_build_option(panel_state, column, OrderBuild(design_id, yard), design, rect)
    if is_ordering:
        _paint_timeline(panel_state, column)
    for hex_index, ships in panel_state.own_empire.mothballs.items():
        paint_mothballs(panel_state, column, hex_index, ships)


def _paint_build_option(
    panel_state: PlayerPanelState, column: Column, order: OrderBuild, design: Design, rect: Rect
) -> None:
    ui = column.ui
    view = panel_state.view
    build_button = panel_state.build_order_button("Build", order)
    due_turn = compute_due_turn(view, count_build_phases(design.mass, view.options))
    detail = f"{design.cost:,} points · ready on turn {due_turn}"
    color = theme.MUTED
    if 0 < view.options.turn_limit < due_turn:
        detail = f"{design.cost:,} points · ready after the war ends"
        color = theme.WARN
    elif not build_button.error_message and (
        shortfall := find_first_shortfall(panel_state.get_forecast(design))
    ):
        detail = f"{design.cost:,} points · ready turn {due_turn} · shortfall"
        color = theme.WARN
        build_button = build_button._replace(
            tooltip=(
                "With this and today's income, upkeep on turn "
                f"{shortfall.turn} would be {-shortfall.balance:,} short."
            )
        )
    ui.draw_text(detail, rect.x + 12, rect.y + 34, theme.SMALL, color, max_width=rect.w - 84)
    controls.paint_button(
        ui, Rect(rect.right - 68, rect.y + 9, 60, 30), build_button, name=f"Build {design.name}"
    )
    matching_builds = [
        build
        for build in panel_state.own_empire.builds
        if (build.design, build.hex_index, build.ordered) == (order.design, order.hex_index, view.turn)
    ]
    if not matching_builds:
        return
    cancel_button = panel_state.build_order_button(
        f"Cancel one {design.name}", CancelBuild(matching_builds[-1].id), "Cancel one"
    )
    if not cancel_button.error_message:
        ui.draw_text(
            f"×{len(matching_builds)}", rect.right - 74, rect.y + 15, theme.STRONG, ui.accent, "right"
        )
        controls.paint_icon_button(ui, Rect(rect.right - 122, rect.y + 5, 20, 20), "minus", cancel_button)


class _YardJob(NamedTuple):
    """A build or a refit in progress."""

    due_turn: int
    order_turn: int
    label: str
    cancel_order: Order


def _list_yard_jobs(panel_state: PlayerPanelState) -> list[_YardJob]:
    own_empire = panel_state.own_empire
    get_hex_name = panel_state.view.get_hex_name
    jobs = [
        _YardJob(
            build.due,
            build.ordered,
            f"{own_empire.designs[build.design].name} at {get_hex_name(build.hex_index)}",
            CancelBuild(build.id),
        )
        for build in own_empire.builds
    ]
    jobs += [
        _YardJob(ship.refit.due, ship.refit.ordered, f"Refit {ship.name}", CancelRefit(ship.id))
        for ship in own_empire.list_ships()
        if ship.refit
    ]
    return sorted(jobs, key=lambda job: (job.due_turn, job.order_turn, job.label))


def _paint_timeline(panel_state: PlayerPanelState, column: Column) -> None:
    ui = column.ui
    view = panel_state.view
    jobs = _list_yard_jobs(panel_state)
    column.add_heading("Timeline")
    if not jobs:
        column.add_note("Nothing is being built.")
        return
    interval = view.options.economic_interval
    first_turn = min(job.order_turn for job in jobs)
    last_turn = max(view.turn, first_turn + 2 * interval, *(job.due_turn for job in jobs))
    axis_left, axis_width = column.x + column.width * 2 // 5, column.width * 3 // 5 - 32

    def convert_turn_to_x(turn: int) -> int:
        return axis_left + axis_width * (turn - first_turn) // (last_turn - first_turn)

    axis_rect = column.allocate_row(16, 0)
    # Ceiling division, so that the axis has at most six steps.
    intervals_per_tick = -(-(last_turn - first_turn) // interval // 6)
    tick_turns = range(first_turn, last_turn + 1, interval * intervals_per_tick)
    ui.draw_text("Turn", axis_left - 14, axis_rect.centery, theme.TextStyle(11), theme.FAINT, "right")
    for turn in tick_turns:
        ui.draw_text(
            str(turn), convert_turn_to_x(turn), axis_rect.centery, theme.TextStyle(11), theme.MUTED, "centre"
        )
    for (due_turn, order_turn, label, cancel_order), rect in column.iter_visible_rows(jobs, 24, 0):
        ui.add_hit_region(
            label, rect, tooltip=f"{label}: ordered on turn {order_turn}, ready on turn {due_turn}."
        )
        ui.draw_text(label, rect.x, rect.centery, theme.SMALL, max_width=axis_left - rect.x - 6)
        for turn in tick_turns:
            ui.draw_box(Rect(convert_turn_to_x(turn), rect.y, 1, rect.h), theme.CONTROL)
        bar_rect = Rect(
            convert_turn_to_x(order_turn),
            rect.y + 7,
            convert_turn_to_x(due_turn) - convert_turn_to_x(order_turn),
            10,
        )
        ui.draw_box(bar_rect, theme.blend_colors(theme.PANEL, ui.accent, 0.35), 5)
        ui.draw_box(
            bar_rect.move_to(w=max(10, convert_turn_to_x(min(view.turn, due_turn)) - bar_rect.x)),
            ui.accent,
            5,
        )
        cancel_button = panel_state.build_order_button(
            f"Cancel {label}", cancel_order, "Cancel for a full refund"
        )
        if not cancel_button.error_message:
            controls.paint_icon_button(ui, Rect(rect.right - 24, rect.y, 24, 24), "close", cancel_button)
    column.add_gap(6)


class _TimelineDialog(Dialog):
    title = "Builds and refits"
    width = 720
    dismiss_label = "Close"

    def __init__(self, panel_state: PlayerPanelState) -> None:
        super().__init__()
        self._panel_state = panel_state

    def paint_body(self, column: Column) -> None:
        _paint_timeline(self._panel_state, column)


class _YardPickerDialog(Dialog):
    title = "Build at"

    def __init__(self, panel_state: PlayerPanelState) -> None:
        super().__init__()
        self._panel_state = panel_state

    def paint_body(self, column: Column) -> None:
        panel_state = self._panel_state
        view = self._panel_state.view
        for hex_index, rect in column.iter_visible_rows(
            sorted(view.list_owned_systems(panel_state.own_empire.seat), key=view.get_hex_name), 36, 4
        ):
            name = view.get_hex_name(hex_index)
            controls.paint_card(
                column.ui,
                rect,
                name,
                self.wrap_with_close(partial(setattr, panel_state, "selected_yard", hex_index)),
                is_selected=hex_index == get_selected_yard(panel_state),
            )
            column.ui.draw_text(name, rect.x + 12, rect.centery, theme.STRONG, max_width=rect.w - 120)
            if view.list_rivals_at(hex_index):
                column.ui.draw_text(
                    "contested", rect.right - 12, rect.centery, theme.SMALL, theme.WARN, "right"
                )
