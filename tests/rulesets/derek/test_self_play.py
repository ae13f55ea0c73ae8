"""Random campaigns keep the invariants. Set HEXREACH_SOAK to a number of campaigns for a longer run."""

import contextlib
import os
from collections import Counter
from random import Random

import pytest

from game.battle.resolution import AcceptResult, EnterResult, LeaveBoard, PlayOnBoard
from game.campaign.orders import get_validation_error
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.options import ChoiceField, get_option_fields, replace_option
from game.errors import UserError
from game.rulesets.derek.command_types import ORDER_TYPES
from game.rulesets.derek.commands import SECRET_PHASES
from game.rulesets.derek.options import PRESETS, Options
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import EndTurn, Reopen
from tests.rulesets.derek.harness import DerekHarness, build_lattice_map
from tests.rulesets.derek.invariants import check_phase_change, check_points, check_ships
from tests.rulesets.derek.random_games import create_random_game
from tests.rulesets.derek.self_play import choose_random_command, generate_candidate_order

CAMPAIGN_COUNT = int(os.environ.get("HEXREACH_SOAK", 11))


def check_arbitrary_order(rng, game):
    """Try a random order of any phase from any seat: a rejection must match `get_validation_error`."""
    seats = range(len(game.state.names))
    order = generate_candidate_order(rng, game.get_view(rng.choice(seats)), rng.choice(SECRET_PHASES))
    seat = rng.choice(seats)
    if order and (error_message := get_validation_error(game.get_view(seat), order)):
        with pytest.raises(UserError) as error_info:
            game.apply_command(seat, order)
        is_eliminated = seat in game.state.eliminated_seats
        assert str(error_info.value) == (
            "Your empire is out of the game." if is_eliminated else error_message
        )
    elif order:
        game.copy().apply_command(seat, order)
    with contextlib.suppress(UserError):
        viewer = rng.choice((PUBLIC, REFEREE, Viewer((0, 1)), Viewer((seat,))))
        game.copy().apply_command(viewer, rng.choice((Finish(), Reopen(), EndTurn(), EnterResult(0, {}))))


def play_campaign(game, rng):
    """Play `game` to its end, checking the invariants. Return the number of commands of each type."""
    command_counts = Counter()
    while not game.status.is_over:
        assert command_counts.total() < 50_000, "the campaign has stalled"
        previous_state = game.state
        viewer, command = choose_random_command(rng, game.get_view, game.status)
        game.apply_command(viewer, command)
        command_counts[type(command)] += 1
        check_ships(game.state)
        check_points(previous_state, game.state, viewer, command)
        if (previous_state.turn, previous_state.phase) != game.status.stage:
            check_phase_change(game, previous_state)
        if rng.random() < 0.2:
            check_arbitrary_order(rng, game)
    assert game.state.phase is Phase.OVER
    assert game.state.outcome.winners
    return command_counts


@pytest.mark.parametrize("seed", range(CAMPAIGN_COUNT))
def test_random_house_rules_for_two_to_twelve_empires(seed):
    seat_count = 2 + seed % 11
    turn_limit = 40 if "HEXREACH_SOAK" in os.environ else max(24 // seat_count, 3)
    play_campaign(create_random_game(seed, seat_count, turn_limit), Random(seed))


@pytest.mark.parametrize("preset", PRESETS)
def test_random_play_keeps_the_invariants_under_each_preset(preset):
    game = DerekHarness(3, 1, build_lattice_map(20, 5), **{"turn_limit": 14, **PRESETS[preset].values})
    play_campaign(game, Random(1))


def test_the_random_player_uses_every_command():
    expected_types = {
        *ORDER_TYPES,
        Reopen,
        EnterResult,
        PlayOnBoard,
        LeaveBoard,
        AcceptResult,
        EndTurn,
    }
    used_types = set()
    for seed in range(20):
        options = {"economic_interval": 2, "unpaid_ships": "degrade", "victory_share": 100, "turn_limit": 12}
        game = DerekHarness(3, seed, build_lattice_map(12, 4), budget=4000, **options)
        used_types |= set(play_campaign(game, Random(seed)))
        if used_types == expected_types:
            break
    assert used_types == expected_types


def test_the_random_campaigns_try_every_choice():
    option_sets = [create_random_game(seed, 2, 1).state.options for seed in range(CAMPAIGN_COUNT)]
    for key, field in get_option_fields(Options).items():
        if isinstance(field, ChoiceField):
            for choice in field.descriptions:
                is_covered = any(replace_option(options, key, choice) == options for options in option_sets)
                assert is_covered, (key, choice)


def test_the_same_seeds_give_the_same_campaign():
    games = [create_random_game(4, 3, 4) for _ in range(2)]
    for game in games:
        play_campaign(game, Random(4))
    assert games[0].state == games[1].state
    assert games[0].events == games[1].events
