"""The projector as a second window, or as the only one."""

from contextlib import suppress

import pygame

from game.desktop.app import App
from game.desktop.projector.display import ProjectorDisplay, compute_projector_scale
from game.desktop.scene import Scene
from game.desktop.widgets import popups, shapes, theme
from game.desktop.widgets.canvas import Canvas
from game.errors import UserError
from game.match.match import Match
from game.storage.history import Relation

_INITIAL_WINDOW_SIZE = 1024, 768
_POLL_SECONDS = 0.25
# A sync client may take this long to replace the file.
_LOST_FILE_SECONDS = 5


def create_projector_display(app: App, match: Match) -> ProjectorDisplay:
    """Return a display of `match` that uses the settings and clock of `app`."""
    return ProjectorDisplay(
        match, app.catalog.load_panel_factory(match.rules.key), app.profile.settings, app.clock
    )


class ProjectorWindow:
    """The second window.

    It is hidden instead of destroyed, because a destroyed window's remaining events would be attributed to
    the main window.
    """

    def __init__(self, app: App) -> None:
        self._app = app
        self.window = pygame.Window("Hexreach projector", _INITIAL_WINDOW_SIZE, hidden=True, resizable=True)
        self.window.set_icon(shapes.render_emblem(2, 64, theme.ACCENT))
        self.window.minimum_size = 320, 200
        self.projector_display: ProjectorDisplay | None = None
        self.is_open = self.is_blank = self.is_full_screen = False
        self.display_index, self._needs_repaint = 0, True
        self._last_position: tuple[int, int] | None = None

    def show_window(self, display_index: int) -> None:
        """Show the open campaign on the monitor `display_index`, at the last position there or centered."""
        self.set_full_screen(False)
        centered_position = (pygame.WINDOWPOS_CENTERED | display_index,) * 2
        self.window.position = (
            self._last_position
            if self._last_position and display_index == self.display_index
            else centered_position
        )
        self.display_index, self.is_open = display_index, True
        self.window.show()
        self.set_match(self._app.match)

    def hide_window(self) -> None:
        """Hide the window and release its display, remembering the position."""
        self.set_full_screen(False)
        self.is_open = self.is_blank = False
        self.set_match(None)
        self._last_position = self.window.position
        self.window.hide()

    def set_match(self, match: Match | None) -> None:
        """Display `match`, or only the game's title if it is None."""
        if self.projector_display:
            self.projector_display.release_resources()
        self.projector_display = (
            create_projector_display(self._app, match) if match and self.is_open else None
        )
        self._needs_repaint = True

    def set_full_screen(self, enabled: bool) -> None:
        """Switch between desktop full screen and windowed mode."""
        if enabled and not self.is_full_screen:
            self.window.set_fullscreen(desktop=True)
        elif self.is_full_screen and not enabled:
            self.window.set_windowed()
        self.is_full_screen, self._needs_repaint = enabled, True

    def set_blank(self, enabled: bool) -> None:
        """Show a black screen while `enabled`."""
        self.is_blank, self._needs_repaint = enabled, True

    def request_repaint(self) -> None:
        """Repaint at the next `process_frame`."""
        self._needs_repaint = True

    def handle_event(self, event: pygame.Event) -> None:
        """Handle an `event` of this window: closing, resizing, exposure, F9, F11 or Escape."""
        if event.type == pygame.WINDOWCLOSE:
            self.hide_window()
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_F11, pygame.K_ESCAPE):
            self.set_full_screen(event.key == pygame.K_F11 and not self.is_full_screen)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F9:
            self.set_blank(not self.is_blank)
        self._needs_repaint |= event.type in (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED)

    def process_frame(self) -> bool:
        """Repaint if necessary, and return whether a frame was painted."""
        if not self.is_open:
            return False
        has_changes = (
            self.projector_display and not self.is_blank and self.projector_display.poll_for_changes()
        )
        if not (self._needs_repaint or has_changes):
            return False
        surface = self.window.get_surface()
        self._needs_repaint = False
        ui = Canvas(surface, compute_projector_scale(surface.size))
        if self.projector_display and not self.is_blank:
            self.projector_display.paint_frame(ui)
        else:
            surface.fill((0, 0, 0))
            ui.draw_text(
                "" if self.is_blank else "Hexreach", *ui.rect.center, theme.HERO, theme.FAINT, "centre"
            )
        self.window.flip()
        return True


class StandaloneProjectorScene(Scene):
    """The projector in the main window. It polls a campaign file that another process writes."""

    def __init__(self, app: App, match: Match) -> None:
        self._app, self._match = app, match
        self.projector_display = create_projector_display(app, match)
        self._is_blank = False
        self._last_poll_time = self._last_read_time = app.clock()
        self._is_file_lost = False

    def is_animating(self) -> bool:
        # While the file is locked, missing or truncated, the last frame stays on screen.
        with suppress(UserError):
            if self._app.clock() - self._last_poll_time >= _POLL_SECONDS:
                self._last_poll_time = self._app.clock()
                self._reload_if_changed()
            return not self._is_blank and self.projector_display.poll_for_changes()
        return False

    def _reload_if_changed(self) -> None:
        status = self._match.file.inspect_disk()
        if status.head:
            self._last_read_time = self._app.clock()
        is_file_lost = self._app.clock() - self._last_read_time > _LOST_FILE_SECONDS
        self._app.needs_repaint |= is_file_lost != self._is_file_lost
        self._is_file_lost = is_file_lost
        if status.relation is Relation.UNRELATED:
            self._match = Match.open(self._match.file.path, self._app.catalog.load_ruleset)
            self.projector_display.release_resources()
            self.projector_display = create_projector_display(self._app, self._match)
        elif status.head and status.relation is not Relation.SAME:
            self._match.reload_file()

    def paint_frame(self, ui: Canvas) -> None:
        if self._is_blank:
            ui.surface.fill((0, 0, 0))
        else:
            self.projector_display.paint_frame(Canvas(ui.surface, compute_projector_scale(ui.surface.size)))
            if self._is_file_lost:
                popups.paint_toast(
                    ui, f"{self._match.file.path.name} cannot be read. This is as it last was."
                )

    def handle_event(self, event: pygame.Event) -> None:
        if event.type != pygame.KEYDOWN:
            return
        self._app.needs_repaint = True
        settings = self._app.profile.settings
        if event.key == pygame.K_F9:
            self._is_blank = not self._is_blank
        elif event.key == pygame.K_c:
            settings.high_contrast = not settings.high_contrast
        elif event.key == pygame.K_r:
            self.projector_display.play_recap(0 if self.projector_display.is_playing_recap else 3)
