"""Campaigns under random house rules, on maps small enough for fleets to meet."""

from random import Random

from msgspec.structs import asdict

from game.engine.options import ChoiceField, get_option_fields, replace_option
from game.rulesets.derek.options import Options
from tests.rulesets.derek.harness import DerekHarness, build_lattice_map


def generate_random_options(seed, turn_limit):
    rng = Random(f"options {seed}")
    options = Options(
        budget=rng.choice((300, 1000, 2000, 3000)),
        victory_share=rng.choice((50, 75, 100)),
        turn_limit=turn_limit,
        economic_interval=rng.choice((1, 2, 4)),
        build_times=rng.choice(((1, 2, 4, 8), (1, 1, 2, 4))),
        jump_range=rng.choice((2, 2, 3)),
    )
    for key, field in get_option_fields(Options).items():
        if isinstance(field, ChoiceField):
            options = replace_option(options, key, rng.choice(list(field.descriptions)))
    return options


def create_random_game(seed, seat_count, turn_limit, **overrides):
    options = asdict(generate_random_options(seed, turn_limit)) | overrides
    return DerekHarness(seat_count, seed, build_lattice_map(12 + seat_count, 5), **options)
