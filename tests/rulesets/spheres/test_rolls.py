"""Each roll, against values computed by hand from the source rules."""

from collections import Counter
from itertools import combinations_with_replacement
from math import factorial, prod
from random import Random

import pytest

from game.rulesets.spheres import rolls
from game.rulesets.spheres.options import Options
from game.rulesets.spheres.state import Stage


def create_scripted_roller(*faces):
    """Return a `DiceRoller` that returns `faces` in order."""
    remaining_faces = list(faces)
    return lambda purpose, die_count, sides: [remaining_faces.pop(0) for _ in range(die_count)]


def test_distances_are_rounded():
    assert [rolls.compute_distance((4, 3, 3), home) for home in ((1, 1, 6), (1, 1, 2))] == [5, 4]


def test_homes_that_coincide_are_rolled_again():
    assert rolls.roll_homes(create_scripted_roller(*[1, 2, 3] * 3, 4, 4, 4), "AB") == [(1, 2, 3), (4, 4, 4)]


@pytest.mark.parametrize(("faces", "expected_by_stage"), [((4, 4, 6), [4, 4, 6]), ((5, 1, 3), [1, 3, 5])])
def test_significance_by_stage(faces, expected_by_stage):
    assert [
        rolls.sum_kept_dice(rolls.roll_significance(create_scripted_roller(*faces), stage)) for stage in Stage
    ] == expected_by_stage


@pytest.mark.parametrize(
    ("distance", "sphere", "die_count", "expected_mean"), [(5, 1, 8, 8.778), (4, 1, 7, 9.597), (1, 3, 4, 14)]
)
def test_force_size_at_significance_four(distance, sphere, die_count, expected_mean):
    total = 0
    for faces in combinations_with_replacement(range(1, 7), die_count):
        rolled_dice = rolls.roll_force_size(
            create_scripted_roller(*reversed(faces)), "A", 4, distance, sphere
        )
        assert len(rolled_dice) == die_count
        permutation_count = factorial(die_count) // prod(map(factorial, Counter(faces).values()))
        total += rolls.sum_kept_dice(rolled_dice) * permutation_count
    assert total / 6**die_count == pytest.approx(expected_mean, abs=0.0005)


@pytest.mark.parametrize(
    ("size", "faces", "expected_sizes"),
    [(8, (4, 4), [4, 4]), (8, (4, 6, 1, 3), [4, 1, 3]), (4, (5, 3), [3, 1]), (1, (), [1])],
)
def test_ship_sizes_follow_the_dice(size, faces, expected_sizes):
    sizes, rolled_dice = rolls.roll_ship_sizes(create_scripted_roller(*faces), "A", size)
    assert sizes == expected_sizes
    assert tuple(die.face for die in rolled_dice) == faces


@pytest.mark.parametrize("force_size", [2, 3, 4, 5, 9])
def test_every_ship_size_that_fits_is_equally_likely(force_size):
    rng = Random(force_size)
    max_ship_size = min(force_size, 5)
    first_size_counts = Counter(
        rolls.roll_ship_sizes(lambda _, die_count, sides: [rng.randint(1, sides)], "A", force_size)[0][0]
        for _ in range(3000)
    )
    assert [first_size_counts[size] / 3000 for size in range(1, max_ship_size + 1)] == pytest.approx(
        [1 / max_ship_size] * max_ship_size, abs=0.03
    )


def test_half_a_force_is_significant():
    for size, loss, expected in ((8, 3, False), (8, 4, True), (7, 3, False), (7, 4, True)):
        assert rolls.is_significant_loss(Options(), size, loss) == expected


def test_next_sphere_by_modified_roll():
    assert [rolls.compute_next_sphere(1, modified_roll) for modified_roll in (2, 1, 0, -1)] == [2, 1, 1, 0]
