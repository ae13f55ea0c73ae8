"""Generated details that affect no roll: system names, and ship names and fits."""

from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES, WING_WEAPONS
from game.battle.ship_factory import ShipFit
from game.engine.cube import Position, encode_position
from game.engine.dice import derive_seed
from game.rulesets.spheres.state import Vessel
from game.ships.names import generate_ship_name

_NAME_PREFIXES = "Al Bor Cal Dra Esk Fen Gor Hal Ith Kor Lum Mer Nov Or Pel Sar Tav Vor".split()  # noqa: SIM905
_NAME_SUFFIXES = "adis enna ion orus axis ethi ulon imar essa ovar ynth ica".split()  # noqa: SIM905
_GREEK_LETTERS = "Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Eta", "Theta"
_ORBIT_NUMERALS = "II", "III", "IV", "V", "VI", "VII"


def generate_system_name(seed: int, site: Position, battle_seed: int) -> str:
    """Return a system name. Its star group depends only on `seed` and `site`; the rest on `battle_seed`."""
    group_index = (encode_position(site) * 77 + derive_seed(seed, "groups")) % (
        len(_NAME_PREFIXES) * len(_NAME_SUFFIXES)
    )
    prefix_index, suffix_index = divmod(group_index, len(_NAME_SUFFIXES))
    letter = _GREEK_LETTERS[derive_seed(battle_seed, "star") % len(_GREEK_LETTERS)]
    orbit = _ORBIT_NUMERALS[derive_seed(battle_seed, "orbit") % len(_ORBIT_NUMERALS)]
    return f"{letter} {_NAME_PREFIXES[prefix_index]}{_NAME_SUFFIXES[suffix_index]} {orbit}"


def generate_vessels(sizes: list[int], seat: int, battle_seed: int) -> tuple[Vessel, ...]:
    """Return a named ship for each of `sizes`.

    None has wings, which are worth far more or far less than the guns of the same size.
    """
    vessels = []
    for ship_index, size in enumerate(sizes):
        weapons = [weapon for weapon in SHIP_CLASSES[size - 1].points if weapon not in WING_WEAPONS]
        fits = [ShipFit(size - 1, weapon, style) for weapon in weapons for style in BATTLE_RULES.arcs]
        fit = fits[derive_seed(battle_seed, "fit", seat, ship_index) % len(fits)]
        vessels.append(
            Vessel(generate_ship_name(seat, 2, derive_seed(battle_seed, "names"), ship_index), fit)
        )
    return tuple(vessels)
