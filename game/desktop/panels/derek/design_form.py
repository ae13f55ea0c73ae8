"""The dialogs for a new design and for a refit."""

from functools import partial
from typing import Any, get_args

from msgspec.structs import replace
from pygame import Rect

from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.rulesets.derek.catalog import AddDesign
from game.rulesets.derek.empire import Ship
from game.rulesets.derek.state import Phase
from game.rulesets.derek.yards import OrderRefit, count_build_phases, get_refit_allowance
from game.ships.designs import (
    DEFAULT_CONSUMABLE_PRICES,
    Consumable,
    Design,
    Sensors,
    SizeClass,
    Style,
    Weapon,
)
from game.text import format_count

_MAX_CONSUMABLE_KINDS = 6


class _DesignForm(Dialog):
    """A dialog that edits the fields of `design`."""

    width = 900

    def __init__(self, panel_state: PlayerPanelState, design: Design) -> None:
        super().__init__()
        self.panel_state = panel_state
        self.design = design

    def set_design_field(self, field_name: str, value: Any) -> None:
        """Replace the design with a copy whose attribute `field_name` is `value`."""
        self.design = replace(self.design, **{field_name: value})

    def paint_number_field(self, column: Column, label: str, field_name: str, min_value: int = 0) -> None:
        """Paint a labeled row that edits the design's integer attribute `field_name`."""
        value = getattr(self.design, field_name)
        controls.paint_number_field(
            column.ui,
            column.add_labeled_row(label, 130),
            label,
            value,
            partial(self.set_design_field, field_name),
            min_value,
        )

    def paint_price_fields(self, column: Column) -> None:
        """Paint the fields that differ between a new design and a refit."""

    def paint_body(self, column: Column) -> None:
        left_column, right_column = (
            Column(column.ui, rect)
            for rect in controls.split_rect(Rect(column.x, column.y, column.width, 2000), 2, 32)
        )
        self.paint_price_fields(left_column)
        self.paint_number_field(left_column, "Hull boxes", "hull", 1)
        self.paint_number_field(left_column, "Cargo boxes", "cargo")
        self._paint_consumables(left_column)
        self._paint_systems(right_column)
        column.y = max(left_column.y, right_column.y)

    def _set_consumable_field(self, index: int, field_name: str, value: Any) -> None:
        """Set `field_name` of the consumable at `index`, or remove it if `field_name` is empty."""
        consumables = list(self.design.consumables)
        if field_name:
            consumables[index] = replace(consumables[index], **{field_name: value})
        else:
            # A slice, so that an index that is already out of range is ignored.
            del consumables[index : index + 1]
        self.set_design_field("consumables", tuple(consumables))

    def _add_consumable(self) -> None:
        existing_kinds = {consumable.kind for consumable in self.design.consumables}
        kind, price = next(
            (
                (kind, price)
                for kind, price in DEFAULT_CONSUMABLE_PRICES.items()
                if kind not in existing_kinds
            ),
            ("", 1),
        )
        self.set_design_field("consumables", (*self.design.consumables, Consumable(kind, 6, price)))

    def _paint_consumables(self, column: Column) -> None:
        ui = column.ui
        consumables = self.design.consumables
        column.add_heading("Consumables", "number, then price each" if consumables else "")
        for (index, consumable), rect in column.iter_visible_rows(enumerate(consumables), 30):
            name = f"Consumable {index + 1}"
            on_change = partial(self._set_consumable_field, index)
            controls.paint_text_field(
                ui, rect.move_to(w=rect.w - 230), name, consumable.kind, partial(on_change, "kind")
            )
            controls.paint_number_field(
                ui,
                Rect(rect.right - 224, rect.y, 96, 30),
                f"{name} number",
                consumable.count,
                partial(on_change, "count"),
                1,
            )
            controls.paint_number_field(
                ui,
                Rect(rect.right - 122, rect.y, 92, 30),
                f"{name} price",
                consumable.unit_cost,
                partial(on_change, "unit_cost"),
            )
            controls.paint_icon_button(
                ui,
                Rect(rect.right - 26, rect.y + 2, 26, 26),
                "close",
                Button(f"Remove {name}", partial(on_change, "", None)),
            )
        limit_error = (
            f"The form takes {_MAX_CONSUMABLE_KINDS} kinds."
            if len(consumables) >= _MAX_CONSUMABLE_KINDS
            else ""
        )
        column.add_buttons([Button("Add a consumable", self._add_consumable, limit_error)], 30)

    def _paint_systems(self, column: Column) -> None:
        ui = column.ui
        design = self.design
        toggle_labels = {"ftl": "FTL drive", "armed": "Armed", "ecm": "ECM"}
        if self.panel_state.view.options.forward_bases:
            toggle_labels["base"] = "Base"
        for rect, (field_name, label) in zip(
            controls.split_rect(column.allocate_row(30), len(toggle_labels)),
            toggle_labels.items(),
            strict=True,
        ):
            controls.paint_toggle(
                ui, rect, label, getattr(design, field_name), partial(self.set_design_field, field_name)
            )
        weasel_labels: dict[Any, str] = {
            None: "None",
            **{size: size.label.split()[-1].capitalize() for size in SizeClass},
        }
        weasel_labels[SizeClass.VERY_LARGE] = "V. large"
        for title, field_name, labels in (
            ("Sensors", "sensors", {choice: choice.capitalize() for choice in get_args(Sensors)}),
            ("Weasel: scans as", "weasel", weasel_labels),
            ("Main weapon", "weapon", {choice: choice.capitalize() for choice in get_args(Weapon)}),
            ("Hull style", "style", {choice: choice.capitalize() for choice in get_args(Style)}),
        ):
            if design.armed or field_name not in ("weapon", "style"):
                column.add_heading(title)
                controls.paint_radio_group(
                    ui,
                    column.allocate_row(28),
                    title,
                    labels,
                    getattr(design, field_name),
                    partial(self.set_design_field, field_name),
                )

    def build_confirm_buttons(self, button: Button) -> list[Button]:
        """Return the dialog's buttons: `button`, made primary and closing the dialog."""
        return [button._replace(action=self.wrap_with_close(button.action), kind="primary")]


