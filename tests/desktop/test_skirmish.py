"""The skirmish set-up screen and the battle map, by real input events."""

import re
from random import Random

import pygame
import pytest

from game.battle.ship_factory import ShipFit
from game.battle.state import BattleStep, ShipStatus, Shot
from game.engine.events import PUBLIC
from tests.desktop.battle_actions import (
    get_battle_panel_state,
    get_cell_position,
    play_battle_until,
    start_skirmish,
)
from tests.desktop.random_input import send_random_input

CRUISER, CAPITAL = ShipFit(2, "fusion", "wedge"), ShipFit(3, "fusion", "sweep")


def press_undo(driver):
    driver.press_key(pygame.K_z, pygame.KMOD_CTRL)


def test_fleets_are_picked_on_the_setup_screen(driver):
    for control in ("Skirmish", "Clear"):
        driver.click_control(control)
    assert "Terran Union has no ships." in driver.app.ui.painted_texts
    for control in ("Add ships", "Ion cannon", "Class: Escort"):
        driver.click_control(control)
    assert "too small" in driver.scroll_to_control("Bombers").error_message
    for control in ("Class: Capital", "Bombers", "Style: Broadside", "Number plus", "Add", "Add a side"):
        driver.click_control(control)
    driver.click_control("Copy first", 1)
    for control in (
        "Remove ship 1 of side 3",
        "Captain of side 3: Person",
        "Asteroids: on",
        "Start the battle",
    ):
        driver.click_control(control)
    battle = get_battle_panel_state(driver).battle
    assert [
        (ship.rank, ship.weapon, ship.style)
        for ship in battle.list_active_ships(0) + battle.list_active_ships(2)
    ] == [(3, "bombers", "broadside")] * 3
    assert [battle.get_side(seat).captain for seat in range(3)] == ["human", "normal", "human"]
    assert battle.asteroids
    assert 1800 < sum(ship.points for ship in battle.list_active_ships(1)) <= 2000


def test_the_side_of_the_hex_that_is_clicked_is_the_facing_and_a_move_can_be_undone(driver, tmp_path):
    start_skirmish(driver, tmp_path, [CRUISER], [CRUISER])
    ship = get_battle_panel_state(driver).selected_unit
    neighbor_offsets = get_battle_panel_state(driver).field_shape.neighbor_offsets
    cell_ahead = ship.cell + neighbor_offsets[ship.facing]
    port_facing = (ship.facing - 1) % 6
    driver.click_position(get_cell_position(driver, ship.cell - neighbor_offsets[ship.facing] * 3))
    assert "cannot get there. It moves 4 hexes" in driver.screen_text
    driver.click_position(get_cell_position(driver, cell_ahead, port_facing))
    moved_ship = get_battle_panel_state(driver).battle.ships[ship.index]
    assert (moved_ship.cell, moved_ship.facing) == (cell_ahead, port_facing)
    assert get_battle_panel_state(driver).battle.acting == 1 - ship.seat
    press_undo(driver)
    assert get_battle_panel_state(driver).selected_unit == ship


def test_hovering_over_a_destination_shows_the_hit_chances_from_it(driver, tmp_path):
    start_skirmish(driver, tmp_path, [ShipFit(0, "fusion", "wedge")], [ShipFit(0, "fusion", "wedge")])
    for distance in (6, 4):
        ship = get_battle_panel_state(driver).selected_unit
        neighbor_offsets = get_battle_panel_state(driver).field_shape.neighbor_offsets
        assert "Nothing in range." in driver.app.ui.painted_texts
        driver.move_mouse(
            get_cell_position(driver, ship.cell + distance * neighbor_offsets[ship.facing], ship.facing)
        )
        if get_battle_panel_state(driver).battle.ships[1 - ship.index].came_from is None:
            driver.click_position(driver.app.ui.pointer_position)
    # The target is an escort in the front arc: one unmodified die against 3.
    assert {"50%", "1.0"} <= set(driver.app.ui.painted_texts)
    assert [callout.text for callout in driver.app.scene.map.dynamic_layer.callouts] == ["50% · 1.0"]


def test_the_badge_and_the_panel_show_the_same_expected_ion_hits(driver, tmp_path):
    start_skirmish(
        driver,
        tmp_path,
        [ShipFit(3, "ion", "sweep")],
        [ShipFit(0, "fusion", "sweep")],
        player_kinds=["human", "rush"],
    )
    battle = play_battle_until(
        driver, lambda battle: battle.step is BattleStep.FIRE and "ion" in battle.ships[0].aims
    )
    assert battle.ships[0].penalty == 0
    driver.click_control(f"laser at {battle.ships[1].name}")
    # Three dice that hit on 4 to 6.
    assert {"88%", "1.5"} <= set(driver.app.ui.painted_texts)
    assert [callout.text for callout in driver.app.scene.map.dynamic_layer.callouts] == ["88% · 1.5 ion"]
    driver.click_control(f"laser at {battle.ships[1].name}")
    [callout] = driver.app.scene.map.dynamic_layer.callouts
    assert re.fullmatch(r"\d+% · \d\.\d \+ 1\.5 ion", callout.text)


