"""The house rules. Each default is the game as written."""

from typing import Annotated

from msgspec import Struct

from game.battle.options import AsteroidsRule, ExplosionRule, HitsRule
from game.engine.options import NumberField, Preset, build_toggle_field


class Options(Struct, frozen=True):
    """The house rules of a war. The field names are also the keys of `--option`."""

    period_limit: Annotated[
        int,
        NumberField(
            "Period limit",
            "After this period the larger sphere wins, then the fewer losses.",
            0,
            999,
            zero_label="none",
        ),
    ] = 0
    opening_grace: Annotated[
        bool,
        build_toggle_field(
            "Opening grace", "A sphere can fall in any period.", "No sphere falls in the first period."
        ),
    ] = False
    heavy_losses: Annotated[
        int,
        NumberField(
            "Heavy losses",
            "The per cent of a force's size at which its losses are significant.",
            1,
            100,
            step=5,
        ),
    ] = 50
    penalty_on: Annotated[
        int,
        NumberField(
            "Penalty on",
            "After significant losses, a die of this or more takes 1 from the sphere roll.",
            1,
            6,
        ),
    ] = 4
    real_dice: Annotated[
        bool,
        build_toggle_field(
            "Real dice", "The program rolls the war's dice.", "You roll the war's dice, and type them in."
        ),
    ] = False
    hits: HitsRule = "margin"
    explosion: ExplosionRule = "rule"
    asteroids: AsteroidsRule = False


PRESETS = {
    "as-written": Preset("As written", "It tends to end in the first period, or to go on for hundreds.", {}),
    "short-war": Preset(
        "Short war", "Six periods, and nobody loses in the first.", {"period_limit": 6, "opening_grace": True}
    ),
}
