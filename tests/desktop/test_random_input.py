"""Random input in a Derek campaign raises no exception and always leaves an enabled control."""

from random import Random

import pytest

from tests.desktop.corridor import create_contact_at_divide, create_match, open_player_screen
from tests.desktop.random_input import send_random_input

NON_DEFAULT_OPTIONS = {
    "fleets_seen": "hidden",
    "unpaid_ships": "degrade",
    "supply_source": "home",
    "economic_interval": 2,
    **dict.fromkeys(("forward_bases", "pursuit", "sensor_scans", "withdrawal_yields"), True),
}


@pytest.mark.parametrize(("seed", "options"), [(1, {}), (2, NON_DEFAULT_OPTIONS)])
def test_random_input_breaks_nothing(driver, tmp_path, seed, options):
    match = create_contact_at_divide(create_match(tmp_path, **options))
    open_player_screen(driver, match)
    rng = Random(seed)
    initial_step = match.file.head.step
    for _ in range(500):
        send_random_input(driver, rng)
    assert match.file.head.step > initial_step
