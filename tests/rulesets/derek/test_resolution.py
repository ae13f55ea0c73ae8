"""Scans, declarations, battles, prizes and striking the colours."""

from itertools import count, product

import pytest

from game.battle.result import Fate, ShipResult
from game.engine.dice import roll_die
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.economy import PayUpkeep
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.ships import Mothball, RenameShip, Scuttle
from game.rulesets.derek.state import StrikingModifier
from game.rulesets.derek.turn import EndTurn
from game.rulesets.derek.yards import OrderBuild
from game.ships.designs import SizeClass
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EDEN,
    ENGAGE,
    GLEN,
    GREEN,
    LONE,
    RED,
    STAND_OFF,
    WITHDRAW,
    PositionHarness,
    create_design,
)

HONORED = ShipResult(Fate.STRUCK, captor=RED)
ATROCITY = ShipResult(Fate.STRUCK, captor=RED, atrocity=True)


def scan_blue_fleet(game, *blue_designs, red_design="Shrike"):
    """Return the ship count by size class in Red's scan of a fleet of `blue_designs`."""
    game.add_fleet(RED, DART, red_design)
    game.add_fleet(BLUE, DART, *blue_designs)
    (scan_result,) = game.advance_to(1, "declaration").get_view(RED).own_empire.scans[DART]
    return {
        SizeClass(size).label: ship_count for size, ship_count in enumerate(scan_result.classes) if ship_count
    }


def create_contact(seat_count=2, hex_index=DART, **options):
    game = PositionHarness(seat_count, **options)
    return game, *(game.add_fleet(seat, hex_index, "Petrel") for seat in range(seat_count))


@pytest.mark.parametrize(
    ("mass", "label"),
    [
        *((1, "Fighter"), (4, "Fighter"), (5, "Light escort"), (49, "Light escort"), (50, "Cruiser")),
        *((99, "Cruiser"), (100, "Capital"), (299, "Capital"), (300, "Very large")),
    ],
)
def test_a_scan_gives_the_size_class(mass, label):
    assert scan_blue_fleet(PositionHarness(), create_design(mass)) == {label: 1}


def test_a_scan_counts_every_fleet_there_but_no_mothballs_or_embarked_fighters():
    game = PositionHarness()
    game.add_fleet(BLUE, DART, "Petrel")
    game.add_fleet(BLUE, EDEN, "Roc")
    game.apply_command(BLUE, Mothball((game.add_fleet(BLUE, DART, "Wren"),)))
    assert scan_blue_fleet(game, "Albatross", "Osprey") == {"Cruiser": 2, "Capital": 1}


def test_a_weasel_shows_its_false_class_to_any_sensors_as_written():
    weasel_design = create_design(200, weasel=SizeClass.FIGHTER)
    class_counts = scan_blue_fleet(PositionHarness(), "Lyrebird", weasel_design, red_design="Roc")
    assert class_counts == {"Fighter": 1, "Capital": 1}


@pytest.mark.parametrize(
    ("sensors", "face", "ecm_face", "is_unmasked"),
    [
        ("none", 6, 0, False),
        ("standard", 2, 0, False),
        ("standard", 3, 0, True),
        ("superior", 1, 0, True),
        ("standard", 6, 3, True),
        ("standard", 6, 4, False),
        ("superior", 4, 3, True),
        ("superior", 4, 4, False),
    ],
)
def test_sensor_scans_unmask_weasels_on_3(sensors, face, ecm_face, is_unmasked):
    def is_matching_seed(seed):
        sensor_die, ecm_die = (
            roll_die(seed, 6, purpose, 1, DART, RED, BLUE) for purpose in ("sensors", "ecm")
        )
        return sensor_die == face and ecm_face in (0, ecm_die)

    game = PositionHarness(seed=next(filter(is_matching_seed, count())), sensor_scans=True)
    class_counts = scan_blue_fleet(
        game, "Lyrebird", create_design(60, ecm=bool(ecm_face)), red_design=create_design(sensors=sensors)
    )
    assert class_counts == {"Cruiser": 1, "Light escort" if is_unmasked else "Capital": 1}


