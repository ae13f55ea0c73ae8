"""Reading the sheets of an xlsx, xls or ods workbook."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import iterparse

lazy from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from game.errors import UserError, require
from game.ships.lists.cells import format_excerpt
from game.ships.lists.report import ReadReport
from game.ships.lists.sheets import MergedRange, Row, Sheet
from game.ships.lists.size_limits import validate_xls_size, validate_zip_size
from game.text import format_count

_ZIP_SIGNATURE = b"PK\3\4"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def is_workbook(data: bytes) -> bool:
    """Return whether `data` starts with the signature of a zip archive (xlsx, ods) or an xls file."""
    return data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def read_workbook(data: bytes, report: ReadReport) -> list[Sheet]:
    """Return the visible worksheets in `data`, adding hidden sheets and formula errors to `report`."""
    try:
        return _read_sheets(data, report)
    except KeyboardInterrupt, UserError:
        raise
    except PasswordError as error:
        raise UserError("The workbook has a password. Save a copy without one.") from error
    except BaseException as error:  # A Rust panic in the reader is not an Exception.
        raise UserError(
            f"It is not a workbook, or is damaged ({str(error)[:80]}). "
            "Open it in your spreadsheet and save it again, as xlsx, ods or CSV."
        ) from error


def _read_sheets(data: bytes, report: ReadReport) -> list[Sheet]:
    if is_xls := data.startswith(_XLS_SIGNATURE):
        validate_xls_size(data)
        error_count = 0
        ods_ranges = None
    else:
        error_count = validate_zip_size(data)
        ods_ranges = _read_ods_merged_ranges(data)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    for metadata in workbook.sheets_metadata:
        if metadata.typ != SheetTypeEnum.WorkSheet:
            continue
        if metadata.visible != SheetVisibleEnum.Visible:
            report.unused_sheets.append(f"{format_excerpt(metadata.name)} (hidden)")
            continue
        worksheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=ods_ranges is None)
        if is_xls:
            typed_rows = worksheet.iter_rows(preserve_errors=True)
            error_count += sum(isinstance(cell, CellError) for row in typed_rows for cell in row)
        if ods_ranges is None:
            ranges = [MergedRange(*start, *end) for start, end in worksheet.merged_cell_ranges]
        else:
            ranges = ods_ranges.get(metadata.name, [])
        rows = worksheet.to_python(skip_empty_area=False)
        sheets.append(Sheet(rows, format_excerpt(metadata.name), merged_ranges=_clip_ranges(ranges, rows)))
    if error_count:
        report.warnings.append(
            f"Formulas with an error or no result, in {format_count(error_count, 'cell')}, "
            "were read as blank. Correct them, or save it again."
        )
    return sheets


def _clip_ranges(ranges: Iterable[MergedRange], rows: Sequence[Row]) -> list[MergedRange]:
    height = len(rows)
    width = len(rows[0]) if rows else 0
    clipped_ranges = [
        MergedRange(top, left, min(bottom, height - 1), min(right, width - 1))
        for top, left, bottom, right in ranges
        if top <= min(bottom, height - 1) and left <= min(right, width - 1)
    ]
    area = sum((bottom - top + 1) * (right - left + 1) for top, left, bottom, right in clipped_ranges)
    require(area <= height * width, "Its merged cells overlap. Unmerge them, and save it again.")
    return clipped_ranges


def _read_ods_merged_ranges(data: bytes) -> dict[str, list[MergedRange]] | None:
    """Return the merged ranges by sheet name, which calamine does not provide for ods; None for xlsx."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" not in archive.namelist():
            return None
        content = archive.read("content.xml")
    ranges_by_sheet: dict[str, list[MergedRange]] = {}
    if b"-spanned" not in content:
        return ranges_by_sheet
    ranges: list[MergedRange] = []
    row_index = column_index = 0
    for _, element in iterparse(io.BytesIO(content)):
        tag = element.tag.removeprefix(_ODS_TABLE)
        if tag == "table":
            ranges_by_sheet[element.get(_ODS_TABLE + "name", "")] = ranges
            ranges = []
            row_index = 0
        elif tag == "table-row":
            row_index += int(element.get(_ODS_TABLE + "number-rows-repeated", 1))
            column_index = 0
        elif tag in ("table-cell", "covered-table-cell"):
            height, width, repeat_count = (
                int(element.get(f"{_ODS_TABLE}number-{name}", 1))
                for name in ("rows-spanned", "columns-spanned", "columns-repeated")
            )
            if height > 1 or width > 1:
                bottom, right = row_index + height - 1, column_index + width - 1
                ranges.append(MergedRange(row_index, column_index, bottom, right))
            column_index += repeat_count
        element.clear()
    return ranges_by_sheet
