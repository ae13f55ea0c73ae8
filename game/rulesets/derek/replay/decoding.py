"""The command types that the journal stores. Their tags and field names are part of the file format."""

from game.battle.resolution import EnterResult
from game.engine.registry import build_union
from game.rulesets.derek.command_types import EDIT_TYPES, ORDER_TYPES
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import EndTurn, EnterDice, Reopen

JournaledCommand = build_union(
    (
        *(order_type for order_type in ORDER_TYPES if order_type.allowed_phases != (Phase.SET_UP,)),
        *(edit_type for edit_type in EDIT_TYPES if edit_type.is_journaled),
        *(EndTurn, EnterDice, EnterResult, Reopen),
    )
)
