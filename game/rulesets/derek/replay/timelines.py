"""Replaying Derek's commands on the original and the corrected timeline."""

from collections.abc import Iterable, Sequence
from typing import Any

from game.battle.resolution import EnterResult
from game.campaign.replay.timelines import BaseTimelines
from game.engine.dice import roll_die
from game.engine.events import REFEREE, Event, Viewer
from game.errors import capture_error_message, require
from game.rulesets.derek import turn
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.commands import SECRET_PHASES, Order
from game.rulesets.derek.economy import PayUpkeep
from game.rulesets.derek.edits import Edit
from game.rulesets.derek.empire import Empire
from game.rulesets.derek.fleets import Regroup
from game.rulesets.derek.match_edits import Advance
from game.rulesets.derek.movement import Move
from game.rulesets.derek.order_execution import Batch, Finish, get_default_order
from game.rulesets.derek.replay.adapting import adapt_order
from game.rulesets.derek.replay.changes import describe_fleet_changes
from game.rulesets.derek.replay.decoding import JournaledCommand
from game.rulesets.derek.replay.id_map import IdMap
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView, View, build_view


class Timelines(BaseTimelines[Campaign, SeatView, Order]):
    """Replays `campaign` with `replacement` as the result of its battle on `battle_turn`."""

    command_type = JournaledCommand
    batch_type = Batch
    id_map_type = IdMap
    # These events differ only in the names of new fleets, which are reported once for each empire.
    unreported_order_types = Move, Regroup

    def __init__(self, campaign: Campaign, battle_turn: int, replacement: EnterResult) -> None:
        super().__init__(campaign, battle_turn)
        self._replacements = {(battle_turn, replacement.hex_index): replacement.results}
        self._real_faces: dict[str, int] = {}

    def apply_command(self, campaign: Campaign, viewer: Viewer, command: turn.Command) -> None:
        turn.apply_command(campaign, viewer, command)

    def build_view(self, campaign: Campaign, viewer: Viewer) -> View:
        return build_view(campaign.starmap, campaign.state, viewer)

    def get_stage(self, campaign: Campaign) -> tuple[int, int]:
        return campaign.state.turn, list(Phase).index(campaign.state.phase)

    def describe_empire_changes(self, old_empire: Empire, empire: Empire) -> Iterable[str]:
        return describe_fleet_changes(old_empire, empire, self.corrected.state.phase)

    def replay_entry(self, seat: int | None, commands: list[Any]) -> None:
        match commands, seat:
            case [turn.Reopen() as command], int(seat):
                self._replay_reopen(seat, command)
            case _, int(seat):
                self.replay_orders(seat, [order for order in commands if isinstance(order, Order)])
            case [EnterResult() as command], _:
                self.replay_result(
                    command, self._replacements.get((self.original.state.turn, command.hex_index))
                )
            case [Advance() as command], _:
                self.replay_forced_finish(command)
            case [Edit() as command], _:
                self.replay_edit(command)
            case [turn.EndTurn() as command], _:
                self._replay_end_turn(command)
            case [turn.EnterDice() as command], _:
                purposes = (die.purpose for die in self.original.state.die_requests)
                self._real_faces.update(zip(purposes, command.faces, strict=False))
                self.apply_original(REFEREE, command)
        self._close_past_phases()

    def _replay_reopen(self, seat: int, command: turn.Reopen) -> None:
        state = self.corrected.state
        if self.is_synchronized and seat in state.finished_seats and not state.die_requests:
            turn.apply_command(self.corrected, Viewer((seat,)), command)
        self.apply_original(Viewer((seat,)), command)

    def replay_orders(self, seat: int, orders: Sequence[Order]) -> None:
        corrected_view = self.corrected.build_seat_view(seat)
        if (
            self.is_synchronized
            and corrected_view.own_empire.upkeep_due
            and not self.original.state.empires[seat].upkeep_due
        ):
            # The player had no upkeep to pay, and every other order must wait for it.
            turn.apply_command(self.corrected, Viewer((seat,)), get_default_order(corrected_view))
            self.id_map.match_new_ids([], [corrected_view.own_empire])
        super().replay_orders(seat, orders)

    def adapt_order(self, order: Order, translated: Order, original_view: SeatView, view: SeatView) -> Order:
        is_allowed_in_all_phases = set(order.allowed_phases) >= set(SECRET_PHASES)
        is_phase_independent = is_allowed_in_all_phases and not isinstance(order, Finish)
        require(self.is_synchronized or is_phase_independent, "That phase no longer takes place.")
        return adapt_order(view, order, translated)

    def cancel_order(self, order: Order, original_view: SeatView, events: list[Event], reason: str) -> None:
        # `PayUpkeep` is invalid only if nothing is owed, and then the launches have taken place.
        if not isinstance(order, PayUpkeep):
            super().cancel_order(order, original_view, events, reason)

    def _replay_end_turn(self, command: turn.EndTurn) -> None:
        if self.is_synchronized and not capture_error_message(
            lambda: command.validate_command(self.build_view(self.corrected, REFEREE))
        ):
            turn.apply_command(self.corrected, REFEREE, command)
        self.apply_original(REFEREE, command)

    def _close_past_phases(self) -> None:
        """Take the default decisions that only the corrected timeline needs in phases that have ended."""
        original, state = self.original.state, self.corrected.state
        while state.phase in SECRET_PHASES and self.get_stage(self.corrected) < self.get_stage(self.original):
            has_all_faces = state.die_requests and all(
                die.purpose in self._real_faces for die in state.die_requests
            )
            if original.phase is Phase.OVER and original.turn == state.turn and not has_all_faces:
                return  # the campaign is open again, so the players can decide and roll for themselves
            if state.die_requests:
                faces = (
                    self._real_faces.get(die.purpose) or roll_die(state.seed, die.sides, die.purpose)
                    for die in state.die_requests
                )
                turn.apply_command(self.corrected, REFEREE, turn.EnterDice(tuple(faces)))
                continue
            seat = state.pending_seats[0]
            order = get_default_order(self.corrected.build_seat_view(seat))
            if isinstance(order, Finish):
                text = (
                    f"The correction gives you decisions in the {state.phase.value} phase of turn "
                    f"{state.turn}, which has ended. As for an absent player, your orders stand, "
                    "you pay what upkeep you can, and you stand off."
                )
                self.add_notice((seat,), text)
            turn.apply_command(self.corrected, Viewer((seat,)), order)
