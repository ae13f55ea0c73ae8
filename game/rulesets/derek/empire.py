"""One empire's assets and knowledge. Its player may see all of this data."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct, field

from game.engine.dice import derive_seed
from game.errors import UserError
from game.maps.hexes import HexIndex
from game.ships.designs import Design, Sensors
from game.ships.names import generate_fleet_name

POINTS_PER_CARGO_BOX = 5

Account = Literal[
    "Income", "Upkeep", "Reactivation", "Builds", "Refits", "Consumables", "Repairs", "Cargo", "Referee"
]


class Declaration(StrEnum):
    """An empire's secret choice at a contact."""

    ENGAGE = "engage"
    WITHDRAW = "withdraw"
    STAND_OFF = "stand off"


class RefitWork(Struct):
    """A refit in progress. `size` and `paid` are in points; `ordered` and `due` are turns."""

    design: int
    size: int
    paid: int
    ordered: int
    due: int


class Ship(Struct, omit_defaults=True):
    """One ship. `design` is a key of `Empire.designs`."""

    id: int
    name: str
    design: int
    original_cost: int
    # The turn of the last economic phase whose upkeep this ship does not owe.
    paid_turn: int
    damage: int = 0
    # The number of consumables used, by kind.
    spent: dict[str, int] = {}
    cargo: int = 0
    arrears: int = 0
    must_withdraw: bool = False
    deployed: bool = False
    refit: RefitWork | None = None
    # The total size of the finished refits, in points.
    refitted: int = 0


class Fleet(Struct, omit_defaults=True):
    """Active ships that move together. `route` lists the remaining stops, without the current hex."""

    id: int
    name: str
    hex_index: HexIndex = field(name="place")
    ships: list[Ship]
    route: list[HexIndex] = []
    previous_hex: HexIndex | None = field(default=None, name="came_from")

    @property
    def cargo(self) -> int:
        """The total cargo of the fleet's ships, in points."""
        return sum(ship.cargo for ship in self.ships)


class Build(Struct):
    """A ship under construction. `ordered` and `due` are turns."""

    id: int
    design: int
    hex_index: HexIndex = field(name="place")
    ordered: int
    due: int


class LedgerEntry(Struct, array_like=True):
    """One change of the treasury. `amount` is in points, and negative for an expense."""

    turn: int
    account: Account
    label: str
    amount: int


class Presence(Struct, frozen=True, omit_defaults=True):
    """A record that an empire had active ships in a hex when the last phase resolved."""

    seat: int
    # True if all are withdrawing under `withdrawal_yields`, so they block neither claims nor supply.
    yielding: bool = False
    # Ships by apparent size class; empty unless fleets are open.
    classes: tuple[int, ...] = ()
    # The turn of an old sighting; 0 while it is current.
    last_seen: int = 0


class Scan(Struct, frozen=True):
    """A rival force as scanned at a contact. `classes` holds the ship count of each size class."""

    seat: int
    classes: tuple[int, ...]
    unmasked: bool = False
    # Set at the end of the turn: the force withdrew, or another seat held the field.
    retreated: bool = field(default=False, name="gave_way")


class EncounteredShip(Struct, frozen=True, array_like=True):
    """A rival's ship, as last seen in a battle on `turn`."""

    name: str
    seat: int
    design: str
    turn: int


class Standing(Struct, frozen=True, array_like=True):
    """An empire's totals at the end of a turn. `income` and `fleet_value` are in points."""

    systems: int
    income: int
    fleet_value: int


class ShipLocation(NamedTuple):
    """A ship with its hex and fleet. `fleet` is None for a mothballed ship."""

    ship: Ship
    hex_index: HexIndex
    fleet: Fleet | None


