"""Invariants of a Wild Empires game."""

from game.rulesets.wild_empires.empire import count_hull_boxes, get_fighter_capacity


def assert_invariants(view):
    ship_ids = [ship.id for empire in view.empires for ship in empire.ships]
    assert len(ship_ids) == len(set(ship_ids)), "duplicate ship id"
    assert view.owners.keys() <= view.classes.keys()
    assert all(
        0 <= view.get_garrison(hex_index) <= view.get_garrison_limit(hex_index) for hex_index in view.classes
    )
    for empire in view.empires:
        assert empire.treasury >= 0
        assert view.step == "set-up" or empire.treasury == sum(empire.ledger.values())
        for ship in empire.ships:
            design = empire.get_design(ship)
            assert 0 <= ship.damage < count_hull_boxes(design)
            assert ship.hex_index in view.sectors.adjacency
            assert 0 <= ship.troops <= design.troops
            assert 0 <= ship.fighters <= get_fighter_capacity(design)
            assert view.fronts or not (ship.retreating or ship.trapped)
