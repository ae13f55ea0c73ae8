"""Rule data for the two planet classes."""

from typing import NamedTuple


class PlanetClass(NamedTuple):
    """The income, garrison, defense and production values of a planet class."""

    income: int
    # The maximum troop count, which is also the initial count, for an owned and for a neutral planet.
    garrison_limit: int
    neutral_garrison_limit: int
    troop_growth: int
    shields: int
    # Production limits per turn. None means unlimited.
    repair_limit: int | None
    fighter_limit: int | None
    troop_limit: int | None


PLANET_CLASSES = {
    "A": PlanetClass(
        100, 5000, 2500, troop_growth=100, shields=3, repair_limit=None, fighter_limit=12, troop_limit=200
    ),
    "B": PlanetClass(
        50, 2000, 1000, troop_growth=50, shields=1, repair_limit=50, fighter_limit=6, troop_limit=100
    ),
}


def get_garrison_limit(planet_class: str, is_owned: bool) -> int:
    """Return the maximum troop count of an owned or neutral planet of `planet_class`."""
    class_data = PLANET_CLASSES[planet_class]
    return class_data.garrison_limit if is_owned else class_data.neutral_garrison_limit
