"""Correcting a result: the recomputed state, the replay of later orders, and the audiences of the events."""

import typing

import msgspec
import pytest

from game.battle.orders import AutoResolve
from game.battle.resolution import AcceptResult, EnterResult, PlayOnBoard
from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.derek.commands import Order
from game.rulesets.derek.corrections import CorrectResult
from game.rulesets.derek.economy import PayUpkeep
from game.rulesets.derek.edits import Edit, SetOwner, SetTreasury
from game.rulesets.derek.empire import Build
from game.rulesets.derek.fleets import Regroup
from game.rulesets.derek.match_edits import AddEmpire, SetPlayer
from game.rulesets.derek.movement import Move
from game.rulesets.derek.order_execution import Batch, Finish
from game.rulesets.derek.replay.decoding import JournaledCommand
from game.rulesets.derek.resupply import Repair
from game.rulesets.derek.ships import Mothball, RenameShip
from game.rulesets.derek.state import Phase, StrikingModifier
from game.rulesets.derek.turn import EndTurn, EnterDice, Reopen
from game.rulesets.derek.yards import CancelBuild, OrderBuild
from tests.command_types import list_leaf_types
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EDEN,
    ENGAGE,
    FIFE,
    GLEN,
    GREEN,
    JURA,
    KENT,
    MULL,
    RED,
    PositionHarness,
    create_design,
)

DESTROYED = ShipResult(Fate.DESTROYED, 12)
UNDAMAGED = ShipResult()
COMBATANT_VIEWER = Viewer((RED, BLUE))


def create_raid(**options):
    """Return a game in which Red raids Dart, where Blue has a guard, a mothballed ship and a build.

    Every turn has an economic phase.
    """
    game = PositionHarness(3, economic_interval=1, **options)
    game.set_owner(BLUE, DART, system_yield=60)
    game.raider = game.add_fleet(RED, DART, create_design(cost=100))
    game.guard, game.reserve = game.add_fleet(BLUE, DART, create_design(cost=200), "Wren")
    game.scouts = game.add_fleet(RED, BREE, "Wren", "Wren")
    # Green's fleet keeps a movement phase open after Red has finished.
    game.add_fleet(GREEN, MULL, "Wren")
    game.apply_command(BLUE, Mothball((game.reserve,)))
    game.get_empire(BLUE).builds.append(
        Build(game.get_empire(BLUE).allocate_id(), game.resolve_design_key(BLUE, "Roc"), DART, 0, 9)
    )
    return game


def correct_result(game, results, turn=1, hex_index=DART):
    """Correct a battle so that every ship not in `results` is undamaged. Return the new events."""
    battle = next(
        battle for battle in game.state.recent_battles if (battle.turn, battle.hex_index) == (turn, hex_index)
    )
    return game.apply_command(
        REFEREE, CorrectResult(turn, hex_index, dict.fromkeys(battle.results, UNDAMAGED) | results)
    )


def get_event_text(game, viewer, events):
    return "\n".join(event.text for event in game.list_visible_events(viewer, events))


@pytest.mark.parametrize("captured_yards", ["lost", "seized"])
def test_the_owner_income_upkeep_mothballs_and_builds_are_corrected(captured_yards):
    game = create_raid(captured_yards=captured_yards)
    expected = game.copy()
    game.resolve_battle(DART, {game.guard: DESTROYED})
    game.advance_to(2)
    assert (game.state.owners[DART]) == RED
    assert (game.get_ship_seat(game.reserve)) == RED
    assert (game.get_empire(BLUE).builds) == []
    correct_result(game, {game.raider: DESTROYED})
    assert (game.state.owners[DART], game.get_ship_seat(game.reserve)) == (BLUE, BLUE)
    assert [len(game.get_empire(seat).builds) for seat in (RED, BLUE)] == [0, 1]
    assert [(entry.account, entry.amount) for entry in game.get_empire(BLUE).ledger] == [
        ("Income", 100),
        ("Income", 60),
        ("Upkeep", -30),
    ]
    assert game.get_empire(BLUE).treasury == 2100 + 60 + 160 - 30
    expected.resolve_battle(DART, {game.raider: DESTROYED})
    assert game.state == expected.advance_to(2).state


