"""Bombardment and invasion, against values computed by hand from the rules."""

from random import Random
from statistics import mean

import pytest

from game.errors import UserError
from game.rulesets.wild_empires import assault, bombardment, invasion
from game.rulesets.wild_empires.assault import Bombard, Invade, SetPlan
from game.rulesets.wild_empires.commands import FinishStep
from game.rulesets.wild_empires.empire import AssaultPlan, count_troops
from game.ships.designs import Design
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, WildEmpiresHarness

GORSE, NETTLE = HEX_BY_NAME["Gorse"], HEX_BY_NAME["Nettle"]
DESIGNS = (
    Design("Ark", 0, 100, 10, troops=9000, armed=False),
    Design("Mercy", 0, 50, 4, hospitals=500, armed=False),
    Design("Gun", 0, 250, 10),
)


def start_assault(troops, sector="Gorse", defenders=None, owner=None, hospital=False, **options):
    """Return a game at the assaults step, in which seat 0 has `troops` aboard and two Guns at `sector`."""
    game = WildEmpiresHarness(DESIGNS, **options)
    if defenders is not None:
        game.set_planet(sector, owner, defenders)
    game.add_ships(0, sector, "Ark", troops=troops)
    game.gun_ids = game.add_ships(0, sector, "Gun", 2)
    if hospital:
        game.add_ships(0, sector, "Mercy")
    game.advance_to("assaults")
    return game


@pytest.mark.parametrize(
    ("invader_count", "options", "owner", "expected_troops"),
    [
        (2001, {}, 0, 1),
        (2000, {}, None, 0),
        (1999, {}, None, 1),
        (1, {}, None, 1000),
        (1001, {"neutral_losses": True}, 0, 1),
        (1000, {"neutral_losses": True}, None, 0),
    ],
)
def test_invading_a_thousand_neutrals(invader_count, options, owner, expected_troops):
    game = start_assault(invader_count, **options)
    game.apply_command(0, Invade(GORSE, invader_count))
    assert (game.get_owner("Gorse")) == owner
    assert (game.get_troop_count("Gorse")) == expected_troops
    assert (count_troops(game.get_empire().ships)) == 0


def test_an_empires_troops_are_no_easier_under_the_options_for_neutrals():
    game = start_assault(
        2000, defenders=1000, owner=1, neutral_losses=True, neutral_damage=True, neutral_weapons=True
    )
    assert bombardment.count_defensive_weapons(game.get_view(0), GORSE) == 2
    game.apply_command(0, Bombard(GORSE, game.gun_ids, 80), Invade(GORSE, 1840))
    assert (game.get_owner("Gorse"), game.get_troop_count("Gorse")) == (1, 0)


def test_survivors_above_the_cap_stay_aboard():
    game = start_assault(5000)
    game.apply_command(0, Invade(GORSE, 4500))
    assert (game.get_troop_count("Gorse"), count_troops(game.get_empire().ships)) == (2000, 1000)


@pytest.mark.parametrize(
    ("troops", "options", "expected_weapons"),
    [
        (500, {}, 1),
        (501, {}, 2),
        (5000, {}, 10),
        (500, {"neutral_weapons": True}, 0),
        (501, {"individual_targeting": True}, 6),
    ],
)
def test_defensive_weapons(troops, options, expected_weapons):
    view = WildEmpiresHarness(**options).get_view()
    assert bombardment.count_defensive_weapons(view, NETTLE, troops) == expected_weapons


@pytest.mark.parametrize(
    ("defenders", "options", "expected_troops"),
    [
        (150, {}, 100),
        (1000, {}, 920),
        (1000, {"neutral_damage": True}, 840),
        (200, {"neutral_damage": True}, 100),
    ],
)
def test_defenders_remaining_after_80_bombardment_damage(defenders, options, expected_troops):
    game = start_assault(1, defenders=defenders, **options)
    game.apply_command(0, Bombard(GORSE, game.gun_ids, 80))
    assert game.get_troop_count("Gorse") == expected_troops


@pytest.mark.parametrize(("defenders", "recovered_troops"), [(1000, 50), (150, 30)])
def test_troops_recovered_by_500_hospital_spaces(defenders, recovered_troops):
    game = start_assault(2 * defenders + 10, defenders=defenders, hospital=True, hospitals=True)
    game.apply_command(0, Invade(GORSE, 2 * defenders + 10))
    assert game.get_troop_count("Gorse") == 10 + recovered_troops


