"""The `real_dice` option, under which players roll the dice and enter the faces."""

from game.engine.events import PUBLIC
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.turn import EnterDice, Reopen
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    DART,
    ENGAGE,
    FIFE,
    GLEN,
    RED,
    WITHDRAW,
    PositionHarness,
)


def finish_and_get_die_requests(game):
    for seat in (RED, BLUE):
        game.finish_phase(seat)
    return game.get_view(PUBLIC).die_requests


def create_exploration_game():
    game = PositionHarness(real_dice=True)
    game.scouts = game.add_fleet(RED, AVON, "Wren"), game.add_fleet(BLUE, GLEN, "Wren")
    game.advance_to(1)
    for ship, hex_index in zip(game.scouts, (BREE, FIFE), strict=True):
        game.move_fleet(ship, hex_index)
    return game


def test_the_phase_waits_for_the_dice_and_nothing_is_revealed_or_reopened_meanwhile():
    game = create_exploration_game()
    assert finish_and_get_die_requests(game) == [(10, "A planet's yield")] * 2
    assert (game.status.pending_seats, game.get_ship_hex(game.scouts[0])) == (((),), AVON)
    game.assert_rejected(RED, Reopen(), "dice are being rolled")
    game.assert_rejected(PUBLIC, EnterDice((3,)), "each of the 2 dice")
    game.assert_rejected(PUBLIC, EnterDice((3, 11)), "Die 2 needs a face from 1 to 10")
    game.apply_command(PUBLIC, EnterDice((3, 10)))
    assert sorted(game.state.yields[hex_index] for hex_index in (BREE, FIFE)) == [60, 200]
    assert game.state.turn == 2
    game.assert_rejected(PUBLIC, EnterDice(()), "No dice")


def test_a_planet_is_rolled_for_once():
    game = create_exploration_game()
    finish_and_get_die_requests(game)
    game.apply_command(PUBLIC, EnterDice((4, 4)))
    late_fleet = game.get_empire(BLUE).fleets[0]
    late_fleet.hex_index = AVON
    game.move_fleet(game.scouts[1], BREE)
    assert finish_and_get_die_requests(game) == []
    assert game.get_empire(BLUE).yields[BREE] == 80


def test_the_dice_for_a_scan_do_not_tell_who_has_sensors_or_ecm():
    def get_die_requests(*designs):
        game = PositionHarness(real_dice=True, sensor_scans=True)
        for seat, design in enumerate(designs):
            game.add_fleet(seat, DART, design)
        return finish_and_get_die_requests(game.advance_to(1))

    assert get_die_requests("Roc", "Goshawk") == get_die_requests("Kestrel", "Kestrel") == [(6, "A scan")] * 4


def test_an_entered_six_catches_a_withdrawal():
    game = PositionHarness(real_dice=True, pursuit=True)
    for seat in (RED, BLUE):
        game.add_fleet(seat, DART, "Kestrel")
    game.advance_to(1, "declaration")
    for seat, declaration in ((RED, ENGAGE), (BLUE, WITHDRAW)):
        game.apply_command(seat, Declare(DART, declaration))
    assert finish_and_get_die_requests(game) == [(6, "Red pursues Blue at Dart")]
    game.apply_command(PUBLIC, EnterDice((6,)))
    assert game.state.contacts[0].caught_seats == [BLUE]
