"""Values and queries that a computer player derives from its view."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from game.errors import UserError
from game.maps.hexes import HexIndex
from game.rulesets.conquest import movement
from game.rulesets.conquest.ai.levels import Level
from game.rulesets.conquest.empire import Fleet
from game.rulesets.conquest.parts.research import RandomSource
from game.rulesets.conquest.rule_data import Units
from game.rulesets.conquest.view import SeatView

_MAX_NEARBY_STARS = 36


class Situation:
    """A computer player's view, level and random source for one step."""

    def __init__(self, view: SeatView, level: Level, random_float: RandomSource) -> None:
        self.view = view
        self.own_empire = view.own_empire
        self.level = level
        self.random_float = random_float
        self.parts = view.parts
        self.remaining_turns = view.options.turn_limit - view.turn + 1
        self.hostile_stars = view.find_hostile_stars()
        self.speed = view.speed

    @cached_property
    def own_stars(self) -> Counter[HexIndex]:
        """The number of the empire's colonies at each star."""
        return Counter(colony.hex_index for colony in self.own_empire.colonies)

    def sample_idle_fleets(self) -> list[Fleet]:
        """Return the fleets without orders, omitting each with `level.skip_probability`."""
        return [
            fleet
            for fleet in self.own_empire.fleets
            if not (fleet.route or fleet.explores) and self.random_float() >= self.level.skip_probability
        ]

    def find_reachable_stars(self, fleet: Fleet, units: Units) -> Iterator[tuple[HexIndex, int]]:
        """Yield each nearby star that `units` can reach before the game ends, with the estimated turns."""
        reachable_hexes = self.parts.range_rule.compute_reachable_hexes(
            self.view.space, self.own_empire, movement.build_detachment(fleet, units)
        )
        for distance, star in self.view.space.list_nearest_stars(fleet.hex_index)[:_MAX_NEARBY_STARS]:
            if (turns := -(-distance // self.speed)) <= self.remaining_turns and (
                reachable_hexes is None or star in reachable_hexes
            ):
                yield star, turns

    def can_reach(self, fleet: Fleet, units: Units, end: HexIndex, one_way: bool = False) -> bool:
        """Return whether `units` of `fleet` can reach `end` before the game ends.

        Unless `one_way` is set, a route that would strand or destroy them does not count.
        """
        detachment = movement.build_detachment(fleet, units)
        try:
            detachment.route = movement.plan_route(self.view, detachment, end)
        except UserError:
            return False
        arrives_in_time = (
            len(self.view.space.list_turn_stops(detachment.route, self.speed)) <= self.remaining_turns
        )
        return arrives_in_time and (
            one_way
            or not self.parts.range_rule.get_route_warning(
                self.view.space, self.own_empire, detachment, self.speed
            )
        )

    def estimate_star_points(self, hex_index: HexIndex) -> float:
        """Return the victory points for all the planets at `hex_index`; an estimate if unexplored."""
        planets = self.view.get_planets_at(hex_index).values()
        if planets:
            return sum(self.parts.economy.get_victory_points(planet, 0) for planet in planets)
        return 2.5 if self.view.space.star_colors[hex_index] == "yellow" else 1.5
