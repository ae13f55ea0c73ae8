"""The Colonies tab, one colony's orders, and the colony table."""

from functools import partial

from pygame import Rect

from game.desktop.panels.conquest.panel_state import PlayerPanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import UserError
from game.rulesets.conquest import commands, governor, production
from game.rulesets.conquest.colonies import SetPost
from game.rulesets.conquest.empire import Colony, format_units
from game.rulesets.conquest.parts.construction import NEW_YARD, YARD_UPGRADE
from game.rulesets.conquest.production import FACTORY, SetHullIdle, Spend
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView

_ITEM_TOOLTIPS = {
    FACTORY: "Each makes as much as a million people",
    NEW_YARD: "Another yard, of the smallest class",
    YARD_UPGRADE: "One yard goes up one class, for the price of that class of ship",
}


def _sort_colonies(view: SeatView) -> list[Colony]:
    return sorted(view.own_empire.colonies, key=lambda colony: (-colony.output, -colony.population))


def _format_warnings(view: SeatView, colony: Colony) -> str:
    is_overcrowded = colony.population > colony.planet.capacity > 0
    conditions = {
        "besieged": colony.besieged,
        "conquered": colony.founder != view.own_empire.seat,
        "overcrowded": is_overcrowded,
    }
    return ", ".join(label for label, applies in conditions.items() if applies)


def _get_colony_label(view: SeatView, colony: Colony) -> str:
    return "Starting points" if colony.is_entry else view.get_site_name(colony.site)


class _ColonyTableDialog(Dialog):
    title = "Colony table"
    width = 1180
    dismiss_label = "Close"

    def __init__(self, panel_state: PlayerPanelState) -> None:
        super().__init__()
        self._panel_state = panel_state

    def _format_cells(self, colony: Colony) -> list[str]:
        view = self._panel_state.view
        forecast = production.forecast_colony(self._panel_state.view, colony)
        current_output = (
            colony.output
            if view.step is Step.PRODUCTION
            else view.parts.economy.compute_output(view.own_empire, colony)
        )
        hull_kinds = [hull.kind for yard in colony.yards for hull in yard.hulls]
        plans = []
        if colony.orders:
            plans.append(format_units(colony.orders))
        if hull_kinds:
            plans.append(f"building {', '.join(hull_kinds)}")
        return [
            view.get_site_name(colony.site),
            view.parts.economy.format_planet_labels(colony.planet)[1],
            f"{colony.population:,}, then {forecast.population:,}",
            f"{colony.factories:,}",
            f"{current_output:,}, then {forecast.output:,}",
            format_units(colony.defences) if colony.defences else "",
            "; ".join(filter(None, (_format_warnings(view, colony), *plans))),
        ]

    def paint_body(self, column: Column) -> None:
        panel_state = self._panel_state
        column_edges = (0, 150, 350, 460, 540, 650, 810, column.width)
        headers = ["Colony", "Planet", "Population", "Factories", "IP", "Defences", "Orders"]
        colonies = [colony for colony in _sort_colonies(panel_state.view) if not colony.is_entry]
        # None stands for the header row.
        for colony, rect in column.iter_visible_rows([None, *colonies], 26, 2):
            if colony:
                controls.paint_card(
                    column.ui,
                    rect,
                    panel_state.view.get_site_name(colony.site),
                    self.wrap_with_close(partial(panel_state.open_colony, colony.site)),
                )
            for text, left_edge, right_edge in zip(
                self._format_cells(colony) if colony else headers,
                column_edges,
                column_edges[1:],
                strict=False,
            ):
                is_first_column = left_edge == 0
                style = theme.TextStyle(13, is_first_column) if colony else theme.CAPS
                text_color = theme.TEXT if colony else theme.MUTED
                column.ui.draw_text(
                    text,
                    rect.x + left_edge + 10,
                    rect.centery,
                    style,
                    text_color,
                    max_width=right_edge - left_edge - 14,
                )

    def get_status_text(self) -> str:
        return (
            "'Then' is at the next production turn, after these orders and "
            "with an ordinary growth die. Click a colony to open it."
        )


