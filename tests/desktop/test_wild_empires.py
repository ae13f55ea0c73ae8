"""Wild Empires, by real input events."""

from random import Random

import pygame
import pytest

from game import catalog
from game.desktop.scenes.menu import start_session
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.maps.generator import build_loaded_map
from game.maps.lanes import BY_SECTOR
from game.maps.shipped import find_default_map
from game.maps.tiled import load_map
from game.match.match import Match
from game.rulesets.wild_empires import edits, ship_edits
from game.rulesets.wild_empires.commands import FinishStep
from game.rulesets.wild_empires.movement import LoadTroops, Move
from game.rulesets.wild_empires.options import Options
from tests.desktop.corridor import open_player_screen
from tests.desktop.random_input import send_random_input
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, ROW_MAP

STORK_DESIGN_KEY = 101


def create_wild_empires_match(directory, file_name="war", player_kinds=("human", "human"), **options):
    """Create a two-seat match on `ROW_MAP`, and finish its set-up step."""
    rules = catalog.load_ruleset("wild-empires")
    loaded_map = build_loaded_map(ROW_MAP, 1)
    match = Match.create(
        directory / file_name, rules, loaded_map, ["West", "East"], Options(**options), "War", 3, player_kinds
    )
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), FinishStep())
    return match


def end_step(driver, button_label):
    driver.click_control(button_label)
    driver.run_background_work()


def move_force_to_gorse(driver, directory):
    """Start a match against the AI, and move the loaded home force to Gorse; return the match."""
    match = create_wild_empires_match(directory, player_kinds=("human", "easy"))
    start_session(driver.app, match)
    driver.run_until_idle()
    driver.click_control("Force at Aster")
    driver.click_control("Load")
    driver.press_key(pygame.K_f)
    driver.click_star("Gorse")
    assert "2,400 troops would take it at once." in driver.screen_text
    for _ in range(3):
        end_step(driver, "End orders")
    return match


def test_a_suggested_assault_is_carried_out_once_it_is_confirmed(driver, tmp_path):
    match = move_force_to_gorse(driver, tmp_path)
    assert "Gorse can be attacked" in driver.screen_text
    initial_garrison = match.get_view(PUBLIC).get_garrison(HEX_BY_NAME["Gorse"])
    driver.press_key(pygame.K_s)
    assert "cannot be undone" in driver.screen_text
    assert match.get_view(PUBLIC).get_garrison(HEX_BY_NAME["Gorse"]) == initial_garrison
    driver.press_key(pygame.K_RETURN)
    assert match.get_view(PUBLIC).get_garrison(HEX_BY_NAME["Gorse"]) != initial_garrison


def test_a_planet_is_taken_and_the_turns_income_is_spent(driver, tmp_path):
    match = move_force_to_gorse(driver, tmp_path)
    driver.click_control("Bombard")
    garrison = driver.view.troops[HEX_BY_NAME["Gorse"]]
    assert 100 <= garrison < 1000
    assert f"You would take it, with {2400 - 2 * garrison:,} left." in driver.screen_text
    driver.click_control("Invade")
    assert match.get_view(PUBLIC).owners[HEX_BY_NAME["Gorse"]] == 0
    end_step(driver, "End assaults")
    end_step(driver, "End orders")
    initial_treasury = driver.view.own_empire.treasury
    driver.click_control("Raise troops at Aster")
    driver.click_control("Yard tab")
    driver.click_control("Build Shrike")
    assert driver.view.own_empire.treasury == initial_treasury - 148


@pytest.mark.parametrize(
    ("choice", "expected_owner", "expected_step"),
    [("Invade Gorse", 0, "assaults"), ("End anyway", None, "orders"), ("Cancel", None, "assaults")],
)
def test_ending_assaults_asks_before_skipping_a_winning_invasion(
    driver, tmp_path, choice, expected_owner, expected_step
):
    match = move_force_to_gorse(driver, tmp_path)
    driver.click_control("Bombard")
    assert "Gorse can be taken" in driver.screen_text
    driver.click_control("End assaults")
    assert "Your 2,400 troops would take Gorse now" in driver.screen_text
    end_step(driver, choice)
    view = match.get_view(PUBLIC)
    assert (view.owners.get(HEX_BY_NAME["Gorse"]), view.step) == (expected_owner, expected_step)


def test_a_hot_seat_battle_is_auto_resolved_and_play_continues(driver, tmp_path):
    match = create_wild_empires_match(tmp_path)
    for seat in (0, 1):
        match.submit_command(REFEREE, ship_edits.AddShips(seat, HEX_BY_NAME["Void"], 2, 3 + 3 * seat))
    open_player_screen(driver, match)
    for control in ("End orders", "Show my empire", "End orders", "Battle of Void"):
        driver.click_control(control)
    for control in ("Auto-resolve", "Auto-resolve it", "Carry the result over"):
        driver.click_control(control)
    driver.click_control(driver.app.dialogs[-1].get_buttons()[-1].label)
    assert driver.app.scene.viewer == PUBLIC
    assert "East holds the field" in driver.screen_text
    driver.click_control("Go on")
    assert match.status.stage == (1, "phase 2 orders")


