"""A fixed star map, and harnesses that set up a position on it and then apply real commands.

Avon - Bree - Cole - Dart - Eden - Fife - Glen        Lone
 |                    |
Hale                 Nairn
 |                    |
Iona - Jura - Kent - Mull

A lane here is two hexes long, and Lone is four from Glen. The homes are Avon, Glen and Mull.
"""

import msgspec
import pytest

from game.battle.resolution import EnterResult
from game.battle.result import ShipResult
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.seats import Seat
from game.errors import UserError
from game.maps.hexes import Grid
from game.maps.starmap import Star, Starmap
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.movement import Move
from game.rulesets.derek.options import Options
from game.rulesets.derek.order_execution import get_default_order
from game.rulesets.derek.ruleset import Derek
from game.rulesets.derek.setup import SellAll
from game.rulesets.derek.ships import create_ships
from game.rulesets.derek.state import Phase, State
from game.rulesets.derek.turn import EndTurn
from game.ships.designs import Design

RULES = Derek()
GRID = Grid(24, 14, "x", False, 64, 56, 32)
STARS = (
    Star("Avon", 0, 0, home=1),
    Star("Bree", 2, 0),
    Star("Cole", 4, 0),
    Star("Dart", 6, 0),
    Star("Eden", 8, 0),
    Star("Fife", 10, 0),
    Star("Glen", 12, 0, home=2),
    Star("Hale", 0, 2),
    Star("Iona", 0, 4),
    Star("Jura", 2, 4),
    Star("Kent", 4, 4),
    Star("Lone", 16, 0),
    Star("Mull", 6, 4, home=3),
    Star("Nairn", 6, 2),
)
RING_MAP = Starmap("Ring", GRID, STARS)
AVON, BREE, COLE, DART, EDEN, FIFE, GLEN, HALE, IONA, JURA, KENT, LONE, MULL, NAIRN = RING_MAP.systems
# The empty hex that is two hexes from both Glen and Lone.
EMPTY_HEX = GRID.get_hex_index(14, 0)
RED, BLUE, GREEN = range(3)
SEAT_NAMES = ["Red", "Blue", "Green", *(f"Empire {number}" for number in range(4, 13))]
ENGAGE, WITHDRAW, STAND_OFF = Declaration


