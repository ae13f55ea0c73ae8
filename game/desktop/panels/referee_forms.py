"""The referee's forms that are the same in several campaigns. Each is given its ruleset's edit class."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from game.campaign.name_resolution import resolve_name
from game.campaign.views import BaseView
from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.form import Edit, Form, build_form_button
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.maps.hexes import HexIndex
from game.match.seats import DEFAULT_EMPIRE_NAMES
from game.text import format_list


class HexChoices(NamedTuple):
    """The hexes whose names a text field accepts, and the lowercase `noun` for one, such as "system"."""

    noun: str
    hex_indexes: Iterable[HexIndex]

    def parse_name(self, view: BaseView, text: str) -> HexIndex:
        """Return the hex that `text` names. Raise `UserError` unless exactly one hex matches."""
        candidates = ((view.get_hex_name(hex_index), hex_index) for hex_index in self.hex_indexes)
        return resolve_name(text, candidates, self.noun)


class _NamedShip(Protocol):
    id: int
    name: str


class TreasuryForm(Form[BaseView]):
    """Sets the treasury of `seat` with `create_edit(seat, points)`."""

    initial_focus = "Treasury"

    def __init__(
        self, host: PanelHost, view: BaseView, seat: int, create_edit: Callable[[int, int], Edit]
    ) -> None:
        super().__init__(host, view, f"Treasury of {view.names[seat]}", points=view.empires[seat].treasury)
        self._seat = seat
        self._create_edit = create_edit

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Treasury", "points", step=10)

    def build_edit(self) -> Edit:
        return self._create_edit(self._seat, self.values["points"])


class TransferPointsForm(Form[BaseView]):
    """Transfers points from `seat` with `create_edit(source_seat, target_seat, points)`."""

    initial_focus = "Points"
    submit_label = "Transfer"

    def __init__(
        self, host: PanelHost, view: BaseView, seat: int, create_edit: Callable[[int, int, int], Edit]
    ) -> None:
        super().__init__(host, view, f"Points from {view.names[seat]}", points=0)
        self._seat = seat
        self._create_edit = create_edit
        self._target_names = {key: name for key, name in self.build_seat_choices().items() if key != seat}
        self.values["target_seat"] = next(iter(self._target_names), seat)

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Points", "points", 0, self.view.empires[self._seat].treasury, 10)
        self.paint_choice_field(column, "To", "target_seat", self._target_names)

    def build_edit(self) -> Edit:
        return self._create_edit(self._seat, self.values["target_seat"], self.values["points"])


class AddShipsForm(Form[Any]):
    """Adds ships at `hex_index` with `create_edit(seat, hex_index, design_key, ship_count)`.

    `get_design_keys` returns the catalog of an empire. The default empire is the owner of `hex_index`.
    """

    submit_label = "Add"

    def __init__(
        self,
        host: PanelHost,
        view: Any,
        hex_index: HexIndex,
        get_design_keys: Callable[[Any], Sequence[int]],
        create_edit: Callable[[int, HexIndex, int, int], Edit],
    ) -> None:
        super().__init__(host, view, f"New ships at {view.get_hex_name(hex_index)}", ship_count=1)
        self._hex_index = hex_index
        self._get_design_keys = get_design_keys
        self._create_edit = create_edit
        seat = view.owners.get(hex_index, next(iter(self.build_seat_choices())))
        self.values |= {"seat": seat, "design": get_design_keys(view.empires[seat])[0]}

    def paint_body(self, column: Column) -> None:
        self.paint_choice_field(column, "Empire", "seat", self.build_seat_choices())
        empire = self.view.empires[self.values["seat"]]
        design_names = {key: empire.designs[key].name for key in self._get_design_keys(empire)}
        self.paint_choice_field(column, "Design", "design", design_names)
        self.paint_number_field(column, "Number", "ship_count", 1, 999)

    def build_edit(self) -> Edit:
        values = self.values
        return self._create_edit(values["seat"], self._hex_index, values["design"], values["ship_count"])


class BaseTransferShipsForm[View: BaseView](Form[View]):
    """Chooses a new hex and owner for `ships`, which belong to `seat` and are at `hex_index`."""

    submit_label = "Transfer"

    def __init__(
        self, host: PanelHost, view: View, seat: int, ships: Sequence[_NamedShip], hex_index: HexIndex
    ) -> None:
        title = f"Move or give {format_list((ship.name for ship in ships), 3)}"
        super().__init__(host, view, title, seat=seat, destination=view.get_hex_name(hex_index))
        self.source_seat = seat
        self.ship_ids = tuple(ship.id for ship in ships)

    @abstractmethod
    def get_hex_choices(self) -> HexChoices:
        """Return the hexes that may be named as the destination."""

    def parse_destination(self) -> HexIndex:
        """Return the typed destination. Raise `UserError` unless it names exactly one hex."""
        return self.get_hex_choices().parse_name(self.view, self.values["destination"])

    def paint_body(self, column: Column) -> None:
        self.paint_text_field(column, self.get_hex_choices().noun.capitalize(), "destination")
        self.paint_choice_field(column, "Empire", "seat", self.build_seat_choices())


class BaseAddEmpireForm[View: BaseView](Form[View]):
    """Chooses the name, home and budget of a late joiner. The subclass's `build_edit` reads `values`."""

    initial_focus = "Name"
    submit_label = "Add"

    def __init__(self, host: PanelHost, view: View, default_home: HexIndex | None, budget: int) -> None:
        name = next((name for name in DEFAULT_EMPIRE_NAMES if name not in view.names), "")
        home_name = "" if default_home is None else view.get_hex_name(default_home)
        super().__init__(host, view, "A late joiner", name=name, home=home_name, budget=budget)

    @abstractmethod
    def get_hex_choices(self) -> HexChoices:
        """Return the hexes that may be named as the home."""

    def parse_home(self) -> HexIndex:
        """Return the typed home. Raise `UserError` unless it names exactly one hex."""
        return self.get_hex_choices().parse_name(self.view, self.values["home"])

    def paint_body(self, column: Column) -> None:
        self.paint_text_field(column, "Name", "name")
        self.paint_text_field(column, f"Home {self.get_hex_choices().noun}", "home")
        self.paint_number_field(column, "Budget", "budget", step=100)


def select_default_home(
    vacant_hexes: Sequence[HexIndex], inspected_hex: HexIndex | None, jump_counts: dict[HexIndex, int]
) -> HexIndex | None:
    """Return `inspected_hex` if it is in `vacant_hexes`, or else the one with the highest `jump_counts`."""
    if inspected_hex in vacant_hexes:
        return inspected_hex
    return max(vacant_hexes, key=lambda hex_index: jump_counts.get(hex_index, -1), default=None)


def build_treasury_buttons(
    host: PanelHost,
    view: BaseView,
    seat: int,
    create_treasury_edit: Callable[[int, int], Edit],
    create_transfer_edit: Callable[[int, int, int], Edit],
) -> list[Button]:
    """Return the buttons that open `TreasuryForm` and `TransferPointsForm` for `seat`."""
    return [
        build_form_button(host, view, "Treasury…", TreasuryForm, seat, create_treasury_edit),
        build_form_button(host, view, "Give points…", TransferPointsForm, seat, create_transfer_edit),
    ]
