"""The `Ruleset` implementation for Spheres of influence."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from game.battle.orders import BATTLE_ORDER_TYPES
from game.engine.events import Event, Viewer
from game.engine.options import Preset
from game.engine.permissions import validate_permission
from game.engine.registry import CommandRegistry
from game.engine.reports import Printout, Scoreboard
from game.engine.ruleset import MatchStatus, Metric
from game.engine.seats import DIFFICULTY_LEVELS, HUMAN, Seat
from game.maps.starmap import Starmap
from game.rulesets.spheres import reports
from game.rulesets.spheres.commands import (
    COMMAND_TYPES,
    AdvanceGame,
    AutoResolveBattle,
    Command,
)
from game.rulesets.spheres.options import PRESETS, Options
from game.rulesets.spheres.state import State, Step, War
from game.rulesets.spheres.turn import TurnRunner


class Spheres:
    """Spheres of influence. Implements `Ruleset` and `SelfPlaying`."""

    key = "spheres"
    title = reports.TITLE
    state_type = State
    options_type: type[Struct] = Options
    presets: Mapping[str, Preset] = PRESETS
    seat_kinds: tuple[str, ...] = (HUMAN, *DIFFICULTY_LEVELS, "random")
    min_seats = max_seats = 2
    has_secrets = False
    turn_name = "period"
    commands = CommandRegistry(COMMAND_TYPES, BATTLE_ORDER_TYPES)

    def get_jump_range(self, options: Options) -> int:
        return 0

    def create_state(
        self, starmap: Starmap, seats: Sequence[Seat], options: Options, seed: int
    ) -> tuple[State, list[Event]]:
        state = State(seed, War(options, [seat.name for seat in seats], [seat.kind for seat in seats]))
        return state, TurnRunner(state).advance_game()

    def get_seat_names(self, state: State) -> list[str]:
        return state.war.names

    def get_home_names(self, starmap: Starmap, state: State) -> list[str]:
        return ["First faction", "Second faction"]

    def has_referee(self, state: State) -> bool:
        return False

    def copy_seat_assignments(self, state: State, current_state: State) -> None:
        """Do nothing: there are no secrets, and captains are chosen for each battle."""

    def get_status(self, state: State) -> MatchStatus:
        war = state.war
        if war.step is Step.OVER and war.outcome:
            return MatchStatus(
                war.turn, reports.format_phase(war), len(war.names), (), (), war.outcome.winners
            )
        return MatchStatus(war.turn, reports.format_phase(war), len(war.names), ((),))

    def apply_command(self, starmap: Starmap, state: State, viewer: Viewer, command: Command) -> list[Event]:
        validate_permission(command, viewer, state.war, self.get_status(state), self.has_secrets)
        command.validate_command(state.war)
        return command.apply_command(state)

    def build_view(self, starmap: Starmap, state: State, viewer: Viewer) -> War:
        return state.war

    def get_simulation_options(self, options: Options) -> Options:
        return replace(options, real_dice=False)

    def choose_command(self, view: War) -> Struct:
        return AutoResolveBattle() if view.step is Step.BRIEFING else AdvanceGame()

    def collect_metrics(self, view: War) -> Iterable[Metric]:
        ended_period = view.periods[-1 if view.step is Step.OVER else -2]
        for record in ended_period.battle_records:
            yield Metric("Battles", record.significance, f"Significance {record.significance}")
            yield from [Metric("Penalties", 0, "On sphere rolls")] * sum(record.penalties)

    def serialize_view(self, view: War) -> dict[str, Any]:
        return reports.serialize_view(view)

    def build_scoreboard(self, view: War) -> Scoreboard:
        return reports.build_scoreboard(view)

    def list_printouts(self, view: War) -> dict[str, Printout]:
        return reports.list_printouts(view)
