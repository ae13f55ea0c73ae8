import pytest

from game.battle.result import Combatant, Fate, ShipResult, find_field_holder, validate_results
from game.errors import UserError
from game.ships.designs import Consumable, Design

MONITOR = Design("Monitor", 60, 180, 22, ftl=False, consumables=(Consumable("salvos", 3, 6),))
SHIPS = [Combatant(seat, f"Ship {seat}", seat, MONITOR, 10, (2,), False) for seat in range(2)]


@pytest.mark.parametrize(
    ("result", "expected_message"),
    [
        (ShipResult(hull_lost=-1), "cannot lose"),
        (ShipResult(Fate.DESTROYED, 11), "cannot lose"),
        (ShipResult(hull_lost=10), "last hull box"),
        (ShipResult(Fate.STRUCK, 10, captor=1), "last hull box"),
        (ShipResult(spent=(3,)), "cannot spend"),
        (ShipResult(spent=(-1,)), "cannot spend"),
        (ShipResult(spent=(1, 1)), "does not carry"),
        (ShipResult(Fate.LEFT_BY_FTL), "cannot jump"),
        *((ShipResult(Fate.STRUCK, captor=seat), "to an enemy") for seat in (None, 0, 2)),
        (ShipResult(captor=1), "did not strike"),
        (ShipResult(Fate.DESTROYED, atrocity=True), "did not strike"),
    ],
)
def test_an_impossible_result_is_rejected(result, expected_message):
    with pytest.raises(UserError, match=expected_message):
        validate_results(SHIPS, {0: result, 1: ShipResult()})


@pytest.mark.parametrize("ship_ids", [(0,), (0, 1, 2)])
def test_a_result_has_one_row_for_each_ship(ship_ids):
    with pytest.raises(UserError, match="one row"):
        validate_results(SHIPS, dict.fromkeys(ship_ids, ShipResult()))


@pytest.mark.parametrize(
    ("fates", "expected_holder"),
    [
        ((Fate.STAYED, Fate.DISENGAGED), 0),
        ((Fate.STAYED, Fate.STAYED), None),
        ((Fate.DESTROYED, Fate.DISENGAGED), None),
    ],
)
def test_the_field_is_held_by_the_only_side_that_stayed(fates, expected_holder):
    assert find_field_holder(SHIPS, dict(enumerate(map(ShipResult, fates)))) == expected_holder
