"""The stored state of a skirmish, and its view. Only the seed is secret."""

from msgspec import Struct

from game.battle.state import Battle


class State(Struct):
    """The root of a saved skirmish."""

    seed: int
    battle: Battle
    # True once the players have dismissed the finished battle.
    closed: bool = False


class View(Struct, frozen=True):
    """The state without its seed, which is the same for every viewer."""

    battle: Battle
    closed: bool

    @property
    def names(self) -> list[str]:
        """The name of each side, indexed by seat."""
        return [self.battle.get_side(seat).name for seat in range(len(self.battle.sides))]
