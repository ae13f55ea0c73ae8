"""Battles on the board, auto-resolved and conceded, and the odds beforehand."""

import pytest

from game.battle.orders import AssignCaptains, AutoResolve, Concede, Fire, HoldAll, NextRound, StopAutoResolve
from game.battle.resolution import AcceptResult, LeaveBoard, PlayOnBoard
from game.battle.state import BattleStep, ShipStatus
from game.engine.events import PUBLIC, Viewer
from game.rulesets.derek.odds import estimate_battle_odds
from game.rulesets.derek.state import StrikingModifier
from game.rulesets.derek.turn import EndTurn
from tests.rulesets.derek.harness import BLUE, DART, ENGAGE, GREEN, RED, WITHDRAW, PositionHarness

COMBATANT_VIEWER = Viewer((RED, BLUE))


def create_contact(red_designs, blue_designs, seed=1, seat_count=2, **options):
    game = PositionHarness(seat_count, seed, **options)
    game.ship_ids = game.add_fleet(RED, DART, *red_designs), game.add_fleet(BLUE, DART, *blue_designs)
    return game


def create_battle(*fleets, **options):
    game = create_contact(*fleets, **options)
    game.resolve_declarations(DART, ENGAGE)
    return game


def set_board_result(game, *ship_states, held_by):
    """Start a board battle and end it at once, with a (status, damage fraction) per ship in `ship_states`."""
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART))
    board = game.state.boards[DART]
    board.step = BattleStep.OVER
    board.held_by = held_by
    for ship, (status, damage) in zip(board.ships, ship_states, strict=True):
        ship.status = status
        ship.damage = round(damage * ship.track)
        ship.captor = 1 - ship.seat
    return game


def test_an_auto_resolve_changes_nothing_until_its_result_is_accepted():
    game = create_battle(["Condor", "Osprey", "Osprey"], ["Goshawk", "Petrel", "Petrel"])
    empires_before = game.state.empires
    game.assert_rejected(COMBATANT_VIEWER, AcceptResult(DART), "not been fought")
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, AutoResolve()))
    assert game.state.empires == empires_before
    game.assert_rejected(PUBLIC, EndTurn(), "Settle the battle at Dart")
    results = AcceptResult(DART).build_results(game.get_view(COMBATANT_VIEWER))
    game.apply_command(COMBATANT_VIEWER, AcceptResult(DART))
    assert any(result.hull_lost for result in results.values())
    for ship, result in results.items():
        assert bool(game.find_ship_location(ship)) == result.survives
        if result.survives and result.captor is None and not result.hulk:
            assert game.get_ship(ship).damage == result.hull_lost - result.hull_lost // 4
            assert sum(game.get_ship(ship).spent.values()) == sum(result.spent)
    assert game.state.boards == {}
    game.apply_command(PUBLIC, EndTurn())


def test_a_hulk_is_a_prize_at_one_hull_box_and_no_surrender():
    game = create_battle(["Condor", "Goshawk"], ["Goshawk"])
    set_board_result(game, (ShipStatus.WORKING, 0), (ShipStatus.HULK, 1), (ShipStatus.HULK, 1.1), held_by=RED)
    (_, own_ship), prize = game.ship_ids
    game.assert_rejected(COMBATANT_VIEWER, AcceptResult(DART, frozenset({prize})), "Only a ship that struck")
    game.apply_command(COMBATANT_VIEWER, AcceptResult(DART))
    assert [(game.get_ship_seat(ship), game.get_ship(ship).damage) for ship in (own_ship, prize)] == [
        (RED, 26),
        (RED, 26),
    ]
    assert game.state.striking == []


@pytest.mark.parametrize(("is_spared", "modifier"), [(True, 1), (False, -1)])
def test_a_ship_that_struck_is_spared_or_destroyed(is_spared, modifier):
    game = set_board_result(
        create_battle(["Condor"], ["Goshawk"]), (ShipStatus.WORKING, 0), (ShipStatus.STRUCK, 0.8), held_by=RED
    )
    game.apply_command(
        COMBATANT_VIEWER, AcceptResult(DART, frozenset(() if is_spared else {game.ship_ids[1]}))
    )
    assert bool(game.find_ship_location(game.ship_ids[1])) == is_spared
    assert game.state.striking == [StrikingModifier(BLUE, RED, modifier)]


def test_the_board_takes_the_campaigns_striking_record_and_options():
    game = create_battle(["Condor"], ["Goshawk"], hits="roll", explosion="example", asteroids=True)
    game.state.striking = [StrikingModifier(BLUE, RED, -2)]
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART))
    board = game.get_view(COMBATANT_VIEWER).boards[DART]
    assert (board.get_side(BLUE).striking, board.get_side(RED).striking) == ({RED: -2}, {})
    assert (board.hits, board.explosion, bool(board.asteroids)) == ("roll", "example", True)


