"""Conquest, by real input events."""

from random import Random

import pygame
import pytest

from game import catalog
from game.desktop.game_screen.results_scene import ResultsScene
from game.desktop.map_view.static_map_layer import iterate_visible_hexes
from game.desktop.scenes.menu import start_session
from game.engine.events import REFEREE, Viewer
from game.maps.generator import build_loaded_map
from game.match.match import Match
from game.rulesets.conquest import edits
from game.rulesets.conquest.commands import FinishStep
from game.rulesets.conquest.options import PRESETS, Options
from tests.desktop.corridor import open_player_screen
from tests.desktop.random_input import send_random_input
from tests.rulesets.conquest.harness import FIELD_MAP, HEX_BY_NAME, get_site_id


def create_conquest_match(
    directory, preset="minimalist", player_kinds=("human", "human"), file_name="war", seed=3, **options
):
    """Create a two-seat match on `FIELD_MAP`, and finish its set-up step."""
    options = Options(**{**PRESETS[preset].values, **options})
    match = Match.create(
        directory / file_name,
        catalog.load_ruleset("conquest"),
        build_loaded_map(FIELD_MAP, 1),
        ["West", "East"],
        options,
        "War",
        seed,
        player_kinds,
    )
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), FinishStep())
    return match


def end_step(driver):
    driver.press_key(pygame.K_RETURN)
    driver.run_background_work()


def test_a_colony_is_founded_and_a_research_project_is_finished(driver, tmp_path):
    start_session(driver.app, create_conquest_match(tmp_path, player_kinds=("human", "easy")))
    driver.run_until_idle()
    driver.click_control("Fleet 1")
    driver.click_star("Ash")
    end_step(driver)
    assert driver.view.step == "landings"
    assert driver.view.systems[HEX_BY_NAME["Ash"]].planets[0].kind == "Terran"
    driver.click_control(f"Land on {driver.view.get_site_name(get_site_id('Ash'))}")
    assert driver.view.own_empire.find_colony(get_site_id("Ash")).population == 35
    while driver.view.step != "production":
        end_step(driver)
    for control in (
        driver.view.get_site_name(get_site_id("Ash")),
        "Clear",
        "Scout plus",
        "Research tab",
        "Speed 3",
    ):
        driver.click_control(control)
    assert "the chance of finishing is" in driver.screen_text
    driver.click_control("Buy research")
    assert "speed 3" in driver.view.own_empire.known
    assert driver.view.own_empire.colonies[0].orders == {"scout": 1}


def test_two_people_fight_a_battle_and_override_a_target(driver, tmp_path):
    match = create_conquest_match(tmp_path)
    match.submit_command(REFEREE, edits.SetShips(1, HEX_BY_NAME["Ash"], {"corvette": 1, "transport": 2}))
    open_player_screen(driver, match).click_control("Fleet 1")
    driver.click_star("Ash")
    for control in ("End orders", "corvette: transport"):
        driver.click_control(control)
    assert "the attacker wins" in driver.screen_text
    assert driver.view.battle.attacker.target_overrides == {"corvette": "transport"}
    for control in ("Fire round 1", "Fight it out", "Go on"):
        driver.click_control(control)
    assert "Show my empire" in driver.screen_text


def test_a_besieger_allocates_fire_to_the_shield(driver, tmp_path):
    match = create_conquest_match(tmp_path, "maximalist", ("human", "easy"))
    match.submit_command(REFEREE, edits.SetColony(1, get_site_id("Ash"), 20, 0, {"shield": 1}))
    match.submit_command(REFEREE, edits.SetShips(0, HEX_BY_NAME["Ash"] - 1, {"death star": 5}))
    start_session(driver.app, match)
    driver.run_until_idle()
    driver.click_control(driver.view.own_empire.list_fleets_at(HEX_BY_NAME["Ash"] - 1)[0].name)
    driver.click_star("Ash")
    end_step(driver)
    assert "12 OF 12 HITS LEFT" in driver.screen_text
    assert "About 5.0 hits a turn" in driver.screen_text
    for _ in range(3):
        driver.click_control(f"Death stars to fire at {driver.view.get_site_name(get_site_id('Ash'))} minus")
    driver.click_control("Undo")
    assert "Held back to attack when it does: 2 death stars." in driver.screen_text
    driver.click_control("Fire at the shield")
    assert match.get_view(REFEREE).empires[1].find_colony(get_site_id("Ash")).shield_hits == 3


