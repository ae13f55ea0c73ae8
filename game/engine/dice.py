"""Deterministic dice: undoing or reloading cannot change a roll."""

from hashlib import blake2b


def derive_seed(seed: int, *purpose: int | str) -> int:
    """Return a 48-bit hash of `seed` and `purpose` that is equal on every machine and Python version."""
    text = "/".join(map(str, (seed, *purpose)))
    return int.from_bytes(blake2b(text.encode(), digest_size=6).digest())


def roll_die(seed: int, sides: int, *purpose: int | str) -> int:
    """Return a face from 1 to `sides`, determined by `seed` and `purpose`.

    `purpose` must identify exactly one roll in the campaign, so that undo or reload gives the same face.
    """
    return derive_seed(seed, "die", *purpose) % sides + 1
