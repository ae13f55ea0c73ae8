"""Writes printouts to a directory that the user's browser can read."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from game.errors import UserError
from game.files import write_bytes
from game.storage.profile import Profile, find_unused_path


def _is_hidden_in_home(directory: Path) -> bool:
    home_directory = Path.home()
    return directory.is_relative_to(home_directory) and any(
        part.startswith(".") for part in directory.relative_to(home_directory).parts
    )


def _write_new_file(directory: Path, title: str, suffix: str, content: bytes) -> Path:
    path = find_unused_path(directory, title, suffix).absolute()
    write_bytes(path, content)
    return path


def write_printout(profile: Profile, title: str, suffix: str, content: bytes) -> Path:
    """Write `content` to a new file named after `title`, and return its absolute path.

    A sandboxed browser, such as Ubuntu's Firefox, cannot read hidden directories in the home directory.
    If the profile is in one and HEXREACH_HOME is not set, the documents directory is tried first.
    """
    if not os.environ.get("HEXREACH_HOME") and _is_hidden_in_home(profile.directory):
        with suppress(UserError):
            return _write_new_file(platformdirs.user_documents_path() / "Hexreach", title, suffix, content)
    return _write_new_file(profile.directory / "printouts", title, suffix, content)
