"""The rule data of Conquest, decoded from assets/conquest.toml."""

from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from game.resources import ASSETS_DIRECTORY

# A count for each unit kind.
Units = dict[str, int]


class Rating(NamedTuple):
    """A combat rating: the sum of `dice_count` six-sided dice and `modifier`."""

    dice_count: int
    modifier: int

    def __str__(self) -> str:
        parts = []
        if self.dice_count:
            parts.append(f"{self.dice_count}d6" if self.dice_count > 1 else "d6")
        if self.modifier:
            parts.append(str(self.modifier))
        return "+".join(parts).replace("+-", "−")


class PlanetKind(Struct, frozen=True):
    """The growth rate, victory points and possible capacities of one kind of planet."""

    # The population, in millions, that grows by one million in a production turn; 0 for no growth.
    growth: int
    points: int
    capacities: tuple[int, ...]
    weight: float


class StarKind(Struct, frozen=True):
    """The distribution of planets around stars of one color."""

    # The mean planet count.
    planets: float
    # The relative frequency of each kind in `RuleData.planets`.
    kinds: tuple[int, ...]
    # The probability that a planet is mineral-rich.
    rich: float


class Technology(Struct, frozen=True):
    """One entry of the research chart."""

    row: str
    level: int
    price: int
    # Once the technology `after` is known, the price is `then`.
    after: str = ""
    then: int = 0
    gives: str = ""
    speed: int = 0
    yard: int = 0


class Unit(Struct, frozen=True):
    """The price and combat values of one kind of ship, troop or colony defense."""

    price: int
    needs: str = ""
    # The unit's row in the combat table; 0 if unarmed.
    rank: int = 0
    # Dice counts, for dice pool combat.
    attack: int = 0
    defence: int = 0
    steps: int = 1
    # The carrying capacity that the unit provides or, if negative, requires.
    carries: int = 0
    ground: bool = False
    # Whether the unit is a colony defense, which never moves.
    fixed: bool = False

    @property
    def is_warship(self) -> bool:
        return bool(self.rank or self.attack) and not (self.fixed or self.ground)


class Roster(Struct, frozen=True):
    """The unit kinds of one combat system, and the units that each empire starts with."""

    start: Units
    units: dict[str, Unit]


class Chit(Struct, frozen=True):
    """A counter drawn for a star when neutrals are enabled: its locals and its artifact, if any."""

    copy_count: int = field(name="number")
    colonies: int = 0
    space: int = 0
    ground: int = 0
    forces: Units = {}
    artifact: bool = False


class ExpeditionData(Struct, frozen=True):
    """The constants of the expeditions economy."""

    rating: int
    rich_rating: int
    colonies_a_militia: int


class RuleData(Struct, frozen=True):
    """The contents of assets/conquest.toml."""

    production_every: int
    speed: int
    range: int
    longer_range: int
    starting_points: int
    factory: int
    robotic_factory: int
    robotic_limit: int
    die: int
    start_up_die: int
    each_die_more: int
    siege_hits: int
    gas_giants_in_six: int
    brown_dwarf_on: int
    flip: int
    deck: int
    resource_cards: int
    resource_yield: int
    basic_yard: int
    kills: list[list[float]]
    amended_kills: list[list[float]]
    attack: list[Rating]
    fixed_defence: list[Rating]
    rolled_defence: list[Rating]
    boxes: list[list[int]]
    tracks: dict[str, int]
    artifact_rolls: int
    planets: dict[str, PlanetKind]
    stars: dict[str, StarKind]
    technologies: dict[str, Technology]
    armed_shields: dict[str, str | int]
    rosters: dict[str, Roster]
    expeditions: ExpeditionData
    chits: list[Chit]


RULE_DATA = msgspec.toml.decode((ASSETS_DIRECTORY / "conquest.toml").read_bytes(), type=RuleData)
