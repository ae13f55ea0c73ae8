"""AI players keep the invariants and never stall. Set HEXREACH_SOAK to a number of games for a longer run."""

import os
from collections import Counter
from random import Random

import pytest
from msgspec.structs import asdict

from game.engine.seats import BASELINE_KINDS, DIFFICULTY_LEVELS
from game.maps.generator import compute_default_map_size, generate_starmap
from game.rulesets.derek.options import PRESETS, Options
from game.rulesets.derek.order_execution import Batch
from game.rulesets.derek.state import Phase
from tests.rulesets.derek.ai_players import choose_ai_command
from tests.rulesets.derek.harness import RULES, DerekHarness
from tests.rulesets.derek.invariants import check_phase_change, check_ships
from tests.rulesets.derek.random_games import generate_random_options

SOAK_GAME_COUNT = int(os.environ.get("HEXREACH_SOAK", 0))


@pytest.mark.parametrize("seed", range(SOAK_GAME_COUNT or 11))
def test_random_ai_players_keep_the_invariants_under_random_rules(seed):
    rng = Random(seed)
    seat_count = 2 + seed % 11
    max_turns = 24 if SOAK_GAME_COUNT else max(30 // seat_count, 5)
    presets = [Options(**preset.values) for preset in PRESETS.values()]
    random_options = generate_random_options(seed, max_turns)
    options = [*presets, random_options, random_options][seed % 4]
    options = RULES.get_simulation_options(options)
    starmap = generate_starmap(
        *compute_default_map_size(seat_count, options.jump_range), seat_count, seed, options.jump_range
    )
    game = DerekHarness(
        seat_count,
        seed,
        starmap,
        rng.choices([*DIFFICULTY_LEVELS, *DIFFICULTY_LEVELS, *BASELINE_KINDS], k=seat_count),
        **asdict(options),
    )
    command_counts = Counter()
    while not game.status.is_over and game.state.turn <= max_turns:
        viewer, command = choose_ai_command(game)
        # Apply the last order separately: `check_phase_change` needs the state just before the phase ends.
        if isinstance(command, Batch) and len(command.orders) > 1:
            game.apply_command(viewer, Batch(command.orders[:-1]))
            command = command.orders[-1]
        previous_state = game.state
        game.apply_command(viewer, command)
        previous_stage = previous_state.turn, previous_state.phase
        command_counts[previous_stage] += 1
        assert command_counts[previous_stage] <= seat_count + 1, "the phase has stalled"
        if previous_stage != game.status.stage:
            check_ships(game.state)
            check_phase_change(game, previous_state)
            if game.state.phase is not Phase.SET_UP:
                for empire in game.state.empires:
                    ledger_total = sum(entry.amount for entry in empire.ledger)
                    assert empire.treasury == empire.brought_forward + ledger_total >= 0
    assert game.status.is_over or not 0 < options.turn_limit <= max_turns
