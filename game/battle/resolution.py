"""Resolving a campaign's battles: by an entered result, on the battle board, or by auto-resolve."""

from abc import ABC, abstractmethod
from collections.abc import Container, Mapping
from typing import get_args

from msgspec import field
from msgspec.structs import replace

from game.battle import formatting, orders
from game.battle.context import BattleContext
from game.battle.outcome import build_ship_results
from game.battle.result import Fate, ShipResult, validate_results
from game.battle.runner import start_battle
from game.battle.sheet import BattleSheet, BattleView
from game.battle.state import Battle, BattleStep
from game.engine.commands import Authority, BaseCommand, Permission
from game.engine.events import Event, Viewer
from game.engine.seats import BASELINE_KINDS, HUMAN
from game.errors import require
from game.maps.hexes import HexIndex

BATTLE_JOINED_MESSAGE = "Battle has been joined on the board, and must be finished there."


class _BattleCommand(BaseCommand, frozen=True):
    """A command for the battle at `hex_index`."""

    permission = Permission.EVERY_SIDE

    hex_index: HexIndex

    def get_authority(self, view: BattleView) -> Authority:
        return Authority(self.permission, view.unresolved_battles.get(self.hex_index, ()))


class EnterResult(_BattleCommand, frozen=True):
    """Enter the result of a tabletop battle."""

    hex_index: HexIndex = field(name="place")
    results: dict[int, ShipResult]

    def validate_command(self, view: BattleView) -> None:
        """Raise UserError if the battle is already joined on the board, or `results` is invalid."""
        sheet = view.get_sheet(self.hex_index)
        battle = view.boards.get(self.hex_index)
        require(not (battle and battle.is_joined), BATTLE_JOINED_MESSAGE)
        validate_results(sheet.ships, self.results)


class PlayOnBoard(_BattleCommand, frozen=True):
    """Give `order`, under its own permission, on the board. Deploy the battle first if needed."""

    permission = Permission.ANY_SIDE

    order: orders.BattleOrder | None = None

    def get_authority(self, view: BattleView) -> Authority:
        authority = super().get_authority(view)
        if self.order is None or not authority.battle_seats:
            return authority
        return self.order.get_board_authority(authority.battle_seats, view.boards.get(self.hex_index))


class LeaveBoard(_BattleCommand, frozen=True):
    """Discard the board, to resolve the battle another way. Redeploying it gives the same dice."""

    def validate_command(self, view: BattleView) -> None:
        """Raise UserError unless the battle is on the board and has not been joined."""
        view.get_sheet(self.hex_index)
        require(self.hex_index in view.boards, "That battle is not on the board.")
        require(not view.boards[self.hex_index].is_joined, BATTLE_JOINED_MESSAGE)


class AcceptResult(_BattleCommand, frozen=True):
    """Apply a finished board to the campaign. `destroyed_ship_ids` are struck ships not to be spared."""

    destroyed_ship_ids: frozenset[int] = frozenset()

    def build_results(self, view: BattleView) -> dict[int, ShipResult]:
        """Return the results by ship id. Raise UserError if this command is invalid."""
        sheet = view.get_sheet(self.hex_index)
        battle = view.boards.get(self.hex_index)
        require(
            battle and battle.step is BattleStep.OVER,
            "That battle has not been fought to its end on the board.",
        )
        results = build_ship_results(view.boards[self.hex_index], sheet.ships)
        for ship_id in self.destroyed_ship_ids:
            has_struck = (
                ship_id in results and results[ship_id].fate is Fate.STRUCK and not results[ship_id].hulk
            )
            require(has_struck, "Only a ship that struck its colours can be destroyed by its captor.")
            require(results[ship_id].captor not in view.computers, "The computer spares its prizes.")
            results[ship_id] = replace(results[ship_id], atrocity=True)
        return results


class AutoResolveAll(BaseCommand, frozen=True):
    """Auto-resolve, and apply the results of, every battle with no human but the viewer."""

    permission = Permission.OWN_SEAT | Permission.TABLE

    def get_authority(self, view: BattleView) -> Authority:
        if not view.battles:
            return Authority(self.permission)
        # The computers of a battle give this as a group.
        battle_seats = tuple({seat for sheet in view.battles for seat in sheet.seats})
        return Authority(Permission.ANY_SIDE, battle_seats)

    def list_battle_hexes(self, view: BattleView, viewer: Viewer) -> list[HexIndex]:
        """Return the hexes of the unresolved battles that involve only computers and `viewer`."""
        consenting_seats = {*view.computers, viewer.seat}
        return [
            hex_index
            for hex_index, battle_seats in view.unresolved_battles.items()
            if consenting_seats.issuperset(battle_seats)
        ]


ResolutionCommand = EnterResult | PlayOnBoard | LeaveBoard | AcceptResult | AutoResolveAll
RESOLUTION_COMMAND_TYPES = get_args(ResolutionCommand)


