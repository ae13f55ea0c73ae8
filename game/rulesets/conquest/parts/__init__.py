"""The interchangeable parts of the rules. This module alone maps the options to implementations."""

from functools import lru_cache

from msgspec.structs import replace

from game.rulesets.conquest.options import Options
from game.rulesets.conquest.parts import combat, construction, economy, range_rules, research
from game.rulesets.conquest.rule_data import RULE_DATA, Units


class RuleParts:
    """The unit roster and the rule implementations that one set of options selects."""

    def __init__(self, options: Options) -> None:
        roster_keys = {"table": "base", "amended table": "base", "pools": "pools"}
        roster = RULE_DATA.rosters[roster_keys.get(options.combat, "classes")]
        units = {
            kind: unit
            for kind, unit in roster.units.items()
            if kind != "tanker" or options.range == "gas giants"
        }
        self.units = units
        self.starting_units = roster.start
        self.shield_rule = options.shields
        self.has_neutrals = options.neutrals == "chits"
        technologies = {
            key: technology
            for key, technology in RULE_DATA.technologies.items()
            if not technology.yard or options.construction == "yards"
        }
        if options.shields == "armed":
            technologies["shields"] = replace(technologies["shields"], **RULE_DATA.armed_shields)
        self.research: research.Research = {
            "fixed": research.Research(technologies),
            "dice": research.DiceResearch(technologies, has_rising_price=False),
            "rising dice": research.DiceResearch(technologies, has_rising_price=True),
            "deck": research.DeckResearch(technologies),
            "tracks": research.TrackResearch(),
        }[options.research]
        self.economy: economy.Economy = (
            economy.PopulationEconomy(options)
            if options.economy == "population"
            else economy.ExpeditionEconomy()
        )
        has_declining_return_fire = options.return_fire == "declining"
        self.combat: combat.Combat = {
            "table": combat.TableCombat(units, RULE_DATA.kills),
            "amended table": combat.TableCombat(units, RULE_DATA.amended_kills),
            "fixed defence": combat.OpposedCombat(units, RULE_DATA.fixed_defence, has_declining_return_fire),
            "rolled defence": combat.OpposedCombat(
                units, RULE_DATA.rolled_defence, has_declining_return_fire
            ),
            "one rating": combat.OneRatingCombat(units, RULE_DATA.attack, has_declining_return_fire),
            "pools": combat.DicePoolCombat(units),
        }[options.combat]
        self.construction = (
            construction.YardConstruction(units, options.yard_focus)
            if options.construction == "yards"
            else construction.InstantConstruction()
        )
        self.range_rule: range_rules.RangeRule = {
            "posts": range_rules.CommandPostRange(
                lambda own_empire: None if "long range" in own_empire.known else RULE_DATA.range
            ),
            "posts then 12": range_rules.CommandPostRange(range_rules.get_standard_range),
            "gas giants": range_rules.GasGiantRange(),
            "discharge points": range_rules.DischargePointRange(),
            "comm": range_rules.CommandPostRange(research.get_comm_range, has_exploration_risk=False),
        }[options.range]

    def select_warships(self, units: Units) -> Units:
        """Return the warships among `units`."""
        return {kind: count for kind, count in units.items() if self.units[kind].is_warship}

    def select_space_units(self, units: Units) -> Units:
        """Return `units` without the ground units."""
        return {kind: count for kind, count in units.items() if not self.units[kind].ground}

    def compute_price(self, units: Units) -> int:
        """Return the total price of `units`, in IP."""
        return sum(self.units[kind].price * count for kind, count in units.items())

    def compute_spare_capacity(self, units: Units) -> int:
        """Return the unused carrying capacity of `units`; negative if some cannot be carried."""
        return sum(self.units[kind].carries * count for kind, count in units.items())


get_rule_parts = lru_cache(8)(RuleParts)
