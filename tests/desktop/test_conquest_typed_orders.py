"""Conquest's typed orders and dice, by real input events."""

import pygame
import pytest

from game import catalog
from game.desktop.scenes.menu import start_session
from game.engine.events import REFEREE
from game.maps.generator import build_loaded_map
from game.match.match import Match
from game.rulesets.conquest import edits
from game.rulesets.conquest.options import PRESETS, Options
from tests.rulesets.conquest.harness import FIELD_MAP, HEX_BY_NAME


def start_match(driver, directory, preset="minimalist"):
    """Open a game against the computer, at its set-up."""
    match = Match.create(
        directory / "war",
        catalog.load_ruleset("conquest"),
        build_loaded_map(FIELD_MAP, 1),
        ["West", "East"],
        Options(**PRESETS[preset].values),
        "War",
        3,
        ("human", "easy"),
    )
    start_session(driver.app, match)
    driver.run_until_idle()
    driver.run_background_work()
    return match


def finish_step(driver):
    driver.press_key(pygame.K_RETURN)
    driver.run_background_work()


def start_battle(driver, directory, own_units, enemy_units):
    match = start_match(driver, directory)
    for seat, units in enumerate((own_units, enemy_units)):
        match.submit_command(REFEREE, edits.SetShips(seat, HEX_BY_NAME["Elm"], units))
    finish_step(driver)
    finish_step(driver)
    driver.click_control("Fire round 1")
    return match


@pytest.mark.parametrize(
    ("preset", "settlers"),
    [("minimalist", "transports"), ("maximalist", "transports"), ("radical", "expeditions")],
)
def test_a_message_is_previewed_corrected_given_and_undone(driver, tmp_path, preset, settlers):
    start_match(driver, tmp_path, preset)
    driver.click_control("Typed orders…")
    driver.type_text("build 2 scouts\r")
    assert "Entry buys 2 scouts, and no more, for 6 of its 25 IP." in driver.screen_text
    driver.click_control("Give 1 order")
    finish_step(driver)
    original_fleets = driver.view.own_empire.fleets
    assert sum(fleet.units.get("scout", 0) for fleet in original_fleets) == 6

    driver.click_control("Typed orders…")
    driver.type_text(f"5 {settlers} from fleet 1 to ash\rfleet 1 to elk\r")
    assert f"5 {settlers} from Fleet 1: to Ash, 1 turn." in driver.screen_text
    assert "Did you mean Elm?" in driver.screen_text
    driver.fill_field("Line 2", "fleet 1 to elm\r")
    driver.click_control("Give 2 orders")
    fleets = driver.view.own_empire.fleets
    assert [fleets[0].destination, fleets[-1].destination] == [HEX_BY_NAME["Elm"], HEX_BY_NAME["Ash"]]
    driver.click_control("Undo")
    assert driver.view.own_empire.fleets == original_fleets


def test_a_small_battle_shows_its_dice_in_the_panel_and_the_log(driver, tmp_path):
    start_battle(driver, tmp_path, {"corvette": 6}, {"corvette": 5})
    assert driver.screen_text.count("Corvettes at corvettes, needing a 1") == 2
    driver.click_control("Log tab")
    assert "Round 1 at Elm, fire of East." in driver.screen_text


def test_a_large_battle_shows_totals_and_has_every_roll_on_a_tab(driver, tmp_path):
    fleet_units = {"corvette": 80, "fighter": 20}
    start_battle(driver, tmp_path, fleet_units, fleet_units | {"death star": 1})
    assert "in 100 rolls. Lost" in driver.screen_text
    driver.click_control("Show every roll")
    assert "Fighters at corvettes, needing 1 to 3" in driver.screen_text
    assert "×" in driver.screen_text


def test_dice_do_not_displace_news(driver, tmp_path):
    match = start_battle(driver, tmp_path, {"corvette": 30}, {"corvette": 30})
    viewer = driver.app.scene.viewer
    assert not any(event.news for event in match.get_events(viewer, 2))
    assert [event.news for event in match.file.read_events(viewer, 2, only_news=True)] == [True, True]
