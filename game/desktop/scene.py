"""The base class of everything that fills the window, such as a menu, the curtain or a map."""

from abc import ABC, abstractmethod
from pathlib import Path

import pygame

from game.desktop.widgets.canvas import Canvas


class Scene(ABC):
    """A full-window screen. `App` shows one at a time, under any dialogs."""

    @abstractmethod
    def paint_frame(self, ui: Canvas) -> None:
        """Paint every pixel of the window."""

    def handle_event(self, event: pygame.Event) -> None:
        """Handle an `event` that no control consumed."""

    def handle_file_drop(self, path: Path) -> None:
        """Handle the file at `path` being dropped on the window."""

    def hide_secrets(self) -> None:
        """Hide the player's secret information immediately."""

    def get_unsaved_warning(self) -> str:
        """Return a description of what quitting now would lose, or ""."""
        return ""

    def release_resources(self) -> None:
        """Free cached surfaces when the scene is replaced, without waiting for garbage collection."""

    def run_background_step(self) -> bool:
        """Do one short step of background work. Return False if there is none."""
        return False

    def is_animating(self) -> bool:
        """Return whether the scene needs another animation frame."""
        return False

    def paint_animation(self, ui: Canvas) -> None:
        """Repaint at least the animated parts. `App` ignores controls registered during this call."""
        self.paint_frame(ui)

    def finish_animation(self, ui: Canvas) -> None:
        """Paint the remaining animation frames (at most 200), to produce a static image."""
        for _ in range(200):
            if not self.is_animating():
                return
            self.paint_animation(ui)
