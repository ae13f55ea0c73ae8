"""Parsing of orders written as text."""

import pytest

from game.rulesets.wild_empires import order_parser
from game.rulesets.wild_empires.empire import count_troops
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, WildEmpiresHarness


def apply_lines(game, *lines):
    """Apply the valid orders in `lines` for seat 0, and return the error messages of the invalid lines."""
    parsed_lines = order_parser.WildEmpiresOrderParser(game.get_view(0)).parse_lines(list(lines))
    game.apply_command(0, *(order for line in parsed_lines for order in line.orders))
    return [line.description for line in parsed_lines if line.is_invalid]


@pytest.mark.parametrize(
    "line", ["Avenger : G to N", "avenger:g to n", "all : Gorse > Nettle", "Move Avenger to N"]
)
def test_the_sources_example(line):
    game = WildEmpiresHarness()
    ships = game.add_ships(0, "Gorse", "Roc", name="Avenger")
    assert not apply_lines(game, line)
    assert game.get_ship(ships).route == [HEX_BY_NAME["Nettle"]]


def test_an_invalid_line_names_its_rule_and_the_valid_lines_apply():
    game = WildEmpiresHarness()
    game.add_ships(0, "Rowan", "Roc", name="Avenger")
    game.add_ships(0, "Birch", "Stork")
    error_messages = apply_lines(
        game, "Avenger : R to S", "load 250 at B", "Avenger : G to N", "storm G", "dance"
    )
    assert [text[:14] for text in error_messages] == ["Logistics: a m", "Avenger is at ", "That is not an"]
    assert count_troops(game.get_empire().ships) == 250
    assert game.get_empire().plans == {HEX_BY_NAME["Gorse"]: "storm"}


def test_the_economics_phase_by_message():
    game = WildEmpiresHarness()
    game.set_planet("Birch", 0, 50)
    ships = game.add_ships(0, "Birch", "Roc", damage=4)
    game.advance_to("economics")
    assert not apply_lines(game, "build 2 Petrels", "raise 100 at B", "repair all")
    assert (len(game.get_empire().ships)) == 4
    assert (game.get_view(0).get_garrison(HEX_BY_NAME["Birch"])) == 200
    assert (game.get_ship(ships).damage) == 0


def test_a_force_goes_by_its_sectors_name_and_moves_only_once_in_a_message():
    game = WildEmpiresHarness()
    ships = game.add_ships(0, "Gorse", "Roc")
    [error_message] = apply_lines(game, "gorse to Nettle", "all holds")
    assert "An earlier line" in error_message
    assert game.get_ship(ships).route == [HEX_BY_NAME["Nettle"]]
