"""The research systems: fixed prices, dice, the deck and tracks."""

from random import Random
from statistics import mean

import pytest

from game.errors import UserError
from game.rulesets.conquest import production
from game.rulesets.conquest.colonies import Land
from game.rulesets.conquest.empire import Empire, Project
from game.rulesets.conquest.options import Options
from game.rulesets.conquest.parts import get_rule_parts
from game.rulesets.conquest.parts.research import get_track_level
from game.rulesets.conquest.production import Spend
from game.rulesets.conquest.research import FundResearch, SetFocus, SetLead
from game.rulesets.conquest.rule_data import Chit
from tests.harness import GameHarness
from tests.rulesets.conquest.harness import HEX_BY_NAME, ConquestHarness, get_site_id


def get_research_rules(kind="dice", **options):
    return get_rule_parts(Options(research=kind, **options)).research


def create_research_game(kind, population=70):
    """Return a game at the production step, using the research system `kind`."""
    game = ConquestHarness(research=kind)
    game.set_colony(0, "Ash", population)
    game.advance_to_production()
    return game


@pytest.mark.parametrize(
    ("kind", "has_startup_cost", "prices"),
    [
        ("rising dice", False, [5, 12, 21, 32]),
        ("rising dice", True, [10, 22, 36, 52]),
        ("dice", False, [5, 10, 15, 20]),
        ("dice", True, [10, 15, 20, 25]),
    ],
)
def test_prices_of_one_to_four_research_dice(kind, has_startup_cost, prices):
    assert [
        get_research_rules(kind).compute_attempts_price(Project(0, 4, 0, has_startup_cost), die_count)
        for die_count in (1, 2, 3, 4)
    ] == prices


@pytest.mark.parametrize(("turn", "price"), [(4, 9), (8, 5), (12, 10)])
def test_the_die_price_rises_within_a_turn_resets_in_the_next_and_then_adds_the_startup_cost(turn, price):
    own_empire = Empire(0, 0, 0, projects={"bases": Project(9, 4, 2, False)})
    project = get_research_rules("rising dice").get_project(own_empire, "bases", turn)
    assert (get_research_rules("rising dice").compute_attempts_price(project, 1)) == price
    assert (project.points) == 9


@pytest.mark.parametrize(
    ("technology", "known_technologies", "shields", "cost"),
    [
        ("shields", ["advanced bases"], "armed", 100),
        ("shields", ["advanced bases"], "siege", 130),
        ("shields", ["death stars"], "armed", 130),
        ("speed 4", [], "armed", 40),
        ("speed 4", ["speed 3"], "armed", 30),
        ("long range", ["speed 5"], "armed", 40),
    ],
)
def test_prices_with_and_without_the_predecessor(technology, known_technologies, shields, cost):
    empire = Empire(0, 0, 0, known=known_technologies)
    assert get_research_rules(shields=shields).get_technology_cost(empire, technology) == cost


def test_a_level_needs_the_previous_level_and_research_uses_unspent_points():
    game = create_research_game("fixed")
    game.apply_command(0, FundResearch("speed 3", 40))
    assert (game.get_empire().known) == ["speed 3"]
    assert (game.get_empire().research_spent) == 15
    assert (game.get_view(0).speed) == 3
    for order, message in (
        (FundResearch("death stars", 1), "level 1 of weapons"),
        (FundResearch("speed 5", 150), "IP left"),
        (Spend({get_site_id("Ash"): {"corvette": 9}}), "gone on research"),
    ):
        with pytest.raises(UserError, match=message):
            game.apply_command(0, order)


def test_rolling_stops_when_the_project_completes_and_excess_points_are_lost():
    game = create_research_game("dice")
    [event] = game.apply_command(0, FundResearch("speed 3", 14))
    faces = [die.face for die in event.dice]
    assert sum(faces[:-1]) < 15 <= sum(faces)
    assert game.get_empire().research_spent == 5 + 5 * len(faces)
    assert not game.get_empire().projects


def test_the_completion_probability_is_exact():
    assert [
        get_research_rules().compute_completion_probability(Project(13, 0, 0, False), 25, die_count)
        for die_count in (1, 2, 12)
    ] == pytest.approx([0, 1 / 36, 1])


def test_unspent_points_go_to_the_research_focus():
    game = create_research_game("fixed")
    game.apply_command(0, SetFocus("fighters"))
    unspent_points = production.compute_unspent_points(game.get_view(0))
    game.advance_turns()
    assert game.get_empire().known[:2] == ["fighters", "speed 3"]
    assert unspent_points > 50


@pytest.mark.parametrize("cost", [15, 40, 130])
def test_a_search_of_the_deck_costs_about_the_price(cost):
    deck = get_research_rules("deck")
    random_float = Random(cost).random
    prices_paid = []
    for _ in range(300):
        project = Project(0, 0, 0, True)
        while not deck.run_attempt(project, cost, random_float)[0]:
            project.attempt_count += 1
        prices_paid.append(deck.compute_attempts_price(project, project.attempt_count + 1))
    assert mean(prices_paid) == pytest.approx(cost, rel=0.15)


def test_a_resource_find_adds_to_a_colonys_output():
    game = create_research_game("deck", 79)
    game.get_empire().colonies[0].output = 500
    game.apply_command(0, FundResearch("resource find", 130))
    empire = game.get_empire()
    assert game.get_view(0).parts.economy.compute_output(empire, empire.colonies[0]) == 85


def test_tracks_start_at_range_8_and_speed_2_and_a_race_may_lead():
    game = ConquestHarness("radical")
    assert (get_track_level(game.get_empire(), "COMM") + 6, game.get_view(0).speed) == (8, 2)
    options = {key: getattr(game.state.options, key) for key in Options.__struct_fields__}
    new_game = GameHarness("conquest", **options)
    new_game.apply_command(0, SetLead("SPACE"))
    assert [get_track_level(new_game.get_view(0).own_empire, track) for track in ("JUMP", "SPACE")] == [0, 2]


def test_one_track_roll_a_turn_and_two_for_an_artifact():
    game = ConquestHarness("radical")
    game.state.chits[HEX_BY_NAME["Ash"]] = Chit(1, artifact=True)
    game.events = []
    game.add_fleet(0, "Ash", expedition=1)
    game.apply_command(0, SetFocus("GROUND"), Land(get_site_id("Ash"), 1))
    game.advance_turns(2)
    rolls = [event for event in game.events if event.dice and event.audience == (0,)]
    assert len(rolls) == 4
    assert all(event.text.startswith("GROUND") for event in rolls)


def test_the_deck_is_shuffled_after_each_find():
    game = create_research_game("deck")
    game.get_empire().colonies[0].output = 600
    while production.compute_unspent_points(game.get_view(0)):
        game.apply_command(0, FundResearch("resource find", 1))
    assert 10 < game.get_empire().colonies[0].resources < 32


def test_a_project_completes_when_its_price_falls_to_its_points():
    game = create_research_game("fixed")
    game.apply_command(0, FundResearch("speed 4", 35), FundResearch("speed 3", 15))
    assert game.get_empire().known == ["speed 3", "speed 4"]
