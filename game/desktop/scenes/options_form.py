"""A form for any ruleset's options, generated from their declarations."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.engine.options import (
    ChoiceField,
    NumberField,
    describe_option,
    format_option,
    get_option_fields,
    replace_option,
    validate_options,
)
from game.engine.ruleset import Ruleset


class OptionsForm:
    """Edits an options struct for `rules`, starting from the first preset."""

    def __init__(self, rules: Ruleset[Any, Any]) -> None:
        self._rules = rules
        self._presets = {key: rules.options_type(**preset.values) for key, preset in rules.presets.items()}
        # A number may be out of range while it is being typed; `get_validated_options` checks it.
        self.options: Any = next(iter(self._presets.values()))

    def get_validated_options(self) -> Any:
        """Return the options, or raise `UserError` if a value is invalid."""
        validate_options(self.options)
        return self.options

    def _apply_preset(self, key: str) -> None:
        self.options = self._presets[key]

    def _set_choice(self, key: str, choice: str) -> None:
        self.options = replace_option(self.options, key, choice)

    def _set_number(self, key: str, part_index: int | None, value: int) -> None:
        previous_value = getattr(self.options, key)
        if part_index is None:
            self.options = replace(self.options, **{key: value})
        else:
            self.options = replace(
                self.options,
                **{key: (*previous_value[:part_index], value, *previous_value[part_index + 1 :])},
            )

    def paint_presets(self, column: Column) -> None:
        """Add the preset selector, and the explanation of the preset that matches the options."""
        presets = self._rules.presets
        current_key = next((key for key, options in self._presets.items() if options == self.options), "")
        labels = {key: preset.title for key, preset in presets.items()}
        tooltips = [preset.explanation for preset in presets.values()]
        controls.paint_radio_group(
            column.ui, column.allocate_row(34), "Preset", labels, current_key, self._apply_preset, tooltips
        )
        column.add_note(
            presets[current_key].explanation if current_key else "Your own house rules.", theme.TEXT
        )

    def paint_fields(self, column: Column) -> None:
        """Add a control and a description for each option."""
        for key, field in get_option_fields(self._rules.options_type).items():
            if isinstance(field, ChoiceField):
                self._paint_choice(column, key, field)
            else:
                self._paint_number(column, key, field)
            column.add_gap(-4)
            column.add_note(describe_option(self.options, key))
            column.add_gap(5)

    def _paint_choice(self, column: Column, key: str, field: ChoiceField) -> None:
        """Add the choices next to the field's title if they fit, otherwise in rows under it."""
        choices = list(field.descriptions)
        rect = column.add_labeled_row(field.title, min(190, column.width - 140), 26)
        rows = [(choices, rect)]
        if sum(column.ui.measure_text(choice, theme.SMALL) + 17 for choice in choices) > rect.w:
            column.add_gap(-6)
            row_length = len(choices) if len(choices) < 5 and sum(map(len, choices)) < 40 else 3
            rows = [
                (choices[start : start + row_length], column.allocate_row(26, 4))
                for start in range(0, len(choices), row_length)
            ]
        for row_choices, rect in rows:
            labels = {choice: choice for choice in row_choices}
            on_change = partial(self._set_choice, key)
            tooltips = [field.descriptions[choice] for choice in row_choices]
            controls.paint_radio_group(
                column.ui, rect, field.title, labels, format_option(self.options, key), on_change, tooltips
            )

    def _paint_number(self, column: Column, key: str, field: NumberField) -> None:
        ui = column.ui
        value = getattr(self.options, key)
        field_arguments = field.min_value, field.max_value, field.step, field.zero_label
        rect = column.add_labeled_row(field.title, 120, 26)
        if not field.part_labels:
            controls.paint_number_field(
                ui, rect, field.title, value, partial(self._set_number, key, None), *field_arguments
            )
            return
        column.add_gap(8)
        for part_index, cell in enumerate(
            controls.split_rect(column.allocate_row(26), len(field.part_labels))
        ):
            ui.draw_text(
                field.part_labels[part_index], cell.centerx, cell.y - 10, theme.SMALL, theme.MUTED, "centre"
            )
            name = f"{field.title}: {field.part_labels[part_index]}"
            controls.paint_number_field(
                ui,
                cell,
                name,
                value[part_index],
                partial(self._set_number, key, part_index),
                *field_arguments,
            )
