"""Invariants of a skirmish."""


def assert_invariants(view):
    cells = [ship.cell for ship in view.battle.ships if ship.is_on_board]
    assert set(cells) <= view.battle.battlefield.shape.cell_set
    assert all(ship.damage >= 0 for ship in view.battle.ships)
