"""The economics phase: growth, income, scrapping, repair and production."""

from collections.abc import Iterator

from game.campaign.orders import require_funds
from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.commands import Order, require_own_planet, require_ship_slots
from game.rulesets.wild_empires.empire import (
    Empire,
    PlanetOutput,
    Ship,
    adjust_troops_aboard,
    count_troops,
    get_fighter_capacity,
)
from game.rulesets.wild_empires.planets import PLANET_CLASSES, get_garrison_limit
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView
from game.text import format_count, format_list

# Maps each `PlanetOutput` field to the `PlanetClass` field that limits it.
_LIMIT_FIELDS = {"hull": "repair_limit", "fighters": "fighter_limit", "troops": "troop_limit"}
UNLIMITED_OUTPUT = 10**9


def begin_economics_phase(campaign: Campaign) -> None:
    """Grow every garrison, pay each empire's income, and reset the per-turn production counters."""
    state = campaign.state
    for hex_index, planet_class in state.classes.items():
        max_troops = max(state.troops[hex_index], get_garrison_limit(planet_class, hex_index in state.owners))
        state.troops[hex_index] = min(
            max_troops, state.troops[hex_index] + PLANET_CLASSES[planet_class].troop_growth
        )
    for empire in campaign.active_empires:
        empire.reset_ledger()
        view = campaign.build_seat_view(empire.seat)
        empire.output = {}
        income = view.compute_income(empire.seat)
        empire.record_transaction("Planets", income - state.options.stipend)
        if state.options.stipend:
            empire.record_transaction("Stipend", state.options.stipend)
        for ship in empire.ships:
            ship.repaired = 0
        campaign.log_event(
            (empire.seat,),
            f"Income of {income:,} from {format_count(len(view.list_planets(empire.seat)), 'planet')}.",
            tone="good",
        )


def get_base_hex(view: SeatView) -> HexIndex | None:
    """Return the only planet that builds the viewer's ships: its home, its temporary base, or None."""
    home_hex = view.starts[view.own_empire.seat][0]
    return home_hex if view.is_own_planet(home_hex) else view.own_empire.base


def list_base_candidates(view: SeatView) -> list[HexIndex]:
    """Return the planets that could become a temporary base. The list is empty while a base exists."""
    if get_base_hex(view) is not None:
        return []
    return [hex_index for hex_index in view.starts[view.own_empire.seat] if view.is_own_planet(hex_index)]


def compute_remaining_output(view: SeatView, hex_index: HexIndex, output_kind: str) -> int:
    """Return how much of `output_kind` the planet can still produce in this turn, or `UNLIMITED_OUTPUT`.

    `output_kind` is a field name of `PlanetOutput`: "hull", "fighters" or "troops".
    """
    if hex_index == get_base_hex(view):
        return UNLIMITED_OUTPUT
    limit = getattr(PLANET_CLASSES[view.classes[hex_index]], _LIMIT_FIELDS[output_kind])
    if limit is None:
        return UNLIMITED_OUTPUT
    output = view.own_empire.output.get(hex_index, PlanetOutput())
    return int(limit - getattr(output, output_kind))


