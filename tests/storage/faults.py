"""What happens to campaign files: full disks, permissions, and other programs that replace them."""

import shutil
from contextlib import contextmanager

from game import catalog
from game.engine.events import REFEREE
from game.match.match import Match
from game.storage import database


def _patch_write_connections(monkeypatch, faulty_path, inject_fault):
    connect_database = database.connect_database

    @contextmanager
    def connect_with_fault(path, *arguments):
        with connect_database(path, *arguments) as db:
            if path == faulty_path:
                inject_fault(db)
            yield db

    monkeypatch.setattr(database, "connect_database", connect_with_fault)


def make_read_only(monkeypatch, path):
    """File modes do not apply to root, so SQLite is told instead."""
    _patch_write_connections(monkeypatch, path, lambda db: db.execute("PRAGMA query_only = ON"))


def fill_disk(monkeypatch, path):
    def limit_size(db):
        db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0]}")
        db.execute(
            "CREATE TEMP TRIGGER bulk AFTER INSERT ON journal BEGIN "
            "INSERT INTO parts VALUES ('', zeroblob(99999)); END"
        )

    _patch_write_connections(monkeypatch, path, limit_size)


def open_match(path):
    return Match.open(path, catalog.load_ruleset)


def open_copy(match, path):
    return open_match(shutil.copy(match.file.path, path))


def replace_by_overwrite(source_path, target_path):
    shutil.copyfile(source_path, target_path)


def replace_by_rename(source_path, target_path):
    shutil.copyfile(source_path, target_path.with_suffix(".part")).replace(target_path)


def read_match_contents(match):
    """Return the state, the log, each phase's state and the futures."""
    phase_views = [match.get_snapshot(REFEREE, step).view for step in match.file.list_phase_steps()]
    return match.get_view(REFEREE), match.get_events(REFEREE, 99_999), phase_views, match.file.head.branches
