"""The research rules. An attempt is the unit that is bought: a point, a die or a card flip."""

from collections.abc import Callable
from functools import cache
from math import prod

from game.rulesets.conquest.empire import Empire, Project
from game.rulesets.conquest.rule_data import RULE_DATA, Technology

RESOURCE_FIND = "resource find"
# Returns a uniform random number in [0, 1).
type RandomSource = Callable[[], float]


def roll_d6(random_float: RandomSource) -> int:
    """Return a roll of one six-sided die."""
    return int(random_float() * 6) + 1


class Research:
    """Research at a fixed price, and the base class of the other research rules."""

    attempt_singular = "point"
    attempt_plural = "points"
    is_random = False
    # Whether a project accumulates points.
    has_progress = True
    tracks: tuple[str, ...] = ()

    def __init__(self, technologies: dict[str, Technology]) -> None:
        self.technologies = technologies

    def get_speed(self, own_empire: Empire) -> int:
        """Return the speed of the ships of `own_empire`, in hexes per turn."""
        return max([RULE_DATA.speed, *(self.technologies[key].speed for key in own_empire.known)])

    def get_tech_level(self, own_empire: Empire, is_ground: bool) -> int:
        """Return the technology level of `own_empire` for a ground or space battle."""
        return int("improved weaponry" in own_empire.known)

    def get_technology_cost(self, own_empire: Empire, key: str) -> int:
        """Return the research points that technology `key` takes, after any discount."""
        technology = self.technologies[key]
        return technology.then if technology.after in own_empire.known else technology.price

    def get_research_error(self, own_empire: Empire, key: str, turn: int) -> str:
        """Return the reason why `key` cannot be researched in `turn`, or an empty string."""
        technology = self.technologies[key]
        if key in own_empire.known:
            return f"You have {key} already."
        if technology.level > 1 and not turn:
            return "Only level 1 can be researched before the first turn."
        has_prerequisite = any(
            known.row == technology.row and known.level == technology.level - 1
            for known in (self.technologies[known_key] for known_key in own_empire.known)
        )
        if technology.level == 1 or has_prerequisite:
            return ""
        return f"It takes a finished level {technology.level - 1} of {technology.row.lower()} first."

    def get_project(self, own_empire: Empire, key: str, turn: int) -> Project:
        """Return the project for `key` as of `turn`. It is a new object unless funded in `turn`."""
        project = own_empire.projects.get(key)
        if not project:
            return Project(0, turn, attempt_count=0, has_startup_cost=True)
        if project.turn == turn:
            return project
        has_lapsed = project.turn < turn - RULE_DATA.production_every
        return Project(project.points, turn, attempt_count=0, has_startup_cost=has_lapsed)

    def compute_attempts_price(self, project: Project, attempt_count: int) -> int:
        """Return the price in IP of `attempt_count` more attempts at `project`."""
        return attempt_count

    def compute_completion_probability(self, project: Project, cost: int, attempt_count: int) -> float:
        """Return the probability that `attempt_count` more attempts complete `project`."""
        return float(project.points + attempt_count >= cost)

    def run_attempt(self, project: Project, cost: int, random_float: RandomSource) -> tuple[bool, int]:
        """Make one attempt. Return whether it completes `project`, and the die roll or 0."""
        project.points += 1
        return project.points >= cost, 0


@cache
def compute_min_sum_probability(dice_count: int, min_sum: int) -> float:
    """Return the probability that `dice_count` six-sided dice total at least `min_sum`."""
    if not dice_count < min_sum <= 6 * dice_count:
        return float(min_sum <= dice_count)
    return sum(compute_min_sum_probability(dice_count - 1, min_sum - face) for face in range(1, 7)) / 6


