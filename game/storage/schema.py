"""The campaign file's tables: creating them, migrating format 1, and verifying a file."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from game.errors import UserError, require
from game.storage.database import (
    build_foreign_file_error,
    build_uri,
    connect_database,
    execute_statements,
    translate_read_errors,
)
from game.storage.history import HASH_BYTES, History, hash_commit
from game.storage.records import (
    CampaignMetadata,
    Head,
    build_part_statement,
    decode_part,
    encode_part,
    read_head,
    read_part,
    read_snapshot,
)

APPLICATION_ID = int.from_bytes(b"HXRC")
FORMAT_VERSION = 2

_FORMAT_1_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE parts (name TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE snapshots (step INTEGER PRIMARY KEY, boundary INTEGER NOT NULL, state BLOB NOT NULL);
CREATE INDEX passing_snapshots ON snapshots (step) WHERE NOT boundary;
CREATE TABLE journal (step INTEGER PRIMARY KEY, seat INTEGER, command TEXT NOT NULL);
CREATE INDEX journal_by_seat ON journal (seat);
CREATE TABLE events (id INTEGER PRIMARY KEY, step INTEGER NOT NULL, audience INTEGER, event TEXT NOT NULL);
CREATE INDEX events_by_step ON events (step);
"""
# SQLite keeps the comment in the file's first page, where it can be found even if the rest is damaged.
_FORMAT_2_ADDITIONS = """
PRAGMA user_version = 2;
CREATE TABLE commits (/* campaign {campaign_id} */ id INTEGER PRIMARY KEY, hash BLOB NOT NULL, extent TEXT);
CREATE TABLE drafts (name TEXT PRIMARY KEY, body BLOB NOT NULL) WITHOUT ROWID;
"""
_CAMPAIGN_ID_PATTERN = re.compile(rb"/\* campaign ([0-9a-f]{%d}) \*/" % (2 * HASH_BYTES))
_FIRST_PAGE_BYTES = 4096
# The last row of each table. A commit that reached only some of the file's pages changes this.
_EXTENT_QUERY = """
SELECT printf('%d %d %d',
    (SELECT max(step) FROM snapshots), (SELECT max(step) FROM journal), (SELECT max(id) FROM events))
"""


def create_schema(db: sqlite3.Connection, campaign_id: bytes) -> None:
    """Create the tables of the current format in the empty database `db`."""
    db.executescript(_FORMAT_1_SCHEMA + _FORMAT_2_ADDITIONS.format(campaign_id=campaign_id.hex()))


def read_format_version(db: sqlite3.Connection) -> int:
    """Return the file format version of `db`. Any value below 2 means format 1."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate_schema(db: sqlite3.Connection) -> None:
    """Bring `db` to the current format, inside the caller's transaction. No stored row changes meaning."""
    if read_format_version(db) < 2:
        history = read_history(db)
        db.executescript(_FORMAT_2_ADDITIONS.format(campaign_id=history[0].hex()))
        write_head(db, read_head(db), history)


def write_head(db: sqlite3.Connection, head: Head, new_hashes: History) -> Head:
    """End a commit: append `new_hashes` to the history, and store and return `head` with the last one."""
    head = replace(head, commit_hash=new_hashes[-1])
    db.executemany("INSERT INTO commits (hash) VALUES (?)", [(value,) for value in new_hashes[:-1]])
    db.execute(f"INSERT INTO commits (hash, extent) VALUES (?, ({_EXTENT_QUERY}))", (head.commit_hash,))
    execute_statements(db, [build_part_statement("head", encode_part(head))])
    return head


def read_history(db: sqlite3.Connection) -> list[bytes]:
    """Return the campaign's id, then the hash of each commit."""
    if read_format_version(db) < 2:
        return _derive_format_1_history(db)
    history = [value for (value,) in db.execute("SELECT hash FROM commits ORDER BY id")]
    if not history or not all(isinstance(value, bytes) and len(value) == HASH_BYTES for value in history):
        raise sqlite3.DatabaseError("its list of commits is missing")
    return history


def _derive_format_1_id(db: sqlite3.Connection) -> bytes:
    # The first state holds the seed. Neither part is ever rewritten.
    return hash_commit(read_part(db, "cover"), read_snapshot(db, 0))


def _derive_format_1_history(db: sqlite3.Connection) -> list[bytes]:
    """Hash the journal, so that copies migrated on different computers still compare correctly."""
    head = read_head(db)
    history = [_derive_format_1_id(db)]
    last_step = 0
    for step, seat, command in db.execute("SELECT step, seat, command FROM journal ORDER BY step"):
        # A rewind is a step without a command.
        if step != last_step + 1:
            history.append(hash_commit(history[-1], (step - 1, head.branches)))
        history.append(hash_commit(history[-1], (step, seat, command)))
        last_step = step
    if head.step != last_step:
        history.append(hash_commit(history[-1], (head.step, head.branches)))
    return history


def verify_header(db: sqlite3.Connection, path: Path) -> None:
    """Reject another program's database, a newer format, and a schema that holds code."""
    has_code = db.execute(
        "SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger') OR sql LIKE '%virtual%'"
    ).fetchall()
    if has_code or db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise build_foreign_file_error(path)
    version = read_format_version(db)
    require(
        version in range(FORMAT_VERSION + 1),
        f"{path.name} was saved by a newer Hexreach (format {version}; this one reads {FORMAT_VERSION}). "
        "Update Hexreach to open it.",
    )


def verify_contents(db: sqlite3.Connection) -> None:
    """Raise sqlite3.DatabaseError for a damaged page, or for a commit that was only partly written."""
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("some of its pages cannot be read")
    head = read_head(db)
    (extent,) = db.execute(_EXTENT_QUERY).fetchone()
    snapshot_step, journal_step, _ = map(int, extent.split())
    is_complete = journal_step <= snapshot_step == head.step
    if is_complete and read_format_version(db) >= 2:
        last_commit = db.execute("SELECT hash, extent FROM commits ORDER BY id DESC LIMIT 1").fetchone()
        is_complete = last_commit == (head.commit_hash, extent)
    if not is_complete:
        raise sqlite3.DatabaseError("its last order is only partly written, as in a copy made after a crash")


@contextmanager
def open_for_reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield the campaign at `path` inside one read transaction."""
    require(path.exists(), f"There is no file {path}.")
    require(path.is_file(), f"{path} is not a file.")
    with translate_read_errors(path), connect_database(path) as db:
        db.execute("BEGIN")
        verify_header(db, path)
        yield db


def read_summary(path: Path) -> tuple[CampaignMetadata, Head]:
    """Return what a list of campaigns shows, without verifying the whole file."""
    with open_for_reading(path) as db:
        return decode_part(read_part(db, "cover"), CampaignMetadata), read_head(db)


def read_campaign_id(path: Path) -> bytes | None:
    """Return the id in a file that may be damaged, or None if it cannot be found."""
    with suppress(OSError, UserError):
        with path.open("rb") as file:
            if match := _CAMPAIGN_ID_PATTERN.search(file.read(_FIRST_PAGE_BYTES)):
                return bytes.fromhex(match[1].decode())
        uri = f"{build_uri(path.absolute())}?immutable=1"
        with translate_read_errors(path), closing(sqlite3.connect(uri, uri=True)) as db:
            # With writable_schema, SQLite reads a file that is shorter than its header states.
            db.executescript("PRAGMA writable_schema = ON; PRAGMA trusted_schema = OFF")
            verify_header(db, path)
            return _derive_format_1_id(db)
    return None
