"""Three people play from the menu to victory, using only the mouse and the keyboard."""

import pygame

from tests.desktop.corridor import write_corridor_map
from tests.desktop.driver import Driver

TERRAN, ANTARES, VEIL = range(3)


def play_phase(driver, turn, phase, actions_by_seat=None):
    """Finish `phase` of `turn` for each seat, and return the seats in the order that they played.

    `actions_by_seat` maps a seat to a function that gives its orders first.
    """
    actions_by_seat = actions_by_seat or {}
    seat_order = []
    while True:
        if driver.find_control("Show my empire"):
            driver.press_key(pygame.K_SPACE)
        view = getattr(driver.app.scene, "panels", None) and driver.view
        if not view or (view.turn, view.phase) != (turn, phase):
            return seat_order
        seat_order.append(view.own_empire.seat)
        if view.own_empire.upkeep_due and view.own_empire.seat not in actions_by_seat:
            driver.press_key(pygame.K_RETURN)
        if view.own_empire.seat in actions_by_seat:
            actions_by_seat[view.own_empire.seat]()
        driver.press_key(pygame.K_RETURN)


def restart_app(driver):
    driver.post_event(pygame.QUIT)
    driver.run_until_idle()
    assert not driver.app.is_running
    restarted_driver = Driver(driver.app.profile.directory)
    restarted_driver.click_control("Continue")
    return restarted_driver


def test_from_the_menu_to_victory(tmp_path):
    driver = Driver(tmp_path / "profile")
    driver.click_control("New campaign")
    driver.fill_field("Empire 1", "Sol <b>Prime</b>")
    driver.post_event(pygame.DROPFILE, file=str(write_corridor_map(tmp_path)))
    driver.click_control("Start campaign")
    assert "Sol <b>Prime</b>" in driver.app.ui.painted_texts

    def sell_cruiser():
        initial_treasury = driver.view.own_empire.treasury
        driver.click_control("Sell Petrel")
        assert driver.view.own_empire.treasury == initial_treasury + 167

    assert play_phase(driver, 1, "set-up", {TERRAN: sell_cruiser}) == [TERRAN, ANTARES, VEIL]
    # The seat that ends one phase begins the next, which saves one change of viewer.
    seat_order = play_phase(driver, 1, "economic", {TERRAN: lambda: driver.click_control("Build Kestrel")})
    assert seat_order == [VEIL, TERRAN, ANTARES]

    def give_terran_orders():
        driver.click_control("Survey 4")
        driver.click_control("Mothball")
        assert len(driver.view.own_empire.mothballs[driver.get_star_hex("Sol")]) == 1
        driver.click_control("First Fleet")
        driver.click_control("Cargo")
        driver.click_control("Most")
        driver.click_control("Confirm")
        driver.move_mouse(driver.get_star_position("Edge"))
        assert "4 jumps  ·  arrives on turn 4" in driver.screen_text
        driver.click_star("Edge")

    actions_by_seat = {
        TERRAN: give_terran_orders,
        ANTARES: lambda: driver.order_fleet_move("First Fleet", "Edge"),
        VEIL: lambda: driver.order_fleet_move("First Fleet", "Inner"),
    }
    play_phase(driver, 1, "movement", actions_by_seat)
    play_phase(driver, 2, "movement")
    play_phase(driver, 3, "movement")
    play_phase(driver, 4, "movement", {VEIL: lambda: driver.order_fleet_move("First Fleet", "Divide")})

    def declare_stand_off():
        assert driver.scroll_to_control("Seal declarations").error_message == "Declare at Edge first."
        driver.click_control("Stand off")

    seat_order = play_phase(driver, 4, "declaration", {TERRAN: declare_stand_off, ANTARES: declare_stand_off})
    assert sorted(seat_order) == [TERRAN, ANTARES]
    assert driver.app.ui.painted_texts.count("Stands off") == 2
    assert "No battle." in driver.screen_text
    driver.click_control("End the turn")

    def check_terran_supply_is_cut():
        assert "Out of supply, from the cargo of First Fleet" in driver.screen_text
        driver.press_key(pygame.K_RETURN)
        assert "Launched at Sol" in driver.screen_text
        # 120 points of cargo pay the upkeep of 800 points of ships.
        assert len(driver.view.own_empire.mothballs[driver.get_star_hex("Edge")]) == 2
        driver.click_control("Fleets tab")
        driver.click_control("First Fleet")
        assert "Out of supply: cut at Divide" in driver.app.ui.painted_texts
        crossed_hexes = {
            ring.hex_index for ring in driver.app.scene.map.dynamic_layer.rings if ring.is_crossed
        }
        assert crossed_hexes == {driver.get_star_hex("Divide")}

    play_phase(driver, 5, "economic", {TERRAN: check_terran_supply_is_cut})
    play_phase(driver, 5, "movement", {TERRAN: lambda: driver.order_fleet_move("Survey 1", "Keep")})
    play_phase(
        driver,
        5,
        "declaration",
        {TERRAN: lambda: driver.click_control("Engage"), ANTARES: lambda: driver.click_control("Stand off")},
    )

    driver = restart_app(driver)
    assert "Turn 5  ·  Resolution" in driver.screen_text
    driver.click_control("Show the map")
    driver.click_control("Battle of Edge")
    assert "Everyone else, look away." in driver.screen_text
    driver.press_key(pygame.K_SPACE)
    driver.click_control("On the tabletop")
    ships = driver.view.battles[0].ships
    flagship = ships[0]
    captured_ship = next(ship for ship in ships if ship.seat == ANTARES)
    driver.type_text("8")
    driver.fill_field(f"{captured_ship.name} hull lost", "12X")  # a capital X destroys the whole side
    driver.type_text("c")
    driver.click_control("Preview")
    assert "Sol <b>Prime</b> holds the field" in driver.screen_text
    driver.click_control("Commit result")
    driver.click_control("End the turn")

    def check_terran_damage():
        own_empire = driver.view.own_empire
        assert own_empire.locate_ships([flagship.id])[0].ship.damage == 6
        assert own_empire.locate_ships([captured_ship.id])[0].ship.damage == 12

    play_phase(driver, 6, "movement", {TERRAN: check_terran_damage})
    assert "Sol <b>Prime</b> wins" in driver.app.ui.painted_texts
    assert {"Systems", "Income", "Fleet value"} <= set(driver.app.ui.painted_texts)
    assert "holding 6 of the 11 systems" in driver.screen_text

    driver = restart_app(driver)
    driver.click_control("See the final map")
    assert len(driver.view.empires) == 3
