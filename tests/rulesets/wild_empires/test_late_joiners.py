"""An empire that the referee adds to a campaign in progress."""

import pytest

from game.engine.events import REFEREE
from game.errors import UserError
from game.rulesets.wild_empires import edits
from game.rulesets.wild_empires.economy import BuildShips
from game.rulesets.wild_empires.late_joiners import AddEmpire, select_b_planets
from game.rulesets.wild_empires.setup import BuyFleet
from tests.harness import GameHarness
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, ROW_MAP, SHRIKE_KEY, WildEmpiresHarness
from tests.rulesets.wild_empires.invariants import assert_invariants

ASTER, GORSE, NETTLE, PINE, VOID = map(HEX_BY_NAME.get, ("Aster", "Gorse", "Nettle", "Pine", "Void"))


def test_a_joiner_gets_a_class_a_home_full_garrisons_and_a_fleet_for_its_budget():
    game = WildEmpiresHarness(home_base=300)
    [event] = game.apply_command(REFEREE, AddEmpire(" Late ", GORSE, 3000, (PINE,)))
    assert_invariants(game.get_view(REFEREE))
    empire = game.get_empire(2)
    assert (event.audience, event.text) == (None, "Late joins the campaign at Gorse.")
    assert game.state.classes[GORSE] == "A"
    assert [game.get_troop_count(name) for name in ("Gorse", "Pine")] == [5000, 2000]
    assert empire.treasury + empire.sum_costs(empire.ships) == 3000 + 300
    assert [(force.seat, force.ship_count) for force in game.state.forces[GORSE]] == [(2, len(empire.ships))]
    assert game.state.pending_seats == [0, 1, 2]


def test_a_joiner_earns_income_builds_at_its_home_and_can_win():
    game = WildEmpiresHarness()
    game.apply_command(REFEREE, AddEmpire("Late", GORSE, 0, (PINE,)))
    game.advance_to("economics")
    assert game.get_empire(2).ledger == {"Brought forward": 0, "Planets": 150}
    game.apply_command(REFEREE, edits.SetTreasury(2, 500))
    game.apply_command(2, BuildShips(SHRIKE_KEY))
    assert [ship.hex_index for ship in game.get_empire(2).ships] == [GORSE]
    for name in ("Nettle", "Cedar"):
        game.set_planet(name, 2)
    game.apply_command(REFEREE, edits.EndCampaign())
    assert game.status.winners == (2,)
    assert [standing.planets for standing in game.get_view().history[2]] == [0, 2, 4]


def test_a_joiner_at_set_up_chooses_its_fleet_in_secret():
    game = GameHarness("wild-empires", starmap=ROW_MAP)
    game.apply_command(REFEREE, AddEmpire("Late", NETTLE, 1000))
    game.apply_command(2, BuyFleet({SHRIKE_KEY: 2}))
    assert not game.get_view().forces
    game.apply_command(REFEREE, edits.ForceFinishStep((0, 1, 2)))
    assert_invariants(game.get_view(REFEREE))
    assert game.get_view().forces[NETTLE][0].ship_count == 2


def test_estimates_of_a_joiners_fleet_use_the_public_budget_and_ship_counts():
    game = WildEmpiresHarness()
    game.apply_command(REFEREE, AddEmpire("Late", NETTLE, 3000))
    assert game.get_empire(0).intelligence[2] == 10_000 // len(game.get_empire(2).ships)
    assert game.get_empire(2).intelligence == {0: 10_000, 1: 10_000}


def test_a_joiner_does_not_make_another_empire_reuse_ship_names():
    game = WildEmpiresHarness()
    game.add_ships(0, "Aster", "Shrike", 40)
    game.apply_command(REFEREE, AddEmpire("Late", NETTLE, 0))
    game.add_ships(0, "Aster", "Shrike", 200)
    assert len({ship.name for ship in game.get_empire().ships}) == 241


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (AddEmpire("gm", NETTLE, 100), "cannot be named"),
        (AddEmpire("Late", NETTLE, -1), "budget must be"),
        (AddEmpire("Late", VOID, 100), "no planet there"),
        (AddEmpire("Late", HEX_BY_NAME["Birch"], 100), "Birch is not"),
        (AddEmpire("Late", ASTER, 100), "Aster is not"),
        (AddEmpire("Late", NETTLE, 100, (PINE,)), "Pine is not"),
        (AddEmpire("Late", GORSE, 100, (NETTLE,)), "different B planets"),
        (AddEmpire("Late", GORSE, 100, (GORSE,)), "different B planets"),
        (AddEmpire("Late", NETTLE, 100, (GORSE, GORSE)), "different B planets"),
    ],
)
def test_an_invalid_joiner_is_rejected(edit, message):
    game = WildEmpiresHarness()
    game.move_ships(0, (game.get_empire().ships[0].id,), "Birch")
    game.finish_step()
    game.set_planet("Aster", None)
    game.add_ships(1, "Pine", "Shrike")
    with pytest.raises(UserError, match=message):
        game.apply_command(REFEREE, edit)


def test_nobody_joins_during_battles_and_a_joiner_skips_the_current_assaults():
    game = WildEmpiresHarness()
    game.add_ships(0, "Pine", "Condor")
    game.advance_to("assaults")
    game.apply_command(REFEREE, AddEmpire("Late", NETTLE, 1000))
    assert game.state.pending_seats == [0]
    game.finish_step()
    assert game.state.pending_seats == [0, 1, 2]
    game.add_ships(1, "Pine", "Shrike")
    game.finish_step()
    with pytest.raises(UserError, match="battles first"):
        game.apply_command(REFEREE, AddEmpire("Later", GORSE, 1000))


def test_the_nearest_vacant_b_planets_are_suggested():
    view = WildEmpiresHarness().get_view(REFEREE)
    assert select_b_planets(view, NETTLE, 2) == [GORSE, PINE]
    assert select_b_planets(view, GORSE, 2) == [PINE]


def test_a_joiner_may_take_the_planets_of_a_retired_empire():
    game = WildEmpiresHarness(starmap=None, player_kinds=("human",) * 3)
    home_hex, *b_planets = game.state.starts[1]
    game.apply_command(REFEREE, edits.RetireEmpire(1), AddEmpire("Heir", home_hex, 1000, tuple(b_planets)))
    assert_invariants(game.get_view(REFEREE))
    assert game.get_view().list_planets(3) == game.state.starts[1]
