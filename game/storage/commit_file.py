"""The commits since a campaign's last backup, as a file of length-prefixed MessagePack records."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

import msgspec

from game.storage.rebuild import Commit

_LENGTH_BYTES = 4


def append_commit(path: Path, commit: Commit) -> None:
    """Append `commit` to `path`. It is not synced, since the campaign file already holds it."""
    body = msgspec.msgpack.encode(commit)
    with path.open("ab") as file:
        file.write(len(body).to_bytes(_LENGTH_BYTES) + body)


def read_commits(path: Path, parent_hash: bytes) -> list[Commit]:
    """Return the commits in `path` that follow on from `parent_hash`, up to any incomplete record."""
    commits = []
    with suppress(OSError, msgspec.DecodeError):
        # Read whole, so that a corrupt length cannot request more memory than the file's size.
        file = BytesIO(path.read_bytes())
        while length := int.from_bytes(file.read(_LENGTH_BYTES)):
            commit = msgspec.msgpack.decode(file.read(length), type=Commit)
            if commit.parent_hash == parent_hash:
                commits.append(commit)
                parent_hash = commit.head.commit_hash
    return commits
