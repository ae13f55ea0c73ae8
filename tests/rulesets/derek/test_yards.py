"""Builds and refits."""

import pytest
from msgspec.structs import replace

from game.rulesets.derek.economy import PayUpkeep, Reactivate
from game.rulesets.derek.movement import Move
from game.rulesets.derek.ships import Mothball
from game.rulesets.derek.yards import CancelBuild, CancelRefit, OrderBuild, OrderRefit
from game.ships.designs import Consumable
from tests.rulesets.derek.harness import AVON, BLUE, BREE, COLE, GLEN, RED, PositionHarness, create_design


def order_build(game, design, hex_index=AVON):
    game.apply_command(RED, OrderBuild(game.resolve_design_key(RED, design), hex_index))
    return game.get_empire(RED).builds[-1].id


@pytest.mark.parametrize(
    ("options", "expected_turns"),
    [({}, [5, 5, 9, 9, 17, 17, 33]), ({"build_times": (1, 1, 2, 4)}, [5, 5, 5, 5, 9, 9, 17])],
)
def test_launch_turns_by_mass(options, expected_turns):
    game = PositionHarness(**options).advance_to(1, "economic")
    launch_turns = {}
    masses = (4, 49, 50, 99, 100, 299, 300)
    for mass in masses:
        order_build(game, create_design(mass, 10))
    for turn in range(5, 34, 4):
        own_empire = game.advance_to(turn, "economic").get_empire(RED)
        if own_empire.upkeep_due:
            game.apply_command(RED, PayUpkeep())
        for ship in game.get_empire(RED).list_active_ships(AVON):
            launch_turns.setdefault(own_empire.get_design(ship).mass, turn)
    assert launch_turns == dict(zip(masses, expected_turns, strict=True))


def test_a_build_is_paid_in_full_and_first_pays_upkeep_the_phase_after_its_launch():
    game = PositionHarness(budget=0).advance_to(1, "economic")
    assert game.apply_and_get_cost(RED, OrderBuild(game.resolve_design_key(RED, "Kestrel"), AVON)) == 81
    game.assert_rejected(RED, OrderBuild(game.resolve_design_key(RED, "Wren"), AVON), "28.*19")
    assert game.advance_to(5).get_empire(RED).treasury == 119
    game.assert_rejected(
        RED, OrderBuild(game.resolve_design_key(RED, "Wren"), AVON), "only in an economic phase"
    )
    assert game.advance_to(9, "economic").apply_and_get_cost(RED, PayUpkeep()) == 13


def test_any_owned_uncontested_planet_builds_without_limit():
    game = PositionHarness()
    game.set_owner(RED, BREE)
    game.add_fleet(BLUE, AVON, "Wren")
    game.advance_to(1, "economic")
    assert len({order_build(game, "Wren", BREE) for _ in range(20)}) == 20
    game.assert_rejected(RED, OrderBuild(1, AVON), "uncontested")
    for hex_index in (COLE, GLEN):
        game.assert_rejected(RED, OrderBuild(1, hex_index), "a system you own")
    game.assert_rejected(RED, OrderBuild(999, BREE), "no such design")


def test_a_build_is_refunded_once_and_only_in_the_phase_it_was_ordered():
    game = PositionHarness()
    game.add_fleet(RED, AVON, "Wren")
    game.advance_to(1, "economic")
    first_build, second_build = order_build(game, "Petrel"), order_build(game, "Petrel")
    assert game.apply_and_get_cost(RED, CancelBuild(first_build)) == -167
    game.assert_rejected(RED, CancelBuild(first_build), "only in the phase")
    game.advance_to(1).assert_rejected(RED, CancelBuild(second_build), "only in the phase")
    game.advance_to(5, "economic").apply_command(RED, PayUpkeep())
    game.assert_rejected(RED, CancelBuild(second_build), "only in the phase")


