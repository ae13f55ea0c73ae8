"""Conversion of campaign ships to battle ships, and of battle ships to campaign results."""

import pytest
from msgspec.structs import replace

from game.battle.formatting import format_battle_stats
from game.battle.outcome import build_ship_results, sum_points_lost
from game.battle.result import Combatant, Fate, ShipResult, validate_results
from game.battle.ship_factory import ShipFit, build_ship_from_combatant
from game.battle.state import BattleStep, ShipStatus
from game.ships.designs import Consumable, Design
from tests.battle.harness import CRUISER, BattleHarness, E, W


def create_cruiser_design(weapon="fusion", cost_multiplier=1, **fields):
    cost = round(cost_multiplier * ShipFit(CRUISER, weapon, "sweep").points)
    return Design("Type", 60, cost, 24, weapon=weapon, **fields)


def create_combatant(design, seat=0, **condition):
    return replace(Combatant.from_design(design, seat), **condition)


def create_battle(*combatants):
    """Return `combatants` with sequential ids, and a campaign battle with them two hexes apart."""
    combatants = [replace(combatant, id=index) for index, combatant in enumerate(combatants)]
    placements = [
        (build_ship_from_combatant(combatant), (2 * combatant.id, 0), W if combatant.seat else E, {})
        for combatant in combatants
    ]
    return combatants, BattleHarness(*placements, campaign=True)


def test_a_standard_cost_gives_the_printed_stats_and_a_higher_cost_scales_them():
    standard_ship, expensive_ship = (
        build_ship_from_combatant(
            create_combatant(create_cruiser_design(cost_multiplier=cost_multiplier))
        ).ship
        for cost_multiplier in (1, 2)
    )
    assert (standard_ship.track, standard_ship.strength) == (12, 100)
    assert (
        format_battle_stats(create_cruiser_design())
        == "On the battle board: sweep cruiser, fusion, 12 hits, 100% strength."
    )
    assert expensive_ship.track >= 24
    assert expensive_ship.strength >= 200
    assert (expensive_ship.attack, expensive_ship.move, expensive_ship.defense) == (2, 4, 5)


def test_fractions_of_a_hit_carry_over():
    _, harness = create_battle(
        create_combatant(create_cruiser_design()),
        create_combatant(create_cruiser_design(cost_multiplier=4), 1),
    )
    harness.ships[0].strength = 40
    for _ in range(5):
        harness.fire_shots((0, "laser", 1, 4))
    assert harness.ships[1].damage == 2
    assert (
        "Type, laser at Type: 4 + 2 attack = 6 against defence 5, so 1; at 40% strength, 1 hit."
        in harness.log_lines
    )


@pytest.mark.parametrize(("hull", "damage"), [(24, 0), (18, 3), (12, 6), (1, 11)])
def test_damage_is_carried_in_by_proportion_and_never_as_a_hulk(hull, damage):
    assert (
        build_ship_from_combatant(create_combatant(create_cruiser_design(), hull=hull)).ship.damage == damage
    )


def test_damage_is_carried_out_by_proportion_and_an_untouched_ship_loses_nothing():
    combatants, harness = create_battle(
        create_combatant(create_cruiser_design(), hull=19), create_combatant(create_cruiser_design(), 1)
    )
    harness.fire_shots((0, "laser", 1, 6))
    assert [result.hull_lost for result in build_ship_results(harness.battle, combatants).values()] == [0, 4]


def test_a_survivor_keeps_a_hull_box():
    combatants, harness = create_battle(
        create_combatant(replace(create_cruiser_design(), hull=2)),
        create_combatant(create_cruiser_design(), 1),
    )
    harness.ships[0].damage = 11
    assert build_ship_results(harness.battle, combatants)[0].hull_lost == 1


def test_an_unarmed_ship_does_not_fire():
    _, harness = create_battle(
        create_combatant(create_cruiser_design(armed=False)), create_combatant(create_cruiser_design(), 1)
    )
    harness.advance_to_step(BattleStep.FIRE)
    assert harness.ships[0].aims == {}


