"""Battle outcomes: which force holds the sector, retreats, and trapped ships."""

import pytest

from game.battle.orders import AutoResolve
from game.battle.resolution import AcceptResult, EnterResult, PlayOnBoard
from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, Viewer
from game.errors import UserError
from game.maps.starmap import Star, Starmap
from game.rulesets.wild_empires import ai, assault
from game.rulesets.wild_empires.assault import Bombard, Invade, SetPlan
from game.rulesets.wild_empires.battles import EndBattlesStep, Retreat
from game.rulesets.wild_empires.empire import AssaultPlan
from tests.rulesets.wild_empires.harness import GRID, HEX_BY_NAME, ROW_MAP, STARS, WildEmpiresHarness

COMBATANT_VIEWER = Viewer((0, 1))
THREE_HOME_MAP = Starmap(
    "Row",
    GRID,
    tuple(Star("Pine", 19, 1, home=3, planet="A") if star.name == "Pine" else star for star in STARS),
    voids=ROW_MAP.voids,
)


def start_battle(sector, **options):
    game = WildEmpiresHarness(**options)
    game.own_ship_ids = game.add_ships(0, sector, "Condor")
    game.rival_ship_ids = game.add_ships(1, sector, "Condor")
    game.finish_step()
    return game


def enter_result(game, *fates, hull_lost=0):
    """Enter the only pending battle's result. `fates` has the fate of each seat's ships, in seat order."""
    [sheet] = game.get_view(COMBATANT_VIEWER).battles
    results = {ship.id: ShipResult(fates[ship.seat], hull_lost) for ship in sheet.ships}
    game.apply_command(COMBATANT_VIEWER, EnterResult(sheet.hex_index, results))


def list_ship_sectors(game):
    """Return the sector name of each empire's newest ship."""
    return [game.starmap.get_hex_name(empire.ships[-1].hex_index) for empire in game.state.empires]


def test_the_loser_retreats_to_a_sector_that_is_neutral_or_its_own():
    game = start_battle("Gorse")
    with pytest.raises(UserError, match="Settle the battle at Gorse"):
        game.apply_command(PUBLIC, EndBattlesStep())
    enter_result(game, Fate.STAYED, Fate.DISENGAGED, hull_lost=4)
    with pytest.raises(UserError, match="neutral or yours"):
        game.apply_command(PUBLIC, Retreat(HEX_BY_NAME["Gorse"], 1, HEX_BY_NAME["Cedar"]))
    game.apply_command(PUBLIC, EndBattlesStep())
    assert list_ship_sectors(game) == ["Gorse", "Nettle"]
    assert game.get_ship(game.own_ship_ids).damage == 4


def test_a_player_chooses_their_own_retreat_and_no_other():
    game = start_battle("Nettle")
    enter_result(game, Fate.DISENGAGED, Fate.STAYED)
    with pytest.raises(UserError, match="another player's"):
        game.apply_command(1, Retreat(HEX_BY_NAME["Nettle"], 0, HEX_BY_NAME["Void"]))
    game.apply_command(0, Retreat(HEX_BY_NAME["Nettle"], 0, HEX_BY_NAME["Void"]))
    game.apply_command(PUBLIC, EndBattlesStep())
    assert list_ship_sectors(game) == ["Void", "Nettle"]


@pytest.mark.parametrize(
    ("sector", "expected_sectors"), [("Cedar", ["Cedar", "Gorse"]), ("Gorse", ["Cedar", "Nettle"])]
)
def test_after_an_undecided_battle_the_owner_stays_and_simultaneous_arrivals_all_leave(
    sector, expected_sectors
):
    game = start_battle(sector)
    enter_result(game, Fate.STAYED, Fate.STAYED)
    game.apply_command(PUBLIC, EndBattlesStep())
    assert list_ship_sectors(game) == expected_sectors


def test_after_an_undecided_battle_in_a_neutral_sector_the_first_to_arrive_stays():
    game = WildEmpiresHarness()
    game.add_ships(1, "Void", "Condor")
    game.finish_step()
    game.move_ships(0, game.add_ships(0, "Nettle", "Condor"), "Void")
    game.finish_step()
    enter_result(game, Fate.STAYED, Fate.STAYED)
    game.apply_command(PUBLIC, EndBattlesStep())
    assert list_ship_sectors(game) == ["Nettle", "Void"]


def retreat_into_nettle(plan=None):
    """Return a game in which seat 1 has retreated to Nettle, where seat 0 has ships. Both carry troops."""
    game = WildEmpiresHarness()
    game.set_planet("Nettle", None, 200)
    game.add_ships(0, "Nettle", "Stork", troops=600)
    game.warship_ids = game.add_ships(0, "Nettle", "Condor")
    game.add_ships(0, "Gorse", "Condor")
    game.add_ships(1, "Gorse", "Stork", troops=600)
    game.apply_command(0, SetPlan(HEX_BY_NAME["Nettle"], plan))
    game.finish_step()
    enter_result(game, Fate.STAYED, Fate.DISENGAGED)
    game.apply_command(PUBLIC, EndBattlesStep())
    return game


