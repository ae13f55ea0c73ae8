"""The `Ruleset` implementation for a skirmish."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from game import limits
from game.battle import formatting, orders
from game.battle.context import BattleContext
from game.battle.deployment import deploy_fleets
from game.battle.rule_data import BATTLE_RULES
from game.battle.runner import start_battle
from game.battle.state import Battle, BattleStep, Side
from game.engine.commands import BaseCommand, Permission
from game.engine.dice import derive_seed
from game.engine.events import Event, Viewer
from game.engine.options import Preset
from game.engine.permissions import validate_permission
from game.engine.registry import CommandRegistry
from game.engine.reports import Printout, Scoreboard
from game.engine.ruleset import MatchStatus, Metric
from game.engine.seats import BASELINE_KINDS, DIFFICULTY_LEVELS, HUMAN, Seat
from game.errors import require
from game.maps.starmap import Starmap
from game.rulesets.skirmish import reports
from game.rulesets.skirmish.fleets import (
    ShipSpec,
    build_fleet_from_roster,
    create_battle_ship,
    roll_fleets,
    validate_fleet,
)
from game.rulesets.skirmish.options import PRESETS, Options
from game.rulesets.skirmish.state import State, View
from game.ships.names import generate_ship_name
from game.ships.roster import RosterConfig
from game.text import format_count


class CloseSkirmish(BaseCommand, frozen=True):
    """End the match, after the players have seen the last round."""

    permission = Permission.TABLE


class SetDamage(BaseCommand, frozen=True):
    """A referee's edit of a ship's damage and ion hits. It cannot destroy the ship."""

    permission = Permission.REFEREE

    ship: int
    damage: int
    ion_hits: int

    def validate_command(self, battle: Battle) -> None:
        """Raise UserError if the battle is over, the ship is out of it, or a value is out of range."""
        require(battle.step is not BattleStep.OVER, "The battle is over. Rewind to change it.")
        require(
            0 <= self.ship < len(battle.ships) and battle.ships[self.ship].is_operational,
            "That ship is out of the fight.",
        )
        track = battle.ships[self.ship].track
        require(0 <= self.damage < track, f"It must have from 1 to {track} hits left.")
        require(
            0 <= self.ion_hits <= BATTLE_RULES.max_ion_hits,
            f"Ion hits must be from 0 to {BATTLE_RULES.max_ion_hits}.",
        )

    def apply_command(self, battle: Battle) -> Event:
        """Change the ship in `battle`, and return the public event."""
        ship = battle.ships[self.ship]
        ship.damage, ship.ion_hits = self.damage, self.ion_hits
        condition_text = (
            f"{ship.track - ship.damage} of {ship.track} left, and {format_count(ship.ion_hits, 'ion hit')}"
        )
        return Event(
            battle.round,
            None,
            f"The referee sets {ship.name} to {condition_text}.",
            "warn",
            round=battle.round,
        )


class Skirmish:
    """A single battle. Implements `Ruleset` and `SelfPlaying`."""

    key = "skirmish"
    title = "Skirmish"
    state_type = State
    options_type: type[Struct] = Options
    presets: Mapping[str, Preset] = PRESETS
    seat_kinds: tuple[str, ...] = (HUMAN, *DIFFICULTY_LEVELS, *BASELINE_KINDS)
    min_seats = 2
    max_seats = limits.MAX_EMPIRES
    has_secrets = False
    turn_name = "round"
    needs_mass = False
    commands = CommandRegistry((*orders.BATTLE_ORDER_TYPES, CloseSkirmish, SetDamage))

    def __init__(self, fleets: Sequence[Sequence[ShipSpec]] = ()) -> None:
        """If `fleets` is empty, `create_state` rolls them. A single fleet is used for every side."""
        self._fleets = fleets

    def copy_with_roster(self, fleets: RosterConfig) -> Skirmish:
        """Return a ruleset in which every side has the ships of the given list."""
        return Skirmish([build_fleet_from_roster(fleets.roster)])

    def list_roster_warnings(self, options: Options) -> list[str]:
        """Return no warnings: a skirmish has no budget for listed ships."""
        return []

    def get_jump_range(self, options: Options) -> int:
        return 0

    def create_state(
        self, starmap: Starmap, seats: Sequence[Seat], options: Options, seed: int
    ) -> tuple[State, list[Event]]:
        fleets = self._fleets or roll_fleets(options, len(seats), derive_seed(seed, "fleets"))
        fleets = fleets if len(fleets) > 1 else [*fleets] * len(seats)
        for seat, fleet in zip(seats, fleets, strict=True):
            validate_fleet(seat.name, fleet)
        name_seed = derive_seed(seed, "names")
        ships = [
            create_battle_ship(ship, generate_ship_name(seat, len(seats), name_seed, ship_index), seat)
            for seat, fleet in enumerate(fleets)
            for ship_index, ship in enumerate(fleet)
        ]
        sides = [Side(seat_index, seat.name, seat.kind) for seat_index, seat in enumerate(seats)]
        context = BattleContext(deploy_fleets(sides, ships, options, seed, is_campaign=False), seed)
        start_battle(context)
        return State(seed, context.battle), formatting.build_events(context)

    def get_seat_names(self, state: State) -> list[str]:
        return View(state.battle, state.closed).names

    def get_home_names(self, starmap: Starmap, state: State) -> list[str]:
        return [f"Side {side_number}" for side_number in range(1, len(state.battle.sides) + 1)]

    def has_referee(self, state: State) -> bool:
        return False

    def copy_seat_assignments(self, state: State, current_state: State) -> None:
        """Do nothing: there are no secrets, and captains can be changed at any time."""

    def get_status(self, state: State) -> MatchStatus:
        battle = state.battle
        eliminated_seats = tuple(sorted(set(range(len(battle.sides))) - battle.get_active_seats()))
        if not state.closed:
            return MatchStatus(battle.round, "battle", len(battle.sides), ((),), eliminated_seats)
        winners = () if battle.held_by is None else (battle.held_by,)
        return MatchStatus(battle.round, "over", len(battle.sides), (), eliminated_seats, winners)

    def apply_command(
        self,
        starmap: Starmap,
        state: State,
        viewer: Viewer,
        command: orders.BattleOrder | CloseSkirmish | SetDamage,
    ) -> list[Event]:
        validate_permission(command, viewer, state.battle, self.get_status(state), self.has_secrets)
        if isinstance(command, SetDamage):
            command.validate_command(state.battle)
            return [command.apply_command(state.battle)]
        if isinstance(command, CloseSkirmish):
            require(state.battle.step is BattleStep.OVER, "The battle is not over.")
            state.closed = True
            return []
        context = BattleContext(state.battle, state.seed)
        orders.execute_order(context, command)
        return formatting.build_events(context)

    def build_view(self, starmap: Starmap, state: State, viewer: Viewer) -> View:
        return View(state.battle, state.closed)

    def get_simulation_options(self, options: Options) -> Options:
        return options

    def choose_command(self, view: View) -> Struct:
        """Return the command that continues after a round's fire. The battle runs the captains itself."""
        return CloseSkirmish() if view.battle.step is BattleStep.OVER else orders.NextRound()

    def collect_metrics(self, view: View) -> Iterable[Metric]:
        ships = view.battle.ships if view.closed else []
        return [Metric("Ships fielded", ship.rank, ship.ship_class.name) for ship in ships]

    def serialize_view(self, view: View) -> dict[str, Any]:
        battle, names = view.battle, view.names
        is_over = battle.step is BattleStep.OVER
        return {
            "turn": battle.round,
            "phase": battle.step.value,
            "outcome": f"{formatting.format_verdict(battle)}." if is_over else None,
            "waiting_for": [] if is_over or battle.step is BattleStep.DAMAGE else [names[battle.acting]],
            "ships": [
                {
                    "name": ship.name,
                    "owner": names[ship.seat],
                    "design": formatting.format_fit(ship),
                    "damage": ship.damage,
                    "track": ship.track,
                    "status": ship.status.value,
                }
                for ship in battle.ships
            ],
        }

    def build_scoreboard(self, view: View) -> Scoreboard:
        return reports.build_scoreboard(view)

    def list_printouts(self, view: View) -> dict[str, Printout]:
        return reports.list_printouts(view)
