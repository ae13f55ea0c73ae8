"""Parses the text of a Traveller sector: T5 with delimiters, T5 in fixed columns, or legacy SEC."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from game.errors import UserError, require

# Every control character except tab, line feed and carriage return.
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")

_MAX_PREAMBLE_LINES = 2000
_MAX_LINE_LENGTH = 4000
_SHIP_HEADINGS = frozenset({"cost", "points", "pts", "npv", "mass"})
_HEADING_SYNONYMS = {
    **dict.fromkeys(("system", "system name", "world", "world name", "mainworld"), "name"),
    **dict.fromkeys(("hex no", "hex number", "hex #"), "hex"),
}
# The Universal World Profile, such as C564521-7. Unknown digits are ? or X. The lookahead excludes
# names such as Outpost-1.
_UWP = r"[A-Z?](?=.{0,5}[0-9?]|XXX)[0-9A-Z?]{6}-[0-9A-Z?]"
_HEX_BEFORE_UWP = re.compile(rf"(?P<name>.*?)(?P<hex>[0-9]{{4}})\s*{_UWP}(?P<rest>.*)", re.IGNORECASE)
_HEX_BEFORE_NAME = re.compile(rf"\s*(?P<hex>[0-9]{{4}})(?P<name>\s.*?){_UWP}(?P<rest>.*)", re.IGNORECASE)
# Keyed by the headings of the first three columns, in order.
_WORLD_PATTERNS: dict[tuple[str, ...], re.Pattern[str]] = {
    ("name", "hex", "uwp"): _HEX_BEFORE_UWP,
    ("hex", "name", "uwp"): _HEX_BEFORE_NAME,
}
_MALFORMED_WORLD = re.compile(rf"[0-9]{{4}}\s+\S{{5,9}}-|{_UWP}")
_STELLAR_CLASS = re.compile(r"\b[OBAFGKM][0-9]\s?(?:Ia|Ib|I{2,3}|IV|VI?|D)\b")


class Line(NamedTuple):
    """A line of the file and its one-based line number."""

    number: int
    # `text` is `raw_text` without its control characters.
    text: str
    raw_text: str


class Row(NamedTuple):
    """One world's fields, keyed by lower-case T5 heading."""

    line: Line
    fields: dict[str, str]


class ParsedSector(NamedTuple):
    """The lines before the worlds, a row for each world, and the warnings from parsing."""

    preamble: list[Line]
    rows: list[Row]
    warnings: list[str]


def _split_lines(text: str) -> Iterator[Line]:
    """Yield the lines that are not blank."""
    for line_number, raw_text in enumerate(io.StringIO(text, newline=None), 1):
        raw_text = raw_text[:_MAX_LINE_LENGTH].rstrip("\n")
        if (clean_text := _CONTROL_CHARACTER.sub("", raw_text)).strip(" \t,;\xa0"):
            yield Line(line_number, clean_text, raw_text)


def _is_comment(text: str) -> bool:
    return text.lstrip(' \t"').startswith("#")


def is_header(text: str) -> bool:
    """Return whether the line `text` is the column header of a sector table."""
    headings = _get_headings(text)
    has_names = "uwp" in headings or ("name" in headings and not headings & _SHIP_HEADINGS)
    return "hex" in headings and has_names and not _is_comment(text)


def is_sector_text(text: str, default: bool) -> bool:
    """Return whether `text` is a sector, or `default` if it has neither a world line nor a known header."""
    for line in _split_lines(text):
        if is_header(line.text) or any(pattern.match(line.text) for pattern in _WORLD_PATTERNS.values()):
            return True
        if _get_delimiter(line.text) and _get_headings(line.text) & _SHIP_HEADINGS:
            return False
    return default


def parse_sector(text: str) -> ParsedSector:
    """Parse `text` as a T5 table or else as legacy SEC. Raise `UserError` if it is neither."""
    lines = list(_split_lines(text))
    try:
        sector = _parse_table(lines)
    except UserError:
        if legacy_sector := _parse_legacy(lines):
            return legacy_sector
        raise
    if any(row.fields.get("hex", "").isdecimal() for row in sector.rows):
        return sector
    # A legacy file's legend can resemble a header.
    return _parse_legacy(lines) or sector


def _get_delimiter(text: str) -> str | None:
    """Return the delimiter in `text`, or None. A spreadsheet may save tabs as commas or semicolons."""
    return next((delimiter for delimiter in "\t;," if delimiter in text.strip()), None)


def _get_headings(text: str) -> set[str]:
    return {_normalize_heading(cell) for cell in text[:400].split(_get_delimiter(text))}


def _normalize_heading(cell: str) -> str:
    heading = cell.strip(' ".').casefold()
    return _HEADING_SYNONYMS.get(heading, heading)


def _is_dashed_line(text: str) -> bool:
    return not text.strip("- \t")


