"""Replaces the operating system's entropy with a seeded stream, in a test and in its child processes."""

import os
import random
from pathlib import Path

# The path of a file that holds the test's seed, followed by one "+" for each child process so far.
SEED_FILE_VARIABLE = "HEXREACH_SEED_FILE"


def seed_entropy(seed):
    """Make `secrets`, `uuid4`, `os.urandom` and the functions of `random` depend only on `seed`."""
    # `secrets` and `SystemRandom` read `random._urandom`, however they were imported.
    os.urandom = random._urandom = random.Random(f"urandom {seed}").randbytes
    random.seed(seed)


def seed_child_process():
    """Give this process a stream that differs from its parent's and from each earlier child's."""
    if seed_path := os.environ.get(SEED_FILE_VARIABLE):
        with Path(seed_path).open("a+", encoding="utf-8") as seed_file:
            seed_file.write("+")
            seed_file.seek(0)
            seed_entropy(seed_file.read())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=seed_child_process)
