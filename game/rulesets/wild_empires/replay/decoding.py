"""The command types that the journal stores. Their tags and field names are part of the file format."""

from game.battle.resolution import EnterResult
from game.engine.registry import build_union
from game.rulesets.wild_empires.battles import EndBattlesStep, Retreat
from game.rulesets.wild_empires.command_types import EDIT_TYPES, ORDER_TYPES
from game.rulesets.wild_empires.journal import PlayerAssignments
from game.rulesets.wild_empires.turn import ReopenStep

JournaledCommand = build_union(
    (*ORDER_TYPES, *EDIT_TYPES, EndBattlesStep, EnterResult, PlayerAssignments, ReopenStep, Retreat)
)
