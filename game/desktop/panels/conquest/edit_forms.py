"""The referee's forms for ships, colonies, planets, research and late joiners."""

from functools import partial

from msgspec.structs import replace

from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.form import Form
from game.desktop.panels.referee_forms import BaseAddEmpireForm, HexChoices, select_default_home
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.maps.hexes import HexIndex
from game.rulesets.conquest import edits, match_edits, score
from game.rulesets.conquest.empire import Fleet, Planet, Site
from game.rulesets.conquest.parts import economy
from game.rulesets.conquest.parts.range_rules import get_standard_range
from game.rulesets.conquest.parts.research import RESOURCE_FIND, TRACK_BOXES
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.typed_names import resolve_hex
from game.rulesets.conquest.view import View
from game.text import capitalize_first


def _paint_toggle(form: Form[View], column: Column, label: str, key: str) -> None:
    set_value = partial(form.values.__setitem__, key)
    controls.paint_toggle(column.ui, column.allocate_row(26), label, form.values[key], set_value)


class ShipsForm(Form[View]):
    """Sets the units of `seat` at `hex_index`."""

    def __init__(self, host: PanelHost, view: View, seat: int, hex_index: HexIndex) -> None:
        current_units = view.empires[seat].count_units_at(hex_index)
        unit_counts = {kind: current_units[kind] for kind, unit in view.parts.units.items() if not unit.fixed}
        super().__init__(host, view, f"{view.names[seat]} at {view.get_hex_name(hex_index)}", **unit_counts)
        self._seat_and_hex = seat, hex_index

    def paint_body(self, column: Column) -> None:
        for kind in self.values:
            self.paint_number_field(column, f"{kind.capitalize()}s", kind)

    def build_edit(self) -> edits.Edit:
        return edits.SetShips(*self._seat_and_hex, dict(self.values))


class TransferShipsForm(Form[View]):
    """Moves some of the units of `seat` at `hex_index` to another hex, or gives them to another empire."""

    submit_label = "Transfer"

    def __init__(self, host: PanelHost, view: View, seat: int, hex_index: HexIndex) -> None:
        self._seat = seat
        self._hex_index = hex_index
        self._available_units = view.empires[seat].count_units_at(hex_index)
        title = f"Move or give ships of {view.names[seat]}"
        destination = view.starmap.get_hex_name(hex_index)
        super().__init__(host, view, title, seat=seat, destination=destination, **self._available_units)

    def paint_body(self, column: Column) -> None:
        self.paint_text_field(column, "Star or hex number", "destination")
        for kind, count in self._available_units.items():
            self.paint_number_field(column, f"{kind.capitalize()}s", kind, 0, count)
        self.paint_choice_field(column, "Empire", "seat", self.build_seat_choices())
        column.add_note("They arrive with no orders. Range, exploring and battles apply in their next move.")

    def build_edit(self) -> edits.Edit:
        units = {kind: self.values[kind] for kind in self._available_units}
        target_seat = self.values["seat"]
        target_view = self.view.build_seat_view(self.view.empires[target_seat])
        target_hex = resolve_hex(target_view, self.values["destination"].strip())
        return edits.TransferShips(self._seat, self._hex_index, units, target_seat, target_hex)


class FuelForm(Form[View]):
    """Sets the remaining fuel of `fleet`, which belongs to `seat`."""

    initial_focus = "Fuel, in hexes"

    def __init__(self, host: PanelHost, view: View, seat: int, fleet: Fleet) -> None:
        self._max_fuel = get_standard_range(view.empires[seat])
        title = f"{fleet.name} of {view.names[seat]}"
        super().__init__(
            host, view, title, seat=seat, fleet_id=fleet.id, fuel=self._max_fuel - fleet.fuel_used
        )

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Fuel, in hexes", "fuel", 0, self._max_fuel)
        column.add_note("Where it can refuel, it does so at the start of its turn.")

    def build_edit(self) -> edits.Edit:
        return edits.SetFuel(**self.values)


