"""The sequence of play: command dispatch, pending seats and step transitions."""

from game.battle.resolution import AcceptResult, AutoResolveAll, EnterResult, PlayOnBoard, ResolutionCommand
from game.campaign.checkpoints import preserve_checkpoints
from game.campaign.dispatch import dispatch_command
from game.campaign.journal import append_entry, discard_earlier_turns
from game.campaign.orders import BaseReopen
from game.campaign.phases import announce_designs, build_status
from game.engine.events import Viewer
from game.engine.permissions import validate_permission
from game.engine.ruleset import MatchStatus
from game.engine.seats import list_pending_battle_seats
from game.rulesets.wild_empires import assault, battles, economy, journal, movement, setup, transfers, victory
from game.rulesets.wild_empires.battles import EndBattlesStep, Retreat, SectorBattleAdapter
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.commands import SECRET_STEPS, Batch, Order
from game.rulesets.wild_empires.edits import Edit
from game.rulesets.wild_empires.state import PHASES_PER_TURN, Front, State, Step
from game.rulesets.wild_empires.view import SeatView, View, build_view


class ReopenStep(BaseReopen[SeatView], frozen=True):
    """Revoke `FinishStep` while other players are still deciding."""

    def apply_command(self, view: SeatView) -> None:
        view.own_empire.standing_by = False


type Command = Order | Batch | ReopenStep | ResolutionCommand | Retreat | EndBattlesStep | Edit


def format_stage(state_or_view: State | View) -> str:
    """Return the current step's name, with its phase number if it has one: "phase 2 orders"."""
    is_in_phase = state_or_view.step in (Step.ORDERS, Step.BATTLES, Step.ASSAULTS)
    prefix = f"phase {state_or_view.phase} " if is_in_phase else ""
    return prefix + state_or_view.step.value


def get_status(state: State) -> MatchStatus:
    """Return the public turn status, including the seats that must act next."""
    pending_groups = None
    if state.step is Step.BATTLES:
        fighting_seats = [front.fighting_seats for front in state.fronts if front.fighting_seats]
        pending_groups = list_pending_battle_seats(
            state.computers, [front.seats for front in state.fronts], fighting_seats
        )
    return build_status(state, format_stage(state), pending_groups)


def apply_command(campaign: Campaign, viewer: Viewer, command: Command) -> None:
    """Validate and apply `command` from `viewer`, then advance past each step with no pending seat."""
    state = campaign.state
    view = build_view(campaign.starmap, state, viewer)
    validate_permission(command, viewer, view, get_status(state))
    is_result = isinstance(command, EnterResult | AcceptResult | AutoResolveAll)
    # A campaign between computers keeps no journal, so that simulations do not pay for one.
    needs_checkpoint = is_result and len(state.computers) < len(state.names)
    with preserve_checkpoints(state, _get_changing_seats(state, viewer, command), needs_checkpoint):
        _dispatch_command(campaign, viewer, view, command)
    if computer_choices := _list_computer_choices(state):
        with preserve_checkpoints(state):
            for front, seat in computer_choices:
                SectorBattleAdapter(campaign).choose_trapped_fate(front, seat)
    if state.step in SECRET_STEPS and not state.pending_seats:
        with preserve_checkpoints(state):
            while state.step in SECRET_STEPS and not state.pending_seats:
                _end_step(campaign)


def _get_changing_seats(state: State, viewer: Viewer, command: Command) -> tuple[int, ...] | None:
    """Return the seats whose empires `command` may change under the present checkpoints, or None for all."""
    if isinstance(command, Order | Batch) and state.step is not Step.ASSAULTS:
        return viewer.seats
    if isinstance(command, PlayOnBoard) or (isinstance(command, Edit) and not command.is_journaled):
        return ()
    return None


def _list_computer_choices(state: State) -> list[tuple[Front, int]]:
    """Return the front and seat of each computer's force that is trapped and has no fate yet."""
    return [
        (front, seat)
        for front in state.fronts
        for seat, fate in front.trapped.items()
        if fate is None and seat in state.computers
    ]


