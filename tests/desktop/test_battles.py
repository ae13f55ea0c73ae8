"""Declarations, their reveal and each battle mode, through the window."""

import pygame

from game.battle.state import BattleStep
from game.desktop.scenes.menu import start_session
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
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


def open_reveal_screen(driver, match, *declarations):
    """Submit `declarations` at Divide, one per seat, and open the public map after their reveal."""
    create_contact_at_divide(match, range(len(declarations)))
    for seat, declaration in enumerate(declarations):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], declaration))
    finish_phase(match)
    start_session(driver.app, match)
    driver.run_until_idle()
    driver.click_control("Show the map")
    return match


def test_a_scan_shows_size_classes_and_no_names(driver, tmp_path):
    match = create_contact_at_divide(create_match(tmp_path))
    open_player_screen(driver, match)
    assert "1 capital, 4 cruisers and 4 light escorts" in driver.app.ui.painted_texts
    rival_ship_names = {ship.name for ship in match.get_view(Viewer((1,))).own_empire.list_ships()}
    assert not rival_ship_names & set(driver.screen_text.split())


def test_a_seat_that_withdrew_sees_no_ships_and_must_fall_back(driver, tmp_path):
    match = open_reveal_screen(
        driver, create_match(tmp_path), Declaration.ENGAGE, Declaration.STAND_OFF, Declaration.WITHDRAW
    )
    assert {"Engages", "Stands off", "Withdraws"} <= set(driver.app.ui.painted_texts)
    assert driver.view.battles == []
    driver.press_key(pygame.K_RETURN)
    assert "Terran Union and Antares Clans" in driver.app.ui.painted_texts
    for key in (pygame.K_SPACE, pygame.K_t, pygame.K_RETURN, pygame.K_RETURN):
        driver.press_key(key)
    assert "Fought. Nobody holds the field." in driver.screen_text
    driver.click_control("End the turn")
    open_player_screen(driver, match, 2)
    driver.click_control("First Fleet must withdraw")
    driver.click_star("Cross")
    assert driver.view.own_empire.fleets[0].route == [
        HEX_BY_NAME["Inner"],
        HEX_BY_NAME["Divide"],
        HEX_BY_NAME["Cross"],
    ]


def test_a_three_way_result_by_keyboard_alone(driver, tmp_path):
    match = open_reveal_screen(driver, create_match(tmp_path), *[Declaration.ENGAGE] * 3)
    driver.press_key(pygame.K_RETURN)  # everyone fights, so there is no curtain
    driver.press_key(pygame.K_t)
    ships = driver.view.battles[0].ships
    driver.type_text("40")
    assert "39 hull boxes and cannot lose 40" in driver.screen_text
    driver.press_key(pygame.K_BACKSPACE)
    driver.type_text("\t27\t\t2")  # the second ship loses its last box; the third fires two missiles
    driver.press_key(pygame.K_TAB, pygame.KMOD_SHIFT)
    for _ in range(7):
        driver.press_key(pygame.K_DOWN)
    driver.type_text("Fcca\r")
    assert (
        "From now on Antares Clans ships roll at -1 to strike their colours to Veil Concord."
        in driver.screen_text
    )
    driver.press_key(pygame.K_RETURN)
    terran, antares = (match.get_view(Viewer((seat,))).own_empire for seat in (0, 1))
    assert [(ship.name, ship.damage, ship.spent) for ship in terran.fleets[0].ships[:2]] == [
        (ships[0].name, 3, {}),
        (ships[2].name, 0, {"MT missiles": 2}),
    ]
    assert [ship.must_withdraw for ship in antares.fleets[0].ships] == [True] * 8
    driver.click_control("Undo")
    assert driver.find_control("Battle of Divide")


