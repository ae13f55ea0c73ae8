"""The referee's edits in Conquest."""

import pytest

from game import catalog
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.errors import UserError
from game.maps.generator import build_loaded_map
from game.match.match import Match
from game.rulesets.conquest import layers
from game.rulesets.conquest.commands import FinishStep
from game.rulesets.conquest.edits import (
    SetColony,
    SetFuel,
    SetPlanets,
    SetProject,
    SetResearch,
    SetShips,
    TransferShips,
)
from game.rulesets.conquest.empire import Hull, Planet
from game.rulesets.conquest.match_edits import AddEmpire, Advance, EndCampaign, Retire
from game.rulesets.conquest.options import PRESETS, Options
from game.rulesets.conquest.production import Spend
from game.rulesets.conquest.production_edits import AddBuild, ChangeBuild, SetPoints, SetYard, TransferPoints
from game.rulesets.conquest.research import FundResearch, SetLead
from tests.harness import GameHarness
from tests.rulesets.conquest.harness import FIELD_MAP, GRID, HEX_BY_NAME, TERRAN, ConquestHarness, get_site_id

TOP_RIGHT = GRID.columns - 1
BOTTOM_LEFT = GRID.columns * (GRID.rows - 1)
ASH, ELM, OAK = (HEX_BY_NAME[name] for name in ("Ash", "Elm", "Oak"))
ASH_SITE, OAK_SITE = get_site_id("Ash"), get_site_id("Oak")


def create_three_seat_game(preset="minimalist"):
    game = ConquestHarness(preset)
    game.apply_command(REFEREE, AddEmpire("Late", TOP_RIGHT, 0))
    game.get_empire(2).prompts_every_turn = True
    return game


def assert_rejected(game, edit, message):
    with pytest.raises(UserError, match=message):
        game.apply_command(REFEREE, edit)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_late_joiner_gets_the_starting_units_and_moves_last_in_the_same_turn(preset):
    game = ConquestHarness(preset)
    events = game.apply_command(REFEREE, AddEmpire("Late", TOP_RIGHT, 0))
    assert game.get_empire(2).count_units_at(TOP_RIGHT) == game.get_view().parts.starting_units
    assert not game.get_empire(2).colonies
    assert [event.audience for event in events] == [None]
    assert {len(standings) for standings in game.state.history} == {3}
    game.advance_step()
    game.advance_step()
    assert (game.status.turn, game.status.phase, game.status.pending_seats) == (1, "move of Late", ((2,),))


def test_the_governors_spend_the_whole_budget_of_a_joiner_outside_production():
    game = ConquestHarness("radical")
    game.apply_command(REFEREE, AddEmpire("Late", TOP_RIGHT, 102))
    parts, empire = game.get_view().parts, game.get_empire(2)
    assert (
        parts.compute_price(empire.count_units_at(TOP_RIGHT))
        == parts.compute_price(parts.starting_units) + 102
    )
    assert empire.lead == "JUMP"


def test_a_joiner_in_a_production_turn_spends_its_own_budget():
    game = ConquestHarness()
    game.set_colony(0, "Ash", 10)
    game.advance_to_production()
    game.apply_command(REFEREE, AddEmpire("Late", TOP_RIGHT, 40))
    game.apply_command(2, Spend({game.get_empire(2).colonies[0].site: {"corvette": 5}}), FinishStep())
    game.apply_command(REFEREE, Advance((0, 1)))
    assert game.state.turn == 5
    assert game.get_empire(2).count_units_at(TOP_RIGHT)["corvette"] == 9
    assert not game.get_empire(2).colonies


def test_a_radical_joiner_picks_its_lead_only_in_its_first_production_turn():
    game = ConquestHarness("radical")
    game.set_colony(0, "Ash", 1)
    game.advance_to_production()
    game.apply_command(REFEREE, AddEmpire("Late", TOP_RIGHT, 0))
    game.apply_command(2, SetLead("SPACE"))
    assert game.get_empire(2).lead == "SPACE"
    with pytest.raises(UserError, match="picks its lead"):
        game.apply_command(0, SetLead("SPACE"))


