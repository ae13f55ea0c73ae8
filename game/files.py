"""Size-limited reading, text decoding and atomic writing of users' files."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

lazy from chardet import detect

from game import limits
from game.errors import UserError, require

# The encodings offered in the desktop application: codec name to label.
ENCODINGS = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1257": "Baltic (Windows-1257)",
    "mac-roman": "Western European (Mac Roman)",
    "cp850": "Western European (DOS 850)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "utf-8": "Unicode (UTF-8)",
}
_UNICODE_ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"
# Short files do not distinguish legacy code pages, so detection considers only this one.
_DEFAULT_CODE_PAGE = "cp1252"
_OS_LOCKS_OPEN_FILES = sys.platform == "win32"


class DecodingError(UserError):
    """The data is invalid in the detected or requested encoding; another encoding may succeed."""


class BinaryDataError(UserError):
    """The data is not text in any detectable encoding."""


class DecodedText(NamedTuple):
    """The result of `decode_text`: the text and the codec that decoded it."""

    text: str
    encoding: str
    # True if the data is neither Unicode nor ASCII and no encoding was requested.
    is_assumed: bool

    @property
    def warnings(self) -> list[str]:
        """One sentence that names the assumed encoding, or an empty list."""
        if not self.is_assumed:
            return []
        return [
            f"The file is not Unicode, so the encoding {get_encoding_label(self.encoding)} was assumed. "
            "If names look wrong, choose another encoding."
        ]


def get_encoding_label(encoding: str) -> str:
    """Return the display label of the codec `encoding`, or `encoding` itself if it has none."""
    return ENCODINGS.get(encoding, encoding)


def read_bytes(path: Path) -> bytes:
    """Return the contents of `path`. Raise UserError if it is missing, unreadable or too large."""
    try:
        require(path.is_file(), f"There is no file at {path}. Check the name.")
        require(
            path.stat().st_size <= limits.MAX_FILE_BYTES,
            f"{path.name} is over the limit of {limits.MAX_FILE_BYTES >> 20} MB. Split it, or trim it.",
        )
        return path.read_bytes()
    except OSError as error:
        raise _build_file_error(path, "read", error) from error


def decode_text(data: bytes, encoding: str | None = None) -> DecodedText:
    """Decode `data` strictly, as `encoding` or else as the detected encoding."""
    # DOS programs end a file with Ctrl+Z.
    data = data.removesuffix(b"\x1a")
    candidates = *_UNICODE_ENCODINGS, _DEFAULT_CODE_PAGE
    codec = (
        encoding
        or detect(data, include_encodings=candidates, max_bytes=len(data) + 1, compat_names=False)["encoding"]
    )
    if codec is None:
        raise BinaryDataError("The file is not plain text.")
    try:
        text = data.decode(codec).removeprefix("\ufeff")
    except UnicodeError as error:
        raise DecodingError(
            f"The file is not valid in the encoding {get_encoding_label(codec)}. "
            "Choose another encoding, or save it as UTF-8."
        ) from error
    return DecodedText(text, codec, not encoding and codec == _DEFAULT_CODE_PAGE and not text.isascii())


def write_bytes(path: Path, data: bytes) -> None:
    """Atomically create or replace `path` with `data`. Raise UserError on failure."""
    target_path = path.resolve()
    temporary_path = target_path.with_name(f".{target_path.name}.{os.getpid()}.draft")
    try:
        require(
            not target_path.exists() or target_path.stat().st_mode & 0o200,
            f"{path.name} is read-only. Choose another name.",
        )
        try:
            with temporary_path.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target_path.exists():
                shutil.copymode(target_path, temporary_path)
            temporary_path.replace(target_path)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise _build_file_error(path, "written", error) from error


def delete_file(path: Path) -> None:
    """Delete `path` if it exists. Raise UserError on failure."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise _build_file_error(path, "deleted", error) from error


def _build_file_error(path: Path, participle: str, error: OSError) -> UserError:
    if _OS_LOCKS_OPEN_FILES and isinstance(error, PermissionError) and path.is_file():
        return UserError(
            f"{path} cannot be {participle}: it is open in another program, such as Excel, "
            "or you lack permission. Close it there and try again."
        )
    return UserError(f"{path} cannot be {participle}: {str(error.strerror).rstrip('.')}.")
