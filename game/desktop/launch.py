"""Entry points that initialize pygame, to run the window or to render a screenshot."""

import io
import os
from contextlib import closing
from pathlib import Path

import pygame

from game.errors import CorruptFileError, UserError, require
lazy from game.desktop.app import MIN_LAYOUT_SIZE, App, Catalog
lazy from game.desktop.game_screen.session import Session
lazy from game.desktop.projector.window import StandaloneProjectorScene
lazy from game.desktop.scenes.menu import MainMenu, open_campaign, start_session
lazy from game.desktop.scenes.recovery_dialogs import offer_other_history
lazy from game.engine.events import PUBLIC
lazy from game.match.match import Match
lazy from game.match.seats import parse_viewer
lazy from game.storage.profile import Profile
lazy from game.storage.settings import Settings

# A step count instead of a duration, so that screenshots are deterministic.
_SCREENSHOT_BACKGROUND_STEPS = 2000


def initialize_pygame() -> None:
    """Initialize pygame's display and font modules. Raise `UserError` if that is impossible."""
    require(
        getattr(pygame, "IS_CE", False),
        "The 'pygame' package is installed over 'pygame-ce', which Hexreach needs. To mend it, run: "
        "pip uninstall -y pygame pygame-ce && pip install pygame-ce",
    )
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    # With a projector open, a change of window focus must not consume a click or minimize a window.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "0")
    # Not pygame.init(), which would open the sound device too.
    try:
        pygame.display.init()
    except pygame.error as error:
        raise UserError(f"Hexreach could not open a window: {error}.") from error
    pygame.font.init()


def run_app(catalog: Catalog, path: Path | None, projector: bool = False) -> None:
    """Open the campaign at `path`, or the main menu, and run until the user quits.

    With `projector`, the window shows only the campaign's public view.
    """
    initialize_pygame()
    match = None
    if path:
        try:
            match = Match.open(path, catalog.load_ruleset)
        except CorruptFileError:
            # If a backup exists, `open_campaign` offers it below.
            if projector or not Profile().backups.list_by_path(path):
                raise
    require(
        pygame.display.get_driver() != "offscreen" or "SDL_VIDEODRIVER" in os.environ,
        "Hexreach could not open a window: there is no display.",
    )
    desktop_width, desktop_height = pygame.display.get_desktop_sizes()[0]
    profile = Profile()
    preferred_width, preferred_height = profile.settings.window or (
        desktop_width * 5 // 6,
        desktop_height * 5 // 6,
    )
    window_size = (
        min(desktop_width, max(MIN_LAYOUT_SIZE[0], preferred_width)),
        min(desktop_height, max(MIN_LAYOUT_SIZE[1], preferred_height)),
    )
    app = App(catalog, profile, window_size)
    if match and projector:
        app.show_scene(StandaloneProjectorScene(app, match))
    elif match:
        start_session(app, match)
        offer_other_history(app)
    else:
        app.show_scene(MainMenu(app))
        if path:
            open_campaign(app, path)
    app.run_event_loop()
    if not (projector or profile.settings.full_screen):
        profile.settings.window = app.ui.surface.size
        profile.save_settings()


def render_screenshot(catalog: Catalog, path: Path, viewer_name: str, size: tuple[int, int]) -> bytes:
    """Return a PNG of `size` pixels that shows the campaign at `path` as `viewer_name` sees it."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    initialize_pygame()
    profile = Profile()
    profile.settings = Settings(animations=False)
    with closing(Match.open(path, catalog.load_ruleset)) as match:
        app = App(catalog, profile, size)
        viewer = parse_viewer(match.names, viewer_name)
        scene = (
            StandaloneProjectorScene(app, match)
            if viewer == PUBLIC
            else Session(app, match).create_screen(viewer)
        )
        for _ in range(_SCREENSHOT_BACKGROUND_STEPS):
            scene.run_background_step()
        scene.paint_frame(app.ui)
        scene.finish_animation(app.ui)
    png_buffer = io.BytesIO()
    pygame.image.save(app.ui.surface, png_buffer, "screenshot.png")
    return png_buffer.getvalue()
