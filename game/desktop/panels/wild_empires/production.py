"""The Buy tab of the set-up step, and the Production and Yard tabs."""

from collections.abc import Iterable
from functools import partial

from pygame import Rect

from game.desktop.panels.wild_empires import designs
from game.desktop.panels.wild_empires.panel_state import PlayerPanelState, get_ship_ids
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import economy, reports
from game.rulesets.wild_empires.commands import Batch, Order
from game.rulesets.wild_empires.empire import Ship, count_hull_boxes, count_troops, get_fighter_capacity
from game.rulesets.wild_empires.setup import BuyFleet, BuyTroops, count_purchased_ships, suggest_fleet
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView
from game.text import format_count


def paint_buy_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the controls for buying the starting ships and extra troops."""
    ui = column.ui
    own_empire = panel_state.own_empire
    counts_by_design = count_purchased_ships(panel_state.own_empire)
    troop_spaces = own_empire.count_troop_spaces(own_empire.ships)
    column.add_title(
        "Starting forces",
        f"{format_count(counts_by_design.total(), 'ship')}  ·  {troop_spaces:,} troop spaces  ·  "
        f"{own_empire.treasury:,} left",
    )
    column.add_buttons(
        [
            panel_state.build_order_button("Suggested", suggest_fleet(panel_state.view)),
            panel_state.build_order_button("Sell all", BuyFleet({})),
        ],
        30,
    )
    column.add_buttons(designs.build_design_buttons(panel_state), 30)
    max_troops = min(troop_spaces, own_empire.treasury + count_troops(own_empire.ships))
    field_rect = column.add_labeled_row("Extra troops", 160)
    ui.add_hit_region(
        "About troops",
        field_rect.move(-170, 0),
        tooltip="At 1 point each. You can load from your planets for nothing",
    )
    controls.paint_number_field(
        ui,
        field_rect,
        "Extra troops",
        count_troops(own_empire.ships),
        lambda troop_count: panel_state.host.submit_command(BuyTroops(troop_count)),
        0,
        max_troops,
        50,
    )
    for key, design, rect in designs.paint_design_rows(panel_state, column, 100):
        sell_button, buy_button = (
            panel_state.build_order_button(
                f"{verb} {design.name}",
                BuyFleet(dict(counts_by_design) | {key: counts_by_design[key] + count_change}),
            )
            for verb, count_change in (("Sell", -1), ("Buy", 1))
        )
        controls.paint_stepper(ui, rect, counts_by_design[key], sell_button, buy_button)


def plan_repairs(view: SeatView, ships: Iterable[Ship]) -> tuple[tuple[Order, ...], int]:
    """Return the repair and fighter orders that are affordable for `ships`, and their total price.

    The cheapest ships come first, and each planet's limits apply.
    """
    trial_view = view.copy_for_planning()
    orders = list[Order]()
    own_empire = trial_view.own_empire
    ship_ids = get_ship_ids(ships)
    trial_ships = own_empire.get_ships(ship_ids) if ship_ids else []
    for ship in sorted(trial_ships, key=lambda ship: own_empire.get_design(ship).cost):
        for order in economy.generate_repair_and_rearm_orders(trial_view, ship):
            order.apply_command(trial_view)
            orders.append(order)
    return tuple(orders), view.own_empire.treasury - own_empire.treasury


def list_repairable_ships(view: SeatView, hex_index: HexIndex) -> list[Ship]:
    """Return the viewer's ships at `hex_index` that are damaged or missing fighters."""
    return [
        ship
        for ship in view.own_empire.list_ships_at(hex_index)
        if ship.damage or ship.fighters < get_fighter_capacity(view.own_empire.get_design(ship))
    ]


def _build_repair_button(panel_state: PlayerPanelState, label: str, ships: list[Ship]) -> Button:
    orders, price = plan_repairs(panel_state.view, ships)
    error_message = panel_state.get_validation_error(Order())
    if not error_message and not orders:
        error_message = "The treasury, or this planet's limit for the turn, allows no more."
    return Button(
        f"{label} for {price:,}" if orders else label,
        partial(panel_state.host.submit_command, Batch(orders)),
        error_message,
    )


