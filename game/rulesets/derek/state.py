"""The complete stored state of a campaign, secrets included."""

from enum import StrEnum

from msgspec import Struct, field
from msgspec.structs import replace

from game.battle.result import Combatant, ShipResult
from game.battle.state import Battle
from game.campaign.journal import Checkpoint
from game.engine.events import Die
from game.engine.ruleset import Outcome
from game.maps.hexes import HexIndex
from game.rulesets.derek.empire import Declaration, Empire, Presence, Ship
from game.rulesets.derek.options import Options
from game.ships.roster import DEFAULT_ROSTER_CONFIG, RosterConfig


class Phase(StrEnum):
    """The phases of a campaign, in playing order."""

    SET_UP = "set-up"
    ECONOMIC = "economic"
    MOVEMENT = "movement"
    # The resolution phase has two steps: declaring in secret, then the reveal and its battles.
    DECLARATION = "declaration"
    RESOLUTION = "resolution"
    OVER = "over"


class Pursuit(Struct, frozen=True):
    """One roll by the seat `pursuer` to catch the withdrawing seat `quarry`."""

    pursuer: int
    quarry: int
    die: Die
    caught: bool


class Contact(Struct):
    """A hex with ships of several seats. It is public, so `declarations` is empty until the reveal."""

    hex_index: HexIndex = field(name="place")
    seats: tuple[int, ...]
    declarations: dict[int, Declaration] = {}
    pursuits: list[Pursuit] = []
    combatant_seats: tuple[int, ...] = field(default=(), name="fighters")
    fought: bool = False
    held_by: int | None = None

    @property
    def caught_seats(self) -> list[int]:
        """The withdrawing seats that a pursuer caught."""
        return [pursuit.quarry for pursuit in self.pursuits if pursuit.caught]

    @property
    def has_pending_battle(self) -> bool:
        """Whether the declarations led to a battle that has no result yet."""
        return bool(self.combatant_seats) and not self.fought


class StrikingModifier(Struct, frozen=True):
    """The modifier on the victim's rolls to strike its colours to the captor."""

    victim: int
    captor: int
    modifier: int


class DieRequest(Struct, frozen=True):
    """A real die that the players must roll and enter. `purpose` is its key in `State.entered_faces`."""

    purpose: str
    sides: int
    # The description shown to the players.
    label: str


class BattleRecord(Struct):
    """A recent battle, with the data needed to restore its ships if the referee corrects the result."""

    turn: int
    hex_index: HexIndex = field(name="place")
    seats: tuple[int, ...]
    combatants: list[Combatant]
    ships: list[Ship]
    striking: list[StrikingModifier]
    results: dict[int, ShipResult]


class State(Struct):
    """The root of a saved campaign. `names`, `homes` and `empires` are indexed by seat."""

    seed: int
    options: Options
    names: list[str]
    homes: list[HexIndex]
    empires: list[Empire]
    owners: dict[HexIndex, int]
    yields: dict[HexIndex, int]
    turn: int = 1
    phase: Phase = Phase.SET_UP
    # Seats that have yet to finish a secret phase, and seats that have.
    pending_seats: list[int] = field(default=[], name="waiting")
    finished_seats: list[int] = field(default=[], name="finished")
    eliminated_seats: list[int] = field(default=[], name="out")
    # The next three fields change only when a phase resolves, so rivals see no order given during one.
    presence: dict[HexIndex, list[Presence]] = {}
    bases: dict[HexIndex, int] = {}
    # On the map, but neither stops nor supply links. An active base in the same hex takes precedence.
    mothballed_bases: dict[HexIndex, int] = {}
    contacts: list[Contact] = []
    striking: list[StrikingModifier] = []
    outcome: Outcome | None = None
    # The battles in progress on the board. Each is visible only to its combatants.
    boards: dict[HexIndex, Battle] = {}
    # The battles of this turn and the previous turn.
    recent_battles: list[BattleRecord] = field(default=[], name="fought")
    # With real dice: the dice that the phase still needs, and the faces entered so far by purpose.
    die_requests: list[DieRequest] = field(default=[], name="dice_wanted")
    entered_faces: dict[str, int] = field(default={}, name="dice_typed")
    # The player kind of each computer seat.
    computers: dict[int, str] = {}
    # See `MatchStatus.solo_seat`.
    solo_seat: int | None = field(default=None, name="solo")
    # True while the guide is active and the rival follows its script.
    guided: bool = False
    # The ship list, stored for late joiners and for changes of house rules.
    fleets: RosterConfig = DEFAULT_ROSTER_CONFIG
    # One for each turn in `recent_battles`.
    checkpoints: list[Checkpoint[Phase]] = []

    def strip_unjournaled_fields(self) -> State:
        """Return a shallow copy without the journal and the fields that it does not reproduce."""
        return replace(self, checkpoints=[], boards={}, computers={}, solo_seat=None, guided=False)
