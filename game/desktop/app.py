"""The main window and its event loop, which repaints only after a change and otherwise sleeps."""

import gc
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

import pygame

from game.desktop.scene import Scene
from game.desktop.widgets import popups, shapes, theme
from game.desktop.widgets.canvas import Action, Canvas
from game.desktop.widgets.clicks import DoubleClickFilter
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.desktop.widgets.input import InputDispatcher
from game.desktop.widgets.keyboard import COMMAND_KEYDOWN, KeyNormalizer, is_command
from game.errors import SaveError, UserError
from game.storage.profile import Profile
lazy from game.desktop.game_screen.file_monitor import FileMonitor
lazy from game.desktop.game_screen.panels import PanelFactory
lazy from game.desktop.projector.window import ProjectorWindow
lazy from game.desktop.scenes.menu import MainMenu
lazy from game.desktop.scenes.recovery_dialogs import offer_save_as
lazy from game.engine.ruleset import Ruleset
lazy from game.match.match import Match

MIN_LAYOUT_SIZE = 1280, 720
_TOAST_SECONDS = 4
_UNSAVED_DIALOG_TITLE = "There is unsaved work"
BACKGROUND_WORK_SECONDS = 1 / 120
_POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_PRESS_EVENTS = (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN, COMMAND_KEYDOWN)


class Catalog(Protocol):
    """The ruleset registry, as implemented by the module `game.catalog`."""

    @property
    def RULESET_NAMES(self) -> tuple[str, ...]:
        """The keys of all rulesets, with the main game first."""

    def load_ruleset(self, name: str) -> Ruleset[Any, Any]:
        """Import and return the ruleset `name`."""

    def load_panel_factory(self, name: str) -> PanelFactory:
        """Import and return the function that creates the panels of the ruleset `name`."""

    def get_menu_label(self, name: str) -> str:
        """Return the main menu label of the ruleset `name`."""

    def get_description(self, name: str) -> str:
        """Return the short description of the ruleset `name`."""

    def load_setup_factory(self, name: str) -> SetupFactory:
        """Import and return the function that creates the setup scene of the ruleset `name`."""

    def load_solo_factory(self, factory_name: str) -> Callable[[Profile], Match]:
        """Import and return the function `factory_name`, which creates a solo match."""


type SetupFactory = Callable[[App, Ruleset[Any, Any]], Scene]


def compute_layout_scale(window_size: tuple[int, int], scale_percent: int) -> float:
    """Return the pixels per layout unit for `window_size` and the user's `scale_percent`.

    A larger window gets both more layout space and larger text. The scale is capped so that `MIN_LAYOUT_SIZE`
    fits, but is at least 0.4.
    """
    max_scale = min(window_size[0] / MIN_LAYOUT_SIZE[0], window_size[1] / MIN_LAYOUT_SIZE[1])
    return max(0.4, min(max_scale, max(1, window_size[1] / 900) * scale_percent / 100))


