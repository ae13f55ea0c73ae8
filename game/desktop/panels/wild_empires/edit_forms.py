"""The referee's forms. Each builds one edit, whose validation error disables the submit button."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import batched

from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.form import (
    Form,
)
from game.desktop.panels.referee_forms import (
    BaseAddEmpireForm,
    BaseTransferShipsForm,
    HexChoices,
    select_default_home,
)
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.errors import UserError
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import edits, late_joiners, ship_edits
from game.rulesets.wild_empires.empire import Empire, Ship, count_hull_boxes, get_fighter_capacity
from game.rulesets.wild_empires.view import View
from game.text import format_list


def _get_sector_choices(view: View) -> HexChoices:
    return HexChoices("sector", view.sectors.adjacency)


class PlanetForm(Form[View]):
    """Sets the owner and troops of the planet at `hex_index`."""

    initial_focus = "Troops"

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex) -> None:
        super().__init__(
            host,
            view,
            view.get_hex_name(hex_index),
            hex_index=hex_index,
            owner=view.owners.get(hex_index),
            troops=view.get_garrison(hex_index),
        )

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Troops", "troops", step=50)
        self.paint_choice_field(column, "Owner", "owner", {None: "Neutral", **self.build_seat_choices()})

    def build_edit(self) -> edits.Edit:
        return edits.SetPlanet(**self.values)


class ShipForm(Form[View]):
    """Sets the hull, load, sector and owner of `ship`."""

    initial_focus = "Hull boxes left"

    def __init__(self, host: PanelHost, view: View, empire: Empire, ship: Ship) -> None:
        # The "hex_index" value is the sector's name, which `build_edit` resolves.
        super().__init__(
            host,
            view,
            ship.name,
            seat=empire.seat,
            ship=ship.id,
            owner=empire.seat,
            hex_index=view.get_hex_name(ship.hex_index),
            hull=empire.get_remaining_hull(ship),
            troops=ship.troops,
            fighters=ship.fighters,
        )
        self._design = empire.get_design(ship)

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Hull boxes left", "hull", 0, count_hull_boxes(self._design))
        column.add_note("With none left, it is removed.")
        self.paint_number_field(column, "Troops", "troops", 0, self._design.troops, 50)
        self.paint_number_field(column, "Fighters", "fighters", 0, get_fighter_capacity(self._design))
        self.paint_text_field(column, "Sector", "hex_index")
        self.paint_choice_field(column, "Owner", "owner", self.build_seat_choices())

    def build_edit(self) -> edits.Edit:
        hex_index = _get_sector_choices(self.view).parse_name(self.view, self.values["hex_index"])
        return ship_edits.SetShip(**self.values | {"hex_index": hex_index})


class TransferShipsForm(BaseTransferShipsForm[View]):
    """Moves, gives or removes the checked ships among those of `empire` at `hex_index`."""

    def __init__(self, host: PanelHost, view: View, empire: Empire, hex_index: HexIndex) -> None:
        self._ships = empire.list_ships_at(hex_index)
        super().__init__(host, view, empire.seat, self._ships, hex_index)
        self.title = f"Ships of {view.names[empire.seat]} at {view.get_hex_name(hex_index)}"
        self._empire = empire

    def get_hex_choices(self) -> HexChoices:
        return _get_sector_choices(self.view)

    def _set_checked(self, ships: Sequence[Ship], is_checked: bool) -> None:
        changed_ids = {ship.id for ship in ships}
        checked_ids = {*self.ship_ids, *changed_ids} if is_checked else set(self.ship_ids) - changed_ids
        self.ship_ids = tuple(ship.id for ship in self._ships if ship.id in checked_ids)

    def paint_body(self, column: Column) -> None:
        super().paint_body(column)
        column.add_heading("Ships", f"{len(self.ship_ids):,} of {len(self._ships):,}")
        checked_ids = set(self.ship_ids)
        are_all_checked = len(checked_ids) == len(self._ships)
        set_all_checked = partial(self._set_checked, self._ships)
        controls.paint_toggle(column.ui, column.allocate_row(24, 2), "All", are_all_checked, set_all_checked)
        for ships, row in column.iter_visible_rows(batched(self._ships, 3, strict=False), 24, 2):
            for ship, cell in zip(ships, controls.split_rect(row, 3), strict=False):
                label = f"{ship.name} ({self._empire.get_design(ship).name})"
                set_checked = partial(self._set_checked, [ship])
                controls.paint_toggle(column.ui, cell, label, ship.id in checked_ids, set_checked)

    def build_edit(self) -> edits.Edit:
        return ship_edits.TransferShips(
            self.source_seat, self.ship_ids, self.values["seat"], self.parse_destination()
        )

    def get_buttons(self) -> list[Button]:
        remove_edit = ship_edits.RemoveShips(self.source_seat, self.ship_ids)
        remove_button = self.build_submit_button("Remove them", remove_edit)._replace(kind="danger")
        return [remove_button, *super().get_buttons()]


class DesignsForm(Form[View]):
    """Lists the designs that `seat` added, and rejects the chosen one."""

    submit_label = "Turn down"

    def __init__(self, host: PanelHost, view: View, seat: int) -> None:
        self._designs = {
            key: view.empires[seat].designs[key] for key in edits.list_custom_designs(view, seat)
        }
        super().__init__(
            host, view, f"Designs added by {view.names[seat]}", seat=seat, design=[*self._designs][-1]
        )

    def paint_body(self, column: Column) -> None:
        design = self._designs[self.values["design"]]
        column.add_note(f"{design.name}: {design.stats_text}", theme.TEXT, theme.BODY)
        column.add_note("No more can be built once it is turned down. Ships already built remain.")
        self.paint_choice_field(
            column, "Design", "design", {key: design.name for key, design in self._designs.items()}
        )

    def build_edit(self) -> edits.Edit:
        return edits.RejectDesign(**self.values)


class AddEmpireForm(BaseAddEmpireForm[View]):
    """Adds an empire, by default at `hex_index` or else at the vacant planet farthest from any owned one."""

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex | None) -> None:
        jump_counts = view.sectors.compute_jump_counts(view.owners)
        home_hex = select_default_home(late_joiners.list_vacant_planets(view), hex_index, jump_counts)
        super().__init__(host, view, home_hex, view.options.budget)
        self.values["b_planet_count"] = late_joiners.STARTING_B_PLANET_COUNT

    def get_hex_choices(self) -> HexChoices:
        return HexChoices("planet", self.view.classes)

    def paint_body(self, column: Column) -> None:
        super().paint_body(column)
        self.paint_number_field(
            column, "B planets", "b_planet_count", 0, late_joiners.STARTING_B_PLANET_COUNT
        )
        column.add_note(
            "Its home becomes class A. It gets the suggested fleet for its budget, and banks the rest."
        )
        with suppress(UserError):  # the submit button shows the error
            edit = self.build_edit()
            planet_names = format_list(map(self.view.get_hex_name, (edit.home, *edit.b_planets)))
            column.add_note(f"It starts with {planet_names}.", theme.TEXT)

    def build_edit(self) -> late_joiners.AddEmpire:
        values = self.values
        home_hex = self.parse_home()
        b_planets = late_joiners.select_b_planets(self.view, home_hex, values["b_planet_count"])
        return late_joiners.AddEmpire(values["name"], home_hex, values["budget"], tuple(b_planets))
