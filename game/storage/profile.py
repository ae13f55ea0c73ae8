"""The user's data directory: settings, campaigns, backups and the error log."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs

from game.storage.backups import Backups
from game.storage.settings import SettingsFile

CAMPAIGN_SUFFIX = ".hexreach"


class Profile:
    """The user's data in `directory`, by default HEXREACH_HOME or the platform's data directory."""

    def __init__(self, directory: Path | None = None) -> None:
        self.directory = directory or Path(
            os.environ.get("HEXREACH_HOME") or platformdirs.user_data_dir("hexreach", False)
        )
        self.campaigns_directory = self.directory / "campaigns"
        self.backups = Backups(self.directory / "backups")
        # Overrides the path of the next new campaign, if `campaigns_directory` is not writable.
        self.next_campaign_path: Path | None = None
        self.log_file = self.directory / "errors.log"
        self._settings_file = SettingsFile(
            self.directory / "settings.json", self.directory / "settings.json.bak"
        )
        self.settings = self._settings_file.load_settings()

    def save_settings(self) -> None:
        """Write the changes in `settings` to disk. A failure is ignored."""
        self._settings_file.save_settings(self.settings)

    def add_recent_campaign(self, path: Path) -> None:
        """Make `path` the campaign that Continue opens."""
        self.settings.recent = list(dict.fromkeys([str(path.resolve()), *self.settings.recent]))
        self._settings_file.save_settings(self.settings, promoted_path=self.settings.recent[0])

    def list_campaigns(self) -> list[Path]:
        """Return the recently opened campaigns, then the rest of `campaigns_directory`, newest first."""
        stored_paths = sorted(
            self.campaigns_directory.glob(f"*{CAMPAIGN_SUFFIX}"), key=lambda path: -path.lstat().st_mtime
        )
        paths = [*map(Path, self.settings.recent), *(path.resolve() for path in stored_paths)]
        return [path for path in dict.fromkeys(paths) if path.is_file()]

    def allocate_campaign_path(self, title: str) -> Path:
        """Return and clear `next_campaign_path` if it is set, or else return an unused path for `title`."""
        override_path, self.next_campaign_path = self.next_campaign_path, None
        return override_path or find_unused_path(self.campaigns_directory, title[:40], CAMPAIGN_SUFFIX)


def find_unused_path(directory: Path, title: str, suffix: str) -> Path:
    """Return the first unused path like `directory/my-title-1<suffix>`. Try to create `directory`."""
    with suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
    stem = "-".join(re.findall(r"\w+", title.lower())) or "campaign"
    return next(path for number in count(1) if not (path := directory / f"{stem}-{number}{suffix}").exists())
