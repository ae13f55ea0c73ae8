"""The values in a campaign file, and their encoding as rows."""

import sqlite3
import zlib
from collections.abc import Iterable
from compression import zstd
from typing import NewType

import msgspec
from msgspec import Struct, field

from game import limits
from game.engine.events import Event
from game.engine.seats import Seat
from game.storage.branches import HistoryBranch
from game.storage.database import Statement

Compressed = NewType("Compressed", bytes)

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}


class CampaignMetadata(Struct, frozen=True):
    """The immutable campaign details that menus show. `seats` are the initial seats."""

    rules: str
    title: str
    seats: tuple[Seat, ...]
    turn_name: str = "turn"

    def format_stage(self, turn: int, phase: str) -> str:
        """Return `turn` and `phase` as text, using the ruleset's term for a turn."""
        return f"{self.turn_name} {turn}, {phase}"


class Head(Struct, frozen=True):
    """The latest step. It holds only what is public, so that a menu can list campaigns cheaply."""

    turn: int
    phase: str
    step: int = 0
    # Undo cannot go below `undo_floor`, and only the viewer encoded in `undo_owner` may use it.
    undo_floor: int = 0
    undo_owner: int | None = field(default=None, name="undo_seat")
    # Incremented by every commit, including an undo.
    revision: int = 0
    branches: tuple[HistoryBranch, ...] = field(default=(), name="futures")
    # The last hash of the history. Empty in format 1.
    commit_hash: bytes = b""

    @property
    def stage(self) -> tuple[int, str]:
        return self.turn, self.phase


def compress_blob(body: bytes) -> Compressed:
    """Compress `body` with Zstandard, including a checksum."""
    return Compressed(zstd.compress(body, options=_ZSTD_OPTIONS))


def decompress_blob(blob: bytes) -> bytes:
    """Decompress a Zstandard or zlib `blob`. Format 1 wrote zlib, and migration keeps its rows."""
    decompressor = zstd.ZstdDecompressor() if blob.startswith(_ZSTD_MAGIC) else zlib.decompressobj()
    body = decompressor.decompress(blob, 4 * limits.MAX_FILE_BYTES)
    if not decompressor.eof:
        raise sqlite3.DatabaseError("a stored part is cut short or too large")
    return body


def encode_part(part: object) -> Compressed:
    """Return `part` as compressed MessagePack."""
    return compress_blob(msgspec.msgpack.encode(part))


def decode_part[Part](blob: bytes, part_type: type[Part]) -> Part:
    """Decode a `blob` from `encode_part` as `part_type`."""
    return msgspec.msgpack.decode(decompress_blob(blob), type=part_type)


def encode_audience(seats: tuple[int, ...]) -> int:
    """Return `seats` as a bit mask."""
    return sum(1 << seat for seat in seats)


def extract_blob(rows: list[tuple[object, ...]]) -> Compressed:
    """Return the blob in the first column of a query's first row."""
    if not rows or not isinstance(rows[0][0], bytes):
        raise sqlite3.DatabaseError("a part of it is missing")
    return Compressed(rows[0][0])


def read_part(db: sqlite3.Connection, name: str) -> Compressed:
    """Return the blob `name` from the `parts` table."""
    return extract_blob(db.execute("SELECT body FROM parts WHERE name = ?", (name,)).fetchall())


def read_snapshot(db: sqlite3.Connection, step: int) -> Compressed:
    """Return the compressed state after `step`."""
    return extract_blob(db.execute("SELECT state FROM snapshots WHERE step = ?", (step,)).fetchall())


def read_head(db: sqlite3.Connection) -> Head:
    """Read and decode the `head` part of `db`."""
    return decode_part(read_part(db, "head"), Head)


def build_part_statement(name: str, body: Compressed) -> Statement:
    """Return a statement that inserts or replaces the part `name`."""
    return "REPLACE INTO parts VALUES (?, ?)", (name, body)


def build_step_statements(
    step: int, starts_phase: bool, snapshot: Compressed, events: Iterable[Event]
) -> list[Statement]:
    """Return statements that insert the `snapshot` and `events` of `step`."""
    statements: list[Statement] = [("INSERT INTO snapshots VALUES (?, ?, ?)", (step, starts_phase, snapshot))]
    for event in events:
        audience = None if event.audience is None else encode_audience(event.audience)
        row = step, audience, msgspec.json.encode(event).decode()
        statements.append(("INSERT INTO events (step, audience, event) VALUES (?, ?, ?)", row))
    return statements
