"""The changes that a correction makes to an empire's fleets, which have no events of their own."""

from collections.abc import Iterator

from game.rulesets.derek.empire import Empire
from game.rulesets.derek.state import Phase
from game.text import format_list


def _describe_supply_changes(old_empire: Empire, empire: Empire) -> Iterator[str]:
    old_hexes = {fleet.hex_index for fleet in old_empire.fleets}
    fleets = [fleet for fleet in empire.fleets if fleet.hex_index in old_hexes]
    for status, hexes in (
        ("in supply", empire.supply.keys() - old_empire.supply.keys()),
        ("out of supply", old_empire.supply.keys() - empire.supply.keys()),
    ):
        if fleet_names := format_list(fleet.name for fleet in fleets if fleet.hex_index in hexes):
            yield f"Now {status}: {fleet_names}."


def describe_fleet_changes(old_empire: Empire, empire: Empire, phase: Phase) -> Iterator[str]:
    """Yield the changes of fleet names and supply."""
    old_names = {frozenset(ship.id for ship in fleet.ships): fleet.name for fleet in old_empire.fleets}
    renamings = [
        f"{old_name} is now {fleet.name}"
        for fleet in empire.fleets
        if (old_name := old_names.get(frozenset(ship.id for ship in fleet.ships), fleet.name)) != fleet.name
    ]
    if renamings:
        yield f"{format_list(renamings)}."
    if phase in (Phase.ECONOMIC, Phase.MOVEMENT):
        yield from _describe_supply_changes(old_empire, empire)
