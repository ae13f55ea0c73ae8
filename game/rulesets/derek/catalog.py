"""The designs that every empire starts with, and those that a player adds."""

from msgspec.structs import replace

from game.engine.events import Event
from game.errors import require
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Empire
from game.rulesets.derek.options import Options
from game.rulesets.derek.ships import collect_used_names
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.ships.catalog import load_starter_designs
from game.ships.designs import Design, validate_design
from game.ships.roster import DesignNameRegistry, Roster, RosterConfig, RosterEntry, assign_design_keys
from game.text import format_count, format_list


def needs_starter_designs(roster: Roster, options: Options) -> bool:
    """Return whether `roster` lacks an affordable FTL warship, without which no war is possible."""
    max_cost = max(options.budget, Options().budget) * 9 // 10
    designs = (entry.design for entry in roster)
    return not any(
        design.armed and design.ftl and not design.base and design.cost <= max_cost for design in designs
    )


def build_common_catalog(roster_config: RosterConfig, options: Options) -> dict[int, Design]:
    """Return the designs that every empire starts with, by id.

    A roster design replaces a starter of the same name. The starter base is included whenever
    `options.forward_bases` is set.
    """
    roster_designs = {
        design_id: entry.design for design_id, entry in assign_design_keys(roster_config.roster).items()
    }
    roster_names = {design.name.casefold() for design in roster_designs.values()}
    includes_starters = roster_config.keep_starters or needs_starter_designs(roster_config.roster, options)
    return roster_designs | {
        design_id: design
        for design_id, design in enumerate(load_starter_designs(), 1)
        if (options.forward_bases if design.base else includes_starters)
        and design.name.casefold() not in roster_names
    }


def build_roster(own_empire: Empire) -> Roster:
    """Return each design that `own_empire` can build, has submitted or owns, with its ship count."""
    ship_counts = dict.fromkeys([*own_empire.catalog, *own_empire.unapproved], 0)
    for ship in own_empire.list_ships():
        ship_counts[ship.design] = ship_counts.get(ship.design, 0) + 1
    return [
        RosterEntry(own_empire.designs[design_id], ship_count)
        for design_id, ship_count in ship_counts.items()
    ]


def _add_design(view: SeatView, design: Design) -> None:
    own_empire = view.own_empire
    design_id = view.own_empire.allocate_id()
    own_empire.designs[design_id] = design
    if needs_approval(view):
        own_empire.unapproved.append(design_id)
        return
    own_empire.catalog.append(design_id)
    if view.phase is not Phase.SET_UP:
        own_empire.unannounced.append(design_id)


def needs_approval(view: SeatView) -> bool:
    """Return whether a design added now must be approved by the referee."""
    return view.options.referee and view.phase is not Phase.SET_UP


class AddDesign(Order, frozen=True):
    """Add a design to the empire's catalog, or submit it for the referee's approval."""

    design: Design

    def validate_command(self, view: SeatView) -> None:
        design = validate_design(self.design)
        require(
            design.name.casefold() not in collect_used_names(view),
            f"The name {design.name} is already in use.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        _add_design(view, design := validate_design(self.design))
        if needs_approval(view):
            return [
                view.create_private_event(
                    f"{design.name} awaits the referee's approval: {design.stats_text}.", news=True
                )
            ]
        return [view.create_private_event(f"Added the design {design.name}: {design.stats_text}.")]


def assign_unique_design_names(own_empire: Empire, roster: Roster) -> list[RosterEntry]:
    """Return `roster` with a number added to each name that a different design already has."""
    name_registry = DesignNameRegistry(
        own_empire.designs[design_id] for design_id in (*own_empire.catalog, *own_empire.unapproved)
    )
    return [
        replace(entry, design=name_registry.assign_unique_name(validate_design(entry.design)))
        for entry in roster
    ]


class ImportDesigns(Order, frozen=True):
    """Add the designs of a ship list, skipping those that the empire already has."""

    designs: tuple[Design, ...]

    def _list_new_designs(self, own_empire: Empire) -> list[Design]:
        known_designs = {
            own_empire.designs[design_id] for design_id in (*own_empire.catalog, *own_empire.unapproved)
        }
        designs = dict.fromkeys(
            entry.design
            for entry in assign_unique_design_names(own_empire, [*map(RosterEntry, self.designs)])
        )
        return [design for design in designs if design not in known_designs]

    def validate_command(self, view: SeatView) -> None:
        require(self._list_new_designs(view.own_empire), "You have every one of these designs already.")

    def apply_command(self, view: SeatView) -> list[Event]:
        designs = self._list_new_designs(view.own_empire)
        for design in designs:
            _add_design(view, design)
        text = f"{format_count(len(designs), 'design')}: {format_list(design.name for design in designs)}."
        return [
            view.create_private_event(f"Sent the referee {text}" if needs_approval(view) else f"Added {text}")
        ]
