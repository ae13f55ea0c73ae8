import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import UserError
from game.maps.loader import is_map_file, open_map
from game.maps.traveller import read_sector
from tests.corruption import FUZZ_SETTINGS, corrupt_bytes

WORLDS = [("0101", "Ansa", "G2 V"), ("0202", "Port Ærø", "M1 V"), ("0303", "", ""), ("0911", "Ansa", "D")]
EXPECTED_STARS = [("Ansa", 0, 0), ("Port Ærø", 1, 1), ("Hex 0303", 2, 2), ("Ansa 2", 8, 10)]
TAB_DELIMITED_SECTOR = "# Made up\n\nSector\tName\tHex\tUWP\tStars\n" + "".join(
    f"Tarn\t{name}\t{hex_number}\tX000000-0\t{spectral_type}\n" for hex_number, name, spectral_type in WORLDS
)
FIXED_WIDTH_SECTOR = (
    "# Name: Tarn\nHex  Name         UWP       {Ix}   Stellar\n---- ------------ --------- ------ -------\n"
    + "".join(
        f"{hex_number} {name:12} X000000-0 {{ 1 }}  {spectral_type}".rstrip() + "\n# a note\n"
        for hex_number, name, spectral_type in WORLDS
    )
)
LEGACY_SECTOR = "".join(
    f"{name:14}{hex_number} B55A7C9-8  N Ri C0 O:0102    A 703 Im {spectral_type}\n"
    for hex_number, name, spectral_type in WORLDS
)
POLISH_SECTOR = "Hex\tName\n0101\tŁódź\n0102\tŚwit\n0201\tAnsa\n"


def list_stars(starmap):
    return [(star.name, star.col, star.row) for star in starmap.stars]


@pytest.fixture(scope="module")
def sector_writer(tmp_path_factory):
    """A function that writes text or bytes to a file called `name`, and returns its path."""
    directory = tmp_path_factory.mktemp("sectors")

    def write_sector(data, name="sector.txt"):
        path = directory / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return write_sector


@pytest.mark.parametrize(
    "text",
    [TAB_DELIMITED_SECTOR, FIXED_WIDTH_SECTOR, TAB_DELIMITED_SECTOR.replace("\t0", "\t").replace("\t", ",")],
    ids=["tabs", "columns", "resaved"],
)
@pytest.mark.parametrize(
    ("encoding", "line_ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r"), ("utf-16", "\r\n")],
)
def test_both_formats_are_read_in_any_encoding_and_line_ending(sector_writer, text, encoding, line_ending):
    path = sector_writer(text.replace("\n", line_ending).encode(encoding))
    assert is_map_file(path)
    starmap, warnings = read_sector(path)
    grid = starmap.grid
    assert [(star.name, star.col, star.row) for star in starmap.stars] == EXPECTED_STARS
    assert (starmap.name, grid.columns, grid.rows, grid.axis, grid.even) == ("Tarn", 16, 20, "x", False)
    assert [bool(star.colour) for star in starmap.stars] == [True, True, False, False]
    assert "Ansa 2" in warnings[-1]
    assert ["Windows-1252" in warning for warning in warnings[:-1]] == (
        [True] if encoding == "cp1252" else []
    )
    assert open_map(path).starmap == starmap


def test_even_numbered_columns_sit_lower_as_in_traveller(sector_writer):
    starmap = read_sector(sector_writer("Hex\tName\n0101\tA\n0201\tB\n0102\tC\n0202\tD\n")).starmap
    hex_a, hex_b, hex_c, hex_d = starmap.systems
    pairs = (hex_a, hex_b), (hex_c, hex_b), (hex_a, hex_d)
    assert [starmap.grid.get_distance(*pair) for pair in pairs] == [1, 1, 2]


def test_quotes_of_a_spreadsheet_are_removed_and_those_of_a_name_are_kept(sector_writer):
    text = 'Name\tHex\n"Port\tAnsa"\t0101\n"Lucky" Star\t0102\n"The ""Rock"""\t0103\n'
    names = [star.name for star in read_sector(sector_writer(text)).starmap.stars]
    assert names == ["Port Ansa", '"Lucky" Star', 'The "Rock"']


