"""Correcting a result in Wild Empires from the console, by real input events."""

from game import catalog
from game.battle.resolution import EnterResult
from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.maps.generator import build_loaded_map
from game.match.match import Match
from game.rulesets.wild_empires.battles import EndBattlesStep
from game.rulesets.wild_empires.commands import FinishStep
from game.rulesets.wild_empires.options import Options
from game.rulesets.wild_empires.ship_edits import AddShips
from tests.desktop.corridor import open_player_screen
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, ROW_MAP, SHRIKE_KEY

GORSE = HEX_BY_NAME["Gorse"]


def finish_step(match):
    for seats in match.status.pending_seats:
        match.submit_command(Viewer(seats), FinishStep())


def create_match_after_battle(path):
    """Return a match in which both ships at Gorse were destroyed in phase 1, and the name of West's."""
    rules, loaded_map = catalog.load_ruleset("wild-empires"), build_loaded_map(ROW_MAP, 1)
    match = Match.create(path, rules, loaded_map, ["West", "East"], Options(referee=True), "War", 3)
    finish_step(match)
    for seat in (0, 1):
        match.submit_command(REFEREE, AddShips(seat, GORSE, SHRIKE_KEY, 1))
    finish_step(match)
    ships = match.get_view(REFEREE).get_sheet(GORSE).ships
    results = {ship.id: ShipResult(Fate.DESTROYED, ship.hull) for ship in ships}
    match.submit_command(Viewer((0, 1)), EnterResult(GORSE, results))
    match.submit_command(PUBLIC, EndBattlesStep())
    return match, ships[0].name


def test_a_result_is_corrected_in_its_form_and_the_skipped_assaults_step_opens(driver, tmp_path):
    match, ship_name = create_match_after_battle(tmp_path / "war")
    open_player_screen(driver, match)
    for control in ("Menu", "Console", "Open the console", "Console tab", "Gorse, turn 1, phase 1"):
        driver.click_control(control)
    assert "Correcting the battle of Gorse" in driver.screen_text
    driver.type_text("1")
    for control in ("Preview", "Commit result"):
        driver.click_control(control)
    [ship] = match.get_view(Viewer((0,))).own_empire.list_ships_at(GORSE)
    assert (ship.name, ship.damage) == (ship_name, 1)
    assert "The referee corrects the battle of Gorse." in driver.screen_text.replace("\n", " ")
    assert match.status.stage == (1, "phase 1 assaults")
    match.close()
    reopened = Match.open(match.file.path, catalog.load_ruleset)
    assert reopened.get_snapshot(REFEREE, reopened.list_replay_steps(REFEREE)[-1]).status == reopened.status
