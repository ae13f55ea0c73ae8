"""Parsing of orders written as text."""

import pytest

from game.campaign.messages import read_message_file, split_order_lines
from game.errors import UserError
from game.rulesets.derek.fleets import RenameFleet
from game.rulesets.derek.movement import Move
from game.rulesets.derek.order_execution import Batch
from game.rulesets.derek.order_parser import DerekOrderParser
from game.rulesets.derek.ships import RenameShip
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    GLEN,
    HALE,
    IONA,
    NAIRN,
    RED,
    PositionHarness,
)

SHIP_NAMES = "Avenger", "Avalon", "Road to Ruin", "Ærø & Éclat"


@pytest.fixture
def game():
    game = PositionHarness()
    game.ship_ids = (
        *game.add_fleet(RED, AVON, "Kestrel", "Osprey"),
        *game.add_fleet(RED, BREE, "Wren", "Wren"),
    )
    for ship, name in zip(game.ship_ids, SHIP_NAMES, strict=True):
        game.apply_command(RED, RenameShip(ship, name))
    game.apply_command(BLUE, RenameShip(game.add_fleet(BLUE, GLEN, "Wren"), "Secret"))
    return game


def apply_message(game, message):
    lines = DerekOrderParser(game.get_view(RED)).parse_lines(split_order_lines(message))
    assert not [line for line in lines if line.is_invalid]
    game.apply_command(RED, Batch(tuple(order for line in lines for order in line.orders)))
    return lines


def list_routes(game):
    return [game.find_ship_location(ship).fleet.route for ship in game.ship_ids]


@pytest.mark.parametrize(
    "line",
    [
        "Avenger : A to C",
        "avenger: avon to cole.",
        "AVEN to Col",
        "1. Move Avenger from Avon to Cole",
        "- Avenger -> Cole\x00",
        "Avenger moves to Cole via Bree",
        "Avenger goes to Cole, please; Avalon stays put; pay upkeep",
        "\u00a0Avenger\u00a0to   Cole\r\n\r\n",
    ],
)
def test_equivalent_phrasings_give_the_same_move(game, line):
    apply_message(game.advance_to(1), line)
    assert list_routes(game) == [[BREE, COLE], [], [], []]


def test_fleets_lists_waypoints_holds_and_names_that_contain_keywords(game):
    apply_message(
        game.advance_to(1),
        "Sec Fl to Nairn\nroad to ruin to Dart\nÆrø & éclat holds\nAven, Aval to Iona via Hale",
    )
    assert list_routes(game) == [[HALE, IONA], [HALE, IONA], [COLE, DART], []]
    apply_message(game, "ærø & eclat to nairn")
    assert list_routes(game)[3] == [COLE, DART, NAIRN]


def test_a_fleet_whose_name_has_to_in_it_and_an_order_word_first(game):
    game.apply_command(RED, RenameFleet(game.get_fleet_id(game.ship_ids[0]), "Repair Squadron"))
    apply_message(game.advance_to(1), "Repair Squadron to Bree")
    assert list_routes(game)[:2] == [[BREE]] * 2


def test_economic_orders_are_applied_in_sequence(game):
    game.advance_to(5, "economic")
    assert (
        "upkeep first"
        in DerekOrderParser(game.get_view(RED)).parse_lines(["build Kestrel at Avon"])[0].description
    )
    lines = apply_message(game, "pay upkeep\nbuild 2 kestrels at avon\nBuild a Wren\nmothball Avalon")
    empire = game.get_empire(RED)
    assert [empire.designs[build.design].name for build in empire.builds] == ["Kestrel", "Kestrel", "Wren"]
    assert lines[1].description == "Ordered Kestrel at Avon for 81, due on turn 9. (2 orders)"
    assert game.get_fleet_id(game.ship_ids[1]) is None


def test_buying_repairing_rearming_and_declaring(game):
    apply_message(game, "buy 2 Harrier")
    assert len(game.get_empire(RED).list_ships()) == 6
    game.add_fleet(BLUE, BREE, "Wren")
    game.advance_to(1)
    ship = game.get_ship(game.ship_ids[1])
    ship.damage = 3
    ship.spent = {"salvos": 2}
    apply_message(game, "repair Avalon\nrearm First Fleet")
    assert (game.get_ship(ship.id).damage, game.get_ship(ship.id).spent) == (0, {})
    apply_message(game.advance_to(1, "declaration"), "stand-off at Bree\nwithdraw")
    assert game.get_empire(RED).declarations == {BREE: "withdraw"}


