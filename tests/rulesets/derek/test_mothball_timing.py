"""Mothballing is allowed at any time, except between a declaration and the end of its battle."""

import msgspec
import pytest

from game.engine.events import PUBLIC
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.economy import Reactivate
from game.rulesets.derek.order_execution import get_default_order
from game.rulesets.derek.ships import Mothball
from game.rulesets.derek.turn import EndTurn
from tests.rulesets.derek.harness import (
    BLUE,
    BREE,
    COLE,
    DART,
    ENGAGE,
    GREEN,
    JURA,
    RED,
    STAND_OFF,
    WITHDRAW,
    PositionHarness,
)


def create_contact(**options):
    """Return a game in which Red and Blue meet at Dart. Red has a picket at Bree, and Green one at Jura."""
    game = PositionHarness(3, **options)
    game.red_ship = game.add_fleet(RED, DART, "Kestrel")
    game.blue_ship = game.add_fleet(BLUE, DART, "Kestrel")
    game.picket = game.add_fleet(RED, BREE, "Wren")
    game.green_ship = game.add_fleet(GREEN, JURA, "Wren")
    return game


def encode_view(game, viewer):
    return msgspec.json.encode({**vars(game.get_view(viewer)), "starmap": None})


def test_a_ship_away_from_the_battle_is_mothballed_and_claims_nothing():
    game = create_contact()
    game.resolve_declarations(DART, ENGAGE)
    game.apply_command(RED, Mothball((game.picket,)))
    game.resolve_battle(DART, {})
    game.apply_command(PUBLIC, EndTurn())
    assert BREE not in game.state.owners
    assert BREE not in game.get_view(PUBLIC).presence


def test_a_seat_with_nothing_to_declare_may_mothball():
    game = create_contact().advance_to(1, "declaration")
    game.apply_command(GREEN, Mothball((game.green_ship,)))
    assert game.get_fleet_id(game.green_ship) is None
    assert game.state.pending_seats == [RED, BLUE]


def test_no_ship_leaves_a_declared_battle_but_survivors_may_be_mothballed():
    game = create_contact()
    third_party = game.add_fleet(GREEN, DART, "Wren")
    game.resolve_declarations(DART, ENGAGE, STAND_OFF, WITHDRAW)
    for seat, ships in (
        (RED, (game.picket, game.red_ship)),
        (BLUE, (game.blue_ship,)),
        (GREEN, (third_party,)),
    ):
        game.assert_rejected(seat, Mothball(ships), "see it through")
    game.resolve_battle(DART, {})
    game.apply_command(BLUE, Mothball((game.blue_ship,)))
    game.apply_command(GREEN, Mothball((third_party,)))
    game.apply_command(PUBLIC, EndTurn())
    assert (
        game.state.owners[DART]
        == game.get_ship_seat(game.blue_ship)
        == game.get_ship_seat(third_party)
        == RED
    )


def test_a_ship_mothballed_after_a_withdrawal_must_still_withdraw_when_reactivated():
    game = create_contact(economic_interval=1, claim_needs="armed")
    scout = game.add_fleet(BLUE, COLE, "Wren")
    game.add_fleet(RED, COLE, "Wren")
    game.set_owner(BLUE, COLE)
    game.resolve_declarations(COLE, STAND_OFF, WITHDRAW)
    game.apply_command(BLUE, Mothball((scout,)))
    game.advance_to(2, "economic").finish_phase(RED)
    game.apply_command(BLUE, get_default_order(game.get_view(BLUE)))
    game.apply_command(BLUE, Reactivate((scout,)))
    assert game.advance_to(3).get_ship_hex(scout) != COLE


@pytest.mark.parametrize("fleets_seen", ["markers", "hidden", "open"])
def test_rivals_learn_nothing_until_the_turn_ends_even_when_a_battle_is_settled(fleets_seen):
    game = create_contact(fleets_seen=fleets_seen)
    game.set_owner(BLUE, BREE)
    game.resolve_declarations(DART, ENGAGE)
    unchanged_game = game.copy()
    assert {event.audience for event in game.apply_command(RED, Mothball((game.picket,)))} == {(RED,)}
    for variant in (game, unchanged_game):
        variant.resolve_battle(DART, {})
    for viewer in (PUBLIC, BLUE, GREEN):
        assert encode_view(game, viewer) == encode_view(unchanged_game, viewer)
        assert game.list_visible_events(viewer) == unchanged_game.list_visible_events(viewer)
    assert game.status == unchanged_game.status


def test_nothing_is_mothballed_while_real_dice_show_that_fleets_have_met():
    game = create_contact(real_dice=True, pursuit=True)
    game.advance_to(1, "declaration")
    for seat, declaration in ((RED, ENGAGE), (BLUE, WITHDRAW)):
        game.apply_command(seat, Declare(DART, declaration))
        game.finish_phase(seat)
    game.assert_rejected(GREEN, Mothball((game.green_ship,)), "dice are being rolled")
    game.assert_rejected(BLUE, Mothball((game.blue_ship,)), "You have finished")
