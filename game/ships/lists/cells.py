"""Parsing and formatting of single spreadsheet cells, in the notations that users and programs write."""

import re
import unicodedata
from functools import lru_cache

from game.errors import UserError
from game.text import normalize_whitespace

_BLANKS = frozenset({"", "-", "--", "–", "—", "n/a", "na", "none", "nil", "null"})
# In the Wingdings font, ü is a tick and û is a cross.
_TRUE_TEXTS = frozenset(
    {"yes", "y", "true", "t", "1", "on", "oui", "o", "ja", "j", "si", "sí", "vrai", "wahr", *"✓✔✅☑√🗸🗹👍ü"}
)
_FALSE_TEXTS = _BLANKS | {"no", "n", "false", "f", "0", "off", "non", "nein", "faux", "falsch"}
_FALSE_TEXTS |= {*"✗✘❌❎✖✕🗙🗴🚫👎☐û"}
# Either a tick or a cross, depending on the rest of the column.
AMBIGUOUS_MARKS = frozenset("x×☒")
_UNIT = re.compile(r"^[x×] ?| ?(?:[x×]|pts?\.?|points?|npv|tmf|mass|box(?:es)?|ships?)$")
# A spreadsheet would parse these as a formula, a number or a date.
_NOT_TEXT = re.compile(r"[=+\-@＝＋－＠].*|(?=.*\d)[\d\s.,:/%$()eE+-]+|(?i:true|false)", re.S)
_TOTAL = re.compile(
    r"(?:(?:grand|sub|fleet|points?|overall) ?)?(?:totals?|sum|summe|gesamt|totaal|totale|totaux)"
    r"(?: (?:fleet|points?|pts|cost|mass|ships|value|general|\d+|all|rows))*"
)
_MONTH = r"(?:jan|feb|fév|mar|mär|apr|avr|ma[iy]|jun|jul|jui|aug|aoû|sep|o[ck]t|nov|d[eé][cz])[^\W\d]*\.?"
_DATE_OR_TIME = re.compile(
    rf"(?:\d\d?[-/. ]+)?{_MONTH}(?:[-/., ]+\d{{1,4}}){{1,2}}|\d\d?[-/. ]+{_MONTH}"
    r"|(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4})(?:[ t]\d\d?:.*)?"
    r"|(?=(?:.*/)?0\d)\d\d?/\d\d?(?:/\d\d?)?|\d\d?([-.])\d\d?\3\d\d|\d\d?:\d\d(?::\d\d)?",
    re.IGNORECASE,
)


def format_cell(cell: object) -> str:
    """Return `cell` as text with normalized whitespace, and without ".0" for an integral float."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return normalize_whitespace(str(cell))


def format_column_letters(column_index: int) -> str:
    """Return the spreadsheet name of a zero-based column: A, B, ..., AA."""
    quotient, remainder = divmod(column_index, 26)
    return (format_column_letters(quotient - 1) if quotient else "") + chr(ord("A") + remainder)


def format_excerpt(text: str) -> str:
    """Return `text` shortened and printable, for a message."""
    return "".join(filter(str.isprintable, text[:40])) + ("…" if len(text) > 40 else "")


def is_total_label(text: str) -> bool:
    """Return whether all of `text` is a label such as "Grand total". A leading apostrophe escapes it."""
    return not text.startswith("'") and bool(_TOTAL.fullmatch(normalize_text(text)))


def contains_total_label(text: str) -> bool:
    """Return whether any word of `text` is a total label. A leading apostrophe escapes it."""
    return not text.startswith("'") and any(map(_TOTAL.fullmatch, normalize_text(text).split()))


def _needs_escape(text: str) -> bool:
    unescaped = text.lstrip("'")
    return (
        bool(_NOT_TEXT.fullmatch(unescaped)) or contains_total_label(unescaped) or is_total_label(unescaped)
    )


def escape_text(text: str) -> str:
    """Prefix the apostrophe that keeps a cell as text, and a name from being parsed as a total."""
    return "'" + text if _needs_escape(text) else text


def unescape_text(text: str) -> str:
    """Return `text` without the apostrophe that `escape_text` would have added."""
    return text[1:] if text.startswith("'") and _needs_escape(text) else text


@lru_cache(maxsize=1024)
def normalize_text(text: str) -> str:
    """Return `text` case-folded, without accents, punctuation or anything in brackets."""
    decomposed = unicodedata.normalize("NFKD", re.sub(r"[(\[].*?[)\]]", " ", text[:200]))
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f.]", "", decomposed).casefold()))


def normalize_mark(text: str) -> str:
    """Return `text` case-folded, without trailing emoji variation selectors."""
    return text.casefold().rstrip("\ufe0e\ufe0f")


def is_blank(text: str) -> bool:
    """Return whether `text` is empty or a placeholder such as "-" or "n/a"."""
    return text.casefold() in _BLANKS


def is_date_or_time(text: str) -> bool:
    """Return whether `text` matches a common date or time format."""
    return bool(_DATE_OR_TIME.fullmatch(text[:60]))


def parse_boolean(text: str) -> bool | None:
    """Return the yes/no value of `text`, or None if it is in `AMBIGUOUS_MARKS` or is unrecognized."""
    mark = normalize_mark(text)
    if mark in _TRUE_TEXTS:
        return True
    return False if mark in _FALSE_TEXTS else None


def parse_number(text: str, thousands_separator: str) -> float:
    """Return the non-negative number in `text`, ignoring units and currency symbols.

    If it is invalid, raise a `UserError` whose message is a sentence predicate, such as "is not a number".
    """
    if len(text) < 10 and text.isascii() and text.isdigit():
        return int(text)
    digits = _UNIT.sub("", unicodedata.normalize("NFKC", text[:60]).casefold()).lstrip("'+$£€").rstrip(" €")
    if grouped_match := re.fullmatch(r"([1-9]\d{0,2}(?:([ ,.'’])\d{3})+)(?:(?!\2)[.,](\d+))?", digits):
        integer, separator, fraction = grouped_match.groups()
        if separator in ",." and separator != thousands_separator and not fraction and len(integer) < 8:
            raise UserError("could be thousands or a fraction. Write it with digits alone.")
        return float(re.sub(r"\D", "", integer) + "." + (fraction or "0"))
    if re.fullmatch(r"\d{1,15}(?:[.,]\d+)?(?:e\+?0?\d)?", digits):
        return float(digits.replace(",", "."))
    if is_date_or_time(text):
        raise UserError("is a date or a time. Format the cell as a number, and type the number again.")
    raise UserError("is not a number from 0 up. Write it in digits.")
