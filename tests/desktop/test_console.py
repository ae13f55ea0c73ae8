"""The referee's console, replay, real dice, typed orders and printouts, by real input."""

import webbrowser
from pathlib import Path
from random import Random

import pygame
import pytest

from game.battle.resolution import EnterResult
from game.battle.result import Fate, ShipResult
from game.battle.ship_factory import ShipFit
from game.desktop.game_screen.curtain import CurtainScene
from game.desktop.scenes.menu import start_session
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.turn import EndTurn
from tests.desktop import battle_actions
from tests.desktop.corridor import (
    HEX_BY_NAME,
    advance_to_phase,
    create_contact_at_divide,
    create_match,
    finish_phase,
    open_player_screen,
    send_fleet,
)
from tests.desktop.random_input import send_random_input

MARKUP_NAME = "<b>Sol</b> & 天津"


def click_controls(driver, *controls):
    for control in controls:
        driver.click_control(control)


def open_console(driver, match):
    click_controls(open_player_screen(driver, match), "Menu", "Console", "Open the console")
    return match


def test_without_a_referee_opening_the_console_is_announced(driver, tmp_path):
    open_console(driver, advance_to_phase(create_match(tmp_path), 2, "movement"))
    assert "Referee" in driver.app.ui.painted_texts
    click_controls(driver, "Close the console", "Seat Veil Concord", "Show my empire")
    assert "Someone opened the referee's console" in driver.screen_text


def test_treasuries_systems_and_ships_are_edited(driver, tmp_path):
    match = open_console(driver, advance_to_phase(create_match(tmp_path, referee=True), 2, "movement"))
    driver.click_control("Treasury…")
    driver.type_text("750\r")
    driver.click_control("Give points…")
    driver.type_text("900")
    assert "can give from 1 to 750 points" in driver.screen_text
    driver.press_key(pygame.K_BACKSPACE)
    click_controls(driver, "To: Veil Concord", "Transfer")
    driver.click_star("Cross")
    click_controls(driver, "Owner…", "Owner: Antares Clans", "Apply", "Yield…")
    driver.type_text("45\r")
    click_controls(driver, "Add ships…", "Design: Osprey", "Add", "Add a build…", "Design: Roc", "Lay down")
    ship = match.get_view(Viewer((1,))).own_empire.list_active_ships(HEX_BY_NAME["Cross"])[0]
    driver.click_control(ship.name)
    driver.type_text("7\r")
    click_controls(driver, "Move or give…", "Empire: Terran Union")
    driver.fill_field("System", "jad")
    click_controls(driver, "Transfer", "Building Roc", "Strike it off, with no refund", "Undo")
    terran_view, antares_view = (match.get_view(Viewer((seat,))) for seat in (0, 1))
    assert terran_view.own_empire.treasury == 660
    assert antares_view.income == 145
    assert len(antares_view.own_empire.builds) == 1
    ships_at_jade = terran_view.own_empire.list_active_ships(HEX_BY_NAME["Jade"])
    assert [(moved_ship.name, moved_ship.damage) for moved_ship in ships_at_jade] == [(ship.name, 11)]


def test_the_referee_acts_for_one_seat_and_advances_past_the_rest(driver, tmp_path):
    match = open_console(driver, advance_to_phase(create_match(tmp_path, referee=True), 1, "movement"))
    driver.click_control("Act for it", 1)
    driver.order_fleet_move("First Fleet", "Far")
    click_controls(
        driver,
        "End movement",
        "Show the console",
        "Finish the phase for everyone…",
        "Finish the phase for everyone",
    )
    assert driver.app.scene.viewer == REFEREE
    assert match.get_view(PUBLIC).owners[HEX_BY_NAME["Far"]] == 1
    event_texts = [event.text for event in match.get_recent_events(Viewer((1,)))]
    assert "The referee acts for Antares Clans." in event_texts
    driver.press_key(pygame.K_h)
    driver.click_control("Show my empire")
    driver.click_control("End movement")
    assert isinstance(driver.app.scene, CurtainScene)