def test_targets_are_changed_by_clicking_and_undo_stops_at_the_dice(driver, tmp_path):
    start_skirmish(driver, tmp_path, [CAPITAL], [CRUISER, CRUISER], player_kinds=["human", "rush"])
    battle = play_battle_until(
        driver,
        lambda battle: (
            battle.step is BattleStep.FIRE
            and len(get_battle_panel_state(driver).list_attacks(battle.ships[0])) == 4
        ),
    )
    other_target = battle.ships[3 - battle.ships[0].aims["laser"]]
    driver.click_position(get_cell_position(driver, other_target.cell))
    driver.click_control(f"fusion at {other_target.name}")
    assert get_battle_panel_state(driver).selected_unit.aims == {"laser": other_target.index}
    driver.click_control("Fire 1 weapon")
    shots = [
        fire_record
        for fire_record in get_battle_panel_state(driver).battle.fire
        if isinstance(fire_record, Shot) and fire_record.attack.shooter == 0
    ]
    assert [(shot.attack.weapon, shot.attack.target) for shot in shots] == [("laser", other_target.index)]
    assert f"{battle.ships[0].name}, laser at {other_target.name}: {shots[0].faces[0]}" in driver.screen_text
    assert "roll of the dice" in driver.scroll_to_control("Undo").error_message


@pytest.mark.parametrize("weapon", ["torpedoes", "fusion", "ion", "bombers"])
def test_a_skirmish_with_each_weapon_is_fought_to_the_results_scene(driver, tmp_path, weapon):
    match = start_skirmish(
        driver,
        tmp_path,
        [ShipFit(4, weapon, "sweep")],
        [ShipFit(1, "fusion", "wedge")],
        player_kinds=["human", "rush"],
    )
    play_battle_until(driver, lambda battle: battle.step is BattleStep.OVER)
    weapon_label = {"torpedoes": "torpedo", "fusion": "fusion gun", "ion": "ion cannon"}.get(weapon, weapon)
    assert any(
        f", {weapon_label} at " in event.text for event in match.get_events(PUBLIC, 999) if event.seat == 0
    )
    driver.click_control("See the results")
    assert "Red wins" in driver.app.ui.painted_texts


def test_leaving_the_board_needs_confirmation(driver, tmp_path):
    start_skirmish(driver, tmp_path, [ShipFit(0, "fusion", "sweep")], [ShipFit(0, "fusion", "sweep")])
    panel_state = get_battle_panel_state(driver)
    while not (exit_cells := set(panel_state.destinations) - panel_state.field_shape.cell_set):
        edge_cell = min(panel_state.destinations)
        driver.click_position(get_cell_position(driver, edge_cell, panel_state.destinations[edge_cell][0]))
        play_battle_until(driver, lambda battle: battle.step is BattleStep.MOVE)
        panel_state = get_battle_panel_state(driver)
    driver.click_position(get_cell_position(driver, min(exit_cells)))
    driver.click_control("Disengage")
    ship = get_battle_panel_state(driver).battle.ships[panel_state.selected_unit.index]
    assert ship.status is ShipStatus.DISENGAGED


def test_a_skirmish_resumes_in_the_middle_with_no_curtain_and_is_conceded(driver, tmp_path):
    start_skirmish(driver, tmp_path, [CRUISER, CRUISER], [CAPITAL], player_kinds=["human", "hard"])
    saved_battle = play_battle_until(
        driver, lambda battle: battle.shots_fired and battle.step is BattleStep.FIRE
    )
    for control in ("Menu", "Main menu", "Continue"):
        driver.click_control(control)
    assert get_battle_panel_state(driver).battle == saved_battle
    for control in ("Captains…", "Red concedes", "Concede", "See the results"):
        driver.click_control(control)
    assert "Blue wins" in driver.app.ui.painted_texts


def test_a_very_large_auto_resolve_runs_in_the_background_and_can_be_stopped(driver, tmp_path):
    start_skirmish(driver, tmp_path, *[[ShipFit(4, "torpedoes", "broadside")] * 60] * 3)
    for should_stop in (True, False):
        driver.click_control("Auto-resolve…")
        driver.click_control("Auto-resolve")
        if should_stop:
            driver.click_control("Stop auto-resolving")
            assert not driver.app.run_background_work(0)
            assert driver.find_control("Next round")
    while driver.app.run_background_work(0):
        pass
    driver.run_until_idle()
    assert driver.find_control("See the results")


def test_help_opens_at_the_current_step(driver, tmp_path):
    start_skirmish(driver, tmp_path, [CRUISER], [CRUISER], explosion="example")
    driver.press_key(pygame.K_F1)
    assert "Turning on the spot" in driver.app.ui.painted_texts
    assert not driver.find_control("In a campaign")
    driver.click_control("Damage")
    assert "explodes if a die is more than its excess damage" in driver.screen_text


@pytest.mark.parametrize("seed", [1, 2])
def test_random_input_breaks_nothing(driver, tmp_path, seed):
    fleet = [
        ShipFit(2, "bombers", "sweep"),
        ShipFit(1, "interceptors", "wedge"),
        ShipFit(2, "ion", "broadside"),
        CAPITAL,
    ]
    match = start_skirmish(driver, tmp_path, *[fleet] * (seed + 1), asteroids=True)
    rng = Random(seed)
    for _ in range(300):
        send_random_input(driver, rng)
    assert match.file.head.step > 2
