"""Replays the match phase by phase, in any view that the viewer may see. The referee rewinds here."""

from functools import partial

import pygame
from pygame import Rect

from game.desktop.game_screen import bars, log
from game.desktop.game_screen.hover import paint_hover_card
from game.desktop.game_screen.spectator_map import SpectatorMap
from game.desktop.scene import Scene
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Action, Canvas, ScrollState
from game.desktop.widgets.column import Column, open_scroll_area
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.engine.events import PUBLIC, REFEREE, Event, Viewer
from game.maps.hexes import HexIndex
from game.text import format_count, format_list
lazy from game.desktop.game_screen.session import Session

_PLAYBACK_STEP_SECONDS = 1.2
_TIMELINE_HEIGHT = 58
_MAX_EVENTS = 200


class ReplayScene(Scene):
    """A read-only map with a timeline of phases, starting at the latest. Closing calls `on_leave`."""

    def __init__(self, session: Session, viewer: Viewer, on_leave: Action) -> None:
        self._session, self._app, self._match = session, session.app, session.match
        self._on_leave = on_leave
        self._is_referee = viewer.referee
        self._steps = self._match.list_replay_steps(viewer)
        seat_viewers = [Viewer((seat,)) for seat in range(len(self._match.names))]
        allowed_viewers = (
            [REFEREE, *seat_viewers] if viewer.referee or self._match.status.is_over else [viewer]
        )
        self._viewers = (
            list(dict.fromkeys([*allowed_viewers, PUBLIC])) if self._match.rules.has_secrets else [PUBLIC]
        )
        self._step_index = len(self._steps) - 1
        self._active_tab = "What led here"
        self._scroll = ScrollState()
        self._next_step_time: float | None = None
        self._hovered_hex: HexIndex | None = None
        self._events: list[Event] = []
        self.spectator_map = self._create_spectator_map(viewer if viewer in self._viewers else PUBLIC)
        self._show_step(self._step_index)

    def _create_spectator_map(self, viewer: Viewer) -> SpectatorMap:
        return SpectatorMap(
            self._match, self._session.create_panels, viewer, self._steps[self._step_index], self._app.clock
        )

    def _set_viewer(self, viewer: Viewer) -> None:
        self.release_resources()
        self.spectator_map = self._create_spectator_map(viewer)
        self._show_step(self._step_index)

    def _show_step(self, step_index: int) -> None:
        step_index = max(0, min(len(self._steps) - 1, step_index))
        self._app.needs_repaint = True
        animate = step_index == self._step_index + 1 and self._app.profile.settings.animations
        self.spectator_map.show_step(self._steps[step_index], animate)
        self._step_index = step_index
        self._scroll = ScrollState()
        first_step = self._steps[step_index - 1] + 1 if step_index else 0
        self._events = self._match.file.read_events(
            self.spectator_map.host.viewer, _MAX_EVENTS, first_step, last_step=self._steps[step_index]
        )

    def _pause_at_step(self, step_index: int) -> None:
        self._next_step_time = None
        if step_index != self._step_index:
            self._show_step(step_index)

    def _toggle_playback(self) -> None:
        if self._next_step_time is None and self._step_index == len(self._steps) - 1:
            self._show_step(0)
        self._next_step_time = (
            self._app.clock() + _PLAYBACK_STEP_SECONDS / 2 if self._next_step_time is None else None
        )

    def _confirm_rewind(self) -> None:
        metadata = self._match.file.metadata
        target_stage = metadata.format_stage(*self.spectator_map.snapshot.status.stage)
        current_stage = metadata.format_stage(*self._match.status.stage)
        text = (
            f"The game goes back to the start of {target_stage}, as it is shown here. "
            f"That undoes {format_count(len(self._steps) - 1 - self._step_index, 'phase')}, "
            f"up to {current_stage}.\n"
            "House rules go back too. Everyone is told. What is undone is kept, "
            "and can be restored from the console. "
            "The same orders will give the same dice, unless the table rolls its own."
        )
        self._app.open_dialog(
            MessageDialog("Rewind to here?", text, Button("Rewind", self._rewind_match, kind="danger"))
        )

    def _rewind_match(self) -> None:
        self._match.rewind_to_step(self._steps[self._step_index])
        self._session.show_console_tab()

    def hide_secrets(self) -> None:
        self._session.hide_secrets()

    def release_resources(self) -> None:
        self.spectator_map.map.clear_caches()

    def is_animating(self) -> bool:
        """Advance the playback if its next step is due, and return whether the map is animating."""
        if self._next_step_time is not None and self._app.clock() >= self._next_step_time:
            self._show_step(self._step_index + 1)
            self._next_step_time = (
                self._app.clock() + _PLAYBACK_STEP_SECONDS
                if self._step_index < len(self._steps) - 1
                else None
            )
        return self.spectator_map.map.is_animating()

    def handle_event(self, event: pygame.Event) -> None:
        pointer_position = self._app.ui.pointer_position
        previous_hex = self._hovered_hex
        self.spectator_map.map.handle_event(event, pointer_position)
        if event.type in (pygame.MOUSEMOTION, pygame.WINDOWLEAVE):
            self._hovered_hex = (
                None
                if self._app.input.hovered_region
                else self.spectator_map.map.find_pointer_target(pointer_position)[0]
            )
        self._app.needs_repaint |= previous_hex != self._hovered_hex

    def paint_animation(self, ui: Canvas) -> None:
        bounds = Rect(
            0,
            bars.TOP_BAR_HEIGHT,
            ui.rect.w - bars.SIDE_PANEL_WIDTH,
            ui.rect.h - bars.TOP_BAR_HEIGHT - _TIMELINE_HEIGHT,
        )
        self.spectator_map.map.paint_map(ui, bounds)
        if self._hovered_hex is not None and (
            card := self.spectator_map.panels.build_hover_card(self._hovered_hex, False)
        ):
            paint_hover_card(ui, bounds, self.spectator_map.map, self._hovered_hex, card)

    def paint_frame(self, ui: Canvas) -> None:
        panels, viewer = self.spectator_map.panels, self.spectator_map.host.viewer
        ui.accent = theme.get_accent_color(viewer.seat)
        self.paint_animation(ui)
        bars.paint_top_bar(
            ui,
            self._match,
            viewer,
            panels.get_turn_label(),
            panels.list_phases(),
            panels.get_status_values(),
            [Button("Close", self._on_leave)],
        )
        self._paint_timeline(
            ui, Rect(0, ui.rect.h - _TIMELINE_HEIGHT, ui.rect.w - bars.SIDE_PANEL_WIDTH, _TIMELINE_HEIGHT + 1)
        )
        if self._is_referee:
            is_latest_step = self._step_index == len(self._steps) - 1
            error_message = "Pick an earlier phase on the timeline." if is_latest_step else ""
            primary_button = Button("Rewind to here…", self._confirm_rewind, error_message)
        else:
            primary_button = Button("Back to the game", self._on_leave)
            ui.add_shortcut(pygame.K_RETURN, self._on_leave)
        tabs = ["What led here"]
        if len(self._viewers) > 1:
            tabs.append("Whose view")
        bounds = bars.paint_side_panel(
            ui,
            tabs,
            self._active_tab,
            partial(setattr, self, "_active_tab"),
            [],
            primary_button,
            self._app.open_dialog,
        )
        with open_scroll_area(ui, bounds, self._scroll) as column:
            if self._active_tab == tabs[0]:
                log.paint_log(
                    column, self._events, self._match.rules.turn_name, self.spectator_map.map.focus_hex, None
                )
            else:
                self._paint_viewers(column)
        ui.add_shortcut(pygame.K_ESCAPE, self._on_leave)
        ui.add_shortcut(pygame.K_f, self.spectator_map.map.fit_to_view)

    def _paint_viewers(self, column: Column) -> None:
        for viewer in self._viewers:
            name = format_list(self._match.names[seat] for seat in viewer.seats) or (
                "Everything" if viewer.referee else "Public"
            )
            is_selected = viewer == self.spectator_map.host.viewer
            column.add_buttons(
                [Button(name, partial(self._set_viewer, viewer), kind="chosen" if is_selected else "plain")]
            )

    def _paint_timeline(self, ui: Canvas, bounds: Rect) -> None:
        ui.draw_box(bounds, theme.PANEL)
        ui.draw_box(bounds.move_to(h=1), theme.BORDER)
        last_index = len(self._steps) - 1
        buttons_by_key = {
            pygame.K_COMMA: Button(
                "Back",
                partial(self._pause_at_step, self._step_index - 1),
                "This is the start." if self._step_index == 0 else "",
                "Comma",
            ),
            pygame.K_SPACE: Button(
                "Play" if self._next_step_time is None else "Pause", self._toggle_playback, tooltip="Space"
            ),
            pygame.K_PERIOD: Button(
                "Next",
                partial(self._pause_at_step, self._step_index + 1),
                "This is now." if self._step_index == last_index else "",
                "Full stop",
            ),
        }
        controls.paint_button_row(ui, Rect(12, bounds.y + 13, 210, 32), list(buttons_by_key.values()))
        for key, button in buttons_by_key.items():
            ui.add_shortcut(key, button.action, button.error_message)
        track = Rect(250, bounds.y + 26, bounds.w - 400, 6)

        def seek_to_position(position: tuple[int, int]) -> None:
            fraction = (position[0] / ui.scale - track.x) / track.w
            self._pause_at_step(max(0, min(last_index, round(fraction * last_index))))

        ui.add_hit_region("Timeline", track.inflate(24, 40)).on_drag = seek_to_position
        controls.paint_progress_bar(ui, track, self._step_index / max(1, last_index), ui.accent)
        if last_index * 8 < track.w:
            for tick_index in range(last_index + 1):
                tick_x = track.x + track.w * tick_index // max(1, last_index)
                ui.draw_box(Rect(tick_x, track.bottom + 5, 1, 5), theme.FAINT)
        thumb_x = track.x + track.w * self._step_index // max(1, last_index)
        ui.draw_box(Rect(0, 0, 18, 18).move_to(center=(thumb_x, track.centery)), theme.TEXT, 9)
        position_text = (
            "Now" if self._step_index == last_index else f"Replay, {self._step_index + 1} of {last_index + 1}"
        )
        ui.draw_text(position_text, track.right + 22, track.centery, theme.TextStyle(13), theme.MUTED)
