"""Forms and buttons that submit a referee's edits, shared by all campaign rulesets."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

from game.desktop.game_screen.panels import PanelHost
from game.desktop.scenes.options_form import OptionsForm
from game.desktop.scenes.players import PLAYER_KIND_LABELS, PLAYER_KIND_TOOLTIPS
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.engine.events import Viewer
from game.engine.ruleset import Ruleset
from game.engine.seats import HUMAN
from game.errors import UserError

_DEFAULT_MAX_VALUE = 999_999


class _HasSeats(Protocol):
    names: list[str]

    @property
    def eliminated_seats(self) -> list[int]: ...


# A ruleset's referee command, which has a method `get_validation_error(view)`.
type Edit = Any


def build_edit_button(host: PanelHost, view: object, label: str, edit: Edit, tooltip: str = "") -> Button:
    """Return a button that submits `edit`, disabled with its validation error against `view`, if any."""
    return Button(label, partial(host.submit_command, edit), edit.get_validation_error(view), tooltip)


def build_form_button(
    host: PanelHost,
    view: object,
    label: str,
    create_form: Callable[..., Dialog],
    *form_args: object,
    error_message: str = "",
) -> Button:
    """Return a button that opens the dialog `create_form(host, view, *form_args)`."""
    return Button(label, lambda: host.open_dialog(create_form(host, view, *form_args)), error_message)


def build_confirmed_edit_button(
    host: PanelHost, view: object, label: str, edit: Edit, question: str, text: str
) -> Button:
    """Return a button that submits `edit` after a confirmation with the title `question` and body `text`."""
    button = build_edit_button(host, view, label.removesuffix("…"), edit)._replace(kind="danger")
    return button._replace(
        label=label, action=partial(host.open_dialog, MessageDialog(question, text, button))
    )


class Form[View: _HasSeats](Dialog):
    """A dialog whose fields edit the dictionary `values`, from which it builds one edit.

    The edit's validation error disables the submit button.
    """

    width = 620
    submit_label = "Apply"

    def __init__(self, host: PanelHost, view: View, title: str, **values: Any) -> None:
        super().__init__()
        self.title = title
        self.host = host
        self.view = view
        self.values = values

    @abstractmethod
    def build_edit(self) -> Edit:
        """Return the edit for the current `values`. May raise `UserError` if a typed name is unknown."""

    def _create_setter(self, key: str) -> Callable[[Any], None]:
        return partial(self.values.__setitem__, key)

    def paint_number_field(
        self,
        column: Column,
        label: str,
        key: str,
        min_value: int = 0,
        max_value: int = _DEFAULT_MAX_VALUE,
        step: int = 1,
    ) -> None:
        """Paint a labeled row that edits the integer `values[key]`."""
        controls.paint_number_field(
            column.ui,
            column.add_labeled_row(label, 140),
            label,
            self.values[key],
            self._create_setter(key),
            min_value,
            max_value,
            step,
        )

    def paint_text_field(self, column: Column, label: str, key: str) -> None:
        """Paint a labeled row that edits the string `values[key]`."""
        controls.paint_text_field(
            column.ui,
            column.add_labeled_row(label, 360, 32),
            label,
            self.values[key],
            self._create_setter(key),
        )

    def paint_choice_field(self, column: Column, label: str, key: str, choices: Mapping[Any, str]) -> None:
        """Paint buttons, four per row, that set `values[key]`. `choices` maps values to labels."""
        column.add_heading(label)
        items = list(choices.items())
        for row_start in range(0, len(items), 4):
            for cell, (value, name) in zip(
                controls.split_rect(column.allocate_row(30, 4), 4, 4), items[row_start:], strict=False
            ):
                button = Button(
                    name,
                    partial(self._create_setter(key), value),
                    kind="chosen" if value == self.values[key] else "plain",
                )
                controls.paint_button(column.ui, cell, button, theme.SMALL, f"{label}: {name}")
        column.add_gap(4)

    def build_seat_choices(self) -> dict[int | None, str]:
        """Return the names of the seats that are not eliminated, by seat."""
        return {
            seat: name for seat, name in enumerate(self.view.names) if seat not in self.view.eliminated_seats
        }

    def build_submit_button(self, label: str, edit: Edit) -> Button:
        """Return a button that closes the form and submits `edit`, disabled if `edit` is invalid."""
        return Button(
            label,
            self.wrap_with_close(partial(self.host.submit_command, edit)),
            edit.get_validation_error(self.view),
        )

    def get_buttons(self) -> list[Button]:
        try:
            return [self.build_submit_button(self.submit_label, self.build_edit())._replace(kind="primary")]
        except UserError as error:
            return [Button(self.submit_label, self.close, str(error), kind="primary")]


class HouseRulesForm(Form[Any]):
    """Edits the campaign's options. `create_edit` builds the edit from the new options."""

    width = 480

    def __init__(
        self, host: PanelHost, view: Any, ruleset: Ruleset[Any, Any], create_edit: Callable[[Any], Edit]
    ) -> None:
        super().__init__(host, view, "House rules")
        self._options_form = OptionsForm(ruleset)
        self._create_edit = create_edit
        self._options_form.options = view.options

    def paint_body(self, column: Column) -> None:
        self._options_form.paint_fields(column)

    def build_edit(self) -> Edit:
        return self._create_edit(self._options_form.options)


