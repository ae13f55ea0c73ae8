"""Estimates of a battle's result, from the information that both sides have."""

from random import Random
from typing import NamedTuple

import msgspec

from game.rulesets.conquest.parts.combat import Combat, Side

MAX_ROUNDS = 60
# The ship count summed over all trials, so that a large battle takes no longer to simulate.
_SIMULATED_SHIP_BUDGET = 1500
_MAX_TRIALS = 200
_MIN_TRIALS = 8


class BattleOdds(NamedTuple):
    """The result of simulating a battle many times."""

    attacker_win_probability: float
    # The mean price of the units lost by the attacker and by the defender, in IP.
    expected_losses: tuple[float, float]


def estimate_strength_ratio(combat: Combat, side: Side, enemy: Side, is_attacking: bool) -> float:
    """Return the strength of `side` over that of `enemy`, by Lanchester's square law.

    This is much cheaper than `simulate_odds`. Above 1, `side` is expected to win.
    """

    def estimate_strength(firing_side: Side, target_side: Side, is_attacker: bool) -> float:
        armed_targets = {
            kind: steps
            for kind, steps in target_side.steps.items()
            if combat.uses_troops or combat.units[kind].rank
        }
        armed_step_count = sum(
            sum(steps)
            for kind, steps in firing_side.steps.items()
            if combat.uses_troops or combat.units[kind].rank
        )
        targets = Side(target_side.seat, armed_targets or target_side.steps, target_side.tech_level)
        return armed_step_count * combat.compute_expected_hits(firing_side, targets, is_attacker)

    return estimate_strength(side, enemy, is_attacking) / max(
        estimate_strength(enemy, side, not is_attacking), 1e-6
    )


def simulate_odds(combat: Combat, attacker: Side, defender: Side, trials: int = 0) -> BattleOdds:
    """Return the odds of a battle that is fought until one side can do no more harm.

    The seed is fixed and independent of the game's dice. With `trials` at 0, the count depends on the
    battle's size.
    """
    ship_count = sum(sum(side.units.values()) for side in (attacker, defender))
    trials = trials or max(_MIN_TRIALS, min(_MAX_TRIALS, _SIMULATED_SHIP_BUDGET // max(1, ship_count)))
    random_float = Random(0).random
    win_count = 0
    total_losses = [0, 0]
    encoded_sides = msgspec.json.encode((attacker, defender))

    def is_armed(side: Side, is_attacking: bool) -> bool:
        units = [combat.units[kind] for kind in side.steps]
        return any(unit.rank or (unit.attack if is_attacking else unit.defence) for unit in units)

    for _ in range(trials):
        trial_attacker, trial_defender = sides = msgspec.json.decode(encoded_sides, type=tuple[Side, Side])
        trial_attacker.lost = {}
        trial_defender.lost = {}
        for _ in range(MAX_ROUNDS):
            combat.resolve_round(trial_attacker, trial_defender, random_float)
            if not (is_armed(trial_attacker, True) and is_armed(trial_defender, False)):
                break
        if (
            trial_attacker.steps
            and not is_armed(trial_defender, False)
            and (is_armed(trial_attacker, True) or not trial_defender.steps)
        ):
            win_count += 1
        for side_index, side in enumerate(sides):
            total_losses[side_index] += sum(
                combat.units[kind].price * count for kind, count in side.lost.items()
            )
    return BattleOdds(win_count / trials, (total_losses[0] / trials, total_losses[1] / trials))
