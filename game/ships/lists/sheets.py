"""Rows of cells, and reading them from delimited text."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from game.errors import UserError, require

type Row = Sequence[object]

# The number of rows that are searched for a header.
MAX_HEADER_SEARCH_ROWS = 200
_MAX_LINE_LENGTH = 1 << 20


class MergedRange(NamedTuple):
    """The bounds of a merged cell, as zero-based, inclusive row and column indexes."""

    top: int
    left: int
    bottom: int
    right: int


class Sheet(NamedTuple):
    """The rows of a worksheet or a delimited text file. The rows of a text file can be iterated only once."""

    rows: Iterable[Row]
    name: str = ""
    # Empty for a workbook.
    delimiter: str = ""
    merged_ranges: Sequence[MergedRange] = ()

    @property
    def thousands_separator(self) -> str:
        """A period if the delimiter is a semicolon, which implies a decimal comma; otherwise a comma."""
        return "." if self.delimiter == ";" else ","


def read_delimited_text(text: str, is_header: Callable[[Row], bool]) -> Sheet:
    """Return `text` as a sheet, split by the first delimiter for which a line satisfies `is_header`.

    If there is none, use the most frequent delimiter.
    """
    lines = [line[:4000] for line in islice(io.StringIO(text, newline=""), MAX_HEADER_SEARCH_ROWS)]
    candidates = (
        delimiter
        for line in lines
        for delimiter in "\t;,|"
        if is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
    )
    delimiter = next(candidates, None) or max(",;\t|", key="".join(lines).count)
    return Sheet(_iterate_rows(text, delimiter), delimiter=delimiter)


def _iterate_lines(text: str) -> Iterator[str]:
    for line_number, line in enumerate(io.StringIO(text, newline=""), 1):
        require(
            len(line) <= _MAX_LINE_LENGTH,
            f"Line {line_number:,} is over 1 MB long. Put each design on a line.",
        )
        yield line


def _contains_rows(cell: str, delimiter: str) -> bool:
    return any(
        sum(part.strip().isdigit() for part in line.split(delimiter)[1:]) > 1
        for line in cell.splitlines()[1:]
    )


def _iterate_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(_iterate_lines(text), delimiter=delimiter, skipinitialspace=True)
    line_count = 0
    unclosed_quote_text = "opens a quotation mark that is not closed. Remove it, or add the other."
    try:
        for row in reader:
            # An unclosed quotation mark in an unused column would silently consume the following rows.
            if reader.line_num > line_count + 1 and any(_contains_rows(cell, delimiter) for cell in row):
                raise UserError(f"Line {line_count + 1:,} {unclosed_quote_text}")
            line_count = reader.line_num
            yield row
    except csv.Error as error:
        raise UserError(f"Line {line_count + 1:,} is far too long, or {unclosed_quote_text}") from error