def test_a_retreat_starts_no_second_battle_and_prevents_bombardment_but_not_a_landing():
    game = retreat_into_nettle()
    with pytest.raises(UserError, match="free of enemy ships"):
        game.apply_command(0, Bombard(HEX_BY_NAME["Nettle"], game.warship_ids))
    game.apply_command(0, Invade(HEX_BY_NAME["Nettle"], 600))
    assert (game.get_owner("Nettle"), game.get_troop_count("Nettle")) == (0, 600 - 2 * 200)
    game.finish_step()
    assert not game.state.displaced_forces
    game.finish_step()
    assert list(game.get_view().unresolved_battles) == [HEX_BY_NAME["Nettle"]]


def test_a_force_that_retreated_cannot_land_where_an_enemy_holds_the_sector():
    game = retreat_into_nettle()
    assert game.state.pending_seats == [0]
    assert assault.is_landing_blocked(game.get_view(1), HEX_BY_NAME["Nettle"])


def test_a_storm_plan_lands_without_bombarding_under_retreated_ships():
    game = retreat_into_nettle(AssaultPlan.STORM)
    assert (game.get_owner("Nettle"), game.get_troop_count("Nettle"), game.state.bombarded) == (0, 200, [])


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_the_ai_lands_under_retreated_ships(level):
    view = retreat_into_nettle().get_view(0)
    assert ai.suggest_assault(view, level) == Invade(HEX_BY_NAME["Nettle"], 600)


@pytest.mark.parametrize(("owner", "expected_captor"), [(2, 2), (0, 0), (None, 0), (1, 0)])
def test_trapped_ships_go_to_the_sectors_controller_or_else_to_the_fields_holder(owner, expected_captor):
    game = WildEmpiresHarness(starmap=THREE_HOME_MAP, player_kinds=("human",) * 3)
    for sector, seat in (("Cedar", 0), ("Gorse", owner), ("Nettle", 0)):
        game.set_planet(sector, seat)
    game.add_ships(0, "Gorse", "Condor")
    game.add_ships(0, "Gorse", "Stork", troops=600)
    trapped_ids = game.add_ships(1, "Gorse", "Condor")
    game.finish_step()
    enter_result(game, Fate.STAYED, Fate.DISENGAGED)
    game.apply_command(PUBLIC, Retreat(HEX_BY_NAME["Gorse"], 1, "surrender"), EndBattlesStep())
    captor = game.get_empire(expected_captor)
    assert captor.get_remaining_hull(game.get_ship(trapped_ids, expected_captor)) == 1
    assert not assault.is_landing_blocked(game.get_view(0), HEX_BY_NAME["Gorse"])


@pytest.mark.parametrize(("choice", "expected_hulls"), [("scuttle", [4, 39]), ("surrender", [4, 39, 1])])
def test_trapped_ships_are_scuttled_or_surrendered(choice, expected_hulls):
    game = start_battle("Birch")
    enter_result(game, Fate.STAYED, Fate.DISENGAGED)
    with pytest.raises(UserError, match="must choose an end"):
        game.apply_command(PUBLIC, EndBattlesStep())
    game.apply_command(PUBLIC, Retreat(HEX_BY_NAME["Birch"], 1, choice), EndBattlesStep())
    assert [*map(game.get_empire().get_remaining_hull, game.get_empire().ships)] == expected_hulls
    assert len(game.get_empire(1).ships) == 1


def test_fighting_on_is_one_more_battle_to_the_death():
    game = start_battle("Birch")
    enter_result(game, Fate.STAYED, Fate.DISENGAGED)
    game.apply_command(PUBLIC, Retreat(HEX_BY_NAME["Birch"], 1, "fight on"))
    assert game.get_view(COMBATANT_VIEWER).battles[0].last_stand
    enter_result(game, Fate.STAYED, Fate.DISENGAGED)
    with pytest.raises(UserError, match="cannot fight on"):
        game.apply_command(PUBLIC, Retreat(HEX_BY_NAME["Birch"], 1, "fight on"))


@pytest.mark.parametrize("terrain", [False, True])
def test_the_board_has_the_sectors_terrain_under_that_option(terrain):
    game = start_battle("Nettle", terrain=terrain)
    hex_index = HEX_BY_NAME["Nettle"]
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(hex_index))
    assert bool(game.state.boards[hex_index].asteroids) == terrain
    while game.state.boards[hex_index].step != "over":
        game.apply_command(COMBATANT_VIEWER, PlayOnBoard(hex_index, AutoResolve()))
    game.apply_command(COMBATANT_VIEWER, AcceptResult(hex_index))
    assert not game.get_view().unresolved_battles
    assert "Battle of Nettle" in game.get_log_text(0)


def test_only_combatants_see_the_ships():
    game = start_battle("Nettle")
    assert not game.get_view().battles
    assert len(game.get_view(0).battles[0].ships) == 2
