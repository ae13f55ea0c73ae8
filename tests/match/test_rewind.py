from random import Random

import pytest

from game import catalog
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.errors import UserError
from game.match.match import Match
from game.rulesets.derek.edits import SetTreasury
from game.rulesets.derek.match_edits import AddEmpire
from tests.desktop.corridor import (
    HEX_BY_NAME,
    advance_to_phase,
    create_contact_at_divide,
    create_match,
    send_fleet,
)
from tests.rulesets.derek.self_play import choose_random_command


def find_phase_step(match, turn, phase):
    return next(
        step
        for step in match.list_replay_steps(REFEREE)
        if match.get_snapshot(PUBLIC, step).status.stage == (turn, phase)
    )


def capture_history(match):
    """Return the current view, the events except rewind and restore notices, and each phase's view."""
    events = [
        event for event in match.get_events(REFEREE, 9999) if not event.text.startswith("The referee re")
    ]
    return (
        match.get_view(REFEREE),
        events,
        [match.get_snapshot(REFEREE, step).view for step in match.file.list_phase_steps()],
    )


def test_a_rewind_is_announced_cannot_be_undone_and_the_same_orders_give_the_same_dice(tmp_path):
    match = create_contact_at_divide(create_match(tmp_path))
    expected_history = capture_history(match)
    match.rewind_to_step(find_phase_step(match, 1, "movement"))
    assert match.status.stage == (1, "movement")
    assert len(match.get_view(Viewer((0,))).yields) == 3
    for seat in range(3):
        assert (
            "rewinds the game to the start of turn 1, movement. It had reached turn 3"
            in match.get_recent_events(Viewer((seat,)))[-1].text
        )
    assert "console" in match.get_events(PUBLIC, 1)[0].text
    with pytest.raises(UserError, match="Nothing to undo"):
        match.undo_command(REFEREE)
    assert capture_history(create_contact_at_divide(match)) == expected_history


def test_a_rewind_target_must_be_the_start_of_an_earlier_phase(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 2, "movement")
    for step in (1, match.file.head.step, 999):
        with pytest.raises(UserError, match="start of an earlier phase"):
            match.rewind_to_step(step)


@pytest.mark.parametrize("seed", range(4))
def test_every_branch_is_restored_intact_after_any_rewinds_and_reloads(tmp_path, seed):
    match = create_match(tmp_path)
    rng = Random(seed)
    histories_by_branch = {}
    restore_count = 0
    for _ in range(10):
        for _ in range(rng.randint(8, 25)):
            if not match.status.is_over:
                match.submit_command(
                    *choose_random_command(rng, match.get_view, match.status, finish_probability=0.7)
                )
        current_history = capture_history(match)
        branches = match.file.head.branches
        if branches and rng.random() < 0.5:
            branch = rng.choice(branches)
            match.restore_branch(branch)
            assert capture_history(match) == histories_by_branch[branch.number]
            restore_count += 1
        else:
            match.rewind_to_step(rng.choice(match.list_replay_steps(REFEREE)[:-1]))
        histories_by_branch[match.file.head.branches[-1].number] = current_history
        match.close()
        match = Match.open(match.file.path, catalog.load_ruleset)
    assert restore_count


def test_an_added_empire_is_absent_from_earlier_steps(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 2, "movement")
    match.submit_command(REFEREE, AddEmpire("Late", HEX_BY_NAME["Keep"], 500))
    assert len(match.names) == 4
    assert match.get_snapshot(Viewer((3,)), 0).view.empires == []
    match.rewind_to_step(0)
    assert len(match.names) == 3


def test_only_the_referee_undoes_an_edit(tmp_path):
    match = create_match(tmp_path)
    match.submit_command(REFEREE, SetTreasury(0, 1))
    for viewer in (PUBLIC, Viewer((0,))):
        with pytest.raises(UserError):
            match.undo_command(viewer)
    match.undo_command(REFEREE)
    assert match.get_view(REFEREE).empires[0].treasury > 1


@pytest.mark.parametrize("referee", [True, False])
def test_opening_the_console_is_announced_only_where_there_is_no_referee(tmp_path, referee):
    match = create_match(tmp_path, referee=referee)
    match.open_console()
    mentions_console = ["console" in event.text for event in match.get_recent_events(Viewer((1,)))]
    assert mentions_console == ([] if referee else [True])


def test_a_secret_order_does_not_change_the_number_of_replay_steps(tmp_path):
    match = advance_to_phase(create_match(tmp_path), 2, "movement")
    viewers = [PUBLIC, Viewer((1,)), Viewer((1, 2))]
    expected = [len(match.list_replay_steps(viewer)) for viewer in viewers]
    send_fleet(match, 0, "Bright")
    assert [len(match.list_replay_steps(viewer)) for viewer in viewers] == expected
    for viewer in (Viewer((0,)), REFEREE):
        assert match.list_replay_steps(viewer) == [*match.file.list_phase_steps(), match.file.head.step]