@pytest.mark.parametrize(("captured_yards", "expected_ship_count"), [("lost", 1), ("seized", 2)])
def test_builds_at_a_captured_yard_are_lost_or_seized(captured_yards, expected_ship_count):
    game = PositionHarness(captured_yards=captured_yards)
    game.set_owner(RED, COLE)
    raider = game.add_fleet(BLUE, BREE, "Shrike")
    build = order_build(game.advance_to(1, "economic"), create_design(), AVON)
    game.advance_to(1).move_fleet(raider, AVON)
    game.advance_to(5, "economic").apply_command(BLUE, PayUpkeep())
    assert not game.get_empire(RED).builds
    assert not game.get_empire(RED).list_ships()
    assert len(game.get_empire(BLUE).list_active_ships(AVON)) == expected_ship_count
    assert len(game.get_empire(BLUE).catalog) == len(game.get_empire(RED).catalog) - 1
    audiences = [event.audience for event in game.events if "unfinished hull" in event.text]
    assert audiences == [(RED,), (BLUE,)][:expected_ship_count]
    game.assert_rejected(BLUE, CancelBuild(build), "only in the phase")


def test_a_contested_yard_launches_as_usual():
    game = PositionHarness()
    game.add_fleet(RED, AVON, "Wren")
    raider = game.add_fleet(BLUE, BREE, "Shrike")
    order_build(game.advance_to(1, "economic"), "Kestrel")
    game.advance_to(1).move_fleet(raider, AVON)
    assert len(game.advance_to(5).get_empire(RED).list_active_ships(AVON)) == 2


def create_game_with_ship(design=None, **condition):
    game = PositionHarness()
    ship = game.add_fleet(RED, AVON, design or create_design(), **condition)
    return game.advance_to(1, "economic"), ship


def create_refit_order(game, ship, points_added, points_removed=0, **changes):
    design = game.get_empire(RED).get_design(game.get_ship(ship))
    return OrderRefit(ship, replace(design, **changes), points_added, points_removed)


@pytest.mark.parametrize(
    ("points", "phase_counts"), [(25, (1, 1, 1, 2)), (26, (1, 1, 2, 4)), (40, (1, 1, 2, 4))], ids=str
)
def test_refit_times_by_mass(points, phase_counts):
    for mass, phase_count in zip((49, 50, 100, 300), phase_counts, strict=True):
        game, ship = create_game_with_ship(create_design(mass))
        game.apply_command(RED, create_refit_order(game, ship, points))
        assert game.advance_to(4 * phase_count).get_ship(ship).refit
        assert not game.advance_to(4 * phase_count + 1).get_ship(ship).refit


def test_a_refit_is_sized_by_the_greater_of_added_and_removed_and_41_per_cent_is_rejected():
    game, ship = create_game_with_ship()
    game.assert_rejected(RED, create_refit_order(game, ship, 41), "40%")
    game.assert_rejected(RED, create_refit_order(game, ship, 0, 41), "40%")
    assert game.apply_and_get_cost(RED, create_refit_order(game, ship, 40, 40)) == 40


def test_all_refits_together_stay_within_40_per_cent_of_the_original_cost():
    game, ship = create_game_with_ship()
    game.apply_command(RED, create_refit_order(game, ship, 30))
    game.assert_rejected(RED, create_refit_order(game, ship, 5), "already in refit")
    game.advance_to(5, "economic").apply_command(RED, PayUpkeep())
    game.assert_rejected(RED, create_refit_order(game, ship, 11), "10 points left")
    game.apply_command(RED, create_refit_order(game, ship, 10))
    game.advance_to(9, "economic").apply_command(RED, PayUpkeep())
    game.assert_rejected(RED, create_refit_order(game, ship, 1), "all the refits")


def test_a_ship_in_refit_cannot_move_pays_upkeep_and_then_has_its_new_design():
    game, ship = create_game_with_ship()
    assert game.apply_and_get_cost(RED, create_refit_order(game, ship, 10, 30, hull=17)) == 10
    game.advance_to(1).assert_rejected(RED, Move(game.get_fleet_id(ship), (BREE,)), "in refit")
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 15
    assert game.get_empire(RED).get_remaining_hull(game.get_ship(ship)) == 17
    game.advance_to(5).move_fleet(ship, BREE)
    assert game.advance_to(9, "economic").apply_and_get_cost(RED, PayUpkeep()) == 12


