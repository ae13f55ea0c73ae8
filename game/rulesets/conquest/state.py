"""The saved state of a Conquest game."""

from enum import StrEnum

from msgspec import Struct, field

from game.engine.ruleset import Outcome
from game.maps.hexes import HexIndex
from game.rulesets.conquest.empire import Empire, Site, System
from game.rulesets.conquest.options import Options
from game.rulesets.conquest.parts.combat import Side
from game.rulesets.conquest.rule_data import Chit


class Step(StrEnum):
    """A stage of a player's turn, the production turn, or the end of the game."""

    MOVE = "move"
    BATTLE = "battle"
    LANDINGS = "landings"
    # The production step of turn 0 is the setup.
    PRODUCTION = "production"
    OVER = "over"


class Battle(Struct):
    """A battle in progress. All of it is visible to both sides."""

    hex_index: HexIndex = field(name="place")
    attacker: Side
    defender: Side
    # The colony under attack; None for a battle in space.
    site: Site | None = None
    round: int = 0
    # The count of drop troops that landed during the battle.
    dropped: int = 0
    # The defender has a colony here, for drop troops to land on.
    defender_has_colony: bool = field(default=False, name="at_home")
    # Human players are fighting it, so it remains in the state after it ends, until `CloseBattle`.
    is_interactive: bool = field(default=False, name="watched")
    held_by: int | None = None
    over: bool = False

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.attacker, self.defender

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats of both sides in ascending order, excluding the locals."""
        return tuple(sorted(side.seat for side in self.sides if side.seat >= 0))


class Standing(Struct, frozen=True, array_like=True):
    """One empire's statistics at the end of a turn."""

    score: int
    output: int
    fleet_value: int


class State(Struct):
    """The complete state of a game, including every empire's secrets."""

    seed: int
    options: Options
    names: list[str]
    systems: dict[HexIndex, System]
    empires: list[Empire]
    locals: Empire
    # A chit is removed when an empire founds or conquers a colony at its star.
    chits: dict[HexIndex, Chit] = {}
    turn: int = 0
    step: Step = Step.PRODUCTION
    # The seat whose turn it is.
    seat: int = 0
    pending_seats: list[int] = field(default=[], name="waiting")
    finished_seats: list[int] = field(default=[], name="finished")
    # Public information: the seats with ships in each hex, and with a command post at each star.
    presence: dict[HexIndex, list[int]] = {}
    posts: dict[HexIndex, list[int]] = {}
    battle: Battle | None = None
    # In this player's turn: the hex and enemy seat of each battle, and the colonies attacked.
    fought: list[tuple[HexIndex, int]] = []
    attacked: list[Site] = []
    growth_die: int = 0
    history: list[list[Standing]] = []
    outcome: Outcome | None = None
    computers: dict[int, str] = {}
    solo_seat: int | None = field(default=None, name="solo")
    # Simulation metrics of this turn and the previous one, as (turn, chart title, bar label).
    metric_records: list[tuple[int, str, str]] = field(default=[], name="deeds")
    # Only the referee retires a seat. Elimination by the rules would reveal what an empire has left.
    eliminated_seats: list[int] = []