class ColonyForm(Form[View]):
    """Creates, changes, transfers or removes the colony at `site`."""

    initial_focus = "Population"

    def __init__(self, host: PanelHost, view: View, site: Site) -> None:
        seat = score.get_colony_holders(view).get(site, (min(view.active_entries), 0))[0]
        colony = view.empires[seat].find_colony(site)
        self._site = site
        self._defense_kinds = [kind for kind, unit in view.parts.units.items() if unit.fixed]
        self._number_keys = ["population", "factories", *self._defense_kinds]
        if view.parts.shield_rule == "siege":
            self._number_keys.append("shield hits")
        if RESOURCE_FIND in view.parts.research.technologies:
            self._number_keys.append("resources")
        values = dict.fromkeys(self._number_keys, 0)
        if colony:
            values |= colony.defences | {
                "population": colony.population,
                "factories": colony.factories,
                "shield hits": colony.shield_hits,
                "resources": colony.resources,
            }
        super().__init__(host, view, view.get_site_name(site), seat=seat, **values)

    def paint_body(self, column: Column) -> None:
        for key in self._number_keys:
            self.paint_number_field(column, key.capitalize(), key, 0, edits.MAX_COLONY_VALUE)
        column.add_note("With no population, there is no colony.")
        self.paint_choice_field(column, "Holder", "seat", self.build_seat_choices())

    def build_edit(self) -> edits.Edit:
        values = self.values
        return edits.SetColony(
            values["seat"],
            self._site,
            values["population"],
            values["factories"],
            {kind: values[kind] for kind in self._defense_kinds},
            values.get("resources"),
            values.get("shield hits") if values.get("shield") else None,
        )


class PlanetsForm(Form[View]):
    """Sets the planets and gas giant of the star at `hex_index`, in the population economy."""

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex) -> None:
        system = view.systems[hex_index]
        title = f"Planets of {view.get_hex_name(hex_index)}"
        super().__init__(host, view, title, planet_count=len(system.planets), has_gas_giant=system.gas_giant)
        self._hex_index = hex_index
        padded_planets = [*system.planets, *[Planet("barren", 10)] * economy.MAX_PLANET_COUNT]
        for orbit, planet in enumerate(padded_planets[: economy.MAX_PLANET_COUNT]):
            self.values |= {
                f"kind {orbit}": planet.kind,
                f"capacity {orbit}": planet.capacity,
                f"rich {orbit}": planet.rich,
            }

    def _list_orbits(self) -> range:
        return range(min(self.values["planet_count"], economy.MAX_PLANET_COUNT))

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Planets", "planet_count", 1, economy.MAX_PLANET_COUNT)
        if self.view.parts.range_rule.uses_gas_giants:
            _paint_toggle(self, column, "A gas giant", "has_gas_giant")
        kind_labels = {kind: capitalize_first(kind) for kind in RULE_DATA.planets}
        for orbit in self._list_orbits():
            self.paint_choice_field(column, f"Planet {orbit + 1}", f"kind {orbit}", kind_labels)
            self.paint_number_field(column, "Capacity", f"capacity {orbit}", 1, economy.MAX_CAPACITY, 10)
            _paint_toggle(self, column, "Mineral-rich", f"rich {orbit}")

    def build_edit(self) -> edits.Edit:
        values = self.values
        planets = tuple(
            Planet(values[f"kind {orbit}"], values[f"capacity {orbit}"], values[f"rich {orbit}"])
            for orbit in self._list_orbits()
        )
        return edits.SetPlanets(self._hex_index, planets, values["has_gas_giant"])


class SystemForm(Form[View]):
    """Sets the habitability and rating of the star at `hex_index`, in the expeditions economy."""

    initial_focus = "Rating"

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex) -> None:
        self._hex_index = hex_index
        self._system = view.systems[hex_index]
        planet = self._system.planets[0]
        title = view.get_hex_name(hex_index)
        super().__init__(host, view, title, habitability=planet.habitability, rating=planet.rating)

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Rating", "rating", 1, economy.MAX_RATING)
        self.paint_number_field(
            column, "Habitability", "habitability", economy.MIN_HABITABILITY, economy.MAX_HABITABILITY
        )
        column.add_note("Each colony makes the rating. The lower the habitability, the less a colony takes.")

    def build_edit(self) -> edits.Edit:
        planet = replace(self._system.planets[0], **self.values)
        return edits.SetPlanets(self._hex_index, (planet,), self._system.gas_giant)