def test_a_battle_opened_from_the_console_returns_to_the_public_view(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path))
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], Declaration.ENGAGE))
    finish_phase(match)
    open_console(driver, match)
    click_controls(
        driver, "Battle at Divide", "Show the battle", "On the tabletop", "Preview", "Commit result"
    )
    assert driver.app.scene.viewer == PUBLIC


def test_the_referee_adds_and_retires_seats_sets_rules_posts_news_and_ends_the_campaign(driver, tmp_path):
    match = open_console(driver, advance_to_phase(create_match(tmp_path, referee=True), 2, "movement"))
    driver.click_control("Add a late joiner…")
    driver.type_text(f"{MARKUP_NAME}\r")
    driver.click_control("Retire…", 0)
    click_controls(driver, "Retire", "Console tab", "House rules…", "Pursuit: on", "Apply", "Post news…")
    driver.type_text("Storms at Cross\r")
    assert [event.text for event in match.get_events(PUBLIC, 4)] == [
        f"{MARKUP_NAME} joins the campaign at {match.starmap.get_hex_name(match.get_view(PUBLIC).homes[3])}.",
        "The referee retires Terran Union.",
        "A house rule changes: Pursuit is now on.",
        "From the referee: Storms at Cross",
    ]
    click_controls(driver, "Undo", "Undo")
    assert not match.get_view(PUBLIC).options.pursuit
    click_controls(driver, "End the campaign…", "End the campaign")
    assert {"A draw", MARKUP_NAME} <= set(driver.app.ui.painted_texts)


def resolve_with_one_side_destroyed(match, hex_index, losing_seat):
    """Fight the battle at `hex_index`, in which `losing_seat` loses every ship, and end the turn."""
    for combatant_seat in (0, 1):
        match.submit_command(Viewer((combatant_seat,)), Declare(hex_index, Declaration.ENGAGE))
    finish_phase(match)
    ships = match.get_view(REFEREE).battles[0].ships
    results = {
        ship.id: ShipResult(Fate.DESTROYED, ship.hull) if ship.seat == losing_seat else ShipResult()
        for ship in ships
    }
    match.submit_command(Viewer((0, 1)), EnterResult(hex_index, results))
    match.submit_command(PUBLIC, EndTurn())


def test_a_result_is_corrected_in_the_form_that_it_was_entered_in(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path, referee=True))
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], Declaration.ENGAGE))
    finish_phase(match)
    destroyed_ship, *other_ships = match.get_view(REFEREE).battles[0].ships
    results = {destroyed_ship.id: ShipResult(Fate.DESTROYED, 8)} | {
        ship.id: ShipResult() for ship in other_ships
    }
    match.submit_command(Viewer((0, 1)), EnterResult(HEX_BY_NAME["Divide"], results))
    open_console(driver, match)
    click_controls(
        driver, "Console tab", "Divide, turn 3", f"{destroyed_ship.name}: Stayed", "Preview", "Commit result"
    )
    assert match.get_view(Viewer((0,))).own_empire.locate_ships([destroyed_ship.id])[0].ship.damage == 6


def test_lowering_the_hull_lost_in_a_correction_brings_back_a_ship_that_it_had_destroyed(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path, referee=True))
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], Declaration.ENGAGE))
    finish_phase(match)
    destroyed_ship, *other_ships = match.get_view(REFEREE).battles[0].ships
    results = {destroyed_ship.id: ShipResult(Fate.DESTROYED, destroyed_ship.hull)} | {
        ship.id: ShipResult() for ship in other_ships
    }
    match.submit_command(Viewer((0, 1)), EnterResult(HEX_BY_NAME["Divide"], results))
    open_console(driver, match)
    click_controls(driver, "Console tab", "Divide, turn 3")
    driver.type_text("4")
    click_controls(driver, "Preview", "Commit result")
    assert match.get_view(Viewer((0,))).own_empire.locate_ships([destroyed_ship.id])[0].ship.damage == 3


