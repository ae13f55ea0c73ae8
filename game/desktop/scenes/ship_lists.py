"""Dialogs that select ships: the preview of a ship list, and the design library."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import Rect

from game.desktop.scenes.file_dialogs import FileDialog, SaveDialog
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.desktop.widgets.encoding_picker import EncodingPicker
from game.errors import UserError, capture_error_message, require
from game.files import write_bytes
from game.ships import lists
from game.ships.lists.export import serialize_roster_csv
from game.ships.roster import Roster, RosterEntry, compute_roster_cost
from game.storage.library import DesignLibrary
from game.storage.profile import Profile
from game.text import format_count, format_list

# Maps each numeric column's heading to the offset of its right edge from the left of the row.
_COLUMN_OFFSETS = {"Mass": 400, "Cost": 464, "Hull": 520, "Quantity": 596}
_MAX_NOTE_LENGTH = 1000


def _shorten_note(note: str) -> str:
    """Return `note`, with its middle elided if it exceeds `_MAX_NOTE_LENGTH` characters."""
    if len(note) <= _MAX_NOTE_LENGTH:
        return note
    return f'{note[: _MAX_NOTE_LENGTH - 200]} … {note[-120:]} "hexreach ships check" prints all of them.'


class ShipPickerContext(NamedTuple):
    """The callbacks and constraints that a caller passes to the ship selection dialogs."""

    profile: Profile
    open_dialog: Callable[[Dialog], None]
    show_toast: Callable[[str], None]
    # Builds the buttons that use the selected ships. If None, ships can only be added to the library.
    build_accept_buttons: Callable[[Roster], Sequence[Button]] | None = None
    needs_mass: bool = False
    # If True, ships are not added to the library by default, since other players can read it.
    is_secret: bool = False


class _DesignTableDialog(Dialog):
    """The base class of dialogs that show a table of designs with checkboxes."""

    width = 1000

    def __init__(self, picker_context: ShipPickerContext) -> None:
        super().__init__()
        self.context = picker_context
        self.library = DesignLibrary(picker_context.profile.directory)
        self.entries: Roster = ()
        self._deselected_indexes: set[int] = set()
        self._cached_selection: Roster | None = None
        self._cached_accept_buttons: Sequence[Button] | None = None

    def set_entries(self, entries: Roster, deselected_indexes: set[int]) -> None:
        """Replace the rows and the selection, and invalidate the caches."""
        self.entries = entries
        self._deselected_indexes = deselected_indexes
        self._cached_selection = self._cached_accept_buttons = None

    @property
    def selected_entries(self) -> Roster:
        if self._cached_selection is None:
            self._cached_selection = [
                entry for index, entry in enumerate(self.entries) if index not in self._deselected_indexes
            ]
        return self._cached_selection

    @property
    def empty_selection_error(self) -> str:
        if not self.entries:
            return "There are no designs."
        return "" if self.selected_entries else "Tick some designs."

    def get_accept_buttons(self) -> Sequence[Button]:
        """Return the context's buttons for the selection. Cached, since validating a long list is slow."""
        if self._cached_accept_buttons is None and self.context.build_accept_buttons:
            names_without_mass = [
                entry.design.name for entry in self.selected_entries if not entry.design.mass
            ]
            error_message = ""
            if names_without_mass and self.context.needs_mass:
                error_message = f"These rules need a mass for {format_list(names_without_mass, 3)}."
            usable_entries = [
                entry for entry in self.selected_entries if entry.design.mass or not self.context.needs_mass
            ]
            self._cached_accept_buttons = [
                button._replace(
                    error_message=self.empty_selection_error or error_message or button.error_message
                )
                for button in self.context.build_accept_buttons(usable_entries)
            ]
        return self._cached_accept_buttons or ()

    def get_status_text(self) -> str:
        ship_count = sum(entry.quantity for entry in self.selected_entries)
        text = f"{len(self.selected_entries):,} of {format_count(len(self.entries), 'design')}"
        if ship_count:
            text += (
                f"; {format_count(ship_count, 'ship')}, {compute_roster_cost(self.selected_entries):,} points"
            )
        return text

    def paint_table(self, column: Column) -> None:
        """Add the header and a row for each entry."""
        ui = column.ui
        header_rect = column.allocate_row(26, 2)
        all_indexes = set(range(len(self.entries)))
        controls.paint_toggle(
            ui,
            header_rect.move_to(w=120),
            "All",
            not self._deselected_indexes,
            lambda is_checked: self.set_entries(self.entries, set() if is_checked else all_indexes),
        )
        for heading, offset in _COLUMN_OFFSETS.items():
            ui.draw_text(
                heading.upper(), header_rect.x + offset, header_rect.centery, theme.CAPS, theme.MUTED, "right"
            )
        for (index, entry), rect in column.iter_visible_rows(enumerate(self.entries), 28, 2):
            on_toggle = partial(self.set_entries, self.entries, self._deselected_indexes ^ {index})
            self._paint_row(column, rect, entry, index not in self._deselected_indexes, on_toggle)

    def _paint_row(
        self, column: Column, rect: Rect, entry: RosterEntry, is_selected: bool, on_toggle: Callable[[], None]
    ) -> None:
        ui, design, y = column.ui, entry.design, rect.centery
        controls.paint_card(ui, rect, design.name, on_toggle)
        controls.paint_checkbox(ui, rect.x + 12, y, is_selected)
        text_color = theme.TEXT if is_selected else theme.FAINT
        name_width = ui.draw_text(design.name, rect.x + 28, y, theme.STRONG, text_color, max_width=310)
        if name_width < 250:
            ui.draw_text(
                design.role,
                rect.x + 36 + name_width,
                y + 1,
                theme.SMALL,
                theme.MUTED,
                max_width=302 - name_width,
            )
        values = design.mass, design.cost, design.hull, entry.quantity
        for offset, value in zip(_COLUMN_OFFSETS.values(), values, strict=True):
            ui.draw_text(
                f"{value:,}" if value else "", rect.x + offset, y, theme.TextStyle(13), text_color, "right"
            )
        ui.draw_text(
            ", ".join(design.trait_labels), rect.x + 616, y, theme.SMALL, theme.MUTED, max_width=rect.w - 624
        )


