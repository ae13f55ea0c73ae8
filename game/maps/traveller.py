"""Builds a star map from a Traveller sector file."""

import re
from pathlib import Path
from typing import NamedTuple

from game import limits
from game.errors import UserError, require
from game.files import BinaryDataError, DecodedText, decode_text, read_bytes
from game.maps.names import assign_unique_names
from game.maps.starmap import Cell, Star, Starmap
from game.maps.tiled.backdrop import create_default_grid
from game.maps.traveller_parser import (
    ParsedSector,
    Row,
    is_header,
    is_sector_text,
    parse_sector,
)
from game.text import format_count, format_list, normalize_name, normalize_whitespace

SUFFIXES = ".sec", ".tab", ".txt", ".tsv"
_SUBSECTOR_SIZE = 8, 10
_DETECTION_BYTES = 1 << 17
_CONTROL_BYTES = bytes(byte for byte in range(32) if byte not in b"\t\n\r")
# Compressed data is about 11% control bytes.
_MAX_CONTROL_SHARE = 0.06
_MAX_LINE_WARNINGS = 10
# Above this share of rows with an invalid hex, the columns are probably misidentified.
_MAX_INVALID_SHARE = 0.2
_SECTOR_CODE_LENGTH = 4
_TITLE_COMMENT = re.compile(r"[#$@\s]*(?:name|sector|sector name)\s*:\s*(.+?)(?:\s*\(\w+\))?", re.IGNORECASE)
_COORDINATES = re.compile(r"[#\s]*-?[0-9]+[ ,]+-?[0-9]+\s*")
_PLAIN_TITLE = re.compile(r"[^\W\d_][\w'’!-]*(?:\s[\w'’!-]+){0,4}")
_GENERIC_FILE_STEM = re.compile(r"(?:sec|sector|data|download|export|worlds)[\W\d_]*", re.IGNORECASE)
_PLACEHOLDER_NAME = re.compile(r"[\s?._*-]*|\(?(?:unnamed|no ?name|n/a)\)?", re.IGNORECASE)
# A system's color is that of its first star.
_COLORS_BY_SPECTRAL_TYPE = {
    **{"O": "#8ca8ff", "B": "#96b4ff", "A": "#c8d2ff", "F": "#f4f0ff"},
    **{"G": "#ffecbe", "K": "#ffc478", "M": "#ff8c6e"},
}


class LoadedSector(NamedTuple):
    """The starmap of a Traveller sector, and the warnings from reading it."""

    starmap: Starmap
    warnings: list[str]


def is_sector_file(path: Path) -> bool:
    """Return whether `path` is a sector, judged by content because ship lists use the same suffixes."""
    text = read_bytes(path)[:_DETECTION_BYTES].replace(b"\0", b"").decode("utf-8-sig", "ignore")
    return is_sector_text(text, default=path.suffix.lower() in (".sec", ".tab"))


def decode_sector(path: Path, encoding: str | None = None) -> DecodedText:
    """Return the text of the file at `path`, detecting the encoding if `encoding` is None."""
    data = read_bytes(path)
    try:
        return decode_text(data, encoding)
    except BinaryDataError as error:
        # One stray control byte makes a short file look binary.
        text_bytes = data.translate(None, _CONTROL_BYTES)
        if len(data) - len(text_bytes) > _MAX_CONTROL_SHARE * len(data):
            raise UserError("This is not a Traveller sector: it is not plain text.") from error
        detected = decode_text(text_bytes)
        return detected._replace(text=decode_text(data, detected.encoding).text)


def read_sector(path: Path, encoding: str | None = None) -> LoadedSector:
    """Read the sector at `path`. If an encoding was assumed, the first warning names it."""
    try:
        decoded = decode_sector(path, encoding)
        starmap, warnings = _build_sector(parse_sector(decoded.text), path.stem)
    except UserError as error:
        raise type(error)(f"{path.name}: {error}") from error
    return LoadedSector(starmap, [*decoded.warnings, *warnings])


