"""Income, upkeep, mothballs and the forecast."""

import pytest

from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.economy import PayArrears, PayUpkeep, Reactivate, suggest_unpaid_ships
from game.rulesets.derek.forecast import find_first_shortfall, forecast_treasury
from game.rulesets.derek.movement import Move
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.resupply import Rearm, Repair
from game.rulesets.derek.setup import SetStartingShips
from game.rulesets.derek.ships import Mothball, Scuttle
from game.rulesets.derek.yards import OrderBuild
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    ENGAGE,
    GLEN,
    LONE,
    RED,
    STAND_OFF,
    PositionHarness,
    create_design,
)


def create_upkeep_order(*ships):
    """Return a `PayUpkeep` that leaves `ships` unpaid."""
    return PayUpkeep(frozenset(ships))


def test_income_is_the_sum_of_owned_yields_and_a_contested_system_still_pays():
    game = PositionHarness(budget=0)
    game.set_owner(RED, BREE, system_yield=60)
    game.set_owner(RED, COLE, system_yield=180)
    game.add_fleet(BLUE, COLE, "Wren")
    assert game.advance_to(1, "economic").get_empire(RED).treasury == 340


def test_starting_ships_pay_nothing_on_turn_1_and_300_on_turn_5():
    game = PositionHarness()
    game.set_owner(RED, BREE, system_yield=100)
    game.apply_command(RED, SetStartingShips(game.resolve_design_key(RED, create_design(cost=500)), 4))
    assert game.advance_to(4).get_empire(RED).treasury == 200
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 300
    game.assert_rejected(RED, PayUpkeep(), "already settled")


@pytest.mark.parametrize("damage", [0, 6])
def test_upkeep_on_81_and_167_is_38_whatever_the_damage(damage):
    game = PositionHarness()
    game.add_fleet(RED, AVON, "Kestrel", "Petrel", damage=damage)
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 38


def test_upkeep_is_rounded_up_once_over_all_fleets():
    game = PositionHarness()
    for hex_index in (AVON, BREE, COLE):
        game.add_fleet(RED, hex_index, "Kestrel")
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 37  # 36.45, not 3 times 13


def test_upkeep_comes_before_anything_else_is_bought():
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, "Kestrel")
    game.advance_to(5, "economic")
    for order in (Finish(), OrderBuild(1, AVON), Reactivate((ship,))):
        game.assert_rejected(RED, order, "upkeep first")


def test_there_is_no_debt_and_the_player_picks_what_is_mothballed():
    game = PositionHarness(budget=0)
    expensive_ship, cheap_ship = game.add_fleet(RED, BREE, create_design(cost=1300), create_design(cost=100))
    game.advance_to(5, "economic").assert_rejected(RED, PayUpkeep(), "210.*200")
    assert suggest_unpaid_ships(game.get_view(RED)) == {expensive_ship}
    game.assert_rejected(RED, create_upkeep_order(expensive_ship, 7), "owes no upkeep")
    assert game.apply_and_get_cost(RED, create_upkeep_order(cheap_ship)) == 195
    assert game.find_ship_location(cheap_ship)[1:] == (BREE, None)
    assert game.get_fleet_id(expensive_ship)


def test_a_fleet_out_of_supply_pays_only_from_its_own_cargo():
    game = PositionHarness(claim_needs="armed")
    freighter = game.add_fleet(RED, LONE, "Pelican", cargo=30)
    scout = game.add_fleet(RED, LONE, "Wren")
    game.advance_to(5, "economic").assert_rejected(RED, PayUpkeep(), "costs 5.*out of supply and carries 0")
    assert game.apply_and_get_cost(RED, create_upkeep_order(scout)) == 0
    assert game.get_ship(freighter).cargo == 30 - 11
    assert not game.get_fleet_id(scout)


