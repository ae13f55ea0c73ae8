"""Random battles keep the invariants. Set HEXREACH_SOAK to a number of battles for a longer run."""

import os
from random import Random

import msgspec
import pytest

from game.battle import formatting, orders
from game.battle.auto_resolve import deploy_campaign_battle
from game.battle.context import BattleContext
from game.battle.outcome import build_ship_results
from game.battle.result import Combatant, find_field_holder, validate_results
from game.battle.runner import start_battle
from game.battle.state import Battle, BattleStep, ShipStatus, Side
from game.rulesets.skirmish.options import Options
from game.ships.catalog import load_starter_designs
from game.ships.designs import Design
from tests.battle.random_orders import choose_valid_order

EDGE_CASE_DESIGNS = (
    Design("Screen", 60, 200, 10, weapon="interceptors"),
    Design("Speck", 1, 1, 1, ftl=False),
    Design("Gilded", 4, 99_999, 3, weapon="torpedoes"),
    Design("Husk", 5000, 2, 900, weapon="bombers"),
)


def create_random_battle(seed):
    rng = Random(seed)
    combatants = []
    seats = sorted(rng.sample(range(12), rng.choice((2, 2, 2, 3, 4, 12))))
    for seat in seats:
        for design in rng.choices(
            load_starter_designs() + EDGE_CASE_DESIGNS, k=rng.randint(1, 14 // len(seats))
        ):
            stores = tuple(rng.randint(0, store.count) for store in design.consumables)
            hull = rng.randint(1, design.hull)
            combatants.append(Combatant(len(combatants), design.name, seat, design, hull, stores, design.ftl))
    options = Options(
        hits=rng.choice(("margin", "roll")),
        explosion=rng.choice(("rule", "example")),
        asteroids=bool(seed % 2),
    )
    context = deploy_campaign_battle(
        [Side(seat, f"Side {seat}") for seat in seats], combatants, options, seed
    )
    context.battle.campaign = seed % 3 > 0
    start_battle(context)
    return rng, combatants, context.battle


def count_ordnance(battle, ship_index):
    """Return the torpedoes and fighters of the ship at `ship_index`, both remaining and spent."""
    ship = battle.ships[ship_index]
    fighter_count = sum(wing.fighters for wing in battle.wings if wing.carrier == ship_index)
    return ship.torpedoes + ship.spent + fighter_count


def assert_invariants(previous_battle, battle):
    cells = [ship.cell for ship in battle.ships if ship.is_on_board]
    assert len(set(cells)) == len(cells), "two ships are in one hex"
    assert {unit.cell for unit in battle.units if unit.is_on_board} <= battle.battlefield.shape.cell_set
    assert battle.round <= 30
    assert (len(battle.get_active_seats()) <= 1) == (battle.step is BattleStep.OVER)
    for previous_ship, ship in zip(previous_battle.ships, battle.ships, strict=True):
        assert ship.damage >= previous_ship.damage
        assert ship.torpedoes >= 0
        assert (ship.damage >= ship.track) == (ship.status in (ShipStatus.HULK, ShipStatus.EXPLODED))
        if previous_ship.status not in (ShipStatus.WORKING, ShipStatus.HULK):
            assert (ship.damage, ship.status) == (previous_ship.damage, previous_ship.status)
        assert count_ordnance(battle, ship.index) == count_ordnance(previous_battle, ship.index)


def play_random_battle(seed):
    """Play a random battle to its end, serializing and deserializing it before each order."""
    rng, combatants, battle = create_random_battle(seed)
    issued_orders = []
    while battle.step is not BattleStep.OVER:
        assert len(issued_orders) < 5000, "the battle has stalled"
        previous_battle = battle
        battle = msgspec.json.decode(msgspec.json.encode(battle), type=Battle)
        assert battle == previous_battle
        issued_orders.append(choose_valid_order(rng, battle))
        context = BattleContext(battle, seed)
        orders.execute_order(context, issued_orders[-1])
        assert all(event.text.endswith(".") for event in formatting.build_events(context))
        assert_invariants(previous_battle, battle)
        assert battle.occupied_cells == {ship.cell for ship in battle.ships if ship.is_on_board}
    return combatants, battle, issued_orders


@pytest.mark.parametrize("seed", range(int(os.environ.get("HEXREACH_SOAK", 24))))
def test_a_random_battle_ends_in_a_valid_result(seed):
    combatants, battle, _ = play_random_battle(seed)
    results = build_ship_results(battle, combatants)
    validate_results(combatants, results)
    assert find_field_holder(combatants, results) == battle.held_by


def test_the_random_player_gives_every_order():
    order_types = {type(order) for seed in range(24) for order in play_random_battle(seed)[2]}
    assert order_types == set(orders.BattleOrder.__subclasses__())


def test_serialization_between_orders_does_not_change_a_battle():
    _, reloaded_battle, issued_orders = play_random_battle(5)
    context = BattleContext(create_random_battle(5)[2], 5)
    for order in issued_orders:
        orders.execute_order(context, order)
    assert context.battle == reloaded_battle


@pytest.mark.parametrize(
    ("side_count", "ships_per_side"), [(2, 14), (2, 15), (2, 400), (3, 7), (5, 40), (12, 7), (12, 60)]
)
def test_every_ship_is_deployed_to_a_distinct_hex_away_from_enemies(side_count, ships_per_side):
    combatants = [
        Combatant.from_design(EDGE_CASE_DESIGNS[1], seat)
        for seat in range(side_count)
        for _ in range(ships_per_side)
    ]
    battle = deploy_campaign_battle(
        [Side(seat, "") for seat in range(side_count)], combatants, Options(asteroids=True), 1
    ).battle
    shape = battle.battlefield.shape
    cells = {ship.cell for ship in battle.ships}
    assert len(cells) == len(combatants)
    assert cells <= shape.cell_set - battle.asteroids
    first_fleet, second_fleet = battle.list_active_ships(0), battle.list_active_ships(1)
    assert (
        min(shape.get_distance(ship.cell, enemy.cell) for ship in first_fleet for enemy in second_fleet) > 3
    )


def test_equal_fleets_are_deployed_symmetrically():
    combatants = [Combatant.from_design(design, seat) for seat in (0, 1) for design in load_starter_designs()]
    battle = deploy_campaign_battle([Side(0, ""), Side(1, "")], combatants, Options(asteroids=True), 9).battle
    assert [(-ship.cell, (ship.facing + 3) % 6) for ship in battle.list_active_ships(0)] == [
        (ship.cell, ship.facing) for ship in battle.list_active_ships(1)
    ]
    assert battle.asteroids
    assert battle.asteroids == {-cell for cell in battle.asteroids}
