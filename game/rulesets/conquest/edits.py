"""The base class of referee edits, and the edits to ships, colonies, planets and research."""

from msgspec.structs import replace

from game import limits
from game.campaign.edits import BaseEdit, get_active_empire
from game.engine.events import REFEREE
from game.errors import UserError, require
from game.maps.hexes import HexIndex
from game.rulesets.conquest import colonies, movement, production
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.empire import (
    ORBIT_COUNT,
    Colony,
    Planet,
    Site,
    System,
    format_units,
    subtract_units,
)
from game.rulesets.conquest.parts.range_rules import FuelRange, get_standard_range
from game.rulesets.conquest.parts.research import RESOURCE_FIND, TRACK_BOXES
from game.rulesets.conquest.rule_data import RULE_DATA, Units
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView, View, build_view
from game.text import format_count

MAX_COLONY_VALUE = 9999
MAX_UNIT_COUNT = limits.MAX_SHIPS // 20


class Edit(BaseEdit[View, Campaign], frozen=True):
    """A referee's command in Conquest."""


class PositionEdit(Edit, frozen=True):
    """An edit to what is on the map. It is refused during a battle, and updates all derived state."""

    def validate_edit(self, view: View) -> None:
        require(not view.battle, "Let the battle end first.")
        super().validate_edit(view)

    def execute_edit(self, campaign: Campaign, view: View) -> None:
        super().execute_edit(campaign, view)
        for empire in campaign.active_empires:
            _cancel_invalid_orders(campaign, campaign.build_seat_view(empire.seat))
        colonies.update_sightings(campaign)
        campaign.update_public_positions()
        # `Campaign.log_event` marks a single seat's events as rolled, which would prevent undoing the edit.
        campaign.events = [replace(event, rolled=False) for event in campaign.events]


def _cancel_invalid_orders(campaign: Campaign, view: SeatView) -> None:
    """Cancel the production orders that the viewer's colonies can no longer give or pay for."""
    own_empire = view.own_empire
    total_output = sum(colony.output for colony in own_empire.colonies)
    own_empire.research_spent = min(own_empire.research_spent, total_output)
    remaining_points = total_output - own_empire.research_spent
    for colony in own_empire.colonies:
        if colony.orders:
            try:
                price = production.compute_order_price(view, colony, colony.orders)
                require(price <= min(colony.output, remaining_points), "They cost too much.")
                remaining_points -= price
            except UserError as error:
                colony.orders = {}
                text = f"The orders of {view.get_site_name(colony.site)} are no longer possible. {error}"
                campaign.log_edit((own_empire.seat,), text, colony.hex_index)
            view.parts.construction.mark_upgrades(own_empire, colony)


class _EmpireEdit(PositionEdit, frozen=True):
    """An edit to the empire of `seat`."""

    seat: int

    def validate_command(self, view: View) -> None:
        get_active_empire(view, self.seat)


def _require_hex(view: View, hex_index: HexIndex) -> None:
    require(0 <= hex_index < view.starmap.grid.columns * view.starmap.grid.rows, "There is no such hex.")


def _get_hex_name(campaign: Campaign, hex_index: HexIndex) -> str:
    return build_view(campaign.starmap, campaign.state, REFEREE).get_hex_name(hex_index)


class SetShips(_EmpireEdit, frozen=True):
    """Replace all of an empire's units at `hex_index` with `units`."""

    hex_index: HexIndex
    units: Units

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        _require_hex(view, self.hex_index)
        for kind, count in self.units.items():
            require(
                kind in view.parts.units and not view.parts.units[kind].fixed,
                f"There is no ship called {kind}.",
            )
            require(0 <= count <= MAX_UNIT_COUNT, f"Give from 0 to {MAX_UNIT_COUNT:,} of a kind.")

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.get_empire(self.seat)
        old_units = empire.count_units_at(self.hex_index)
        for kind, count in subtract_units(old_units, self.units).items():
            empire.remove_units(empire.list_fleets_at(self.hex_index), kind, count)
        if added_units := subtract_units(self.units, old_units):
            empire.create_fleet(self.hex_index, added_units)
        empire_name, hex_name = campaign.state.names[self.seat], _get_hex_name(campaign, self.hex_index)
        text = f"The referee leaves {empire_name} with {format_units(self.units)} at {hex_name}."
        campaign.log_edit((self.seat,), text, self.hex_index)


