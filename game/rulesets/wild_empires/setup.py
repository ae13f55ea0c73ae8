"""Campaign creation, and the set-up orders that spend the starting budget."""

from collections import Counter
from collections.abc import Sequence

from game.campaign.orders import require_funds
from game.engine.dice import derive_seed
from game.engine.events import Event
from game.engine.seats import Seat, assign_seats
from game.errors import capture_error_message, require
from game.maps.homes import select_homes
from game.maps.lanes import BY_SECTOR
from game.maps.planets import assign_planet_classes, assign_starting_planets
from game.maps.starmap import Starmap
from game.rulesets.wild_empires import planets
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.catalog import (
    HOME_BASE_KEY,
    build_common_catalog,
    create_home_base_design,
    list_missing_ship_roles,
)
from game.rulesets.wild_empires.commands import (
    Order,
    count_free_ship_slots,
    require_ship_slots,
)
from game.rulesets.wild_empires.empire import Empire, adjust_troops_aboard, count_troops
from game.rulesets.wild_empires.options import Options
from game.rulesets.wild_empires.state import State, Step
from game.rulesets.wild_empires.view import SeatView
from game.ships.roster import RosterConfig, assign_design_keys, list_budget_warnings

# Enough troops to capture a neutral class B planet without bombardment.
_SUGGESTED_TROOP_SPACES = 2400


def list_roster_warnings(roster_config: RosterConfig, options: Options) -> list[str]:
    """Return warnings about ship roles that the roster lacks and about its fit to the budget."""
    missing_roles = (
        list_missing_ship_roles(roster_config.roster, options)
        if roster_config.roster and not roster_config.keep_starters
        else []
    )
    warnings = [
        f"The list has no {role} with FTL, so the starter {role} are offered as well."
        for role in missing_roles
    ]
    return warnings + list_budget_warnings(roster_config.roster, options.budget)


def create_campaign(
    starmap: Starmap, seats: Sequence[Seat], options: Options, seed: int, roster_config: RosterConfig
) -> Campaign:
    """Return a campaign in the set-up step, with starting planets and a default fleet for each seat."""
    starts = assign_starting_planets(starmap, select_homes(starmap, BY_SECTOR, len(seats)))
    classes = assign_planet_classes(starmap, starts)
    owners = {hex_index: seat for seat, starting_hexes in enumerate(starts) for hex_index in starting_hexes}
    require(
        max(map(len, starts)) * 2 <= len(classes),
        f"On a map of {len(classes)} planets an empire would start with more than half. Use a larger map.",
    )
    troops = {
        hex_index: planets.get_garrison_limit(planet_class, hex_index in owners)
        for hex_index, planet_class in classes.items()
    }
    state = State(
        seed, options, [seat.name for seat in seats], starts, classes, owners, troops, fleets=roster_config
    )
    assign_seats(state, seats)
    campaign = Campaign(starmap, state)
    for _ in seats:
        state.pending_seats.append(create_empire(campaign, options.budget).seat)
    return campaign


def create_empire(campaign: Campaign, budget: int) -> Empire:
    """Append and return the next seat's empire, with a default fleet bought from `budget` points.

    `state.names` and `state.starts` must already include the seat.
    """
    state = campaign.state
    seat = len(state.empires)
    designs = build_common_catalog(state.fleets, state.options)
    empire = Empire(seat, derive_seed(state.seed, "empire", seat), budget, designs, list(designs))
    state.empires.append(empire)
    if state.options.home_base:
        designs[HOME_BASE_KEY] = create_home_base_design(state.options.home_base)
        empire.create_ship(HOME_BASE_KEY, state.starts[seat][0], len(state.names), 0).free = True
    _buy_default_fleet(campaign.build_seat_view(seat), state.fleets)
    return empire


def estimate_points_per_ship(options: Options, ship_count: int) -> int:
    """Return the mean cost of an empire's `ship_count` ships, assuming that it spent the public budget."""
    return (options.budget + options.home_base) // ship_count if ship_count else options.budget // 40


def _buy_default_fleet(view: SeatView, roster_config: RosterConfig) -> None:
    """Buy the ships that the roster lists if that order is valid, and the suggested fleet otherwise."""
    entries = assign_design_keys(roster_config.roster)
    roster_order = BuyFleet({key: entry.quantity for key, entry in entries.items() if entry.quantity})
    is_valid = roster_order.ships and not capture_error_message(lambda: roster_order.validate_command(view))
    order = roster_order if is_valid else suggest_fleet(view)
    order.apply_command(view)


def count_purchased_ships(own_empire: Empire) -> Counter[int]:
    """Return ship counts by design key, excluding the free home base."""
    return Counter(ship.design for ship in own_empire.ships if not ship.free)


def compute_setup_budget(own_empire: Empire) -> int:
    """Return the points that the treasury would hold with all purchased ships and troops sold back."""
    return (
        own_empire.treasury
        + own_empire.sum_costs(ship for ship in own_empire.ships if not ship.free)
        + count_troops(own_empire.ships)
    )


