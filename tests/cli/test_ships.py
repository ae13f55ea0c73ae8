"""The `ships` subcommands, and the import of ship lists and sectors by other commands."""

import json

import pytest

from game.cli import main
from game.ships.lists import read_ship_list
from tests.maps.test_traveller import FIXED_WIDTH_SECTOR
from tests.ships import sheets
from tests.ships.sheets import EXPECTED_DESIGN_VALUES, ROWS

ROWS_WITH_QUANTITY = [[*row, quantity] for row, quantity in zip(ROWS, ["Qty", 3, 1, 1, ""], strict=True)]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Return a function that runs a command line in `tmp_path` and asserts its exit status.

    The function returns the parsed output of a successful `--json` command, and otherwise standard error.
    """
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.xlsx").write_bytes(sheets.build_xlsx(ROWS_WITH_QUANTITY))

    def run_command(command, expected_status=0):
        assert main(command.split()) == expected_status
        stdout, stderr = capsys.readouterr()
        return json.loads(stdout) if "--json" in command and expected_status == 0 else stderr

    return run_command


def list_ship_designs(cli, seat_number=1):
    return sorted(ship["design"] for ship in cli(f"show war --as {seat_number} --json")["ships"])


def test_check_lists_the_designs_in_order(cli):
    output = cli("ships check club.xlsx --json")
    keys = "name", "mass", "cost", "hull", "cargo", "ftl"
    assert [tuple(map(design.get, keys)) for design in output["designs"]] == EXPECTED_DESIGN_VALUES
    assert not output["warnings"]
    assert "no file at lost.csv" in cli("ships check lost.csv --json", 2)


def test_carriers_get_a_warning_and_their_fighter_costs_can_be_added(cli, tmp_path):
    (tmp_path / "ark.json").write_text(
        json.dumps(sheets.create_builder_ship("Ark", 200, 600, 60, fighters=[{}] * 3))
    )
    assert "--add-fighter-costs" in cli("ships check ark.json --json")["warnings"][0]
    assert cli("ships check ark.json --add-fighter-costs --json")["designs"][0]["cost"] == 654


def test_every_empire_starts_with_the_listed_fleet_and_its_roster_reads_back_the_same(cli, tmp_path):
    assert not cli("new war --seats human,human --ships club.xlsx")
    assert (
        list_ship_designs(cli, 1)
        == list_ship_designs(cli, 2)
        == ["Dart", "Dart", "Dart", "Mule, heavy", "Ærø"]
    )
    cli("ships export war --as 2 out.csv")
    assert read_ship_list(tmp_path / "out.csv").entries == read_ship_list(tmp_path / "club.xlsx").entries
    assert "exists" in cli("ships export war --as 2 out.csv", 2)
    assert "one empire's" in cli("ships export war --as public other.csv", 2)


def test_a_fleet_over_the_budget_is_replaced_by_a_suggested_one(cli):
    warnings = cli("new war --seats human,human --ships club.xlsx --option budget=400")
    assert "costs 621 and the budget is 400" in warnings
    assert list_ship_designs(cli) == ["Dart"] * 4


def test_starter_designs_are_kept_on_request_or_if_no_listed_ship_is_armed(cli, tmp_path):
    (tmp_path / "traders.csv").write_bytes(sheets.build_csv([ROWS[0], ROWS[3]]))
    for arguments, expected_warning in (
        ("club.xlsx --keep-starters", ""),
        ("traders.csv", "No listed ship is armed"),
    ):
        assert cli(f"new war --seats human,human --force --ships {arguments}").startswith(expected_warning)
        cli("ships export war --as 1 out.csv --force")
        assert {"Mule, heavy", "Roc"} <= {
            entry.design.name for entry in read_ship_list(tmp_path / "out.csv").entries
        }


def test_an_invalid_list_creates_no_campaign(cli, tmp_path):
    (tmp_path / "bad.csv").write_text("name,cost\nDart,81")
    assert "no column for mass" in cli("new war --seats human,human --ships bad.csv", 2)
    assert not (tmp_path / "war").exists()
    cli("new war --rules skirmish --seats human,hard --ships bad.csv")
    assert len(cli("show war --as 1 --json")["ships"]) == 2


@pytest.mark.parametrize("rules", ["derek --preset short-war", "skirmish"])
def test_the_ai_plays_with_imported_ships(cli, rules):
    output = cli(f"simulate --rules {rules} --seats hard,random --ships club.xlsx --games 2 --seed 1 --json")
    assert output["wins"] == [2, 0]


def test_a_sector_is_imported_or_played_as_it_is(cli, tmp_path):
    (tmp_path / "tarn.sec").write_text(FIXED_WIDTH_SECTOR, encoding="utf-8")
    assert "Ansa 2" in cli("map import tarn.sec tarn.tmx")
    assert cli("map check tarn.tmx --json")["stars"] == cli("map check tarn.sec --json")["stars"]
    assert "exists" in cli("map import tarn.sec tarn.tmx", 2)
    assert "not a Traveller sector" in cli("map import club.xlsx other.tmx", 2)
    assert not (tmp_path / "other.tmx").exists()
    cli("new war --seats human,human --map tarn.sec --stepping-stones")


def test_a_blank_map_has_no_stars_and_density_sets_the_star_count(cli):
    cli("map blank blank.tmx --size 9x7")
    assert "no stars" in cli("map check blank.tmx", 2)
    star_counts = []
    for density in (5, 40):
        cli(f"map generate rolled.tmx --seed 1 --density {density} --force")
        star_counts.append(len(cli("map check rolled.tmx --json")["stars"]))
    assert star_counts[0] < star_counts[1]
    assert "from 0 to 100" in cli("map generate other.tmx --density 101", 2)


@pytest.mark.parametrize(
    "command",
    [
        "new war --seats human,human --force --ships",
        "simulate --rules skirmish --seats hard,random --games 1 --seed 1 --max-turns 1 --ships",
    ],
)
def test_setup_warns_of_an_assumed_encoding_and_unread_data(cli, tmp_path, command):
    (tmp_path / "list.csv").write_bytes("Flota\nName,Mass,Points,Thrust\nOrzeł,24,81,6".encode("cp1250"))
    warnings = cli(f"{command} list.csv")
    assert "--encoding" in warnings
    assert "Thrust" in warnings
    assert "1 (Flota)" in warnings
    assert "encoding" not in cli(f"{command} list.csv --encoding windows-1250")


def test_check_takes_an_encoding(cli, tmp_path):
    (tmp_path / "list.csv").write_bytes("Name,Mass,Points,Fighters,Paint\nŹrebak,80,268,12,".encode("cp1250"))
    assert "--encoding" in cli("ships check list.csv", 2)
    output = cli("ships check list.csv --encoding cp1250 --json")
    assert [(design["name"], design["fighters"]) for design in output["designs"]] == [("Źrebak", 12)]
    assert output["warnings"] == ["Columns that were not read: Paint."]


def test_new_applies_the_encoding_to_a_sector(cli, tmp_path):
    (tmp_path / "tarn.sec").write_bytes(
        FIXED_WIDTH_SECTOR.replace("Ansa", "Łódź").encode("cp1250", "replace")
    )
    command = "new war --seats human,human --map tarn.sec --force"
    assert "encoding" in cli(command)
    assert "Łódź 2" in cli(f"{command} --encoding cp1250")
