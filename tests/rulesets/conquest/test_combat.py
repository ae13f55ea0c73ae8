"""Each combat system, and the effects of a battle."""

from random import Random

import pytest

from game.engine.events import PUBLIC, Viewer
from game.errors import UserError
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.battles import CloseBattle, FireRound, SetTarget, Withdraw
from game.rulesets.conquest.commands import FinishStep
from game.rulesets.conquest.odds import simulate_odds
from game.rulesets.conquest.options import PRESETS, Options
from game.rulesets.conquest.parts import get_rule_parts
from game.rulesets.conquest.parts.combat import add_rating_bonus, compute_win_probability, get_hit_threshold
from game.rulesets.conquest.production import Spend
from game.rulesets.conquest.rule_data import Rating
from tests.rulesets.conquest.harness import HEX_BY_NAME, ConquestHarness, get_site_id

COMBATANT_VIEWER = Viewer((0, 1))
POOL_COMBAT = get_rule_parts(Options(**PRESETS["radical"].values)).combat


def get_combat_rules(combat_name, **options):
    return get_rule_parts(Options(combat=combat_name, **options)).combat


@pytest.mark.parametrize(
    ("shooter", "hits_in_36"),
    [("corvette", [24, 6, 3, 0]), ("advanced base", [30, 12, 6, 3]), ("death star", [36, 24, 18, 12])],
)
def test_combat_table_hit_probabilities(shooter, hits_in_36):
    targets = "scout", "base", "fighter", "death star"
    combat = get_combat_rules("table")
    probabilities = [combat.compute_shot_probabilities(shooter, target, 0)[0] for target in targets]
    assert [36 * probability for probability in probabilities] == pytest.approx(hits_in_36)


def test_improved_weaponry_is_a_second_shot_after_a_miss_and_an_armed_shield_has_two_shots():
    combat = get_combat_rules("amended table")
    assert combat.compute_shot_probabilities("fighter", "corvette", 1)[0] == 0.75
    shield = combat.create_side(0, {"shield": 1}, 1)
    fighters = combat.create_side(1, {"fighter": 2})
    assert combat.compute_expected_hits(shield, fighters, False) == 1


def test_win_probability_of_ten_corvettes_against_four_fighters():
    def simulate_win_probability(combat_name):
        combat = get_combat_rules(combat_name)
        corvettes = combat.create_side(0, {"corvette": 10})
        fighters = combat.create_side(1, {"fighter": 4})
        return simulate_odds(combat, corvettes, fighters, 1500).attacker_win_probability

    base_probability = simulate_win_probability("table")
    assert base_probability == pytest.approx(0.73, abs=0.035)
    assert simulate_win_probability("amended table") <= base_probability - 0.15


def test_gang_bonus_and_return_fire_modifiers_for_four_attackers():
    assert add_rating_bonus(Rating(1, 3), 4 - 1) == Rating(1, 6)
    for return_fire, expected_modifiers in (("declining", [6, 5, 4, 3]), ("full", [6] * 4)):
        combat = get_combat_rules("fixed defence", return_fire=return_fire)
        ratings = [add_rating_bonus(Rating(1, 6), bonus) for bonus in combat.list_return_fire_modifiers(4)]
        assert [rating.modifier for rating in ratings] == expected_modifiers


def test_a_lone_battleship_never_hits_a_death_star_but_a_gang_can_and_is_fired_back_at():
    combat = get_combat_rules("fixed defence")
    death_star = combat.create_side(1, {"death star": 1})
    assert combat.compute_expected_hits(combat.create_side(0, {"battleship": 1}), death_star, True) == 0
    two_battleships = combat.create_side(0, {"battleship": 2})
    assert combat.compute_expected_hits(two_battleships, death_star, True) == pytest.approx(1 / 216)
    gang = combat.create_side(0, {"battleship": 4})
    combat.resolve_round(gang, death_star, lambda: 0)
    assert (gang.lost, death_star.steps) == ({"battleship": 4}, {"death star": [2]})


@pytest.mark.parametrize(
    ("escort_count", "expected_hits"), [(13, 0), (14, 1 / 6), (18, 5 / 6), (19, 1), (38, 2), (100, 3)]
)
def test_a_gang_has_no_size_limit(escort_count, expected_hits):
    """The attack is d6 + escort_count - 1, against a defence of 18 and 3 steps."""
    combat = get_combat_rules("fixed defence")
    escorts = combat.create_side(0, {"escort": escort_count})
    death_star = combat.create_side(1, {"death star": 1})
    assert combat.compute_expected_hits(escorts, death_star, True) == pytest.approx(expected_hits)


