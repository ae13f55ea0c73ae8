"""The contract of every ruleset, under each preset and random options. HEXREACH_SOAK sets the seed count."""

import json
import os
from collections import Counter
from dataclasses import fields
from pathlib import Path
from random import Random

import msgspec
import pytest

from game import catalog
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.options import (
    ChoiceField,
    format_option,
    get_option_fields,
    replace_option,
    validate_options,
)
from game.errors import UserError
from game.reports.html import render_pages
from tests.harness import GameHarness
from tests.scenarios import import_test_module

SEEDS = range(int(os.environ.get("HEXREACH_SOAK", 2)))
CASES = [
    (ruleset_name, preset, seed)
    for ruleset_name in catalog.RULESET_NAMES
    for preset in (*catalog.load_ruleset(ruleset_name).presets, "random")
    for seed in SEEDS
]
MAX_COMMANDS = 1200 if "HEXREACH_SOAK" in os.environ else 220
# The view fields that show which seats have finished the phase, under each ruleset's names for them.
COMPLETION_FIELDS = ("pending_seats", "finished_seats")


def choose_options(rules, preset, rng):
    """Return the option values of `preset`; for "random", of a random preset with random choices."""
    values = rules.presets[rng.choice(list(rules.presets)) if preset == "random" else preset].values
    options = rules.options_type(**values)
    for key, field in get_option_fields(rules.options_type).items():
        if preset == "random" and isinstance(field, ChoiceField):
            candidate_options = replace_option(options, key, rng.choice(list(field.descriptions)))
            try:
                validate_options(candidate_options)
                options = candidate_options
            except UserError:
                continue
    return msgspec.structs.asdict(rules.get_simulation_options(options))


def get_view_fields(view):
    """Return the fields of `view` by name, except `COMPLETION_FIELDS`."""
    return {
        field.name: getattr(view, field.name) for field in fields(view) if field.name not in COMPLETION_FIELDS
    }


def assert_outputs_render(game):
    for viewer in (PUBLIC, REFEREE, Viewer((0,))):
        view = game.get_view(viewer)
        assert json.loads(json.dumps(game.rules.serialize_view(view)))["turn"] == game.status.turn
        for printout in game.rules.list_printouts(view).values():
            assert "</html>" in render_pages(
                "War", printout.build_pages(), [], game.rules.get_seat_names(game.state)
            )
    assert game.rules.build_scoreboard(game.get_view()).goal


@pytest.mark.parametrize(("ruleset_name", "preset", "seed"), CASES)
def test_self_play_keeps_the_invariants_and_the_secrets_and_survives_a_reload_at_every_prompt(
    ruleset_name, preset, seed
):
    rules = catalog.load_ruleset(ruleset_name)
    rng = Random(seed)
    seat_count = min(2 + seed % 3, rules.max_seats)
    kinds = rng.choices([kind for kind in rules.seat_kinds if kind != "human"], k=seat_count)
    game = GameHarness(ruleset_name, kinds, seed=seed, **choose_options(rules, preset, rng))
    assert_invariants = import_test_module(ruleset_name, "invariants").assert_invariants
    command_counts = Counter()
    rendered_phases = set()
    while not game.status.is_over and command_counts.total() < MAX_COMMANDS:
        stage = game.status.stage
        viewer, command = game.choose_ai_command()
        other_viewers = []
        if rules.has_secrets:
            other_viewers = [
                PUBLIC,
                *(Viewer((seat,)) for seat in range(seat_count) if seat not in viewer.seats),
            ]
        expected_fields = [get_view_fields(game.get_view(other_viewer)) for other_viewer in other_viewers]
        events = game.apply_command(viewer, command)
        assert msgspec.json.decode(msgspec.json.encode(game.state), type=rules.state_type) == game.state
        assert_invariants(game.get_view(REFEREE))
        is_private = viewer.seat is not None and all(event.audience == viewer.seats for event in events)
        # Combat with a private audience may still change the public map.
        has_combat = any(event.rolled and event.hex_index is not None for event in events)
        if is_private and not has_combat and game.status.stage == stage:
            actual_fields = [get_view_fields(game.get_view(other_viewer)) for other_viewer in other_viewers]
            assert actual_fields == expected_fields
        if game.status.phase not in rendered_phases:
            rendered_phases.add(game.status.phase)
            assert_outputs_render(game)
        command_counts[stage] += 1
        assert command_counts[stage] < 120, "the phase has stalled"


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_the_seed_determines_the_whole_game(ruleset_name):
    kind = catalog.load_ruleset(ruleset_name).seat_kinds[-1]
    games = [GameHarness(ruleset_name, (kind, kind), seed=seed) for seed in (3, 3, 4)]
    for game in games:
        for _ in range(25):
            if not game.status.is_over:
                game.apply_command(*game.choose_ai_command())
    assert games[0].state == games[1].state != games[2].state
    assert games[0].events == games[1].events


@pytest.mark.parametrize(
    "ruleset_name", [ruleset_name for ruleset_name in catalog.RULESET_NAMES if ruleset_name != "skirmish"]
)
def test_the_manual_lists_every_option_with_its_value_in_each_preset(ruleset_name):
    rules = catalog.load_ruleset(ruleset_name)
    manual_path = Path(__file__).parents[1] / "docs" / f"rules-{ruleset_name}.md"
    for key in get_option_fields(rules.options_type):
        default_value, *preset_values = (
            format_option(rules.options_type(**preset.values), key) for preset in rules.presets.values()
        )
        preset_cells = "".join(" |" if value == default_value else f" {value} |" for value in preset_values)
        row = f"| `{key}` | {default_value} |{preset_cells}"
        assert row in manual_path.read_text(encoding="utf-8")
