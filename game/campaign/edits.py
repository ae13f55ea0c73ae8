"""The base class of referee edits, and the part of each edit that is the same in every campaign.

A ruleset adopts an edit with `class Retire(BaseRetire[View, Campaign], Edit, frozen=True)`. The subclass
implements any abstract method, and may extend `validate_command` and `apply_command` with its own rules. Its
name is the command's stored tag, and the field names here are stored too.
"""

from abc import abstractmethod
from typing import ClassVar

from msgspec import Struct, field

from game.campaign.context import BaseCampaign
from game.campaign.state import CampaignEmpire
from game.campaign.views import BaseView
from game.engine.commands import BaseCommand, Permission
from game.engine.options import format_option_changes, validate_option_changes
from game.engine.seats import reassign_seat, validate_empire_names, validate_player_change
from game.errors import capture_error_message, require
from game.maps.hexes import HexIndex
from game.text import format_list

MAX_POINTS = 999_999


class BaseEdit[View: BaseView, Campaign: BaseCampaign](BaseCommand, frozen=True):
    """A referee's command. It is validated against the referee's view, and notifies the affected seats."""

    permission = Permission.REFEREE
    needs_open_campaign: ClassVar[bool] = True
    # False if a correction's replay must not repeat the edit. It must then keep the checkpoints valid itself.
    is_journaled: ClassVar[bool] = True

    def validate_command(self, view: View) -> None:
        """Raise UserError if this edit would leave the campaign in an invalid state."""

    def apply_command(self, campaign: Campaign) -> None:
        """Change `campaign`. Called only after `validate_command` succeeds."""

    def validate_edit(self, view: View) -> None:
        """Raise UserError if the campaign is over or `validate_command` fails."""
        if self.needs_open_campaign:
            require_open_campaign(view)
        self.validate_command(view)

    def get_validation_error(self, view: View) -> str:
        """Return the message with which this edit would be rejected, or "" if it is valid."""
        return capture_error_message(lambda: self.validate_edit(view))

    def execute_edit(self, campaign: Campaign, view: View) -> None:
        """Validate and apply this edit. A ruleset overrides this to update derived state after every edit."""
        self.validate_edit(view)
        self.apply_command(campaign)


def require_open_campaign(view: BaseView) -> None:
    """Raise UserError if the campaign is over."""
    require(not view.outcome, "The campaign is over. Rewind to change it.")


def get_active_empire[Empire: CampaignEmpire](view: BaseView[Empire], seat: int) -> Empire:
    """Return the empire of `seat` in the referee's `view`. Raise UserError if it is not in play."""
    require(0 <= seat < len(view.names), "There is no such empire.")
    require(seat not in view.eliminated_seats, "That empire is out of the game. Rewind to bring it back.")
    return view.empires[seat]


class BaseSetTreasury[View: BaseView, Campaign: BaseCampaign](BaseEdit[View, Campaign], frozen=True):
    """Set the treasury of `seat` to `points`. The subclass's `apply_command` records and logs it."""

    seat: int
    points: int

    def validate_command(self, view: View) -> None:
        get_active_empire(view, self.seat)
        require(0 <= self.points <= MAX_POINTS, f"A treasury holds from 0 to {MAX_POINTS:,} points.")


class BaseTransferPoints[View: BaseView, Campaign: BaseCampaign](BaseEdit[View, Campaign], frozen=True):
    """Move `points` from the `treasury` of one empire to that of another."""

    source_seat: int = field(name="giver")
    target_seat: int = field(name="taker")
    points: int

    @abstractmethod
    def record_transaction(self, campaign: Campaign, seat: int, label: str, points: int) -> None:
        """Add `points`, which may be negative, to the treasury of `seat`, with the ledger entry `label`."""

    def validate_command(self, view: View) -> None:
        treasury = get_active_empire(view, self.source_seat).treasury
        get_active_empire(view, self.target_seat)
        require(self.target_seat != self.source_seat, "Pick another empire to give them to.")
        source_name = view.names[self.source_seat]
        require(treasury, f"{source_name} has no points to give.")
        require(1 <= self.points <= treasury, f"{source_name} can give from 1 to {treasury:,} points.")

    def apply_command(self, campaign: Campaign) -> None:
        source_name = campaign.state.names[self.source_seat]
        target_name = campaign.state.names[self.target_seat]
        self.record_transaction(campaign, self.source_seat, f"To {target_name}", -self.points)
        self.record_transaction(campaign, self.target_seat, f"From {source_name}", self.points)
        text = f"The referee moves {self.points:,} points from {source_name} to {target_name}."
        campaign.log_event((self.source_seat, self.target_seat), text, tone="warn")