def _format_remaining_output(view: SeatView, hex_index: HexIndex, output_kind: str) -> str:
    remaining_output = economy.compute_remaining_output(view, hex_index, output_kind)
    return "any" if remaining_output == economy.UNLIMITED_OUTPUT else f"{remaining_output:,}"


def _paint_planet(panel_state: PlayerPanelState, column: Column, hex_index: HexIndex) -> None:
    ui = column.ui
    view = panel_state.view
    own_empire = panel_state.own_empire
    planet_name = panel_state.view.get_hex_name(hex_index)
    repairable_ships = list_repairable_ships(view, hex_index)
    card_rect = column.allocate_row(114 if repairable_ships else 82, 4)
    if not column.is_visible(card_rect):
        return
    controls.paint_card(ui, card_rect, planet_name, None)
    content_rect = card_rect.inflate(-24, -8)
    text_width = ui.draw_text(
        f"{view.get_garrison(hex_index):,} of {view.get_garrison_limit(hex_index):,}",
        content_rect.right,
        content_rect.y + 11,
        theme.SMALL,
        theme.MUTED,
        "right",
    )
    ui.draw_text(
        f"{planet_name} ({view.classes[hex_index]})",
        content_rect.x,
        content_rect.y + 11,
        theme.STRONG,
        max_width=content_rect.w - text_width - 8,
    )
    limits_text = (
        f"Left this turn: {_format_remaining_output(view, hex_index, 'troops')} troops, "
        f"{_format_remaining_output(view, hex_index, 'hull')} hull, "
        f"{_format_remaining_output(view, hex_index, 'fighters')} fighters"
    )
    ui.draw_text(
        limits_text,
        content_rect.x,
        content_rect.y + 30,
        theme.TextStyle(11),
        theme.MUTED,
        max_width=content_rect.w,
    )
    max_troops = min(
        economy.compute_remaining_output(view, hex_index, "troops"),
        economy.compute_free_troop_capacity(view, hex_index),
        own_empire.treasury,
    )
    field_rect, button_rect = controls.split_rect(
        Rect(content_rect.x, content_rect.y + 43, content_rect.w, 27), 2
    )
    troop_count = panel_state.paint_amount_field(
        column, field_rect, f"Troops at {planet_name}", min(max_troops, 100), max_troops
    )
    raise_button = panel_state.build_order_button(
        "Raise troops", economy.RaiseTroops(hex_index, troop_count or 1)
    )
    controls.paint_button(ui, button_rect, raise_button, name=f"Raise troops at {planet_name}")
    if repairable_ships:
        repair_button = _build_repair_button(
            panel_state, f"Mend {format_count(len(repairable_ships), 'ship')}", repairable_ships
        )
        controls.paint_button(
            ui,
            Rect(content_rect.x, content_rect.y + 75, content_rect.w, 27),
            repair_button,
            name=f"Mend at {planet_name}",
        )


