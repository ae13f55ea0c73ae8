"""A campaign's chain of commit hashes, and how two copies of it are related."""

from collections.abc import Sequence
from enum import Enum, auto
from hashlib import blake2b

import msgspec

# Element 0 is the campaign's id. Each later element hashes its parent and one commit.
type History = Sequence[bytes]

HASH_BYTES = 8


class Relation(Enum):
    """What a file holds, relative to a campaign in memory."""

    SAME = auto()
    AHEAD = auto()
    BEHIND = auto()
    DIVERGED = auto()
    # Another campaign.
    UNRELATED = auto()
    UNREADABLE = auto()
    MISSING = auto()

    @property
    def is_conflict(self) -> bool:
        """True if the file lacks a commit that is in memory."""
        return self not in (Relation.SAME, Relation.AHEAD)


def hash_commit(parent_hash: bytes, content: object) -> bytes:
    """Return the hash that follows `parent_hash`. `content` is anything that MessagePack encodes."""
    return blake2b(parent_hash + msgspec.msgpack.encode(content), digest_size=HASH_BYTES).digest()


def compare_histories(other: History, reference: History) -> Relation:
    """Return the relation of `other` to `reference`: AHEAD if `other` extends it."""
    if other[0] != reference[0]:
        return Relation.UNRELATED
    last_shared_index = min(len(other), len(reference)) - 1
    if other[last_shared_index] != reference[last_shared_index]:
        return Relation.DIVERGED
    if len(other) == len(reference):
        return Relation.SAME
    return Relation.AHEAD if len(other) > len(reference) else Relation.BEHIND
