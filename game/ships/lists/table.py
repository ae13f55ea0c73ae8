"""Finding the tables of ships in sheets, and accounting for every column, row and sheet that is not used."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from game import limits
from game.errors import UserError, require
from game.ships.lists import cells
from game.ships.lists.builder import FIGHTERS_PER_GROUP
from game.ships.lists.columns import HEADERS, Layout, is_header
from game.ships.lists.conventions import infer_conventions
from game.ships.lists.entries import EntryParser
from game.ships.lists.merges import MergedCells, format_range
from game.ships.lists.report import ReadReport
from game.ships.lists.rows import TableRow
from game.ships.lists.sheets import MAX_HEADER_SEARCH_ROWS, Row, Sheet
from game.ships.lists.summaries import classify_rows
from game.ships.roster import RosterEntry
from game.text import format_list

_TOO_MANY_ROWS_MESSAGE = f"The limit is {limits.MAX_SHIPS:,} ships. Split the list."


def read_tables(sheets: Sequence[Sheet], needs_mass: bool, report: ReadReport) -> list[RosterEntry]:
    """Return the entries of every table in `sheets`. Raise `UserError` if none has the required columns."""
    # Messages name the sheet only if there are several.
    readers = [
        _SheetReader(sheet if len(sheets) > 1 else sheet._replace(name=""), needs_mass, report)
        for sheet in sheets
    ]
    table_readers = [reader for reader in readers if not reader.missing_columns]
    if not table_readers:
        missing_columns = min((reader.missing_columns for reader in readers), key=len, default=["name"])
        headers = format_list(
            f"{column} (or {format_list(HEADERS[column][1:4], conjunction='or')})"
            for column in missing_columns
        )
        raise UserError(
            f"It has no column for {format_list(missing_columns, conjunction='or')}. "
            f"Put a header over it: {headers}."
        )
    report.add_warning_for_names(
        (
            f"{reader.sheet.name} (no column for {format_list(reader.missing_columns, conjunction='or')})"
            for reader in readers
            if reader.missing_columns and reader.has_content
        ),
        "Sheets that were left out: {}.",
    )
    if len(table_readers) > 1:
        names = (reader.sheet.name for reader in table_readers)
        report.add_warning_for_names(names, "The ships of the sheets {} were read together.")
    entries: list[RosterEntry] = []
    for reader in table_readers:
        reader.append_entries(entries)
    return entries


class _SheetReader:
    """Reads one sheet. The constructor finds the header, and `append_entries` reads the rows under it."""

    def __init__(self, sheet: Sheet, needs_mass: bool, report: ReadReport) -> None:
        self.sheet = sheet
        self._needs_mass = needs_mass
        self._report = report
        self._merged_cells = MergedCells(sheet)
        self._rows = enumerate(sheet.rows, 1)
        self._unused_rows: dict[int, str] = {}
        self._layout = Layout(())
        self._header_row_number = 0
        required_columns = ["name", "cost", "mass"] if needs_mass else ["name", "cost"]
        self.missing_columns = required_columns
        self.has_content = False
        for row_number, row in islice(self._rows, MAX_HEADER_SEARCH_ROWS):
            ranges = self._merged_cells.get_ranges(row_number - 1)
            self._layout = Layout(self._merged_cells.fill_row(row, ranges))
            missing_columns = [column for column in required_columns if column not in self._layout.indexes]
            self.missing_columns = min(self.missing_columns, missing_columns, key=len)
            if not missing_columns:
                self._header_row_number = row_number
                return
            self._mark_unused(row_number, row)
        self.has_content = bool(self._unused_rows) or (
            not sheet.delimiter and any(map(_get_first_text, (row for _, row in self._rows)))
        )

    def _describe_row(self, row_number: int, text: str) -> str:
        prefix = f"{self.sheet.name} row " if self.sheet.name else ""
        return f"{prefix}{row_number} ({cells.format_excerpt(text)})"

    def _mark_unused(self, row_number: int, row: Row) -> None:
        if text := _get_first_text(row):
            self._unused_rows[row_number] = self._describe_row(row_number, text)

    def _iterate_value_rows(self) -> Iterator[TableRow]:
        """Yield the rows that hold a ship's values or a summary's."""
        layout = self._layout
        header_row_number = self._header_row_number
        value_row_count = 0
        is_under_header = True
        name_only_rows = []
        for row_number, raw_row in self._rows:
            if not _get_first_text(raw_row):
                continue
            ranges = self._merged_cells.get_ranges(row_number - 1, min_top=header_row_number)
            filled_row = self._merged_cells.fill_row(raw_row, ranges, layout.indexes["name"])
            row = TableRow(self.sheet, row_number, filled_row, layout, ranges)
            if not row.texts.get("cost", "?")[0].isdigit() and is_header(raw_row):
                layout = Layout(raw_row)
                header_row_number = row_number
                is_under_header = True
            elif is_under_header and not row.name and _is_unit_row(raw_row):
                if is_header((extended_layout := layout.merge_second_row(raw_row)).header):
                    layout = extended_layout
                else:
                    self._mark_unused(row_number, raw_row)
            elif ranges and row.is_merged_from_above("name") and row.is_merged_from_above("cost"):
                # A continuation row of the ship above.
                self._mark_unused(row_number, raw_row)
            elif any(map(row.has_value, ("cost", "mass", "hull", "quantity"))):
                is_under_header = False
                value_row_count += 1
                with row.locate_errors():
                    # At most one summary row for each ship.
                    require(value_row_count <= 2 * limits.MAX_SHIPS, _TOO_MANY_ROWS_MESSAGE)
                yield row
            elif row.name and not cells.contains_total_label(row.name):
                name_only_rows.append(self._describe_row(row_number, row.name))
            else:
                self._mark_unused(row_number, raw_row)
        self._report.add_warning_for_names(
            name_only_rows, "Rows with a name but no figures were left out: {}."
        )

    def _iterate_ship_rows(self) -> Iterator[TableRow]:
        for row, is_summary in classify_rows([*self._iterate_value_rows()], self._report):
            if is_summary:
                self._mark_unused(row.row_number, [row.name] if row.name else row.cells)
            else:
                yield row

    def append_entries(self, entries: list[RosterEntry]) -> None:
        # A header that is repeated unchanged continues the same table.
        tables = [
            deque(rows) for _, rows in groupby(self._iterate_ship_rows(), lambda row: row.layout.header)
        ]
        for rows in tables:
            self._append_table(rows, entries)
        self._report.unused_rows += [description for _, description in sorted(self._unused_rows.items())]

    def _append_table(self, rows: deque[TableRow], entries: list[RosterEntry]) -> None:
        """Append an entry to `entries` for each of `rows`, emptying `rows` to free memory as it goes."""
        layout = rows[0].layout
        report = self._report
        require(not layout.has_second_table(), "Two tables stand side by side. Put one under the other.")
        conventions = infer_conventions(layout, rows, report)
        _report_columns(layout, rows, report)
        _report_assumed_values(layout, rows, report)
        while rows:
            row = rows.popleft()
            with row.locate_errors():
                require(len(entries) < limits.MAX_SHIPS, _TOO_MANY_ROWS_MESSAGE)
                row.validate_alignment()
                entries.append(EntryParser(row, conventions).parse_entry(self._needs_mass))


def _get_first_text(row: Row) -> str:
    return next(filter(None, (cells.format_cell(cell) for cell in row if cell != "")), "")


def _is_unit_row(row: Row) -> bool:
    return not re.search(r"\d", "".join(map(cells.format_cell, row)))


def _report_columns(layout: Layout, rows: Sequence[TableRow], report: ReadReport) -> None:
    titles = [cells.format_excerpt(cells.format_cell(cell)) for cell in layout.header]
    for index in layout.list_unused_indexes():
        letters = cells.format_column_letters(index)
        if titles[index]:
            is_duplicate = titles[index] in map(layout.get_title, layout.indexes)
            report.unused_columns.append(
                f"{titles[index]} (column {letters})" if is_duplicate else titles[index]
            )
        elif any(_get_first_text(row.cells[index : index + 1]) for row in rows):
            report.unused_columns.append(f"{letters} (no header)")
    cost_title = layout.get_title("cost")
    if other_titles := layout.list_other_cost_titles():
        report.warnings.append(
            f"Costs are from the column {cost_title}, not {format_list(other_titles, conjunction='or')}."
        )
    report.add_warning_for_names(layout.list_unknown_unit_titles(), "The text in brackets was ignored in {}.")


def _report_assumed_values(layout: Layout, rows: Sequence[TableRow], report: ReadReport) -> None:
    prefix = f"{rows[0].sheet.name} " if rows[0].sheet.name else ""
    report.add_warning_for_names(
        (
            prefix + format_range(merged_range)
            for row in rows
            for merged_range in row.merged_ranges
            if any(
                merged_range.left <= index <= merged_range.right
                and (merged_range.top, merged_range.left) != (row.row_number - 1, index)
                for column, index in layout.indexes.items()
                if column in row.texts
            )
        ),
        "A merged cell's value was given to each cell that it covers: {}.",
    )
    if any(row.has_value("hull") for row in rows):
        names = (row.name for row in rows if not row.has_value("hull"))
        report.add_warning_for_names(names, "For {}, the hull is blank, so the usual hull was used.")
    if "fighters" in layout.indexes:
        report.add_warning_for_names(
            (row.name for row in rows if row.try_parse_integer("fighters") % FIGHTERS_PER_GROUP),
            f"For {{}}, fighters were read as single craft. For groups of {FIGHTERS_PER_GROUP}, "
            "head the column Fighter groups.",
        )
