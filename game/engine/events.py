"""Log events, and the viewers who may see them."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from game.maps.hexes import HexIndex

Tone = Literal["plain", "good", "warn", "bad"]


class Viewer(Struct, frozen=True):
    """The identity that a view is built for. Several `seats` see only what all of them may see."""

    seats: tuple[int, ...] = ()
    referee: bool = False

    @property
    def seat(self) -> int | None:
        """The viewer's seat if it has exactly one, otherwise None."""
        return self.seats[0] if len(self.seats) == 1 else None

    def is_in_audience(self, audience: tuple[int, ...]) -> bool:
        """Return whether this viewer is the referee, or has seats that are all in `audience`."""
        return self.referee or (bool(self.seats) and set(self.seats) <= set(audience))


PUBLIC = Viewer()
REFEREE = Viewer(referee=True)


class Die(Struct, frozen=True, array_like=True):
    """One rolled die."""

    sides: int
    face: int


class Roll(NamedTuple):
    """Six-sided dice that are read together. Any `tone` but "plain" marks a roll that had an effect."""

    faces: tuple[int, ...]
    tone: Tone = "plain"
    modifier: int = 0
    # The dice that the other side rolled against `faces`.
    opposing_faces: tuple[int, ...] = ()


class RollLayout(Struct, frozen=True, array_like=True):
    """A `Roll` without its faces, which are the next ones in `Event.dice`."""

    dice_count: int
    tone: Tone
    modifier: int
    opposing_dice_count: int


class Event(Struct, frozen=True, omit_defaults=True):
    """One log entry, visible to the seats in `audience`."""

    turn: int
    # The seats that may see the event, or None for all. No default, so nothing is public by accident.
    audience: tuple[int, ...] | None
    text: str
    tone: Tone = "plain"
    hex_index: HexIndex | None = field(default=None, name="place")
    dice: tuple[Die, ...] = ()
    # False for events that are logged but left out of briefings, such as a player's own order.
    news: bool = True
    # The round of a tactical battle. In a campaign, each `battle_hex` has a separate log of such events.
    round: int = 0
    battle_hex: HexIndex | None = field(default=None, name="battle")
    # The seat that the event is about, if `text` does not name it.
    seat: int | None = None
    # Blocks undo, as `dice` does: too many dice were rolled to list, or the action was revealed to all.
    rolled: bool = False
    # Divides `dice` into rolls. If empty, the dice are listed one by one.
    roll_layouts: tuple[RollLayout, ...] = ()

    def attach_rolls(self, rolls: Sequence[Roll]) -> Event:
        """Return a copy of this event whose dice are those of `rolls`."""
        dice = tuple(Die(6, face) for roll in rolls for face in (*roll.faces, *roll.opposing_faces))
        layouts = tuple(
            RollLayout(len(roll.faces), roll.tone, roll.modifier, len(roll.opposing_faces)) for roll in rolls
        )
        return replace(self, dice=dice, roll_layouts=layouts)

    def list_rolls(self) -> list[Roll]:
        """Return the rolls that were given to `attach_rolls`."""
        faces = (die.face for die in self.dice)
        return [
            Roll(
                tuple(islice(faces, layout.dice_count)),
                layout.tone,
                layout.modifier,
                tuple(islice(faces, layout.opposing_dice_count)),
            )
            for layout in self.roll_layouts
        ]

    @property
    def attributed_copy(self) -> Event:
        """This event with `seat` set to its sole audience seat, so the referee can tell who 'you' is."""
        return replace(self, seat=self.audience[0]) if self.audience and len(self.audience) == 1 else self
