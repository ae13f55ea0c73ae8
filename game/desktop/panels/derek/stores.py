"""The dialogs for repairing, rearming and loading cargo, with a quantity per item and a running total."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.rulesets.derek.economy import get_available_funds, get_fleet_if_unsupplied
from game.rulesets.derek.empire import Fleet, Ship
from game.rulesets.derek.resupply import Rearm, Repair, SetCargo


class LineItem(NamedTuple):
    """One row of a dialog: up to `max_quantity` units of `kind` for `ship`, at `unit_cost` points each."""

    ship: Ship
    kind: str
    max_quantity: int
    unit_cost: int


type ItemQuantities = list[tuple[LineItem, int]]
type StoresOrder = Rearm | Repair | SetCargo


def _build_repair_order(fleet: Fleet, quantities: ItemQuantities) -> Repair:
    return Repair(fleet.id, {item.ship.id: quantity for item, quantity in quantities})


def _build_rearm_order(fleet: Fleet, quantities: ItemQuantities) -> Rearm:
    purchases: dict[int, dict[str, int]] = {}
    for item, quantity in quantities:
        purchases.setdefault(item.ship.id, {})[item.kind] = quantity
    return Rearm(fleet.id, purchases)


def _build_cargo_order(fleet: Fleet, quantities: ItemQuantities) -> SetCargo:
    return SetCargo(fleet.id, {item.ship.id: quantity for item, quantity in quantities})


def build_stores_buttons(panel_state: PlayerPanelState, fleet: Fleet, ships: Sequence[Ship]) -> list[Button]:
    """Return the Repair, Rearm and Cargo buttons, in that order, for `ships` of `fleet`."""
    own_empire = panel_state.own_empire
    repair_items = [
        LineItem(ship, "hull boxes", ship.damage, own_empire.get_design(ship).hull_price)
        for ship in ships
        if ship.damage
    ]
    rearm_items = [
        LineItem(ship, consumable.kind, ship.spent[consumable.kind], consumable.unit_cost)
        for ship in ships
        for consumable in own_empire.get_design(ship).consumables
        if consumable.kind in ship.spent
    ]
    cargo_items = [
        LineItem(ship, "points", own_empire.get_cargo_capacity(ship), 1)
        for ship in ships
        if own_empire.get_cargo_capacity(ship)
    ]
    buttons = []
    for label, line_items, create_order in (
        ("Repair", repair_items, _build_repair_order),
        ("Rearm", rearm_items, _build_rearm_order),
        ("Cargo", cargo_items, _build_cargo_order),
    ):
        dialog = _StoresDialog(panel_state, fleet, label, line_items, create_order)
        buttons.append(
            Button(
                label,
                partial(panel_state.host.open_dialog, dialog),
                panel_state.get_validation_error(dialog.build_minimal_order()),
            )
        )
    return buttons


class _StoresDialog(Dialog):
    """Asks for a quantity of each of `line_items`, and submits the order that `create_order` builds."""

    width = 600

    def __init__(
        self,
        panel_state: PlayerPanelState,
        fleet: Fleet,
        verb: str,
        line_items: list[LineItem],
        create_order: Callable[[Fleet, ItemQuantities], StoresOrder],
    ) -> None:
        super().__init__()
        self._panel_state = panel_state
        self._fleet = fleet
        self._line_items = line_items
        self._create_order = create_order
        self.title = f"{verb}: {fleet.name}"
        self._is_cargo = create_order is _build_cargo_order
        self.initial_focus = self._format_field_name(line_items[0]) if line_items else ""
        self._available_funds = get_available_funds(
            panel_state.view, get_fleet_if_unsupplied(panel_state.view, fleet)
        )
        self._quantities = (
            [item.ship.cargo for item in line_items]
            if self._is_cargo
            else self._compute_affordable_quantities()
        )

    @staticmethod
    def _format_field_name(item: LineItem) -> str:
        return f"{item.ship.name} {item.kind}"

    def _compute_affordable_quantities(self) -> list[int]:
        remaining_funds = self._available_funds
        if self._is_cargo:
            remaining_funds += sum(item.ship.cargo for item in self._line_items)
        quantities = []
        for item in self._line_items:
            if item.ship.arrears and not self._is_cargo:
                quantity = 0
            elif item.unit_cost:
                quantity = min(item.max_quantity, remaining_funds // item.unit_cost)
            else:
                quantity = item.max_quantity
            quantities.append(quantity)
            remaining_funds -= quantity * item.unit_cost
        return quantities

    def build_minimal_order(self) -> StoresOrder:
        """Return the cheapest possible order. If it is invalid, the dialog's button is disabled."""
        cheapest_items = sorted(self._line_items, key=lambda item: (bool(item.ship.arrears), item.unit_cost))[
            :1
        ]
        return self._create_order(
            self._fleet, [(item, item.ship.cargo if self._is_cargo else 1) for item in cheapest_items]
        )

    def _build_order(self) -> StoresOrder:
        return self._create_order(self._fleet, list(zip(self._line_items, self._quantities, strict=True)))

    def paint_body(self, column: Column) -> None:
        for index, item in enumerate(self._line_items):
            price_text = "" if self._is_cargo else f" at {item.unit_cost} each"
            rect = column.add_labeled_row(
                f"{item.ship.name}: up to {item.max_quantity:,} {item.kind}{price_text}", 120
            )
            on_change = partial(self._quantities.__setitem__, index)
            controls.paint_number_field(
                column.ui,
                rect,
                self._format_field_name(item),
                self._quantities[index],
                on_change,
                0,
                item.max_quantity,
                5 if self._is_cargo else 1,
            )

    def get_status_text(self) -> str:
        price = self._build_order().compute_price(self._panel_state.own_empire)
        funds_source = (
            "its holds" if get_fleet_if_unsupplied(self._panel_state.view, self._fleet) else "the treasury"
        )
        return (
            f"{'Returns' if price < 0 else 'Costs'} {abs(price):,}, "
            f"leaving {self._available_funds - price:,} in {funds_source}."
        )

    def get_buttons(self) -> list[Button]:
        confirm_button = self._panel_state.build_order_button("Confirm", self._build_order())
        return [
            Button("None", lambda: setattr(self, "_quantities", [0] * len(self._line_items))),
            Button("Most", lambda: setattr(self, "_quantities", self._compute_affordable_quantities())),
            confirm_button._replace(action=self.wrap_with_close(confirm_button.action), kind="primary"),
        ]
