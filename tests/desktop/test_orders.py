"""Each kind of order, given with the mouse."""

import pygame
import pytest

from game.desktop.game_screen.curtain import CurtainScene
from game.desktop.scenes.menu import start_session
from game.engine.events import PUBLIC, Viewer
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
from tests.desktop.corridor import (
    HEX_BY_NAME,
    advance_to_phase,
    create_contact_at_divide,
    create_match,
    finish_phase,
    open_player_screen,
    send_fleet,
)


@pytest.fixture
def movement_driver(driver, tmp_path):
    return open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "movement"))


@pytest.fixture
def economic_driver(driver, tmp_path):
    return open_player_screen(driver, advance_to_phase(create_match(tmp_path), 1, "economic"))


def get_fleet(driver, name):
    return next(fleet for fleet in driver.view.own_empire.fleets if fleet.name == name)


def test_buying_stops_at_the_budget_and_says_why(driver, tmp_path):
    open_player_screen(driver, create_match(tmp_path))
    driver.click_control("Sell all")
    driver.click_control("Buy Roc")
    assert driver.view.own_empire.treasury == 950
    driver.move_mouse(driver.scroll_to_control("Buy Roc").pixel_rect.center)
    assert "costs 1,050 and the treasury holds 950" in driver.screen_text
    driver.click_control("Suggested")
    assert len(driver.view.own_empire.fleets) == 5


def test_a_design_is_typed_in_and_bought(driver, tmp_path):
    open_player_screen(driver, create_match(tmp_path))
    driver.click_control("New design")
    assert driver.scroll_to_control("Add design").error_message == "The design needs a name."
    driver.type_text("<i>Tern</i> & 天津\t45\t15")
    driver.click_control("Weasel: scans as: Capital")
    driver.click_control("Add a consumable")
    driver.press_key(pygame.K_RETURN)
    driver.click_control("Buy <i>Tern</i> & 天津")
    own_empire = driver.view.own_empire
    assert (
        own_empire.get_design(own_empire.fleets[0].ships[-1]).stats_text
        == "mass 45, cost 15, hull 9, 6 fighters, scans as capital"
    )


def test_selecting_highlights_the_next_jump_and_a_click_orders_a_move(movement_driver):
    movement_driver.click_star("Sol")
    assert {ring.hex_index for ring in movement_driver.app.scene.map.dynamic_layer.rings} == {
        HEX_BY_NAME["Bright"],
        HEX_BY_NAME["Jade"],
    }
    movement_driver.click_star("Cross")
    assert get_fleet(movement_driver, "First Fleet").route == [HEX_BY_NAME["Bright"], HEX_BY_NAME["Cross"]]
    movement_driver.press_key(pygame.K_n)
    movement_driver.click_star("Jade")
    assert get_fleet(movement_driver, "Survey 1").route == [HEX_BY_NAME["Jade"]]
    movement_driver.press_key(pygame.K_z, pygame.KMOD_CTRL)
    assert get_fleet(movement_driver, "Survey 1").route == []
    movement_driver.press_key(pygame.K_n)
    movement_driver.click_position(movement_driver.get_star_position("Keep"), pygame.BUTTON_RIGHT)
    movement_driver.click_star("Keep")
    assert [len(fleet.route) for fleet in movement_driver.view.own_empire.fleets] == [2, 0, 0, 0, 0]


def test_shift_click_adds_a_waypoint(movement_driver):
    movement_driver.click_control("First Fleet")
    movement_driver.post_event(pygame.KEYDOWN, key=pygame.K_LSHIFT, mod=pygame.KMOD_LSHIFT, unicode="")
    movement_driver.click_star("Jade")
    movement_driver.click_star("Bright")
    assert get_fleet(movement_driver, "First Fleet").route == [
        HEX_BY_NAME["Jade"],
        HEX_BY_NAME["Sol"],
        HEX_BY_NAME["Bright"],
    ]


def test_hovering_forecasts_a_cut_supply_line(driver, tmp_path):
    match = advance_to_phase(create_match(tmp_path, supply_source="home"), 1, "movement")
    send_fleet(match, 2, "Divide")
    open_player_screen(driver, advance_to_phase(match, 3, "movement"))
    driver.click_control("Close briefing")
    driver.click_control("First Fleet")
    driver.move_mouse(driver.get_star_position("Cross"))
    assert "Would be in supply from Sol, 2 jumps" in driver.screen_text
    driver.move_mouse(driver.get_star_position("Edge"))
    assert "Would be out of supply: cut at Divide" in driver.screen_text
    assert "Rival ships at Divide may halt it" in driver.screen_text


