"""The difficulty levels, tuned by self-play. None has information or resources that a human lacks."""

from msgspec import Struct

from game.rulesets.conquest.governor import Policy


class Level(Struct, frozen=True):
    """The parameters of one kind of computer player."""

    policy: Policy
    # The maximum relative error in a planet's value, and the probability that a fleet gets no orders.
    noise: float
    skip_probability: float
    # Applies once the empire has its first colony.
    max_settlers_per_planet: int
    # The remaining turns at which warships start to raid, and to occupy empty stars.
    raid_turn_count: int
    spread_turn_count: int


LEVELS = {
    "easy": Level(
        Policy(0.7, 0, 0.2, colonists_per_planet=1, max_bases=0, builds_factories=False), 0.8, 0.3, 20, 0, 0
    ),
    "normal": Level(Policy(0.55, 0.03, 0.35, colonists_per_planet=3, max_bases=1), 0.4, 0.1, 10, 5, 2),
    "hard": Level(Policy(0.15, 0.25, 0.7), 0, 0, 10, 34, 6),
    # A baseline for simulations: it builds warships from the start, and attacks the nearest enemy colony.
    "rush": Level(
        Policy(0.1, 0.7, 0.9, colonists_per_planet=1, max_bases=0, builds_factories=False), 0, 0, 10, 999, 2
    ),
}
