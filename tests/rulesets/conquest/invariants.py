"""Invariants of a Conquest game."""

from game.rulesets.conquest import production


def assert_invariants(view):
    sites = [colony.site for empire in view.empires for colony in empire.colonies]
    sites += [colony.site for colony in view.locals]
    assert len(sites) == len(set(sites)), "a planet has two colonies"
    for empire in view.empires:
        seat_view = view.build_seat_view(empire)
        assert len({fleet.id for fleet in empire.fleets}) == len(empire.fleets)
        assert production.compute_unspent_points(seat_view) >= 0
        assert len(set(empire.known)) == len(empire.known)
        assert not empire.sightings.keys() & {colony.site for colony in empire.colonies}
        for fleet in empire.fleets:
            assert fleet.units
            assert min(fleet.units.values()) > 0
            assert all(
                view.space.get_distance(origin, destination) == 1
                for origin, destination in zip([fleet.hex_index, *fleet.route], fleet.route, strict=False)
            )
        for colony in empire.colonies:
            assert colony.is_entry or (colony.population > 0 and colony.hex_index in empire.surveys)
            assert all(hull.remaining_points > 0 for yard in colony.yards for hull in yard.hulls)
