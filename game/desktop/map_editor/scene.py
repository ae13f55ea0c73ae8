"""The map editor's scene: pointer editing, and opening, saving and playing a map."""

from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from game.desktop.app import App
from game.desktop.map_editor.edit_tab import EditTab
from game.desktop.map_editor.new_map_tab import NewMapTab
from game.desktop.map_editor.state import BY_LANE, MapAnalysis, MapEditorState
from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.view import MapView
from game.desktop.scene import Scene
from game.desktop.scenes.file_dialogs import FileDialog, SaveDialog
from game.desktop.scenes.menu import MainMenu
from game.desktop.scenes.new_campaign import NewCampaignScene
from game.desktop.scenes.sector_encoding import load_with_encoding
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas, ScrollState
from game.desktop.widgets.column import open_scroll_area
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import RenameDialog
from game.desktop.widgets.keyboard import is_command
from game.engine.layers import Arrow, DynamicMapLayer, Ring, Trace
from game.errors import capture_error_message
from game.maps import loader
from game.maps.art import LoadedMap
from game.maps.hexes import HexIndex
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.maps.revision import MapDocument, MapRevision
from game.text import format_list

_TOP_BAR_HEIGHT, _SIDE_PANEL_WIDTH = 56, 340
_OVERLAYS = frozenset({"Lanes", "Borders"})
_TABS = {"Edit": "Edit", "New map": "New map"}


def open_map_editor(app: App, path: Path | None = None) -> None:
    """Show the map editor, and open the map at `path` if one is given."""
    if path:
        load_with_encoding(
            app, path, lambda encoding: _show_map_editor(app, MapRevision.from_file(path, encoding))
        )
    else:
        _show_map_editor(app, None)


def _show_map_editor(app: App, revision: MapRevision | None) -> None:
    """Show the editor with any `revision`. The scene is cached, so that leaving it loses no edits."""
    if "workshop" not in app.cached_scenes:
        app.cached_scenes["workshop"] = MapEditorScene(app)
    scene = app.cached_scenes["workshop"]
    assert isinstance(scene, MapEditorScene)
    app.show_scene(scene)
    if revision:
        scene.show_opened_map(revision)


