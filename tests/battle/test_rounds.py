import pytest

from game.battle.orders import Aim, AssignCaptains, AutoResolve, Concede, DeclareJump, Fire, Move, NextRound
from game.battle.state import BattleStep, ShipStatus
from tests.battle.harness import CAPITAL, CRUISER, ESCORT, BattleHarness, W, create_ship_placement


def hold_position(harness, ship_index):
    ship = harness.ships[ship_index]
    harness.apply_command(Move(ship_index, ship.cell, ship.facing))


def create_cruiser_duel(**options):
    return BattleHarness(
        create_ship_placement(0, CRUISER, (0, 0)), create_ship_placement(1, CRUISER, (2, 0), W), **options
    )


def test_sides_take_turns_to_move_one_ship_and_the_larger_finishes():
    harness = BattleHarness(
        *(
            create_ship_placement(seat, ESCORT, (ship_index, 0))
            for ship_index, seat in enumerate((0, 0, 0, 1, 2, 2))
        )
    )
    harness.assert_rejected(Move(3, harness.ships[3].cell, 1), "turn of Red")
    hold_position(harness, 0)
    for ship_index in (3, 4):
        hold_position(harness, ship_index)
    harness.assert_rejected(Move(0, harness.ships[0].cell, 1), "has moved")
    harness.assert_rejected(Fire(), "after everything has moved")
    for ship_index in (1, 5, 2):
        hold_position(harness, ship_index)
    assert harness.battle.step is BattleStep.FIRE


def test_the_lowest_initiative_moves_first_and_only_those_tied_roll_again():
    harness = BattleHarness(*(create_ship_placement(seat, ESCORT, (8 * seat - 8, 0)) for seat in range(3)))
    harness.advance_to_step(BattleStep.FIRE)
    harness.context.fixed_rolls = {
        ("initiative", 0): 5,
        ("initiative", 1): 6,
        ("initiative", 2): 5,
        ("initiative", 2, 1): 2,
    }
    harness.advance_to_step(BattleStep.MOVE)
    assert [side.seat for side in harness.battle.sides] == [2, 0, 1]
    assert harness.log_lines[-3:] == [
        "Green rolls 5, then 2 for initiative, and must move first.",
        "Red rolls 5, then 5 for initiative.",
        "Blue rolls 6 for initiative.",
    ]


def test_a_jump_takes_a_round_without_firing():
    harness = create_cruiser_duel()
    harness.apply_command(DeclareJump(0))
    harness.advance_to_step(BattleStep.FIRE)
    harness.assert_rejected(Aim(0, ("laser",), 1), "cannot fire")
    harness.fire_shots((1, "laser", 0, 6))
    assert (harness.ships[0].status, harness.ships[0].damage, harness.battle.held_by) == (
        ShipStatus.LEFT_BY_FTL,
        3,
        1,
    )


def test_a_wreck_does_not_jump_and_nor_does_a_ship_with_no_drive():
    harness = BattleHarness(
        create_ship_placement(0, ESCORT, (0, 0)),
        create_ship_placement(0, ESCORT, (0, 1), can_jump=False),
        create_ship_placement(1, CAPITAL, (2, 0), W),
    )
    harness.assert_rejected(DeclareJump(1), "cannot jump")
    harness.apply_command(DeclareJump(0))
    harness.fire_shots((2, "laser", 0, 4))
    assert harness.ships[0].status is ShipStatus.HULK


def test_after_thirty_rounds_all_disengage():
    harness = create_cruiser_duel()
    harness.advance_to_step(BattleStep.OVER)
    assert (harness.battle.round, harness.battle.held_by) == (30, None)
    assert {ship.status for ship in harness.ships} == {ShipStatus.DISENGAGED}
    harness.assert_rejected(AutoResolve(), "battle is over")


@pytest.mark.parametrize(("modifier", "expected_faces"), [(0, [5, 6]), (1, [4, 5, 6]), (-1, [6]), (-3, [])])
def test_a_campaign_ship_strikes_on_five_with_its_modifier(modifier, expected_faces):
    def is_striking_roll(face):
        harness = create_cruiser_duel(campaign=True)
        harness.ships[1].damage = 8
        harness.battle.get_side(1).striking = {0: modifier, 2: 1}
        harness.fire_shots((0, "laser", 1, 2), striking=(1, face))
        return (harness.ships[1].status, harness.ships[1].captor) == (ShipStatus.STRUCK, 0)

    assert list(filter(is_striking_roll, range(1, 7))) == expected_faces