def paint_seat_controls(
    host: PanelHost,
    view: Any,
    column: Column,
    seat: int,
    advance_edit: Edit,
    create_player_edit: Callable[[int, str], Edit],
    finish_text: str = "Its orders so far stand.",
) -> None:
    """Paint controls to act for `seat`, finish its phase with `advance_edit`, and change who plays it.

    `finish_text` is the body of the confirmation for `advance_edit`.
    """
    name = view.names[seat]
    player_kind = view.computers.get(seat, HUMAN)

    def set_player_kind(new_kind: str) -> None:
        if new_kind != player_kind:
            host.submit_command(create_player_edit(seat, new_kind))

    act_button = Button("Act for it", partial(host.switch_viewer, Viewer((seat,))), tooltip="Its own screen")
    finish_button = build_confirmed_edit_button(
        host,
        view,
        f"Finish its {view.phase_term}…",
        advance_edit,
        f"Finish this {view.phase_term} for {name}?",
        finish_text,
    )
    if finish_button.error_message:
        finish_button = finish_button._replace(
            error_message=f"It has nothing left to do in this {view.phase_term}."
        )
    column.add_buttons([act_button, finish_button._replace(kind="plain")], 28)
    controls.paint_radio_group(
        column.ui,
        column.allocate_row(28),
        f"{name} is played by",
        PLAYER_KIND_LABELS,
        player_kind,
        set_player_kind,
        PLAYER_KIND_TOOLTIPS,
    )


def build_retire_button(host: PanelHost, view: Any, retire_edit: Edit, warning: str) -> Button:
    """Return a button that submits `retire_edit` after a confirmation whose body is `warning`."""
    question = f"Retire {view.names[retire_edit.seat]}?"
    return build_confirmed_edit_button(host, view, "Retire…", retire_edit, question, warning)


def build_finish_all_button(
    host: PanelHost, view: Any, create_edit: Callable[[tuple[int, ...]], Edit], finish_text: str
) -> Button:
    """Return a button that confirms with `finish_text`, then finishes the phase for every pending human."""
    edit = create_edit(tuple(seat for seat in view.pending_seats if seat not in view.computers))
    label = f"Finish the {view.phase_term} for everyone…"
    question = f"Finish this {view.phase_term} for everyone?"
    return build_confirmed_edit_button(host, view, label, edit, question, finish_text)._replace(kind="plain")


def paint_campaign_controls(
    host: PanelHost,
    view: Any,
    column: Column,
    ruleset: Ruleset[Any, Any],
    create_options_edit: Callable[[Any], Edit],
    end_edit: Edit,
    victory_rule: str,
) -> None:
    """Paint buttons to change the house rules and end the campaign, unless `end_edit` is invalid.

    `victory_rule` begins the confirmation text, and states who would win.
    """
    if not end_edit.get_validation_error(view):
        column.add_heading("This campaign")
        text = f"{victory_rule}, and the results are shown to all. Only a rewind undoes it."
        end_button = build_confirmed_edit_button(
            host, view, "End the campaign…", end_edit, "End the campaign now?", text
        )
        column.add_buttons(
            [
                Button(
                    "House rules…",
                    lambda: host.open_dialog(HouseRulesForm(host, view, ruleset, create_options_edit)),
                ),
                end_button,
            ]
        )
