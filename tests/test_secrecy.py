"""Two states that differ in one secret field look the same to every viewer outside that field's audience.

Each ruleset's `visibility.py` gives the audiences. A field that it does not name is secret from everyone.
"""

from functools import cache

import pytest
from msgspec import inspect
from msgspec.structs import astuple, replace

from game import catalog
from game.engine.events import PUBLIC
from tests.scenarios import import_test_module, list_viewers, record_scenario
from tests.variants import find_struct_types, generate_variants


@cache
def list_cases(ruleset_name):
    """Return (starmap, state, variants) for the scenario's last state in each distinct situation."""
    rules = catalog.load_ruleset(ruleset_name)
    records, final_state = record_scenario(ruleset_name)
    type_info = inspect.type_info(rules.state_type)
    situations = {}
    for starmap, state, *_ in [*records, (records[-1].starmap, final_state)]:
        nonempty_fields = tuple(map(bool, astuple(state)))
        status = rules.get_status(state)
        situations[state.seed, status.phase, status.pending_seats[:1], nonempty_fields] = starmap, state
    return [
        (starmap, state, [*generate_variants(state, type_info)]) for starmap, state in situations.values()
    ]


def generate_secret_variants(ruleset_name, state, variants, viewer):
    """Yield the `variants` of `state` that change a field which `viewer` may not know."""
    get_audience = import_test_module(ruleset_name, "visibility").get_audience
    for variant in variants:
        audience = get_audience(state, variant.path)
        if audience is not None and not viewer.is_in_audience(audience):
            yield variant


def collect_outputs(rules, starmap, state, viewer):
    """Return every output built from `viewer`'s view, with the computer playing that seat."""
    if rules.has_secrets and viewer.seat is not None:
        state = replace(state, computers={viewer.seat: "hard"})
    view = rules.build_view(starmap, state, viewer)
    is_pending = viewer.seats in rules.get_status(state).pending_seats
    has_decision = is_pending and not getattr(view, "die_requests", None)
    return {
        "serialized_view": rules.serialize_view(view),
        "printouts": {
            key: (printout.title, printout.build_pages())
            for key, printout in rules.list_printouts(view).items()
        },
        "scoreboard": rules.build_scoreboard(view) if viewer == PUBLIC else None,
        "ai_command": rules.choose_command(view) if has_decision else None,
    }


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_changing_a_secret_field_changes_neither_the_view_nor_the_status(ruleset_name):
    rules = catalog.load_ruleset(ruleset_name)
    checked_count = 0
    for starmap, state, variants in list_cases(ruleset_name):
        for viewer in list_viewers(ruleset_name, state):
            expected = rules.build_view(starmap, state, viewer), rules.get_status(state)
            for path, _, changed_state in generate_secret_variants(ruleset_name, state, variants, viewer):
                actual = rules.build_view(starmap, changed_state, viewer), rules.get_status(changed_state)
                assert actual == expected, f"{viewer} can see {path}, which visibility.py does not allow."
                checked_count += 1
    assert checked_count


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_changing_a_secret_field_changes_no_output_and_no_choice_of_the_computer(ruleset_name):
    rules = catalog.load_ruleset(ruleset_name)
    checked_keys = set()
    for starmap, state, variants in reversed(list_cases(ruleset_name)):
        for viewer in list_viewers(ruleset_name, state):
            expected = collect_outputs(rules, starmap, state, viewer)
            for path, _, changed_state in generate_secret_variants(ruleset_name, state, variants, viewer):
                # Outputs are slow, so each field is checked in one state for each kind of viewer.
                field_names = tuple(part for part in path if isinstance(part, str))
                key = field_names, len(viewer.seats), expected["ai_command"] is not None
                if key not in checked_keys:
                    checked_keys.add(key)
                    assert collect_outputs(rules, starmap, changed_state, viewer) == expected, (viewer, path)
    assert any(has_decision for *_, has_decision in checked_keys)


@pytest.mark.parametrize(
    "ruleset_name", [name for name in catalog.RULESET_NAMES if catalog.load_ruleset(name).has_secrets]
)
def test_the_scenario_stores_each_of_its_rulesets_structs_and_each_variant_differs(ruleset_name):
    state_type = catalog.load_ruleset(ruleset_name).state_type
    varied_types = set()
    for _, state, variants in list_cases(ruleset_name):
        for variant in variants:
            assert variant.value != state, variant.path
            varied_types.update(variant.struct_types)
    missing_types = find_struct_types(inspect.type_info(state_type)) - varied_types
    assert not [struct for struct in missing_types if struct.__module__.startswith("game.rulesets.")]
