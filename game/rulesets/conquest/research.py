"""Research orders, and the automatic research that applies without them."""

from game.engine.events import Die, Event
from game.errors import require
from game.rulesets.conquest import production
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.parts.research import RESOURCE_FIND, get_required_roll, get_track_level, roll_d6
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView
from game.text import format_count

# The governors' order of preference. Technologies that the selected rules lack are skipped.
_TECHNOLOGY_PRIORITIES = (
    "speed 3",
    "factories",
    "speed 4",
    "bases",
    "fighters",
    "orbital yards",
    "automation",
    "speed 5",
    "long range",
    "advanced bases",
    "sealed cities",
    "speed 6",
    "death stars",
    "heavy yards",
    "robotics",
    "improved weaponry",
    "speed 7",
    "speed 8",
    "deep signals",
    "titan yards",
    "shields",
    RESOURCE_FIND,
)
# The governors' goals in order, each a track and the level to reach on it.
_TRACK_TARGET_LEVELS = (
    ("JUMP", 2),
    ("SPACE", 2),
    ("GROUND", 2),
    ("JUMP", 3),
    ("SPACE", 3),
    ("COMM", 3),
    ("GROUND", 3),
)
MAX_ATTEMPTS = 150
# Above this price in IP for one more attempt, another project is better value.
_MAX_MARGINAL_PRICE = 14


def list_priorities(view: SeatView) -> list[str]:
    """Return the available technologies or tracks in order of preference, the player's focus first."""
    research, own_empire = view.parts.research, view.own_empire
    if research.tracks:
        tracks = [
            own_empire.focus,
            *(
                track
                for track, target_level in _TRACK_TARGET_LEVELS
                if get_track_level(own_empire, track) < target_level
            ),
        ]
        tracks += sorted(research.tracks, key=lambda track: own_empire.boxes.get(track, 0))
        return [track for track in tracks if track and get_required_roll(own_empire, track)]
    keys = dict.fromkeys((own_empire.focus, *_TECHNOLOGY_PRIORITIES))
    return [
        key
        for key in keys
        if key in research.technologies and not research.get_research_error(own_empire, key, view.turn)
    ]


def count_affordable_attempts(view: SeatView, key: str, budget: int) -> int:
    """Return the most attempts at `key` within `budget` IP, up to the count certain to complete it."""
    research = view.parts.research
    attempt_count = 0
    project = research.get_project(view.own_empire, key, view.turn)
    cost = research.get_technology_cost(view.own_empire, key)
    while (
        attempt_count < MAX_ATTEMPTS
        and research.compute_attempts_price(project, attempt_count + 1) <= budget
        and research.compute_completion_probability(project, cost, attempt_count) < 1
    ):
        attempt_count += 1
    return attempt_count


class FundResearch(Order, frozen=True):
    """Buy up to `attempt_count` attempts at `technology`. Those after completion are not paid for."""

    allowed_steps = (Step.PRODUCTION,)
    wrong_step_message = "Research is paid for in a production turn."

    technology: str
    attempt_count: int

    def validate_command(self, view: SeatView) -> None:
        research = view.parts.research
        require(self.technology in research.technologies, "These rules have no such technology.")
        error_message = research.get_research_error(view.own_empire, self.technology, view.turn)
        require(not error_message, error_message)
        require(
            0 < self.attempt_count <= MAX_ATTEMPTS, f"Buy from 1 to {MAX_ATTEMPTS} {research.attempt_plural}."
        )
        project = research.get_project(view.own_empire, self.technology, view.turn)
        price = research.compute_attempts_price(project, self.attempt_count)
        unspent_points = production.compute_unspent_points(view)
        require(
            price <= unspent_points,
            f"That costs {price:,}, and your colonies have {unspent_points:,} IP left.",
        )

    def resolve_effects(self, campaign: Campaign, view: SeatView) -> None:
        research = view.parts.research
        own_empire = view.own_empire
        key = self.technology
        project = own_empire.projects[key] = research.get_project(own_empire, key, view.turn)
        cost = research.get_technology_cost(own_empire, key)
        faces = list[int]()
        previously_spent = own_empire.research_spent
        is_complete = False
        resource_count = (
            sum(colony.resources for colony in own_empire.colonies) if key == RESOURCE_FIND else 0
        )
        while not is_complete and len(faces) < self.attempt_count:
            own_empire.research_spent += research.compute_attempts_price(project, 1)
            is_complete, face = research.run_attempt(
                project,
                cost,
                campaign.create_random_source(
                    "research", own_empire.seat, key, project.attempt_count, resource_count
                ),
            )
            project.attempt_count += 1
            faces.append(face)
        attempts_text = format_count(len(faces), research.attempt_singular, research.attempt_plural)
        price = own_empire.research_spent - previously_spent
        if is_complete:
            result_text = "it is finished"
        elif project.points:
            result_text = f"it stands at {project.points} of {cost}"
        else:
            result_text = "no luck"
        dice = tuple(Die(6, face) for face in faces if face)
        text = f"Research into {key}, {attempts_text} for {price:,} IP: {result_text}."
        campaign.events.append(
            Event(
                view.turn,
                (own_empire.seat,),
                text,
                "good" if is_complete else "plain",
                dice=dice,
                rolled=research.is_random,
            )
        )
        if is_complete:
            _complete_research(campaign, view, key)


