"""A seeded random player that issues valid battle orders of every type."""

from game.battle import gunnery, legal_moves, rounds
from game.battle.orders import (
    Aim,
    AssignCaptains,
    AutoMove,
    AutoResolve,
    Concede,
    DeclareJump,
    Fire,
    HoldAll,
    Move,
    NextRound,
    StopAutoResolve,
)
from game.battle.state import BattleStep
from game.errors import capture_error_message


def _generate_candidate_order(rng, battle):
    random_value = rng.random()
    seat = rng.choice(battle.sides).seat
    if random_value < 0.03:
        rare_orders = (
            AutoResolve(),
            StopAutoResolve(),
            Concede(seat),
            *(AssignCaptains({seat: player_kind}) for player_kind in ("human", "easy", "hard")),
        )
        return rng.choice(rare_orders)
    if battle.step is BattleStep.DAMAGE:
        return NextRound()
    if battle.step is BattleStep.FIRE:
        unit = rng.choice(battle.units)
        target = rng.choice([None, *range(len(battle.units))])
        if random_value < 0.2:
            return Fire()
        return Aim(unit.index, gunnery.list_ready_weapons(battle, unit)[: rng.randint(1, 2)], target)
    unit = rng.choice(rounds.list_unmoved_units(battle, battle.acting))
    if random_value < 0.1:
        return HoldAll()
    if random_value < 0.13:
        return DeclareJump(unit.index)
    if random_value < 0.7:
        return AutoMove(unit.index)
    if battle.step is BattleStep.WINGS:
        return Move(unit.index, rng.choice(legal_moves.list_wing_destinations(battle, unit)))
    cell, facings = rng.choice(list(legal_moves.find_ship_destinations(battle, unit).items()))
    return Move(unit.index, cell, rng.choice(facings))


def choose_valid_order(rng, battle):
    while True:
        order = _generate_candidate_order(rng, battle)
        if not capture_error_message(lambda: order.validate_command(battle)):  # noqa: B023
            return order
