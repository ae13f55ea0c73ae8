"""Creating a campaign and its empires, and the orders that spend the starting budget."""

from collections.abc import Sequence

from game import limits
from game.campaign.orders import require_funds
from game.engine.dice import derive_seed
from game.engine.events import Event
from game.engine.seats import Seat, assign_seats
from game.errors import capture_error_message, require
from game.maps.hexes import HexIndex
from game.maps.homes import select_homes
from game.maps.starmap import Starmap
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.catalog import build_common_catalog, needs_starter_designs
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Empire, Ship
from game.rulesets.derek.options import Options
from game.rulesets.derek.ships import create_ships, require_ship_quota
from game.rulesets.derek.state import Phase, State
from game.rulesets.derek.view import HOME_YIELD, SeatView, count_systems_to_win
from game.ships.catalog import suggest_fleet
from game.ships.roster import DEFAULT_ROSTER_CONFIG, RosterConfig, assign_design_keys, list_budget_warnings


def validate_victory_share(starmap: Starmap, options: Options) -> None:
    """Raise UserError if one system of `starmap` would be enough to win under `options`."""
    require(
        count_systems_to_win(len(starmap.systems), options) > 1,
        f"On a map of {len(starmap.systems)} systems a home alone is {options.victory_share}% of them. "
        "Use a larger map or a higher victory share.",
    )


def list_roster_warnings(roster_config: RosterConfig, options: Options) -> list[str]:
    """Return warnings about playing with `roster_config` under `options`."""
    warnings = []
    if (
        roster_config.roster
        and needs_starter_designs(roster_config.roster, options)
        and not roster_config.keep_starters
    ):
        warnings.append(
            "No listed ship is armed, affordable and has FTL, so the starters are offered as well."
        )
    return warnings + list_budget_warnings(roster_config.roster, options.budget)


def create_empire(campaign: Campaign, home: HexIndex, budget: int) -> Empire:
    """Add and return the empire of the next seat, whose name must already be in `state.names`.

    It buys the roster's fleet if that is valid for `budget`, and otherwise the suggested fleet.
    """
    state = campaign.state
    seat = len(campaign.state.empires)
    designs = build_common_catalog(state.fleets, state.options)
    yields = {home: HOME_YIELD}
    empire = Empire(seat, derive_seed(state.seed, "empire", seat), budget, designs, list(designs), yields)
    empire.supply = {home: [home]}
    state.empires.append(empire)
    state.homes.append(home)
    state.owners[home] = seat
    roster_order = BuyFleet(
        {design_id: entry.quantity for design_id, entry in assign_design_keys(state.fleets.roster).items()}
    )
    seat_view = campaign.build_seat_view(seat)
    error_message = capture_error_message(lambda: roster_order.validate_command(seat_view))
    order = SuggestFleet() if error_message else roster_order
    order.apply_command(seat_view)
    return empire


def create_campaign(
    starmap: Starmap,
    seats: Sequence[Seat],
    options: Options,
    seed: int,
    roster_config: RosterConfig = DEFAULT_ROSTER_CONFIG,
) -> Campaign:
    """Return a campaign in its set-up phase, with one empire for each of `seats`."""
    names = [seat.name for seat in seats]
    homes = select_homes(starmap, options.jump_range, len(names))
    validate_victory_share(starmap, options)
    campaign = Campaign(starmap, State(seed, options, names, [], [], {}, dict.fromkeys(homes, HOME_YIELD)))
    campaign.state.fleets = roster_config
    for home in homes:
        empire = create_empire(campaign, home, options.budget)
        empire.yields = dict(campaign.state.yields)
        campaign.state.pending_seats.append(empire.seat)
    assign_seats(campaign.state, seats)
    return campaign


def _buy_ships(view: SeatView, design_ids: list[int]) -> list[Ship]:
    ships = create_ships(view, design_ids)
    view.own_empire.treasury -= view.own_empire.sum_ship_costs(ships)
    return ships


def _compute_resale_value(own_empire: Empire, ships: list[Ship]) -> int:
    return own_empire.sum_ship_costs(ships) + sum(ship.cargo for ship in ships)


