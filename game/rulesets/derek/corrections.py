"""The referee's correction of a battle's result."""

from collections.abc import Sequence
from functools import partial

import msgspec

from game.battle.resolution import EnterResult
from game.battle.result import Combatant, ShipResult
from game.campaign.checkpoints import UnusableCheckpointError
from game.campaign.corrections import (
    NO_SUCH_BATTLE_MESSAGE,
    build_correction_events,
    list_changed_ships,
    validate_correction,
)
from game.campaign.edits import require_open_campaign
from game.engine.events import REFEREE
from game.errors import UserError
from game.maps.hexes import HexIndex
from game.rulesets.derek.battles import get_striking_modifiers
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.edits import Edit, require_no_pending_contact, run_edit
from game.rulesets.derek.replay.timelines import Timelines
from game.rulesets.derek.result_patch import patch_result
from game.rulesets.derek.sheet import build_sheet
from game.rulesets.derek.ship_edits import find_ship
from game.rulesets.derek.state import BattleRecord
from game.rulesets.derek.view import View, build_view

_NO_REPLAY_WARNING = (
    "This battle was saved by another version of Hexreach, so only its ships and the striking record "
    "are corrected. Check the system's owner and the treasuries, or rewind."
)


class CorrectResult(Edit, frozen=True):
    """Replay the campaign from before the battle with `results`, keeping each later valid command."""

    # The replay rewrites the journal with the new result in place of the old one.
    is_journaled = False
    needs_open_campaign = False

    turn: int
    hex_index: HexIndex
    results: dict[int, ShipResult]

    def _find_battle(self, battles: Sequence[BattleRecord]) -> BattleRecord | None:
        return next(
            (battle for battle in battles if (battle.turn, battle.hex_index) == (self.turn, self.hex_index)),
            None,
        )

    def _get_battle(self, battles: Sequence[BattleRecord]) -> BattleRecord:
        if battle := self._find_battle(battles):
            return battle
        raise UserError(NO_SUCH_BATTLE_MESSAGE)

    def _list_changed_ships(self, battle: BattleRecord) -> list[Combatant]:
        return list_changed_ships(build_sheet(battle), battle.results, self.results)

    def validate_command(self, view: View) -> None:
        battle = self._get_battle(view.recent_battles)
        validate_correction(build_sheet(battle), battle.results, self.results)

    def execute_edit(self, campaign: Campaign, view: View) -> None:
        self.validate_command(view)
        battle = self._get_battle(view.recent_battles)
        event_index = len(campaign.events)
        old_results = battle.results
        try:
            self._replay_campaign(campaign, battle)
        except UnusableCheckpointError, msgspec.DecodeError:
            campaign.state.checkpoints = []
            self._patch_current_state(campaign, view, self._list_changed_ships(battle))
        campaign.events[event_index:event_index] = build_correction_events(
            campaign, build_sheet(battle), old_results, self.results
        )

    def _patch_result(self, campaign: Campaign) -> None:
        battle = self._get_battle(campaign.state.recent_battles)
        run_edit(campaign, partial(patch_result, battle, self._list_changed_ships(battle), self.results))

    def _patch_current_state(self, campaign: Campaign, view: View, ships: list[Combatant]) -> None:
        """Apply the differences in `ships` to the current state, when no replay is possible."""
        require_open_campaign(view)
        require_no_pending_contact(view, self.hex_index)
        for ship in ships:
            if owner_and_location := find_ship(view.empires, ship.id):
                require_no_pending_contact(view, owner_and_location[1].hex_index)
        self._patch_result(campaign)
        if self.turn != view.turn:
            campaign.log_event((), _NO_REPLAY_WARNING, self.hex_index, "bad")

    def _replay_campaign(self, campaign: Campaign, battle: BattleRecord) -> None:
        """Overwrite `campaign.state` with the corrected timeline."""
        state = campaign.state
        timelines = Timelines(campaign, self.turn, EnterResult(self.hex_index, self.results))
        corrected = timelines.corrected
        if self._find_battle(corrected.state.recent_battles):
            # The battle was entered in a version that stored no checkpoints.
            self._patch_result(corrected)
            if self.turn != corrected.state.turn:
                timelines.add_notice((), _NO_REPLAY_WARNING, self.hex_index)
        timelines.replay_journal()
        corrected.state.boards = timelines.transfer_boards(corrected.state.turn == state.turn)
        for sheet in build_view(corrected.starmap, corrected.state, REFEREE).battles:
            if board := corrected.state.boards.get(sheet.hex_index):
                for side in board.sides:
                    side.striking = get_striking_modifiers(sheet.striking, side.seat)
        corrected.state.computers = state.computers
        corrected.state.solo_seat = state.solo_seat
        corrected.state.guided = state.guided
        timelines.commit_correction(build_sheet(battle), battle.results, self.results)
