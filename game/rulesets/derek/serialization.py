"""A view as JSON-compatible data, for the `show` command."""

from typing import Any

from game.engine.seats import HUMAN
from game.rulesets.derek.empire import Empire
from game.rulesets.derek.sightings import format_class_counts
from game.rulesets.derek.view import View


def serialize_view(view: View) -> dict[str, Any]:
    """Return `view` as JSON-compatible data, with names in place of seats and hex indexes."""
    return {
        "turn": view.turn,
        "phase": view.phase.value,
        "outcome": view.outcome and view.outcome.format_message(view.names),
        "waiting_for": [view.names[seat] for seat in view.pending_seats],
        "systems_to_win": view.systems_to_win,
        "empires": [_serialize_empire(view, seat) for seat in range(len(view.names))],
        "systems": [
            {
                "name": view.get_hex_name(hex_index),
                "owner": view.names[owner],
                "yield": view.yields.get(hex_index),
            }
            for hex_index, owner in sorted(view.owners.items())
        ],
        "sightings": [
            {
                "at": view.get_hex_name(hex_index),
                "owner": view.names[presence.seat],
                "force": format_class_counts(presence.classes) or None,
                "last_seen": presence.last_seen or None,
            }
            for hex_index, presences in view.presence.items()
            for presence in presences
            if all(presence.seat != empire.seat for empire in view.empires)
        ],
        "contacts": [
            {
                "at": view.get_hex_name(contact.hex_index),
                "between": [view.names[seat] for seat in contact.seats],
                "battle_pending": contact.has_pending_battle,
            }
            for contact in view.contacts
        ],
        "builds": [
            {
                "design": empire.designs[build.design].name,
                "owner": view.names[empire.seat],
                "at": view.get_hex_name(build.hex_index),
                "due": build.due,
            }
            for empire in view.empires
            for build in empire.builds
        ],
        "ships": _serialize_ships(view),
    }


def _serialize_empire(view: View, seat: int) -> dict[str, Any]:
    treasury = next((empire.treasury for empire in view.empires if empire.seat == seat), None)
    return {
        "name": view.names[seat],
        "player": view.computers.get(seat, HUMAN),
        "systems": len(view.list_owned_systems(seat)),
        "treasury": treasury,
    }


def _serialize_ships(view: View) -> list[dict[str, Any]]:
    known_ships: dict[int, dict[str, Any]] = {}
    if len(view.empires) == 1:
        for ship_id, encountered_ship in view.empires[0].encountered_ships.items():
            known_ships[ship_id] = {
                "name": encountered_ship.name,
                "owner": view.names[encountered_ship.seat],
                "design": encountered_ship.design,
                "last_seen": encountered_ship.turn,
            }
    for sheet in view.battles:
        for ship in sheet.ships:
            known_ships[ship.id] = {
                "name": ship.name,
                "owner": view.names[ship.seat],
                "design": ship.design.name,
            }
    own_ships = {
        ship_id: row for empire in view.empires for ship_id, row in _serialize_own_ships(view, empire).items()
    }
    return [*own_ships.values(), *(row for ship_id, row in known_ships.items() if ship_id not in own_ships)]


def _serialize_own_ships(view: View, empire: Empire) -> dict[int, dict[str, Any]]:
    return {
        ship.id: {
            "name": ship.name,
            "owner": view.names[empire.seat],
            "design": empire.get_design(ship).name,
            "at": view.get_hex_name(hex_index),
            "fleet": fleet.name if fleet else "mothballed",
            "hull": empire.get_remaining_hull(ship),
            "cargo": ship.cargo,
            "route": [view.get_hex_name(stop) for stop in fleet.route] if fleet else [],
        }
        for ship, hex_index, fleet in empire.iter_ship_locations()
    }
