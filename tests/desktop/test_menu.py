"""The menu and set-up."""

import sqlite3

import pygame
import pytest

from game.engine.options import ChoiceField, get_option_fields
from game.maps.starmap import Star
from game.rulesets.derek.options import PRESETS, Options
from tests.desktop.corridor import STARS, create_match, open_player_screen, write_corridor_map
from tests.desktop.driver import Driver


def start_campaign(driver):
    driver.click_control("Start campaign")
    driver.click_control("Show my empire")


def test_three_clicks_start_a_campaign_with_a_fleet(driver):
    driver.click_control("New campaign")
    start_campaign(driver)
    assert driver.view.options == Options()
    assert driver.view.own_empire.fleets


def test_every_option_can_be_changed_and_is_explained(driver):
    driver.click_control("New campaign")
    for field in get_option_fields(Options).values():
        if isinstance(field, ChoiceField):
            choice, description = list(field.descriptions.items())[-1]
            driver.click_control(f"{field.title}: {choice}")
        else:
            label = f"{field.title}: {field.part_labels[0]}" if field.part_labels else field.title
            driver.click_control(f"{label} plus")
            description = field.explanation
        assert description in driver.app.ui.painted_texts
    start_campaign(driver)
    assert all(
        getattr(driver.view.options, key) != getattr(Options(), key) for key in get_option_fields(Options)
    )


def test_a_preset_and_a_generated_map_for_five_seats(driver):
    driver.click_control("New campaign")
    for control in ("Preset: Short war", "Add an empire", "Add an empire", "Roll a new map"):
        driver.click_control(control)
    start_campaign(driver)
    assert driver.view.options == Options(**PRESETS["short-war"].values)
    assert len(set(driver.view.homes)) == 5


@pytest.mark.parametrize(
    ("field_name", "text", "expected_message"),
    [("Empire 2", "terran union", "Two empires are named"), ("Victory share", "500", "from 10 to 100")],
)
def test_an_invalid_setup_field_shows_its_error(driver, field_name, text, expected_message):
    driver.click_control("New campaign")
    driver.fill_field(field_name, text)
    assert expected_message in driver.scroll_to_control("Start campaign").error_message


def test_stepping_stones_are_offered_for_a_star_out_of_reach(driver, tmp_path):
    driver.click_control("New campaign")
    map_path = write_corridor_map(tmp_path, [*STARS, Star("Lonely", 13, 8)])
    driver.post_event(pygame.DROPFILE, file=str(map_path))
    for control in ("Close", "Start campaign", "Add stepping stones"):
        driver.run_until_idle()
        driver.click_control(control)
    start_campaign(driver)
    assert driver.get_star_hex("Lonely") in driver.view.lanes.compute_jump_counts(driver.view.homes[:1])


def test_a_campaign_is_found_by_browsing_and_opens_on_the_curtain(driver, tmp_path, monkeypatch):
    (tmp_path / "club").mkdir()
    create_match(tmp_path / "club").close()
    monkeypatch.chdir(tmp_path)
    for control in ("Open a campaign", "Browse…", "club", "war.hexreach"):
        driver.click_control(control)
    assert driver.find_control("Show my empire")


def test_a_newer_file_format_is_reported_and_the_file_is_unchanged(driver, tmp_path):
    match = create_match(tmp_path)
    open_player_screen(driver, match)
    match.close()
    with sqlite3.connect(match.file.path) as connection:
        connection.execute("PRAGMA user_version = 99")
    original_bytes = match.file.path.read_bytes()
    restarted_driver = Driver(driver.app.profile.directory)
    restarted_driver.click_control("Continue")
    assert "saved by a newer Hexreach" in restarted_driver.screen_text
    assert match.file.path.read_bytes() == original_bytes


def test_an_unexpected_error_is_logged_and_the_campaign_stays_open(driver, tmp_path, monkeypatch):
    match = create_match(tmp_path)
    open_player_screen(driver, match)
    monkeypatch.setattr(match.rules, "apply_command", lambda *_: 1 / 0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        driver.click_control("Sell all")
    assert "Your campaign is safe" in driver.screen_text
    assert driver.view.own_empire.fleets


def test_settings_persist_across_restarts(tmp_path):
    driver = Driver(tmp_path, (1920, 1080))
    for control in ("Settings", "Interface scale: 125%", "Animations"):
        driver.click_control(control)
    restarted_driver = Driver(tmp_path, (1920, 1080))
    assert (restarted_driver.app.ui.scale, restarted_driver.app.profile.settings.animations) == (1.5, False)
