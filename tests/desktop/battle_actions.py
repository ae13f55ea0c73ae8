"""Helpers that play a battle on the battle map with mouse and key events."""

import pygame

from game.battle.state import BattleStep
from game.desktop.map_view.silhouettes import convert_facing_to_degrees
from game.desktop.scenes.menu import start_session
from game.maps.art import EMPTY_MAP
from game.match.match import Match
from game.rulesets.skirmish.options import Options
from game.rulesets.skirmish.ruleset import Skirmish


def start_skirmish(driver, directory, *fleets, player_kinds=(), seed=2, **options):
    """Create and open a skirmish with one side for each list of `ShipFit` in `fleets`."""
    seat_names = ["Red", "Blue", "Green"][: len(fleets)]
    match = Match.create(
        directory / "fight.hexreach",
        Skirmish(fleets),
        EMPTY_MAP,
        seat_names,
        Options(**options),
        "Fight",
        seed,
        player_kinds,
    )
    start_session(driver.app, match)
    driver.run_until_idle()
    return match


def get_battle_panel_state(driver):
    return driver.app.scene.panels.panel_state


def get_cell_position(driver, cell, facing=None):
    """Return the pixel position of the center of `cell`, or a point toward its `facing` edge."""
    map_view = driver.app.scene.map
    hex_index = get_battle_panel_state(driver).field_shape.to_hex_index(cell)
    position = pygame.Vector2(map_view.get_screen_position(hex_index))
    if facing is not None:
        offset = pygame.Vector2(0.36 * map_view.grid.hex_size[0] * map_view.camera.zoom, 0)
        position += offset.rotate(convert_facing_to_degrees(facing) + 3)
    return round(position.x), round(position.y)


def move_toward_enemy(driver):
    """Click the free destination nearest to an enemy ship, or press Enter if none is free."""
    panel_state = get_battle_panel_state(driver)
    field_shape = panel_state.field_shape
    enemy_cells = [
        ship.cell
        for ship in panel_state.battle.ships
        if ship.is_operational and ship.seat != panel_state.selected_unit.seat
    ]
    occupied_cells = {unit.cell for unit in panel_state.battle.units if unit.is_on_board}
    free_cells = [cell for cell in panel_state.destinations if cell in field_shape.cell_set - occupied_cells]

    def get_enemy_distance(cell):
        return min(field_shape.get_distance(cell, enemy_cell) for enemy_cell in enemy_cells)

    if free_cells:
        driver.click_position(get_cell_position(driver, min(free_cells, key=get_enemy_distance)))
    else:
        driver.press_key(pygame.K_RETURN)


def play_battle_until(driver, predicate):
    """Advance on the enemy and accept each default until `predicate(battle)` is true; return the battle."""
    for _ in range(900):
        if predicate(battle := get_battle_panel_state(driver).battle):
            return battle
        if battle.step in (BattleStep.MOVE, BattleStep.WINGS):
            move_toward_enemy(driver)
        else:
            driver.press_key(pygame.K_RETURN)
    raise AssertionError("`predicate` is still false after 900 battle inputs")
