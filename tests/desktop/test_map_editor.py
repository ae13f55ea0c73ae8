"""The map editor, by real input events."""

import json
from random import Random

import pygame
import pytest

from game.desktop.scenes.menu import MainMenu
from game.maps.star_field import classify_star_color, get_cloud_hexes
from game.maps.tiled import load_map
from tests.maps import tmj, tmx
from tests.maps.test_revision import NOTES_LAYER, PAINTED_GIDS
from tests.maps.test_traveller import POLISH_SECTOR, TAB_DELIMITED_SECTOR


@pytest.fixture
def editor_driver(driver, tmp_path, monkeypatch):
    """Return `driver` on the map editor's Edit tab, with a blank map."""
    monkeypatch.chdir(tmp_path)
    for control in ("Map workshop", "Tab: New map", "Blank map", "Tab: Edit"):
        driver.click_control(control)
    return driver


def get_starmap(driver):
    return driver.app.scene.editor_state.revision.starmap


def get_cell_position(driver, col, row):
    return driver.get_star_position(get_starmap(driver).grid.get_hex_index(col, row))


def list_star_cells(driver):
    return [(star.col, star.row) for star in get_starmap(driver).stars]


def click_cells(driver, *cells):
    for col, row in cells:
        driver.click_position(get_cell_position(driver, col, row))


def test_stars_are_added_renamed_moved_and_removed_and_all_can_be_undone(editor_driver):
    click_cells(editor_driver, (2, 2), (4, 2))
    editor_driver.press_key(pygame.K_F2)
    editor_driver.fill_field("Name", get_starmap(editor_driver).stars[0].name)
    assert "Another star is named" in editor_driver.screen_text
    editor_driver.fill_field("Name", "Sol <Prime>")
    editor_driver.press_key(pygame.K_RETURN)
    editor_driver.click_control("Move")
    editor_driver.click_position(get_cell_position(editor_driver, 6, 6))
    editor_driver.move_mouse(drag_start := get_cell_position(editor_driver, 2, 2))
    editor_driver.post_event(pygame.MOUSEBUTTONDOWN, pos=drag_start, button=pygame.BUTTON_LEFT)
    editor_driver.move_mouse(drag_end := get_cell_position(editor_driver, 6, 5), (1, 0, 0))
    editor_driver.post_event(pygame.MOUSEBUTTONUP, pos=drag_end, button=pygame.BUTTON_LEFT)
    editor_driver.run_until_idle()
    assert list_star_cells(editor_driver) == [(6, 5), (6, 6)]
    editor_driver.click_position(drag_end, pygame.BUTTON_RIGHT)
    assert [star.name for star in get_starmap(editor_driver).stars] == ["Sol <Prime>"]
    for _ in range(3):
        editor_driver.press_key(pygame.K_z, pygame.KMOD_CTRL)
    assert list_star_cells(editor_driver) == [(2, 2), (4, 2)]
    editor_driver.click_control("Redo")
    assert list_star_cells(editor_driver) == [(2, 2), (6, 6)]


def test_lanes_choke_points_unreachable_stars_and_home_shares_update_after_each_edit(editor_driver):
    click_cells(editor_driver, (2, 2))
    editor_driver.click_control("Make it a home")
    click_cells(editor_driver, (4, 2), (6, 2), (12, 2))
    editor_driver.click_control("Make it a home")
    rings = {
        (ring.tone, get_starmap(editor_driver).grid.get_cell(ring.hex_index))
        for ring in editor_driver.app.scene.map.dynamic_layer.rings
    }
    assert {("warn", (4, 2)), ("bad", (12, 2))} <= rings
    assert "4 STARS, 2 LANES" in editor_driver.screen_text
    editor_driver.click_control("Add stepping stones")
    assert "6 STARS, 5 LANES" in editor_driver.screen_text
    assert editor_driver.app.ui.painted_texts.count("5 jumps") == 2
    editor_driver.click_control("Home 2")
    editor_driver.click_control("Move the home")
    editor_driver.click_position(get_cell_position(editor_driver, 4, 2))
    prospects = editor_driver.app.scene.editor_state.analysis.prospects
    assert [prospect.star_share for prospect in prospects] == [1, 5]


def test_a_seed_generates_the_same_map_which_is_saved_and_played(editor_driver, tmp_path):
    editor_driver.click_control("Tab: New map")
    for field_name, value in {"Columns": 14, "Rows": 9, "Homes": 2, "Density": 30, "Seed": 7}.items():
        editor_driver.fill_field(field_name, value)
    generated_maps = []
    for control in ("Roll this seed", "Roll this seed"):
        editor_driver.click_control(control)
        generated_maps.append(get_starmap(editor_driver))
    editor_driver.click_control("Save")
    editor_driver.fill_field("File name", "ours")
    editor_driver.press_key(pygame.K_RETURN)
    assert generated_maps[0] == generated_maps[1] == load_map(tmp_path / "ours.tmx").starmap
    assert "ours.tmx, saved" in editor_driver.screen_text
    for control in ("Play on this map", "Start campaign"):
        editor_driver.click_control(control)
    assert editor_driver.app.match.starmap == generated_maps[0]
    assert len(editor_driver.app.match.names) == 2


