"""A campaign file that other programs may write, replace or remove at any time.

No connection outlives an operation. So no page is read from a stale cache, a changed permission takes
effect at once, and a sync client on Windows is free to replace the file.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from game.errors import FileBusyError, FileChangedError, SaveError, UserError, require
from game.storage import database, records, schema
from game.storage.database import FileSignature, Statement
from game.storage.history import History, Relation, compare_histories, hash_commit
from game.storage.rebuild import Checkpoint, Commit, CommitLog, rebuild_campaign
from game.storage.records import Compressed, Head

_PART_NAMES = "cover", "starmap", "art"


class DiskStatus(NamedTuple):
    """The current state of the file on disk. `head` and `history` are set if it is readable."""

    relation: Relation
    head: Head | None = None
    history: History = ()
    error_message: str = ""
    # In seconds since the epoch.
    write_timestamp: float = 0.0


def _get_timestamp(signature: FileSignature | None) -> float:
    return signature[2] / 1e9 if signature else 0.0


class SyncedFile:
    """Reads and commits against one commit history, even if another program changes the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Lists other copies to rebuild from. While it is None, reading a lost file is an error.
        self.find_copies: Callable[[], Iterable[Path]] | None = None
        self.on_commit: Callable[[Commit], None] | None = None
        self._log = CommitLog()
        self._rebuilt_db: sqlite3.Connection | None = None
        self._conflict: tuple[FileSignature | None, DiskStatus] | None = None
        self._verified_signature = database.read_signature(path)
        with schema.open_for_reading(path) as db:
            schema.verify_contents(db)
            head = records.read_head(db)
            self.format_version = schema.read_format_version(db)
            parts = {name: records.read_part(db, name) for name in _PART_NAMES}
            self.checkpoint = Checkpoint(
                parts, head, schema.read_history(db), records.read_snapshot(db, head.step)
            )

    def copy_recovery_sources(self, previous: SyncedFile) -> None:
        """Adopt the callbacks and commit log of `previous`, another copy of this campaign."""
        self.find_copies, self._log = previous.find_copies, previous._log
        self.on_commit = previous.on_commit

    def close(self) -> None:
        """Free the in-memory copy, if a conflict made one."""
        if self._rebuilt_db:
            self._rebuilt_db.close()
        self._rebuilt_db = self._conflict = None

    @property
    def head(self) -> Head:
        return self.checkpoint.head

    @property
    def history(self) -> History:
        return self.checkpoint.history

    @property
    def last_write_timestamp(self) -> float:
        """When this history was last written to the file, in seconds since the epoch."""
        return _get_timestamp(self._verified_signature)

    def inspect_disk(self, verify: bool = False) -> DiskStatus:
        """Compare the file on disk with `history`. With `verify`, also check each of its pages."""
        signature = database.read_signature(self.path)
        # Retry a file that could not be opened: a permission change does not alter the signature.
        if self._conflict and self._conflict[0] == signature and self._conflict[1].head:
            return self._conflict[1]
        try:
            with schema.open_for_reading(self.path) as db:
                if verify or self._conflict:
                    schema.verify_contents(db)
                status = self._compare_database(db, signature)
        except FileBusyError:
            raise
        except UserError as error:
            status = DiskStatus(
                Relation.UNREADABLE if signature else Relation.MISSING, error_message=str(error)
            )
        if status.relation.is_conflict:
            self._conflict = signature, status
        elif self._conflict:
            self.close()
        return status

    def _compare_database(self, db: sqlite3.Connection, signature: FileSignature | None) -> DiskStatus:
        head = records.read_head(db)
        # A format 1 head has no hash, and may be equal on two lines of play.
        if head == self.head and (head.commit_hash or signature == self._verified_signature):
            return DiskStatus(Relation.SAME, head, self.history)
        history = schema.read_history(db)
        relation = compare_histories(history, self.history)
        has_same_rows = head.undo_floor == self.head.undo_floor and head.branches == self.head.branches
        if relation is Relation.SAME and not has_same_rows:
            # One of the two was rebuilt with a gap. The next commit must match the file's rows.
            relation = Relation.AHEAD
        return DiskStatus(relation, head, history, write_timestamp=_get_timestamp(signature))

    def _get_rebuilt_db(self) -> sqlite3.Connection:
        if not self._rebuilt_db:
            copies = [self.path, *(self.find_copies() if self.find_copies else ())]
            self._rebuilt_db = rebuild_campaign(self.checkpoint, self._log, copies)
        return self._rebuilt_db

    def read_rows(self, sql: str, parameters: Mapping[str, object]) -> list[Any]:
        """Run the query `sql` on the file, or on an in-memory rebuild if the file lacks `history`."""
        if not self._rebuilt_db:
            try:
                signature = database.read_signature(self.path)
                with schema.open_for_reading(self.path) as db:
                    if not self.find_copies or not self._compare_database(db, signature).relation.is_conflict:
                        return db.execute(sql, parameters).fetchall()
            except FileBusyError:
                raise
            except UserError:
                if not self.find_copies:
                    raise
            if not self.inspect_disk(verify=True).relation.is_conflict:
                # The file was being replaced, and is valid now.
                with schema.open_for_reading(self.path) as db:
                    return db.execute(sql, parameters).fetchall()
        with database.translate_read_errors(self.path):
            return self._get_rebuilt_db().execute(sql, parameters).fetchall()

    @contextmanager
    def open_source(self) -> Iterator[sqlite3.Connection]:
        """Yield a verified database that holds every commit in `history`, to be copied."""
        if self.inspect_disk(verify=True).relation.is_conflict:
            yield self._get_rebuilt_db()
            return
        signature = database.read_signature(self.path)
        with schema.open_for_reading(self.path) as db:
            if self._compare_database(db, signature).relation.is_conflict:
                raise FileChangedError(f"{self.path.name} was replaced while it was being copied. Try again.")
            yield db

    def copy_to(self, path: Path) -> None:
        """Write this campaign to `path`, which must not exist."""
        require(not path.exists(), f"{path.name} exists, and is not written over. Choose another name.")
        self.copy_over(path, None)

    def copy_over(self, path: Path, displaced_path: Path | None) -> None:
        """Write this campaign to `path`. A file there is renamed to `displaced_path`, or replaced."""
        with (
            database.create_database(path, displaced_path) as db,
            self.open_source() as source,
            # Blame a copy failure on the destination; `open_source` would report a corrupt source.
            database.translate_write_errors(f"Could not write {path}"),
        ):
            source.backup(db)

    @contextmanager
    def open_for_writing(self) -> Iterator[sqlite3.Connection]:
        """Yield the file inside one transaction, which is on disk before this returns."""
        signature = database.read_signature(self.path)
        if self._conflict or signature != self._verified_signature:
            try:
                self._require_unchanged(self.inspect_disk(verify=True))
            except FileBusyError as error:
                raise SaveError(f"That was not done. {error}") from error
        with (
            database.translate_write_errors(f"That was not done, because {self.path} could not be saved"),
            database.connect_database(self.path) as db,
        ):
            db.execute("BEGIN IMMEDIATE")
            with database.translate_read_errors(self.path):
                schema.verify_header(db, self.path)
                status = self._compare_database(db, signature)
            self._require_unchanged(status)
            schema.migrate_schema(db)
            yield db
            db.execute("COMMIT")
        self.format_version = schema.FORMAT_VERSION
        self._verified_signature = database.read_signature(self.path)

    def _require_unchanged(self, status: DiskStatus) -> None:
        if status.relation is not Relation.SAME:
            raise FileChangedError(
                f"That was not done, because {self.path.name} was changed by another program."
            )

    def commit_statements(self, head: Head, snapshot: Compressed, statements: list[Statement]) -> None:
        """Run `statements` as one commit, after which the game is at `head` with the state `snapshot`."""
        parent_hash = self.history[-1]
        head = replace(head, revision=self.head.revision + 1)
        with self.open_for_writing() as db:
            database.execute_statements(db, statements)
            head = schema.write_head(db, head, [hash_commit(parent_hash, statements)])
        self.checkpoint.head, self.checkpoint.snapshot = head, snapshot
        self.checkpoint.history.append(head.commit_hash)
        commit = Commit(parent_hash, head, statements)
        self._log.append(commit)
        if self.on_commit:
            self.on_commit(commit)