def test_a_fleet_in_supply_pays_from_the_treasury_and_keeps_its_cargo():
    game = PositionHarness()
    freighter = game.add_fleet(RED, AVON, "Pelican", cargo=30)
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 11
    assert game.get_ship(freighter).cargo == 30


@pytest.fixture
def game_with_arrears():
    """Return a game and a damaged Osprey, short of salvos, that was left unpaid on turn 5 (15% of 250)."""
    game = PositionHarness(unpaid_ships="degrade")
    ship = game.add_fleet(RED, AVON, "Osprey", damage=2, spent={"salvos": 1})
    game.add_fleet(BLUE, BREE, "Wren")
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, create_upkeep_order(ship)) == 0
    return game, ship


def test_a_degraded_ship_cannot_repair_or_rearm_until_its_arrears_are_paid(game_with_arrears):
    game, ship = game_with_arrears
    fleet_id = game.advance_to(5).get_fleet_id(ship)
    repair = Repair(fleet_id, {ship: 2})
    rearm = Rearm(fleet_id, {ship: {"salvos": 1}})
    game.assert_rejected(RED, repair, "arrears of 38")
    game.assert_rejected(RED, rearm, "arrears of 38")
    orders = PayArrears(fleet_id, (ship,)), repair, rearm
    assert [game.apply_and_get_cost(RED, order) for order in orders] == [38, 4, 6]
    game.assert_rejected(RED, PayArrears(fleet_id, (ship,)), "None of these")


def test_a_degraded_ship_moves_but_cannot_engage(game_with_arrears):
    game, ship = game_with_arrears
    game.advance_to(5).move_fleet(ship, BREE)
    game.advance_to(5, "declaration").assert_rejected(RED, Declare(BREE, ENGAGE), "arrears")
    assert game.resolve_declarations(BREE, STAND_OFF, ENGAGE).combatant_seats == (RED, BLUE)


@pytest.mark.parametrize(("blue_declaration", "battleship_fights"), [(STAND_OFF, False), (ENGAGE, True)])
def test_a_paid_scout_cannot_lead_an_unpaid_fleet_to_the_attack(blue_declaration, battleship_fights):
    game = PositionHarness(unpaid_ships="degrade")
    scout = game.add_fleet(RED, DART, "Wren")
    battleship = game.add_fleet(RED, DART, "Condor", arrears=66)
    enemy = game.add_fleet(BLUE, DART, "Petrel")
    game.resolve_declarations(DART, ENGAGE, blue_declaration)
    expected = [scout, battleship, enemy] if battleship_fights else [scout, enemy]
    assert [ship.id for ship in game.get_battle_sheet(DART).ships] == expected


def test_arrears_are_added_to_the_next_bill(game_with_arrears):
    game, ship = game_with_arrears
    assert game.advance_to(9, "economic").apply_and_get_cost(RED, PayUpkeep()) == 76
    assert not game.get_ship(ship).arrears


def test_a_second_unpaid_phase_mothballs_and_the_arrears_stay(game_with_arrears):
    game, ship = game_with_arrears
    game.advance_to(9, "economic").apply_command(RED, create_upkeep_order(ship))
    assert not game.get_fleet_id(ship)
    assert game.apply_and_get_cost(RED, Reactivate((ship,))) == 76


def test_mothballing_does_not_wipe_out_arrears(game_with_arrears):
    game, ship = game_with_arrears
    game.apply_command(RED, Mothball((ship,)))
    assert game.apply_and_get_cost(RED, Reactivate((ship,))) == 38


