"""`new`, `show`, `screenshot` and `play`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from game import catalog
from game.cli import main
from game.engine.events import PUBLIC
from game.match.match import Match


@pytest.fixture
def campaign_path(tmp_path, capsys):
    path = str(tmp_path / "war.hexreach")
    assert main(["new", path, "--seats", "Sol <b> & 天津=human,human", "--seed", "3"]) == 0
    capsys.readouterr()
    return path


@pytest.mark.parametrize(
    ("viewer", "expected_owners"),
    [
        ("1", {"Sol <b> & 天津"}),
        ("TERRAN union", {"Terran Union"}),
        ("public", set()),
        ("gm", {"Sol <b> & 天津", "Terran Union"}),
    ],
)
def test_show_lists_only_the_ships_a_viewer_knows(campaign_path, capsys, viewer, expected_owners):
    assert main(["show", campaign_path, "--as", viewer, "--json"]) == 0
    output = json.loads(capsys.readouterr().out)
    assert (output["rules"], output["turn"]) == ("derek", 1)
    assert {ship["owner"] for ship in output["ships"]} == expected_owners


def test_show_prints_tables(campaign_path, capsys):
    main(["show", campaign_path, "--as", "2"])
    assert "First Fleet" in capsys.readouterr().out


def test_options_override_the_preset(tmp_path):
    path = tmp_path / "short.hexreach"
    option_arguments = [
        "--option",
        "turn_limit=none",
        "--option",
        "Build-Times=1, 2, 3, 4",
        "--option",
        "pursuit=ON",
    ]
    arguments = ["new", str(path), "--seats", "human,human", "--preset", "short-war", "--map", "six"]
    assert main([*arguments, *option_arguments]) == 0
    options = Match.open(path, catalog.load_ruleset).get_view(PUBLIC).options
    assert options.claim_needs == "armed"
    assert options.turn_limit == 0
    assert options.build_times == (1, 2, 3, 4)
    assert options.pursuit is True


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["--seats", "human", "--rules", "skirmish"], "2 to 12"),
        (["--seats", ",".join(["human"] * 13)], "1 to 12"),
        (["--seats", "human,wizard"], "'wizard' is not a kind of seat"),
        (["--seats", "A=human,a=human"], "Two empires"),
        (["--seats", f"{'x' * 81}=human,human"], "limit is 80"),
        (["--seats", "gm=human,human"], "cannot be named gm"),
        (["--preset", "long-war"], "no preset"),
        (["--option", "budgit=5"], "Did you mean budget?"),
        (["--option", "budget=lots"], "whole number"),
        (["--option", "pursuit"], "KEY=VALUE"),
        (["--map", "nowhere.tmx"], "nowhere.tmx"),
        (["--seed", str(2**70)], "seed"),
    ],
)
def test_new_refuses_bad_input_and_writes_nothing(tmp_path, capsys, arguments, expected_message):
    assert main(["new", str(tmp_path / "war.hexreach"), "--seats", "human,human", *arguments]) == 2
    assert expected_message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten_without_force(campaign_path, capsys):
    original_bytes = Path(campaign_path).read_bytes()
    assert main(["new", campaign_path, "--seats", "human,human"]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path(campaign_path).read_bytes() == original_bytes
    assert main(["new", campaign_path, "--seats", "human,human", "--force"]) == 0


@pytest.mark.parametrize("viewer", ["1", "public", "gm"])
def test_screenshot_draws_the_map_and_does_not_modify_the_campaign(campaign_path, tmp_path, viewer):
    original_bytes = Path(campaign_path).read_bytes()
    image_path = tmp_path / "shot.png"
    assert main(["screenshot", campaign_path, "--as", viewer, "--size", "1280x720", str(image_path)]) == 0
    image = pygame.image.load(image_path)
    assert image.size == (1280, 720)
    assert image.get_at((1270, 715))[:3] == (13, 17, 30)  # side panel color; absent on the curtain
    assert Path(campaign_path).read_bytes() == original_bytes


@pytest.mark.parametrize("command", [["play"], ["show", "--as", "1"]])
def test_a_missing_file_is_named_and_not_created(tmp_path, capsys, command):
    assert main([*command, str(tmp_path / "gone.hexreach")]) == 2
    assert "There is no file" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_show_does_not_import_pygame(campaign_path):
    code = "import sys; from game.cli import main; main(sys.argv[1:]); sys.exit('pygame' in sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", code, "show", campaign_path, "--as", "1"],
        cwd=Path(__file__).parents[2],
        env=os.environ,
        capture_output=True,
    )
    assert (process.returncode, process.stderr) == (0, b"")


def test_five_seats_get_a_reproducible_generated_map_that_does_not_reveal_the_seed(tmp_path):
    starmaps = []
    for file_name in ("a", "b"):
        seats = ",".join(["human"] * 5)
        assert main(["new", str(tmp_path / file_name), "--seats", seats, "--seed", "987654"]) == 0
        starmaps.append(Match.open(tmp_path / file_name, catalog.load_ruleset).starmap)
    assert starmaps[0] == starmaps[1]
    assert sum(bool(star.home) for star in starmaps[0].stars) == 5
    assert "987654" not in starmaps[0].description


def test_the_options_are_listed(capsys):
    with pytest.raises(SystemExit):
        main(["new", "--list-options"])
    assert {"build_times=1,2,4,8", "turn_limit=none", "pursuit=on"} <= set(capsys.readouterr().out.split())
