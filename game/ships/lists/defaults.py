"""Default values for the design fields that a ship list omits."""

from collections.abc import Mapping

from game.ships.designs import (
    DEFAULT_CONSUMABLE_PRICES,
    MAX_ESCORT_MASS,
    Consumable,
    SizeClass,
    Weapon,
    classify_mass,
)

# A ship with at most this much mass per fighter is a carrier; with more, a gunship that has fighters.
_MAX_CARRIER_MASS_PER_FIGHTER = 8
_POINTS_PER_HULL_BOX = 25


def estimate_hull(mass: int, cost: int) -> int:
    """Return the default hull boxes: 30% of `mass`, or an estimate from `cost` if `mass` is 0."""
    return max(1, (mass * 3 + 5) // 10 if mass else -(-cost // _POINTS_PER_HULL_BOX))


def infer_weapon(mass: int, fighter_count: int) -> Weapon:
    """Return "bombers" for a carrier above escort mass, otherwise "fusion"."""
    return "bombers" if MAX_ESCORT_MASS < mass <= fighter_count * _MAX_CARRIER_MASS_PER_FIGHTER else "fusion"


def is_armed_by_default(mass: int, cargo: int) -> bool:
    """Return whether `cargo` is zero or less than half of `mass`."""
    return not cargo or cargo * 2 < mass


def select_weasel_class(mass: int, requested_class: SizeClass | None = None) -> SizeClass:
    """Return the size class that a weasel of `mass` imitates.

    This is `requested_class` if it differs from the actual class, and otherwise the next larger class. A very
    large ship imitates a capital ship.
    """
    actual_class = classify_mass(mass)
    if requested_class is not None and requested_class != actual_class:
        return requested_class
    return SizeClass.CAPITAL if actual_class is SizeClass.VERY_LARGE else SizeClass(actual_class + 1)


def build_consumables(counts: Mapping[str, int]) -> tuple[Consumable, ...]:
    """Return a consumable at its default price for each standard kind with a nonzero value in `counts`."""
    return tuple(
        Consumable(kind, counts[kind], price)
        for kind, price in DEFAULT_CONSUMABLE_PRICES.items()
        if counts.get(kind)
    )