def test_each_viewer_is_told_their_own_changes_and_no_secret():
    game = create_raid()
    game.resolve_battle(DART, {game.guard: ShipResult(Fate.STRUCK, captor=RED)})
    game.advance_to(2, "economic").apply_command(RED, PayUpkeep())
    game.apply_command(RED, OrderBuild(game.resolve_design_key(RED, "Wren"), DART))
    events = correct_result(game, {game.raider: DESTROYED})
    assert get_event_text(game, GREEN, events) == get_event_text(game, PUBLIC, events)
    assert get_event_text(game, PUBLIC, events).splitlines() == [
        "The referee corrects the battle of Dart. Blue holds the field.",
        "No longer true: Red takes Dart from Blue.",
    ]
    red_text, blue_text = get_event_text(game, RED, events), get_event_text(game, BLUE, events)
    assert "Cancelled by the correction: Ordered Wren at Dart" in red_text
    assert "Ordered" not in blue_text
    assert "No longer true: You lose 1 unfinished hull" in blue_text
    assert "unfinished" not in red_text
    assert "Your treasury holds 2,320, not 2,260" in blue_text
    assert "2,320" not in red_text
    assert all(event.news for event in events)
    assert game.list_visible_events(REFEREE, events) == events


def test_a_correction_shows_nothing_of_the_orders_in_the_current_phase():
    def get_blue_outcome(*red_orders):
        game = create_raid()
        game.resolve_battle(DART, {game.guard: DESTROYED})
        game.advance_to(2)
        for create_order in red_orders:
            game.apply_command(RED, create_order(game))
        game.apply_command(RED, Finish())
        events = correct_result(game, {game.raider: DESTROYED})
        return game.get_view(BLUE), game.list_visible_events(BLUE, events), game.status

    assert get_blue_outcome() == get_blue_outcome(
        lambda game: Move(game.get_fleet_id(game.raider), (EDEN,)), lambda game: Mothball(game.scouts)
    )


def test_supply_through_the_system_is_corrected():
    game = create_raid(supply_source="home")
    game.set_owner(RED, BREE)
    stranded = game.add_fleet(BLUE, COLE, "Wren")
    game.resolve_battle(DART, {game.guard: DESTROYED})
    assert COLE not in game.advance_to(2, "economic").get_empire(BLUE).supply
    events = correct_result(game, {game.raider: DESTROYED})
    assert game.get_empire(BLUE).supply[COLE] == [COLE, DART, EDEN, FIFE, GLEN]
    fleet_name = game.find_ship_location(stranded).fleet.name
    assert f"Now in supply: {fleet_name}" in get_event_text(game, BLUE, events)


@pytest.mark.parametrize("seat_count", [2, 3])
def test_an_eliminated_empire_returns_and_a_false_victory_is_withdrawn(seat_count):
    game = PositionHarness(seat_count)
    raider = game.add_fleet(RED, GLEN, create_design())
    guard = game.add_fleet(BLUE, GLEN, create_design())
    expected = game.copy()
    game.resolve_battle(GLEN, {guard: DESTROYED})
    game.apply_command(PUBLIC, EndTurn())
    assert (game.state.eliminated_seats, game.status.is_over) == ([BLUE], seat_count == 2)
    correct_result(game, {raider: DESTROYED}, hex_index=GLEN)
    expected.resolve_battle(GLEN, {raider: DESTROYED})
    expected.apply_command(PUBLIC, EndTurn())
    assert game.state == expected.state
    assert game.status.pending_seats == ((BLUE,),)


def test_a_correction_can_end_the_campaign():
    game = PositionHarness()
    raider = game.add_fleet(RED, GLEN, create_design())
    guard = game.add_fleet(BLUE, GLEN, create_design())
    game.resolve_battle(GLEN, {raider: DESTROYED})
    game.advance_to(2).move_fleet(guard, FIFE)
    correct_result(game, {guard: DESTROYED}, hex_index=GLEN)
    assert (game.status.stage, game.status.winners) == ((1, "over"), (RED,))


