import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.engine.options import describe_option, format_option, get_option_fields, replace_option
from game.errors import UserError
from game.rulesets.derek.options import Options

OPTION_KEYS = list(get_option_fields(Options))


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("budget", "3,500", Options(budget=3500)),
        (" Victory-Share ", "60%", Options(victory_share=60)),
        ("turn_limit", "None", Options(turn_limit=0)),
        ("build_times", "1, 1,2,4", Options(build_times=(1, 1, 2, 4))),
        ("pursuit", "ON", Options(pursuit=True)),
        ("fleets_seen", "hidden", Options(fleets_seen="hidden")),
    ],
)
def test_option_parsing_tolerates_case_spacing_and_separators(key, text, expected):
    assert replace_option(Options(), key, text) == expected


@pytest.mark.parametrize(
    ("key", "text", "expected_message"),
    [
        ("budgit", "1", "Did you mean budget"),
        ("zzz", "1", "The options are referee, budget, .* and real_dice"),
        ("pursuit", "yes", "off or on"),
        ("jump_range", "0", "from 1 to 6"),
        ("jump_range", "7", "from 1 to 6"),
        ("budget", "-1", "whole number"),
        ("budget", "²", "whole number"),
        pytest.param("budget", "9" * 5000, "whole number", id="thousands of digits"),
        ("build_times", "1,2,4", "a number each"),
    ],
)
def test_an_invalid_option_is_rejected_with_the_accepted_values(key, text, expected_message):
    with pytest.raises(UserError, match=expected_message):
        replace_option(Options(), key, text)


@pytest.mark.parametrize("key", OPTION_KEYS)
def test_every_default_is_described_and_round_trips(key):
    assert replace_option(Options(), key, format_option(Options(), key)) == Options()
    assert describe_option(Options(), key).endswith(".")


@settings(deadline=None, database=None, derandomize=True)
@given(st.sampled_from(OPTION_KEYS), st.text() | st.text("0123456789, %"))
def test_any_text_is_rejected_or_round_trips(key, text):
    try:
        options = replace_option(Options(), key, text)
    except UserError as error:
        assert key in str(error)
    else:
        assert replace_option(Options(), key, format_option(options, key)) == options
