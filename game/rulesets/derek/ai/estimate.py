"""Combat power estimates for own ships and for scanned forces."""

from collections.abc import Sequence
from functools import cache
from statistics import mean

from game.battle.estimate import estimate_power, get_weapon_efficiency
from game.battle.odds import list_starter_warships
from game.rulesets.derek.empire import Empire, Ship
from game.rulesets.derek.options import Options
from game.ships.designs import SizeClass

# A light escort is most often the cheapest ship that can claim, which may be an unarmed scout.
_LIGHT_ESCORT_POWER = {"armed": 46, "any": 23}


def estimate_ship_power(empire: Empire, ship: Ship) -> float:
    """Return the combat power of `ship`, allowing for its damage."""
    design = empire.designs[ship.design]
    return estimate_power(design, ship.damage / design.hull)


@cache
def _compute_mean_power(size_class: int) -> float:
    return mean(
        design.cost * get_weapon_efficiency(design) for design in list_starter_warships(SizeClass(size_class))
    )


def estimate_scanned_power(class_counts: Sequence[int], options: Options) -> float:
    """Return the expected power of a force with `class_counts` ships in each size class."""
    return sum(
        ship_count
        * (
            _compute_mean_power(size_class)
            if size_class > SizeClass.LIGHT_ESCORT
            else _LIGHT_ESCORT_POWER[options.claim_needs]
        )
        for size_class, ship_count in enumerate(class_counts)
    )