def _complete_research(campaign: Campaign, view: SeatView, key: str) -> None:
    own_empire = view.own_empire
    del own_empire.projects[key]
    if key == RESOURCE_FIND:
        max(own_empire.colonies, key=lambda colony: colony.population).resources += 1
        return
    own_empire.known.append(key)
    campaign.record_metric("Research finished", key.capitalize())
    # The new technology may discount another project to the points that it already has.
    for other_key in list(own_empire.projects):
        project = own_empire.projects.get(other_key)
        if project and project.points >= view.parts.research.get_technology_cost(own_empire, other_key):
            campaign.log_event(own_empire.seat, f"That finishes {other_key} as well.", tone="good")
            _complete_research(campaign, view, other_key)


def spend_remaining_points(campaign: Campaign, view: SeatView) -> None:
    """Spend the unspent IP, which would otherwise be lost, on the highest research priorities."""
    research, own_empire = view.parts.research, view.own_empire
    if research.tracks:
        return
    for max_marginal_price in (_MAX_MARGINAL_PRICE, 10**6):
        for key in list_priorities(view)[:4]:
            project = research.get_project(own_empire, key, view.turn)
            attempt_count = count_affordable_attempts(view, key, production.compute_unspent_points(view))
            while attempt_count and key != own_empire.focus:
                price = research.compute_attempts_price(project, attempt_count)
                marginal_price = price - research.compute_attempts_price(project, attempt_count - 1)
                if marginal_price <= max_marginal_price:
                    break
                attempt_count -= 1
            if attempt_count:
                FundResearch(key, attempt_count).resolve_effects(campaign, view)


class SetFocus(Order, frozen=True):
    """Set the track to roll for, or the technology that gets unspent IP. If empty, the governors pick."""

    focus: str

    def validate_command(self, view: SeatView) -> None:
        research = view.parts.research
        require(
            self.focus in ("", *research.tracks, *research.technologies),
            "These rules have no such technology.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.focus = self.focus
        return [
            view.create_private_event(f"Research turns to {self.focus or 'whatever the governors pick'}.")
        ]


class SetLead(Order, frozen=True):
    """Choose the track on which the empire starts one level ahead."""

    allowed_steps = (Step.PRODUCTION,)

    track: str

    def validate_command(self, view: SeatView) -> None:
        require(
            view.own_empire.has_starting_points and self.track in view.parts.research.tracks,
            "A race picks its lead, on a track, before the first turn.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.lead = self.track
        view.own_empire.boxes = {self.track: len(RULE_DATA.boxes[0])}
        return []


def roll_on_track(campaign: Campaign, view: SeatView, *purpose: int | str) -> None:
    """Roll for the next box of the highest-priority track, if any. `purpose` distinguishes the roll."""
    own_empire = view.own_empire
    if not view.parts.research.tracks or not (tracks := list_priorities(view)):
        return
    track = tracks[0]
    face = roll_d6(campaign.create_random_source("track", own_empire.seat, *purpose))
    old_level = get_track_level(own_empire, track)
    required_roll = get_required_roll(own_empire, track) or 0
    gains_box = face >= required_roll
    own_empire.boxes[track] = own_empire.boxes.get(track, 0) + (1 if gains_box else 0)
    if get_track_level(own_empire, track) > old_level:
        campaign.log_event(
            own_empire.seat, f"{track} rises to level {old_level + 1}.", tone="good", dice=(Die(6, face),)
        )
        campaign.record_metric("Research finished", f"{track} {old_level + 1}")
    else:
        text = f"{track} needs {required_roll}, and {'gains a box' if gains_box else 'stays where it is'}."
        campaign.events.append(Event(view.turn, (own_empire.seat,), text, dice=(Die(6, face),), news=False))
