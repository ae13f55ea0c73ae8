"""Recognizing the part of a message that quotes an earlier one, and so holds no orders."""

import re
from collections.abc import Iterator, Sequence

# A quote marker, possibly after a bullet or a list number. The arrow -> is a bullet.
_QUOTE_MARKER = re.compile(r"(?:[*•]\s*|[–-]+\s+|\d+[.)]\s*)*(?:[>＞|│]|&gt;)")
_ATTRIBUTION = re.compile(
    r"\b(?:wrote|writes|said|schrieb\b.*|a écrit|escribió|schreef\b.*) ?:$", re.IGNORECASE
)
# Mail programs put one of these above an earlier message that has no quote markers.
_REPLY_HEADER = re.compile(r"-{2,} ?(?:original|forwarded) message ?-{2,}|on .{1,200} wrote:", re.IGNORECASE)
_FORUM_TAG = re.compile(r"\[(/?)quote\b", re.IGNORECASE)


def is_quoted(line: str) -> bool:
    """Return whether `line` has a quote marker, or introduces a quotation."""
    text = line.strip()
    return bool(_QUOTE_MARKER.match(text[:40]) or _ATTRIBUTION.search(text[-200:]))


def mark_quoted_blocks(lines: Sequence[str]) -> Iterator[str]:
    """Prefix a quote marker to each line of a quoted block that lacks one. `lines` are not blank."""
    # In a chat, >>> quotes the rest of the message; in mail it is a third level of quoting.
    has_one_marker = sum(line.startswith(">") for line in lines) == 1
    is_rest_quoted, forum_depth = False, 0
    for line, next_line in zip(lines, [*lines[1:], ""], strict=False):
        is_rest_quoted = (
            is_rest_quoted
            or (has_one_marker and line.startswith(">>> "))
            or _starts_unmarked_reply(line, next_line)
        )
        tags = [] if _QUOTE_MARKER.match(line[:40]) else _FORUM_TAG.findall(line)
        is_in_block = is_rest_quoted or forum_depth > 0 or bool(tags)
        forum_depth = max(0, forum_depth + tags.count("") - tags.count("/"))
        yield f"> {line}" if is_in_block and not line.startswith(">") else line


def _starts_unmarked_reply(line: str, next_line: str) -> bool:
    if _REPLY_HEADER.fullmatch(line):
        return not _QUOTE_MARKER.match(next_line[:40])
    return line.startswith("From: ") and next_line.startswith(("Sent: ", "Date: "))
