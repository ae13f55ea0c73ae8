"""The Forces tab: a list of all forces, or the selected sector's planet and ships."""

from functools import partial

from pygame import Rect

from game.campaign.orders import validate_order
from game.desktop.panels.wild_empires import legend, planner
from game.desktop.panels.wild_empires.panel_state import PlayerPanelState, get_ship_ids
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, RenameDialog
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import movement, reports
from game.rulesets.wild_empires.bombardment import DUG_IN_TROOPS
from game.rulesets.wild_empires.catalog import RenameShip
from game.rulesets.wild_empires.commands import Order
from game.rulesets.wild_empires.empire import Ship, count_hull_boxes, count_troops
from game.rulesets.wild_empires.movement import LoadTroops, Move
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.transfers import AcceptPlanet, OfferPlanet
from game.rulesets.wild_empires.view import View
from game.text import capitalize_first, format_count, format_list


def _format_destinations(view: View, ships: list[Ship]) -> str:
    destination_names = [
        view.get_hex_name(destination)
        for destination in dict.fromkeys(ship.route[-1] for ship in ships if ship.route)
    ]
    if not destination_names:
        return ""
    prefix = "" if all(ship.route for ship in ships) else "Some "
    return f"{prefix}to {format_list(destination_names, 2)}"


def _paint_force_list(panel_state: PlayerPanelState, column: Column) -> None:
    ui = column.ui
    view = panel_state.view
    own_empire = panel_state.own_empire
    hints = {
        Step.ORDERS: "Pick a force, then click where it should go. Click any sector to plan its invasion.",
        Step.ASSAULTS: "Pick a force at a planet to bombard it or land.",
    }
    column.add_note(
        hints.get(view.step, "Click a sector to see it.") if own_empire.ships else "You have no ships."
    )
    for (hex_index, ships), rect in column.iter_visible_rows(own_empire.group_ships_by_hex().items(), 50):
        sector_name = view.get_hex_name(hex_index)
        controls.paint_card(
            ui,
            rect,
            f"Force at {sector_name}",
            partial(panel_state.select_and_focus_hex, hex_index),
            stripe_color=ui.accent,
        )
        activity_text = _format_destinations(view, ships) or (
            own_empire.plans[hex_index].value if hex_index in own_empire.plans else ""
        )
        text_width = ui.draw_text(
            capitalize_first(activity_text),
            rect.right - 12,
            rect.y + 16,
            theme.SMALL,
            ui.accent,
            "right",
            150,
        )
        ui.draw_text(sector_name, rect.x + 14, rect.y + 16, theme.STRONG, max_width=rect.w - text_width - 34)
        ui.draw_text(
            legend.format_force(own_empire, ships),
            rect.x + 14,
            rect.y + 35,
            theme.SMALL,
            theme.MUTED,
            max_width=rect.w - 26,
        )


def _paint_troop_controls(panel_state: PlayerPanelState, column: Column) -> None:
    ships = panel_state.selected_ships
    min_load, max_load = movement.compute_load_range(panel_state.view, ships)
    column.add_heading(
        "Troops", f"{count_troops(ships):,} aboard, of {panel_state.own_empire.count_troop_spaces(ships):,}"
    )
    field_rect, load_rect, unload_rect = controls.split_rect(column.allocate_row(30), 3)
    # By default, leave the `DUG_IN_TROOPS` that bombardment cannot kill.
    spare_troops = panel_state.view.get_garrison(ships[0].hex_index) - DUG_IN_TROOPS
    default_count = max(0, min(max_load, spare_troops)) or -min_load or max_load
    troop_count = panel_state.paint_amount_field(
        column, field_rect, "Troops to move", default_count, max(max_load, -min_load), 100
    )
    load_button = panel_state.build_order_button("Load", LoadTroops(get_ship_ids(ships), troop_count))
    controls.paint_button(column.ui, load_rect, load_button)
    unload_button = panel_state.build_order_button("Unload", LoadTroops(get_ship_ids(ships), -troop_count))
    controls.paint_button(column.ui, unload_rect, unload_button)


def _toggle_ships(panel_state: PlayerPanelState, ship_ids: set[int]) -> None:
    """Uncheck `ship_ids` if all are checked, and check them all otherwise."""
    if ship_ids <= panel_state.checked_ship_ids:
        panel_state.checked_ship_ids -= ship_ids
    else:
        panel_state.checked_ship_ids |= ship_ids
    panel_state.input_values = {}