def test_one_key_resolves_every_battle_of_the_turn(driver, tmp_path):
    match = create_conquest_match(tmp_path, player_kinds=("human", "easy"))
    for star_name in ("Ash", "Elm"):
        for seat, ship_count in ((0, 6), (1, 1)):
            match.submit_command(
                REFEREE, edits.SetShips(seat, HEX_BY_NAME[star_name], {"corvette": ship_count})
            )
    start_session(driver.app, match)
    driver.run_until_idle()
    driver.click_control("End orders")
    assert driver.view.battle
    driver.press_key(pygame.K_a)
    battle_hexes = {
        event.hex_index for event in match.get_events(Viewer((0,)), 50) if event.text.startswith("Battle at")
    }
    assert not driver.view.battle
    assert battle_hexes == {HEX_BY_NAME["Ash"], HEX_BY_NAME["Elm"]}
    assert driver.scroll_to_control("Undo").error_message


def test_setup_remembers_the_previous_player_kinds(driver):
    for control in ("Conquest", "Player 2: Hard", "Start campaign", "Show my empire", "Menu", "Main menu"):
        driver.click_control(control)
    for control in ("Conquest", "Start campaign"):
        driver.click_control(control)
    assert [seat.kind for seat in driver.app.match.file.metadata.seats] == ["human", "hard", "human"]


def test_each_players_camera_is_restored_after_the_curtain(driver, tmp_path):
    match = create_conquest_match(tmp_path)
    open_player_screen(driver, match).scroll_wheel((300, 300), 4)
    for control in ("End orders", "Show my empire", "End orders", "Show my empire"):
        driver.click_control(control)
    entry_position = driver.get_star_position(driver.view.own_empire.entry)
    assert driver.app.scene.map.area.inflate(-60, -60).collidepoint(entry_position)


def test_a_fleet_is_not_stranded_without_a_warning(driver, tmp_path):
    match = create_conquest_match(tmp_path, "maximalist")
    open_player_screen(driver, match).click_control("Fleet 1")
    driver.click_star("Elm")
    assert "it will be stranded" in driver.screen_text
    assert not driver.view.own_empire.get_fleet(1).route
    driver.click_control("Send them")
    assert driver.view.own_empire.get_fleet(1).destination == HEX_BY_NAME["Elm"]


def test_neither_unexplored_stars_nor_a_rivals_secrets_change_a_pixel(driver, tmp_path):
    frames = []
    for file_name in ("plain", "scheming"):
        match = create_conquest_match(tmp_path, file_name=file_name)
        if file_name == "scheming":
            match.submit_command(REFEREE, edits.SetResearch(1, ("fighters",), {}))
            match.submit_command(
                REFEREE, edits.SetShips(1, match.get_view(REFEREE).entry_hexes[1], {"fighter": 7})
            )
        open_player_screen(driver, match)
        driver.click_star("Yew")
        frames.append([driver.capture_pixels()])
        for tab in ("Colonies", "Research", "Log"):
            driver.click_control(f"{tab} tab")
            frames[-1].append(driver.capture_pixels())
    assert frames[0] == frames[1]


@pytest.mark.parametrize("preset", ["Minimalist", "Maximalist", "Radical"])
def test_each_preset_is_played_from_the_menu_to_its_end_on_suggestions(driver, preset):
    for control in ("Conquest", f"Preset: {preset}", "Remove empire 3", "Player 2: Hard"):
        driver.click_control(control)
    driver.fill_field("Turns", 12)
    driver.click_control("Start campaign")
    while not isinstance(driver.app.scene, ResultsScene):
        driver.press_key(pygame.K_s)
        end_step(driver)
    assert "after turn 12" in driver.screen_text.lower()


def test_incompatible_options_cannot_be_started(driver):
    for control in ("Conquest", "Research: tracks"):
        driver.click_control(control)
    assert "needs the expeditions economy" in driver.scroll_to_control("Start campaign").error_message


@pytest.mark.parametrize("preset", PRESETS)
def test_random_input_breaks_nothing(driver, tmp_path, preset):
    match = create_conquest_match(tmp_path, preset)
    warship_kind = next(kind for kind, unit in match.get_view(REFEREE).parts.units.items() if unit.is_warship)
    for seat, star_name in enumerate(("Ash", "Elm")):
        match.submit_command(REFEREE, edits.SetColony(seat, get_site_id(star_name), 30, 0, {}))
        match.submit_command(REFEREE, edits.SetShips(seat, HEX_BY_NAME["Elm"], {warship_kind: 4, "scout": 2}))
    open_player_screen(driver, match)
    rng = Random(1)
    initial_step = match.file.head.step
    for _ in range(400):
        send_random_input(driver, rng)
    assert match.file.head.step > initial_step


def test_visible_hexes_stay_within_the_grid_at_a_tiny_zoom():
    visible_hexes = iterate_visible_hexes(FIELD_MAP.grid, pygame.Surface((256, 256)), -100, -100, 1e-6)
    hex_count = FIELD_MAP.grid.columns * FIELD_MAP.grid.rows
    assert [hex_index for hex_index, _, _ in visible_hexes] == list(range(hex_count))