def test_conceding_gives_up_the_field_and_the_ships_that_cannot_jump():
    game = create_battle(["Kestrel"], ["Goshawk", "Heron"])
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, Concede(BLUE)))
    game.apply_command(COMBATANT_VIEWER, AcceptResult(DART))
    cruiser, monitor = game.ship_ids[1]
    assert (game.get_ship(cruiser).must_withdraw, game.get_ship(cruiser).damage) == (True, 0)
    assert (game.get_ship_seat(monitor), game.state.contacts[0].held_by) == (RED, RED)


def test_the_board_can_be_left_only_until_battle_is_joined_and_its_dice_stay_the_same():
    game = create_battle(["Condor"], ["Condor"])
    initial_events = game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART))
    game.apply_command(COMBATANT_VIEWER, LeaveBoard(DART))
    assert game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART)) == initial_events
    for _ in range(2):
        game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, HoldAll()))
    game.assert_rejected(COMBATANT_VIEWER, LeaveBoard(DART), "must be finished there")
    game.assert_rejected(COMBATANT_VIEWER, game.build_result_command(DART, {}), "must be finished there")


def test_a_force_caught_withdrawing_cannot_get_away_before_it_is_fired_on():
    games = (create_contact(["Condor"] * 3, ["Goshawk"], seed, pursuit=True) for seed in range(99))
    game = next(game for game in games if game.resolve_declarations(DART, ENGAGE, WITHDRAW).caught_seats)
    for order in (Concede(BLUE), AutoResolve()):
        game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, order))
    assert game.state.boards[DART].shots_fired >= 3


def test_a_side_is_handed_to_the_ai_halfway():
    game = create_battle(["Condor"], ["Condor"])
    for order in (HoldAll(), HoldAll(), Fire(), Fire(), AssignCaptains({BLUE: "hard"})):
        game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, order))
    orders_by_step = {BattleStep.MOVE: HoldAll(), BattleStep.FIRE: Fire(), BattleStep.DAMAGE: NextRound()}
    while (board := game.state.boards[DART]).step is not BattleStep.OVER:
        assert board.step is BattleStep.DAMAGE or board.acting == RED
        game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, orders_by_step[board.step]))
    assert board.shots_fired


def test_a_very_large_auto_resolve_pauses_and_can_be_stopped():
    game = create_battle(["Petrel"] * 120, ["Petrel"] * 120)
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, AutoResolve()))
    board = game.state.boards[DART]
    assert (board.step, board.is_auto_resolving) == (BattleStep.DAMAGE, True)
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, StopAutoResolve()))
    assert (game.state.boards[DART].round) == board.round
    assert (game.state.boards[DART].is_auto_resolving) is False


def test_only_those_who_fight_see_the_board_or_its_log_or_give_it_orders():
    game = create_battle(["Condor"], ["Goshawk"], seat_count=3)
    outsiders = GREEN, PUBLIC, Viewer((RED, GREEN))
    views_before = [game.get_view(viewer) for viewer in outsiders]
    events = game.apply_command(COMBATANT_VIEWER, PlayOnBoard(DART, AutoResolve()))
    assert [game.get_view(viewer) for viewer in outsiders] == views_before
    assert events
    assert game.list_visible_events(COMBATANT_VIEWER, events) == events
    for viewer in outsiders:
        assert game.list_visible_events(viewer, events) == []
        for command in (PlayOnBoard(DART), LeaveBoard(DART), AcceptResult(DART)):
            game.assert_rejected(viewer, command, "no battle waiting")


def estimate_odds(red_designs, blue_designs, seed=1, trial_count=12):
    view = create_contact(red_designs, blue_designs, seed).advance_to(1, "declaration").get_view(RED)
    estimate = estimate_battle_odds(view, DART)
    while estimate.trial_count < trial_count:
        estimate.run_step()
    return estimate.win_probability, estimate.mean_own_losses, estimate.mean_enemy_losses


def test_the_odds_follow_the_balance_of_force():
    assert estimate_odds(["Condor"] * 3, ["Petrel"] * 2)[0] == 1
    win_probability, own_losses, _ = estimate_odds(["Heron"] * 2, ["Condor"] * 2)
    assert win_probability < 0.2
    assert 0 <= own_losses <= 360


def test_the_odds_use_only_the_scan_so_a_weasel_fools_them():
    own_designs = ["Goshawk", "Goshawk"]
    assert (
        estimate_odds(own_designs, ["Lyrebird"])
        == estimate_odds(own_designs, ["Condor"])
        == estimate_odds(own_designs, ["Albatross"])
    )
    assert estimate_odds(own_designs, ["Lyrebird"]) != estimate_odds(own_designs, ["Kestrel"])


def test_the_odds_do_not_depend_on_the_campaign_seed():
    fleets = ["Goshawk", "Osprey"], ["Petrel", "Goshawk"]
    assert estimate_odds(*fleets, seed=1) == estimate_odds(*fleets, seed=2)

    def list_battle_dice(seed):
        events = create_battle(*fleets, seed=seed).apply_command(
            COMBATANT_VIEWER, PlayOnBoard(DART, AutoResolve())
        )
        return [event.dice for event in events]

    assert list_battle_dice(1) != list_battle_dice(2)