def test_split_merge_and_sending_some_ships(movement_driver):
    first_ship_name, second_ship_name = (
        ship.name for ship in get_fleet(movement_driver, "First Fleet").ships[:2]
    )
    movement_driver.click_control("First Fleet")
    movement_driver.click_control(first_ship_name)
    movement_driver.click_control("Split")
    assert [ship.name for ship in get_fleet(movement_driver, "Second Fleet").ships] == [first_ship_name]
    movement_driver.click_control(second_ship_name)
    movement_driver.click_control("Merge")
    movement_driver.click_control("Second Fleet")
    movement_driver.click_control(first_ship_name)
    movement_driver.click_star("Bright")
    assert [ship.name for ship in get_fleet(movement_driver, "Second Fleet").ships] == [second_ship_name]
    assert get_fleet(movement_driver, "Third Fleet").route == [HEX_BY_NAME["Bright"]]


def test_renaming_and_scuttling(movement_driver):
    movement_driver.click_control("Survey 1")
    movement_driver.click_control(f"{get_fleet(movement_driver, 'Survey 1').ships[0].name} details")
    movement_driver.click_control("Rename")
    movement_driver.type_text("sol")
    assert movement_driver.scroll_to_control("Rename").error_message == "The name sol is already in use."
    movement_driver.type_text("ace\r")
    assert get_fleet(movement_driver, "Survey 1").ships[0].name == "solace"
    movement_driver.click_control("Scuttle")
    assert "solace will be destroyed" in movement_driver.screen_text
    movement_driver.click_control("Scuttle")
    assert "solace" not in [ship.name for ship in movement_driver.view.own_empire.list_ships()]


def test_a_build_warns_of_a_shortfall_shows_on_the_timeline_and_can_be_canceled(economic_driver):
    initial_treasury = economic_driver.view.own_empire.treasury
    economic_driver.move_mouse(economic_driver.scroll_to_control("Build Petrel").pixel_rect.center)
    assert "upkeep on turn 9 would be 161 short" in economic_driver.screen_text
    economic_driver.click_control("Build Petrel")
    economic_driver.click_control("Timeline: 1")
    assert (
        economic_driver.scroll_to_control("Petrel at Sol").tooltip
        == "Petrel at Sol: ordered on turn 1, ready on turn 9."
    )
    economic_driver.click_control("Cancel Petrel at Sol")
    assert economic_driver.view.own_empire.treasury == initial_treasury


def test_refit_and_reactivation(economic_driver):
    ship = get_fleet(economic_driver, "First Fleet").ships[0]
    economic_driver.click_control("Fleets tab")
    economic_driver.click_control("First Fleet")
    economic_driver.click_control(f"{ship.name} details")
    economic_driver.click_control("Refit")
    economic_driver.type_text("177")
    assert "may not pass 40%" in economic_driver.scroll_to_control("Begin refit").error_message
    economic_driver.fill_field("Points removed", 5)
    economic_driver.fill_field("Points added", 176)
    economic_driver.click_control("Begin refit")
    assert get_fleet(economic_driver, "First Fleet").ships[0].refit.due == 9
    economic_driver.click_control("All fleets")
    scout = get_fleet(economic_driver, "Survey 1").ships[0]
    economic_driver.click_control("Survey 1")
    economic_driver.click_control("Mothball")
    economic_driver.click_control(f"Reactivate {scout.name}")
    assert not economic_driver.view.own_empire.mothballs


def test_upkeep_shows_the_running_total_and_arrears_can_be_paid(driver, tmp_path):
    open_player_screen(
        driver, advance_to_phase(create_match(tmp_path, unpaid_ships="degrade"), 5, "economic")
    )
    flagship = get_fleet(driver, "First Fleet").ships[0]
    assert driver.find_control("Pay 265 upkeep")
    driver.click_control(flagship.name)
    driver.click_control("Pay 199, leave 1 ship")
    driver.click_control("Fleets tab")
    driver.click_control("First Fleet")
    driver.click_control("Pay arrears of 66")
    assert get_fleet(driver, "First Fleet").ships[0].arrears == 0
    driver.click_control("Ledger tab")
    assert "   15% of 1,324 for 12 ships" in driver.app.ui.painted_texts


def test_a_base_deploys_in_an_empty_hex(driver, tmp_path):
    match = create_match(tmp_path, forward_bases=True)
    open_player_screen(driver, match)
    driver.click_control("Buy Eyrie")
    open_player_screen(driver, advance_to_phase(match, 1, "movement"))
    empty_hex = match.starmap.grid.get_hex_index(3, 3)
    driver.click_control("First Fleet")
    driver.move_mouse(driver.get_star_position(empty_hex))
    assert "The base deploys here for good" in driver.screen_text
    driver.click_star(empty_hex)
    finish_phase(match)
    assert match.get_view(Viewer((1,))).bases == {empty_hex: 0}


