"""Correcting a battle's result: what is put right, what is kept or cancelled, and what is refused."""

from typing import get_args

import msgspec
import pytest

from game.battle.orders import AutoResolve
from game.battle.resolution import AcceptResult, AutoResolveAll, EnterResult, PlayOnBoard
from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, REFEREE
from game.errors import UserError
from game.rulesets.wild_empires.assault import Invade, SetPlan
from game.rulesets.wild_empires.battles import EndBattlesStep, Retreat
from game.rulesets.wild_empires.commands import Batch, FinishStep, Order
from game.rulesets.wild_empires.corrections import CorrectResult
from game.rulesets.wild_empires.economy import BuildShips, Repair
from game.rulesets.wild_empires.edits import Edit, SetPlayer, SetTreasury
from game.rulesets.wild_empires.empire import AssaultPlan
from game.rulesets.wild_empires.journal import PlayerAssignments
from game.rulesets.wild_empires.late_joiners import AddEmpire
from game.rulesets.wild_empires.replay.decoding import JournaledCommand
from game.rulesets.wild_empires.turn import ReopenStep
from tests.command_types import list_leaf_types
from tests.harness import copy_state
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, SHRIKE_KEY, WildEmpiresHarness

STAYED, DISENGAGED, DESTROYED = Fate.STAYED, Fate.DISENGAGED, Fate.DESTROYED


def build_results(sheet, fates, hull_lost=0):
    """Return a result in which the ships of each seat have the fate at its index in `fates`."""
    return {ship.id: ShipResult(fates[ship.seat], hull_lost) for ship in sheet.ships}


def enter_result(game, *fates, hull_lost=0):
    [sheet] = game.get_view(REFEREE).battles
    game.apply_command(REFEREE, EnterResult(sheet.hex_index, build_results(sheet, fates, hull_lost)))


def correct_result(game, *fates, hull_lost=0, battle_index=0):
    battle = game.state.recent_battles[battle_index]
    game.events = []
    game.apply_command(REFEREE, CorrectResult(battle.key, build_results(battle.sheet, fates, hull_lost)))


def start_battle(sector="Gorse", plan=None, **options):
    """Return a game in which a transport of seat 0 meets a warship of seat 1 over a planet of 100 troops."""
    game = WildEmpiresHarness(**options)
    game.set_planet(sector, game.get_owner(sector), 100)
    game.transports = game.add_ships(0, sector, "Stork", troops=300)
    game.warships = game.add_ships(1, sector, "Condor")
    if plan:
        game.apply_command(0, SetPlan(HEX_BY_NAME[sector], plan))
    game.finish_step()
    return game


def get_sector(game, ship_ids, seat=0):
    return game.starmap.get_hex_name(game.get_ship(ship_ids, seat).hex_index)


def assert_refused(game, message, *fates, hull_lost=0):
    state = game.state
    with pytest.raises(UserError, match=message):
        correct_result(game, *fates, hull_lost=hull_lost)
    assert game.state is state


def test_retreats_a_landing_and_the_income_are_put_right_and_each_seat_is_told_only_its_own_changes():
    game = start_battle(plan=AssaultPlan.STORM)
    enter_result(game, STAYED, DISENGAGED)
    game.advance_to("economics")
    treasury = game.get_empire().treasury
    assert game.get_owner("Gorse") == 0
    correct_result(game, DISENGAGED, STAYED)
    assert (game.get_owner("Gorse"), game.get_empire().treasury) == (None, treasury - 50)
    assert (get_sector(game, game.transports), game.get_ship(game.transports).troops) == ("Cedar", 300)
    assert f"No longer true: {game.state.names[0]} takes Gorse" in game.get_log_text(1)
    assert "Your treasury holds" in game.get_log_text(0)
    assert "treasury" not in game.get_log_text(1)
    assert "Income" not in game.get_log_text(1)
    assert not game.get_view(0).recent_battles


def test_a_skipped_assaults_step_is_opened_if_nobody_has_played_since():
    game = start_battle()
    enter_result(game, DISENGAGED, STAYED)
    game.finish_step()
    assert game.status.phase == "phase 2 orders"
    correct_result(game, STAYED, DESTROYED)
    game.apply_command(0, Invade(HEX_BY_NAME["Gorse"], 300))
    assert game.get_owner("Gorse") == 0


