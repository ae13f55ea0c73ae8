"""Panning, zooming, labels and layout."""

from itertools import combinations
from random import Random

import pygame
import pytest

from game.desktop.map_view.labels import LabelLayout
from game.engine.layers import Site
from tests.desktop.corridor import SEAT_NAMES, create_contact_at_divide, create_match, open_player_screen
from tests.desktop.driver import Driver


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans_without_clicking(driver, tmp_path):
    open_player_screen(driver, create_match(tmp_path))
    fitted_sol_position, cross_position = driver.get_star_position("Sol"), driver.get_star_position("Cross")
    driver.scroll_wheel(cross_position, 3)
    assert driver.get_star_position("Cross") == pytest.approx(cross_position, abs=2)
    assert driver.get_star_position("Sol")[0] < fitted_sol_position[0] - 100
    drag_start_position = driver.get_star_position("Cross")
    driver.post_event(pygame.MOUSEBUTTONDOWN, pos=cross_position, button=1)
    driver.move_mouse((cross_position[0] + 50, cross_position[1] + 30), (1, 0, 0))
    driver.post_event(pygame.MOUSEBUTTONUP, pos=(cross_position[0] + 50, cross_position[1] + 30), button=1)
    driver.run_until_idle()
    assert driver.get_star_position("Cross") == (drag_start_position[0] + 50, drag_start_position[1] + 30)
    assert driver.app.scene.active_tab == "Buy"
    driver.press_key(pygame.K_RIGHT)
    assert driver.get_star_position("Cross")[0] < drag_start_position[0] + 50
    driver.press_key(pygame.K_f)
    assert driver.get_star_position("Sol") == fitted_sol_position


def test_an_idle_window_draws_nothing(driver, tmp_path):
    open_player_screen(driver, create_match(tmp_path))
    assert not driver.app.process_frame([])


@pytest.mark.parametrize("hex_pixels", [8, 20, 40, 90])
def test_labels_never_overlap(driver, hex_pixels):
    rng = Random(hex_pixels)
    cells = rng.sample([(x, y) for x in range(14) for y in range(14)], 80)
    sites = [
        (
            Site(
                site_index,
                "Zubeneschamali"[: rng.randint(3, 14)],
                rng.choice([None, 1]),
                "120",
                kind="star" if site_index else "home",
            ),
            x * hex_pixels,
            y * hex_pixels,
        )
        for site_index, (x, y) in enumerate(cells)
    ]
    text_rects = [
        label_surface.get_bounding_rect(200).move(rect.topleft).inflate(0, -4)
        for label_surface, rect in LabelLayout(hex_pixels, 1).generate_labels(sites)
    ]
    assert text_rects
    assert not any(first.colliderect(second) for first, second in combinations(text_rects, 2))


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (2560, 1080), (3840, 2160), (1024, 768)])
def test_controls_fit_the_window_with_the_longest_names(tmp_path, size):
    seat_names = [f"{'W' * 78} {seat}" for seat in range(len(SEAT_NAMES))]
    driver = Driver(tmp_path, size)
    open_player_screen(driver, create_contact_at_divide(create_match(tmp_path, seat_names=seat_names)))
    fixed_regions = [region for region in driver.app.ui.hit_regions if region.action and not region.scroll]
    assert all(driver.app.ui.rect.contains(region.rect) for region in fixed_regions)
    assert not any(first.rect.colliderect(second.rect) for first, second in combinations(fixed_regions, 2))
