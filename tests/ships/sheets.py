"""Builds ship lists in each supported file format."""

import csv
import io
import json
from pathlib import Path

import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

ROWS = [
    ["Name", "Mass", "Cost", "Hull", "Cargo", "FTL"],
    ["Dart", 24, 81, 7, 0, "yes"],
    ["Ærø", 80, 268, 24, 0, "yes"],
    ["Mule, heavy", 60, 110, 6, 32, "yes"],
    ["Bastion", 310, 1045, 93, 0, "no"],
]
# ROWS, written by xlwt with F2:F4 merged, #DIV/0! in E2, a hidden sheet Drafts and an empty sheet.
XLS_PATH = Path(__file__).with_name("fleet.xls")
EXPECTED_DESIGN_VALUES = [(*row[:5], row[5] == "yes") for row in ROWS[1:]]


def list_design_values(ship_list):
    designs = (entry.design for entry in ship_list.entries)
    return [
        (design.name, design.mass, design.cost, design.hull, design.cargo, design.ftl) for design in designs
    ]


def build_csv(rows, delimiter=",", encoding="utf-8", line_ending="\r\n"):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter, lineterminator="\r\n").writerows(rows)
    return output.getvalue().replace("\r\n", line_ending).encode(encoding)


def build_xlsx(*sheets, edit_workbook=lambda workbook: None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    edit_workbook(workbook)
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def build_ods(rows, row_repeat_count=1, spans=None):
    """Return an ODS file. `spans` maps a merged cell's zero-based (row, column) to its (height, width)."""
    workbook = OpenDocumentSpreadsheet()
    table = Table(name="Ships")
    for row_index, row in enumerate(rows):
        table.addElement(table_row := TableRow(numberrowsrepeated=row_repeat_count))
        for column_index, value in enumerate(row):
            if value is None:
                table_row.addElement(CoveredTableCell())
                continue
            cell_attributes = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            if span := (spans or {}).get((row_index, column_index)):
                cell_attributes |= {"numberrowsspanned": span[0], "numbercolumnsspanned": span[1]}
            table_row.addElement(cell := TableCell(**cell_attributes))
            cell.addElement(P(text=str(value)))
        table_row.addElement(TableCell(numbercolumnsrepeated=16000))
    table.addElement(table_row := TableRow(numberrowsrepeated=1_000_000))
    table_row.addElement(TableCell(numbercolumnsrepeated=16000))
    workbook.spreadsheet.addElement(table)
    output = io.BytesIO()
    workbook.write(output)
    return output.getvalue()


def create_builder_ship(name="Dart", mass=24, points=81, hull=7, ftl=True, systems=(), **fields):
    ftl_systems = [{"name": "ftl"}] if ftl else []
    systems = [{"name": "drive", "thrust": 4}, *ftl_systems, *systems]
    ship = {
        "name": name,
        "class": "Frigate",
        "mass": mass,
        "points": points,
        "hull": {"points": hull, "rows": 4},
    }
    return ship | {"systems": systems, "weapons": [{"name": "beam", "class": 2}], "cpv": 9} | fields


def create_builder_json(rows):
    ships = [
        create_builder_ship(
            name, mass, cost, hull, ftl == "yes", [{"name": "bay", "type": "cargo", "capacity": cargo}]
        )
        for name, mass, cost, hull, cargo, ftl in rows[1:]
    ]
    return json.dumps({"name": "Fleet", "ships": ships}).encode()


ENCODERS_BY_FORMAT = {
    "csv": build_csv,
    "semicolons": lambda rows: build_csv(rows, ";", "cp1252"),
    "excel's unicode text": lambda rows: build_csv(rows, "\t", "utf-16"),
    "old mac line ends": lambda rows: build_csv(rows, encoding="utf-8-sig", line_ending="\r"),
    "xlsx": build_xlsx,
    "ods": build_ods,
}
