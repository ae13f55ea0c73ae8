"""Inferences that need a whole column: the meaning of its yes/no marks, and whether it holds totals."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from game.errors import require
from game.ships.lists import cells
from game.ships.lists.columns import SUMMABLE_COLUMNS, Layout
from game.ships.lists.report import ReadReport
from game.ships.lists.rows import TableRow

_BOOLEAN_COLUMNS = "ftl", "armed", "base", "ecm", "weasel", "sensors"
# A blank in the other boolean columns always means no.
_COLUMNS_WITH_DEFAULTS = {"ftl": "yes", "armed": "the usual value"}
_TYPICAL_COST_PER_MASS = 3
_MAX_AMBIGUOUS_QUANTITY = 50


class Conventions(NamedTuple):
    """How to interpret the ambiguous cells of one table."""

    # Each boolean column's value for an x.
    x_values: dict[str, bool]
    # The boolean columns in which a blank means no, instead of the default.
    blank_false_columns: set[str]
    # The columns to divide by the row's quantity.
    total_columns: set[str]


def infer_conventions(layout: Layout, rows: Sequence[TableRow], report: ReadReport) -> Conventions:
    """Return the conventions of `rows`, the ships under one header, and add each assumption to `report`.

    A column headed Number is removed from `layout` and `rows` if it holds identifiers.
    """
    _resolve_number_column(layout, rows, report)
    conventions = Conventions({}, set(), _find_total_columns(layout, rows, report))
    for column in _BOOLEAN_COLUMNS:
        if column in layout.indexes:
            _infer_marks(layout, rows, column, conventions, report)
    return conventions


def _resolve_number_column(layout: Layout, rows: Sequence[TableRow], report: ReadReport) -> None:
    """Drop a column headed Number from `layout` if it holds identifiers rather than quantities."""
    if "quantity" not in layout.indexes or cells.normalize_text(layout.get_title("quantity")) != "number":
        return
    texts = [row.texts["quantity"] for row in rows if row.has_value("quantity")]
    values = [int(text) for text in texts if len(text) <= 2 and text.isdecimal()]
    is_serial = len(values) > 1 and values == [*range(values[0], values[0] + len(values))]
    if is_serial or len(values) < len(texts) or max(values, default=0) > _MAX_AMBIGUOUS_QUANTITY:
        del layout.indexes["quantity"]
        for row in rows:
            row.texts.pop("quantity", None)
    else:
        report.warnings.append(f"The column {layout.get_title('quantity')} was read as the quantity.")


def _infer_marks(
    layout: Layout, rows: Sequence[TableRow], column: str, conventions: Conventions, report: ReadReport
) -> None:
    """Record in `conventions` what an x and a blank mean in the boolean `column`."""
    title = layout.get_title(column)
    marks = {cells.normalize_mark(row.texts[column]) for row in rows if column in row.texts}
    has_true = any(cells.parse_boolean(mark) for mark in marks)
    has_false = any(cells.parse_boolean(mark) is False for mark in marks)
    if marks & cells.AMBIGUOUS_MARKS:
        x_rows = [
            row for row in rows if cells.normalize_mark(row.texts.get(column, "")) in cells.AMBIGUOUS_MARKS
        ]
        with x_rows[0].locate_errors():
            require(
                not (has_true and has_false),
                f"The column {title} has both yes and no, so its x could be either. Write yes or no.",
            )
        conventions.x_values[column] = not has_true
        report.add_warning_for_names(
            (row.name for row in x_rows),
            f"For {{}}, the x in the column {title} was read as {'no' if has_true else 'yes'}.",
        )
        has_false = has_true or has_false
    if marks and column in _COLUMNS_WITH_DEFAULTS:
        if not has_false:
            conventions.blank_false_columns.add(column)
        meaning = _COLUMNS_WITH_DEFAULTS[column] if has_false else "no"
        report.add_warning_for_names(
            (row.name for row in rows if column not in row.texts),
            f"For {{}}, the blank in the column {title} was read as {meaning}.",
        )


def _find_total_columns(layout: Layout, rows: Sequence[TableRow], report: ReadReport) -> set[str]:
    columns = [
        column
        for column in SUMMABLE_COLUMNS
        if column in layout.indexes and layout.get_scope(column) == "total"
    ]
    multi_ship_rows = [row for row in rows if row.try_parse_integer("quantity") > 1] if columns else []
    if not multi_ship_rows:
        return set()
    # In Full Thrust, "total mass" is also the usual term for one ship's mass.
    if "mass" in columns and not _is_mass_multiplied(multi_ship_rows, "cost" in columns):
        columns.remove("mass")
        report.warnings.append(f"The column {layout.get_title('mass')} was read as the mass of one ship.")
    report.add_warning_for_names(
        map(layout.get_title, columns), "The values in {} were divided by the quantity."
    )
    return set(columns)


def _is_mass_multiplied(rows: Sequence[TableRow], is_cost_multiplied: bool) -> bool:
    """Return whether dividing the mass by the quantity gives the more typical cost for each unit of mass."""
    divided_error = undivided_error = 0.0
    for row in rows:
        cost, mass, quantity = map(row.try_parse_integer, ("cost", "mass", "quantity"))
        if cost and mass:
            ratio = cost / (quantity if is_cost_multiplied else 1) / mass / _TYPICAL_COST_PER_MASS
            undivided_error += abs(log(ratio))
            divided_error += abs(log(ratio * quantity))
    if is_cost_multiplied:
        # Two columns headed Total are most likely the same kind of total.
        return divided_error <= undivided_error + len(rows)
    is_divisible = not any(row.try_parse_integer("mass") % row.try_parse_integer("quantity") for row in rows)
    return is_divisible and divided_error <= undivided_error
