"""Restoring a campaign from a backup, and preserving both histories when two copies diverge."""

from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from game.engine.ruleset import Ruleset
from game.errors import UserError
from game.match.match import Match
from game.storage.backups import Backups, parse_commit_hash, read_verified_history
from game.storage.campaign_file import CampaignFile
from game.storage.history import Relation, compare_histories
from game.storage.profile import CAMPAIGN_SUFFIX


class ConflictingBackup(NamedTuple):
    """A backup with commits that an opened file lacks. `relation` is AHEAD or DIVERGED."""

    backup_path: Path
    relation: Relation


def find_valid_backup(
    backups: Backups, path: Path, load_ruleset: Callable[[str], Ruleset[Any, Any]]
) -> Path | None:
    """Return the newest backup of `path` that opens, preferring one from that file's own history."""
    backups.recover_logged_commits(path)
    last_backup = backups.find_last_backup(path)
    last_hash = parse_commit_hash(last_backup) if last_backup else None
    newest_path = None
    for backup_path in backups.list_by_path(path):
        with suppress(UserError), closing(Match.open(backup_path, load_ruleset)) as match:
            match.file.read_art()
            if last_hash is None or last_hash in match.file.history:
                return backup_path
            newest_path = newest_path or backup_path
    return newest_path


def find_conflicting_backup(backups: Backups, file: CampaignFile) -> ConflictingBackup | None:
    """Return the campaign's latest local backup if it has commits that `file` lacks."""
    backups.recover_logged_commits(file.path)
    candidates = backups.list_by_id(file.history[0])
    last_backup = backups.find_last_backup(file.path)
    if last_backup and candidates and last_backup.parent == candidates[0].parent:
        candidates.insert(0, last_backup)
    for backup_path in candidates:
        if parse_commit_hash(backup_path) in file.history:
            return None
        if history := read_verified_history(backup_path):
            relation = compare_histories(history, file.history)
            return (
                ConflictingBackup(backup_path, relation)
                if relation in (Relation.AHEAD, Relation.DIVERGED)
                else None
            )
    return None


def list_possible_copies(backups: Backups, file: CampaignFile) -> list[Path]:
    """Return the campaign's backups and its sibling files, one of which may be a renamed copy."""
    return [*backups.list_by_id(file.history[0]), *file.path.parent.glob(f"*{CAMPAIGN_SUFFIX}")]


def choose_sibling_path(path: Path, label: str) -> Path:
    """Return an unused path beside `path`, such as `war (label 1).hexreach`."""
    candidates = (path.with_name(f"{path.stem} ({label} {number}){CAMPAIGN_SUFFIX}") for number in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())


def replace_losslessly(path: Path, file: CampaignFile) -> Path | None:
    """Write the game in `file` to `path`. If that held anything else, return the path it was renamed to."""
    history = read_verified_history(path)
    displaced_path = None
    if history and compare_histories(history, file.history) not in (Relation.SAME, Relation.BEHIND):
        displaced_path = choose_sibling_path(path, "other line")
    elif not history and path.exists():
        displaced_path = choose_sibling_path(path, "unreadable")
    file.copy_over(path, displaced_path)
    return displaced_path
