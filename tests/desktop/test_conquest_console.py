"""The referee's console in Conquest, by real input events."""

import pygame

from game.engine.events import REFEREE, Viewer
from game.rulesets.conquest import edits, match_edits
from game.rulesets.conquest.commands import SetPromptEveryTurn
from game.rulesets.conquest.empire import Hull, Planet
from game.rulesets.conquest.score import compute_scores
from game.text import format_count
from tests.desktop.corridor import open_player_screen
from tests.desktop.test_conquest import create_conquest_match
from tests.desktop.test_console import click_controls, open_console
from tests.desktop.test_projector import list_painted_texts, open_projector
from tests.rulesets.conquest.harness import HEX_BY_NAME, get_site_id

ASH, ELM = HEX_BY_NAME["Ash"], HEX_BY_NAME["Elm"]


def create_colonized_match(directory, preset):
    match = create_conquest_match(directory, preset, referee=True)
    match.submit_command(Viewer((0,)), SetPromptEveryTurn(True))
    match.submit_command(REFEREE, edits.SetColony(0, get_site_id("Ash"), 10, 0, {}))
    match.submit_command(REFEREE, edits.SetColony(1, get_site_id("Oak"), 10, 0, {}))
    return match


def test_a_late_joiner_replaces_a_retired_empire_and_takes_its_turn(driver, tmp_path):
    match = open_console(driver, create_conquest_match(tmp_path, referee=True))
    assert "would leave one empire" in driver.find_control("Retire…").error_message
    driver.click_control("Add a late joiner…")
    driver.fill_field("Name", "South")
    click_controls(driver, "Corner: Bottom left", "Add", "Retire…", "Retire")
    assert (match.names[2], match.status.eliminated_seats) == ("South", (0,))
    if driver.find_control("Show the console"):
        driver.click_control("Show the console")
    assert "Retired" in driver.screen_text
    click_controls(
        driver, "Finish the step for everyone…", "Finish the step for everyone", "Close the console"
    )
    assert "Out" in driver.app.ui.painted_texts
    driver.click_control("Show my empire")
    assert (driver.view.own_empire.seat, driver.view.own_empire.entry) == (2, 60)
    assert "South joins the campaign" in driver.screen_text


def test_the_projector_replay_and_results_show_a_joiner_and_a_retired_empire(driver, tmp_path):
    match = create_colonized_match(tmp_path, "minimalist")
    match.submit_command(REFEREE, match_edits.AddEmpire("South", 60, 25))
    match.submit_command(REFEREE, match_edits.Retire(1))
    while match.status.turn < 3:
        match.submit_command(REFEREE, match_edits.Advance(match.status.pending_seats[0]))
    projector = open_projector(open_player_screen(driver, match, 2))
    assert {"South", "out"} <= set(list_painted_texts(projector.projector_display))
    click_controls(driver, "Menu", "Replay")
    driver.click_position(driver.scroll_to_control("Timeline").pixel_rect.midleft)
    assert "Set-up" in driver.app.ui.painted_texts
    driver.press_key(pygame.K_SPACE)
    driver.advance_clock(30)
    assert "Now" in driver.app.ui.painted_texts
    click_controls(driver, "Back to the game", "Menu", "Console", "Open the console", "Console tab")
    click_controls(driver, "End the campaign…", "End the campaign")
    assert match.status.winners == (0,)
    assert "South" in driver.screen_text


def test_planets_yards_builds_ships_fuel_and_projects_are_edited(driver, tmp_path):
    match = create_colonized_match(tmp_path, "maximalist")
    match.submit_command(REFEREE, edits.SetShips(0, ASH, {"escort": 3}))
    open_console(driver, match)
    click_controls(driver, "Projects…", "Technology: Shields")
    driver.fill_field("Points so far", "12\r")
    driver.click_star("Ash")
    driver.click_control("Planets…")
    driver.fill_field("Planets", 1)
    driver.fill_field("Capacity", 33)
    click_controls(driver, "Planet 1: Minimal", "Apply")
    click_controls(
        driver, "Yard 1, capacity 3…", "Capacity: Destroyer, 6", "Apply", "Add a build…", "Lay down"
    )
    driver.click_control("Building destroyer, 6 to go…")
    driver.type_text("2\r")
    driver.click_control("Fleet 9: fuel for 8…")
    driver.type_text("5\r")
    driver.click_control("Move or give…")
    driver.fill_field("Star or hex number", "nowhere")
    assert "nowhere" in driver.find_control("Transfer").error_message
    driver.fill_field("Star or hex number", "el")
    click_controls(driver, "Escorts minus", "Empire: East", "Transfer")
    west, east = match.get_view(REFEREE).empires
    assert west.projects["shields"].points == 12
    assert (west.colonies[0].planet.kind, west.colonies[0].planet.capacity) == ("minimal", 33)
    assert west.colonies[0].yards[0].hulls == [Hull("destroyer", 2)]
    assert [(fleet.units, fleet.fuel_used) for fleet in west.list_fleets_at(ASH)] == [({"escort": 1}, 3)]
    assert east.count_units_at(ELM) == {"escort": 2}
    driver.click_control("Undo")
    assert not match.get_view(REFEREE).empires[1].count_units_at(ELM)


def test_a_radical_system_and_its_points_are_edited_in_production(driver, tmp_path):
    match = create_colonized_match(tmp_path, "radical")
    while (view := match.get_view(REFEREE)).step != "production":
        if view.battle:
            match.commit_command(match.prepare_ai_command(Viewer(view.battle.seats))())
        else:
            match.submit_command(REFEREE, match_edits.Advance(tuple(view.pending_seats)))
    open_console(driver, match)
    driver.click_star("Ash")
    driver.click_control("Planets…")
    driver.type_text("9")
    driver.fill_field("Habitability", "0--\r")
    driver.click_control("IP…")
    driver.type_text("50\r")
    driver.click_control("Give IP…")
    driver.type_text("20")
    click_controls(driver, "To: East", "Colony: Oak", "Transfer")
    west, east = match.get_view(REFEREE).empires
    assert west.colonies[0].planet == Planet("system", 0, west.colonies[0].planet.rich, -2, 9)
    assert west.colonies[0].output == 30
    assert east.colonies[0].output == view.empires[1].colonies[0].output + 20


def test_the_console_shows_the_score_after_an_edit_in_the_same_turn(driver, tmp_path):
    match = open_console(driver, create_colonized_match(tmp_path, "minimalist"))
    score = compute_scores(match.get_view(REFEREE))[0]
    assert score > 0
    assert f"{format_count(score, 'point')} · " in driver.screen_text