def test_a_fight_to_the_death_is_typed_into_a_fresh_form(driver, tmp_path):
    match = create_wild_empires_match(tmp_path)
    for seat in (0, 1):
        match.submit_command(REFEREE, ship_edits.AddShips(seat, HEX_BY_NAME["Sloe"], 2, 2 - seat))
    first_ship_name, second_ship_name = (
        ship.name for ship in match.get_view(Viewer((0,))).own_empire.list_ships_at(HEX_BY_NAME["Sloe"])
    )
    open_player_screen(driver, match)
    for control in ("End orders", "Show my empire", "End orders", "Battle of Sloe", "On the tabletop"):
        driver.click_control(control)
    for control in (f"{first_ship_name}: Destroyed", f"{second_ship_name}: Disengaged", "Preview"):
        driver.click_control(control)
    driver.click_control(driver.app.dialogs[-1].get_buttons()[-1].label)
    for control in ("West: Fight on", "Battle of Sloe", "On the tabletop"):
        driver.click_control(control)
    assert not driver.find_control(first_ship_name)
    assert not driver.scroll_to_control("Preview").error_message


def test_enter_goes_to_the_next_typed_line_and_gives_the_orders_only_from_an_empty_one(driver, tmp_path):
    match = create_wild_empires_match(tmp_path)
    open_player_screen(driver, match).click_control("Typed orders…")
    driver.type_text("load 600 at A\rall : A to B\r")
    assert "Give 2 orders" in driver.screen_text
    driver.press_key(pygame.K_RETURN)
    assert driver.view.get_garrison(HEX_BY_NAME["Aster"]) == 4400
    assert driver.view.pending_seats == [0, 1]


def test_a_rivals_secrets_change_no_pixel(driver, tmp_path):
    frames = []
    for file_name in ("plain", "scheming"):
        match = create_wild_empires_match(tmp_path, file_name)
        rival_viewer = Viewer((1,))
        if file_name == "scheming":
            ship_ids = tuple(ship.id for ship in match.get_view(rival_viewer).own_empire.ships)
            match.submit_command(rival_viewer, LoadTroops(ship_ids, 900))
            match.submit_command(rival_viewer, Move(ship_ids, (HEX_BY_NAME["Sloe"],)))
            match.submit_command(REFEREE, edits.SetTreasury(1, 9999))
        open_player_screen(driver, match)
        driver.press_key(pygame.K_f)
        driver.click_star("Teak")
        frames.append([driver.capture_pixels()])
        for tab in ("Empires", "Log"):
            driver.click_control(f"{tab} tab")
            frames[-1].append(driver.capture_pixels())
    assert frames[0] == frames[1]


def test_the_map_editor_generates_a_sector_map_and_starts_a_campaign_on_it(driver):
    for control in ("Map workshop", "Kind: Sectors", "Tab: New map", "Roll another", "Play on this map"):
        driver.click_control(control)
    assert "Wild Empires" in driver.screen_text
    driver.click_control("Start campaign")
    assert "Show my empire" in driver.screen_text


@pytest.mark.parametrize("seed", [1, 2])
def test_random_input_breaks_nothing(driver, tmp_path, seed):
    match = create_wild_empires_match(tmp_path, hospitals=True, terrain=True, home_base=500 * seed)
    for seat, sector in ((0, "Gorse"), (0, "Rowan"), (1, "Rowan"), (1, "Pine")):
        match.submit_command(REFEREE, ship_edits.AddShips(seat, HEX_BY_NAME[sector], STORK_DESIGN_KEY + 1, 2))
    open_player_screen(driver, match)
    rng = Random(seed)
    initial_step = match.file.head.step
    for _ in range(400):
        send_random_input(driver, rng)
    assert match.file.head.step > initial_step


def test_a_campaign_ended_during_setup_has_ledgers_that_balance(tmp_path):
    rules = catalog.load_ruleset("wild-empires")
    match = Match.create(
        tmp_path / "war", rules, build_loaded_map(ROW_MAP, 1), ["West", "East"], Options(), "War", 3
    )
    match.submit_command(REFEREE, edits.EndCampaign())
    assert all(
        sum(empire.ledger.values()) == empire.treasury > 0 for empire in match.get_view(REFEREE).empires
    )


def test_a_fighter_is_built_without_repairing_its_carrier(driver, tmp_path):
    match = create_wild_empires_match(tmp_path)
    own_empire = match.get_view(Viewer((0,))).own_empire
    carrier = next(ship for ship in own_empire.ships if ship.fighters)
    remaining_hull = own_empire.get_remaining_hull(carrier) - 3
    match.submit_command(
        REFEREE, ship_edits.SetShip(0, carrier.id, 0, carrier.hex_index, remaining_hull, 0, 0)
    )
    while match.get_view(PUBLIC).step != "economics":
        match.submit_command(Viewer(match.status.pending_seats[0]), FinishStep())
    open_player_screen(driver, match).click_control("Repair and scrap, ship by ship…")
    driver.click_control(f"A fighter for {carrier.name}")
    [updated_carrier] = driver.view.own_empire.get_ships([carrier.id])
    assert (updated_carrier.fighters, updated_carrier.damage) == (1, 3)


def test_an_empire_retired_during_setup_has_a_ledger_that_balances(tmp_path):
    rules = catalog.load_ruleset("wild-empires")
    loaded_map = load_map(find_default_map(4, BY_SECTOR), BY_SECTOR)
    match = Match.create(tmp_path / "war", rules, loaded_map, ["A", "B", "C"], Options(), "War", 3)
    match.submit_command(REFEREE, edits.RetireEmpire(2))
    match.submit_command(REFEREE, edits.ForceFinishStep((0, 1)))
    assert all(
        sum(empire.ledger.values()) == empire.treasury > 0 for empire in match.get_view(REFEREE).empires
    )
