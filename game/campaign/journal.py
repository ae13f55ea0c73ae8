"""The commands given since each checkpoint, from which a correction replays the campaign."""

from collections.abc import Iterable
from typing import Any, Protocol, Self

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import asdict, replace

from game.campaign.state import CampaignState


class JournalEntry[Phase](Struct, array_like=True):
    """A command or a batch of orders, recorded so that a correction can replay it."""

    phase: Phase
    # None for the referee's commands and for those that the players give jointly.
    seat: int | None
    # True for orders that commute with those of other seats, and that the ruleset may reorder.
    is_secret: bool
    # One command, or the orders of a batch, as JSON. Only a correction decodes them.
    commands: list[Raw]


class Checkpoint[Phase](Struct):
    """The state before a turn's first battle result, and the commands from then to the next checkpoint."""

    turn: int
    # Compressed JSON in Base64: the state without its empires, and each empire. See `checkpoints`.
    shared: str
    empires: list[str]
    entries: list[JournalEntry[Phase]] = []


class JournaledState(CampaignState, Protocol):
    """The state of a campaign whose battle results can be corrected."""

    checkpoints: list[Checkpoint[Any]]
    # The battles of this turn and the previous turn, oldest first. Each has a `turn`.
    recent_battles: list[Any]

    def strip_unjournaled_fields(self) -> Self:
        """Return a shallow copy without the journal and the fields that it does not reproduce."""


def encode_command(command: Struct) -> Raw:
    """Return `command` as JSON, with its sets sorted so that equal commands have equal encodings."""
    sorted_sets = {
        name: sorted(value) for name, value in asdict(command).items() if isinstance(value, frozenset)
    }
    return Raw(msgspec.json.encode(replace(command, **sorted_sets)))


def append_entry(
    state: JournaledState,
    phase: str,
    commands: Iterable[Struct],
    seat: int | None = None,
    is_secret: bool = False,
) -> None:
    """Append `commands` as one entry to the journal of the latest checkpoint, if there is one."""
    if state.checkpoints:
        entry = JournalEntry(phase, seat, is_secret, [*map(encode_command, commands)])
        state.checkpoints[-1].entries.append(entry)


def discard_earlier_turns(state: JournaledState) -> None:
    """Remove the battles and checkpoints from before `state.turn`. Call this as that turn ends."""
    state.recent_battles = [battle for battle in state.recent_battles if battle.turn == state.turn]
    state.checkpoints = [checkpoint for checkpoint in state.checkpoints if checkpoint.turn == state.turn]
