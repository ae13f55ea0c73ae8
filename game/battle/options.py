"""Battle house rules. Each ruleset that has battles includes these fields in its own options."""

from typing import Annotated, Literal, Protocol

from msgspec import Struct

from game.engine.options import ChoiceField

HitsRule = Annotated[
    Literal["margin", "roll"],
    ChoiceField(
        "Hits",
        {
            "margin": "A shot scores the amount by which it beats the target's defence.",
            "roll": "A shot that beats the target's defence scores its whole modified roll.",
        },
    ),
]
ExplosionRule = Annotated[
    Literal["rule", "example"],
    ChoiceField(
        "Explosion",
        {
            "rule": (
                "A wreck explodes if a die is no more than its excess damage: likelier the harder it is hit."
            ),
            "example": (
                "A wreck explodes if a die is more than its excess damage, as in the original rules' example."
            ),
        },
    ),
]
AsteroidsRule = Annotated[
    bool,
    ChoiceField(
        "Asteroids",
        {
            "off": "The battle board is empty space.",
            "on": "Some hexes of the battle board cost 2 to enter and give +1 defence.",
        },
    ),
]


class BattleOptions(Protocol):
    """The battle options that any ruleset's options struct provides."""

    @property
    def hits(self) -> HitsRule: ...

    @property
    def explosion(self) -> ExplosionRule: ...

    @property
    def asteroids(self) -> bool: ...


class BattleOptionValues(Struct):
    """A standalone implementation of `BattleOptions`, with the default values."""

    hits: HitsRule = "margin"
    explosion: ExplosionRule = "rule"
    asteroids: AsteroidsRule = False