class BaseAddEmpire[View: BaseView, Campaign: BaseCampaign](BaseEdit[View, Campaign], frozen=True):
    """Add a late joiner, played by a human, at `home` with `budget` points."""

    name: str
    home: HexIndex
    budget: int

    @abstractmethod
    def create_empire(self, campaign: Campaign) -> None:
        """Append the empire of the last seat in `state.names`, and make it pending if it acts at once."""

    def validate_command(self, view: View) -> None:
        validate_empire_names([*view.names, self.name])
        require(0 <= self.budget <= MAX_POINTS, f"The budget must be from 0 to {MAX_POINTS:,}.")

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        state.solo_seat = None
        state.names.append(validate_empire_names([*state.names, self.name])[-1])
        self.create_empire(campaign)
        text = f"{state.names[-1]} joins the campaign at {campaign.starmap.get_hex_name(self.home)}."
        campaign.log_event(None, text, self.home, "warn")


class BaseRetire[View: BaseView, Campaign: BaseCampaign](BaseEdit[View, Campaign], frozen=True):
    """Eliminate `seat`, and remove its assets."""

    seat: int

    @abstractmethod
    def remove_assets(self, campaign: Campaign) -> None:
        """Remove the ships and holdings of `seat`, which is already in `state.eliminated_seats`."""

    def validate_command(self, view: View) -> None:
        get_active_empire(view, self.seat)
        active_count = len(view.names) - len(view.eliminated_seats)
        require(active_count > 2, "That would leave one empire. End the campaign instead.")

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        state.pending_seats = [seat for seat in state.pending_seats if seat != self.seat]
        state.finished_seats = [seat for seat in state.finished_seats if seat != self.seat]
        state.eliminated_seats.append(self.seat)
        self.remove_assets(campaign)
        campaign.log_event(None, f"The referee retires {state.names[self.seat]}.", tone="bad")


class BaseSetPlayer[View: BaseView, Campaign: BaseCampaign](BaseEdit[View, Campaign], frozen=True):
    """Assign `seat` to a human or a computer player of `kind`."""

    seat: int
    kind: str

    def validate_command(self, view: View) -> None:
        get_active_empire(view, self.seat)
        validate_player_change(view.computers, self.seat, self.kind)

    def apply_command(self, campaign: Campaign) -> None:
        campaign.log_event(None, reassign_seat(campaign.state, self.seat, self.kind), tone="warn")


class BaseSetOptions[View: BaseView, Campaign: BaseCampaign, Options: Struct](
    BaseEdit[View, Campaign], frozen=True
):
    """Replace the house rules with `options`, and announce each change."""

    options: Options

    def validate_command(self, view: View) -> None:
        validate_option_changes(view.options, self.options, view.turn)

    def apply_command(self, campaign: Campaign) -> None:
        for text in format_option_changes(campaign.state.options, self.options):
            campaign.log_event(None, text, tone="warn")
        campaign.state.options = self.options


def require_pending_seats(view: BaseView, seats: tuple[int, ...]) -> None:
    """Raise UserError unless `seats`, for which the referee is to finish the phase, are all pending."""
    require(seats and set(seats) <= set(view.pending_seats), "There is nobody to wait for.")


def announce_absent_seats(campaign: BaseCampaign, seats: tuple[int, ...], phase_text: str) -> None:
    """Log publicly that the referee finishes the phase described by `phase_text` for `seats`."""
    seat_names = format_list((campaign.state.names[seat] for seat in seats), 12)
    campaign.log_event(None, f"The referee finishes {phase_text} for {seat_names}.", tone="warn")
