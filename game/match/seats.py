"""Building seats, parsing viewers, and choosing the next viewer in hot-seat play."""

from collections.abc import Sequence
from typing import Any

from game.engine.events import PUBLIC, Viewer
from game.engine.ruleset import MatchStatus, Ruleset
from game.engine.seats import HUMAN, RESERVED_VIEWERS, Seat, validate_empire_names
from game.errors import UserError, require
from game.text import format_list, normalize_name

DEFAULT_EMPIRE_NAMES = (
    *("Terran Union", "Antares Clans", "Veil Concord", "Jade Hegemony", "Solar League", "Ember Throne"),
    *("Deep Compact", "Free Worlds", "Violet Synod", "Outer March", "Coral Assembly", "Iron Covenant"),
)


def build_seats(rules: Ruleset[Any, Any], names: Sequence[str], kinds: Sequence[str]) -> tuple[Seat, ...]:
    """Validate `names` and `kinds`, and pair them as seats. If `kinds` is empty, all are human."""
    for kind in kinds:
        require(
            kind in rules.seat_kinds,
            f"'{kind}' is not a kind of seat in {rules.title}. "
            f"Write {', '.join(rules.seat_kinds[:-1])} or {rules.seat_kinds[-1]}, "
            "with Name= before it to name the seat.",
        )
    normalized_names = validate_empire_names(names, rules.min_seats, rules.max_seats)
    return tuple(map(Seat, normalized_names, kinds or [HUMAN] * len(names), strict=False))


def parse_viewer(names: Sequence[str], text: str) -> Viewer:
    """Return the viewer that `text` names: one of `names`, a seat number from 1, 'public' or 'gm'."""
    viewer_by_name = dict(RESERVED_VIEWERS)
    for seat, name in enumerate(names):
        viewer_by_name[name.casefold()] = viewer_by_name[str(seat + 1)] = Viewer((seat,))
    viewer = viewer_by_name.get(normalize_name(text, "viewer").casefold())
    if viewer is None:
        raise UserError(
            f"There is no viewer '{text}'. Use {format_list(names, 12)}, 1 to {len(names)}, public or gm."
        )
    return viewer


def _list_pending_humans(status: MatchStatus) -> list[tuple[int, ...]]:
    return [
        seats for seats in status.pending_seats if not seats or not set(seats) <= set(status.computer_seats)
    ]


def find_pending_computer(status: MatchStatus) -> Viewer | None:
    """Return the computer viewer that should act now, or None.

    In a secret phase computers act last, so that a human can still reopen, undo or take over a seat. They
    resolve their own battles before the public viewer is shown the reveal.
    """
    pending_humans = _list_pending_humans(status)
    pending_computers = [seats for seats in status.pending_seats if seats not in pending_humans]
    return (
        Viewer(pending_computers[0])
        if pending_computers and (not pending_humans or () in pending_humans)
        else None
    )


def choose_next_viewer(status: MatchStatus, current_viewer: Viewer = PUBLIC) -> Viewer:
    """Return `current_viewer` while it has a decision, then the next pending human in seat order.

    A solo player is always chosen. Otherwise return the public viewer if it is pending or no human is.
    """
    if status.solo_seat is not None and status.solo_seat not in status.computer_seats and not status.is_over:
        return Viewer((status.solo_seat,))
    pending_humans = _list_pending_humans(status)
    if not pending_humans or () in pending_humans:
        return PUBLIC
    return Viewer(min(pending_humans, key=lambda seats: (seats < current_viewer.seats, seats)))
