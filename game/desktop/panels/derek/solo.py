"""Single-player campaigns that start without a setup screen."""

import secrets

from msgspec.structs import replace

from game.engine.seats import HUMAN
from game.maps.generator import build_loaded_map, compute_default_map_size, generate_map
from game.match.match import Match
from game.match.seats import DEFAULT_EMPIRE_NAMES
from game.rulesets.derek import guide
from game.rulesets.derek.options import PRESETS, Options
from game.rulesets.derek.ruleset import Derek
from game.storage.profile import Profile

_SHORT_WAR_OPTIONS = Options(**PRESETS["short-war"].values)
# A game with no rivals gets a map of the default size for this many empires.
_SANDBOX_EMPIRE_COUNT = 3


def create_quick_game(profile: Profile) -> Match:
    """Create a short war on a random map, against the rivals in the settings of `profile`.

    With no rivals, there is no turn limit and victory requires every system.
    """
    settings = profile.settings
    player_kinds = [HUMAN, *[settings.level] * settings.rivals]
    map_size = compute_default_map_size(len(player_kinds) if settings.rivals else _SANDBOX_EMPIRE_COUNT)
    loaded_map = generate_map(*map_size, len(player_kinds), secrets.randbits(31))
    options = (
        _SHORT_WAR_OPTIONS
        if settings.rivals
        else replace(_SHORT_WAR_OPTIONS, turn_limit=0, victory_share=100)
    )
    title = loaded_map.starmap.name
    path = profile.allocate_campaign_path(title)
    return Match.create(
        path,
        Derek(),
        loaded_map,
        DEFAULT_EMPIRE_NAMES[: len(player_kinds)],
        options,
        title,
        kinds=player_kinds,
    )


def create_guided_game(profile: Profile) -> Match:
    """Create the guided campaign, on its fixed map and seed, against an easy computer player."""
    title = guide.STARMAP.name
    options = _SHORT_WAR_OPTIONS
    loaded_map = build_loaded_map(guide.STARMAP, guide.SEED)
    path = profile.allocate_campaign_path(title)
    return Match.create(
        path,
        Derek(guided=True),
        loaded_map,
        DEFAULT_EMPIRE_NAMES[:2],
        options,
        title,
        guide.SEED,
        (HUMAN, "easy"),
    )