def _set_order_quantity(panel_state: PlayerPanelState, colony: Colony, item: str, quantity: int) -> None:
    """Order `quantity` of `item`. An invalid value stays in its field as a draft, with the error."""
    order = Spend({colony.site: colony.orders | {item: quantity}})
    if panel_state.get_validation_error(order):
        panel_state.draft_amounts = {item: quantity}
    else:
        panel_state.host.submit_command(order)


def _get_item_price(view: SeatView, colony: Colony, item: str) -> int:
    """Return the price of one `item` in IP, or 0 if `colony` cannot order it."""
    try:
        return (
            production.get_factory_price(view.own_empire)
            if item == FACTORY
            else production.compute_order_price(view, colony, {item: 1})
        )
    except UserError:
        return 0


def _submit_governor_orders(panel_state: PlayerPanelState, colony: Colony) -> None:
    panel_state.host.submit_command(
        Spend({colony.site: governor.propose_spending(panel_state.view).orders[colony.site]})
    )


def _paint_orders(panel_state: PlayerPanelState, column: Column, colony: Colony) -> None:
    view = panel_state.view
    ui = column.ui
    spent_points = production.compute_order_price(panel_state.view, colony, colony.orders)
    column.add_heading("Orders", f"{spent_points:,} of {colony.output:,} IP")
    for item in production.list_purchasable_items(view, colony):
        unit = view.parts.units.get(item)
        ordered_quantity = colony.orders.get(item, 0)
        if (unit and unit.needs not in ("", *panel_state.own_empire.known)) or (
            item == FACTORY and "factories" not in panel_state.own_empire.known
        ):
            continue
        price = unit.price if unit else _get_item_price(view, colony, item)
        label = f"{item.capitalize()}, at {price}" if price else item.capitalize()
        rect = column.add_labeled_row(label, 130, 26)
        ui.add_hit_region(
            item,
            Rect(column.x, rect.y, column.width - 136, 26),
            tooltip=view.parts.combat.format_unit_stats(item) if unit else _ITEM_TOOLTIPS[item],
        )
        quantity = panel_state.draft_amounts.get(item, ordered_quantity)
        controls.paint_number_field(
            ui, rect, item.capitalize(), quantity, partial(_set_order_quantity, panel_state, colony, item)
        )
        if item in panel_state.draft_amounts:
            column.add_note(
                panel_state.get_validation_error(Spend({colony.site: colony.orders | {item: quantity}}))
                + f" The order stays at {ordered_quantity}.",
                theme.BAD,
            )
    column.add_buttons(
        [
            Button("Governor's choice", partial(_submit_governor_orders, panel_state, colony)),
            panel_state.build_order_button("Clear", Spend({colony.site: {}})),
        ],
        28,
    )
    column.add_note(f"What is left goes {'to research' if view.parts.research.technologies else 'to waste'}.")


def _paint_yards(panel_state: PlayerPanelState, column: Column, colony: Colony) -> None:
    for yard_index, yard in enumerate(colony.yards):
        column.add_heading(f"Yard {yard_index + 1}", f"capacity {yard.capacity}")
        for (hull_index, hull), rect in column.iter_visible_rows(enumerate(yard.hulls), 24, 2):
            label = f"Work on its {hull.kind}: {hull.remaining_points} points to go"
            controls.paint_toggle(
                column.ui,
                rect,
                label,
                not hull.idle,
                partial(_set_hull_active, panel_state, colony, yard_index, hull_index),
                "Unticked, it sits idle",
            )


def _set_hull_active(
    panel_state: PlayerPanelState, colony: Colony, yard_index: int, hull_index: int, is_active: bool
) -> None:
    panel_state.host.submit_command(SetHullIdle(colony.site, yard_index, hull_index, not is_active))


