"""A small star map with fixed planets, and a harness that sets up positions on it.

Entry - - Ash - - - Elm - - - - Fir - - - - - - Oak - - - Yew   (seat 1 enters at the opposite corner)
"""

from game.engine.events import REFEREE
from game.maps.hexes import Grid
from game.maps.starmap import Star, Starmap
from game.rulesets.conquest import edits
from game.rulesets.conquest.battles import CloseBattle, ResolveBattle
from game.rulesets.conquest.commands import FinishStep, SetPromptEveryTurn
from game.rulesets.conquest.empire import ORBIT_COUNT, Planet, System
from game.rulesets.conquest.movement import Send
from game.rulesets.conquest.options import PRESETS
from game.rulesets.conquest.production import Spend
from tests.harness import GameHarness, Viewer

GRID = Grid(20, 4, "x", False, 64, 56, 32)
STARS = tuple(
    Star(name, col, 0, colour="yellow")
    for name, col in {"Ash": 2, "Elm": 6, "Fir": 10, "Oak": 14, "Yew": 18}.items()
)
FIELD_MAP = Starmap("Field", GRID, STARS)
HEX_BY_NAME = {star.name: GRID.get_hex_index(star.col, star.row) for star in STARS}
TERRAN = Planet("Terran", 80)


def get_site_id(star, orbit=0):
    return HEX_BY_NAME[star] * ORBIT_COUNT + orbit


class ConquestHarness(GameHarness):
    """Starts at the first move with no ships or locals, and a Terran planet at each star.

    Both seats are prompted every turn.
    """

    def __init__(self, preset="minimalist", starmap=FIELD_MAP, **options):
        super().__init__("conquest", starmap=starmap, **{**PRESETS[preset].values, **options})
        state = self.state
        state.locals.colonies = []
        state.locals.fleets = []
        state.chits = {}
        for star in HEX_BY_NAME:
            self.set_planets(star, TERRAN)
        for seat in (0, 1):
            empty_spending = Spend({self.get_empire(seat).colonies[0].site: {}})
            self.apply_command(seat, SetPromptEveryTurn(True), empty_spending)
            empire = self.get_empire(seat)
            empire.fleets = []
            empire.colonies[0].output = 0
            empire.boxes = {}
        self.apply_command(0, FinishStep())
        self.apply_command(1, FinishStep())
        for empire in self.state.empires:
            empire.boxes = {}

    def get_empire(self, seat=0):
        return self.state.empires[seat]

    def set_planets(self, star, *planets, gas_giant=True):
        self.state.systems[HEX_BY_NAME[star]] = System(
            self.get_view().parts.economy.build_settleable_planets(planets), gas_giant
        )

    def add_fleet(self, seat, star, is_surveyed=True, **units):
        """Give `seat` a fleet of `units` at `star` (a name or a hex index), and return the fleet's id."""
        hex_index = HEX_BY_NAME.get(star, star)
        if is_surveyed and hex_index in self.state.systems:
            self.get_empire(seat).surveys[hex_index] = self.state.systems[hex_index]
        unit_counts = {kind.replace("_", " "): count for kind, count in units.items()}
        self.apply_command(REFEREE, edits.SetShips(seat, hex_index, unit_counts))
        return self.get_empire(seat).fleets[-1].id

    def set_colony(self, seat, star, population, factories=0, **defenses):
        units = {kind.replace("_", " "): count for kind, count in defenses.items()}
        self.apply_command(REFEREE, edits.SetColony(seat, get_site_id(star), population, factories, units))

    def grant_technologies(self, *technologies, seat=0):
        self.get_empire(seat).known += technologies

    def send_fleet(self, fleet_id, star, seat=0, **units):
        units = units or self.get_empire(seat).get_fleet(fleet_id).units
        self.apply_command(seat, Send(fleet_id, units, HEX_BY_NAME.get(star, star)))

    def advance_step(self):
        """Finish the current step or battle. On entering production, clear the governors' orders."""
        viewer = Viewer(self.status.pending_seats[0])
        battle = self.state.battle
        was_production = self.state.step == "production"
        if not battle:
            command = FinishStep()
        elif battle.over:
            command = CloseBattle()
        else:
            command = ResolveBattle()
        self.apply_command(viewer, command)
        if self.state.step == "production" and not was_production:
            for seat in (0, 1):
                self.apply_command(
                    seat, Spend({colony.site: {} for colony in self.get_empire(seat).colonies})
                )

    def advance_turns(self, turn_count=1):
        target_turn = self.state.turn + turn_count
        while self.state.turn < target_turn and not self.status.is_over:
            self.advance_step()

    def advance_to_production(self):
        """Advance to production, with the governors' orders cleared. Return seat 0's first colony."""
        while self.state.step != "production":
            self.advance_step()
        return self.get_empire().colonies[0]
