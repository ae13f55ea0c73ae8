"""The map layers of a view."""

from msgspec.structs import replace

from game.engine.layers import (
    Arrow,
    Badge,
    DynamicMapLayer,
    Marker,
    StaticMapLayer,
    Trace,
    build_star_field_layer,
)
from game.rulesets.conquest import score
from game.rulesets.conquest.empire import LOCALS_SEAT, ORBIT_COUNT
from game.rulesets.conquest.view import View


def build_static_layer(view: View) -> StaticMapLayer:
    """Return the star field, with each star's known owner and planet labels."""
    economy = view.parts.economy
    owners = {hex_index: seats[0] for hex_index, seats in view.posts.items()}
    # A star's last entry wins: the viewer's own colony, or else the most populous.
    holders = sorted(
        score.get_colony_holders(view).items(),
        key=lambda item: (item[1][0] == view.empires[0].seat, item[1][1]),
    )
    owners |= {site // ORBIT_COUNT: seat for site, (seat, _) in holders if seat != LOCALS_SEAT}
    star_labels = dict.fromkeys(view.starmap.systems if view.empires else (), "?")
    for hex_index, system in view.systems.items():
        labels = [economy.format_planet_labels(planet)[0] for planet in system.planets]
        if view.parts.range_rule.uses_gas_giants and not system.gas_giant:
            labels.append("dry")
        star_labels[hex_index] = " ".join(labels)
    return build_star_field_layer(view.starmap, view.active_entries, owners, star_labels)


def build_dynamic_layer(view: View) -> DynamicMapLayer:
    """Return the fleet markers, routes and badges that the viewer may see."""
    layer = DynamicMapLayer()
    visible_seats = {empire.seat for empire in view.empires}
    for empire in view.empires:
        speed = view.parts.research.get_speed(empire)
        ship_counts = dict[int, int]()
        for fleet in empire.fleets:
            ship_counts[fleet.hex_index] = ship_counts.get(fleet.hex_index, 0) + sum(fleet.units.values())
            if fleet.route and fleet.explores:
                layer.traces.append(Trace((fleet.hex_index, fleet.destination), "plain"))
            elif fleet.route:
                layer.arrows.append(
                    Arrow((fleet.hex_index, *view.space.list_turn_stops(fleet.route, speed)), empire.seat)
                )
        previous_hexes = {fleet.hex_index: fleet.came_from for fleet in empire.fleets}
        layer.markers += [
            Marker(hex_index, empire.seat, str(ship_count), previous_hex=previous_hexes[hex_index])
            for hex_index, ship_count in ship_counts.items()
        ]
        layer.badges += [
            Badge(colony.hex_index, "Besieged", "bad") for colony in empire.colonies if colony.besieged
        ]
        layer.badges += [
            Badge(hex_index, "Brown dwarf", "plain")
            for hex_index, has_brown_dwarf in empire.searched.items()
            if has_brown_dwarf
        ]
    layer.markers += [
        Marker(hex_index, seat, "")
        for hex_index, seats in view.presence.items()
        for seat in seats
        if seat not in visible_seats
    ]
    star_and_entry_hexes = {*view.starmap.systems, *view.active_entries.values()}
    layer.markers = [
        replace(marker, is_in_empty_hex=marker.hex_index not in star_and_entry_hexes)
        for marker in layer.markers
    ]
    local_sites = [site for site, (seat, _) in score.get_colony_holders(view).items() if seat == LOCALS_SEAT]
    local_sites += [colony.site for colony in view.locals]
    layer.badges += [Badge(site // ORBIT_COUNT, "Locals", "warn") for site in local_sites]
    if view.battle_summary:
        layer.badges.append(Badge(view.battle_summary[0], "Battle", "bad"))
    return layer
