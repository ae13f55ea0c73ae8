"""Matching the ids of the original timeline to those of the corrected one.

An empire numbers what it creates in sequence, so one object more or fewer shifts every later id.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import asdict, replace

# The id of an object that the corrected timeline does not have. No real id is negative.
MISSING_ID = -1


class _IdAllocator(Protocol):
    seat: int
    ids_used: int

    def derive_id(self, serial: int, /) -> int: ...


class _Allocations:
    """The ids that one timeline has allocated since the checkpoint."""

    def __init__(self, empires: Iterable[_IdAllocator]) -> None:
        self._id_counts = {empire.seat: empire.ids_used for empire in empires}
        self.ids: set[int] = set()
        # The objects that have no counterpart yet, by seat and description, oldest first.
        self.unmatched: defaultdict[Hashable, list[int]] = defaultdict(list)

    def collect_ids(self, empire: _IdAllocator) -> list[int]:
        """Return the ids that `empire` has allocated since the last call."""
        old_count = self._id_counts.get(empire.seat, 0)
        self._id_counts[empire.seat] = max(old_count, empire.ids_used)
        new_ids = [empire.derive_id(serial + 1) for serial in range(old_count, empire.ids_used)]
        self.ids.update(new_ids)
        return new_ids


def _map_values(value: Any, map_id: Callable[[int], int]) -> Any:
    """Apply `map_id` to every integer in `value`, and remove `MISSING_ID` from collections.

    Ids are 48-bit hashes, so `map_id` does not mistake a count or a hex index for one.
    """
    match value:
        case int():
            return map_id(value)
        case Struct():
            return replace(value, **{name: _map_values(item, map_id) for name, item in asdict(value).items()})
        case dict():
            mapped = {_map_values(key, map_id): _map_values(item, map_id) for key, item in value.items()}
            return {key: item for key, item in mapped.items() if key != MISSING_ID}
        case tuple() | frozenset():
            items = (_map_values(item, map_id) for item in value)
            return type(value)(item for item in items if item != MISSING_ID)
    return value


class BaseIdMap[Empire: _IdAllocator](ABC):
    """Translates ids of the original timeline to their counterparts in the corrected timeline."""

    def __init__(self, original: Iterable[Empire], corrected: Iterable[Empire]) -> None:
        self._original = _Allocations(original)
        self._corrected = _Allocations(corrected)
        self._pairs: dict[int, int] = {}

    @abstractmethod
    def describe_objects(self, empire: Empire) -> Iterator[tuple[int, Hashable]]:
        """Yield the id of each object of `empire`, with a description that does not depend on any id."""

    @abstractmethod
    def list_ship_ids(self, empire: Empire) -> list[int]:
        """Return the ids of all ships of `empire`."""

    def _queue_new_objects(self, allocations: _Allocations, empire: Empire) -> None:
        if new_ids := allocations.collect_ids(empire):
            descriptions = dict(self.describe_objects(empire))
            for object_id in filter(descriptions.__contains__, new_ids):
                allocations.unmatched[empire.seat, descriptions[object_id]].append(object_id)

    def match_new_ids(self, original: Iterable[Empire], corrected: Iterable[Empire]) -> None:
        """Pair the objects that both timelines have created, by description and then in order."""
        for allocations, empires in ((self._original, original), (self._corrected, corrected)):
            for empire in empires:
                self._queue_new_objects(allocations, empire)
        for description, original_ids in self._original.unmatched.items():
            corrected_ids = self._corrected.unmatched.get(description, [])
            while original_ids and corrected_ids:
                self._pairs[original_ids.pop(0)] = corrected_ids.pop(0)

    def skip_new_ids(self, original: Empire) -> None:
        """Leave unpaired what a cancelled order created in the original timeline."""
        self._original.collect_ids(original)

    def get_corrected_id(self, original_id: int) -> int:
        """Return the counterpart of `original_id`, or `MISSING_ID`. Ids from before the replay are equal."""
        if original_id in self._original.ids:
            return self._pairs.get(original_id, MISSING_ID)
        return original_id

    def build_translator(
        self, original: Sequence[Empire], corrected: Sequence[Empire]
    ) -> Callable[[int], int]:
        """Return a function like `get_corrected_id`, for which a ship that `corrected` lacks is missing."""
        original_ships, corrected_ships = (
            {ship_id for empire in empires for ship_id in self.list_ship_ids(empire)}
            for empires in (original, corrected)
        )

        def map_id(value: int) -> int:
            corrected_id = self.get_corrected_id(value)
            is_lost_ship = value in original_ships and corrected_id not in corrected_ships
            return MISSING_ID if is_lost_ship else corrected_id

        return map_id

    def translate_command[Command: Struct](
        self, command: Command, original: Sequence[Empire], corrected: Sequence[Empire]
    ) -> Command:
        """Return `command` with the ids of `corrected`, and without the ships that those empires lack."""
        translated: Command = _map_values(command, self.build_translator(original, corrected))
        return translated
