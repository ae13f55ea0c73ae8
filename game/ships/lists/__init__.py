"""Importing users' ship lists from spreadsheets, delimited text and ship builder JSON."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from game import limits
from game.errors import UserError, require
from game.files import BinaryDataError, DecodingError, decode_text, read_bytes
from game.ships.designs import DEFAULT_CONSUMABLE_PRICES, MAX_DESIGN_VALUE
from game.ships.lists import builder, columns, sheets, table, workbooks
from game.ships.lists.report import ReadReport
from game.ships.lists.rows import MAX_COST_PER_MASS
from game.ships.roster import Roster, RosterEntry, merge_entries
from game.text import format_count, format_list

SHIP_LIST_SUFFIXES = ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".json"
POINTS_PER_FIGHTER_GROUP = builder.FIGHTERS_PER_GROUP * DEFAULT_CONSUMABLE_PRICES["fighters"]
_NOT_A_SHIP_LIST_MESSAGE = "This is not a ship list. Save it as CSV, xlsx or ods."


class ShipList(NamedTuple):
    """The entries read from a ship list file, with warnings and the parts of the file that were not read."""

    entries: list[RosterEntry]
    # One for each assumption that was made and each implausible value.
    warnings: list[str]
    # The carriers read from a ship builder file. Older files omit fighters from a carrier's points.
    carrier_names: tuple[str, ...] = ()
    unused_columns: tuple[str, ...] = ()
    unused_rows: tuple[str, ...] = ()
    unused_sheets: tuple[str, ...] = ()
    # Set if the file is text that is not Unicode, and no encoding was requested.
    encoding_warning: str = ""

    @property
    def fighter_cost_warning(self) -> str:
        """A warning that the carriers' points may omit fighters; empty if `carrier_names` is empty."""
        if not self.carrier_names:
            return ""
        return (
            f"The points of {format_list(self.carrier_names)} are as stored. Newer ship builder files count "
            f"fighters in them, at {POINTS_PER_FIGHTER_GROUP} a group, and older ones do not."
        )

    def describe_unused(self) -> list[str]:
        """Return a sentence each for the columns, rows and sheets that were not read."""
        groups = {"Columns": self.unused_columns, "Rows": self.unused_rows, "Sheets": self.unused_sheets}
        return [
            f"{noun} that were not read: {format_list(names, limits.MAX_SHIPS)}."
            for noun, names in groups.items()
            if names
        ]

    def add_fighter_costs(self) -> ShipList:
        """Return the list with each carrier's fighters added to its cost. A second call has no effect."""

        def add_fighter_cost(entry: RosterEntry) -> RosterEntry:
            design = entry.design
            fighter_cost = sum(
                consumable.count * consumable.unit_cost
                for consumable in design.consumables
                if consumable.kind == "fighters"
            )
            return replace(
                entry, design=replace(design, cost=min(design.cost + fighter_cost, MAX_DESIGN_VALUE))
            )

        if not self.carrier_names:
            return self
        return self._replace(entries=[*map(add_fighter_cost, self.entries)], carrier_names=())


def read_ship_list(path: Path, needs_mass: bool = True, encoding: str | None = None) -> ShipList:
    """Read the ship list at `path`, detecting its format by content. `encoding` applies only to text."""
    data = read_bytes(path)
    report = ReadReport()
    try:
        return _parse_ship_list(data, needs_mass, encoding, report)
    except BinaryDataError as error:
        raise UserError(f"{path.name}: {_NOT_A_SHIP_LIST_MESSAGE}") from error
    except DecodingError as error:
        raise DecodingError(f"{path.name}: {error}") from error
    except UserError as error:
        # A formula with no result may be the cause.
        formula_warnings = [warning for warning in report.warnings[:1] if warning.startswith("Formulas")]
        raise UserError(" ".join([f"{path.name}: {error}", *formula_warnings])) from error


def _parse_ship_list(data: bytes, needs_mass: bool, encoding: str | None, report: ReadReport) -> ShipList:
    is_from_builder = False
    encoding_warning = ""
    if workbooks.is_workbook(data):
        raw_entries = table.read_tables(workbooks.read_workbook(data, report), needs_mass, report)
    else:
        decoded = decode_text(data, encoding)
        encoding_warning = " ".join(decoded.warnings)
        # Some programs export a web page under the name .xls.
        is_markup = decoded.text[:200].lstrip().lower().startswith(("<?xml", "<!doctype", "<html", "<table"))
        require(not is_markup, "It is HTML or XML. Open it in your spreadsheet and save it as xlsx or CSV.")
        if is_from_builder := builder.is_json(decoded.text):
            raw_entries = builder.read_builder_json(decoded.text, report)
        else:
            sheet = sheets.read_delimited_text(decoded.text, columns.is_header)
            raw_entries = table.read_tables([sheet], needs_mass, report)
    require(raw_entries, "It lists no ships. Add at least one.")
    entries = merge_entries(raw_entries)
    ship_count = sum(entry.quantity for entry in entries)
    require(
        ship_count <= limits.MAX_SHIPS,
        f"It lists {format_count(ship_count, 'ship')}; the limit is {limits.MAX_SHIPS:,}.",
    )
    raw_designs = {entry.design for entry in raw_entries}
    report.add_warning_for_names(
        (entry.design.name for entry in entries if entry.design not in raw_designs),
        "Different designs that shared a name were numbered: {}.",
    )
    _report_implausible_values(entries, report)
    carrier_names = (
        entry.design.name
        for entry in entries
        if is_from_builder and any(consumable.kind == "fighters" for consumable in entry.design.consumables)
    )
    return ShipList(
        entries,
        list(dict.fromkeys(report.warnings)),
        tuple(carrier_names),
        tuple(dict.fromkeys(report.unused_columns)),
        tuple(report.unused_rows),
        tuple(report.unused_sheets),
        encoding_warning,
    )


def _report_implausible_values(entries: Roster, report: ReadReport) -> None:
    designs = [entry.design for entry in entries if entry.design.mass]
    report.add_warning_for_names(
        (design.name for design in designs if design.cost < design.mass),
        "For {}, the cost is below the mass. Check both.",
    )
    report.add_warning_for_names(
        (design.name for design in designs if design.hull > design.mass),
        "For {}, the hull is above the mass. Check both.",
    )
    report.add_warning_for_names(
        (design.name for design in designs if design.cost > design.mass * MAX_COST_PER_MASS),
        f"For {{}}, the cost is over {MAX_COST_PER_MASS} times the mass. Check that it is for one ship.",
    )