def build_lattice_map(system_count, column_count=7):
    """Return a map of `system_count` stars in rows, with twelve homes spread among them."""
    homes = {index * system_count // 12: 1 + (index * 7) % 12 for index in range(12)}
    stars = (
        Star(f"Star {index}", index % column_count * 2, index // column_count * 2, homes.get(index, 0))
        for index in range(system_count)
    )
    return Starmap("Lattice", GRID, tuple(stars))


def create_design(mass=30, cost=100, hull=12, **fields):
    return Design(f"Type {mass}-{cost}", mass, cost, hull, **fields)


def resolve_viewer(viewer_or_seat):
    return Viewer((viewer_or_seat,)) if isinstance(viewer_or_seat, int) else viewer_or_seat


class DerekHarness:
    """Applies each command to a copy decoded from JSON, as a match does."""

    def __init__(self, seat_count=2, seed=1, starmap=RING_MAP, player_kinds=(), **options):
        self.starmap = starmap
        seats = [*map(Seat, SEAT_NAMES, player_kinds or ["human"] * seat_count, strict=False)]
        self.state, self.events = RULES.create_state(starmap, seats, Options(**options), seed)

    @property
    def status(self):
        return RULES.get_status(self.state)

    def get_view(self, viewer):
        return RULES.build_view(self.starmap, self.state, resolve_viewer(viewer))

    def apply_command(self, viewer, command):
        state = msgspec.json.decode(msgspec.json.encode(self.state), type=State)
        events = RULES.apply_command(self.starmap, state, resolve_viewer(viewer), command)
        self.state = state
        self.events += events
        return events

    def copy(self):
        duplicate = object.__new__(type(self))
        duplicate.starmap = self.starmap
        duplicate.events = list(self.events)
        duplicate.state = msgspec.json.decode(msgspec.json.encode(self.state), type=State)
        return duplicate

    def list_visible_events(self, viewer_or_seat, events=None):
        viewer = resolve_viewer(viewer_or_seat)
        events = self.events if events is None else events
        return [event for event in events if event.audience is None or viewer.is_in_audience(event.audience)]

    def get_log_text(self, viewer):
        return "\n".join(event.text for event in self.list_visible_events(viewer))


class PositionHarness(DerekHarness):
    """Starts in set-up with no ships and the whole budget in each treasury."""

    def __init__(self, seat_count=2, seed=1, starmap=RING_MAP, **options):
        super().__init__(seat_count, seed, starmap, **options)
        for seat in range(seat_count):
            if self.get_empire(seat).list_ships():
                self.apply_command(seat, SellAll())

    def get_empire(self, seat):
        return self.state.empires[seat]

    def resolve_design_key(self, seat, design):
        """Return the key of `design`: the name of an existing design, or a `Design` to add to the catalog."""
        empire = self.get_empire(seat)
        if isinstance(design, str):
            return next(key for key, candidate in empire.designs.items() if candidate.name == design)
        empire.catalog.append(key := empire.allocate_id())
        empire.designs[key] = design
        return key

    def add_fleet(self, seat, hex_index, *designs, **condition):
        """Give `seat` a free fleet. Return its ships' ids, or a single id if it has only one ship.

        `condition` overrides fields of each ship.
        """
        assert self.state.phase is Phase.SET_UP
        ships = create_ships(
            self.get_view(seat), [self.resolve_design_key(seat, design) for design in designs]
        )
        ships = [msgspec.structs.replace(ship, **condition) for ship in ships]
        self.get_empire(seat).create_fleet(hex_index, ships)
        self.get_empire(seat).yields[hex_index] = self.state.yields.setdefault(hex_index, 0)
        return tuple(ship.id for ship in ships) if len(ships) > 1 else ships[0].id

    def set_owner(self, seat, *hex_indexes, system_yield=0):
        for hex_index in hex_indexes:
            self.state.owners[hex_index] = seat
            self.state.yields[hex_index] = self.get_empire(seat).yields[hex_index] = system_yield

    def find_ship_location(self, ship_id):
        """Return the `ShipLocation` of `ship_id`, or None if no empire has that ship."""
        for empire in self.state.empires:
            for location in empire.iter_ship_locations():
                if location.ship.id == ship_id:
                    return location
        return None

    def get_ship(self, ship_id):
        return self.find_ship_location(ship_id).ship

    def get_ship_hex(self, ship_id):
        return self.find_ship_location(ship_id).hex_index

    def get_fleet_id(self, ship_id):
        """Return the id of the fleet that contains `ship_id`, or None if the ship is mothballed."""
        fleet = self.find_ship_location(ship_id).fleet
        return fleet.id if fleet else None

    def get_ship_seat(self, ship_id):
        return next(
            empire.seat
            for empire in self.state.empires
            if any(ship.id == ship_id for ship in empire.list_ships())
        )

    def assert_rejected(self, viewer, command, message):
        with pytest.raises(UserError, match=message):
            self.apply_command(viewer, command)

    def apply_and_get_cost(self, seat, command):
        initial_treasury = self.get_empire(seat).treasury
        self.apply_command(seat, command)
        return initial_treasury - self.get_empire(seat).treasury

    def move_fleet(self, ship_id, *route):
        self.apply_command(self.get_ship_seat(ship_id), Move(self.get_fleet_id(ship_id), route))

    def finish_phase(self, seat):
        stage = self.status.stage
        while (seat,) in self.status.pending_seats and self.status.stage == stage:
            self.apply_command(seat, get_default_order(self.get_view(seat)))

    def advance_to(self, turn, phase="movement"):
        """Give default orders (pay affordable upkeep, hold, stand off) until `phase` of `turn`."""
        while self.status.stage != (turn, phase):
            assert self.state.turn <= turn, self.status
            assert not self.status.is_over, self.status
            if self.state.phase is Phase.RESOLUTION:
                self.apply_command(PUBLIC, EndTurn())
            else:
                self.finish_phase(self.state.pending_seats[0])
        return self

    def resolve_declarations(self, hex_index, *declarations):
        """Give `declarations` at `hex_index` in seat order, advance to resolution and return the contact."""
        self.advance_to(self.state.turn, "declaration")
        for seat, declaration in enumerate(declarations):
            self.apply_command(seat, Declare(hex_index, declaration))
        self.advance_to(self.state.turn, "resolution")
        return next(contact for contact in self.state.contacts if contact.hex_index == hex_index)

    def get_battle_sheet(self, hex_index):
        return next(sheet for sheet in self.get_view(REFEREE).battles if sheet.hex_index == hex_index)

    def build_result_command(self, hex_index, results):
        """Return an `EnterResult` in which every ship not in `results` stayed, undamaged."""
        default_results = {ship.id: ShipResult() for ship in self.get_battle_sheet(hex_index).ships}
        return EnterResult(hex_index, default_results | results)

    def resolve_battle(self, hex_index, results):
        if self.state.phase is not Phase.RESOLUTION:
            self.resolve_declarations(hex_index, ENGAGE)
        viewer = Viewer(self.get_battle_sheet(hex_index).seats)
        return self.apply_command(viewer, self.build_result_command(hex_index, results))
