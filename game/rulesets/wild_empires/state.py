"""The stored state of a Wild Empires campaign."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from game.battle.result import ShipResult
from game.battle.state import Battle
from game.campaign.journal import Checkpoint
from game.engine.ruleset import Outcome
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.empire import Empire
from game.rulesets.wild_empires.options import Options
from game.rulesets.wild_empires.sheet import SectorBattleSheet
from game.ships.roster import DEFAULT_ROSTER_CONFIG, RosterConfig

PHASES_PER_TURN = 4
TrappedFate = Literal["fight on", "scuttle", "surrender"]


class Step(StrEnum):
    """The current step in the sequence of play."""

    SET_UP = "set-up"
    ORDERS = "orders"
    BATTLES = "battles"
    ASSAULTS = "assaults"
    ECONOMICS = "economics"
    OVER = "over"


class ForceSummary(Struct, frozen=True, array_like=True):
    """The public summary of one empire's ships in one sector."""

    seat: int
    ship_count: int
    # 0 unless the `fleets_seen` option is "open".
    points: int


class Front(Struct):
    """A sector where enemy forces met in this phase. All fields are public."""

    hex_index: HexIndex = field(name="place")
    seats: tuple[int, ...]
    # The seats that still have to fight. Empty once the battle is resolved.
    fighting_seats: tuple[int, ...] = field(name="fighters")
    held_by: int | None = None
    # True if one side won outright, false if `held_by` comes from the rule for undecided battles.
    decided: bool = False
    last_stand: bool = False
    retreats: dict[int, HexIndex] = {}
    # The fate of each seat's ships that cannot retreat. None until the seat chooses.
    trapped: dict[int, TrappedFate | None] = {}


class BattleKey(Struct, frozen=True):
    """Identifies a battle. A sector has at most one in a phase, and then at most one last stand."""

    turn: int
    phase: int
    hex_index: HexIndex
    last_stand: bool = False


class BattleRecord(Struct, frozen=True):
    """A recent battle, with the sheet from which the referee can correct its `results`."""

    turn: int
    phase: int
    sheet: SectorBattleSheet
    results: dict[int, ShipResult]

    @property
    def key(self) -> BattleKey:
        return BattleKey(self.turn, self.phase, self.sheet.hex_index, self.sheet.last_stand)


class State(Struct):
    """The complete campaign state, including every empire's secrets."""

    seed: int
    options: Options
    names: list[str]
    # Each empire's starting planets, its home first.
    starts: list[list[HexIndex]]
    classes: dict[HexIndex, str]
    owners: dict[HexIndex, int]
    troops: dict[HexIndex, int]
    empires: list[Empire] = []
    turn: int = 1
    phase: int = 1
    step: Step = Step.SET_UP
    pending_seats: list[int] = field(default=[], name="waiting")
    finished_seats: list[int] = field(default=[], name="finished")
    eliminated_seats: list[int] = field(default=[], name="out")
    # Updated only by public changes, such as the end of a step or combat, so secret orders stay hidden.
    forces: dict[HexIndex, list[ForceSummary]] = {}
    fronts: list[Front] = []
    boards: dict[HexIndex, Battle] = {}
    # The planets attacked in this phase.
    bombarded: list[HexIndex] = []
    invaded: list[HexIndex] = []
    # The sector and seat of each force that is there only by retreat or capture in this phase.
    displaced_forces: list[tuple[HexIndex, int]] = []
    outcome: Outcome | None = None
    computers: dict[int, str] = {}
    solo_seat: int | None = field(default=None, name="solo")
    fleets: RosterConfig = DEFAULT_ROSTER_CONFIG
    # Balance lab records for this turn and the previous one: (turn, chart title, bar label).
    metric_records: list[tuple[int, str, str]] = field(default=[], name="deeds")
    # The correctable battles of this turn and the previous turn, and a checkpoint for each of those turns.
    recent_battles: list[BattleRecord] = []
    checkpoints: list[Checkpoint[Step]] = []

    def strip_unjournaled_fields(self) -> State:
        """Return a shallow copy without the journal and the fields that it does not reproduce."""
        return replace(self, checkpoints=[], boards={}, solo_seat=None)

    @property
    def absolute_phase(self) -> int:
        """A phase number that increases by one with each phase of the campaign."""
        return self.turn * PHASES_PER_TURN + self.phase