def test_torpedoes_draw_on_missiles_and_salvos_but_not_on_other_stores():
    stores = Consumable("mines", 9, 1), Consumable("MT Missiles", 4, 6), Consumable("salvos", 3, 6)
    design = create_cruiser_design("torpedoes", consumables=stores)
    torpedo_counts = [
        build_ship_from_combatant(create_combatant(design, consumables=remaining_counts)).ship.torpedoes
        for remaining_counts in ((9, 4, 3), (9, 1, 1), (9, 0, 0))
    ]
    assert torpedo_counts == [3, 2, 0]
    assert build_ship_from_combatant(create_combatant(create_cruiser_design("torpedoes"))).ship.torpedoes == 3
    combatants, harness = create_battle(
        create_combatant(design, consumables=(9, 1, 3)), create_combatant(create_cruiser_design(), 1)
    )
    for _ in range(3):
        harness.fire_shots((0, "torpedoes", 1, 1))
    assert build_ship_results(harness.battle, combatants)[0].spent == (0, 1, 2)


def test_wings_hold_the_remaining_fighters_and_lost_fighters_are_spent():
    design = create_cruiser_design("bombers", consumables=(Consumable("fighters", 18, 3),))
    combatants, harness = create_battle(
        create_combatant(design, consumables=(8,)), create_combatant(create_cruiser_design(), 1)
    )
    assert [wing.fighters for wing in harness.wings] == [6, 2]
    harness.fire_shots((1, "laser", 3, 5))
    assert build_ship_results(harness.battle, combatants)[0].spent == (1,)


@pytest.mark.parametrize(
    ("status", "held_by", "expected"),
    [
        (ShipStatus.HULK, 1, ShipResult(Fate.STRUCK, 23, captor=1, hulk=True)),
        (ShipStatus.HULK, 0, ShipResult(Fate.STAYED, 23, hulk=True)),
        (ShipStatus.HULK, None, ShipResult(Fate.DESTROYED, 24)),
        (ShipStatus.EXPLODED, 0, ShipResult(Fate.DESTROYED, 24)),
        (ShipStatus.STRUCK, 1, ShipResult(Fate.STRUCK, 18, captor=1)),
        (ShipStatus.STRUCK, None, ShipResult(Fate.STRUCK, 18, captor=1)),
        (ShipStatus.STRUCK, 0, ShipResult(Fate.STAYED, 18)),
        (ShipStatus.DISENGAGED, 1, ShipResult(Fate.DISENGAGED, 18)),
        (ShipStatus.LEFT_BY_FTL, 1, ShipResult(Fate.LEFT_BY_FTL, 18)),
    ],
)
def test_each_ship_status_maps_to_a_result(status, held_by, expected):
    combatants, harness = create_battle(
        create_combatant(create_cruiser_design()), create_combatant(create_cruiser_design(), 1)
    )
    harness.battle.held_by = held_by
    ship = harness.ships[0]
    ship.status = status
    ship.captor = 1
    ship.damage = 14 if status in (ShipStatus.HULK, ShipStatus.EXPLODED) else 9
    results = build_ship_results(harness.battle, combatants)
    assert results[0] == expected
    is_lost = expected.fate in (Fate.STRUCK, Fate.DESTROYED)
    assert sum_points_lost(harness.battle, 0) == (ship.points if is_lost else 0)
    validate_results(combatants, results)


def test_a_prize_goes_to_a_third_side_that_drives_its_captor_off():
    combatants, harness = create_battle(
        *(create_combatant(create_cruiser_design(), seat) for seat in range(3))
    )
    harness.ships[0].status = ShipStatus.STRUCK
    harness.ships[0].captor = 1
    harness.battle.held_by = 2
    assert build_ship_results(harness.battle, combatants)[0].captor == 2
