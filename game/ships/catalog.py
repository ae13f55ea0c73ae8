"""The starter catalog, and fleet suggestions from any catalog."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

import msgspec

from game.resources import ASSETS_DIRECTORY
from game.ships.designs import Design

EXPLORER_COUNT = 4


@cache
def load_starter_designs(kind: str = "designs") -> tuple[Design, ...]:
    """Return the catalog section `kind`: "designs", or "auxiliaries" for troops and large fleets."""
    toml_bytes = (ASSETS_DIRECTORY / "catalogue.toml").read_bytes()
    return msgspec.toml.decode(toml_bytes, type=dict[str, tuple[Design, ...]])[kind]


def suggest_fleet(
    designs: Mapping[int, Design], budget: int, armed_explorers: bool
) -> tuple[list[int], list[int]]:
    """Return keys in `designs` for solo explorers, and for a main fleet of warships and a freighter.

    At least a tenth of `budget`, rounded down, is left unspent.
    """
    mobile_keys = sorted(
        (key for key, design in designs.items() if design.ftl and not design.base),
        key=lambda key: designs[key].cost,
    )
    remaining_budget = budget - budget // 10

    def buy_affordable(keys: list[int]) -> list[int]:
        nonlocal remaining_budget
        bought_keys = []
        for key in keys:
            if designs[key].cost <= remaining_budget:
                remaining_budget -= designs[key].cost
                bought_keys.append(key)
        return bought_keys

    explorer_keys = [key for key in mobile_keys if designs[key].armed or not armed_explorers]
    explorers = buy_affordable(explorer_keys[:1] * EXPLORER_COUNT)
    warship_keys = [
        key for key in reversed(mobile_keys) if designs[key].armed and designs[key].weasel is None
    ]
    # Limit a ship to a quarter of the budget: it covers only one hex, and one battle could destroy it.
    warship_keys = [key for key in warship_keys if designs[key].cost * 4 <= budget]
    freighter_keys = [key for key in mobile_keys if designs[key].cargo] if warship_keys else []
    main_fleet = Counter(buy_affordable(freighter_keys[:1]))
    while bought_keys := buy_affordable(warship_keys):
        main_fleet.update(bought_keys)
    return explorers, sorted(main_fleet.elements(), key=lambda key: -designs[key].cost)
