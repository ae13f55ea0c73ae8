"""Whole wars, with scripted dice."""

import pytest

from game.battle.orders import AutoResolve
from game.engine.events import PUBLIC
from game.errors import UserError
from game.reports.html import render_pages
from game.rulesets.spheres import reports
from game.rulesets.spheres.commands import (
    AdvanceGame,
    AdvanceStage,
    ApplyBoardResults,
    AutoResolveBattle,
    EnterDice,
    EnterLosses,
    GiveBattleOrder,
    LeaveBoard,
    StartBoardBattle,
    compute_board_losses,
)
from tests.harness import GameHarness


class SpheresHarness(GameHarness):
    def __init__(self, **options):
        super().__init__("spheres", **options)

    @property
    def war(self):
        return self.get_view()

    def apply_with_rolls(self, command, *rolls):
        """Apply `command`, if any, then enter `rolls`. Each digit of a roll is the face of one die."""
        if command:
            self.apply_command(PUBLIC, command)
        for roll in rolls:
            self.apply_command(PUBLIC, EnterDice(tuple(map(int, str(roll)))))
        assert not self.war.dice_request


def start_opening_battle(battle_count=1, **options):
    """Return a war at the briefing of the example battle in the source rules."""
    game = SpheresHarness(real_dice=True, **options)
    game.apply_with_rolls(None, 116, 112)
    game.apply_with_rolls(AdvanceGame(), battle_count, 433, 446, 12234566, 5122346, 4, 4, 4, 6, 1, 3)
    return game


def test_the_sources_opening_battle():
    briefing = start_opening_battle().war.briefing
    assert (briefing.site, briefing.significance) == ((4, 3, 3), 4)
    assert [(force.distance, len(force.size_dice), force.size) for force in briefing.forces] == [
        (5, 8, 8),
        (4, 7, 8),
    ]
    assert [[ship.size for ship in force.ships] for force in briefing.forces] == [[4, 4], [4, 1, 3]]
    assert reports.format_dice(briefing.forces[1].size_dice) == "(5) 1 2 2 3 (4) (6)"
    assert reports.format_dice(briefing.forces[1].ship_dice) == "4 (6) 1 3"


def test_bad_dice_and_losses_are_rejected_with_the_reason():
    game = start_opening_battle()
    with pytest.raises(UserError, match="size 8, and cannot lose 9"):
        game.apply_command(PUBLIC, EnterLosses((0, 9)))
    with pytest.raises(UserError, match="Fight this battle first"):
        game.apply_command(PUBLIC, AdvanceGame())
    game.apply_command(PUBLIC, EnterLosses((4, 0)))
    for command, message in (
        (EnterDice((7,)), "1 to 6, so it cannot be 7"),
        (EnterDice((1, 1)), "1 die, not 2"),
        (AdvanceGame(), "dice first"),
    ):
        with pytest.raises(UserError, match=message):
            game.apply_command(PUBLIC, command)


@pytest.mark.parametrize(
    ("losses", "rolls", "penalties"), [((3, 4), [4], (0, 1)), ((8, 8), [3, 6], (0, 1)), ((0, 0), [], (0, 0))]
)
def test_significant_losses_bring_a_penalty_on_a_four(losses, rolls, penalties):
    game = start_opening_battle()
    game.apply_with_rolls(EnterLosses(losses), *rolls)
    assert game.war.periods[0].battle_records[0].penalties == penalties


def play_two_routs(**options):
    """Return a war after two battles, in each of which both sides lost everything and took a penalty."""
    game = start_opening_battle(2, **options)
    game.apply_with_rolls(EnterLosses((8, 8)), 4, 4)
    game.apply_with_rolls(AdvanceGame(), 116, 111, 1, 1111)
    game.apply_with_rolls(EnterLosses((1, 1)), 6, 6)
    return game


@pytest.mark.parametrize(
    ("rolls", "options", "spheres", "winners"),
    [
        ((1, 2), {}, (0, 1), (1,)),
        ((1, 1), {}, (0, 0), (0, 1)),
        ((4, 3), {}, (2, 1), None),
        ((1, 1), {"opening_grace": True}, (1, 1), None),
        ((4, 3), {"period_limit": 1}, (2, 1), (0,)),
        ((3, 3), {"period_limit": 1}, (1, 1), (0, 1)),
    ],
)
def test_spheres_and_winners_after_a_period_with_two_penalties_each(rolls, options, spheres, winners):
    game = play_two_routs(**options)
    game.apply_with_rolls(AdvanceGame(), *rolls)
    assert (game.war.spheres, game.war.outcome and game.war.outcome.winners) == (spheres, winners)
    game.apply_command(PUBLIC, AdvanceGame())
    assert game.status.is_over == bool(winners)


def test_at_the_limit_fewer_losses_break_a_tie_and_losses_can_be_corrected():
    game = start_opening_battle(period_limit=1)
    game.apply_with_rolls(EnterLosses((1, 2)))
    game.apply_with_rolls(EnterLosses((3, 2)))
    game.apply_with_rolls(AdvanceGame(), 1, 1)
    assert game.war.outcome.winners == (1,)
    assert len(game.war.periods[0].battle_records) == 1


def test_the_stages_follow_the_periods_unless_advanced_manually():
    game = SpheresHarness()
    stages = {}
    while game.status.turn < 7:
        game.apply_command(PUBLIC, EnterLosses((0, 0)) if game.war.step == "briefing" else AdvanceGame())
        if game.war.briefing:
            stages.setdefault(game.war.turn, set()).add(game.war.briefing.stage)
    assert [*stages.values()][:6] == [{0}, {0}, {1}, {1}, {2}, {2}]
    game = SpheresHarness()
    game.apply_command(PUBLIC, AdvanceStage(), AdvanceStage(), AdvanceGame())
    assert game.war.briefing.stage == 2
    with pytest.raises(UserError, match="last stage"):
        game.apply_command(PUBLIC, AdvanceStage())


def test_the_program_can_roll_the_remaining_dice_and_keeps_the_entered_faces():
    game = SpheresHarness(real_dice=True)
    game.apply_command(PUBLIC, EnterDice((6, 5, 4)), EnterDice())
    assert game.war.homes[0] == (6, 5, 4)
    assert game.war.step == "homes"


def test_auto_resolve_is_the_board_played_by_the_ai():
    auto_game, board_game = start_opening_battle(), start_opening_battle()
    auto_game.apply_command(PUBLIC, AutoResolveBattle())
    board_game.apply_command(
        PUBLIC,
        StartBoardBattle(("human", "human")),
        LeaveBoard(),
        StartBoardBattle(("hard", "hard")),
        GiveBattleOrder(AutoResolve()),
    )
    losses = compute_board_losses(board_game.war.board)
    with pytest.raises(UserError, match="must be finished there"):
        board_game.apply_command(PUBLIC, EnterLosses((0, 0)))
    board_game.apply_command(PUBLIC, ApplyBoardResults())
    assert auto_game.war == board_game.war
    assert any(losses)


def test_the_turn_report_has_a_chart_and_escapes_names():
    game = play_two_routs()
    game.apply_with_rolls(AdvanceGame(), 4, 3)
    game.war.names[0] = "<b>League"
    page = render_pages("War", reports.list_printouts(game.war)["turn"].build_pages())
    assert page.count("<polyline") == 2
    assert "4 − 2: sphere 2" in page
    assert "<b>League" not in page