def test_a_correction_in_the_next_turn_returns_the_system_and_shows_what_changed(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path, referee=True))
    resolve_with_one_side_destroyed(match, HEX_BY_NAME["Divide"], 0)
    assert match.get_view(PUBLIC).owners[HEX_BY_NAME["Divide"]] == 1
    open_console(driver, match)
    click_controls(driver, "Console tab", "Divide, turn 3")
    driver.type_text("4")
    click_controls(driver, "Preview", "Commit result")
    assert HEX_BY_NAME["Divide"] not in match.get_view(PUBLIC).owners
    assert "No longer true: Antares Clans claims Divide." in driver.screen_text.replace("\n", " ")
    click_controls(driver, "Undo")
    assert match.get_view(PUBLIC).owners[HEX_BY_NAME["Divide"]] == 1


def test_a_result_that_ended_the_campaign_is_corrected(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path, referee=True, turn_limit=3))
    resolve_with_one_side_destroyed(match, HEX_BY_NAME["Divide"], 0)
    assert match.status.winners == (1,)
    start_session(driver.app, match)
    driver.run_until_idle()
    click_controls(driver, "See the final map", "Console tab", "Divide, turn 3")
    driver.type_text("4")
    click_controls(driver, "Preview", "Commit result")
    assert HEX_BY_NAME["Divide"] not in match.get_view(PUBLIC).owners
    assert "See the final map" in driver.screen_text


def test_rewinding_with_a_preview_and_restoring_the_history_branch(driver, tmp_path):
    match = open_console(driver, create_contact_at_divide(create_match(tmp_path, referee=True)))
    initial_view = match.get_view(REFEREE)
    click_controls(driver, "Console tab", "Replay and rewind…")
    assert driver.scroll_to_control("Rewind to here…").error_message
    click_controls(driver, "Back", "Back")
    assert "Turn 2" in driver.app.ui.painted_texts
    assert match.get_view(REFEREE) == initial_view
    click_controls(driver, "Rewind to here…", "Rewind")
    assert match.status.stage == (2, "movement")
    click_controls(driver, "Console tab", "Turn 3, declaration", "Restore")
    assert match.get_view(REFEREE) == initial_view


def test_a_player_replays_through_their_own_view_or_the_public_one_until_the_end(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path, turn_limit=4))
    click_controls(open_player_screen(driver, match), "Menu", "Replay", "Whose view tab")
    assert driver.find_control("Public")
    assert not driver.find_control("Antares Clans")
    assert not driver.find_control("Rewind to here…")
    driver.click_position(driver.scroll_to_control("Timeline").pixel_rect.midleft)
    assert "Set-up" in driver.app.ui.painted_texts
    driver.press_key(pygame.K_SPACE)
    for _ in range(12):
        driver.run_until_idle()
    assert "Now" in driver.app.ui.painted_texts
    driver.click_control("Back to the game")
    assert driver.find_control("Seal declarations")


def test_once_the_campaign_is_over_everyone_may_replay_any_view(driver, tmp_path):
    start_session(driver.app, advance_to_phase(create_match(tmp_path, turn_limit=2), 2, "over"))
    driver.run_until_idle()
    click_controls(driver, "See the final map", "Menu", "Replay", "Whose view tab", "Antares Clans", "Back")
    assert driver.app.scene.spectator_map.snapshot.view.own_empire.seat == 1
    assert "TREASURY" in driver.app.ui.painted_texts


def test_a_skirmish_is_edited_and_rewound_a_round(driver, tmp_path):
    match = battle_actions.start_skirmish(driver, tmp_path, *[[ShipFit(2, "fusion", "wedge")]] * 2)
    initial_view = match.get_view(PUBLIC)
    battle_actions.play_battle_until(driver, lambda battle: battle.round == 2)
    click_controls(driver, "Menu", "Console", "Console tab", initial_view.battle.ships[0].name)
    driver.type_text("13")
    assert "from 1 to 12 hits left" in driver.screen_text
    driver.press_key(pygame.K_BACKSPACE)
    driver.click_control("Apply")
    assert match.get_view(PUBLIC).battle.ships[0].damage == 11
    click_controls(driver, "Replay and rewind…", "Back", "Back", "Rewind to here…", "Rewind")
    driver.click_control("Close the console")
    assert match.get_view(PUBLIC) == initial_view
    assert driver.find_control("Hold position")