class App:
    """The main window: it owns the scene, the dialog stack, input dispatch and the open campaign."""

    def __init__(
        self,
        catalog: Catalog,
        profile: Profile,
        size: tuple[int, int],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.catalog, self.profile, self.clock = catalog, profile, clock
        pygame.display.set_caption("Hexreach")
        pygame.display.set_icon(shapes.render_emblem(2, 64, theme.ACCENT))
        self._windowed_size = size
        self.is_running = True
        self.scene: Scene | None = None
        self.cached_scenes: dict[str, Scene] = {}
        self._is_projector_next = False
        self.monitor: FileMonitor | None = None
        # The error message of the last backup; empty if it succeeded.
        self.backup_error = ""
        self._is_backup_error_pending = False
        self._is_garbage_collected = True
        self.projector: ProjectorWindow | None = None
        self.dialogs: list[Dialog] = []
        self.needs_repaint = True
        self._dimmed_background: pygame.Surface | None = None
        # The text of the toast, and its expiry time.
        self._toast = "", 0.0
        self._last_paint_time = clock()
        self.ui = Canvas(self._open_window(), 1)
        self.input = InputDispatcher(self.ui, self.show_toast)
        self._key_normalizer, self._double_click_filter = KeyNormalizer(), DoubleClickFilter()
        self.rebuild_canvas()

    def _open_window(self) -> pygame.Surface:
        if self.profile.settings.full_screen:
            # Any size but (0, 0) changes the video mode of a display whose desktop size differs.
            return pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
        return pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)

    def rebuild_canvas(self) -> None:
        """Recreate the canvas after a change of window size or interface scale."""
        surface = pygame.display.get_surface()
        pointer_position = self.ui.pointer_position
        assert surface
        self.input.reset_state()
        scale = compute_layout_scale(surface.size, self.profile.settings.scale_per_cent)
        self.ui = self.input.ui = Canvas(surface, scale)
        self.ui.pointer_position = pointer_position
        self._dimmed_background, self.needs_repaint = None, True

    def set_full_screen(self, enabled: bool) -> None:
        """Switch between full screen and windowed mode, and save the setting."""
        if not self.profile.settings.full_screen:
            self._windowed_size = self.ui.surface.size
        self.profile.settings.full_screen = enabled
        self.profile.save_settings()
        self._open_window()
        self.rebuild_canvas()

    def show_scene(self, scene: Scene) -> None:
        """Replace the current scene, discarding its dialogs, toast, focus and line editor."""
        if self.scene:
            self.scene.release_resources()
        self.scene = scene
        self.dialogs = []
        self._toast = "", 0
        self._invalidate_layers()

    def open_dialog(self, dialog: Dialog) -> None:
        """Push `dialog` onto the dialog stack and focus its initial field."""
        self.dialogs.append(dialog)
        self._invalidate_layers()
        if dialog.initial_focus:
            self.input.set_focus((dialog.initial_focus, 0))
        else:
            self.input.request_text_focus()

    def _invalidate_layers(self) -> None:
        self.input.reset_state()
        self._dimmed_background, self.needs_repaint = None, True

    @property
    def match(self) -> Match | None:
        """The open campaign's match, or None."""
        return self.monitor.match if self.monitor else None

    def set_monitor(self, monitor: FileMonitor | None, save_backup: bool = True) -> None:
        """Make `monitor`'s campaign the open one. With `save_backup`, back up the previous one first."""
        if save_backup:
            self.save_backup()
        self.monitor = monitor
        if self.projector:
            self.projector.set_match(self.match)
        # The map lives as long as the campaign, and garbage collections that traverse it drop frames.
        gc.freeze()
        self._is_garbage_collected = False

    def run_idle_tasks(self) -> None:
        """Back up the open campaign, and run any garbage collection that `set_monitor` deferred."""
        self.save_backup()
        if not self._is_garbage_collected:
            # `set_monitor` also froze the objects of the previous campaign or setup scene.
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._is_garbage_collected = True

    def save_backup(self) -> None:
        """Back up the open campaign, if there is one."""
        if self.monitor:
            self.monitor.save_backup()

    def report_backup_result(self, error_message: str) -> None:
        """Record a backup's `error_message` ("" on success). The first failure in a row opens a dialog."""
        self._is_backup_error_pending |= bool(error_message) and not self.backup_error
        self.backup_error = error_message

    def _poll_campaign(self, had_input: bool) -> None:
        if self.monitor:
            if had_input:
                self.monitor.save_drafts()
            self.monitor.poll_file()
        if self._is_backup_error_pending and self.backup_error and not self.dialogs:
            self._is_backup_error_pending = False
            text = (
                f"{self.backup_error}\nOrders are still saved in the campaign's own file. "
                "Until this is put right, copy that file now and then."
            )
            self.open_dialog(MessageDialog("No backups are being made", text))

    def show_toast(self, text: str) -> None:
        """Show `text` for `_TOAST_SECONDS`. An empty `text` hides the toast."""
        self._toast = text, self.clock() + _TOAST_SECONDS
        self.needs_repaint = True

    def request_quit(self) -> None:
        """Stop the event loop, asking for confirmation first if there is unsaved work."""
        warnings = [scene.get_unsaved_warning() for scene in self.cached_scenes.values()]
        if self.monitor:
            warnings.insert(0, self.monitor.get_unsaved_warning())
        self.confirm_if_unsaved(
            " ".join(filter(None, warnings)), "Quit", lambda: setattr(self, "is_running", False)
        )

    def confirm_if_unsaved(self, warning: str, verb: str, action: Action) -> None:
        """Call `action`; if `warning` is not empty, first confirm with "`verb` without saving"."""
        if not warning:
            action()
        elif not any(dialog.title == _UNSAVED_DIALOG_TITLE for dialog in self.dialogs):
            self.open_dialog(
                MessageDialog(
                    _UNSAVED_DIALOG_TITLE, warning, Button(f"{verb} without saving", action, kind="danger")
                )
            )

    @contextmanager
    def report_errors(self) -> Iterator[None]:
        """Catch any exception in the block and show it in a dialog. Log unexpected ones."""
        try:
            yield
        except SaveError as error:
            if self.monitor:
                self.monitor.handle_save_error(error)
            else:
                offer_save_as(self, error)
        except UserError as error:
            self.open_dialog(MessageDialog("That could not be done", str(error)))
        except Exception:
            with suppress(OSError):
                self.profile.directory.mkdir(parents=True, exist_ok=True)
                with self.profile.log_file.open("a", encoding="utf-8") as log_file:
                    log_file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{traceback.format_exc()}\n")
            text = (
                "Your campaign is safe: all that was shown as done is "
                f"saved.\nThe details are in {self.profile.log_file}."
            )
            self.open_dialog(MessageDialog("Something went wrong", text))

    def run_event_loop(self) -> None:
        """Process frames and background work until the user quits, then back up the campaign."""
        last_event_time = self.clock()
        while self.is_running:
            frame_start_time = self.clock()
            events = pygame.event.get()
            if events:
                last_event_time = frame_start_time
            has_painted = self.process_frame(events)
            # Sleep instead of using SDL's event wait, which wakes 1,000 times a second and drains batteries.
            if has_painted:
                frame_seconds = 1 / 120
            elif frame_start_time - last_event_time < 2:
                frame_seconds = 1 / 250
            else:
                frame_seconds = 1 / 30
            if not self.run_background_work(frame_start_time + BACKGROUND_WORK_SECONDS):
                # Idle tasks wait for one second without events, so that they delay no click.
                is_backup_due = self.monitor and frame_start_time > self.monitor.backup_due_at
                is_idle = frame_start_time > last_event_time + 1 and not has_painted
                if (is_backup_due or not self._is_garbage_collected) and is_idle:
                    self.run_idle_tasks()
                time.sleep(max(0, frame_seconds - (self.clock() - frame_start_time)))
        self.save_backup()

    def run_background_work(self, deadline: float) -> bool:
        """Run the scene's background steps until the time `deadline`. Return True if work remains."""
        with self.report_errors():
            while self.scene and not self.dialogs and self.scene.run_background_step():
                if self.clock() >= deadline:
                    return True
        return False

    def process_frame(self, events: list[pygame.Event]) -> bool:
        """Handle `events` and repaint if necessary. Return True if either window was painted."""
        has_painted = False
        for event in filter(None, map(self._key_normalizer.normalize_event, events)):
            # pygame puts both windows' events in one queue, and positions do not identify the window.
            if self.projector and getattr(event, "window", None) is self.projector.window:
                self.projector.handle_event(event)
                continue
            if self.needs_repaint and event.type != pygame.MOUSEMOTION:
                has_painted = self._paint_frame()  # updates the hit regions before dispatch
            top_layer = self.dialogs[-1] if self.dialogs else self.scene or self
            if not self._double_click_filter.accept_event(event, top_layer, self.clock()):
                continue
            if self.dialogs and self.input.redirect_typing(event):
                has_painted = self._paint_frame()  # creates the line editor
            with self.report_errors():
                self._dispatch_event(event)
            self._remove_closed_dialogs()
        with self.report_errors():
            self._poll_campaign(had_input=any(event.type != pygame.MOUSEMOTION for event in events))
        self._remove_closed_dialogs()
        if self._toast[0] and self.clock() > self._toast[1]:
            self.show_toast("")
        # While both windows need painting they alternate, so that one frame never paints both.
        if self._is_projector_next:
            self._is_projector_next = False
            if self._update_projector() and not (self.needs_repaint or has_painted):
                return True
        if self.scene and not self.dialogs and self._is_scene_animating(self.scene):
            if self.needs_repaint or self._has_toast_or_tooltip():
                self.needs_repaint = True
            else:
                has_painted = self._paint_animation(self.scene)
        if self.needs_repaint:
            has_painted = self._paint_frame()
        elif self.input.editor and self.clock() - self._last_paint_time > 0.1:
            has_painted = self._paint_editor()
        if has_painted:
            pygame.display.flip()
            self._is_projector_next = True
        return has_painted or self._update_projector()

    def _remove_closed_dialogs(self) -> None:
        if any(dialog.is_closed for dialog in self.dialogs):
            if self.dialogs[-1].is_closed:
                self.input.reset_state()
            self.dialogs = [dialog for dialog in self.dialogs if not dialog.is_closed]
            self._dimmed_background, self.needs_repaint = None, True

    def _is_scene_animating(self, scene: Scene) -> bool:
        with self.report_errors():
            return scene.is_animating()
        return False

    def _update_projector(self) -> bool:
        if not self.projector:
            return False
        with self.report_errors():
            return self.projector.process_frame()
        self.projector.hide_window()  # otherwise the error would recur on every frame
        return False

    def _dispatch_event(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.request_quit()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F9 and self.projector:
            self.projector.set_blank(not self.projector.is_blank)
            self._dimmed_background, self.needs_repaint = None, True
        elif is_command(event, pygame.K_v) and self.dialogs and self.dialogs[-1].handles_paste:
            self.input.reset_state()
            self.needs_repaint = True
            self.dialogs[-1].handle_paste(pygame.scrap.get_text())
        elif event.type == pygame.WINDOWSIZECHANGED:
            self.rebuild_canvas()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
            self.set_full_screen(not self.profile.settings.full_screen)
        elif (
            event.type == pygame.KEYDOWN and event.key == pygame.K_h and self.scene and not self.input.editor
        ):
            self.scene.hide_secrets()
        elif event.type == pygame.DROPFILE and self.scene:
            self.needs_repaint = True
            top_layer = self.dialogs[-1] if self.dialogs else self.scene
            top_layer.handle_file_drop(Path(event.file))
        else:
            if event.type in _POINTER_EVENTS or event.type == pygame.WINDOWLEAVE:
                previous_region = self.input.hovered_region
                self.ui.pointer_position = getattr(event, "pos", (-1, -1))
                self.needs_repaint |= self.input.hovered_region is not previous_region
            if event.type in _PRESS_EVENTS:
                self.show_toast("")
            self.needs_repaint |= event.type == pygame.WINDOWEXPOSED
            if self.input.handle_event(event):
                self.needs_repaint = True
            elif self.scene and (not self.dialogs or event.type == pygame.KEYUP):
                self.scene.handle_event(event)

    def _has_toast_or_tooltip(self) -> bool:
        region = self.input.hovered_region
        return bool(self._toast[0] or (region and (region.tooltip or region.error_message)))

    def _paint_animation(self, scene: Scene) -> bool:
        """Repaint the animated parts of `scene`, keeping the controls of the last full frame."""
        ui = self.ui
        saved_controls = ui.hit_regions, ui.scroll_states, ui.shortcuts, ui.painted_texts
        ui.clear_controls()
        ui.painted_texts = []
        with self.report_errors():
            scene.paint_animation(ui)
        ui.hit_regions, ui.scroll_states, ui.shortcuts, ui.painted_texts = saved_controls
        return True

    def _paint_frame(self) -> bool:
        has_painted = False
        with self.report_errors():
            # Content is measured by painting it, so a change of height takes another pass.
            for _ in range(3):
                is_layout_stable = self._paint_layers()
                if not self.input.apply_text_focus() and is_layout_stable:
                    break
            has_painted = True
        if not has_painted:
            self._reset_to_main_menu()
            return self._paint_frame()
        self.input.update_editor()
        if self._toast[0]:
            popups.paint_toast(self.ui, self._toast[0])
        elif (region := self.input.hovered_region) and (tooltip := region.error_message or region.tooltip):
            popups.paint_tooltip(self.ui, region.rect, tooltip)
        self.needs_repaint = False
        return self._paint_editor()

    def _reset_to_main_menu(self) -> None:
        """Show the main menu under the error dialog, since a paint error would recur on every frame."""
        if (
            isinstance(self.scene, MainMenu)
            and len(self.dialogs) == 2
            and isinstance(self.dialogs[0], MessageDialog)
        ):
            raise UserError(f"Hexreach cannot draw its window. The details are in {self.profile.log_file}.")
        self.ui.surface.set_clip(None)
        self.scene, self.dialogs = MainMenu(self), self.dialogs[-1:]
        self.set_monitor(None)

    def _paint_layers(self) -> bool:
        """Paint the scene and the dialogs. Return False if the layout needs another pass."""
        ui = self.ui
        ui.clear_controls()
        ui.painted_texts = []
        if self._dimmed_background:
            ui.surface.blit(self._dimmed_background)
        elif self.scene:
            pointer_position = ui.pointer_position
            ui.accent = theme.ACCENT
            ui.pointer_position = (-1, -1) if self.dialogs else pointer_position
            self.scene.paint_frame(ui)
            if self.dialogs:
                self.scene.finish_animation(ui)
            for dialog in self.dialogs[:-1]:
                dialog.paint_dialog(ui)
            ui.pointer_position = pointer_position
            if self.dialogs:
                ui.surface.fill((100, 100, 112), special_flags=pygame.BLEND_RGB_MULT)
                self._dimmed_background = ui.surface.copy()
        is_height_stable = True
        if self.dialogs:
            ui.clear_controls()
            top_dialog = self.dialogs[-1]
            previous_height = top_dialog.scroll.content_height
            top_dialog.paint_dialog(ui)
            is_height_stable = previous_height == top_dialog.scroll.content_height
        return is_height_stable and all(
            scroll.offset <= max(0, scroll.content_height - scroll.viewport.h) for scroll in ui.scroll_states
        )

    def _paint_editor(self) -> bool:
        now = self.clock()
        if self.input.editor:
            self.input.editor.draw_widget(self.ui.surface, now - self._last_paint_time)
        self._last_paint_time = now
        return True
