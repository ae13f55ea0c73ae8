"""Records the commands that `tests/rulesets/<name>/scenario.py` issues, with the state before each."""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple
from unittest.mock import patch

import msgspec

from game import catalog
from game.engine.events import PUBLIC, Viewer
from game.maps.starmap import Starmap
from tests.harness import copy_state


class RecordedCommand(NamedTuple):
    starmap: Starmap
    state: Any
    viewer: Viewer
    command: msgspec.Struct


def import_test_module(ruleset_name, module_name):
    return import_module(f"tests.rulesets.{ruleset_name.replace('-', '_')}.{module_name}")


def list_viewers(ruleset_name, state):
    """Return every kind of viewer but the referee: the public, each seat, and all seats together."""
    seats = tuple(range(len(catalog.load_ruleset(ruleset_name).get_seat_names(state))))
    return [PUBLIC, *(Viewer((seat,)) for seat in seats), Viewer(seats)]


@cache
def record_scenario(ruleset_name):
    """Return the scenario's commands, all of which the rules accepted, and its last state."""
    ruleset_type = type(catalog.load_ruleset(ruleset_name))
    records = []
    apply_command = ruleset_type.apply_command

    def apply_and_record(rules, starmap, state, viewer, command):
        records.append(RecordedCommand(starmap, copy_state(state), viewer, command))
        return apply_command(rules, starmap, state, viewer, command)

    with patch.object(ruleset_type, "apply_command", apply_and_record):
        game = import_test_module(ruleset_name, "scenario").play_scenario()
    return records, game.state
