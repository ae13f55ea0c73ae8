"""Map layers built from a view, shared by the window, the projector and printouts."""

from game.engine.layers import Arrow, Badge, DynamicMapLayer, Marker, Ring, Site, StaticMapLayer
from game.maps.hexes import HexIndex
from game.rulesets.derek.empire import Empire
from game.rulesets.derek.view import View


def _get_unknown_label(view: View) -> str:
    """Return the label of an unknown value. It is empty in the public view, where it would be clutter."""
    return "?" if view.empires else ""


def get_static_layer_inputs(view: View) -> object:
    """Return a cache key: for one viewer, equal keys mean equal results of `build_static_layer`."""
    return view.homes, view.owners, view.yields, view.bases, view.mothballed_bases, view.options


def build_static_layer(view: View) -> StaticMapLayer:
    """Return the systems, bases and lanes of `view`."""
    homes = set(view.homes)
    owners = view.owners
    yields = view.yields
    sites = [
        Site(
            hex_index,
            star.name,
            owners.get(hex_index),
            str(yields.get(hex_index, _get_unknown_label(view))),
            star.colour,
            "home" if hex_index in homes else "star",
        )
        for hex_index, star in view.starmap.systems.items()
    ]
    sites += [Site(hex_index, "Base", seat, "", kind="base") for hex_index, seat in view.bases.items()]
    sites += [
        Site(hex_index, "Mothballed", seat, "", kind="base")
        for hex_index, seat in view.mothballed_bases.items()
    ]
    return StaticMapLayer(tuple(sites), view.lanes.edges)


def _build_own_markers(empire: Empire, selected_hex: HexIndex | None) -> list[Marker]:
    ship_counts: dict[HexIndex, int] = {}
    previous_hexes: dict[HexIndex, HexIndex | None] = {}
    for fleet in empire.fleets:
        ship_counts[fleet.hex_index] = ship_counts.get(fleet.hex_index, 0) + len(fleet.ships)
        previous_hexes.setdefault(fleet.hex_index, fleet.previous_hex)
    return [
        *(
            Marker(
                hex_index,
                empire.seat,
                str(ship_counts[hex_index]),
                False,
                hex_index == selected_hex,
                previous_hexes[hex_index],
            )
            for hex_index in ship_counts
        ),
        *(
            Marker(hex_index, empire.seat, str(len(mothballed_ships)), is_hollow=True)
            for hex_index, mothballed_ships in empire.mothballs.items()
        ),
    ]


def build_dynamic_layer(view: View, selected_hex: HexIndex | None = None) -> DynamicMapLayer:
    """Return the fleet markers, routes and contacts of `view`, highlighting `selected_hex`."""
    layer = DynamicMapLayer()
    visible_seats = {empire.seat for empire in view.empires}
    for empire in view.empires:
        layer.markers += _build_own_markers(empire, selected_hex)
        layer.arrows += [
            Arrow((fleet.hex_index, *fleet.route), empire.seat) for fleet in empire.fleets if fleet.route
        ]
    for hex_index, presences in view.presence.items():
        for presence in presences:
            if presence.seat not in visible_seats:
                text = (
                    f"T{presence.last_seen}"
                    if presence.last_seen
                    else str(sum(presence.classes) or _get_unknown_label(view))
                )
                layer.markers.append(
                    Marker(hex_index, presence.seat, text, is_hollow=bool(presence.last_seen))
                )
    for contact in view.contacts:
        layer.rings.append(Ring(contact.hex_index, "bad" if contact.has_pending_battle else "warn"))
        layer.badges.append(
            Badge(
                contact.hex_index,
                "Battle" if contact.combatant_seats else "Contact",
                "bad" if contact.has_pending_battle else "warn",
            )
        )
    return layer
