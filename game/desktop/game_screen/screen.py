"""The main in-game screen for one viewer: the map, the top bar and the side panel."""

from functools import partial
from pathlib import Path

import pygame
from msgspec import Struct
from pygame import Rect

from game.desktop.game_screen import bars, console, log, tutorial_card
from game.desktop.game_screen.curtain import DEBOUNCE_SECONDS
from game.desktop.game_screen.help import HelpDialog
from game.desktop.game_screen.hover import paint_hover_card
from game.desktop.game_screen.menu import build_game_menu
from game.desktop.game_screen.panels import HoverCard, Lesson
from game.desktop.game_screen.printing import open_html_printout
from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.view import MINIMAP_SIZE, MapView, create_map_view
from game.desktop.printouts import report_printout
from game.desktop.projector.pointer import ProjectorPointer
from game.desktop.scene import Scene
from game.desktop.scenes.ship_lists import ShipPickerContext
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Action, Canvas, ScrollState
from game.desktop.widgets.column import Column, open_scroll_area
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.desktop.widgets.keyboard import COMMAND_KEYDOWN, is_command
from game.engine.events import PUBLIC, Event, Viewer
from game.engine.layers import DynamicMapLayer, StaticMapLayer
from game.engine.ruleset import MatchStatus
from game.errors import capture_error_message
from game.maps.hexes import HexIndex
from game.match.seats import choose_next_viewer
lazy from game.desktop.game_screen.session import Session

_LOG_PAGE_SIZE = 80
# On a battle map Enter is pressed once per unit, so its minimum interval is shorter.
_BATTLE_DEBOUNCE_SECONDS = 0.35
_DEFAULT_HIDDEN_OVERLAYS = frozenset({"Hex numbers"})


