"""Rebuilding an open campaign in memory after its file was overwritten, damaged or removed."""

import sqlite3
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from game.engine.events import Event
from game.errors import UserError
from game.storage import branches, records, schema
from game.storage.database import Statement, execute_statements
from game.storage.history import History, Relation, compare_histories
from game.storage.records import Compressed, Head

# Holds several hundred commands of the largest campaign, more than are given between two backups.
_MAX_LOG_BYTES = 8 << 20
_GAP_MESSAGE = (
    "The campaign file was lost while it was open. Some of the log and replay before this is missing."
)


@dataclass
class Checkpoint:
    """The minimum data needed to write a playable campaign file."""

    parts: dict[str, Compressed]
    head: Head
    history: list[bytes]
    snapshot: Compressed


class Commit(NamedTuple):
    """The SQL statements of one commit, and the head that results from them."""

    parent_hash: bytes
    head: Head
    statements: list[Statement]

    @property
    def byte_count(self) -> int:
        values = (value for _, parameters in self.statements for value in parameters)
        return sum(len(value) for value in values if isinstance(value, bytes | str))

    def apply_to(self, db: sqlite3.Connection) -> Head:
        """Repeat this commit on `db`, which must be at `parent_hash`, and return the new head."""
        execute_statements(db, self.statements)
        return schema.write_head(db, self.head, [self.head.commit_hash])


class CommitLog:
    """This process's latest commits, which can be replayed to update an older copy."""

    def __init__(self) -> None:
        self._commits: deque[Commit] = deque()
        self._byte_count = 0

    def append(self, commit: Commit) -> None:
        """Add `commit`, and drop the oldest commits while the log exceeds `_MAX_LOG_BYTES`."""
        self._commits.append(commit)
        self._byte_count += commit.byte_count
        while self._byte_count > _MAX_LOG_BYTES:
            self._byte_count -= self._commits.popleft().byte_count

    def replay_commits(self, db: sqlite3.Connection, history: History) -> None:
        """Apply each commit of `history` that follows on from the head of `db`."""
        head, hashes = records.read_head(db), set(history)
        for commit in self._commits:
            if commit.parent_hash == head.commit_hash and commit.head.commit_hash in hashes:
                head = commit.apply_to(db)


def write_checkpoint(db: sqlite3.Connection, checkpoint: Checkpoint, events: list[Event]) -> None:
    """Fill the empty database `db` with a campaign that has one step."""
    db.execute("BEGIN")
    schema.create_schema(db, checkpoint.history[0])
    execute_statements(db, (records.build_part_statement(*part) for part in checkpoint.parts.items()))
    execute_statements(
        db, records.build_step_statements(checkpoint.head.step, True, checkpoint.snapshot, events)
    )
    schema.write_head(db, checkpoint.head, checkpoint.history)
    db.execute("COMMIT")


def rebuild_campaign(checkpoint: Checkpoint, log: CommitLog, copies: Iterable[Path]) -> sqlite3.Connection:
    """Return an in-memory database at `checkpoint`, with all the history that `copies` and `log` hold."""
    gap_event = Event(checkpoint.head.turn, None, _GAP_MESSAGE, "warn")
    for path in _sort_ancestors(checkpoint, copies):
        db = sqlite3.connect(":memory:", autocommit=True)
        with suppress(UserError, sqlite3.Error):
            with schema.open_for_reading(path) as source:
                schema.verify_contents(source)
                source.backup(db)
            schema.migrate_schema(db)
            log.replay_commits(db, checkpoint.history)
            if records.read_head(db).commit_hash != checkpoint.history[-1]:
                _skip_to_checkpoint(db, checkpoint, gap_event)
            if records.read_snapshot(db, checkpoint.head.step) == checkpoint.snapshot:
                return db
        db.close()
    db = sqlite3.connect(":memory:", autocommit=True)
    head = replace(checkpoint.head, undo_floor=checkpoint.head.step, branches=())
    write_checkpoint(
        db, Checkpoint(checkpoint.parts, head, checkpoint.history, checkpoint.snapshot), [gap_event]
    )
    return db


def _sort_ancestors(checkpoint: Checkpoint, copies: Iterable[Path]) -> list[Path]:
    """Return those of `copies` that lead to `checkpoint`, the most recent first."""
    commit_counts = {}
    for path in copies:
        with suppress(UserError), schema.open_for_reading(path) as db:
            history = schema.read_history(db)
            if compare_histories(history, checkpoint.history) in (Relation.SAME, Relation.BEHIND):
                commit_counts[path] = len(history)
    return sorted(commit_counts, key=commit_counts.__getitem__, reverse=True)


def _skip_to_checkpoint(db: sqlite3.Connection, checkpoint: Checkpoint, gap_event: Event) -> None:
    """Continue the history in `db` with the state at `checkpoint`. The commits between are unknown."""
    old_head, head = records.read_head(db), checkpoint.head
    last_valid_step = head.step - 1
    if head.branches != old_head.branches:
        # A rewind is among the unknown commits.
        last_valid_step = min([last_valid_step, *(branch.fork_step for branch in head.branches)])
        execute_statements(db, branches.build_discard_statements())
        head = replace(head, branches=())
    starts_phase = head.stage != old_head.stage or last_valid_step < old_head.step
    execute_statements(db, branches.build_truncate_statements(last_valid_step))
    execute_statements(
        db, records.build_step_statements(head.step, starts_phase, checkpoint.snapshot, [gap_event])
    )
    new_hashes = checkpoint.history[len(schema.read_history(db)) :]
    schema.write_head(db, replace(head, undo_floor=head.step), new_hashes)