def test_real_dice_are_typed_in(driver, tmp_path):
    match = advance_to_phase(
        create_match(tmp_path, seat_names=["Red", "Blue"], real_dice=True), 1, "movement"
    )
    send_fleet(match, 0, "Bright")
    click_controls(open_player_screen(driver, match), "End movement", "Show my empire", "End movement")
    driver.type_text("7\r")
    assert match.get_view(Viewer((0,))).yields[HEX_BY_NAME["Bright"]] == 140
    assert isinstance(driver.app.scene, CurtainScene)


def test_a_pasted_message_is_previewed_corrected_and_submitted_as_one_step(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "first fleet to div\r\nSurvey 1 : Sol to Kepe\r\n")
    match = advance_to_phase(create_match(tmp_path), 1, "movement")
    open_player_screen(driver, match).click_control("Typed orders…")
    driver.press_key(pygame.K_v, pygame.KMOD_CTRL)
    assert "First Fleet to Divide, 3 jumps." in driver.app.ui.painted_texts
    assert (
        driver.scroll_to_control("Give 1 order").error_message
        == "Line 2: There is no system 'Kepe'. Did you mean Keep?"
    )
    click_controls(driver, "Cancel", "Typed orders…")
    assert not any(fleet.route for fleet in driver.view.own_empire.fleets)
    driver.fill_field("Line 2", "survey 1 to keep")
    driver.click_control("Give 2 orders")
    assert [fleet.route[-1:] for fleet in driver.view.own_empire.fleets[:2]] == [
        [HEX_BY_NAME["Divide"]],
        [HEX_BY_NAME["Keep"]],
    ]
    driver.click_control("Undo")
    assert not any(fleet.route for fleet in driver.view.own_empire.fleets)


def test_orders_are_typed_line_by_line_while_the_dialog_grows(driver, tmp_path):
    open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "movement"))
    driver.click_control("Typed orders…")
    driver.type_text("first fleet to jade\tsurvey 1 to cross\r")
    driver.press_key(pygame.K_RETURN)
    assert [fleet.route[-1:] for fleet in driver.view.own_empire.fleets[:2]] == [
        [HEX_BY_NAME["Jade"]],
        [HEX_BY_NAME["Cross"]],
    ]


def test_printouts_and_the_map_are_saved_and_opened(driver, tmp_path, monkeypatch):
    opened_uris = []
    monkeypatch.setattr(webbrowser, "open", opened_uris.append)
    open_player_screen(driver, advance_to_phase(create_match(tmp_path), 2, "movement"))
    click_controls(driver, "Menu", "Printouts")
    assert not driver.find_control("Turn report", 1)
    click_controls(driver, "Turn report", "Turn report", "Bulletin", "House rules", "Map as a picture")
    paths = sorted((driver.app.profile.directory / "printouts").iterdir())
    assert [path.name for path in paths] == sorted(Path(uri).name for uri in opened_uris)
    assert len(paths) == 5
    [map_image] = [pygame.image.load(path) for path in paths if path.suffix == ".png"]
    assert map_image.size == (3000, 2000)
    assert any(pygame.transform.average_color(map_image)[:3])


@pytest.mark.parametrize("seed", [1, 2])
def test_random_input_at_the_console_breaks_nothing(driver, tmp_path, seed):
    match = open_console(driver, create_contact_at_divide(create_match(tmp_path, referee=True)))
    rng = Random(seed)
    initial_revision = match.file.head.revision
    session = driver.app.scene._session
    for _ in range(400):
        if isinstance(driver.app.scene, CurtainScene):
            session.open_console()
            driver.run_until_idle()
        send_random_input(driver, rng)
    assert match.file.head.revision > initial_revision