@pytest.mark.parametrize(("combat_name", "escort_count"), [("rolled defence", 21), ("one rating", 25)])
def test_a_large_gang_beats_a_rolled_defense(combat_name, escort_count):
    """The death star's best roll is 20 on 3d6+2, or 24 on 4d6."""
    combat = get_combat_rules(combat_name)
    escorts = combat.create_side(0, {"escort": escort_count})
    death_star = combat.create_side(1, {"death star": 1})
    assert combat.compute_expected_hits(escorts, death_star, True) > 0.8


def test_a_target_label_gives_the_gangs_chance_and_size():
    combat = get_combat_rules("fixed defence")
    escorts = combat.create_side(0, {"escort": 14})
    enemy = combat.create_side(1, {"death star": 1, "escort": 1})
    assert combat.get_target_choices(escorts, enemy) == {
        "escort": {"death star": "death star 17% per 14", "escort": "escort 50%"}
    }


def test_an_attack_must_exceed_the_defense_and_under_one_rating_a_tie_does_nothing():
    for combat_name, shooter, expected in (
        ("fixed defence", "escort", (1 / 2, 0)),
        ("rolled defence", "escort", (15 / 36, 0)),
        ("one rating", "destroyer", (26 / 36, 6 / 36)),
    ):
        combat = get_combat_rules(combat_name)
        assert combat.compute_shot_probabilities(shooter, "escort", 0) == pytest.approx(expected)
    assert compute_win_probability(Rating(2, 0), Rating(0, 7)) == pytest.approx(15 / 36)


@pytest.mark.parametrize(
    ("own_level", "enemy_level", "expected_threshold"), [(1, 1, 6), (1, 3, 6), (3, 1, 4), (7, 1, 2)]
)
def test_the_pool_hit_threshold_is_six_minus_the_tech_level_lead(own_level, enemy_level, expected_threshold):
    sides = (
        POOL_COMBAT.create_side(0, {"battleship": 40}, own_level),
        POOL_COMBAT.create_side(1, {"shield": 999}, enemy_level),
    )
    assert get_hit_threshold(*sides) == expected_threshold
    POOL_COMBAT.resolve_round(*sides, Random(1).random)
    assert sides[1].lost["shield"] == pytest.approx(120 * (7 - expected_threshold) / 6, abs=13)


@pytest.mark.parametrize(("first_loss", "expected_loss"), [("", "scout"), ("cruiser", "cruiser")])
def test_shields_take_hits_first_then_spare_steps_then_the_kind_named(first_loss, expected_loss):
    defender = POOL_COMBAT.create_side(1, {"scout": 1, "cruiser": 1, "shield": 1})
    defender.target_overrides = {"losses": first_loss}
    POOL_COMBAT.resolve_round(POOL_COMBAT.create_side(0, {"battleship": 1}), defender, lambda: 0.99)
    assert defender.lost == {"shield": 1, expected_loss: 1}


def start_battle(own_units, rival_units, preset="minimalist", **options):
    """Return a game in which seat 0's `own_units` have just moved to Elm, where `rival_units` are."""
    game = ConquestHarness(preset, **options)
    game.add_fleet(1, "Elm", **rival_units)
    game.set_colony(1, "Fir", 1)
    game.send_fleet(game.add_fleet(0, HEX_BY_NAME["Elm"] - 1, **own_units), "Elm")
    game.apply_command(0, FinishStep())
    return game


def test_two_people_fight_together_round_by_round_and_may_withdraw_after_one():
    game = start_battle({"corvette": 1, "transport": 30}, {"corvette": 9, "scout": 1})
    assert game.status.pending_seats == ((0, 1),)
    assert not game.get_view(PUBLIC).battle
    for viewer, order, message in (
        (0, FireRound(), "Every side must"),
        (COMBATANT_VIEWER, Withdraw(0), "after a round"),
        (COMBATANT_VIEWER, SetTarget(1, "scout", "corvette"), "no such target"),
    ):
        with pytest.raises(UserError, match=message):
            game.apply_command(viewer, order)
    game.apply_command(COMBATANT_VIEWER, SetTarget(1, "corvette", "transport"), FireRound())
    assert game.state.battle.attacker.lost.keys() == {"transport"}
    game.apply_command(COMBATANT_VIEWER, Withdraw(0, only_unarmed=True))
    assert game.get_empire().count_units_at(HEX_BY_NAME["Elm"]) == {"corvette": 1}
    assert not game.state.battle.over
    game.apply_command(COMBATANT_VIEWER, Withdraw(0), CloseBattle())
    neighbors = game.get_view().space.list_neighbors(HEX_BY_NAME["Elm"])
    assert {fleet.hex_index for fleet in game.get_empire().fleets} <= set(neighbors)


def test_with_no_warships_the_attacker_withdraws_without_a_prompt():
    game = start_battle({"scout": 1}, {"transport": 1})
    assert game.status.stage == (1, "move of Antares Clans")
    assert not game.get_empire().list_fleets_at(HEX_BY_NAME["Elm"])
    assert game.get_empire(1).list_fleets_at(HEX_BY_NAME["Elm"])