def test_unsaved_edits_survive_leaving_and_quitting_needs_confirmation(editor_driver):
    click_cells(editor_driver, (2, 2))
    editor_driver.click_control("Back")
    editor_driver.post_event(pygame.WINDOWCLOSE)
    editor_driver.post_event(pygame.QUIT)
    editor_driver.run_until_idle()
    assert editor_driver.app.is_running
    assert len(editor_driver.app.dialogs) == 1
    assert isinstance(editor_driver.app.scene, MainMenu)
    editor_driver.click_control("Cancel")
    editor_driver.click_control("Map workshop")
    assert list_star_cells(editor_driver) == [(2, 2)]
    for control in ("Tab: New map", "Roll another"):
        editor_driver.click_control(control)
    editor_driver.post_event(pygame.QUIT)
    editor_driver.run_until_idle()
    editor_driver.click_control("Quit without saving")
    assert not editor_driver.app.is_running


def test_a_dropped_tiled_file_is_edited_in_place(driver, tmp_path):
    driver.drop_file(path := tmx.write_tmx(tmp_path, tmx.build_tile_layer(PAINTED_GIDS), NOTES_LAYER))
    driver.click_position(get_cell_position(driver, 2, 2), pygame.BUTTON_RIGHT)
    driver.press_key(pygame.K_s, pygame.KMOD_CTRL)
    assert len(load_map(path).starmap.stars) == 2
    assert "Here be pirates" in path.read_text()
    driver.click_control("Undo")
    driver.click_control("Save")
    assert len(load_map(path).starmap.stars) == 3


@pytest.mark.parametrize("file_name", ["sky.tmj", "sky.json"])
def test_dropped_json_map_is_saved_as_json(driver, tmp_path, monkeypatch, file_name):
    monkeypatch.chdir(tmp_path)
    driver.drop_file(path := tmj.write_map(tmp_path, name=file_name))
    click_cells(driver, (6, 0))
    driver.press_key(pygame.K_s, pygame.KMOD_CTRL)
    for control in ("Save as…", "Save"):
        driver.click_control(control)
    for saved_path in (path, path.with_stem("Club Map")):
        assert json.loads(saved_path.read_bytes())["type"] == "map"
        assert len(load_map(saved_path).starmap.stars) == 4