def test_mothballs_are_free_until_the_15_per_cent_paid_on_coming_out():
    game = PositionHarness()
    ship, _ = game.add_fleet(RED, BREE, "Petrel", "Wren")
    assert game.advance_to(2).apply_and_get_cost(RED, Mothball((ship,))) == 0
    game.assert_rejected(RED, Mothball((ship,)), "already")
    game.assert_rejected(RED, Reactivate((ship,)), "only in an economic phase")
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 5
    game.advance_to(9, "economic").apply_command(RED, PayUpkeep())
    assert game.apply_and_get_cost(RED, Reactivate((ship,))) == 26
    assert game.get_ship_hex(ship) == BREE
    assert game.get_fleet_id(ship)
    game.assert_rejected(RED, Reactivate((ship,)), "not mothballed")
    game.apply_command(RED, Mothball((ship,)))
    assert game.apply_and_get_cost(RED, Reactivate((ship,))) == 0
    assert game.advance_to(13, "economic").apply_and_get_cost(RED, PayUpkeep()) == 30


@pytest.mark.parametrize("pay_first", [True, False])
def test_mothballing_and_reactivating_charges_upkeep_exactly_once(pay_first):
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, "Petrel")
    game.advance_to(5, "economic")
    orders = [PayUpkeep(), Mothball((ship,))]
    if not pay_first:
        orders.reverse()
    assert sum(game.apply_and_get_cost(RED, order) for order in (*orders, Reactivate((ship,)))) == 26


def test_reactivation_needs_supply_and_the_points():
    game = PositionHarness(budget=0)
    distant_ship = game.add_fleet(RED, LONE, "Wren")
    expensive_ship = game.add_fleet(RED, AVON, create_design(cost=1400))
    game.advance_to(1).apply_command(RED, Mothball((distant_ship, expensive_ship)))
    game.advance_to(5, "economic").assert_rejected(RED, Reactivate((distant_ship,)), "Lone is out of supply")
    game.assert_rejected(RED, Reactivate((expensive_ship,)), "210.*200")


def test_a_mothballed_ship_does_not_move_claim_or_make_contact():
    game = PositionHarness()
    ship, other_ship = game.add_fleet(RED, BREE, "Wren", "Wren")
    glen_ship = game.add_fleet(RED, GLEN, "Wren")
    game.add_fleet(BLUE, GLEN, "Wren")
    game.advance_to(1).apply_command(RED, Mothball((ship, glen_ship)))
    game.assert_rejected(RED, Move(game.get_fleet_id(other_ship), (COLE,), frozenset({ship})), "not in")
    game.move_fleet(other_ship, COLE)
    game.advance_to(2)
    assert game.get_ship_hex(ship) == BREE
    assert BREE not in game.state.owners
    assert "Contact" not in game.get_log_text(BLUE)


def test_scuttling_costs_nothing_and_refunds_nothing():
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, "Pelican", cargo=100)
    assert game.advance_to(1).apply_and_get_cost(RED, Scuttle((ship,))) == 0
    assert not game.find_ship_location(ship)
    assert not game.get_empire(RED).fleets


def test_the_forecast_matches_the_later_treasury():
    game = PositionHarness()
    game.add_fleet(RED, AVON, "Petrel")
    game.advance_to(1, "economic")
    kestrel_key = game.resolve_design_key(RED, "Kestrel")
    preview = forecast_treasury(game.get_view(RED), game.get_empire(RED).designs[kestrel_key])
    game.apply_command(RED, OrderBuild(kestrel_key, AVON))
    forecasts = forecast_treasury(game.get_view(RED))
    assert forecasts == preview
    assert not find_first_shortfall(forecasts)
    assert [(forecast.turn, forecast.upkeep) for forecast in forecasts] == [(5, 26), (9, 38), (13, 38)]
    for forecast in forecasts:
        view = game.advance_to(forecast.turn, "economic").get_view(RED)
        assert forecast_treasury(view)[0].balance == forecast.balance
        assert game.advance_to(forecast.turn).get_empire(RED).treasury == forecast.balance


def test_the_forecast_at_setup_warns_of_the_first_bill():
    game = PositionHarness()
    game.apply_command(RED, SetStartingShips(game.resolve_design_key(RED, create_design(cost=500)), 4))
    shortfall = find_first_shortfall(forecast_treasury(game.get_view(RED)))
    assert (shortfall.turn, shortfall.balance) == (5, -100)
