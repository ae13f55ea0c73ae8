"""Saving, undo, and rejection of invalid campaign files."""

import shutil
import sqlite3
import sys
from random import Random

import pytest

from game import catalog
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.ruleset import MatchStatus
from game.errors import UserError
from game.match.match import Match
from game.match.seats import choose_next_viewer
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.setup import SellAll, SetStartingShips
from tests.desktop.corridor import advance_to_phase, create_match, finish_phase, send_fleet
from tests.storage.faults import make_read_only

FIRST_VIEWER, SECOND_VIEWER = Viewer((0,)), Viewer((1,))


def reopen_match(match):
    return Match.open(match.file.path, catalog.load_ruleset)


def test_a_command_is_on_disk_at_once_and_undo_survives_a_restart(tmp_path):
    match = create_match(tmp_path)
    expected = match.get_view(FIRST_VIEWER)
    match.submit_command(FIRST_VIEWER, SellAll())
    reopened_match = reopen_match(match)
    assert reopened_match.get_view(FIRST_VIEWER).own_empire.treasury == 2000
    reopened_match.undo_command(FIRST_VIEWER)
    assert reopen_match(reopened_match).get_view(FIRST_VIEWER) == expected


def test_a_campaign_is_one_file_that_needs_no_map(tmp_path):
    (tmp_path / "here").mkdir()
    match = advance_to_phase(create_match(tmp_path / "here"), 3, "movement")
    # Characters that are special in a URI. Windows forbids "?" in a file name.
    file_name = "what 100% #1.hexreach" if sys.platform == "win32" else "what? 100% #1.hexreach"
    copy_path = shutil.copy(match.file.path, tmp_path / file_name)
    expected_view = match.get_view(REFEREE)
    match.close()  # Windows cannot delete an open file
    shutil.rmtree(tmp_path / "here")
    copied_match = Match.open(copy_path, catalog.load_ruleset)
    assert copied_match.get_view(REFEREE) == expected_view
    assert copied_match.file.read_art().images


def test_undo_reverts_the_log_and_stops_when_the_seat_finishes(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    expected_events = match.get_events(FIRST_VIEWER, 99)
    send_fleet(match, 0, "Bright")
    with pytest.raises(UserError, match="Nothing to undo"):
        match.undo_command(SECOND_VIEWER)
    match.undo_command(FIRST_VIEWER)
    assert match.get_events(FIRST_VIEWER, 99) == expected_events
    send_fleet(match, 0, "Bright")
    match.submit_command(FIRST_VIEWER, Finish())
    with pytest.raises(UserError, match="Nothing to undo"):
        match.undo_command(FIRST_VIEWER)


def test_a_rejected_command_changes_nothing(tmp_path):
    match = create_match(tmp_path)
    expected = match.file.path.read_bytes(), match.get_view(FIRST_VIEWER)
    with pytest.raises(UserError, match="treasury holds"):
        match.submit_command(FIRST_VIEWER, SetStartingShips(1, 500))
    assert (match.file.path.read_bytes(), match.get_view(FIRST_VIEWER)) == expected


def test_events_are_visible_only_to_their_audience(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    send_fleet(match, 0, "Bright")
    finish_phase(match)
    assert [event.text.split(":")[0] for event in match.get_recent_events(FIRST_VIEWER)] == [
        "First Fleet surveys Bright",
        "Terran Union claims Bright.",
    ]
    for viewer in (SECOND_VIEWER, PUBLIC, Viewer((0, 1))):
        assert [event.text for event in match.get_events(viewer, 99) if "Bright" in event.text] == [
            "Terran Union claims Bright."
        ]


def test_a_second_window_on_the_file_cannot_overwrite_the_first(tmp_path):
    match = create_match(tmp_path)
    second_match = reopen_match(match)
    match.submit_command(FIRST_VIEWER, SellAll())
    with pytest.raises(UserError, match="changed by another program"):
        second_match.submit_command(SECOND_VIEWER, SellAll())
    assert reopen_match(match).get_view(FIRST_VIEWER).own_empire.treasury == 2000


def test_a_command_that_cannot_be_saved_is_not_applied(tmp_path, monkeypatch):
    match = create_match(tmp_path)
    make_read_only(monkeypatch, match.file.path)
    with pytest.raises(UserError, match="could not be saved"):
        match.submit_command(FIRST_VIEWER, SellAll())
    assert match.get_view(FIRST_VIEWER).own_empire.fleets


def set_newer_format_version(path):
    with sqlite3.connect(path) as connection:
        connection.execute("PRAGMA user_version = 99")


def replace_with_unrelated_database(path):
    path.unlink()
    with sqlite3.connect(path) as connection:
        connection.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("corrupt_file", "expected_message"),
    [
        (set_newer_format_version, "newer Hexreach"),
        (replace_with_unrelated_database, "not a Hexreach campaign"),
        (lambda path: path.write_text("Dear diary," * 40), "not a Hexreach campaign"),
        (lambda path: path.write_bytes(b""), "not a Hexreach campaign"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
    ],
)
def test_an_invalid_file_is_rejected_and_left_unchanged(tmp_path, corrupt_file, expected_message):
    match = create_match(tmp_path)
    match.close()
    corrupt_file(match.file.path)
    original_bytes = match.file.path.read_bytes()
    with pytest.raises(UserError, match=expected_message):
        reopen_match(match)
    assert match.file.path.read_bytes() == original_bytes


def test_corruption_of_any_page_is_rejected_or_harmless(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 6, "movement")
    original_bytes = match.file.path.read_bytes()
    view = match.get_view(REFEREE)
    art = match.file.read_art()
    match.close()
    rng = Random(1)
    rejected_count = 0
    for page_offset in range(0, len(original_bytes), 4096):
        offset = page_offset + rng.choice((0, 8, 4000, rng.randrange(4000)))
        match.file.path.write_bytes(
            original_bytes[:offset] + rng.randbytes(24) + original_bytes[offset + 24 :]
        )
        try:
            reopened_match = reopen_match(match)
            assert (reopened_match.get_view(REFEREE), reopened_match.file.read_art()) == (view, art)
            reopened_match.get_events(REFEREE, 99)
        except UserError:
            rejected_count += 1
    assert rejected_count


@pytest.mark.parametrize(
    ("current_seat", "pending_seats", "expected"), [(1, [0, 1, 2], 1), (1, [0, 2], 2), (2, [0, 1], 0)]
)
def test_the_next_viewer_is_the_next_pending_seat_in_cyclic_order(current_seat, pending_seats, expected):
    status = MatchStatus(1, "movement", 4, tuple((seat,) for seat in pending_seats))
    assert choose_next_viewer(status, Viewer((current_seat,))) == Viewer((expected,))
