"""Matching the designs and ships of the original timeline to those of the corrected one."""

from collections.abc import Hashable, Iterable, Iterator

from game.campaign.replay.id_map import BaseIdMap
from game.rulesets.wild_empires.empire import Empire


class IdMap(BaseIdMap[Empire]):
    """Pairs the objects that one command creates in both timelines, by design."""

    def describe_objects(self, empire: Empire) -> Iterator[tuple[int, Hashable]]:
        yield from empire.designs.items()
        for ship in empire.ships:
            yield ship.id, ("ship", empire.get_design(ship))

    def list_ship_ids(self, empire: Empire) -> list[int]:
        return [ship.id for ship in empire.ships]

    def match_new_ids(self, original: Iterable[Empire], corrected: Iterable[Empire]) -> None:
        super().match_new_ids(original, corrected)
        # A ship that a reduced order did not build must not be paired with one from a later order.
        self._original.unmatched.clear()
        self._corrected.unmatched.clear()
