"""The referee's edits."""

import pytest
from msgspec.structs import replace

from game.battle.resolution import EnterResult
from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.errors import UserError
from game.rulesets.wild_empires import edits, ship_edits
from game.rulesets.wild_empires.catalog import AddDesigns, RenameShip
from game.rulesets.wild_empires.economy import BuildShips
from game.rulesets.wild_empires.movement import LoadTroops
from game.rulesets.wild_empires.setup import BuyFleet
from game.rulesets.wild_empires.state import ForceSummary
from game.ships.designs import Design
from tests.harness import GameHarness
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, ROW_MAP, SHRIKE_KEY, WildEmpiresHarness
from tests.rulesets.wild_empires.invariants import assert_invariants


def test_only_the_referee_edits():
    for viewer in (0, PUBLIC):
        with pytest.raises(UserError, match="Only the referee"):
            WildEmpiresHarness().apply_command(viewer, edits.SetTreasury(0, 5))


def test_a_ship_is_moved_damaged_and_handed_over():
    game = WildEmpiresHarness()
    [ship] = game.add_ships(0, "Aster", "Stork")
    with pytest.raises(UserError, match="0 to 600 troops"):
        game.apply_command(REFEREE, ship_edits.SetShip(0, ship, 0, HEX_BY_NAME["Void"], 3, 601, 0))
    game.apply_command(REFEREE, ship_edits.SetShip(0, ship, 1, HEX_BY_NAME["Void"], 3, 70, 0))
    assert_invariants(game.get_view(REFEREE))
    assert (game.get_ship([ship], 1).damage, game.get_view().forces[HEX_BY_NAME["Void"]][0].seat) == (7, 1)


def test_an_absent_players_step_is_finished_and_the_campaign_can_be_ended():
    game = WildEmpiresHarness()
    game.apply_command(REFEREE, edits.ForceFinishStep((0, 1)))
    game.set_planet("Pine", 1)
    game.apply_command(REFEREE, edits.EndCampaign())
    assert (game.state.phase, game.status.winners) == (2, (1,))


def test_a_retired_empires_planets_are_neutral():
    game = WildEmpiresHarness(starmap=None, player_kinds=("human",) * 3)
    planets = game.get_view().list_planets(2)
    game.apply_command(REFEREE, edits.RetireEmpire(2))
    assert_invariants(game.get_view(REFEREE))
    assert [game.state.troops[hex_index] for hex_index in planets] == [2500, 1000, 1000]
    assert game.state.pending_seats == [0, 1]


def test_switching_hospitals_on_offers_the_hospital_ship():
    game = WildEmpiresHarness()
    game.apply_command(REFEREE, edits.SetOptions(replace(game.state.options, hospitals=True)))
    assert game.get_design_key("Dove") in game.get_empire(1).catalogue


def test_transferred_points_enter_both_ledgers_and_only_those_empires_are_told():
    game = WildEmpiresHarness(starmap=None, player_kinds=("human",) * 3)
    names, treasury = game.state.names, game.get_empire().treasury
    with pytest.raises(UserError, match="can give from 1 to"):
        game.apply_command(REFEREE, edits.TransferPoints(0, 1, treasury + 1))
    [event] = game.apply_command(REFEREE, edits.TransferPoints(0, 1, 300))
    assert_invariants(game.get_view(REFEREE))
    assert event.audience == (0, 1)
    assert game.get_empire(0).ledger == {"Brought forward": treasury, f"To {names[1]}": -300}
    assert game.get_empire(1).ledger == {"Brought forward": treasury, f"From {names[0]}": 300}


def test_transferred_ships_keep_their_load_and_damage_and_lose_their_route():
    game = WildEmpiresHarness(fleets_seen="open")
    ship_ids = game.add_ships(0, "Birch", "Stork", 3, troops=50, damage=2)
    game.move_ships(0, ship_ids, "Cedar")
    events = game.apply_command(REFEREE, ship_edits.TransferShips(0, ship_ids[:2], 1, HEX_BY_NAME["Pine"]))
    ships = game.get_empire(1).list_ships_at(HEX_BY_NAME["Pine"])
    assert [(ship.troops, ship.damage, ship.route) for ship in ships] == [(50, 2, [])] * 2
    assert [(event.audience, "Pine" in event.text) for event in events] == [((0,), False), ((1,), True)]
    cost = game.get_empire(1).get_design(ships[0]).cost
    assert game.state.forces[HEX_BY_NAME["Birch"]] == [ForceSummary(0, 1, cost)]
    assert game.state.forces[HEX_BY_NAME["Pine"]] == [ForceSummary(1, 2, 2 * cost)]


def test_a_transferred_ship_with_a_duplicate_name_is_renamed_in_private():
    game = WildEmpiresHarness()
    ship_ids = [game.get_empire(seat).ships[0].id for seat in (0, 1)]
    for seat, ship_id in enumerate(ship_ids):
        game.apply_command(seat, RenameShip(ship_id, "Twin"))
    game.apply_command(REFEREE, ship_edits.TransferShips(0, (ship_ids[0],), 1, HEX_BY_NAME["Teak"]))
    assert [ship.name for ship in game.get_empire(1).ships] == ["Twin", "Twin II"]
    assert "Twin II" not in game.get_log_text(0)


