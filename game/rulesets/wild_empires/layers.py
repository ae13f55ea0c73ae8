"""Conversion of a view to map layers."""

from collections import Counter

from game.engine.layers import Arrow, Badge, DynamicMapLayer, Marker, StaticMapLayer, build_sector_layer
from game.rulesets.wild_empires.view import View


def build_static_layer(view: View) -> StaticMapLayer:
    """Return the layer of sectors and planets, each planet labeled with its class and garrison."""
    labels = {
        hex_index: f"{planet_class} {view.get_garrison(hex_index):,}"
        for hex_index, planet_class in view.classes.items()
    }
    home_hexes = {starting_hexes[0] for starting_hexes in view.starts}
    return build_sector_layer(
        view.starmap, view.owners, view.classes, labels, home_hexes, view.options.terrain
    )


def build_dynamic_layer(view: View) -> DynamicMapLayer:
    """Return the layer of force markers, route arrows, and plan and battle badges."""
    layer = DynamicMapLayer()
    visible_seats = {empire.seat for empire in view.empires}
    for empire in view.empires:
        for hex_index, ships in empire.group_ships_by_hex().items():
            previous_hex = Counter(ship.came_from for ship in ships).most_common(1)[0][0]
            layer.markers.append(Marker(hex_index, empire.seat, str(len(ships)), previous_hex=previous_hex))
            routes = dict.fromkeys(tuple(ship.route) for ship in ships if ship.route)
            layer.arrows += [Arrow((hex_index, *route), empire.seat) for route in routes]
        layer.badges += [
            Badge(hex_index, plan.value.capitalize(), "warn") for hex_index, plan in empire.plans.items()
        ]
    for hex_index, forces in view.forces.items():
        layer.markers += [
            Marker(hex_index, force.seat, str(force.ship_count))
            for force in forces
            if force.seat not in visible_seats
        ]
    layer.badges += [Badge(hex_index, "Battle", "bad") for hex_index in view.unresolved_battles]
    return layer
