"""A rival's secret state must not change any pixel of another viewer's screen."""

import pygame
import pytest

from game.desktop.game_screen.session import Session
from game.engine.events import PUBLIC, Viewer
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
from tests.desktop.corridor import (
    HEX_BY_NAME,
    advance_to_phase,
    create_contact_at_divide,
    create_match,
    open_player_screen,
)
from tests.desktop.secret_orders import RIVAL_VIEWER, submit_secret_orders


def capture_frames(driver, match, viewer):
    """Return the pixels of the curtain, then of each tab and three stars' hover cards for `viewer`."""
    session = Session(driver.app, match)
    session.show_initial_screen()
    driver.move_mouse((0, 0))
    frames = [driver.capture_pixels()]
    session.show_viewer_screen(viewer)
    driver.move_mouse((0, 0))
    for tab_index in range(5):
        driver.press_key(pygame.K_1 + tab_index)
        frames.append(driver.capture_pixels())
    driver.press_key(pygame.K_n)
    for star_name in ("Antares", "Far", "Divide"):
        driver.move_mouse(driver.get_star_position(star_name))
        frames.append(driver.capture_pixels())
    return frames


@pytest.mark.parametrize("viewer", [Viewer((0,)), PUBLIC])
@pytest.mark.parametrize("fleets_seen", ["markers", "hidden"])
def test_a_rivals_secrets_change_no_pixel(driver, tmp_path, viewer, fleets_seen):
    idle_match = advance_to_phase(create_match(tmp_path, "idle", fleets_seen=fleets_seen), 2, "movement")
    busy_match = submit_secret_orders(create_match(tmp_path, "busy", fleets_seen=fleets_seen))
    assert capture_frames(driver, idle_match, viewer) == capture_frames(driver, busy_match, viewer)
    idle_rival_frames = capture_frames(driver, idle_match, RIVAL_VIEWER)
    assert idle_rival_frames != capture_frames(driver, busy_match, RIVAL_VIEWER)


def test_a_declaration_is_hidden_from_other_viewers_before_the_reveal(driver, tmp_path):
    frames = []
    for declaration in Declaration:
        match = create_contact_at_divide(create_match(tmp_path, declaration.name))
        match.submit_command(RIVAL_VIEWER, Declare(HEX_BY_NAME["Divide"], declaration))
        frames.append(capture_frames(driver, match, Viewer((0,))) + capture_frames(driver, match, PUBLIC))
    assert frames[0] == frames[1] == frames[2]


def test_no_screen_state_survives_the_curtain(driver, tmp_path):
    def capture_viewer_switch(file_stem, send_input):
        open_player_screen(driver, advance_to_phase(create_match(tmp_path, file_stem), 1, "movement"))
        send_input()
        driver.press_key(pygame.K_RETURN)
        driver.move_mouse((0, 0))
        curtain_pixels = driver.capture_pixels()
        driver.press_key(pygame.K_SPACE)
        return curtain_pixels, driver.capture_pixels(), pygame.display.get_caption()

    def change_screen_state():
        driver.order_fleet_move("First Fleet", "Edge")
        driver.click_control("Hex numbers")
        driver.click_control("All fleets")
        driver.click_control("Survey 2")
        driver.click_control("Rename")
        driver.type_text("Secret")
        driver.press_key(pygame.K_ESCAPE)
        driver.scroll_wheel(driver.get_star_position("Edge"), 4)
        # This click is rejected, which leaves an error message on screen.
        driver.click_position(driver.scroll_to_control("Merge").pixel_rect.move(0, 36).center)
        driver.click_control("Ledger tab")

    assert capture_viewer_switch("calm", lambda: None) == capture_viewer_switch("busy", change_screen_state)


def test_a_double_press_neither_lifts_the_curtain_nor_ends_two_phases(driver, tmp_path):
    match = create_match(tmp_path)
    open_player_screen(driver, match)

    def press_keys_in_one_frame(first_key, second_key):
        for key in (first_key, second_key):
            driver.post_event(pygame.KEYDOWN, key=key, mod=0, unicode="")
        driver.run_until_idle()

    press_keys_in_one_frame(pygame.K_RETURN, pygame.K_SPACE)
    driver.press_key(pygame.K_RETURN)
    assert driver.find_control("Show my empire")
    press_keys_in_one_frame(pygame.K_SPACE, pygame.K_RETURN)
    assert match.status.pending_seats == ((1,), (2,))
    driver.press_key(pygame.K_RETURN)
    driver.press_key(pygame.K_SPACE)
    press_keys_in_one_frame(pygame.K_RETURN, pygame.K_RETURN)
    assert match.status.stage == (1, "economic")
    assert len(match.status.pending_seats) == 3
