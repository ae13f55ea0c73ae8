"""Fuzzes each ruleset with random input, starting at its set-up. HEXREACH_INPUTS sets the input count."""

import os
import weakref
from random import Random

import pygame
import pytest

from game import catalog
from game.desktop.scenes.menu import MainMenu
from game.engine.events import REFEREE
from tests.desktop.random_input import send_random_input
from tests.scenarios import import_test_module

INPUT_COUNT = int(os.environ.get("HEXREACH_INPUTS", 400))
MAX_INPUTS_PER_GAME = 2500


def start_random_game(driver, ruleset_name, rng):
    """Reset the window, and start a game of `ruleset_name` with up to three random set-up choices."""
    app = driver.app
    app.set_monitor(None)
    pygame.display.set_mode((1280, 720))
    driver.post_event(pygame.WINDOWSIZECHANGED)
    app.show_scene(MainMenu(app))
    driver.run_until_idle()
    driver.click_control(catalog.get_menu_label(ruleset_name))
    setup_controls = [
        region.key[0]
        for region in app.ui.hit_regions
        if region.key[0].startswith(("Preset", "Player 2", "Player 3"))
    ]
    for control in rng.sample(setup_controls, min(len(setup_controls), 3)):
        driver.click_control(control)
    driver.press_key(pygame.K_RETURN)
    app.run_idle_tasks()


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_no_exception_no_dead_end_and_no_broken_invariant(driver, ruleset_name):
    rng = Random(ruleset_name)
    assert_invariants = import_test_module(ruleset_name, "invariants").assert_invariants
    checked_revisions = set()
    inputs_since_game_over = 0
    for input_index in range(INPUT_COUNT):
        match = driver.app.match
        inputs_since_game_over = inputs_since_game_over + 1 if match and match.status.is_over else 0
        if not match or input_index % MAX_INPUTS_PER_GAME == 0 or inputs_since_game_over > 60:
            start_random_game(driver, ruleset_name, rng)
        elif (revision_key := (match.file.path, match.file.head.revision)) not in checked_revisions:
            checked_revisions.add(revision_key)
            assert_invariants(match.get_view(REFEREE))
        send_random_input(driver, rng)
        driver.app.run_background_work(driver.current_time)
    assert len(checked_revisions) > INPUT_COUNT // 200


def test_a_closed_match_is_freed_by_the_idle_tasks(driver):
    start_random_game(driver, "derek", Random(1))
    closed_match_ref = weakref.ref(driver.app.match)
    start_random_game(driver, "derek", Random(2))
    assert driver.app.match
    assert closed_match_ref() is None
