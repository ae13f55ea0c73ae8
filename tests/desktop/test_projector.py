"""Two real windows: the projector beside the main one."""

import pygame
import pytest

from game import catalog
from game.battle.ship_factory import ShipFit
from game.desktop.projector.display import compute_projector_scale
from game.desktop.projector.window import StandaloneProjectorScene
from game.desktop.widgets.canvas import Canvas
from game.engine.events import REFEREE, Viewer
from game.match.match import Match
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.edits import SetTreasury, SetYield
from game.rulesets.derek.empire import Declaration
from tests.desktop.battle_actions import move_toward_enemy, start_skirmish
from tests.desktop.corridor import (
    HEX_BY_NAME,
    advance_to_phase,
    create_contact_at_divide,
    create_match,
    finish_phase,
    open_player_screen,
    send_fleet,
)
from tests.desktop.secret_orders import submit_secret_orders

MARKUP_NAME = "<b>Sol</b> & 天津"


def open_projector(driver):
    for control in ("Menu", "Projector", "Open the projector", "Close", "Close"):
        driver.click_control(control)
    return driver.app.projector


def capture_projector_pixels(driver):
    driver.run_until_idle()
    return pygame.image.tobytes(driver.app.projector.window.get_surface(), "RGB")


def list_painted_texts(projector_display):
    canvas = Canvas(pygame.Surface((1024, 768)), compute_projector_scale((1024, 768)))
    projector_display.paint_frame(canvas)
    return canvas.painted_texts


def open_console(driver):
    for control in ("Menu", "Console", "Open the console"):
        driver.click_control(control)


@pytest.mark.parametrize("fleets_seen", ["markers", "hidden"])
@pytest.mark.parametrize("is_console_open", [False, True])
def test_secrets_change_no_pixel_of_the_projector(driver, tmp_path, fleets_seen, is_console_open):
    options = {"fleets_seen": fleets_seen, "referee": True}
    open_player_screen(driver, advance_to_phase(create_match(tmp_path, "idle", **options), 2, "movement"))
    open_projector(driver)
    idle_pixels = capture_projector_pixels(driver)
    busy_match = submit_secret_orders(create_match(tmp_path, "busy", **options))
    open_player_screen(driver, busy_match, 1)
    if is_console_open:
        open_console(driver)
        driver.click_star("Antares")
    assert capture_projector_pixels(driver) == idle_pixels
    for viewer, command in ((REFEREE, SetTreasury(0, 7)), (REFEREE, SetYield(HEX_BY_NAME["Cross"], 7))):
        busy_match.submit_command(viewer, command)
        assert not driver.app.projector.process_frame(), (
            f"the secret command {command} repainted the projector"
        )
    finish_phase(busy_match)
    assert capture_projector_pixels(driver) != idle_pixels


def test_declarations_are_revealed_together(driver, tmp_path):
    match = create_contact_at_divide(
        create_match(tmp_path, seat_names=[MARKUP_NAME, "Antares Clans", "Veil Concord"])
    )
    projector = open_projector(open_player_screen(driver, match))
    initial_pixels = capture_projector_pixels(driver)
    for seat, declaration in enumerate((Declaration.ENGAGE, Declaration.STAND_OFF)):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], declaration))
    assert capture_projector_pixels(driver) == initial_pixels
    assert list_painted_texts(projector.projector_display).count("to play") == 2
    finish_phase(match)
    driver.run_until_idle()
    assert {MARKUP_NAME, "engages", "stands off", "Battle to fight", "Turn 3", "6 systems to win"} <= set(
        list_painted_texts(projector.projector_display)
    )


def test_markers_animate_from_their_previous_hexes(driver, tmp_path):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    projector = open_projector(open_player_screen(driver, match))
    send_fleet(match, 0, "Bright")
    finish_phase(match)
    assert projector.process_frame()
    marker_moves = [
        (marker.previous_hex, marker.hex_index)
        for marker in projector.projector_display._spectator_map.map.dynamic_layer.markers
        if marker.previous_hex
    ]
    assert marker_moves == [(HEX_BY_NAME["Sol"], HEX_BY_NAME["Bright"])]


def test_input_in_the_projector_never_reaches_the_main_window(driver, tmp_path):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    projector = open_projector(open_player_screen(driver, match))
    initial_state = driver.capture_pixels(), match.file.head
    button_position = driver.scroll_to_control("End movement").pixel_rect.center
    for event_type, fields in (
        (pygame.MOUSEMOTION, {"pos": button_position, "buttons": (0, 0, 0)}),
        (pygame.MOUSEBUTTONDOWN, {"pos": button_position, "button": 1}),
        (pygame.MOUSEBUTTONUP, {"pos": button_position, "button": 1}),
        (pygame.MOUSEWHEEL, {"y": 3}),
        *((pygame.KEYDOWN, {"key": key, "mod": 0, "unicode": ""}) for key in (pygame.K_RETURN, pygame.K_h)),
        (pygame.WINDOWCLOSE, {}),
    ):
        driver.post_event(event_type, window=projector.window, **fields)
    driver.run_until_idle()
    assert (driver.capture_pixels(), match.file.head) == initial_state
    assert driver.app.is_running
    assert not projector.is_open


