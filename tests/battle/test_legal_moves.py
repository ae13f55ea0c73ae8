from random import Random

import pytest

from game.battle.orders import Move
from game.battle.state import BattleStep, ShipStatus
from tests.battle.harness import (
    CRUISER,
    DREADNOUGHT,
    ESCORT,
    NE,
    SE,
    BattleHarness,
    E,
    W,
    create_ship_placement,
)

DIRECTION_OFFSETS = (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1)
# The seat, rank and position of an enemy that blocks no move.
DISTANT_ENEMY = 1, ESCORT, (-9, 0)


def test_one_hex_gives_a_turn_or_a_side_slip_but_not_both():
    harness = BattleHarness(
        create_ship_placement(0, DREADNOUGHT, (0, 0), damage=5), create_ship_placement(*DISTANT_ENEMY)
    )
    assert harness.get_move_destinations() == {(0, 0): {E}, (1, 0): {NE, E, SE}, (1, -1): {E}, (0, 1): {E}}
    harness.assert_rejected(Move(0, harness.get_cell((0, 0)), SE), "can face only east")
    harness.assert_rejected(Move(0, harness.get_cell((2, 0)), E), "moves 1 hex,")


def test_a_ship_that_cannot_move_may_turn_once():
    harness = BattleHarness(
        create_ship_placement(0, DREADNOUGHT, (0, 0), damage=10), create_ship_placement(*DISTANT_ENEMY)
    )
    assert harness.get_move_destinations() == {(0, 0): {NE, E, SE}}


def test_a_ship_facing_the_edge_can_still_turn():
    harness = BattleHarness(
        create_ship_placement(0, CRUISER, (10, -3)), create_ship_placement(*DISTANT_ENEMY)
    )
    assert harness.get_move_destinations()[10, -3] == {NE, E, SE}


def test_ships_pass_through_each_other_but_stop_one_to_a_hex():
    blockers = [create_ship_placement(0, ESCORT, position) for position in ((1, -1), (1, 0), (0, 1))]
    harness = BattleHarness(
        create_ship_placement(0, DREADNOUGHT, (0, 0)), *blockers, create_ship_placement(*DISTANT_ENEMY)
    )
    assert (2, 0) in harness.get_move_destinations()
    assert (1, 0) not in harness.get_move_destinations()
    harness.assert_rejected(Move(0, harness.get_cell((1, 0)), E), "One ship to a hex")


def test_asteroids_cost_two_to_enter():
    harness = BattleHarness(
        create_ship_placement(0, DREADNOUGHT, (0, 0)),
        create_ship_placement(*DISTANT_ENEMY),
        asteroids=[(1, 0), (2, -2)],
    )
    assert (1, 0) in harness.get_move_destinations()
    assert not {(2, 0), (2, -2)} & set(harness.get_move_destinations())


def test_leaving_the_board_disengages_and_may_end_the_battle():
    harness = BattleHarness(create_ship_placement(0, CRUISER, (9, 0)), create_ship_placement(*DISTANT_ENEMY))
    harness.assert_rejected(Move(0, harness.get_cell((12, 0)), E), "cannot get there")
    harness.apply_command(Move(0, harness.get_cell((11, 0)), E))
    assert (harness.ships[0].status, harness.battle.step, harness.battle.held_by) == (
        ShipStatus.DISENGAGED,
        BattleStep.OVER,
        1,
    )


def generate_destinations(position, facing, remaining_move, asteroids):
    """Yield every reachable (position, facing) by exhaustive search, as a reference implementation."""
    yield position, facing
    if max(abs(position[0]), abs(position[0] + position[1])) > 10 or abs(position[1]) > 7:
        return
    for slip, turn in ((0, -1), (0, 0), (0, 1), (-1, 0), (1, 0)):
        offset = DIRECTION_OFFSETS[(facing + slip) % 6]
        next_position = position[0] + offset[0], position[1] + offset[1]
        cost = 2 if next_position in asteroids else 1
        if cost <= remaining_move:
            yield from generate_destinations(
                next_position, (facing + turn) % 6, remaining_move - cost, asteroids
            )


@pytest.mark.parametrize("seed", range(40))
def test_destinations_match_an_exhaustive_search(seed):
    rng = Random(seed)
    free_positions = [
        (q, r)
        for q in range(-10, 11)
        for r in range(-7, 8)
        if abs(q + r) <= 10 and (q, r) != DISTANT_ENEMY[2]
    ]
    position = rng.choice(free_positions)
    facing = rng.randrange(6)
    rank = rng.randrange(5)
    asteroids = set(rng.sample(free_positions, 50 if seed % 2 else 0))
    harness = BattleHarness(
        create_ship_placement(0, rank, position, facing),
        create_ship_placement(*DISTANT_ENEMY, W),
        asteroids=asteroids,
    )
    expected = {
        destination
        for destination in generate_destinations(position, facing, 6 - rank, asteroids)
        if destination[0] != DISTANT_ENEMY[2]
    }
    if not any(
        final_facing != facing and cell != position and cell in free_positions
        for cell, final_facing in expected
    ):
        expected |= {(position, (facing + 1) % 6), (position, (facing - 1) % 6)}
    assert {
        (cell, final_facing)
        for cell, facings in harness.get_move_destinations().items()
        for final_facing in facings
    } == expected
