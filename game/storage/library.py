"""The design library: a ship list in the user's profile that is shared across campaigns."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from game import limits
from game.errors import require
from game.files import delete_file, write_bytes
from game.ships.designs import Design
from game.ships.lists import ShipList, read_ship_list
from game.ships.lists.export import serialize_roster_csv
from game.ships.roster import DesignNameRegistry, RosterEntry, merge_entries


class DesignLibrary:
    """The library in `directory`. Each change rereads the file, so an unreadable one is never replaced."""

    def __init__(self, directory: Path) -> None:
        self.path = directory / "library.csv"

    def read_ship_list(self) -> ShipList:
        """Return the library as a ship list, which is empty if the file does not exist."""
        return read_ship_list(self.path, needs_mass=False) if self.path.exists() else ShipList([], [])

    def read_designs(self) -> list[Design]:
        """Return the library's designs in file order."""
        return [entry.design for entry in self.read_ship_list().entries]

    def add_designs(self, designs: Iterable[Design]) -> int:
        """Add `designs`, renaming any whose name is taken. Return the number that were new."""
        existing_designs = self.read_designs()
        renamed_designs = map(DesignNameRegistry(existing_designs).assign_unique_name, designs)
        entries = merge_entries(map(RosterEntry, [*existing_designs, *renamed_designs]))
        require(
            len(entries) <= limits.MAX_SHIPS,
            f"The library's limit is {limits.MAX_SHIPS:,} designs. Remove some.",
        )
        self._write_entries(entries)
        return len(entries) - len(existing_designs)

    def remove_designs(self, designs: Iterable[Design]) -> None:
        """Remove `designs`, and delete the file if no design remains."""
        removed_designs = set(designs)
        self._write_entries(
            [RosterEntry(design) for design in self.read_designs() if design not in removed_designs]
        )

    def _write_entries(self, entries: list[RosterEntry]) -> None:
        if not entries:
            delete_file(self.path)
            return
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(self.path, serialize_roster_csv(entries))