def test_the_projector_is_blanked_resized_closed_and_reopened_without_changing_the_scene(driver, tmp_path):
    projector = open_projector(
        open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "movement"))
    )
    initial_pixels = capture_projector_pixels(driver)
    scene = driver.app.scene
    driver.press_key(pygame.K_F9)
    assert not any(capture_projector_pixels(driver))
    driver.press_key(pygame.K_F9)
    assert capture_projector_pixels(driver) == initial_pixels
    projector.window.size = 640, 400
    assert len(capture_projector_pixels(driver)) == 640 * 400 * 3
    projector.window.size = 1024, 768
    for control in ("Menu", "Projector", "Switch it off", "Open the projector"):
        driver.click_control(control)
    assert capture_projector_pixels(driver) == initial_pixels
    assert driver.app.scene is scene
    driver.click_control("High contrast, for a washed-out wall")
    assert capture_projector_pixels(driver) != initial_pixels


def test_the_referee_pings_and_follows_a_hex(driver, tmp_path):
    projector = open_projector(
        open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "movement"))
    )
    whole_map_pixels = capture_projector_pixels(driver)
    driver.move_mouse(driver.get_star_position("Edge"))
    driver.post_event(pygame.KEYDOWN, key=pygame.K_p, mod=0, unicode="p")
    for _ in range(2):
        driver.app.process_frame(pygame.event.get())
    assert pygame.image.tobytes(projector.window.get_surface(), "RGB") != whole_map_pixels
    assert capture_projector_pixels(driver) == whole_map_pixels
    driver.press_key(pygame.K_l)
    map_view = projector.projector_display._spectator_map.map
    assert map_view.get_screen_position(HEX_BY_NAME["Edge"]) == pytest.approx(map_view.area.center, abs=2)
    driver.press_key(pygame.K_l)
    assert capture_projector_pixels(driver) == whole_map_pixels


def test_a_click_zooms_the_projector_and_gives_no_order(driver, tmp_path):
    projector = open_projector(
        open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "movement"))
    )
    whole_map_pixels = capture_projector_pixels(driver)
    for control in ("First Fleet", "Close in"):
        driver.click_control(control)
    driver.click_star("Edge")
    assert projector.projector_display.zoomed_hex == HEX_BY_NAME["Edge"]
    assert not driver.view.own_empire.fleets[0].route
    driver.click_control("Whole map")
    assert capture_projector_pixels(driver) == whole_map_pixels


def test_a_recap_plays_past_turns_and_returns_to_the_present(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path))
    projector = open_projector(open_player_screen(driver, match))
    current_pixels = capture_projector_pixels(driver)
    headings = []
    projector.projector_display.play_recap(1)
    while projector.projector_display.is_playing_recap:
        driver.current_time += 2
        match.submit_command(Viewer((0,)), Declare(HEX_BY_NAME["Divide"], Declaration.ENGAGE))
        projector.process_frame()
        headings.append(tuple(list_painted_texts(projector.projector_display)[:2]))
    assert headings[:2] == [("Turn 2", "Recap: Movement"), ("Turn 3", "Recap: Movement")]
    assert capture_projector_pixels(driver) == current_pixels


def test_the_standalone_projector_follows_a_file_that_another_match_writes(driver, tmp_path):
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    projector_scene = StandaloneProjectorScene(driver.app, Match.open(match.file.path, catalog.load_ruleset))
    driver.app.show_scene(projector_scene)
    driver.run_until_idle()
    initial_pixels = driver.capture_pixels()
    send_fleet(match, 0, "Bright")
    driver.run_until_idle()
    assert driver.capture_pixels() == initial_pixels
    finish_phase(match)
    driver.run_until_idle()
    assert "Terran Union claims Bright." in list_painted_texts(projector_scene.projector_display)
    assert driver.capture_pixels() != initial_pixels


def test_the_projector_shows_a_skirmish(driver, tmp_path):
    start_skirmish(driver, tmp_path, *[[ShipFit(2, "fusion", "wedge")]] * 2)
    projector = open_projector(driver)
    initial_pixels = capture_projector_pixels(driver)
    move_toward_enemy(driver)
    assert capture_projector_pixels(driver) != initial_pixels
    assert {"Round 1 of 30", "Red", "Blue"} <= set(list_painted_texts(projector.projector_display))
