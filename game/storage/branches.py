"""SQL for history branches: the steps that a rewind removed, archived so that they can be restored."""

from msgspec import Struct, field
from msgspec.structs import replace

from game.storage.database import Statement

_COLUMNS = {
    "snapshots": "step, boundary, state",
    "journal": "step, seat, command",
    "events": "step, audience, event",
}


class HistoryBranch(Struct, frozen=True):
    """An archived sequence of steps that continues from `fork_step` of the current history."""

    number: int
    # The last step shared with the current history.
    fork_step: int = field(name="fork")
    # The turn, phase and step at the end of the branch.
    turn: int
    phase: str
    step: int


def _build_copy_statements(branch_number: int, after_step: int, last_step: int) -> list[Statement]:
    statements: list[Statement] = []
    for table, columns in _COLUMNS.items():
        create_sql = f"CREATE TABLE IF NOT EXISTS shelved_{table} (future INTEGER NOT NULL, {columns})"
        insert_sql = (
            f"INSERT INTO shelved_{table} SELECT ?, {columns} FROM {table}"
            " WHERE step > ? AND step <= ? ORDER BY rowid"
        )
        statements += [(create_sql, ()), (insert_sql, (branch_number, after_step, last_step))]
    return statements


def build_truncate_statements(last_step: int) -> list[Statement]:
    """Return statements that delete the snapshots, commands and events after `last_step`."""
    return [(f"DELETE FROM {table} WHERE step > ?", (last_step,)) for table in _COLUMNS]


def build_archive_statements(branches: list[HistoryBranch], current_branch: HistoryBranch) -> list[Statement]:
    """Return statements that archive the steps after `current_branch.fork_step`.

    Each of `branches` that forked later receives a copy of the archived steps that it shared.
    """
    statements: list[Statement] = []
    for branch in branches:
        statements += _build_copy_statements(branch.number, current_branch.fork_step, branch.fork_step)
    statements += _build_copy_statements(current_branch.number, current_branch.fork_step, current_branch.step)
    return statements + build_truncate_statements(current_branch.fork_step)


def add_branch(branches: list[HistoryBranch], current_branch: HistoryBranch) -> tuple[HistoryBranch, ...]:
    """Return the branches that exist once `current_branch` is archived."""
    rebased_branches = tuple(
        replace(branch, fork_step=min(branch.fork_step, current_branch.fork_step)) for branch in branches
    )
    return (
        (*rebased_branches, current_branch)
        if current_branch.step > current_branch.fork_step
        else rebased_branches
    )


def build_restore_statements(branch: HistoryBranch) -> list[Statement]:
    """Return statements that restore `branch`. The current history must end at its `fork_step`."""
    statements: list[Statement] = []
    for table, columns in _COLUMNS.items():
        insert_sql = (
            f"INSERT INTO {table} ({columns}) SELECT {columns} FROM shelved_{table}"
            " WHERE future = ? ORDER BY step, rowid"
        )
        delete_sql = f"DELETE FROM shelved_{table} WHERE future = ?"
        statements += [(insert_sql, (branch.number,)), (delete_sql, (branch.number,))]
    return statements


def build_discard_statements() -> list[Statement]:
    """Return statements that delete every archived branch."""
    return [(f"DROP TABLE IF EXISTS shelved_{table}", ()) for table in _COLUMNS]
