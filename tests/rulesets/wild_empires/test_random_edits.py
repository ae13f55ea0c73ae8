"""Seeded random edits, between the computers' commands, keep every invariant."""

from random import Random

from msgspec.structs import replace

from game.engine.events import PUBLIC, REFEREE
from game.errors import UserError
from game.rulesets.wild_empires import edits, late_joiners, ship_edits
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.catalog import AddDesigns
from game.rulesets.wild_empires.command_types import EDIT_TYPES
from game.ships.designs import Design
from tests.harness import GameHarness, copy_state
from tests.rulesets.wild_empires.invariants import assert_invariants


def list_random_edits(rng, view):
    seat, other_seat = rng.randrange(len(view.names)), rng.randrange(len(view.names))
    empire = view.empires[seat]
    sector, planet = rng.choice(list(view.sectors.adjacency)), rng.choice(list(view.classes))
    home_hex = rng.choice([planet, *late_joiners.list_vacant_planets(view)])
    b_planets = tuple(late_joiners.select_b_planets(view, home_hex, rng.randrange(3)))
    candidates = [
        edits.SetTreasury(seat, rng.randrange(2000)),
        edits.TransferPoints(seat, other_seat, rng.randrange(60)),
        edits.SetPlanet(planet, rng.choice((None, seat)), rng.randrange(3000)),
        edits.SetPlanetClass(planet, rng.choice("AB")),
        edits.RejectDesign(seat, empire.catalogue[-1]),
        edits.SetPlayer(seat, rng.choice(("easy", "hard", "random"))),
        edits.ForceFinishStep(tuple(view.pending_seats[:1])),
        edits.SetOptions(replace(view.options, hospitals=not view.options.hospitals)),
        ship_edits.AddShips(seat, sector, rng.choice(empire.catalogue), rng.randrange(3)),
    ]
    if empire.ships:
        ship = rng.choice(empire.ships)
        ship_ids = tuple(ship.id for ship in empire.list_ships_at(ship.hex_index)[: rng.randint(1, 4)])
        candidates += [
            ship_edits.TransferShips(seat, ship_ids, other_seat, rng.choice((sector, ship.hex_index))),
            ship_edits.RemoveShips(seat, ship_ids),
            ship_edits.SetShip(seat, ship.id, other_seat, sector, rng.randrange(4), 0, 0),
        ]
    if len(view.names) < 6:
        budget = rng.choice((0, 900, 2500))
        candidates.append(late_joiners.AddEmpire(f"Late {len(view.names)}", home_hex, budget, b_planets))
    if rng.random() < 0.3:
        candidates.append(edits.RetireEmpire(seat))
    return candidates


def assert_consistent(game):
    state = game.state
    assert_invariants(game.get_view(REFEREE))
    assert len(state.names) == len(state.empires) == len(state.starts)
    assert len({len(empire.history) for empire in state.empires}) == 1
    assert state.outcome or game.status.pending_seats
    if state.step in ("orders", "battles", "assaults"):
        campaign = Campaign(game.starmap, copy_state(state))
        campaign.publish_forces()
        assert state.forces == campaign.state.forces


def play_with_random_edits(seed):
    """Play a campaign of computers with random edits, and return the types of the accepted edits."""
    rng, accepted_types = Random(seed), set()
    fleets_seen = ("counts", "open")[seed % 2]
    game = GameHarness(
        "wild-empires",
        ("normal", "random", "hard"),
        seed=seed,
        budget=2000,
        home_base=100,
        fleets_seen=fleets_seen,
    )
    game.apply_command(0, AddDesigns((Design("Lance", 30, 9000, 12),)))
    for _ in range(150):
        if game.state.outcome:
            break
        if rng.random() < 0.6:
            game.apply_command(*game.choose_ai_command())
        else:
            edit = rng.choice(list_random_edits(rng, game.get_view(REFEREE)))
            try:
                game.apply_command(REFEREE, edit)
            except UserError:
                continue
            accepted_types.add(type(edit))
            if isinstance(edit, late_joiners.AddEmpire):
                game.apply_command(REFEREE, edits.SetPlayer(len(game.state.names) - 1, "normal"))
        assert_consistent(game)
    for viewer in (PUBLIC, REFEREE, *range(len(game.state.names))):
        view = game.get_view(viewer)
        game.rules.serialize_view(view)
        for printout in game.rules.list_printouts(view).values():
            printout.build_pages()
    if not game.state.outcome:
        game.apply_command(REFEREE, edits.EndCampaign())
        assert_consistent(game)
    return accepted_types


def test_random_edits_leave_the_campaign_playable():
    accepted_types = set().union(*map(play_with_random_edits, range(6)))
    assert accepted_types == set(EDIT_TYPES) - {edits.EndCampaign}
