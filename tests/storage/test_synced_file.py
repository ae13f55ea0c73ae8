"""Copies of a campaign are recognized, and an open campaign outlives its file."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import PurePosixPath, PureWindowsPath
from random import Random

import pytest

from game.engine.events import REFEREE, Viewer
from game.errors import FileChangedError, UserError
from game.match.recovery import list_possible_copies
from game.rulesets.derek.setup import SellAll
from game.storage import database, rebuild
from game.storage.backups import MAX_BACKUP_COUNT, Backups
from game.storage.history import Relation, compare_histories
from tests.desktop.corridor import advance_to_phase, create_match, finish_phase, send_fleet
from tests.rulesets.derek.self_play import choose_random_command
from tests.storage.faults import (
    open_copy,
    open_match,
    read_match_contents,
    replace_by_overwrite,
    replace_by_rename,
)


def enable_backups(match, tmp_path):
    backups = Backups(tmp_path / "backups")
    match.file.find_copies = lambda: list_possible_copies(backups, match.file)
    return backups


def play_randomly(match, rng, action_count):
    """Give orders, with some undos, rewinds and restores."""
    for _ in range(action_count):
        chance, head = rng.random(), match.file.head
        if chance < 0.05 and (earlier_steps := match.file.list_phase_steps()[:-1]):
            match.rewind_to_step(rng.choice(earlier_steps))
        elif chance < 0.08 and head.branches:
            match.restore_branch(rng.choice(head.branches))
        elif not match.status.is_over:
            viewer, command = choose_random_command(rng, match.get_view, match.status, finish_probability=0.6)
            match.submit_command(viewer, command)
            if chance > 0.8:
                with suppress(UserError):
                    match.undo_command(viewer)


def test_copies_are_same_ahead_behind_diverged_or_unrelated(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    other = open_copy(match, tmp_path / "other")

    def compare():
        return compare_histories(open_match(other.file.path).file.history, match.file.history)

    assert compare() is Relation.SAME
    send_fleet(other, 0, "Bright")
    assert compare() is Relation.AHEAD
    send_fleet(match, 0, "Bright")
    assert compare() is Relation.SAME
    match.undo_command(Viewer((0,)))
    assert compare() is Relation.BEHIND
    send_fleet(other, 1, "Far")
    assert compare() is Relation.DIVERGED
    same_seed = create_match(tmp_path, "same seed")
    assert compare_histories(same_seed.file.history, match.file.history) is Relation.UNRELATED


@pytest.mark.parametrize("replace_file", [replace_by_overwrite, replace_by_rename])
def test_no_order_is_written_over_a_copy_with_as_many_orders(tmp_path, replace_file):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    other = open_copy(match, tmp_path / "other")
    send_fleet(match, 0, "Bright")
    send_fleet(other, 0, "Jade")
    replace_file(other.file.path, match.file.path)
    with pytest.raises(FileChangedError):
        send_fleet(match, 1, "Far")
    assert match.file.inspect_disk().relation is Relation.DIVERGED
    assert match.file.path.read_bytes() == other.file.path.read_bytes()


def test_a_file_that_comes_back_is_played_on(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 2, "movement")
    enable_backups(match, tmp_path)
    expected, moved_path = read_match_contents(match), match.file.path.rename(tmp_path / "away")
    assert match.file.inspect_disk().relation is Relation.MISSING
    assert match.get_events(REFEREE, 1)
    moved_path.rename(match.file.path)
    assert match.file.inspect_disk().relation is Relation.SAME
    assert read_match_contents(match) == expected
    finish_phase(match)
    assert open_match(match.file.path).status.turn == 3


DAMAGE = {
    "zero-filled": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "tail zero-filled": lambda path: path.write_bytes(
        path.read_bytes()[:12_288].ljust(path.stat().st_size, b"\0")
    ),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": lambda path: path.unlink(),
    "older": lambda path: replace_by_overwrite(path.with_name("older"), path),
}


@pytest.mark.parametrize(("seed", "damage"), list(enumerate(DAMAGE)))
def test_a_backup_and_the_commit_log_restore_the_whole_history(tmp_path, seed, damage):
    match, rng = create_match(tmp_path), Random(seed)
    backups = enable_backups(match, tmp_path)
    shutil.copy(match.file.path, tmp_path / "older")
    play_randomly(match, rng, 25)
    match = open_match(match.file.path)
    enable_backups(match, tmp_path)
    backups.save_backup(match.file)
    play_randomly(match, rng, 40)
    expected, history = read_match_contents(match), list(match.file.history)
    DAMAGE[damage](match.file.path)
    assert read_match_contents(match) == expected
    match.save_as(tmp_path / "saved")
    assert read_match_contents(open_match(tmp_path / "saved")) == expected
    assert match.file.history == history


@pytest.mark.parametrize("has_backup", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_the_state_survives_when_commits_are_missing(tmp_path, monkeypatch, seed, has_backup):
    monkeypatch.setattr(rebuild, "_MAX_LOG_BYTES", 0)
    match, rng = advance_to_phase(create_match(tmp_path), 2, "movement"), Random(seed)
    backups, first_event = enable_backups(match, tmp_path), match.get_events(REFEREE, 9999)[0]
    if has_backup:
        backups.save_backup(match.file)
    play_randomly(match, rng, 30)
    expected_view, history = match.get_view(REFEREE), list(match.file.history)
    DAMAGE["zero-filled"](match.file.path)
    match.save_as(tmp_path / "saved")
    saved = open_match(tmp_path / "saved")
    assert (saved.get_view(REFEREE), saved.file.history) == (expected_view, history)
    assert "is missing" in saved.get_events(REFEREE, 1)[0].text
    assert (first_event in saved.get_events(REFEREE, 9999)) == has_backup
    play_randomly(saved, rng, 30)
    assert read_match_contents(open_match(tmp_path / "saved")) == read_match_contents(saved)


def test_a_renamed_file_supplies_the_history_when_there_is_no_backup(tmp_path):
    match = open_match(advance_to_phase(create_match(tmp_path), 3, "movement").file.path)
    enable_backups(match, tmp_path)
    expected = read_match_contents(match)
    match.file.path.rename(tmp_path / "war (conflicted copy).hexreach")
    match.save_as(tmp_path / "saved")
    assert read_match_contents(match) == expected


def test_each_line_of_play_rotates_only_its_own_backups(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    other, backups = open_copy(match, tmp_path / "other"), enable_backups(match, tmp_path)
    send_fleet(other, 0, "Jade")
    backups.save_backup(other.file)
    for _ in range(MAX_BACKUP_COUNT + 3):
        finish_phase(match)
        backups.save_backup(match.file)
        backups.save_backup(match.file)
    *own_paths, other_path = backups.list_by_id(match.file.history[0])
    assert len(own_paths) == MAX_BACKUP_COUNT
    assert open_match(other_path).get_view(REFEREE) == other.get_view(REFEREE)


def test_a_commit_is_synced_with_its_directory(tmp_path):
    with create_match(tmp_path).file.open_for_writing() as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (3,)
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_locked_file_refuses_the_order_and_is_no_conflict(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_TIMEOUT_SECONDS", 0)
    match = create_match(tmp_path)
    with closing(sqlite3.connect(match.file.path)) as db:
        db.execute("BEGIN EXCLUSIVE")
        with pytest.raises(UserError, match="another program is using it"):
            match.submit_command(Viewer((0,)), SellAll())
    match.submit_command(Viewer((0,)), SellAll())
    assert not open_match(match.file.path).get_view(Viewer((0,))).own_empire.list_ships()


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (PureWindowsPath(r"\\nas\club\war.hexreach"), "file:////nas/club/war.hexreach"),
        (PureWindowsPath(r"C:\Club night\war#1.hexreach"), "file:///C:/Club%20night/war%231.hexreach"),
        (PurePosixPath("/club/é?100%.hexreach"), "file:///club/%C3%A9%3F100%25.hexreach"),
    ],
)
def test_a_uri_has_no_authority(path, expected):
    assert database.build_uri(path) == expected
