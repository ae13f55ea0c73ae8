"""Reading a player's message, and splitting it into the lines that hold orders."""

import re
from pathlib import Path

from game.campaign.quoting import is_quoted, mark_quoted_blocks
from game.errors import UserError, require
from game.files import BinaryDataError, DecodedText, decode_text, read_bytes

MAX_LINE_COUNT = 500
_MAX_MESSAGE_BYTES = 1 << 20
_NONPRINTING_PATTERN = re.compile("[\x00-\x1f\x7f\u200b\ufeff]")
# Bullets, list numbers, courtesies and final punctuation around an order.
_DECORATION_PATTERN = re.compile(
    r"^(?:(?:[–-]+>|[*•–-]+)\s*|\d+[.)]\s+)+|^please\s+|(?:,?\s+(?:please|thanks))?[.,!]*$", re.IGNORECASE
)


def split_order_lines(message: str) -> list[str]:
    """Split `message` at line ends and semicolons. Quoted lines stay whole, with a quote marker."""
    lines = [
        text
        for line in mark_quoted_blocks([*filter(None, map(_normalize_line, message.splitlines()))])
        for part in ([line] if is_quoted(line) else line.split(";"))
        if (text := part.strip())
    ]
    require(len(lines) <= MAX_LINE_COUNT, f"That is {len(lines):,} lines; the limit is {MAX_LINE_COUNT}.")
    return lines


def _normalize_line(line: str) -> str:
    return " ".join(_NONPRINTING_PATTERN.sub(" ", line).split())


def read_message_file(path: Path, encoding: str | None = None) -> DecodedText:
    """Read and decode the orders at `path`. Raise UserError if it is missing, too large or not text."""
    require(path.is_file(), f"{path.name} is not a file.")
    require(
        path.stat().st_size <= _MAX_MESSAGE_BYTES,
        f"{path.name} is too long for a message of {MAX_LINE_COUNT} lines.",
    )
    try:
        return decode_text(read_bytes(path), encoding)
    except BinaryDataError as error:
        raise UserError(f"{path.name} is not plain text. Open it, and paste its text instead.") from error


def strip_decoration(line: str) -> str:
    """Return the order in `line` without bullets or courtesies; empty if the line is quoted."""
    return "" if is_quoted(line) else _DECORATION_PATTERN.sub("", line.strip()).strip()