@pytest.mark.parametrize(
    "declarations", [*product(Declaration, repeat=2), *product(Declaration, repeat=3)], ids="/".join
)
def test_those_who_remain_fight_one_battle_if_any_engages(declarations):
    game, *ships = create_contact(len(declarations))
    contact = game.resolve_declarations(DART, *declarations)
    remaining_seats = tuple(
        seat for seat, declaration in enumerate(declarations) if declaration is not WITHDRAW
    )
    has_battle = ENGAGE in declarations and len(remaining_seats) > 1
    assert contact.combatant_seats == (remaining_seats if has_battle else ())
    assert game.get_view(PUBLIC).contacts[0].declarations == dict(enumerate(declarations))
    assert [game.get_ship(ship).must_withdraw for ship in ships] == [
        declaration is WITHDRAW for declaration in declarations
    ]


def test_after_standing_off_both_remain_and_move_as_normal():
    game, red_ship, blue_ship = create_contact()
    game.resolve_declarations(DART, STAND_OFF, STAND_OFF)
    game.advance_to(2).move_fleet(red_ship, EDEN)
    assert (game.advance_to(3).get_ship_hex(red_ship), game.get_ship_hex(blue_ship)) == (EDEN, DART)


def test_each_empire_at_a_contact_must_declare_and_no_other():
    game = PositionHarness(3)
    for seat, hex_index in ((RED, DART), (BLUE, DART), (RED, COLE), (GREEN, EDEN)):
        game.add_fleet(seat, hex_index, "Wren")
    assert game.advance_to(1, "declaration").status.pending_seats == ((RED,), (BLUE,))
    game.assert_rejected(RED, Finish(), "Declare at Dart")
    game.assert_rejected(RED, Declare(COLE, ENGAGE), "no active ships at a contact")
    game.assert_rejected(GREEN, Declare(DART, ENGAGE), "nothing to decide")
    game.apply_command(RED, Declare(DART, ENGAGE))
    assert not game.resolve_declarations(DART, STAND_OFF).combatant_seats


def test_ships_may_be_mothballed_before_declaring_and_pass_to_the_rival():
    game, red_ship, _ = create_contact()
    game.advance_to(1, "declaration").apply_command(RED, Mothball((red_ship,)))
    game.apply_command(BLUE, Declare(DART, ENGAGE))
    game.advance_to(2)
    assert game.state.owners[DART] == game.get_ship_seat(red_ship) == BLUE


def test_ships_cannot_be_mothballed_or_scuttled_between_declaring_and_the_end_of_the_battle():
    game, red_ship, _ = create_contact()
    game.advance_to(1, "declaration").apply_command(RED, Declare(DART, ENGAGE))
    for order in (Mothball((red_ship,)), Scuttle((red_ship,))):
        game.assert_rejected(RED, order, "see it through")
    game.advance_to(1, "resolution").assert_rejected(RED, Mothball((red_ship,)), "see it through")
    game.assert_rejected(RED, Scuttle((red_ship,)), "No orders")


def test_ships_that_cannot_jump_stay_behind_and_stand_off():
    game, red_ship, blue_ship = create_contact()
    monitor = game.add_fleet(RED, DART, "Heron")
    assert not game.copy().resolve_declarations(DART, WITHDRAW, STAND_OFF).combatant_seats
    game.resolve_declarations(DART, WITHDRAW, ENGAGE)
    assert [ship.id for ship in game.get_battle_sheet(DART).ships] == [monitor, blue_ship]
    game.resolve_battle(DART, {})
    assert (game.advance_to(3).get_ship_hex(red_ship), game.get_ship_hex(monitor)) == (COLE, DART)


@pytest.mark.parametrize(
    ("hex_index", "design_name", "message"), [(DART, "Heron", "can jump"), (LONE, "Wren", "No lane")]
)
def test_withdrawing_needs_a_drive_and_a_lane(hex_index, design_name, message):
    game = PositionHarness()
    for seat in (RED, BLUE):
        game.add_fleet(seat, hex_index, design_name)
    game.advance_to(1, "declaration").assert_rejected(RED, Declare(hex_index, WITHDRAW), message)


