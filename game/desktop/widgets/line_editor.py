"""Single-line text editing, using pygame-gui's widget drawn over the focused text field."""

import pygame
import pygame_gui
from pygame_gui.elements import UITextEntryLine

from game.desktop.widgets import text_rendering, theme


class LineEditor:
    """Edits `value`, which starts fully selected. Sizes and positions are in pixels."""

    def __init__(
        self,
        window_size: tuple[int, int],
        pixel_rect: pygame.Rect,
        value: str,
        font_size: int,
        max_length: int,
    ) -> None:
        self.pixel_rect = pixel_rect
        self._window_size, self._font_size, self._max_length = window_size, font_size, max_length
        self._build_widget(value)
        self._widget.select_range = [0, len(value)]

    def _build_widget(self, value: str) -> None:
        self._font_face = self._select_font_face(value)
        background_color = pygame.Color(theme.FIELD_BACKGROUND).hex
        text_color = pygame.Color(theme.TEXT).hex
        selection_color = pygame.Color(theme.blend_colors(theme.FIELD_BACKGROUND, theme.ACCENT, 0.4)).hex
        widget_theme = {
            "colours": {
                **dict.fromkeys(("normal_text", "selected_text", "text_cursor"), text_color),
                "dark_bg": background_color,
                "selected_bg": selection_color,
            },
            "font": {
                "name": f"entry{self._font_face}",
                "size": str(self._font_size),
                "regular_path": str(text_rendering.get_font_path(self._font_face, False)),
            },
            "misc": {"border_width": "0", "shadow_width": "0", "padding": "2,0"},
        }
        self._manager = pygame_gui.UIManager(self._window_size, {"text_entry_line": widget_theme}, False)
        self._widget = UITextEntryLine(self.pixel_rect, self._manager, initial_text=value)
        self._widget.set_text_length_limit(self._max_length)
        self._manager.set_focus_set(self._widget)
        self._widget.edit_position = len(value)
        self._widget.cursor_has_moved_recently = True

    @staticmethod
    def _select_font_face(value: str) -> str:
        # The widget uses one font face for the whole line. The East Asian faces include Latin letters.
        return max((face for face, _ in text_rendering.split_script_runs(value)), default="")

    @property
    def value(self) -> str:
        """The current text."""
        return self._widget.get_text()

    @property
    def cursor(self) -> int:
        """The cursor's character index. Setting it clears the selection."""
        return self._widget.edit_position

    @cursor.setter
    def cursor(self, position: int) -> None:
        self._widget.select_range, self._widget.edit_position = [0, 0], position

    def handle_event(self, event: pygame.Event) -> None:
        """Pass `event` to the widget, and rebuild it if the text now needs another font face."""
        self._manager.process_events(event)
        if self._select_font_face(self.value) != self._font_face:
            cursor = self.cursor
            self._build_widget(self.value)
            self.cursor = cursor

    def draw_widget(self, surface: pygame.Surface, elapsed_seconds: float) -> None:
        """Advance the widget's timers by `elapsed_seconds`, and draw it on `surface`."""
        self._manager.update(elapsed_seconds)
        self._manager.draw_ui(surface)

    def close(self) -> None:
        """Release the keyboard focus."""
        self._manager.set_focus_set(None)
        pygame.key.set_repeat()  # disables key repeat, or a held Enter would end several phases
