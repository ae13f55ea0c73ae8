import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from game import limits
from game.errors import UserError
from game.ships.catalog import load_starter_designs
from game.ships.designs import Consumable, Design, SizeClass, validate_design
from game.ships.lists import read_ship_list
from game.ships.lists.export import serialize_roster_csv
from game.ships.roster import DesignNameRegistry, RosterEntry
from game.storage.library import DesignLibrary
from tests.corruption import FUZZ_SETTINGS, corrupt_bytes, corrupt_zip_member
from tests.ships import sheets
from tests.ships.sheets import (
    ENCODERS_BY_FORMAT,
    EXPECTED_DESIGN_VALUES,
    ROWS,
    create_builder_ship,
    list_design_values,
)

parametrize_formats = pytest.mark.parametrize(
    "encode_rows", ENCODERS_BY_FORMAT.values(), ids=ENCODERS_BY_FORMAT
)


def get_only_design(ship_list):
    [entry] = ship_list.entries
    return entry.design


@pytest.mark.parametrize(
    "encode_rows",
    [*ENCODERS_BY_FORMAT.values(), sheets.create_builder_json],
    ids=[*ENCODERS_BY_FORMAT, "builder"],
)
def test_every_format_gives_the_same_designs(list_reader, encode_rows):
    ship_list = list_reader(encode_rows(ROWS))
    assert list_design_values(ship_list) == EXPECTED_DESIGN_VALUES
    assert not ship_list.warnings
    assert not ship_list.fighter_cost_warning


@parametrize_formats
@pytest.mark.parametrize("total_label", ["Total", "GRAND TOTAL:", ""])
def test_a_title_synonyms_other_columns_blank_rows_and_a_total_change_nothing(
    list_reader, encode_rows, total_label
):
    rows = [
        ["Third fleet, at cost; by name"],
        [],
        ["", "Notes", " NPV ", "ftl?", "Ship", "Hull boxes", "TMF (tons)", "cargo"],
    ]
    for name, mass, cost, hull, cargo, ftl in ROWS[1:]:
        rows += [["", "two\nlines", cost, ftl[0].upper(), f" {name} ", hull, mass, cargo or ""], [""] * 8]
    ship_list = list_reader(encode_rows([*rows, ["", "", 1504, "", total_label, "", 474]]))
    assert list_design_values(ship_list) == EXPECTED_DESIGN_VALUES
    assert not ship_list.warnings


def test_omitted_columns_take_default_values(list_reader):
    entries = list_reader("design,crat,mass\nA,10,15\nB,10,24\nC,10,1").entries
    assert [(entry.design.hull, entry.design.ftl, entry.quantity) for entry in entries] == [
        (5, True, 0),
        (7, True, 0),
        (1, True, 0),
    ]
    assert get_only_design(list_reader("name,cost\nA,110", needs_mass=False)).mass == 0


def test_optional_columns_are_read(list_reader):
    header = "name,mass,cost,fighters,missiles,armor,troops,hospitals,weasel,qty,class"
    [carrier, decoy] = list_reader(
        f"{header}\nA,200,700,6 groups,2,8,3,1,no,x2,Fleet carrier\nB,20,70,-,,,,,yes,1,"
    ).entries
    assert carrier == RosterEntry(
        Design(
            *("A", 200, 700, 60, "Fleet carrier"),
            consumables=(Consumable("fighters", 36, 3), Consumable("missiles", 2, 6)),
            weapon="bombers",
            armour=8,
            troops=3,
            hospitals=1,
        ),
        2,
    )
    assert decoy.design.weasel is SizeClass.CRUISER


@pytest.mark.parametrize(
    ("delimiter", "cost_text", "expected_cost"),
    [
        *(
            (",", cost_text, 1045)
            for cost_text in ('"1,045"', "1 045", "1045.00", "1045 pts", "'1045", "1'045", '"1,045.0"')
        ),
        (";", "1.000", 1000),
        (";", "81,0", 81),
        (",", '"1,000"', 1000),
    ],
)
def test_common_number_formats_are_parsed(list_reader, delimiter, cost_text, expected_cost):
    assert (
        get_only_design(
            list_reader(f"name{delimiter}mass{delimiter}cost\nA{delimiter}24{delimiter}{cost_text}")
        ).cost
        == expected_cost
    )


