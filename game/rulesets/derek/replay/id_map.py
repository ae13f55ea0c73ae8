"""Matching the designs, builds, ships and fleets of the original timeline to those of the corrected one."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence

from game.campaign.replay.id_map import BaseIdMap
from game.rulesets.derek.empire import Empire, Fleet


class IdMap(BaseIdMap[Empire]):
    """Pairs new objects by design and hex, and fleets by their ships."""

    def describe_objects(self, empire: Empire) -> Iterator[tuple[int, Hashable]]:
        yield from empire.designs.items()
        for build in empire.builds:
            yield build.id, ("build", empire.designs[build.design], build.hex_index)
        for ship, hex_index, _ in empire.iter_ship_locations():
            yield ship.id, ("ship", empire.get_design(ship), hex_index)

    def list_ship_ids(self, empire: Empire) -> list[int]:
        return [ship.id for ship in empire.list_ships()]

    def _match_fleet(self, fleet: Fleet, corrected: Sequence[Empire]) -> int:
        """Return the id of the corrected fleet that has the most of the ships of `fleet`."""
        ship_ids = {self.get_corrected_id(ship.id) for ship in fleet.ships}
        same_id = self.get_corrected_id(fleet.id)
        shared_counts = Counter(
            candidate.id
            for empire in corrected
            for candidate in empire.fleets
            for ship in candidate.ships
            if ship.id in ship_ids
        )
        return max([same_id, *shared_counts], key=shared_counts.__getitem__)

    def build_translator(
        self, original: Sequence[Empire], corrected: Sequence[Empire]
    ) -> Callable[[int], int]:
        fleets = {fleet.id: fleet for empire in original for fleet in empire.fleets}
        map_id = super().build_translator(original, corrected)
        return lambda value: self._match_fleet(fleets[value], corrected) if value in fleets else map_id(value)
