"""A campaign file survives SIGKILL, and opening it has no side effects. HEXREACH_SOAK sets the kill count."""

import os
import shutil
import signal
import sqlite3
import sys
import time
from contextlib import closing
from random import Random

import pytest

from game import catalog
from game.engine.events import PUBLIC, REFEREE
from game.errors import CorruptFileError
from game.maps.art import EMPTY_MAP
from game.maps.generator import compute_default_map_size, generate_map
from game.match.match import Match
from game.match.seats import find_pending_computer
from tests.desktop.corridor import create_match

MAPS_BY_JUMP_RANGE = {}


def get_cached_map(rules):
    jump_range = rules.get_jump_range(rules.options_type())
    if jump_range not in MAPS_BY_JUMP_RANGE:
        MAPS_BY_JUMP_RANGE[jump_range] = (
            generate_map(*compute_default_map_size(2, jump_range), 2, 1, jump_range)
            if jump_range
            else EMPTY_MAP
        )
    return MAPS_BY_JUMP_RANGE[jump_range]


def play_and_report_steps(path, rules, seed, write_fd):
    """Play a computer-only match, writing each committed step number to the descriptor `write_fd`."""
    match = Match.create(
        path, rules, get_cached_map(rules), ["A", "B"], rules.options_type(), "War", seed, ["easy"] * 2
    )
    while True:
        os.write(write_fd, b"%d\n" % match.file.head.step)
        if match.status.is_over:
            return
        match.commit_command(match.prepare_ai_command(find_pending_computer(match.status) or PUBLIC)())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks the player")
@pytest.mark.parametrize("seed", range(int(os.environ.get("HEXREACH_SOAK", 15))))
def test_after_a_kill_at_a_random_time_the_file_holds_every_reported_step(tmp_path, seed):
    rules = catalog.load_ruleset(catalog.RULESET_NAMES[seed % len(catalog.RULESET_NAMES)])
    path = tmp_path / "war"
    rng = Random(seed)
    get_cached_map(rules)  # Fill the cache before the fork.
    read_fd, write_fd = os.pipe()
    if not (child_pid := os.fork()):
        try:
            play_and_report_steps(path, rules, seed, write_fd)
        finally:
            os._exit(0)
    os.close(write_fd)
    # The cube favors short delays, so many kills occur while the file is being created.
    time.sleep(0.25 * rng.random() ** 3)
    os.kill(child_pid, signal.SIGKILL)
    os.waitpid(child_pid, 0)
    with os.fdopen(read_fd) as pipe:
        reported_steps = [*map(int, pipe)]
    assert path.exists() or not reported_steps
    if path.exists():
        with closing(Match.open(path, catalog.load_ruleset)) as match:
            assert match.file.head.step - max(reported_steps, default=0) in (0, 1)
            assert match.get_view(REFEREE)
            if not match.status.is_over:
                match.commit_command(
                    match.prepare_ai_command(find_pending_computer(match.status) or PUBLIC)()
                )


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TRIGGER wipe AFTER INSERT ON journal BEGIN DELETE FROM events; END",
        "CREATE VIEW endless AS SELECT 1",
    ],
)
def test_a_file_with_a_trigger_or_view_is_rejected(tmp_path, statement):
    path = create_match(tmp_path).file.path
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)
    with pytest.raises(CorruptFileError, match="not a Hexreach campaign"):
        Match.open(path, catalog.load_ruleset)


def test_a_copy_opens_without_its_map_file_and_reads_no_other_file(tmp_path):
    (original_directory := tmp_path / "made").mkdir()
    match = create_match(original_directory)
    view = match.get_view(REFEREE)
    art = match.file.read_art()
    copy_path = shutil.copy(match.file.path, tmp_path / "copy")
    match.close()
    shutil.rmtree(original_directory)
    audit_events = []
    is_recording = True

    def record_audit_event(event, _):
        if is_recording and event in ("open", "exec", "pickle.find_class"):
            audit_events.append(event)

    sys.addaudithook(record_audit_event)
    copied_match = Match.open(copy_path, catalog.load_ruleset)
    actual = copied_match.get_view(REFEREE), copied_match.file.read_art()
    is_recording = False  # An audit hook cannot be removed.
    assert actual == (view, art)
    assert not audit_events
