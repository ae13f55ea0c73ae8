"""Playing with computer empires, by real input events."""

import secrets

import pygame
import pytest

from game.desktop.game_screen.curtain import CurtainScene
from game.desktop.game_screen.results_scene import ResultsScene
from game.desktop.scenes import lab
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.derek import guide
from game.rulesets.derek.match_edits import SetPlayer


@pytest.fixture(autouse=True)
def fixed_seed(monkeypatch):
    monkeypatch.setattr(secrets, "randbits", lambda bits: 11)


def confirm_and_run_ai(driver):
    driver.press_key(pygame.K_RETURN)
    driver.run_background_work()


def play_phase(driver):
    """Auto-resolve one pending battle, or else accept any suggested orders and end the phase."""
    control_names = [region.key[0] for region in driver.app.ui.hit_regions]
    if battle_controls := [name for name in control_names if name.startswith("Auto-resolve your")]:
        driver.click_control(battle_controls[0])
        driver.run_background_work()
        return
    if (suggest_button := driver.find_control("Suggest orders")) and not suggest_button.error_message:
        driver.click_control("Suggest orders")
    confirm_and_run_ai(driver)


def configure_campaign(driver, *player_kinds):
    driver.click_control("New campaign")
    for seat_number, player_kind in enumerate(player_kinds, 1):
        driver.click_control(f"Player {seat_number}: {player_kind}")


def test_a_quick_solo_game_is_one_click_has_no_curtain_and_plays_to_its_end(driver):
    driver.click_control("Rivals")
    driver.click_control("Rivals: 1")
    driver.click_control("Level: Easy")
    driver.click_control("Close")
    driver.click_control("Quick solo game")
    driver.click_control("Systems")
    assert driver.view.computers == {1: "easy"}
    assert "Easy computer" in driver.screen_text
    driver.click_control("Close")
    driver.press_key(pygame.K_h)
    for _ in range(150):
        if isinstance(driver.app.scene, ResultsScene):
            break
        assert driver.app.scene.viewer == Viewer((0,))
        play_phase(driver)
    assert "Terran Union wins" in driver.screen_text


def test_with_no_rivals_it_is_a_sandbox(driver):
    driver.click_control("Rivals")
    driver.click_control("Rivals: None")
    driver.click_control("Close")
    driver.click_control("Quick solo game")
    for _ in range(5):
        play_phase(driver)
    view = driver.view
    assert len(view.names) == 1 < len(view.owners) < view.systems_to_win == len(view.starmap.systems)


def test_suggested_orders_can_be_edited_and_undone_in_one_step(driver):
    driver.click_control("Quick solo game")
    while driver.view.phase != "movement":
        confirm_and_run_ai(driver)
    initial_empire = driver.view.own_empire
    driver.press_key(pygame.K_s)
    assert "Suggested:" in driver.screen_text
    assert any(fleet.route for fleet in driver.view.own_empire.fleets)
    assert driver.view.pending_seats[0] == 0
    driver.click_control("Undo")
    assert driver.view.own_empire == initial_empire


def test_the_guide_is_played_through_every_lesson(driver):
    driver.click_control("Learn to play")
    assert driver.scroll_to_control("End movement").error_message
    for star_name in ("Vega", "Altair", "Rigel"):
        if driver.find_control("Next"):
            assert "Vega's is 140" in driver.screen_text
            driver.click_control("Next")
        driver.order_fleet_move(guide.EXPEDITION, star_name)
        confirm_and_run_ai(driver)
    assert "Your supply is cut" in driver.screen_text
    assert guide.RIGEL not in driver.view.own_empire.supply
    driver.click_control("Next")
    driver.order_fleet_move(guide.GUARD, "Vega")
    confirm_and_run_ai(driver)
    driver.click_control("Engage")
    confirm_and_run_ai(driver)
    driver.press_key(pygame.K_RETURN)
    driver.click_control("Auto-resolve")
    driver.click_control("Auto-resolve it")
    while driver.app.match.status.turn == 4:
        confirm_and_run_ai(driver)
    assert driver.view.owners[guide.VEGA] == 0
    assert guide.RIGEL in driver.view.own_empire.supply
    monitor_fleet = next(fleet for fleet in driver.view.own_empire.fleets if fleet.name == guide.MONITOR)
    monitor_ship = monitor_fleet.ships[0]
    driver.click_control(monitor_ship.name)
    confirm_and_run_ai(driver)
    assert [ship.id for ship in driver.view.own_empire.mothballs[guide.SOL]] == [monitor_ship.id]
    for control in ("Next", "Yards tab", "Build Shrike", "Play on"):
        driver.click_control(control)
    assert len(driver.view.own_empire.builds) == 1
    assert not driver.view.guided
    assert not driver.find_control("Guide")


