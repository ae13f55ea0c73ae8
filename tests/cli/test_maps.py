"""The `map` subcommands."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from game.cli import main
from tests.maps import tmj, tmx
from tests.maps.test_traveller import POLISH_SECTOR


def run_python(*arguments):
    """Run Python with `arguments` in the repository root, without the PYGAME and SDL variables."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYGAME", "SDL"))}
    root = Path(__file__).parents[2]
    return subprocess.run(
        [sys.executable, *arguments], cwd=root, env=environment, capture_output=True, check=True
    )


def test_check_prints_only_json_and_needs_no_display(tmp_path):
    path = tmx.write_tmx(
        tmp_path,
        tmx.build_object_layer(
            tmx.build_star("北辰", 0, 0), tmx.build_star("Vega", 0, 2), tmx.build_star("Far", 6, 5)
        ),
    )
    process = run_python("main.py", "map", "check", str(path), "--json")
    report = json.loads(process.stdout)
    assert report["stars"][:2] == [{"name": "北辰", "col": 0, "row": 0}, {"name": "Vega", "col": 0, "row": 2}]
    assert report["lanes"] == 1
    assert "Far" in report["warnings"][0]
    assert process.stderr == b""


def test_listing_maps_loads_no_heavy_library():
    imports = "import sys, game.cli.maps, game.maps.tiled, game.maps.shipped as shipped"
    process = run_python("-c", f"{imports}; shipped.list_shipped_maps(); print(*sys.modules)")
    modules = set(process.stdout.decode().split())
    assert "game.maps.art" in modules
    assert not modules & {"pygame", "pytmx", "numpy", "rustworkx"}


def test_check_describes_a_shipped_map(capsys):
    assert main(["map", "check", "duel"]) == 0
    stdout = capsys.readouterr().out
    assert "22 stars" in stdout
    assert "Warning" not in stdout


def test_generate_then_check(tmp_path, capsys):
    output_path = str(tmp_path / "new.tmx")
    assert main(["map", "generate", output_path, "--size", "18x12", "--players", "3", "--seed", "4"]) == 0
    assert "seed 4" in capsys.readouterr().out
    assert main(["map", "check", output_path, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["columns"], report["rows"], len(report["homes"]), report["warnings"]) == (18, 12, 3, [])


def test_generate_replaces_a_file_only_when_forced(tmp_path, capsys):
    output_path = tmp_path / "mine.tmx"
    output_path.write_text("mine")
    assert main(["map", "generate", str(output_path)]) == 2
    assert "--force" in capsys.readouterr().err
    assert output_path.read_text() == "mine"
    assert main(["map", "generate", str(output_path), "--force"]) == 0
    assert "<map" in output_path.read_text()


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["check", "gone.tmx", "--json"], "gone.tmx"),
        (["generate", "new.tmx", "--size", "900x900"], "500"),
        (["generate", "new.tmx", "--players", "4000"], "12"),
        (["generate", "new.tmx", "--players", "-1"], "1 to 12"),
        (["generate", "new.json"], ".tmx"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(tmp_path, monkeypatch, capsys, arguments, expected_message):
    monkeypatch.chdir(tmp_path)
    assert main(["map", *arguments]) == 2
    stdout, stderr = capsys.readouterr()
    assert stdout == ""
    assert expected_message in stderr
    assert list(tmp_path.iterdir()) == []


def test_check_detects_a_sector_map(capsys):
    assert main(["map", "check", "marches", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert not report["warnings"]
    assert sum(sector["planet"] == "A" for sector in report["sectors"]) == 6


def test_check_and_new_read_a_json_map(tmp_path, capsys):
    path = str(tmj.write_map(tmp_path, name="sky.json"))
    assert main(["map", "check", path, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["title"] == "Club Map"
    assert {"name": "Vega", "col": 3, "row": 2} in report["stars"]
    assert main(["new", str(tmp_path / "war"), "--seats", "human,human", "--map", path]) == 0


def test_import_names_the_assumed_encoding_and_accepts_another(tmp_path, capsys):
    (sector_path := tmp_path / "rim.tab").write_bytes(POLISH_SECTOR.encode("cp1250"))
    output_path = str(tmp_path / "rim.tmx")
    assert main(["map", "import", str(sector_path), output_path]) == 0
    warning = capsys.readouterr().err
    assert "(Windows-1252) was assumed" in warning
    assert "--encoding" in warning
    assert main(["map", "import", str(sector_path), output_path, "--force", "--encoding", "utf-8"]) == 2
    assert "rim.tab: The file is not valid" in capsys.readouterr().err
    assert main(["map", "import", str(sector_path), output_path, "--force", "--encoding", "cp1250"]) == 0
    assert not capsys.readouterr().err
    for arguments in ([output_path], [str(sector_path), "--encoding", "cp1250"]):
        assert main(["map", "check", *arguments, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["stars"][0]["name"] == "Łódź"


def test_stepping_stones_hide_only_the_warning_that_they_resolve(tmp_path, capsys):
    rows = ["Hex\tName\tUWP", "0101\tArvel\tA788899-C", "0101\tTwin\tA788899-C", "0909\tEsk\tB564500-B"]
    (tmp_path / "far.tab").write_text("\n".join(rows), encoding="utf-8")
    arguments = ["new", str(tmp_path / "war"), "--seats", "human,human", "--map", str(tmp_path / "far.tab")]
    assert main([*arguments, "--stepping-stones"]) == 0
    warnings = capsys.readouterr().err
    assert "0101" in warnings
    assert "cannot be reached" not in warnings