@pytest.mark.parametrize(
    ("pursuit", "face", "blue_declaration", "is_caught"),
    [
        (True, 6, ENGAGE, True),
        (True, 5, ENGAGE, False),
        (True, 6, STAND_OFF, False),
        (False, 6, ENGAGE, False),
    ],
)
def test_pursuit_catches_on_a_6_and_the_quarry_must_still_withdraw(
    pursuit, face, blue_declaration, is_caught
):
    seed = next(seed for seed in count() if roll_die(seed, 6, "pursuit", 1, DART, BLUE, RED) == face)
    game, red_ship, _ = create_contact(seed=seed, pursuit=pursuit)
    assert game.resolve_declarations(DART, WITHDRAW, blue_declaration).has_pending_battle == is_caught
    if is_caught:
        game.resolve_battle(DART, {red_ship: ShipResult(hull_lost=3)})
    assert game.advance_to(3).get_ship_hex(red_ship) == COLE


@pytest.mark.parametrize("hex_index", [DART, LONE], ids=["in supply", "out of supply"])
@pytest.mark.parametrize(("hull_lost", "hull_regained"), [(8, 2), (7, 1), (3, 0)])
def test_a_quarter_of_the_hull_lost_in_that_battle_is_regained(hex_index, hull_lost, hull_regained):
    game, red_ship, _ = create_contact(hex_index=hex_index)
    game.get_ship(red_ship).damage = 5
    game.resolve_battle(hex_index, {red_ship: ShipResult(hull_lost=hull_lost)})
    assert game.get_ship(red_ship).damage == 5 + hull_lost - hull_regained


@pytest.mark.parametrize(
    ("fate", "held_by", "expected_hex"),
    [
        (Fate.STAYED, None, DART),
        (Fate.DISENGAGED, BLUE, DART),
        (Fate.LEFT_BY_FTL, BLUE, COLE),
        (Fate.SCUTTLED, BLUE, None),
        (Fate.DESTROYED, BLUE, None),
    ],
)
def test_each_fate_determines_the_field_holder_and_the_ships_next_hex(fate, held_by, expected_hex):
    game, red_ship, _ = create_contact()
    game.resolve_battle(DART, {red_ship: ShipResult(fate, 4)})
    assert game.get_view(PUBLIC).contacts[0].held_by == held_by
    assert game.advance_to(2).state.owners.get(DART) == (None if expected_hex else BLUE)
    assert (game.advance_to(3).find_ship_location(red_ship) and game.get_ship_hex(red_ship)) == expected_hex


def test_consumables_spent_stay_spent_in_the_next_battle():
    game, *_ = create_contact()
    osprey = game.add_fleet(RED, DART, "Osprey")
    game.resolve_battle(DART, {osprey: ShipResult(hull_lost=4, spent=(3, 0))})
    game.advance_to(2).resolve_declarations(DART, ENGAGE)
    (sheet_ship,) = (ship for ship in game.get_battle_sheet(DART).ships if ship.id == osprey)
    assert (sheet_ship.hull, sheet_ship.consumables) == (15, (1, 3))
    game.assert_rejected(
        Viewer((RED, BLUE)),
        game.build_result_command(DART, {osprey: ShipResult(spent=(2, 0))}),
        "has 1 MT missiles",
    )


def test_only_those_who_fought_enter_the_result_and_only_once():
    game, *_ = create_contact(3)
    game.resolve_declarations(DART, ENGAGE, STAND_OFF, WITHDRAW)
    result = game.build_result_command(DART, {})
    assert game.status.pending_seats == ((), (RED, BLUE))
    game.assert_rejected(PUBLIC, EndTurn(), "Settle the battle at Dart")
    for viewer in (PUBLIC, GREEN, Viewer((RED, GREEN))):
        game.assert_rejected(viewer, result, "no battle")
    game.apply_command(REFEREE, result)
    game.assert_rejected(Viewer((RED, BLUE)), result, "no battle")
    game.apply_command(PUBLIC, EndTurn())
    assert game.status.stage == (2, "movement")


