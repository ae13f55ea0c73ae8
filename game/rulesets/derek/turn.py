"""The turn sequence: dispatching commands, and resolving a phase once no seat is pending."""

import msgspec

from game.battle.resolution import AcceptResult, AutoResolveAll, EnterResult, PlayOnBoard, ResolutionCommand
from game.campaign.checkpoints import preserve_checkpoints
from game.campaign.dispatch import dispatch_command
from game.campaign.journal import discard_earlier_turns
from game.campaign.orders import BaseReopen
from game.campaign.phases import announce_designs, build_status
from game.engine.commands import BaseCommand, Permission
from game.engine.dice import derive_seed
from game.engine.events import Viewer
from game.engine.permissions import validate_permission
from game.engine.ruleset import MatchStatus
from game.engine.seats import list_pending_battle_seats
from game.errors import require
from game.rulesets.derek import commands, contacts, control, economy, journal, movement, sightings, supply
from game.rulesets.derek.battles import DerekBattleAdapter
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.commands import Order
from game.rulesets.derek.edits import Edit
from game.rulesets.derek.order_execution import Batch
from game.rulesets.derek.state import Phase, State
from game.rulesets.derek.view import SeatView, View, build_view
from game.text import format_list


class Reopen(BaseReopen[SeatView], frozen=True):
    """Revoke `Finish` while other seats are still pending, and so before anything is revealed."""

    def validate_command(self, view: SeatView) -> None:
        super().validate_command(view)
        require(not view.die_requests, "Everyone has finished, and the dice are being rolled.")


class EndTurn(BaseCommand, frozen=True):
    """End the turn, after the players have seen the reveal and entered every battle's result."""

    permission = Permission.TABLE

    def validate_command(self, view: View) -> None:
        """Raise UserError outside the resolution phase, or while a battle is pending."""
        require(view.phase is Phase.RESOLUTION, "The turn ends after its contacts are resolved.")
        battle_names = [
            view.get_hex_name(contact.hex_index) for contact in view.contacts if contact.has_pending_battle
        ]
        require(not battle_names, f"Settle the battle at {format_list(battle_names)} first.")


class EnterDice(BaseCommand, frozen=True):
    """Enter the faces of the real dice, in the order of `State.die_requests`."""

    permission = Permission.TABLE

    faces: tuple[int, ...]

    def validate_command(self, view: View) -> None:
        """Raise UserError unless `faces` has one valid face for each requested die."""
        require(view.die_requests, "No dice are wanted.")
        require(
            len(self.faces) == len(view.die_requests),
            f"Give a face for each of the {len(view.die_requests)} dice.",
        )
        for die_number, (face, (sides, _)) in enumerate(zip(self.faces, view.die_requests, strict=True), 1):
            require(1 <= face <= sides, f"Die {die_number} needs a face from 1 to {sides}.")


class EndGuide(BaseCommand, frozen=True):
    """Stop the guide. The campaign continues, with the rival controlled by the AI."""

    permission = Permission.TABLE


Command = Order | Batch | EndGuide | Edit | EnterDice | Reopen | ResolutionCommand | EndTurn


def get_status(state: State) -> MatchStatus:
    """Return the public turn state, including the seats that must act next."""
    if state.phase is Phase.RESOLUTION:
        battle_seats = [contact.combatant_seats for contact in state.contacts if contact.has_pending_battle]
        pending_groups = list_pending_battle_seats(
            state.computers, [contact.seats for contact in state.contacts], battle_seats
        )
        return build_status(state, state.phase.value, pending_groups)
    return build_status(state, state.phase.value, [()] if state.die_requests else None)


def apply_command(campaign: Campaign, viewer: Viewer, command: Command) -> None:
    """Apply `command` for `viewer`, then resolve phases until another decision is needed."""
    state = campaign.state
    view = build_view(campaign.starmap, state, viewer)
    validate_permission(command, viewer, view, get_status(state))
    # `EndTurn` finds a battle with no checkpoint only if an earlier version saved its result.
    has_results = isinstance(command, EndTurn) and any(
        battle.turn == state.turn for battle in state.recent_battles
    )
    needs_checkpoint = has_results or isinstance(command, EnterResult | AcceptResult | AutoResolveAll)
    with preserve_checkpoints(state, _get_changing_seats(viewer, command), needs_checkpoint):
        _dispatch_command(campaign, viewer, view, command)
    state.die_requests = []
    while (
        state.phase in commands.SECRET_PHASES
        and not state.pending_seats
        and not _request_missing_dice(campaign)
    ):
        with preserve_checkpoints(state):
            _resolve_phase(campaign)
        state.entered_faces = {}


