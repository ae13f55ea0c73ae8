"""The house rules and presets. Each default is the game as written."""

from typing import Annotated, Literal

from msgspec import Struct

from game.battle.options import AsteroidsRule, ExplosionRule, HitsRule
from game.engine.options import ChoiceField, NumberField, Preset, build_toggle_field


class Options(Struct, frozen=True):
    """The house rules of a campaign. The field names are also the keys of `--option`."""

    referee: Annotated[
        bool,
        build_toggle_field(
            "Referee",
            "Nobody referees. Opening the console is announced to all.",
            "A referee uses the console freely, and approves new designs.",
        ),
    ] = False
    budget: Annotated[
        int,
        NumberField("Starting budget", "Points each empire spends on its first ships.", 0, 100_000, step=100),
    ] = 2000
    victory_share: Annotated[
        int,
        NumberField(
            "Victory share", "Per cent of all systems that one empire must hold to win.", 10, 100, step=5
        ),
    ] = 50
    turn_limit: Annotated[
        int,
        NumberField(
            "Turn limit",
            "After this turn the most systems win, then the most income.",
            0,
            999,
            zero_label="none",
        ),
    ] = 0
    economic_interval: Annotated[
        int, NumberField("Economic interval", "Turns from one economic phase to the next.", 1, 12)
    ] = 4
    build_times: Annotated[
        tuple[int, int, int, int],
        NumberField(
            "Build times",
            "Economic phases to build each size of ship.",
            1,
            20,
            part_labels=("escort", "cruiser", "capital", "very large"),
        ),
    ] = (1, 2, 4, 8)
    jump_range: Annotated[int, NumberField("Jump range", "The most hexes that a lane may span.", 1, 6)] = 2
    fleets_seen: Annotated[
        Literal["markers", "hidden", "open"],
        ChoiceField(
            "Fleets seen",
            {
                "markers": "Everyone sees whose ships are where, but not how many or what.",
                "hidden": "You see rivals only where you own or occupy; old sightings are dated.",
                "open": "Everyone sees every force as a scan would show it.",
            },
        ),
    ] = "markers"
    supply_source: Annotated[
        Literal["any", "home"],
        ChoiceField(
            "Supply source",
            {
                "any": "A supply line may end at any system you own.",
                "home": "It must reach home, or your richest system while home is lost.",
            },
        ),
    ] = "any"
    planet_value: Annotated[
        Literal["d10x20", "d10x10"],
        ChoiceField(
            "Planet value",
            {
                "d10x20": "A new planet yields 20 to 200 points.",
                "d10x10": "A new planet yields 10 to 100 points.",
            },
        ),
    ] = "d10x20"
    unpaid_ships: Annotated[
        Literal["mothball", "degrade"],
        ChoiceField(
            "Unpaid ships",
            {
                "mothball": "A ship whose upkeep goes unpaid is mothballed where it is.",
                "degrade": (
                    "It stays active but cannot engage, repair or rearm; unpaid twice, it is mothballed."
                ),
            },
        ),
    ] = "mothball"
    captured_yards: Annotated[
        Literal["lost", "seized"],
        ChoiceField(
            "Captured yards",
            {
                "lost": "Unfinished hulls are lost with their system.",
                "seized": "Whoever takes a system finishes its hulls and keeps them.",
            },
        ),
    ] = "lost"
    claim_needs: Annotated[
        Literal["any", "armed"],
        ChoiceField(
            "A claim needs",
            {"any": "Any active ship can take a system.", "armed": "Only an armed ship can take a system."},
        ),
    ] = "any"
    withdrawal_yields: Annotated[
        bool,
        build_toggle_field(
            "Withdrawal yields",
            "Withdrawing ships deny a system until they leave.",
            "Withdrawing ships give the system up at once.",
        ),
    ] = False
    pursuit: Annotated[
        bool,
        build_toggle_field(
            "Pursuit",
            "A withdrawing force always gets away.",
            "An engaging enemy catches a withdrawal on a 6.",
        ),
    ] = False
    sensor_scans: Annotated[
        bool,
        build_toggle_field(
            "Sensor scans",
            "A weasel's false class always holds.",
            "Sensors unmask weasels on 3+ (d6, +2 if superior, less d6 against ECM).",
        ),
    ] = False
    forward_bases: Annotated[
        bool,
        build_toggle_field(
            "Forward bases",
            "Fleets stop only at stars.",
            "A base can deploy in an empty hex, making a stop and a supply link.",
        ),
    ] = False
    hits: HitsRule = "margin"
    explosion: ExplosionRule = "rule"
    asteroids: AsteroidsRule = False
    real_dice: Annotated[
        bool,
        build_toggle_field(
            "Real dice",
            "The program rolls the campaign's dice.",
            "The table rolls for yields, sensors and pursuit, and types the faces in.",
        ),
    ] = False


PRESETS = {
    "as-written": Preset("As written", "Derek's rules unchanged: a long war with slow yards.", {}),
    "short-war": Preset(
        "Short war",
        "Quick yards, armed claims, supply from home, and an end by turn 24.",
        {
            "budget": 3000,
            "victory_share": 65,
            "build_times": (1, 1, 2, 4),
            "supply_source": "home",
            "claim_needs": "armed",
            "withdrawal_yields": True,
            "turn_limit": 24,
        },
    ),
}