def test_repairing_and_rearming_after_a_battle(driver, tmp_path):
    match = open_reveal_screen(driver, create_match(tmp_path), Declaration.ENGAGE, Declaration.ENGAGE)
    driver.press_key(pygame.K_RETURN)
    driver.press_key(pygame.K_SPACE)
    driver.type_text("t8")
    for control in (
        "Terran Union: all spent",
        "Antares Clans: Left by FTL",
        "Preview",
        "Commit result",
        "End the turn",
    ):
        driver.click_control(control)
    open_player_screen(driver, match)
    driver.click_control("First Fleet can rearm")
    assert "Repair needs a system you own" in driver.scroll_to_control("Repair").error_message
    initial_treasury = driver.view.own_empire.treasury
    driver.click_control("Rearm")
    driver.click_control("Confirm")
    assert driver.view.own_empire.treasury == initial_treasury - 7 * 6
    send_fleet(match, 0, "Cross")
    open_player_screen(driver, advance_to_phase(match, 5, "movement"))
    initial_treasury = driver.view.own_empire.treasury
    driver.click_control("First Fleet can repair")
    driver.click_control("Repair")
    driver.type_text("4\r")
    assert driver.view.own_empire.treasury == initial_treasury - 8
    assert driver.view.own_empire.fleets[0].ships[0].damage == 2


def test_a_result_draft_survives_a_typo_a_shortcut_the_curtain_and_undo(driver, tmp_path):
    match = open_reveal_screen(driver, create_match(tmp_path), Declaration.ENGAGE, Declaration.ENGAGE)

    def open_result_form():
        driver.click_control("Battle of Divide")
        driver.press_key(pygame.K_SPACE)
        driver.click_control("On the tabletop")

    open_result_form()
    captured_ship, withdrawn_ship = driver.view.battles[0].ships[:2]
    driver.type_text("c39")
    driver.press_key(pygame.K_BACKSPACE)
    driver.type_text("XF")
    driver.press_key(pygame.K_h)
    assert "Everyone may look" in driver.screen_text
    driver.press_key(pygame.K_SPACE)
    open_result_form()
    for control in ("Preview", "Commit result", "Undo"):
        driver.click_control(control)
    open_result_form()
    for control in ("Preview", "Commit result"):
        driver.click_control(control)
    assert match.get_view(Viewer((1,))).own_empire.locate_ships([captured_ship.id])[0].ship.damage == 3
    assert match.get_view(Viewer((0,))).own_empire.locate_ships([withdrawn_ship.id])[0].ship.must_withdraw


def test_an_uncommitted_result_draft_survives_leaving_the_campaign(driver, tmp_path):
    open_reveal_screen(driver, create_match(tmp_path), Declaration.ENGAGE, Declaration.ENGAGE)
    driver.click_control("Battle of Divide")
    driver.press_key(pygame.K_SPACE)
    driver.click_control("On the tabletop")
    driver.type_text("XF")
    expected = driver.app.dialogs[-1]._draft.results
    for control in ("Later", "Menu", "Main menu", "Continue", "Show the map", "Battle of Divide"):
        driver.click_control(control)
    driver.press_key(pygame.K_SPACE)
    for control in ("On the tabletop", "Preview", "Commit result"):
        driver.click_control(control)
    assert driver.app.match.get_view(REFEREE).recent_battles[-1].results == expected


def test_the_reveal_shows_the_pursuit(driver, tmp_path):
    open_reveal_screen(driver, create_match(tmp_path, pursuit=True), Declaration.ENGAGE, Declaration.WITHDRAW)
    verb = "catches" if driver.view.contacts[0].pursuits[0].die.face == 6 else "fails to catch"
    assert f"Terran Union {verb} Antares Clans." in driver.app.ui.painted_texts


def start_battle(driver, directory, mode_label):
    match = open_reveal_screen(driver, create_match(directory), Declaration.ENGAGE, Declaration.ENGAGE)
    driver.click_control("Battle of Divide")
    driver.press_key(pygame.K_SPACE)
    driver.click_control(mode_label)
    return match


