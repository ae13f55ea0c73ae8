"""The turn sequence: applying commands, and advancing the game until a player must act."""

from game.campaign.dispatch import dispatch_command
from game.campaign.orders import BaseReopen
from game.campaign.phases import build_status
from game.engine.events import Event, Viewer
from game.engine.permissions import validate_permission
from game.engine.ruleset import MatchStatus
from game.rulesets.conquest import (
    assaults,
    battles,
    colonies,
    governor,
    movement,
    production,
    research,
    score,
    setup,
    sieges,
)
from game.rulesets.conquest.battles import AutoResolve, BattleOrder, BattleRunner
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import Order, OrderBatch
from game.rulesets.conquest.edits import Edit
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.state import State, Step
from game.rulesets.conquest.view import SeatView, View, build_view


class ReopenStep(BaseReopen[SeatView], frozen=True):
    """Revoke `FinishStep` in a production turn, while other players are still deciding."""


type Command = Order | OrderBatch | ReopenStep | BattleOrder | Edit


def format_stage(state_or_view: State | View) -> str:
    """Return the name of the current step, with the acting player's name during a player's turn."""
    if state_or_view.step in (Step.PRODUCTION, Step.OVER):
        return state_or_view.step.value if state_or_view.turn else "set-up"
    return f"{state_or_view.step.value} of {state_or_view.names[state_or_view.seat]}"


def get_status(state: State) -> MatchStatus:
    """Return the public status of the match. The human players of a battle act as one group."""
    pending_groups = None
    if state.battle:
        human_seats = tuple(seat for seat in state.battle.seats if seat not in state.computers)
        pending_groups = [human_seats or (state.seat,)]
    return build_status(state, format_stage(state), pending_groups)


def _get_battle_scope(state: State) -> tuple[int, tuple[tuple[int, ...], ...]]:
    """Return the turn and the pending seats. One `AutoResolve` covers the battles that share them."""
    return state.turn, get_status(state).pending_seats


def apply_command(campaign: Campaign, viewer: Viewer, command: Command) -> None:
    """Validate and apply `command`, then advance the game until a player must act or it ends."""
    state = campaign.state
    view = build_view(campaign.starmap, state, viewer)
    validate_permission(command, viewer, view, get_status(state))
    auto_resolve_scope = _get_battle_scope(state) if isinstance(command, AutoResolve) else None
    if isinstance(command, BattleOrder):
        battle = command.validate_command(view)
        previous_round = state.battle and state.battle.round
        command.apply_command(BattleRunner(campaign))
        if state.battle and battle.round != previous_round:
            campaign.events.append(
                Event(
                    state.turn,
                    battle.seats,
                    f"Round {battle.round} is fought.",
                    hex_index=battle.hex_index,
                    news=False,
                    rolled=True,
                )
            )
    else:
        dispatch_command(campaign, view, command)
    while not (state.pending_seats or state.outcome):
        if not state.battle:
            _advance_game(campaign)
        elif auto_resolve_scope and auto_resolve_scope == _get_battle_scope(state):
            runner = BattleRunner(campaign)
            runner.resolve_battle()
            runner.close_battle()
        else:
            break


def _advance_game(campaign: Campaign) -> None:
    """Resolve the current step, for which no player is pending."""
    state = campaign.state
    match state.step:
        case Step.MOVE:
            view = campaign.build_seat_view(state.seat)
            view.own_empire.needs_prompt = False
            movement.assign_explorer_routes(view)
            movement.move_fleets(campaign, view)
            colonies.update_sightings(campaign)
            state.step = Step.BATTLE
        case Step.BATTLE:
            _run_battle_step(campaign)
        case Step.LANDINGS:
            _end_player_turn(campaign)
        case _:
            _end_production_step(campaign)


