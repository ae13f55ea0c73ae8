"""A half-typed form is saved in the campaign, and survives a crash."""

import pygame

from game.desktop.scenes.menu import open_campaign
from game.engine.events import PUBLIC, Viewer
from game.match.drafts import DraftStore
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
from tests.desktop import test_spheres
from tests.desktop.corridor import HEX_BY_NAME, create_contact_at_divide, create_match, finish_phase
from tests.desktop.driver import Driver
from tests.storage.faults import make_read_only, open_match


def open_in_new_window(path, profile_directory):
    """Open the campaign at `path` in a new `Driver`, as after a crash: the old window saves nothing."""
    driver = Driver(profile_directory)
    open_campaign(driver.app, path)
    driver.run_until_idle()
    return driver


def start_battle(directory):
    match = create_contact_at_divide(create_match(directory, seat_names=["Terran Union", "Antares Clans"]))
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], Declaration.ENGAGE))
    finish_phase(match)
    return match


def open_result_form(path, profile_directory):
    driver = open_in_new_window(path, profile_directory)
    for control in ("Show the map", "Battle of Divide", "On the tabletop"):
        driver.click_control(control)
    return driver


def test_a_half_typed_result_survives_a_crash_and_is_not_a_commit(tmp_path):
    match = start_battle(tmp_path)
    driver = open_result_form(match.file.path, tmp_path / "first")
    driver.type_text("2")
    driver.press_key(pygame.K_DOWN)
    driver.type_text("c")
    expected = driver.app.dialogs[-1]._draft.results
    assert [(result.hull_lost, result.captor) for result in expected.values()][:2] == [(2, None), (0, 1)]
    assert open_match(match.file.path).file.history == match.file.history
    driver = open_result_form(match.file.path, tmp_path / "second")
    assert driver.app.dialogs[-1]._draft.results == expected
    driver.app.request_quit()
    assert not driver.app.is_running


def test_quitting_asks_first_if_the_result_could_not_be_saved(tmp_path, monkeypatch):
    match = start_battle(tmp_path)
    driver = open_result_form(match.file.path, tmp_path / "profile")
    make_read_only(monkeypatch, match.file.path)
    driver.type_text("2")
    assert "not saved yet" in driver.screen_text
    driver.post_event(pygame.QUIT)
    driver.run_until_idle()
    assert driver.find_control("Quit without saving")


def test_half_typed_losses_in_spheres_survive_a_crash(driver, tmp_path):
    match = test_spheres.start_spheres_match(driver, tmp_path)
    while not driver.find_control("Fight the battle…"):
        driver.press_key(pygame.K_RETURN)
    for window_index in range(2):
        driver = open_in_new_window(match.file.path, tmp_path / str(window_index))
        driver.click_control("Fight the battle…")
        driver.click_control("Enter the losses…")
        if window_index == 0:
            driver.fill_field("Size lost by League", 1)
    driver.click_control("Enter losses")
    assert driver.view.periods[-1].battle_records[-1].lost == (1, 0)


def test_a_draft_is_private_to_its_viewer_follows_save_as_and_expires_with_the_phase(tmp_path):
    match = create_match(tmp_path)
    viewer = Viewer((0,))

    def read_draft(viewer):
        return DraftStore(open_match(match.file.path)).get_draft(viewer, "form", list[int], [])

    store = DraftStore(match)
    store.get_draft(viewer, "form", list[int], []).append(7)
    store.save_changes()
    match.file.path.unlink()
    match.save_as(tmp_path / "saved")
    store.save_changes()
    assert [read_draft(other_viewer) for other_viewer in (viewer, Viewer((1,)), PUBLIC)] == [[7], [], []]
    finish_phase(match)
    assert read_draft(viewer) == store.get_draft(viewer, "form", list[int], []) == []
