"""Importing ship lists through the window, by real input events."""

import json

import pygame
import pytest

from game.engine.events import PUBLIC, Viewer
from game.ships.lists import read_ship_list
from game.storage.library import DesignLibrary
from tests.cli.test_ships import ROWS_WITH_QUANTITY
from tests.ships import sheets

DESIGN_NAMES = [row[0] for row in ROWS_WITH_QUANTITY[1:]]


@pytest.fixture
def ship_list_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "club.ods").write_bytes(sheets.build_ods(ROWS_WITH_QUANTITY))
    return path


def click_controls(driver, *controls):
    for control in controls:
        driver.click_control(control)


def list_library_names(driver):
    return [design.name for design in DesignLibrary(driver.app.profile.directory).read_designs()]


def list_catalog_names(match, seat):
    own_empire = match.get_view(Viewer((seat,))).own_empire
    return [own_empire.designs[key].name for key in own_empire.catalog]


def test_a_list_is_previewed_and_only_what_is_accepted_is_kept_for_later_campaigns(driver, ship_list_path):
    driver.drop_file(ship_list_path)
    assert "4 of 4 designs; 5 ships, 621 points" in driver.screen_text
    driver.click_control("Cancel")
    assert not list_library_names(driver)
    click_controls(driver, "Ship library", "Open a ship list…", "club.ods", "Bastion", "Add to the library")
    assert list_library_names(driver) == DESIGN_NAMES[:3]
    click_controls(driver, "Ærø", "Remove…", "Remove them", "All", "Export…", "Save", "Close")
    exported_entries = read_ship_list(ship_list_path.with_name("ships.csv")).entries
    assert [entry.design.name for entry in exported_entries] == ["Dart", "Mule, heavy"]
    click_controls(driver, "New campaign", "Ships", "All", "Use for every empire", "Start campaign")
    assert (
        list_catalog_names(driver.app.match, 0)
        == list_catalog_names(driver.app.match, 2)
        == ["Dart", "Mule, heavy"]
    )


def test_a_path_can_be_typed(driver, ship_list_path):
    click_controls(driver, "Ship library", "Open a ship list…")
    driver.fill_field("Path", ship_list_path)
    driver.press_key(pygame.K_RETURN)
    assert "Ships in club.ods" in driver.screen_text


def test_an_invalid_list_shows_its_error_and_changes_nothing(driver, ship_list_path):
    ship_list_path.with_name("bad.csv").write_text("name,mass,cost\nDart,24,81\nLance,big,90")
    driver.click_control("New campaign")
    driver.drop_file(ship_list_path.with_name("bad.csv"))
    assert "bad.csv: Row 3, Lance" in driver.screen_text
    assert not list_library_names(driver)
    driver.click_control("Close")
    assert "Starter designs" in driver.screen_text


def test_fighters_can_be_added_to_a_carriers_points(driver, tmp_path):
    (path := tmp_path / "ark.json").write_text(
        json.dumps(sheets.create_builder_ship("Ark", 200, 600, 60, fighters=[{}] * 3))
    )
    driver.drop_file(path)
    click_controls(driver, "Add 18 points for each fighter group", "Add to the library")
    assert DesignLibrary(driver.app.profile.directory).read_designs()[0].cost == 654


def test_a_player_starts_with_their_own_fleet_and_nobody_else_learns_of_it(driver, ship_list_path):
    click_controls(driver, "New campaign", "Start campaign", "Show my empire")
    initial_empire = driver.view.own_empire
    match = driver.app.match
    driver.drop_file(ship_list_path)
    driver.click_control("Start with this fleet")
    own_empire = driver.view.own_empire
    design_names = sorted(own_empire.get_design(ship).name for ship in own_empire.list_ships())
    assert design_names == ["Dart", "Dart", "Dart", "Mule, heavy", "Ærø"]
    assert own_empire.treasury == 2000 - 621
    assert not list_library_names(driver)
    assert "Dart" not in list_catalog_names(match, 1)
    click_controls(driver, "Menu", "Printouts", "Roster as CSV", "Close", "Close")
    [roster_path] = driver.app.profile.directory.rglob("*.csv")
    assert read_ship_list(roster_path).entries[-4:] == read_ship_list(ship_list_path).entries
    assert not any(
        "Dart" in event.text for viewer in (PUBLIC, Viewer((1,))) for event in match.get_events(viewer, 99)
    )
    driver.click_control("Undo")
    assert driver.view.own_empire == initial_empire


def test_designs_imported_after_set_up_are_announced(driver, ship_list_path):
    driver.click_control("Quick solo game")
    driver.press_key(pygame.K_RETURN)
    driver.run_background_work()
    click_controls(driver, "Import…", "Open a ship list…", "club.ods", "Add, and announce to all")
    assert list_catalog_names(driver.app.match, 0)[-4:] == list_library_names(driver) == DESIGN_NAMES
    assert not driver.app.dialogs
    driver.drop_file(ship_list_path)
    assert "You have every one of these" in driver.screen_text
    driver.click_control("Cancel")
    driver.press_key(pygame.K_RETURN)
    driver.run_background_work()
    assert any("adds the design Bastion" in event.text for event in driver.app.match.get_events(PUBLIC, 99))


def test_a_skirmish_side_fights_with_a_listed_fleet(driver, ship_list_path):
    driver.click_control("Skirmish")
    driver.drop_file(ship_list_path)
    click_controls(driver, "For Terran Union", "Start the battle")
    ships = [ship for ship in driver.app.match.get_view(PUBLIC).battle.ships if ship.seat == 0]
    assert sorted(ship.points for ship in ships) == [81, 81, 81, 110, 268]


@pytest.mark.parametrize(("name", "is_decodable"), [("Orzeł", True), ("Źrebak", False)])
def test_another_encoding_can_be_chosen(driver, tmp_path, name, is_decodable):
    (path := tmp_path / "polish.csv").write_bytes(f"Name,Mass,Points\n{name},24,81".encode("cp1250"))
    driver.drop_file(path)
    assert "encoding Western European (Windows-1252)" in driver.screen_text
    if is_decodable:
        driver.click_control("Choose another encoding…")
    driver.click_control("Unicode (UTF-8)")
    assert "not valid in the encoding Unicode" in driver.screen_text
    assert driver.scroll_to_control("Add to the library").error_message
    click_controls(driver, "Central European (Windows-1250)", "Add to the library")
    assert list_library_names(driver) == [name]


def test_the_preview_names_what_was_not_read(driver, tmp_path):
    rows = [["Third fleet"], ["Name", "Mass", "Points", "Thrust"], ["Dart", 81, 24, 6]]
    (path := tmp_path / "fleet.xlsx").write_bytes(sheets.build_xlsx(rows, [["Name", "Mass", "Pnts"]]))
    driver.drop_file(path)
    for expected in ("Thrust", "Third fleet", "Sheet1 (no column for cost)", "Dart, the cost is below"):
        assert expected in driver.screen_text
    assert "encoding" not in driver.screen_text


def test_an_xls_file_is_listed_and_read(driver, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fleet.xls").write_bytes(sheets.XLS_PATH.read_bytes())
    click_controls(driver, "Ship library", "Open a ship list…", "fleet.xls", "Add to the library")
    assert list_library_names(driver) == DESIGN_NAMES


def test_a_library_in_a_legacy_encoding_shows_a_warning(driver):
    path = DesignLibrary(driver.app.profile.directory).path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(sheets.build_csv(ROWS_WITH_QUANTITY, encoding="cp1252"))
    driver.click_control("Ship library")
    assert "encoding Western European (Windows-1252) was assumed" in driver.screen_text
