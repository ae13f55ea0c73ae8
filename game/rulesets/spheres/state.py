"""The stored state of a war. Only the seed is secret."""

from enum import IntEnum, StrEnum

from msgspec import Struct, field

from game.battle.ship_factory import ShipFit
from game.battle.state import Battle
from game.engine.cube import Position
from game.engine.ruleset import Outcome
from game.rulesets.spheres.options import Options

SEATS = 0, 1
SeatPair = tuple[int, int]


class Step(StrEnum):
    """The step of the war that is currently displayed."""

    FOUNDING = "founding"
    HOMES = "homes"
    BRIEFING = "briefing"
    AFTERMATH = "aftermath"
    SPHERES = "sphere rolls"
    OVER = "over"


class Stage(IntEnum):
    """The stage of the war. Its value is the index of the sorted die that gives a system's significance."""

    OPENING = 0
    MIDDLE = 1
    END = 2


class Die(Struct, frozen=True, array_like=True):
    """A rolled die. `kept` is False if the roll was discarded."""

    face: int
    kept: bool = True
    # Fewer than 6 sides means a uniform choice from 1 to `sides`.
    sides: int = 6


class Vessel(Struct, frozen=True):
    """A generated ship."""

    name: str
    fit: ShipFit

    @property
    def size(self) -> int:
        """The ship's size, from 1 to 5."""
        return self.fit.rank + 1


class Force(Struct, frozen=True):
    """One side's ships for a battle, with the dice that generated them and its `distance` from home."""

    distance: int
    sphere: int
    size_dice: tuple[Die, ...]
    ship_dice: tuple[Die, ...]
    ships: tuple[Vessel, ...]

    @property
    def size(self) -> int:
        """The sum of the ships' sizes."""
        return sum(ship.size for ship in self.ships)


class Briefing(Struct, frozen=True):
    """A generated battle: its location, its significance, and a force for each seat."""

    system: str
    site: Position
    stage: Stage
    significance_dice: tuple[Die, ...]
    forces: tuple[Force, ...]

    @property
    def significance(self) -> int:
        """The face of the kept significance die."""
        return next(die.face for die in self.significance_dice if die.kept)


class BattleRecord(Struct, frozen=True, array_like=True):
    """A battle in the war diary."""

    system: str
    site: Position
    significance: int
    sizes: SeatPair
    lost: SeatPair
    # Each side's penalty die, or 0 if its losses were not significant; and its resulting penalty.
    dice: SeatPair
    penalties: SeatPair


class Period(Struct, array_like=True):
    """A series of `battle_count` battles, followed by a sphere roll for each side."""

    battle_count: int
    battle_records: list[BattleRecord] = []
    # Set when the period ends: the sphere dice, and the resulting spheres.
    dice: SeatPair | None = None
    spheres: SeatPair | None = None

    def sum_penalties(self, seat: int) -> int:
        """Return the amount subtracted from the sphere roll of `seat`."""
        return sum(record.penalties[seat] for record in self.battle_records)


class DiceRequest(Struct, frozen=True):
    """The real dice that the player must enter next."""

    purpose: str
    die_count: int = field(name="number")
    sides: int


class War(Struct):
    """The public part of the state, which also serves as the view."""

    options: Options
    names: list[str]
    # Each seat's player kind. A computer's kind also captains its side in an auto-resolved battle.
    captains: list[str]
    step: Step = Step.FOUNDING
    homes: list[Position] = []
    spheres: SeatPair = (1, 1)
    periods: list[Period] = []
    # The stage to which the player has manually advanced the war.
    min_stage: Stage = field(default=Stage.OPENING, name="least_stage")
    briefing: Briefing | None = None
    board: Battle | None = None
    # Each side's lost size in the current battle, from its entry until it is recorded.
    lost: SeatPair | None = None
    # The real dice entered so far for the current step, and the next request.
    entered_faces: list[int] = field(default=[], name="typed")
    dice_request: DiceRequest | None = field(default=None, name="wanted")
    outcome: Outcome | None = None

    @property
    def turn(self) -> int:
        """The number of the current period, from 1."""
        return max(1, len(self.periods))

    @property
    def battle_number(self) -> int:
        """The number, from 1, of the period's current or latest battle; 0 before the first period."""
        if not self.periods:
            return 0
        record_count = len(self.periods[-1].battle_records)
        return record_count + 1 if self.step is Step.BRIEFING else record_count

    def get_period_stage(self, period_number: int) -> Stage:
        """Return the stage of `period_number`. It advances every two periods, and is at least `min_stage`."""
        return max(self.min_stage, Stage(min((period_number - 1) // 2, Stage.END)))

    @property
    def next_stage(self) -> Stage:
        """The stage of the next battle to be rolled."""
        has_more_battles = self.periods and self.battle_number < self.periods[-1].battle_count
        return self.get_period_stage(len(self.periods) if has_more_battles else len(self.periods) + 1)

    def sum_losses(self, seat: int) -> int:
        """Return the total size of the ships that `seat` has lost in the war."""
        return sum(record.lost[seat] for period in self.periods for record in period.battle_records)

    def get_sphere_history(self) -> list[list[int]]:
        """Return each side's sphere at the start and after each period."""
        return [[1, *(period.spheres[seat] for period in self.periods if period.spheres)] for seat in SEATS]


class State(Struct):
    """The root of a saved war."""

    seed: int
    war: War
