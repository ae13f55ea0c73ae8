"""One row of a ship table, and its cells as typed values."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise

from game import limits
from game.errors import UserError, require
from game.ships.designs import Consumable
from game.ships.lists import cells
from game.ships.lists.builder import FIGHTERS_PER_GROUP
from game.ships.lists.columns import GROUP_NOUNS, HEADERS, SUMMABLE_COLUMNS, Layout
from game.ships.lists.sheets import MergedRange, Row, Sheet

_GROUP_COUNT = re.compile(
    rf"(.*?) ?(?:(?:{'|'.join(GROUP_NOUNS)})s?\.?(?: of (?:6|six))?|(?<=[\d ])[x×] ?6)", re.IGNORECASE
)
_HULL_ROWS = re.compile(r"\d{1,4}(?: ?/ ?\d{1,4}){2,5}")
_HULL_TENTHS = {"fragile": 1, "weak": 2, "average": 3, "strong": 4, "super": 5}
_PRICED_CONSUMABLE = re.compile(r"(\d{1,9}) (.+) at (\d{1,9})")
# No Full Thrust design costs more than this for each unit of mass.
MAX_COST_PER_MASS = 10


class TableRow:
    """A row under a header. `texts` holds its non-empty cells by column, and `row_number` is one-based."""

    __slots__ = "cells", "layout", "merged_ranges", "name", "row_number", "sheet", "texts"

    def __init__(
        self, sheet: Sheet, row_number: int, row: Row, layout: Layout, merged_ranges: Sequence[MergedRange]
    ) -> None:
        self.sheet = sheet
        self.row_number = row_number
        self.cells = row
        self.layout = layout
        self.merged_ranges = merged_ranges
        self.texts = {
            column: text
            for column, index in layout.indexes.items()
            if index < len(row) and (text := cells.format_cell(row[index]))
        }
        self.name = self.texts.get("name", "")

    @contextmanager
    def locate_errors(self) -> Iterator[None]:
        """Prefix any `UserError` raised in the block with the sheet, the row number and the ship's name."""
        try:
            yield
        except UserError as error:
            location = f'Sheet "{self.sheet.name}", row' if self.sheet.name else "Row"
            suffix = (
                f", {self.name[: limits.MAX_NAME_LENGTH]}" if self.name and self.name.isprintable() else ""
            )
            raise UserError(f"{location} {self.row_number:,}{suffix}: {error}") from error

    def build_error(self, column: str, predicate: str) -> UserError:
        """Return an error whose message names `column`, quotes its cell, and ends with `predicate`."""
        return UserError(f'The {HEADERS[column][0]} "{cells.format_excerpt(self.texts[column])}" {predicate}')

    def has_value(self, column: str) -> bool:
        """Return whether the cell in `column` holds more than a blank or a placeholder such as "n/a"."""
        return column in self.texts and not cells.is_blank(self.texts[column])

    def is_merged_from_above(self, column: str) -> bool:
        """Return whether the cell in `column` is part of a merged range that starts in an earlier row."""
        index = self.layout.indexes[column]
        return any(
            top < self.row_number - 1 and left <= index <= right for top, left, _, right in self.merged_ranges
        )

    def parse_name(self) -> str:
        """Return the unescaped ship name. Raise `UserError` if the cell holds a date or a time."""
        if self.name and isinstance(self.cells[self.layout.indexes["name"]], datetime.date | datetime.time):
            raise self.build_error("name", "is a date or a time. Format the cell as text, and type it again.")
        return cells.unescape_text(self.name)

    def parse_integer(self, column: str, default: int = 0) -> int:
        """Return the integer in `column`, or `default` if it is blank. Raise `UserError` if it is invalid."""
        if not self.has_value(column):
            return default
        text = self.texts[column]
        multiplier = 1
        if column not in ("mass", "cost", "hull") and cells.parse_boolean(text) is False:
            return 0
        if column in ("fighters", "fighter groups") and (group_match := _GROUP_COUNT.fullmatch(text[:60])):
            text = group_match[1]
            multiplier = FIGHTERS_PER_GROUP if column == "fighters" else 1
        value = self.cells[self.layout.indexes[column]]
        if not (isinstance(value, float) and 0 <= value < 1e15):
            try:
                value = cells.parse_number(text, self.sheet.thousands_separator)
            except UserError as error:
                raise self.build_error(column, str(error)) from None
        if column == "hull" and 0 < value < 1:
            raise self.build_error(column, "is a fraction. Write the number of hull boxes.")
        # A hull is often a formula that the spreadsheet displays rounded.
        if column != "hull" and abs(value - round(value)) > 1e-6:
            raise self.build_error(column, "is not a whole number. Round it.")
        return int(value + 0.5) * multiplier

    def try_parse_integer(self, column: str) -> int:
        """Return the integer in `column`, or 0 if it is blank or invalid."""
        with suppress(UserError):
            return self.parse_integer(column)
        return 0

    def parse_hull_notation(self, mass: int) -> int | None:
        """Parse Full Thrust's notations: rows of boxes, or a word for a share of `mass`."""
        text = self.texts.get("hull", "").casefold()
        if text in _HULL_TENTHS and mass:
            return max(1, (mass * _HULL_TENTHS[text] + 5) // 10)
        if not _HULL_ROWS.fullmatch(text) or cells.is_date_or_time(text):
            return None
        row_lengths = [*map(int, text.split("/"))]
        if any(lower_length > upper_length + 1 for upper_length, lower_length in pairwise(row_lengths)):
            raise self.build_error("hull", "is a date, not rows of hull boxes. Write the number of boxes.")
        return sum(row_lengths)

    def parse_priced_consumables(self) -> Iterator[Consumable]:
        """Yield a consumable for each line, such as "6 fighters at 3", in the priced consumables cell."""
        if self.has_value(column := "priced consumables"):
            lines = str(self.cells[self.layout.indexes[column]]).splitlines()
            for line in filter(None, map(cells.format_cell, lines)):
                if not (match := _PRICED_CONSUMABLE.fullmatch(line[:200])):
                    raise self.build_error(
                        column, 'cannot be read. Write each on a line, as "6 fighters at 3".'
                    )
                yield Consumable(match[2], int(match[1]), int(match[3]))

    def validate_alignment(self) -> None:
        """Reject a row whose cells an unquoted delimiter has shifted."""
        extra_cells = self.cells[len(self.layout.header) :]
        advice = "Put quotation marks round any cell that holds a comma."
        # An exported roster is always quoted correctly, even if its values are implausible.
        is_exported = "priced consumables" in self.layout.indexes
        split_number = self._find_split_number() if self.sheet.delimiter == "," and not is_exported else ""
        require(
            not any(map(cells.format_cell, extra_cells)) and not (extra_cells and split_number),
            f"It has more cells than the header. {advice}",
        )
        require(not split_number, f"The comma in {split_number} splits it into two cells. {advice}")

    def _find_split_number(self) -> str:
        """Return a number such as 1,045 that seems to span two cells, or an empty string."""
        indexes = self.layout.indexes
        for column, text in self.texts.items():
            if len(text) > 2 or column not in SUMMABLE_COLUMNS or indexes[column] + 1 >= len(self.cells):
                continue
            number_text = f"{text},{self.cells[indexes[column] + 1]}".strip()
            if not (match := re.fullmatch(r"([1-9]\d?),(\d{3})(?:\.\d+| ?pts| ?points)?", number_text)):
                continue
            is_shifted = indexes[column] + 1 in indexes.values() or len(self.cells) > len(self.layout.header)
            if match[2].startswith("0") and is_shifted:
                return number_text
            if self._is_plausible_only_joined(column, int(match[1]), int(match[1] + match[2])):
                return number_text
        return ""

    def _is_plausible_only_joined(self, column: str, value: int, joined_value: int) -> bool:
        """Return whether `joined_value` is plausible for `column` and `value`, its first part, is not."""
        if column == "cost":
            if mass := self.try_parse_integer("mass"):
                return value < mass <= joined_value <= mass * MAX_COST_PER_MASS
            return value < 10 and self.try_parse_integer("hull") >= 100
        cost_index = self.layout.indexes["cost"]
        if column == "mass" and cost_index == self.layout.indexes["mass"] + 1:
            # The cost of such a mass is at least 1,000, and is in the next one or two cells.
            shifted_text = ",".join(map(str, self.cells[cost_index + 1 : cost_index + 3]))
            match = re.match(r"\d\d?,\d{3}\b|\d{4,6}\b", shifted_text)
            shifted_cost = int(match[0].replace(",", "")) if match else 0
            is_implausible = self.try_parse_integer("cost") > value * MAX_COST_PER_MASS
            return is_implausible and joined_value <= shifted_cost <= joined_value * MAX_COST_PER_MASS
        return False