class MapEditorScene(Scene):
    """The map view, top bar and side panel of the editor. It starts with a random lane map."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._new_map_tab = NewMapTab()
        self._scroll = ScrollState()
        self._active_tab = "Edit"
        self.editor_state = MapEditorState(self._new_map_tab.generate_map(BY_LANE))
        self._edit_tab = EditTab(
            self.editor_state, app.open_dialog, lambda hex_index: self.map.focus_hex(hex_index)
        )
        self._displayed_state: tuple[MapDocument | None, MapAnalysis | None] = None, None
        self._hovered_hex: HexIndex | None = None
        self._dragged_hex: HexIndex | None = None
        self._update_map_view()

    def _update_map_view(self) -> None:
        revision, analysis = self.editor_state.revision, self.editor_state.analysis
        if revision.document is not self._displayed_state[0]:
            grid = revision.starmap.grid
            self.map = MapView(
                ArtPainter(revision.document.art, grid),
                grid,
                analysis.static_layer,
                _OVERLAYS,
                self._app.clock,
            )
            self.map.has_minimap, self.map.fits_grid = False, True
            self._hovered_hex = None
        if analysis is not self._displayed_state[1]:
            self.map.set_static_layer(analysis.static_layer, _OVERLAYS)
            self._warning_rings = [
                Ring(hex_index, "warn")
                for hex_index in analysis.choke_points.difference(analysis.unreachable_hexes)
            ]
            self._warning_rings += [
                Ring(hex_index, "bad", is_crossed=True) for hex_index in analysis.unreachable_hexes
            ]
        self._displayed_state = revision.document, analysis

    def start_editing(self, revision: MapRevision) -> None:
        """Replace the current map with `revision` as an undoable edit, and switch to its map kind."""
        if any(unsaved is self.editor_state.revision for unsaved in self.editor_state.unsaved_revisions):
            self._app.show_toast(
                f"{self.editor_state.revision.starmap.name} had unsaved changes. Undo brings it back."
            )
        self.editor_state.push_revision(revision)
        default_kind = BY_LANE if revision.starmap.stars else self.editor_state.map_kind
        self.editor_state.set_map_kind(revision.starmap.intended_movement_mode or default_kind)

    def show_opened_map(self, revision: MapRevision) -> None:
        """Start editing `revision`, and activate the Edit tab."""
        self.start_editing(revision)
        self._active_tab = "Edit"

    def handle_file_drop(self, path: Path) -> None:
        load_with_encoding(
            self._app, path, lambda encoding: self.show_opened_map(MapRevision.from_file(path, encoding))
        )

    def get_unsaved_warning(self) -> str:
        names = format_list(revision.starmap.name for revision in self.editor_state.unsaved_revisions)
        return f"The map workshop has changes to {names} that are not saved." if names else ""

    def _save_to_path(self, path: Path) -> None:
        self.editor_state.revision.save_map(path)
        self._app.show_toast(f"Saved as {path}")

    def _open_save_dialog(self) -> None:
        name, document = self.editor_state.revision.starmap.name, self.editor_state.revision.document
        suffix = document.save_path.suffix.lower() if document.save_path else document.suffixes[0]
        self._app.open_dialog(SaveDialog(self._app.profile, "Save the map", name, suffix, self._save_to_path))

    def _save_map(self) -> None:
        if path := self.editor_state.revision.document.save_path:
            self._save_to_path(path)
        else:
            self._open_save_dialog()

    def _open_file_dialog(self) -> None:
        title = "Open a Tiled map or a Traveller sector"
        self._app.open_dialog(
            FileDialog(self._app.profile, title, loader.MAP_SUFFIXES, self.handle_file_drop)
        )

    def _open_rename_dialog(self) -> None:
        revision = self.editor_state.revision
        self._app.open_dialog(
            RenameDialog(
                revision.starmap.name,
                revision.set_title,
                lambda name: self.editor_state.push_revision(revision.set_title(name)),
            )
        )

    def _open_campaign_setup(self) -> None:
        app, revision = self._app, self.editor_state.revision
        rulesets = map(app.catalog.load_ruleset, app.catalog.RULESET_NAMES)
        map_kind = self.editor_state.map_kind
        matching_rules = next(
            rules for rules in rulesets if rules.get_jump_range(rules.options_type()) == map_kind
        )
        scene = NewCampaignScene(app, matching_rules)
        scene.configure_for_map(
            LoadedMap(revision.starmap, revision.document.art), self.editor_state.jump_range
        )
        app.show_scene(scene)

    def _show_main_menu(self) -> None:
        self._app.show_scene(MainMenu(self._app))

    def release_resources(self) -> None:
        self.map.clear_caches()

    def is_animating(self) -> bool:
        return self.map.is_animating()

    def paint_animation(self, ui: Canvas) -> None:
        bounds = Rect(0, _TOP_BAR_HEIGHT, ui.rect.w - _SIDE_PANEL_WIDTH, ui.rect.h - _TOP_BAR_HEIGHT)
        self.map.paint_map(ui, bounds)
        fit_button = Button("Fit", self.map.fit_to_view, tooltip="Show the whole map (F)")
        controls.paint_button(
            ui, Rect(bounds.right - 66, bounds.bottom - 40, 54, 28), fit_button, theme.SMALL, radius=14
        )

    def _build_dynamic_layer(self) -> DynamicMapLayer:
        editor_state, hovered_hex = self.editor_state, self._hovered_hex
        layer = DynamicMapLayer(rings=list(self._warning_rings))
        layer.rings += [
            Ring(hex_index) for hex_index in (editor_state.selected_hex, hovered_hex) if hex_index is not None
        ]
        start_hex = editor_state.selected_hex if editor_state.move_mode else self._dragged_hex
        if hovered_hex is not None and start_hex is not None and start_hex != hovered_hex:
            layer.arrows.append(Arrow((start_hex, hovered_hex), None))
        if (
            hovered_hex is not None
            and hovered_hex not in editor_state.sites
            and editor_state.move_mode != "home"
            and editor_state.map_kind == BY_LANE
        ):
            neighbors = editor_state.analysis.lanes.get_neighbors(hovered_hex)
            layer.traces += [
                Trace((hovered_hex, hex_index)) for hex_index in neighbors if hex_index != start_hex
            ]
        return layer

    def paint_frame(self, ui: Canvas) -> None:
        editor_state = self.editor_state
        self._update_map_view()
        self.map.set_dynamic_layer(self._build_dynamic_layer())
        self.paint_animation(ui)
        self._paint_top_bar(ui)
        side_rect = Rect(
            ui.rect.w - _SIDE_PANEL_WIDTH, _TOP_BAR_HEIGHT, _SIDE_PANEL_WIDTH, ui.rect.h - _TOP_BAR_HEIGHT
        )
        ui.draw_box(side_rect, theme.PANEL)
        ui.draw_box(side_rect.move_to(w=1), theme.BORDER)
        content_rect = side_rect.inflate(-32, -20)
        kind_labels = {BY_LANE: "Lanes", BY_SECTOR: "Sectors", BY_HEX: "Open space"}
        tooltips = "For Derek's campaign", "For Wild Empires", "For Conquest"
        controls.paint_radio_group(
            ui,
            content_rect.move_to(h=26),
            "Kind",
            kind_labels,
            editor_state.map_kind,
            editor_state.set_map_kind,
            tooltips,
        )
        content_rect = Rect(content_rect.x, content_rect.y + 32, content_rect.w, content_rect.h - 32)
        controls.paint_radio_group(
            ui,
            content_rect.move_to(h=30),
            "Tab",
            _TABS,
            self._active_tab,
            partial(setattr, self, "_active_tab"),
        )
        with open_scroll_area(
            ui, Rect(content_rect.x, content_rect.y + 38, content_rect.w, content_rect.h - 92), self._scroll
        ) as column:
            if self._active_tab == "Edit":
                self._edit_tab.paint_tab(column)
            else:
                self._new_map_tab.paint_tab(column, editor_state.jump_range, self.start_editing)
        star_count = len(editor_state.revision.starmap.stars)
        error_message = "A campaign needs at least three stars." if star_count < 3 else ""
        play_button = Button(
            "Play on this map",
            self._open_campaign_setup,
            error_message,
            "Set up a campaign, or try the balance lab",
            "primary",
        )
        controls.paint_button(
            ui,
            Rect(content_rect.x, content_rect.bottom - 44, content_rect.w, 44),
            play_button,
            theme.HEADING,
            radius=9,
        )
        if not ui.focused_key:
            ui.add_shortcut(pygame.K_f, self.map.fit_to_view)
            ui.add_shortcut(pygame.K_F2, self._edit_tab.open_rename_dialog)
            ui.add_shortcut(pygame.K_DELETE, self._edit_tab.remove_selected_star)
            ui.add_shortcut(pygame.K_BACKSPACE, self._edit_tab.remove_selected_star)
            on_escape = (
                self._show_main_menu
                if editor_state.selected_hex is None
                else partial(editor_state.select_hex, None)
            )
            ui.add_shortcut(pygame.K_ESCAPE, on_escape)

    def _paint_top_bar(self, ui: Canvas) -> None:
        editor_state, revision = self.editor_state, self.editor_state.revision
        ui.draw_box(Rect(0, 0, ui.rect.w, _TOP_BAR_HEIGHT), theme.PANEL)
        ui.draw_box(Rect(0, _TOP_BAR_HEIGHT - 1, ui.rect.w, 1), theme.BORDER)
        controls.paint_button(ui, Rect(12, 11, 72, 34), Button("Back", self._show_main_menu))
        undo_error = "" if editor_state.undo_stack else "Nothing to undo."
        redo_error = "" if editor_state.redo_stack else "Nothing to redo."
        buttons = [
            Button("Undo", editor_state.undo_edit, undo_error, "Ctrl+Z"),
            Button("Redo", editor_state.redo_edit, redo_error, "Ctrl+Y"),
            Button(
                "Open…",
                self._open_file_dialog,
                tooltip="A Tiled map or a Traveller sector. Or drop it on the window",
            ),
            Button("Save", self._save_map, tooltip="Ctrl+S"),
            Button("Save as…", self._open_save_dialog),
        ]
        controls.paint_button_row(ui, Rect(ui.rect.w - 442, 11, 430, 34), buttons)
        available_width = ui.rect.w - 560
        grid, path = revision.starmap.grid, revision.document.path
        title_width = ui.draw_text(
            revision.starmap.name, 100, 28, theme.TITLE, max_width=available_width // 2
        )
        ui.add_hit_region(
            "Title", Rect(96, 11, title_width + 8, 34), self._open_rename_dialog, "Click to rename the map"
        )
        save_status = "not saved"
        if path:
            save_status = f"{path.name}, {'saved' if revision.is_saved else 'changed'}"
        description = f"{grid.columns} x {grid.rows} hexes  ·  {save_status}"
        ui.draw_text(
            description,
            116 + title_width,
            30,
            theme.BODY,
            theme.MUTED,
            max_width=available_width - title_width - 16,
        )

    def handle_event(self, event: pygame.Event) -> None:
        app, editor_state = self._app, self.editor_state
        previous_hex = self._hovered_hex
        sites = editor_state.sites
        hex_index = (
            None if app.input.hovered_region else self.map.find_pointer_target(app.ui.pointer_position)[0]
        )
        self._hovered_hex = None if self.map.is_dragging else hex_index
        if previous_hex != self._hovered_hex or event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONUP):
            app.needs_repaint = True
        if is_command(event, pygame.K_y) or (is_command(event, pygame.K_z) and event.mod & pygame.KMOD_SHIFT):
            editor_state.redo_edit()
        elif is_command(event, pygame.K_z):
            editor_state.undo_edit()
        elif is_command(event, pygame.K_s):
            self._save_map()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            app.needs_repaint, self._dragged_hex = True, None
            if hex_index is not None and hex_index in sites and not editor_state.move_mode:
                editor_state.push_revision(editor_state.revision.remove_site(hex_index))
            editor_state.select_hex(None)
        elif (
            event.type == pygame.MOUSEBUTTONDOWN
            and event.button == pygame.BUTTON_LEFT
            and hex_index in sites
            and not (editor_state.move_mode or editor_state.is_dust_mode)
        ):
            app.needs_repaint = True
            self._dragged_hex = hex_index
            self._active_tab = "Edit"
            editor_state.select_hex(hex_index)
        elif event.type == pygame.MOUSEBUTTONUP and self._dragged_hex is not None:
            start_hex, self._dragged_hex = self._dragged_hex, None
            if hex_index is not None and hex_index != start_hex and start_hex == editor_state.selected_hex:
                self._apply_move(start_hex, hex_index, "star")
        elif self.map.handle_event(event, app.ui.pointer_position) and hex_index is not None:
            self._active_tab = "Edit"
            if editor_state.move_mode and editor_state.selected_hex is not None:
                self._apply_move(editor_state.selected_hex, hex_index, editor_state.move_mode)
            elif editor_state.is_dust_mode:
                editor_state.push_revision(editor_state.revision.toggle_dust(hex_index))
            elif hex_index not in sites:
                editor_state.add_star(hex_index)

    def _apply_move(self, start_hex: HexIndex, end_hex: HexIndex, move_mode: str) -> None:
        editor_state = self.editor_state
        build_revision = {
            "star": editor_state.revision.move_site,
            "home": editor_state.revision.move_home,
            "link": editor_state.revision.toggle_link,
        }[move_mode]
        selected_hex = start_hex if move_mode == "link" else end_hex
        if error_message := capture_error_message(
            lambda: editor_state.push_revision(build_revision(start_hex, end_hex), selected_hex)
        ):
            self._app.show_toast(error_message)