class TransferShips(_EmpireEdit, frozen=True):
    """Move `units` at `hex_index` to a new fleet of `target_seat` at `target_hex`, fueled and idle."""

    hex_index: HexIndex
    units: Units
    target_seat: int
    target_hex: HexIndex

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        get_active_empire(view, self.target_seat)
        _require_hex(view, self.hex_index)
        _require_hex(view, self.target_hex)
        available_units = view.empires[self.seat].count_units_at(self.hex_index)
        for kind, count in self.units.items():
            require(
                0 <= count <= available_units[kind],
                f"{view.names[self.seat]} has {format_count(available_units[kind], kind)} there.",
            )
        require(any(self.units.values()), "Choose some ships.")
        require(
            (self.target_seat, self.target_hex) != (self.seat, self.hex_index),
            "Choose another hex or another empire.",
        )

    def apply_command(self, campaign: Campaign) -> None:
        empire, names = campaign.get_empire(self.seat), campaign.state.names
        for kind, count in self.units.items():
            empire.remove_units(empire.list_fleets_at(self.hex_index), kind, count)
        campaign.get_empire(self.target_seat).create_fleet(self.target_hex, self.units)
        ships_text = f"{format_units(self.units)} of {names[self.seat]}"
        origin_name = _get_hex_name(campaign, self.hex_index)
        target_name = _get_hex_name(campaign, self.target_hex)
        if self.target_seat == self.seat:
            text = f"The referee moves {ships_text} from {origin_name} to {target_name}."
            campaign.log_edit((self.seat,), text, self.target_hex)
            return
        # The origin is visible only to the old owner, and the destination only to the new one.
        text = f"The referee gives {ships_text}, from {origin_name}, to {names[self.target_seat]}."
        campaign.log_edit((self.seat,), text, self.hex_index)
        text = f"The referee brings {ships_text} to {target_name}, for {names[self.target_seat]}."
        campaign.log_edit((self.target_seat,), text, self.target_hex)


class SetFuel(_EmpireEdit, frozen=True):
    """Set the remaining `fuel` of fleet `fleet_id`, in hexes."""

    fleet_id: int
    fuel: int

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require(isinstance(view.parts.range_rule, FuelRange), "These rules have no fuel.")
        empire = view.empires[self.seat]
        require(any(fleet.id == self.fleet_id for fleet in empire.fleets), "There is no such fleet.")
        max_fuel = get_standard_range(empire)
        require(0 <= self.fuel <= max_fuel, f"A fleet has fuel for 0 to {max_fuel} hexes.")

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.get_empire(self.seat)
        fleet = empire.get_fleet(self.fleet_id)
        fleet.fuel_used = get_standard_range(empire) - self.fuel
        fuel_text = format_count(self.fuel, "hex", "hexes")
        text = f"The referee leaves {fleet.name} of {campaign.state.names[self.seat]} fuel for {fuel_text}."
        campaign.log_edit((self.seat,), text, fleet.hex_index)