def test_a_corner_is_free_only_if_it_is_unused_or_its_empire_is_retired():
    game = create_three_seat_game()
    assert_rejected(game, AddEmpire("Fourth", TOP_RIGHT, 0), "at a free corner")
    assert_rejected(game, AddEmpire("Fourth", ASH, 0), "at a free corner")
    assert_rejected(game, AddEmpire("Fourth", BOTTOM_LEFT, 1001), "from 0 to 1,000")
    game.apply_command(REFEREE, AddEmpire("Fourth", BOTTOM_LEFT, 0))
    assert_rejected(game, AddEmpire("Fifth", 0, 0), "No corner is free")
    game.apply_command(REFEREE, Retire(0), AddEmpire("Fifth", 0, 0))
    sites = layers.build_static_layer(game.get_view()).sites
    assert [site.owner for site in sites if site.hex_index == 0] == [4]


def test_a_retired_seat_is_skipped_in_movement_and_production():
    game = create_three_seat_game()
    game.apply_command(REFEREE, Retire(0))
    assert game.status.eliminated_seats == (0,)
    assert game.status.pending_seats == ((1,),)
    assert_rejected(game, Retire(1), "would leave one empire")
    assert_rejected(game, SetShips(0, ASH, {"scout": 1}), "out of the game")
    while game.state.step != "production":
        assert game.state.seat != 0
        game.apply_command(REFEREE, Advance(tuple(game.state.pending_seats)))
    assert game.state.pending_seats == [1, 2]


def test_a_retired_empire_does_not_share_a_win_with_no_points():
    game = create_three_seat_game()
    game.apply_command(REFEREE, Retire(1), EndCampaign())
    assert game.state.outcome.winners == (0, 2)


def test_retiring_returns_its_conquests_and_leaves_its_conquered_colonies_with_their_holders():
    game = create_three_seat_game()
    game.set_colony(0, "Ash", 10)
    game.set_colony(1, "Elm", 20)
    game.set_colony(1, "Fir", 30)
    game.add_fleet(1, "Ash", corvette=1)
    game.add_fleet(0, "Elm", corvette=1)
    game.advance_turns()
    assert game.get_empire(1).find_colony(ASH_SITE).founder == 0
    game.apply_command(REFEREE, Retire(1))
    founders = {colony.site: colony.founder for colony in game.get_empire(0).colonies}
    assert founders == {ASH_SITE: 0, get_site_id("Elm"): 0}
    assert not game.get_empire(1).colonies
    assert all(1 not in seats for seats in [*game.state.presence.values(), *game.state.posts.values()])


def test_a_remote_sighting_of_a_removed_colony_lasts_until_the_star_is_visited():
    game = ConquestHarness()
    game.set_colony(1, "Elm", 10, base=1)
    game.add_fleet(0, "Elm", scout=1)
    game.apply_command(REFEREE, SetShips(0, ELM, {}))
    game.set_colony(1, "Elm", 0)
    assert list(game.get_empire(0).sightings) == [get_site_id("Elm")]
    game.add_fleet(0, "Elm", corvette=1)
    assert not game.get_empire(0).sightings


def test_transferred_ships_reveal_neither_hex_to_the_other_empire():
    game = create_three_seat_game()
    game.add_fleet(0, "Ash", corvette=3, transport=5)
    assert_rejected(game, TransferShips(0, ASH, {"corvette": 4}, 1, OAK), "has 3 corvettes there")
    assert_rejected(game, TransferShips(0, ASH, {"corvette": 1}, 0, ASH), "another hex or another empire")
    source_event, target_event = game.apply_command(REFEREE, TransferShips(0, ASH, {"corvette": 2}, 1, OAK))
    assert game.get_empire(0).count_units_at(ASH) == {"corvette": 1, "transport": 5}
    assert game.get_empire(1).count_units_at(OAK) == {"corvette": 2}
    assert game.state.presence[OAK] == [1]
    assert (source_event.audience, target_event.audience) == ((0,), (1,))
    assert "Oak" not in source_event.text
    assert "Ash" not in target_event.text


