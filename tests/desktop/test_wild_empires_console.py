"""The referee's console in Wild Empires, by real input events."""

import pygame

from game import catalog
from game.desktop.game_screen.curtain import CurtainScene
from game.desktop.scenes.menu import start_session
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.match.match import Match
from game.rulesets.wild_empires.catalog import AddDesigns
from game.rulesets.wild_empires.edits import ForceFinishStep
from game.rulesets.wild_empires.late_joiners import AddEmpire
from game.ships.designs import Design
from tests.desktop.corridor import open_player_screen
from tests.desktop.test_console import click_controls, open_console
from tests.desktop.test_projector import list_painted_texts, open_projector
from tests.desktop.test_wild_empires import create_wild_empires_match
from tests.rulesets.wild_empires.harness import HEX_BY_NAME


def add_joiner(driver, name="Late"):
    driver.click_control("Add a late joiner…")
    driver.fill_field("Name", name)
    driver.press_key(pygame.K_RETURN)


def test_points_and_some_ships_are_transferred_and_others_removed(driver, tmp_path):
    match = open_console(driver, create_wild_empires_match(tmp_path, referee=True))
    ships = match.get_view(REFEREE).empires[0].ships
    east_treasury = match.get_view(REFEREE).empires[1].treasury
    driver.click_control("Treasury…")
    driver.type_text("750\r")
    driver.click_control("Give points…")
    driver.type_text("90\r")
    driver.click_star("Aster")
    click_controls(driver, "Move, give or remove…", "All")
    assert "Pick at least one ship" in driver.screen_text
    click_controls(driver, f"{ships[0].name} (Stork)", f"{ships[1].name} (Stork)", "Empire: East")
    driver.fill_field("Sector", "voi")
    click_controls(driver, "Transfer", "Move, give or remove…", f"{ships[2].name} (Stork)", "Remove them")
    west, east = match.get_view(REFEREE).empires
    assert (west.treasury, east.treasury) == (660, east_treasury + 90)
    assert [ship.id for ship in west.ships] == [ships[2].id]
    assert [ship.id for ship in east.list_ships_at(HEX_BY_NAME["Void"])] == [ships[0].id, ships[1].id]
    driver.click_control("Undo")
    assert len(match.get_view(REFEREE).empires[0].ships) == len(ships) - 2


def test_a_design_is_rejected_and_a_planet_and_its_ships_are_edited(driver, tmp_path):
    match = create_wild_empires_match(tmp_path, referee=True)
    match.submit_command(Viewer((0,)), AddDesigns((Design("Lance", 30, 100, 12),)))
    open_console(driver, match)
    click_controls(driver, "Check 1 added design…", "Turn down")
    assert match.get_events(Viewer((0,)), 1)[0].text == "The referee turns down the design Lance."
    assert not driver.find_control("Check 1 added design…")
    driver.click_star("Gorse")
    click_controls(driver, "Make it class A", "Add ships…", "Empire: East", "Design: Stork", "Add")
    [ship] = match.get_view(REFEREE).empires[1].list_ships_at(HEX_BY_NAME["Gorse"])
    driver.click_control(ship.name)
    driver.type_text("3\r")
    view = match.get_view(REFEREE)
    assert view.classes[HEX_BY_NAME["Gorse"]] == "A"
    assert view.empires[1].get_ships([ship.id])[0].damage == 7


def test_a_joiner_gets_a_seat_on_the_curtain_and_the_projector_and_is_saved(driver, tmp_path):
    match = create_wild_empires_match(tmp_path, referee=True)
    projector = open_projector(open_player_screen(driver, match))
    click_controls(driver, "Menu", "Console", "Open the console", "Add a late joiner…")
    assert "It starts with Nettle, Gorse and Pine." in driver.screen_text
    driver.click_control("Cancel")
    add_joiner(driver)
    assert "Late" in list_painted_texts(projector.projector_display)
    click_controls(driver, "Close the console", "Seat Late", "Show my empire", "Force at Nettle")
    driver.click_star("Gorse")
    driver.click_control("End orders")
    start_session(driver.app, Match.open(match.file.path, catalog.load_ruleset))
    driver.run_until_idle()
    click_controls(driver, "Console", "Open the console")
    click_controls(driver, "Finish the step for everyone…", "Finish the step for everyone")
    assert [force.seat for force in driver.view.forces[HEX_BY_NAME["Gorse"]]] == [2]
    click_controls(driver, "Console tab", "End the campaign…", "End the campaign")
    assert {"A draw", "Late"} <= set(driver.app.ui.painted_texts)


def test_a_joiner_ends_a_solo_game_and_can_be_played_by_the_computer(driver, tmp_path):
    match = create_wild_empires_match(tmp_path, player_kinds=("human", "easy"), referee=True)
    start_session(driver.app, match)
    driver.run_until_idle()
    click_controls(driver, "Menu", "Console", "Open the console")
    add_joiner(driver)
    assert match.has_curtain
    click_controls(driver, "Late is played by: Hard", "Close the console")
    driver.run_background_work(lambda: match.status.pending_seats == ((0,),))
    assert isinstance(driver.app.scene, CurtainScene)


def test_a_joiner_replays_steps_before_it_joined_and_a_rewind_removes_it_until_restored(driver, tmp_path):
    match = create_wild_empires_match(tmp_path, referee=True)
    match.submit_command(REFEREE, ForceFinishStep((0, 1)))
    match.submit_command(REFEREE, AddEmpire("Late", HEX_BY_NAME["Nettle"], 2000))
    match.submit_command(REFEREE, ForceFinishStep((0, 1, 2)))
    click_controls(open_player_screen(driver, match, 2), "Menu", "Replay", "Back", "Back", "Back")
    assert driver.app.scene.spectator_map.snapshot.view.empires == []
    click_controls(driver, "Back to the game", "Menu", "Console", "Open the console", "Console tab")
    click_controls(driver, "Replay and rewind…", "Back", "Back", "Rewind to here…", "Rewind")
    assert match.names == ["West", "East"]
    match.restore_branch(match.file.head.branches[-1])
    assert match.get_view(PUBLIC).owners[HEX_BY_NAME["Nettle"]] == 2
