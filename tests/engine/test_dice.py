from collections import Counter
from hashlib import blake2b

import pytest

from game.engine.dice import derive_seed, roll_die


def test_a_roll_is_a_hash_of_seed_and_purpose_so_saved_campaigns_keep_their_dice():
    expected_seed = int(blake2b(b"7/die/yield/12", digest_size=6).hexdigest(), 16)
    assert derive_seed(7, "die", "yield", 12) == expected_seed
    assert roll_die(7, 10, "yield", 12) == expected_seed % 10 + 1


def test_every_part_of_the_purpose_matters():
    seeds = {
        derive_seed(1, "a", 23),
        derive_seed(2, "a", 23),
        derive_seed(1, "b", 23),
        derive_seed(1, "a", 2, 3),
    }
    assert len(seeds) == 4


@pytest.mark.parametrize("sides", [6, 10])
def test_faces_are_uniformly_distributed(sides):
    face_counts = Counter(roll_die(3, sides, "test", roll_index) for roll_index in range(1000 * sides))
    assert set(face_counts) == set(range(1, sides + 1))
    assert all(880 < count < 1120 for count in face_counts.values())