def test_a_mothballed_base_is_labeled_and_is_not_a_valid_destination(driver, tmp_path):
    match = create_match(tmp_path, forward_bases=True)
    open_player_screen(driver, match).click_control("Buy Eyrie")
    open_player_screen(driver, advance_to_phase(match, 1, "movement"))
    base_hex = match.starmap.grid.get_hex_index(3, 3)
    driver.order_fleet_move("First Fleet", base_hex)
    open_player_screen(driver, advance_to_phase(match, 2, "movement")).click_control("First Fleet")
    driver.click_control("Mothball")
    open_player_screen(driver, advance_to_phase(match, 3, "movement"))
    scout_name = driver.view.own_empire.fleets[0].name
    driver.order_fleet_move(scout_name, base_hex)
    assert not get_fleet(driver, scout_name).route
    assert "Mothballed base of Terran Union" in driver.screen_text
    assert "so it is not a stop" in driver.screen_text


def reveal_battle_at_divide(match):
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], Declaration.ENGAGE))
    finish_phase(match)
    return match


def test_ships_are_mothballed_behind_the_curtain_during_resolution(driver, tmp_path):
    match = reveal_battle_at_divide(create_contact_at_divide(create_match(tmp_path)))
    start_session(driver.app, match)
    driver.run_until_idle()
    driver.click_control("Show the map")
    public_view = match.get_view(PUBLIC)
    public_text = driver.screen_text
    for control in ("Mothball ships…", "Mothball for Terran Union"):
        driver.click_control(control)
    assert isinstance(driver.app.scene, CurtainScene)
    for control in ("Show my empire", "First Fleet"):
        driver.click_control(control)
    assert "see it through" in driver.scroll_to_control("Mothball").error_message
    scout_fleet = driver.view.own_empire.fleets[1]
    for control in ("All fleets", scout_fleet.name, "Mothball"):
        driver.click_control(control)
    assert "This cannot be undone" in driver.screen_text.replace("\n", " ")
    driver.click_control("Mothball")
    assert match.get_view(Viewer((0,))).own_empire.mothballs == {scout_fleet.hex_index: scout_fleet.ships}
    assert driver.app.scene.viewer == PUBLIC
    assert match.get_view(PUBLIC) == public_view
    assert driver.screen_text == public_text


def test_a_player_with_no_contact_mothballs_while_others_declare(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path))
    assert not open_player_screen(driver, match, 2).scroll_to_control("Typed orders…").error_message
    for control in ("First Fleet", "Mothball", "Mothball"):
        driver.click_control(control)
    assert match.get_view(Viewer((2,))).own_empire.mothballs
    assert match.status.pending_seats == ((0,), (1,))


def test_finished_orders_can_be_reopened_but_not_undone_by_the_next_player(movement_driver):
    movement_driver.order_fleet_move("First Fleet", "Bright")
    movement_driver.press_key(pygame.K_RETURN)
    movement_driver.press_key(pygame.K_SPACE)
    assert "Undo stops at a hand-over" in movement_driver.scroll_to_control("Undo").error_message
    movement_driver.press_key(pygame.K_h)
    movement_driver.click_control("Seat Terran Union")
    movement_driver.click_control("Show my empire")
    movement_driver.click_control("Change my orders")
    movement_driver.order_fleet_move("First Fleet", "Jade")
    assert get_fleet(movement_driver, "First Fleet").route == [HEX_BY_NAME["Jade"]]


def test_help_opens_at_this_phase_with_this_campaigns_options(driver, tmp_path):
    open_player_screen(
        driver, advance_to_phase(create_match(tmp_path, jump_range=3, pursuit=True), 1, "movement")
    )
    driver.press_key(pygame.K_F1)
    assert "at most 3 hexes away" in driver.screen_text
    driver.click_control("Contacts")
    assert "catches a withdrawal on a 6" in driver.screen_text


def test_an_empty_starting_fleet_needs_confirmation(driver, tmp_path):
    match = create_match(tmp_path)
    open_player_screen(driver, match)
    driver.click_control("Sell all")
    driver.type_text("\r\r")
    assert (0,) in match.status.pending_seats
    driver.click_control("Start with none")
    assert (0,) not in match.status.pending_seats


def test_the_last_turn_is_announced(driver, tmp_path):
    open_player_screen(driver, advance_to_phase(create_match(tmp_path, turn_limit=2), 2, "movement"))
    assert {"Turn 2 of 2", "This is the last turn", "Economic"} <= set(driver.app.ui.painted_texts)