def test_a_battle_fought_on_the_board_leaves_its_damage_in_the_campaign(driver, tmp_path):
    match = start_battle(driver, tmp_path, "On the board")
    for control in ("Captains…", "Antares Clans: Easy", "Hand over"):
        driver.click_control(control)
    mid_battle_state = battle_actions.play_battle_until(
        driver, lambda battle: battle.shots_fired and battle.step is BattleStep.MOVE
    )
    for control in ("Menu", "Main menu", "Continue", "Show the map", "Battle of Divide", "Show the battle"):
        driver.click_control(control)
    assert battle_actions.get_battle_panel_state(driver).battle == mid_battle_state
    battle = battle_actions.play_battle_until(driver, lambda battle: battle.step is BattleStep.OVER)
    driver.click_control("Log tab")
    assert f"ROUND {battle.round}" in driver.app.ui.painted_texts
    for control in ("Carry the result over", "Commit result", "End the turn"):
        driver.click_control(control)
    match = driver.app.scene._session.match
    survivors_by_id = {
        ship.id: (empire, ship)
        for seat in (0, 1)
        for empire in match.get_view(Viewer((seat,))).empires
        for ship in empire.list_ships()
    }
    for ship in battle.ships:
        if ship.status == "exploded":
            assert ship.id not in survivors_by_id
        else:
            assert ship.damage or not survivors_by_id[ship.id][1].damage
    surviving_ships = [ship for ship in battle.ships if ship.id in survivors_by_id]
    damaged_ship = max(surviving_ships, key=lambda ship: ship.damage)
    empire, ship = survivors_by_id[damaged_ship.id]
    damage_fraction = min(1, damaged_ship.damage / damaged_ship.track)
    assert ship.damage >= 0.7 * empire.get_design(ship).hull * damage_fraction - 1 > 0
    fleet = empire.locate_ships([ship.id])[0].fleet
    driver.click_control(f"Seat {match.names[empire.seat]}")
    for control in ("Show my empire", "Fleets tab", fleet.name):
        driver.click_control(control)
    driver.scroll_to_control(ship.name)
    hull_text = f"{empire.get_remaining_hull(ship)} / {empire.get_design(ship).hull}"
    assert hull_text in driver.app.ui.painted_texts
    assert not any(event.round for event in match.get_events(Viewer((0,)), 999))


def test_an_auto_resolve_cannot_be_undone(driver, tmp_path):
    match = start_battle(driver, tmp_path, "Auto-resolve")
    driver.press_key(pygame.K_RETURN)
    assert "Battle over" in driver.app.ui.painted_texts
    assert not driver.find_control("Choose again")
    assert driver.scroll_to_control("Undo").error_message
    for control in ("Carry the result over", "Commit result", "Undo"):
        driver.click_control(control)
    assert match.get_view(PUBLIC).contacts[0].has_pending_battle
    assert driver.scroll_to_control("Undo").error_message


def test_a_side_concedes_after_opening_the_battle_map(driver, tmp_path):
    start_battle(driver, tmp_path, "On the board")
    for control in (
        "Choose again",
        "Terran Union concedes",
        "Concede",
        "Carry the result over",
        "Commit result",
    ):
        driver.click_control(control)
    assert "Fought. Antares Clans holds the field." in driver.app.ui.painted_texts


def test_the_odds_are_refined_in_the_background_up_to_the_target_trial_count(driver, tmp_path):
    open_player_screen(driver, create_contact_at_divide(create_match(tmp_path)))
    assert "Working out the odds…" in driver.app.ui.painted_texts
    odds = driver.app.scene.panels.panel_state.odds_by_hex[HEX_BY_NAME["Divide"]]
    odds.target_trial_count = 10
    while odds.trial_count < 5:
        assert driver.app.run_background_work(0)
    driver.click_control("Engage")
    assert f"{odds.win_probability:.0%} to win" in driver.app.ui.painted_texts
    assert "from 5 trials" in driver.screen_text
    while driver.app.run_background_work(0):
        pass
    driver.run_until_idle()
    assert "from 10 trials" in driver.screen_text


def test_a_battle_move_cannot_be_undone_from_the_star_map(driver, tmp_path):
    start_battle(driver, tmp_path, "On the board")
    driver.click_control("Move it for me")
    assert not driver.scroll_to_control("Undo").error_message
    driver.click_control("Star map")
    assert driver.scroll_to_control("Undo").error_message
