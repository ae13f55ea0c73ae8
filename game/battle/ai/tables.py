"""NumPy lookup tables of board geometry and expected hits, to score all destinations at once."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.battle.geometry import Battlefield, BoardShape
from game.battle.gunnery import compute_mean_score, get_hit_probability
from game.battle.options import HitsRule
from game.battle.rule_data import BATTLE_RULES, MAX_RANGE, Arc
from game.battle.state import Ship
from game.ships.designs import Style

type IntArray = NDArray[np.intp]
type FloatArray = NDArray[np.floating[Any]]

# A bearing index is `distance * len(Arc) + arc`. The last index means out of range.
BEARING_COUNT = (MAX_RANGE + 1) * len(Arc) + 1
# An attack value this low scores no hits with any roll or modifier.
MIN_ATTACK = -9
_ATTACK_VALUES = range(MIN_ATTACK, max(ship_class.attack for ship_class in BATTLE_RULES.classes) + 1)
_DEFENSE_VALUES = range(
    max(ship_class.defense for ship_class in BATTLE_RULES.classes) + BATTLE_RULES.asteroid_defense + 1
)
_STYLES: tuple[Style, ...] = tuple(BATTLE_RULES.arcs)
# The hit probability of an ion die, indexed by the shooter's penalty. The last entry is 0.
_ION_PROBABILITIES = [get_hit_probability(face) for face in range(BATTLE_RULES.min_hit_faces["ion"], 8)]
# Ion cannon have one loadout for each penalty.
_LOADOUTS = ("laser", "fusion", "torpedoes", *["ion"] * len(_ION_PROBABILITIES))
# The value, in hits, of having a target in torpedo or ion range. Neither depends on arcs.
_TORPEDO_HITS, _ION_HITS = 1.2, 1.5
# In hexes per turn. It must exceed the 1 hex that a turn requires, or a ship would never turn around.
_TURN_COST = 1.6


class GeometryTables(NamedTuple):
    """Arrays indexed by cell offset. Negative offsets index from the end, as usual in NumPy."""

    distances: IntArray
    # Indexed by `6 * offset + facing`.
    bearing_indexes: IntArray
    # Indexed likewise: the distance, plus `_TURN_COST` for each turn needed to face the offset.
    approach_costs: FloatArray
    # Indexed by cell: 0 on the board, and minus infinity off it.
    off_board_scores: FloatArray


@lru_cache(maxsize=4)
def build_geometry_tables(shape: BoardShape) -> GeometryTables:
    """Return the cached lookup tables for a board of `shape`."""
    half_stride = shape.stride // 2
    offsets = np.fft.ifftshift(np.arange(-(shape.stride**2 // 2), shape.stride**2 // 2 + 1))
    r, q = np.divmod(offsets + half_stride, shape.stride)
    distances = (np.abs(q - half_stride) + np.abs(r) + np.abs(q - half_stride + r)) // 2
    bearing_indexes = np.full((len(offsets), 6), BEARING_COUNT - 1, np.intp)
    for offset in offsets[distances <= MAX_RANGE].tolist():
        distance, arcs = shape.bearings[offset]
        bearing_indexes[offset] = [distance * len(Arc) + arc for arc in arcs]
    angles = np.arctan2(r * np.sqrt(3) / 2, q - half_stride + r / 2) / (np.pi / 3) + 1
    turn_counts = np.abs((angles[:, None] - np.arange(6) + 3) % 6 - 3)
    off_board_scores = np.full(len(offsets), -np.inf)
    off_board_scores[shape.cells] = 0
    return GeometryTables(
        distances,
        bearing_indexes.ravel(),
        (distances[:, None] + _TURN_COST * turn_counts).ravel(),
        off_board_scores,
    )


@cache
def build_hit_table(rule: HitsRule) -> FloatArray:
    """Return a flat table of the expected hits of all of a ship's weapons under `rule`.

    The index is `get_attacker_offset(ship) + get_defense_offset(defense) + bearing_index`.
    """
    modifiers = range(MIN_ATTACK - 2, _ATTACK_VALUES[-1] + BATTLE_RULES.fusion_bonus + 2)
    mean_hits = np.array(
        [
            [compute_mean_score(modifier, defense, False, rule) for defense in _DEFENSE_VALUES]
            for modifier in modifiers
        ]
    )
    distance, arc = np.divmod(np.arange(BEARING_COUNT), len(Arc))
    in_range = {weapon: distance <= max_range for weapon, max_range in BATTLE_RULES.ranges.items()}
    table = np.zeros((len(_STYLES), len(_LOADOUTS), len(_ATTACK_VALUES), len(_DEFENSE_VALUES), BEARING_COUNT))
    for style_index, style in enumerate(_STYLES):
        modifier_indexes = (
            np.array(_ATTACK_VALUES)[:, None] + np.array(BATTLE_RULES.arcs[style])[arc] - modifiers[0]
        )
        table[style_index] = mean_hits[modifier_indexes].transpose(0, 2, 1) * in_range["laser"]
        table[style_index, 1] += (
            mean_hits[modifier_indexes + BATTLE_RULES.fusion_bonus].transpose(0, 2, 1) * in_range["fusion"]
        )
        table[style_index, 2] += _TORPEDO_HITS * in_range["torpedoes"]
        for loadout_index, probability in enumerate(_ION_PROBABILITIES, _LOADOUTS.index("ion")):
            table[style_index, loadout_index] += (
                _ION_HITS * probability / _ION_PROBABILITIES[0] * in_range["ion"]
            )
    return table.ravel()


def get_attacker_offset(ship: Ship) -> int:
    """Return the hit table offset for the style, loadout and attack value of `ship`."""
    is_out_of_torpedoes = ship.weapon == "torpedoes" and not ship.torpedoes
    loadout_index = (
        _LOADOUTS.index(ship.weapon) if ship.weapon in _LOADOUTS and not is_out_of_torpedoes else 0
    )
    if ship.weapon == "ion":
        loadout_index += min(ship.penalty, len(_ION_PROBABILITIES) - 1)
    loadout_row = _STYLES.index(ship.style) * len(_LOADOUTS) + loadout_index
    row = loadout_row * len(_ATTACK_VALUES) + max(0, ship.attack - MIN_ATTACK)
    return row * len(_DEFENSE_VALUES) * BEARING_COUNT


def get_defense_offset(defense: int) -> int:
    """Return the hit table offset for a target with `defense`."""
    return defense * BEARING_COUNT


@lru_cache(maxsize=2048)
def unpack_masks(origin_bit: int, masks: tuple[int, ...]) -> tuple[IntArray, IntArray]:
    """Return two parallel arrays: each set bit's offset from `origin_bit`, and its index in `masks`."""
    byte_count = origin_bit // 4 + 1
    packed = np.frombuffer(b"".join(mask.to_bytes(byte_count, "little") for mask in masks), np.uint8)
    set_bits = np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0]
    mask_indexes, bit_indexes = np.divmod(set_bits, byte_count * 8)
    return bit_indexes - origin_bit, mask_indexes


@lru_cache(maxsize=4)
def build_cover_offsets(battlefield: Battlefield) -> IntArray:
    """Return the amount that asteroids add to `get_defense_offset`, indexed by cell."""
    table = np.zeros(battlefield.shape.stride**2, np.intp)
    table[list(battlefield.asteroids)] = get_defense_offset(BATTLE_RULES.asteroid_defense)
    return table