def _paint_ships(panel_state: PlayerPanelState, column: Column) -> None:
    ui = column.ui
    view = panel_state.view
    own_empire = panel_state.own_empire
    ships = panel_state.sector_ships
    column.add_heading(
        format_count(len(ships), "ship"),
        f"{len(panel_state.checked_ship_ids)} ticked"
        if panel_state.checked_ship_ids
        else "tick some to split them off",
    )
    buttons = []
    if view.step is Step.ORDERS:
        hold_order = Move(get_ship_ids(panel_state.selected_ships))
        buttons.append(panel_state.build_order_button("Hold", hold_order, "Drop their routes"))
    if transport_ids := {ship.id for ship in ships if own_empire.get_design(ship).troops}:
        buttons += [
            Button("Transports", partial(_toggle_ships, panel_state, transport_ids)),
            Button("The rest", partial(_toggle_ships, panel_state, set(get_ship_ids(ships)) - transport_ids)),
        ]
    if len(panel_state.selected_ships) == 1:
        [selected_ship] = panel_state.selected_ships

        def validate_name(name: str) -> None:
            validate_order(view, RenameShip(selected_ship.id, name))

        create_rename_dialog = partial(
            RenameDialog,
            selected_ship.name,
            validate_name,
            lambda name: panel_state.host.submit_command(RenameShip(selected_ship.id, name)),
        )
        buttons.append(
            Button(
                "Rename",
                lambda: panel_state.host.open_dialog(create_rename_dialog()),
                panel_state.get_validation_error(Order()),
            )
        )
    if buttons:
        column.add_buttons(buttons, 26)
    for ship, rect in column.iter_visible_rows(ships, 40, 3):
        design = own_empire.get_design(ship)
        hull_fraction = own_empire.get_remaining_hull(ship) / count_hull_boxes(design)
        tooltip = f"{design.name}: {design.stats_text}."
        controls.paint_card(
            ui,
            rect,
            ship.name,
            partial(_toggle_ships, panel_state, {ship.id}),
            tooltip,
            ship.id in panel_state.checked_ship_ids,
        )
        controls.paint_checkbox(ui, rect.x + 16, rect.centery, ship.id in panel_state.checked_ship_ids)
        details = design.name, reports.format_ship_load(own_empire, ship), _format_destinations(view, [ship])
        detail = " · ".join(filter(None, details))
        ui.draw_text(ship.name, rect.x + 34, rect.y + 12, theme.STRONG, max_width=rect.w - 150)
        ui.draw_text(detail, rect.x + 34, rect.y + 29, theme.SMALL, theme.MUTED, max_width=rect.w - 44)
        ui.draw_text(
            f"{own_empire.get_remaining_hull(ship)} / {count_hull_boxes(design)}",
            rect.right - 10,
            rect.y + 12,
            theme.SMALL,
            theme.MUTED,
            "right",
        )
        controls.paint_progress_bar(
            ui, Rect(rect.right - 112, rect.y + 10, 48, 5), hull_fraction, theme.get_hull_color(hull_fraction)
        )


class _OfferPlanetDialog(Dialog):
    def __init__(self, panel_state: PlayerPanelState, hex_index: HexIndex) -> None:
        super().__init__()
        self.title = f"Offer {panel_state.view.get_hex_name(hex_index)} to"
        self._panel_state = panel_state
        self._hex_index = hex_index

    def paint_body(self, column: Column) -> None:
        column.add_note(
            "Its garrison goes with it, at the end of the first phase in which they have accepted."
        )
        for seat, name in enumerate(self._panel_state.view.names):
            button = self._panel_state.build_order_button(name, OfferPlanet(self._hex_index, seat))
            if not button.error_message:
                column.add_buttons([button._replace(action=self.wrap_with_close(button.action))])


def _build_transfer_button(panel_state: PlayerPanelState, hex_index: HexIndex) -> Button:
    view, own_empire = panel_state.view, panel_state.own_empire
    if hex_index in own_empire.offers:
        return panel_state.build_order_button(
            f"Withdraw the offer to {view.names[own_empire.offers[hex_index]]}", OfferPlanet(hex_index, None)
        )
    if view.is_own_planet(hex_index):
        return panel_state.build_order_button("Offer this planet…", OfferPlanet(hex_index, None))._replace(
            action=lambda: panel_state.host.open_dialog(_OfferPlanetDialog(panel_state, hex_index))
        )
    if hex_index in own_empire.accepts:
        return panel_state.build_order_button("Do not accept it", AcceptPlanet(hex_index, is_accepted=False))
    return panel_state.build_order_button(
        "Accept it" if hex_index in own_empire.offered else "Accept it, if it is offered",
        AcceptPlanet(hex_index),
    )


def paint_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the selected sector with its controls, or the force list if no sector is selected."""
    view, hex_index = panel_state.view, panel_state.selected_hex
    if hex_index is None:
        _paint_force_list(panel_state, column)
        return
    column.add_title_with_back_button(
        view.get_hex_name(hex_index), Button("All forces", partial(panel_state.select_hex, None))
    )
    own_force_prefix = view.names[panel_state.own_empire.seat] + ":"
    for text, color in (
        *legend.build_planet_lines(view, hex_index),
        *legend.build_force_lines(view, hex_index),
    ):
        if not text.startswith(own_force_prefix):
            column.add_note(text, color)
            column.add_gap(-6)
    column.add_gap(6)
    if view.is_own_planet(hex_index) and panel_state.own_empire.count_troop_spaces(
        panel_state.selected_ships
    ):
        _paint_troop_controls(panel_state, column)
    if hex_index in view.classes and not view.is_own_planet(hex_index):
        if view.step is Step.ASSAULTS and panel_state.sector_ships:
            planner.paint_assault_controls(panel_state, column, hex_index)
        planner.paint_forecast(
            panel_state,
            column,
            hex_index,
            panel_state.sector_ships or planner.select_invasion_force(panel_state, hex_index),
        )
        planner.paint_plan_selector(panel_state, column, hex_index)
    if panel_state.sector_ships:
        _paint_ships(panel_state, column)
    if hex_index in view.owners:
        column.add_gap(6)
        column.add_buttons([_build_transfer_button(panel_state, hex_index)], 28)
