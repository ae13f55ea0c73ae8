"""The forms of typed orders in Wild Empires."""

import re
from collections.abc import Callable, Sequence

from game.campaign.name_resolution import resolve_name, resolve_plural_name
from game.campaign.order_parser import (
    COUNT_PATTERN,
    NUMBER_PATTERN,
    OrderParser,
    OrderPreview,
    parse_count,
    split_list,
)
from game.campaign.orders import validate_order
from game.errors import UserError, require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import commands, economy, movement
from game.rulesets.wild_empires.assault import SetPlan
from game.rulesets.wild_empires.commands import Batch, Order
from game.rulesets.wild_empires.empire import AssaultPlan, Ship, get_fighter_capacity
from game.rulesets.wild_empires.setup import BuyFleet, count_purchased_ships
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.transfers import AcceptPlanet, OfferPlanet
from game.rulesets.wild_empires.view import SeatView

_EXAMPLES = (
    "Avenger : G to N",
    "all : G to N",
    "load 600 at G",
    "storm N",
    "raise 100 at G",
    "build 2 Petrel",
    "repair all",
)


def _parse_sector(view: SeatView, text: str) -> HexIndex:
    """Return the sector that `text` names. Planets take precedence, so a planet's initial is enough."""
    try:
        return resolve_name(
            text, ((view.get_hex_name(hex_index), hex_index) for hex_index in view.classes), "planet"
        )
    except UserError as error:
        empty_sectors = [
            (view.get_hex_name(hex_index), hex_index)
            for hex_index in view.sectors.adjacency
            if hex_index not in view.classes
        ]
        try:
            return resolve_name(text, empty_sectors, "sector")
        except UserError:
            raise error from None


def _parse_ships(view: SeatView, text: str, hex_index: HexIndex | None = None) -> list[Ship]:
    """Return the ships that `text` names: "all", a sector or a list. Require them to be at `hex_index`."""
    if text.casefold() in ("all", "all ships", "fleet", "everything"):
        ships = view.own_empire.ships if hex_index is None else view.own_empire.list_ships_at(hex_index)
        require(
            ships,
            "You have no ships" + ("." if hex_index is None else f" at {view.get_hex_name(hex_index)}."),
        )
        return ships
    named_ships = [(ship.name, ship) for ship in view.own_empire.ships]
    is_exact_name = any(name.casefold() == text.casefold() for name, _ in named_ships)
    # A sector name selects the whole force there, unless a ship has exactly that name.
    if not is_exact_name:
        for force_hex in {ship.hex_index for ship in view.own_empire.ships}:
            if view.get_hex_name(force_hex).casefold() == text.casefold() and hex_index in (None, force_hex):
                return view.own_empire.list_ships_at(force_hex)
    ship_names = [text] if is_exact_name else split_list(text)
    require(ship_names, "A ship is missing.")
    ships = [resolve_name(name, named_ships, "ship") for name in ship_names]
    for ship in ships:
        require(
            hex_index in (None, ship.hex_index), f"{ship.name} is at {view.get_hex_name(ship.hex_index)}."
        )
    return ships


def _get_ship_ids(ships: list[Ship]) -> tuple[int, ...]:
    return tuple(ship.id for ship in ships)


def _parse_move(view: SeatView, ships_text: str, start_text: str | None, waypoints_text: str) -> list[Order]:
    hex_index = _parse_sector(view, start_text) if start_text else None
    ships = _parse_ships(view, ships_text, hex_index)
    ships = [
        ship
        for ship in ships
        if view.own_empire.get_design(ship).ftl or ship.name.casefold() in ships_text.casefold()
    ] or ships
    route = [commands.get_colocated_ships(view, _get_ship_ids(ships))[0].hex_index]
    for waypoint_text in re.split(r"\s+to\s+|\s*-?>\s*", waypoints_text, flags=re.IGNORECASE):
        end = _parse_sector(view, waypoint_text)
        # An adjacent sector is appended directly, so that `Move` reports any logistics error itself.
        route += (
            [end] if end in view.sectors.adjacency[route[-1]] else movement.find_route(view, route[-1], end)
        )
    return [movement.Move(_get_ship_ids(ships), tuple(route[1:]))]


def _parse_hold(view: SeatView, ships_text: str) -> list[Order]:
    ships = _parse_ships(view, ships_text)
    hex_indexes = dict.fromkeys(ship.hex_index for ship in ships)
    return [
        movement.Move(_get_ship_ids([ship for ship in ships if ship.hex_index == hex_index]))
        for hex_index in hex_indexes
    ]


def _parse_load(
    view: SeatView, verb: str, count_text: str | None, ships_text: str | None, sector_text: str | None
) -> list[Order]:
    hex_index = _parse_sector(view, sector_text) if sector_text else None
    ships = _parse_ships(view, ships_text or "all", hex_index)
    transports = [ship for ship in ships if view.own_empire.get_design(ship).troops]
    ships = commands.get_colocated_ships(view, _get_ship_ids(transports or ships))
    commands.require_own_planet(
        view, ships[0].hex_index, "Troops are loaded and unloaded at your own planets"
    )
    is_unloading = verb.casefold() == "unload"
    min_load, max_load = movement.compute_load_range(view, ships)
    if count_text is None:
        troops = min_load if is_unloading else max_load
    else:
        troops = -parse_count(count_text, "troops") if is_unloading else parse_count(count_text, "troops")
    return [movement.LoadTroops(_get_ship_ids(ships), troops)]


