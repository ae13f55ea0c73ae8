"""SQLite connections, atomic file creation, and SQLite's errors as messages for users."""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from compression import zstd
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

import msgspec

from game.errors import CorruptFileError, FileBusyError, SaveError, UserError

# SQL text and its positional parameters.
type Statement = tuple[str, tuple[object, ...]]
# Inode, size in bytes and modification time in nanoseconds.
type FileSignature = tuple[int, int, int]

_BUSY_TIMEOUT_SECONDS = 1
# EXTRA also syncs the directory once the journal is deleted, so a power failure cannot undo a commit.
# On macOS only fullfsync flushes the drive's own cache.
_PRAGMAS = "PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
_WRITE_ERROR_CAUSES = {
    "SQLITE_FULL": "its disk is full",
    "SQLITE_IOERR_WRITE": "its disk is full, or has failed",
    "SQLITE_READONLY": "it is read-only",
    "SQLITE_READONLY_DIRECTORY": "its folder is read-only",
    "SQLITE_CANTOPEN": "its folder is read-only, or has gone",
    "SQLITE_READONLY_DBMOVED": "it has been moved, renamed or deleted",
    "SQLITE_BUSY": "another program is using it",
}


def build_uri(absolute_path: PurePath) -> str:
    """Return a URI with an empty authority. SQLite rejects the one that `as_uri` gives a network drive."""
    text = quote(os.fsencode(absolute_path.as_posix()), safe="/:")
    return f"file://{text}" if text.startswith("/") else f"file:///{text}"


@contextmanager
def connect_database(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """Yield a connection in autocommit mode. A transaction left open is rolled back."""
    uri = f"{build_uri(path.absolute())}?mode={mode}"
    with closing(sqlite3.connect(uri, uri=True, timeout=_BUSY_TIMEOUT_SECONDS, autocommit=True)) as db:
        db.executescript(_PRAGMAS)
        yield db


@contextmanager
def create_database(path: Path, displaced_path: Path | None = None) -> Iterator[sqlite3.Connection]:
    """Yield an empty database that becomes `path` once it is complete and on disk.

    A file already at `path` is renamed to `displaced_path`, or replaced if that is None.
    """
    target_path = path.resolve()
    temporary_path = target_path.with_name(f".{target_path.name}.{os.getpid()}.draft")
    try:
        with translate_write_errors(f"Could not write {path}"):
            temporary_path.unlink(missing_ok=True)
            with connect_database(temporary_path, "rwc") as db:
                yield db
            if displaced_path:
                target_path.rename(displaced_path)
            # A journal left by a crash belongs to the old file, and would be rolled back into the new one.
            target_path.with_name(f"{target_path.name}-journal").unlink(missing_ok=True)
            temporary_path.replace(target_path)
    finally:
        with suppress(OSError):
            temporary_path.unlink()
    _sync_directory(target_path.parent)


def _sync_directory(directory: Path) -> None:
    # Windows and some network file systems cannot sync a directory.
    with suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def execute_statements(db: sqlite3.Connection, statements: Iterable[Statement]) -> None:
    """Execute `statements` on `db` in order, without starting a transaction."""
    for sql, parameters in statements:
        db.execute(sql, parameters)


def read_signature(path: Path) -> FileSignature | None:
    """Return a value that changes when `path` is written or replaced, or None if it does not exist."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def build_foreign_file_error(path: Path) -> CorruptFileError:
    """Return the error for a `path` that is not a campaign file."""
    return CorruptFileError(f"{path.name} is not a Hexreach campaign. It has not been changed.")


@contextmanager
def translate_read_errors(path: Path) -> Iterator[None]:
    """Turn a failure to read or decode `path` into an error for the user."""
    try:
        yield
    except (sqlite3.Error, zlib.error, zstd.ZstdError, msgspec.DecodeError, UnicodeDecodeError) as error:
        match getattr(error, "sqlite_errorname", ""):
            case "SQLITE_BUSY":
                message = f"{path.name} is being written by another program. Close that one and try again."
                raise FileBusyError(message) from error
            case "SQLITE_CANTOPEN":
                message = f"{path.name} cannot be opened. Check that you are allowed to read it."
                raise UserError(message) from error
            case "SQLITE_NOTADB":
                raise build_foreign_file_error(path) from error
        raise CorruptFileError(f"{path.name} is damaged ({error}). It has not been changed.") from error


@contextmanager
def translate_write_errors(message: str) -> Iterator[None]:
    """Turn a failure to write into an error for the user: `message`, then the cause."""
    try:
        yield
    except OSError as error:
        raise SaveError(f"{message}: {error.strerror}.") from error
    except sqlite3.Error as error:
        cause = _WRITE_ERROR_CAUSES.get(getattr(error, "sqlite_errorname", ""), error)
        raise SaveError(f"{message}: {cause}.") from error
