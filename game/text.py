"""English text formatting, and validation of the names that players type."""

import re
import unicodedata
from collections.abc import Iterable

from game import limits
from game.errors import require

_ZERO_WIDTH_PATTERN = re.compile("[\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")


def format_count(count: int, noun: str, plural: str = "") -> str:
    """Return text such as '1 ship' or '1,200 ships'. `plural` defaults to `noun` plus 's'."""
    noun_form = noun if count == 1 else plural or noun + "s"
    return f"{count:,} {noun_form}"


def format_list(names: Iterable[str], max_count: int = 6, conjunction: str = "and") -> str:
    """Join `names` as 'Sol, Vega and Rigel'. Beyond `max_count` items, the last item is 'N more'."""
    items = list(names)
    if len(items) > max_count:
        items[max_count - 1 :] = [f"{len(items) - max_count + 1:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def format_numbered_name(name: str, number: int) -> str:
    """Append `number` to `name`, as in 'Vega 2', truncating `name` to fit the name length limit."""
    suffix = f" {number}"
    return name[: limits.MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix


def normalize_whitespace(text: str) -> str:
    """Strip `text`, collapse its whitespace to single spaces, and remove zero-width characters."""
    return " ".join((text if text.isascii() else _ZERO_WIDTH_PATTERN.sub("", text)).split())


def normalize_name(text: str, noun: str) -> str:
    """Return `text` as an NFC-normalized name. If it is invalid, raise a UserError that names `noun`."""
    name = unicodedata.normalize("NFC", normalize_whitespace(text))
    require(name, f"The {noun} needs a name.")
    require(
        len(name) <= limits.MAX_NAME_LENGTH,
        f"The {noun}'s name has {len(name):,} characters; the limit is {limits.MAX_NAME_LENGTH}.",
    )
    require(
        all(unicodedata.category(character) not in ("Cc", "Cs") for character in name),
        f"The {noun}'s name holds a character that cannot be shown.",
    )
    return name


def capitalize_first(text: str) -> str:
    """Uppercase the first character of `text`. Unlike `str.capitalize`, leave the rest unchanged."""
    return text[:1].upper() + text[1:]
