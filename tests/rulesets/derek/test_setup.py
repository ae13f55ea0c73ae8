"""Set-up, the turn sequence, designs and names."""

import pytest
from msgspec.structs import replace

from game import limits
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.seats import Seat
from game.errors import UserError
from game.rulesets.derek.catalog import AddDesign
from game.rulesets.derek.fleets import RenameFleet
from game.rulesets.derek.match_edits import AddEmpire, SetOptions
from game.rulesets.derek.movement import Move
from game.rulesets.derek.options import PRESETS, Options
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.resupply import SetCargo
from game.rulesets.derek.setup import SellAll, SetStartingShips, SuggestFleet
from game.rulesets.derek.ships import RenameShip, Scuttle
from game.rulesets.derek.turn import EndTurn, Reopen
from game.rulesets.derek.yards import OrderBuild
from game.ships.roster import RosterConfig, RosterEntry
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    GLEN,
    GREEN,
    MULL,
    RED,
    RING_MAP,
    RULES,
    DerekHarness,
    PositionHarness,
    build_lattice_map,
    create_design,
)


@pytest.mark.parametrize("seat_count", [2, 12])
def test_each_empire_has_one_home_yielding_100_and_2000_points(seat_count):
    view = DerekHarness(seat_count, starmap=build_lattice_map(30)).get_view(REFEREE)
    assert len(view.owners) == seat_count
    for empire in view.empires:
        (home,) = view.list_owned_systems(empire.seat)
        assert view.yields[home] == 100
        assert {fleet.hex_index for fleet in empire.fleets} == {home}
        assert empire.treasury + empire.sum_ship_costs(empire.list_ships()) == 2000


def test_unspent_budget_stays_in_the_treasury():
    game = PositionHarness()
    game.apply_command(RED, SetStartingShips(game.resolve_design_key(RED, "Kestrel"), 3))
    game.advance_to(1)
    assert game.get_empire(RED).treasury == 2000 - 3 * 81 + 100
    assert len(game.get_empire(RED).list_active_ships(AVON)) == 3


def test_the_budget_may_be_spent_to_the_last_point_and_no_further():
    game = PositionHarness(budget=162)
    kestrel_key = game.resolve_design_key(RED, "Kestrel")
    game.assert_rejected(RED, SetStartingShips(kestrel_key, 3), "243.*162")
    assert game.apply_and_get_cost(RED, SetStartingShips(kestrel_key, 2)) == 162
    assert game.apply_and_get_cost(RED, SetStartingShips(kestrel_key, 1)) == -81
    game.assert_rejected(RED, SetStartingShips(kestrel_key, -1), "none to sell")
    game.assert_rejected(RED, SetStartingShips(999, 1), "no such design")


def test_selling_back_returns_the_cargo_too():
    game = PositionHarness()
    game.apply_command(RED, SetStartingShips(game.resolve_design_key(RED, "Pelican"), 1))
    (ship,) = game.get_empire(RED).list_ships()
    game.apply_command(RED, SetCargo(game.get_fleet_id(ship.id), {ship.id: 120}))
    game.assert_rejected(RED, Scuttle((ship.id,)), "sell a ship back")
    assert game.apply_and_get_cost(RED, SellAll()) == -190


def test_nothing_is_bought_or_sold_back_after_setup():
    game = PositionHarness()
    game.apply_command(RED, SuggestFleet())
    game.advance_to(1, "economic")
    for order in (SellAll(), SuggestFleet(), SetStartingShips(1, 0)):
        game.assert_rejected(RED, order, "only at set-up")


def test_an_empire_may_have_only_its_share_of_the_ship_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHIPS", 20)
    game = PositionHarness()
    wren_key = game.resolve_design_key(RED, "Wren")
    game.assert_rejected(RED, SetStartingShips(wren_key, 11), "10 for each empire")
    game.apply_command(RED, SetStartingShips(wren_key, 9))
    game.advance_to(1, "economic").apply_command(RED, OrderBuild(wren_key, AVON))
    game.assert_rejected(RED, OrderBuild(wren_key, AVON), "10 for each empire")


def test_a_map_on_which_a_home_alone_would_win_is_rejected():
    with pytest.raises(UserError, match="a home alone"):
        DerekHarness(starmap=build_lattice_map(10), victory_share=10)


@pytest.mark.parametrize(
    ("options", "economic_turns"), [({}, [1, 5, 9]), ({"economic_interval": 3}, [1, 4, 7, 10])]
)
def test_economic_phases_come_at_the_interval_and_before_movement(options, economic_turns):
    game = PositionHarness(**options)
    stages = []
    game.add_fleet(RED, AVON, "Wren")
    while game.state.turn < 11:
        stages.append(game.status.stage)
        game.finish_phase(game.state.pending_seats[0])
    phases = [(turn, phase) for turn in range(1, 11) for phase in ("economic", "movement")]
    expected = [(turn, phase) for turn, phase in phases if phase == "movement" or turn in economic_turns]
    assert list(dict.fromkeys(stages)) == [(1, "set-up"), *expected]


def test_a_finished_player_may_reopen_until_the_phase_resolves():
    game = PositionHarness()
    scout = game.add_fleet(RED, AVON, "Wren")
    game.add_fleet(BLUE, GLEN, "Wren")
    game.advance_to(1).assert_rejected(RED, Reopen(), "no finished phase")
    game.apply_command(RED, Finish())
    game.assert_rejected(RED, Move(game.get_fleet_id(scout), (BREE,)), "Reopen")
    game.apply_command(RED, Reopen())
    game.move_fleet(scout, BREE)
    game.apply_command(BLUE, Finish())
    assert game.status.pending_seats == ((RED,),)
    game.apply_command(RED, Finish())
    assert game.get_ship_hex(scout) == BREE
    game.assert_rejected(BLUE, Reopen(), "no finished phase")


