"""The ruleset registry. Each ruleset, its panels and its setup scene are imported on first use."""

from pkgutil import resolve_name
from typing import Any, NamedTuple, cast
lazy from collections.abc import Callable

from game.errors import require
lazy from game.desktop.app import SetupFactory
lazy from game.desktop.game_screen.panels import PanelFactory
lazy from game.engine.ruleset import Ruleset
lazy from game.match.match import Match
lazy from game.storage.profile import Profile


class _RulesetEntry(NamedTuple):
    menu_label: str
    description: str
    ruleset_path: str
    panel_factory_path: str
    setup_factory_path: str


_RULESETS = {
    "derek": _RulesetEntry(
        "New campaign",
        "Derek's hex campaign: explore, build, and keep your fleets in supply",
        "game.rulesets.derek.ruleset:Derek",
        "game.desktop.panels.derek.panels:create_panels",
        "game.desktop.scenes.new_campaign:NewCampaignScene",
    ),
    "skirmish": _RulesetEntry(
        "Skirmish",
        "One battle, with no campaign",
        "game.rulesets.skirmish.ruleset:Skirmish",
        "game.desktop.panels.skirmish.panels:SkirmishPanels",
        "game.desktop.panels.skirmish.setup:get_setup_scene",
    ),
    "wild-empires": _RulesetEntry(
        "Wild Empires",
        "A sector campaign, with troops and invasions",
        "game.rulesets.wild_empires.ruleset:WildEmpires",
        "game.desktop.panels.wild_empires.panels:create_panels",
        "game.desktop.scenes.new_campaign:NewCampaignScene",
    ),
    "spheres": _RulesetEntry(
        "Spheres",
        "A solo war that rolls its own battles",
        "game.rulesets.spheres.ruleset:Spheres",
        "game.desktop.panels.spheres.panels:create_panels",
        "game.desktop.panels.spheres.setup:WarSetupScene",
    ),
    "conquest": _RulesetEntry(
        "Conquest",
        "Explore, colonise and research",
        "game.rulesets.conquest.ruleset:Conquest",
        "game.desktop.panels.conquest.panels:create_panels",
        "game.desktop.scenes.new_campaign:NewCampaignScene",
    ),
}
RULESET_NAMES = tuple(_RULESETS)


def get_menu_label(name: str) -> str:
    """Return the main menu's button label for the ruleset `name`."""
    return _RULESETS[name].menu_label


def get_description(name: str) -> str:
    """Return the one-line description of the ruleset `name`."""
    return _RULESETS[name].description


def load_ruleset(name: str) -> Ruleset[Any, Any]:
    """Import and instantiate the ruleset `name`. Raise UserError if it is not registered."""
    require(name in _RULESETS, f"This Hexreach has no rules called '{name}'. Update it to play them.")
    return cast("Ruleset[Any, Any]", resolve_name(_RULESETS[name].ruleset_path)())


def load_panel_factory(name: str) -> PanelFactory:
    """Import and return the factory of the desktop panels for the ruleset `name`."""
    return cast("PanelFactory", resolve_name(_RULESETS[name].panel_factory_path))


def load_setup_factory(name: str) -> SetupFactory:
    """Import and return the factory of the setup scene for the ruleset `name`."""
    return cast("SetupFactory", resolve_name(_RULESETS[name].setup_factory_path))


def load_solo_factory(function_name: str) -> Callable[[Profile], Match]:
    """Import the solo game factory `function_name`: `create_quick_game` or `create_guided_game`."""
    return cast("Callable[[Profile], Match]", resolve_name(f"game.desktop.panels.derek.solo:{function_name}"))