def test_a_skipped_assaults_step_is_finished_as_for_an_absent_player_once_play_has_gone_on():
    game = start_battle()
    enter_result(game, DISENGAGED, STAYED)
    game.finish_step()
    game.move_ships(0, game.transports, "Birch")
    correct_result(game, STAYED, DESTROYED)
    assert (game.status.phase, game.get_ship(game.transports).route) == ("phase 2 orders", [])
    assert "decisions in the phase 1 assaults step of turn 1" in game.get_log_text(0)
    assert "You no longer have those ships at Cedar." in game.get_log_text(0)
    assert "Cancelled" not in game.get_log_text(1)


def test_a_victory_is_revoked():
    game = start_battle(plan=AssaultPlan.STORM)
    enter_result(game, STAYED, DISENGAGED)
    game.finish_step()
    game.set_planet("Pine", 0)
    game.advance_to("over")
    correct_result(game, DESTROYED, STAYED)
    assert (game.state.outcome, game.state.step) == (None, "economics")


def test_a_build_is_cut_to_the_treasury_and_later_orders_follow_the_ships_that_were_built():
    game = start_battle(plan=AssaultPlan.STORM)
    enter_result(game, STAYED, DISENGAGED)
    price = game.get_empire().designs[SHRIKE_KEY].cost
    game.apply_command(REFEREE, SetTreasury(0, 6 * price - 250))
    game.advance_to("economics")
    game.apply_command(0, Batch((BuildShips(SHRIKE_KEY, 6), FinishStep())))
    game.finish_step()
    game.move_ships(0, tuple(ship.id for ship in game.get_empire().ships[-6:]), "Birch")
    correct_result(game, DESTROYED, STAYED)
    built_ships = game.get_empire().ships[1:]
    assert len(built_ships) == (6 * price - 50) // price
    assert all(ship.route == [HEX_BY_NAME["Birch"]] for ship in built_ships)


def test_a_repair_is_cut_to_the_damage():
    game = start_battle()
    enter_result(game, DISENGAGED, DESTROYED, hull_lost=3)
    game.advance_to("orders")
    game.move_ships(0, game.transports, "Cedar")
    game.advance_to("economics")
    game.apply_command(0, Repair(game.transports[0], 3))
    correct_result(game, DISENGAGED, DESTROYED, hull_lost=1)
    ship = game.get_ship(game.transports)
    assert (ship.damage, ship.repaired) == (0, 1)


def test_a_last_stand_is_corrected_apart_from_its_first_battle_and_undone_with_it():
    game = start_battle("Sloe")
    enter_result(game, DISENGAGED, STAYED)
    game.apply_command(PUBLIC, Retreat(HEX_BY_NAME["Sloe"], 0, "fight on"))
    enter_result(game, DESTROYED, STAYED)
    correct_result(game, STAYED, DESTROYED, battle_index=1)
    assert [len(empire.ships) for empire in game.state.empires] == [2, 1]
    correct_result(game, DESTROYED, STAYED)
    assert [len(empire.ships) for empire in game.state.empires] == [1, 2]
    assert "The battle of Sloe no longer takes place." in game.get_log_text(0)


def test_ships_trapped_in_a_step_that_has_ended_are_scuttled():
    game = start_battle("Sloe")
    enter_result(game, DESTROYED, STAYED)
    game.advance_to("economics")
    correct_result(game, DISENGAGED, STAYED)
    assert len(game.get_empire().ships) == 1
    assert "The correction traps your ships at Sloe" in game.get_log_text(0)


def test_a_new_battle_is_pending_in_the_current_step_and_refused_in_one_that_has_ended():
    game = start_battle()
    enter_result(game, DESTROYED, STAYED)
    game.finish_step()
    game.add_ships(1, "Cedar", "Shrike")
    game.advance_to("orders")
    game.finish_step()
    state = game.state
    correct_result(game, DISENGAGED, STAYED)
    assert list(game.get_view().unresolved_battles) == [HEX_BY_NAME["Cedar"]]
    game.state = state
    game.advance_to("economics")
    assert_refused(game, "battle at Cedar in phase 2 of turn 1, which nobody fought", DISENGAGED, STAYED)


