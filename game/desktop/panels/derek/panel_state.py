"""The state that a player's panels share."""

from game.battle.odds import OddsEstimator
from game.campaign.orders import get_validation_error
from game.desktop.game_screen.panels import PanelHost
from game.desktop.widgets.canvas import Tooltip
from game.desktop.widgets.controls import Button
from game.maps.hexes import HexIndex
from game.rulesets.derek import supply
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Empire, Fleet, Ship
from game.rulesets.derek.forecast import TreasuryForecast, forecast_treasury
from game.rulesets.derek.movement import list_withdrawing_ships
from game.rulesets.derek.odds import estimate_battle_odds
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.ships.designs import Design


class PlayerPanelState:
    """One player's view and selection, with cached supply statuses, forecasts and battle odds."""

    def __init__(self, host: PanelHost, view: SeatView) -> None:
        self.host = host
        self.selected_fleet_id: int | None = None
        self.last_selected_fleet_id = 0
        self.checked_ship_ids: set[int] = set()
        self.selected_hex: HexIndex | None = None
        self.selected_yard: HexIndex | None = None
        # The ships marked to go unpaid; None until the player changes the suggestion.
        self.unpaid_ship_ids: set[int] | None = None
        # An instance lasts at most one phase, in which only the loss of a base changes a supply status.
        self._lanes = view.forecast_lanes
        self._supply_cache: dict[HexIndex, supply.SupplyStatus] = {}
        self.odds_by_hex: dict[HexIndex, OddsEstimator] = {}
        self.update_view(view)

    def update_view(self, view: SeatView) -> None:
        """Replace the view, and discard cached values and checked ships that no longer apply."""
        self.view = view
        if (lanes := view.forecast_lanes) is not self._lanes:
            self._lanes = lanes
            self._supply_cache = {}
        self.supply_lines = supply.get_supply_lines(view)
        self._forecast_cache: dict[Design | None, list[TreasuryForecast]] = {}
        new_odds_by_hex = {
            hex_index: estimate_battle_odds(view, hex_index)
            for hex_index in view.own_empire.scans
            if view.phase is Phase.DECLARATION
        }
        # Keep an existing estimator, with its completed trials, if its own ships are unchanged.
        self.odds_by_hex = {
            hex_index: self.odds_by_hex[hex_index]
            if hex_index in self.odds_by_hex and self.odds_by_hex[hex_index].own_ships == odds.own_ships
            else odds
            for hex_index, odds in new_odds_by_hex.items()
            if odds
        }
        self.checked_ship_ids &= (
            {ship.id for ship in self.selected_fleet.ships} if self.selected_fleet else set()
        )

    @property
    def own_empire(self) -> Empire:
        return self.view.own_empire

    @property
    def selected_fleet(self) -> Fleet | None:
        return next((fleet for fleet in self.own_empire.fleets if fleet.id == self.selected_fleet_id), None)

    def list_selected_ships(self, fleet: Fleet) -> list[Ship]:
        """Return the checked ships of `fleet`, or all of its ships if none is checked."""
        return [ship for ship in fleet.ships if not self.checked_ship_ids or ship.id in self.checked_ship_ids]

    def set_selection(self, fleet: Fleet | None, hex_index: HexIndex | None = None) -> None:
        """Select `fleet` or `hex_index`, uncheck all ships, and show the Fleets tab."""
        self.selected_fleet_id = fleet.id if fleet else None
        self.checked_ship_ids = set()
        self.selected_hex = hex_index
        self.last_selected_fleet_id = self.selected_fleet_id or self.last_selected_fleet_id
        self.host.show_tab("Fleets")

    def focus_fleet(self, fleet: Fleet) -> None:
        """Select `fleet` and bring it into view on the map."""
        self.set_selection(fleet)
        self.host.focus_hex(fleet.hex_index)

    def list_idle_fleets(self) -> list[Fleet]:
        """Return the fleets that have no route and at least one ship that can jump."""
        return [
            fleet
            for fleet in self.own_empire.fleets
            if not fleet.route and any(map(self.own_empire.can_jump, fleet.ships))
        ]

    def is_withdrawing(self, fleet: Fleet) -> bool:
        """Return whether any ship of `fleet` must withdraw."""
        return bool(list_withdrawing_ships(self.view, fleet.hex_index, fleet.ships))

    def get_supply_status(self, hex_index: HexIndex) -> supply.SupplyStatus:
        """Return the cached supply status of the player's ships at `hex_index`."""
        if hex_index not in self._supply_cache:
            self._supply_cache[hex_index] = supply.get_supply_status(
                self.view, hex_index, self.supply_lines.get(hex_index)
            )
        return self._supply_cache[hex_index]

    def get_forecast(self, purchase: Design | None = None) -> list[TreasuryForecast]:
        """Return the cached treasury forecast, assuming a build of `purchase` if it is given."""
        if purchase not in self._forecast_cache:
            self._forecast_cache[purchase] = forecast_treasury(self.view, purchase)
        return self._forecast_cache[purchase]

    def get_validation_error(self, order: Order) -> str:
        """Return why `order` is invalid, or an empty string if it is valid."""
        return get_validation_error(self.view, order)

    def build_order_button(self, label: str, order: Order, tooltip: Tooltip = "") -> Button:
        """Return a button that submits `order`, disabled with the validation error if there is one."""
        return Button(
            label, lambda: self.host.submit_command(order), self.get_validation_error(order), tooltip
        )