@pytest.mark.parametrize(("campaign", "damage"), [(False, 8), (True, 7)])
def test_no_ship_strikes_in_a_skirmish_or_short_of_three_quarters(campaign, damage):
    harness = create_cruiser_duel(campaign=campaign)
    harness.ships[1].damage = damage
    harness.fire_shots((0, "laser", 1, 2), striking=(1, 6))
    assert (harness.ships[1].damage, harness.ships[1].status) == (damage + 1, ShipStatus.WORKING)


def test_a_ship_rolls_to_strike_once():
    harness = create_cruiser_duel(campaign=True)
    harness.ships[1].damage = 8
    harness.fire_shots((0, "laser", 1, 2), striking=(1, 4))
    harness.fire_shots((0, "laser", 1, 1), striking=(1, 6))
    assert (harness.ships[1].damage, harness.ships[1].status) == (10, ShipStatus.WORKING)


def test_a_ship_strikes_to_whoever_hurt_it_most_and_cannot_then_be_fired_at():
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (0, 0)),
        create_ship_placement(1, CRUISER, (2, 0), damage=6),
        create_ship_placement(2, CRUISER, (4, 0), W),
        campaign=True,
    )
    harness.fire_shots((0, "laser", 1, 2), (2, "laser", 1, 3), striking=(1, 5))
    assert harness.ships[1].captor == 2
    harness.advance_to_step(BattleStep.FIRE)
    harness.assert_rejected(Aim(0, ("laser",), 1), "Only enemy")


def test_conceding_before_battle_is_joined_costs_only_the_ships_that_cannot_jump():
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (0, 0)),
        create_ship_placement(0, CRUISER, (0, 1), can_jump=False),
        create_ship_placement(1, ESCORT, (2, 0)),
        campaign=True,
    )
    harness.apply_command(Concede(0))
    assert [(ship.status, ship.captor) for ship in harness.ships[:2]] == [
        (ShipStatus.LEFT_BY_FTL, None),
        (ShipStatus.STRUCK, 1),
    ]
    assert harness.battle.held_by == 1


def test_conceding_later_does_not_skip_the_round_of_fire():
    harness = create_cruiser_duel(campaign=True)
    harness.advance_to_step(BattleStep.FIRE)
    harness.apply_command(Concede(0))
    harness.assert_rejected(Concede(0), "out of the fight")
    harness.fire_shots((1, "laser", 0, 6))
    assert [ship.damage for ship in harness.ships] == [3, 0]
    assert (harness.ships[0].status, harness.battle.held_by) == (ShipStatus.LEFT_BY_FTL, 1)


def test_the_last_side_fighting_has_nobody_to_concede_to():
    harness = create_cruiser_duel(campaign=True)
    harness.advance_to_step(BattleStep.FIRE)
    harness.apply_command(Concede(0))
    harness.assert_rejected(Concede(1), "have all conceded")


def test_a_side_is_handed_to_the_computer_and_taken_back():
    harness = create_cruiser_duel()
    harness.apply_command(AssignCaptains({0: "hard"}))
    assert harness.ships[0].came_from is not None
    assert harness.battle.acting == 1
    harness.apply_command(AssignCaptains({1: "easy"}))
    assert (harness.battle.round, harness.battle.step) == (1, BattleStep.DAMAGE)
    harness.apply_command(AssignCaptains({0: "human"}))
    harness.apply_command(NextRound())
    assert (harness.battle.step, harness.battle.acting) == (BattleStep.MOVE, 0)
    harness.assert_rejected(AssignCaptains({0: "admiral"}), "no captain")


def test_targets_are_suggested_once_and_a_change_is_kept():
    harness = create_cruiser_duel()
    harness.advance_to_step(BattleStep.FIRE)
    assert harness.ships[0].aims == {"laser": 1, "fusion": 1}
    harness.apply_command(Aim(0, ("laser",), None))
    assert harness.ships[0].aims == {"fusion": 1}


def test_a_side_that_has_conceded_cannot_hold_the_field():
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (10, 0)),
        create_ship_placement(1, CRUISER, (-9, 0), W),
        campaign=True,
    )
    harness.fire_shots()
    harness.apply_command(Concede(1))
    harness.apply_command(Move(0, harness.get_cell((11, 0)), 1))
    assert (harness.battle.step, harness.battle.held_by, harness.ships[1].status) == (
        BattleStep.OVER,
        None,
        ShipStatus.LEFT_BY_FTL,
    )


def test_a_jump_is_canceled_when_the_enemy_concedes():
    harness = create_cruiser_duel(campaign=True)
    harness.apply_command(DeclareJump(0))
    harness.advance_to_step(BattleStep.FIRE)
    harness.apply_command(Concede(1))
    harness.fire_shots()
    assert harness.battle.held_by == 0
