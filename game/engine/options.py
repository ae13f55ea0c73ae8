"""House rule options. Each is declared once, as an annotated field that drives forms and parsing."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, get_args, get_type_hints

import msgspec
from msgspec import Struct

from game.errors import UserError, require
from game.text import format_list


class Preset(Struct, frozen=True):
    """A named set of option values that override the defaults."""

    title: str
    explanation: str
    values: Mapping[str, Any]


class ChoiceField(Struct, frozen=True):
    """Metadata of an enumerated option. `descriptions` maps each value to its text, in display order."""

    title: str
    descriptions: Mapping[str, str]


class NumberField(Struct, frozen=True):
    """Metadata of an option that is an integer, or one integer for each of `part_labels`."""

    title: str
    explanation: str
    min_value: int
    max_value: int
    step: int = 1
    # The label shown for 0, if 0 disables the rule.
    zero_label: str = ""
    part_labels: tuple[str, ...] = ()


@cache
def get_option_fields(options_type: type[Struct]) -> dict[str, ChoiceField | NumberField]:
    """Return the `Annotated` metadata of each field of `options_type`, by field name."""
    hints = get_type_hints(options_type, include_extras=True)
    return {key: get_args(hints[key])[1] for key in options_type.__struct_fields__}


def format_option(options: Struct, key: str) -> str:
    """Return the value of the option `key` in the form that `replace_option` parses."""
    value = getattr(options, key)
    field = get_option_fields(type(options))[key]
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if isinstance(field, NumberField) and field.zero_label and not value:
        return field.zero_label
    return str(value)


def describe_option(options: Struct, key: str) -> str:
    """Return the explanation of the option `key`, or for a choice that of its current value."""
    field = get_option_fields(type(options))[key]
    if isinstance(field, ChoiceField):
        return field.descriptions[format_option(options, key)]
    return field.explanation


def replace_option[Options: Struct](options: Options, key: str, text: str) -> Options:
    """Return a copy of `options` with `key` set to the parsed `text`. Raise UserError if invalid."""
    fields = get_option_fields(type(options))
    key, text = key.strip().lower().replace("-", "_"), text.strip().lower()
    if key not in fields:
        close_matches = get_close_matches(key, fields, 1)
        hint = (
            f"Did you mean {close_matches[0]}?"
            if close_matches
            else f"The options are {format_list(fields, len(fields))}."
        )
        raise UserError(f"There is no option '{key}'. {hint}")
    field = fields[key]
    current_value = getattr(options, key)
    value: object
    if isinstance(field, ChoiceField):
        text = text.replace("-", " ").replace("_", " ")
        require(text in field.descriptions, f"{key} must be {' or '.join(field.descriptions)}, not '{text}'.")
        value = text == "on" if isinstance(current_value, bool) else text
    elif field.part_labels:
        value = tuple(_parse_number(key, field, part.strip()) for part in text.split(","))
        require(
            len(value) == len(field.part_labels),
            f"{key} takes a number each for {format_list(field.part_labels)}.",
        )
    else:
        value = _parse_number(key, field, text)
    return msgspec.structs.replace(options, **{key: value})


def _parse_number(key: str, field: NumberField, text: str) -> int:
    if field.zero_label and text == field.zero_label:
        return 0
    digits = text.replace(",", "").removesuffix("%")
    require(
        digits.isdecimal() and len(digits) < 10 and field.min_value <= int(digits) <= field.max_value,
        f"{key} must be a whole number from {field.min_value:,} to {field.max_value:,}, not '{text}'.",
    )
    return int(digits)


def validate_options(options: Struct) -> None:
    """Raise UserError if a value is out of range, or if `options.validate_options`, if defined, does."""
    for key in get_option_fields(type(options)):
        replace_option(options, key, format_option(options, key))
    if validate_combination := getattr(options, "validate_options", None):
        validate_combination()


def _list_changed_keys(old_options: Struct, new_options: Struct) -> list[str]:
    return [
        key
        for key in get_option_fields(type(old_options))
        if getattr(old_options, key) != getattr(new_options, key)
    ]


def validate_option_changes(old_options: Struct, new_options: Struct, turn: int) -> None:
    """Raise UserError unless a campaign on `turn` may change from `old_options` to `new_options`."""
    changed_keys = _list_changed_keys(old_options, new_options)
    require(changed_keys, "Nothing has been changed.")
    validate_options(new_options)
    require("budget" not in changed_keys, "The budget has been handed out. Change the treasuries instead.")
    require(
        not 0 < getattr(new_options, "turn_limit", 0) < turn,
        f"The turn limit cannot be before this turn, {turn}.",
    )


def format_option_changes(old_options: Struct, new_options: Struct) -> list[str]:
    """Return a log message for each option that differs between `old_options` and `new_options`."""
    fields = get_option_fields(type(old_options))
    return [
        f"A house rule changes: {fields[key].title} is now {format_option(new_options, key)}."
        for key in _list_changed_keys(old_options, new_options)
    ]


def build_toggle_field(title: str, off_description: str, on_description: str) -> ChoiceField:
    """Return the metadata of a Boolean option, whose values are typed as 'off' and 'on'."""
    return ChoiceField(title, {"off": off_description, "on": on_description})
