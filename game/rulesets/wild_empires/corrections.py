"""The referee's correction of a battle's result."""

import msgspec

from game.battle.result import ShipResult
from game.campaign.checkpoints import UnusableCheckpointError
from game.campaign.corrections import NO_SUCH_BATTLE_MESSAGE, build_correction_events, validate_correction
from game.errors import UserError
from game.rulesets.wild_empires import journal
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.edits import Edit
from game.rulesets.wild_empires.replay.timelines import Timelines
from game.rulesets.wild_empires.state import BattleKey, BattleRecord
from game.rulesets.wild_empires.view import View

_NO_REPLAY_MESSAGE = (
    "This version of Hexreach cannot replay the campaign from that battle. Rewind, or edit the ships instead."
)


class CorrectResult(Edit, frozen=True):
    """Replay the campaign from before the battle with `results`, keeping each later valid command."""

    # The replay rewrites the journal with the new result in place of the old one.
    is_journaled = False
    needs_open_campaign = False

    battle_key: BattleKey
    results: dict[int, ShipResult]

    def _get_battle(self, view: View) -> BattleRecord:
        for battle in view.recent_battles:
            if battle.key == self.battle_key:
                return battle
        raise UserError(NO_SUCH_BATTLE_MESSAGE)

    def validate_command(self, view: View) -> None:
        battle = self._get_battle(view)
        validate_correction(battle.sheet, battle.results, self.results)

    def execute_edit(self, campaign: Campaign, view: View) -> None:
        self.validate_edit(view)
        battle = self._get_battle(view)
        try:
            timelines = self._replay_campaign(campaign)
        except (UnusableCheckpointError, msgspec.DecodeError) as error:
            raise UserError(_NO_REPLAY_MESSAGE) from error
        event_index = len(campaign.events)
        timelines.commit_correction(battle.sheet, battle.results, self.results)
        campaign.events[event_index:event_index] = build_correction_events(
            campaign, battle.sheet, battle.results, self.results
        )

    def _replay_campaign(self, campaign: Campaign) -> Timelines:
        """Return the fully replayed timelines. `campaign` is not changed."""
        timelines = Timelines(campaign, self.battle_key, self.results)
        corrected_state = timelines.corrected.state
        if any(battle.key == self.battle_key for battle in corrected_state.recent_battles):
            raise UnusableCheckpointError("No checkpoint precedes the battle.")
        timelines.replay_journal()
        if campaign.state.boards:
            # Orders on a board are not journaled, but they show that play has reached this step.
            timelines.close_past_steps()
        journal.copy_seat_assignments(corrected_state, campaign.state)
        corrected_state.solo_seat = campaign.state.solo_seat
        corrected_state.boards = timelines.transfer_boards(timelines.is_synchronized)
        return timelines