def assign_captains(battle: Battle, computers: Mapping[int, str], seats: Container[int]) -> None:
    """Set the captain of each side in `seats` from `computers`, which maps seats to AI levels.

    Against a human, a computer empire fights at its own level. A battle between computers is auto-resolved.
    """
    battle.is_auto_resolving = battle.step is not BattleStep.OVER and all(
        side.seat in computers for side in battle.sides
    )
    for side in battle.sides:
        if side.seat in seats:
            kind = computers.get(side.seat, HUMAN)
            side.is_computer_empire = side.seat in computers
            side.captain = (
                orders.DEFAULT_CAPTAIN if battle.is_auto_resolving or kind in BASELINE_KINDS else kind
            )


class BattleAdapter(ABC):
    """Connects a campaign to its battles. It mutates the `boards` and `events` that it is given."""

    def __init__(
        self, turn: int, boards: dict[HexIndex, Battle], computers: Mapping[int, str], events: list[Event]
    ) -> None:
        self._turn = turn
        self._boards = boards
        self._computers = computers
        self._events = events

    @abstractmethod
    def build_sheet(self, hex_index: HexIndex) -> BattleSheet:
        """Return the sheet of the battle at `hex_index`."""

    @abstractmethod
    def derive_battle_seed(self, hex_index: HexIndex) -> int:
        """Return the dice seed of the battle at `hex_index`, which must be the same on every call."""

    @abstractmethod
    def deploy_battle(self, sheet: BattleSheet, seed: int) -> BattleContext:
        """Deploy the ships of `sheet` on a new board."""

    @abstractmethod
    def apply_results(self, hex_index: HexIndex, results: Mapping[int, ShipResult]) -> None:
        """Apply `results`, keyed by ship id, of the battle at `hex_index` to the campaign state."""

    def apply_command(self, view: BattleView, viewer: Viewer, command: ResolutionCommand) -> None:
        """Validate `command` against `view` and apply it. Raise UserError if it is invalid."""
        match command:
            case EnterResult():
                command.validate_command(view)
                self._finish_battle(command.hex_index, command.results)
            case AcceptResult():
                self._finish_battle(command.hex_index, command.build_results(view))
            case PlayOnBoard():
                self._play_on_board(view.get_sheet(command.hex_index), command.order)
            case LeaveBoard():
                command.validate_command(view)
                del self._boards[command.hex_index]
                seats = view.get_sheet(command.hex_index).seats
                self._events.append(
                    Event(self._turn, seats, "The board is cleared.", round=1, battle_hex=command.hex_index)
                )
            case AutoResolveAll():
                hex_indexes = command.list_battle_hexes(view, viewer)
                require(hex_indexes, "No battle is waiting that is yours alone to settle.")
                for hex_index in hex_indexes:
                    self._auto_resolve_battle(self.build_sheet(hex_index), viewer)

    def handle_player_change(self, seat: int) -> None:
        """Update the captain of `seat` on each board after its player changed, and resume play there."""
        for hex_index, battle in self._boards.items():
            if any(side.seat == seat for side in battle.sides):
                assign_captains(battle, self._computers, (seat,))
                if battle.step is not BattleStep.OVER:
                    self._play_on_board(self.build_sheet(hex_index), orders.StopAutoResolve())

    def _finish_battle(self, hex_index: HexIndex, results: Mapping[int, ShipResult]) -> None:
        self._boards.pop(hex_index, None)
        self.apply_results(hex_index, results)

    def _get_or_deploy_battle(self, sheet: BattleSheet) -> BattleContext:
        """Return a context for the existing board of `sheet`, or for a newly deployed one."""
        seed = self.derive_battle_seed(sheet.hex_index)
        if sheet.hex_index in self._boards:
            return BattleContext(self._boards[sheet.hex_index], seed)
        return self.deploy_battle(sheet, seed)

    def _play_on_board(self, sheet: BattleSheet, order: orders.BattleOrder | None) -> None:
        context = self._get_or_deploy_battle(sheet)
        if sheet.hex_index not in self._boards:
            self._boards[sheet.hex_index] = context.battle
            assign_captains(context.battle, self._computers, sheet.seats)
            start_battle(context)
        if order is not None:
            orders.execute_order(context, order)
        self._events += formatting.build_events(context, self._turn, sheet.seats, sheet.hex_index)

    def _auto_resolve_battle(self, sheet: BattleSheet, viewer: Viewer) -> None:
        context = self._get_or_deploy_battle(sheet)
        if not context.battle.round:
            assign_captains(context.battle, dict.fromkeys(sheet.seats, orders.DEFAULT_CAPTAIN), sheet.seats)
            start_battle(context)
        while context.battle.step is not BattleStep.OVER:
            orders.execute_order(context, orders.AutoResolve())
        if viewer.seat in sheet.seats:
            self._events += formatting.build_events(context, self._turn, sheet.seats, sheet.hex_index)
        self._finish_battle(sheet.hex_index, build_ship_results(context.battle, sheet.ships))