class DiceResearch(Research):
    """Research by buying dice until their total reaches the technology's cost."""

    attempt_singular = "die"
    attempt_plural = "dice"
    is_random = True

    def __init__(self, technologies: dict[str, Technology], has_rising_price: bool) -> None:
        super().__init__(technologies)
        self._has_rising_price = has_rising_price

    def compute_attempts_price(self, project: Project, attempt_count: int) -> int:
        first_price = RULE_DATA.start_up_die if project.has_startup_cost else RULE_DATA.die
        attempt_indexes = range(project.attempt_count, project.attempt_count + attempt_count)
        if self._has_rising_price:
            return sum(first_price + RULE_DATA.each_die_more * index for index in attempt_indexes)
        return sum(RULE_DATA.die if index else first_price for index in attempt_indexes)

    def compute_completion_probability(self, project: Project, cost: int, attempt_count: int) -> float:
        return compute_min_sum_probability(attempt_count, cost - project.points)

    def run_attempt(self, project: Project, cost: int, random_float: RandomSource) -> tuple[bool, int]:
        face = roll_d6(random_float)
        project.points += face
        return project.points >= cost, face


class DeckResearch(Research):
    """Research by flipping cards until the named technology appears.

    The deck is shuffled for each search, and holds enough copies of a technology that an average search costs
    its price.
    """

    attempt_singular = "flip"
    attempt_plural = "flips"
    has_progress = False
    is_random = True

    def __init__(self, technologies: dict[str, Technology]) -> None:
        average_price = RULE_DATA.flip * RULE_DATA.deck // (RULE_DATA.resource_cards + 1)
        resource_find = Technology(
            "Resources", 1, average_price, gives=f"{RULE_DATA.resource_yield} more IP at your largest colony"
        )
        super().__init__(technologies | {RESOURCE_FIND: resource_find})

    def get_research_error(self, own_empire: Empire, key: str, turn: int) -> str:
        if key == RESOURCE_FIND and not any(colony.population for colony in own_empire.colonies):
            return "A resource needs a colony."
        return super().get_research_error(own_empire, key, turn)

    def compute_attempts_price(self, project: Project, attempt_count: int) -> int:
        return RULE_DATA.flip * attempt_count

    def compute_completion_probability(self, project: Project, cost: int, attempt_count: int) -> float:
        matching_cards = max(1, round(RULE_DATA.flip * RULE_DATA.deck / cost) - 1)
        remaining_cards = RULE_DATA.deck - project.attempt_count
        return 1 - prod(
            max(0, 1 - matching_cards / (remaining_cards - flip_index))
            for flip_index in range(min(attempt_count, remaining_cards))
        )

    def run_attempt(self, project: Project, cost: int, random_float: RandomSource) -> tuple[bool, int]:
        return random_float() < self.compute_completion_probability(project, cost, 1), 0


# For each box of a track: the minimum roll, and the total levels gained once it is passed.
TRACK_BOXES = [
    (required_roll, level_index + 1 if box_number == len(required_rolls) else level_index)
    for level_index, required_rolls in enumerate(RULE_DATA.boxes)
    for box_number, required_roll in enumerate(required_rolls, 1)
]


def get_track_level(own_empire: Empire, track: str) -> int:
    """Return the level of `own_empire` on `track`."""
    passed_box_count = own_empire.boxes.get(track, 0)
    return RULE_DATA.tracks[track] + (TRACK_BOXES[passed_box_count - 1][1] if passed_box_count else 0)


def get_comm_range(own_empire: Empire) -> int:
    """Return the command post range in hexes for the COMM level of `own_empire`."""
    return get_track_level(own_empire, "COMM") + 6


def get_required_roll(own_empire: Empire, track: str) -> int | None:
    """Return the minimum roll for the next box of `track`, or None if the track is complete."""
    passed_box_count = own_empire.boxes.get(track, 0)
    return TRACK_BOXES[passed_box_count][0] if passed_box_count < len(TRACK_BOXES) else None


class TrackResearch(Research):
    """Research by a free die roll on a track in each turn. Nothing is bought."""

    tracks = tuple(RULE_DATA.tracks)

    def __init__(self) -> None:
        super().__init__({})

    def get_speed(self, own_empire: Empire) -> int:
        return get_track_level(own_empire, "JUMP") + 2

    def get_tech_level(self, own_empire: Empire, is_ground: bool) -> int:
        return get_track_level(own_empire, "GROUND" if is_ground else "SPACE")
