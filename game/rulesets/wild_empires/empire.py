"""An empire's ships, designs, treasury and intelligence. All of it is visible to the empire's player."""

from collections.abc import Collection, Iterable
from enum import StrEnum

from msgspec import Struct, field

from game.engine.dice import derive_seed
from game.errors import require
from game.maps.hexes import HexIndex
from game.ships.designs import Design
from game.ships.names import generate_ship_name


def count_hull_boxes(design: Design) -> int:
    """Return the hull boxes of `design`, counting armor as hull."""
    return design.hull + design.armour


def get_fighter_capacity(design: Design) -> int:
    """Return the number of fighters that `design` can carry."""
    return sum(consumable.count for consumable in design.consumables if consumable.kind == "fighters")


class Ship(Struct, omit_defaults=True):
    """A ship on the campaign map. `design` is a key of its empire's `designs`."""

    id: int
    name: str
    design: int
    hex_index: HexIndex = field(name="place")
    damage: int = 0
    troops: int = 0
    fighters: int = 0
    route: list[HexIndex] = []
    came_from: HexIndex | None = None
    # The `absolute_phase` in which the ship entered its sector.
    arrived: int = 0
    # True for the base from the `home_base` option, which cannot be scrapped.
    free: bool = False
    # Hull boxes repaired in this economics phase, so that their total price is rounded up only once.
    repaired: int = 0
    # Set after a battle on a ship that must leave the sector: `retreating` if it can, `trapped` if not.
    retreating: bool = False
    trapped: bool = False


class AssaultPlan(StrEnum):
    """A standing order that ships carry out at a planet in each assaults step."""

    HOLD = "hold"
    BOMBARD = "bombard"
    STORM = "storm"
    REDUCE = "reduce"


class PlanetOutput(Struct):
    """The hull boxes repaired, fighters built and troops raised at a planet in this economics phase."""

    hull: int = 0
    fighters: int = 0
    troops: int = 0


class Standing(Struct, frozen=True, array_like=True):
    """An empire's totals at the end of set-up or of a turn."""

    planets: int
    income: int
    fleet_value: int


class Empire(Struct):
    """The private state of one seat."""

    seat: int
    # Seeds this empire's IDs and ship names. It does not reveal the campaign's dice seed.
    seed: int = field(name="key")
    treasury: int
    designs: dict[int, Design]
    catalogue: list[int]
    ships: list[Ship] = []
    # Net troops added to each planet in this step. They become public when the step ends.
    garrison_changes: dict[HexIndex, int] = field(default={}, name="drafted")
    plans: dict[HexIndex, AssaultPlan] = {}
    # Planet transfers: recipients of outgoing offers, owners of incoming offers, and accepted planets.
    offers: dict[HexIndex, int] = {}
    offered: dict[HexIndex, int] = {}
    accepts: list[HexIndex] = []
    # The temporary base while the home planet is lost.
    base: HexIndex | None = None
    output: dict[HexIndex, PlanetOutput] = {}
    ledger: dict[str, int] = {}
    unannounced: list[int] = []
    # Estimated points per ship by rival seat, from the starting ship counts and later battles.
    intelligence: dict[int, int] = {}
    # If true, the empire skips this turn's remaining orders steps, unless an event affects it.
    standing_by: bool = False
    history: list[Standing] = []
    ids_used: int = 0
    names_used: int = 0
    # The seat count before the first later joiner, or 0 if none. It keeps this empire's name list unchanged.
    name_seat_count: int = 0

    def generate_id(self) -> int:
        """Return a new ship or design ID that does not reveal how many IDs the empire has used."""
        self.ids_used += 1
        return self.derive_id(self.ids_used)

    def derive_id(self, serial: int) -> int:
        """Return the ID that this empire's allocation number `serial` has, counting from 1."""
        return derive_seed(self.seed, "id", serial)

    def create_ship(self, design_key: int, hex_index: HexIndex, seat_count: int, absolute_phase: int) -> Ship:
        """Add and return a ship at `hex_index`, with a generated name and a full load of fighters."""
        name = generate_ship_name(self.seat, self.name_seat_count or seat_count, self.seed, self.names_used)
        self.names_used += 1
        fighter_count = get_fighter_capacity(self.designs[design_key])
        ship = Ship(
            self.generate_id(), name, design_key, hex_index, fighters=fighter_count, arrived=absolute_phase
        )
        self.ships.append(ship)
        return ship

    def get_design(self, ship: Ship) -> Design:
        """Return the design of `ship`, which must belong to this empire."""
        return self.designs[ship.design]

    def get_remaining_hull(self, ship: Ship) -> int:
        """Return the number of undamaged hull boxes of `ship`."""
        return count_hull_boxes(self.designs[ship.design]) - ship.damage

    def sum_costs(self, ships: Iterable[Ship]) -> int:
        """Return the total design cost of `ships`, in points."""
        return sum(self.designs[ship.design].cost for ship in ships)

    def count_troop_spaces(self, ships: Iterable[Ship]) -> int:
        """Return the total troop capacity of `ships`, occupied or not."""
        return sum(self.designs[ship.design].troops for ship in ships)

    def list_ships_at(self, hex_index: HexIndex) -> list[Ship]:
        """Return this empire's ships in the sector `hex_index`."""
        return [ship for ship in self.ships if ship.hex_index == hex_index]

    def group_ships_by_hex(self) -> dict[HexIndex, list[Ship]]:
        """Return this empire's ships, keyed by sector."""
        ships_by_hex: dict[HexIndex, list[Ship]] = {}
        for ship in self.ships:
            ships_by_hex.setdefault(ship.hex_index, []).append(ship)
        return ships_by_hex

    def get_ships(self, ship_ids: Collection[int]) -> list[Ship]:
        """Return the ships with `ship_ids`. Raise `UserError` if it is empty or has an unknown ID."""
        requested_ids = set(ship_ids)
        ships = [ship for ship in self.ships if ship.id in requested_ids]
        require(
            ships and len(ships) == len(requested_ids),
            "You have no such ship." if requested_ids else "Choose some ships.",
        )
        return ships

    def remove_ships(self, ships: Iterable[Ship]) -> None:
        """Remove `ships` from this empire, matching them by ID."""
        removed_ids = {ship.id for ship in ships}
        self.ships = [ship for ship in self.ships if ship.id not in removed_ids]

    def reset_ledger(self) -> None:
        """Start a new ledger whose opening balance is the treasury."""
        self.ledger = {"Brought forward": self.treasury}

    def record_transaction(self, account: str, points: int) -> None:
        """Add `points`, negative for an expense, to the treasury and to `account` in the ledger."""
        self.treasury += points
        self.ledger[account] = self.ledger.get(account, 0) + points


def count_troops(ships: Iterable[Ship]) -> int:
    """Return the number of troops aboard `ships`."""
    return sum(ship.troops for ship in ships)


def adjust_troops_aboard(empire: Empire, ships: Iterable[Ship], troop_change: int) -> None:
    """Load `troop_change` troops onto `ships`, or unload them if it is negative.

    The caller must ensure that `ships` have enough free spaces, or enough troops.
    """
    for ship in ships:
        moved_troops = max(-ship.troops, min(troop_change, empire.get_design(ship).troops - ship.troops))
        ship.troops += moved_troops
        troop_change -= moved_troops