@pytest.mark.parametrize(("hospitals", "expected_troops"), [(True, 667 + 66), (False, 667)])
def test_hospitals_recover_a_tenth_of_a_winning_defenders_losses(hospitals, expected_troops):
    game = start_assault(666, hospital=True, hospitals=hospitals)
    game.apply_command(0, Invade(GORSE, 666))
    assert game.get_troop_count("Gorse") == expected_troops


def test_entered_return_fire_damages_and_destroys_ships():
    game = start_assault(1)
    first_ship, second_ship = game.gun_ids
    game.apply_command(0, Bombard(GORSE, game.gun_ids, 5, {first_ship: (3, 0), second_ship: (10, 0)}))
    assert [ship.damage for ship in game.get_empire().ships if ship.id in game.gun_ids] == [3]
    assert game.get_view(1).forces[GORSE][0].ship_count == 2


@pytest.mark.parametrize(("sector", "damage", "hull"), [("Gorse", 250 / 9, 2 / 3), ("Nettle", 50 / 3, 5 / 3)])
def test_mean_bombardment_rolls_match_the_estimate(sector, damage, hull):
    game = start_assault(1, sector)
    random_float = Random(1).random
    arguments = (
        game.get_view(0),
        HEX_BY_NAME[sector],
        game.get_empire(),
        game.get_empire().get_ships(game.gun_ids),
    )
    results = [bombardment.roll_bombardment(*arguments, random_float) for _ in range(1500)]
    assert bombardment.estimate_damage_and_hull_loss(*arguments) == pytest.approx((damage, hull))
    assert mean(result.damage for result in results) == pytest.approx(damage, abs=0.4)
    hull_losses = [sum(hull_lost for hull_lost, _ in result.losses.values()) for result in results]
    assert mean(hull_losses) == pytest.approx(hull, abs=0.1)


def test_the_forecast_gives_the_required_troops_after_each_bombardment():
    game = start_assault(1, defenders=150)
    forecasts = invasion.generate_forecasts(
        game.get_view(0), GORSE, game.get_empire(), game.get_empire().get_ships(game.gun_ids)
    )
    assert [(forecast.defender_count, forecast.required_troops) for forecast in forecasts] == [
        (150, 301),
        (122, 245),
        (100, 201),
    ]


def test_a_phase_allows_one_bombardment_and_then_one_landing():
    game = start_assault(50)
    game.apply_command(0, Bombard(GORSE, game.gun_ids))
    with pytest.raises(UserError, match="once a phase"):
        game.apply_command(0, Bombard(GORSE, game.gun_ids))
    with pytest.raises(UserError, match="from 1 to 50"):
        game.apply_command(0, Invade(GORSE, 51))
    game.apply_command(0, Invade(GORSE, 10))
    with pytest.raises(UserError, match="ends the combat step"):
        game.apply_command(0, Invade(GORSE, 10))


@pytest.mark.parametrize(
    ("troops", "defenders", "plan", "expected"),
    [
        (2001, 1000, None, [GORSE]),
        (2000, 1000, None, []),
        (2001, 1000, AssaultPlan.STORM, [GORSE]),
        (2001, 1000, AssaultPlan.HOLD, []),
        (2001, 1000, AssaultPlan.BOMBARD, []),
        (2001, 1000, AssaultPlan.REDUCE, []),
        (201, 100, AssaultPlan.REDUCE, [GORSE]),
    ],
)
def test_a_winning_invasion_is_listed_unless_the_plan_is_to_wait(troops, defenders, plan, expected):
    game = start_assault(troops, defenders=defenders)
    game.apply_command(0, SetPlan(GORSE, plan))
    assert assault.list_winning_invasions(game.get_view(0)) == expected


def test_dug_in_troops_cannot_be_bombarded():
    game = start_assault(50, defenders=100)
    with pytest.raises(UserError, match="dug in"):
        game.apply_command(0, Bombard(GORSE, game.gun_ids))


@pytest.mark.parametrize(("plan", "phase_count"), [(AssaultPlan.STORM, 1), (AssaultPlan.REDUCE, 3)])
def test_a_plan_captures_a_planet_without_a_prompt(plan, phase_count):
    game = WildEmpiresHarness(DESIGNS)
    game.add_ships(0, "Gorse", "Ark", troops=3000)
    game.add_ships(0, "Gorse", "Gun", 24)
    game.apply_command(0, SetPlan(GORSE, plan))
    for _ in range(phase_count):
        assert (game.state.step, game.get_owner("Gorse")) == ("orders", None)
        game.apply_command(0, FinishStep())
        game.apply_command(1, FinishStep())
    assert game.get_owner("Gorse") == 0
    assert not game.get_empire().plans