def test_headings_are_skipped_repeats_are_merged_and_duplicate_names_are_numbered(list_reader):
    ship_list = list_reader(
        "name,mass,cost,qty\nEscorts\nDart,24,81,2\nname,mass,cost,qty\n"
        "Dart,24,81,1\ndart,30,99,1\nTotal Eclipse,54,180,1"
    )
    assert [(entry.design.name, entry.quantity) for entry in ship_list.entries] == [
        ("Dart", 3),
        ("dart 2", 1),
        ("Total Eclipse", 1),
    ]
    assert "Escorts" in ship_list.warnings[0]
    assert "dart 2" in ship_list.warnings[1]


def test_every_visible_sheet_with_ships_is_read(list_reader):
    def hide_last_sheet(workbook):
        workbook.worksheets[-1].sheet_state = "hidden"

    sheet_rows = [["House rules"]], ROWS[:3], ROWS[:1] + ROWS[3:], [ROWS[0], ["Secret", 1, 1]]
    assert (
        list_design_values(list_reader(sheets.build_xlsx(*sheet_rows, edit_workbook=hide_last_sheet)))
        == EXPECTED_DESIGN_VALUES
    )


def test_ship_builder_systems_map_to_design_fields(list_reader):
    systems = [
        *({"name": "bay", "type": kind, "capacity": 5} for kind in ("cargo", "cargo", "passenger")),
        *({"name": "magazine", "capacity": 4}, {"name": "decoy", "type": "capital"}, {"name": "ecm"}),
        {"name": "sensors", "advanced": True},
    ]
    ordnance = [{"name": name} for name in ("missile", "salvo", "salvoLauncher")]
    ship = create_builder_ship(
        "", 90, 300, 27, False, systems, ordnance=ordnance, fighters=[{}, {}], armour=[[3, 1], [2, 0]]
    )
    ship_list = list_reader(json.dumps(ship))
    assert get_only_design(ship_list) == Design(
        *("Frigate", 90, 300, 27, "Frigate", 10, False),
        consumables=(Consumable("fighters", 12, 3), Consumable("missiles", 1, 6), Consumable("salvos", 5, 6)),
        weasel=SizeClass.CAPITAL,
        sensors="superior",
        ecm=True,
        weapon="bombers",
        armour=6,
    )
    assert "Frigate" in ship_list.fighter_cost_warning
    list_with_fighter_costs = ship_list.add_fighter_costs()
    assert get_only_design(list_with_fighter_costs).cost == 336
    assert not list_with_fighter_costs.fighter_cost_warning
    assert not get_only_design(list_reader(json.dumps(create_builder_ship(weapons=[{"name": "pds"}])))).armed


