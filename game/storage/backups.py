"""Rolling copies of each campaign that is played, in the user's profile.

`ID/SEQUENCE-HASH.hexreach` is a copy of campaign ID that holds commit HASH. `STEM-KEY.txt` names the last
backup of one path, for a file that no longer holds its id, and `STEM-KEY.log` has the commits since that
backup. Release 0.1.0 kept copies in `STEM-KEY/`.
"""

import re
from contextlib import suppress
from hashlib import blake2b
from os import fsencode
from pathlib import Path

from game.errors import UserError
from game.files import write_bytes
from game.storage import schema
from game.storage.commit_file import append_commit, read_commits
from game.storage.database import create_database
from game.storage.history import History
from game.storage.rebuild import Commit
from game.storage.synced_file import SyncedFile

MAX_BACKUP_COUNT = 10
BACKUP_INTERVAL_SECONDS = 300
_BACKUP_NAME_PATTERN = re.compile(r"([0-9]+)(-(?:[0-9a-f]{2})+)?\.hexreach")


def parse_commit_hash(backup_path: Path) -> bytes:
    """Return the commit hash in the name of `backup_path`, or b"" if the name has none."""
    return bytes.fromhex(backup_path.stem.partition("-")[2])


def _parse_sequence_number(backup_path: Path) -> int:
    return int(backup_path.stem.partition("-")[0])


def _list_directory(directory: Path) -> list[Path]:
    paths = (path for path in directory.glob("*") if _BACKUP_NAME_PATTERN.fullmatch(path.name))
    return sorted(paths, key=_parse_sequence_number, reverse=True)


def _build_next_path(directory: Path, commit_hash: bytes) -> Path:
    backups = _list_directory(directory)
    sequence_number = _parse_sequence_number(backups[0]) + 1 if backups else 1
    return directory / f"{sequence_number:06}-{commit_hash.hex()}.hexreach"


def read_verified_history(path: Path) -> History:
    """Return the history of the campaign at `path`, or an empty one if the file is damaged or missing."""
    with suppress(UserError), schema.open_for_reading(path) as db:
        schema.verify_contents(db)
        return schema.read_history(db)
    return ()


class Backups:
    """The backups in `directory`. Every list is newest first."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def list_by_id(self, campaign_id: bytes) -> list[Path]:
        """Return the backups of the campaign `campaign_id`."""
        return _list_directory(self._directory / campaign_id.hex())

    def list_all(self) -> list[list[Path]]:
        """Return the backups of each campaign."""
        campaigns = filter(None, map(_list_directory, self._directory.glob("*/")))
        return sorted(campaigns, key=lambda paths: paths[0].lstat().st_mtime, reverse=True)

    def list_by_path(self, path: Path) -> list[Path]:
        """Return the backups of whichever campaign is at `path`, or was before it was damaged or removed."""
        last_backup = self.find_last_backup(path)
        if campaign_id := schema.read_campaign_id(path):
            backups = self.list_by_id(campaign_id)
        else:
            backups = _list_directory(last_backup.parent) if last_backup else []
        return backups or _list_directory(self._directory / self._build_path_key(path))

    def find_last_backup(self, path: Path) -> Path | None:
        """Return the latest backup that was made of `path`. It may have been rotated out since."""
        with suppress(OSError, ValueError):
            directory_name, name = self._get_index_path(path).read_text(encoding="ascii").split()
            if _BACKUP_NAME_PATTERN.fullmatch(name):
                return self._directory / directory_name / name
        return None

    def _build_path_key(self, path: Path) -> str:
        return f"{path.stem[:40]}-{blake2b(fsencode(path.resolve()), digest_size=4).hexdigest()}"

    def _get_index_path(self, path: Path) -> Path:
        return self._directory / f"{self._build_path_key(path)}.txt"

    def _get_log_path(self, path: Path) -> Path:
        return self._directory / f"{self._build_path_key(path)}.log"

    def _set_last_backup(self, path: Path, backup_path: Path) -> None:
        if self.find_last_backup(path) != backup_path:
            write_bytes(self._get_index_path(path), f"{backup_path.parent.name} {backup_path.name}".encode())
        self._get_log_path(path).unlink(missing_ok=True)

    def log_commit(self, path: Path, commit: Commit) -> None:
        """Keep a commit to the campaign at `path` until the next backup, which reports any failure."""
        with suppress(OSError):
            append_commit(self._get_log_path(path), commit)

    def recover_logged_commits(self, path: Path) -> None:
        """If a crash left commits to `path` that no backup has, write a backup that has them."""
        last_backup = self.find_last_backup(path)
        commits = (
            read_commits(self._get_log_path(path), parse_commit_hash(last_backup)) if last_backup else []
        )
        if not last_backup or not commits:
            return
        backup_path = _build_next_path(last_backup.parent, commits[-1].head.commit_hash)
        with suppress(UserError, OSError):
            with create_database(backup_path) as db:
                with schema.open_for_reading(last_backup) as source:
                    source.backup(db)
                db.execute("BEGIN")
                schema.migrate_schema(db)
                for commit in commits:
                    commit.apply_to(db)
                db.execute("COMMIT")
            self._set_last_backup(path, backup_path)

    def save_backup(self, file: SyncedFile, is_accepted: bool = True) -> None:
        """Back up `file`, unless a valid backup of its last commit exists. Raise UserError on failure.

        Unless `is_accepted`, the backup does not count as the game last played at that path.
        """
        directory = self._directory / file.history[0].hex()
        try:
            directory.mkdir(parents=True, exist_ok=True)
            backup_path = self._find_or_write_backup(file, directory)
            if is_accepted:
                self._set_last_backup(file.path, backup_path)
            # Rotate only backups from this file's history; a diverged copy rotates its own.
            own_hashes = set(file.history)
            own_backups = [
                path for path in _list_directory(directory) if parse_commit_hash(path) in own_hashes
            ]
            for path in own_backups[MAX_BACKUP_COUNT:]:
                if path != backup_path:
                    path.unlink(missing_ok=True)
        except OSError as error:
            raise UserError(f"{self._directory} cannot be written: {error.strerror}.") from error

    def _find_or_write_backup(self, file: SyncedFile, directory: Path) -> Path:
        for path in _list_directory(directory):
            if parse_commit_hash(path) == file.history[-1] and read_verified_history(path):
                return path
        path = _build_next_path(directory, file.history[-1])
        file.copy_to(path)
        return path