class Empire(Struct):
    """The private state of one seat."""

    seat: int
    # Seeds this empire's ids and names, so that they reveal nothing to rivals.
    private_seed: int = field(name="key")
    treasury: int
    designs: dict[int, Design]
    # The ids of the designs that it may build, which excludes refitted and captured designs.
    catalog: list[int] = field(name="catalogue")
    yields: dict[HexIndex, int]
    ids_used: int = 0
    names_used: int = 0
    fleets: list[Fleet] = []
    mothballs: dict[HexIndex, list[Ship]] = {}
    builds: list[Build] = []
    # The ids of new designs that are yet to be announced, and of those that await the referee's approval.
    unannounced: list[int] = []
    unapproved: list[int] = []
    upkeep_due: bool = False
    brought_forward: int = 0
    ledger: list[LedgerEntry] = []
    # The line from each supplied hex to its source, as of the last supply check.
    supply: dict[HexIndex, list[HexIndex]] = {}
    sightings: dict[HexIndex, list[Presence]] = {}
    scans: dict[HexIndex, list[Scan]] = {}
    declarations: dict[HexIndex, Declaration] = {}
    encountered_ships: dict[int, EncounteredShip] = field(default={}, name="ships_met")
    history: list[Standing] = []
    last_turns_scans: dict[HexIndex, list[Scan]] = {}

    def derive_id(self, serial: int) -> int:
        """Return the id that this empire's allocation number `serial` has, counting from 1."""
        return derive_seed(self.private_seed, "id", serial)

    def allocate_id(self) -> int:
        """Return a new id for a ship, fleet, build or design."""
        self.ids_used += 1
        return self.derive_id(self.ids_used)

    def record_transaction(self, turn: int, account: Account, label: str, amount: int) -> None:
        """Add `amount` points to the treasury, with a ledger entry unless it is 0."""
        self.treasury += amount
        if amount:
            self.ledger.append(LedgerEntry(turn, account, label, amount))

    def get_design(self, ship: Ship) -> Design:
        """Return the current design of `ship`, ignoring any unfinished refit."""
        return self.designs[ship.design]

    def sum_ship_costs(self, ships: Iterable[Ship]) -> int:
        """Return the total cost of the designs of `ships`, in points."""
        return sum(self.designs[ship.design].cost for ship in ships)

    def get_remaining_hull(self, ship: Ship) -> int:
        """Return the number of undamaged hull boxes of `ship`."""
        return self.get_design(ship).hull - ship.damage

    def get_cargo_capacity(self, ship: Ship) -> int:
        """Return the maximum cargo of `ship`, in points."""
        return self.get_design(ship).cargo * POINTS_PER_CARGO_BOX

    def can_jump(self, ship: Ship) -> bool:
        """Return whether `ship` has an FTL drive and is neither in refit nor deployed."""
        return self.designs[ship.design].ftl and not ship.refit and not ship.deployed

    def get_best_sensors(self, ships: Iterable[Ship]) -> Sensors:
        """Return the highest sensor grade among `ships`."""
        sensor_grades = {self.get_design(ship).sensors for ship in ships}
        return (
            "superior"
            if "superior" in sensor_grades
            else "standard"
            if "standard" in sensor_grades
            else "none"
        )

    def iter_ship_locations(self) -> Iterator[ShipLocation]:
        """Yield the location of every active ship, then of every mothballed ship."""
        for fleet in self.fleets:
            for ship in fleet.ships:
                yield ShipLocation(ship, fleet.hex_index, fleet)
        for hex_index, ships in self.mothballs.items():
            for ship in ships:
                yield ShipLocation(ship, hex_index, None)

    def list_ships(self) -> list[Ship]:
        """Return the active ships, then the mothballed ships."""
        return self.list_active_ships() + [ship for ships in self.mothballs.values() for ship in ships]

    def list_active_ships(self, hex_index: HexIndex | None = None) -> list[Ship]:
        """Return the ships in fleets, limited to `hex_index` if it is given."""
        return [ship for fleet in self.fleets if hex_index in (None, fleet.hex_index) for ship in fleet.ships]

    def locate_ships(self, ship_ids: Iterable[int]) -> list[ShipLocation]:
        """Return the locations of `ship_ids`. Raise UserError if there are none or one is unknown."""
        requested_ids = set(ship_ids)
        locations = [location for location in self.iter_ship_locations() if location.ship.id in requested_ids]
        if not requested_ids or len(locations) < len(requested_ids):
            raise UserError("You have no such ship." if requested_ids else "Pick at least one ship first.")
        return locations

    def get_fleet(self, fleet_id: int) -> Fleet:
        """Return the fleet with `fleet_id`, or raise UserError."""
        for fleet in self.fleets:
            if fleet.id == fleet_id:
                return fleet
        raise UserError("You have no such fleet.")

    def remove_ships(self, ships: Iterable[Ship]) -> None:
        """Remove `ships` from their fleets or from mothballs, and disband any empty fleet."""
        removed_ids = {ship.id for ship in ships}
        for ship_list in (*(fleet.ships for fleet in self.fleets), *self.mothballs.values()):
            ship_list[:] = [ship for ship in ship_list if ship.id not in removed_ids]
        self.fleets = [fleet for fleet in self.fleets if fleet.ships]
        self.mothballs = {hex_index: ships for hex_index, ships in self.mothballs.items() if ships}

    def create_fleet(self, hex_index: HexIndex, ships: list[Ship], name: str = "") -> Fleet:
        """Move `ships` into a new fleet at `hex_index` and return it. `name` is generated if empty."""
        self.remove_ships(ships)
        name = name or generate_fleet_name({fleet.name.casefold() for fleet in self.fleets})
        self.fleets.append(Fleet(self.allocate_id(), name, hex_index, list(ships)))
        return self.fleets[-1]

    def station_ships(self, hex_index: HexIndex, ships: list[Ship]) -> None:
        """Add `ships` to the largest fleet that is staying at `hex_index`, or to a new fleet."""
        stationary_fleets = [
            fleet
            for fleet in self.fleets
            if fleet.hex_index == hex_index
            and not fleet.route
            and not any(ship.must_withdraw for ship in fleet.ships)
        ]
        if stationary_fleets:
            max(stationary_fleets, key=lambda fleet: len(fleet.ships)).ships += ships
        else:
            self.create_fleet(hex_index, ships)

    def mothball_ships(self, locations: list[ShipLocation]) -> None:
        """Move the ships of `locations` from their fleets into mothballs in the same hexes."""
        self.remove_ships(location.ship for location in locations)
        for ship, hex_index, _ in locations:
            self.mothballs.setdefault(hex_index, []).append(ship)
