"""The war's rolls, as functions of a `DiceRoller` that supplies seeded or real dice."""

from collections.abc import Callable, Sequence
from math import dist

from game.engine.cube import Position
from game.rulesets.spheres.options import Options
from game.rulesets.spheres.state import Die, Stage

MAX_SHIP_SIZE = 5
# Takes a purpose, a die count and a side count, and returns the faces.
type DiceRoller = Callable[[str, int, int], list[int]]


def roll_position(roll_dice: DiceRoller, purpose: str) -> Position:
    """Return a random position in the cube. `purpose` labels the request for real dice."""
    x, y, z = roll_dice(f"{purpose}: X, Y and Z", 3, 6)
    return x, y, z


def roll_homes(roll_dice: DiceRoller, names: Sequence[str]) -> list[Position]:
    """Return distinct home positions for the two factions in `names`."""
    first_home, second_home = (roll_position(roll_dice, f"The home of {name}") for name in names)
    while second_home == first_home:
        second_home = roll_position(roll_dice, f"The homes coincide. Another for {names[1]}")
    return [first_home, second_home]


def compute_distance(start: Position, end: Position) -> int:
    """Return the Euclidean distance from `start` to `end`, rounded to the nearest integer."""
    return round(dist(start, end))


def _mark_kept_dice(faces: list[int], ranks: slice) -> tuple[Die, ...]:
    """Return `faces` as dice in rolling order, keeping the slice `ranks` of their ascending order."""
    kept_indexes = sorted(range(len(faces)), key=faces.__getitem__)[ranks]
    return tuple(Die(face, index in kept_indexes) for index, face in enumerate(faces))


def roll_significance(roll_dice: DiceRoller, stage: Stage) -> tuple[Die, ...]:
    """Return three dice, keeping the lowest, middle or highest according to `stage`."""
    return _mark_kept_dice(roll_dice("Strategic significance", 3, 6), slice(stage, stage + 1))


def count_penalty_dice(distance: int, sphere: int) -> int:
    """Return one penalty die for each unit by which `distance` exceeds `sphere`."""
    return max(0, distance - sphere)


def roll_force_size(
    roll_dice: DiceRoller, name: str, significance: int, distance: int, sphere: int
) -> tuple[Die, ...]:
    """Return `significance` dice plus the penalty dice, keeping the lowest `significance` of them."""
    faces = roll_dice(f"The size of {name}'s force", significance + count_penalty_dice(distance, sphere), 6)
    return _mark_kept_dice(faces, slice(significance))


def sum_kept_dice(dice: Sequence[Die]) -> int:
    """Return the total of the faces of the kept `dice`."""
    return sum(die.face for die in dice if die.kept)


def roll_ship_sizes(roll_dice: DiceRoller, name: str, force_size: int) -> tuple[list[int], tuple[Die, ...]]:
    """Return ship sizes that add up to `force_size`, and the dice rolled.

    With 3 or less remaining, or after a valid ship size that does not fit, the die has only as many sides as
    the remaining size, as in the source rules.
    """
    sizes = list[int]()
    dice = list[Die]()
    is_limited_roll = False
    while remaining_size := force_size - sum(sizes):
        sides = remaining_size if is_limited_roll or remaining_size <= 3 else 6
        [face] = (
            roll_dice(f"A ship for {name}, with size {remaining_size} left", 1, sides) if sides > 1 else [1]
        )
        is_kept = face <= min(remaining_size, MAX_SHIP_SIZE)
        is_limited_roll = remaining_size < face <= MAX_SHIP_SIZE
        if sides > 1:
            dice.append(Die(face, is_kept, sides))
        if is_kept:
            sizes.append(face)
    return sizes, tuple(dice)


def is_significant_loss(options: Options, force_size: int, lost_size: int) -> bool:
    """Return whether `lost_size` is at least `options.heavy_losses` percent of `force_size`."""
    return lost_size * 100 >= force_size * options.heavy_losses


def compute_next_sphere(sphere: int, modified_roll: int, is_protected: bool = False) -> int:
    """Return `sphere` plus 1 if `modified_roll` exceeds it, or minus 1 if negative and unprotected."""
    if modified_roll > sphere:
        return sphere + 1
    return sphere - 1 if modified_roll < 0 and not is_protected else sphere
