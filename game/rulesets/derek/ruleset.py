"""The `Ruleset` implementation for Derek's campaign."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from game.battle.orders import BATTLE_ORDER_TYPES
from game.campaign.ruleset import CampaignDefaults, copy_players
from game.engine.events import Event, Viewer
from game.engine.options import Preset
from game.engine.registry import CommandRegistry
from game.engine.seats import Seat
from game.maps.starmap import Starmap
from game.rulesets.derek import reports, setup, turn
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.catalog import build_roster
from game.rulesets.derek.metrics import collect_metrics
from game.rulesets.derek.options import PRESETS, Options
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.serialization import serialize_view
from game.rulesets.derek.state import Phase, State
from game.rulesets.derek.view import SeatView, View, build_view
from game.ships.roster import DEFAULT_ROSTER_CONFIG, Roster, RosterConfig
lazy from game.rulesets.derek import ai, guide
lazy from game.rulesets.derek.command_types import COMMAND_TYPES
lazy from game.rulesets.derek.corrections import CorrectResult


class Derek(CampaignDefaults):
    """Derek's hex campaign. Implements `Ruleset` and `SelfPlaying`."""

    key = "derek"
    title = reports.TITLE
    state_type = State
    options_type: type[Struct] = Options
    presets: Mapping[str, Preset] = PRESETS
    min_seats = 1
    needs_mass = True

    get_status = staticmethod(turn.get_status)
    build_view = staticmethod(build_view)
    collect_metrics = staticmethod(collect_metrics)
    serialize_view = staticmethod(serialize_view)
    build_scoreboard = staticmethod(reports.build_scoreboard)
    list_printouts = staticmethod(reports.list_printouts)

    def __init__(self, guided: bool = False, fleets: RosterConfig = DEFAULT_ROSTER_CONFIG) -> None:
        self._is_guided, self._roster_config = guided, fleets

    def copy_with_roster(self, fleets: RosterConfig) -> Derek:
        """Return a ruleset whose campaigns start with the ship list of `fleets`."""
        return Derek(fleets=fleets)

    def list_roster_warnings(self, options: Options) -> list[str]:
        """Return warnings about playing this ruleset's ship list under `options`."""
        return setup.list_roster_warnings(self._roster_config, options)

    def build_roster(self, view: View) -> Roster:
        """Return the viewer's designs and ship counts, or nothing if `view` is not a seat's."""
        return build_roster(view.own_empire) if isinstance(view, SeatView) else ()

    @cached_property
    def commands(self) -> CommandRegistry:
        return CommandRegistry((*COMMAND_TYPES, CorrectResult), BATTLE_ORDER_TYPES)

    def get_jump_range(self, options: Options) -> int:
        return options.jump_range

    def create_state(
        self, starmap: Starmap, seats: Sequence[Seat], options: Options, seed: int
    ) -> tuple[State, list[Event]]:
        campaign = setup.create_campaign(starmap, seats, options, seed, self._roster_config)
        if self._is_guided:
            guide.set_up_guided_campaign(campaign)
            while campaign.state.phase is not Phase.MOVEMENT:
                turn.apply_command(campaign, Viewer((campaign.state.pending_seats[0],)), Finish())
        return campaign.state, campaign.events

    def get_home_names(self, starmap: Starmap, state: State) -> list[str]:
        return [*map(starmap.get_hex_name, state.homes)]

    def copy_seat_assignments(self, state: State, current_state: State) -> None:
        changed_seats = copy_players(state, current_state, state.boards.values())
        state.guided &= not changed_seats and state.solo_seat is not None

    def apply_command(
        self, starmap: Starmap, state: State, viewer: Viewer, command: turn.Command
    ) -> list[Event]:
        campaign = Campaign(starmap, state)
        turn.apply_command(campaign, viewer, command)
        return campaign.events

    def get_simulation_options(self, options: Options) -> Options:
        return replace(options, real_dice=False)

    def choose_command(self, view: View) -> Struct:
        return ai.choose_command(view)