@pytest.mark.parametrize(
    ("fleets_seen", "expected_seats"), [("markers", [RED]), ("open", [RED]), ("hidden", [RED, BLUE])]
)
def test_a_player_with_no_fleet_is_skipped_only_if_all_can_see_that(fleets_seen, expected_seats):
    game = PositionHarness(fleets_seen=fleets_seen)
    game.add_fleet(RED, AVON, "Wren")
    assert game.advance_to(1).get_view(PUBLIC).pending_seats == expected_seats


def test_only_a_player_gives_orders_and_only_a_resolved_turn_ends():
    game = PositionHarness()
    for viewer in (PUBLIC, REFEREE, Viewer((RED, BLUE))):
        game.assert_rejected(viewer, Finish(), "Only a player")
        game.assert_rejected(viewer, EndTurn(), "after its contacts")


def test_a_design_added_at_setup_is_private_and_a_later_one_is_announced_with_its_values():
    game = PositionHarness()
    game.apply_command(RED, AddDesign(create_design(10, 30)))
    game.advance_to(1, "economic").apply_command(RED, AddDesign(create_design(60, 200, 17)))
    game.finish_phase(RED)
    assert "Type" not in game.get_log_text(BLUE)
    game.advance_to(5, "economic")
    assert "Type 10-30" not in game.get_log_text(BLUE)
    assert game.get_log_text(PUBLIC).count("Red adds the design Type 60-200: mass 60, cost 200, hull 17") == 1


def test_a_design_needs_valid_values_and_a_unique_name():
    game = PositionHarness()
    game.assert_rejected(RED, AddDesign(create_design(cost=0)), "Cost must be")
    for name in ("wren", "AVON"):
        game.assert_rejected(RED, AddDesign(replace(create_design(), name=name)), "already in use")


def test_names_are_unique_in_the_campaign_even_when_the_list_runs_out():
    game = PositionHarness(3, budget=10_000)
    for seat in (RED, BLUE, GREEN):
        game.apply_command(seat, SetStartingShips(game.resolve_design_key(seat, "Wren"), 200))
    names = {ship.name for empire in game.state.empires for ship in empire.list_ships()}
    assert len(names) == 600
    assert not names & {star.name for star in game.starmap.stars}
    assert not names & {design.name for design in game.get_empire(RED).designs.values()}


def test_a_new_ship_skips_a_name_given_to_a_design():
    reference_game, game = PositionHarness(), PositionHarness()
    name = reference_game.get_ship(reference_game.add_fleet(RED, AVON, "Wren")).name
    game.apply_command(RED, AddDesign(replace(create_design(), name=name)))
    assert game.get_ship(game.add_fleet(RED, AVON, "Wren")).name != name


def test_renaming_is_rejected_only_against_names_the_player_knows():
    game = PositionHarness(3)
    first_ship, second_ship = game.add_fleet(RED, AVON, "Wren", "Wren")
    rival_ship = game.add_fleet(GREEN, MULL, "Wren")
    game.apply_command(RED, RenameShip(first_ship, "  Last   Word "))
    assert game.get_ship(first_ship).name == "Last Word"
    game.apply_command(RED, RenameShip(first_ship, "LAST WORD"))
    for name in ("last word", "Glen", "Kestrel"):
        game.assert_rejected(RED, RenameShip(second_ship, name), "already in use")
    game.assert_rejected(RED, RenameShip(second_ship, " "), "needs a name")
    game.assert_rejected(RED, RenameShip(rival_ship, "Mine"), "no such ship")
    game.apply_command(RED, RenameShip(second_ship, game.get_ship(rival_ship).name))


def test_fleet_names_are_unique_within_an_empire():
    game = PositionHarness()
    first_fleet, second_fleet = (game.get_fleet_id(game.add_fleet(RED, AVON, "Wren")) for _ in range(2))
    game.apply_command(RED, RenameFleet(first_fleet, "Home Guard"))
    assert game.get_empire(RED).get_fleet(first_fleet).name == "Home Guard"
    game.assert_rejected(RED, RenameFleet(second_fleet, "home guard"), "already have")


def test_preset_option_values():
    assert Options(**PRESETS["as-written"].values) == Options()
    short_war = Options(**PRESETS["short-war"].values)
    assert (short_war.build_times, short_war.turn_limit) == ((1, 1, 2, 4), 24)
    assert (short_war.supply_source) == "home"
    assert (short_war.claim_needs) == "armed"
    assert (short_war.withdrawal_yields) is True


def test_a_late_joiner_and_changed_options_use_the_configured_roster():
    game = PositionHarness()
    roster_design = create_design()
    game.state, _ = RULES.copy_with_roster(RosterConfig((RosterEntry(roster_design, 2),))).create_state(
        RING_MAP, [Seat("Red"), Seat("Blue")], Options(), 1
    )
    game.apply_command(REFEREE, AddEmpire("Green", MULL, 500))
    game.apply_command(REFEREE, SetOptions(Options(forward_bases=True)))
    for empire in game.state.empires:
        assert [empire.designs[key].name for key in empire.catalog] == [roster_design.name, "Eyrie"]
        assert len(empire.list_ships()) == 2
