"""Typed orders in Conquest."""

from copy import deepcopy

import pytest

from game.rulesets.conquest.empire import Planet, Project
from game.rulesets.conquest.options import PRESETS
from game.rulesets.conquest.order_parser import ConquestOrderParser
from tests.harness import GameHarness
from tests.rulesets.conquest.harness import FIELD_MAP, HEX_BY_NAME, TERRAN, ConquestHarness, get_site_id


def parse_lines(game, *lines):
    return ConquestOrderParser(game.get_view(0)).parse_lines(lines)


def apply_message(game, *lines):
    parser = ConquestOrderParser(game.get_view(0))
    parsed_lines = parser.parse_lines(lines)
    assert [line.description for line in parsed_lines if line.is_invalid] == []
    game.apply_command(0, parser.create_batch(tuple(order for line in parsed_lines for order in line.orders)))
    return parsed_lines


def get_last_error(game, *lines):
    *valid_lines, invalid_line = parse_lines(game, *lines)
    assert not any(line.is_invalid for line in valid_lines)
    assert invalid_line.is_invalid
    return invalid_line.description


def list_fleet_orders(game):
    view = game.get_view(0)
    return [(fleet.units, view.get_hex_name(fleet.destination)) for fleet in view.own_empire.fleets]


@pytest.fixture
def game():
    """Seat 0 has one fleet, at Ash, and is to move."""
    game = ConquestHarness()
    game.get_empire().fleets_made = 0
    game.add_fleet(0, "Ash", scout=2, corvette=3, transport=20)
    return game


def start_production(preset="minimalist", **options):
    game = ConquestHarness(preset, **options)
    game.set_colony(0, "Ash", 60)
    game.set_colony(0, "Elm", 20)
    game.advance_to_production()
    return game


@pytest.mark.parametrize(
    "line",
    [
        "Fleet 1 to Elm",
        "- move fleet 1 from Ash to el.",
        "F1 -> Elm",
        "Fleet 1: Ash to Elm",
        "Fleet 1: to Elm",
        "Fleet 1 goes to 0701",
        "all from Ash to Elm",
        "2 scouts, corvettes and all transports to Elm",
    ],
)
def test_equivalent_forms_move_a_whole_fleet(game, line):
    apply_message(game, line)
    assert list_fleet_orders(game) == [({"scout": 2, "corvette": 3, "transport": 20}, "Elm")]


def test_lines_split_one_fleet(game):
    lines = apply_message(
        game,
        "10 transports and a corvette from Fleet 1 to Elm",
        "1 scout at Ash to Fir",
        "2 corvettes explore",
        "Fleet 1 stays",
    )
    fleets = game.get_empire().fleets
    assert list_fleet_orders(game)[:3] == [
        ({"scout": 1, "transport": 10}, "Ash"),
        ({"transport": 10, "corvette": 1}, "Elm"),
        ({"scout": 1}, "Fir"),
    ]
    assert fleets[0].parked
    assert [fleet.units for fleet in fleets if fleet.explores] == [{"corvette": 1}] * 2
    assert lines[0].description == "10 transports and 1 corvette from Fleet 1: to Elm, 2 turns."


@pytest.mark.parametrize(
    "lines",
    [
        ("Fleet 1 to Elm", "Fleet 1 stays"),
        ("2 corvettes to Elm", "2 corvettes to Fir"),
        ("2 corvettes to Elm", "Fleet 2 to Fir"),
    ],
)
def test_a_message_orders_each_ship_once(game, lines):
    assert "An earlier line" in get_last_error(game, *lines)


def test_a_preview_warns_of_losses_and_changes_nothing(game):
    state_before = deepcopy(game.state)
    unescorted_line, escorted_line = parse_lines(game, "5 transports to Elm", "Fleet 1 to Elm")
    assert "dies on a 1" in unescorted_line.warning
    assert not escorted_line.warning
    assert game.state == state_before


def test_colonists_land_on_a_named_planet_or_the_best_one(game):
    game.set_planets("Ash", Planet("sub-Terran", 40), TERRAN)
    game.get_empire().surveys[HEX_BY_NAME["Ash"]] = game.state.systems[HEX_BY_NAME["Ash"]]
    apply_message(game, "land 5 transports on Ash I", "land at Ash", "no post at Ash I")
    assert [(colony.site, colony.population, colony.post) for colony in game.get_empire().colonies] == [
        (get_site_id("Ash"), 5, False),
        (get_site_id("Ash", 1), 15, True),
    ]


def test_colonists_can_be_sent_without_landing(game):
    game.get_empire().surveys[HEX_BY_NAME["Elm"]] = game.state.systems[HEX_BY_NAME["Elm"]]
    apply_message(game, "5 transports to Elm", "5 transports to Elm without landing")
    assert [fleet.settles for fleet in game.get_empire().fleets[1:]] == [True, False]


