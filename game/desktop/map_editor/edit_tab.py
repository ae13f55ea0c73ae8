"""The map editor's Edit tab: the selected star, the homes and the map's problems."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from game import limits
from game.desktop.map_editor import open_space
from game.desktop.map_editor.state import MapEditorState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog, RenameDialog
from game.errors import capture_error_message, require
from game.maps.hexes import HexIndex
from game.maps.lanes import BY_HEX
from game.maps.tiled.reader import list_sector_warnings
from game.text import format_count


class EditTab:
    """Paints the controls that edit `editor_state`, according to its map kind and selection."""

    def __init__(
        self,
        editor_state: MapEditorState,
        open_dialog: Callable[[Dialog], None],
        focus_hex: Callable[[HexIndex], None],
    ) -> None:
        self._editor_state, self._open_dialog, self._focus_hex = editor_state, open_dialog, focus_hex
        self._home_count = 4

    def open_rename_dialog(self) -> None:
        """Open a dialog to rename the selected star, if there is one."""
        editor_state, revision = self._editor_state, self._editor_state.revision
        if (hex_index := editor_state.selected_hex) is not None:
            rename_site = partial(revision.rename_site, hex_index)
            self._open_dialog(
                RenameDialog(
                    revision.starmap.get_hex_name(hex_index),
                    rename_site,
                    lambda name: editor_state.push_revision(rename_site(name), hex_index),
                )
            )

    def remove_selected_star(self) -> None:
        """Remove the selected star, if there is one."""
        if (hex_index := self._editor_state.selected_hex) is not None:
            self._editor_state.push_revision(self._editor_state.revision.remove_site(hex_index))

    def _select_and_focus_hex(self, hex_index: HexIndex) -> None:
        self._editor_state.select_hex(hex_index)
        self._focus_hex(hex_index)

    def paint_tab(self, column: Column) -> None:
        """Add the file warnings, the selected star's controls and the map's analysis to `column`."""
        self._paint_file_warnings(column)
        # The star section has a fixed height, so that a selection does not move the sections below it.
        bottom = column.y + (228 if self._editor_state.uses_sectors else 164)
        if self._editor_state.selected_hex is None:
            column.add_heading("Stars")
            for text in (
                "Click an empty hex to add a star.",
                "Click a star to rename it or change it.",
                "Drag a star to move it.",
                "Right-click a star to remove it.",
                "Drag the sky to pan; the wheel zooms.",
            ):
                column.add_note(text, style=theme.TextStyle(13))
        else:
            self._paint_star(column, self._editor_state.selected_hex)
        column.y = bottom
        if self._editor_state.map_kind == BY_HEX:
            open_space.paint_open_space_section(self._editor_state, column)
            return
        if self._editor_state.uses_sectors:
            self._paint_borders(column)
        else:
            self._paint_lanes(column)
        self._paint_homes(column)

    def _paint_file_warnings(self, column: Column) -> None:
        warnings = self._editor_state.revision.document.warnings
        if warnings:
            column.add_banner(warnings[0], "warn")
        if len(warnings) > 1:
            text = "\n".join(warnings)
            label = f"Show all {len(warnings):,} warnings"
            column.add_buttons(
                [Button(label, lambda: self._open_dialog(MessageDialog("Warnings about the file", text)))]
            )

    def _toggle_move_mode(self, move_mode: str) -> None:
        self._editor_state.move_mode = "" if self._editor_state.move_mode == move_mode else move_mode

    def _paint_star(self, column: Column, hex_index: HexIndex) -> None:
        editor_state, revision = self._editor_state, self._editor_state.revision
        star, homes = revision.starmap.sites[hex_index], revision.homes
        lane_count_text = format_count(
            len(editor_state.analysis.lanes.adjacency[hex_index]),
            "border" if editor_state.uses_sectors else "lane",
        )
        detail = f"Hex {revision.starmap.grid.format_hex_number(hex_index)}"
        if editor_state.map_kind != BY_HEX:
            detail += f"  ·  {lane_count_text}"
        column.add_title(star.name, detail)

        def build_move_button(move_mode: str, label: str, tooltip: str, error_message: str = "") -> Button:
            return Button(
                label,
                partial(self._toggle_move_mode, move_mode),
                error_message,
                tooltip,
                "chosen" if editor_state.move_mode == move_mode else "plain",
            )

        column.add_buttons(
            [
                Button("Rename", self.open_rename_dialog, tooltip="F2"),
                build_move_button("star", "Move", "Then click an empty hex"),
                Button("Remove", self.remove_selected_star, tooltip="Delete", kind="danger"),
            ],
            28,
        )
        if editor_state.map_kind == BY_HEX:
            open_space.paint_color_picker(editor_state, column, hex_index)
            return
        other_homes = [home for home in homes if home != hex_index]
        if star.void:
            home_error = "A home needs a planet."
        elif len(other_homes) >= limits.MAX_EMPIRES and not star.home:
            home_error = f"The limit is {limits.MAX_EMPIRES} homes."
        else:
            home_error = ""
        toggled_homes = other_homes if star.home else [*homes, hex_index]
        column.add_buttons(
            [
                Button(
                    "Not a home" if star.home else "Make it a home",
                    lambda: editor_state.push_revision(revision.set_homes(toggled_homes), hex_index),
                    home_error,
                ),
                build_move_button(
                    "home", "Move the home", "Then click another star", "" if star.home else "It is no home."
                ),
            ],
            28,
        )

        if editor_state.uses_sectors:
            link_button = build_move_button("link", "Link…", "Then click a sector, to link or unlink it")
            self._paint_sector(column, hex_index, link_button)
            return

        if star.home:
            column.add_note("A home always yields 100.")
            return

        def set_yield(points: int) -> None:
            new_revision = editor_state.revision.set_yield(hex_index, points or None)
            editor_state.push_revision(new_revision, hex_index, edit_key=("yield", hex_index))

        field_rect = column.add_labeled_row("Yield", 130, 28)
        zero_label = "rolled" if star.fixed_yield is None else ""
        controls.paint_number_field(
            column.ui,
            field_rect,
            "Yield",
            star.fixed_yield or 0,
            set_yield,
            0,
            limits.MAX_YIELD,
            20,
            zero_label,
        )

    def _paint_sector(self, column: Column, hex_index: HexIndex, link_button: Button) -> None:
        ui, editor_state, revision = column.ui, self._editor_state, self._editor_state.revision
        site = revision.starmap.sites[hex_index]
        layer_sites = editor_state.analysis.static_layer.sites
        displayed_site = next(candidate for candidate in layer_sites if candidate.hex_index == hex_index)

        def set_field(field_name: str, value: str | int) -> None:
            editor_state.push_revision(revision.set_star_field(hex_index, field_name, value), hex_index)

        class_labels = {"A": "Class A", "B": "Class B", "": "Empty"}
        row_rect = column.allocate_row(28)
        controls.paint_radio_group(
            ui,
            row_rect.move_to(w=row_rect.w - 76),
            "Planet",
            class_labels,
            displayed_site.planet_class,
            lambda planet_class: editor_state.push_revision(
                revision.set_planet_class(hex_index, planet_class), hex_index
            ),
        )
        controls.paint_button(ui, Rect(row_rect.right - 70, row_rect.y, 70, row_rect.h), link_button)
        terrain_labels = {"": "Open", "asteroids": "Asteroids", "cloud": "Cloud"}
        controls.paint_radio_group(
            ui,
            column.allocate_row(28),
            "Terrain",
            terrain_labels,
            site.terrain,
            partial(set_field, "terrain"),
        )
        if not site.void and not site.home:
            field_rect = column.add_labeled_row("Starts with home", 130, 28)
            home_count = len(revision.homes)
            controls.paint_number_field(
                ui,
                field_rect,
                "Starts with home",
                site.empire,
                lambda home_number: set_field("empire", min(home_number, home_count)),
                0,
                home_count,
                zero_label="unset",
            )

    def _paint_borders(self, column: Column) -> None:
        starmap = self._editor_state.revision.starmap
        empty_count = len(starmap.sectors.adjacency) - len(starmap.stars)
        column.add_heading("Sectors", f"{format_count(len(starmap.stars), 'planet')}, {empty_count:,} empty")
        for warning in list_sector_warnings(starmap):
            column.add_note(warning, theme.WARN)

    def _paint_lanes(self, column: Column) -> None:
        editor_state, analysis = self._editor_state, self._editor_state.analysis
        star_count = len(editor_state.revision.starmap.stars)
        column.add_heading(
            "Lanes", f"{format_count(star_count, 'star')}, {format_count(len(analysis.lanes.edges), 'lane')}"
        )

        def set_jump_range(jump_range: int) -> None:
            editor_state.jump_range = min(max(jump_range, 1), 6)

        controls.paint_number_field(
            column.ui,
            column.add_labeled_row("Jump range", 130, 28),
            "Jump range",
            editor_state.jump_range,
            set_jump_range,
            1,
            6,
        )
        tooltip = "Ringed in yellow. Each is the only way between some two other stars."
        column.add_value_row(
            "Choke points", f"{len(analysis.choke_points):,}", theme.TextStyle(13), theme.WARN, tooltip
        )
        unreachable_hexes = analysis.unreachable_hexes
        tooltip = "Crossed in red. No chain of lanes joins them to the rest."
        color = theme.BAD if unreachable_hexes else theme.TEXT
        column.add_value_row(
            "Cannot be reached", f"{len(unreachable_hexes):,}", theme.TextStyle(13), color, tooltip
        )
        column.add_gap(4)
        error_message = "" if unreachable_hexes else "Every star can be reached."

        def show_next_unreachable() -> None:
            next_index = 0
            if editor_state.selected_hex in unreachable_hexes:
                next_index = (unreachable_hexes.index(editor_state.selected_hex) + 1) % len(unreachable_hexes)
            self._select_and_focus_hex(unreachable_hexes[next_index])

        column.add_buttons(
            [
                Button("Show one", show_next_unreachable, error_message),
                Button(
                    "Add stepping stones",
                    lambda: editor_state.push_revision(
                        editor_state.revision.add_stepping_stones(editor_state.jump_range)
                    ),
                    error_message,
                ),
            ],
            28,
        )

    def _paint_homes(self, column: Column) -> None:
        ui, editor_state, analysis = column.ui, self._editor_state, self._editor_state.analysis
        column.add_heading("Homes", "room  ·  nearest rival" if analysis.homes else "")
        star_shares = [metrics.star_share for metrics in analysis.prospects]
        for (seat, home), rect in column.iter_visible_rows(enumerate(analysis.homes), 26, 2):
            name = editor_state.revision.starmap.get_hex_name(home)
            star_share, rival_distance = analysis.prospects[seat]
            tooltip = "Room is the stars that this home reaches before any other, with ties shared."
            controls.paint_card(
                ui,
                rect,
                f"Home {seat + 1}",
                partial(self._select_and_focus_hex, home),
                tooltip,
                home == editor_state.selected_hex,
            )
            ui.draw_emblem(seat, rect.x + 14, rect.centery, 12)
            ui.draw_text(name, rect.x + 28, rect.centery, theme.TextStyle(13), max_width=rect.w - 204)
            controls.paint_progress_bar(
                ui,
                Rect(rect.right - 170, rect.centery - 3, 56, 6),
                star_share / max(star_shares),
                theme.EMPIRE_COLORS[seat],
            )
            ui.draw_text(
                f"{round(star_share, 1):,g}", rect.right - 72, rect.centery, theme.SMALL_STRONG, align="right"
            )
            distance_text = "none" if rival_distance is None else format_count(rival_distance, "jump")
            ui.draw_text(distance_text, rect.right - 8, rect.centery, theme.SMALL, theme.MUTED, "right")
        if not analysis.homes:
            column.add_note("None is marked, so a campaign will pick fair ones.")
        column.add_gap(4)
        field_rect, button_rect = controls.split_rect(column.allocate_row(28), 2)
        controls.paint_number_field(
            ui,
            field_rect,
            "Homes wanted",
            self._home_count,
            partial(setattr, self, "_home_count"),
            1,
            limits.MAX_EMPIRES,
        )

        def validate_home_count() -> None:
            require(
                1 <= self._home_count <= limits.MAX_EMPIRES, f"A map has 1 to {limits.MAX_EMPIRES} homes."
            )
            require(self._home_count <= len(editor_state.revision.starmap.stars), "There are too few stars.")

        assign_button = Button(
            "Pick fair homes",
            lambda: editor_state.push_revision(
                editor_state.revision.assign_fair_homes(self._home_count, editor_state.jump_range)
            ),
            capture_error_message(validate_home_count),
            "In place of those marked",
        )
        controls.paint_button(ui, button_rect, assign_button)
