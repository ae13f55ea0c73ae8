"""What the profile preserves when the program crashes, or the user leaves a question unanswered."""

import shutil

import pytest

from game.desktop.projector.window import StandaloneProjectorScene
from game.desktop.scenes.menu import open_campaign
from game.engine.events import Viewer
from tests.desktop.corridor import advance_to_phase, create_match, open_player_screen, send_fleet
from tests.desktop.driver import Driver
from tests.storage.faults import open_match, read_match_contents, replace_by_rename


@pytest.fixture
def match(driver, tmp_path):
    """Back up turn 1 and copy it to `old`, then play on to turn 3 with no further backup."""
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    open_player_screen(driver, match)
    driver.app.save_backup()
    shutil.copy(match.file.path, tmp_path / "old")
    send_fleet(match, 0, "Bright")
    return advance_to_phase(match, 3, "movement")


def reopen_after_crash(driver, path):
    driver = Driver(driver.app.profile.directory)
    open_campaign(driver.app, path)
    driver.run_until_idle()
    return driver


def test_orders_since_the_last_backup_survive_a_crash_and_an_older_copy(driver, match, tmp_path):
    expected = read_match_contents(match)
    replace_by_rename(tmp_path / "old", match.file.path)
    reopen_after_crash(driver, match.file.path).click_control("Go back to the game played here")
    assert read_match_contents(open_match(match.file.path)) == expected


def test_a_damaged_file_is_offered_its_last_whole_commit(driver, match, tmp_path):
    expected = read_match_contents(match)
    send_fleet(match, 1, "Far")
    [log_path] = (tmp_path / "profile" / "backups").glob("*.log")
    log_path.write_bytes(log_path.read_bytes()[:-10])
    match.file.path.write_bytes(b"")
    driver = reopen_after_crash(driver, match.file.path)
    driver.click_control("Open the backup")
    assert read_match_contents(driver.app.match) == expected


def test_an_unanswered_older_copy_is_asked_about_again(driver, match, tmp_path):
    expected = read_match_contents(match)
    replace_by_rename(tmp_path / "old", match.file.path)
    for _ in range(2):
        driver = reopen_after_crash(driver, match.file.path)
        assert "This is an older copy" in driver.screen_text
        driver.app.save_backup()
    driver.click_control("Play this file's game")
    assert read_match_contents(open_match(tmp_path / "war (other line 1).hexreach")) == expected
    assert not reopen_after_crash(driver, match.file.path).app.dialogs


def test_a_draft_is_written_again_when_a_copy_without_it_replaces_the_file(driver, match, tmp_path):
    shutil.copy(match.file.path, tmp_path / "same")
    driver.app.monitor.drafts.get_draft(Viewer((0,)), "form", list[int], []).append(7)
    driver.app.monitor.save_drafts()
    replace_by_rename(tmp_path / "same", match.file.path)
    driver.advance_clock(1)
    drafts = reopen_after_crash(driver, match.file.path).app.monitor.drafts
    assert drafts.get_draft(Viewer((0,)), "form", list[int], []) == [7]


def test_the_projector_says_when_its_file_is_lost(driver, tmp_path):
    match = create_match(tmp_path)
    driver.app.show_scene(StandaloneProjectorScene(driver.app, match))
    moved_path = match.file.path.rename(tmp_path / "away")
    driver.advance_clock(7)
    assert "war.hexreach cannot be read" in driver.screen_text
    moved_path.rename(match.file.path)
    driver.advance_clock(1)
    assert "cannot be read" not in driver.screen_text
