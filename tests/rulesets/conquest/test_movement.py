"""Movement, dust clouds, range, fuel, exploration, and which seats are prompted for orders."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from game.engine.events import PUBLIC
from game.errors import UserError
from game.maps.generator import generate_starmap
from game.maps.lanes import BY_HEX
from game.maps.loader import open_map
from game.maps.star_field import classify_star_color, get_cloud_hexes
from game.maps.starmap import Star
from game.maps.tiled import write_map
from game.rulesets.conquest import ai
from game.rulesets.conquest.colonies import SetPost
from game.rulesets.conquest.commands import FinishStep, SetPromptEveryTurn
from game.rulesets.conquest.empire import Planet
from game.rulesets.conquest.movement import Explore
from game.rulesets.conquest.setup import generate_system
from tests.rulesets.conquest.harness import FIELD_MAP, GRID, HEX_BY_NAME, TERRAN, ConquestHarness, get_site_id


def get_fleet_column(game):
    return GRID.get_cell(game.get_empire().fleets[0].hex_index)[0]


def get_route_warning(game):
    view = game.get_view(0)
    return view.parts.range_rule.get_route_warning(
        view.space, view.own_empire, view.own_empire.fleets[0], view.speed
    )


def test_dust_is_entered_only_as_a_first_step_and_ends_the_move():
    cloud_hexes = tuple(GRID.get_hex_index(4, row) for row in range(GRID.rows))
    game = ConquestHarness(starmap=replace(FIELD_MAP, painted=(("cloud", cloud_hexes),)))
    columns = []
    game.grant_technologies("speed 3")
    game.send_fleet(game.add_fleet(0, "Ash", corvette=1), "Elm")
    for _ in range(3):
        game.advance_turns()
        columns.append(get_fleet_column(game))
    assert columns == [3, 4, 6]


def test_new_orders_are_taken_only_at_a_star_until_deep_signals():
    game = ConquestHarness()
    fleet_id = game.add_fleet(0, "Ash", corvette=1)
    game.send_fleet(fleet_id, "Elm")
    game.advance_turns()
    with pytest.raises(UserError, match="only at a star"):
        game.send_fleet(fleet_id, "Ash")
    game.grant_technologies("deep signals")
    game.send_fleet(fleet_id, "Ash")
    with pytest.raises(UserError, match="head for a star"):
        game.send_fleet(fleet_id, 1)


@pytest.mark.parametrize(
    ("rule", "technologies", "farthest_star"),
    [("posts", (), "Elm"), ("posts then 12", ("long range",), "Fir"), ("posts", ("long range",), "Yew")],
)
def test_all_but_scouts_stay_in_range(rule, technologies, farthest_star):
    game = ConquestHarness(range=rule)
    game.grant_technologies(*technologies)
    fleet_id = game.add_fleet(0, "Ash", corvette=9, scout=1)
    game.send_fleet(fleet_id, farthest_star, corvette=1)
    game.send_fleet(fleet_id, "Yew", scout=1)
    for star in [star for star in HEX_BY_NAME if HEX_BY_NAME[star] > HEX_BY_NAME[farthest_star]]:
        with pytest.raises(UserError, match="of a command post"):
            game.send_fleet(fleet_id, star, corvette=1)


def test_a_fleet_whose_command_post_is_gone_is_warned_and_then_lost():
    game = ConquestHarness()
    game.set_colony(0, "Elm", 5)
    game.add_fleet(0, "Oak", corvette=1)
    assert not get_route_warning(game)
    assert game.get_view(PUBLIC).posts == {HEX_BY_NAME["Elm"]: [0]}
    game.apply_command(0, SetPost(get_site_id("Elm"), False))
    assert "be lost" in get_route_warning(game)
    game.advance_turns()
    assert not game.get_empire().fleets
    assert not game.get_view(PUBLIC).posts


@pytest.mark.parametrize(
    ("escort_count", "options", "min_losses", "max_losses"),
    [(0, {}, 75, 125), (1, {}, 0, 0), (0, {"range": "gas giants"}, 0, 0)],
)
def test_unarmed_ships_die_on_a_one_at_a_new_star_unless_escorted(
    escort_count, options, min_losses, max_losses
):
    game = ConquestHarness(**options)
    game.add_fleet(0, "Ash", is_surveyed=False, transport=600, corvette=escort_count)
    game.advance_turns()
    assert min_losses <= 600 - game.get_empire().count_units_at(HEX_BY_NAME["Ash"])["transport"] <= max_losses
    assert HEX_BY_NAME["Ash"] in game.get_view(0).systems
    assert not game.get_view(1).systems
    assert not game.get_view(PUBLIC).systems


def test_a_warship_with_no_gas_giant_waits_for_a_tanker_but_a_scout_gets_back():
    game = ConquestHarness("maximalist")
    for star in ("Ash", "Elm"):
        game.set_planets(star, TERRAN, gas_giant=False)
    fleet_id = game.add_fleet(0, 0, escort=1, scout=1)
    game.send_fleet(fleet_id, "Elm")
    assert "Unless it finds fuel" in get_route_warning(game)
    game.advance_turns(3)
    assert "is stranded" in get_route_warning(game)
    with pytest.raises(UserError, match="fuel for 2 hexes"):
        game.send_fleet(fleet_id, 0)
    game.send_fleet(fleet_id, 0, scout=1)
    game.add_fleet(0, "Elm", escort=1, scout=1, tanker=1)
    game.advance_turns()
    assert not get_route_warning(game)
    assert not game.get_empire().fleets[0].fuel_used


def test_a_new_colony_refuels_the_ships_that_brought_its_people():
    game = ConquestHarness("maximalist")
    for star in ("Ash", "Elm"):
        game.set_planets(star, TERRAN, gas_giant=False)
    game.get_empire().surveys[HEX_BY_NAME["Elm"]] = game.state.systems[HEX_BY_NAME["Elm"]]
    fleet_id = game.add_fleet(0, 0, escort=1, transport=5)
    game.send_fleet(fleet_id, "Elm")
    game.advance_turns(3)
    game.send_fleet(fleet_id, 0)
    game.advance_turns(3)
    assert game.get_empire().list_fleets_at(0)


def test_retreating_into_more_enemies_does_not_loop_forever():
    dense_map = replace(
        FIELD_MAP, stars=tuple(Star(f"S{index}", *GRID.get_cell(index)) for index in range(80))
    )
    game = ConquestHarness(starmap=dense_map, range="discharge points")
    for hex_index in (0, 1, 2, 20, 21, 22, 40, 41):
        game.add_fleet(1, hex_index, scout=1)
    game.add_fleet(0, 0, scout=1)
    game.apply_command(0, FinishStep())
    assert game.status.stage == (1, "move of Antares Clans")


def test_a_long_route_goes_by_way_of_known_gas_giants():
    game = ConquestHarness("maximalist")
    fleet_id = game.add_fleet(0, "Ash", escort=1)
    with pytest.raises(UserError, match="no known refuelling"):
        game.send_fleet(fleet_id, "Yew")
    game.get_empire().surveys[HEX_BY_NAME["Fir"]] = game.state.systems[HEX_BY_NAME["Fir"]]
    game.send_fleet(fleet_id, "Yew")
    game.advance_turns(8)
    assert game.get_empire().list_fleets_at(HEX_BY_NAME["Yew"])


def test_with_discharge_points_any_star_refuels_and_one_empty_hex_in_six_has_a_brown_dwarf():
    game = ConquestHarness(range="discharge points")
    game.grant_technologies("speed 8")
    hexes = [
        hex_index
        for hex_index in range(1, 80)
        if hex_index not in HEX_BY_NAME.values() and GRID.get_distance(0, hex_index) <= 8
    ]
    fleet_id = game.add_fleet(0, 0, corvette=len(hexes) + 1)
    for hex_index in (*hexes, HEX_BY_NAME["Yew"]):
        game.send_fleet(fleet_id, hex_index, corvette=1)
    game.advance_turns(3)
    dwarf_hexes = {hex_index for hex_index, has_dwarf in game.get_empire().searched.items() if has_dwarf}
    assert len(game.get_empire().searched) == len(hexes)
    assert 0 < len(dwarf_hexes) < len(hexes) / 2
    refueled_hexes = {fleet.hex_index for fleet in game.get_empire().fleets if not fleet.fuel_used}
    assert refueled_hexes == dwarf_hexes | {HEX_BY_NAME["Yew"]}


def test_colonists_land_on_the_best_planet_and_uneventful_turns_have_no_prompt():
    game = ConquestHarness()
    game.set_planets("Elm", Planet("minimal", 40), Planet("Terran", 40))
    game.get_empire().surveys[HEX_BY_NAME["Elm"]] = game.state.systems[HEX_BY_NAME["Elm"]]
    game.send_fleet(game.add_fleet(0, 0, transport=35), "Elm")
    game.get_empire(1).prompts_every_turn = False
    game.apply_command(0, SetPromptEveryTurn(False), FinishStep())
    assert game.status.stage == (4, "production")
    assert game.get_empire().colonies[0].site == get_site_id("Elm", 1)


def test_explorers_choose_different_stars():
    game = ConquestHarness(range="discharge points")
    game.apply_command(0, Explore(game.add_fleet(0, 0, scout=2), {"scout": 2}))
    assert {fleet.destination for fleet in game.get_empire().fleets} == {
        HEX_BY_NAME["Ash"],
        HEX_BY_NAME["Elm"],
    }
    game.advance_turns(12)
    assert len(game.get_empire().surveys) == 5


def test_neither_unexplored_stars_nor_a_rivals_secrets_change_a_view_or_the_ais_orders():
    observations = []
    for planet, ships in ((TERRAN, {"scout": 1}), (Planet("barren", 10), {"death_star": 9})):
        game = ConquestHarness()
        for star in ("Elm", "Yew"):
            game.set_planets(star, planet)
        game.add_fleet(0, "Ash", transport=30, corvette=4)
        game.set_colony(1, "Yew", planet.capacity)
        game.add_fleet(1, "Oak", **ships)
        observations.append((game.get_view(0), game.get_view(PUBLIC), ai.suggest_orders(game.get_view(0))))
    assert observations[0] == observations[1]


def test_the_star_deck_follows_the_table():
    random_float = Random(1).random
    systems = [generate_system("yellow", random_float) for _ in range(4000)]
    kind_counts = Counter(planet.kind for system in systems for planet in system.planets)
    assert kind_counts.total() / 4000 == pytest.approx(1.4, abs=0.03)
    assert max(len(system.planets) for system in systems) == 3
    assert [
        28 * kind_counts[kind] / kind_counts.total() for kind in ("Terran", "sub-Terran", "minimal", "barren")
    ] == pytest.approx([15, 3, 4, 6], abs=0.5)
    assert all(
        system.gas_giant for system in systems if any(planet.kind == "Terran" for planet in system.planets)
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_map_has_54_colored_stars_and_dust_and_round_trips_through_a_file(tmp_path, seed):
    starmap = generate_starmap(32, 21, 4, seed, BY_HEX)
    color_counts = Counter(map(classify_star_color, starmap.stars))
    assert color_counts.total() == 54
    assert color_counts["yellow"] > color_counts["blue"] >= 4
    assert get_cloud_hexes(starmap)
    write_map(tmp_path / "field.tmx", starmap, seed)
    loaded_map = open_map(tmp_path / "field.tmx", BY_HEX)
    assert loaded_map.starmap == starmap
    assert not loaded_map.warnings
