"""Unsubmitted form contents, saved per viewer in the campaign file until the phase ends."""

from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import msgspec

from game.engine.events import Viewer
from game.match.match import Match


@dataclass
class _DraftEntry:
    value: Any
    # The value as JSON: when it was loaded, when it was last saved, and at each save before that.
    initial_body: bytes
    saved_body: bytes
    older_bodies: set[bytes] = field(default_factory=set)


class DraftStore:
    """The drafts of `match`. A form mutates its draft in place, and `save_changes` detects that."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._file = match.file
        self._head = match.file.head
        self._entries: dict[str, _DraftEntry] = {}

    def _sync_with_match(self) -> None:
        file = self._match.file
        if (file.head.stage, file.head.branches) != (self._head.stage, self._head.branches):
            self._entries.clear()
        if file is not self._file:
            # Another copy of the campaign may lack what was typed here.
            for entry in self._entries.values():
                entry.saved_body = entry.initial_body
        self._file, self._head = file, file.head

    def get_draft[Value](self, viewer: Viewer, key: object, value_type: type[Value], default: Value) -> Value:
        """Return the mutable draft that `viewer` has under `key`, which is anything that JSON encodes."""
        self._sync_with_match()
        name = blake2b(msgspec.json.encode((viewer, key)), digest_size=16).hexdigest()
        if name not in self._entries:
            stored_body = self._file.read_draft(name)
            try:
                value = msgspec.json.decode(stored_body, type=value_type) if stored_body else default
            except msgspec.DecodeError:
                value = default
            body = msgspec.json.encode(value)
            self._entries[name] = _DraftEntry(value, body, body)
        draft: Value = self._entries[name].value
        return draft

    def find_changes(self) -> dict[str, bytes]:
        """Return the JSON of each draft that is not on disk, by name."""
        self._sync_with_match()
        bodies = {name: msgspec.json.encode(entry.value) for name, entry in self._entries.items()}
        return {name: body for name, body in bodies.items() if body != self._entries[name].saved_body}

    def save_changes(self) -> None:
        """Write the drafts that have changed to the campaign file."""
        if changes := self.find_changes():
            self._file.write_drafts(changes)
            for name, body in changes.items():
                entry = self._entries[name]
                entry.older_bodies.add(entry.saved_body)
                entry.saved_body = body

    def detect_lost_changes(self) -> None:
        """Mark as unsaved each draft that the file now has an older version of, as after a sync.

        A version from another window is left alone, or the two would overwrite each other for ever.
        """
        for name, entry in self._entries.items():
            if entry.older_bodies:
                stored_body = self._file.read_draft(name) or entry.initial_body
                if stored_body in entry.older_bodies:
                    entry.saved_body = stored_body
