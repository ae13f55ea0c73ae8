"""Replaying the commands of Wild Empires on the original and the corrected timeline."""

from contextlib import suppress
from typing import Any

from game.battle.resolution import AutoResolveAll, EnterResult
from game.battle.result import ShipResult
from game.campaign.journal import append_entry
from game.campaign.replay.timelines import BaseTimelines
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.errors import UserError, require
from game.rulesets.wild_empires import turn
from game.rulesets.wild_empires.assault import SetPlan
from game.rulesets.wild_empires.battles import EndBattlesStep, Retreat
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.catalog import AddDesigns, RenameShip
from game.rulesets.wild_empires.commands import Batch, FinishStep, Order
from game.rulesets.wild_empires.edits import Edit, ForceFinishStep, SetPlayer
from game.rulesets.wild_empires.journal import PlayerAssignments
from game.rulesets.wild_empires.replay.adapting import adapt_order
from game.rulesets.wild_empires.replay.decoding import JournaledCommand
from game.rulesets.wild_empires.replay.id_map import IdMap
from game.rulesets.wild_empires.state import BattleKey, Step
from game.rulesets.wild_empires.transfers import AcceptPlanet, OfferPlanet
from game.rulesets.wild_empires.view import SeatView, View, build_view

# These orders have the same meaning in a later step.
_STEP_INDEPENDENT_ORDERS = AcceptPlanet, AddDesigns, OfferPlanet, RenameShip, SetPlan


class Timelines(BaseTimelines[Campaign, SeatView, Order]):
    """Replays `campaign` with `results` as the result of the battle with `battle_key`.

    A step that only the corrected timeline has stays open, unless a command was given in a later step.
    """

    command_type = JournaledCommand
    batch_type = Batch
    id_map_type = IdMap

    def __init__(self, campaign: Campaign, battle_key: BattleKey, results: dict[int, ShipResult]) -> None:
        super().__init__(campaign, battle_key.turn)
        self._replacements = {battle_key: results}

    def apply_command(self, campaign: Campaign, viewer: Viewer, command: turn.Command) -> None:
        turn.apply_command(campaign, viewer, command)

    def build_view(self, campaign: Campaign, viewer: Viewer) -> View:
        return build_view(campaign.starmap, campaign.state, viewer)

    def get_stage(self, campaign: Campaign) -> tuple[int, int, int]:
        state = campaign.state
        return state.turn, state.phase, list(Step).index(state.step)

    def replay_entry(self, seat: int | None, commands: list[Any]) -> None:
        if not isinstance(commands[0], PlayerAssignments | SetPlayer):
            self.close_past_steps()
        match commands, seat:
            case [turn.ReopenStep() as command], int(seat):
                self._replay_if_valid(Viewer((seat,)), command)
            case _, int(seat):
                self.replay_orders(seat, commands)
            case [EnterResult() as command], _:
                state = self.original.state
                is_last_stand = any(
                    front.last_stand for front in state.fronts if front.hex_index == command.hex_index
                )
                key = BattleKey(state.turn, state.phase, command.hex_index, is_last_stand)
                self.replay_result(command, self._replacements.get(key))
            case [Retreat() | EndBattlesStep() as command], _:
                self._replay_if_valid(REFEREE, command)
            case [ForceFinishStep() as command], _:
                self.replay_forced_finish(command)
            case [Edit() as command], _:
                self.replay_edit(command)
            case [PlayerAssignments() as assignments], _:
                for state in (self.original.state, self.corrected.state):
                    state.computers = dict(assignments.computers)
                    append_entry(state, state.step, [assignments])

    def _replay_if_valid(self, viewer: Viewer, command: turn.ReopenStep | Retreat | EndBattlesStep) -> None:
        """Replay `command`, which the corrected timeline skips if it is at another stage or invalid there."""
        if self.is_synchronized:
            # These commands are validated before they change anything.
            with suppress(UserError):
                turn.apply_command(self.corrected, viewer, command)
        self.apply_original(viewer, command)

    def adapt_order(self, order: Order, translated: Order, original_view: SeatView, view: SeatView) -> Order:
        require(not view.outcome, "The campaign is over.")
        require(
            self.is_synchronized or isinstance(order, _STEP_INDEPENDENT_ORDERS),
            "That step no longer takes place.",
        )
        return adapt_order(original_view, order, view, translated)

    def close_past_steps(self) -> None:
        """Take default decisions in the corrected timeline until it reaches the stage of the original.

        Raise UserError if that needs the result of a battle that a human player has not fought.
        """
        state = self.corrected.state
        while not state.outcome and self.get_stage(self.corrected) < self.get_stage(self.original):
            if state.step is Step.BATTLES:
                self._advance_past_battles()
                continue
            seat = state.pending_seats[0]
            self.add_notice(
                (seat,),
                f"The correction gives you decisions in {self._format_corrected_stage()}, which has ended. "
                "As for an absent player, your routes and plans stand.",
            )
            turn.apply_command(self.corrected, Viewer((seat,)), FinishStep())

    def _format_corrected_stage(self) -> str:
        return f"the {turn.format_stage(self.corrected.state)} step of turn {self.corrected.state.turn}"

    def _advance_past_battles(self) -> None:
        """Apply the next command that the corrected timeline needs to end its battles step."""
        view = self.build_view(self.corrected, PUBLIC)
        undecided_forces = [
            (front.hex_index, seat)
            for front in view.fronts
            for seat, fate in front.trapped.items()
            if fate is None
        ]
        if AutoResolveAll().list_battle_hexes(view, PUBLIC):
            turn.apply_command(self.corrected, PUBLIC, AutoResolveAll())
        elif view.unresolved_battles:
            sector_name = view.get_hex_name(next(iter(view.unresolved_battles)))
            raise UserError(
                f"This correction leads to a battle at {sector_name} in phase {view.phase} of turn "
                f"{view.turn}, which nobody fought, and play has gone on since. Rewind instead."
            )
        elif undecided_forces:
            hex_index, seat = undecided_forces[0]
            self.add_notice(
                (seat,),
                f"The correction traps your ships at {view.get_hex_name(hex_index)} in "
                f"{self._format_corrected_stage()}, which has ended, so they are scuttled.",
                hex_index,
            )
            turn.apply_command(self.corrected, REFEREE, Retreat(hex_index, seat, "scuttle"))
        else:
            turn.apply_command(self.corrected, REFEREE, EndBattlesStep())
