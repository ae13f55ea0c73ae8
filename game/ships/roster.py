"""Rosters (designs with quantities), and the protocols of rulesets that import or export them."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, Protocol, Self, runtime_checkable

from msgspec import Struct
from msgspec.structs import replace

from game.ships.designs import Design
from game.text import format_numbered_name


class RosterEntry(Struct, frozen=True):
    """A design and the number of ships of that design."""

    design: Design
    # 0 if the list includes the design without a quantity.
    quantity: int = 0


type Roster = Sequence[RosterEntry]


class DesignNameRegistry:
    """Assigns unique design names. A known design keeps its name, even one with a numeric suffix."""

    def __init__(self, known_designs: Iterable[Design] = ()) -> None:
        self._designs_by_name = {design.name.casefold(): design for design in known_designs}
        self._assigned_designs = {
            replace(design, name=re.sub(r" \d+$", "", design.name)): design
            for design in self._designs_by_name.values()
        } | {design: design for design in self._designs_by_name.values()}
        self._suffix_counters: dict[str, count[int]] = {}

    def assign_unique_name(self, design: Design) -> Design:
        """Return `design`, with a numeric suffix on its name if a different design has that name."""
        if design not in self._assigned_designs:
            renamed_design = design
            suffixes = self._suffix_counters.setdefault(design.name.casefold(), count(2))
            while (
                self._designs_by_name.setdefault(renamed_design.name.casefold(), renamed_design)
                != renamed_design
            ):
                renamed_design = replace(design, name=format_numbered_name(design.name, next(suffixes)))
            self._assigned_designs[design] = renamed_design
        return self._assigned_designs[design]


def merge_entries(entries: Iterable[RosterEntry]) -> list[RosterEntry]:
    """Return `entries` with equal designs merged, and with different designs of one name numbered."""
    name_registry = DesignNameRegistry()
    quantities: dict[Design, int] = {}
    for entry in entries:
        design = name_registry.assign_unique_name(entry.design)
        quantities[design] = quantities.get(design, 0) + entry.quantity
    return [RosterEntry(design, quantity) for design, quantity in quantities.items()]


def assign_design_keys(roster: Roster) -> dict[int, RosterEntry]:
    """Return the entries of `roster` by campaign design key, starting above the starter designs' keys."""
    return dict(enumerate(roster, 1001))


def list_budget_warnings(roster: Roster, budget: int) -> list[str]:
    """Return one warning if `roster` costs more than `budget`, otherwise none."""
    cost = compute_roster_cost(roster)
    warning = f"The listed fleet costs {cost:,} and the budget is {budget:,}, so a smaller one is suggested."
    return [warning] if cost > budget else []


def compute_roster_cost(roster: Roster) -> int:
    """Return the total cost in points of all the ships in `roster`."""
    return sum(entry.design.cost * entry.quantity for entry in roster)


class RosterConfig(Struct, frozen=True):
    """The roster that every side receives, and whether the starter designs remain available."""

    roster: tuple[RosterEntry, ...] = ()
    keep_starters: bool = False


DEFAULT_ROSTER_CONFIG = RosterConfig()


@runtime_checkable
class SupportsRosterImport(Protocol):
    """A ruleset that can start games from a roster. `needs_mass` is true if designs must have a mass."""

    needs_mass: bool

    def copy_with_roster(self, roster_config: RosterConfig) -> Self:
        """Return a copy of this ruleset whose games start with the ships in `roster_config`."""

    def list_roster_warnings(self, options: Any) -> list[str]:
        """Return a warning for each way that a game with `options` would deviate from the roster."""


@runtime_checkable
class SupportsRosterExport(Protocol):
    """A ruleset that can export a player's ships as a roster."""

    def build_roster(self, view: Any) -> Roster:
        """Return the viewer's designs and ship counts; empty unless `view` belongs to a single seat."""