def test_the_guide_can_be_skipped_and_the_rival_then_plays(driver):
    driver.click_control("Learn to play")
    driver.click_control(guide.EXPEDITION)
    assert "Skip the guide first" in driver.scroll_to_control("Mothball").error_message
    driver.click_control("Skip the guide")
    for _ in range(3):
        confirm_and_run_ai(driver)
    assert not driver.find_control("Guide")
    assert len(driver.view.list_owned_systems(1)) > 2


def test_a_computer_moves_behind_the_public_map_and_its_empire_cannot_be_opened(driver):
    configure_campaign(driver, "Person", "Hard", "Person")
    driver.click_control("Start campaign")
    driver.click_position(driver.scroll_to_control("Seat Antares Clans").pixel_rect.center)
    for seat in (0, 2):
        assert isinstance(driver.app.scene, CurtainScene)
        assert driver.app.scene.viewer == Viewer((seat,))
        driver.press_key(pygame.K_SPACE)
        driver.press_key(pygame.K_RETURN)
    assert driver.app.scene.viewer == PUBLIC
    assert "The computer is moving…" in driver.screen_text
    driver.run_background_work()
    assert isinstance(driver.app.scene, CurtainScene)
    assert driver.app.match.status.phase == "economic"
    assert driver.app.scene.viewer == Viewer((2,))


def test_the_referee_switches_a_seat_between_ai_and_human(driver):
    configure_campaign(driver)
    for control in ("Start campaign", "Console", "Open the console"):
        driver.click_control(control)
    driver.click_control("Antares Clans is played by: Hard")
    assert driver.view.computers == {1: "hard"}
    driver.click_control("Antares Clans is played by: Person")
    assert not driver.view.computers


def test_a_campaign_of_computers_waits_to_be_started_and_can_be_paused(driver):
    configure_campaign(driver, "Easy", "Easy", "Normal")
    driver.click_control("Start campaign")
    match = driver.app.match
    assert not driver.app.run_background_work(driver.current_time)
    assert match.status.phase == "set-up"
    driver.click_control("Let the computers play")
    driver.run_background_work(lambda: match.status.turn == 3)
    driver.click_control("Pause the computers")
    paused_step = match.file.head.step
    assert not driver.app.run_background_work(driver.current_time)
    assert match.file.head.step == paused_step


def test_the_balance_lab_shows_charts_saves_a_report_and_preserves_the_setup(driver, monkeypatch):
    monkeypatch.setattr(lab, "_GAMES_PER_BATCH", 3)
    configure_campaign(driver, "Person", "Hard")
    driver.click_control("Preset: Short war")
    driver.click_control("Balance lab")
    driver.run_background_work(lambda: driver.find_control("Play 3 more"))
    assert all(text in driver.screen_text for text in ("Wins by home", "Length", "Ships built", "3 games"))
    driver.click_control("Save a report")
    [report_path] = driver.app.profile.directory.rglob("*.html")
    assert "Wins by home" in report_path.read_text(encoding="utf-8")
    driver.click_control("Back")
    driver.click_control("Start campaign")
    assert driver.app.match.status.computer_seats == (1,)
    assert driver.app.match.get_view(PUBLIC).options.turn_limit == 24


def test_a_rewind_keeps_a_newly_human_seat_and_its_curtain(driver):
    driver.click_control("Quick solo game")
    confirm_and_run_ai(driver)
    match = driver.app.match
    match.submit_command(REFEREE, SetPlayer(1, "human"))
    match.rewind_to_step(0)
    assert match.has_curtain
    assert match.status.computer_seats == (2,)
    assert match.status.phase == "set-up"


def test_assigning_the_human_seat_to_the_ai_ends_the_guide_and_hides_that_seat(driver):
    driver.click_control("Learn to play")
    for control in (
        "Menu",
        "Console",
        "Open the console",
        "Terran Union is played by: Hard",
        "Close the console",
    ):
        driver.click_control(control)
    assert driver.app.scene.viewer == PUBLIC
    assert not driver.view.guided


def test_a_solo_player_can_undo_a_typed_result(driver):
    driver.click_control("Learn to play")
    while not driver.view.battles:
        guide_controls = (name for name in ("Do it for me", "Next") if driver.find_control(name))
        end_phase_control = "End movement" if driver.view.phase == "movement" else "Seal declarations"
        driver.click_control(next(guide_controls, end_phase_control))
        driver.run_background_work()
    driver.press_key(pygame.K_RETURN)
    driver.click_control("On the tabletop")
    for _ in range(2):
        driver.press_key(pygame.K_RETURN)
    assert not driver.view.battles
    driver.click_control("Undo")
    assert driver.view.battles
