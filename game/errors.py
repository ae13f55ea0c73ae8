"""Exceptions whose messages are shown to users."""

from collections.abc import Callable


class UserError(Exception):
    """An operation was rejected and changed nothing. The message is a sentence that names the cause."""


class PermissionDeniedError(UserError):
    """A command came from a viewer who may not give it. No rule was run."""


class CorruptFileError(UserError):
    """A campaign file cannot be read. One of its backups may still be valid."""


class SaveError(UserError):
    """A campaign file cannot be written. Saving to another path may succeed."""


class FileChangedError(SaveError):
    """A campaign file was written, replaced or removed by another program."""


class FileBusyError(UserError):
    """Another program holds a campaign file's lock."""


def require(condition: object, error_message: str) -> None:
    """Raise UserError with `error_message` if `condition` is falsy."""
    if not condition:
        raise UserError(error_message)


def capture_error_message(validate: Callable[[], object]) -> str:
    """Call `validate` and return the message of its UserError, or "" if it raises none."""
    try:
        validate()
    except UserError as error:
        return str(error)
    return ""
