"""Campaigns in every released format open and continue, and play survives a reload at every prompt."""

import shutil
from pathlib import Path
from random import Random

import pytest

from game import catalog
from game.battle.orders import AutoResolve
from game.battle.resolution import AcceptResult, PlayOnBoard
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.match.match import Match
from game.match.seats import find_pending_computer
from game.rulesets.derek.turn import EndTurn
from game.storage.schema import FORMAT_VERSION
from tests.desktop.corridor import create_match
from tests.match import shape
from tests.rulesets.derek.self_play import choose_random_command

FROZEN_DIRECTORY = Path(__file__).parent / "frozen"


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_the_current_format_has_a_frozen_campaign(ruleset_name, tmp_path):
    match = Match.open(
        shutil.copy(FROZEN_DIRECTORY / f"{ruleset_name}-{FORMAT_VERSION}.hexreach", tmp_path / "copy"),
        catalog.load_ruleset,
    )
    assert (match.file.format_version, match.rules.key) == (FORMAT_VERSION, ruleset_name)
    match.post_news("Opened")
    assert Match.open(match.file.path, catalog.load_ruleset).get_view(REFEREE) == match.get_view(REFEREE)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_the_stored_shape_has_gained_only_fields_with_defaults(version):
    """Any other change requires a new `FORMAT_VERSION` and a migration."""
    recorded_entries = set(
        (FROZEN_DIRECTORY / f"shape-{version}.txt").read_text(encoding="utf-8").splitlines()
    )
    current_entries = shape.collect_shape_entries()
    assert not {
        entry for entry in recorded_entries - current_entries if not entry.endswith(shape.REQUIRED_SUFFIX)
    }
    new_requirements = (
        entry for entry in current_entries - recorded_entries if entry.endswith(shape.REQUIRED_SUFFIX)
    )
    assert not [
        entry for entry in new_requirements if f"{entry.rpartition('.')[0]}: record" in recorded_entries
    ]


def test_derek_format_1_opens_with_a_battle_pending_and_plays_on(tmp_path):
    match = Match.open(
        shutil.copy(FROZEN_DIRECTORY / "derek-1.hexreach", tmp_path / "old"), catalog.load_ruleset
    )
    view = match.get_view(REFEREE)
    assert (view.turn, view.phase, len(view.battles)) == (6, "resolution", 3)
    assert [(empire.treasury, len(empire.list_ships()), len(empire.builds)) for empire in view.empires] == [
        (169, 15, 0),
        (23, 12, 0),
        (129, 13, 1),
    ]
    assert match.file.read_art().images
    assert match.get_events(REFEREE, 5)
    rng = Random(1)
    while match.status.turn < view.turn + 2 and not match.status.is_over:
        match.submit_command(*choose_random_command(rng, match.get_view, match.status))


def test_wild_empires_format_1_opens_with_a_battle_on_the_board_and_plays_on(tmp_path):
    match = Match.open(
        shutil.copy(FROZEN_DIRECTORY / "wild-empires-1.hexreach", tmp_path / "old"), catalog.load_ruleset
    )
    view = match.get_view(REFEREE)
    assert (view.turn, view.step, len(view.boards), len(view.owners)) == (2, "battles", 1, 8)
    while match.status.turn < view.turn + 2 and not match.status.is_over:
        match.commit_command(match.prepare_ai_command(find_pending_computer(match.status) or PUBLIC)())


def test_spheres_format_1_opens_with_a_battle_on_the_board_and_plays_to_its_end(tmp_path):
    match = Match.open(
        shutil.copy(FROZEN_DIRECTORY / "spheres-1.hexreach", tmp_path / "old"), catalog.load_ruleset
    )
    war = match.get_view(PUBLIC)
    assert (war.turn, war.spheres) == (2, (2, 1))
    assert len(war.periods[0].battle_records) == 3
    assert len(war.board.ships) == 2
    while not match.status.is_over:
        match.commit_command(match.prepare_ai_command(PUBLIC)())


def test_conquest_format_1_opens_in_the_middle_of_a_battle_and_plays_on(tmp_path):
    match = Match.open(
        shutil.copy(FROZEN_DIRECTORY / "conquest-1.hexreach", tmp_path / "old"), catalog.load_ruleset
    )
    view = match.get_view(REFEREE)
    assert (view.turn, view.battle.round) == (9, 1)
    assert [(len(empire.colonies), len(empire.surveys)) for empire in view.empires] == [(2, 5), (2, 4)]
    while match.status.turn < 14:
        match.commit_command(match.prepare_ai_command(find_pending_computer(match.status))())


def test_a_campaign_resumes_exactly_at_every_prompt(tmp_path):
    match = create_match(tmp_path, turn_limit=12, jump_range=4)
    rng = Random(3)
    phases = set()
    while not match.status.is_over:
        match.submit_command(
            *choose_random_command(rng, match.get_view, match.status, finish_probability=0.3)
        )
        expected = match.get_view(REFEREE), match.status
        match.close()
        match = Match.open(match.file.path, catalog.load_ruleset)
        assert (match.get_view(REFEREE), match.status) == expected
        phases.add(match.status.phase)
    assert phases == {"set-up", "economic", "movement", "declaration", "resolution", "over"}


def test_skirmish_format_1_opens_in_the_middle_of_a_round_and_plays_on(tmp_path):
    match = Match.open(
        shutil.copy(FROZEN_DIRECTORY / "skirmish-1.hexreach", tmp_path / "old"), catalog.load_ruleset
    )
    battle = match.get_view(REFEREE).battle
    assert (battle.round, battle.step, len(battle.ships), len(battle.wings)) == (3, "fire", 12, 6)
    assert battle.asteroids
    assert any(ship.damage for ship in battle.ships)
    assert match.get_events(REFEREE, 5)
    assert {ship.cell for ship in battle.ships if ship.is_on_board} <= battle.battlefield.shape.cell_set
    match.submit_command(PUBLIC, AutoResolve())
    assert match.get_view(REFEREE).battle.step == "over"


def test_derek_format_1_opens_with_a_battle_on_the_board_and_plays_on(tmp_path):
    match = Match.open(
        shutil.copy(FROZEN_DIRECTORY / "derek-1-board.hexreach", tmp_path / "old"), catalog.load_ruleset
    )
    [(hex_index, battle)] = match.get_view(REFEREE).boards.items()
    assert (battle.round, battle.step, len(battle.ships)) == (3, "move", 18)
    assert battle.shots_fired
    for command in (PlayOnBoard(hex_index, AutoResolve()), AcceptResult(hex_index)):
        match.submit_command(Viewer((0, 1)), command)
    match.submit_command(PUBLIC, EndTurn())
    assert match.status.turn == 4
