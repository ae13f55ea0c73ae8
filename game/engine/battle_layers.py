"""Display data for a battle board, as `layers` is for a star map.

Facings are numbered clockwise from north-east.
"""

from typing import Literal

from msgspec import Struct

from game.maps.hexes import HexIndex


class StaticBattleLayer(Struct, frozen=True):
    """Display data that is constant throughout a battle."""

    hexes: frozenset[HexIndex]
    asteroids: frozenset[HexIndex]


class ShipToken(Struct, frozen=True):
    """A ship as drawn on the battle board."""

    key: int
    hex_index: HexIndex
    seat: int
    facing: int
    rank: int
    style: str
    name: str = ""
    damage: int = 0
    track: int = 1
    # A short label beside the token: the penalty, or a declared jump.
    status_text: str = ""
    # A "ghost" previews the result of the move under the pointer.
    appearance: Literal["plain", "ready", "selected", "ghost", "wreck"] = "plain"
    round_start_hex: HexIndex | None = None
    # The hex and facing to animate the token from, if any.
    previous_pose: tuple[HexIndex, int] | None = None


class WingToken(Struct, frozen=True):
    """A fighter wing as drawn on the battle board."""

    key: int
    hex_index: HexIndex
    seat: int
    fighter_count: int
    is_bomber_wing: bool
    appearance: Literal["plain", "ready", "selected"] = "plain"
    previous_hex: HexIndex | None = None


class MoveDestination(Struct, frozen=True):
    """A hex where a move may end, with the facings allowed there."""

    hex_index: HexIndex
    seat: int
    facings: tuple[int, ...]
    is_exit: bool = False


class FiringArcs(Struct, frozen=True):
    """An overlay of one unit's weapon ranges and firing arcs."""

    hex_index: HexIndex
    # None for a unit that has ranges but no arcs.
    facing: int | None
    # Weapon and range in hexes, longest first.
    ranges: tuple[tuple[str, int], ...]
    # The attack modifier of each arc: dead on, front, side, rear.
    modifiers: tuple[int, ...] = ()


class Beam(Struct, frozen=True):
    """The line of an aimed or resolved shot from `source` to `target`."""

    source: HexIndex
    target: HexIndex
    seat: int
    weapon: str
    # None until the dice are rolled.
    hit: bool | None = None
    faces: tuple[int, ...] = ()


class Callout(Struct, frozen=True):
    """A label over a hex: the forecast of an attack on a ship, or the outcome of one."""

    hex_index: HexIndex
    text: str
    tone: Literal["plain", "good", "warn", "bad"]
    is_explosion: bool = False


class DynamicBattleLayer(Struct):
    """Display data that may change with any click."""

    ship_tokens: list[ShipToken] = []
    wing_tokens: list[WingToken] = []
    destinations: list[MoveDestination] = []
    arcs: list[FiringArcs] = []
    beams: list[Beam] = []
    callouts: list[Callout] = []
