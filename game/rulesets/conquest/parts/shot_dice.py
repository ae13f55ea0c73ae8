"""The dice of one shot.

Combat decides a shot with one random number. The faces to display are then drawn from among those that give
the same result, so they have the distribution of real dice and cannot change a game.
"""

from enum import Enum, auto
from typing import NamedTuple

from game.rulesets.conquest.parts.research import RandomSource, roll_d6
from game.rulesets.conquest.rule_data import Rating

_EXACT_TOTAL = 10


class ShotResult(Enum):
    """The result of a shot. With `BACKFIRE`, the shooter is hit."""

    HIT = auto()
    BACKFIRE = auto()
    MISS = auto()


class Attempt(NamedTuple):
    """One roll of a shot's dice: the shooter's `faces`, and the target's `opposing_faces`."""

    result: ShotResult
    faces: tuple[int, ...]
    opposing_faces: tuple[int, ...] = ()


def _roll_faces(dice_count: int, random_float: RandomSource) -> tuple[int, ...]:
    return tuple(roll_d6(random_float) for _ in range(dice_count))


class TableRule(NamedTuple):
    """A shot that hits on up to `max_face` with one die or, if that is 0.5, on exactly 10 with two."""

    max_face: float

    def roll_attempt(self, random_float: RandomSource) -> Attempt:
        """Roll the dice once."""
        if self.max_face < 1:
            faces = _roll_faces(2, random_float)
            is_hit = sum(faces) == _EXACT_TOTAL
        else:
            faces = _roll_faces(1, random_float)
            is_hit = faces[0] <= self.max_face
        return Attempt(ShotResult.HIT if is_hit else ShotResult.MISS, faces)

    def __str__(self) -> str:
        if self.max_face < 1:
            return f"needing exactly {_EXACT_TOTAL} on 2d6"
        if self.max_face > 1:
            return f"needing 1 to {self.max_face:.0f}"
        return "needing a 1"


class OpposedRule(NamedTuple):
    """A shot that hits if `attack` exceeds `defense`. With `can_backfire`, a lower total is a backfire."""

    attack: Rating
    defense: Rating
    can_backfire: bool = False

    def roll_attempt(self, random_float: RandomSource) -> Attempt:
        """Roll the dice of both ships once."""
        faces = _roll_faces(self.attack.dice_count, random_float)
        opposing_faces = _roll_faces(self.defense.dice_count, random_float)
        margin = sum(faces) + self.attack.modifier - sum(opposing_faces) - self.defense.modifier
        if margin > 0:
            return Attempt(ShotResult.HIT, faces, opposing_faces)
        is_backfire = margin < 0 and self.can_backfire
        return Attempt(ShotResult.BACKFIRE if is_backfire else ShotResult.MISS, faces, opposing_faces)

    def __str__(self) -> str:
        return f"needing {self.attack} to beat {self.defense}"


type ShotRule = TableRule | OpposedRule


def draw_attempts(
    rule: ShotRule, result: ShotResult, has_reroll: bool, ignores_backfire: bool, random_float: RandomSource
) -> list[Attempt]:
    """Return the roll, and any reroll, of a shot that ended in `result`, which must be possible.

    With `ignores_backfire`, a backfire counts as a miss but is not rerolled. This is rejection sampling: a
    result of probability p takes 1/p tries and occurs in p of the shots, so the mean is at most 3 tries.
    """
    while True:
        attempts = [rule.roll_attempt(random_float)]
        if has_reroll and attempts[0].result is ShotResult.MISS:
            attempts.append(rule.roll_attempt(random_float))
        if ignores_backfire and attempts[-1].result is ShotResult.BACKFIRE:
            attempts[-1] = attempts[-1]._replace(result=ShotResult.MISS)
        if attempts[-1].result is result:
            return attempts
