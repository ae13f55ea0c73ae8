"""Copying a merged cell's value to each cell that it covers."""

from collections import defaultdict
from collections.abc import Sequence

from game.ships.lists.cells import format_column_letters
from game.ships.lists.sheets import MergedRange, Row, Sheet


class MergedCells:
    """The merged ranges of `sheet`, indexed by row."""

    def __init__(self, sheet: Sheet) -> None:
        self._rows = list(sheet.rows) if sheet.merged_ranges else []
        self._ranges_by_row = defaultdict[int, list[MergedRange]](list)
        for merged_range in sheet.merged_ranges:
            for row_index in range(merged_range.top, merged_range.bottom + 1):
                self._ranges_by_row[row_index].append(merged_range)

    def get_ranges(self, row_index: int, min_top: int = 0) -> list[MergedRange]:
        """Return the ranges that cover the row and start at or below row `min_top`."""
        return [
            merged_range
            for merged_range in self._ranges_by_row.get(row_index, ())
            if merged_range.top >= min_top
        ]

    def fill_row(self, row: Row, ranges: Sequence[MergedRange], name_index: int | None = None) -> Row:
        """Return `row` with the value of each of `ranges` copied to the cells that it covers.

        Only a range's leftmost cell is filled if the range spans the column `name_index` (it is a section
        heading) or if `name_index` is None (`row` is a header).
        """
        if not ranges:
            return row
        filled_row = list(row)
        for top, left, _, right in ranges:
            width = 1 if name_index is None or left <= name_index <= right else right - left + 1
            filled_row[left : left + width] = [self._rows[top][left]] * width
        return filled_row


def format_range(merged_range: MergedRange) -> str:
    """Return `merged_range` in spreadsheet notation, such as "A1:B2"."""
    top, left, bottom, right = merged_range
    return f"{format_column_letters(left)}{top + 1}:{format_column_letters(right)}{bottom + 1}"
