"""The projector's content. It reads only the match's public view and public events."""

from collections.abc import Callable
from typing import NamedTuple

import pygame
from pygame import Rect

from game.desktop.game_screen.panels import PanelFactory
from game.desktop.game_screen.spectator_map import SpectatorMap
from game.desktop.map_view.static_map_layer import HIGH_CONTRAST_OVERLAY
from game.desktop.map_view.view import MapView
from game.desktop.projector import info_panels
from game.desktop.widgets.canvas import Canvas
from game.engine.events import PUBLIC, Event
from game.engine.reports import Scoreboard
from game.maps.hexes import HexIndex
from game.match.match import Match
from game.storage.settings import Settings

_LAYOUT_SIZE = 1000, 620
_PING_SECONDS, _RECAP_SECONDS, _REVEAL_SECONDS = 4.0, 1.6, 0.8
_MAX_NEWS_EVENTS = 3


class _PanelContent(NamedTuple):
    turn_label: str
    phase: str
    names: list[str]
    pending_seats: frozenset[int]
    eliminated_seats: tuple[int, ...]
    scoreboard: Scoreboard
    news: list[Event]


def compute_projector_scale(size: tuple[int, int]) -> float:
    """Return the pixels per layout unit that fit `_LAYOUT_SIZE` in a window of `size` pixels."""
    return max(0.3, min(size[0] / _LAYOUT_SIZE[0], size[1] / _LAYOUT_SIZE[1]))


