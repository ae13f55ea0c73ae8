"""The `simulate` command."""

import json
import os

import pytest

from game.cli import main
from game.match import simulation


def run_simulation(capsys, *arguments):
    """Run `simulate --json` and return its report. `arguments` may override the rules and seed."""
    assert main(["simulate", "--rules", "skirmish", "--json", "--seed", "4", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def test_wins_are_counted_per_player_as_homes_rotate(capsys):
    report = run_simulation(capsys, "--seats", "random,Ace=hard,random", "--games", "6")
    outcome_count = sum(report["wins"]) + report["draws"] + report["unfinished"]
    assert report["games"] == len(report["turns"]) == outcome_count == 6
    assert report["wins"][1] > report["wins"][0] + report["wins"][2]


def test_a_game_stopped_early_is_no_win_and_no_draw(capsys):
    report = run_simulation(capsys, "--seats", "hard,rush", "--games", "3", "--max-turns", "1")
    assert report["unfinished"] == 3
    assert report["draws"] == 0
    assert report["wins"] == [0, 0]
    assert report["turns"] == [1, 1, 1]


def test_the_seed_gives_the_same_games_on_any_number_of_cores(capsys, monkeypatch):
    monkeypatch.setattr(simulation, "_MIN_PARALLEL_SECONDS", 0)
    reports = []
    for core_count in (1, 3):
        monkeypatch.setattr(
            os, "sched_getaffinity", lambda _, core_count=core_count: range(core_count), raising=False
        )
        reports.append(
            run_simulation(capsys, "--seats", "easy,normal", "--games", "8", "--option", "asteroids=on")
        )
    assert reports[0] == reports[1]
    assert len(set(reports[0]["turns"])) > 1


def test_a_saved_game_is_the_first_of_the_run_and_can_be_shown_and_drawn(tmp_path, capsys):
    path = str(tmp_path / "one.hexreach")
    seats = "--seats", "hard,easy"
    report = run_simulation(capsys, *seats, "--save", path)
    assert report == run_simulation(capsys, *seats, "--games", "1")
    assert main(["show", path, "--as", "public", "--json"]) == 0
    show_output = json.loads(capsys.readouterr().out)
    assert (show_output["rules"], show_output["turn"]) == ("skirmish", report["turns"][0])
    assert {ship["owner"] for ship in show_output["ships"]} == {"Terran Union", "Antares Clans"}
    assert main(["screenshot", path, "--as", "2", "--size", "800x450", str(tmp_path / "one.png")]) == 0
    assert main(["simulate", "--rules", "skirmish", *seats, "--save", path]) == 2


def test_the_table_gives_each_share_with_its_interval(capsys):
    arguments = ["--rules", "skirmish", "--seats", "hard,random", "--games", "4", "--seed", "1"]
    assert main(["simulate", *arguments]) == 0
    assert "100.0% (51.0% to 100.0%)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("--seats human,hard", "Every seat must be the computer's"),
        ("--seats hard", "2 to 12"),
        ("--seats hard,brilliant", "'brilliant' is not a kind of seat"),
        ("--seats hard,hard --games 0", "--games must be"),
        ("--seats hard,hard --max-turns 0", "--max-turns must be"),
        ("--seats hard,hard --games 2 --save x", "keeps one game"),
        ("--seats hard,hard --map duel", "no star map"),
        ("--seats hard,hard --option points=5", "from 200 to 10,000"),
        ("--seats hard,hard --preset short-war", "no preset"),
        ("--seats hard,hard --fresh-maps", "no star map to roll"),
        ("--seats hard,hard --rules derek --map duel --fresh-maps", "neither --map nor --save"),
        ("--seats hard,hard --report out.txt", ".html"),
    ],
)
def test_invalid_arguments_exit_2_with_the_cause(capsys, arguments, expected_message):
    assert main(["simulate", "--rules", "skirmish", "--json", *arguments.split()]) == 2
    stdout, stderr = capsys.readouterr()
    assert expected_message in stderr
    assert not stdout


def test_a_campaign_is_charted_by_home_length_battles_and_classes(tmp_path, capsys):
    html_path = tmp_path / "lab.html"
    report = run_simulation(
        capsys,
        *("--rules", "derek", "--seats", "<b>Ace</b>=hard,rush", "--preset", "short-war"),
        *("--games", "4", "--report", str(html_path)),
    )
    assert sum(report["wins_by_home"]) == sum(report["wins"]) == 4 - report["draws"]
    assert not report["unfinished"]
    assert max(report["turns"]) <= 24
    html = html_path.read_text(encoding="utf-8")
    assert all(
        chart_title in html for chart_title in ("Wins by home", "Length", "Wins by player", *report["counts"])
    )
    assert len(report["counts"]) >= 2
    assert "&lt;b&gt;Ace" in html
    assert "<b>Ace" not in html
    assert main(["simulate", "--seats", "hard,rush", "--report", str(html_path)]) == 2


def test_fresh_maps_give_the_same_campaigns_on_any_number_of_cores(capsys, monkeypatch):
    reports = []
    for core_count in (1, 2):
        monkeypatch.setattr(
            os, "sched_getaffinity", lambda _, core_count=core_count: range(core_count), raising=False
        )
        arguments = "--rules derek --seats easy,rush --games 4 --fresh-maps --max-turns 12"
        reports.append(run_simulation(capsys, *arguments.split()))
    assert reports[0] == reports[1]
    assert len(set(reports[0]["turns"])) > 1


def test_a_saved_campaign_is_the_first_of_the_run(tmp_path, capsys):
    arguments = "--rules", "derek", "--seats", "hard,easy"
    saved_report = run_simulation(capsys, *arguments, "--save", str(tmp_path / "one.hexreach"))
    assert saved_report == run_simulation(capsys, *arguments, "--games", "1")
