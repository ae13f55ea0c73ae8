import pytest

from game.battle.orders import Aim, DeclareJump, Move
from game.battle.state import BattleStep, ShipStatus
from tests.battle.harness import CAPITAL, CRUISER, DESTROYER, BattleHarness, W, create_ship_placement

RED_WING, BLUE_WING = 2, 3


def create_carrier_duel(red_weapon="bombers", blue_weapon="interceptors", position=(1, 0), **options):
    return BattleHarness(
        create_ship_placement(0, DESTROYER, (0, 0), weapon=red_weapon),
        create_ship_placement(1, DESTROYER, position, W, blue_weapon),
        **options,
    )


@pytest.mark.parametrize("rank", range(1, 5))
def test_a_carrier_has_as_many_wings_of_six_as_its_attack(rank):
    harness = BattleHarness(
        create_ship_placement(0, rank, (0, 0), weapon="bombers"), create_ship_placement(1, CRUISER, (5, 0))
    )
    assert [wing.fighters for wing in harness.wings] == [6] * rank


def test_bombers_add_their_fighter_count_and_attack_only_adjacent_ships():
    harness = create_carrier_duel()
    assert harness.count_hits(1, arm="bombers", shooter_index=RED_WING) == 1 + 6 - 4
    harness.wings[0].fighters = 2
    assert harness.count_hits(3, arm="bombers", shooter_index=RED_WING) == 3 + 2 - 4
    assert not harness.get_attack("bombers", RED_WING, BLUE_WING)
    assert not create_carrier_duel(position=(2, 0)).get_attack("bombers", RED_WING)


def test_interceptors_roll_a_die_each_and_the_bombers_still_attack_at_full_strength():
    harness = create_carrier_duel()
    assert not harness.get_attack("interceptors", BLUE_WING, 0)
    harness.fire_shots((BLUE_WING, "interceptors", RED_WING, 1, 4, 5, 6, 6, 2), (RED_WING, "bombers", 1, 1))
    assert (harness.wings[0].fighters, harness.ships[0].spent, harness.ships[1].damage) == (3, 3, 3)


@pytest.mark.parametrize(("face", "expected_fighters"), [(4, 6), (5, 5), (6, 5)])
def test_a_laser_kills_one_fighter_on_five(face, expected_fighters):
    harness = BattleHarness(
        create_ship_placement(0, CAPITAL, (0, 0)), create_ship_placement(1, DESTROYER, (3, 0), W, "bombers")
    )
    harness.fire_shots((0, "laser", 2, face))
    assert harness.wings[0].fighters == expected_fighters
    harness.advance_to_step(BattleStep.FIRE)
    harness.assert_rejected(Aim(0, ("fusion",), 2), "not a target for that weapon")


def test_wings_move_eight_after_the_ships_and_pay_for_asteroids():
    asteroid_belt = [(3, r) for r in range(-7, 8)]
    for asteroids, max_distance in (((), 8), (asteroid_belt, 7)):
        harness = create_carrier_duel(asteroids=asteroids)
        harness.assert_rejected(Move(RED_WING, harness.get_cell((1, 0))), "after all the ships")
        harness.advance_to_step(BattleStep.WINGS)
        harness.assert_rejected(Move(RED_WING, harness.get_cell((max_distance + 1, 0))), "moves 8")
        harness.apply_command(Move(RED_WING, harness.get_cell((max_distance, 0))))
        assert (harness.wings[0].cell, harness.battle.acting) == (harness.get_cell((max_distance, 0)), 1)


def test_wings_outlast_a_wrecked_carrier_but_go_with_one_that_jumps():
    def create_escorted_carrier_battle(damage):
        return BattleHarness(
            create_ship_placement(0, DESTROYER, (0, 0), weapon="bombers", damage=damage),
            create_ship_placement(1, CRUISER, (1, 0), W),
            create_ship_placement(0, CRUISER, (-9, 0)),
        )

    harness = create_escorted_carrier_battle(7)
    harness.fire_shots((1, "laser", 0, 6))
    assert (harness.ships[0].status, harness.wings[0].is_operational) == (ShipStatus.EXPLODED, True)
    harness = create_escorted_carrier_battle(0)
    harness.apply_command(DeclareJump(0))
    harness.advance_to_step(BattleStep.FIRE)
    harness.assert_rejected(Aim(3, ("bombers",), 1), "cannot fire")
    harness.fire_shots()
    assert (harness.ships[0].status, harness.wings[0].is_operational) == (ShipStatus.LEFT_BY_FTL, False)
