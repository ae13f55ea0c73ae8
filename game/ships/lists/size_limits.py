"""Estimates the memory that a workbook needs, before it is read.

Calamine stores each sheet as a dense array with a copy of each cell's text, and cannot be interrupted.
One distant or heavily repeated cell could therefore exhaust memory.
"""

import io
import re
import struct
import zipfile
import zlib
from itertools import pairwise
from math import prod

from game import limits
from game.errors import UserError, require

_BYTES_PER_CELL = 32
_OVER_LIMIT_TEXT = f"over the limit of {limits.MAX_FILE_BYTES >> 20} MB"
# The BIFF8 record BOF; then the records NUMBER, RK, LABELSST and BOOLERR, with their row and column.
_XLS_SHEET_START = b"\x09\x08\x10\x00\x00\x06"
_XLS_CELL = re.compile(rb"(?:\x03\x02\x0e|\x7e\x02\x0a|\xfd\x00\x0a|\x05\x02\x08)\x00(...)\x00", re.DOTALL)
_XLSX_TAG = re.compile(
    rb"""<(?:\w+:)?(c|row)(?=[\s>])(?:[^<>]*?\sr=["']([A-Za-z]{0,7})(\d{1,10}))?[^<>]*(?<!/)>"""
)
_SHARED_STRING_REFERENCE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})""")
_SHARED_STRING_START = re.compile(rb"<(?:\w+:)?si[\s/>]")
_ODS_TAG = re.compile(rb"<\w+:(table|table-row|(?:covered-)?table-cell)[\s>]([^<]*)")
_ODS_REPEAT_COUNT = re.compile(rb"""-repeated=["'](\d{1,10})""")
_FORMULA_WITHOUT_RESULT = re.compile(
    rb"""\st=["']e["']|</(?:\w+:)?f>(?:<(?:\w+:)?v ?/>|<v></v>|</)|value-type=["']error"""
)


def validate_xls_size(data: bytes) -> None:
    """Raise `UserError` if the xls workbook `data` would need too much memory.

    The estimate uses the fixed-length cell records. The format limits a sheet to 65,536 x 256 cells.
    """
    cell_count = 0
    for sheet_data in data.split(_XLS_SHEET_START):
        positions = [struct.unpack("<HB", position) for position in _XLS_CELL.findall(sheet_data)]
        if positions:
            cell_count += prod(max(axis) + 1 for axis in zip(*positions, strict=True))
    _validate_size(cell_count * _BYTES_PER_CELL)


def _validate_size(byte_count: int) -> None:
    require(
        byte_count <= limits.MAX_FILE_BYTES,
        f"With every cell spread out, it is {_OVER_LIMIT_TEXT}. Delete what lies far from the ships.",
    )


def validate_zip_size(data: bytes) -> int:
    """Raise `UserError` if the xlsx or ods workbook `data` is damaged or would need too much memory.

    Return the number of cells whose formulas have an error or no result.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked_size = sum(member.file_size for member in archive.infolist())
            require(
                unpacked_size <= limits.MAX_FILE_BYTES,
                f"Unpacked, it is {_OVER_LIMIT_TEXT}. Save the ships as CSV.",
            )
            require("xl/workbook.bin" not in archive.namelist(), "It is a binary workbook. Save it as xlsx.")
            xml_by_member = {}
            for member in archive.infolist():
                with archive.open(member) as file:
                    xml_by_member[member] = file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise UserError("The workbook is damaged. Restore a backup, or save it again.") from error
    shared_strings = b"".join(
        xml for member, xml in xml_by_member.items() if "sharedstrings" in member.filename.lower()
    )
    string_starts = [match.start() for match in _SHARED_STRING_START.finditer(shared_strings)]
    string_lengths = [end - start for start, end in pairwise([*string_starts, len(shared_strings)])]
    estimated_bytes = sum(
        _estimate_ods_bytes(xml)
        if member.filename.lower() == "content.xml"
        else _estimate_xlsx_bytes(xml, string_lengths)
        for member, xml in xml_by_member.items()
    )
    _validate_size(estimated_bytes)
    return sum(len(_FORMULA_WITHOUT_RESULT.findall(xml)) for xml in xml_by_member.values())


def _estimate_xlsx_bytes(xml: bytes, string_lengths: list[int]) -> int:
    """Return the memory needed for `xml`. A row or cell with no reference follows the previous one."""
    row = column = row_count = column_count = 0
    column_numbers: dict[bytes, int] = {}
    for tag, letters, digits in _XLSX_TAG.findall(xml):
        if tag == b"row":
            row, column = int(digits or row + 1), 0
        elif letters:
            if letters not in column_numbers:
                column_numbers[letters] = sum(
                    26**exponent * (letter_code - 64)
                    for exponent, letter_code in enumerate(reversed(letters.upper()))
                )
            row, column = int(digits), column_numbers[letters]
        else:
            column += 1
        if column:
            if row > row_count:
                row_count = row
            if column > column_count:
                column_count = column
    text_bytes = sum(
        string_lengths[string_index]
        for string_index in map(int, _SHARED_STRING_REFERENCE.findall(xml))
        if string_index < len(string_lengths)
    )
    return row_count * column_count * _BYTES_PER_CELL + text_bytes


def _estimate_ods_bytes(xml: bytes) -> int:
    """Return the memory needed for `xml`. The empty repeated rows and cells that pad a sheet cost nothing."""
    byte_count = row = column = row_count = column_count = row_repeat_count = 0
    # Each extra copy of a repeated cell costs the length of its XML, which is known at the next tag.
    extra_copy_count = previous_start = 0
    for match in _ODS_TAG.finditer(xml):
        tag, attribute_text = match.groups()
        byte_count += extra_copy_count * (match.start() - previous_start)
        extra_copy_count = 0
        previous_start = match.start()
        repeat_match = _ODS_REPEAT_COUNT.search(attribute_text)
        repeat_count = int(repeat_match[1]) if repeat_match else 1
        if tag == b"table":
            byte_count += row_count * column_count * _BYTES_PER_CELL
            row = row_count = column_count = 0
        elif tag == b"table-row":
            row += repeat_count
            column = 0
            row_repeat_count = repeat_count
        else:
            column += repeat_count
            if b"value" in attribute_text or b"formula" in attribute_text:
                row_count = row
                column_count = max(column_count, column)
                extra_copy_count = repeat_count * row_repeat_count - 1
    byte_count += extra_copy_count * (len(xml) - previous_start)
    return byte_count + row_count * column_count * _BYTES_PER_CELL
