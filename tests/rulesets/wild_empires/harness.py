"""A row of sectors, and a harness that sets up positions on it. Upper case is class A; * marks a home.

ASTER* - Birch - Cedar - Gorse - NETTLE - (Void) - Pine - Rowan - Sloe - TEAK*
"""

from game.engine.events import PUBLIC, REFEREE
from game.maps.hexes import Grid
from game.maps.starmap import Star, Starmap
from game.rulesets.wild_empires.battles import EndBattlesStep
from game.rulesets.wild_empires.catalog import AddDesigns
from game.rulesets.wild_empires.commands import FinishStep
from game.rulesets.wild_empires.edits import SetPlanet
from game.rulesets.wild_empires.movement import Move
from game.rulesets.wild_empires.setup import BuyFleet
from game.rulesets.wild_empires.ship_edits import AddShips
from tests.harness import GameHarness

SHRIKE_KEY = 2
GRID = Grid(31, 3, "x", False, 64, 56, 32)
STARS = (
    Star("Aster", 1, 1, home=1, planet="A"),
    Star("Birch", 4, 1, planet="B", empire=1),
    Star("Cedar", 7, 1, planet="B", empire=1),
    Star("Gorse", 10, 1, planet="B"),
    Star("Nettle", 13, 1, planet="A", terrain="asteroids"),
    Star("Pine", 19, 1, planet="B"),
    Star("Rowan", 22, 1, planet="B", empire=2),
    Star("Sloe", 25, 1, planet="B", empire=2),
    Star("Teak", 28, 1, home=2, planet="A"),
)
ROW_MAP = Starmap("Row", GRID, STARS, voids=(Star("Void", 16, 1, void=True),))
HEX_BY_NAME = {site.name: hex_index for hex_index, site in ROW_MAP.sites.items()}


class WildEmpiresHarness(GameHarness):
    """Starts at the first orders step, with one idle Shrike at each home and the other points unspent."""

    def __init__(self, designs=(), starmap=ROW_MAP, player_kinds=("human", "human"), **options):
        super().__init__("wild-empires", player_kinds, starmap, **options)
        for seat in range(len(player_kinds)):
            self.apply_command(seat, BuyFleet({SHRIKE_KEY: 1}))
            if designs:
                self.apply_command(seat, AddDesigns(designs))
            self.apply_command(seat, FinishStep())

    def get_empire(self, seat=0):
        return self.state.empires[seat]

    def get_design_key(self, design_name, seat=0):
        return next(
            key for key, design in self.get_empire(seat).designs.items() if design.name == design_name
        )

    def add_ships(self, seat, sector, design_name, ship_count=1, **fields):
        """Add `ship_count` ships at `sector`, set `fields` on each, and return their ids."""
        key = self.get_design_key(design_name, seat)
        self.apply_command(REFEREE, AddShips(seat, HEX_BY_NAME[sector], key, ship_count))
        for ship in self.get_empire(seat).ships[-ship_count:]:
            for field, value in fields.items():
                setattr(ship, field, value)
        return tuple(ship.id for ship in self.get_empire(seat).ships[-ship_count:])

    def get_ship(self, ship_ids, seat=0):
        """Return the first of the ships with `ship_ids`."""
        return self.get_empire(seat).get_ships(ship_ids)[0]

    def set_planet(self, sector, owner, troops=500):
        self.apply_command(REFEREE, SetPlanet(HEX_BY_NAME[sector], owner, troops))

    def move_ships(self, seat, ship_ids, *route):
        self.apply_command(seat, Move(ship_ids, tuple(HEX_BY_NAME[name] for name in route)))

    def finish_step(self):
        """Finish the current step for every pending seat."""
        stage = self.status.stage
        if self.state.fronts:
            self.apply_command(PUBLIC, EndBattlesStep())
        while self.status.stage == stage:
            self.apply_command(self.state.pending_seats[0], FinishStep())

    def advance_to(self, step):
        while self.state.step != step:
            self.finish_step()

    def get_troop_count(self, sector):
        return self.state.troops[HEX_BY_NAME[sector]]

    def get_owner(self, sector):
        return self.state.owners.get(HEX_BY_NAME[sector])