def _paint_colony(panel_state: PlayerPanelState, column: Column, colony: Colony) -> None:
    view = panel_state.view
    economy = panel_state.view.parts.economy
    rect = column.allocate_row(30, 2)
    if not colony.is_entry:
        controls.paint_icon_button(
            column.ui,
            rect.move_to(w=26),
            "back",
            Button("All colonies", partial(panel_state.open_colony, None)),
        )
    column.ui.draw_text(
        _get_colony_label(view, colony),
        rect.x if colony.is_entry else rect.x + 30,
        rect.centery,
        theme.TITLE,
        max_width=rect.w - 30,
    )
    if colony.is_entry:
        column.add_note(
            f"You start with {format_units(view.parts.starting_units)}. Spend these on more, or see Research."
        )
    else:
        forecast = production.forecast_colony(view, colony)
        warnings_text = _format_warnings(view, colony)
        planet_text = economy.format_planet_labels(colony.planet)[1]
        if warnings_text:
            planet_text += f": {warnings_text}"
        column.add_note(planet_text, theme.WARN if warnings_text else theme.MUTED)
        summary = economy.format_population(colony.population)
        if colony.grown:
            summary += f" (+{colony.grown})"
        assets_text = format_units({FACTORY: colony.factories} | colony.defences)
        if assets_text != "nothing":
            summary += f", {assets_text}"
        column.add_note(summary, theme.TEXT, theme.TextStyle(13))
        if view.remaining_productions:
            population_text = economy.format_population(forecast.population)
            column.add_note(f"Next production turn: about {population_text}, and {forecast.output:,} IP.")
    if view.step is Step.PRODUCTION and not panel_state.get_validation_error(commands.Order()):
        _paint_orders(panel_state, column, colony)
    if not colony.is_entry:
        tooltip = "It gives range, and rivals can see it"
        controls.paint_toggle(
            column.ui,
            column.allocate_row(28),
            "Command post",
            colony.post,
            lambda has_post: panel_state.host.submit_command(SetPost(colony.site, has_post)),
            tooltip,
        )
        _paint_yards(panel_state, column, colony)


def paint_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the Colonies tab: the starting points, the selected colony, or the list of colonies."""
    view = panel_state.view
    ui = column.ui
    is_production = panel_state.view.step is Step.PRODUCTION
    for colony in panel_state.own_empire.colonies:
        if colony.site == panel_state.selected_site or colony.is_entry:
            _paint_colony(panel_state, column, colony)
            return
    if not panel_state.own_empire.colonies:
        column.add_note(
            "You have no colony yet. Take your colonists to a good planet, and land them.", style=theme.BODY
        )
        return
    column.add_note(
        "The governors have filled in these orders. Click a colony to change them."
        if is_production
        else "With what each should make at the next production turn."
    )
    column.add_buttons(
        [Button("Colony table…", lambda: panel_state.host.open_dialog(_ColonyTableDialog(panel_state)))], 28
    )
    for colony, rect in column.iter_visible_rows(_sort_colonies(view), 46, 4):
        warnings_text = _format_warnings(view, colony)
        population_text = view.parts.economy.format_population(colony.population)
        detail = (
            format_units(colony.orders)
            if is_production
            else view.parts.economy.format_planet_labels(colony.planet)[1]
        )
        controls.paint_card(
            ui,
            rect,
            _get_colony_label(view, colony),
            partial(panel_state.open_colony, colony.site),
            warnings_text,
            stripe_color=theme.WARN if warnings_text else None,
        )
        output = colony.output if is_production else production.forecast_colony(view, colony).output
        summary_width = ui.draw_text(
            f"{population_text} · {output:,} IP",
            rect.right - 12,
            rect.centery - 9,
            theme.SMALL,
            theme.MUTED,
            "right",
        )
        ui.draw_text(
            _get_colony_label(view, colony),
            rect.x + 14,
            rect.centery - 9,
            theme.STRONG,
            max_width=rect.w - summary_width - 34,
        )
        ui.draw_text(
            f"Buys {detail}" if is_production else detail,
            rect.x + 14,
            rect.centery + 10,
            theme.SMALL,
            theme.MUTED,
            max_width=rect.w - 26,
        )
