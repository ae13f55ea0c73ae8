"""The stored state of a battle. Participants may see all of it; the dice seed is kept separately."""

from enum import StrEnum
from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from game.battle.geometry import Battlefield, Cell, get_battlefield
from game.battle.options import BattleOptionValues, ExplosionRule, HitsRule
from game.battle.rule_data import SHIP_CLASSES, Arc, ShipClass, WeaponKind
from game.engine.seats import HUMAN
from game.ships.designs import Style, Weapon

FULL_STRENGTH = 100
MAX_DAMAGE_BAND = 3


class BattleStep(StrEnum):
    """The current step of a round."""

    MOVE = "move"
    WINGS = "wings"
    FIRE = "fire"
    # The round's fire has been resolved, and is displayed until the next round is started.
    DAMAGE = "damage"
    OVER = "over"


class ShipStatus(StrEnum):
    """Whether a ship is operational, or how it left the fight."""

    WORKING = "working"
    HULK = "hulk"
    EXPLODED = "exploded"
    STRUCK = "struck"
    DISENGAGED = "disengaged"
    LEFT_BY_FTL = "left by FTL"


class Unit(Struct, kw_only=True, omit_defaults=True):
    """The fields that ships and wings share."""

    # The index in `Battle.units`.
    index: int = field(default=0, name="number")
    name: str
    seat: int
    cell: Cell = 0
    # The cell where the unit began the round; None until it has moved.
    came_from: Cell | None = None
    # The index of the unit that each weapon is aimed at.
    aims: dict[WeaponKind, int] = {}
    # The percentage by which the hits that the unit rolls are scaled.
    strength: int = FULL_STRENGTH
    # Hundredths of a hit, carried over from the last shot.
    hit_remainder: int = field(default=FULL_STRENGTH // 2, name="left_over")


class Ship(Unit, kw_only=True):
    """A ship on the battle board."""

    # The index in `SHIP_CLASSES`.
    rank: int
    # None for an unarmed ship, which has no laser either.
    weapon: Weapon | None
    style: Style
    points: int
    # The length of the damage track: the number of hits that wreck the ship.
    track: int
    # A campaign ship's id and design name.
    id: int = 0
    design: str = ""
    can_jump: bool = True
    facing: int = 0
    damage: int = 0
    # The part of `damage` that predates this battle.
    carried_damage: int = 0
    ion_hits: int = 0
    torpedoes: int = 0
    # Torpedoes fired, or fighters lost.
    spent: int = 0
    status: ShipStatus = ShipStatus.WORKING
    jumping: bool = False
    # True once the ship has made its single roll to strike, and fought on.
    defiant: bool = False
    captor: int | None = None

    @property
    def ship_class(self) -> ShipClass:
        return SHIP_CLASSES[self.rank]

    @property
    def damage_band(self) -> int:
        """The number of full quarters of the track that are damaged, up to `MAX_DAMAGE_BAND`."""
        quarters = 4 * self.damage // self.track
        return quarters if quarters < MAX_DAMAGE_BAND else MAX_DAMAGE_BAND

    @property
    def penalty(self) -> int:
        """The amount that damage and ion hits subtract from each of the ship's functions."""
        return self.damage_band + self.ion_hits

    @property
    def attack(self) -> int:
        return SHIP_CLASSES[self.rank].attack - self.penalty

    @property
    def move(self) -> int:
        return max(0, SHIP_CLASSES[self.rank].move - self.penalty)

    @property
    def defense(self) -> int:
        return max(0, SHIP_CLASSES[self.rank].defense - self.penalty)

    @property
    def is_operational(self) -> bool:
        return self.status is _WORKING

    @property
    def is_on_board(self) -> bool:
        return self.status in _ON_BOARD


_WORKING = ShipStatus.WORKING
_ON_BOARD = (ShipStatus.WORKING, ShipStatus.HULK, ShipStatus.STRUCK)


class Wing(Unit, kw_only=True):
    """A group of interceptors or bombers, launched by a carrier."""

    # The carrier's index in `Battle.ships`.
    carrier: int
    weapon: Weapon
    fighters: int
    recalled: bool = False

    @property
    def is_operational(self) -> bool:
        return self.fighters > 0 and not self.recalled

    is_on_board = is_operational


class Side(Struct, omit_defaults=True):
    """One seat's participation in a battle."""

    seat: int
    name: str
    # `HUMAN`, or the name of an AI strategy.
    captain: str = HUMAN
    # The modifier of this side's rolls to strike, by the captor's seat.
    striking: dict[int, int] = {}
    conceded: bool = False
    # The total points of its operational ships at the start, and after each round.
    points_history: list[int] = field(default=[], name="afloat")
    # If true, human opponents can neither take this side over nor concede for it.
    is_computer_empire: bool = field(default=False, name="sovereign")


class Attack(Struct, frozen=True, array_like=True):
    """A shot before its dice are rolled. `shooter` and `target` are indexes in `Battle.units`.

    If `min_hit_face` is nonzero, each die hits or misses. Otherwise one die plus the modifiers is compared
    with `defense`.
    """

    shooter: int
    weapon: WeaponKind
    target: int
    dice_count: int = 1
    # The minimum face that hits, including the shooter's penalty. It can exceed 6.
    min_hit_face: int = 0
    attack_modifier: int = 0
    # The fusion bonus, or for a torpedo the negated move of the target's class.
    weapon_modifier: int = 0
    arc: Arc | None = None
    arc_modifier: int = 0
    defense: int = 0


class Shot(Struct, frozen=True, tag=True):
    """A rolled attack."""

    attack: Attack
    faces: tuple[int, ...]
    # The hits rolled, and the hits that count after scaling by strength.
    hits: int
    scored: int


class Incident(Struct, frozen=True, tag=True, omit_defaults=True):
    """A log entry other than a shot. `subject` is a seat for the first three kinds, else a unit index."""

    kind: Literal[
        "initiative",
        "concedes",
        "ends",
        "repairs",
        "damaged",
        "hulk",
        "explodes",
        "defies",
        "strikes",
        "wiped out",
        "disengages",
        "jumps",
    ]
    subject: int | None = field(name="who")
    faces: tuple[int, ...] = ()
    # By kind: the initiative position, remaining ion hits, total damage, excess damage or strike modifier.
    value: int = field(default=0, name="figure")


class Battle(Struct, dict=True):
    """The complete state of one battle, except for its dice seed."""

    # In this round's initiative order.
    sides: list[Side]
    ships: list[Ship]
    wings: list[Wing]
    radius: int
    rows: int
    asteroids: frozenset[Cell]
    hits: HitsRule
    explosion: ExplosionRule
    # True in a campaign, where ships may strike and the AI withdraws to preserve them.
    campaign: bool
    # The fleets began within range, because one was caught withdrawing.
    pursuit: bool = False
    round: int = 0
    step: BattleStep = BattleStep.MOVE
    # The seat that must act next.
    acting: int = 0
    # The shots of the latest round, and their consequences.
    fire: list[Shot | Incident] = []
    shots_fired: int = 0
    # If true, each round starts without waiting for a player.
    is_auto_resolving: bool = field(default=False, name="hurried")
    # The seat that holds the field once the battle is over, if any.
    held_by: int | None = None

    @cached_property
    def battlefield(self) -> Battlefield:
        return get_battlefield(self.radius, self.rows, self.asteroids)

    @cached_property
    def units(self) -> list[Ship | Wing]:
        return [*self.ships, *self.wings]

    @cached_property
    def occupied_cells(self) -> set[Cell]:
        """The cells that hold a ship. Code that moves or removes a ship must update this cached set."""
        return {ship.cell for ship in self.ships if ship.is_on_board}

    @property
    def options(self) -> BattleOptionValues:
        return BattleOptionValues(self.hits, self.explosion, bool(self.asteroids))

    @property
    def is_joined(self) -> bool:
        """Whether all ships have moved in the first round, or the battle is already over."""
        return self.round > 1 or self.step is not BattleStep.MOVE

    def get_side(self, seat: int) -> Side:
        """Return the side of `seat`."""
        return next(side for side in self.sides if side.seat == seat)

    def list_active_ships(self, seat: int) -> list[Ship]:
        """Return the operational ships of `seat`."""
        return [ship for ship in self.ships if ship.seat == seat and ship.status is _WORKING]

    def list_active_wings(self, seat: int) -> list[Wing]:
        """Return the operational wings of `seat`."""
        return [wing for wing in self.wings if wing.seat == seat and wing.is_operational]

    def get_active_seats(self) -> set[int]:
        """Return the seats that have an operational ship, including any that have conceded."""
        return {ship.seat for ship in self.ships if ship.status is _WORKING}

    def list_opponents(self, seat: int) -> list[int]:
        """Return the active seats other than `seat` that have not conceded, in ascending order."""
        return [
            other_seat
            for other_seat in sorted(self.get_active_seats())
            if other_seat != seat and not self.get_side(other_seat).conceded
        ]
