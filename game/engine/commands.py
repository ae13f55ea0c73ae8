"""The base class of commands, and the declaration of who may give each."""

from enum import Flag, auto
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct


class Permission(Flag):
    """Who may give a command. Members joined by `|` are alternatives."""

    # A seat for itself: the seats that the command names, or else a single seat for its own empire.
    OWN_SEAT = auto()
    ANY_SIDE = auto()
    # All the human sides of the battle together.
    EVERY_SIDE = auto()
    TABLE = auto()
    REFEREE = auto()


class Authority(NamedTuple):
    """A command's `permission`, with the seats that it refers to in the current state."""

    permission: Permission
    # The sides of the command's battle: () if the viewer sees no such battle, None if it concerns none.
    battle_seats: tuple[int, ...] | None = None
    # The seats for which the command decides.
    named_seats: tuple[int, ...] = ()


class BaseCommand(Struct, frozen=True, tag=True):
    """A request to change a match. The class name is its JSON tag, which campaign files store."""

    permission: ClassVar[Permission]

    def get_authority(self, view: Any) -> Authority:
        """Return who may give this command, from the `view` of the viewer who gives it. Run no rule."""
        return Authority(self.permission)