class SetColony(_EmpireEdit, frozen=True):
    """Create or change the colony at `site`, held by `seat`. A `population` of 0 removes it.

    Its yards and hulls go with it to a new holder. `resources` and `shield_hits` are unchanged if None.
    """

    site: Site
    population: int
    factories: int
    defences: Units
    resources: int | None = None
    shield_hits: int | None = None

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require(view.step is not Step.PRODUCTION, "Let the production turn end first.")
        require(self.site in view.get_planets_at(self.site // ORBIT_COUNT), "There is no such planet.")
        require(
            all(kind in view.parts.units and view.parts.units[kind].fixed for kind in self.defences),
            "There is no such defence.",
        )
        values = self.population, self.factories, self.resources or 0, *self.defences.values()
        require(
            all(0 <= value <= MAX_COLONY_VALUE for value in values),
            f"Each figure is from 0 to {MAX_COLONY_VALUE:,}.",
        )
        require(
            not self.resources or RESOURCE_FIND in view.parts.research.technologies,
            "These rules have no resources.",
        )
        if self.shield_hits:
            has_siege_shield = view.parts.shield_rule == "siege" and self.defences.get("shield")
            require(has_siege_shield, "Only a siege shield takes hits.")
            require(
                0 < self.shield_hits < RULE_DATA.siege_hits,
                f"A standing shield has taken from 0 to {RULE_DATA.siege_hits - 1} hits.",
            )

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        empire = campaign.get_empire(self.seat)
        hex_index, orbit = divmod(self.site, ORBIT_COUNT)
        yards = campaign.parts.construction.create_initial_yards()
        new_colony = Colony(self.site, state.systems[hex_index].planets[orbit], self.seat, 0, yards=yards)
        old_holder, colony = campaign.find_holder_and_colony(self.site) or (None, new_colony)
        empire.surveys[hex_index] = state.systems[hex_index]
        empire.sightings.pop(self.site, None)
        site_name = campaign.build_seat_view(self.seat).get_site_name(self.site)
        if old_holder:
            old_holder.colonies.remove(colony)
        if old_holder and old_holder is not empire:
            colony.founder = self.seat
            if old_holder is not state.locals:
                text = f"The referee takes {site_name} from {state.names[old_holder.seat]}."
                campaign.log_edit((old_holder.seat,), text, hex_index)
        if self.population:
            self._update_colony(colony)
            empire.colonies.append(colony)
        population_text = campaign.parts.economy.format_population(self.population)
        text = f"The referee sets {site_name} to {population_text}."
        campaign.log_edit((self.seat,), text, hex_index)
        colonies.update_colony_control(campaign)

    def _update_colony(self, colony: Colony) -> None:
        colony.population = self.population
        colony.factories = self.factories
        colony.defences = subtract_units(self.defences, {})
        if self.resources is not None:
            colony.resources = self.resources
        if self.shield_hits is not None or "shield" not in colony.defences:
            colony.shield_hits = self.shield_hits or 0


class SetPlanets(PositionEdit, frozen=True):
    """Replace the planets and gas giant of the star at `hex_index`. Those who have explored it are told."""

    hex_index: HexIndex
    planets: tuple[Planet, ...]
    has_gas_giant: bool

    @property
    def system(self) -> System:
        return System(self.planets, self.has_gas_giant)

    def validate_command(self, view: View) -> None:
        require(self.hex_index in view.systems, "There is no star there.")
        view.parts.economy.validate_planets(self.planets)
        for site in list(view.get_planets_at(self.hex_index))[len(self.planets) :]:
            require(
                not any(empire.find_colony(site) for empire in view.empires),
                f"Remove the colony on {view.get_site_name(site)} first.",
            )
        require(self.system != view.systems[self.hex_index], "That is what it has already.")

    def apply_command(self, campaign: Campaign) -> None:
        campaign.state.systems[self.hex_index] = self.system
        view = build_view(campaign.starmap, campaign.state, REFEREE)
        planets = view.get_planets_at(self.hex_index)
        for empire in campaign.empires_and_locals:
            for colony in empire.colonies:
                colony.planet = planets.get(colony.site, colony.planet)
        informed_empires = [empire for empire in campaign.active_empires if self.hex_index in empire.surveys]
        for empire in informed_empires:
            empire.surveys[self.hex_index] = self.system
            for orbit in range(len(self.planets), ORBIT_COUNT):
                empire.sightings.pop(self.hex_index * ORBIT_COUNT + orbit, None)
        system_text = movement.format_system(view, self.hex_index)
        text = f"The referee changes {view.get_hex_name(self.hex_index)}: {system_text}."
        campaign.log_edit(tuple(empire.seat for empire in informed_empires), text, self.hex_index)


class SetResearch(_EmpireEdit, frozen=True):
    """Replace an empire's known technologies and its passed boxes on each track."""

    technologies: tuple[str, ...]
    boxes: dict[str, int]

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        research = view.parts.research
        require(
            set(self.technologies) <= research.technologies.keys() - {RESOURCE_FIND}
            and self.boxes.keys() <= set(research.tracks),
            "These rules have no such technology.",
        )
        require(
            all(0 <= box_count <= len(TRACK_BOXES) for box_count in self.boxes.values()),
            f"A track has {len(TRACK_BOXES)} boxes.",
        )

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.get_empire(self.seat)
        empire.known = list(dict.fromkeys(self.technologies))
        empire.boxes = dict(self.boxes)
        empire.projects = {
            key: project for key, project in empire.projects.items() if key not in empire.known
        }
        for key, project in empire.projects.items():
            project.points = min(project.points, campaign.parts.research.get_technology_cost(empire, key) - 1)
        for fleet in empire.fleets:
            fleet.fuel_used = min(fleet.fuel_used, get_standard_range(empire))
        text = f"The referee changes what {campaign.state.names[self.seat]} has researched."
        campaign.log_edit((self.seat,), text)


class SetProject(_EmpireEdit, frozen=True):
    """Set the research `points` that an empire has accumulated toward the unfinished `technology`."""

    technology: str
    points: int

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        research, empire = view.parts.research, view.empires[self.seat]
        require(research.has_progress, "These rules keep no research points.")
        require(self.technology in research.technologies, "These rules have no such technology.")
        require(self.technology not in empire.known, f"{view.names[self.seat]} has that already.")
        max_points = research.get_technology_cost(empire, self.technology) - 1
        require(0 <= self.points <= max_points, f"While unfinished, it has from 0 to {max_points} points.")

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.get_empire(self.seat)
        new_project = campaign.parts.research.get_project(empire, self.technology, campaign.state.turn)
        empire.projects.setdefault(self.technology, new_project).points = self.points
        text = (
            f"The referee sets the research of {campaign.state.names[self.seat]} into {self.technology} "
            f"to {format_count(self.points, 'point')}."
        )
        campaign.log_edit((self.seat,), text)
