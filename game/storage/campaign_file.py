"""A campaign's steps, events and drafts in one SQLite file.

State is always loaded from snapshots. The command journal is only a record, and is never replayed.
"""

import secrets
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from game.engine.events import Event, Viewer
from game.maps.art import MapArt
from game.maps.hexes import HexIndex
from game.maps.starmap import Starmap
from game.storage import branches, records
from game.storage.branches import HistoryBranch
from game.storage.database import Statement, create_database, translate_read_errors
from game.storage.history import HASH_BYTES
from game.storage.rebuild import Checkpoint, write_checkpoint
from game.storage.records import CampaignMetadata, Compressed, Head, compress_blob
from game.storage.synced_file import SyncedFile

_DELETE_DRAFTS: Statement = "DELETE FROM drafts", ()


class CampaignFile(SyncedFile):
    """An open campaign. Nothing is written until a command or a draft is."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.metadata = self._decode_part("cover", CampaignMetadata)

    @classmethod
    def create(
        cls,
        path: Path,
        metadata: CampaignMetadata,
        starmap: Starmap,
        art: MapArt,
        head: Head,
        state_json: bytes,
        events: list[Event],
    ) -> CampaignFile:
        """Write a campaign with a new id to `path`, and open it. `state_json` is its initial state."""
        parts = {"cover": metadata, "starmap": starmap, "art": art}
        encoded_parts = {name: records.encode_part(part) for name, part in parts.items()}
        campaign_id = secrets.randbits(8 * HASH_BYTES).to_bytes(HASH_BYTES)
        with create_database(path) as db:
            write_checkpoint(
                db, Checkpoint(encoded_parts, head, [campaign_id], compress_blob(state_json)), events
            )
        return cls(path)

    def read_starmap(self) -> Starmap:
        """Decode and return the campaign's star map."""
        return self._decode_part("starmap", Starmap)

    def read_art(self) -> MapArt:
        """Decode and return the campaign's map art."""
        return self._decode_part("art", MapArt)

    def _decode_part[Part](self, name: str, part_type: type[Part]) -> Part:
        with translate_read_errors(self.path):
            return records.decode_part(self.checkpoint.parts[name], part_type)

    def read_state[State](self, step: int, state_type: type[State]) -> tuple[bytes, State]:
        """Return the state after `step`, as JSON and decoded."""
        return self._decode_state(self._read_snapshot(step), state_type)

    def read_branch_state[State](self, branch: HistoryBranch, state_type: type[State]) -> State:
        """Return the last state of the archived `branch`."""
        query = "SELECT state FROM shelved_snapshots WHERE future = :future AND step = :step"
        snapshot = self._read_blob(query, {"future": branch.number, "step": branch.step})
        return self._decode_state(snapshot, state_type)[1]

    def _read_snapshot(self, step: int) -> Compressed:
        if step == self.head.step:
            return self.checkpoint.snapshot
        return self._read_blob("SELECT state FROM snapshots WHERE step = :step", {"step": step})

    def _read_blob(self, query: str, parameters: Mapping[str, object]) -> Compressed:
        with translate_read_errors(self.path):
            return records.extract_blob(self.read_rows(query, parameters))

    def _decode_state[State](self, snapshot: Compressed, state_type: type[State]) -> tuple[bytes, State]:
        with translate_read_errors(self.path):
            body = records.decompress_blob(snapshot)
            return body, msgspec.json.decode(body, type=state_type)

    def append_step(
        self, head: Head, seat: int | None, command_json: bytes, snapshot: Compressed, events: list[Event]
    ) -> None:
        """Commit the step `head.step`, in which `seat` submitted `command_json`."""
        starts_phase = head.stage != self.head.stage
        statements: list[Statement] = [
            ("INSERT INTO journal VALUES (?, ?, ?)", (head.step, seat, command_json.decode())),
            *records.build_step_statements(head.step, starts_phase, snapshot, events),
            ("DELETE FROM snapshots WHERE NOT boundary AND step < ?", (head.undo_floor,)),
        ]
        if starts_phase:
            statements.append(_DELETE_DRAFTS)
        self.commit_statements(replace(head, branches=self.head.branches), snapshot, statements)

    def remove_last_step[State](self, state_type: type[State]) -> tuple[bytes, State]:
        """Commit an undo. Return the state that the game is then in, as JSON and decoded."""
        step = self.head.step - 1
        snapshot = self._read_snapshot(step)
        state = self._decode_state(snapshot, state_type)
        self.commit_statements(
            replace(self.head, step=step), snapshot, branches.build_truncate_statements(step)
        )
        return state

    def switch_branch(
        self,
        fork_step: int,
        restored_branch: HistoryBranch | None,
        stage: tuple[int, str],
        state_json: bytes,
        event: Event,
    ) -> None:
        """Archive the steps after `fork_step`, and restore `restored_branch` if it is given.

        Then append one step that has `state_json` and `event`.
        """
        old_head = self.head
        snapshot = compress_blob(state_json)
        branch_number = 1 + max((branch.number for branch in old_head.branches), default=0)
        step = 1 + (restored_branch.step if restored_branch else fork_step)
        current_branch = HistoryBranch(branch_number, fork_step, old_head.turn, old_head.phase, old_head.step)
        other_branches = [branch for branch in old_head.branches if branch != restored_branch]
        statements = branches.build_archive_statements(other_branches, current_branch)
        if restored_branch:
            statements += branches.build_restore_statements(restored_branch)
        statements += [*records.build_step_statements(step, False, snapshot, [event]), _DELETE_DRAFTS]
        self.commit_statements(
            Head(*stage, step, step, branches=branches.add_branch(other_branches, current_branch)),
            snapshot,
            statements,
        )

    def list_phase_steps(self) -> list[int]:
        """Return the step at which each phase began."""
        query = "SELECT step FROM snapshots WHERE boundary AND step <= :last ORDER BY step"
        return [step for (step,) in self.read_rows(query, {"last": self.head.step})]

    def find_phase_start(self) -> int:
        """Return the step at which the current phase began."""
        return self._find_step(
            "SELECT step FROM snapshots WHERE boundary AND step <= :last ORDER BY step DESC"
        )

    def find_last_step_by(self, seat: int) -> int:
        """Return the step of the latest command of `seat`, or 0."""
        query = "SELECT step FROM journal WHERE seat = :seat AND step <= :last ORDER BY step DESC"
        return self._find_step(query, seat=seat)

    def _find_step(self, query: str, **parameters: int) -> int:
        rows = self.read_rows(f"{query} LIMIT 1", {"last": self.head.step, **parameters})
        return int(rows[0][0]) if rows else 0

    def read_events(
        self,
        viewer: Viewer,
        max_count: int,
        first_step: int = 0,
        battle_hex: HexIndex | None = None,
        last_step: int | None = None,
        only_news: bool = False,
    ) -> list[Event]:
        """Return the last `max_count` events that `viewer` may see, oldest first.

        `battle_hex` selects the log of that battle; None selects the campaign's log.
        """
        rows = self.read_rows(
            "SELECT event FROM events WHERE step BETWEEN :since AND :until"
            " AND (audience IS NULL OR :referee OR (:seats AND audience & :seats = :seats))"
            " AND json_extract(event, '$.battle') IS :battle"
            " AND NOT (:only_news AND json_extract(event, '$.news') IS 0)"
            " ORDER BY step DESC, id DESC LIMIT :most",
            {
                "since": first_step,
                "until": self.head.step if last_step is None else last_step,
                "referee": viewer.referee,
                "seats": records.encode_audience(viewer.seats),
                "battle": battle_hex,
                "only_news": only_news,
                "most": max_count,
            },
        )
        with translate_read_errors(self.path):
            events = [msgspec.json.decode(body, type=Event) for (body,) in reversed(rows)]
        return [event.attributed_copy for event in events] if viewer.referee else events

    def read_draft(self, name: str) -> bytes | None:
        """Return what `write_drafts` stored under `name` in this phase."""
        if not self.read_rows("SELECT 1 FROM sqlite_master WHERE name = 'drafts'", {}):
            return None  # format 1
        rows = self.read_rows("SELECT body FROM drafts WHERE name = :name", {"name": name})
        return rows[0][0] if rows and isinstance(rows[0][0], bytes) else None

    def write_drafts(self, drafts: Mapping[str, bytes]) -> None:
        """Store unsubmitted forms until the phase ends. They are not commits, so cause no conflict."""
        with self.open_for_writing() as db:
            db.executemany("REPLACE INTO drafts VALUES (?, ?)", drafts.items())
