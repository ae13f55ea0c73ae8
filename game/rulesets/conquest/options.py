"""The options of Conquest, one for each variant rule. The defaults are the Minimalist version."""

from typing import Annotated, Literal

from msgspec import Struct

from game.engine.options import ChoiceField, NumberField, Preset, build_toggle_field, get_option_fields
from game.errors import require

_NO_POPULATION_TEXT = "With expeditions there is no population."
# The Radical values must be selected all together or not at all.
_RADICAL_VALUES = {
    "economy": "expeditions",
    "research": "tracks",
    "combat": "pools",
    "range": "comm",
    "neutrals": "chits",
    "shields": "unit",
    "excess_population": "none",
    "growth": "none",
    "robotics": "none",
}


class Options(Struct, frozen=True):
    """The house rules of a Conquest game."""

    referee: Annotated[
        bool,
        build_toggle_field(
            "Referee",
            "Nobody referees. Opening the console is announced to all.",
            "A referee uses the console freely.",
        ),
    ] = False
    turn_limit: Annotated[
        int, NumberField("Turns", "The highest score after this turn wins.", 4, 200, step=4)
    ] = 44
    research: Annotated[
        Literal["fixed", "dice", "rising dice", "deck", "tracks"],
        ChoiceField(
            "Research",
            {
                "fixed": "A technology is finished when its price has been paid.",
                "dice": (
                    "Dice are bought at 5, until their pips reach its price. "
                    "The first for a new or lapsed project costs 10."
                ),
                "rising dice": (
                    "Dice are bought for their pips, at 5, 7, 9 and so on. "
                    "For a new or lapsed project they start at 10."
                ),
                "deck": (
                    "Cards are flipped at 2 each until the technology, "
                    "or the resource, that you named turns up."
                ),
                "tracks": "Each turn, one free die may advance COMM, JUMP, SPACE or GROUND by a box.",
            },
        ),
    ] = "dice"
    economy: Annotated[
        Literal["population", "expeditions"],
        ChoiceField(
            "Economy",
            {
                "population": (
                    "Each planet's people and factories produce, and transports carry a million each."
                ),
                "expeditions": (
                    "A system produces its colonies times its rating. "
                    "Each colony takes more expeditions than the last."
                ),
            },
        ),
    ] = "population"
    excess_population: Annotated[
        Literal["dies", "idle", "costs upkeep", "none"],
        ChoiceField(
            "Excess population",
            {
                "dies": (
                    "People over a planet's capacity produce nothing, "
                    "and die unless they are shipped at once."
                ),
                "idle": "People over a planet's capacity produce nothing.",
                "costs upkeep": "Each million over any planet's capacity makes 1 IP and costs 2.",
                "none": _NO_POPULATION_TEXT,
            },
        ),
    ] = "idle"
    growth: Annotated[
        Literal["emigration bonus", "growth die", "none"],
        ChoiceField(
            "Growth",
            {
                "emigration bonus": (
                    "For every 3 million shipped, counting at most the "
                    "colony's growth and 3, another million goes too."
                ),
                "growth die": (
                    "One die for everyone is added to each colony's population when its growth is worked out."
                ),
                "none": _NO_POPULATION_TEXT,
            },
        ),
    ] = "growth die"
    robotics: Annotated[
        Literal["unlimited", "4 a million", "none"],
        ChoiceField(
            "Robotics",
            {
                "unlimited": "Robotics allows any number of factories.",
                "4 a million": "Robotics allows 4 factories for each million.",
                "none": _NO_POPULATION_TEXT,
            },
        ),
    ] = "4 a million"
    shields: Annotated[
        Literal["absolute", "armed", "siege", "unit"],
        ChoiceField(
            "Shields",
            {
                "absolute": "A colony with a shield cannot be attacked.",
                "armed": "A shield fights as a death star with two shots, and a colony may have any number.",
                "siege": (
                    "A shield falls after 12 hits, from one volley a turn by the warships that you allocate. "
                    "Those that you hold back can attack its colony as soon as it falls."
                ),
                "unit": "A shield is carried, takes a hit before any other unit, and fires when defending.",
            },
        ),
    ] = "armed"
    combat: Annotated[
        Literal["table", "amended table", "fixed defence", "rolled defence", "one rating", "pools"],
        ChoiceField(
            "Combat",
            {
                "table": "Corvettes, fighters and death stars kill by the base game's table.",
                "amended table": (
                    "By the base game's table, but fighters and advanced "
                    "bases kill corvettes and bases on 1 to 3."
                ),
                "fixed defence": "Seven classes of warship. An attack roll must beat a fixed defence.",
                "rolled defence": "Seven classes of warship. An attack roll must beat a defence roll.",
                "one rating": "Seven classes of warship. Both ships roll one rating, and the lower is hit.",
                "pools": (
                    "A side rolls all its dice at once. Each hits on a 6, "
                    "less its lead in technology, down to 2."
                ),
            },
        ),
    ] = "amended table"
    return_fire: Annotated[
        Literal["declining", "full"],
        ChoiceField(
            "Return fire",
            {
                "declining": (
                    "With seven classes, a ship that is ganged up on "
                    "fires back at each, at 1 less every time."
                ),
                "full": (
                    "With seven classes, a ship that is ganged up on fires back at each at full strength."
                ),
            },
        ),
    ] = "declining"
    construction: Annotated[
        Literal["instant", "yards"],
        ChoiceField(
            "Construction",
            {
                "instant": "Ships appear as soon as they are paid for.",
                "yards": (
                    "A ship needs a yard as large as its price, which works that price off turn by turn."
                ),
            },
        ),
    ] = "instant"
    yard_focus: Annotated[
        bool,
        build_toggle_field(
            "Yard focus",
            "A yard puts one point a turn into each hull.",
            "A yard may put all its points into one hull.",
        ),
    ] = True
    range: Annotated[
        Literal["posts", "posts then 12", "gas giants", "discharge points", "comm"],
        ChoiceField(
            "Range",
            {
                "posts": (
                    "All but scouts stay within 8 hexes of a command post, until research lifts the limit."
                ),
                "posts then 12": (
                    "All but scouts stay within 8 hexes of a command post, or 12 after research."
                ),
                "gas giants": (
                    "Ships go 8 hexes, or 12 after research, "
                    "between refuellings at gas giants, colonies or tankers."
                ),
                "discharge points": "Ships go 8 hexes, or 12 after research, between stars or brown dwarfs.",
                "comm": "All but scouts stay within COMM and 6 hexes of a command post.",
            },
        ),
    ] = "posts then 12"
    neutrals: Annotated[
        Literal["none", "chits"],
        ChoiceField(
            "Neutrals",
            {
                "none": "Every star starts empty.",
                "chits": "Some stars have locals to conquer, and some an artifact.",
            },
        ),
    ] = "none"

    def validate_options(self) -> None:
        """Raise `UserError` if Radical values are mixed with values for the population economy."""
        is_radical = self.economy == "expeditions"
        fields = get_option_fields(Options)
        for key, radical_value in _RADICAL_VALUES.items():
            title = fields[key].title
            chosen_value = getattr(self, key)
            require(
                is_radical or chosen_value != radical_value,
                f"{title}: '{radical_value}' needs the expeditions economy, as in the Radical preset.",
            )
            require(
                not is_radical or chosen_value == radical_value,
                f"{title}: '{chosen_value}' needs the population economy. "
                f"Expeditions go with '{radical_value}'.",
            )
        require(
            not is_radical or self.construction == "instant",
            "Construction: 'yards' needs the population economy.",
        )


PRESETS = {
    "minimalist": Preset("Minimalist", "The base game, with its worst faults mended.", {}),
    "maximalist": Preset(
        "Maximalist",
        "Seven classes of ship, shipyards, sieges and fuel.",
        {
            "research": "rising dice",
            "shields": "siege",
            "combat": "fixed defence",
            "construction": "yards",
            "range": "gas giants",
        },
    ),
    "radical": Preset(
        "Radical", "Expeditions, technology tracks, dice pools and locals to conquer.", _RADICAL_VALUES
    ),
}
