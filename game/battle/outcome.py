"""Converts a finished battle to the same `ShipResult` values that a tabletop battle produces."""

from collections.abc import Sequence

from game.battle.result import Combatant, Fate, ShipResult
from game.battle.ship_factory import list_ammunition_indexes, scale_damage
from game.battle.state import Battle, Ship, ShipStatus

_FATE_BY_STATUS = {
    ShipStatus.WORKING: Fate.STAYED,
    ShipStatus.DISENGAGED: Fate.DISENGAGED,
    ShipStatus.LEFT_BY_FTL: Fate.LEFT_BY_FTL,
}


def get_final_owner(battle: Battle, ship: Ship) -> int | None:
    """Return the seat that owns `ship` after the battle, or None if nobody recovers it."""
    if ship.status is ShipStatus.HULK:
        return battle.held_by
    if ship.status is ShipStatus.STRUCK:
        # The side that holds the field takes every prize, even one that struck to another side.
        return ship.captor if battle.held_by is None else battle.held_by
    return None if ship.status is ShipStatus.EXPLODED else ship.seat


def sum_points_lost(battle: Battle, seat: int) -> int:
    """Return the total points of the ships of `seat` that were destroyed or captured."""
    return sum(
        ship.points for ship in battle.ships if ship.seat == seat and get_final_owner(battle, ship) != seat
    )


def _compute_spent_consumables(combatant: Combatant, ship: Ship) -> tuple[int, ...]:
    spent = [0] * len(combatant.consumables)
    unallocated_count = ship.spent
    for consumable_index in list_ammunition_indexes(combatant.design):
        spent[consumable_index] = min(unallocated_count, combatant.consumables[consumable_index])
        unallocated_count -= spent[consumable_index]
    return tuple(spent)


def _build_ship_result(battle: Battle, combatant: Combatant, ship: Ship) -> ShipResult:
    final_owner = get_final_owner(battle, ship)
    spent = _compute_spent_consumables(combatant, ship)
    is_hulk = ship.status is ShipStatus.HULK
    if final_owner is None:
        return ShipResult(Fate.DESTROYED, combatant.hull, spent)
    # Convert only this battle's damage, so that rounding cannot change the hull of a ship that was not hit.
    new_damage = ship.damage - ship.carried_damage
    initial_track = ship.track - ship.carried_damage
    hull_lost = scale_damage(new_damage, initial_track, combatant.hull)
    if final_owner != ship.seat:
        return ShipResult(Fate.STRUCK, hull_lost, spent, final_owner, hulk=is_hulk)
    return ShipResult(_FATE_BY_STATUS.get(ship.status, Fate.STAYED), hull_lost, spent, hulk=is_hulk)


def build_ship_results(battle: Battle, combatants: Sequence[Combatant]) -> dict[int, ShipResult]:
    """Return the result of each of `combatants` in the finished `battle`, by ship id."""
    ship_by_id = {ship.id: ship for ship in battle.ships}
    return {
        combatant.id: _build_ship_result(battle, combatant, ship_by_id[combatant.id])
        for combatant in combatants
    }
