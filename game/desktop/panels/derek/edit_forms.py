"""The referee's forms. Each builds one edit, whose validation error disables the submit button."""

from functools import partial

from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.form import Form
from game.desktop.panels.referee_forms import (
    BaseAddEmpireForm,
    BaseTransferShipsForm,
    HexChoices,
    select_default_home,
)
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.maps.hexes import HexIndex
from game.rulesets.derek import edits, match_edits, ship_edits
from game.rulesets.derek.edits import Edit
from game.rulesets.derek.empire import Build, Empire, Ship
from game.rulesets.derek.view import View
from game.rulesets.derek.yards import compute_due_turn, count_build_phases


class OwnerForm(Form[View]):
    """Sets or clears the owner of the system at `hex_index`."""

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex) -> None:
        super().__init__(
            host,
            view,
            f"Owner of {view.get_hex_name(hex_index)}",
            hex_index=hex_index,
            seat=view.owners.get(hex_index),
        )

    def paint_body(self, column: Column) -> None:
        self.paint_choice_field(column, "Owner", "seat", {None: "Nobody", **self.build_seat_choices()})
        column.add_note("Unfinished hulls go with it. Ships there may still take it at the end of the turn.")

    def build_edit(self) -> Edit:
        return edits.SetOwner(**self.values)


class YieldForm(Form[View]):
    """Sets the yield of the system at `hex_index`."""

    initial_focus = "Yield"

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex) -> None:
        super().__init__(
            host,
            view,
            f"Yield of {view.get_hex_name(hex_index)}",
            hex_index=hex_index,
            points=view.yields.get(hex_index, 0),
        )

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Yield", "points", step=10)

    def build_edit(self) -> Edit:
        return edits.SetYield(**self.values)


class AddBuildForm(Form[View]):
    """Adds a free build for the owner of the system at `hex_index`."""

    submit_label = "Lay down"

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex) -> None:
        empire = view.empires[view.owners[hex_index]]
        design_id = empire.catalog[0]
        due_turn = compute_due_turn(
            view.build_seat_view(empire), count_build_phases(empire.designs[design_id].mass, view.options)
        )
        super().__init__(
            host,
            view,
            f"A build at {view.get_hex_name(hex_index)}",
            hex_index=hex_index,
            design=design_id,
            due=due_turn,
        )

    def paint_body(self, column: Column) -> None:
        empire = self.view.empires[self.view.owners[self.values["hex_index"]]]
        design_names = {design_id: empire.designs[design_id].name for design_id in empire.catalog}
        self.paint_choice_field(column, "Design", "design", design_names)
        self.paint_number_field(column, "Due on turn", "due", self.view.turn + 1)
        column.add_note("It is free, and is launched in the first economic phase from that turn.")

    def build_edit(self) -> Edit:
        return edits.AddBuild(**self.values)


class BuildDueTurnForm(Form[View]):
    """Changes the due turn of `build`, or removes it without a refund."""

    initial_focus = "Due on turn"

    def __init__(self, host: PanelHost, view: View, empire: Empire, build: Build) -> None:
        title = f"{empire.designs[build.design].name}, building at {view.get_hex_name(build.hex_index)}"
        super().__init__(host, view, title, build=build.id, due=build.due)

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Due on turn", "due", self.view.turn + 1)
        column.add_buttons(
            [
                self.build_submit_button(
                    "Strike it off, with no refund", edits.ChangeBuild(self.values["build"], None)
                )
            ]
        )

    def build_edit(self) -> Edit:
        return edits.ChangeBuild(**self.values)


class TransferShipsForm(BaseTransferShipsForm[View]):
    """Moves ships to another system, or gives them to another empire."""

    def get_hex_choices(self) -> HexChoices:
        return HexChoices("system", self.view.named_hexes)

    def build_edit(self) -> Edit:
        return ship_edits.TransferShips(self.ship_ids, self.values["seat"], self.parse_destination())


class ShipConditionForm(Form[View]):
    """Sets the hull, consumables and cargo of `ship`, with buttons to transfer or remove it."""

    initial_focus = "Hull boxes"

    def __init__(self, host: PanelHost, view: View, empire: Empire, ship: Ship, hex_index: HexIndex) -> None:
        self._empire = empire
        self._ship = ship
        self._hex_index = hex_index
        self._design = empire.get_design(ship)
        super().__init__(
            host,
            view,
            f"{ship.name} ({self._design.name})",
            hull=empire.get_remaining_hull(ship),
            cargo=ship.cargo,
        )
        for consumable in self._design.consumables:
            self.values[f"left {consumable.kind}"] = consumable.count - ship.spent.get(consumable.kind, 0)

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Hull boxes", "hull", 1, self._design.hull)
        for consumable in self._design.consumables:
            self.paint_number_field(column, consumable.kind, f"left {consumable.kind}", 0, consumable.count)
        if cargo_capacity := self._empire.get_cargo_capacity(self._ship):
            self.paint_number_field(column, "Cargo", "cargo", 0, cargo_capacity, 5)
        transfer_form = TransferShipsForm(
            self.host, self.view, self._empire.seat, [self._ship], self._hex_index
        )
        remove_button = self.build_submit_button(
            "Remove it", ship_edits.RemoveShips((self._ship.id,))
        )._replace(kind="danger")
        column.add_buttons(
            [
                Button(
                    "Move or give it…", self.wrap_with_close(partial(self.host.open_dialog, transfer_form))
                ),
                remove_button,
            ]
        )

    def build_edit(self) -> Edit:
        remaining_counts = tuple(
            self.values[f"left {consumable.kind}"] for consumable in self._design.consumables
        )
        return ship_edits.SetCondition(
            self._ship.id, self.values["hull"], self.values["cargo"], remaining_counts
        )


class AddEmpireForm(BaseAddEmpireForm[View]):
    """Adds an empire, by default at `hex_index` or else at the free system farthest from any owned one."""

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex | None) -> None:
        free_systems = [
            star for star in view.starmap.systems if star not in view.owners and star not in view.presence
        ]
        home_hex = select_default_home(free_systems, hex_index, view.lanes.compute_jump_counts(view.owners))
        super().__init__(host, view, home_hex, view.options.budget)

    def get_hex_choices(self) -> HexChoices:
        return HexChoices("system", self.view.named_hexes)

    def paint_body(self, column: Column) -> None:
        super().paint_body(column)
        column.add_note(
            "It gets the suggested fleet for its budget, banks the rest, and plays from the next phase."
        )

    def build_edit(self) -> Edit:
        return match_edits.AddEmpire(self.values["name"], self.parse_home(), self.values["budget"])