def _dispatch_command(campaign: Campaign, viewer: Viewer, view: View, command: Command) -> None:
    state = campaign.state
    step = state.step
    if isinstance(command, ResolutionCommand):
        SectorBattleAdapter(campaign).apply_command(view, viewer, command)
    elif isinstance(command, Retreat):
        command.apply_command(campaign, command.validate_command(view))
        append_entry(state, step, [command])
    elif isinstance(command, EndBattlesStep):
        command.validate_command(view)
        command.apply_command(campaign)
        append_entry(state, step, [command])
        _begin_assaults_step(campaign)
    elif isinstance(command, Edit):
        dispatch_command(campaign, view, command)
        if command.is_journaled:
            append_entry(state, step, [command])
    else:
        dispatch_command(campaign, view, command)
        assert viewer.seat is not None
        journal.record_orders(state, viewer.seat, command.orders if isinstance(command, Batch) else [command])


def _end_step(campaign: Campaign) -> None:
    state = campaign.state
    state.finished_seats = []
    _publish_secret_changes(campaign)
    match state.step:
        case Step.SET_UP:
            _initialize_ledgers_and_intelligence(campaign)
            victory.record_standings(campaign)
            _begin_orders_step(campaign)
        case Step.ORDERS:
            movement.execute_moves(campaign)
            campaign.publish_forces()
            battles.create_fronts(campaign)
            state.step = Step.BATTLES
            if not state.fronts:
                _begin_assaults_step(campaign)
        case Step.ASSAULTS:
            _end_phase(campaign)
        case _:
            for empire in campaign.active_empires:
                for ship in empire.ships:
                    if ship.arrived == state.absolute_phase and ship.came_from is None:
                        campaign.record_metric("Ships built", empire.get_design(ship).name)
            state.metric_records = [record for record in state.metric_records if record[0] == state.turn]
            discard_earlier_turns(state)
            state.turn += 1
            state.phase = 1
            _begin_orders_step(campaign)


def _publish_secret_changes(campaign: Campaign) -> None:
    state = campaign.state
    for empire in campaign.active_empires:
        for hex_index, troop_change in empire.garrison_changes.items():
            state.troops[hex_index] += troop_change
        empire.garrison_changes = {}
    announce_designs(campaign)


def _initialize_ledgers_and_intelligence(campaign: Campaign) -> None:
    """Open the ledgers, and estimate rivals' points per ship from the public budget and ship counts."""
    options = campaign.state.options
    for empire in campaign.state.empires:
        empire.reset_ledger()
    for empire in campaign.active_empires:
        empire.intelligence = {
            rival.seat: setup.estimate_points_per_ship(options, len(rival.ships))
            for rival in campaign.active_empires
            if rival is not empire
        }


def _begin_orders_step(campaign: Campaign) -> None:
    state = campaign.state
    state.step = Step.ORDERS
    state.bombarded = []
    state.invaded = []
    state.displaced_forces = []
    campaign.publish_forces()
    movement.cancel_unsupported_routes(campaign)
    state.pending_seats = [
        empire.seat
        for empire in campaign.active_empires
        if (empire.ships or empire.offered) and not empire.standing_by
    ]


def _begin_assaults_step(campaign: Campaign) -> None:
    state = campaign.state
    state.step = Step.ASSAULTS
    campaign.publish_forces()
    for empire in campaign.active_empires:
        view = campaign.build_seat_view(empire.seat)
        assault.remove_stale_plans(view)
        assault.execute_plans(campaign, view)
        if assault.list_undecided_sieges(view):
            state.pending_seats.append(empire.seat)


def _end_phase(campaign: Campaign) -> None:
    state = campaign.state
    transfers.execute_transfers(campaign)
    victory.eliminate_empires(campaign)
    if state.phase < PHASES_PER_TURN:
        state.phase += 1
        _begin_orders_step(campaign)
        return
    victory.record_standings(campaign)
    if outcome := victory.determine_outcome(campaign):
        victory.end_campaign(campaign, outcome)
        return
    state.step = Step.ECONOMICS
    campaign.cancel_standby(*range(len(state.names)))
    economy.begin_economics_phase(campaign)
    state.pending_seats = [
        empire.seat for empire in campaign.active_empires if empire.seat in state.owners.values()
    ]
