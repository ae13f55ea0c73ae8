"""Discards the second half of a double click whose first half changed the scene or dialog."""

import math
import weakref

import pygame

# The default double-click interval is 0.5 s on Windows and macOS, and 0.4 s on GNOME and KDE.
DOUBLE_CLICK_SECONDS = 0.6
_DOUBLE_CLICK_PIXELS = 8


class DoubleClickFilter:
    """Tracks the time, position and target layer of the last left click."""

    def __init__(self) -> None:
        self._layer: weakref.ref[object] | None = None
        self._position = 0, 0
        self._release_time = -math.inf

    def accept_event(self, event: pygame.Event, layer: object, now: float) -> bool:
        """Return False for a press that repeats a click aimed at a scene or dialog other than `layer`."""
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._release_time = now
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            is_repeat = (
                now - self._release_time < DOUBLE_CLICK_SECONDS
                and math.dist(event.pos, self._position) <= _DOUBLE_CLICK_PIXELS
            )
            previous_layer, self._layer, self._position = self._layer, weakref.ref(layer), event.pos
            return not (is_repeat and previous_layer and previous_layer() is not layer)
        return True
