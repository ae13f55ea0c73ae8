"""The map selector and preview of the setup scene."""

import secrets
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from pygame import Rect

from game.desktop.app import App
from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.view import MapView
from game.desktop.scenes.file_dialogs import FileDialog
from game.desktop.scenes.sector_encoding import load_with_encoding
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.layers import DynamicMapLayer, Ring, build_initial_layer
from game.errors import capture_error_message
from game.maps.art import LoadedMap
from game.maps.connectivity import add_stepping_stones, find_unreachable_stars
from game.maps.generator import compute_default_map_size, generate_map
from game.maps.homes import select_homes
from game.maps.loader import MAP_SUFFIXES, open_map
from game.maps.shipped import find_default_map, list_shipped_maps
from game.text import format_count


class MapPicker:
    """Holds the selected map. Until the user selects one, it is chosen to suit the empire count."""

    def __init__(self, app: App, empire_count: int, jump_range: int) -> None:
        self._app, self._empire_count, self._jump_range = app, empire_count, jump_range
        self._bundled_maps = list_shipped_maps(jump_range)
        self._is_user_selected = self._is_generated = False
        self._load_default_map()

    def update_requirements(self, empire_count: int, jump_range: int) -> None:
        """Revalidate or replace the map if `empire_count` or `jump_range` has changed."""
        if (empire_count, jump_range) != (self._empire_count, self._jump_range):
            self._empire_count, self._jump_range = empire_count, jump_range
            if self._is_user_selected:
                self._set_map(self.loaded_map, self._path)
            elif self._is_generated:
                self._generate_map()
            else:
                self._load_default_map()

    def _load_default_map(self) -> None:
        if path := find_default_map(self._empire_count, self._jump_range):
            self._set_map(open_map(path, self._jump_range), path)
        else:
            self._generate_map()

    def select_map_file(self, path: Path) -> None:
        """Load and select the map at `path`, asking for its encoding if necessary."""
        load_with_encoding(self._app, path, partial(self._load_selected_map, path))

    def _load_selected_map(self, path: Path, encoding: str | None) -> None:
        self._set_map(open_map(path, self._jump_range, encoding), path)
        self._is_user_selected = True
        if self.loaded_map.warnings:
            self._app.open_dialog(MessageDialog(f"About {path.name}", "\n".join(self.loaded_map.warnings)))

    def select_loaded_map(self, loaded_map: LoadedMap) -> None:
        """Select `loaded_map` as the user's choice."""
        self._set_map(loaded_map, None)
        self._is_user_selected = True

    def _open_file_dialog(self) -> None:
        title = "Open a Tiled map or a Traveller sector"
        self._app.open_dialog(FileDialog(self._app.profile, title, MAP_SUFFIXES, self.select_map_file))

    def _select_random_map(self) -> None:
        self._is_user_selected, self._is_generated = False, True
        self._generate_map()

    def _generate_map(self) -> None:
        column_count, row_count = compute_default_map_size(self._empire_count, self._jump_range)
        seed = secrets.randbits(31)
        self._set_map(generate_map(column_count, row_count, self._empire_count, seed, self._jump_range), None)

    def add_stepping_stones(self) -> None:
        """Add stars that connect the unreachable ones. The map's file is not modified."""
        starmap = add_stepping_stones(self.loaded_map.starmap, self._jump_range)
        self._set_map(replace(self.loaded_map, starmap=starmap), self._path)

    def _set_map(self, loaded_map: LoadedMap, path: Path | None) -> None:
        self.loaded_map, self._path = loaded_map, path
        starmap = loaded_map.starmap
        find_homes = partial(select_homes, starmap, self._jump_range, self._empire_count)
        self.error_message = capture_error_message(find_homes)
        homes = [] if self.error_message else find_homes()
        static_layer = build_initial_layer(starmap, self._jump_range, homes)
        self.unreachable_hexes = find_unreachable_stars(starmap, self._jump_range)
        if static_layer.sectors:
            counts = [
                format_count(len(starmap.stars), "planet"),
                format_count(len(static_layer.sites), "sector"),
            ]
        else:
            counts = [format_count(len(starmap.stars), "system")]
            if self._jump_range > 0:
                counts.append(format_count(len(static_layer.lanes), "lane"))
        self._summary_text = "  ·  ".join(counts)
        overlays = frozenset({"Lanes", "Borders"})
        self.preview = MapView(
            ArtPainter(loaded_map.art, starmap.grid), starmap.grid, static_layer, overlays, self._app.clock
        )
        self.preview.has_minimap = False
        self.preview.set_dynamic_layer(
            DynamicMapLayer(rings=[Ring(hex_index, "bad") for hex_index in self.unreachable_hexes])
        )

    def paint_controls(self, ui: Canvas, bounds: Rect) -> None:
        """Paint the map buttons, the preview and the summary in `bounds`."""
        column = Column(ui, bounds)
        starmap = self.loaded_map.starmap
        column.add_heading("Map")
        card_rects = controls.split_rect(column.allocate_row(48), len(self._bundled_maps))
        for shipped_map, rect in zip(self._bundled_maps, card_rects, strict=True):
            controls.paint_card(
                ui,
                rect,
                shipped_map.title,
                partial(self.select_map_file, shipped_map.path),
                is_selected=shipped_map.path == self._path,
            )
            ui.draw_text(
                shipped_map.title,
                rect.centerx,
                rect.y + 16,
                theme.SMALL_STRONG,
                align="centre",
                max_width=rect.w - 6,
            )
            ui.draw_text(
                f"{shipped_map.home_count} homes" if shipped_map.home_count else "four corners",
                rect.centerx,
                rect.y + 33,
                theme.SMALL,
                theme.MUTED,
                "centre",
            )
        column.add_buttons(
            [
                Button("Roll a new map", self._select_random_map),
                Button("Open a map…", self._open_file_dialog, tooltip="From Tiled, or a Traveller sector"),
            ]
        )
        frame = column.allocate_row(bounds.bottom - column.y - 62)
        ui.draw_box(frame, theme.BORDER)
        self.preview_rect = frame.inflate(-2, -2)
        self.preview.paint_map(ui, self.preview_rect)
        column.add_value_row(starmap.name, self._summary_text, theme.STRONG)
        if self.unreachable_hexes:
            column.add_note(
                f"{format_count(len(self.unreachable_hexes), 'star')}, ringed in red, cannot be reached.",
                theme.BAD,
            )
        else:
            column.add_note(starmap.description[:170])