def test_invalid_refits_are_rejected():
    game = PositionHarness(budget=0)
    home_ship, distant_ship, mothballed_ship = (
        game.add_fleet(RED, hex_index, create_design(cost=500)) for hex_index in (AVON, BREE, AVON)
    )
    game.advance_to(1, "economic").apply_command(RED, Mothball((mothballed_ship,)))
    game.assert_rejected(RED, create_refit_order(game, distant_ship, 10), "a system you own")
    game.assert_rejected(RED, create_refit_order(game, mothballed_ship, 10), "mothballed")
    game.assert_rejected(RED, create_refit_order(game, home_ship, 10, mass=31), "mass")
    game.assert_rejected(RED, create_refit_order(game, home_ship, 0), "Give the points")
    game.assert_rejected(RED, create_refit_order(game, home_ship, -5, 5), "Give the points")
    game.assert_rejected(RED, create_refit_order(game, home_ship, 101), "101.*100")


def test_added_points_cover_added_hull_and_consumables():
    game, ship = create_game_with_ship()
    changes = {"hull": 15, "consumables": (Consumable("missiles", 2, 6),)}
    game.assert_rejected(RED, create_refit_order(game, ship, 17, **changes), "add 18 points")
    assert game.apply_and_get_cost(RED, create_refit_order(game, ship, 18, **changes)) == 18


def test_parts_removed_do_not_pay_for_parts_added():
    game, ship = create_game_with_ship("Osprey", spent={"MT missiles": 4, "salvos": 3})
    game.assert_rejected(
        RED, create_refit_order(game, ship, 0, 42, hull=18 + 21, consumables=()), "add 42 points"
    )
    new_consumables = (Consumable("missiles", 7, 6),)
    game.assert_rejected(
        RED, create_refit_order(game, ship, 0, 1, consumables=new_consumables), "add 42 points"
    )


def test_a_refit_cannot_make_repairs_or_reloads_cheaper():
    game, ship = create_game_with_ship("Albatross")
    game.assert_rejected(RED, create_refit_order(game, ship, 1, hull_price=0), "price")
    game.assert_rejected(
        RED, create_refit_order(game, ship, 1, consumables=(Consumable("fighters", 99, 0),)), "price"
    )


def test_a_refit_neither_repairs_nor_rearms_and_returns_cargo_that_no_longer_fits():
    consumables = (Consumable("salvos", 4, 6),)
    game, ship = create_game_with_ship(
        create_design(cargo=10, consumables=consumables), damage=5, spent={"salvos": 3}, cargo=50
    )
    game.apply_command(
        RED, create_refit_order(game, ship, 0, 20, cargo=4, consumables=(Consumable("salvos", 2, 6),))
    )
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 15 - 30
    refitted_ship = game.get_ship(ship)
    assert (refitted_ship.damage, refitted_ship.spent, refitted_ship.cargo) == (5, {"salvos": 2}, 20)


def test_a_refit_is_refunded_only_in_the_phase_it_was_ordered():
    game, ship = create_game_with_ship(create_design(300))
    game.apply_command(RED, create_refit_order(game, ship, 40))
    assert game.apply_and_get_cost(RED, CancelRefit(ship)) == -40
    game.assert_rejected(RED, CancelRefit(ship), "only in the phase")
    game.apply_command(RED, create_refit_order(game, ship, 40))
    game.advance_to(5, "economic").apply_command(RED, PayUpkeep())
    game.assert_rejected(RED, CancelRefit(ship), "only in the phase")


def test_a_refit_pauses_in_mothballs():
    game, ship = create_game_with_ship()
    game.apply_command(RED, create_refit_order(game, ship, 10))
    game.apply_command(RED, Mothball((ship,)))
    game.advance_to(5, "economic").apply_command(RED, Reactivate((ship,)))
    assert game.advance_to(8).get_ship(ship).refit
    assert not game.advance_to(9).get_ship(ship).refit