def test_later_orders_keep_their_meaning_when_a_prize_fleet_shifts_the_ids():
    def play_raid(guard_result):
        game = create_raid()
        game.resolve_battle(DART, {game.guard: guard_result})
        game.advance_to(2, "economic").apply_command(RED, PayUpkeep())
        for name in ("Wren", "Petrel"):
            game.apply_command(RED, OrderBuild(game.resolve_design_key(RED, name), AVON))
        game.apply_command(RED, CancelBuild(game.get_empire(RED).builds[0].id))
        game.advance_to(2).apply_command(RED, Regroup(game.scouts[:1]))
        game.move_fleet(game.scouts[0], AVON)
        return game

    game = play_raid(ShipResult(Fate.STRUCK, captor=RED))
    text = get_event_text(game, RED, correct_result(game, {game.guard: DESTROYED}))
    assert "Fourth Fleet is now Third Fleet." in text
    assert "Ordered" not in text
    assert game.state == play_raid(DESTROYED).state
    assert game.state.striking == []
    correct_result(game, {game.guard: ShipResult(Fate.STRUCK, captor=RED)})
    assert game.state.striking == [StrikingModifier(BLUE, RED, 1)]
    assert [game.find_ship_location(scout).fleet.route for scout in game.scouts] == [[AVON], []]


def test_the_valid_orders_of_a_batch_are_kept_and_a_lost_ships_move_moves_no_other():
    game = create_raid()
    escort = game.add_fleet(RED, DART, "Wren")
    game.apply_command(RED, Regroup((escort,), game.get_fleet_id(game.raider)))
    game.resolve_battle(DART, {game.guard: DESTROYED})
    lost_move = Move(game.advance_to(2).get_fleet_id(game.raider), (EDEN,), frozenset({game.raider}))
    game.apply_command(RED, Batch((lost_move, Move(game.get_fleet_id(game.scouts[0]), (COLE,)), Finish())))
    events = correct_result(game, {game.guard: DESTROYED, game.raider: DESTROYED})
    assert [game.find_ship_location(ship).fleet.route for ship in (escort, game.scouts[0])] == [[], [COLE]]
    assert "You no longer have those ships." in get_event_text(game, RED, events)


def test_a_repair_is_limited_to_the_corrected_damage():
    game = create_raid()
    game.resolve_battle(DART, {game.raider: DESTROYED, game.guard: ShipResult(hull_lost=8)})
    game.advance_to(2).apply_command(BLUE, Repair(game.get_fleet_id(game.guard), {game.guard: 6}))
    correct_result(game, {game.raider: DESTROYED, game.guard: ShipResult(hull_lost=4)})
    assert (game.get_ship(game.guard).damage, game.get_empire(BLUE).ledger[-1].amount) == (0, -6)


def test_purchases_paid_from_lost_income_are_canceled_without_debt():
    game = create_raid()
    game.set_owner(RED, AVON, system_yield=0)
    game.set_owner(RED, BREE, system_yield=0)
    game.advance_to(1).apply_command(REFEREE, SetTreasury(RED, 0))
    game.resolve_battle(DART, {game.guard: DESTROYED})
    game.advance_to(2, "economic").apply_command(RED, PayUpkeep())
    game.apply_command(RED, OrderBuild(game.resolve_design_key(RED, "Wren"), AVON))
    events = correct_result(game, {game.guard: ShipResult(Fate.DISENGAGED)})
    assert (game.get_empire(RED).treasury) == 0
    assert (game.get_empire(RED).builds) == []
    assert (game.get_empire(RED).fleets) == []
    assert "Corrected: Unpaid and mothballed" in get_event_text(game, RED, events)


def create_second_battle():
    """Return a game in which Red destroyed the guard on turn 1, and engages a cruiser at Eden on turn 2."""
    game = create_raid()
    game.cruiser = game.add_fleet(BLUE, EDEN, create_design())
    game.resolve_battle(DART, {game.guard: DESTROYED, game.raider: ShipResult(hull_lost=4)})
    game.advance_to(2).move_fleet(game.raider, EDEN)
    game.resolve_declarations(EDEN, ENGAGE)
    return game