def test_removed_ships_are_not_refunded_and_only_their_owner_is_told():
    game = WildEmpiresHarness()
    ship_ids, treasury = game.add_ships(0, "Birch", "Stork", 2), game.get_empire().treasury
    [event] = game.apply_command(REFEREE, ship_edits.RemoveShips(0, ship_ids))
    assert event.audience == (0,)
    assert game.get_empire().treasury == treasury
    assert HEX_BY_NAME["Birch"] not in game.state.forces


def test_ships_at_a_battle_or_of_another_empire_cannot_be_transferred_or_removed():
    game = WildEmpiresHarness()
    ship_ids = game.add_ships(0, "Pine", "Shrike")
    game.add_ships(1, "Pine", "Shrike")
    home_ship_ids = (game.get_empire().ships[0].id,)
    game.finish_step()
    for edit, message in (
        (ship_edits.RemoveShips(0, ship_ids), "battle at Pine"),
        (ship_edits.TransferShips(0, home_ship_ids, 0, HEX_BY_NAME["Pine"]), "battle at Pine"),
        (ship_edits.TransferShips(0, home_ship_ids, 0, HEX_BY_NAME["Aster"]), "already"),
        (ship_edits.RemoveShips(0, ship_ids + home_ship_ids), "not all in one sector"),
        (ship_edits.RemoveShips(1, home_ship_ids), "has no such ship"),
        (ship_edits.RemoveShips(0, ()), "at least one"),
    ):
        with pytest.raises(UserError, match=message):
            game.apply_command(REFEREE, edit)


def test_a_ship_edit_does_not_reveal_ships_built_in_secret_in_that_sector():
    game = WildEmpiresHarness()
    game.advance_to("economics")
    game.apply_command(1, BuildShips(SHRIKE_KEY, 5))
    ship_ids = (game.get_empire().ships[0].id,)
    game.apply_command(REFEREE, ship_edits.TransferShips(0, ship_ids, 1, HEX_BY_NAME["Teak"]))
    assert game.get_view().forces == {HEX_BY_NAME["Teak"]: [ForceSummary(1, 2, 0)]}
    game.finish_step()
    assert game.get_view().forces == {HEX_BY_NAME["Teak"]: [ForceSummary(1, 7, 0)]}


def test_a_planets_class_sets_its_income_and_limits_its_garrison():
    game = WildEmpiresHarness()
    birch_hex = HEX_BY_NAME["Birch"]
    game.apply_command(REFEREE, edits.SetPlanetClass(birch_hex, "A"))
    assert game.get_view().compute_income(0) == 250
    game.set_planet("Birch", 0, 2100)
    game.apply_command(0, LoadTroops(game.add_ships(0, "Birch", "Stork"), 350))
    [event] = game.apply_command(REFEREE, edits.SetPlanetClass(birch_hex, "B"))
    assert event.text == "The referee makes Birch a class B planet, with 2,000 troops."
    assert [game.get_view(viewer).get_garrison(birch_hex) for viewer in (0, 1)] == [1750, 2000]
    with pytest.raises(UserError, match="home is always class A"):
        game.apply_command(REFEREE, edits.SetPlanetClass(HEX_BY_NAME["Aster"], "B"))
    game.advance_to("economics")
    with pytest.raises(UserError, match="this turn's production"):
        game.apply_command(REFEREE, edits.SetPlanetClass(birch_hex, "A"))


def test_a_rejected_design_is_never_announced_and_cannot_be_built_but_its_ships_remain():
    game = WildEmpiresHarness()
    game.apply_command(0, AddDesigns((Design("Lance", 30, 100, 12),)))
    design_key, ship_ids = game.get_design_key("Lance"), game.add_ships(0, "Aster", "Lance")
    with pytest.raises(UserError, match="that a player added"):
        game.apply_command(REFEREE, edits.RejectDesign(0, SHRIKE_KEY))
    game.apply_command(REFEREE, edits.RejectDesign(0, design_key))
    game.advance_to("economics")
    assert "Lance" not in game.get_log_text(1)
    assert game.get_ship(ship_ids).design == design_key
    with pytest.raises(UserError, match="no such design"):
        game.apply_command(0, BuildShips(design_key))


def test_no_edit_leaves_a_starting_fleet_with_a_design_that_its_empire_cannot_buy():
    game = GameHarness("wild-empires", starmap=ROW_MAP)
    game.apply_command(0, AddDesigns((Design("Lance", 30, 100, 12),)))
    design_key = game.state.empires[0].catalogue[-1]
    game.apply_command(0, BuyFleet({design_key: 1}))
    [ship] = game.state.empires[0].ships
    with pytest.raises(UserError, match="sell them first"):
        game.apply_command(REFEREE, edits.RejectDesign(0, design_key))
    with pytest.raises(UserError, match="only designs that it could buy"):
        game.apply_command(REFEREE, ship_edits.TransferShips(0, (ship.id,), 1, ship.hex_index))


def test_ending_the_campaign_during_battles_cancels_pending_retreats():
    game = WildEmpiresHarness()
    ship_ids = game.add_ships(0, "Pine", "Shrike")
    [rival_ship_id] = game.add_ships(1, "Pine", "Shrike")
    game.finish_step()
    results = {ship_ids[0]: ShipResult(Fate.DISENGAGED), rival_ship_id: ShipResult()}
    game.apply_command(Viewer((0, 1)), EnterResult(HEX_BY_NAME["Pine"], results))
    assert game.get_ship(ship_ids).retreating
    game.apply_command(REFEREE, edits.EndCampaign())
    assert_invariants(game.get_view(REFEREE))