def test_a_prize_keeps_its_damage_and_cargo_and_pays_upkeep_but_cannot_be_copied():
    game = PositionHarness()
    game.add_fleet(RED, DART, "Kestrel")
    prize = game.add_fleet(BLUE, DART, create_design(cost=167, cargo=10), cargo=45, damage=1, arrears=26)
    game.resolve_battle(DART, {prize: ShipResult(Fate.STRUCK, 8, captor=RED)})
    assert (game.get_ship_seat(prize)) == RED
    assert (game.get_ship(prize).damage) == 9
    assert (game.get_ship(prize).cargo) == 45
    assert game.advance_to(5, "economic").apply_and_get_cost(RED, PayUpkeep()) == 38
    assert game.state.owners[DART] == RED
    game.assert_rejected(RED, OrderBuild(game.get_ship(prize).design, AVON), "no such design")


def test_cargo_is_lost_with_its_ship():
    game, *_ = create_contact()
    freighter = game.add_fleet(BLUE, DART, "Pelican", cargo=120)
    game.resolve_battle(DART, {freighter: ATROCITY})
    assert not game.find_ship_location(freighter)
    assert [empire.treasury for empire in game.state.empires] == [2100, 2100]


def test_each_atrocity_is_minus_1_and_each_honored_battle_plus_1_within_minus_3_and_plus_1():
    game, *_ = create_contact()
    victims = list(game.add_fleet(BLUE, DART, *["Wren"] * 12))
    battles = [
        ([HONORED], 1),
        ([HONORED], 1),
        ([ATROCITY, ATROCITY], -1),
        ([HONORED, ATROCITY], -2),
        ([], -2),
        ([ATROCITY, ATROCITY], -3),
        ([HONORED, HONORED], -2),
    ]
    expected_modifiers = []
    for turn, (results, modifier) in enumerate(battles, 1):
        game.advance_to(turn).resolve_declarations(DART, ENGAGE)
        assert game.get_battle_sheet(DART).striking == expected_modifiers
        game.resolve_battle(DART, {victims.pop(): result for result in results})
        expected_modifiers = [StrikingModifier(BLUE, RED, modifier)]
        assert game.get_view(RED).striking == game.get_view(BLUE).striking == expected_modifiers


def add_ships_with_name(game, *placements, name="Valiant"):
    ships = [game.add_fleet(seat, hex_index, "Wren") for seat, hex_index in placements]
    for (seat, _), ship in zip(placements, ships, strict=True):
        game.apply_command(seat, RenameShip(ship, name))
    return ships


def test_ships_with_the_same_name_are_renamed_when_they_meet_in_battle():
    game = PositionHarness()
    ships = add_ships_with_name(game, (RED, DART), (BLUE, DART))
    ships += add_ships_with_name(game, (BLUE, DART), name="Valiant II")
    game.resolve_battle(DART, {})
    assert [game.get_ship(ship).name for ship in ships] == ["Valiant", "Valiant III", "Valiant II"]
    assert "Valiant III" in game.get_log_text(BLUE)
    game.advance_to(2).assert_rejected(RED, RenameShip(ships[0], "Valiant III"), "already in use")


def test_renaming_a_duplicate_does_not_create_another_duplicate():
    game = PositionHarness()
    ships = add_ships_with_name(game, (RED, DART), (BLUE, DART))
    ships += add_ships_with_name(game, (BLUE, GLEN), name="Valiant II")
    game.resolve_battle(DART, {})
    assert [game.get_ship(ship).name for ship in ships] == ["Valiant", "Valiant III", "Valiant II"]


def test_a_prize_with_a_duplicate_name_is_renamed_and_its_old_owner_is_not_told():
    game = PositionHarness()
    game.add_fleet(RED, DART, "Petrel")
    own_ship, prize = add_ships_with_name(game, (RED, AVON), (BLUE, DART))
    game.resolve_battle(DART, {prize: HONORED})
    assert (game.get_ship(own_ship).name, game.get_ship(prize).name) == ("Valiant", "Valiant II")
    assert "Valiant II" not in game.get_log_text(BLUE) + repr(game.get_view(BLUE))


def test_a_ship_captured_in_mothballs_is_renamed_if_its_name_is_a_duplicate():
    game = PositionHarness()
    own_ship, captured_ship = add_ships_with_name(game, (RED, BREE), (BLUE, BREE))
    game.apply_command(BLUE, Mothball((captured_ship,)))
    game.advance_to(2)
    assert (game.get_ship(own_ship).name, game.get_ship(captured_ship).name) == ("Valiant", "Valiant II")
