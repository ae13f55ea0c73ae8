"""Journaling what follows a battle, in the order in which it happens, for a correction to replay."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from game.battle.resolution import EnterResult
from game.battle.result import ShipResult
from game.campaign.journal import append_entry
from game.campaign.ruleset import copy_players
from game.rulesets.wild_empires.sheet import SectorBattleSheet
from game.rulesets.wild_empires.state import BattleRecord, State, Step


class PlayerAssignments(Struct, frozen=True, tag=True):
    """A journal entry for a change to `State.computers` that no command made, as at a rewind."""

    computers: dict[int, str]


def record_battle(state: State, sheet: SectorBattleSheet, results: Mapping[int, ShipResult]) -> None:
    """Journal a battle as its `results`. It is correctable if its turn has a checkpoint."""
    ordered_results = {ship.id: results[ship.id] for ship in sheet.ships}
    append_entry(state, state.step, [EnterResult(sheet.hex_index, ordered_results)])
    if state.checkpoints and state.checkpoints[-1].turn == state.turn:
        state.recent_battles.append(BattleRecord(state.turn, state.phase, sheet, ordered_results))


def record_orders(state: State, seat: int, orders: Sequence[Struct]) -> None:
    """Journal the `orders` of `seat`. An assault affects the validity of the next, so each is an entry."""
    if not state.checkpoints:
        return
    batches = [[order] for order in orders] if state.step is Step.ASSAULTS else [list(orders)]
    for batch in filter(None, batches):
        append_entry(state, state.step, batch, seat)


def copy_seat_assignments(state: State, current_state: State) -> None:
    """Copy who plays each seat to `state`. It is journaled, as computers choose trapped ships' fates."""
    if copy_players(state, current_state, state.boards.values()):
        append_entry(state, state.step, [PlayerAssignments(state.computers)])