def test_a_ship_list_with_a_hex_column_is_not_a_sector(sector_writer):
    assert not is_map_file(sector_writer("name\tmass\tcost\thex\nDart\t24\t81\t0101\n"))
    assert not is_map_file(sector_writer("name\tcost\tregistry\nDart\t1200\tNCC1701-A\n"))


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "not a Traveller sector"),
        ("Hex\tName\n", "lists no worlds"),
        ("Hex  Name\n0101 Ansa\n", "no dashed line"),
        ("Hex\tName\n\n01A1\tAnsa\n", 'Line 3: The hex "01A1"'),
        ("Hex\tName\n0100\tAnsa\n", 'The hex "0100"'),
        (f"Hex\tName\n0101\t{'A' * 81}\n", "Line 2: .*the limit is 80"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(sector_writer, text, expected_message):
    with pytest.raises(UserError, match=f"^bad.sec: .*{expected_message}"):
        read_sector(sector_writer(text, "bad.sec"))


@pytest.mark.parametrize(
    "preamble",
    [
        "",
        "The mass of data is in columns:\n 1-14: Name\n15-18: HexNbr\n\n....+....1....+....2\n",
        "Name          Hex  UWP        B Codes\n",
        "Name Hex UWP Codes\n------------------\n",
        "Name, Hex, UWP, Codes\n",
        "@SUB-SECTOR: Rim\n$1977 0101 0202\n# Old 0505 B55A7C9-8\n",
    ],
)
def test_legacy_sec_is_read_under_any_preamble(sector_writer, preamble):
    path = sector_writer(preamble + LEGACY_SECTOR + "$ end\n")
    assert is_map_file(path)
    starmap, warnings = read_sector(path)
    assert list_stars(starmap) == EXPECTED_STARS
    assert len(warnings) == 1
    assert [star.colour for star in starmap.stars] == ["#ffecbe", "#ff8c6e", "", ""]


@pytest.mark.parametrize(
    ("text", "expected_name"),
    [
        ("Fourteen Chars0203 B55A7C9-8", "Fourteen Chars"),
        ("Station 2001  0203 ???????-?", "Station 2001"),
        ("Station 200190203 XXXXXXX-X", "Station 20019"),
        ("Ansa......... 0203 b55a7c9-8", "Ansa"),
        ("Ansa\t0203\tB55A7C9-8", "Ansa"),
        ("0203 Port Ansa    B55A7C9-8", "Port Ansa"),
        ("0203 OUTPOST-1    B55A7C9-8", "OUTPOST-1"),
        ("              0203 B55A7C9-8", "Hex 0203"),
    ],
)
def test_legacy_name_and_hex_are_located_by_the_uwp(sector_writer, text, expected_name):
    assert list_stars(read_sector(sector_writer(text)).starmap) == [(expected_name, 1, 2)]


def test_malformed_legacy_lines_are_named(sector_writer):
    starmap, warnings = read_sector(sector_writer(f"Bree 0505 B55A7-8\n{LEGACY_SECTOR}Cole 506 B55A7C9-8\n"))
    assert list_stars(starmap) == EXPECTED_STARS
    assert "Line 1 " in warnings[0]
    assert "Bree" in warnings[0]
    assert "Line 6 " in warnings[1]


@pytest.mark.parametrize(
    "text", [TAB_DELIMITED_SECTOR, FIXED_WIDTH_SECTOR, LEGACY_SECTOR], ids=["tabs", "columns", "legacy"]
)
def test_repeated_hex_keeps_the_first_world(sector_writer, text):
    starmap, warnings = read_sector(sector_writer(text.replace("0911", "0202")))
    assert list_stars(starmap) == EXPECTED_STARS[:3]
    assert len(warnings) == 1
    assert "Hex 0202 already holds Port Ærø" in warnings[0]


def test_invalid_hexes_in_a_large_sector_are_skipped_with_a_bounded_list_of_warnings(sector_writer):
    rows = [f"01{row:02}\tWorld {row}\n" for row in range(1, 61)] + ["0000\tLost\n"] * 12
    starmap, warnings = read_sector(sector_writer("Hex\tName\n" + "".join(rows)))
    assert len(starmap.stars) == 60
    assert len(warnings) == 10
    assert warnings[0].startswith('Line 62: The hex "0000"')
    assert warnings[-1].startswith("3 more lines")


@pytest.mark.parametrize(
    "text", [TAB_DELIMITED_SECTOR, FIXED_WIDTH_SECTOR, LEGACY_SECTOR], ids=["tabs", "columns", "legacy"]
)
@pytest.mark.parametrize("character", ["\0", "\x01", "\x1a", "\x1b", "\x7f", "\x85", "\x96"], ids=ascii)
@pytest.mark.parametrize(
    ("original_text", "replacement_template"), [("Port", "Po{}rt"), ("0202", "0{}202"), ("Ærø ", "Ærø{}")]
)
def test_control_character_is_removed_with_a_warning(
    sector_writer, text, character, original_text, replacement_template
):
    corrupted_text = text.replace(
        original_text if original_text in text else original_text.strip(),
        replacement_template.format(character),
    )
    path = sector_writer(corrupted_text)
    assert is_map_file(path)
    starmap, warnings = read_sector(path)
    line_number = text[: text.index("Port")].count("\n") + 1
    assert list_stars(starmap) == EXPECTED_STARS
    assert warnings[0] == f"Control characters were removed from line {line_number}."


def test_row_that_is_not_aligned_with_the_dashed_line_keeps_its_name(sector_writer):
    for name in ("Port Ærø ", "Port Ærø and Environs "):
        starmap = read_sector(sector_writer(FIXED_WIDTH_SECTOR.replace("Port Ærø     ", name))).starmap
        assert starmap.stars[1].name == name.strip()
    assert (
        "Line 3 is not aligned" in read_sector(sector_writer("Name Hex\n---- ----\nAnsas0101\n")).warnings[0]
    )


@pytest.mark.parametrize("name", ["?", "???", "-", "...", "0203", "203", "Unnamed", "(no name)", "\u200b"])
def test_placeholder_name_is_replaced_by_the_hex(sector_writer, name):
    starmap, warnings = read_sector(sector_writer(f"Hex\tName\n0203\t{name}\n0204\t1999\n"))
    assert [star.name for star in starmap.stars] == ["Hex 0203", "1999"]
    assert not warnings


@pytest.mark.parametrize(
    ("text", "file_name", "expected_title"),
    [
        (TAB_DELIMITED_SECTOR, "Tarn Marches.tab", "Tarn Marches"),
        (TAB_DELIMITED_SECTOR, "sector (2).tab", "Tarn"),
        (TAB_DELIMITED_SECTOR.replace("Tarn", "Tarn Marches"), "tm.tab", "Tarn Marches"),
        ("# Name: Tarn Marches\n# Name: Tlarn (zh)\n" + TAB_DELIMITED_SECTOR, "tm.tab", "Tarn Marches"),
        ("# Tarn Marches\n# -4,1\n" + TAB_DELIMITED_SECTOR, "tm.tab", "Tarn Marches"),
        ("Tarn Marches\n-4 1\n" + LEGACY_SECTOR, "tm.sec", "Tarn Marches"),
        ("Tarn Marches\n\n" + LEGACY_SECTOR, "tm.sec", "Tarn Marches"),
        ("Name Hex UWP\n" + LEGACY_SECTOR, "Rim.sec", "Rim"),
        ("# A note\n" + LEGACY_SECTOR, "Rim.sec", "Rim"),
    ],
    ids=range(9),
)
def test_title_is_the_sector_name_not_its_code(sector_writer, text, file_name, expected_title):
    assert read_sector(sector_writer(text, file_name)).starmap.name == expected_title


@pytest.mark.parametrize(
    "text", [TAB_DELIMITED_SECTOR, FIXED_WIDTH_SECTOR, LEGACY_SECTOR], ids=["tabs", "columns", "legacy"]
)
@FUZZ_SETTINGS
@given(data=st.data())
def test_a_corrupted_sector_gives_a_valid_map_or_a_user_error(sector_writer, text, data):
    try:
        starmap = open_map(sector_writer(data.draw(corrupt_bytes(text.encode())), "bad.sec")).starmap
    except UserError as error:
        assert str(error).startswith("bad.sec: ")
    else:
        assert starmap.stars
        assert all(starmap.grid.contains_cell(star.col, star.row) for star in starmap.stars)
