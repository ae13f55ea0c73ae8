"""Keyboard layouts, modifier keys, text focus and double clicks."""

import pygame
import pytest
from pygame import KMOD_LALT, KMOD_LCTRL, KMOD_LGUI, KMOD_LSHIFT, KMOD_RALT

from game.desktop.game_screen.curtain import CurtainScene
from game.desktop.game_screen.screen import GameScreen
from game.desktop.widgets.keyboard import COMMAND_KEYDOWN, KeyNormalizer
from tests.desktop.corridor import advance_to_phase, create_match, open_player_screen

# Each is (key, scancode, mod, unicode), as SDL 2.32 reports it on X11.
H_KEYS = {
    "us": (ord("h"), pygame.KSCAN_H, 0, "h"),
    "ru": (ord("р"), pygame.KSCAN_H, 0, "р"),
    "gr": (ord("η"), pygame.KSCAN_H, 0, "η"),
    "dvorak": (ord("h"), pygame.KSCAN_J, 0, "h"),
    "caps lock": (ord("h"), pygame.KSCAN_H, pygame.KMOD_CAPS | pygame.KMOD_NUM, "H"),
}
UNDO_KEYS = {
    "ru": (ord("я"), pygame.KSCAN_Z, KMOD_LCTRL, "я"),
    "gr": (ord("ζ"), pygame.KSCAN_Z, KMOD_LCTRL, "ζ"),
    "fr": (ord("z"), pygame.KSCAN_W, KMOD_LCTRL, "\x1a"),
    "macos": (ord("z"), pygame.KSCAN_Z, KMOD_LGUI, ""),
}
UNBOUND_KEYS = {
    "fr ctrl+w": (ord("w"), pygame.KSCAN_Z, KMOD_LCTRL, "\x17"),
    "dvorak d": (ord("d"), pygame.KSCAN_H, 0, "d"),
    "pl altgr+z": (ord("z"), pygame.KSCAN_Z, KMOD_RALT, "ż"),
    "pl altgr+z as ctrl+alt": (ord("z"), pygame.KSCAN_Z, KMOD_LCTRL | KMOD_RALT, "ż"),
    "pl altgr+s": (ord("s"), pygame.KSCAN_S, KMOD_RALT, "ś"),
    "ctrl+shift+z": (ord("z"), pygame.KSCAN_Z, KMOD_LCTRL | KMOD_LSHIFT, "\x1a"),
    "ctrl+s": (ord("s"), pygame.KSCAN_S, KMOD_LCTRL, "\x13"),
    "alt+s": (ord("s"), pygame.KSCAN_S, KMOD_LALT, "s"),
    "ctrl+h": (ord("h"), pygame.KSCAN_H, KMOD_LCTRL, "\x08"),
    "alt+enter": (pygame.K_RETURN, pygame.KSCAN_RETURN, KMOD_LALT, "\r"),
    "ctrl+enter": (pygame.K_RETURN, pygame.KSCAN_RETURN, KMOD_LCTRL, "\r"),
    "shift+enter": (pygame.K_RETURN, pygame.KSCAN_RETURN, KMOD_LSHIFT, "\r"),
    "ctrl+escape": (pygame.K_ESCAPE, pygame.KSCAN_ESCAPE, KMOD_LCTRL, "\x1b"),
    "alt+tab": (pygame.K_TAB, pygame.KSCAN_TAB, KMOD_LALT, "\t"),
}
REPLAY_KEYS = {
    "fr": ((ord(","), pygame.KSCAN_M, 0, ","), (ord(";"), pygame.KSCAN_COMMA, KMOD_LSHIFT, ".")),
    "ru": ((ord("б"), pygame.KSCAN_COMMA, 0, "б"), (ord("ю"), pygame.KSCAN_PERIOD, 0, "ю")),
    "ru symbols": ((ord("."), pygame.KSCAN_SLASH, KMOD_LSHIFT, ","), (ord("."), pygame.KSCAN_SLASH, 0, ".")),
    "dvorak": ((ord(","), pygame.KSCAN_W, 0, ","), (ord("."), pygame.KSCAN_E, 0, ".")),
}


@pytest.fixture
def match(driver, tmp_path):
    match = create_match(tmp_path)
    open_player_screen(driver, match)
    return match


@pytest.mark.parametrize("layout", H_KEYS)
def test_h_shows_the_curtain(driver, match, layout):
    driver.press_recorded_key(*H_KEYS[layout])
    assert isinstance(driver.app.scene, CurtainScene)


@pytest.mark.parametrize("layout", UNDO_KEYS)
def test_ctrl_z_undoes(driver, match, layout):
    driver.click_control("Sell all")
    driver.press_recorded_key(*UNDO_KEYS[layout])
    assert driver.view.own_empire.fleets


@pytest.mark.parametrize("combination", UNBOUND_KEYS)
def test_an_unbound_combination_does_nothing(driver, match, combination):
    driver.click_control("Sell all")
    driver.click_control("Buy Roc")
    scene = driver.app.scene
    step = match.file.head.step
    driver.press_recorded_key(*UNBOUND_KEYS[combination])
    assert (driver.app.scene, match.file.head.step) == (scene, step)
    assert not driver.app.dialogs
    assert not driver.app.ui.focused_key


@pytest.mark.parametrize("layout", REPLAY_KEYS)
def test_comma_and_period_step_the_replay(driver, tmp_path, layout):
    open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "movement")).click_control("Menu")
    driver.click_control("Replay")
    back_key, next_key = REPLAY_KEYS[layout]
    driver.press_recorded_key(*back_key)
    assert "Now" not in driver.app.ui.painted_texts
    driver.press_recorded_key(*next_key)
    assert "Now" in driver.app.ui.painted_texts


