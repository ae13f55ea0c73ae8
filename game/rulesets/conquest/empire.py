"""One empire's fleets, colonies, surveys and research. All of it is visible to the empire's player."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, field

from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.conquest.rule_data import Units
from game.text import format_count, format_list

# The seat index of the locals, who inhabit the neutral systems.
LOCALS_SEAT = -1
# A site identifies a planet: hex_index * ORBIT_COUNT + orbit. The last orbit is reserved for an
# empire's entry.
ORBIT_COUNT = 4
Site = int


class Planet(Struct, frozen=True, array_like=True):
    """A planet that can be settled. `capacity` is in millions of people."""

    kind: str
    capacity: int = 0
    rich: bool = False
    # Used by the expeditions economy, which represents a whole system as one planet.
    habitability: int = 0
    rating: int = 0


class System(Struct, frozen=True, array_like=True):
    """The planets of one star, in orbit order."""

    planets: tuple[Planet, ...]
    gas_giant: bool


class Fleet(Struct, omit_defaults=True):
    """A group of one empire's units that share a hex and orders."""

    id: int
    hex_index: HexIndex = field(name="place")
    units: Units
    # Every hex still to be entered, in order.
    route: list[HexIndex] = []
    explores: bool = False
    settles: bool = False
    # Ordered to stay, so it is not listed as idle.
    parked: bool = False
    # Hexes moved since the last refueling.
    fuel_used: int = field(default=0, name="burnt")
    came_from: HexIndex | None = None

    @property
    def name(self) -> str:
        return f"Fleet {self.id}"

    @property
    def destination(self) -> HexIndex:
        return self.route[-1] if self.route else self.hex_index


class Hull(Struct, array_like=True):
    """A ship under construction in a yard."""

    kind: str
    remaining_points: int
    idle: bool = False


class Yard(Struct, array_like=True):
    """A shipyard. `capacity` is both its maximum hull price and its construction points per turn."""

    capacity: int
    hulls: list[Hull] = []
    # Pins an ordered upgrade to this yard, even if later research makes a larger yard upgradable.
    is_upgrade_ordered: bool = False


class Colony(Struct, omit_defaults=True):
    """A settled planet, or the placeholder at an empire's entry that holds its starting points."""

    site: Site
    planet: Planet
    # The seat that a conquered colony reverts to. It equals the holder's seat otherwise.
    founder: int
    # In millions, or a colony count in the expeditions economy.
    population: int
    factories: int = 0
    resources: int = 0
    defences: Units = {}
    shield_hits: int = 0
    yards: list[Yard] = []
    post: bool = True
    # Founded in this turn, so not yet a command post.
    new: bool = False
    besieged: bool = False
    # Conquered since the last production turn.
    sacked: bool = False
    # During a production turn: the population growth, the IP to spend, and the purchases ordered.
    grown: int = 0
    output: int = 0
    orders: Units = {}

    @property
    def hex_index(self) -> HexIndex:
        return self.site // ORBIT_COUNT

    @property
    def is_entry(self) -> bool:
        """Whether this is the placeholder that holds the empire's starting points."""
        return self.site % ORBIT_COUNT == ORBIT_COUNT - 1


class Sighting(Struct, frozen=True, array_like=True):
    """Another empire's colony, as it was last observed."""

    seat: int
    population: int
    defences: Units
    shield_hits: int
    turn: int
    # The holder's GROUND level; 0 unless the combat system uses troops.
    tech_level: int = 0


class Project(Struct, array_like=True):
    """The progress of research into one technology."""

    points: int
    # The production turn in which it was last funded, the attempts bought in that turn, and whether it
    # was then new or lapsed.
    turn: int
    attempt_count: int
    has_startup_cost: bool


