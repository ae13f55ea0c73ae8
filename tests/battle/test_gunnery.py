"""Attack resolution, checked against the values printed in the rules."""

from itertools import product

import pytest

from game.battle import gunnery
from game.battle.ai import tables
from game.battle.orders import Aim
from game.battle.rule_data import SHIP_CLASSES, Arc, compute_class_rank
from game.battle.ship_factory import ShipFit
from game.battle.state import BattleStep, ShipStatus
from game.errors import UserError
from game.ships.designs import MAX_ESCORT_MASS
from tests.battle.harness import (
    CAPITAL,
    CRUISER,
    DESTROYER,
    DREADNOUGHT,
    ESCORT,
    SE,
    BattleHarness,
    E,
    W,
    create_ship_placement,
)

FACES = range(1, 7)


def create_duel(
    rank,
    target_rank,
    position=(2, 0),
    weapon="fusion",
    style="sweep",
    shooter_condition=None,
    target_condition=None,
    **options,
):
    """Return a battle between a shooter at the origin, facing east, and a target at `position`."""
    return BattleHarness(
        create_ship_placement(0, rank, (0, 0), E, weapon, style, **(shooter_condition or {})),
        create_ship_placement(1, target_rank, position, W, **(target_condition or {})),
        **options,
    )


def test_ship_class_stats_match_the_rules():
    stats = [
        (
            ship_class.hits,
            ship_class.attack,
            ship_class.move,
            ship_class.defense,
            ship_class.torpedoes,
            ship_class.shots,
        )
        for ship_class in SHIP_CLASSES
    ]
    assert stats == [
        (4, 0, 6, 3, 1, 0),
        (8, 1, 5, 4, 2, 1),
        (12, 2, 4, 5, 3, 2),
        (16, 3, 3, 6, 4, 3),
        (20, 4, 2, 7, 5, 4),
    ]


def test_class_comes_from_mass_or_else_from_cost():
    masses = 1, 24, 25, 49, 50, 99, 100, 299, 300
    assert [compute_class_rank(mass, 1) for mass in masses] == [0, 0, 1, 1, 2, 2, 3, 3, 4]
    costs = 84, 85, 169, 170, 339, 340, 1019, 1020
    assert [compute_class_rank(0, cost) for cost in costs] == [0, 1, 1, 2, 2, 3, 3, 4]
    assert SHIP_CLASSES[ESCORT].max_mass == MAX_ESCORT_MASS


@pytest.mark.parametrize("weapon", ["ion", "interceptors", "bombers"])
def test_an_escort_cannot_take_ion_or_wings(weapon):
    with pytest.raises(UserError, match="too small"):
        ShipFit(ESCORT, weapon, "wedge").validate_weapon()


def test_hits_of_a_cruiser_on_an_undamaged_destroyer():
    assert [create_duel(CRUISER, DESTROYER).count_hits(face) for face in FACES] == [0, 0, 1, 2, 3, 4]
    assert [create_duel(CRUISER, DESTROYER, hits="roll").count_hits(face) for face in FACES] == [
        0,
        0,
        5,
        6,
        7,
        8,
    ]


def test_an_escorts_laser_never_damages_an_undamaged_capital():
    harness = create_duel(ESCORT, CAPITAL)
    assert gunnery.forecast_attack(harness.battle, harness.get_attack()) == (0, 0)


@pytest.mark.parametrize(("damage", "penalty"), [(2, 0), (3, 1), (5, 1), (6, 2), (8, 2), (9, 3), (11, 3)])
def test_a_cruisers_damage_bands(damage, penalty):
    cruiser = create_duel(CRUISER, ESCORT, shooter_condition={"damage": damage}).ships[0]
    assert (cruiser.attack, cruiser.move, cruiser.defense) == (2 - penalty, 4 - penalty, 5 - penalty)


def test_ion_hits_add_to_the_band_penalty_and_move_and_defense_are_clamped_at_zero():
    cruiser = create_duel(CRUISER, ESCORT, shooter_condition={"damage": 9, "ion_hits": 3}).ships[0]
    assert (cruiser.attack, cruiser.move, cruiser.defense) == (-4, 0, 0)


@pytest.mark.parametrize(("rank", "target_rank"), [*product(range(5), range(5))])
def test_torpedo_hits_are_the_same_for_every_undamaged_class(rank, target_rank):
    harness = create_duel(rank, target_rank, weapon="torpedoes")
    assert [harness.count_hits(face, arm="torpedoes") for face in FACES] == [0, 0, 0, 0, 2, 4]


def test_a_torpedo_is_always_at_plus_five_and_takes_the_printed_move():
    harness = create_duel(CAPITAL, CRUISER, (-2, 0), "torpedoes", "wedge", {"damage": 12}, {"damage": 6})
    assert harness.count_hits(3, arm="torpedoes") == 2 * (3 + 5 - 4 - 3)


def test_torpedoes_run_out():
    harness = create_duel(DESTROYER, DREADNOUGHT, weapon="torpedoes")
    for _ in range(2):
        harness.fire_shots((0, "torpedoes", 1, 5))
    harness.advance_to_step(BattleStep.FIRE)
    assert harness.ships[1].damage == 4
    harness.assert_rejected(Aim(0, ("torpedoes",), 1), "cannot fire that")


