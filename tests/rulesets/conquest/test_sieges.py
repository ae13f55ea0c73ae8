"""Allocating fire to siege shields. A death star's 4d6 always beats a base's defence of 3."""

import pytest

from game.engine.events import REFEREE
from game.errors import UserError
from game.rulesets.conquest import ai, edits, sieges
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.commands import FinishStep
from game.rulesets.conquest.sieges import SetSiegeFire
from tests.rulesets.conquest.harness import HEX_BY_NAME, TERRAN, ConquestHarness, get_site_id

ELM, ELM_II = get_site_id("Elm"), get_site_id("Elm", 1)


def start_siege(ships, shield_count=1, **defenses):
    """Return a game at the landings prompt after `ships` arrive at Elm."""
    game = ConquestHarness("maximalist")
    game.set_planets("Elm", TERRAN, TERRAN)
    for colony_site in (ELM, ELM_II)[:shield_count]:
        game.apply_command(REFEREE, edits.SetColony(1, colony_site, 20, 0, {"shield": 1, **defenses}))
    game.send_fleet(game.add_fleet(0, HEX_BY_NAME["Elm"] - 1, **ships), "Elm")
    game.apply_command(0, FinishStep())
    assert game.state.step == "landings"
    return game


def get_shield_hits(game):
    return [colony.shield_hits for colony in game.get_empire(1).colonies]


def test_only_the_allocated_ships_fire_and_the_allocation_persists():
    game = start_siege({"death_star": 5})
    assert get_shield_hits(game) == [0]
    game.apply_command(0, SetSiegeFire(ELM, {"death star": 2}), Attack(ELM))
    assert get_shield_hits(game) == [2]
    game.advance_turns(2)
    assert get_shield_hits(game) == [4]
    game.apply_command(0, SetSiegeFire(ELM, None))
    game.advance_turns()
    assert get_shield_hits(game) == [9]


def test_ending_landings_fires_the_volley_once():
    game = start_siege({"death_star": 5})
    game.advance_turns()
    assert get_shield_hits(game) == [5]


def test_an_allocation_of_no_ships_is_a_blockade():
    game = start_siege({"death_star": 5})
    game.apply_command(0, SetSiegeFire(ELM, {"death star": 0}))
    with pytest.raises(UserError, match="No ship is allocated"):
        game.apply_command(0, Attack(ELM))
    game.advance_turns(2)
    assert get_shield_hits(game) == [0]
    assert game.get_empire(1).colonies[0].besieged


@pytest.mark.parametrize("ships", [{"death star": 6}, {"death star": -1}, {"scout": 1}, {"escort": 1}])
def test_an_allocation_is_limited_to_the_warships_present(ships):
    with pytest.raises(UserError, match="can fire at this shield"):
        start_siege({"death_star": 5, "scout": 1}).apply_command(0, SetSiegeFire(ELM, ships))


def test_a_planet_with_no_shield_takes_no_allocation():
    with pytest.raises(UserError, match="no shield"):
        start_siege({"death_star": 5}).apply_command(0, SetSiegeFire(ELM_II, {}))


def test_only_the_reserve_attacks_in_the_turn_that_the_shield_falls():
    game = start_siege({"death_star": 15}, base=1)
    assert sieges.plan_volley(game.get_view(0), ELM) == {"death star": 12}
    game.apply_command(0, Attack(ELM))
    assert game.state.step == "landings"
    assert game.get_empire(1).find_colony(ELM).defences == {"base": 1}
    game.apply_command(0, Attack(ELM))
    assert game.state.turn == 1
    assert game.get_empire().find_colony(ELM)


@pytest.mark.parametrize(("death_star_count", "captured"), [(12, False), (13, True)])
def test_an_undefended_colony_falls_with_its_shield_only_to_a_reserve(death_star_count, captured):
    game = start_siege({"death_star": death_star_count})
    game.advance_turns()
    assert bool(game.get_empire().find_colony(ELM)) == captured
    game.advance_turns()
    assert game.get_empire().find_colony(ELM)


def test_the_automatic_volley_takes_the_cheapest_ships_until_the_shield_is_likely_to_fall():
    """An escort hits on 4 to 6. The chance of 12 hits is 94.5% from 32 escorts, and 96.0% from 33."""
    view = start_siege({"escort": 40, "death_star": 1}).get_view(0)
    assert sieges.plan_volley(view, ELM) == {"escort": 33}
    assert sieges.get_fall_probability(view, ELM, {"escort": 32}) == pytest.approx(0.945, abs=0.001)


def test_a_ship_fires_at_one_shield_a_turn():
    game = start_siege({"death_star": 5}, shield_count=2)
    game.apply_command(0, SetSiegeFire(ELM_II, {"death star": 2}))
    with pytest.raises(UserError, match="From 0 to 3 death stars"):
        game.apply_command(0, SetSiegeFire(ELM, {"death star": 4}))
    game.advance_turns()
    assert get_shield_hits(game) == [3, 2]


def test_an_allocation_shrinks_with_the_fleet_and_ends_when_it_leaves():
    game = start_siege({"death_star": 5})
    game.apply_command(0, SetSiegeFire(ELM, {"death star": 4}))
    game.advance_turns()
    game.send_fleet(game.get_empire().list_fleets_at(HEX_BY_NAME["Elm"])[0].id, "Ash", **{"death star": 4})
    game.advance_turns()
    assert get_shield_hits(game) == [5]
    game.send_fleet(game.get_empire().list_fleets_at(HEX_BY_NAME["Elm"])[0].id, "Ash")
    game.advance_turns()
    assert not game.get_empire().siege_orders


@pytest.mark.parametrize(("escort_count", "expected"), [(34, 34), (80, 33)])
def test_the_ai_holds_ships_back_only_if_they_can_take_the_colony(escort_count, expected):
    view = start_siege({"escort": escort_count}, base=6).get_view(0).copy_for_planning()
    for order in ai.suggest_orders(view):
        order.apply_command(view)
    assert sieges.plan_volley(view, ELM) == {"escort": expected}