class ShipListPreviewDialog(_DesignTableDialog):
    """Previews the ship list at `path` for import. Accepting a selection calls `on_done`."""

    def __init__(
        self, picker_context: ShipPickerContext, path: Path, on_done: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__(picker_context)
        self.title = f"Ships in {path.name}".encode(errors="replace").decode()
        self._path, self._on_done = path, on_done
        self._ship_list = lists.ShipList([], [])
        self._includes_fighter_cost = False
        self._adds_to_library = not picker_context.is_secret
        self._encoding_picker = EncodingPicker(self._load_list)

    def _load_list(self, encoding: str | None) -> str:
        # Cleared first, so that a failed read leaves nothing to accept.
        self._ship_list = lists.ShipList([], [])
        try:
            self._ship_list = lists.read_ship_list(self._path, self.context.needs_mass, encoding)
        finally:
            self._set_fighter_cost_included(self._includes_fighter_cost)
        return self._ship_list.encoding_warning

    def _set_fighter_cost_included(self, is_included: bool) -> None:
        self._includes_fighter_cost = is_included
        ship_list = self._ship_list.add_fighter_costs() if is_included else self._ship_list
        self.set_entries(ship_list.entries, self._deselected_indexes)

    def paint_body(self, column: Column) -> None:
        ui = column.ui
        self._encoding_picker.paint_controls(column)
        if not self.entries:
            return
        for note in self._ship_list.warnings:
            column.add_banner(_shorten_note(note), "warn")
        if self._ship_list.fighter_cost_warning:
            if self._includes_fighter_cost:
                column.add_banner("The fighters' points have been added.", "good")
            else:
                column.add_banner(self._ship_list.fighter_cost_warning, "warn")
            label = f"Add {lists.POINTS_PER_FIGHTER_GROUP} points for each fighter group"
            controls.paint_toggle(
                ui,
                column.allocate_row(26, 0),
                label,
                self._includes_fighter_cost,
                self._set_fighter_cost_included,
            )
        if self.context.build_accept_buttons:
            label = "Keep these in the library"
            if self.context.is_secret:
                label += ", where everyone at this computer can see them"
            controls.paint_toggle(
                ui,
                column.allocate_row(26),
                label,
                self._adds_to_library,
                partial(setattr, self, "_adds_to_library"),
            )
        for note in self._ship_list.describe_unused():
            column.add_note(_shorten_note(note))
        self.paint_table(column)

    def _add_to_library(self) -> None:
        added_count = self.library.add_designs(entry.design for entry in self.selected_entries)
        self.context.show_toast(f"The library has {format_count(added_count, 'new design')}.")

    def _accept_selection(self, on_accept: Callable[[], object] | None) -> None:
        if not on_accept:
            self._add_to_library()
        elif self._adds_to_library and (error_message := capture_error_message(self._add_to_library)):
            self.context.show_toast(f"Not kept in the library. {error_message}")
        self.close()
        self._on_done()
        if on_accept:
            on_accept()

    def get_buttons(self) -> Sequence[Button]:
        accept_buttons = [
            button._replace(action=partial(self._accept_selection, button.action))
            for button in self.get_accept_buttons()
        ]
        return accept_buttons or [
            Button(
                "Add to the library",
                partial(self._accept_selection, None),
                self.empty_selection_error,
                kind="primary",
            )
        ]


class LibraryDialog(_DesignTableDialog):
    """Lists the design library, to select, import, export or remove designs."""

    title, dismiss_label = "Ship library", "Close"

    def __init__(self, picker_context: ShipPickerContext) -> None:
        super().__init__(picker_context)
        self._load_library()

    def _load_library(self) -> None:
        try:
            ship_list, self._error_message = self.library.read_ship_list(), ""
        except UserError as error:
            ship_list, self._error_message = lists.ShipList([], []), str(error)
        self._encoding_warning = ship_list.encoding_warning
        entries = [RosterEntry(entry.design) for entry in ship_list.entries]
        self.set_entries(entries, deselected_indexes=set(range(len(entries))))

    def handle_file_drop(self, path: Path) -> None:
        on_done = self.close if self.context.build_accept_buttons else self._load_library
        self.context.open_dialog(ShipListPreviewDialog(self.context, path, on_done))

    def _open_file_dialog(self) -> None:
        self.context.open_dialog(
            FileDialog(
                self.context.profile, "Open a ship list", lists.SHIP_LIST_SUFFIXES, self.handle_file_drop
            )
        )

    def _export_selection(self, path: Path) -> None:
        require(not path.exists(), f"{path.name} exists, and is not written over. Choose another name.")
        write_bytes(path, serialize_roster_csv(self.selected_entries))
        self.context.show_toast(f"Saved as {path}")

    def _remove_selection(self) -> None:
        self.library.remove_designs(entry.design for entry in self.selected_entries)
        self._load_library()

    def paint_body(self, column: Column) -> None:
        picker_context = self.context
        names = format_list(entry.design.name for entry in self.selected_entries)
        create_save_dialog = partial(
            SaveDialog, picker_context.profile, "Export as CSV", "ships", ".csv", self._export_selection
        )
        remove_button = Button("Remove them", self._remove_selection, kind="danger")
        confirmation = MessageDialog(
            "Remove from the library?", f"{names}. Campaigns keep their own copies.", remove_button
        )
        column.add_buttons(
            [
                Button("Open a ship list…", self._open_file_dialog, tooltip="Or drop it on the window"),
                Button(
                    "Export…",
                    lambda: picker_context.open_dialog(create_save_dialog()),
                    self.empty_selection_error,
                ),
                Button(
                    "Remove…", partial(picker_context.open_dialog, confirmation), self.empty_selection_error
                ),
            ]
        )
        if self._encoding_warning:
            advice = f"To do so, save {self.library.path.name} as CSV UTF-8 in your spreadsheet."
            column.add_banner(f"{self._encoding_warning} {advice}", "warn")
        if self._error_message:
            column.add_banner(f"{self._error_message} It is in {self.library.path.parent}.", "bad")
        elif self.entries:
            self.paint_table(column)
        else:
            column.add_note(
                "Designs kept here can be used in any campaign or skirmish. Open a CSV, TSV, xlsx, xls or "
                "ods table with columns for name and cost (and mass, for Derek's campaign), "
                "or a file from the Full Thrust ship builder.",
                style=theme.BODY,
            )

    def get_status_text(self) -> str:
        return super().get_status_text() if self.entries else ""

    def get_buttons(self) -> Sequence[Button]:
        if not self.entries:
            return []
        return [
            button._replace(action=self.wrap_with_close(button.action))
            for button in self.get_accept_buttons()
        ]