def _get_changing_seats(viewer: Viewer, command: Command) -> tuple[int, ...] | None:
    """Return the seats whose empires `command` may change under the present checkpoints, or None for all."""
    if isinstance(command, Order | Batch):
        return viewer.seats
    if isinstance(command, PlayOnBoard) or (isinstance(command, Edit) and not command.is_journaled):
        return ()
    return None


def _dispatch_command(campaign: Campaign, viewer: Viewer, view: View, command: Command) -> None:
    state = campaign.state
    if isinstance(command, EnterDice):
        command.validate_command(view)
        state.entered_faces |= {
            die.purpose: face for die, face in zip(state.die_requests, command.faces, strict=True)
        }
        journal.record_command(state, command)
    elif isinstance(command, ResolutionCommand):
        DerekBattleAdapter(campaign).apply_command(view, viewer, command)
    elif isinstance(command, EndGuide):
        require(state.guided, "This campaign has no guide.")
        state.guided = False
    elif isinstance(command, EndTurn):
        command.validate_command(view)
        journal.record_command(state, command)
        # Ships mothballed since the reveal must neither claim nor contest a system.
        sightings.refresh_presence(campaign)
        _end_turn(campaign)
    elif isinstance(command, Edit):
        dispatch_command(campaign, view, command)
        if command.is_journaled:
            journal.record_command(state, command)
    else:
        dispatch_command(campaign, view, command)
        assert isinstance(view, SeatView)
        seat = view.own_empire.seat
        if not isinstance(command, Reopen):
            campaign.events += movement.cancel_invalid_routes(view)
            journal.record_orders(state, seat, command.orders if isinstance(command, Batch) else (command,))
        elif not journal.remove_finish_order(state, seat):
            journal.record_command(state, command, seat)


def _request_missing_dice(campaign: Campaign) -> bool:
    """Resolve the phase on a copy to set `die_requests`. Return whether any real die is missing."""
    state = campaign.state
    if state.options.real_dice:
        trial_campaign = Campaign(
            campaign.starmap, msgspec.json.decode(msgspec.json.encode(state), type=State)
        )
        _resolve_phase(trial_campaign)
        # Sorted by hash, so that the order does not reveal which planet or scan a die is for.
        state.die_requests = sorted(
            trial_campaign.die_requests, key=lambda die: (die.label, derive_seed(state.seed, die.purpose))
        )
    return bool(state.die_requests)


def _resolve_phase(campaign: Campaign) -> None:
    state = campaign.state
    state.finished_seats = []
    announce_designs(campaign)
    if state.phase is Phase.MOVEMENT:
        movement.execute_moves(campaign)
    elif state.phase is Phase.DECLARATION:
        contacts.reveal_declarations(campaign)
    sightings.refresh_presence(campaign)
    match state.phase:
        case Phase.SET_UP:
            control.record_standings(campaign)
            _begin_phase(campaign, Phase.ECONOMIC)
        case Phase.ECONOMIC:
            _begin_phase(campaign, Phase.MOVEMENT)
        case Phase.MOVEMENT:
            contacts.detect_contacts(campaign)
            if state.contacts:
                state.phase = Phase.DECLARATION
                state.pending_seats = sorted({seat for contact in state.contacts for seat in contact.seats})
            else:
                _end_turn(campaign)
        case _:
            state.phase = Phase.RESOLUTION


def _begin_phase(campaign: Campaign, phase: Phase) -> None:
    state = campaign.state
    state.phase = phase
    supply.update_supply_lines(campaign)
    if phase is Phase.ECONOMIC:
        economy.begin_economic_phase(campaign)
    for empire in campaign.active_empires:
        campaign.events += movement.cancel_invalid_routes(campaign.build_seat_view(empire.seat))
    state.pending_seats = [
        empire.seat for empire in campaign.active_empires if _can_have_decisions(state, empire.seat)
    ]


def _can_have_decisions(state: State, seat: int) -> bool:
    """Return whether `seat` may have decisions, by public facts only: a skip must reveal no secret."""
    has_yards = state.phase is Phase.ECONOMIC and seat in state.owners.values()
    return has_yards or state.options.fleets_seen == "hidden" or bool(state.empires[seat].fleets)


def _end_turn(campaign: Campaign) -> None:
    state = campaign.state
    control.resolve_ownership(campaign)
    control.eliminate_empires(campaign)
    sightings.refresh_presence(campaign)
    control.record_standings(campaign)
    contacts.clear_contacts(campaign)
    if outcome := control.determine_outcome(campaign):
        control.end_campaign(campaign, outcome)
        return
    discard_earlier_turns(state)
    state.turn += 1
    _begin_phase(
        campaign, Phase.MOVEMENT if (state.turn - 1) % state.options.economic_interval else Phase.ECONOMIC
    )