@pytest.mark.parametrize(("mod", "text"), [(0, "é"), (KMOD_LSHIFT, "2")])
def test_the_azerty_number_row_opens_tabs(driver, match, mod, text):
    driver.press_key(pygame.K_2)
    expected_tab = driver.app.scene.active_tab
    driver.press_key(pygame.K_3)
    driver.press_recorded_key(pygame.K_2, pygame.KSCAN_2, mod, text)
    assert driver.app.scene.active_tab == expected_tab


def test_azerty_plus_and_minus_zoom(driver, match):
    initial_zoom = driver.app.scene.map.camera.zoom
    driver.press_recorded_key(pygame.K_EQUALS, pygame.KSCAN_EQUALS, KMOD_LSHIFT, "+")
    assert driver.app.scene.map.camera.zoom > initial_zoom
    driver.press_recorded_key(pygame.K_6, pygame.KSCAN_6, 0, "-")
    assert driver.app.scene.map.camera.zoom == pytest.approx(initial_zoom)


def test_the_azerty_number_row_types_digits_in_a_number_field(driver, match):
    driver.click_control("New design")
    driver.type_text("Tern\t")
    driver.press_recorded_key(pygame.K_1, pygame.KSCAN_1, 0, "&")
    driver.press_recorded_key(pygame.K_6, pygame.KSCAN_6, 0, "-")
    driver.press_recorded_key(pygame.K_7, pygame.KSCAN_7, KMOD_LSHIFT, "7")
    assert "167" in driver.app.ui.painted_texts


def test_russian_clipboard_shortcuts_and_altgr_work_in_a_text_box(driver, match, monkeypatch):
    clipboard = []
    monkeypatch.setattr(pygame.scrap, "put_text", clipboard.append)
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: clipboard[-1])
    driver.click_control("New design")
    driver.type_text("Орёл")
    driver.press_recorded_key(ord("ф"), pygame.KSCAN_A, KMOD_LCTRL, "ф")
    driver.press_recorded_key(ord("с"), pygame.KSCAN_C, KMOD_LCTRL, "с")
    driver.press_key(pygame.K_END)
    driver.press_recorded_key(ord("м"), pygame.KSCAN_V, KMOD_LCTRL, "м")
    driver.press_recorded_key(ord("a"), pygame.KSCAN_A, KMOD_LCTRL | KMOD_RALT, "ą")
    assert driver.app.input.editor.value == "ОрёлОрёлą"


@pytest.mark.parametrize(
    ("key", "scancode", "mod", "text", "expected_type", "expected_key"),
    [
        (pygame.K_KP_ENTER, pygame.KSCAN_KP_ENTER, 0, "\r", pygame.KEYDOWN, pygame.K_RETURN),
        (pygame.K_KP_3, pygame.KSCAN_KP_3, pygame.KMOD_NUM, "3", pygame.KEYDOWN, pygame.K_3),
        (ord("ö"), pygame.KSCAN_X, 0, "ö", pygame.KEYDOWN, ord("ö")),
        (ord("ы"), pygame.KSCAN_S, KMOD_LCTRL, "ы", COMMAND_KEYDOWN, pygame.K_s),
        (pygame.K_LSHIFT, pygame.KSCAN_LSHIFT, KMOD_LALT | KMOD_LSHIFT, "", pygame.KEYDOWN, pygame.K_LSHIFT),
    ],
)
def test_normalized_key(key, scancode, mod, text, expected_type, expected_key):
    event = pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode=text)
    normalized_event = KeyNormalizer().normalize_event(event)
    assert (normalized_event.type, normalized_event.key) == (expected_type, expected_key)


@pytest.fixture
def import_dialog(driver, match, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lists").mkdir()
    driver.click_control("Import…")
    driver.click_control("Open a ship list…")


def test_a_dialog_opens_with_its_text_box_focused(driver, import_dialog):
    driver.type_text("ships")
    assert driver.app.input.editor.value == "ships"


def test_typing_returns_to_the_text_box_after_a_click_elsewhere(driver, import_dialog, tmp_path):
    driver.click_control("lists")
    driver.type_text("hulls")
    assert driver.app.input.editor.value == f"{tmp_path / 'lists'}hulls"


def test_typing_after_a_pasted_message_goes_to_the_empty_line(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "first fleet to divide")
    open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "movement"))
    driver.click_control("Typed orders…")
    driver.press_key(pygame.K_v, KMOD_LCTRL)
    driver.type_text("hold")
    assert (driver.app.ui.focused_key, driver.app.input.editor.value) == (("Line 2", 0), "hold")


def test_the_space_that_opens_a_dialog_is_not_typed_into_it(driver, match):
    while driver.app.ui.focused_key != ("New design", 0):
        driver.press_key(pygame.K_TAB)
    driver.type_text(" ")
    assert driver.app.input.editor.value == ""


@pytest.mark.parametrize(("interval", "expected_seat_count"), [(0.45, 2), (0.5, 2), (1, 1)])
def test_a_double_click_ends_one_phase(driver, tmp_path, interval, expected_seat_count):
    match = create_match(tmp_path, seat_names=["Red", "Blue"])
    open_player_screen(driver, match).click_control("Confirm fleet")
    driver.click_control("Show my empire")
    driver.double_click("Confirm fleet", interval)
    assert match.status.phase == "economic"
    assert len(match.status.pending_seats) == expected_seat_count


def test_the_second_half_of_a_double_click_does_not_reach_the_next_layer(driver, match):
    driver.click_control("Menu")
    clicked_positions = []
    driver.app.scene.panels.handle_click = lambda *arguments: clicked_positions.append(arguments)
    driver.double_click("Close", 0.45)
    assert isinstance(driver.app.scene, GameScreen)
    assert not driver.app.dialogs
    assert not clicked_positions