def _run_battle_step(campaign: Campaign) -> None:
    """Start the next battle or assault, or else begin landings. Called again after each battle."""
    state = campaign.state
    has_started_battle = battles.start_next_battle(campaign)
    if not has_started_battle:
        colonies.update_colony_control(campaign)
    campaign.update_public_positions()
    if has_started_battle:
        return
    view = campaign.build_seat_view(state.seat)
    if assaults.start_next_assault(campaign, view):
        return
    colonies.settle_arrivals(campaign, view)
    state.step = Step.LANDINGS
    state.pending_seats = [state.seat] if assaults.list_undecided_arrivals(view) else []


def _has_idle_settlers(view: SeatView) -> bool:
    idle_fleets = (fleet for fleet in view.own_empire.fleets if not (fleet.route or fleet.parked))
    has_settlers = any(view.parts.economy.settler_kind in fleet.units for fleet in idle_fleets)
    return has_settlers and bool(not view.own_empire.colonies or governor.list_settlement_sites(view))


def _start_player_turn(campaign: Campaign, seat: int) -> None:
    state = campaign.state
    state.step = Step.MOVE
    state.seat = seat
    state.fought = []
    state.attacked = []
    view = campaign.build_seat_view(seat)
    own_empire, range_rule = view.own_empire, view.parts.range_rule
    production.advance_yards(campaign, view)
    research.roll_on_track(campaign, view)
    range_rule.refuel_fleets(view.space, own_empire)
    movement.merge_idle_fleets(own_empire)
    movement.assign_explorer_routes(view)
    has_route_warning = any(
        fleet.route
        and movement.can_take_orders(view, fleet)
        and range_rule.get_route_warning(view.space, own_empire, fleet, view.speed)
        for fleet in own_empire.fleets
    )
    has_decision = bool(own_empire.fleets) and (
        own_empire.needs_prompt or has_route_warning or seat in state.computers or _has_idle_settlers(view)
    )
    state.pending_seats = [seat] if own_empire.prompts_every_turn or has_decision else []


def _end_player_turn(campaign: Campaign) -> None:
    state = campaign.state
    own_empire = campaign.get_empire(campaign.state.seat)
    view = campaign.build_seat_view(state.seat)
    assaults.fire_deferred_volleys(campaign, view)
    sieges.clear_turn_state(view)
    for colony in own_empire.colonies:
        colony.new = False
    colonies.update_colony_control(campaign)
    campaign.update_public_positions()
    if later_seats := [empire.seat for empire in campaign.active_empires if empire.seat > state.seat]:
        _start_player_turn(campaign, later_seats[0])
        return
    score.record_standings(campaign)
    if state.turn >= state.options.turn_limit:
        score.end_game(campaign, f"after turn {state.turn}")
    elif state.turn % RULE_DATA.production_every:
        _start_next_turn(campaign)
    else:
        production.start_production(campaign)
        start_production_step(campaign)


def start_production_step(campaign: Campaign) -> None:
    """Prompt each active seat for production, with the governors' orders filled in for human players."""
    state = campaign.state
    # Seats with nothing to spend are included, because omitting them would reveal that.
    state.step = Step.PRODUCTION
    state.pending_seats = [empire.seat for empire in campaign.active_empires]
    for seat in state.pending_seats:
        setup.fill_default_orders(campaign.build_seat_view(seat))


def _end_production_step(campaign: Campaign) -> None:
    state = campaign.state
    for empire in campaign.active_empires:
        view = campaign.build_seat_view(empire.seat)
        research.spend_remaining_points(campaign, view)
        production.complete_production(campaign, view)
    state.finished_seats = []
    campaign.update_public_positions()
    if not state.turn:
        score.record_standings(campaign)
    _start_next_turn(campaign)


def _start_next_turn(campaign: Campaign) -> None:
    state = campaign.state
    state.metric_records = [record for record in state.metric_records if record[0] == state.turn]
    state.turn += 1
    _start_player_turn(campaign, campaign.active_empires[0].seat)