def start_siege(ships, preset="minimalist", options=None, **defenses):
    """Return a game after one turn in which seat 0's `ships` were at seat 1's colony at Elm."""
    game = ConquestHarness(preset, **options or {})
    game.set_colony(1, "Elm", 20, **defenses)
    game.fleet_id = game.add_fleet(0, "Elm", **ships)
    game.advance_turns()
    return game


def test_an_undefended_colony_falls_yields_nothing_at_first_never_grows_and_reverts():
    game = start_siege({"corvette": 1})
    game.set_colony(0, "Ash", 1)
    assert (game.advance_to_production().output, game.get_empire().colonies[0].population) == (0, 20)
    game.advance_turns()
    assert (game.advance_to_production().output, game.get_empire().colonies[0].population) == (20, 20)
    game.grant_technologies("bases")
    with pytest.raises(UserError, match="conquered colony"):
        game.apply_command(0, Spend({get_site_id("Elm"): {"base": 1}}))
    game.advance_turns()
    game.send_fleet(game.fleet_id, "Ash")
    game.advance_turns()
    assert game.get_empire(1).find_colony(get_site_id("Elm"))
    assert not game.get_empire().find_colony(get_site_id("Elm"))


def test_bases_must_be_beaten_and_meanwhile_the_colony_builds_no_ships():
    game = start_siege({"death_star": 3}, base=1)
    while game.state.step != "production":
        game.advance_step()
    with pytest.raises(UserError, match="besieged"):
        game.apply_command(1, Spend({get_site_id("Elm"): {"scout": 1}}))
    game.advance_turns()
    game.apply_command(0, Attack(get_site_id("Elm")))
    game.advance_turns()
    assert game.get_empire().find_colony(get_site_id("Elm")).defences == {}


def test_an_absolute_shield_cannot_be_attacked():
    with pytest.raises(UserError, match="cannot be attacked"):
        start_siege({"death_star": 9}, options={"shields": "absolute"}, shield=1).apply_command(
            0, Attack(get_site_id("Elm"))
        )


def test_a_siege_shield_absorbs_twelve_hits():
    game = start_siege({"death_star": 4}, "maximalist", shield=1)
    game.advance_turns()
    assert game.get_empire(1).colonies[0].shield_hits == 8
    game.advance_turns(2)
    assert game.get_empire().find_colony(get_site_id("Elm"))


def test_only_troops_take_a_radical_system_and_it_stays_taken():
    game = start_siege({"battleship": 1}, "radical", militia=1)
    with pytest.raises(UserError, match="takes troops"):
        game.apply_command(0, Attack(get_site_id("Elm")))
    game.add_fleet(0, "Elm", carrier=2, troop=8)
    game.apply_command(0, Attack(get_site_id("Elm")))
    game.advance_turns()
    game.send_fleet(game.get_empire().list_fleets_at(HEX_BY_NAME["Elm"])[0].id, "Ash")
    game.advance_turns(2)
    assert game.get_empire().find_colony(get_site_id("Elm")).population == 20


def test_drop_troops_invade_after_their_fleet_withdraws():
    game = ConquestHarness("radical")
    game.set_colony(1, "Elm", 3)
    game.add_fleet(1, "Elm", cruiser=1)
    game.send_fleet(game.add_fleet(0, HEX_BY_NAME["Elm"] - 1, carrier=2, drop_troop=2, troop=1), "Elm")
    game.apply_command(0, FinishStep())
    game.apply_command(COMBATANT_VIEWER, FireRound(), Withdraw(0), CloseBattle())
    assert game.get_empire().find_colony(get_site_id("Elm"))
    assert game.get_empire().count_units_at(HEX_BY_NAME["Elm"]) == {"drop troop": 2}


def test_troops_must_be_carried():
    game = ConquestHarness("radical")
    fleet_id = game.add_fleet(0, "Ash", cruiser=2, troop=1)
    for units, message in (({"cruiser": 1, "troop": 1}, "1 short"), ({"cruiser": 1}, "left behind")):
        with pytest.raises(UserError, match=message):
            game.send_fleet(fleet_id, "Elm", **units)


def test_an_attacker_that_withdraws_from_its_own_colony_leaves_the_garrison():
    game = ConquestHarness("radical")
    game.set_colony(0, "Elm", 3)
    game.add_fleet(0, "Elm", troop=5)
    game.add_fleet(1, "Elm", battleship=1)
    game.send_fleet(game.add_fleet(0, HEX_BY_NAME["Elm"] - 1, battleship=1), "Elm")
    game.apply_command(0, FinishStep())
    game.apply_command(COMBATANT_VIEWER, FireRound(), Withdraw(0))
    assert game.get_empire().count_units_at(HEX_BY_NAME["Elm"]) == {"troop": 5}
