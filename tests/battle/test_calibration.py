"""A small sample of `tools.calibrate`, to detect a change that unbalances the point costs."""

import pytest

from tools import calibrate


@pytest.mark.parametrize("seed", range(2))
def test_a_mixed_fleet_is_a_fair_match_for_others_of_its_cost(seed):
    assert 0.35 <= calibrate.measure_mixed_fleet_win_rate(seed, 80) <= 0.65


def test_twice_the_points_wins_nine_in_ten():
    assert calibrate.measure_double_budget_win_rate(1, 40) >= 0.9


def test_massed_carriers_can_be_beaten():
    designs = {design.name: design for design in calibrate.WARSHIPS}
    assert calibrate.measure_uniform_fleet_win_rate(designs["Albatross"], designs["Shrike"], 1, 15) < 0.5
