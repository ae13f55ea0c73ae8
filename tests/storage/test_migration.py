"""Format 1 files are read as they are, and migrated whole by their first write."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from game.engine.events import REFEREE, Viewer
from game.storage.backups import Backups
from game.storage.history import Relation, compare_histories
from game.storage.schema import FORMAT_VERSION, read_campaign_id
from tests.desktop.corridor import finish_phase
from tests.storage.faults import open_match, read_match_contents

FROZEN = Path(__file__).parents[1] / "match" / "frozen"


def copy_frozen(name, path):
    return shutil.copy(FROZEN / f"{name}.hexreach", path)


def read_tables(path):
    with closing(sqlite3.connect(path)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        tables = {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}
    tables["parts"] = [row for row in tables["parts"] if row[0] != "head"]
    return tables


@pytest.mark.parametrize("name", sorted(path.stem for path in FROZEN.glob("*-1*.hexreach")))
def test_reading_changes_no_byte_and_migrating_changes_no_row(tmp_path, name):
    path = copy_frozen(name, tmp_path / "old")
    old_body, old_tables, match = path.read_bytes(), read_tables(path), open_match(path)
    expected = read_match_contents(match)
    assert path.read_bytes() == old_body
    match.file.write_drafts({"form": b"[]"})
    migrated = open_match(path)
    assert migrated.file.format_version == FORMAT_VERSION
    assert migrated.file.history == match.file.history
    assert read_match_contents(migrated) == expected
    assert {name: rows for name, rows in read_tables(path).items() if name in old_tables} == old_tables


def test_undo_and_a_shelved_future_work_across_the_migration(tmp_path):
    match = open_match(copy_frozen("derek-1-rewound", tmp_path / "old"))
    assert match.get_view(Viewer((0,))).own_empire.fleets[0].route
    match.undo_command(Viewer((0,)))
    assert not match.get_view(Viewer((0,))).own_empire.fleets[0].route
    match.restore_branch(match.file.head.branches[0])
    assert open_match(match.file.path).status.stage == (4, "movement")


def test_copies_migrated_apart_are_still_related(tmp_path):
    early, late = (
        open_match(copy_frozen(f"derek-1-{name}", tmp_path / name)) for name in ("early", "rewound")
    )
    late.post_news("Migrated")
    assert compare_histories(early.file.history, late.file.history) is Relation.BEHIND
    finish_phase(early)
    assert compare_histories(early.file.history, late.file.history) is Relation.DIVERGED
    unrelated = open_match(copy_frozen("derek-1", tmp_path / "unrelated"))
    assert compare_histories(unrelated.file.history, late.file.history) is Relation.UNRELATED


def test_a_format_1_backup_and_the_commit_log_rebuild_a_migrated_file(tmp_path):
    match = open_match(copy_frozen("derek-1-rewound", tmp_path / "old"))
    match.file.find_copies = lambda: [FROZEN / "derek-1-rewound.hexreach"]
    finish_phase(match)
    expected = read_match_contents(match)
    match.file.path.unlink()
    match.save_as(tmp_path / "saved")
    assert read_match_contents(match) == expected


def test_a_truncated_format_1_file_still_gives_its_id(tmp_path):
    path = copy_frozen("derek-1", tmp_path / "old")
    expected = open_match(path).file.history[0]
    path.write_bytes(path.read_bytes()[:-4096])
    assert read_campaign_id(path) == expected


def test_backups_made_by_the_first_release_are_found(tmp_path):
    backups, path = Backups(tmp_path / "backups"), tmp_path / "war.hexreach"
    directory = tmp_path / "backups" / backups._build_path_key(path)
    directory.mkdir(parents=True)
    backup_path = copy_frozen("derek-1", directory / "000007.hexreach")
    assert backups.list_by_path(path) == [backup_path]
    assert backups.list_all() == [[backup_path]]
    assert open_match(backup_path).get_view(REFEREE).turn == 6
