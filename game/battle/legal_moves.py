"""Legal move destinations. Ships may pass through each other, but not end in the same hex."""

from game.battle.geometry import Cell
from game.battle.state import Battle, Ship, Wing


def compute_move_masks(battle: Battle, ship: Ship) -> tuple[int, ...]:
    """Return `Battlefield.get_ship_move_masks` for `ship`.

    A ship that cannot change its facing by moving may instead make one turn in place.
    """
    shape, occupied_cells = battle.battlefield.shape, battle.occupied_cells
    masks = battle.battlefield.get_ship_move_masks(ship.cell, ship.facing, ship.move)
    for facing, mask in enumerate(masks):
        cells = shape.decode_mask(mask, ship.cell)
        if facing != ship.facing and any(
            cell in shape.cell_set and cell not in occupied_cells for cell in cells
        ):
            return masks
    adjacent_facings = (ship.facing + 1) % 6, (ship.facing - 1) % 6
    origin_mask = 1 << shape.origin_bit
    return tuple(
        mask | origin_mask if facing in adjacent_facings else mask for facing, mask in enumerate(masks)
    )


def find_ship_destinations(battle: Battle, ship: Ship) -> dict[Cell, list[int]]:
    """Return the legal facings of `ship` by destination cell. A cell off the board disengages it."""
    destinations: dict[Cell, list[int]] = {}
    for facing, mask in enumerate(compute_move_masks(battle, ship)):
        for cell in battle.battlefield.shape.decode_mask(mask, ship.cell):
            if cell == ship.cell or cell not in battle.occupied_cells:
                destinations.setdefault(cell, []).append(facing)
    return destinations


def list_wing_destinations(battle: Battle, wing: Wing) -> list[Cell]:
    """Return the cells in which `wing` may end its move."""
    mask = battle.battlefield.get_wing_move_mask(wing.cell)
    return list(battle.battlefield.shape.decode_mask(mask, wing.cell))
