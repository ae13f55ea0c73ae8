"""The `Ruleset` implementation through which a match runs Conquest."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from game.campaign.ruleset import CampaignDefaults, select_turn_metrics
from game.engine.events import Event, Viewer
from game.engine.options import Preset
from game.engine.registry import CommandRegistry
from game.engine.ruleset import Metric
from game.engine.seats import Seat, sync_seat_assignments
from game.maps.lanes import BY_HEX
from game.maps.starmap import Starmap
from game.rulesets.conquest import reports, setup, turn
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.options import PRESETS, Options
from game.rulesets.conquest.state import State
from game.rulesets.conquest.view import View, build_view
lazy from game.rulesets.conquest import ai
lazy from game.rulesets.conquest.command_types import COMMAND_TYPES


class Conquest(CampaignDefaults):
    """The Conquest ruleset, with computer players."""

    key = "conquest"
    title = reports.TITLE
    state_type = State
    options_type: type[Struct] = Options
    presets: Mapping[str, Preset] = PRESETS
    max_seats = len(setup.CORNER_NAMES)

    get_status = staticmethod(turn.get_status)
    build_view = staticmethod(build_view)
    serialize_view = staticmethod(reports.serialize_view)
    build_scoreboard = staticmethod(reports.build_scoreboard)
    list_printouts = staticmethod(reports.list_printouts)

    @cached_property
    def commands(self) -> CommandRegistry:
        return CommandRegistry(COMMAND_TYPES)

    def get_jump_range(self, options: Options) -> int:
        return BY_HEX

    def create_state(
        self, starmap: Starmap, seats: Sequence[Seat], options: Options, seed: int
    ) -> tuple[State, list[Event]]:
        campaign = setup.create_campaign(starmap, seats, options, seed)
        turn.start_production_step(campaign)
        return campaign.state, campaign.events

    def get_home_names(self, starmap: Starmap, state: State) -> list[str]:
        return list(setup.CORNER_NAMES[: len(state.names)])

    def copy_seat_assignments(self, state: State, current_state: State) -> None:
        sync_seat_assignments(state, current_state)

    def apply_command(
        self, starmap: Starmap, state: State, viewer: Viewer, command: turn.Command
    ) -> list[Event]:
        campaign = Campaign(starmap, state)
        turn.apply_command(campaign, viewer, command)
        return campaign.events

    def choose_command(self, view: View) -> Struct:
        return ai.choose_command(view)

    def collect_metrics(self, view: View) -> Iterable[Metric]:
        return select_turn_metrics(view, view.metric_records)
