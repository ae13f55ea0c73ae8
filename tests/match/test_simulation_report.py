from collections import Counter

import pytest

from game.engine.events import REFEREE
from game.engine.seats import Seat
from game.match.simulation import GameResult, Simulation
from game.match.simulation_report import SimulationReport
from game.rulesets.derek.metrics import SHIPS_BUILT_METRIC
from game.rulesets.derek.options import Options
from game.rulesets.derek.yards import OrderBuild
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    GLEN,
    RED,
    RING_MAP,
    RULES,
    SEAT_NAMES,
    PositionHarness,
    build_lattice_map,
)

SEATS = Seat("Red", "hard"), Seat("Blue", "random")


def build_charts(avon_wins, glen_wins, unfinished_count=0, opponent_kind="hard"):
    """Return the report's charts by title, given the win count of each home."""
    results = [GameResult(10 + home, True, Counter(), home, 0) for home in [0] * avon_wins + [1] * glen_wins]
    results += [GameResult(200, False, Counter(), None, None)] * unfinished_count
    report = SimulationReport(
        Simulation(RULES, RING_MAP, (SEATS[0], Seat("Blue", opponent_kind)), Options(), 1), results
    )
    return {chart.title: chart for chart in report.build_charts()}


@pytest.mark.parametrize(
    ("avon_wins", "glen_wins", "expected_verdict"),
    [
        (100, 100, "Fair"),
        (9, 1, "Too few wins"),
        (120, 80, "Too few wins"),
        (150, 50, "Unfair: too strong at Avon and too weak at Glen"),
        (0, 0, "No game has been won"),
    ],
)
def test_the_fairness_verdict_depends_on_the_confidence_interval(avon_wins, glen_wins, expected_verdict):
    assert build_charts(avon_wins, glen_wins, unfinished_count=1)["Wins by home"].note.startswith(
        expected_verdict
    )


def test_unequal_players_never_make_a_map_look_fair():
    assert build_charts(100, 100, opponent_kind="easy")["Wins by home"].note.startswith("Unequal players")


def test_an_unfinished_game_counts_in_player_win_rates_but_not_in_home_win_rates():
    charts = build_charts(30, 10, unfinished_count=60)
    assert [bar.value for bar in charts["Wins by home"].bars] == [0.75, 0.25]
    assert charts["Wins by player"].bars[0].text == "40.0% (30.9% to 49.8%)"
    assert [(bar.label, bar.value) for bar in charts["Length"].bars] == [
        ("Turn 10", 30),
        ("Turn 11", 10),
        ("Unfinished at 200", 60),
    ]


def test_players_rotate_through_the_homes_and_each_rotation_has_a_new_map():
    simulation = Simulation(RULES, None, SEATS, Options(), 1)
    assert simulation.get_starmap(0) == simulation.get_starmap(1) != simulation.get_starmap(2)
    assert [(result.winner, result.winning_home) for result in map(simulation.play_game, range(2))] == [
        (0, 0),
        (0, 1),
    ]


def test_among_many_homes_one_that_never_wins_is_unfair():
    seats = tuple(Seat(name, "easy") for name in SEAT_NAMES)
    results = [GameResult(9, True, Counter(), 1 + game_index % 11, 0) for game_index in range(440)]
    homes_chart = SimulationReport(
        Simulation(RULES, build_lattice_map(30), seats, Options(), 1), results
    ).build_charts()[0]
    assert homes_chart.note.startswith("Unfair: too weak at Star 0.")


def test_ships_built_are_those_launched_and_real_dice_are_rolled_from_the_seed():
    seats, options = (Seat("Red", "hard"), Seat("Blue", "hard")), Options(victory_share=100, real_dice=True)
    simulation = Simulation(RULES, RING_MAP, seats, options, 1, max_turns=3)
    assert not simulation.options.real_dice
    assert SHIPS_BUILT_METRIC not in {metric.chart_title for metric in simulation.play_game(0).metrics}
    harness = PositionHarness()
    harness.add_fleet(BLUE, GLEN, "Shrike")
    harness.advance_to(1, "economic")
    for seat, home in ((RED, AVON), (BLUE, GLEN)):
        for name in ("Shrike", "Petrel"):
            harness.apply_command(seat, OrderBuild(harness.resolve_design_key(seat, name), home))
    metrics = RULES.collect_metrics(harness.advance_to(5, "economic").get_view(REFEREE))
    assert [metric.bar_label for metric in metrics] == ["Light escort"] * 2