@pytest.mark.parametrize(("first_loss", "expected_damage"), [(0, 5), (10, None)])
def test_a_later_battles_result_is_applied_to_the_corrected_ships(first_loss, expected_damage):
    game = create_second_battle()
    game.resolve_battle(EDEN, {game.raider: ShipResult(hull_lost=6), game.cruiser: ShipResult(hull_lost=1)})
    correct_result(game, {game.guard: DESTROYED, game.raider: ShipResult(hull_lost=first_loss)})
    raider = game.find_ship_location(game.raider)
    assert (raider and raider.ship.damage, game.get_ship(game.cruiser).damage) == (expected_damage, 1)
    has_warning = "changes the ships at the battle of Eden" in game.get_log_text(BLUE)
    assert has_warning == (expected_damage is None)


def test_a_battle_that_no_longer_takes_place_is_undone():
    game = create_second_battle()
    game.resolve_battle(EDEN, {game.cruiser: DESTROYED})
    correct_result(game, {game.raider: DESTROYED})
    assert game.get_ship_seat(game.cruiser) == BLUE
    assert game.status.stage == (3, "economic")
    assert "The battle of Eden no longer takes place." in game.get_log_text(RED)


def test_a_board_is_kept_unless_its_ships_change_and_a_joined_one_must_be_finished():
    game = create_second_battle()
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(EDEN))
    unjoined_game = game.copy()
    damage_results = {game.raider: ShipResult(hull_lost=4)}
    correct_result(unjoined_game, {game.guard: DESTROYED})
    assert not unjoined_game.state.boards
    assert "The board at Eden is cleared." in unjoined_game.get_log_text(BLUE)
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(EDEN, AutoResolve()))
    boards = game.copy().state.boards
    correct_result(game, damage_results)
    assert game.state.boards == boards
    correction = CorrectResult(1, DART, {game.raider: UNDAMAGED, game.guard: UNDAMAGED})
    game.assert_rejected(REFEREE, correction, "Finish that battle on the board first")
    game.apply_command(COMBATANT_VIEWER, AcceptResult(EDEN))
    game.apply_command(REFEREE, correction)


@pytest.mark.parametrize("phase", ["declaration", "resolution"])
def test_a_new_contact_is_declared_if_the_phase_is_open_and_stood_off_if_not(phase):
    game = create_raid()
    for seat in (RED, GREEN):
        game.add_fleet(seat, JURA, "Wren")
    game.resolve_battle(DART, {game.guard: DESTROYED})
    game.advance_to(2, "declaration").finish_phase(RED)
    game.advance_to(2, phase)
    correct_result(game, {})
    [contact] = [contact for contact in game.state.contacts if contact.hex_index == DART]
    assert game.status.stage == (2, phase)
    if phase == "declaration":
        assert game.state.pending_seats == [RED, BLUE, GREEN]
    else:
        assert set(contact.declarations.values()) == {"stand off"}
        assert "which has ended" in game.get_log_text(BLUE)


def test_real_dice_are_not_asked_for_again():
    game = create_raid(real_dice=True)
    for seat in (RED, GREEN):
        game.add_fleet(seat, JURA, "Wren")
    scout = game.add_fleet(GREEN, MULL, "Wren")
    game.resolve_battle(DART, {game.guard: DESTROYED})
    game.advance_to(2).move_fleet(scout, KENT)
    while game.state.pending_seats:
        game.finish_phase(game.state.pending_seats[0])
    game.apply_command(PUBLIC, EnterDice((7,)))
    correct_result(game, {game.raider: DESTROYED})
    assert (game.status.stage, game.state.yields[KENT]) == ((2, "declaration"), 140)


def test_reopened_orders_later_edits_and_changes_of_player_are_kept():
    game = create_raid()
    game.resolve_battle(DART, {game.guard: DESTROYED})
    game.advance_to(2, "economic").finish_phase(GREEN)
    for edit in (SetOwner(DART, BLUE), SetTreasury(GREEN, 5), SetPlayer(BLUE, "easy")):
        game.apply_command(REFEREE, edit)
    game.apply_command(GREEN, Reopen())
    game.finish_phase(RED)
    game.apply_command(RED, Reopen())
    game.apply_command(RED, RenameShip(game.scouts[0], "Tern"))
    events = correct_result(game, {game.raider: DESTROYED})
    assert (game.state.pending_seats, game.state.computers) == ([RED, BLUE, GREEN], {BLUE: "easy"})
    assert (game.get_empire(GREEN).treasury, game.get_ship(game.scouts[0]).name) == (5, "Tern")
    assert [event.audience for event in events if "no longer applies" in event.text] == [()]