def test_xml_map_with_a_json_suffix_is_saved_under_a_new_name(driver, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmx.write_tmx(tmp_path, tmx.build_tile_layer(PAINTED_GIDS)).rename(tmp_path / "sky.tmj")
    original_bytes = path.read_bytes()
    driver.drop_file(path)
    click_cells(driver, (6, 0))
    driver.press_key(pygame.K_s, pygame.KMOD_CTRL)
    driver.press_key(pygame.K_RETURN)
    assert path.read_bytes() == original_bytes
    assert len(load_map(tmp_path / "sky.tmx").starmap.stars) == 4


@pytest.mark.parametrize("menu_label", [None, "New campaign"])
def test_dropped_json_is_routed_by_content(driver, tmp_path, menu_label):
    ship = {"name": "Dart", "orientation": "alpha", "mass": 20, "points": 70, "hull": {"points": 6}}
    if menu_label:
        driver.click_control(menu_label)
    driver.drop_file(tmj.write_map(tmp_path, ship, "ship.json"))
    assert "Dart" in driver.screen_text
    driver.press_key(pygame.K_ESCAPE)
    driver.drop_file(tmj.write_map(tmp_path, name="map.json"))
    if menu_label:
        driver.click_control("Close")
    assert "Club Map" in driver.screen_text


def test_a_sector_opens_in_the_editor_and_at_setup_and_an_invalid_one_changes_nothing(
    editor_driver, tmp_path
):
    (tmp_path / "tarn.tab").write_text(TAB_DELIMITED_SECTOR, encoding="utf-8")
    (tmp_path / "bad.tab").write_text(TAB_DELIMITED_SECTOR.replace("0202", "02"), encoding="utf-8")
    for control in ("Open…", "tarn.tab", "Open…", "bad.tab"):
        editor_driver.click_control(control)
    assert "bad.tab: Line 5" in editor_driver.screen_text
    assert get_starmap(editor_driver).name == "Tarn"
    for control in ("Close", "Back", "New campaign"):
        editor_driver.click_control(control)
    editor_driver.drop_file(tmp_path / "tarn.tab")
    editor_driver.click_control("Close")
    assert "4 systems" in editor_driver.screen_text


@pytest.mark.parametrize("menu_label", [None, "Map workshop", "New campaign"])
def test_encoding_of_a_non_unicode_sector_is_named_and_can_be_changed(driver, tmp_path, menu_label):
    (path := tmp_path / "rim.tab").write_bytes(POLISH_SECTOR.encode("cp1250"))
    if menu_label:
        driver.click_control(menu_label)
    driver.drop_file(path)
    assert "(Windows-1252) was assumed" in driver.screen_text
    assert "£ódŸ" in driver.screen_text
    driver.click_control("Choose another encoding…")
    driver.click_control("Unicode (UTF-8)")
    driver.press_key(pygame.K_RETURN)
    assert "not valid in the encoding" in driver.screen_text
    driver.click_control("Central European (Windows-1250)")
    assert "Łódź and Świt" in driver.screen_text
    driver.press_key(pygame.K_RETURN)
    if menu_label == "New campaign":
        for control in ("Close", "Start campaign"):
            driver.click_control(control)
    opened_starmap = driver.app.match.starmap if menu_label == "New campaign" else get_starmap(driver)
    assert [star.name for star in opened_starmap.stars] == ["Łódź", "Świt", "Ansa"]


def test_sector_that_is_invalid_in_the_default_encoding_offers_the_others(driver, tmp_path):
    (path := tmp_path / "rim.tab").write_bytes("Hex\tName\n0101\tŤažký\n".encode("cp1250"))
    driver.drop_file(path)
    for control in ("Central European (Windows-1250)", "Open"):
        driver.click_control(control)
    assert get_starmap(driver).stars[0].name == "Ťažký"


def test_the_editor_shows_the_warnings_of_a_sector(driver, tmp_path):
    (path := tmp_path / "rim.tab").write_text("Hex\tName\n0101\tAnsa\n0101\tBree\n0102\tCo\x7fle\n")
    driver.drop_file(path)
    assert "Hex 0101 already holds Ansa" in driver.screen_text
    driver.click_control("Show all 2 warnings")
    assert "removed from line 4" in driver.screen_text


def test_a_conquest_map_with_star_colors_and_dust_is_saved_and_played(editor_driver, tmp_path):
    editor_driver.click_control("Kind: Open space")
    click_cells(editor_driver, (2, 2), (5, 3), (8, 6))
    editor_driver.click_control("Colour: Blue")
    editor_driver.click_control("A click adds: Dust")
    click_cells(editor_driver, (4, 4), (4, 5), (6, 6), (4, 5))
    assert "3 stars, 2 hexes of dust" in editor_driver.screen_text.lower()
    assert "2, of which 2 yellow" in editor_driver.screen_text
    editor_driver.app.scene.editor_state.revision.save_map(tmp_path / "own.tmx")
    for control in ("Kind: Lanes", "Back"):
        editor_driver.click_control(control)
    editor_driver.drop_file(tmp_path / "own.tmx")
    editor_driver.click_control("Play on this map")
    editor_driver.click_control("Start campaign")
    match_starmap = editor_driver.app.match.starmap
    assert editor_driver.app.match.rules.key == "conquest"
    assert [*map(classify_star_color, match_starmap.stars)] == ["yellow", "yellow", "blue"]
    assert [*map(match_starmap.grid.get_cell, get_cloud_hexes(match_starmap))] == [(4, 4), (6, 6)]


@pytest.mark.parametrize("map_kind", ["Lanes", "Sectors", "Open space"])
def test_random_edits_leave_a_map_that_saves_and_reads_back(driver, tmp_path, map_kind):
    rng = Random(map_kind)
    for control in ("Map workshop", f"Kind: {map_kind}", "Tab: New map", "Roll another", "Tab: Edit"):
        driver.click_control(control)
    for _ in range(80):
        panel_regions = [
            region
            for region in driver.app.ui.hit_regions
            if region.pixel_rect.x > 940 and 130 < region.pixel_rect.y < 650
        ]
        if panel_regions and rng.random() < 0.4:
            driver.click_position(rng.choice(panel_regions).pixel_rect.center)
        else:
            driver.click_position((rng.randrange(860), rng.randrange(60, 720)), rng.choice((1, 1, 1, 3)))
        if driver.app.dialogs:
            driver.press_key(pygame.K_ESCAPE)
    driver.app.scene.editor_state.revision.save_map(tmp_path / "random.tmx")
    reloaded_starmap = load_map(tmp_path / "random.tmx").starmap
    assert reloaded_starmap.sites == get_starmap(driver).sites
    assert reloaded_starmap.terrain_patches == get_starmap(driver).terrain_patches