class ResearchForm(Form[View]):
    """Sets the technologies or track boxes of `seat`."""

    def __init__(self, host: PanelHost, view: View, seat: int) -> None:
        empire = view.empires[seat]
        research = view.parts.research
        known_flags = {key: key in empire.known for key in research.technologies if key != RESOURCE_FIND}
        super().__init__(
            host,
            view,
            f"Research of {view.names[seat]}",
            **known_flags | {track: empire.boxes.get(track, 0) for track in research.tracks},
        )
        self._seat = seat
        self._tracks = research.tracks
        self._technologies = list(known_flags)

    def paint_body(self, column: Column) -> None:
        for track in self._tracks:
            self.paint_number_field(column, f"{track} boxes", track, 0, len(TRACK_BOXES))
        for start_index in range(0, len(self._technologies), 3):
            for rect, key in zip(
                controls.split_rect(column.allocate_row(26), 3),
                self._technologies[start_index:],
                strict=False,
            ):
                controls.paint_toggle(
                    column.ui, rect, key.capitalize(), self.values[key], partial(self.values.__setitem__, key)
                )

    def build_edit(self) -> edits.Edit:
        known_technologies = tuple(key for key in self._technologies if self.values[key])
        return edits.SetResearch(
            self._seat, known_technologies, {track: self.values[track] for track in self._tracks}
        )


class ProjectForm(Form[View]):
    """Sets the points that `seat` has accumulated toward one unfinished technology."""

    def __init__(self, host: PanelHost, view: View, seat: int) -> None:
        self._empire = empire = view.empires[seat]
        self._labels = {
            key: key.capitalize() for key in view.parts.research.technologies if key not in empire.known
        }
        # `values` holds the points of every technology, so that the field follows the selected one.
        points = dict.fromkeys(["", *self._labels], 0)
        points |= {key: project.points for key, project in empire.projects.items()}
        technology = next(iter([*empire.projects, *self._labels]), "")
        super().__init__(host, view, f"Projects of {view.names[seat]}", technology=technology, **points)

    def paint_body(self, column: Column) -> None:
        self.paint_choice_field(column, "Technology", "technology", self._labels)
        if technology := self.values["technology"]:
            cost = self.view.parts.research.get_technology_cost(self._empire, technology)
            self.paint_number_field(column, "Points so far", technology, 0, cost - 1)
            column.add_note(f"It takes {cost}. To finish it, use Research.")

    def build_edit(self) -> edits.Edit:
        technology = self.values["technology"]
        return edits.SetProject(self._empire.seat, technology, self.values[technology])


class AddEmpireForm(BaseAddEmpireForm[View]):
    """Adds a late joiner. The default corner is `hex_index` if that is free."""

    def __init__(self, host: PanelHost, view: View, hex_index: HexIndex | None) -> None:
        self._free_corners = match_edits.find_free_corners(view)
        default_corner = select_default_home(list(self._free_corners), hex_index, {})
        super().__init__(host, view, default_corner, RULE_DATA.starting_points)

    def get_hex_choices(self) -> HexChoices:
        return HexChoices("corner", self._free_corners)

    def paint_body(self, column: Column) -> None:
        self.paint_text_field(column, "Name", "name")
        self.paint_number_field(column, "Starting IP", "budget", 0, match_edits.MAX_BUDGET, 5)
        corner_labels = {self.view.get_hex_name(corner): name for corner, name in self._free_corners.items()}
        self.paint_choice_field(column, "Corner", "home", corner_labels)
        spending_text = (
            "Its player spends the IP in this step."
            if self.view.step is Step.PRODUCTION
            else "The governors spend the IP now. To let its player do so, add it in a production turn."
        )
        column.add_note(f"It gets the usual starting ships, and moves last in each turn. {spending_text}")

    def build_edit(self) -> edits.Edit:
        return match_edits.AddEmpire(self.values["name"], self.parse_home(), self.values["budget"])
