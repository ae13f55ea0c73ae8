"""Tables that could be misread give the right values, a warning or an error."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import UserError
from game.files import DecodingError
from game.ships.designs import Design
from game.ships.lists.export import serialize_roster_csv
from game.ships.roster import RosterEntry
from tests.corruption import FUZZ_SETTINGS
from tests.ships import sheets
from tests.ships.sheets import EXPECTED_DESIGN_VALUES, ROWS, list_design_values


def get_values(ship_list, attribute):
    return [getattr(entry.design, attribute) for entry in ship_list.entries]


def join_warnings(ship_list):
    return " ".join(ship_list.warnings)


@pytest.mark.parametrize(
    ("table", "expected_warning"),
    [
        ("Name,Qty,Total mass,Total points\nDart,4,96,324", "Total mass and Total points were divided"),
        ("Name,Qty,Mass (total),Points total,Total hull\nDart,4,96,324,28", "Total hull were divided"),
        ("Name,Qty,Total TMF,NPV\nDart,2,48,81", "Total TMF were divided"),
        ("Name,Qty,Total mass,NPV\nDart,4,24,81", "Total mass was read as the mass of one ship"),
        ("Name,Qty,Total mass,Total NPV\nDart,4,24,324", "Total mass was read as the mass of one ship"),
        ("Name,Qty,Mass,Points\n,,total,total\nDart,4,96,324", "were divided"),
        ("Name,Qty,Total mass,Mass,Points,Points each\nDart,4,96,24,324,81", "from the column Points each"),
        ("Name,Qty,Mass,Mass (each),Points (per ship)\nDart,4,96,24,81", ""),
        ("Name,Total mass,Total points\nDart,24,81", ""),
    ],
)
def test_totals_beside_a_quantity_give_one_ships_values(list_reader, table, expected_warning):
    ship_list = list_reader(table)
    assert list_design_values(ship_list) == EXPECTED_DESIGN_VALUES[:1]
    assert expected_warning in join_warnings(ship_list)
    assert bool(ship_list.warnings) == bool(expected_warning)


def test_an_indivisible_total_is_rejected(list_reader):
    with pytest.raises(UserError, match=r'Dart: The cost "325" is a total'):
        list_reader("Name,Qty,Mass,Total points\nDart,4,24,325")


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *((header, "3") for header in ("Fighters (groups)", "Ftr Grps", "Fighter wings", "Fighters [x6]")),
        *(("Fighters", cell) for cell in ("18", "3 grps", "3x6", "3 groups of 6", "3 bays")),
        ("Fighter groups", "3 groups"),
        ("Fighters (groups of 6)", "3"),
        ("Fighters\n,,,groups", "3"),
    ],
)
def test_fighter_groups_hold_six_craft(list_reader, header, cell):
    ship_list = list_reader(f"Name,Mass,Points,{header}\nArk,200,690,{cell}")
    assert get_values(ship_list, "trait_labels") == [["18 fighters"]]
    assert not ship_list.warnings


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Name,Mass,Points,Fighters\nArk,200,690,4", "For Ark, fighters were read as single craft"),
        ("Name,Mass,Points (000s)\nArk,200,690", "ignored in Points (000s)"),
        ("Name,Mass,Points,Hull\nDart,24,81,7\nArk,200,690,", "For Ark, the hull is blank"),
        ("Name,Mass,Points\nDart,81,24\nArk,200,690", "For Dart, the cost is below the mass"),
        ("Name,Mass,Points,Hull\nDart,24,81,37289", "For Dart, the hull is above the mass"),
        ("Name,Qty,Mass,Points\nDart,4,24,324", "For Dart, the cost is over 10 times the mass"),
    ],
)
def test_an_implausible_value_is_a_warning(list_reader, table, expected):
    [warning] = list_reader(table).warnings
    assert expected in warning


def test_a_warning_names_every_ship(list_reader):
    names = [f"Ship{index}x" for index in range(30)]
    [warning] = list_reader("Name,Mass,Points\n" + "".join(f"{name},81,24\n" for name in names)).warnings
    assert all(name in warning for name in names)


def read_marks(list_reader, column, marks):
    rows = (f"S{index},24,{81 + index},{mark}\n" for index, mark in enumerate(marks))
    return list_reader(f"Name,Mass,Points,{column}\n" + "".join(rows))


@pytest.mark.parametrize("column", ["FTL", "Armed", "ECM"])
@pytest.mark.parametrize(
    "marks",
    [
        *(("✓", "x"), ("Y", "X"), ("✔️", "❌"), ("✅", "✖️"), ("☑", "☒"), ("ü", "û"), ("o", "×")),
        *(("x", "-"), ("x", ""), ("Y", ""), ("1", ""), ("✓", "")),
    ],
)
def test_marks_are_read_by_the_rest_of_their_column(list_reader, column, marks):
    assert get_values(read_marks(list_reader, column, marks), column.lower()) == [True, False]


@pytest.mark.parametrize(
    ("marks", "expected", "expected_warning"),
    [
        (("Y", ""), [True, False], "For S1, the blank in the column FTL was read as no."),
        (("no", ""), [False, True], "For S1, the blank in the column FTL was read as yes."),
        (("Y", "N", ""), [True, False, True], "For S2, the blank in the column FTL was read as yes."),
        (("✓", "x"), [True, False], "For S1, the x in the column FTL was read as no."),
    ],
)
def test_an_inferred_ftl_is_a_warning(list_reader, marks, expected, expected_warning):
    ship_list = read_marks(list_reader, "FTL", marks)
    assert (get_values(ship_list, "ftl"), ship_list.warnings) == (expected, [expected_warning])


def test_an_x_beside_both_yes_and_no_is_rejected(list_reader):
    with pytest.raises(UserError, match=r"Row 4, S2: .* x could be either"):
        read_marks(list_reader, "FTL", ["yes", "no", "x"])


def test_an_x_beside_a_tick_is_no_weasel(list_reader):
    assert [size is None for size in get_values(read_marks(list_reader, "Weasel", "✓x"), "weasel")] == [
        False,
        True,
    ]


def build_merged_xlsx(rows, spans):
    def merge_cells(workbook):
        for (row, column), (height, width) in spans.items():
            workbook.worksheets[0].merge_cells(None, row + 1, column + 1, row + height, column + width)

    return sheets.build_xlsx(rows, edit_workbook=merge_cells)


@pytest.mark.parametrize(
    "build_workbook", [build_merged_xlsx, lambda rows, spans: sheets.build_ods(rows, spans=spans)]
)
class TestMergedCells:
    def test_a_value_applies_to_every_cell_that_it_covers(self, list_reader, build_workbook):
        rows = [
            ["Name", "Mass", "Points", "FTL", "Armed"],
            ["Monitors", None, None, None, None],
            ["Keep", 30, 90, "no", None],
            ["Tower", None, 95, None, None],
            ["Dart", 24, 81, "yes", "yes"],
        ]
        ship_list = list_reader(build_workbook(rows, {(1, 0): (1, 5), (2, 1): (2, 1), (2, 3): (2, 2)}))
        assert get_values(ship_list, "mass") == [30, 30, 24]
        assert get_values(ship_list, "ftl") == get_values(ship_list, "armed") == [False, False, True]
        assert "2 (Monitors)" in ship_list.warnings[0]
        assert "D3:E4 and B3:B4" in ship_list.warnings[1]

    def test_a_ship_on_two_rows_is_counted_once(self, list_reader, build_workbook):
        rows = [["Name", "Mass", "Points", "Qty", "Guns"], ["Dart", 24, 81, 2, "beam"], [*[None] * 4, "PDS"]]
        ship_list = list_reader(build_workbook(rows, {(1, column): (2, 1) for column in range(4)}))
        assert [entry.quantity for entry in ship_list.entries] == [2]
        assert ship_list.unused_rows == ("3 (PDS)",)

    def test_a_header_may_span_two_rows(self, list_reader, build_workbook):
        rows = [["Name", "Figures", None], [None, "Mass", "Points"], ["Dart", 24, 81]]
        assert (
            list_design_values(list_reader(build_workbook(rows, {(0, 0): (2, 1), (0, 1): (1, 2)})))
            == EXPECTED_DESIGN_VALUES[:1]
        )


@pytest.mark.parametrize(
    "hull",
    [
        *("2/2/2002", "02/02/02", "2/2/02", "3/3/25", "2002-02-02", "2.2.2002", "2-Feb", "Feb-02", "2:02"),
        *(datetime.date(2002, 2, 2), datetime.datetime(2002, 2, 2, 2), datetime.time(2, 2)),
    ],
)
def test_a_date_is_rejected_as_a_hull(list_reader, hull):
    with pytest.raises(UserError, match=r"Row 2, Dart: The hull .* is a date"):
        list_reader(sheets.build_xlsx([ROWS[0], ["Dart", 24, 81, hull]]))


@pytest.mark.parametrize(("hull", "expected"), [("2/2/2", 6), ("12/12/11", 35), ("3/3/2/2", 10)])
def test_rows_of_hull_boxes_are_not_dates(list_reader, hull, expected):
    assert get_values(list_reader(f"Name,Mass,Points,Hull\nArk,200,690,{hull}"), "hull") == [expected]


@pytest.mark.parametrize(
    ("row", "expected"),
    [(["Dart", 24, 81, 0.5], "is a fraction"), ([datetime.date(2002, 3, 1), 24, 81], "name .* is a date")],
)
def test_other_converted_cells_are_rejected(list_reader, row, expected):
    with pytest.raises(UserError, match=expected):
        list_reader(sheets.build_xlsx([ROWS[0], row]))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Name,Mass,Points,Hull,Notes\nKeep,310,1,045,93", "1,045"),
        ("Name,Mass,Points,Hull,Notes\nKeep,310,1,245,93", "1,245"),
        ("Name,Mass,Points,Notes\nKeep,310,1,245", "1,245"),
        ("Name,Points,Mass,Notes\nKeep,1,245,310", "1,245"),
        ("Name,Mass,Points,Notes\nKeep,1,200,4000", "1,200"),
        ("Name,Mass,Points,Notes,Paint\nKeep,1,200,4,100", "1,200"),
        ("Name,Points,Hull,Notes\nKeep,1,245,93", "1,245"),
    ],
)
def test_an_unquoted_thousands_separator_is_rejected(list_reader, table, expected):
    with pytest.raises(UserError, match=f"Row 2, Keep: The comma in {expected} splits"):
        list_reader(table, needs_mass=False)


def test_a_three_digit_neighbor_is_not_a_split_number(list_reader):
    assert (
        list_design_values(list_reader("Name,Mass,Points,Pennant\nDart,24,81,007"))
        == EXPECTED_DESIGN_VALUES[:1]
    )
    assert get_values(list_reader("Name,Mass,Points,Crew\nDart,8,120,240"), "cost") == [120]


@FUZZ_SETTINGS
@given(values=st.tuples(*[st.sampled_from([1, 8, 45, 200, 310, 999, 4000])] * 3))
def test_an_exported_design_round_trips_with_any_values(list_reader, values):
    roster = [RosterEntry(Design("Odd", *values))]
    assert list_reader(serialize_roster_csv(roster)).entries == roster


@pytest.mark.parametrize("name", ["Total (War)", "Total", "Sum", "Grand Total", "Average", "Budget"])
@pytest.mark.parametrize("index", range(3))
def test_a_ship_may_be_named_like_a_summary(list_reader, name, index):
    rows = [["Dart", 24, 81], ["Mule", 60, 110]]
    rows.insert(index, [name, 80, 268])
    ship_list = list_reader(sheets.build_csv([["Name", "Mass", "Points"], *rows, ["Total", 164, 459]]))
    assert get_values(ship_list, "name") == [row[0] for row in rows]
    assert ship_list.unused_rows == ("5 (Total)",)


@pytest.mark.parametrize(
    ("summary", "index", "is_warning"),
    [
        ("Total,84,191", 0, False),
        ("Total (2 ships),84,191", 2, False),
        ("Total,,5000", 2, False),
        ("Total,84,190", 2, True),
        ("Average,42,95.5", 2, False),
        ("Budget,,2000", 2, False),
    ],
)
def test_a_summary_row_is_named_and_is_no_ship(list_reader, summary, index, is_warning):
    rows = ["Dart,24,81", "Mule,60,110"]
    rows.insert(index, summary)
    ship_list = list_reader("\n".join(["Name,Mass,Points", *rows]), needs_mass=False)
    assert get_values(ship_list, "name") == ["Dart", "Mule"]
    assert bool(ship_list.warnings) == is_warning
    assert ship_list.unused_rows == (f"{index + 2} ({summary.partition(',')[0]})",)


def test_every_unused_column_row_and_sheet_is_named(list_reader):
    def hide_last_sheet(workbook):
        workbook.worksheets[-1].sheet_state = "hidden"

    fleet_rows = [
        ["Third fleet"],
        ["Name", "Mass", "Points", "Thrust", "", "Mass"],
        ["Dart", 24, 81, 6, "blue", 25],
        ["", "", "", "", "to paint"],
        ["Name", "Mass", "Points", "Paint"],
        ["Mule", 60, 110],
    ]
    other_sheets = [["Name", "Mass", "Pnts"], ["Lenov", 6, 21]], [], [*[[]] * 300, ["Rules"]], ROWS
    ship_list = list_reader(sheets.build_xlsx(fleet_rows, *other_sheets, edit_workbook=hide_last_sheet))
    assert ship_list.warnings == [
        "Sheets that were left out: Sheet1 (no column for cost) "
        "and Sheet3 (no column for name, cost or mass)."
    ]
    assert ship_list.describe_unused() == [
        "Columns that were not read: Thrust, E (no header), Mass (column F) and Paint.",
        "Rows that were not read: Sheet row 1 (Third fleet) and Sheet row 4 (to paint).",
        "Sheets that were not read: Sheet4 (hidden).",
    ]


@pytest.mark.parametrize(
    ("numbers", "expected"), [((4, 1), [4, 1]), ((1, 2), [0, 0]), (("D23", 4), [0, 0]), ((101, 7), [0, 0])]
)
def test_a_column_headed_number_is_a_quantity_unless_it_holds_identifiers(list_reader, numbers, expected):
    ship_list = list_reader(
        "Name,Mass,Points,Hull Pts,Number\nDart,24,81,12,{}\nMule,60,110,6,{}".format(*numbers)
    )
    assert [entry.quantity for entry in ship_list.entries] == expected
    assert get_values(ship_list, "hull") == [12, 6]
    assert "Number" in (join_warnings(ship_list) if any(expected) else ship_list.unused_columns)


def test_xls_is_read_with_its_merged_cells_errors_and_hidden_sheets(list_reader):
    ship_list = list_reader(sheets.XLS_PATH.read_bytes())
    assert list_design_values(ship_list) == EXPECTED_DESIGN_VALUES
    assert ship_list.unused_sheets == ("Drafts (hidden)",)
    assert "no result, in 1 cell" in ship_list.warnings[0]
    assert "F2:F4" in ship_list.warnings[1]


def test_an_xls_with_a_distant_cell_is_rejected_unread(list_reader, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    number_record = b"\x03\x02\x0e\x00"
    data = sheets.XLS_PATH.read_bytes().replace(number_record + bytes(4), number_record + b"\xff\xff\xff\x00")
    with pytest.raises(UserError, match="limit of 64 MB"):
        list_reader(data)


def test_a_web_page_named_xls_is_rejected(list_reader):
    with pytest.raises(UserError, match="It is HTML or XML"):
        list_reader("<html><table><tr><td>Name</td></tr></table></html>")


def test_a_legacy_encoding_is_reported_and_can_be_chosen(list_reader):
    data = "Name,Mass,Points\nOrzeł,24,81".encode("cp1250")
    assert "encoding Western European" in list_reader(data).encoding_warning
    ship_list = list_reader(data, encoding="cp1250")
    assert get_values(ship_list, "name") == ["Orzeł"]
    assert not ship_list.encoding_warning
    with pytest.raises(DecodingError, match=r"^ships\.any: .*encoding"):
        list_reader(data, encoding="utf-8")
