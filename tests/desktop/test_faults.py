"""When a campaign cannot be saved or read, the window names the cause and offers a recovery."""

import shutil

import pytest

from game import catalog
from game.engine.events import REFEREE, Viewer
from game.match.match import Match
from game.storage.backups import MAX_BACKUP_COUNT
from tests.desktop.corridor import advance_to_phase, create_match, finish_phase, open_player_screen
from tests.storage.faults import fill_disk, make_read_only

FAULTS_BY_CAUSE = {
    "its disk is full": fill_disk,
    "it is read-only": make_read_only,
    "moved, renamed or deleted": lambda monkeypatch, path: path.unlink(),
}


def save_campaign_as(driver, directory, file_name):
    driver.click_control("Save elsewhere…")
    driver.drop_file(directory / "any")
    driver.fill_field("File name", file_name)
    driver.click_control("Save")


@pytest.mark.parametrize("cause", FAULTS_BY_CAUSE)
def test_a_save_error_names_its_cause_and_play_continues_in_another_file(
    driver, tmp_path, monkeypatch, cause
):
    match = create_match(tmp_path)
    open_player_screen(driver, match).click_control("Sell all")
    FAULTS_BY_CAUSE[cause](monkeypatch, match.file.path)
    driver.click_without_delay("Buy Wren")
    assert cause in driver.screen_text
    assert not match.get_view(Viewer((0,))).own_empire.list_ships()
    save_campaign_as(driver, tmp_path, "rescued")
    driver.click_control("Buy Wren")
    rescued_match = Match.open(tmp_path / "rescued.hexreach", catalog.load_ruleset)
    assert len(rescued_match.get_view(Viewer((0,))).own_empire.list_ships()) == 1


def test_an_order_works_once_a_read_only_file_is_writable_again(driver, tmp_path, monkeypatch):
    match = create_match(tmp_path)
    with monkeypatch.context() as patch:
        make_read_only(patch, match.file.path)
        open_player_screen(driver, match).click_control("Sell all")
        assert "it is read-only" in driver.screen_text
    driver.click_control("Cancel")
    driver.click_control("Sell all")
    reopened_match = Match.open(match.file.path, catalog.load_ruleset)
    assert not reopened_match.get_view(Viewer((0,))).own_empire.list_ships()


def test_another_directory_can_be_chosen_if_the_campaigns_directory_is_unusable(driver, tmp_path):
    driver.app.profile.campaigns_directory = tmp_path / "file" / "campaigns"
    (tmp_path / "file").touch()
    driver.click_control("Learn to play")
    save_campaign_as(driver, tmp_path, "here")
    driver.click_control("Learn to play")
    assert driver.app.match.file.path == tmp_path / "here.hexreach"


def test_backups_rotate_and_the_newest_valid_one_is_offered_for_a_corrupt_file(driver, tmp_path):
    match = create_match(tmp_path)
    stages = []
    open_player_screen(driver, match)
    for _ in range(MAX_BACKUP_COUNT + 2):
        finish_phase(match)
        stages.append(match.status.stage)
        driver.app.save_backup()
    for control in ("Menu", "Main menu"):
        driver.click_control(control)
    backups = driver.app.profile.backups.list_by_path(match.file.path)
    assert len(backups) == MAX_BACKUP_COUNT
    for path in (match.file.path, backups[0]):
        path.write_bytes(path.read_bytes()[:20_000])
    damaged_copy_path = shutil.copy(match.file.path, tmp_path / "as it was")
    driver.drop_file(match.file.path)
    assert "backup is from turn {}, {}".format(*stages[-2]) in driver.screen_text
    driver.click_control("Open the backup")
    assert driver.app.match.status.stage == stages[-2]
    assert match.file.path.read_bytes() == damaged_copy_path.read_bytes()


def test_a_deleted_campaign_is_listed_with_its_backup(driver):
    driver.click_control("Quick solo game")
    path = driver.app.match.file.path
    title = driver.app.match.file.metadata.title
    for control in ("Menu", "Main menu"):
        driver.click_control(control)
    path.unlink()
    for control in ("Open a campaign", path.name, "Open the backup"):
        driver.click_control(control)
    assert driver.app.match.file.metadata.title == title


def test_a_deleted_campaign_keeps_its_backups_when_a_new_one_takes_its_name(driver, tmp_path):
    old_match = advance_to_phase(create_match(tmp_path), 3, "movement")
    old_view = old_match.get_view(REFEREE)
    open_player_screen(driver, old_match)
    driver.click_control("Menu")
    driver.click_control("Main menu")
    old_match.file.path.unlink()
    match = create_match(tmp_path)
    open_player_screen(driver, match)
    for _ in range(MAX_BACKUP_COUNT + 2):
        finish_phase(match)
        driver.app.save_backup()
    for control in ("Menu", "Main menu", "Open a campaign", "Backups…"):
        driver.click_control(control)
    driver.click_control("War", 1)
    driver.click_control("War")
    assert driver.app.match.get_view(REFEREE) == old_view


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copy])
def test_backups_follow_a_campaign_to_another_name(driver, tmp_path, transfer):
    match = advance_to_phase(create_match(tmp_path), 3, "movement")
    open_player_screen(driver, match)
    driver.click_control("Menu")
    driver.click_control("Main menu")
    path = transfer(match.file.path, tmp_path / "renamed.hexreach")
    path.write_bytes(path.read_bytes()[:5000])
    driver.drop_file(path)
    driver.click_control("Open the backup")
    assert driver.app.match.get_view(REFEREE) == match.get_view(REFEREE)


def test_a_zero_filled_file_is_offered_the_backups_of_its_path(driver, tmp_path):
    match = advance_to_phase(create_match(tmp_path), 3, "movement")
    open_player_screen(driver, match)
    driver.click_control("Menu")
    driver.click_control("Main menu")
    match.file.path.write_bytes(bytes(50_000))
    driver.drop_file(match.file.path)
    driver.click_control("Open the backup")
    assert driver.app.match.get_view(REFEREE) == match.get_view(REFEREE)


def test_a_profile_that_cannot_hold_backups_is_reported_once(driver, tmp_path):
    open_player_screen(driver, create_match(tmp_path))
    (driver.app.profile.directory / "backups").touch()
    driver.app.save_backup()
    driver.run_until_idle()
    assert "No backups are being made" in driver.screen_text
    driver.click_control("Close")
    driver.app.save_backup()
    driver.run_until_idle()
    assert not driver.app.dialogs
    driver.click_control("Menu")
    assert "No backups are being made" in driver.screen_text
