import pytest

from game.battle import rounds
from game.battle.context import BattleContext
from game.battle.orders import AutoMove, AutoResolve, Move, execute_order
from game.battle.rule_data import SHIP_CLASSES
from game.battle.ship_factory import ShipFit
from game.battle.state import BattleStep, ShipStatus, Shot
from game.engine.seats import BASELINE_KINDS, DIFFICULTY_LEVELS, Seat
from game.maps.starmap import EMPTY_STARMAP
from game.match.simulation import Simulation
from game.rulesets.skirmish.options import Options
from game.rulesets.skirmish.ruleset import Skirmish
from tests.battle.harness import (
    CRUISER,
    DESTROYER,
    DREADNOUGHT,
    ESCORT,
    BattleHarness,
    E,
    W,
    create_ship_placement,
)


def play_mirror_matches(*kinds, game_count, **options):
    """Return the winning seat of each of `game_count` skirmishes between players of `kinds`."""
    seats = tuple(Seat(f"Side {index}", kind) for index, kind in enumerate(kinds))
    simulation = Simulation(Skirmish(), EMPTY_STARMAP, seats, Options(**options), 1, 200)
    return [simulation.play_game(game_index).winner for game_index in range(game_count)]


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_the_ai_beats_random_moves_in_nineteen_mirror_matches_of_twenty(level):
    assert play_mirror_matches(level, "random", game_count=80).count(0) >= 76


@pytest.mark.parametrize(("stronger_level", "weaker_level"), [("hard", "normal"), ("normal", "easy")])
def test_each_level_beats_the_one_below(stronger_level, weaker_level):
    winners = play_mirror_matches(stronger_level, weaker_level, game_count=80)
    assert winners.count(0) > winners.count(1)


@pytest.mark.parametrize("kind", [*DIFFICULTY_LEVELS, *BASELINE_KINDS])
def test_every_ai_move_passes_order_validation(kind, monkeypatch):
    moves = []
    original_move_unit = rounds.move_unit

    def validate_and_move(context, unit, cell, facing):
        moves.append(Move(unit.index, cell, facing))
        moves[-1].validate_command(context.battle)
        original_move_unit(context, unit, cell, facing)

    monkeypatch.setattr(rounds, "move_unit", validate_and_move)
    play_mirror_matches(kind, kind, kind, game_count=3, asteroids=True, fleets="different")
    assert len(moves) > 100


@pytest.mark.parametrize(("style", "expected_modifier"), [("wedge", 1), ("broadside", 0), ("sweep", 0)])
def test_the_ai_turns_its_best_arc_toward_the_target(style, expected_modifier):
    harness = BattleHarness(
        create_ship_placement(0, ESCORT, (1, -3), W, weapon="torpedoes", damage=3),
        create_ship_placement(1, CRUISER, (0, 0), E, style=style),
    )
    harness.apply_command(Move(0, harness.ships[0].cell, W))
    harness.apply_command(AutoMove(1))
    assert harness.get_attack(shooter_index=1, target_index=0).arc_modifier == expected_modifier


def test_the_ai_concentrates_fire_without_overkill():
    def collect_targets(rank):
        harness = BattleHarness(
            *(create_ship_placement(0, DESTROYER, (0, r), weapon="interceptors") for r in (-1, 0, 1)),
            *(create_ship_placement(1, rank, (4, r), W, damage=3) for r in (-2, -1, 0)),
        )
        harness.advance_to_step(BattleStep.FIRE)
        return {ship.aims["laser"] for ship in harness.ships[:3]}

    assert (len(collect_targets(CRUISER)), len(collect_targets(ESCORT))) == (1, 3)


@pytest.mark.parametrize("level", DIFFICULTY_LEVELS)
def test_the_ai_uses_every_weapon(level):
    fleet = [ShipFit(CRUISER, weapon, "sweep") for weapon in SHIP_CLASSES[CRUISER].points]
    rules = Skirmish([fleet, fleet])
    fired_weapons = set()
    for seed in range(4):
        state, _ = rules.create_state(
            EMPTY_STARMAP, [Seat("Red", level), Seat("Blue", level)], Options(), seed
        )
        context = BattleContext(state.battle, seed)
        execute_order(context, AutoResolve())
        fired_weapons |= {entry.attack.weapon for _, entry in context.log if isinstance(entry, Shot)}
    assert fired_weapons == {"laser", "torpedoes", "fusion", "ion", "interceptors", "bombers"}


@pytest.mark.parametrize(
    ("can_jump", "status"), [(True, ShipStatus.LEFT_BY_FTL), (False, ShipStatus.DISENGAGED)]
)
def test_the_ai_retreats_from_a_lost_battle(can_jump, status):
    harness = BattleHarness(
        create_ship_placement(0, ESCORT, (-7, 0), can_jump=can_jump),
        create_ship_placement(1, DREADNOUGHT, (7, 0), W),
        campaign=True,
    )
    harness.apply_command(AutoResolve())
    assert (harness.ships[0].status, harness.battle.held_by) == (status, 1)
    assert harness.battle.round < 4
