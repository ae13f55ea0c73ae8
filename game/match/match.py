"""A campaign in progress. The state is private to `Match`; other code receives views."""

import secrets
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from game import limits
from game.engine.events import PUBLIC, REFEREE, Event, Tone, Viewer
from game.engine.ruleset import MatchStatus, Ruleset, SelfPlaying
from game.errors import require
from game.maps.art import LoadedMap
from game.maps.hexes import HexIndex
from game.match.seats import build_seats
from game.storage.branches import HistoryBranch
from game.storage.campaign_file import CampaignFile
from game.storage.records import CampaignMetadata, Compressed, Head, compress_blob
from game.text import normalize_name

MAX_UNDO_STEPS = 200
MAX_RECENT_EVENTS = 200
_CONSOLE_OPENED_MESSAGE = "Someone opened the referee's console, which shows every secret."


def _get_undo_owner(viewer: Viewer) -> int | None:
    """Return the `Head.undo_owner` of `viewer`.

    That is the seat for a single seat, None for the public viewer, and a negative code for the referee or a
    group of seats.
    """
    if viewer.referee or len(viewer.seats) > 1:
        return -1 - sum(1 << seat for seat in viewer.seats)
    return viewer.seat


class ViewSnapshot(NamedTuple):
    """The game as one viewer could have seen it at some step."""

    step: int
    status: MatchStatus
    names: list[str]
    view: Any


class PreparedCommand(NamedTuple):
    """A command that has been applied to a copy of `base_state_json`, but not yet saved."""

    base_state_json: bytes
    viewer: Viewer
    command: Struct
    events: list[Event]
    state: Any
    state_json: bytes
    snapshot: Compressed


