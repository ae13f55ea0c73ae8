"""Spheres of influence, by real input events."""

from random import Random

import pygame
import pytest

from game import catalog
from game.desktop.game_screen.results_scene import ResultsScene
from game.desktop.projector.window import StandaloneProjectorScene
from game.desktop.scenes.menu import start_session
from game.engine.cube import encode_position
from game.maps.art import EMPTY_MAP
from game.match.match import Match
from game.rulesets.spheres.options import Options
from tests.desktop.random_input import send_random_input


def start_spheres_match(driver, directory, **options):
    match = Match.create(
        directory / "war",
        catalog.load_ruleset("spheres"),
        EMPTY_MAP,
        ["League", "Crown"],
        Options(**options),
        "War",
        5,
    )
    start_session(driver.app, match)
    driver.run_until_idle()
    return match


def test_a_short_war_is_played_from_the_menu_to_its_end(driver):
    for control in ("Spheres", "Preset: Short war", "Start the war"):
        driver.click_control(control)
    while not isinstance(driver.app.scene, ResultsScene):
        driver.press_key(pygame.K_RETURN)
        if driver.app.dialogs:
            driver.press_key(pygame.K_a)
    assert "Size lost" in driver.screen_text


def test_the_source_rules_example_opening_is_typed_in_and_its_losses_are_entered(driver, tmp_path):
    start_spheres_match(driver, tmp_path, real_dice=True)
    driver.type_text("117")
    assert "cannot be 7" in driver.screen_text
    driver.type_text("6\r112\r")
    driver.click_control("Begin period 1")
    driver.type_text("1 433 446 12234566 5122346 4 4 4 6 1 3 ".replace(" ", "\r"))
    assert "Distance 5, sphere 1: 4 penalty dice" in driver.screen_text
    assert not driver.app.dialogs
    for control in ("Fight the battle…", "Print the sheet", "Enter the losses…"):
        driver.click_control(control)
    ship = driver.view.briefing.forces[1].ships[0]
    assert ship.name in next((tmp_path / "profile").rglob("*.html")).read_text(encoding="utf-8")
    driver.fill_field("Size lost by League", 9)
    assert "cannot lose 9" in driver.screen_text
    driver.fill_field("Size lost by League", 1)
    driver.click_control(f"{ship.name}, size 4")
    driver.click_control("Enter losses")
    driver.type_text("5\r")
    assert "lost 4 of 8" in driver.screen_text
    assert "−1 to its sphere roll" in driver.screen_text


def test_a_battle_goes_to_the_board_and_back_and_the_projector_and_replay_follow(driver, tmp_path):
    match = start_spheres_match(driver, tmp_path)
    for control in ("Begin period 1", "Fight the battle…", "As Crown"):
        driver.click_control(control)
    assert [driver.view.board.get_side(seat).captain for seat in (0, 1)] == ["normal", "human"]
    for control in (
        "Menu",
        "Replay",
        "Back",
        "Back",
        "Next",
        "Next",
        "Back to the game",
        "Auto-resolve…",
        "Auto-resolve",
    ):
        driver.click_control(control)
    projector_display = StandaloneProjectorScene(driver.app, match).projector_display
    assert projector_display.is_battle_map
    driver.click_control("Carry the losses over")
    assert driver.view.step == "aftermath"
    assert projector_display.poll_for_changes()
    assert not projector_display.is_battle_map


def test_dragging_rotates_the_cube_and_hovering_shows_a_stars_coordinates(driver, tmp_path):
    start_spheres_match(driver, tmp_path)
    driver.click_control("Begin period 1")
    site_index = encode_position(driver.view.briefing.site)
    initial_position = driver.get_star_position(site_index)
    driver.move_mouse((300, 300))
    driver.post_event(pygame.MOUSEBUTTONDOWN, pos=(300, 300), button=pygame.BUTTON_LEFT)
    driver.move_mouse((420, 340), (1, 0, 0))
    driver.post_event(pygame.MOUSEBUTTONUP, pos=(420, 340), button=pygame.BUTTON_LEFT)
    driver.move_mouse(driver.get_star_position(site_index))
    assert driver.get_star_position(site_index) != initial_position
    assert "({}, {}, {})".format(*driver.view.briefing.site) in driver.app.ui.painted_texts
    driver.click_control("Fit")
    assert driver.get_star_position(site_index) == initial_position


@pytest.mark.parametrize("real_dice", [False, True])
def test_random_input_breaks_nothing(driver, tmp_path, real_dice):
    match = start_spheres_match(driver, tmp_path, real_dice=real_dice, opening_grace=True)
    rng = Random(1)
    for _ in range(400):
        send_random_input(driver, rng)
    assert match.file.head.step
