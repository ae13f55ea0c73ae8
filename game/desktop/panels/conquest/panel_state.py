"""The state that one player's panels share: the view and the selection."""

from functools import partial

from game.campaign.orders import get_validation_error
from game.desktop.game_screen.panels import PanelHost
from game.desktop.widgets.canvas import Tooltip
from game.desktop.widgets.controls import Button
from game.maps.hexes import HexIndex
from game.rulesets.conquest import movement
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import Empire, Fleet, Site
from game.rulesets.conquest.rule_data import Units
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView


class PlayerPanelState:
    """A player's view, selection and unsubmitted input."""

    def __init__(self, host: PanelHost, view: SeatView) -> None:
        self.host = host
        self.view = view
        # The inspected hex, and the fleet and units there that the next click on a star sends.
        self.hex_index: HexIndex | None = None
        self.selected_fleet: Fleet | None = None
        self.selected_units: Units = {}
        self.settles = True
        self.selected_site: Site | None = None
        self.selected_technology = ""
        # Unsubmitted number field values and computed results. Both are cleared when the view changes.
        self.draft_amounts: dict[object, int] = {}
        self.result_cache: dict[object, object] = {}

    def update_view(self, view: SeatView) -> None:
        """Adopt `view` and clear drafts and caches. A fleet still at `hex_index` stays selected."""
        self.view = view
        self.draft_amounts = {}
        self.result_cache = {}
        old_fleet = self.selected_fleet
        matching_fleets = (
            fleet
            for fleet in view.own_empire.fleets
            if old_fleet and fleet.id == old_fleet.id and fleet.hex_index == self.hex_index
        )
        self.select_fleet(next(matching_fleets, None))

    @property
    def own_empire(self) -> Empire:
        return self.view.own_empire

    @property
    def selected_detachment(self) -> Fleet | None:
        """The selected units as a temporary fleet, or None if they cannot be sent now."""
        fleet = self.selected_fleet
        if (
            not fleet
            or self.view.step is not Step.MOVE
            or self.get_validation_error(Order())
            or not any(self.selected_units.values())
        ):
            return None
        return (
            movement.build_detachment(fleet, self.selected_units)
            if movement.can_take_orders(self.view, fleet)
            else None
        )

    def list_idle_fleets(self) -> list[Fleet]:
        """Return the fleets that have no orders and can move without being carried."""
        units = self.view.parts.units
        return [
            fleet
            for fleet in self.own_empire.fleets
            if not (fleet.route or fleet.explores or fleet.parked)
            and any(units[kind].carries >= 0 for kind in fleet.units)
        ]

    def select_fleet(self, fleet: Fleet | None) -> None:
        """Select `fleet` with all its units, or clear the fleet selection if None."""
        self.selected_fleet = fleet
        self.selected_units = dict(fleet.units) if fleet else {}

    def select_hex(self, hex_index: HexIndex | None, fleet: Fleet | None = None) -> None:
        """Show `hex_index` in the Fleets tab, and select `fleet` or else an idle or parked fleet there."""
        self.hex_index = hex_index
        self.draft_amounts = {}
        parked_fleets = [candidate for candidate in self.own_empire.fleets if candidate.parked]
        if not fleet:
            candidates = [*self.list_idle_fleets(), *parked_fleets]
            fleet = next((candidate for candidate in candidates if candidate.hex_index == hex_index), None)
        self.select_fleet(fleet)
        self.host.show_tab("Fleets")

    def select_and_focus_hex(self, hex_index: HexIndex, fleet: Fleet | None = None) -> None:
        """Call `select_hex`, and bring `hex_index` into view on the map."""
        self.select_hex(hex_index, fleet)
        self.host.focus_hex(hex_index)

    def open_colony(self, site: Site | None) -> None:
        """Show the colony at `site` in the Colonies tab, or the list of colonies if None."""
        self.selected_site = site
        self.draft_amounts = {}
        self.host.show_tab("Colonies")

    def get_validation_error(self, order: Order) -> str:
        """Return the reason why `order` is invalid, or an empty string."""
        return get_validation_error(self.view, order)

    def build_order_button(self, label: str, order: Order, tooltip: Tooltip = "") -> Button:
        """Return a button that submits `order`, disabled with the validation error if it is invalid."""
        return Button(
            label, partial(self.host.submit_command, order), self.get_validation_error(order), tooltip
        )