class GameScreen(Scene):
    """The scene in which `viewer` plays. It implements `PanelHost` for the ruleset's panels."""

    def __init__(self, session: Session, viewer: Viewer, subject_hex: HexIndex | None = None) -> None:
        self._session, self._app, self._match = session, session.app, session.match
        self.viewer, self.subject_hex = viewer, subject_hex
        self.pointer_bearing: int | None = None
        self.active_tab = ""
        self._scroll = ScrollState()
        self._briefing_events: list[Event] = []
        self._briefing_rect: Rect | None = None
        self._log_events: list[Event] | None = None
        self._log_limit = _LOG_PAGE_SIZE
        self._hovered_hex: HexIndex | None = None
        self._shift_pressed = False
        self._hover_card: HoverCard | None = None
        self._lesson: Lesson | None = None
        self._debounce_start_time = 0.0
        self.panels = session.create_panels(self, self._match.get_view(viewer))
        self.overlays = self._get_visible_overlays()
        battle_map = self.panels.get_battle_map()
        if battle_map:
            grid, map_art = battle_map
            art_painter = ArtPainter(map_art, grid)
        else:
            grid, art_painter = self._match.starmap.grid, session.art_painter
        self.is_star_map = not battle_map
        self._projector_pointer = ProjectorPointer(self._app, self.is_star_map)
        self.map = create_map_view(
            art_painter, grid, self.panels.build_static_layer(), self.overlays, self._app.clock
        )

    @property
    def status(self) -> MatchStatus:
        return self._match.status

    @property
    def _is_referee_acting_for_seat(self) -> bool:
        return self._session.is_refereeing and not self.viewer.referee

    @property
    def _is_solo(self) -> bool:
        return self.viewer.seats == (self._match.status.solo_seat,) and not self._session.is_refereeing

    @property
    def _is_watching_ai(self) -> bool:
        """Whether the AI should move now: only on the star map of the public or solo player's screen."""
        is_displayed = self._app.scene is self and self.is_star_map
        return (
            is_displayed
            and (self.viewer == PUBLIC or self._is_solo)
            and self._session.ai_runner.has_pending_move
        )

    def _get_visible_overlays(self) -> frozenset[str]:
        hidden_overlays = self._session.hidden_overlays.get(self.viewer, _DEFAULT_HIDDEN_OVERLAYS)
        return frozenset(self.panels.overlays) - hidden_overlays

    def on_enter(self, hex_index: HexIndex | None = None) -> None:
        """Reset the tab and load the briefing, when the screen is shown or a phase begins."""
        self._briefing_rect = None
        self._debounce_start_time = self._app.clock()
        self.active_tab, self._scroll = "", ScrollState()
        # A solo player needs no briefing in a public phase, whose content is in the side panel.
        needs_briefing = self.viewer.seat is not None and not (
            self._is_solo and () in self._match.status.pending_seats
        )
        self._briefing_events = self._match.get_recent_events(self.viewer) if needs_briefing else []
        if self._app.profile.settings.animations:
            self.map.start_animation(animate_moves=bool(self._briefing_events))
        self.panels.on_enter(hex_index)

    def submit_command(self, command: Struct) -> None:
        previous_status = self._match.status
        self._match.submit_command(self.viewer, command, self._session.is_refereeing)
        status = self._match.status
        keeps_viewer = self.viewer.referee or self._is_solo or self.viewer.seats in status.pending_seats
        self._handle_status_change(previous_status, keeps_viewer)

    def _handle_status_change(
        self, previous_status: MatchStatus, keeps_viewer: bool, is_own_command: bool = True
    ) -> None:
        status = self._match.status
        if status.is_over or not keeps_viewer:
            self.switch_viewer()
            return
        self._refresh_view()
        if self._app.scene is not self:
            return
        if status.stage != previous_status.stage:
            self.on_enter()
        elif is_own_command and self.viewer.seat is not None and not self._is_referee_acting_for_seat:
            self._briefing_events = self._match.get_recent_events(self.viewer)

    def _undo_command(self) -> None:
        self._match.undo_command(self.viewer)
        self._briefing_events = []
        self._refresh_view()

    def _refresh_view(self) -> None:
        self._log_events, self._app.needs_repaint = None, True
        self.panels.update_view(self._match.get_view(self.viewer))
        self.map.set_static_layer(self.panels.build_static_layer(), self.overlays)

    def open_dialog(self, dialog: Dialog) -> None:
        self._hovered_hex = None
        self.map.skip_animation()
        self._app.open_dialog(dialog)

    def get_draft[Value](self, key: object, value_type: type[Value], default: Value) -> Value:
        return self._session.monitor.drafts.get_draft(self.viewer, key, value_type, default)

    def build_ship_picker_context(self) -> ShipPickerContext:
        return ShipPickerContext(
            self._app.profile, self.open_dialog, self.show_toast, is_secret=self._match.has_curtain
        )

    def handle_file_drop(self, path: Path) -> None:
        self.panels.handle_file_drop(path)

    def open_printout(self, kind: str) -> None:
        report_printout(self._app, open_html_printout(self._session, self.viewer, kind))

    def request_repaint(self) -> None:
        self._app.needs_repaint = True

    def start_animation(self) -> None:
        if self._app.profile.settings.animations:
            self.map.start_animation(animate_moves=True)

    def run_background_step(self) -> bool:
        if not self._is_watching_ai:
            return self.panels.run_background_step()
        previous_status = self._match.status
        ai_runner = self._session.ai_runner
        if ai_runner.poll_command() and (
            self._match.status.stage != previous_status.stage or not ai_runner.has_pending_move
        ):
            keeps_viewer = choose_next_viewer(self._match.status) == self.viewer
            self._handle_status_change(previous_status, keeps_viewer, is_own_command=False)
        return ai_runner.is_busy

    def show_toast(self, text: str) -> None:
        self._app.show_toast(text)

    def show_tab(self, tab: str) -> None:
        self.active_tab, self._scroll = tab, ScrollState()
        self._briefing_events = []

    def focus_hex(self, hex_index: HexIndex) -> None:
        self.map.focus_hex(hex_index)

    def _highlight_hex(self, hex_index: HexIndex) -> None:
        self.focus_hex(hex_index)
        self._hovered_hex = hex_index

    def switch_viewer(self, viewer: Viewer | None = None, hex_index: HexIndex | None = None) -> None:
        if viewer is None:
            self._session.advance_viewer(self.viewer)
        else:
            self._session.switch_viewer(viewer, hex_index)

    def hide_secrets(self) -> None:
        self._session.hide_secrets(self.viewer)

    def _toggle_overlay(self, overlay: str) -> None:
        hidden_overlays = self._session.hidden_overlays
        hidden_overlays[self.viewer] = hidden_overlays.get(self.viewer, _DEFAULT_HIDDEN_OVERLAYS) ^ {overlay}
        self.overlays = self._get_visible_overlays()
        self.map.set_static_layer(self.panels.build_static_layer(), self.overlays)

    def _press_primary_button(self, action: Action, min_interval: float) -> None:
        # The second click of a double click must not end the phase that the first one began.
        if self._app.clock() - self._debounce_start_time >= min_interval:
            action()
            self._debounce_start_time = self._app.clock()

    def _open_menu(self) -> None:
        self.open_dialog(build_game_menu(self._session, self.viewer, self.subject_hex))

    def _open_help(self) -> None:
        self.open_dialog(HelpDialog(self.panels, self._match.has_curtain))

    def _close_briefing(self) -> None:
        self._briefing_events = []

    def paint_frame(self, ui: Canvas) -> None:
        acting_viewer = self.panels.get_acting_viewer(self.viewer)
        ui.accent = theme.get_accent_color(acting_viewer.seat)
        self._lesson = None if self._is_watching_ai else self.panels.get_lesson()
        self.map.set_dynamic_layer(self.panels.build_dynamic_layer(self._hovered_hex, self._shift_pressed))
        self._hover_card = (
            None
            if self._hovered_hex is None
            else self.panels.build_hover_card(self._hovered_hex, self._shift_pressed)
        )
        self.paint_animation(ui)
        undo_button = Button(
            "Undo",
            self._undo_command,
            capture_error_message(lambda: self._match.validate_undo(self.viewer)),
            "Ctrl+Z",
        )
        buttons = [
            undo_button,
            Button("Rules", self._open_help, tooltip="F1"),
            Button("Menu", self._open_menu),
        ]
        turn_label = self.panels.get_turn_label()
        if self._is_referee_acting_for_seat:
            turn_label += ", by the referee"
        bars.paint_top_bar(
            ui,
            self._match,
            acting_viewer,
            turn_label,
            self.panels.list_phases(),
            self.panels.get_status_values(),
            buttons,
        )
        tabs = self.panels.get_tabs()
        if self.viewer.referee:
            tabs["Console"] = self._paint_console
        tabs["Log"] = self._paint_log
        if self.active_tab not in tabs:
            self.active_tab, self._scroll = next(iter(tabs)), ScrollState()
        tabs = {name: tabs[name] for name in self.panels.pinned_tabs if name in tabs} | tabs
        primary_button = self.panels.get_primary_button()
        if self.viewer.referee:
            primary_button = Button(
                "Back to the results" if self._match.status.is_over else "Close the console",
                self.switch_viewer,
            )
        elif self._is_watching_ai:
            primary_button = self._session.ai_runner.build_pause_button()
        elif self._lesson and self._lesson.blocking_message:
            primary_button = primary_button._replace(error_message=self._lesson.blocking_message)
        enter_interval = DEBOUNCE_SECONDS if self.is_star_map else _BATTLE_DEBOUNCE_SECONDS
        press_enter = partial(self._press_primary_button, primary_button.action, enter_interval)
        primary_button = primary_button._replace(
            action=partial(self._press_primary_button, primary_button.action, DEBOUNCE_SECONDS)
        )
        alerts = [] if self._is_watching_ai or self._lesson else self.panels.get_alerts()
        bounds = bars.paint_side_panel(
            ui, list(tabs), self.active_tab, self.show_tab, alerts, primary_button, self.open_dialog
        )
        with open_scroll_area(ui, bounds, self._scroll) as column:
            tabs[self.active_tab](column)
        if self._lesson:
            default_control = "" if primary_button.error_message else primary_button.label
            tutorial_card.highlight_control(ui, self._lesson.highlighted_control or default_control)
        ui.add_shortcut(pygame.K_RETURN, press_enter, primary_button.error_message)
        ui.add_shortcut(pygame.K_F1, self._open_help)
        ui.add_shortcut(pygame.K_f, self.map.fit_to_view)
        ui.add_shortcut(pygame.K_p, lambda: self._projector_pointer.ping_or_zoom(False, self._hovered_hex))
        ui.add_shortcut(pygame.K_l, lambda: self._projector_pointer.ping_or_zoom(True, self._hovered_hex))
        ui.add_shortcut(pygame.K_s, self.panels.suggest_orders)
        ui.add_shortcut(pygame.K_n, self.panels.select_next_idle)
        for tab_index, tab in enumerate(tabs):
            ui.add_shortcut(pygame.K_1 + tab_index, partial(self.show_tab, tab))

    def release_resources(self) -> None:
        self.map.clear_caches()

    def is_animating(self) -> bool:
        return self.map.is_animating()

    def paint_animation(self, ui: Canvas) -> None:
        bounds = Rect(
            0, bars.TOP_BAR_HEIGHT, ui.rect.w - bars.SIDE_PANEL_WIDTH, ui.rect.h - bars.TOP_BAR_HEIGHT
        )
        self.map.paint_map(ui, bounds)
        map_buttons = [
            Button(
                name,
                partial(self._toggle_overlay, name),
                "",
                self.panels.legend[name],
                "chosen" if name in self.overlays else "plain",
            )
            for name in self.panels.overlays
        ]
        map_buttons += [
            Button("Fit", self.map.fit_to_view, tooltip="Show the whole map (F)"),
            *self.panels.get_map_buttons(),
        ]
        if self._is_referee_acting_for_seat:
            map_buttons.append(
                Button("Console", self.switch_viewer, tooltip="Stop acting for this empire", kind="chosen")
            )
        text_widths = [ui.measure_text(button.label, theme.SMALL) for button in map_buttons]
        min_x = MINIMAP_SIZE[0] + 30 if self.map.has_minimap else 0
        # The padding shrinks if the row would otherwise run under the side panel.
        padding = min(30, (bounds.right - min_x - sum(text_widths)) // len(map_buttons) - 6)
        widths = [width + max(8, padding) for width in text_widths]
        x = max(bounds.centerx - (sum(widths) + 6 * len(widths)) // 2, min_x)
        for button, width in zip(map_buttons, widths, strict=True):
            controls.paint_button(ui, Rect(x, bounds.bottom - 40, width, 28), button, theme.SMALL, radius=14)
            x += width + 6
        self._projector_pointer.paint_buttons(ui, bounds)
        if self._lesson:
            tutorial_card.paint_lesson(ui, bounds, self._lesson)
        elif self._briefing_events and not self._is_watching_ai:
            show_log = partial(self.show_tab, "Log")
            log.paint_briefing(
                ui,
                self._choose_briefing_rect(ui, bounds),
                self._briefing_events,
                self._highlight_hex,
                self._close_briefing,
                show_log,
            )
        if self._hover_card and self._hovered_hex is not None and self.map.area and not self.map.is_dragging:
            paint_hover_card(ui, bounds, self.map, self._hovered_hex, self._hover_card)

    def _choose_briefing_rect(self, ui: Canvas, bounds: Rect) -> Rect:
        """Return the top corner of `bounds` that covers the fewest event hexes and own markers and sites."""
        if not self._briefing_rect or not bounds.contains(self._briefing_rect):
            hex_indexes = [event.hex_index for event in self._briefing_events if event.hex_index is not None]
            dynamic_layer = self.map.dynamic_layer
            markers = dynamic_layer.markers if isinstance(dynamic_layer, DynamicMapLayer) else []
            # Repetition weights each marker by 3 and each site by 2, relative to an event.
            hex_indexes += 3 * [marker.hex_index for marker in markers if marker.seat == self.viewer.seat]
            static_layer = self.panels.build_static_layer()
            sites = static_layer.sites if isinstance(static_layer, StaticMapLayer) else ()
            hex_indexes += 2 * [site.hex_index for site in sites if site.owner == self.viewer.seat]
            points = [*map(self.map.get_screen_position, hex_indexes)]
            left_rect = Rect(12, bounds.y + 12, 330, bounds.h * 0.46)
            self._briefing_rect = min(
                (left_rect, left_rect.move_to(right=bounds.right - 12)),
                key=lambda rect: sum(map(ui.to_pixel_rect(rect.inflate(60, 0)).collidepoint, points)),
            )
        return self._briefing_rect

    def _paint_console(self, column: Column) -> None:
        console.paint_console_tab(self._session, column)
        self.panels.paint_console(column)

    def _paint_log(self, column: Column) -> None:
        if self._log_events is None:
            self._log_events = self._match.get_events(
                self.viewer, self._log_limit, self.panels.log_battle_hex
            )
        log.paint_log(
            column,
            self._log_events,
            self._match.rules.turn_name,
            self._highlight_hex,
            self._load_older_events if len(self._log_events) == self._log_limit else None,
        )

    def _load_older_events(self) -> None:
        self._log_events = None
        self._log_limit += _LOG_PAGE_SIZE

    def handle_event(self, event: pygame.Event) -> None:
        pointer_position = self._app.ui.pointer_position
        previous_hover_state = self._hovered_hex, self.pointer_bearing, self._shift_pressed
        is_over_control = self._app.input.hovered_region is not None
        if event.type in (pygame.KEYDOWN, COMMAND_KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.map.skip_animation()
        if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in (pygame.K_LSHIFT, pygame.K_RSHIFT):
            self._shift_pressed = event.type == pygame.KEYDOWN
        if self.map.handle_event(event, pointer_position):
            self._briefing_events, self._app.needs_repaint = [], True
            hex_index, marker = self.map.find_pointer_target(pointer_position)
            if not self._projector_pointer.consume_click(hex_index):
                self.panels.handle_click(hex_index, marker, self._shift_pressed)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._app.needs_repaint = True
            self.panels.clear_selection()
        elif event.type in (pygame.KEYDOWN, COMMAND_KEYDOWN):
            self._handle_key(event)
        if event.type in (pygame.MOUSEMOTION, pygame.WINDOWLEAVE) and not self.map.is_dragging:
            self._hovered_hex = None if is_over_control else self.map.find_pointer_target(pointer_position)[0]
            if self._hovered_hex is not None and not self.is_star_map and isinstance(self.map, MapView):
                self.pointer_bearing = self.map.compute_pointer_bearing(self._hovered_hex, pointer_position)
        hover_state = self._hovered_hex, self.pointer_bearing, self._shift_pressed
        self._app.needs_repaint |= hover_state != previous_hover_state

    def _handle_key(self, event: pygame.Event) -> None:
        if is_command(event, pygame.K_z) and not event.mod & pygame.KMOD_SHIFT:
            if error_message := capture_error_message(lambda: self._match.validate_undo(self.viewer)):
                self.show_toast(error_message)
            else:
                self._undo_command()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self._app.needs_repaint = True
            if self._briefing_events:
                self._close_briefing()
            elif not self.panels.clear_selection():
                self._open_menu()
