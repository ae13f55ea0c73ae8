"""A file copied without its journal, after a crash in mid-commit, is whole or is recognized as damaged."""

from itertools import product
from random import Random

import pytest

from game.errors import CorruptFileError
from game.storage.schema import read_campaign_id
from tests.desktop.corridor import create_match
from tests.rulesets.derek.self_play import choose_random_command
from tests.storage.faults import open_match, read_match_contents

PAGE_BYTES = 4096


def split_pages(body):
    return [body[offset : offset + PAGE_BYTES] for offset in range(0, len(body), PAGE_BYTES)]


def generate_torn_copies(old_body, new_body):
    """SQLite writes pages in ascending order, so yield the file after each of them."""
    old_pages, new_pages = split_pages(old_body), split_pages(new_body)
    for index, page in enumerate(new_pages):
        if old_pages[index : index + 1] != [page]:
            yield b"".join(new_pages[: index + 1] + old_pages[index + 1 :])


@pytest.mark.parametrize(("seed", "command_count"), list(product(range(2), (1, 20, 70))))
def test_every_prefix_of_a_commit_is_whole_or_damaged(tmp_path, seed, command_count):
    match, rng, copy_path, damaged_count = create_match(tmp_path), Random(seed), tmp_path / "copy", 0
    for _ in range(command_count):
        match.submit_command(
            *choose_random_command(rng, match.get_view, match.status, finish_probability=0.5)
        )
    for _ in range(4):
        old_body, old_contents = match.file.path.read_bytes(), read_match_contents(match)
        match.submit_command(
            *choose_random_command(rng, match.get_view, match.status, finish_probability=0.5)
        )
        for body in generate_torn_copies(old_body, match.file.path.read_bytes()):
            copy_path.write_bytes(body)
            assert read_campaign_id(copy_path) == match.file.history[0]
            try:
                copy = open_match(copy_path)
            except CorruptFileError:
                damaged_count += 1
            else:
                assert read_match_contents(copy) in (old_contents, read_match_contents(match))
    assert damaged_count