@pytest.mark.parametrize(
    ("style", "modifiers"),
    [("wedge", (1, 0, -2, -2)), ("broadside", (-1, -1, 0, -1)), ("sweep", (0, 0, 0, -2))],
)
def test_each_styles_arcs(style, modifiers):
    dead_on, front, side, rear = modifiers
    # Bearings from east: 0, 30, 41, 49, 60, 90, 120, 131, 139, 150 and 180 degrees.
    expected = {(5, 0): dead_on, (1, 1): front, (1, 2): front, (1, 4): side, (0, 3): side, (-1, 2): side}
    expected |= {(-2, 2): side, (-5, 4): side, (-3, 2): rear, (-2, 1): rear, (-4, 0): rear}
    for (q, r), modifier in expected.items():
        for position in ((q, r), (q + r, -r)):
            assert (
                create_duel(CRUISER, CRUISER, position, style=style).get_attack().arc_modifier == modifier
            ), position


def test_arcs_turn_with_the_ship():
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (0, 0), SE, style="wedge"),
        create_ship_placement(1, CRUISER, (0, 4)),
        create_ship_placement(1, CRUISER, (4, 0)),
    )
    assert [harness.get_attack(target_index=index).arc_modifier for index in (1, 2)] == [1, -2]


@pytest.mark.parametrize(("arm", "max_range"), [("laser", 6), ("torpedoes", 6), ("ion", 4), ("fusion", 3)])
def test_each_weapon_is_rejected_beyond_its_range(arm, max_range):
    weapon = "fusion" if arm == "laser" else arm
    assert create_duel(CRUISER, CRUISER, (max_range - 1, 1), weapon).get_attack(arm)
    out_of_range_harness = create_duel(CRUISER, CRUISER, (max_range, 1), weapon)
    out_of_range_harness.advance_to_step(BattleStep.FIRE)
    out_of_range_harness.assert_rejected(Aim(0, (arm,), 1), "out of range")


def test_a_fusion_gun_adds_two_to_attack_and_arc_and_the_log_gives_the_sum():
    harness = create_duel(CRUISER, CAPITAL, style="wedge")
    harness.fire_shots((0, "fusion", 1, 4))
    expected = (
        "Ship 0, fusion gun at Ship 1: 4 + 2 attack + 2 fusion + 1 dead on = 9 against defence 6, so 3 hits."
    )
    assert expected in harness.log_lines


def test_asteroids_add_one_to_defense():
    assert create_duel(CRUISER, DESTROYER, asteroids=[(2, 0)]).count_hits(5) == 2
    assert create_duel(CRUISER, DESTROYER, asteroids=[(0, 0), (1, 0)]).count_hits(5) == 3


def test_ion_hits_on_four_does_no_damage_and_each_hit_is_repaired_on_its_own_die():
    harness = create_duel(DREADNOUGHT, CAPITAL, weapon="ion")
    harness.fire_shots((0, "ion", 1, 3, 4, 5, 6))
    assert (harness.ships[1].ion_hits, harness.ships[1].damage, harness.ships[1].defense) == (3, 0, 3)
    harness.context.fixed_rolls = {(1, "repair", 0): 3, (1, "repair", 1): 4, (1, "repair", 2): 6}
    harness.advance_to_step(BattleStep.MOVE)
    assert harness.ships[1].ion_hits == 1


@pytest.mark.parametrize(
    ("condition", "hit_faces"),
    [
        ({"damage": 3}, [4, 5, 6]),
        ({"damage": 4}, [5, 6]),
        ({"damage": 8}, [6]),
        ({"damage": 12}, []),
        ({"ion_hits": 1}, [5, 6]),
        ({"damage": 4, "ion_hits": 1}, [6]),
        ({"damage": 12, "ion_hits": 4}, []),
    ],
)
def test_the_shooters_penalty_applies_to_each_ion_die_and_to_every_estimate(condition, hit_faces):
    harness = create_duel(CAPITAL, CRUISER, weapon="ion", shooter_condition=condition)
    attack = harness.get_attack("ion")
    probability = len(hit_faces) / 6
    assert [face for face in FACES if harness.count_hits(face, arm="ion")] == hit_faces
    assert gunnery.compute_mean_hits(attack, "margin") == pytest.approx(3 * probability)
    assert gunnery.forecast_attack(harness.battle, attack) == pytest.approx(
        (1 - (1 - probability) ** 3, 3 * probability)
    )
    # The AI's hit table, at distance 2 dead ahead, with and without the ion cannon.
    laser_only_ship = create_duel(CAPITAL, CRUISER, weapon="bombers", shooter_condition=condition).ships[0]
    column_index = tables.get_defense_offset(5) + 2 * len(Arc) + Arc.DEAD_ON
    with_ion, without_ion = (
        tables.build_hit_table("margin")[tables.get_attacker_offset(shooter) + column_index]
        for shooter in (harness.ships[0], laser_only_ship)
    )
    assert with_ion - without_ion == pytest.approx(3 * probability)