def test_a_list_of_fleets_counts_its_ships(list_reader):
    fleets = [
        {"name": "One", "ships": [create_builder_ship(), create_builder_ship("Lance")]},
        {"name": "Two", "ships": [create_builder_ship()]},
    ]
    assert [(entry.design.name, entry.quantity) for entry in list_reader(json.dumps(fleets)).entries] == [
        ("Dart", 2),
        ("Lance", 1),
    ]


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        ("", "no column for name, cost or mass"),
        ("name,cost\nA,5", "no column for mass.*tmf"),
        ("name,mass,cost", "lists no ships"),
        ("name,mass,cost\n\nA,big,5", 'Row 3, A: The mass "big" is not a number'),
        ("name,mass,cost\nA,5,", "Row 2, A: It has no cost"),
        ("name,mass,cost\nA,5,9\n,6,20\nC,5,9", "Row 3: The design needs a name"),
        ("name,mass,cost\nA,5,80.5", "not a whole number"),
        ("name,mass,cost\nA,-5,9", '"-5" is not a number from 0 up'),
        ("name,mass,cost\nA,5,1.000", "thousands or a fraction"),
        ("name,mass,cost\nA,5,1,045", "more cells than the header"),
        ("name,mass,cost\nA,5,0", "Cost must be from 1"),
        ("name,mass,cost,ftl\nA,5,9,maybe", '"maybe" is neither yes nor no'),
        ('name,mass,cost,notes\nA,5,9,"big\nB,5,9,small\n', "Line 2 opens a quotation mark"),
        (f"name,mass,cost\n{'A' * 81},5,9", "the limit is 80"),
        ("name,mass,cost,qty\nA,5,9,20001", "the limit is 20,000"),
        ("name,mass,cost\n" + "A,5,9\n" * 20_001, "Row 20,002, A: The limit is 20,000"),
        ('{"name": "A", "mass": 5, "hull": {"points": 2}}', "Ship 1, A: .*points"),
        ('{"ships": [{"name": "A"', "broken"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", "not a ship list"),
        (
            sheets.build_xlsx([["Notes"]], [ROWS[0], ["A", 5, "dear"]]),
            'Sheet "Sheet1", row 2, A: The cost "dear"',
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_an_error_names_the_file_the_row_and_the_cause(list_reader, data, expected_message):
    with pytest.raises(UserError, match=f"^ships.any: .*{expected_message}"):
        list_reader(data)


def test_a_file_that_expands_past_the_size_limit_is_rejected_before_parsing(
    list_reader, monkeypatch, tmp_path
):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    oversized_archive = io.BytesIO(sheets.build_xlsx(ROWS))
    with zipfile.ZipFile(oversized_archive, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(limits.MAX_FILE_BYTES))
    distant_cell_workbook = sheets.build_xlsx(
        ROWS, edit_workbook=lambda workbook: workbook.worksheets[0].cell(1_000_000, 16_000, "x")
    )
    for data in (
        oversized_archive.getvalue(),
        distant_cell_workbook,
        sheets.build_ods(ROWS, row_repeat_count=200_000),
    ):
        with pytest.raises(UserError, match="limit of 64 MB"):
            list_reader(data)
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(UserError, match="limit of 64 MB"):
        read_ship_list(path)


_VALID_FILES = [
    *(encode_rows(ROWS) for encode_rows in ENCODERS_BY_FORMAT.values()),
    sheets.create_builder_json(ROWS),
    sheets.XLS_PATH.read_bytes(),
    serialize_roster_csv([*map(RosterEntry, load_starter_designs())]),
]


@pytest.mark.parametrize(
    "corruption_strategy",
    [
        *map(corrupt_bytes, _VALID_FILES),
        corrupt_zip_member(sheets.build_xlsx(ROWS)),
        corrupt_zip_member(sheets.build_ods(ROWS)),
    ],
)
@FUZZ_SETTINGS
@given(data=st.data())
def test_a_corrupted_list_gives_valid_designs_or_a_user_error(list_reader, corruption_strategy, data):
    try:
        ship_list = list_reader(data.draw(corruption_strategy))
    except UserError as error:
        assert str(error).startswith("ships.any: ")
    else:
        assert ship_list.entries
        assert all(validate_design(entry.design) == entry.design for entry in ship_list.entries)


AMBIGUOUS_NAMES = [
    "=1+1",
    "+A",
    "-A",
    "@A",
    "'=A",
    "'tis",
    "007",
    "1E5",
    "3/4",
    "TRUE",
    "Total",
    "Sum",
    "Gesamt",
    "name",
    "-",
    'A "B", C;D',
    "大和",
]


def test_a_roster_round_trips_and_names_stay_text(list_reader):
    base_design = Design(
        "", 9, 9, 9, consumables=(Consumable("=mines at sea", 2, 5),), hull_price=0, troops=2
    )
    designs = [
        *load_starter_designs(),
        *(replace(base_design, name=name, role=name) for name in AMBIGUOUS_NAMES),
    ]
    roster = [RosterEntry(design, index % 3) for index, design in enumerate(designs)]
    data = serialize_roster_csv(roster)
    assert list_reader(data).entries == roster
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert "'=1+1" in cells
    assert "'007" in cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


@FUZZ_SETTINGS
@given(name=st.text(min_size=1, max_size=12))
def test_any_valid_design_name_round_trips(list_reader, name):
    try:
        design = validate_design(Design(name, 9, 9, 9))
    except UserError:
        return
    assert get_only_design(list_reader(serialize_roster_csv([RosterEntry(design)]))) == design


def test_a_design_keeps_its_assigned_name_suffix():
    first, second, third = (Design("Dart", mass, 9, 9) for mass in (1, 2, 3))
    registry = DesignNameRegistry([first, replace(second, name="Dart 2"), replace(third, name="Dart 3")])
    designs = third, second, first, replace(first, mass=4)
    names = [registry.assign_unique_name(design).name for design in designs]
    assert names == ["Dart 3", "Dart 2", "Dart", "Dart 4"]


def test_the_library_persists_designs_and_never_overwrites_an_unreadable_file(tmp_path):
    library = DesignLibrary(tmp_path / "new")
    first, second, *_ = load_starter_designs()
    conflicting_design = replace(first, cost=999)
    assert library.add_designs([first, second]) == 2
    assert library.add_designs([conflicting_design, second]) == 1
    assert library.add_designs([conflicting_design]) == 0
    library.remove_designs([second])
    assert DesignLibrary(tmp_path / "new").read_designs() == [
        first,
        replace(conflicting_design, name=f"{first.name} 2"),
    ]
    library.path.write_text("name,cost\nMine,lots")
    with pytest.raises(UserError, match="lots"):
        library.add_designs([second])
    assert library.path.read_text() == "name,cost\nMine,lots"


@pytest.mark.parametrize(
    "table",
    [
        "Name,Qty,Mass,Total cost,Cost per ship\nDart,4,24,324,81",
        "Qty,Ship,Mass,Unit cost,Points\n4,Dart,24,81,324",
        "Ship,Mass,Cost (£),Price,Points,Hull\nDart,24,4,4.50,81,2/2/2/1",
        "Ship,Mass,Cost,Hull\nDart,24,81,Average",
        "Name,Qty,Mass,Total points\nDart,4,24,324",
        "Name,Mass,Points (total),Points (CPV),Points (NPV)\nDart,24,324,63,81",
        "Ship #,Class,Mass,Cost,Hull %,Hull (rows),Hull (boxes)\n1,Dart,24,81,30,4,7\n\x1a",
    ],
)
def test_a_column_with_a_similar_header_is_not_misread(list_reader, table):
    assert list_design_values(list_reader(table)) == EXPECTED_DESIGN_VALUES[:1]


@pytest.mark.parametrize("label", ["TOTAL NPV", "Escorts total", "Total for fleet", "", "2"])
def test_subtotals_are_detected_by_their_sums(list_reader, label):
    note = "total" if label.isdecimal() else ""
    rows = f"A,24,81\nB,30,90\n{label},54,171,{note}\nC,1,2\nD,3,4\n{label},4,6,{note}\n{label},58,177,{note}"
    assert [name for name, *_ in list_design_values(list_reader(f"name,mass,cost,notes\n{rows}"))] == list(
        "ABCD"
    )


@pytest.mark.parametrize(
    ("table", "expected_message"),
    [
        ("name,mass,cost,qty\nA,24,81,1\n,24,81,3", "needs a name"),
        ('name,mass,cost,notes\nA,5,9,"big\nB,5,9,x\nC,5,9,6" guns\nD,5,9', "quotation mark"),
        ("name,mass,cost,hull\nA,24,81,7.200", "thousands or a fraction"),
        ("name,mass,cost,hull,notes\nA,310,1,045,93,", "more cells"),
        ("name,mass,cost,,name,mass,cost\nA,5,9,,B,5,9", "side by side"),
    ],
)
def test_an_ambiguous_table_is_rejected(list_reader, table, expected_message):
    with pytest.raises(UserError, match=expected_message):
        list_reader(table)


def test_a_skipped_sheet_or_a_formula_without_a_result_is_a_warning(list_reader):
    ship_list = list_reader(
        sheets.build_xlsx([ROWS[0], ["A", 24, 81, "=B2*0.3"]], [["Name", "Cost"], ["B", 5]])
    )
    assert "no result, in 1 cell" in ship_list.warnings[0]
    assert "Sheet1" in ship_list.warnings[1]


def test_repeated_text_and_cells_without_a_reference_count_toward_the_size_limit(list_reader, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    distant_row_archive = io.BytesIO()
    with zipfile.ZipFile(distant_row_archive, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<row r="1048576">' + "<c><v>1</v></c>" * 90 + "</row>")
    for data in (distant_row_archive.getvalue(), sheets.build_ods([["x" * 10_000]], row_repeat_count=10_000)):
        with pytest.raises(UserError, match="limit of 64 MB"):
            list_reader(data)


@pytest.mark.parametrize("name", ["Élan", "Éclair déjà vu", "Größe", "Niño"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
def test_accented_names_are_decoded(list_reader, name, encoding):
    assert (
        get_only_design(list_reader(f"Départ;;\nname;mass;cost\n{name};24;81".encode(encoding))).name == name
    )


def test_a_two_row_header_a_check_mark_column_and_a_possible_total_row_are_read(list_reader):
    ship_list = list_reader(
        "Ship,Mass,Cost,Ordnance,,FTL,Paint\n,,,Fighters,Missiles,,\nA,50,90,6,2,x,\nB,9,30,,,,\nAlpha,59,120"
    )
    assert [(len(entry.design.consumables), entry.design.ftl) for entry in ship_list.entries] == [
        (2, True),
        (0, False),
        (0, False),
    ]
    assert "Alpha has the sums" in ship_list.warnings[0]
    assert "Paint" in ship_list.unused_columns