def test_a_board_is_kept_unless_its_ships_change():
    game = start_battle()
    enter_result(game, DISENGAGED, STAYED)
    game.finish_step()
    game.add_ships(0, "Gorse", "Condor")
    game.finish_step()
    game.apply_command(REFEREE, PlayOnBoard(HEX_BY_NAME["Gorse"], AutoResolve()))
    assert_refused(game, "Finish that battle on the board first", DISENGAGED, STAYED, hull_lost=1)
    correct_result(game, DESTROYED, STAYED)
    game.apply_command(REFEREE, AcceptResult(HEX_BY_NAME["Gorse"]))


def test_a_late_joiner_is_kept_unless_its_home_is_taken():
    game = start_battle(plan=AssaultPlan.STORM)
    enter_result(game, DESTROYED, DESTROYED)
    game.finish_step()
    game.apply_command(REFEREE, AddEmpire("Latecomers", HEX_BY_NAME["Gorse"], 500))
    assert_refused(game, "Latecomers could not have joined", STAYED, DESTROYED)
    correct_result(game, DISENGAGED, DISENGAGED)
    assert game.get_owner("Gorse") == 2


def test_a_change_of_player_at_a_rewind_is_replayed():
    game = start_battle()
    enter_result(game, DISENGAGED, STAYED)
    earlier_state = copy_state(game.state)
    game.apply_command(REFEREE, SetPlayer(1, "easy"))
    game.rules.copy_seat_assignments(earlier_state, game.state)
    game.state = earlier_state
    correct_result(game, DESTROYED, STAYED)
    assert game.state.computers == {1: "easy"}


@pytest.mark.parametrize("fault", ["no checkpoint", "unknown command", "unjournaled change"])
def test_a_journal_that_does_not_reproduce_the_state_is_refused(fault):
    game = start_battle()
    enter_result(game, DISENGAGED, STAYED)
    game.finish_step()
    if fault == "no checkpoint":
        game.state.checkpoints = []
    elif fault == "unknown command":
        game.state.checkpoints[0].entries[-1].commands[0] = msgspec.Raw(b'{"type":"Unknown"}')
    else:
        game.state.troops[HEX_BY_NAME["Pine"]] -= 1
    assert_refused(game, "cannot replay the campaign", DESTROYED, STAYED)


def test_an_unchanged_result_is_refused_and_a_battle_is_kept_until_the_next_turn_ends():
    game = start_battle()
    enter_result(game, DESTROYED, STAYED)
    assert_refused(game, "nothing to correct", DESTROYED, STAYED)
    while game.state.turn < 3:
        assert len(game.state.recent_battles) == len(game.state.checkpoints) == 1
        game.finish_step()
    assert (game.state.recent_battles, game.state.checkpoints) == ([], [])


def test_a_campaign_between_computers_keeps_no_journal():
    game = start_battle()
    game.apply_command(REFEREE, SetPlayer(0, "easy"), SetPlayer(1, "easy"), AutoResolveAll())
    assert (game.state.recent_battles, game.state.checkpoints) == ([], [])


def test_a_battle_fought_after_every_seat_passed_to_the_computer_is_replayed():
    game = start_battle()
    enter_result(game, DESTROYED, STAYED)
    game.advance_to("economics")
    game.apply_command(REFEREE, SetPlayer(0, "easy"), SetPlayer(1, "easy"))
    game.add_ships(0, "Gorse", "Shrike")
    game.advance_to("battles")
    enter_result(game, DESTROYED, STAYED)
    correct_result(game, DESTROYED, STAYED, hull_lost=1)
    assert game.get_ship(game.warships, 1).damage == 1


def test_the_journal_can_decode_every_order_and_edit():
    edits = [edit_type for edit_type in list_leaf_types(Edit) if edit_type.is_journaled]
    others = EndBattlesStep, EnterResult, PlayerAssignments, ReopenStep, Retreat
    assert set(get_args(JournaledCommand)) == {*list_leaf_types(Order), *edits, *others}