def _sell_ships(own_empire: Empire, ships: list[Ship]) -> None:
    own_empire.treasury += _compute_resale_value(own_empire, ships)
    own_empire.remove_ships(ships)


class _SetupOrder(Order, frozen=True):
    allowed_phases = (Phase.SET_UP,)
    wrong_phase_message = "Starting ships are bought only at set-up. Order new ones from a yard."


class SetStartingShips(_SetupOrder, frozen=True):
    """Buy or sell back ships of `design` until the empire has `ship_count` of them."""

    design: int
    ship_count: int

    def _list_owned_ships(self, own_empire: Empire) -> list[Ship]:
        return [ship for ship in own_empire.list_ships() if ship.design == self.design]

    def validate_command(self, view: SeatView) -> None:
        require(self.design in view.own_empire.catalog, "There is no such design.")
        require(self.ship_count >= 0, "You have none to sell back.")
        added_count = self.ship_count - len(self._list_owned_ships(view.own_empire))
        design = view.own_empire.designs[self.design]
        require_funds(view, added_count * design.cost, f"Buying {added_count:,} more")
        require_ship_quota(view, added_count)

    def apply_command(self, view: SeatView) -> list[Event]:
        owned_ships = self._list_owned_ships(view.own_empire)
        _sell_ships(view.own_empire, owned_ships[self.ship_count :])
        if ships := _buy_ships(view, [self.design] * (self.ship_count - len(owned_ships))):
            view.own_empire.station_ships(view.homes[view.own_empire.seat], ships)
        return []


class SellAll(_SetupOrder, frozen=True):
    """Sell back every ship and its cargo at full price."""

    def validate_command(self, view: SeatView) -> None:
        require(view.own_empire.list_ships(), "You have no ships to sell back.")

    def apply_command(self, view: SeatView) -> list[Event]:
        _sell_ships(view.own_empire, view.own_empire.list_ships())
        view.own_empire.names_used = 0
        return []


class BuyFleet(_SetupOrder, frozen=True):
    """Replace the ships bought so far with `ships`, a quantity for each design id."""

    ships: dict[int, int]

    def validate_command(self, view: SeatView) -> None:
        own_empire = view.own_empire
        ship_count = sum(self.ships.values())
        require(self.ships.keys() <= set(own_empire.catalog), "There is no such design.")
        require(
            ship_count and min(self.ships.values()) >= 0, "The list does not say how many ships there are."
        )
        cost = sum(
            own_empire.designs[design_id].cost * quantity for design_id, quantity in self.ships.items()
        )
        funds = own_empire.treasury + _compute_resale_value(own_empire, own_empire.list_ships())
        require(cost <= funds, f"That fleet costs {cost:,}, and the budget is {funds:,}.")
        require_ship_quota(view, ship_count - len(own_empire.list_ships()))

    def apply_command(self, view: SeatView) -> list[Event]:
        SellAll().apply_command(view)
        design_ids = [design_id for design_id, quantity in self.ships.items() for _ in range(quantity)]
        view.own_empire.station_ships(view.homes[view.own_empire.seat], _buy_ships(view, design_ids))
        return []


class SuggestFleet(_SetupOrder, frozen=True):
    """Replace the ships bought so far with a main fleet and single-ship survey fleets."""

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        home = view.homes[view.own_empire.seat]
        SellAll().apply_command(view)
        designs = {design_id: own_empire.designs[design_id] for design_id in own_empire.catalog}
        explorer_design_ids, warship_design_ids = suggest_fleet(
            designs, own_empire.treasury, view.options.claim_needs == "armed"
        )
        if warship_design_ids:
            max_warship_count = limits.MAX_SHIPS // len(view.names) - len(explorer_design_ids)
            own_empire.create_fleet(home, _buy_ships(view, warship_design_ids[:max_warship_count]))
        for fleet_number, ship in enumerate(_buy_ships(view, explorer_design_ids), 1):
            own_empire.create_fleet(home, [ship], f"Survey {fleet_number}")
        return []
