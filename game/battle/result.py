"""A battle's inputs and outputs in campaign terms: combatants and their results."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from msgspec import Struct

from game.errors import require
from game.ships.designs import Design
from game.text import format_count


class Fate(StrEnum):
    """How the battle ended for one ship."""

    STAYED = "stayed"
    DISENGAGED = "disengaged"
    LEFT_BY_FTL = "left by FTL"
    STRUCK = "struck"
    SCUTTLED = "scuttled"
    DESTROYED = "destroyed"


class Combatant(Struct, frozen=True):
    """A campaign ship as all participants in its battle see it. `hull` is its remaining hull."""

    id: int
    name: str
    seat: int
    design: Design
    hull: int
    consumables: tuple[int, ...]
    can_jump: bool

    @classmethod
    def from_design(cls, design: Design, seat: int) -> Combatant:
        """Return an undamaged, fully loaded ship of `design`, with id 0 and the design's name."""
        consumable_counts = tuple(consumable.count for consumable in design.consumables)
        return cls(0, design.name, seat, design, design.hull, consumable_counts, design.ftl)


class ShipResult(Struct, frozen=True, omit_defaults=True):
    """The outcome of a battle for one ship."""

    fate: Fate = Fate.STAYED
    hull_lost: int = 0
    # The amount spent of each of the design's consumables, in order; empty if none was spent.
    spent: tuple[int, ...] = ()
    captor: int | None = None
    # The captor destroyed the ship after it struck.
    atrocity: bool = False
    # The ship did not surrender: it was wrecked, then salvaged by the side that held the field.
    hulk: bool = False

    @property
    def survives(self) -> bool:
        return self.fate not in (Fate.SCUTTLED, Fate.DESTROYED) and not self.atrocity


def validate_ship_result(ship: Combatant, result: ShipResult, seats: Sequence[int]) -> None:
    """Raise UserError if `result` is impossible for `ship` in a battle between `seats`."""
    require(
        0 <= result.hull_lost <= ship.hull,
        f"{ship.name} has {format_count(ship.hull, 'hull box', 'hull boxes')} "
        f"and cannot lose {result.hull_lost}.",
    )
    require(
        result.hull_lost < ship.hull or result.fate in (Fate.DESTROYED, Fate.SCUTTLED),
        f"{ship.name} has lost its last hull box, so it is destroyed.",
    )
    require(len(result.spent) in (0, len(ship.consumables)), f"{ship.name} does not carry those consumables.")
    for consumable, available_count, spent in zip(
        ship.design.consumables, ship.consumables, result.spent, strict=False
    ):
        require(
            0 <= spent <= available_count,
            f"{ship.name} has {available_count} {consumable.kind} and cannot spend {spent}.",
        )
    require(ship.can_jump or result.fate is not Fate.LEFT_BY_FTL, f"{ship.name} cannot jump.")
    if result.fate is Fate.STRUCK:
        require(
            result.captor in seats and result.captor != ship.seat, f"{ship.name} must strike to an enemy."
        )
    else:
        require(result.captor is None and not result.atrocity, f"{ship.name} did not strike its colours.")


def validate_results(ships: Sequence[Combatant], results: Mapping[int, ShipResult]) -> None:
    """Raise UserError unless `results`, keyed by ship id, has one valid result for each of `ships`."""
    require(
        set(results) == {ship.id for ship in ships}, "A result needs one row for each ship in the battle."
    )
    seats = sorted({ship.seat for ship in ships})
    for ship in ships:
        validate_ship_result(ship, results[ship.id], seats)


def find_field_holder(ships: Sequence[Combatant], results: Mapping[int, ShipResult]) -> int | None:
    """Return the only seat with a ship that stayed, or None if there is not exactly one."""
    remaining_seats = {ship.seat for ship in ships if results[ship.id].fate is Fate.STAYED}
    return remaining_seats.pop() if len(remaining_seats) == 1 else None
