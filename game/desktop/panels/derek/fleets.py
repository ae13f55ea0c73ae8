"""The Fleets tab: the list of fleets, or the selected fleet and its ships."""

from collections.abc import Sequence
from functools import partial

from pygame import Rect

from game.campaign.orders import validate_order
from game.desktop.panels.derek import legend, stores
from game.desktop.panels.derek.mothballing import build_mothball_button
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.panels.derek.ship import (
    ShipDialog,
    build_scuttle_button,
    format_ship_detail,
    paint_hull_bar,
)
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, RenameDialog
from game.maps.hexes import HexIndex
from game.rulesets.derek.economy import PayArrears, Reactivate
from game.rulesets.derek.empire import Fleet, Ship
from game.rulesets.derek.fleets import Regroup, RenameFleet
from game.rulesets.derek.movement import Move, list_retreat_hexes
from game.rulesets.derek.state import Phase
from game.text import format_count


def paint_fleets_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the selected fleet, or else list fleets and mothballs, filtered by any selected hex."""
    if panel_state.selected_fleet:
        _paint_fleet(panel_state, column, panel_state.selected_fleet)
        return
    if panel_state.selected_hex is not None:
        _paint_back_button(panel_state, column)
        column.add_title(panel_state.view.get_hex_name(panel_state.selected_hex))
        for text, color in legend.build_system_lines(panel_state.view, panel_state.selected_hex):
            column.add_note(text, color, theme.TextStyle(13))
    elif not panel_state.own_empire.fleets:
        column.add_note("You have no active ships.", style=theme.BODY)
    elif (
        panel_state.view.phase is Phase.MOVEMENT
        and panel_state.own_empire.seat in panel_state.view.pending_seats
    ):
        column.add_note("Pick a fleet, then click where it should go.")
    elif panel_state.view.phase is Phase.RESOLUTION:
        column.add_note("Until the turn ends, you can pick a fleet and mothball its ships.")
    listed_fleets = [
        fleet
        for fleet in panel_state.own_empire.fleets
        if panel_state.selected_hex in (None, fleet.hex_index)
    ]
    for fleet, rect in column.iter_visible_rows(listed_fleets, 50):
        _paint_summary(panel_state, column, fleet, rect)
    for hex_index, ships in panel_state.own_empire.mothballs.items():
        if panel_state.selected_hex in (None, hex_index):
            paint_mothballs(panel_state, column, hex_index, ships)


def _format_fleet_order(panel_state: PlayerPanelState, fleet: Fleet) -> str:
    get_hex_name = panel_state.view.get_hex_name
    if fleet.route:
        jumps_text = f", {len(fleet.route)} jumps" if len(fleet.route) > 1 else ""
        return f"To {get_hex_name(fleet.route[-1])}{jumps_text}"
    if panel_state.is_withdrawing(fleet):
        return f"Withdraws to {get_hex_name(list_retreat_hexes(panel_state.view, fleet.hex_index)[0])}"
    return "Holding"


def _paint_summary(panel_state: PlayerPanelState, column: Column, fleet: Fleet, rect: Rect) -> None:
    ui = column.ui
    is_supplied = fleet.hex_index in panel_state.supply_lines
    controls.paint_card(
        ui,
        rect,
        fleet.name,
        partial(panel_state.focus_fleet, fleet),
        stripe_color=None if is_supplied else theme.BAD,
    )
    color = ui.accent if fleet.route else theme.WARN if panel_state.is_withdrawing(fleet) else theme.MUTED
    order_width = ui.draw_text(
        _format_fleet_order(panel_state, fleet),
        rect.right - 12,
        rect.y + 16,
        theme.SMALL,
        color,
        "right",
        160,
    )
    ui.draw_text(fleet.name, rect.x + 12, rect.y + 16, theme.STRONG, max_width=rect.w - 32 - order_width)
    ui.draw_text(
        _format_fleet_summary(panel_state, fleet) + ("" if is_supplied else "  ·  cut off"),
        rect.x + 12,
        rect.y + 35,
        theme.SMALL,
        theme.MUTED,
        max_width=rect.w - 24,
    )


def _format_fleet_summary(panel_state: PlayerPanelState, fleet: Fleet) -> str:
    ship_count_text = format_count(len(fleet.ships), "ship")
    points = panel_state.own_empire.sum_ship_costs(fleet.ships)
    return f"At {panel_state.view.get_hex_name(fleet.hex_index)}  ·  {ship_count_text}  ·  {points:,} points"


def _paint_back_button(panel_state: PlayerPanelState, column: Column) -> None:
    ui = column.ui
    rect = column.allocate_row(22, 0).move_to(w=84)
    region = ui.add_hit_region("All fleets", rect, partial(panel_state.set_selection, None))
    color = theme.TEXT if ui.is_hovered(region) or ui.get_focus_border(region) else theme.MUTED
    ui.draw_icon("back", rect.x + 5, rect.centery, color, 10)
    ui.draw_text("All fleets", rect.x + 16, rect.centery, theme.SMALL, color)


def _paint_fleet(panel_state: PlayerPanelState, column: Column, fleet: Fleet) -> None:
    ui = column.ui
    supply_status = panel_state.get_supply_status(fleet.hex_index)
    local_fleets = [
        other_fleet
        for other_fleet in panel_state.own_empire.fleets
        if other_fleet.hex_index == fleet.hex_index
    ]
    if len(local_fleets) > 1:
        ordinal = local_fleets.index(fleet) + 1
        next_button = Button(
            f"Fleet {ordinal} of {len(local_fleets)} here: next",
            partial(panel_state.set_selection, local_fleets[ordinal % len(local_fleets)]),
        )
        controls.paint_button(
            ui,
            Rect(column.x + column.width - 150, column.y, 150, 22),
            next_button,
            theme.SMALL,
            "Next fleet here",
        )
    _paint_back_button(panel_state, column)
    column.add_title(fleet.name, _format_fleet_summary(panel_state, fleet))
    column.add_gap(-4)
    column.add_banner(supply_status.text, "good" if supply_status.line else "bad")
    if fleet.route:
        rect = column.allocate_row(26)
        ui.draw_text(
            _format_fleet_order(panel_state, fleet),
            rect.x + 2,
            rect.centery,
            theme.STRONG,
            ui.accent,
            max_width=rect.w - 80,
        )
        controls.paint_button(
            ui,
            rect.move_to(w=70).move_to(right=rect.right),
            panel_state.build_order_button("Hold", Move(fleet.id, ())),
        )
    elif panel_state.is_withdrawing(fleet):
        column.add_note(
            f"It must withdraw this turn. With no order: {_format_fleet_order(panel_state, fleet)}.",
            theme.WARN,
        )
    elif not any(map(panel_state.own_empire.can_jump, fleet.ships)):
        column.add_note("No ship in this fleet can jump.")
    elif not panel_state.get_validation_error(Move(fleet.id, ())):
        column.add_note(
            "Click a destination for the ticked ships."
            if panel_state.checked_ship_ids
            else "Click a destination. Tick ships to send only some."
        )
    _paint_actions(panel_state, column, fleet)
    for ship, rect in column.iter_visible_rows(fleet.ships, 48, 5):
        is_checked = ship.id in panel_state.checked_ship_ids
        controls.paint_card(
            ui,
            rect,
            ship.name,
            partial(panel_state.checked_ship_ids.symmetric_difference_update, {ship.id}),
            is_selected=is_checked,
        )
        controls.paint_checkbox(ui, rect.x + 18, rect.centery, is_checked)
        detail, color = format_ship_detail(panel_state.own_empire, ship)
        controls.paint_title_and_detail(ui, rect, ship.name, detail, 36, 92, color)
        paint_hull_bar(
            ui,
            Rect(rect.right - 86, rect.y, 56, rect.h),
            panel_state.own_empire.get_remaining_hull(ship),
            panel_state.own_empire.get_design(ship).hull,
        )
        _paint_details_button(panel_state, column, ship, rect)


def _paint_details_button(panel_state: PlayerPanelState, column: Column, ship: Ship, rect: Rect) -> None:
    button = Button(
        f"{ship.name} details",
        lambda: panel_state.host.open_dialog(ShipDialog(panel_state, ship.id)),
        tooltip="Figures, refit, rename",
    )
    controls.paint_icon_button(column.ui, Rect(rect.right - 27, rect.y + 4, 24, rect.h - 8), "next", button)


def _paint_actions(panel_state: PlayerPanelState, column: Column, fleet: Fleet) -> None:
    ships = panel_state.list_selected_ships(fleet)
    ship_ids = tuple(ship.id for ship in ships)
    host = panel_state.host
    selection_text = "the ticked ships" if panel_state.checked_ship_ids else "the whole fleet"
    other_fleets = [
        other_fleet
        for other_fleet in panel_state.own_empire.fleets
        if other_fleet.hex_index == fleet.hex_index and other_fleet is not fleet
    ]
    merge_button = Button(
        "Merge",
        lambda: host.open_dialog(_MergeDialog(panel_state, ship_ids, other_fleets)),
        "No other fleet of yours is here.",
    )
    if other_fleets:
        merge_button = merge_button._replace(
            error_message=panel_state.get_validation_error(Regroup(ship_ids, other_fleets[0].id)),
            tooltip=f"Move {selection_text} to another fleet here",
        )
    rename_dialog = RenameDialog(
        fleet.name,
        lambda name: validate_order(panel_state.view, RenameFleet(fleet.id, name)),
        lambda name: host.submit_command(RenameFleet(fleet.id, name)),
    )
    column.add_buttons(
        [
            panel_state.build_order_button(
                "Split", Regroup(ship_ids), "Make a new fleet of the ticked ships"
            ),
            merge_button,
            build_mothball_button(
                panel_state, ships, f"Lay up {selection_text}: no upkeep, but no moving or fighting"
            ),
            Button(
                "Rename",
                lambda: host.open_dialog(rename_dialog),
                panel_state.get_validation_error(RenameFleet(fleet.id, fleet.name)),
            ),
        ],
        30,
    )
    column.add_buttons(
        [*stores.build_stores_buttons(panel_state, fleet, ships), build_scuttle_button(panel_state, ships)],
        30,
    )
    if any(ship.arrears for ship in ships):
        order = PayArrears(fleet.id, ship_ids)
        label = f"Pay arrears of {order.compute_price(panel_state.view):,}"
        column.add_buttons([panel_state.build_order_button(label, order)], 30)
    column.add_gap(2)


def paint_mothballs(
    panel_state: PlayerPanelState, column: Column, hex_index: HexIndex, ships: list[Ship]
) -> None:
    """Paint the mothballed `ships` at `hex_index`, with buttons to reactivate them."""
    ui = column.ui
    column.add_heading("Mothballed at", name=panel_state.view.get_hex_name(hex_index))
    for ship, rect in column.iter_visible_rows(ships, 48, 5):
        order = Reactivate((ship.id,))
        controls.paint_card(ui, rect, ship.name, None)
        controls.paint_title_and_detail(
            ui, rect, ship.name, format_ship_detail(panel_state.own_empire, ship)[0], right_padding=166
        )
        button = panel_state.build_order_button(
            f"Reactivate for {order.compute_price(panel_state.view):,}", order
        )
        controls.paint_button(
            ui, Rect(rect.right - 158, rect.y + 10, 128, 28), button, theme.SMALL, f"Reactivate {ship.name}"
        )
        _paint_details_button(panel_state, column, ship, rect)
    if len(ships) > 1:
        order = Reactivate(tuple(ship.id for ship in ships))
        label = f"Reactivate all for {order.compute_price(panel_state.view):,}"
        column.add_buttons([panel_state.build_order_button(label, order)], 30)


class _MergeDialog(Dialog):
    """Asks which of `target_fleets` the ships `ship_ids` should join."""

    def __init__(
        self, panel_state: PlayerPanelState, ship_ids: tuple[int, ...], target_fleets: Sequence[Fleet]
    ) -> None:
        super().__init__()
        self.title = f"Move {format_count(len(ship_ids), 'ship')} to"
        self._panel_state = panel_state
        self._ship_ids = ship_ids
        self._target_fleets = target_fleets

    def _merge_ships(self, target_fleet_id: int) -> None:
        self._panel_state.host.submit_command(Regroup(self._ship_ids, target_fleet_id))
        self._panel_state.set_selection(self._panel_state.own_empire.get_fleet(target_fleet_id))

    def paint_body(self, column: Column) -> None:
        for fleet, rect in column.iter_visible_rows(self._target_fleets, 50):
            controls.paint_card(
                column.ui, rect, fleet.name, self.wrap_with_close(partial(self._merge_ships, fleet.id))
            )
            summary = _format_fleet_summary(self._panel_state, fleet)
            order_text = _format_fleet_order(self._panel_state, fleet)
            controls.paint_title_and_detail(column.ui, rect, fleet.name, f"{summary}  ·  {order_text}")
