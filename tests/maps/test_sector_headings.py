"""Sector tables typed in a spreadsheet, with headings of the user's own."""

import pytest

from game.maps.loader import open_map


@pytest.mark.parametrize(
    "header", ["Hex,System,UWP", "Hex,World", "Hex No.,System Name,UWP", "Hex,Name,System"]
)
def test_a_synonym_of_a_heading_is_read(tmp_path, header):
    path = tmp_path / "reach.csv"
    path.write_text(f"{header}\n0101,Arvel,A788899-C\n0102,Esk,B564500-B\n", encoding="utf-8")
    assert [star.name for star in open_map(path).starmap.stars] == ["Arvel", "Esk"]


def test_a_table_with_no_name_column_gets_a_warning(tmp_path):
    path = tmp_path / "reach.csv"
    path.write_text("Hex,Called,UWP\n0101,Arvel,A788899-C\n0102,Esk,B564500-B\n", encoding="utf-8")
    assert any("No column is headed Name" in warning for warning in open_map(path).warnings)
