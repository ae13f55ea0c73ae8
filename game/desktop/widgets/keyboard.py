"""Normalizes key events, so that handlers depend on neither the keyboard layout nor the modifier state.

After `KeyNormalizer.normalize_event`:

- KEYDOWN is a press without Ctrl, Command or Alt. Its `key` names the shortcut; `unicode` is the typed text.
- COMMAND_KEYDOWN is a press with Ctrl or Command.
- A press with Alt is discarded, unless Alt (as AltGr or Option) selected a character.
"""

import string
import sys

import pygame

COMMAND_KEYDOWN = pygame.event.custom_type()

_COMMAND_MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_META
_ALT_MODIFIERS = pygame.KMOD_ALT | pygame.KMOD_MODE
_MODIFIER_SCANCODES = range(pygame.KSCAN_LCTRL, pygame.KSCAN_RGUI + 1)
_ASCII_SYMBOLS = frozenset(string.digits + string.punctuation)
_DIGIT_KEYS = range(pygame.K_0, pygame.K_9 + 1)
# From the Greek block upwards.
_NON_LATIN_KEYS = range(0x370, sys.maxunicode + 1)
_US_KEYS_BY_SCANCODE = {
    **{pygame.KSCAN_A + index: ord(letter) for index, letter in enumerate(string.ascii_lowercase)},
    pygame.KSCAN_COMMA: pygame.K_COMMA,
    pygame.KSCAN_PERIOD: pygame.K_PERIOD,
}


def is_command(event: pygame.Event, key: int) -> bool:
    """Return whether the normalized `event` is a press of `key` with Ctrl or Command."""
    return event.type == COMMAND_KEYDOWN and event.key == key


def get_digit(event: pygame.Event) -> int | None:
    """Return the digit of a normalized KEYDOWN. The AZERTY number row counts with or without Shift."""
    if event.key in _DIGIT_KEYS:
        return int(chr(event.key))
    return int(event.unicode) if event.unicode.isdecimal() else None


def _get_layout_key(event: pygame.Event) -> int:
    """Return the keycode, or for a non-Latin character the US keycode of the same physical key."""
    key: int = event.key
    if key == pygame.K_KP_ENTER:
        return pygame.K_RETURN
    if key in _NON_LATIN_KEYS:
        return _US_KEYS_BY_SCANCODE.get(getattr(event, "scancode", 0), key)
    return key


def _is_alt_character(event: pygame.Event) -> bool:
    """Return whether AltGr or Option selected another character. Windows may report AltGr as Ctrl+Alt."""
    character: str = event.unicode
    if not (event.mod & _ALT_MODIFIERS and len(character) == 1 and character.isprintable()):
        return False
    return event.key <= sys.maxunicode and character.casefold() != chr(event.key).casefold()


def _normalize_press(event: pygame.Event) -> pygame.Event | None:
    event_type = pygame.KEYDOWN
    key, modifiers = _get_layout_key(event), event.mod
    if getattr(event, "scancode", 0) in _MODIFIER_SCANCODES:
        return event
    if _is_alt_character(event):
        key, modifiers = ord(event.unicode), pygame.KMOD_NONE
    elif modifiers & _ALT_MODIFIERS:
        return None
    elif modifiers & _COMMAND_MODIFIERS:
        event_type = COMMAND_KEYDOWN
    elif key == pygame.K_RETURN and modifiers & pygame.KMOD_SHIFT:
        return None
    elif event.unicode in _ASCII_SYMBOLS and (modifiers & pygame.KMOD_SHIFT or key not in _DIGIT_KEYS):
        # A symbol is identified by its character: the AZERTY full stop is Shift+semicolon.
        key, modifiers = ord(event.unicode), pygame.KMOD_NONE
    return pygame.Event(event_type, {**event.dict, "key": key, "mod": modifiers})


class KeyNormalizer:
    """Converts raw key events to the form described in the module docstring."""

    def __init__(self) -> None:
        self._command_text = ""

    def normalize_event(self, event: pygame.Event) -> pygame.Event | None:
        """Return the event to dispatch, or None to discard it."""
        if event.type == pygame.KEYDOWN:
            press = _normalize_press(event)
            self._command_text = event.unicode if press and press.type == COMMAND_KEYDOWN else ""
            return press
        if event.type == pygame.KEYUP:
            self._command_text = ""
        # X11 sends TEXTINPUT for Ctrl with a non-Latin letter, which would replace the selected text.
        if event.type == pygame.TEXTINPUT and event.text == self._command_text:
            return None
        return event