def test_a_correction_that_would_remove_a_late_joiner_is_rejected():
    game = PositionHarness(3)
    ships = [game.add_fleet(seat, DART, create_design()) for seat in (RED, BLUE)]
    game.add_fleet(GREEN, MULL, "Wren")
    game.resolve_battle(DART, dict.fromkeys(ships, DESTROYED))
    game.advance_to(2).apply_command(REFEREE, AddEmpire("Gold", DART, 500))
    game.assert_rejected(
        REFEREE, CorrectResult(1, DART, {ships[0]: UNDAMAGED, ships[1]: DESTROYED}), "Gold could not"
    )


def test_a_result_saved_without_a_checkpoint_is_corrected_in_full_if_its_turn_had_not_ended():
    game = create_raid()
    game.resolve_battle(DART, {game.guard: DESTROYED})
    game.state.checkpoints = []
    correct_result(game.advance_to(2), {game.raider: DESTROYED})
    assert game.state.owners[DART] == BLUE
    assert game.get_ship_seat(game.guard) == BLUE
    assert game.get_ship_seat(game.reserve) == BLUE
    assert game.get_empire(BLUE).treasury == 2290
    assert "another version" not in game.get_log_text(REFEREE)


@pytest.mark.parametrize("fault", ["missing", "undecodable", "truncated", "other empire", "other yield"])
def test_without_a_usable_checkpoint_the_ships_are_corrected_and_the_referee_is_warned(fault):
    game = create_raid()
    game.resolve_battle(DART, {game.guard: ShipResult(Fate.STRUCK, captor=RED)})
    checkpoints = game.advance_to(2).state.checkpoints
    if fault == "missing":
        checkpoints.clear()
    elif fault == "undecodable":
        checkpoints[0].entries[-1].commands[0] = msgspec.Raw(b'{"type":"Unknown"}')
    elif fault == "truncated":
        checkpoints[0].shared = checkpoints[0].shared[:-12]
    elif fault == "other empire":
        game.get_empire(GREEN).private_seed += 1
        game.apply_command(GREEN, Finish())
    else:
        game.state.yields[KENT] = 7
    treasuries = [empire.treasury for empire in game.state.empires]
    events = correct_result(game, {game.raider: DESTROYED})
    assert (game.get_ship_seat(game.guard)) == BLUE
    assert (game.find_ship_location(game.raider)) is None
    assert (game.state.striking) == []
    assert [empire.treasury for empire in game.state.empires] == treasuries
    assert "another version" in game.get_log_text(REFEREE)
    assert len(game.list_visible_events(GREEN, events)) == 1


def test_checkpoints_are_kept_only_while_a_battle_can_be_corrected():
    game = create_second_battle()
    game.resolve_battle(EDEN, {game.cruiser: DESTROYED})
    assert [checkpoint.turn for checkpoint in game.state.checkpoints] == [1, 2]
    assert [checkpoint.turn for checkpoint in game.advance_to(3).state.checkpoints] == [2]
    assert not game.advance_to(4, "economic").state.checkpoints


def test_a_checkpoint_adds_little_to_the_state():
    game = create_raid()
    for seat in (RED, BLUE, GREEN):
        game.add_fleet(seat, game.state.homes[seat], *["Wren"] * 100)
    game.resolve_battle(DART, {game.guard: DESTROYED})
    state = game.advance_to(2).state
    assert len(msgspec.json.encode(state.checkpoints)) < len(msgspec.json.encode(state)) / 5


def test_the_journal_can_decode_every_command_that_may_follow_a_battle():
    orders = [subclass for subclass in list_leaf_types(Order) if subclass.allowed_phases != (Phase.SET_UP,)]
    edits = [subclass for subclass in list_leaf_types(Edit) if subclass.is_journaled]
    expected = {*orders, *edits}
    assert set(typing.get_args(JournaledCommand)) == expected | {EndTurn, EnterDice, Reopen, EnterResult}
