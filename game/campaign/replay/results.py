"""Fitting a later battle's result to the corrected timeline, keeping its valid part."""

from collections.abc import Mapping

from msgspec.structs import replace

from game.battle.result import Combatant, Fate, ShipResult
from game.battle.sheet import BattleSheet


def _adapt_ship_result(ship: Combatant, result: ShipResult, seats: set[int]) -> ShipResult:
    spent = tuple(map(min, result.spent, ship.consumables, strict=False))
    if result.hull_lost >= ship.hull and result.fate not in (Fate.DESTROYED, Fate.SCUTTLED):
        return ShipResult(Fate.DESTROYED, ship.hull, spent)
    has_no_captor = result.fate is Fate.STRUCK and result.captor not in seats - {ship.seat}
    if has_no_captor or (result.fate is Fate.LEFT_BY_FTL and not ship.can_jump):
        return ShipResult(Fate.DISENGAGED, result.hull_lost, spent)
    return replace(result, hull_lost=min(result.hull_lost, ship.hull), spent=spent)


def adapt_results(sheet: BattleSheet, results: Mapping[int, ShipResult]) -> dict[int, ShipResult]:
    """Return a valid result for `sheet`. A ship not in `results` is unhurt, and stays if its side does."""
    seats = {ship.seat for ship in sheet.ships}
    adapted_results = {
        ship.id: _adapt_ship_result(ship, results[ship.id], seats)
        for ship in sheet.ships
        if ship.id in results
    }
    staying_seats = {
        ship.seat
        for ship in sheet.ships
        if ship.id in adapted_results and adapted_results[ship.id].fate is Fate.STAYED
    }
    for ship in sheet.ships:
        adapted_results.setdefault(
            ship.id, ShipResult(Fate.STAYED if ship.seat in staying_seats else Fate.DISENGAGED)
        )
    return adapted_results