class Match:
    """A ruleset and its current state, with every change saved to `file`."""

    def __init__(self, file: CampaignFile, rules: Ruleset[Any, Any]) -> None:
        self.file = file
        self.rules = rules
        self.starmap = file.read_starmap()
        self._state_json, self._state = file.read_state(file.head.step, rules.state_type)

    @classmethod
    def open(cls, path: Path, load_ruleset: Callable[[str], Ruleset[Any, Any]]) -> Match:
        """Open the campaign at `path`. `load_ruleset` maps the stored ruleset key to a ruleset."""
        file = CampaignFile(path)
        return cls(file, load_ruleset(file.metadata.rules))

    @classmethod
    def create(
        cls,
        path: Path,
        rules: Ruleset[Any, Any],
        loaded_map: LoadedMap,
        names: Sequence[str],
        options: Struct,
        title: str,
        seed: int | None = None,
        kinds: Sequence[str] = (),
    ) -> Match:
        """Create a campaign at `path`. `seed` defaults to a random one, and `kinds` to all human."""
        seats = build_seats(rules, names, kinds)
        seed = secrets.randbits(62) if seed is None else seed
        require(0 <= seed < 2**63, f"The seed must be from 0 to {2**63 - 1}.")
        state, events = rules.create_state(loaded_map.starmap, seats, options, seed)
        metadata = CampaignMetadata(
            rules.key, normalize_name(title[: limits.MAX_NAME_LENGTH], "campaign"), seats, rules.turn_name
        )
        head = Head(*rules.get_status(state).stage)
        state_json = msgspec.json.encode(state)
        file = CampaignFile.create(
            path, metadata, loaded_map.starmap, loaded_map.art, head, state_json, events
        )
        return cls(file, rules)

    def save_as(self, path: Path) -> None:
        """Copy the campaign to the new file `path`, and continue in that file."""
        self.file.copy_to(path)
        self.reload_file(path)

    def reload_file(self, path: Path | None = None) -> None:
        """Continue from the game in `path`, by default this one's file. It must be the same campaign."""
        file = CampaignFile(path or self.file.path)
        require(file.history[0] == self.file.history[0], f"{file.path.name} now holds another campaign.")
        self._state_json, self._state = file.read_state(file.head.step, self.rules.state_type)
        file.copy_recovery_sources(self.file)
        self.file.close()
        self.file = file

    def close(self) -> None:
        """Release the resources of the campaign file."""
        self.file.close()

    @property
    def status(self) -> MatchStatus:
        return self.rules.get_status(self._state)

    @property
    def names(self) -> list[str]:
        return self.rules.get_seat_names(self._state)

    def get_view(self, viewer: Viewer) -> Any:
        """Return the part of the current state that `viewer` may see."""
        return self.rules.build_view(self.starmap, self._state, viewer)

    def submit_command(self, viewer: Viewer, command: Struct, by_proxy: bool = False) -> None:
        """Apply `command` to a copy of the state, which becomes current only once it is saved."""
        self.commit_command(self.prepare_command(viewer, lambda state: command)(), by_proxy)

    def prepare_command(
        self, viewer: Viewer, choose_command: Callable[[Any], Struct]
    ) -> Callable[[], PreparedCommand]:
        """Return a function that applies the result of `choose_command` to a copy of the current state.

        The function may run on any thread. Pass its result to `commit_command`.
        """
        base_state_json = self._state_json

        def apply_to_copy() -> PreparedCommand:
            state = msgspec.json.decode(base_state_json, type=self.rules.state_type)
            command = choose_command(state)
            events = self.rules.apply_command(self.starmap, state, viewer, command)
            state_json = msgspec.json.encode(state)
            return PreparedCommand(
                base_state_json, viewer, command, events, state, state_json, compress_blob(state_json)
            )

        return apply_to_copy

    def prepare_ai_command(self, viewer: Viewer) -> Callable[[], PreparedCommand]:
        """Like `prepare_command`, with the computer choosing the command from the view of `viewer`."""
        ai = self.rules
        assert isinstance(ai, SelfPlaying)
        return self.prepare_command(
            viewer, lambda state: ai.choose_command(self.rules.build_view(self.starmap, state, viewer))
        )

    def commit_command(self, prepared: PreparedCommand, by_proxy: bool = False) -> None:
        """Save `prepared` and make its state current, unless the state changed after it was prepared.

        `by_proxy` means that the referee is acting for the viewer.
        """
        base_state_json, viewer, command, events, state, state_json, snapshot = prepared
        if base_state_json is not self._state_json:
            return
        old_status, new_status = self.status, self.rules.get_status(state)
        old_head = self.file.head
        step = old_head.step + 1
        is_handed_over = viewer.seat is not None and viewer.seats not in new_status.pending_seats
        if (
            is_handed_over
            or new_status.stage != old_status.stage
            or any(event.dice or event.rolled for event in events)
        ):
            undo_floor = step
        else:
            undo_floor = self._compute_undo_floor(viewer)
        # Once a group of seats has resolved its battle, only the public viewer may undo that step.
        is_battle_resolved = len(viewer.seats) > 1 and viewer.seats not in new_status.pending_seats
        head = Head(
            new_status.turn,
            new_status.phase,
            step,
            max(undo_floor, old_head.step) if is_battle_resolved else undo_floor,
            None if is_battle_resolved else _get_undo_owner(viewer),
        )
        # Record no seat for a proxy command: the player has not yet seen the events before it.
        self.file.append_step(
            head, None if by_proxy else viewer.seat, msgspec.json.encode(command), snapshot, events
        )
        self._state_json, self._state = state_json, state

    def _compute_undo_floor(self, viewer: Viewer) -> int:
        """Return the undo floor after an undoable command by `viewer`."""
        old_head = self.file.head
        if old_head.undo_owner != _get_undo_owner(viewer):
            return old_head.step
        return max(old_head.undo_floor, old_head.step + 1 - MAX_UNDO_STEPS)

    def validate_undo(self, viewer: Viewer) -> None:
        """Raise UserError unless `viewer` may undo the last step."""
        head = self.file.head
        allowed_owners = {_get_undo_owner(viewer)}
        # A solo player also acts as the public viewer.
        if viewer.seats == (self.status.solo_seat,):
            allowed_owners.add(_get_undo_owner(PUBLIC))
        require(
            head.step > head.undo_floor and head.undo_owner in allowed_owners,
            "Nothing to undo. Undo stops at a hand-over, a reveal or a roll of the dice.",
        )

    def undo_command(self, viewer: Viewer) -> None:
        """Remove the last step. Raise UserError if `viewer` may not undo it."""
        self.validate_undo(viewer)
        self._state_json, self._state = self.file.remove_last_step(self.rules.state_type)

    def get_events(self, viewer: Viewer, max_count: int, battle_hex: HexIndex | None = None) -> list[Event]:
        """Return the last `max_count` events of the campaign, or of this phase's battle at `battle_hex`."""
        first_step = 0 if battle_hex is None else self.file.find_phase_start()
        return self.file.read_events(viewer, max_count, first_step, battle_hex)

    def get_recent_events(self, viewer: Viewer) -> list[Event]:
        """Return the news since the last command of `viewer`, without consecutive duplicates.

        For a viewer that is not a single seat, return the news of the last step.
        """
        first_step = self.file.head.step if viewer.seat is None else self.file.find_last_step_by(viewer.seat)
        news = self.file.read_events(viewer, MAX_RECENT_EVENTS, first_step, only_news=True)
        return [event for event, _ in groupby(news)]

    def list_replay_steps(self, viewer: Viewer) -> list[int]:
        """Return the step at which each phase began, and then the present one.

        The present replaces the start of this phase if `viewer` cannot tell them apart, so that the
        number of steps does not reveal a secret order.
        """
        steps = self.file.list_phase_steps()
        current_step = self.file.head.step
        is_unchanged = steps[-1] == current_step or (
            not viewer.referee
            and not self.file.read_events(viewer, 1, first_step=steps[-1] + 1)
            and self.get_snapshot(viewer, steps[-1]).view == self.get_snapshot(viewer, current_step).view
        )
        return [*steps[:-1], current_step] if is_unchanged else [*steps, current_step]

    def get_snapshot(self, viewer: Viewer, step: int) -> ViewSnapshot:
        """Return the view of `viewer` at `step`, or the public view if its seat had not yet joined."""
        state = (
            self._state
            if step == self.file.head.step
            else self.file.read_state(step, self.rules.state_type)[1]
        )
        names = self.rules.get_seat_names(state)
        has_joined = all(seat < len(names) for seat in viewer.seats)
        view = self.rules.build_view(self.starmap, state, viewer if has_joined else PUBLIC)
        return ViewSnapshot(step, self.rules.get_status(state), names, view)

    def log_message(self, text: str, audience: tuple[int, ...] | None = None, tone: Tone = "warn") -> None:
        """Log `text` for `audience`, as a step that cannot be undone."""
        self._append_event(Event(self.file.head.turn, audience, text, tone), self.file.head.step + 1)

    def _append_event(self, event: Event, undo_floor: int) -> None:
        old_head = self.file.head
        self.file.append_step(
            Head(old_head.turn, old_head.phase, old_head.step + 1, undo_floor, _get_undo_owner(REFEREE)),
            None,
            b"{}",
            compress_blob(self._state_json),
            [event],
        )

    def post_news(self, text: str) -> None:
        """Log `text` as a public announcement by the referee, who can undo it."""
        news = " ".join(text.split())
        require(news, "Write the news first.")
        require(
            len(news) <= limits.MAX_NEWS_LENGTH, f"The limit for news is {limits.MAX_NEWS_LENGTH} characters."
        )
        self._append_event(
            Event(self.file.head.turn, None, f"From the referee: {news}", "warn"),
            self._compute_undo_floor(REFEREE),
        )

    @property
    def has_curtain(self) -> bool:
        """Whether the screen must be hidden when the viewer changes."""
        return self.rules.has_secrets and self.status.solo_seat is None

    @property
    def is_console_announced(self) -> bool:
        """Whether opening the referee's console is logged publicly."""
        return self.rules.has_secrets and not self.rules.has_referee(self._state) and not self.status.is_over

    def open_console(self) -> None:
        """Log that the referee's console was opened, if `is_console_announced`."""
        if self.is_console_announced:
            self.log_message(_CONSOLE_OPENED_MESSAGE, tone="bad")

    def rewind_to_step(self, step: int) -> None:
        """Rewind to `step`, the start of an earlier phase. Later steps are archived as a branch."""
        require(
            step in self.file.list_phase_steps() and step < self.file.head.step,
            "Pick the start of an earlier phase.",
        )
        self._switch_branch(
            step,
            None,
            self.file.read_state(step, self.rules.state_type)[1],
            "rewinds the game to the start of",
        )

    def restore_branch(self, branch: HistoryBranch) -> None:
        """Continue from the end of the archived `branch`, archiving the steps that it replaces."""
        require(branch in self.file.head.branches, "That future is no longer kept.")
        state = self.file.read_branch_state(branch, self.rules.state_type)
        self._switch_branch(branch.fork_step, branch, state, "restores the game to")

    def _switch_branch(
        self, fork_step: int, restored_branch: HistoryBranch | None, state: Any, action_text: str
    ) -> None:
        self.rules.copy_seat_assignments(state, self._state)
        state_json = msgspec.json.encode(state)
        stage = self.rules.get_status(state).stage
        format_stage = self.file.metadata.format_stage
        text = (
            f"The referee {action_text} {format_stage(*stage)}. "
            f"It had reached {format_stage(*self.status.stage)}."
        )
        if self.is_console_announced:
            # Repeat the announcement, because the original may be among the archived events.
            text += f" {_CONSOLE_OPENED_MESSAGE}"
        self.file.switch_branch(
            fork_step, restored_branch, stage, state_json, Event(stage[0], None, text, "bad")
        )
        self._state_json, self._state = state_json, state
