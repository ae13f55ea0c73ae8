"""The steps of the war. Each rolls all its dice before changing state, so it can wait for real dice."""

from collections.abc import Callable

from game.engine import events
from game.engine.cube import Position, encode_position, format_position
from game.engine.dice import derive_seed, roll_die
from game.engine.events import Event, Tone
from game.engine.ruleset import Outcome
from game.rulesets.spheres import generation, rolls
from game.rulesets.spheres.state import (
    SEATS,
    BattleRecord,
    Briefing,
    DiceRequest,
    Force,
    Period,
    State,
    Step,
    War,
)
from game.text import format_count, format_list

# The wording and tone of the event for each change in a sphere.
_SPHERE_CHANGE_REPORTS: dict[int, tuple[str, Tone]] = {
    -1: ("falls to", "bad"),
    0: ("stays at", "plain"),
    1: ("grows to", "good"),
}


class _DiceRequiredError(Exception):
    """Aborts a step that needs real dice which have not been entered."""

    def __init__(self, dice_request: DiceRequest) -> None:
        self.dice_request = dice_request


class TurnRunner:
    """Runs one step of the war. With `auto_roll`, the program rolls any real dice not yet entered."""

    def __init__(self, state: State, auto_roll: bool = False) -> None:
        self._seed = state.seed
        self._war = state.war
        self.events = list[Event]()
        self._auto_roll = auto_roll or not state.war.options.real_dice
        self._entered_faces = list(state.war.entered_faces)
        self._unlogged_dice = list[events.Die]()
        self._roll_seed = self._roll_count = 0

    def _create_dice_roller(self, *purpose: int | str) -> rolls.DiceRoller:
        self._roll_seed = derive_seed(self._seed, *purpose)
        self._roll_count = 0
        return self._roll_dice

    def _roll_dice(self, purpose: str, die_count: int, sides: int) -> list[int]:
        self._roll_count += 1
        faces = self._entered_faces[:die_count]
        self._entered_faces = self._entered_faces[die_count:]
        if not faces and not self._auto_roll:
            raise _DiceRequiredError(DiceRequest(purpose, die_count, sides))
        faces = faces or [
            roll_die(self._roll_seed, sides, self._roll_count, die_index) for die_index in range(die_count)
        ]
        self._unlogged_dice += [events.Die(sides, face) for face in faces]
        return faces

    def _log_event(
        self, text: str, site: Position | None = None, tone: Tone = "plain", turn: int = 0
    ) -> None:
        """Add a public event with the dice rolled since the previous one."""
        hex_index = None if site is None else encode_position(site)
        self.events.append(
            Event(turn or self._war.turn, None, text, tone, hex_index, tuple(self._unlogged_dice))
        )
        self._unlogged_dice = []

    def advance_game(self) -> list[Event]:
        """Run the next step and return its events, or set `War.dice_request` if it needs real dice."""
        war = self._war
        try:
            self._select_next_step()()
            war.entered_faces, war.dice_request = [], None
        except _DiceRequiredError as error:
            war.dice_request = error.dice_request
            self.events = []
        return self.events

    def _select_next_step(self) -> Callable[[], None]:
        war = self._war
        if war.step is Step.FOUNDING:
            return self._roll_homes
        if war.lost:
            return self._apply_losses
        if war.outcome:
            return self._end_war
        is_period_complete = war.step is Step.AFTERMATH and war.battle_number == war.periods[-1].battle_count
        return self._roll_spheres if is_period_complete else self._roll_briefing

    def _roll_homes(self) -> None:
        war = self._war
        war.homes = rolls.roll_homes(self._create_dice_roller("homes"), war.names)
        war.step = Step.HOMES
        home_texts = (
            f"{name} at {format_position(home)}" for name, home in zip(war.names, war.homes, strict=True)
        )
        self._log_event(f"The homes are rolled: {format_list(home_texts)}.")

    def _roll_briefing(self) -> None:
        war = self._war
        starts_period = war.step is not Step.AFTERMATH
        turn = len(war.periods) + 1 if starts_period else len(war.periods)
        stage = war.next_stage
        if starts_period:
            roll_dice = self._create_dice_roller("period", turn)
            period = Period(roll_dice(f"The battles in period {turn}", 1, 6)[0])
            self._log_event(
                f"Period {turn} will have {format_count(period.battle_count, 'battle')}.", turn=turn
            )
        else:
            period = war.periods[-1]
        roll_dice = self._create_dice_roller("battle", turn, len(period.battle_records))
        site = rolls.roll_position(roll_dice, "The battle's site")
        system_name = generation.generate_system_name(self._seed, site, self._roll_seed)
        significance_dice = rolls.roll_significance(roll_dice, stage)
        significance = rolls.sum_kept_dice(significance_dice)
        self._log_event(
            f"The fleets meet at {system_name} {format_position(site)}, of significance {significance}.",
            site,
            turn=turn,
        )
        distances = [rolls.compute_distance(home, site) for home in war.homes]
        size_dice = [
            rolls.roll_force_size(
                roll_dice, war.names[seat], significance, distances[seat], war.spheres[seat]
            )
            for seat in SEATS
        ]
        self._log_event(
            "The forces are of size {} and {}.".format(*map(rolls.sum_kept_dice, size_dice)), site, turn=turn
        )
        forces = []
        for seat, name in enumerate(war.names):
            ship_sizes, ship_dice = rolls.roll_ship_sizes(
                roll_dice, name, rolls.sum_kept_dice(size_dice[seat])
            )
            vessels = generation.generate_vessels(ship_sizes, seat, self._roll_seed)
            forces.append(Force(distances[seat], war.spheres[seat], size_dice[seat], ship_dice, vessels))
            ships_text = "ships" if len(ship_sizes) > 1 else "a ship"
            sizes_text = format_list(map(str, ship_sizes), 36)
            self._log_event(f"{name} sends {ships_text} of size {sizes_text}.", site, turn=turn)
        if starts_period:
            war.periods.append(period)
        war.briefing = Briefing(system_name, site, stage, significance_dice, tuple(forces))
        war.step = Step.BRIEFING

    def _apply_losses(self) -> None:
        """Record `War.lost` and roll penalties. In the aftermath, correct the record with the same dice."""
        war = self._war
        briefing, losses = war.briefing, war.lost
        assert briefing
        assert losses
        faces = []
        battle_number = war.battle_number
        first_size, second_size = (force.size for force in briefing.forces)
        for seat, size in enumerate((first_size, second_size)):
            name = war.names[seat]
            is_significant = rolls.is_significant_loss(war.options, size, losses[seat])
            previous_face = war.periods[-1].battle_records[-1].dice[seat] if war.step is Step.AFTERMATH else 0
            roll_dice = self._create_dice_roller("losses", war.turn, battle_number, seat)
            if is_significant:
                purpose = f"A penalty for {name}, on {war.options.penalty_on} or more"
                faces.append(previous_face or roll_dice(purpose, 1, 6)[0])
            else:
                faces.append(0)
            is_penalized = faces[seat] >= war.options.penalty_on
            if is_penalized:
                penalty_text = " That takes 1 from its sphere roll."
            else:
                penalty_text = " It escapes a penalty." if is_significant else ""
            correction_text = ", as corrected" if war.step is Step.AFTERMATH else ""
            text = (
                f"{name} loses {losses[seat]} of {size} at {briefing.system}{correction_text}.{penalty_text}"
            )
            self._log_event(text, briefing.site, "bad" if is_penalized else "plain")
        first_penalty, second_penalty = (int(face >= war.options.penalty_on) for face in faces)
        war.periods[-1].battle_records[battle_number - 1 :] = [
            BattleRecord(
                briefing.system,
                briefing.site,
                briefing.significance,
                (first_size, second_size),
                losses,
                (faces[0], faces[1]),
                (first_penalty, second_penalty),
            )
        ]
        war.step = Step.AFTERMATH
        war.lost = None
        war.board = None

    def _roll_spheres(self) -> None:
        war = self._war
        period = war.periods[-1]
        faces = []
        new_spheres = []
        roll_dice = self._create_dice_roller("spheres", war.turn)
        is_protected = war.options.opening_grace and war.turn == 1
        for seat, (name, sphere) in enumerate(zip(war.names, war.spheres, strict=True)):
            faces += roll_dice(f"The sphere of {name}", 1, 6)
            penalty = period.sum_penalties(seat)
            new_spheres.append(rolls.compute_next_sphere(sphere, faces[seat] - penalty, is_protected))
            change_text, tone = _SPHERE_CHANGE_REPORTS[new_spheres[seat] - sphere]
            penalty_text = f", less {penalty}" if penalty else ""
            text = f"{name} rolls {faces[seat]}{penalty_text}: its sphere {change_text} {new_spheres[seat]}."
            self._log_event(text, war.homes[seat], tone)
        period.dice = (faces[0], faces[1])
        period.spheres = (new_spheres[0], new_spheres[1])
        war.spheres = period.spheres
        war.step = Step.SPHERES
        war.briefing = None
        if not all(war.spheres):
            surviving_seats = tuple(seat for seat in SEATS if war.spheres[seat])
            war.outcome = Outcome(
                surviving_seats or SEATS,
                "as its rival's sphere falls to 0" if surviving_seats else "as both spheres fall to 0",
            )
        elif 0 < war.options.period_limit <= war.turn:
            war.outcome = compute_standings_outcome(self._war, "at the period limit")
        if war.outcome:
            self._log_event(war.outcome.format_message(war.names), tone="good")

    def _end_war(self) -> None:
        self._war.step = Step.OVER


def compute_standings_outcome(war: War, occasion: str) -> Outcome:
    """Return the outcome by larger sphere, then fewer losses. `occasion` begins its reason."""
    standings = [(war.spheres[seat], -war.sum_losses(seat)) for seat in SEATS]
    winners = tuple(seat for seat in SEATS if standings[seat] == max(standings))
    if len(winners) > 1:
        reason = "equal spheres and losses"
    elif war.spheres[0] == war.spheres[1]:
        reason = "fewer losses"
    else:
        reason = "the larger sphere"
    return Outcome(winners, f"{occasion}, with {reason}")
