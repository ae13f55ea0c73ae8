"""Troops aboard, logistics, transfers, and which seats are prompted for orders."""

import pytest

from game.errors import UserError
from game.rulesets.wild_empires.commands import FinishStep
from game.rulesets.wild_empires.movement import LoadTroops
from game.rulesets.wild_empires.transfers import AcceptPlanet, OfferPlanet
from game.rulesets.wild_empires.turn import ReopenStep
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, WildEmpiresHarness


def test_a_route_is_followed_at_one_sector_per_phase():
    game = WildEmpiresHarness()
    ships = game.add_ships(0, "Aster", "Roc")
    game.move_ships(0, ships, "Birch", "Cedar", "Gorse", "Nettle", "Void")
    visited_sectors = []
    while game.state.step == "orders":
        game.finish_step()
        visited_sectors.append(game.starmap.get_hex_name(game.get_ship(ships).hex_index))
    assert visited_sectors == ["Birch", "Cedar", "Gorse", "Nettle"]
    assert game.state.step == "economics"


def test_one_end_of_a_move_must_be_neutral_or_ones_own():
    game = WildEmpiresHarness()
    ships = game.add_ships(0, "Pine", "Roc")
    with pytest.raises(UserError, match=r"Logistics.*Rowan and Sloe"):
        game.move_ships(0, ships, "Rowan", "Sloe")
    with pytest.raises(UserError, match="adjacent"):
        game.move_ships(0, ships, "Nettle")
    game.set_planet("Sloe", 0)
    game.move_ships(0, ships, "Rowan", "Sloe", "Teak")
    game.set_planet("Sloe", 1)
    game.finish_step()
    game.advance_to("orders")
    assert (game.get_ship(ships).hex_index, game.get_ship(ships).route) == (HEX_BY_NAME["Rowan"], [])
    assert "logistics no longer allow" in game.get_log_text(0)


def test_fleets_that_swap_sectors_pass():
    game = WildEmpiresHarness()
    game.move_ships(0, game.add_ships(0, "Nettle", "Roc"), "Void")
    game.move_ships(1, game.add_ships(1, "Void", "Roc"), "Nettle")
    game.finish_step()
    assert not game.state.fronts
    assert game.get_empire().ships[-1].hex_index == HEX_BY_NAME["Void"]


def test_a_base_cannot_move():
    game = WildEmpiresHarness(home_base=1000)
    with pytest.raises(UserError, match="FTL"):
        game.move_ships(0, (game.get_empire().ships[0].id,), "Birch")


def test_one_troop_must_stay_and_rivals_learn_of_loading_only_when_the_step_ends():
    game = WildEmpiresHarness()
    ships = game.add_ships(0, "Birch", "Stork", 4)
    for troops, message in ((2000, "One troop must stay"), (2401, "2,400 free"), (-1, "carry 0 troops")):
        with pytest.raises(UserError, match=message):
            game.apply_command(0, LoadTroops(ships, troops))
    game.apply_command(0, LoadTroops(ships, 1999))
    assert [game.get_view(seat).get_garrison(HEX_BY_NAME["Birch"]) for seat in (0, 1)] == [1, 2000]
    game.finish_step()
    assert game.get_view(1).get_garrison(HEX_BY_NAME["Birch"]) == 1


@pytest.mark.parametrize(("sector", "message"), [("Birch", "at most 2,000"), ("Gorse", "not yours")])
def test_unloading_is_rejected_at_a_full_or_unowned_planet(sector, message):
    game = WildEmpiresHarness()
    with pytest.raises(UserError, match=message):
        game.apply_command(0, LoadTroops(game.add_ships(0, sector, "Stork", troops=5), -5))


def test_a_transfer_takes_both_players_and_the_garrison_goes_with_it():
    game = WildEmpiresHarness()
    game.apply_command(0, OfferPlanet(HEX_BY_NAME["Cedar"], 1))
    game.finish_step()
    assert game.get_owner("Cedar") == 0
    assert "offers you Cedar" in game.get_log_text(1)
    game.apply_command(1, AcceptPlanet(HEX_BY_NAME["Cedar"]), AcceptPlanet(HEX_BY_NAME["Birch"]))
    game.finish_step()
    assert (game.get_owner("Cedar"), game.get_troop_count("Cedar"), game.get_owner("Birch")) == (1, 2000, 0)


def test_standing_by_skips_the_turns_orders_until_something_happens():
    game = WildEmpiresHarness()
    game.move_ships(1, game.add_ships(1, "Nettle", "Stork"), "Gorse", "Cedar")
    game.apply_command(0, FinishStep(stand_by=True))
    game.apply_command(1, FinishStep())
    assert (game.state.phase, game.state.pending_seats) == (2, [1])
    game.apply_command(1, FinishStep())
    assert (game.state.phase, game.state.pending_seats) == (3, [0, 1])


def test_finished_orders_must_be_reopened_to_change_them():
    game = WildEmpiresHarness()
    ships = game.add_ships(0, "Aster", "Roc")
    game.apply_command(0, FinishStep())
    with pytest.raises(UserError, match="Reopen"):
        game.move_ships(0, ships, "Birch")
    game.apply_command(0, ReopenStep())
    game.move_ships(0, ships, "Birch")
    assert game.get_ship(ships).route == [HEX_BY_NAME["Birch"]]