class _RepairAndScrapDialog(Dialog):
    title = "Repair and scrap, ship by ship"
    width = 900
    dismiss_label = "Close"

    def __init__(self, panel_state: PlayerPanelState) -> None:
        super().__init__()
        self._panel_state = panel_state

    def paint_body(self, column: Column) -> None:
        ui = column.ui
        panel_state = self._panel_state
        view = self._panel_state.view
        own_empire = self._panel_state.own_empire
        docked_ships_by_hex = {
            hex_index: ships
            for hex_index, ships in own_empire.group_ships_by_hex().items()
            if view.is_own_planet(hex_index)
        }
        for hex_index, ships in docked_ships_by_hex.items():
            column.add_heading("At", "", view.get_hex_name(hex_index))
            for ship, rect in column.iter_visible_rows(ships, 30, 3):
                design = own_empire.get_design(ship)
                hull_text = f"hull {own_empire.get_remaining_hull(ship)} of {count_hull_boxes(design)}"
                load_text = reports.format_ship_load(own_empire, ship)
                detail = " · ".join(filter(None, (design.name, hull_text, load_text)))
                ui.draw_text(ship.name, rect.x, rect.centery, theme.STRONG, max_width=130)
                ui.draw_text(
                    detail, rect.x + 136, rect.centery, theme.SMALL, theme.MUTED, max_width=rect.w - 564
                )
                fighter_rect, repair_box_rect, repair_all_rect, scrap_rect = controls.split_rect(
                    Rect(rect.right - 424, rect.y, 424, rect.h), 4
                )
                if ship.fighters < get_fighter_capacity(design):
                    fighter_button = panel_state.build_order_button(
                        "1 fighter", economy.BuildFighters(ship.id, 1)
                    )
                    controls.paint_button(
                        ui, fighter_rect, fighter_button, theme.SMALL, f"A fighter for {ship.name}"
                    )
                if ship.damage:
                    controls.paint_button(
                        ui,
                        repair_box_rect,
                        panel_state.build_order_button(
                            f"1 box for {economy.compute_repair_price(own_empire, ship, 1)}",
                            economy.Repair(ship.id, 1),
                        ),
                        theme.SMALL,
                        f"Repair {ship.name}",
                    )
                if ship in list_repairable_ships(view, hex_index):
                    controls.paint_button(
                        ui,
                        repair_all_rect,
                        _build_repair_button(panel_state, "Mend", [ship]),
                        theme.SMALL,
                        f"Mend {ship.name}",
                    )
                scrap_button = panel_state.build_order_button(
                    f"Scrap for {economy.compute_scrap_value(own_empire, ship):,}", economy.Scrap((ship.id,))
                )
                controls.paint_button(
                    ui, scrap_rect, scrap_button._replace(kind="danger"), theme.SMALL, f"Scrap {ship.name}"
                )
        if not docked_ships_by_hex:
            column.add_note("No ship of yours is at a planet that you own.", style=theme.BODY)

    def get_status_text(self) -> str:
        return (
            f"Treasury {self._panel_state.own_empire.treasury:,}. Undo, on the map, takes any of this back."
        )


def paint_production_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the ledger and, in the economics step, each planet's production controls."""
    view = panel_state.view
    base_hex = economy.get_base_hex(panel_state.view)
    if view.step is not Step.ECONOMICS:
        column.add_note("Production comes after the fourth phase of each turn.")
    for account, points in panel_state.own_empire.ledger.items():
        column.add_value_row(
            account, f"{points:,}" if account == "Brought forward" else f"{points:+,}", theme.TextStyle(13)
        )
    column.add_value_row("Treasury", f"{panel_state.own_empire.treasury:,}", theme.STRONG)
    column.add_gap(4)
    for hex_index in economy.list_base_candidates(view):
        label = f"Make {view.get_hex_name(hex_index)} your base"
        base_button = panel_state.build_order_button(label, economy.SetBase(hex_index))
        column.add_buttons([base_button._replace(kind="chosen")])
    if view.step is Step.ECONOMICS:
        column.add_buttons(
            [
                Button(
                    "Repair and scrap, ship by ship…",
                    lambda: panel_state.host.open_dialog(_RepairAndScrapDialog(panel_state)),
                )
            ],
            28,
        )
        column.add_heading("Planets")
        for hex_index in sorted(
            view.list_planets(panel_state.own_empire.seat),
            key=lambda planet_hex: (
                not list_repairable_ships(view, planet_hex),
                planet_hex != base_hex,
                not panel_state.own_empire.list_ships_at(planet_hex),
            ),
        ):
            _paint_planet(panel_state, column, hex_index)


def paint_yard_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the design catalog, with a build button for each design."""
    view = panel_state.view
    base_hex = economy.get_base_hex(panel_state.view)
    column.add_note(
        "You have no base, so you can build no ships."
        if base_hex is None
        else f"Ships are built at {view.get_hex_name(base_hex)}, and placed at once."
    )
    column.add_buttons(designs.build_design_buttons(panel_state), 28)
    for key, design, rect in designs.paint_design_rows(panel_state, column, 76):
        controls.paint_button(
            column.ui,
            Rect(rect.right - 68, rect.y + 8, 60, 30),
            panel_state.build_order_button("Build", economy.BuildShips(key)),
            name=f"Build {design.name}",
        )
