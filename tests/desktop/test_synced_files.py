"""The window, when a sync client or another window changes the open campaign's file."""

import shutil

import pygame
import pytest

from game.desktop.projector.window import StandaloneProjectorScene
from game.engine.events import REFEREE, Viewer
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.setup import SellAll
from tests.desktop.corridor import (
    advance_to_phase,
    create_match,
    finish_phase,
    open_player_screen,
    send_fleet,
)
from tests.desktop.test_faults import save_campaign_as
from tests.storage.faults import (
    open_copy,
    open_match,
    read_match_contents,
    replace_by_overwrite,
    replace_by_rename,
)


@pytest.fixture
def match(tmp_path):
    return advance_to_phase(create_match(tmp_path), 1, "movement")


def create_diverged_copy(driver, match, directory):
    """Give one order in the window and a different one in a copy of `match`; return the copy."""
    other_match = open_copy(match, directory / "other")
    open_player_screen(driver, match)
    driver.app.save_backup()
    driver.order_fleet_move("First Fleet", "Bright")
    send_fleet(other_match, 0, "Jade")
    return other_match


@pytest.mark.parametrize("replace_file", [replace_by_overwrite, replace_by_rename])
@pytest.mark.parametrize("choice", ["The game on screen", "The file's game"])
def test_both_diverged_histories_are_kept_and_the_user_picks_one(
    driver, match, tmp_path, replace_file, choice
):
    other_match = create_diverged_copy(driver, match, tmp_path)
    contents_by_choice = {
        "The game on screen": read_match_contents(match),
        "The file's game": read_match_contents(other_match),
    }
    replace_file(other_match.file.path, match.file.path)
    driver.click_without_delay("End movement")
    assert "Two lines of play" in driver.screen_text
    driver.press_key(pygame.K_RETURN)
    driver.click_control(choice)
    assert (
        read_match_contents(open_match(match.file.path))
        == read_match_contents(match)
        == contents_by_choice.pop(choice)
    )
    assert [read_match_contents(open_match(tmp_path / "war (other line 1).hexreach"))] == list(
        contents_by_choice.values()
    )
    finish_phase(match)
    driver.advance_clock(3)
    assert not driver.app.dialogs


def test_a_file_replaced_by_a_later_copy_is_reloaded(driver, match, tmp_path):
    open_player_screen(driver, match)
    other_match = open_copy(match, tmp_path / "other")
    advance_to_phase(other_match, 3, "movement")
    replace_by_rename(other_match.file.path, match.file.path)
    driver.advance_clock(1)
    assert driver.view.turn == 3
    driver.order_fleet_move("First Fleet", "Bright")
    assert open_match(match.file.path).get_view(Viewer((0,))).own_empire.fleets[0].route


def test_reloading_shows_the_curtain_if_the_seat_has_finished(driver, match):
    open_player_screen(driver, match)
    other_match = open_match(match.file.path)
    other_match.submit_command(Viewer((0,)), Finish())
    driver.advance_clock(1)
    assert driver.find_control("Show my empire")


def test_an_order_that_races_another_window_is_refused_and_can_be_repeated(driver, tmp_path):
    match = create_match(tmp_path)
    open_player_screen(driver, match)
    open_match(match.file.path).submit_command(Viewer((1,)), SellAll())
    driver.click_without_delay("Sell all")
    assert "That was not done" in driver.screen_text
    driver.click_control("Sell all")
    assert not any(
        open_match(match.file.path).get_view(Viewer((seat,))).own_empire.list_ships() for seat in (0, 1)
    )


@pytest.mark.parametrize(
    ("expected_title", "build_body"),
    [
        ("The file is now an older copy", lambda old_body, body: old_body),
        ("The file cannot be read", lambda old_body, body: bytes(len(body))),
        ("The file cannot be read", lambda old_body, body: body[:9000]),
    ],
)
def test_save_elsewhere_saves_the_game_on_screen(driver, match, tmp_path, expected_title, build_body):
    path = match.file.path
    old_body = path.read_bytes()
    create_diverged_copy(driver, match, tmp_path)
    expected = read_match_contents(match)
    body = build_body(old_body, path.read_bytes())
    path.write_bytes(body)
    driver.click_control("Log tab")
    driver.advance_clock(3)
    assert expected_title in driver.screen_text
    save_campaign_as(driver, tmp_path, "rescued")
    assert read_match_contents(open_match(tmp_path / "rescued.hexreach")) == expected
    assert path.read_bytes() == body
    assert not driver.app.dialogs


def test_an_unreadable_file_is_set_aside_and_written_again(driver, match, tmp_path):
    create_diverged_copy(driver, match, tmp_path)
    expected = read_match_contents(match)
    match.file.path.write_bytes(b"junk")
    driver.advance_clock(3)
    driver.click_control("Set it aside, and save again")
    assert read_match_contents(open_match(match.file.path)) == expected
    assert (tmp_path / "war (unreadable 1).hexreach").read_bytes() == b"junk"


def test_the_dialog_closes_when_the_missing_file_is_restored(driver, match, tmp_path):
    open_player_screen(driver, match)
    moved_path = match.file.path.rename(tmp_path / "away")
    driver.advance_clock(3)
    assert "The file has gone" in driver.screen_text
    moved_path.rename(match.file.path)
    driver.advance_clock(1)
    assert not driver.app.dialogs


def test_leaving_a_conflict_needs_confirmation_and_reopening_offers_the_overwritten_history(
    driver, match, tmp_path
):
    other_match = create_diverged_copy(driver, match, tmp_path)
    expected = read_match_contents(match)
    replace_by_rename(other_match.file.path, match.file.path)
    driver.advance_clock(3)
    for control in ("Later", "Menu", "Main menu", "Leave without saving", "Continue"):
        driver.click_control(control)
    assert "Two lines of play" in driver.screen_text
    driver.click_control("Go back to the game played here")
    assert read_match_contents(open_match(match.file.path)) == expected
    preserved_match = open_match(tmp_path / "war (other line 1).hexreach")
    assert read_match_contents(preserved_match) == read_match_contents(other_match)
    assert not driver.app.dialogs


def test_a_file_replaced_by_an_older_copy_while_closed_is_reported_once(driver, match, tmp_path):
    old_path = shutil.copy(match.file.path, tmp_path / "old")
    create_diverged_copy(driver, match, tmp_path)
    driver.click_control("Menu")
    driver.click_control("Main menu")
    replace_by_overwrite(old_path, match.file.path)
    driver.click_control("Continue")
    assert "This is an older copy" in driver.screen_text
    for control in ("Play this file's game", "Show my empire", "Menu", "Main menu", "Continue"):
        driver.click_control(control)
    assert not driver.app.dialogs
    assert driver.app.match.get_view(REFEREE) == open_match(old_path).get_view(REFEREE)


def test_the_projector_follows_a_file_that_is_replaced(driver, match, tmp_path):
    other_match = open_copy(match, tmp_path / "other")
    driver.app.show_scene(StandaloneProjectorScene(driver.app, match))
    match.file.path.write_bytes(b"")
    driver.advance_clock(2)
    replace_by_rename(advance_to_phase(other_match, 3, "movement").file.path, match.file.path)
    driver.advance_clock(2)
    assert driver.app.scene.projector_display._content.turn_label == "Turn 3"
    unrelated_match = advance_to_phase(create_match(tmp_path, "next"), 2, "movement")
    replace_by_rename(unrelated_match.file.path, match.file.path)
    driver.advance_clock(2)
    assert driver.app.scene.projector_display._content.turn_label == "Turn 2"
    assert not driver.app.dialogs
