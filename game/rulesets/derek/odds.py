"""The odds of a battle before it is declared."""

from game.battle.odds import OddsEstimator
from game.maps.hexes import HexIndex
from game.rulesets.derek.battles import get_striking_modifiers
from game.rulesets.derek.view import SeatView, build_combatant


def estimate_battle_odds(view: SeatView, hex_index: HexIndex) -> OddsEstimator | None:
    """Return an estimator of a battle among all seats at `hex_index`, or None if a side is missing.

    Rival forces are known only from their scans.
    """
    own_empire = view.own_empire
    own_combatants = [build_combatant(own_empire, ship) for ship in own_empire.list_active_ships(hex_index)]
    classes_by_seat = {scan.seat: scan.classes for scan in own_empire.scans[hex_index] if any(scan.classes)}
    striking_by_seat = {
        seat: get_striking_modifiers(view.striking, seat) for seat in (own_empire.seat, *classes_by_seat)
    }
    return (
        OddsEstimator(own_combatants, classes_by_seat, striking_by_seat, view.options)
        if own_combatants and classes_by_seat
        else None
    )