def test_the_log_names_the_penalty_of_an_ion_shot():
    harness = create_duel(CAPITAL, CRUISER, weapon="ion", shooter_condition={"damage": 4})
    harness.fire_shots((0, "ion", 1, 4, 5, 6))
    assert harness.ships[1].ion_hits == 2
    expected = "Ship 0, ion cannon at Ship 1: 4, 5, 6, needing 5+ with its penalty of −1, so 2 ion hits."
    assert expected in harness.log_lines


@pytest.mark.parametrize(("damage", "expected_arms"), [(8, {"laser", "ion"}), (12, {"laser"})])
def test_the_ai_does_not_aim_an_ion_cannon_that_cannot_hit(damage, expected_arms):
    harness = create_duel(CAPITAL, ESCORT, weapon="ion", shooter_condition={"damage": damage})
    harness.advance_to_step(BattleStep.FIRE)
    assert harness.ships[0].aims.keys() == expected_arms


@pytest.mark.parametrize(("damage", "hit_faces"), [(2, [5, 6]), (3, [6]), (6, [])])
def test_the_penalty_applies_to_a_laser_at_a_wing_but_not_to_the_ships_own_wings(damage, hit_faces):
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (0, 0), weapon="interceptors", damage=damage),
        create_ship_placement(1, DESTROYER, (1, 0), weapon="bombers"),
    )
    interceptors, bombers = harness.wings[0].index, harness.wings[-1].index
    assert [face for face in FACES if harness.count_hits(face, target_index=bombers)] == hit_faces
    assert (
        harness.count_hits(4, 5, 6, arm="interceptors", shooter_index=interceptors, target_index=bombers) == 2
    )


def test_all_fire_is_resolved_simultaneously():
    harness = create_duel(CAPITAL, ESCORT, shooter_condition={"damage": 15})
    harness.fire_shots((0, "fusion", 1, 5), (1, "fusion", 0, 2))
    assert [ship.status for ship in harness.ships] == [ShipStatus.HULK, ShipStatus.HULK]
    assert (harness.battle.step, harness.battle.held_by) == (BattleStep.OVER, None)


def test_a_band_reached_this_round_does_not_help_this_rounds_other_shots():
    harness = create_duel(CRUISER, DESTROYER)
    harness.fire_shots((0, "laser", 1, 5), (0, "fusion", 1, 1))
    assert harness.ships[1].damage == 3 + 1


def test_a_full_track_is_a_hulk_with_no_roll():
    harness = create_duel(CAPITAL, CRUISER, target_condition={"damage": 11})
    harness.fire_shots((0, "laser", 1, 1), explosion=(1, 1))
    assert (harness.ships[1].damage, harness.ships[1].status) == (13, ShipStatus.EXPLODED)
    harness = create_duel(CRUISER, CRUISER, target_condition={"damage": 11})
    harness.fire_shots((0, "laser", 1, 1), explosion=(1, 1))
    assert (harness.ships[1].damage, harness.ships[1].status) == (12, ShipStatus.HULK)


@pytest.mark.parametrize(("rule", "expected_faces"), [("rule", [1, 2]), ("example", [3, 4, 5, 6])])
def test_the_explosion_option_selects_the_fatal_faces_at_two_excess_hits(rule, expected_faces):
    def is_fatal_roll(face):
        harness = create_duel(CRUISER, CRUISER, target_condition={"damage": 11}, explosion=rule)
        harness.fire_shots((0, "laser", 1, 3), explosion=(1, face))
        assert harness.ships[1].damage == 14
        return harness.ships[1].status is ShipStatus.EXPLODED

    assert list(filter(is_fatal_roll, FACES)) == expected_faces


def test_a_hulk_rolls_again_only_when_it_is_hit_again():
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (0, 0)),
        create_ship_placement(1, CRUISER, (2, 0), damage=11),
        create_ship_placement(1, ESCORT, (9, 0)),
    )
    harness.fire_shots((0, "laser", 1, 2), explosion=(1, 6))
    harness.fire_shots(explosion=(1, 1))
    assert harness.ships[1].status is ShipStatus.HULK
    harness.fire_shots((0, "laser", 1, 1), explosion=(1, 2))
    assert (harness.ships[1].damage, harness.ships[1].status) == (14, ShipStatus.EXPLODED)


def test_a_forecast_counts_the_faces_of_the_die():
    harness = create_duel(CAPITAL, DESTROYER, weapon="ion")
    assert gunnery.forecast_attack(harness.battle, harness.get_attack()) == pytest.approx((5 / 6, 15 / 6))
    assert gunnery.forecast_attack(harness.battle, harness.get_attack("ion")) == pytest.approx((7 / 8, 1.5))


def test_a_friendly_ship_cannot_be_targeted():
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (0, 0)),
        create_ship_placement(0, CRUISER, (1, 0)),
        create_ship_placement(1, CRUISER, (2, 0)),
    )
    harness.advance_to_step(BattleStep.FIRE)
    harness.assert_rejected(Aim(0, ("laser",), 1), "Only enemy")
    harness.assert_rejected(Aim(2, ("laser",), 0), "turn of Red")