def _parse_table(lines: list[Line]) -> ParsedSector:
    header_index = next(
        (index for index, line in enumerate(lines[:_MAX_PREAMBLE_LINES]) if is_header(line.text)), None
    )
    if header_index is None:
        raise UserError(
            "This is not a Traveller sector: no line names the columns Hex and Name, and none has a hex "
            "and a UWP, such as 0304 C564521-7. Export it as T5 Second Survey or as SEC."
        )
    header, *body = (line for line in lines[header_index:] if not _is_comment(line.text))
    warnings: list[str] = []
    parse_row: Callable[[Line], dict[str, str]]
    if delimiter := _get_delimiter(header.text):
        headings = [_normalize_heading(cell) for cell in _split_delimited(header.text, delimiter)]
        # Of several headings for the name, the first is used.
        headings = ["" if heading in headings[:index] else heading for index, heading in enumerate(headings)]
        parse_row = partial(_parse_delimited_row, headings, delimiter)
    else:
        require(
            body and _is_dashed_line(body[0].text),
            "Its columns are separated by spaces, but no dashed line under the header gives their widths. "
            "Add one.",
        )
        parse_row = _FixedColumns(header.text, body[0].text, warnings).parse_row
    if "name" not in _get_headings(header.text):
        warnings.append("No column is headed Name, so each star is named after its hex.")
    world_lines = (line for line in body if line.text != header.text and not _is_dashed_line(line.text))
    return ParsedSector(lines[:header_index], [Row(line, parse_row(line)) for line in world_lines], warnings)


def _split_delimited(text: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([text], delimiter=delimiter, strict=True))
    except csv.Error:
        # T5 does not escape quotes, so a name may start with one.
        cells = text.split(delimiter)
    return [cell.strip() for cell in cells]


def _parse_delimited_row(headings: list[str], delimiter: str, line: Line) -> dict[str, str]:
    return dict(zip(headings, _split_delimited(line.text, delimiter), strict=False))


class _FixedColumns:
    """Parses rows of fixed-width columns, whose widths are given by the dashed line under the header."""

    def __init__(self, header: str, dashed_line: str, warnings: list[str]) -> None:
        starts = [0, *[run.start() for run in re.finditer("-+", dashed_line)][1:], None]
        self._columns = {
            _normalize_heading(header[start:end]): slice(start, end) for start, end in pairwise(starts)
        }
        require(
            "hex" in self._columns,
            "The dashed line does not fit the header above it. Export the sector again.",
        )
        key_columns = [self._columns[key] for key in ("hex", "name") if key in self._columns]
        self._gap_indexes = [
            edge - 1 for column in key_columns for edge in (column.start, column.stop) if edge
        ]
        self._pattern = _WORLD_PATTERNS.get(tuple(self._columns)[:3])
        self._warnings = warnings

    def parse_row(self, line: Line) -> dict[str, str]:
        # The UWP marks the end of the name even in a row that is not aligned.
        if self._pattern and (match := self._pattern.match(line.text)):
            fields = _get_match_fields(match)
            return self._slice_fields(line.text) | {key: fields[key] for key in ("hex", "name")}
        # A control character may have been inserted, or may occupy a column.
        for text in (line.text, line.raw_text):
            if not any(
                _CONTROL_CHARACTER.sub("", text[index : index + 1]).strip() for index in self._gap_indexes
            ):
                return self._slice_fields(text)
        self._warnings.append(
            f"Line {line.number:,} is not aligned with the dashed line. Check its world's name."
        )
        return self._slice_fields(line.text)

    def _slice_fields(self, text: str) -> dict[str, str]:
        return {
            key: _CONTROL_CHARACTER.sub("", text[column]).strip() for key, column in self._columns.items()
        }


def _parse_legacy(lines: list[Line]) -> ParsedSector | None:
    """Parse SEC `lines`, or return None if none is a world.

    Column widths vary between SEC files, so the name and the hex are located relative to the UWP.
    """
    data_lines = [line for line in lines if not _is_comment(line.text)]
    matches = max(
        ([pattern.match(line.text) for line in data_lines] for pattern in _WORLD_PATTERNS.values()),
        key=lambda candidates: sum(map(bool, candidates)),
    )
    rows = []
    warnings = []
    for line, match in zip(data_lines, matches, strict=True):
        # SEC tools store metadata in lines that start with @ or $.
        is_metadata = line.text.startswith(("@", "$")) or _is_dashed_line(line.text) or is_header(line.text)
        if match:
            rows.append(Row(line, _get_match_fields(match)))
        elif not is_metadata and (rows or _MALFORMED_WORLD.search(line.text)):
            warnings.append(
                f"Line {line.number:,} has no hex and UWP, such as 0304 C564521-7, and was skipped: "
                f'"{" ".join(line.text.split())[:40]}".'
            )
    if not rows:
        return None
    return ParsedSector(lines[: lines.index(rows[0].line)], rows, warnings)


def _get_match_fields(match: re.Match[str]) -> dict[str, str]:
    primary_star = _STELLAR_CLASS.search(match["rest"])
    # Some SEC files pad the name with dots.
    name = re.sub(r"\.{2,}$", "", match["name"].strip())
    return {"hex": match["hex"], "name": name, "stars": primary_star[0] if primary_star else ""}
