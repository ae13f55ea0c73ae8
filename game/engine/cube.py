"""Coordinates and display data for a three-dimensional map."""

from msgspec import Struct

from game.maps.hexes import HexIndex

CUBE_SIDE = 6
# X, Y and Z, each from 1 to `CUBE_SIDE`.
Position = tuple[int, int, int]


def encode_position(position: Position) -> HexIndex:
    """Return the zero-based index of `position`, which is used in place of a hex index."""
    x, y, z = position
    return ((x - 1) * CUBE_SIDE + y - 1) * CUBE_SIDE + z - 1


def decode_position(hex_index: HexIndex) -> Position:
    """Return the position that `encode_position` maps to `hex_index`."""
    return hex_index // CUBE_SIDE**2 + 1, hex_index // CUBE_SIDE % CUBE_SIDE + 1, hex_index % CUBE_SIDE + 1


def format_position(position: Position) -> str:
    """Return `position` as '(x, y, z)'."""
    return "({}, {}, {})".format(*position)


class HomeMarker(Struct, frozen=True):
    """An empire's home and the radius of its sphere."""

    hex_index: HexIndex
    name: str
    sphere_radius: int
    # The label of the line from this home to `CubeLayer.site_hex`.
    distance_text: str = ""


class BattleMarker(Struct, frozen=True):
    """A position where battles were fought. `seat` had the advantage in the latest, if any seat did."""

    hex_index: HexIndex
    seat: int | None


class CubeLayer(Struct, frozen=True):
    """Display data for the cube: the homes, the current site and past battles."""

    homes: tuple[HomeMarker, ...] = ()
    site_hex: HexIndex | None = None
    site_name: str = ""
    battle_markers: tuple[BattleMarker, ...] = ()