class ProjectorDisplay:
    """Paints the public map, scoreboard and news of `match`, independently of any window."""

    def __init__(
        self, match: Match, create_panels: PanelFactory, settings: Settings, clock: Callable[[], float]
    ) -> None:
        self.match, self._settings, self._clock = match, settings, clock
        self._shown_head, self._branches = match.file.head, match.file.head.branches
        self._spectator_map = SpectatorMap(match, create_panels, PUBLIC, match.file.head.step, clock)
        self._content = self._build_content()
        self.zoomed_hex: HexIndex | None = None
        self._ping: tuple[HexIndex, float] | None = None
        self._recap_steps: list[int] = []
        self.is_playing_recap = False
        self._next_step_time = self._reveal_start_time = -99.0
        self._needs_repaint = True

    @property
    def is_battle_map(self) -> bool:
        """Whether a battle map is shown instead of the star map."""
        return self._spectator_map.battle_map is not None

    def _build_content(self) -> _PanelContent:
        snapshot, panels = self._spectator_map.snapshot, self._spectator_map.panels
        status = snapshot.status
        phase = next((label for label, is_current in panels.list_phases() if is_current), "")
        seat_groups = *status.pending_seats, panels.get_acting_viewer(PUBLIC).seats
        pending_seats = frozenset(seat for seats in seat_groups for seat in seats)
        events = self.match.file.read_events(PUBLIC, 4 * _MAX_NEWS_EVENTS, last_step=snapshot.step)
        recent_news = [event for event in events if event.news and event.turn >= status.turn - 1]
        news = recent_news[-_MAX_NEWS_EVENTS:]
        scoreboard = self.match.rules.build_scoreboard(snapshot.view)
        return _PanelContent(
            panels.get_turn_label(),
            phase,
            snapshot.names,
            pending_seats,
            status.eliminated_seats,
            scoreboard,
            news,
        )

    def _show_step(self, step: int) -> None:
        """Show `step`. Repaint only if public data changed: even a flicker would reveal a secret order."""
        self._spectator_map.show_step(step, self._settings.animations)
        previous_content, self._content = self._content, self._build_content()
        self._needs_repaint |= previous_content != self._content
        previous_labels, labels = (
            [item.seat_labels for item in content.scoreboard.pending_items if item.seat_labels]
            for content in (previous_content, self._content)
        )
        if previous_labels and labels and previous_labels != labels and self._settings.animations:
            self._reveal_start_time = self._clock()

    def play_recap(self, turn_count: int) -> None:
        """Replay the last `turn_count` turns phase by phase. 0 stops the recap."""
        first_turn = self.match.status.turn - turn_count
        self._recap_steps = []
        for step in reversed(self.match.file.list_phase_steps() if turn_count else ()):
            if self.match.get_snapshot(PUBLIC, step).status.turn < first_turn:
                break
            self._recap_steps.append(step)
        self.is_playing_recap = True
        self._next_step_time = 0
        self._needs_repaint = True

    def ping_hex(self, hex_index: HexIndex) -> None:
        """Bring `hex_index` into view, and mark it with expanding rings for `_PING_SECONDS`."""
        self._ping = hex_index, self._clock()
        self._spectator_map.map.focus_hex(hex_index)

    def zoom_to_hex(self, hex_index: HexIndex | None) -> None:
        """Zoom in on `hex_index`, or show the whole map if it is None."""
        self.zoomed_hex, self._needs_repaint = hex_index, True
        if hex_index is None:
            self._spectator_map.map.fit_to_view()
        else:
            self._spectator_map.map.zoom_to_hex(hex_index)

    def request_repaint(self) -> None:
        """Make `poll_for_changes` return True until the next frame is painted."""
        self._needs_repaint = True

    def release_resources(self) -> None:
        """Free the map's cached surfaces."""
        self._spectator_map.map.clear_caches()

    def poll_for_changes(self) -> bool:
        """Advance to the latest step of the match, or the next of a recap. Return True if a frame is due."""
        now, head = self._clock(), self.match.file.head
        if head.branches != self._branches:  # a rewind has invalidated the recap's steps
            self._recap_steps, self._branches = [], head.branches
        if self.is_playing_recap and now >= self._next_step_time:
            self.is_playing_recap = bool(self._recap_steps)
            self._next_step_time = now + _RECAP_SECONDS
            self._needs_repaint = True
            self._shown_head = head
            self._show_step(self._recap_steps.pop() if self._recap_steps else head.step)
        elif head != self._shown_head and not self.is_playing_recap:
            self._shown_head = head
            self._show_step(head.step)
        return (
            self._needs_repaint
            or bool(self._ping)
            or self._reveal_start_time > 0
            or self._spectator_map.map.is_animating()
        )

    def paint_frame(self, ui: Canvas) -> None:
        """Paint the map, the side panel and the news footer."""
        content, is_high_contrast = self._content, self._settings.high_contrast
        palette = info_panels.HIGH_CONTRAST_PALETTE if is_high_contrast else info_panels.DEFAULT_PALETTE
        overlays = self._spectator_map.host.overlays - {HIGH_CONTRAST_OVERLAY}
        if is_high_contrast:
            overlays |= {HIGH_CONTRAST_OVERLAY}
        self._spectator_map.set_overlays(overlays)
        side_rect = Rect(
            ui.rect.w - info_panels.SIDE_PANEL_WIDTH, 0, info_panels.SIDE_PANEL_WIDTH + 1, ui.rect.h + 1
        )
        footer_rect = Rect(
            0, ui.rect.h - info_panels.FOOTER_HEIGHT, side_rect.x, info_panels.FOOTER_HEIGHT + 1
        )
        self._paint_map(ui, ui.to_pixel_rect(Rect(0, 0, side_rect.x, footer_rect.y)))
        reveal_fraction = min(1, (self._clock() - self._reveal_start_time) / _REVEAL_SECONDS)
        if reveal_fraction >= 1:
            self._reveal_start_time = -99
        top = info_panels.paint_heading(
            ui, palette, side_rect, content.turn_label, content.phase, self.is_playing_recap
        )
        top = info_panels.paint_scores(
            ui,
            palette,
            side_rect,
            top,
            content.names,
            content.scoreboard,
            () if self.is_playing_recap else content.pending_seats,
            content.eliminated_seats,
        )
        items_rect = side_rect.move_to(y=top, h=side_rect.h - top)
        info_panels.paint_pending_items(
            ui, palette, items_rect, content.names, content.scoreboard.pending_items, reveal_fraction
        )
        info_panels.paint_news(ui, palette, footer_rect, content.news)
        self._needs_repaint = False

    def _paint_map(self, ui: Canvas, pixel_rect: Rect) -> None:
        """Paint the map and any ping in `pixel_rect`, scaling the text with the size of the hexes."""
        map_view = self._spectator_map.map
        hex_height = 35 * ui.scale
        if isinstance(map_view, MapView):
            map_view.has_minimap = False
            _, _, width, height = map_view.grid.bounds
            hex_height = map_view.grid.hex_size[1] * min(pixel_rect.w / width, pixel_rect.h / height)
        scale = (
            ui.scale * 1.5
            if self.zoomed_hex is not None
            else max(ui.scale * 0.85, min(ui.scale * 1.5, hex_height / 35))
        )
        map_canvas = Canvas(ui.surface.subsurface(pixel_rect.clip(ui.surface.get_rect())), scale)
        map_view.paint_map(map_canvas, map_canvas.rect.inflate(2, 2).move_to(topleft=(0, 0)))
        if not self._ping:
            return
        hex_index, ping_start_time = self._ping
        if (elapsed_seconds := self._clock() - ping_start_time) > _PING_SECONDS:
            self._ping = None
            return
        for ring_index in range(3):
            radius = ((elapsed_seconds + ring_index / 3) % 1 * 54 + 12) * ui.scale
            center = map_view.get_screen_position(hex_index)
            pygame.draw.circle(map_canvas.surface, (255, 255, 255), center, radius, ui.to_pixels(3))