class NewDesignDialog(_DesignForm):
    """Adds a design to the player's catalog."""

    title = "New design"
    initial_focus = "Name"

    def __init__(self, panel_state: PlayerPanelState) -> None:
        super().__init__(panel_state, Design("", mass=30, cost=100, hull=9))

    def paint_price_fields(self, column: Column) -> None:
        controls.paint_text_field(
            column.ui,
            column.add_labeled_row("Name", 260),
            "Name",
            self.design.name,
            partial(self.set_design_field, "name"),
        )
        self.paint_number_field(column, "Mass", "mass", 1)
        self.paint_number_field(column, "Cost in points", "cost", 1)
        self.paint_number_field(column, "Price to repair a hull box", "hull_price")

    def get_status_text(self) -> str:
        view = self.panel_state.view
        build_time_text = format_count(count_build_phases(self.design.mass, view.options), "economic phase")
        announcement_note = (
            ""
            if view.phase is Phase.SET_UP
            else " Its figures will be announced to all, so the table can check its price."
        )
        return f"{self.design.size_class.label}, built in {build_time_text}.{announcement_note}"

    def get_buttons(self) -> list[Button]:
        return self.build_confirm_buttons(
            self.panel_state.build_order_button("Add design", AddDesign(self.design))
        )


class RefitDialog(_DesignForm):
    """Orders a refit of `ship`, priced by the points that the player enters."""

    initial_focus = "Points added"

    def __init__(self, panel_state: PlayerPanelState, ship: Ship) -> None:
        super().__init__(panel_state, panel_state.own_empire.get_design(ship))
        self.title = f"Refit {ship.name}"
        self._ship = ship
        self._points_by_label = {"Points added": 0, "Points removed": 0}

    def paint_price_fields(self, column: Column) -> None:
        max_points = get_refit_allowance(self._ship)
        column.add_note(
            "Price the change by your ship-building rules: "
            f"up to {max_points:,} points added or removed. Mass stays {self.design.mass}."
        )
        for label, points in self._points_by_label.items():
            on_change = partial(self._points_by_label.__setitem__, label)
            controls.paint_number_field(
                column.ui, column.add_labeled_row(label, 130), label, points, on_change, 0, max_points
            )

    def _build_order(self) -> OrderRefit:
        return OrderRefit(
            self._ship.id,
            self.design,
            self._points_by_label["Points added"],
            self._points_by_label["Points removed"],
        )

    def get_status_text(self) -> str:
        order = self._build_order()
        return (
            f"Costs {order.added:,}. The ship cannot move until it "
            f"is done, on turn {order.compute_due_turn(self.panel_state.view)}."
        )

    def get_buttons(self) -> list[Button]:
        return self.build_confirm_buttons(
            self.panel_state.build_order_button("Begin refit", self._build_order())
        )
