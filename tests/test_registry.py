"""Each ruleset's registry has all of its commands, and decodes them from JSON."""

import re
from typing import get_type_hints

import msgspec
import pytest

from game import catalog
from game.battle.orders import BATTLE_ORDER_TYPES, BattleOrder
from game.engine.commands import BaseCommand
from game.engine.registry import CommandRegistry
from game.errors import UserError
from game.rulesets.derek.movement import Move
from tests.command_types import list_leaf_types
from tests.scenarios import record_scenario


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_the_registry_has_every_command_that_the_ruleset_accepts_under_a_unique_tag(ruleset_name):
    rules = catalog.load_ruleset(ruleset_name)
    command_types = rules.commands.command_types
    assert set(list_leaf_types(get_type_hints(rules.apply_command)["command"])) <= set(command_types)
    records, _ = record_scenario(ruleset_name)
    assert {type(record.command) for record in records} == set(command_types)
    assert len({command_type.__struct_config__.tag for command_type in command_types}) == len(command_types)


def test_every_command_class_is_in_a_registry():
    registries = [catalog.load_ruleset(name).commands for name in catalog.RULESET_NAMES]
    registered_types = {command_type for registry in registries for command_type in registry.command_types}
    assert set(list_leaf_types(BaseCommand)) <= registered_types
    assert set(list_leaf_types(BattleOrder)) == set(BATTLE_ORDER_TYPES)


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_every_command_survives_a_round_trip_through_json(ruleset_name):
    registry = catalog.load_ruleset(ruleset_name).commands
    records, _ = record_scenario(ruleset_name)
    for record in records:
        # Structs are equal only if their types are the same, at every depth.
        assert registry.decode_command(msgspec.json.encode(record.command)) == record.command


@pytest.mark.parametrize(
    ("ruleset_name", "batch_tag"), [("derek", "Batch"), ("wild-empires", "Batch"), ("conquest", "OrderBatch")]
)
def test_a_batch_of_every_order_survives_a_round_trip_through_json(ruleset_name, batch_tag):
    registry = catalog.load_ruleset(ruleset_name).commands
    commands = [record.command for record in record_scenario(ruleset_name)[0]]
    orders = tuple(command for command in commands if hasattr(command, "execute_order"))
    batch = next(type(command) for command in commands if type(command).__name__ == batch_tag)(orders)
    assert registry.decode_command(msgspec.json.encode(batch)) == batch


@pytest.mark.parametrize(
    ("command_json", "message"),
    [
        (b"", "not valid JSON"),
        (b'{"type": "Finish"', "not valid JSON: Input data was truncated"),
        (b'{"type": "RenameShip", "ship": 1, "name": "\xff"}', "not valid JSON"),
        ('{"type": "\ud800"}', "not valid JSON"),
        pytest.param(b'{"x": ' + b"[" * 1_000_000, "not valid JSON", id="deep nesting"),
        (b"[]", "Expected `object`, got `array`"),
        (b"{}", "missing required field `type`"),
        (b'{"type": "Teleport"}', "type 'Teleport' is unknown at `$`"),
        (b'{"type": "Order"}', "type 'Order' is unknown"),
        (b'{"type": "FinishStep"}', "type 'FinishStep' is unknown"),
        (b'{"type": "HoldAll"}', "type 'HoldAll' is unknown"),
        (b'{"type": "EnterDice"}', "missing required field `faces`"),
        (b'{"type": "EnterDice", "faces": ["six"]}', "Expected `int`, got `str` - at `$.faces[0]`"),
        (b'{"type": "Batch", "orders": [{"type": "EndTurn"}]}', "'EndTurn' is unknown at `$.orders[0]`"),
        (b'{"type": "Batch", "orders": [{"type": "EndCampaign"}]}', "'EndCampaign' is unknown"),
        (b'{"type": "Batch", "orders": [{"type": "Batch", "orders": []}]}', "'Batch' is unknown"),
        (b'{"type": "PlayOnBoard", "hex_index": 1, "order": {"type": "Finish"}}', "'Finish' is unknown"),
    ],
)
def test_invalid_json_is_a_user_error_that_names_the_cause(command_json, message):
    with pytest.raises(UserError, match=re.escape(message)):
        catalog.load_ruleset("derek").commands.decode_command(command_json)


def test_a_registry_rejects_two_commands_with_the_same_tag():
    with pytest.raises(TypeError, match="unique"):
        CommandRegistry((Move, *BATTLE_ORDER_TYPES))
