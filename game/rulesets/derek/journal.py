"""Journaling Derek's commands, with secret orders sorted so that the state ignores who played first."""

from collections.abc import Sequence

from msgspec import Struct

from game.campaign.journal import append_entry, encode_command
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.state import State

_FINISH_JSON = encode_command(Finish())


def record_command(state: State, command: Struct, seat: int | None = None) -> None:
    """Append a command whose position matters: anything but a player's secret orders."""
    append_entry(state, state.phase, [command], seat)


def _find_secret_run_start(state: State) -> int:
    """Return the index at which the journal's trailing secret orders of the current phase start."""
    entries = state.checkpoints[-1].entries
    index = len(entries)
    while index and entries[index - 1].is_secret and entries[index - 1].phase is state.phase:
        index -= 1
    return index


def _sort_secret_run(state: State) -> None:
    """Sort the trailing secret orders by seat, so that the state does not depend on who played first.

    Orders of different seats commute. Entries that finish a phase go last, because the last of them resolves
    it.
    """
    entries = state.checkpoints[-1].entries
    start_index = _find_secret_run_start(state)
    entries[start_index:] = sorted(
        entries[start_index:], key=lambda entry: (entry.commands[-1] == _FINISH_JSON, entry.seat)
    )


def record_orders(state: State, seat: int, orders: Sequence[Struct]) -> None:
    """Add the secret `orders` of `seat` to the latest checkpoint's journal, if there is one."""
    if state.checkpoints and orders:
        append_entry(state, state.phase, orders, seat, is_secret=True)
        _sort_secret_run(state)


def remove_finish_order(state: State, seat: int) -> bool:
    """Remove the `Finish` of `seat` from the trailing secret orders. Return False if it is not among them."""
    if not state.checkpoints:
        return False
    entries = state.checkpoints[-1].entries
    for index in range(_find_secret_run_start(state), len(entries)):
        entry = entries[index]
        if entry.seat == seat and entry.commands[-1] == _FINISH_JSON:
            entry.commands.pop()
            if not entry.commands:
                del entries[index]
            _sort_secret_run(state)
            return True
    return False
