"""The commands of Spheres of influence."""

from game.battle import formatting, orders
from game.battle.context import BattleContext
from game.battle.deployment import deploy_fleets
from game.battle.resolution import BATTLE_JOINED_MESSAGE
from game.battle.runner import start_battle
from game.battle.ship_factory import build_ship_from_fit
from game.battle.state import Battle, BattleStep, ShipStatus, Side
from game.engine.commands import Authority, BaseCommand, Permission
from game.engine.cube import encode_position
from game.engine.dice import derive_seed
from game.engine.events import Event
from game.engine.options import format_option_changes, validate_option_changes
from game.engine.seats import DIFFICULTY_LEVELS, HUMAN
from game.errors import capture_error_message, require
from game.rulesets.spheres.options import Options
from game.rulesets.spheres.state import SEATS, SeatPair, Stage, State, Step, War
from game.rulesets.spheres.turn import TurnRunner, compute_standings_outcome
from game.text import format_count


class Command(BaseCommand, frozen=True):
    """Base class of the commands. By default a command runs the war's next step."""

    permission = Permission.TABLE

    def validate_command(self, war: War) -> None:
        """Raise UserError, naming the rule, if the rules forbid this command."""
        require(war.step is not Step.OVER, "The war is over.")
        require(not war.dice_request, "Type in the dice first.")

    def get_validation_error(self, war: War) -> str:
        """Return the message with which this command would be rejected, or "" if it is valid."""
        return capture_error_message(lambda: self.validate_command(war))

    def apply_command(self, state: State) -> list[Event]:
        """Change `state` and return the events. Called only after `validate_command` succeeds."""
        return TurnRunner(state).advance_game()


class AdvanceGame(Command, frozen=True):
    """Run the next step of the war."""

    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(war.step is not Step.BRIEFING, "Fight this battle first.")


class EnterDice(Command, frozen=True):
    """Enter the requested real dice. If `faces` is empty, the program rolls the rest of this step."""

    faces: tuple[int, ...] = ()

    def validate_command(self, war: War) -> None:
        require(war.dice_request, "No dice are wanted now.")
        assert war.dice_request
        die_count, sides = war.dice_request.die_count, war.dice_request.sides
        for face in self.faces:
            require(1 <= face <= sides, f"That roll is from 1 to {sides}, so it cannot be {face}.")
        require(
            len(self.faces) in (0, die_count),
            f"It takes {format_count(die_count, 'die', 'dice')}, not {len(self.faces)}.",
        )

    def apply_command(self, state: State) -> list[Event]:
        state.war.entered_faces += self.faces
        return TurnRunner(state, auto_roll=not self.faces).advance_game()


class EnterLosses(Command, frozen=True):
    """Enter the size that each side lost. Repeating it before the next step corrects the losses."""

    lost: SeatPair

    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(war.briefing, "There is no battle to enter losses for.")
        assert war.briefing
        require(not (war.board and war.board.is_joined), BATTLE_JOINED_MESSAGE)
        for name, force, lost_size in zip(war.names, war.briefing.forces, self.lost, strict=True):
            require(
                0 <= lost_size <= force.size,
                f"{name} has a force of size {force.size}, and cannot lose {lost_size}.",
            )

    def apply_command(self, state: State) -> list[Event]:
        state.war.lost = self.lost
        return super().apply_command(state)


def compute_board_losses(battle: Battle) -> SeatPair:
    """Return the total size of each seat's hulked, exploded and struck ships in `battle`."""
    lost_statuses = ShipStatus.HULK, ShipStatus.EXPLODED, ShipStatus.STRUCK
    first_loss, second_loss = (
        sum(ship.rank + 1 for ship in battle.ships if ship.seat == seat and ship.status in lost_statuses)
        for seat in SEATS
    )
    return first_loss, second_loss


def _get_or_create_battle(state: State, captains: tuple[str, ...] = ()) -> BattleContext:
    """Return the battle on the board, first deploying it with `captains` if there is none."""
    war = state.war
    seed = derive_seed(state.seed, "board", state.war.turn, state.war.battle_number)
    if war.board:
        return BattleContext(war.board, seed)
    assert war.briefing
    ships = [
        build_ship_from_fit(ship.fit, ship.name, seat)
        for seat in SEATS
        for ship in war.briefing.forces[seat].ships
    ]
    sides = [*map(Side, SEATS, war.names, captains, strict=False)]
    # As in any campaign, ships may strike their colors, and captains try to preserve them.
    war.board = deploy_fleets(sides, ships, war.options, seed, is_campaign=True)
    start_battle(context := BattleContext(war.board, seed))
    return context


