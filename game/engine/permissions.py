"""The check of who may give a command. It reads only a view and the status, so it reveals no secret."""

from typing import Any

from game.engine.commands import Authority, BaseCommand, Permission
from game.engine.events import PUBLIC, Viewer
from game.engine.ruleset import MatchStatus
from game.errors import PermissionDeniedError


def validate_permission(
    command: BaseCommand, viewer: Viewer, view: Any, status: MatchStatus, has_secrets: bool = True
) -> None:
    """Raise PermissionDeniedError unless `viewer`, whose view is `view`, may give `command`.

    Without `has_secrets` the game is played at one screen, so the table acts for every side of a battle.
    """
    authority = command.get_authority(view)
    permissions = authority.permission
    if not has_secrets and authority.battle_seats is not None:
        permissions |= Permission.TABLE
    error_messages = [_get_error_message(permission, authority, viewer, status) for permission in permissions]
    if all(error_messages):
        raise PermissionDeniedError(error_messages[0])


def _get_error_message(
    permission: Permission, authority: Authority, viewer: Viewer, status: MatchStatus
) -> str:
    """Return why `viewer` lacks the single `permission`, or "" if it has it."""
    _, battle_seats, named_seats = authority
    if permission is Permission.REFEREE:
        return "" if viewer.referee else "Only the referee can do that."
    if permission is Permission.OWN_SEAT and battle_seats is None and not named_seats:
        # The order applies to the viewer's empire, so the referee gives it as that seat.
        if viewer.seat is None:
            return "Only a player can give that order."
        return "Your empire is out of the game." if viewer.seat in status.eliminated_seats else ""
    if viewer.referee:
        return ""
    if any(seat in status.computer_seats for seat in named_seats):
        return "The computer plays this empire."
    if permission is Permission.TABLE:
        return "" if _is_table(viewer, status) else "Only the whole table can do that."
    has_active_seat = any(seat not in status.eliminated_seats for seat in viewer.seats)
    if battle_seats is not None and not (has_active_seat and viewer.is_in_audience(battle_seats)):
        return "You have no battle waiting there."
    if not (has_active_seat and set(named_seats) <= set(viewer.seats)):
        return "That is another player's choice."
    if permission is Permission.EVERY_SIDE and not _includes_all_humans(viewer, battle_seats or (), status):
        return "Every side must be at the screen for that."
    return ""


def _includes_all_humans(viewer: Viewer, seats: tuple[int, ...], status: MatchStatus) -> bool:
    return set(seats) <= {*viewer.seats, *status.computer_seats, *status.eliminated_seats}


def _is_table(viewer: Viewer, status: MatchStatus) -> bool:
    """Return whether `viewer` acts for all the players."""
    if len(viewer.seats) <= 1:
        return viewer == PUBLIC or viewer.seat == status.solo_seat
    # A group of computers ends a phase in which no human takes part.
    is_unattended = viewer.seats in status.pending_seats and () not in status.pending_seats
    if is_unattended and set(viewer.seats) <= set(status.computer_seats):
        return True
    return _includes_all_humans(viewer, tuple(range(status.seat_count)), status)