def test_fuel_is_set_only_under_a_fuel_rule():
    game = ConquestHarness("maximalist")
    fleet_id = game.add_fleet(0, ASH + 1, escort=1)
    game.apply_command(REFEREE, SetFuel(0, fleet_id, 3))
    assert game.get_empire().get_fleet(fleet_id).fuel_used == 5
    assert_rejected(game, SetFuel(0, fleet_id, 9), "0 to 8 hexes")
    assert_rejected(ConquestHarness(), SetFuel(0, 1, 3), "no fuel")


def test_new_planets_change_the_output_and_reach_only_those_who_explored_the_star():
    game = ConquestHarness()
    game.set_colony(0, "Ash", 30)
    planets = Planet("barren", 10, True), TERRAN
    [event] = game.apply_command(REFEREE, SetPlanets(ASH, planets, True))
    assert event.audience == (0,)
    assert game.get_view(0).systems[ASH].planets == planets
    assert ASH not in game.get_view(1).systems
    game.apply_command(REFEREE, SetColony(1, get_site_id("Ash", 1), 5, 0, {}))
    assert_rejected(game, SetPlanets(ASH, planets[:1], True), "Remove the colony on Ash II")
    assert_rejected(game, SetPlanets(ASH, planets * 2, True), "1 to 3 planets")
    assert game.advance_to_production().output == 20


def test_a_radical_system_has_a_habitability_and_a_rating():
    game = ConquestHarness("radical")
    game.set_colony(0, "Ash", 4)
    assert_rejected(game, SetPlanets(ASH, (TERRAN,), True), "one system")
    game.apply_command(REFEREE, SetPlanets(ASH, (Planet("system", habitability=2, rating=9),), True))
    assert game.advance_to_production().output == 36


def test_points_are_set_and_transferred_only_in_production_and_cancel_unaffordable_orders():
    game = ConquestHarness(research="fixed")
    game.set_colony(0, "Ash", 30)
    game.set_colony(1, "Oak", 30)
    assert_rejected(game, SetPoints(ASH_SITE, 50), "only in a production turn")
    game.advance_to_production()
    game.apply_command(REFEREE, SetPoints(ASH_SITE, 50), SetPoints(OAK_SITE, 0))
    game.apply_command(0, Spend({ASH_SITE: {"corvette": 4}}), FundResearch("bases", 10))
    assert_rejected(game, TransferPoints(ASH_SITE, OAK_SITE, 41), "already spent 10 IP")
    game.apply_command(REFEREE, TransferPoints(ASH_SITE, OAK_SITE, 8))
    assert game.get_empire().colonies[0].orders == {"corvette": 4}
    game.apply_command(REFEREE, TransferPoints(ASH_SITE, OAK_SITE, 1))
    assert game.get_empire().colonies[0].orders == {}
    assert [empire.colonies[0].output for empire in game.state.empires] == [41, 9]
    assert "Oak" not in game.get_log_text(0)
    assert "Ash" not in game.get_log_text(1)


def test_a_free_hull_goes_with_its_colony_and_is_launched():
    game = ConquestHarness("maximalist")
    game.set_colony(0, "Ash", 30)
    assert_rejected(game, AddBuild(ASH_SITE, 0, "battleship", 20), "capacity 3 cannot start")
    assert_rejected(game, SetYard(ASH_SITE, 0, None), "at least one yard")
    assert_rejected(game, SetYard(ASH_SITE, 0, 7), "price of a class")
    game.apply_command(
        REFEREE,
        SetYard(ASH_SITE, 1, 20),
        SetYard(ASH_SITE, 0, None),
        AddBuild(ASH_SITE, 0, "escort", 4),
        AddBuild(ASH_SITE, 0, "battleship", 20),
        ChangeBuild(ASH_SITE, 0, 0, None),
        ChangeBuild(ASH_SITE, 0, 0, 5),
    )
    assert [yard.hulls for yard in game.get_empire().colonies[0].yards] == [[Hull("battleship", 5)]]
    assert "battleship" not in game.get_log_text(1)
    game.set_colony(1, "Ash", 30)
    game.advance_step()
    assert game.get_empire(1).count_units_at(ASH) == {"battleship": 1}


