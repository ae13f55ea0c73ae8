"""Seeded random referee edits, valid or not, between the commands of computer players."""

from collections import Counter
from random import Random

import pytest

from game.engine.events import PUBLIC, REFEREE, Viewer
from game.maps.star_field import list_entry_hexes
from game.rulesets.conquest import edits, match_edits, production_edits
from game.rulesets.conquest.empire import ORBIT_COUNT, Planet
from game.rulesets.conquest.options import PRESETS
from game.rulesets.conquest.rule_data import RULE_DATA
from tests.harness import GameHarness
from tests.rulesets.conquest import invariants
from tests.rulesets.conquest.harness import FIELD_MAP, GRID


def list_random_edits(rng, view):
    """Return one edit of each type, with arguments that are often valid in the referee's `view`."""
    parts, stars = view.parts, list(view.systems)
    empire, target_empire = rng.choice(view.empires), rng.choice(view.empires)
    star = rng.choice(stars)
    site = star * ORBIT_COUNT + rng.randrange(2)
    held_sites = [colony.site for holder in view.empires for colony in holder.colonies] or [site]
    held_site = rng.choice(held_sites)
    fleet = rng.choice(empire.fleets) if empire.fleets else None
    kind = rng.choice(list(parts.units))
    technologies = list(parts.research.technologies) or ["bases"]
    defenses = {key: rng.randrange(2) for key, unit in parts.units.items() if unit.fixed}
    planets = tuple(
        Planet(rng.choice(list(RULE_DATA.planets)), rng.randrange(60)) for _ in range(rng.randrange(4))
    )
    if view.options.economy == "expeditions":
        planets = (Planet("system", habitability=rng.randrange(-4, 8), rating=rng.randrange(9)),)
    candidates = [
        edits.SetShips(empire.seat, star, {kind: rng.randrange(5)}),
        edits.SetColony(empire.seat, site, rng.choice([0, 3, 20]), 0, defenses, None, rng.choice([None, 11])),
        edits.SetPlanets(star, planets, rng.random() < 0.5),
        edits.SetResearch(
            empire.seat,
            tuple(key for key in parts.research.technologies if rng.random() < 0.3),
            {track: rng.randrange(9) for track in parts.research.tracks},
        ),
        edits.SetProject(empire.seat, rng.choice(technologies), rng.randrange(40)),
        production_edits.SetPoints(held_site, rng.randrange(60)),
        production_edits.TransferPoints(held_site, rng.choice(held_sites), rng.randrange(15)),
        production_edits.SetYard(held_site, rng.randrange(2), rng.choice([None, 3, 9, 40])),
        production_edits.AddBuild(held_site, rng.randrange(2), rng.choice([kind, "scout"]), rng.randrange(4)),
        production_edits.ChangeBuild(held_site, 0, 0, rng.choice([None, 1, 2])),
        match_edits.Advance(tuple(view.pending_seats)),
    ]
    if fleet:
        candidates += [
            edits.TransferShips(empire.seat, fleet.hex_index, dict(fleet.units), target_empire.seat, star),
            edits.SetFuel(empire.seat, fleet.id, rng.randrange(14)),
        ]
    if rng.random() < 0.3:
        corner = rng.choice(list_entry_hexes(GRID, 4))
        candidates += [
            match_edits.AddEmpire(f"Joiner {len(view.names)}", corner, rng.randrange(200)),
            match_edits.Retire(empire.seat),
        ]
    return candidates


def assert_seat_invariants(game):
    state = game.state
    assert {len(state.empires), *map(len, state.history)} == {len(state.names)}
    active_seats = set(game.get_view().active_entries)
    assert len({state.empires[seat].entry for seat in active_seats}) == len(active_seats)
    assert {*state.pending_seats, *state.finished_seats, *game.status.winners} <= active_seats
    assert game.status.is_over or game.status.pending_seats
    for empire in state.empires:
        if empire.seat not in active_seats:
            assert not empire.fleets
            assert not empire.colonies
            continue
        assert all(system == state.systems[star] for star, system in empire.surveys.items())
        for colony in (colony for colony in empire.colonies if not colony.is_entry):
            assert colony.founder in active_seats
            assert colony.planet == state.systems[colony.hex_index].planets[colony.site % ORBIT_COUNT]


def play_with_random_edits(preset, seed):
    """Play one game to its end, and return the count of accepted edits by class name."""
    rng, edit_counts = Random(seed), Counter()
    options = {**PRESETS[preset].values, "turn_limit": 14}
    game = GameHarness("conquest", ("hard", "normal", "random"), FIELD_MAP, seed, **options)
    while not game.status.is_over:
        view = game.get_view(REFEREE)
        edit = rng.choice(list_random_edits(rng, view))
        if rng.random() < 0.15:
            game.apply_command(*game.choose_ai_command())
        elif not edit.get_validation_error(view):
            game.apply_command(REFEREE, edit)
            edit_counts[type(edit).__name__] += 1
            if isinstance(edit, match_edits.AddEmpire):
                game.apply_command(REFEREE, match_edits.SetPlayer(len(view.names), "hard"))
        invariants.assert_invariants(game.get_view(REFEREE))
        assert_seat_invariants(game)
    for viewer in (PUBLIC, REFEREE, *(Viewer((seat,)) for seat in range(len(game.state.names)))):
        assert game.rules.serialize_view(game.get_view(viewer))["outcome"]
        assert game.rules.list_printouts(game.get_view(viewer))["turn"].build_pages()
    return edit_counts


@pytest.mark.parametrize("preset", PRESETS)
def test_random_edits_keep_the_invariants_and_the_game_reaches_its_end(preset):
    edit_counts = sum((play_with_random_edits(preset, seed) for seed in range(3)), Counter())
    assert {"AddEmpire", "Retire", "TransferShips", "SetPlanets", "SetPoints"} <= edit_counts.keys()