def _build_sector(parsed: ParsedSector, file_stem: str) -> LoadedSector:
    require(parsed.rows, "It lists no worlds. Add a line for each under the header.")
    warnings = list(parsed.warnings)
    rows = _index_rows(parsed.rows, warnings)
    if len(warnings) > _MAX_LINE_WARNINGS:
        hidden_count = len(warnings) - _MAX_LINE_WARNINGS + 1
        warnings[-hidden_count:] = [f"{hidden_count:,} more lines have faults. Correct these to see them."]
    if line_numbers := [f"{row.line.number:,}" for row in parsed.rows if row.line.text != row.line.raw_text]:
        noun = "line" if len(line_numbers) == 1 else "lines"
        warnings.append(f"Control characters were removed from {noun} {format_list(line_numbers)}.")
    names, numbered_names = assign_unique_names([_get_world_name(row) for row in rows.values()])
    if numbered_names:
        warnings.append(f"Worlds that shared a name were numbered: {format_list(numbered_names)}.")
    stars = tuple(
        Star(name, *cell, colour=_get_color(row))
        for name, (cell, row) in zip(names, rows.items(), strict=True)
    )
    column_count, row_count = (
        (max(cell[axis] for cell in rows) // subsector_side + 1) * subsector_side
        for axis, subsector_side in enumerate(_SUBSECTOR_SIZE)
    )
    raw_title = normalize_whitespace(_get_title(parsed, file_stem))
    title = "".join(filter(str.isprintable, raw_title))[: limits.MAX_NAME_LENGTH]
    description = f"{format_count(len(stars), 'world')} from a Traveller sector."
    return LoadedSector(
        Starmap(title, create_default_grid(column_count, row_count), stars, description), warnings
    )


def _index_rows(rows: list[Row], warnings: list[str]) -> dict[Cell, Row]:
    """Return the first row for each hex, adding a warning for every other row."""
    rows_by_cell: dict[Cell, Row] = {}
    errors = []
    for row in rows:
        hex_text = row.fields.get("hex", "")
        label = f"Line {row.line.number:,}"
        cell = _parse_hex(hex_text)
        if cell is None:
            errors.append(
                f'{label}: The hex "{hex_text[:40]}" is not a column and a row from 01, such as 0304.'
            )
            warnings.append(f"{errors[-1]} The line was skipped.")
        elif (first_row := rows_by_cell.setdefault(cell, row)) is not row:
            warnings.append(
                f"{label}: Hex {hex_text:0>4} already holds {_get_world_name(first_row)}, "
                f"from line {first_row.line.number:,}, so {_get_world_name(row)} was skipped."
            )
    if len(errors) > _MAX_INVALID_SHARE * len(rows):
        raise UserError(f"{errors[0]} Correct it.")
    return rows_by_cell


def _parse_hex(text: str) -> Cell | None:
    # A spreadsheet drops the leading zero of 0101.
    match = re.fullmatch(r"([0-9]{1,2})([0-9]{2})", text)
    return (int(match[1]) - 1, int(match[2]) - 1) if match and int(match[1]) and int(match[2]) else None


def _get_world_name(row: Row) -> str:
    name = normalize_whitespace(row.fields.get("name") or row.fields.get("world", ""))
    hex_text = row.fields["hex"].zfill(4)
    if _PLACEHOLDER_NAME.fullmatch(name) or name.zfill(4) == hex_text:
        return f"Hex {hex_text}"
    try:
        return normalize_name(name, "world")
    except UserError as error:
        raise UserError(f"Line {row.line.number:,}: {error}") from error


def _get_color(row: Row) -> str:
    return _COLORS_BY_SPECTRAL_TYPE.get((row.fields.get("stars") or row.fields.get("stellar", ""))[:1], "")


def _get_title(parsed: ParsedSector, file_stem: str) -> str:
    """Return the name in the preamble, a full name in the Sector column, or `file_stem`, in that order."""
    texts = [line.text[:200].strip(' \t,;"') for line in parsed.preamble]
    if match := next(filter(None, map(_TITLE_COMMENT.fullmatch, texts)), None):
        return match[1]
    # SEC files start with the sector's name, often followed by its coordinates.
    first_text, second_text, *_ = *texts, "", ""
    if _COORDINATES.fullmatch(second_text) and (name := first_text.lstrip("# ")):
        return name
    if _PLAIN_TITLE.fullmatch(first_text) and not is_header(first_text):
        return first_text
    # The T5 Sector column normally holds a code, such as Spin for the Spinward Marches.
    sector = next(filter(None, (row.fields.get("sector") for row in parsed.rows)), "")
    stem_adds_nothing = file_stem.casefold() == sector.casefold() or _GENERIC_FILE_STEM.fullmatch(file_stem)
    return sector if len(sector) > _SECTOR_CODE_LENGTH or (sector and stem_adds_nothing) else file_stem