@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("Fleet 1 to Elk", "Did you mean Elm?"),
        ("Flete 1 to Elm", "Did you mean Fleet 1?"),
        ("Fleet 9 to Elm", "You have no Fleet 9"),
        ("Fleet 1 from Elm to Ash", "no ships at Elm"),
        ("2 korvettes to Elm", "Did you mean corvette?"),
        ("9 corvettes from Fleet 1 to Elm", "only 3 corvettes"),
        ("0 corvettes to Elm", "A line orders 1 to"),
        (f"{'9' * 300} corvettes to Elm", "A line orders 1 to"),
        ("Fleet 1 to 9999", "no hex 9999"),
        ("lnad at Ash", "Did you mean 'land at Ash'?"),
        ("land 30 at Ash", "You have 20 transports"),
        ("land at Elm", "not explored Elm"),
        ("reserch speed 3", "Did you mean 'research speed 3'?"),
        ("research factorys", "Did you mean factories?"),
        ("build 2 scouts", "production turn"),
        ("& to Elm", "is missing"),
    ],
)
def test_an_invalid_line_names_its_cause(game, line, expected_error):
    assert expected_error in get_last_error(game, line)


def test_no_preview_depends_on_a_secret(game):
    lines = [
        f"{prefix} {name}"
        for prefix in ("attack", "land at", "post at", "1 scout to", "fire 1 corvette at", "all from Elm to")
        for name in ("Elm", "Elm II", "Elk", "Entry")
    ]
    expected_lines = parse_lines(game, *lines)
    game.set_planets("Elm", TERRAN, TERRAN)
    game.set_colony(1, "Elm", 30, base=2)
    game.grant_technologies("fighters", seat=1)
    assert parse_lines(game, *lines) == expected_lines


def test_the_first_build_line_replaces_a_colonys_orders_and_later_ones_add():
    game = start_production()
    apply_message(game, "build 3 scouts at Ash", "Elm builds a scout")
    apply_message(game, "build 2 corvettes and 5 transports at Ash", "Ash: build 1 corvette")
    assert [colony.orders for colony in game.get_empire().colonies] == [
        {"corvette": 3, "transport": 5},
        {"scout": 1},
    ]
    apply_message(game, "build nothing at Elm")
    assert game.get_empire().colonies[1].orders == {}
    assert "Say where" in get_last_error(game, "build 1 scout")
    assert "Only research is pooled" in get_last_error(game, *["build 2 corvettes at Elm"] * 2)


@pytest.mark.parametrize(
    ("research", "line", "expected_price"),
    [
        ("dice", "buy 2 dice for fighters", 15),
        ("rising dice", "spend 25 IP on fighters", 22),
        ("deck", "research fighters with 1 flip", 2),
        ("fixed", "spend 20 on fighters", 20),
    ],
)
def test_research_is_funded_under_each_rule(research, line, expected_price):
    game = start_production(research=research)
    [parsed_line] = apply_message(game, line)
    assert game.get_empire().research_spent == expected_price
    assert ("cannot be undone" in parsed_line.warning) == (research != "fixed")


def test_no_line_can_depend_on_the_research_dice_of_an_earlier_one():
    game = start_production()
    assert "may finish speed 3" in get_last_error(game, *["buy 3 dice for speed 3"] * 2)
    assert "gone on research" in get_last_error(game, "spend 90 on fighters", "build 5 corvettes at Ash")
    game.get_empire().projects["speed 4"] = Project(32, 4, 0, False)
    assert "may finish speed 4" in get_last_error(game, "buy 3 dice for speed 3", "buy 1 die for speed 4")


def test_an_attack_after_moving_is_given_last():
    game = ConquestHarness("maximalist")
    game.set_colony(1, "Ash", 10, shield=1)
    game.send_fleet(game.add_fleet(0, HEX_BY_NAME["Ash"] - 1, escort=6), "Ash")
    game.advance_step()
    assert "only one" in get_last_error(game, "attack Ash", "attack Ash")
    apply_message(game, "attack Ash", "fire 4 escorts at Ash", "research speed 3")
    assert game.get_empire().siege_orders == {get_site_id("Ash"): {"escort": 4}}
    assert game.get_empire().focus == "speed 3"


@pytest.mark.parametrize("preset", PRESETS)
def test_each_setup_example_is_valid(preset):
    game = GameHarness("conquest", starmap=FIELD_MAP, **PRESETS[preset].values)
    first_example, *other_examples = ConquestOrderParser(game.get_view(0)).list_examples()
    assert not parse_lines(game, first_example)[0].is_invalid
    for example in other_examples:
        assert not parse_lines(game, "build nothing", example)[1].is_invalid


def test_radical_orders_use_tracks_and_carried_troops():
    game = ConquestHarness("radical")
    game.add_fleet(0, "Ash", carrier=1, drop_troop=2, expedition=9)
    assert "must be carried" in get_last_error(game, "2 drop troops to Elm")
    apply_message(game, "land at Ash", "2 drop troops and a carrier to Elm", "research jump")
    assert ({"drop troop": 2, "carrier": 1}, "Elm") in list_fleet_orders(game)
    assert game.get_empire().colonies[0].population > 0
    assert game.get_empire().focus == "JUMP"
