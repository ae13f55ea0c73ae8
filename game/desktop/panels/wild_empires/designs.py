"""Controls for listing designs, and for adding them from a form, a ship list or the library."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from pygame import Rect

from game.campaign.orders import get_validation_error, validate_order
from game.desktop.panels.wild_empires.panel_state import PlayerPanelState
from game.desktop.scenes.ship_lists import LibraryDialog, ShipListPreviewDialog
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.rulesets.wild_empires.catalog import AddDesigns, assign_unique_design_names
from game.rulesets.wild_empires.commands import Batch, Order
from game.rulesets.wild_empires.empire import count_hull_boxes
from game.rulesets.wild_empires.setup import BuyFleet
from game.rulesets.wild_empires.state import Step
from game.ships.designs import Design
from game.ships.lists.defaults import build_consumables, estimate_hull
from game.ships.roster import Roster

_FIELDS_BY_LABEL = {
    "CRAT": "cost",
    "Hull boxes": "hull",
    "Armour": "armour",
    "Troop spaces": "troops",
    "Hospital spaces": "hospitals",
}


class _NewDesignDialog(Dialog):
    title = "New design"
    initial_focus = "Name"

    def __init__(self, panel_state: PlayerPanelState) -> None:
        super().__init__()
        self._panel_state = panel_state
        self._design = Design("", 0, 250, 0)
        self._fighter_count = 0

    def _set_field(self, field_name: str, value: object) -> None:
        self._design = replace(self._design, **{field_name: value})

    def paint_body(self, column: Column) -> None:
        ui, design = column.ui, self._design
        controls.paint_text_field(
            ui, column.add_labeled_row("Name", 260), "Name", design.name, partial(self._set_field, "name")
        )
        for label, field_name in _FIELDS_BY_LABEL.items():
            zero_label = f"usual, {estimate_hull(0, design.cost)}" if field_name == "hull" else ""
            controls.paint_number_field(
                ui,
                column.add_labeled_row(label, 140),
                label,
                getattr(design, field_name),
                partial(self._set_field, field_name),
                zero_label=zero_label,
            )
        controls.paint_number_field(
            ui,
            column.add_labeled_row("Fighters", 140),
            "Fighters",
            self._fighter_count,
            partial(setattr, self, "_fighter_count"),
        )
        for rect, (field_name, label) in zip(
            controls.split_rect(column.allocate_row(30), 2),
            {"ftl": "FTL drive", "armed": "Armed"}.items(),
            strict=True,
        ):
            controls.paint_toggle(
                ui, rect, label, getattr(design, field_name), partial(self._set_field, field_name)
            )

    def get_status_text(self) -> str:
        return "" if self._panel_state.view.step is Step.SET_UP else "Its figures will be announced to all."

    def get_buttons(self) -> list[Button]:
        design = self._design
        design = replace(
            design,
            hull=design.hull or estimate_hull(0, design.cost),
            consumables=build_consumables({"fighters": self._fighter_count}),
        )
        button = self._panel_state.build_order_button("Add design", AddDesigns((design,)))
        return [button._replace(action=self.wrap_with_close(button.action), kind="primary")]


def _build_roster_buttons(panel_state: PlayerPanelState, roster: Roster) -> list[Button]:
    """Return the buttons that add the designs of `roster` and, at set-up, also buy its ships."""
    add_order = AddDesigns(tuple(entry.design for entry in roster))
    if panel_state.view.step is not Step.SET_UP:
        return [
            panel_state.build_order_button("Add, and announce to all", add_order)._replace(kind="primary")
        ]
    add_button = panel_state.build_order_button("Add the designs", add_order)
    if not any(entry.quantity for entry in roster):
        return [add_button._replace(kind="primary")]
    trial_view = panel_state.view.copy_for_planning()
    orders: list[Order] = [] if add_button.error_message else [add_order]
    add_order.apply_command(trial_view)
    keys_by_design = {trial_view.own_empire.designs[key]: key for key in trial_view.own_empire.catalogue}
    entries = assign_unique_design_names(trial_view.own_empire, roster)
    orders.append(BuyFleet({keys_by_design[entry.design]: entry.quantity for entry in entries}))
    submit_orders = partial(panel_state.host.submit_command, Batch(tuple(orders)))
    return [
        add_button,
        Button(
            "Start with this fleet",
            submit_orders,
            get_validation_error(trial_view, orders[-1]),
            kind="primary",
        ),
    ]


def import_designs(panel_state: PlayerPanelState, path: Path | None = None) -> None:
    """Open the preview of the ship list at `path`, or the library if `path` is None.

    Raise `UserError` if the player cannot give orders now.
    """
    validate_order(panel_state.view, Order())
    picker_context = panel_state.host.build_ship_picker_context()._replace(
        build_accept_buttons=partial(_build_roster_buttons, panel_state)
    )
    panel_state.host.open_dialog(
        ShipListPreviewDialog(picker_context, path) if path else LibraryDialog(picker_context)
    )


def build_design_buttons(panel_state: PlayerPanelState) -> list[Button]:
    """Return the buttons that create and import designs."""
    error_message = panel_state.get_validation_error(Order())
    return [
        Button(
            "New design", lambda: panel_state.host.open_dialog(_NewDesignDialog(panel_state)), error_message
        ),
        Button(
            "Import…",
            partial(import_designs, panel_state),
            error_message,
            "Designs from a ship list or the library",
        ),
    ]


def paint_design_rows(
    panel_state: PlayerPanelState, column: Column, right_padding: int
) -> Iterator[tuple[int, Design, Rect]]:
    """Paint a card for each visible design, cheapest first, and yield its key, design and rectangle.

    The caller paints its controls in the `right_padding` at the right of each card.
    """
    own_empire = panel_state.own_empire
    for key, rect in column.iter_visible_rows(
        sorted(own_empire.catalogue, key=lambda key: own_empire.designs[key].cost), 46, 4
    ):
        design = own_empire.designs[key]
        controls.paint_card(
            column.ui, rect, design.name, None, f"{design.role or design.name}: {design.stats_text}."
        )
        if design.troops:
            capability_text = f"{design.troops:,} troops"
        else:
            capability_text = design.role if design.ftl else "no FTL"
        details = f"{design.cost:,} points", f"hull {count_hull_boxes(design)}", capability_text
        controls.paint_title_and_detail(
            column.ui, rect, design.name, " · ".join(filter(None, details)), 12, right_padding
        )
        yield key, design, rect
