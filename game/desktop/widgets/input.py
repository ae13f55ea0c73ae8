"""Dispatches pointer and keyboard events to the controls of the last painted frame."""

from collections.abc import Callable

import pygame

from game.desktop.widgets import theme
from game.desktop.widgets.canvas import Action, Canvas, HitRegion
from game.desktop.widgets.keyboard import COMMAND_KEYDOWN
lazy from game.desktop.widgets.line_editor import LineEditor

_WHEEL_STEP = 56
_SCROLL_MARGIN = 44
# Keys that the line editor passes on to the other controls.
_NAVIGATION_KEYS = (pygame.K_RETURN, pygame.K_TAB, pygame.K_ESCAPE, pygame.K_PAGEUP, pygame.K_PAGEDOWN)


class InputDispatcher:
    """Tracks focus and presses on `ui`. `show_error` receives a disabled control's error message."""

    def __init__(self, ui: Canvas, show_error: Callable[[str], None]) -> None:
        self.ui = ui
        self.editor: LineEditor | None = None
        self._show_error = show_error
        self._pressed_region: HitRegion | None = None
        self._is_first_key = True
        # A control consumed the key that is down, so its text must not reach a newly focused text box.
        self._is_key_consumed = False
        self._initial_cursor: int | None = None
        self._is_text_focus_requested = False

    @property
    def hovered_region(self) -> HitRegion | None:
        """The topmost hit region under the pointer, or None."""
        return next((region for region in reversed(self.ui.hit_regions) if self.ui.is_hovered(region)), None)

    @property
    def focused_region(self) -> HitRegion | None:
        """The hit region with the keyboard focus, or None."""
        return next((region for region in self.ui.hit_regions if region.key == self.ui.focused_key), None)

    def reset_state(self) -> None:
        """Clear the focus and any press in progress."""
        self._pressed_region, self._is_text_focus_requested = None, False
        self.set_focus(None)

    def set_focus(self, key: tuple[str, int] | None) -> None:
        """Focus the hit region `key` (None for no focus), and close the line editor."""
        self.ui.focused_key, self._is_first_key, self._initial_cursor = key, True, None
        if self.editor:
            self.editor.close()
            self.editor = None

    def request_text_focus(self) -> None:
        """Focus the first text box of the next painted frame, if it has one."""
        self._is_text_focus_requested = True

    def apply_text_focus(self) -> bool:
        """Carry out a pending `request_text_focus`. Return whether the focus changed."""
        is_requested, self._is_text_focus_requested = self._is_text_focus_requested, False
        if is_requested and (
            text_box := next((region for region in self.ui.hit_regions if region.text_binding), None)
        ):
            self.set_focus(text_box.key)
            return True
        return False

    def redirect_typing(self, event: pygame.Event) -> bool:
        """If `event` types a character that no field would receive, focus a text box and return True."""
        if event.type != pygame.KEYDOWN or self.editor:
            return False
        region = self.focused_region
        is_character = event.unicode.isprintable() and event.unicode.strip()
        if not is_character or event.key in self.ui.shortcuts or (region and region.on_key):
            return False
        candidates = [region] if region and region.text_binding else self.ui.hit_regions
        text_boxes = [
            (candidate, candidate.text_binding[0]) for candidate in candidates if candidate.text_binding
        ]
        if not text_boxes:
            return False
        # The first empty one, or else the first. Its text is not selected, so a stray key erases nothing.
        text_box, text = min(text_boxes, key=lambda pair: bool(pair[1]))
        self.set_focus(text_box.key)
        self._initial_cursor = len(text)
        _scroll_into_view(text_box)
        return True

    def update_editor(self) -> None:
        """Open, move or close the line editor to match the focused field. Call after each paint."""
        region = self.focused_region
        editor_rect = region and region.text_binding and self.ui.to_pixel_rect(region.rect.inflate(-16, -4))
        # A new editor selects all its text. If the field has only moved, preserve the cursor instead.
        cursor = self.editor.cursor if self.editor else self._initial_cursor
        if self.editor and self.editor.pixel_rect != editor_rect:
            self.set_focus(self.ui.focused_key)
        if (
            region
            and region.text_binding
            and editor_rect
            and region.pixel_rect.contains(editor_rect)
            and not self.editor
        ):
            text, _, max_length = region.text_binding
            font_size = self.ui.to_pixels(theme.BODY.size)
            self.editor = LineEditor(self.ui.surface.size, editor_rect, text, font_size, max_length)
            if cursor is not None:
                self.editor.cursor = cursor

    def handle_event(self, event: pygame.Event) -> bool:
        """Dispatch `event`, and return True if a control consumed it. Key events must be normalized."""
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._is_key_consumed = False
        elif event.type == pygame.TEXTINPUT and self._is_key_consumed:
            return False
        if self.editor and self._forward_to_editor(self.editor, event):
            return True
        match event.type:
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                region = self._pressed_region = self.hovered_region
                self.set_focus(region.key if region and region.is_field else None)
                if region and region.on_drag:
                    region.on_drag(event.pos)
                return region is not None
            case pygame.MOUSEMOTION if self._pressed_region and self._pressed_region.on_drag:
                self._pressed_region.on_drag(event.pos)
                return True
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT and self._pressed_region:
                pressed_region, region = self._pressed_region, self.hovered_region
                self._pressed_region = None
                if region and region.key == pressed_region.key:
                    self._invoke_action(region.action, region.error_message)
                return True
            case pygame.MOUSEWHEEL:
                for scroll in self.ui.scroll_states:
                    wheel_rect = self.ui.to_pixel_rect(scroll.viewport.inflate(24, 0))
                    if wheel_rect.collidepoint(self.ui.pointer_position):
                        scroll.set_offset(scroll.offset - event.y * _WHEEL_STEP)
                        return True
            case pygame.KEYDOWN:
                self._is_key_consumed = self._handle_key(event)
                return self._is_key_consumed
        return False

    def _forward_to_editor(self, editor: LineEditor, event: pygame.Event) -> bool:
        if event.type == pygame.KEYDOWN and event.key in _NAVIGATION_KEYS:
            return False
        if event.type == COMMAND_KEYDOWN:
            event = pygame.Event(pygame.KEYDOWN, event.dict)
        is_click_or_wheel = event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)
        if is_click_or_wheel and not editor.pixel_rect.collidepoint(self.ui.pointer_position):
            return False
        editor.handle_event(event)
        if (region := self.focused_region) and region.text_binding:
            text, on_change, _ = region.text_binding
            if editor.value != text:
                on_change(editor.value)
        return event.type in (pygame.KEYDOWN, pygame.TEXTINPUT, pygame.MOUSEBUTTONDOWN)

    def _invoke_action(self, action: Action | None, error_message: str) -> None:
        if error_message:
            self._show_error(error_message)
        elif action:
            action()

    def _handle_key(self, event: pygame.Event) -> bool:
        region, key = self.focused_region, event.key
        if region and region.on_key and region.on_key(event, self._is_first_key):
            self._is_first_key = False
            _scroll_into_view(region)
        elif key == pygame.K_TAB or (key == pygame.K_RETURN and region and region.enter_moves_focus):
            self._cycle_focus(
                [region for region in self.ui.hit_regions if region.is_tab_stop],
                -1 if event.mod & pygame.KMOD_SHIFT else 1,
            )
        elif region and region.on_key and key in (pygame.K_UP, pygame.K_DOWN):
            self._move_focus_vertically(region, 1 if key == pygame.K_DOWN else -1)
        elif region and region.action and not region.is_field and key in (pygame.K_RETURN, pygame.K_SPACE):
            self._invoke_action(region.action, region.error_message)
        elif key in (pygame.K_PAGEUP, pygame.K_PAGEDOWN) and self.ui.scroll_states:
            scroll = self.ui.scroll_states[-1]
            scroll.set_offset(scroll.offset + scroll.viewport.h * (0.9 if key == pygame.K_PAGEDOWN else -0.9))
        elif key in self.ui.shortcuts:
            self._invoke_action(*self.ui.shortcuts[key])
        elif region and key in (pygame.K_ESCAPE, pygame.K_RETURN):
            self.set_focus(None)
        else:
            return False
        return True

    def _move_focus_vertically(self, region: HitRegion, offset: int) -> None:
        fields = [candidate for candidate in self.ui.hit_regions if candidate.on_key]
        if region.row_index is None:
            self._cycle_focus([field for field in fields if field.rect.x == region.rect.x], offset)
        else:
            target = next((field for field in fields if field.row_index == region.row_index + offset), region)
            self.set_focus(target.key)
            _scroll_into_view(target)

    def _cycle_focus(self, regions: list[HitRegion], offset: int) -> None:
        focusable_regions = [
            region for region in regions if region.is_field or (region.action and not region.error_message)
        ]
        if not focusable_regions:
            return
        keys = [region.key for region in focusable_regions]
        if self.ui.focused_key in keys:
            region = focusable_regions[(keys.index(self.ui.focused_key) + offset) % len(keys)]
        else:
            region = focusable_regions[
                min(offset, 0)
            ]  # the first when moving forward, the last when moving backward
        self.set_focus(region.key)
        _scroll_into_view(region)


def _scroll_into_view(region: HitRegion) -> None:
    if scroll := region.scroll:
        bottom_overflow = max(region.rect.bottom + _SCROLL_MARGIN - scroll.viewport.bottom, 0)
        top_overflow = max(scroll.viewport.y - region.rect.y + _SCROLL_MARGIN, 0)
        scroll.set_offset(scroll.offset + bottom_overflow - top_overflow)