def _parse_build(view: SeatView, count_text: str | None, name: str) -> list[Order]:
    designs = [(view.own_empire.designs[key].name, key) for key in view.own_empire.catalogue]
    key = resolve_plural_name(name, designs, "design")
    ship_count = parse_count(count_text, "ships")
    if view.step is Step.SET_UP:
        counts_by_design = count_purchased_ships(view.own_empire)
        return [BuyFleet(dict(counts_by_design) | {key: counts_by_design[key] + ship_count})]
    return [economy.BuildShips(key, ship_count)]


def _parse_repair_or_rearm(view: SeatView, verb: str, ships_text: str) -> list[Order]:
    own_empire = view.own_empire
    ships = _parse_ships(view, ships_text)
    if ships is own_empire.ships:
        # "all" means only the ships at owned planets.
        ships = [ship for ship in ships if view.is_own_planet(ship.hex_index)]
    if verb.casefold() == "repair":
        return [economy.Repair(ship.id, ship.damage) for ship in ships if ship.damage]
    missing_fighters = {
        ship.id: get_fighter_capacity(own_empire.get_design(ship)) - ship.fighters for ship in ships
    }
    return [
        economy.BuildFighters(ship_id, fighter_count)
        for ship_id, fighter_count in missing_fighters.items()
        if fighter_count
    ]


def _parse_offer(view: SeatView, planet_text: str, recipient_text: str) -> list[Order]:
    return [
        OfferPlanet(
            _parse_sector(view, planet_text),
            resolve_name(recipient_text, ((name, seat) for seat, name in enumerate(view.names)), "empire"),
        )
    ]


_PLANS_BY_VERB = {
    "bombard": AssaultPlan.BOMBARD,
    "storm": AssaultPlan.STORM,
    "invade": AssaultPlan.STORM,
    "reduce": AssaultPlan.REDUCE,
    "spare": AssaultPlan.HOLD,
}
_FORMS: dict[str, Callable[..., list[Order]]] = {
    r"(?P<ships_text>.+?)\s*:\s*(?:from\s+)?(?:(?P<start_text>.+?)\s+)??"
    r"(?:to\s+|-?>\s*)(?P<waypoints_text>.+)": _parse_move,
    r"hold\s+(?P<ships_text>.+)": _parse_hold,
    r"(?P<ships_text>.+?)\s*:?\s+holds?": _parse_hold,
    rf"(?P<verb>(?:un)?load)(?:\s+(?:(?P<count_text>{NUMBER_PATTERN})|all))?(?:\s+troops)?"
    r"(?:\s+(?:on|onto|from)\s+(?P<ships_text>.+?))?(?:\s+at\s+(?P<sector_text>.+))?": _parse_load,
    rf"(?P<verb>{'|'.join(_PLANS_BY_VERB)})\s+(?P<sector_text>.+)": lambda view, verb, sector_text: [
        SetPlan(_parse_sector(view, sector_text), _PLANS_BY_VERB[verb.casefold()])
    ],
    rf"(?:build|buy)\s+{COUNT_PATTERN}(?P<name>.+)": _parse_build,
    rf"raise\s+(?P<count_text>{NUMBER_PATTERN})(?:\s+troops)?\s+(?:at|on)\s+(?P<sector_text>.+)": (
        lambda view, count_text, sector_text: [
            economy.RaiseTroops(_parse_sector(view, sector_text), parse_count(count_text, "troops"))
        ]
    ),
    r"(?P<verb>repair|rearm)\s+(?P<ships_text>.+)": _parse_repair_or_rearm,
    r"scrap\s+(?P<ships_text>.+)": lambda view, ships_text: [
        economy.Scrap(_get_ship_ids(_parse_ships(view, ships_text)))
    ],
    r"base\s+(?:at\s+)?(?P<sector_text>.+)": lambda view, sector_text: [
        economy.SetBase(_parse_sector(view, sector_text))
    ],
    r"(?:give|offer|transfer)\s+(?P<planet_text>.+?)\s+to\s+(?P<recipient_text>.+)": _parse_offer,
    r"accept\s+(?P<sector_text>.+)": lambda view, sector_text: [
        AcceptPlanet(_parse_sector(view, sector_text))
    ],
    r"(?:move\s+|send\s+)?(?P<ships_text>.+?)(?:\s+from\s+(?P<start_text>.+?))?"
    r"\s+to\s+(?P<waypoints_text>.+)": _parse_move,
}
_ORDER_VERBS = "hold load unload build buy raise repair rearm scrap base give accept move"


class WildEmpiresOrderParser(OrderParser[SeatView, Order]):
    """Parses a player's message in Wild Empires."""

    forms = _FORMS
    verbs = (*_ORDER_VERBS.split(), *_PLANS_BY_VERB)

    def list_examples(self) -> Sequence[str]:
        return _EXAMPLES

    def apply_order(self, trial_view: SeatView, order: Order) -> OrderPreview:
        validate_order(trial_view, order)
        event_texts = [event.text for event in order.apply_command(trial_view)]
        return OrderPreview(
            " ".join(event_texts) or f"Bought, which leaves {trial_view.own_empire.treasury:,}."
        )

    def reconcile_order(self, trial_view: SeatView, order: Order, earlier_orders: Sequence[Order]) -> Order:
        if isinstance(order, movement.Move):
            moved_groups = (set(move.ships) for move in earlier_orders if isinstance(move, movement.Move))
            require(
                set(order.ships) not in moved_groups,
                "An earlier line moves the same ships. For a longer route, write: G to N to P.",
            )
        return order

    def create_batch(self, orders: tuple[Order, ...]) -> Batch:
        return Batch(orders)
