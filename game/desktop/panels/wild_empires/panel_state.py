"""The view and selection that one player's panels share."""

from collections.abc import Iterable
from functools import partial

from pygame import Rect

from game.campaign.orders import get_validation_error
from game.desktop.game_screen.panels import PanelHost
from game.desktop.widgets import controls
from game.desktop.widgets.canvas import Tooltip
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.commands import Order
from game.rulesets.wild_empires.empire import Empire, Ship
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView


class PlayerPanelState:
    """A player's view, selected sector, checked ships and unsubmitted input values."""

    def __init__(self, host: PanelHost, view: SeatView) -> None:
        self.host, self.view = host, view
        # The selected sector, and the checked ships in it.
        self.selected_hex: HexIndex | None = None
        self.checked_ship_ids: set[int] = set()
        # Edited number field values, kept until the view or the selection changes.
        self.input_values: dict[object, int] = {}

    def update_view(self, view: SeatView) -> None:
        """Adopt `view`, discard the input values, and uncheck ships that have left the selected sector."""
        self.view = view
        self.input_values = {}
        self.checked_ship_ids &= {ship.id for ship in self.sector_ships}

    @property
    def own_empire(self) -> Empire:
        return self.view.own_empire

    @property
    def sector_ships(self) -> list[Ship]:
        """The player's ships in the selected sector."""
        return [] if self.selected_hex is None else self.own_empire.list_ships_at(self.selected_hex)

    @property
    def selected_ships(self) -> list[Ship]:
        """The checked ships, or all of `sector_ships` if none is checked."""
        return [
            ship
            for ship in self.sector_ships
            if not self.checked_ship_ids or ship.id in self.checked_ship_ids
        ]

    @property
    def movable_ships(self) -> list[Ship]:
        """The ships that a map click would move. Ships without FTL are excluded unless checked."""
        if self.get_validation_error(Order()) or self.view.step is not Step.ORDERS:
            return []
        return [
            ship
            for ship in self.selected_ships
            if self.checked_ship_ids or self.own_empire.get_design(ship).ftl
        ]

    def list_idle_hexes(self) -> list[HexIndex]:
        """Return the sectors that have no assault plan and an FTL ship without a route."""
        return [
            hex_index
            for hex_index, ships in self.own_empire.group_ships_by_hex().items()
            if hex_index not in self.own_empire.plans
            and any(self.own_empire.get_design(ship).ftl and not ship.route for ship in ships)
        ]

    def select_hex(self, hex_index: HexIndex | None) -> None:
        """Select `hex_index`, or no sector if it is None, and show the Forces tab."""
        self.selected_hex = hex_index
        self.checked_ship_ids = set()
        self.input_values = {}
        self.host.show_tab("Forces")

    def select_and_focus_hex(self, hex_index: HexIndex) -> None:
        """Select `hex_index` and focus the map on it."""
        self.select_hex(hex_index)
        self.host.focus_hex(hex_index)

    def get_validation_error(self, order: Order) -> str:
        """Return the error message that rejects `order`, or "" if it is valid."""
        return get_validation_error(self.view, order)

    def build_order_button(self, label: str, order: Order, tooltip: Tooltip = "") -> Button:
        """Return a button that submits `order`, disabled with the validation error if it is invalid."""
        return Button(
            label, partial(self.host.submit_command, order), self.get_validation_error(order), tooltip
        )

    def paint_amount_field(
        self, column: Column, rect: Rect, name: str, default_value: int, max_value: int, step: int = 50
    ) -> int:
        """Paint a number field and return its value, which is `default_value` until edited."""
        key = name, self.selected_hex
        value = self.input_values.get(key, default_value)
        on_change = partial(self.input_values.__setitem__, key)
        controls.paint_number_field(column.ui, rect, name, value, on_change, 0, max(0, max_value), step)
        return value


def get_ship_ids(ships: Iterable[Ship]) -> tuple[int, ...]:
    """Return the IDs of `ships` as the tuple that orders take."""
    return tuple(ship.id for ship in ships)
