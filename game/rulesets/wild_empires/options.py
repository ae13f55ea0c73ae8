"""House rule options and presets. The defaults are the rules as written."""

from typing import Annotated, Literal

from msgspec import Struct

from game.battle.options import ExplosionRule, HitsRule
from game.engine.options import ChoiceField, NumberField, Preset, build_toggle_field


class Options(Struct, frozen=True):
    """The house rules of a campaign. Each field's annotation defines its form control."""

    referee: Annotated[
        bool,
        build_toggle_field(
            "Referee",
            "Nobody referees. Opening the console is announced to all.",
            "A referee uses the console freely.",
        ),
    ] = False
    budget: Annotated[
        int,
        NumberField(
            "Starting budget",
            "Points each empire spends on its first ships and extra troops.",
            0,
            100_000,
            step=500,
        ),
    ] = 10_000
    stipend: Annotated[
        int,
        NumberField(
            "Stipend",
            "Points from your empire each turn, on top of your planets' income.",
            0,
            10_000,
            step=50,
        ),
    ] = 0
    turn_limit: Annotated[
        int,
        NumberField(
            "Turn limit",
            "After this turn the most planets win, then the most income.",
            0,
            999,
            zero_label="none",
        ),
    ] = 0
    fleets_seen: Annotated[
        Literal["counts", "open"],
        ChoiceField(
            "Fleets seen",
            {
                "counts": (
                    "Everyone sees how many ships each empire has in each sector, but not what they are."
                ),
                "open": "Everyone sees each force's points as well.",
            },
        ),
    ] = "counts"
    neutral_damage: Annotated[
        bool,
        build_toggle_field(
            "Neutrals burn",
            "A point of bombardment kills one troop anywhere.",
            "A point of bombardment kills two neutral troops.",
        ),
    ] = False
    neutral_weapons: Annotated[
        bool,
        build_toggle_field(
            "Neutrals outgunned",
            "Neutral planets have their full defensive weapons.",
            "A neutral planet has one defensive weapon fewer.",
        ),
    ] = False
    neutral_losses: Annotated[
        bool,
        build_toggle_field(
            "Neutrals outfought",
            "Invaders lose two troops for each defender anywhere.",
            "Invaders lose one troop for each neutral defender.",
        ),
    ] = False
    hospitals: Annotated[
        bool,
        build_toggle_field(
            "Hospitals",
            "Troops lost stay lost.",
            (
                "Winning invaders get back one for each ten hospital spaces, "
                "up to 10%; winning defenders get back 20%."
            ),
        ),
    ] = False
    home_base: Annotated[
        int,
        NumberField(
            "Free home base",
            "The points of a base that each empire is given at home.",
            0,
            10_000,
            step=250,
            zero_label="none",
        ),
    ] = 0
    individual_targeting: Annotated[
        bool,
        build_toggle_field(
            "Individual targeting",
            (
                "A planet has a weapon for each 500 troops, "
                "and each fires at every ship and squadron that bombards."
            ),
            "A planet has a weapon for each 100 troops, and each fires at one target.",
        ),
    ] = False
    terrain: Annotated[
        bool,
        build_toggle_field(
            "Terrain",
            "Every battle is in empty space.",
            "Battles use their sector's terrain, as the map gives it.",
        ),
    ] = False
    hits: HitsRule = "margin"
    explosion: ExplosionRule = "rule"


PRESETS = {
    "as-written": Preset("As written", "Glen Bailey's rules, with none of their options.", {}),
    "short-war": Preset(
        "Short war",
        "Neutrals fall easily, sectors have terrain, and it ends by turn 12.",
        {
            "neutral_damage": True,
            "neutral_weapons": True,
            "neutral_losses": True,
            "terrain": True,
            "turn_limit": 12,
        },
    ),
}
