"""Invariants of Derek's campaign, for any players."""

import json

import msgspec

from game.battle.resolution import AcceptResult, EnterResult
from game.engine.events import PUBLIC, REFEREE
from game.rulesets.derek.forecast import forecast_treasury
from game.rulesets.derek.ships import Scuttle
from game.rulesets.derek.state import Phase, State
from game.rulesets.derek.supply import get_supply_lines, get_supply_status
from game.rulesets.derek.yards import CancelBuild, CancelRefit
from tests.rulesets.derek.harness import RULES


def assert_invariants(view):
    check_ships(view)
    assert all(empire.treasury >= 0 for empire in view.empires)


def check_ships(state):
    ship_ids = [ship.id for empire in state.empires for ship in empire.list_ships()]
    assert len(ship_ids) == len(set(ship_ids)), "duplicate ship id"
    for empire in state.empires:
        ships = empire.list_ships()
        assert len({ship.name.casefold() for ship in ships}) == len(ships)
        assert len({fleet.name.casefold() for fleet in empire.fleets}) == len(empire.fleets)
        assert all(fleet.ships for fleet in empire.fleets)
        assert all(empire.mothballs.values())
        assert all(state.owners[build.hex_index] == empire.seat for build in empire.builds)
        assert not (empire.seat in state.eliminated_seats and (ships or empire.seat in state.owners.values()))
        for ship in ships:
            design = empire.get_design(ship)
            capacities = {consumable.kind: consumable.count for consumable in design.consumables}
            assert 0 <= ship.damage < design.hull
            assert 0 <= ship.cargo <= design.cargo * 5
            assert all(0 < spent <= capacities[kind] for kind, spent in ship.spent.items())
            assert ship.refitted * 100 <= ship.original_cost * 40


def compute_spendable_points(empire):
    """Return the treasury of `empire` plus the cargo on its ships."""
    return empire.treasury + sum(ship.cargo for ship in empire.list_ships())


def check_points(previous_state, state, viewer, command):
    for old_empire, new_empire in zip(previous_state.empires, state.empires, strict=True):
        assert new_empire.treasury >= 0
        if state.phase is Phase.SET_UP:
            fleet_cost = new_empire.sum_ship_costs(new_empire.list_ships())
            assert compute_spendable_points(new_empire) + fleet_cost == state.options.budget
            continue
        ledger_total = sum(entry.amount for entry in new_empire.ledger)
        assert new_empire.treasury == new_empire.brought_forward + ledger_total
        if (previous_state.turn, previous_state.phase) != (state.turn, state.phase):
            income = sum(
                state.yields[hex_index] for hex_index, seat in state.owners.items() if seat == new_empire.seat
            )
            expected_change = income if state.phase is Phase.ECONOMIC else 0
            assert new_empire.treasury == old_empire.treasury + expected_change
        elif isinstance(command, EnterResult | AcceptResult):
            assert new_empire.treasury == old_empire.treasury
        elif new_empire.seat != viewer.seat:
            assert new_empire == old_empire
        elif not isinstance(command, Scuttle):
            new_entries = new_empire.ledger[len(old_empire.ledger) :]
            ledger_change = sum(entry.amount for entry in new_entries if entry.account != "Cargo")
            points_change = compute_spendable_points(new_empire) - compute_spendable_points(old_empire)
            cargo_spent = ledger_change - points_change
            assert cargo_spent >= 0
            if cargo_spent:
                assert any(fleet.hex_index not in old_empire.supply for fleet in old_empire.fleets)
            assert ledger_change <= 0 or isinstance(command, CancelBuild | CancelRefit)


def check_phase_change(game, previous_state):
    state = game.state
    assert msgspec.json.decode(msgspec.json.encode(state), type=State) == state
    for viewer in (PUBLIC, REFEREE):
        json.dumps(RULES.serialize_view(game.get_view(viewer)))
    for empire in state.empires:
        view = game.get_view(empire.seat)
        assert all(forecast.upkeep >= 0 for forecast in forecast_treasury(view))
        supply_lines = get_supply_lines(view)
        assert all(
            get_supply_status(view, fleet.hex_index, supply_lines.get(fleet.hex_index)).text
            for fleet in empire.fleets
        )
    if previous_state.phase is Phase.ECONOMIC:
        assert all(
            ship.paid_turn == previous_state.turn
            for old_empire in previous_state.empires
            for ship in old_empire.list_active_ships()
        )
    if previous_state.phase is Phase.MOVEMENT:
        hex_by_ship_id = {
            ship.id: hex_index
            for empire in state.empires
            for ship, hex_index, _ in empire.iter_ship_locations()
        }
        lanes = game.starmap.get_lanes(state.options.jump_range, tuple(previous_state.bases))
        for empire in previous_state.empires:
            for ship, hex_index, fleet in empire.iter_ship_locations():
                max_distance = state.options.jump_range if fleet and empire.can_jump(ship) else 0
                assert game.starmap.grid.get_distance(hex_index, hex_by_ship_id[ship.id]) <= max_distance
                if ship.must_withdraw and max_distance and lanes.get_neighbors(hex_index):
                    assert hex_by_ship_id[ship.id] != hex_index, "a ship that must withdraw did not move"
