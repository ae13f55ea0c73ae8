"""The dice that Conquest shows: they agree with the results, and reach only those entitled to them."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from game.rulesets.conquest.battles import FireRound
from game.rulesets.conquest.commands import FinishStep
from game.rulesets.conquest.options import PRESETS, Options
from game.rulesets.conquest.parts import get_rule_parts
from game.rulesets.conquest.parts.combat import Shot
from game.rulesets.conquest.parts.shot_dice import ShotResult, TableRule, draw_attempts
from game.rulesets.conquest.parts.volleys import VolleyRecorder
from tests.harness import Viewer
from tests.rulesets.conquest.harness import HEX_BY_NAME, ConquestHarness, get_site_id

TARGETED_COMBAT_OPTIONS = "table", "amended table", "fixed defence", "rolled defence", "one rating"


def get_combat(combat_option):
    preset = "radical" if combat_option == "pools" else "maximalist"
    return get_rule_parts(Options(**{**PRESETS[preset].values, "combat": combat_option})).combat


def count_rolls(rolls, tone):
    return sum(roll.tone == tone for roll in rolls)


@pytest.mark.parametrize("combat_option", TARGETED_COMBAT_OPTIONS)
def test_the_displayed_dice_have_the_probabilities_that_decide_a_shot(combat_option):
    combat, random_float, trial_count = get_combat(combat_option), Random(1).random, 600
    ranks = sorted({unit.rank for unit in combat.units.values()})
    for shooter_rank, target_rank in product(ranks[1:], ranks):
        expected_frequencies = combat._compute_rank_probabilities(shooter_rank, target_rank, 1)
        if not any(expected_frequencies):
            continue
        rule = combat._get_shot_rule(shooter_rank, target_rank, 1)
        results = Counter(rule.roll_attempt(random_float).result for _ in range(trial_count))
        frequencies = results[ShotResult.HIT] / trial_count, results[ShotResult.BACKFIRE] / trial_count
        assert frequencies == pytest.approx(expected_frequencies, abs=0.07)


def test_faces_agree_with_the_result_and_only_a_miss_is_rerolled():
    random_float = Random(1).random
    for result in [ShotResult.HIT, ShotResult.MISS] * 50:
        attempts = draw_attempts(TableRule(0.5), result, True, True, random_float)
        expected_hits = [False, result is ShotResult.HIT][-len(attempts) :]
        assert [sum(attempt.faces) == 10 for attempt in attempts] == expected_hits
        assert len(attempts) == 2 or result is ShotResult.HIT


@pytest.mark.parametrize("combat_option", [*TARGETED_COMBAT_OPTIONS, "pools"])
@pytest.mark.parametrize("tech_level", [0, 1])
def test_recording_the_dice_does_not_change_a_battle(combat_option, tech_level):
    combat = get_combat(combat_option)
    kinds = [kind for kind, unit in combat.units.items() if not unit.ground]
    final_sides = []
    for recorder in (None, VolleyRecorder(Random(2).random)):
        sides = (
            combat.create_side(0, dict.fromkeys(kinds[:4], 25), tech_level),
            combat.create_side(1, dict.fromkeys(kinds[-4:], 2), tech_level),
        )
        random_float = Random(3).random
        for _ in range(3):
            combat.resolve_round(*sides, random_float, recorder)
        final_sides.append(sides)
    assert final_sides[0] == final_sides[1]


def test_a_return_shot_shows_its_modifier():
    combat, recorder = get_combat("fixed defence"), VolleyRecorder(Random(1).random)
    shot = Shot((("death star", 0),), ("escort", 0), 0.5, return_fire_modifier=-12)
    combat.record_shot(recorder, combat.create_side(0, {"death star": 1}), shot, ShotResult.MISS)
    [(_, text, [roll])] = recorder.iter_volleys()
    assert text == "Death stars replying to escorts, needing 4d6 to beat 3: 0 hits in 1 roll."
    assert roll.modifier == -12
    assert sum(roll.faces) - 12 <= 3


def test_a_round_logs_one_die_for_each_ship_for_both_sides():
    game = ConquestHarness()
    for seat in (0, 1):
        game.add_fleet(seat, "Ash", corvette=100)
    game.advance_step()
    events = [event for event in game.apply_command(Viewer((0, 1)), FireRound()) if event.dice]
    battle = game.state.battle
    assert [event.dice for event in events] == [
        volley.dice for side in battle.sides for volley in side.volleys
    ]
    for event, enemy in zip(events, reversed(battle.sides), strict=True):
        assert event.audience == (0, 1)
        assert len(event.dice) == 100
        assert sum(die.face == 1 for die in event.dice) == enemy.just_lost["corvette"]
        assert count_rolls(event.list_rolls(), "warn") == enemy.just_lost["corvette"]


def test_only_the_besieger_sees_the_dice_of_a_siege():
    game = ConquestHarness("maximalist")
    game.set_colony(1, "Ash", 10, shield=1)
    game.add_fleet(0, "Ash", escort=10)
    [event] = [event for event in game.apply_command(0, FinishStep()) if event.dice]
    assert event.audience == (0,)
    assert len(event.dice) == 10
    shield_hits = game.get_empire(1).find_colony(get_site_id("Ash")).shield_hits
    assert sum(die.face > 3 for die in event.dice) == shield_hits


def test_exploration_logs_a_die_for_each_unescorted_ship():
    game = ConquestHarness()
    game.send_fleet(game.add_fleet(0, HEX_BY_NAME["Ash"] - 1, transport=30), "Ash")
    [event] = [event for event in game.apply_command(0, FinishStep()) if event.dice]
    assert event.audience == (0,)
    assert len(event.dice) == 30
    survivor_count = game.get_empire().count_units_at(HEX_BY_NAME["Ash"])["transport"]
    assert sum(die.face != 1 for die in event.dice) == survivor_count
