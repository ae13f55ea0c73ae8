"""The main menu, and the functions that open a campaign."""

from collections.abc import Sequence
from functools import partial
from itertools import batched
from pathlib import Path

import pygame
from pygame import Rect

from game.desktop.app import App
from game.desktop.scene import Scene
from game.desktop.scenes.backdrop import paint_backdrop
from game.desktop.scenes.campaign_list import CampaignListDialog, read_listing
from game.desktop.scenes.players import RivalsDialog, format_rivals_label
from game.desktop.scenes.settings import SettingsDialog
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.errors import CorruptFileError, UserError
from game.storage.profile import CAMPAIGN_SUFFIX
lazy from game.desktop.game_screen.session import Session
lazy from game.desktop.map_editor.scene import open_map_editor
lazy from game.desktop.scenes.recovery_dialogs import offer_backup, offer_other_history
lazy from game.desktop.scenes.ship_lists import LibraryDialog, ShipListPreviewDialog, ShipPickerContext
lazy from game.maps.loader import is_map_file
lazy from game.match.match import Match
lazy from game.ships.lists import SHIP_LIST_SUFFIXES


def start_session(app: App, match: Match) -> None:
    """Make `match` the open campaign, show its first screen, and add it to the recent campaigns."""
    Session(app, match).show_initial_screen()
    app.profile.add_recent_campaign(match.file.path)


def open_campaign(app: App, path: Path, compare_with_backups: bool = True) -> None:
    """Open the campaign at `path`, or offer a backup if it is missing or corrupt.

    With `compare_with_backups`, also warn if the file lacks orders that a local backup has.
    """
    try:
        match = Match.open(path, app.catalog.load_ruleset)
        start_session(app, match)
    except UserError as error:
        if path.exists() and not isinstance(error, CorruptFileError):
            raise
        offer_backup(app, path, error)
        return
    if compare_with_backups:
        offer_other_history(app)
    elif app.monitor:
        app.monitor.accept_history()


class MainMenu(Scene):
    """The first scene. A dropped file opens as a map, a ship list or a campaign."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._latest_campaign = next(map(read_listing, app.profile.list_campaigns()), None)

    def _open_setup(self, ruleset_name: str) -> None:
        catalog = self._app.catalog
        create_setup_scene = catalog.load_setup_factory(ruleset_name)
        self._app.show_scene(create_setup_scene(self._app, catalog.load_ruleset(ruleset_name)))

    def _start_solo_game(self, factory_name: str) -> None:
        create_match = self._app.catalog.load_solo_factory(factory_name)
        start_session(self._app, create_match(self._app.profile))

    def _open_map_editor(self, path: Path | None = None) -> None:
        open_map_editor(self._app, path)

    def _open_ship_library(self, path: Path | None = None) -> None:
        picker_context = ShipPickerContext(self._app.profile, self._app.open_dialog, self._app.show_toast)
        self._app.open_dialog(
            ShipListPreviewDialog(picker_context, path, self._open_ship_library)
            if path
            else LibraryDialog(picker_context)
        )

    def handle_file_drop(self, path: Path) -> None:
        if path.suffix.lower() != CAMPAIGN_SUFFIX and is_map_file(path):
            self._open_map_editor(path)
        elif path.suffix.lower() in SHIP_LIST_SUFFIXES:
            self._open_ship_library(path)
        else:
            open_campaign(self._app, path)

    def paint_frame(self, ui: Canvas) -> None:
        app = self._app
        x, y = ui.rect.centerx, ui.rect.centery - 250
        paint_backdrop(ui, theme.ACCENT, y + 50)
        _paint_logo(ui, x, y)
        ui.draw_text("Hexreach", x, y + 96, theme.TextStyle(56, True), align="centre")
        ui.draw_text(
            "Starship campaigns without the bookkeeping",
            x,
            y + 146,
            theme.TextStyle(16),
            theme.MUTED,
            "centre",
        )
        column = Column(ui, Rect(x - 230, y + 192, 460, 400))
        tutorial_button = Button(
            "Learn to play",
            partial(self._start_solo_game, "create_guided_game"),
            tooltip="A campaign with five guided turns",
        )
        primary_button = (
            Button("Continue", partial(open_campaign, app, self._latest_campaign.path))
            if self._latest_campaign
            else tutorial_button
        )
        controls.paint_button(
            ui, column.allocate_row(52), primary_button._replace(kind="primary"), theme.HEADING, radius=9
        )
        ui.add_shortcut(pygame.K_RETURN, primary_button.action)
        if self._latest_campaign:
            campaign_summary = f"{self._latest_campaign.title}  ·  {self._latest_campaign.detail}"
            ui.draw_text(
                campaign_summary, x, column.allocate_row(22).centery, theme.SMALL, theme.MUTED, "centre", 760
            )
        column.add_gap(4)
        row_rect = column.allocate_row(44, 8)
        quick_game_button = Button("Quick solo game", partial(self._start_solo_game, "create_quick_game"))
        controls.paint_button(
            ui, row_rect.move_to(w=row_rect.w - 132), quick_game_button, theme.TextStyle(16), radius=9
        )
        rivals_button = Button(
            format_rivals_label(app.profile.settings),
            lambda: app.open_dialog(RivalsDialog(app.profile)),
            tooltip="Change them",
        )
        controls.paint_button(
            ui,
            Rect(row_rect.right - 126, row_rect.y, 126, row_rect.h),
            rivals_button,
            name="Rivals",
            radius=9,
        )
        ruleset_buttons = [
            Button(
                app.catalog.get_menu_label(name),
                partial(self._open_setup, name),
                tooltip=app.catalog.get_description(name),
            )
            for name in app.catalog.RULESET_NAMES
        ]
        last_row_buttons = [
            Button(
                "Open a campaign",
                lambda: app.open_dialog(CampaignListDialog(app, partial(open_campaign, app))),
            )
        ]
        if self._latest_campaign:
            last_row_buttons.append(tutorial_button)
        button_rows: list[Sequence[Button]] = [*batched(ruleset_buttons, 3, strict=False), last_row_buttons]
        for buttons in button_rows:
            rects = controls.split_rect(column.allocate_row(44, 8), len(buttons))
            for rect, button in zip(rects, buttons, strict=True):
                controls.paint_button(ui, rect, button, theme.TextStyle(16), radius=9)
        column.add_buttons(
            [Button("Map workshop", self._open_map_editor), Button("Ship library", self._open_ship_library)],
            36,
        )
        column.add_buttons(
            [
                Button("Settings", lambda: app.open_dialog(SettingsDialog(app))),
                Button("Quit", app.request_quit),
            ],
            36,
        )


def _paint_logo(ui: Canvas, x: int, y: int) -> None:
    """Paint three hexagons around (`x`, `y`), each with an empire's emblem."""
    for seat in range(3):
        center = pygame.Vector2(x, y + 8) + pygame.Vector2(0, -31).rotate(120 * seat)
        corners = [
            (center + pygame.Vector2(0, 28).rotate(60 * corner_index)) * ui.scale for corner_index in range(7)
        ]
        pygame.draw.polygon(
            ui.surface, theme.blend_colors(theme.BACKGROUND, theme.EMPIRE_COLORS[seat], 0.2), corners
        )
        for corner_index in range(6):
            pygame.draw.aaline(
                ui.surface,
                theme.EMPIRE_COLORS[seat],
                corners[corner_index],
                corners[corner_index + 1],
                ui.to_pixels(2),
            )
        ui.draw_emblem(seat, center.x, center.y, 18)