def _build_battle_events(context: BattleContext, war: War) -> list[Event]:
    assert war.briefing
    return formatting.build_events(context, war.turn, None, encode_position(war.briefing.site))


class _BattleCommand(Command, frozen=True):
    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(war.step is Step.BRIEFING, "There is no battle to fight.")


class StartBoardBattle(_BattleCommand, frozen=True):
    """Deploy the briefed battle on the board, with a captain kind for each seat."""

    captains: tuple[str, str]

    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(not war.board, "This battle is on the board already.")
        require({*self.captains} <= {HUMAN, *DIFFICULTY_LEVELS}, "There is no such captain.")

    def apply_command(self, state: State) -> list[Event]:
        return _build_battle_events(_get_or_create_battle(state, self.captains), state.war)


class _BoardCommand(_BattleCommand, frozen=True):
    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(war.board, "This battle is not on the board.")


class GiveBattleOrder(_BoardCommand, frozen=True):
    """Execute `order`, under its own permission, in the battle on the board."""

    order: orders.BattleOrder

    def get_authority(self, view: War) -> Authority:
        return self.order.get_board_authority(SEATS, view.board)

    def apply_command(self, state: State) -> list[Event]:
        orders.execute_order(context := _get_or_create_battle(state), self.order)
        return _build_battle_events(context, state.war)


class LeaveBoard(_BoardCommand, frozen=True):
    """Discard a battle on the board that has not been joined."""

    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(war.board and not war.board.is_joined, BATTLE_JOINED_MESSAGE)

    def apply_command(self, state: State) -> list[Event]:
        state.war.board = None
        return []


class ApplyBoardResults(_BoardCommand, frozen=True):
    """Record the losses of the finished battle on the board."""

    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(war.board and war.board.step is BattleStep.OVER, "The battle is not over.")

    def apply_command(self, state: State) -> list[Event]:
        war = state.war
        battle = _get_or_create_battle(state).battle
        war.lost = compute_board_losses(battle)
        war.board = None
        return [
            Event(war.turn, None, f"{formatting.format_verdict(battle)}.", rolled=True),
            *TurnRunner(state).advance_game(),
        ]


class AutoResolveBattle(_BattleCommand, frozen=True):
    """Let the computer finish the battle, and record its losses."""

    def apply_command(self, state: State) -> list[Event]:
        context = _get_or_create_battle(
            state, tuple(orders.DEFAULT_CAPTAIN if kind == HUMAN else kind for kind in state.war.captains)
        )
        while context.battle.step is not BattleStep.OVER:
            orders.execute_order(context, orders.AutoResolve())
        return ApplyBoardResults().apply_command(state)


class AdvanceStage(Command, frozen=True):
    """Advance the war to its next stage, starting with the next battle to be rolled."""

    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        require(war.next_stage < Stage.END and not war.outcome, "The war has reached its last stage.")

    def apply_command(self, state: State) -> list[Event]:
        war = state.war
        war.min_stage = Stage(war.next_stage + 1)
        return [Event(war.turn, None, f"The war moves on to its {war.min_stage.name.lower()}.", "warn")]


class SetOptions(Command, frozen=True):
    """Replace the house rules."""

    permission = Permission.REFEREE

    options: Options

    def validate_command(self, war: War) -> None:
        super().validate_command(war)
        validate_option_changes(war.options, self.options, war.turn)
        completed_count = sum(bool(period.dice) for period in war.periods)
        require(
            not 0 < self.options.period_limit <= completed_count,
            f"The period limit must be after period {completed_count}.",
        )

    def apply_command(self, state: State) -> list[Event]:
        war, old_options = state.war, state.war.options
        war.options = self.options
        return [
            Event(war.turn, None, text, "warn") for text in format_option_changes(old_options, self.options)
        ]


class EndWar(Command, frozen=True):
    """End the war now, by the current standings."""

    permission = Permission.REFEREE

    def apply_command(self, state: State) -> list[Event]:
        war = state.war
        war.outcome = war.outcome or compute_standings_outcome(war, "as the war is called off")
        war.step = Step.OVER
        war.board = None
        war.briefing = None
        return [Event(war.turn, None, war.outcome.format_message(war.names), "good")]


COMMAND_TYPES = (
    *(AdvanceGame, EnterDice, EnterLosses, AdvanceStage, SetOptions, EndWar),
    *(StartBoardBattle, GiveBattleOrder, LeaveBoard, ApplyBoardResults, AutoResolveBattle),
)
