"""Growth, output, spending, yards and scoring, against values computed by hand from the rules."""

import pytest

from game.engine.events import REFEREE
from game.errors import UserError
from game.rulesets.conquest import score
from game.rulesets.conquest.colonies import Land
from game.rulesets.conquest.empire import Colony, Empire, Hull, Planet, Yard
from game.rulesets.conquest.options import PRESETS, Options
from game.rulesets.conquest.parts import get_rule_parts
from game.rulesets.conquest.parts.construction import YardConstruction
from game.rulesets.conquest.parts.economy import get_next_colony_cost
from game.rulesets.conquest.production import SetHullIdle, Spend
from game.rulesets.conquest.rule_data import Unit
from tests.rulesets.conquest.harness import HEX_BY_NAME, TERRAN, ConquestHarness, get_site_id

BASE_OPTIONS = {"growth": "emigration bonus", "excess_population": "dies"}


def create_production_game(planet, population, factories=0, **options):
    """Return a game at the production step, in which seat 0 has a colony on `planet` at Ash."""
    game = ConquestHarness(**BASE_OPTIONS | options)
    game.set_planets("Ash", planet)
    game.set_colony(0, "Ash", population, factories)
    game.advance_to_production()
    return game


def order_spending(game, **orders):
    quantities = {item.replace("_", " "): quantity for item, quantity in orders.items()}
    game.apply_command(0, Spend({get_site_id("Ash"): quantities}))


@pytest.mark.parametrize(
    ("kind", "expected_growth"), [("Terran", 7), ("sub-Terran", 3), ("minimal", 0), ("barren", 0)]
)
def test_growth_of_39_million_by_planet_kind(kind, expected_growth):
    game = create_production_game(Planet(kind, 60), 39)
    assert game.get_empire().colonies[0].population == 39 + expected_growth


@pytest.mark.parametrize(("kind", "expected_growth"), [("Terran", 2), ("sub-Terran", 1), ("minimal", 0)])
def test_the_growth_die_is_added_only_where_people_grow(kind, expected_growth):
    colony = Colony(0, Planet(kind, 40), 0, 4)
    assert get_rule_parts(Options()).economy.compute_growth(colony, 6) == expected_growth


@pytest.mark.parametrize(("planet", "output"), [(TERRAN, 46), (Planet("minimal", 40, True), 80)])
def test_output_of_30_million_and_10_factories(planet, output):
    assert create_production_game(planet, 30, 10).get_empire().colonies[0].output == output


@pytest.mark.parametrize(
    ("rule", "output", "expected_population"), [("dies", 20, 20), ("idle", 20, 21), ("costs upkeep", 19, 21)]
)
def test_output_and_population_at_one_million_over_capacity(rule, output, expected_population):
    game = create_production_game(Planet("minimal", 20), 21, excess_population=rule)
    assert game.get_empire().colonies[0].output == output
    game.advance_turns()
    assert game.get_empire().colonies[0].population == expected_population


@pytest.mark.parametrize(
    ("is_rich", "population", "factories", "expected"),
    [(True, 40, 0, 80), (True, 41, 0, 79), (True, 50, 0, 70), (True, 50, 10, 90), (False, 50, 0, 30)],
)
def test_each_million_over_capacity_has_a_net_upkeep_of_one(is_rich, population, factories, expected):
    game = create_production_game(
        Planet("minimal", 40, is_rich), population, factories, excess_population="costs upkeep"
    )
    assert game.get_empire().colonies[0].output == expected


@pytest.mark.parametrize(
    ("growth", "ordered_transports", "expected_transports"),
    [("emigration bonus", 8, 10), ("emigration bonus", 15, 18), ("growth die", 8, 8)],
)
def test_the_emigration_bonus_counts_at_most_growth_plus_three(
    growth, ordered_transports, expected_transports
):
    game = create_production_game(TERRAN, 30, growth=growth)
    initial_population = game.get_empire().colonies[0].population
    order_spending(game, transport=ordered_transports)
    game.advance_turns()
    assert (game.get_empire().count_units_at(HEX_BY_NAME["Ash"])["transport"]) == expected_transports
    assert (game.get_empire().colonies[0].population) == initial_population - ordered_transports


@pytest.mark.parametrize(
    ("technology", "robotics", "max_factories", "price"),
    [
        ("factories", "unlimited", 5, 4),
        ("automation", "unlimited", 10, 4),
        ("robotics", "4 a million", 20, 3),
    ],
)
def test_factory_limits_and_prices(technology, robotics, max_factories, price):
    game = create_production_game(Planet("minimal", 5, True), 5, max_factories - 2, robotics=robotics)
    game.grant_technologies(technology)
    order_spending(game, factory=2)
    with pytest.raises(UserError, match=f"can run {max_factories} factories"):
        order_spending(game, factory=3)
    game.get_empire().colonies[0].output = 2 * price - 1
    with pytest.raises(UserError, match=f"costs {2 * price},"):
        order_spending(game, factory=2)


def test_unlimited_robotics_has_no_limit():
    game = create_production_game(Planet("minimal", 5, True), 1, 60, robotics="unlimited")
    game.grant_technologies("robotics")
    game.advance_turns()
    assert game.advance_to_production().output == 122


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ({"fighter": 1}, "takes fighters"),
        ({"corvette": 5}, "costs 40, and Ash makes 36"),
        ({"transport": 36}, "must stay"),
        ({"tanker": 1}, "No tanker"),
    ],
)
def test_an_illegal_order_names_its_rule(orders, message):
    with pytest.raises(UserError, match=message):
        order_spending(create_production_game(TERRAN, 30), **orders)


