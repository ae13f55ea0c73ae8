"""Invariants of a Spheres war."""

from game.rulesets.spheres import rolls


def assert_invariants(war):
    assert all(0 <= sphere <= 6 for sphere in war.spheres)
    assert len(set(war.homes)) == len(war.homes)
    assert [series[-1] for series in war.get_sphere_history()] == list(war.spheres)
    assert all(len(period.battle_records) == period.battle_count for period in war.periods[:-1])
    for force in war.briefing.forces if war.briefing else ():
        significance = war.briefing.significance
        assert significance <= force.size == rolls.sum_kept_dice(force.size_dice) <= 6 * significance
        assert len(force.size_dice) == significance + max(0, force.distance - force.sphere)
        assert all(1 <= ship.size <= 5 for ship in force.ships)
