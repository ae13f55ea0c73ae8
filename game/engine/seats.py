"""Seats, and their assignment to human or computer players."""

from collections.abc import Container, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from game import limits
from game.engine.events import PUBLIC, REFEREE
from game.errors import require
from game.text import normalize_name

HUMAN = "human"
DIFFICULTY_LEVELS = ("easy", "normal", "hard")
# Trivial computer players, used only as benchmarks for the difficulty levels.
BASELINE_KINDS = ("random", "rush")


class Seat(Struct, frozen=True):
    """An empire's name and its kind of player: `HUMAN` or a computer level."""

    name: str
    kind: str = HUMAN


RESERVED_VIEWERS = {"public": PUBLIC, "gm": REFEREE}


def validate_empire_names(
    names: Sequence[str], min_count: int = 2, max_count: int = limits.MAX_EMPIRES
) -> list[str]:
    """Return `names` normalized. Raise UserError for a wrong count, or a duplicate or reserved name."""
    range_text = f"{min_count} to {max_count}" if min_count < max_count else max_count
    require(min_count <= len(names) <= max_count, f"A game takes {range_text} empires, not {len(names)}.")
    normalized_names = [normalize_name(name, "empire") for name in names]
    folded_names = [name.casefold() for name in normalized_names]
    for name in normalized_names:
        require(
            folded_names.count(name.casefold()) == 1, f"Two empires are named {name}. Give each its own name."
        )
        require(
            name.casefold() not in RESERVED_VIEWERS and not name.isdecimal(),
            f"An empire cannot be named {name}: numbers, 'public' and 'gm' are kept for choosing a view.",
        )
    return normalized_names


class SeatAssignments(Protocol):
    """The fields of a campaign state that record who plays each seat."""

    names: list[str]
    computers: dict[int, str]
    # See `MatchStatus.solo_seat`.
    solo_seat: int | None


def assign_seats(state: SeatAssignments, seats: Sequence[Seat]) -> None:
    """Initialize `state.computers` and `state.solo_seat` from `seats`."""
    state.computers = {seat_index: seat.kind for seat_index, seat in enumerate(seats) if seat.kind != HUMAN}
    human_seats = [seat_index for seat_index, seat in enumerate(seats) if seat.kind == HUMAN]
    state.solo_seat = human_seats[0] if len(human_seats) == 1 else None


def validate_player_change(computers: Mapping[int, str], seat: int, kind: str) -> None:
    """Raise UserError unless `kind` is a valid player kind that `seat` does not already have."""
    require(kind in (HUMAN, *DIFFICULTY_LEVELS), f"There is no kind of player '{kind}'.")
    require(kind != computers.get(seat, HUMAN), "Choose another player.")


def reassign_seat(state: SeatAssignments, seat: int, kind: str) -> str:
    """Assign `seat` to a player of `kind`, and return the log message that announces it."""
    if kind == HUMAN:
        del state.computers[seat]
        state.solo_seat = state.solo_seat if state.solo_seat == seat else None
    else:
        state.computers[seat] = kind
    player = "a person" if kind == HUMAN else f"the computer, at {kind}"
    return f"The referee hands {state.names[seat]} to {player}."


def sync_seat_assignments(state: SeatAssignments, current_state: SeatAssignments) -> list[int]:
    """Copy the players of `current_state` to an earlier or later `state`. Return the changed seats."""
    shared_seats = range(min(len(state.names), len(current_state.names)))
    changed_seats = [
        seat for seat in shared_seats if state.computers.get(seat) != current_state.computers.get(seat)
    ]
    for seat in changed_seats:
        reassign_seat(state, seat, current_state.computers.get(seat, HUMAN))
    # Once a second seat has had a human player, the privacy curtain is needed permanently.
    state.solo_seat = state.solo_seat if current_state.solo_seat == state.solo_seat else None
    return changed_seats


def list_pending_battle_seats(
    computers: Container[int],
    encounters: Sequence[tuple[int, ...]],
    unresolved_battles: Sequence[tuple[int, ...]],
) -> list[tuple[int, ...]]:
    """Return the `MatchStatus.pending_seats` of a battle phase, from the seats of each encounter.

    The public viewer is not waited for if all `encounters` are between `computers`.
    """
    if all(seat in computers for seats in encounters for seat in seats):
        return list(unresolved_battles or encounters[:1])
    return [(), *unresolved_battles]
