"""Distinguishing totals and other summary rows from ships, by their labels and their sums."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from game.ships.lists import cells
from game.ships.lists.report import ReadReport
from game.ships.lists.rows import TableRow

_AVERAGE_LABELS = frozenset({"average", "averages", "avg", "mean"})
_BUDGET_LABELS = frozenset({"budget", "limit", "points limit", "remaining", "points left", "unspent"})


class _RunningTotals:
    """The cost and mass sums of consecutive rows, both unweighted and weighted by quantity."""

    def __init__(self) -> None:
        self.row_count = 0
        self._sums = Counter[str]()

    def add_row(self, cost: int, mass: int, quantity: int) -> None:
        self.row_count += 1
        sums = self._sums
        sums["cost"] += cost
        sums["mass"] += mass
        sums["weighted cost"] += cost * quantity
        sums["weighted mass"] += mass * quantity

    def matches_totals(self, cost: int, mass: int) -> bool:
        sums = self._sums
        return cost in (sums["cost"], sums["weighted cost"]) and (
            mass in (0, sums["mass"], sums["weighted mass"])
        )

    def is_near_total(self, cost: int) -> bool:
        """Return whether `cost` could be a typed total that is out of date."""
        costs = self._sums["cost"], self._sums["weighted cost"]
        return self.row_count > 1 and any(abs(cost - total) * 4 <= total for total in costs)

    def is_average(self, cost: int) -> bool:
        return self.row_count > 1 and abs(cost - self._sums["cost"] / self.row_count) <= 1


def _parse_values(row: TableRow) -> tuple[int, int, int]:
    return row.try_parse_integer("cost"), row.try_parse_integer("mass"), row.try_parse_integer("quantity")


def _is_total_of_following_rows(rows: Sequence[TableRow], index: int, cost: int, mass: int) -> bool:
    """Return whether the row at `index` is a total written above its ships."""
    sums = _RunningTotals()
    following_rows = map(rows.__getitem__, range(index + 1, len(rows)))
    for row in takewhile(lambda row: not cells.is_total_label(row.name), following_rows):
        sums.add_row(*_parse_values(row))
    return sums.matches_totals(cost, mass)


def _describe_ambiguous_total(row: TableRow, is_summary: bool) -> str:
    subject = (
        f"{cells.format_excerpt(row.name)}, in row {row.row_number:,}, is not the sum of the other rows."
    )
    if is_summary:
        return f"{subject} It was taken for a total. If it is a ship, put an apostrophe before its name."
    return f"{subject} It was read as a ship. If it is a total, leave it out."


def classify_rows(rows: Sequence[TableRow], report: ReadReport) -> Iterator[tuple[TableRow, bool]]:
    """Yield each row, and whether it is a summary rather than a ship."""
    all_sums, section_sums = _RunningTotals(), _RunningTotals()
    for index, row in enumerate(rows):
        cost, mass, quantity = _parse_values(row)
        name = row.name
        label = cells.normalize_text(name)
        is_labeled = cells.is_total_label(name)
        may_be_total = is_labeled or not name or name.isdecimal() or cells.contains_total_label(name)
        mentions_total = is_labeled or (
            may_be_total and any(cells.contains_total_label(cells.format_cell(cell)) for cell in row.cells)
        )
        lacks_mass = "mass" in row.layout.indexes and not row.has_value("mass")
        # An unlabeled copy of a single row above is more likely a ship.
        has_sums = any(
            sums.row_count >= (1 if mentions_total else 2) and sums.matches_totals(cost, mass)
            for sums in (all_sums, section_sums)
        )
        if label in _AVERAGE_LABELS or label in _BUDGET_LABELS:
            is_summary = (lacks_mass and "quantity" not in row.texts) or (
                label in _AVERAGE_LABELS and (not cost or all_sums.is_average(cost))
            )
        elif mentions_total:
            is_summary = has_sums or not name or not row.has_value("cost")
        else:
            is_summary = not name and (has_sums or not row.has_value("cost"))
        if is_labeled and not is_summary:
            is_summary = lacks_mass or not cost or _is_total_of_following_rows(rows, index, cost, mass)
            if not is_summary:
                is_summary = "ftl" not in row.texts and (
                    all_sums.is_near_total(cost) or section_sums.is_near_total(cost)
                )
                report.warnings.append(_describe_ambiguous_total(row, is_summary))
        elif has_sums and not is_summary:
            report.warnings.append(f"{name} has the sums of the rows above. If it is no ship, leave it out.")
        if is_summary:
            section_sums = _RunningTotals()
        else:
            all_sums.add_row(cost, mass, quantity)
            section_sums.add_row(cost, mass, quantity)
        yield row, is_summary