class Empire(Struct):
    """The private state of one seat, or of the locals."""

    seat: int
    # Seeds the computer player's choices without revealing the game's seed.
    ai_seed: int = field(name="key")
    entry: HexIndex
    fleets: list[Fleet] = []
    colonies: list[Colony] = []
    surveys: dict[HexIndex, System] = {}
    # The empty hexes searched, and whether each has a brown dwarf.
    searched: dict[HexIndex, bool] = {}
    sightings: dict[Site, Sighting] = {}
    # The price of the enemy warships that remained at each star after the last battle there.
    enemy_fleet_values: dict[HexIndex, int] = field(default={}, name="met")
    known: list[str] = []
    projects: dict[str, Project] = {}
    boxes: dict[str, int] = {}
    # The default research target, and the track on which the empire started one level ahead.
    focus: str = ""
    lead: str = ""
    research_spent: int = 0
    # The colonies to attack after this turn's movement, and the stars that may need a landing decision.
    assaults: list[Site] = []
    arrivals: list[HexIndex] = []
    # The player is prompted for orders only after a notable event, unless `prompts_every_turn` is set.
    needs_prompt: bool = field(default=True, name="roused")
    prompts_every_turn: bool = field(default=False, name="watches")
    fleets_made: int = 0
    # By shielded colony: the ships allocated to its shield (automatic if absent), and those that have
    # fired at it in this turn.
    siege_orders: dict[Site, Units] = {}
    volleys: dict[Site, Units] = {}

    @property
    def has_starting_points(self) -> bool:
        """Whether the empire has yet to finish its first production step."""
        return any(colony.is_entry for colony in self.colonies)

    def create_fleet(self, hex_index: HexIndex, units: Units, fuel_used: int = 0) -> Fleet:
        """Add and return a new fleet of `units` at `hex_index`, omitting zero counts."""
        self.fleets_made += 1
        nonzero_units = {kind: count for kind, count in units.items() if count}
        fleet = Fleet(self.fleets_made, hex_index, nonzero_units, fuel_used=fuel_used)
        self.fleets.append(fleet)
        return fleet

    def get_fleet(self, fleet_id: int) -> Fleet:
        """Return the fleet with `fleet_id`, or raise `UserError`."""
        matching_fleets = [fleet for fleet in self.fleets if fleet.id == fleet_id]
        require(matching_fleets, "You have no such fleet.")
        return matching_fleets[0]

    def find_colony(self, site: Site) -> Colony | None:
        """Return this empire's colony at `site`, or None."""
        return next((colony for colony in self.colonies if colony.site == site), None)

    def list_fleets_at(self, hex_index: HexIndex) -> list[Fleet]:
        """Return this empire's fleets at `hex_index`."""
        return [fleet for fleet in self.fleets if fleet.hex_index == hex_index]

    def count_units_at(self, hex_index: HexIndex) -> Counter[str]:
        """Return the units in this empire's fleets at `hex_index`, excluding colony defenses."""
        return count_units(self.list_fleets_at(hex_index))

    def remove_units(self, fleets: Iterable[Fleet], kind: str, count: int) -> None:
        """Remove up to `count` units of `kind` from `fleets`, in order, and delete empty fleets."""
        for fleet in fleets:
            removed_count = min(count, fleet.units.get(kind, 0))
            fleet.units = subtract_units(fleet.units, {kind: removed_count})
            count -= removed_count
        self.fleets = [fleet for fleet in self.fleets if fleet.units]


def count_units(fleets: Iterable[Fleet]) -> Counter[str]:
    """Return the total count of each unit kind in `fleets`."""
    units = Counter[str]()
    for fleet in fleets:
        units.update(fleet.units)
    return units


def subtract_units(units: Units, removed_units: Units) -> Units:
    """Return `units` minus `removed_units`, keeping only positive counts."""
    return {
        kind: remaining_count
        for kind, count in units.items()
        if (remaining_count := count - removed_units.get(kind, 0)) > 0
    }


def format_units(units: Units) -> str:
    """Return `units` as text such as "2 scouts and 1 corvette", or "nothing"."""
    plurals = {"militia": "militia", "factory": "factories"}
    labels = (format_count(count, kind, plurals.get(kind, "")) for kind, count in units.items() if count)
    return format_list(labels, 12) or "nothing"