def test_shield_hits_and_resources_are_set_under_their_rules():
    game = ConquestHarness("maximalist", research="deck")
    assert_rejected(game, SetColony(0, ASH_SITE, 5, 0, {}, shield_hits=3), "Only a siege shield")
    game.apply_command(REFEREE, SetColony(0, ASH_SITE, 5, 0, {"shield": 1}, resources=2, shield_hits=11))
    assert game.get_empire().colonies[0].shield_hits == 11
    game.set_colony(0, "Ash", 5)
    assert (game.get_empire().colonies[0].resources, game.get_empire().colonies[0].shield_hits) == (2, 0)
    assert_rejected(game, SetProject(0, "bases", 5), "no research points")


def test_a_project_stays_unfinished_when_a_granted_technology_discounts_it():
    game = ConquestHarness()
    assert_rejected(game, SetProject(0, "speed 4", 40), "0 to 39 points")
    game.apply_command(REFEREE, SetProject(0, "speed 4", 39), SetProject(0, "speed 3", 5))
    game.apply_command(REFEREE, SetResearch(0, ("speed 3",), {}))
    assert {key: project.points for key, project in game.get_empire().projects.items()} == {"speed 4": 29}


def test_a_battle_blocks_edits_to_the_map():
    game = create_three_seat_game()
    game.add_fleet(0, "Ash", corvette=3)
    game.add_fleet(1, "Ash", corvette=3)
    game.advance_step()
    for edit in (
        Retire(1),
        AddEmpire("Fourth", BOTTOM_LEFT, 0),
        TransferShips(0, ASH, {"corvette": 1}, 0, OAK),
    ):
        assert_rejected(game, edit, "battle end first")


def test_retiring_the_last_pending_seat_ends_the_setup():
    game = GameHarness("conquest", ("human",) * 3, FIELD_MAP)
    game.apply_command(REFEREE, Advance((1, 2)), Retire(0))
    assert (game.state.turn, game.state.pending_seats) == (1, [1])


def test_joining_and_retiring_survive_undo_reopening_replay_and_rewind(tmp_path):
    rules, loaded_map = catalog.load_ruleset("conquest"), build_loaded_map(FIELD_MAP, 1)
    match = Match.create(tmp_path / "war", rules, loaded_map, ["West", "East"], Options(), "War", 3)
    match.submit_command(REFEREE, Advance((0, 1)))
    first_move_step, original_view = match.file.head.step, match.get_view(REFEREE)
    for edit in (SetShips(0, ASH, {"scout": 1}), AddEmpire("Late", TOP_RIGHT, 0)):
        match.submit_command(REFEREE, edit)
        match.undo_command(REFEREE)
        assert match.get_view(REFEREE) == original_view
    match.submit_command(REFEREE, AddEmpire("Late", TOP_RIGHT, 25))
    match.submit_command(REFEREE, Retire(0))
    match.close()
    match = Match.open(match.file.path, catalog.load_ruleset)
    assert (match.names, match.status.eliminated_seats) == (["West", "East", "Late"], (0,))
    assert match.get_snapshot(Viewer((2,)), 0).view == match.get_snapshot(PUBLIC, 0).view
    match.rewind_to_step(first_move_step)
    assert match.get_view(REFEREE) == original_view
    match.restore_branch(match.file.head.branches[0])
    assert (len(match.names), match.status.eliminated_seats) == (3, (0,))