def compute_repair_price(own_empire: Empire, ship: Ship, hull_boxes: int) -> int:
    """Return the price of repairing `hull_boxes` more boxes of `ship`, at 1% of its cost per box.

    The total for all of the ship's repairs in this turn is rounded up only once.
    """
    cost = own_empire.get_design(ship).cost
    total_price = -(-cost * (ship.repaired + hull_boxes) // 100)
    paid_points = -(-cost * ship.repaired // 100)
    return total_price - paid_points


def get_fighter_price(own_empire: Empire, ship: Ship) -> int:
    """Return the price of one fighter for `ship`, or 0 if it carries none."""
    consumables = own_empire.get_design(ship).consumables
    return next((consumable.unit_cost for consumable in consumables if consumable.kind == "fighters"), 0)


def compute_scrap_value(own_empire: Empire, ship: Ship) -> int:
    """Return the points refunded for scrapping `ship`: a quarter of its cost."""
    return own_empire.get_design(ship).cost // 4


def compute_free_troop_capacity(view: SeatView, hex_index: HexIndex) -> int:
    """Return how many more troops fit on the planet at `hex_index` and the viewer's ships there."""
    ships = view.own_empire.list_ships_at(hex_index)
    return (
        view.get_garrison_limit(hex_index)
        - view.get_garrison(hex_index)
        + view.own_empire.count_troop_spaces(ships)
        - count_troops(ships)
    )


class _EconomicsOrder(Order, frozen=True):
    allowed_steps = (Step.ECONOMICS,)
    wrong_step_message = (
        "Scrapping, repair and production wait for the economics phase, at the end of the turn."
    )


def _require_remaining_output(
    view: SeatView, hex_index: HexIndex, output_kind: str, amount: int, action_template: str
) -> None:
    planet_class = view.classes[hex_index]
    remaining_output = compute_remaining_output(view, hex_index, output_kind)
    limit = getattr(PLANET_CLASSES[planet_class], _LIMIT_FIELDS[output_kind])
    require(
        amount <= remaining_output,
        f"A class {planet_class} planet can {action_template.format(limit)} a turn, "
        f"and {view.get_hex_name(hex_index)} has {remaining_output:,} of that left.",
    )


class Scrap(_EconomicsOrder, frozen=True):
    """Scrap the ships with IDs `ships`, which must be at owned planets and carry no troops."""

    ships: tuple[int, ...]

    def validate_command(self, view: SeatView) -> None:
        for ship in view.own_empire.get_ships(self.ships):
            require_own_planet(view, ship.hex_index, "Ships are scrapped at your own planets")
            require(not ship.free, "The free base cannot be scrapped.")
            require(not ship.troops, f"Unload the troops from {ship.name} first.")

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        ships = view.own_empire.get_ships(self.ships)
        points = sum(compute_scrap_value(own_empire, ship) for ship in ships)
        own_empire.record_transaction("Scrapped", points)
        own_empire.remove_ships(ships)
        return [
            view.create_private_event(
                f"Scrapped {format_list(ship.name for ship in ships)} for {points:,}.", ships[0].hex_index
            )
        ]


class Repair(_EconomicsOrder, frozen=True):
    """Repair `hull` boxes of the ship with ID `ship` at an owned planet."""

    ship: int
    hull: int

    def validate_command(self, view: SeatView) -> None:
        [ship] = view.own_empire.get_ships([self.ship])
        require_own_planet(view, ship.hex_index, "Hull is repaired at your own planets")
        require(
            0 < self.hull <= ship.damage,
            f"{ship.name} has {format_count(ship.damage, 'hull box', 'hull boxes')} to repair.",
        )
        _require_remaining_output(view, ship.hex_index, "hull", self.hull, "repair {} hull boxes")
        require_funds(view, compute_repair_price(view.own_empire, ship, self.hull), "The repair")

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        [ship] = view.own_empire.get_ships([self.ship])
        price = compute_repair_price(own_empire, ship, self.hull)
        own_empire.record_transaction("Repairs", -price)
        ship.damage -= self.hull
        ship.repaired += self.hull
        own_empire.output.setdefault(ship.hex_index, PlanetOutput()).hull += self.hull
        return [
            view.create_private_event(
                f"Repaired {self.hull:,} hull on {ship.name} for {price:,}.", ship.hex_index
            )
        ]


class BuildFighters(_EconomicsOrder, frozen=True):
    """Build `fighters` fighters for the ship with ID `ship` at an owned planet."""

    ship: int
    fighters: int

    def validate_command(self, view: SeatView) -> None:
        [ship] = view.own_empire.get_ships([self.ship])
        require_own_planet(view, ship.hex_index, "Fighters are built at your own planets")
        free_capacity = get_fighter_capacity(view.own_empire.get_design(ship)) - ship.fighters
        require(
            0 < self.fighters <= free_capacity,
            f"{ship.name} has room for {format_count(free_capacity, 'more fighter')}.",
        )
        _require_remaining_output(view, ship.hex_index, "fighters", self.fighters, "build {} fighters")
        require_funds(view, self.fighters * get_fighter_price(view.own_empire, ship), "That")

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        [ship] = view.own_empire.get_ships([self.ship])
        own_empire.record_transaction("Fighters", -self.fighters * get_fighter_price(own_empire, ship))
        ship.fighters += self.fighters
        own_empire.output.setdefault(ship.hex_index, PlanetOutput()).fighters += self.fighters
        return [
            view.create_private_event(
                f"Built {format_count(self.fighters, 'fighter')} for {ship.name}.", ship.hex_index
            )
        ]


def generate_repair_and_rearm_orders(view: SeatView, ship: Ship) -> Iterator[Order]:
    """Yield the largest valid `Repair`, then the largest valid `BuildFighters`, for `ship`.

    Apply each order to `view` before requesting the next.
    """
    own_empire = view.own_empire
    design = view.own_empire.get_design(ship)
    paid_points = -(-design.cost * ship.repaired // 100)
    affordable_boxes = (own_empire.treasury + paid_points) * 100 // design.cost - ship.repaired
    hull_boxes = min(ship.damage, compute_remaining_output(view, ship.hex_index, "hull"), affordable_boxes)
    if hull_boxes > 0:
        yield Repair(ship.id, hull_boxes)
    fighter_price = get_fighter_price(own_empire, ship)
    affordable_fighters = own_empire.treasury // fighter_price if fighter_price else UNLIMITED_OUTPUT
    fighter_count = min(
        get_fighter_capacity(design) - ship.fighters,
        compute_remaining_output(view, ship.hex_index, "fighters"),
        affordable_fighters,
    )
    if fighter_count > 0:
        yield BuildFighters(ship.id, fighter_count)


class RaiseTroops(_EconomicsOrder, frozen=True):
    """Raise `troops` at `hex_index`. Troops above the garrison limit board the ships there."""

    hex_index: HexIndex
    troops: int

    def validate_command(self, view: SeatView) -> None:
        require_own_planet(view, self.hex_index, "Troops are raised at your own planets")
        require(self.troops > 0, "Raise at least one troop.")
        _require_remaining_output(view, self.hex_index, "troops", self.troops, "raise {} troops")
        free_capacity = compute_free_troop_capacity(view, self.hex_index)
        garrison_limit = view.get_garrison_limit(self.hex_index)
        require(
            self.troops <= free_capacity,
            f"{view.get_hex_name(self.hex_index)} holds at most {garrison_limit:,} troops. "
            f"With your ships there, it has room for {free_capacity:,} more.",
        )
        require_funds(view, self.troops, "That")

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire, hex_index = view.own_empire, self.hex_index
        garrisoned_troops = min(
            self.troops, view.get_garrison_limit(hex_index) - view.get_garrison(hex_index)
        )
        own_empire.garrison_changes[hex_index] = (
            own_empire.garrison_changes.get(hex_index, 0) + garrisoned_troops
        )
        adjust_troops_aboard(own_empire, own_empire.list_ships_at(hex_index), self.troops - garrisoned_troops)
        own_empire.record_transaction("Troops", -self.troops)
        own_empire.output.setdefault(hex_index, PlanetOutput()).troops += self.troops
        return [
            view.create_private_event(
                f"Raised {format_count(self.troops, 'troop')} at {view.get_hex_name(hex_index)}.", hex_index
            )
        ]


class BuildShips(_EconomicsOrder, frozen=True):
    """Build `ship_count` ships of the design with key `design`. They appear at the base immediately."""

    design: int
    ship_count: int = 1

    def validate_command(self, view: SeatView) -> None:
        require(self.design in view.own_empire.catalogue, "There is no such design.")
        require(self.ship_count > 0, "Build at least one.")
        require(
            get_base_hex(view) is not None,
            "Only your home builds ships or, while it is lost, a starting B planet named as your base.",
        )
        require_funds(view, self.ship_count * view.own_empire.designs[self.design].cost, "That")
        require_ship_slots(view, self.ship_count)

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        base_hex = get_base_hex(view)
        design = view.own_empire.designs[self.design]
        assert base_hex is not None
        own_empire.record_transaction("Ships", -self.ship_count * design.cost)
        ships = [
            own_empire.create_ship(self.design, base_hex, len(view.names), view.absolute_phase)
            for _ in range(self.ship_count)
        ]
        ship_names = format_list(ship.name for ship in ships)
        text = f"Built {ship_names} ({design.name}) at {view.get_hex_name(base_hex)}."
        return [view.create_private_event(text, base_hex)]


class SetBase(_EconomicsOrder, frozen=True):
    """Make the starting planet at `hex_index` the temporary base while the home planet is lost."""

    hex_index: HexIndex

    def validate_command(self, view: SeatView) -> None:
        require(get_base_hex(view) is None, "You have a base. Another is named only when it is lost.")
        require(
            self.hex_index in list_base_candidates(view),
            "A temporary base must be one of your starting B planets that you still hold.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.base = self.hex_index
        return [
            view.create_private_event(
                f"{view.get_hex_name(self.hex_index)} is your base until your home is retaken.",
                self.hex_index,
            )
        ]
