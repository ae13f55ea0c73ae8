"""Resolving the stars, planets, fleets and units that a typed order names, from the player's view alone."""

import re
from collections import Counter
from collections.abc import Iterable

from game.campaign.name_resolution import resolve_name, resolve_plural_name
from game.campaign.order_parser import COUNT_PATTERN, parse_count, split_list
from game.errors import require
from game.limits import MAX_SHIPS
from game.maps.hexes import HexIndex
from game.rulesets.conquest.empire import ORBIT_COUNT, Fleet, Site, count_units, format_units, subtract_units
from game.rulesets.conquest.movement import can_take_orders
from game.rulesets.conquest.rule_data import Units
from game.rulesets.conquest.view import SeatView
from game.text import format_list

# A fleet, and the units that an order takes from it.
type Detachment = tuple[Fleet, Units]
_FLEET_PATTERN = r"(?:f|fl|fleets?)?\s*#?(\d{1,9})"
_ALL_SHIPS_NAMES = "all", "all ships", "everything"


def resolve_hex(view: SeatView, text: str) -> HexIndex:
    """Return the hex that `text` names: a star, the player's entry, or a hex number."""
    if number_match := re.fullmatch(r"(?i)(?:deep space\s+|hex\s+)?(\d{4}|\d{6})", text):
        grid, digits = view.starmap.grid, number_match[1]
        column, row = int(digits[: len(digits) // 2]) - 1, int(digits[len(digits) // 2 :]) - 1
        require(0 <= column < grid.columns and 0 <= row < grid.rows, f"There is no hex {digits}.")
        return grid.get_hex_index(column, row)
    named_hexes = {(view.get_hex_name(hex_index), hex_index) for hex_index in view.starmap.systems}
    return resolve_name(text, sorted(named_hexes | {("Entry", view.own_empire.entry)}), "star")


def resolve_site(view: SeatView, text: str, sites: Iterable[Site], noun: str) -> Site:
    """Return the one of `sites` that `text` names. `noun` describes them in an error message."""
    return resolve_name(text, [(view.get_site_name(site), site) for site in sorted(sites)], noun)


def resolve_colony(view: SeatView, text: str | None) -> Site:
    """Return the player's colony that `text` names. It may be None if there is only one."""
    sites = [colony.site for colony in view.own_empire.colonies]
    require(sites, "You have no colony.")
    if text:
        return resolve_site(view, text, sites, "colony of yours called")
    require(
        len(sites) == 1, f"Say where: at {format_list(map(view.get_site_name, sites), conjunction='or')}."
    )
    return sites[0]


def resolve_landing_site(view: SeatView, text: str) -> tuple[HexIndex, Site | None]:
    """Return the explored star that `text` names, and its planet if `text` ends in an orbit numeral."""
    star_names = {view.get_hex_name(hex_index).casefold() for hex_index in view.starmap.systems}
    has_numeral = re.search(r"(?i)\sI{1,3}$", text) and text.casefold() not in star_names
    if has_numeral:
        known_sites = (site for hex_index in view.systems for site in view.get_planets_at(hex_index))
        site = resolve_site(view, text, known_sites, "explored planet")
        return site // ORBIT_COUNT, site
    hex_index = resolve_hex(view, text)
    require(hex_index in view.systems, f"You have not explored {view.get_hex_name(hex_index)}.")
    return hex_index, None


def resolve_units(text: str, kinds: Iterable[str], noun: str, available_units: Units | None = None) -> Units:
    """Return the counts in a list such as '2 scouts and a corvette', whose items are among `kinds`.

    'all scouts', or a plural with no count, means the number in `available_units`, if that is given.
    """
    named_kinds = [(kind, kind) for kind in kinds]
    units = Counter[str]()
    for item_text in split_list(text):
        item_match = re.fullmatch(
            rf"(?i)(?:(?P<all>all)\s+(?:the\s+)?|{COUNT_PATTERN})(?P<kind>.+)", item_text
        )
        assert item_match
        kind = resolve_plural_name(item_match["kind"], named_kinds, noun)
        is_bare_plural = item_text == item_match["kind"] and not kind.startswith(item_text.casefold())
        if item_match["all"] or is_bare_plural:
            require(available_units is not None, f"Say how many: {format_units({kind: 2})}.")
            units[kind] += (available_units or {}).get(kind, 1)
        else:
            units[kind] += parse_count(item_match["count_text"], "of each", MAX_SHIPS)
    require(units, f"A {noun} is missing.")
    return dict(units)


def _find_numbered_fleets(view: SeatView, text: str) -> list[Fleet]:
    """Return the fleets in a list such as 'Fleet 1 and 3', or an empty list if `text` is not one."""
    fleet_matches = [re.fullmatch(_FLEET_PATTERN, part, re.IGNORECASE) for part in split_list(text)]
    if text[:1].isdigit() or not all(fleet_matches):
        return []
    fleets_by_id = {fleet.id: fleet for fleet in view.own_empire.fleets}
    fleet_ids = dict.fromkeys(int(fleet_match[1]) for fleet_match in fleet_matches if fleet_match)
    for fleet_id in fleet_ids:
        require(
            fleet_id in fleets_by_id,
            f"You have no Fleet {fleet_id}. Yours are {format_list(map(str, fleets_by_id), 12) or 'gone'}.",
        )
    return [fleets_by_id[fleet_id] for fleet_id in fleet_ids]


def _resolve_source(view: SeatView, text: str | None) -> list[Fleet]:
    """Return the fleets that `text` names by number or location. If it is None, return all that can."""
    if not text:
        return [fleet for fleet in view.own_empire.fleets if can_take_orders(view, fleet)]
    if fleets := _find_numbered_fleets(view, text):
        return fleets
    hex_index = resolve_hex(view, text)
    fleets = view.own_empire.list_fleets_at(hex_index)
    require(fleets, f"You have no ships at {view.get_hex_name(hex_index)}.")
    return fleets


def _allocate_units(fleets: list[Fleet], units: Units) -> list[Detachment]:
    """Take `units` from `fleets`: idle fleets first, then explorers, then those with a destination."""
    detachments = []
    for fleet in sorted(
        fleets,
        key=lambda fleet: (
            fleet.parked or bool(fleet.route and not fleet.explores),
            fleet.explores,
            bool(fleet.route),
            bool(subtract_units(units, fleet.units)),
        ),
    ):
        missing_units = subtract_units(units, fleet.units)
        if taken_units := subtract_units(units, missing_units):
            detachments.append((fleet, taken_units))
        units = missing_units
    return detachments


def resolve_detachments(view: SeatView, ships_text: str, source_text: str | None) -> list[Detachment]:
    """Return the units that `ships_text` names, by fleet. `source_text` is their fleet or location."""
    if fleets := _find_numbered_fleets(view, ships_text):
        source_fleets = _resolve_source(view, source_text) if source_text else fleets
        for fleet in fleets:
            require(fleet in source_fleets, f"{fleet.name} is at {view.get_hex_name(fleet.hex_index)}.")
        return [(fleet, dict(fleet.units)) for fleet in fleets]
    if fleet_match := re.fullmatch(r"(?i)([a-z]+)\s+(\d+)", ships_text):
        require(fleet_match[1].casefold() in view.parts.units, f"Did you mean Fleet {fleet_match[2]}?")
    fleets = _resolve_source(view, source_text)
    available_units = count_units(fleets)
    if ships_text.casefold() in _ALL_SHIPS_NAMES:
        units = dict(available_units)
    else:
        mobile_kinds = (kind for kind, unit in view.parts.units.items() if not unit.fixed)
        units = resolve_units(ships_text, mobile_kinds, "kind of ship", available_units)
    present_units = {kind: available_units[kind] for kind in units}
    location_text = "there" if source_text else "that can take orders"
    require(
        units and not subtract_units(units, present_units),
        f"You have {'only ' + format_units(present_units) if any(present_units.values()) else 'none'} "
        f"{location_text}.",
    )
    fleets = [fleet for fleet in fleets if fleet.units.keys() & units.keys()]
    hex_names = dict.fromkeys(view.get_hex_name(fleet.hex_index) for fleet in fleets)
    require(
        source_text or len(hex_names) == 1, f"Say which: from {format_list(hex_names, conjunction='or')}."
    )
    return _allocate_units(fleets, units)
