"""The economy rules: settlement, growth, output and victory points."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from game.errors import require
from game.rulesets.conquest.empire import ORBIT_COUNT, Colony, Empire, Planet
from game.rulesets.conquest.options import Options
from game.rulesets.conquest.rule_data import RULE_DATA
from game.text import capitalize_first, format_count

UNLIMITED_OUTPUT = 10**6
MAX_PLANET_COUNT = ORBIT_COUNT - 1
MAX_CAPACITY = 999
MIN_HABITABILITY = -3
MAX_HABITABILITY = 6
MAX_RATING = 99


class Economy(ABC):
    """The rules for settling planets, and for what colonies produce and score."""

    # The unit kind that carries colonists.
    settler_kind: str
    # Whether a conquered colony stays conquered after the conqueror's warships leave.
    keeps_conquests: bool
    rolls_for_growth = False

    def build_settleable_planets(self, planets: Sequence[Planet]) -> tuple[Planet, ...]:
        """Return the planets that this economy uses for a star generated with `planets`."""
        return tuple(planets)

    def get_settlement_error(self, own_empire: Empire, planet: Planet) -> str:
        """Return the reason why `own_empire` cannot settle `planet`, or an empty string."""
        return ""

    def compute_growth(self, colony: Colony, growth_die: int) -> int:
        """Return the population that `colony` gains in a production turn with `growth_die`."""
        return 0

    def get_factory_limit(self, own_empire: Empire, population: int) -> int:
        """Return the maximum number of factories that `population` can operate."""
        return 0

    def compute_emigration(self, colony: Colony, settler_count: int) -> tuple[int, int]:
        """Return the population that leaves and the units created, for `settler_count` ordered."""
        return 0, settler_count

    @abstractmethod
    def validate_planets(self, planets: Sequence[Planet]) -> None:
        """Raise `UserError` unless a star can have `planets` in this economy."""

    @abstractmethod
    def get_settler_capacity(self, planet: Planet, population: int) -> int:
        """Return the maximum number of settlers worth landing on `planet` at `population`."""

    @abstractmethod
    def compute_settlement(self, planet: Planet, population: int, settler_count: int) -> tuple[int, int]:
        """Return the population gained and the settlers used when `settler_count` land."""

    @abstractmethod
    def compute_output(self, own_empire: Empire, colony: Colony) -> int:
        """Return the IP that `colony` produces in a production turn."""

    @abstractmethod
    def end_production(self, colony: Colony) -> None:
        """Update `colony` at the end of a production turn."""

    @abstractmethod
    def get_victory_points(self, planet: Planet, population: int) -> int:
        """Return the points for controlling `planet` with `population`."""

    @abstractmethod
    def estimate_settler_value(self, planet: Planet, population: int) -> float:
        """Return the heuristic value of one more settler on `planet`, about 1 for a good one."""

    @abstractmethod
    def format_planet_labels(self, planet: Planet) -> tuple[str, str]:
        """Return the short label of `planet` for the map, and its full label."""

    @abstractmethod
    def format_population(self, population: int) -> str:
        """Return `population` as text with its unit."""


class PopulationEconomy(Economy):
    """Each million people and each factory produces 1 IP, and a transport carries a million."""

    settler_kind = "transport"
    keeps_conquests = False

    def __init__(self, options: Options) -> None:
        self._excess_population_rule = options.excess_population
        self.rolls_for_growth = options.growth == "growth die"
        self._robotic_factory_limit = (
            UNLIMITED_OUTPUT if options.robotics == "unlimited" else RULE_DATA.robotic_limit
        )

    def validate_planets(self, planets: Sequence[Planet]) -> None:
        require(1 <= len(planets) <= MAX_PLANET_COUNT, f"A star has from 1 to {MAX_PLANET_COUNT} planets.")
        for planet in planets:
            require(planet.kind in RULE_DATA.planets, f"There is no kind of planet called {planet.kind}.")
            require(1 <= planet.capacity <= MAX_CAPACITY, f"A capacity is from 1 to {MAX_CAPACITY} million.")

    def get_settlement_error(self, own_empire: Empire, planet: Planet) -> str:
        if planet.kind == "barren" and "sealed cities" not in own_empire.known:
            return "A barren planet takes sealed cities, which you have not researched."
        return ""

    def compute_growth(self, colony: Colony, growth_die: int) -> int:
        growth_divisor = RULE_DATA.planets[colony.planet.kind].growth
        if not growth_divisor:
            return 0
        bonus = growth_die if self.rolls_for_growth else 0
        return (colony.population + bonus) // growth_divisor

    def get_factory_limit(self, own_empire: Empire, population: int) -> int:
        factories_per_million = {"factories": 1, "automation": 2, "robotics": self._robotic_factory_limit}
        return population * max(factories_per_million.get(key, 0) for key in ("", *own_empire.known))

    def compute_emigration(self, colony: Colony, settler_count: int) -> tuple[int, int]:
        bonus = 0 if self.rolls_for_growth else min(settler_count, colony.grown + 3) // 3
        return settler_count, settler_count + bonus

    def get_settler_capacity(self, planet: Planet, population: int) -> int:
        return max(0, planet.capacity - population)

    def compute_settlement(self, planet: Planet, population: int, settler_count: int) -> tuple[int, int]:
        landed_count = (
            min(settler_count, self.get_settler_capacity(planet, population))
            if self._excess_population_rule == "dies"
            else settler_count
        )
        return landed_count, landed_count

    def compute_output(self, own_empire: Empire, colony: Colony) -> int:
        housed_population = min(colony.population, colony.planet.capacity)
        # Each million over capacity makes 1 IP and costs 2, on a mineral-rich planet too.
        net_upkeep = (
            colony.population - housed_population if self._excess_population_rule == "costs upkeep" else 0
        )
        gross_output = (housed_population + colony.factories) * (2 if colony.planet.rich else 1)
        return max(0, gross_output - net_upkeep + colony.resources * RULE_DATA.resource_yield)

    def end_production(self, colony: Colony) -> None:
        if self._excess_population_rule == "dies":
            colony.population = min(colony.population, colony.planet.capacity)

    def get_victory_points(self, planet: Planet, population: int) -> int:
        return RULE_DATA.planets[planet.kind].points

    def estimate_settler_value(self, planet: Planet, population: int) -> float:
        growth_divisor = RULE_DATA.planets[planet.kind].growth
        growth_value = 3.75 / growth_divisor if growth_divisor else 0
        richness_factor = 1.8 if planet.rich else 1
        capacity_factor = min(1, self.get_settler_capacity(planet, population) / 30)
        return (0.25 + growth_value) * richness_factor * capacity_factor

    def format_planet_labels(self, planet: Planet) -> tuple[str, str]:
        kind = capitalize_first(planet.kind)
        short_label = f"{kind[0]}{planet.capacity}"
        full_label = f"{kind} {planet.capacity}"
        if planet.rich:
            return f"{short_label}*", f"{full_label}, mineral-rich"
        return short_label, full_label

    def format_population(self, population: int) -> str:
        return f"{population:,} million"


def get_next_colony_cost(habitability: int, colony_count: int) -> int:
    """Return the expeditions needed for the next colony in a system that has `colony_count`."""
    return max(1, habitability + colony_count)


class ExpeditionEconomy(Economy):
    """A system is one planet, which produces its colony count times its rating."""

    settler_kind = "expedition"
    keeps_conquests = True

    def build_settleable_planets(self, planets: Sequence[Planet]) -> tuple[Planet, ...]:
        weighted_capacity = sum(planet.capacity * RULE_DATA.planets[planet.kind].weight for planet in planets)
        rich_count = sum(planet.rich for planet in planets)
        expedition_data = RULE_DATA.expeditions
        rating = expedition_data.rating + expedition_data.rich_rating * rich_count
        habitability = max(MIN_HABITABILITY, min(MAX_HABITABILITY, round(5.5 - weighted_capacity)))
        return (Planet("system", 0, bool(rich_count), habitability, rating),)

    def validate_planets(self, planets: Sequence[Planet]) -> None:
        require([planet.kind for planet in planets] == ["system"], "With expeditions, a star is one system.")
        require(
            MIN_HABITABILITY <= planets[0].habitability <= MAX_HABITABILITY,
            f"Habitability is from {MIN_HABITABILITY} to {MAX_HABITABILITY}.",
        )
        require(1 <= planets[0].rating <= MAX_RATING, f"A rating is from 1 to {MAX_RATING}.")

    def get_settler_capacity(self, planet: Planet, population: int) -> int:
        return sum(
            get_next_colony_cost(planet.habitability, population + added_count) for added_count in range(3)
        )

    def compute_settlement(self, planet: Planet, population: int, settler_count: int) -> tuple[int, int]:
        gained_colonies = used_settlers = 0
        while (
            used_settlers + (price := get_next_colony_cost(planet.habitability, population + gained_colonies))
            <= settler_count
        ):
            gained_colonies += 1
            used_settlers += price
        return gained_colonies, used_settlers

    def compute_output(self, own_empire: Empire, colony: Colony) -> int:
        return colony.population * colony.planet.rating

    def end_production(self, colony: Colony) -> None:
        colony.defences = {"militia": -(-colony.population // RULE_DATA.expeditions.colonies_a_militia)}

    def get_victory_points(self, planet: Planet, population: int) -> int:
        return population

    def estimate_settler_value(self, planet: Planet, population: int) -> float:
        return (planet.rating + 3) / 6 / get_next_colony_cost(planet.habitability, population + 1)

    def format_planet_labels(self, planet: Planet) -> tuple[str, str]:
        habitability = str(planet.habitability).replace("-", "−")
        return f"H{habitability} ×{planet.rating}", f"Habitability {habitability}, rating {planet.rating}"

    def format_population(self, population: int) -> str:
        return format_count(population, "colony", "colonies")
