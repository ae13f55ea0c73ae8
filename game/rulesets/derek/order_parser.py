"""The forms of typed orders in Derek's campaign."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from game.campaign.name_resolution import resolve_name, resolve_plural_name
from game.campaign.order_parser import (
    COUNT_PATTERN,
    TO_PATTERN,
    OrderParser,
    OrderPreview,
    parse_count,
    split_list,
)
from game.campaign.orders import validate_order
from game.errors import UserError, require
from game.maps.hexes import HexIndex
from game.rulesets.derek import movement, resupply
from game.rulesets.derek.commands import Order
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.economy import PayUpkeep, Reactivate
from game.rulesets.derek.empire import Declaration, ShipLocation
from game.rulesets.derek.order_execution import Batch
from game.rulesets.derek.setup import SetStartingShips
from game.rulesets.derek.ships import Mothball, Scuttle, format_ship_names
from game.rulesets.derek.view import SeatView
from game.rulesets.derek.yards import OrderBuild
from game.ships.names import ORDINALS
from game.text import format_count, format_list

_EXAMPLES = (
    "Second Fleet to Vega",
    "Avenger : Sol to Rigel via Vega",
    "Avenger holds",
    "build 2 Kestrel at Sol",
    "pay upkeep",
    "mothball, reactivate, scuttle, repair or rearm Avenger",
    "engage, stand off or withdraw at Vega",
    "buy 3 Wren",
)
_MAX_SHIPS_PER_LINE = 100
type OrderIterator = Iterator[Order]


def _parse_system(view: SeatView, text: str) -> HexIndex:
    hex_indexes = view.named_hexes
    if text.casefold() == "home" and "home" not in (
        view.get_hex_name(hex_index).casefold() for hex_index in hex_indexes
    ):
        return view.homes[view.own_empire.seat]
    return resolve_name(
        text, ((view.get_hex_name(hex_index), hex_index) for hex_index in hex_indexes), "system"
    )


def _parse_design(view: SeatView, text: str) -> int:
    designs = [(view.own_empire.designs[design_id].name, design_id) for design_id in view.own_empire.catalog]
    return resolve_plural_name(text, designs, "design")


def _format_ordinal(ordinal_match: re.Match[str], fleet_names: list[str]) -> str:
    """Return an ordinal such as '2nd' as 'Second', unless one of `fleet_names` contains the numeral."""
    ordinal_text = ordinal_match[0]
    if any(ordinal_text.casefold() in name.casefold() for name in fleet_names):
        return ordinal_text
    return dict(enumerate(ORDINALS, 1)).get(int(ordinal_match[1][:9]), ordinal_text)


def _parse_ship_locations(view: SeatView, text: str) -> list[ShipLocation]:
    """Return the ships that `text` names: one ship or fleet, or a list of them."""
    locations = list(view.own_empire.iter_ship_locations())
    locations_by_ship = {location.ship.name: [location] for location in locations}
    locations_by_fleet = {
        fleet.name: [location for location in locations if location.fleet is fleet]
        for fleet in view.own_empire.fleets
    }
    ambiguous_names = {
        name
        for name in locations_by_ship.keys() & locations_by_fleet.keys()
        if locations_by_ship[name] != locations_by_fleet[name]
    }
    candidates = [
        (name, named_locations)
        for name, named_locations in (locations_by_fleet | locations_by_ship).items()
        if name not in ambiguous_names
    ]
    for name in ambiguous_names:
        candidates += [
            (f"{name} (ship)", locations_by_ship[name]),
            (f"{name} (fleet)", locations_by_fleet[name]),
        ]
    text = re.sub(
        r"(?i)\b(\d+)(?:st|nd|rd|th)(?= fl)",
        lambda ordinal_match: _format_ordinal(ordinal_match, [*locations_by_fleet]),
        text,
    )
    with suppress(UserError):
        return resolve_name(text, candidates, "ship or fleet")
    parts = split_list(text)
    require(parts, "A ship or fleet is missing.")
    locations_by_id = {
        location.ship.id: location
        for part in parts
        for location in resolve_name(part, candidates, "ship or fleet")
    }
    return list(locations_by_id.values())


def _parse_ship_ids(view: SeatView, text: str) -> tuple[int, ...]:
    return tuple(location.ship.id for location in _parse_ship_locations(view, text))


def _parse_ships_by_fleet(view: SeatView, text: str) -> dict[int, list[ShipLocation]]:
    locations_by_fleet: dict[int, list[ShipLocation]] = {}
    for location in _parse_ship_locations(view, text):
        if not location.fleet:
            raise UserError(f"{location.ship.name} is mothballed.")
        locations_by_fleet.setdefault(location.fleet.id, []).append(location)
    return locations_by_fleet


def _parse_move(
    view: SeatView, ship_names: str, destination: str = "", start: str | None = None, via: str | None = None
) -> OrderIterator:
    for fleet_id, locations in _parse_ships_by_fleet(view, ship_names).items():
        hex_index = locations[0].hex_index
        ships = [location.ship for location in locations]
        route = list[HexIndex]()
        if start:
            require(
                _parse_system(view, start) == hex_index,
                f"{ships[0].name} is at {view.get_hex_name(hex_index)}, not {start}.",
            )
        stop_names = via.split(",") if via else []
        if destination:
            stop_names.append(destination)
        for stop_name in stop_names:
            route = movement.plan_route(view, hex_index, ships, _parse_system(view, stop_name.strip()), route)
        require(
            route or not movement.list_withdrawing_ships(view, hex_index, ships),
            f"{ship_names} must withdraw, and cannot hold.",
        )
        yield movement.Move(fleet_id, tuple(route), frozenset(ship.id for ship in ships))


def _parse_build(
    view: SeatView, count_text: str | None, design_name: str, system_name: str | None
) -> OrderIterator:
    hex_index = _parse_system(view, system_name) if system_name else view.homes[view.own_empire.seat]
    ship_count = parse_count(count_text, "ships", _MAX_SHIPS_PER_LINE)
    yield from [OrderBuild(_parse_design(view, design_name), hex_index)] * ship_count


def _parse_purchase(view: SeatView, count_text: str | None, design_name: str) -> OrderIterator:
    design_id = _parse_design(view, design_name)
    owned_count = sum(ship.design == design_id for ship in view.own_empire.list_ships())
    yield SetStartingShips(design_id, owned_count + parse_count(count_text, "ships", _MAX_SHIPS_PER_LINE))


def _parse_mothball(view: SeatView, ship_names: str) -> OrderIterator:
    yield Mothball(_parse_ship_ids(view, ship_names))


def _parse_reactivation(view: SeatView, ship_names: str) -> OrderIterator:
    yield Reactivate(_parse_ship_ids(view, ship_names))


def _parse_scuttle(view: SeatView, ship_names: str) -> OrderIterator:
    yield Scuttle(_parse_ship_ids(view, ship_names))


def _parse_repair(view: SeatView, ship_names: str) -> OrderIterator:
    for fleet_id, locations in _parse_ships_by_fleet(view, ship_names).items():
        yield resupply.Repair(fleet_id, {location.ship.id: location.ship.damage for location in locations})


def _parse_rearm(view: SeatView, ship_names: str) -> OrderIterator:
    for fleet_id, locations in _parse_ships_by_fleet(view, ship_names).items():
        yield resupply.Rearm(
            fleet_id, {location.ship.id: dict(location.ship.spent) for location in locations}
        )


def _parse_declaration(view: SeatView, verb: str, system_name: str | None) -> OrderIterator:
    require(system_name or len(view.own_empire.scans) == 1, f"Say where: {verb} at Vega.")
    declaration = next(candidate for candidate in Declaration if candidate.value[0] == verb[0].lower())
    hex_index = _parse_system(view, system_name) if system_name else next(iter(view.own_empire.scans))
    yield Declare(hex_index, declaration)


_MOVE_VERB_PATTERN = r"(?:\s+(?:moves?|go|goes|jumps?))?"
_DESTINATION_PATTERN = r"(?P<destination>.+?)(?:\s+via\s+(?P<via>.+))?"
_YARD_PATTERN = r"(?:\s+(?:at|in|on)\s+(?P<system_name>.+))?"
_CONTACT_PATTERN = r"(?:\s+(?:(?:at|from)\s+)?(?P<system_name>.+))?"
_FORMS: dict[str, Callable[..., OrderIterator]] = {
    r"pay(?:\s+upkeep)?": lambda view: iter([PayUpkeep()] if view.own_empire.upkeep_due else []),
    rf"build\s+(?P<design_name>.+?)\s*[x×]\s*(?P<count_text>\d+){_YARD_PATTERN}": _parse_build,
    rf"build\s+{COUNT_PATTERN}(?P<design_name>.+?){_YARD_PATTERN}": _parse_build,
    rf"buy\s+{COUNT_PATTERN}(?P<design_name>.+)": _parse_purchase,
    r"mothball\s+(?P<ship_names>.+)": _parse_mothball,
    r"reactivate\s+(?P<ship_names>.+)": _parse_reactivation,
    r"scuttle\s+(?P<ship_names>.+)": _parse_scuttle,
    r"repair\s+(?P<ship_names>.+)": _parse_repair,
    r"rearm\s+(?P<ship_names>.+)": _parse_rearm,
    rf"(?P<verb>engage|withdraw|stand[ -]?off){_CONTACT_PATTERN}": _parse_declaration,
    r"(?P<ship_names>.+?)(?:\s*:\s*|\s+)(?:holds?|stays?)(?:\s+(?:put|position))?": _parse_move,
    r"hold\s+(?P<ship_names>.+)": _parse_move,
    rf"(?P<ship_names>.+?)\s*:\s*(?:from\s+)?(?P<start>.+?){TO_PATTERN}{_DESTINATION_PATTERN}": _parse_move,
    rf"(?:move\s+|send\s+)?(?P<ship_names>.+?)\s*:?{_MOVE_VERB_PATTERN}"
    rf"(?:\s+from\s+(?P<start>.+?))?{TO_PATTERN}{_DESTINATION_PATTERN}": _parse_move,
    rf"(?P<ship_names>.+){TO_PATTERN}{_DESTINATION_PATTERN}": _parse_move,
}
_ORDER_VERBS = "pay build buy mothball reactivate scuttle repair rearm engage withdraw stand hold move"


def _apply_and_describe_order(view: SeatView, order: Order) -> str:
    """Validate `order`, apply it to the trial `view`, and return a description of its effect."""
    validate_order(view, order)
    if isinstance(order, movement.Move):
        ships = order.list_moving_ships(view)
        fleet = view.own_empire.get_fleet(order.fleet)
        subject = fleet.name if ships == fleet.ships else format_list(ship.name for ship in ships)
        stranded_names = format_list(
            ship.name for ship in ships if order.route and not view.own_empire.can_jump(ship)
        )
        has_detour = len(order.route) > 1 and movement.list_withdrawing_ships(view, fleet.hex_index, ships)
        old_fleet_ids = {own_fleet.id for own_fleet in view.own_empire.fleets}
        order.apply_command(view)
        for own_fleet in view.own_empire.fleets:
            # Rename a fleet that this message created, so that later lines cannot match its name.
            if own_fleet.id not in old_fleet_ids:
                own_fleet.name = f"({subject})"
        destination_text = (
            f"to {view.get_hex_name(order.route[-1])}, {format_count(len(order.route), 'jump')}"
            if order.route
            else "to hold"
        )
        if has_detour:
            destination_text += f", withdrawing to {view.get_hex_name(order.route[0])} first"
        stranded_text = f" {stranded_names} cannot jump, and will stay behind." if stranded_names else ""
        return f"{subject} {destination_text}.{stranded_text}"
    if isinstance(order, Scuttle | Mothball | Reactivate):
        ship_names = format_ship_names(view.own_empire.locate_ships(order.ships))
        order.apply_command(view)
        return f"{type(order).__name__} {ship_names}."
    events = order.apply_command(view) + movement.cancel_invalid_routes(view)
    if isinstance(order, Declare):
        return f"{order.declaration.capitalize()} at {view.get_hex_name(order.hex_index)}."
    if isinstance(order, SetStartingShips):
        return f"Now {order.ship_count} × {view.own_empire.designs[order.design].name}."
    return " ".join(event.text for event in events) or "Done."


class DerekOrderParser(OrderParser[SeatView, Order]):
    """Parses a player's message in Derek's campaign."""

    forms = _FORMS
    verbs = _ORDER_VERBS.split()

    def list_examples(self) -> Sequence[str]:
        return _EXAMPLES

    def apply_order(self, trial_view: SeatView, order: Order) -> OrderPreview:
        return OrderPreview(_apply_and_describe_order(trial_view, order))

    def reconcile_order(self, trial_view: SeatView, order: Order, earlier_orders: Sequence[Order]) -> Order:
        if isinstance(order, movement.Move):
            require(
                all(order.ships != move.ships for move in earlier_orders if isinstance(move, movement.Move)),
                "An earlier line moves the same ships. For a waypoint, write: to Rigel via Vega.",
            )
        return order

    def create_batch(self, orders: tuple[Order, ...]) -> Batch:
        return Batch(orders)