def test_a_yard_of_capacity_six_refuses_a_hull_of_eight():
    yards = YardConstruction({"scout": Unit(3), "corvette": Unit(8, rank=1)}, True)
    with pytest.raises(UserError, match="capacity 6 cannot start a hull that costs 8"):
        yards.compute_yard_price(Empire(0, 0, 0), Colony(0, TERRAN, 0, 1, yards=[Yard(6)]), {"corvette": 1})


@pytest.mark.parametrize(("yard_focus", "turn_count"), [(True, 1), (False, 40)])
def test_a_death_star_takes_forty_turns_without_yard_focus(yard_focus, turn_count):
    yards = get_rule_parts(Options(**PRESETS["maximalist"].values, yard_focus=yard_focus)).construction
    colony = Colony(0, TERRAN, 0, 1, yards=[Yard(40, [Hull("death star", 40)])])
    is_completed_by_turn = [bool(yards.advance_construction(colony)) for _ in range(turn_count)]
    assert is_completed_by_turn == [False] * (turn_count - 1) + [True]


def test_yards_upgrade_one_class_at_a_time_and_complete_their_hulls():
    game = create_production_game(TERRAN, 60, preset="maximalist")
    for orders, message in (({"escort": 1}, "capacity 3"), ({"yard_upgrade": 2}, "one class")):
        with pytest.raises(UserError, match=message):
            order_spending(game, **orders)
    order_spending(game, yard_upgrade=1, new_yard=1, escort=3)
    game.advance_turns()
    assert game.get_empire().count_units_at(HEX_BY_NAME["Ash"]) == {"escort": 1}
    assert len(game.get_empire().colonies[0].yards) == 2
    game.apply_command(0, SetHullIdle(get_site_id("Ash"), 0, 1, True))
    game.advance_turns(2)
    assert game.get_empire().count_units_at(HEX_BY_NAME["Ash"]) == {"escort": 2}
    game.advance_to_production().yards.pop()
    game.grant_technologies("fighters")
    with pytest.raises(UserError, match="has not been researched"):
        order_spending(game, yard_upgrade=1)
    game.grant_technologies("orbital yards")
    order_spending(game, yard_upgrade=1, destroyer=1)


def test_later_research_does_not_move_an_upgrade_to_a_more_expensive_yard():
    game = create_production_game(TERRAN, 60, preset="maximalist")
    game.grant_technologies("fighters", "death stars", "heavy yards")
    game.get_empire().colonies[0].yards.append(Yard(20))
    order_spending(game, yard_upgrade=1)
    game.grant_technologies("titan yards")
    game.advance_turns()
    assert [yard.capacity for yard in game.get_empire().colonies[0].yards] == [4, 20]


def test_referee_edits_keep_colony_orders():
    game = create_production_game(TERRAN, 30)
    order_spending(game, corvette=4)
    game.add_fleet(0, "Elm", scout=1)
    assert game.get_empire().colonies[0].orders == {"corvette": 4}


def test_next_colony_cost_in_expeditions():
    assert get_next_colony_cost(2, 4) == 6
    assert [get_next_colony_cost(-3, colony_count) for colony_count in range(6)] == [1, 1, 1, 1, 1, 2]


def test_expeditions_found_all_affordable_colonies_and_output_is_colonies_times_rating():
    game = ConquestHarness("radical")
    game.set_planets("Ash", Planet("sub-Terran", 50, True))
    game.add_fleet(0, "Ash", expedition=7)
    game.apply_command(0, Land(get_site_id("Ash"), 7))
    assert game.get_empire().surveys[HEX_BY_NAME["Ash"]].planets[0].habitability == 2
    assert game.get_empire().count_units_at(HEX_BY_NAME["Ash"]) == {"expedition": 2}
    assert (game.advance_to_production().population, game.get_empire().colonies[0].output) == (2, 10)


def test_landing_is_rejected_on_a_rivals_planet_and_on_a_barren_one_without_research():
    game = ConquestHarness()
    game.set_planets("Ash", TERRAN, Planet("barren", 10))
    game.set_colony(1, "Ash", 5)
    game.add_fleet(0, "Ash", transport=3)
    game.advance_turns()
    for orbit, message in ((0, "another people"), (1, "sealed cities")):
        with pytest.raises(UserError, match=message):
            game.apply_command(0, Land(get_site_id("Ash", orbit), 1))


def test_scores_count_the_planets_that_each_seat_controls():
    game = ConquestHarness()
    game.set_planets("Ash", Planet("minimal", 10), TERRAN, Planet("sub-Terran", 20))
    game.set_colony(0, "Ash", 1)
    game.add_fleet(0, "Elm", scout=1)
    assert score.compute_scores(game.get_view(REFEREE)) == {0: 4 + 3}
    game.add_fleet(1, "Ash", scout=1)
    assert score.compute_scores(game.get_view(REFEREE)) == {0: 3, 1: 4}


def test_ten_production_turns_and_the_end_after_turn_44():
    game = ConquestHarness()
    production_turns = []
    game.set_colony(0, "Ash", 1)
    while not game.status.is_over:
        if game.state.step == "production":
            production_turns.append(game.state.turn)
        game.advance_step()
    assert sorted({*production_turns}) == [*range(4, 41, 4)]
    assert (game.state.turn) == 44
    assert (game.status.winners) == (0,)


@pytest.mark.parametrize(
    ("preset", "overrides", "message"),
    [
        ("minimalist", {"research": "tracks"}, "needs the expeditions economy"),
        ("maximalist", {"neutrals": "chits"}, "needs the expeditions economy"),
        ("radical", {"combat": "table"}, "needs the population economy"),
        ("radical", {"construction": "yards"}, "needs the population economy"),
    ],
)
def test_incompatible_options_are_rejected(preset, overrides, message):
    with pytest.raises(UserError, match=message):
        ConquestHarness(preset, **overrides)
