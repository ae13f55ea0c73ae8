"""A skirmish's options."""

from typing import Annotated, Literal

from msgspec import Struct

from game.battle.options import AsteroidsRule, ExplosionRule, HitsRule
from game.engine.options import ChoiceField, NumberField, Preset


class Options(Struct, frozen=True):
    """The house rules of a skirmish. The field names are also the keys of `--option`."""

    points: Annotated[
        int, NumberField("Points", "What each rolled fleet is worth.", 200, 10_000, step=100)
    ] = 2000
    fleets: Annotated[
        Literal["mirror", "different"],
        ChoiceField(
            "Rolled fleets",
            {"mirror": "Every side gets the same ships.", "different": "Each side's fleet is rolled afresh."},
        ),
    ] = "mirror"
    hits: HitsRule = "margin"
    explosion: ExplosionRule = "rule"
    asteroids: AsteroidsRule = False


PRESETS = {"as-written": Preset("As written", "John's rules in open space.", {})}
