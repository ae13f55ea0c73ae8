"""The `Ruleset` implementation for Wild Empires."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from game.battle.orders import BATTLE_ORDER_TYPES
from game.campaign.ruleset import CampaignDefaults, select_turn_metrics
from game.engine.events import Event, Viewer
from game.engine.options import Preset
from game.engine.registry import CommandRegistry
from game.engine.ruleset import Metric
from game.engine.seats import Seat
from game.maps.lanes import BY_SECTOR
from game.maps.starmap import Starmap
from game.rulesets.wild_empires import journal, reports, setup, turn
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.catalog import build_roster
from game.rulesets.wild_empires.options import PRESETS, Options
from game.rulesets.wild_empires.state import State
from game.rulesets.wild_empires.view import SeatView, View, build_view
from game.ships.roster import DEFAULT_ROSTER_CONFIG, Roster, RosterConfig
lazy from game.rulesets.wild_empires import ai
lazy from game.rulesets.wild_empires.command_types import COMMAND_TYPES
lazy from game.rulesets.wild_empires.corrections import CorrectResult


class WildEmpires(CampaignDefaults):
    """Implements `Ruleset` and `SelfPlaying` by delegating to this package's modules."""

    key = "wild-empires"
    title = reports.TITLE
    state_type = State
    options_type: type[Struct] = Options
    presets: Mapping[str, Preset] = PRESETS
    needs_mass = False

    get_status = staticmethod(turn.get_status)
    build_view = staticmethod(build_view)
    serialize_view = staticmethod(reports.serialize_view)
    build_scoreboard = staticmethod(reports.build_scoreboard)
    list_printouts = staticmethod(reports.list_printouts)

    def __init__(self, roster_config: RosterConfig = DEFAULT_ROSTER_CONFIG) -> None:
        self._fleets = roster_config

    def copy_with_roster(self, roster_config: RosterConfig) -> WildEmpires:
        return WildEmpires(roster_config)

    def list_roster_warnings(self, options: Options) -> list[str]:
        return setup.list_roster_warnings(self._fleets, options)

    def build_roster(self, view: View) -> Roster:
        return build_roster(view.own_empire) if isinstance(view, SeatView) else ()

    @cached_property
    def commands(self) -> CommandRegistry:
        return CommandRegistry((*COMMAND_TYPES, CorrectResult), BATTLE_ORDER_TYPES)

    def get_jump_range(self, options: Options) -> int:
        return BY_SECTOR

    def create_state(
        self, starmap: Starmap, seats: Sequence[Seat], options: Options, seed: int
    ) -> tuple[State, list[Event]]:
        campaign = setup.create_campaign(starmap, seats, options, seed, self._fleets)
        return campaign.state, campaign.events

    def get_home_names(self, starmap: Starmap, state: State) -> list[str]:
        return [starmap.get_hex_name(starting_hexes[0]) for starting_hexes in state.starts]

    def copy_seat_assignments(self, state: State, current_state: State) -> None:
        journal.copy_seat_assignments(state, current_state)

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
