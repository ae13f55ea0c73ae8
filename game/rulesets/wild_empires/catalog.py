"""The initial design catalog, and the orders that add designs and rename ships."""

from collections import Counter

from msgspec.structs import replace

from game.engine.events import Event
from game.errors import require
from game.rulesets.wild_empires.commands import Order
from game.rulesets.wild_empires.empire import Empire
from game.rulesets.wild_empires.options import Options
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView
from game.ships.catalog import load_starter_designs
from game.ships.designs import Design, validate_design
from game.ships.roster import DesignNameRegistry, Roster, RosterConfig, RosterEntry, assign_design_keys
from game.text import format_count, format_list, normalize_name

HOME_BASE_KEY = 999
_FIRST_AUXILIARY_KEY = 101


def list_missing_ship_roles(roster: Roster, options: Options) -> list[str]:
    """Return the essential roles ("warships", "transports") with no affordable FTL design in `roster`."""
    max_cost = max(options.budget, Options().budget)
    ftl_designs = [entry.design for entry in roster if entry.design.ftl and entry.design.cost <= max_cost]
    availability_by_role = {
        "warships": any(design.armed for design in ftl_designs),
        "transports": any(design.troops for design in ftl_designs),
    }
    return [role for role, is_available in availability_by_role.items() if not is_available]


def build_common_catalog(roster_config: RosterConfig, options: Options) -> dict[int, Design]:
    """Return the designs that every empire starts with, by key: the roster's, then the starter designs.

    Unless `roster_config.keep_starters` is set, starter designs only fill the roles that the roster lacks.
    """
    roster_designs = {key: entry.design for key, entry in assign_design_keys(roster_config.roster).items()}
    roster_names = {design.name.casefold() for design in roster_designs.values()}
    missing_roles = list_missing_ship_roles(roster_config.roster, options)
    warships = {
        key: design
        for key, design in enumerate(load_starter_designs(), 1)
        if design.armed
        and not (design.base or design.weasel)
        and (roster_config.keep_starters or "warships" in missing_roles)
    }
    auxiliaries = {
        key: design
        for key, design in enumerate(load_starter_designs("auxiliaries"), _FIRST_AUXILIARY_KEY)
        if (
            roster_config.keep_starters
            or ("warships" if design.weapon == "interceptors" else "transports") in missing_roles
        )
        and (options.hospitals or not design.hospitals)
    }
    return roster_designs | {
        key: design
        for key, design in (warships | auxiliaries).items()
        if design.name.casefold() not in roster_names
    }


def create_home_base_design(points: int) -> Design:
    """Return a base that costs `points`, with about the starter warships' ratio of hull to points."""
    return Design("Home base", 0, points, max(1, points // 11), "Base", ftl=False)


def build_roster(own_empire: Empire) -> Roster:
    """Return the designs of `own_empire` with their ship counts, excluding the free home base."""
    counts_by_design = Counter(dict.fromkeys(own_empire.catalogue, 0))
    counts_by_design.update(ship.design for ship in own_empire.ships if not ship.free)
    return [RosterEntry(own_empire.designs[key], ship_count) for key, ship_count in counts_by_design.items()]


def assign_unique_design_names(own_empire: Empire, roster: Roster) -> list[RosterEntry]:
    """Return `roster` validated, with a numeric suffix on each name that another design already uses."""
    name_registry = DesignNameRegistry(own_empire.designs[key] for key in own_empire.catalogue)
    return [
        replace(
            entry, design=name_registry.assign_unique_name(validate_design(entry.design, needs_mass=False))
        )
        for entry in roster
    ]


class AddDesigns(Order, frozen=True):
    """Add `designs` to the empire's catalog.

    The program cannot price a design, so designs added after set-up are announced for the other players to
    check.
    """

    designs: tuple[Design, ...]

    def _list_new_designs(self, own_empire: Empire) -> list[Design]:
        known_designs = {own_empire.designs[key] for key in own_empire.catalogue}
        entries = assign_unique_design_names(own_empire, [*map(RosterEntry, self.designs)])
        designs = dict.fromkeys(entry.design for entry in entries)
        return [design for design in designs if design not in known_designs]

    def validate_command(self, view: SeatView) -> None:
        require(self._list_new_designs(view.own_empire), "You have every one of these designs already.")

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        designs = self._list_new_designs(view.own_empire)
        for design in designs:
            key = own_empire.generate_id()
            own_empire.catalogue.append(key)
            own_empire.designs[key] = design
            if view.step is not Step.SET_UP:
                own_empire.unannounced.append(key)
        design_names = format_list(design.name for design in designs)
        return [view.create_private_event(f"Added {format_count(len(designs), 'design')}: {design_names}.")]


class RenameShip(Order, frozen=True):
    """Rename the ship with ID `ship`. Names are unique within an empire, ignoring case."""

    ship: int
    name: str

    def validate_command(self, view: SeatView) -> None:
        name = normalize_name(self.name, "ship")
        [ship] = view.own_empire.get_ships([self.ship])
        other_names = (
            other_ship.name.casefold() for other_ship in view.own_empire.ships if other_ship is not ship
        )
        require(name.casefold() not in other_names, f"The name {name} is already in use.")

    def apply_command(self, view: SeatView) -> list[Event]:
        [ship] = view.own_empire.get_ships([self.ship])
        old_name = ship.name
        ship.name = normalize_name(self.name, "ship")
        return [view.create_private_event(f"Renamed {old_name} to {ship.name}.")]
