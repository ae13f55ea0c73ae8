"""The battle constants in `assets/tactics.toml`: ship classes, ranges, arcs and required rolls."""

from enum import IntEnum
from typing import Literal

import msgspec
from msgspec import Struct

from game.resources import ASSETS_DIRECTORY
from game.ships.designs import Style, Weapon

# Every armed ship has a laser in addition to its `Weapon`.
WeaponKind = Literal["laser", Weapon]
WING_WEAPONS: tuple[Weapon, ...] = ("interceptors", "bombers")


class Arc(IntEnum):
    """The direction of a target, relative to the shooter's facing."""

    DEAD_ON = 0
    FRONT = 1
    SIDE = 2
    REAR = 3

    @property
    def label(self) -> str:
        return "dead on" if self is Arc.DEAD_ON else f"{self.name.lower()} arc"


class ShipClass(Struct, frozen=True):
    """The statistics of an undamaged ship of one class."""

    name: str
    hits: int
    attack: int
    move: int
    defense: int
    torpedoes: int
    # The number of ion dice, or of wings.
    shots: int
    # The point cost with each weapon that the class may carry.
    points: dict[Weapon, int]
    max_mass: int | None = None
    max_cost: int | None = None


class BattleRuleData(Struct, frozen=True):
    """The contents of `assets/tactics.toml`, which documents the fields."""

    last_round: int
    fighters_per_wing: int
    wing_move: int
    fusion_bonus: int
    torpedo_bonus: int
    asteroid_defense: int
    min_repair_face: int
    max_ion_hits: int
    min_strike_roll: int
    min_hit_faces: dict[WeaponKind, int]
    ranges: dict[WeaponKind, int]
    arcs: dict[Style, tuple[int, int, int, int]]
    cost_power: float
    wasted_hits: int
    hull_points: int
    style_points: dict[Style, float]
    classes: tuple[ShipClass, ...]


BATTLE_RULES = msgspec.toml.decode((ASSETS_DIRECTORY / "tactics.toml").read_bytes(), type=BattleRuleData)
SHIP_CLASSES = BATTLE_RULES.classes
MAX_RANGE = max(BATTLE_RULES.ranges.values())


def compute_class_rank(mass: int, cost: int) -> int:
    """Return the index in `SHIP_CLASSES` for a campaign ship's `mass`, or its `cost` if `mass` is 0."""
    class_limits = [ship_class.max_mass if mass else ship_class.max_cost for ship_class in SHIP_CLASSES]
    return next(rank for rank, limit in enumerate(class_limits) if limit is None or (mass or cost) <= limit)