def select_warship_designs(own_empire: Empire, budget: int, design_count: int) -> list[int]:
    """Return the keys of up to `design_count` of the largest warship designs that suit `budget` points.

    Large ships perform best in fleet battles and under planetary fire. The key of an interceptor escort, for
    defense against bombers, is appended if the catalog has one.
    """
    designs = own_empire.designs
    armed_keys = sorted(
        (key for key in own_empire.catalogue if designs[key].armed and designs[key].ftl),
        key=lambda key: -designs[key].cost,
    )
    escort_keys = [key for key in armed_keys if designs[key].weapon == "interceptors"]
    warship_keys = [
        key for key in armed_keys if key not in escort_keys and not designs[key].troops
    ] or armed_keys
    suitable_keys = [key for key in warship_keys if designs[key].cost * 8 <= budget] or warship_keys[-1:]
    return suitable_keys[:design_count] + escort_keys[-1:]


def suggest_fleet(
    view: SeatView, troop_spaces: int = _SUGGESTED_TROOP_SPACES, design_count: int = 4
) -> BuyFleet:
    """Return an order for transports with about `troop_spaces`, then warships with the remaining budget.

    Transports get about a quarter of the budget at most. The warship count is divided evenly among up to
    `design_count` designs and an escort design.
    """
    own_empire = view.own_empire
    budget = compute_setup_budget(view.own_empire)
    ftl_designs = {
        key: own_empire.designs[key] for key in own_empire.catalogue if own_empire.designs[key].ftl
    }
    counts_by_design = Counter[int]()
    remaining_budget = budget
    max_ship_count = count_free_ship_slots(view) + count_purchased_ships(own_empire).total()
    if transport_keys := [
        key for key, design in ftl_designs.items() if design.troops and design.cost <= budget
    ]:
        key = max(transport_keys, key=lambda key: ftl_designs[key].troops / ftl_designs[key].cost)
        required_count = -(-troop_spaces // ftl_designs[key].troops)
        affordable_count = max(1, budget // 4 // ftl_designs[key].cost)
        counts_by_design[key] = min(required_count, affordable_count, max_ship_count)
        remaining_budget -= counts_by_design[key] * ftl_designs[key].cost
    warship_keys = select_warship_designs(own_empire, budget, design_count)
    while counts_by_design.total() < max_ship_count:
        affordable_keys = [key for key in warship_keys if ftl_designs[key].cost <= remaining_budget]
        if not affordable_keys:
            break
        key = min(affordable_keys, key=counts_by_design.__getitem__)
        counts_by_design[key] += 1
        remaining_budget -= ftl_designs[key].cost
    return BuyFleet(dict(counts_by_design))


class _SetupOrder(Order, frozen=True):
    allowed_steps = (Step.SET_UP,)
    wrong_step_message = (
        "Starting forces are bought only at set-up. Later ones are built in the economics phase."
    )


class BuyFleet(_SetupOrder, frozen=True):
    """Set the starting fleet to `ships`, which maps design keys to ship counts.

    Other ships are sold back, as are troops that no longer fit aboard.
    """

    ships: dict[int, int]

    def validate_command(self, view: SeatView) -> None:
        own_empire = view.own_empire
        require(self.ships.keys() <= set(own_empire.catalogue), "There is no such design.")
        require(min(self.ships.values(), default=0) >= 0, "You have none to sell back.")
        ship_cost = sum(own_empire.designs[key].cost * ship_count for key, ship_count in self.ships.items())
        troop_count = min(
            count_troops(own_empire.ships),
            sum(own_empire.designs[key].troops * ship_count for key, ship_count in self.ships.items()),
        )
        total_cost = ship_cost + troop_count
        budget = compute_setup_budget(own_empire)
        require(total_cost <= budget, f"That would cost {total_cost:,} in all, and the budget is {budget:,}.")
        require_ship_slots(view, sum(self.ships.values()) - count_purchased_ships(own_empire).total())

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        missing_counts = Counter(self.ships)
        budget = compute_setup_budget(own_empire)
        troop_count = count_troops(own_empire.ships)
        retained_ships = []
        for ship in own_empire.ships:
            if ship.free or missing_counts[ship.design] > 0:
                missing_counts[ship.design] -= 1
                retained_ships.append(ship)
        own_empire.ships = retained_ships
        for key in missing_counts.elements():
            own_empire.create_ship(key, view.starts[own_empire.seat][0], len(view.names), 0)
        adjust_troops_aboard(own_empire, own_empire.ships, troop_count - count_troops(own_empire.ships))
        own_empire.treasury += budget - compute_setup_budget(own_empire)
        return []


class BuyTroops(_SetupOrder, frozen=True):
    """Set the total of extra troops. They start aboard ships, because the home garrison is full."""

    troops: int

    def validate_command(self, view: SeatView) -> None:
        own_empire = view.own_empire
        troop_spaces = own_empire.count_troop_spaces(own_empire.ships)
        require(
            0 <= self.troops <= troop_spaces,
            f"Extra troops must start aboard, and your ships have {troop_spaces:,} troop spaces.",
        )
        require_funds(view, self.troops - count_troops(own_empire.ships), "That")

    def apply_command(self, view: SeatView) -> list[Event]:
        troop_change = self.troops - count_troops(view.own_empire.ships)
        adjust_troops_aboard(view.own_empire, view.own_empire.ships, troop_change)
        view.own_empire.treasury -= troop_change
        return []