@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("Avengr to Cole", "no ship or fleet 'Avengr'. Did you mean Avenger?"),
        ("Av to Cole", "'Av' could be Avenger or Avalon."),
        ("Avenger to Coal", "Did you mean Cole?"),
        ("Avenger : Bree to Cole", "Avenger is at Avon, not Bree."),
        ("Avenger to Lone", "No chain of lanes leads to Lone."),
        ("biuld Kestrel at Avon", "Did you mean 'build Kestrel at Avon'?"),
        ("build Kestrel at Avon", "only in an economic phase"),
        ("build 99999999999 Wren", "1 to 100 ships"),
        ("Cheers, see you Tuesday", "not an order"),
        ("Secret to Cole", "no ship or fleet 'Secret'"),
    ],
)
def test_a_bad_line_is_named_with_a_suggestion(game, line, expected_error):
    valid_line, invalid_line = DerekOrderParser(game.advance_to(1).get_view(RED)).parse_lines(
        ["Avalon to Hale", line]
    )
    assert (valid_line.is_invalid) is False
    assert (invalid_line.is_invalid) is True
    assert expected_error in invalid_line.description


def test_a_preview_changes_nothing_and_one_bad_order_stops_them_all(game):
    state_before = game.advance_to(1).copy().state
    [line] = DerekOrderParser(game.get_view(RED)).parse_lines(["Avenger to Bree"])
    game.assert_rejected(RED, Batch((*line.orders, Move(0, (BREE,)))), "no such fleet")
    assert game.state == state_before


def test_a_message_is_limited_to_500_lines():
    with pytest.raises(UserError, match="the limit is 500"):
        split_order_lines("hold\n" * 501)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_message_in_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    lines = ["Ærø & Éclat to Nairn", "build Kestrel at Avon"]
    path = tmp_path / "orders.txt"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert split_order_lines(read_message_file(path).text) == lines


def test_a_line_never_applies_to_ships_that_it_did_not_name(game):
    game.apply_command(RED, RenameShip(game.ship_ids[3], "Scout 12"))
    message = ["scuttle Scout 1", "Avenger to Bree", "Third Fleet to Hale", "Avenger to Hale"]
    lines = DerekOrderParser(game.advance_to(1).get_view(RED)).parse_lines(message)
    assert [line.is_invalid for line in lines] == [True, False, True, True]
    assert lines[1].description == "Avenger to Bree, 1 jump."


def test_the_preview_promises_no_move_that_will_not_happen(game):
    game.add_fleet(RED, HALE, "Heron", "Wren")
    game.add_fleet(RED, IONA, "Wren", must_withdraw=True)
    move_line, hold_line = DerekOrderParser(game.advance_to(1).get_view(RED)).parse_lines(
        ["Third Fleet to Avon", "Fourth Fleet holds"]
    )
    assert move_line.description.endswith("cannot jump, and will stay behind.")
    assert "must withdraw" in hold_line.description
    [line] = DerekOrderParser(game.get_view(RED)).parse_lines(["Fourth Fleet to Avon"])
    first_stop = game.get_view(RED).get_hex_name(line.orders[0].route[0])
    assert f"withdrawing to {first_stop} first" in line.description


def test_ordinals_home_and_a_fleet_named_after_one_of_its_ships(game):
    game.apply_command(RED, RenameFleet(game.get_fleet_id(game.ship_ids[0]), "Avenger"))
    [line] = DerekOrderParser(game.advance_to(1).get_view(RED)).parse_lines(["Avenger to Hale"])
    assert "could be Avenger (ship) or Avenger (fleet)" in line.description
    apply_message(game, "Avenger (fleet) to Hale\n2nd fleet to home")
    assert list_routes(game) == [[HALE], [HALE], [AVON], [AVON]]
    apply_message(game.advance_to(5, "economic"), "pay\nbuild Wren x2 at home")
    assert len(game.get_empire(RED).builds) == 2
