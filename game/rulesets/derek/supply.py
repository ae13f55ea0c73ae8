"""Supply lines: the authoritative check, and forecasts from one player's view."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import filterfalse

from msgspec import Struct

from game.maps.hexes import HexIndex
from game.maps.lanes import Lanes
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.control import can_claim
from game.rulesets.derek.empire import Presence, Ship
from game.rulesets.derek.options import Options
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.text import format_count, format_list

# The holder of a hex that more than one empire owns or occupies.
MULTIPLE_HOLDERS = -1
# In these phases fleets have moved since the last supply check, so players see a forecast of the next.
_FORECAST_PHASES = (Phase.DECLARATION, Phase.RESOLUTION)


class SupplyStatus(Struct, frozen=True):
    """The supply line of a hex, or the hexes that block it, with a description for the player."""

    # From the fleet to its source; empty when cut.
    line: tuple[HexIndex, ...]
    blocking_hexes: tuple[HexIndex, ...]
    text: str


def compute_hex_holders(
    owners: Mapping[HexIndex, int], presence: Mapping[HexIndex, list[Presence]]
) -> dict[HexIndex, int]:
    """Return the only seat whose supply may pass each hex, or `MULTIPLE_HOLDERS`. Other hexes are open."""
    holders = dict(owners)
    for hex_index, presences in presence.items():
        for record in presences:
            if (
                not record.yielding
                and not record.last_seen
                and holders.setdefault(hex_index, record.seat) != record.seat
            ):
                holders[hex_index] = MULTIPLE_HOLDERS
    return holders


def select_sources(
    owned_systems: set[HexIndex], home: HexIndex, yields: Mapping[HexIndex, int], options: Options
) -> set[HexIndex]:
    """Return the supply sources among `owned_systems`.

    These are all of them, or under home supply only `home`, or the highest-yield system if `home` is lost.
    """
    if options.supply_source == "any" or not owned_systems:
        return owned_systems
    if home in owned_systems:
        return {home}
    return {max(owned_systems, key=lambda hex_index: (yields.get(hex_index, 0), -hex_index))}


def find_own_sources(view: SeatView, owners: Mapping[HexIndex, int]) -> set[HexIndex]:
    """Return the viewer's supply sources, given the system `owners`."""
    seat = view.own_empire.seat
    owned_systems = {hex_index for hex_index, owner in owners.items() if owner == seat}
    return select_sources(owned_systems, view.homes[seat], view.yields, view.options)


def trace_lines(
    lanes: Lanes,
    holders: Mapping[HexIndex, int],
    seat: int,
    sources: Collection[HexIndex],
    hex_indexes: Iterable[HexIndex],
) -> dict[HexIndex, list[HexIndex]]:
    """Return the shortest supply line of `seat` from each of `hex_indexes` that has one.

    One breadth-first search from `sources` serves all hexes, and stops when it has reached them all.
    """
    lines = {hex_index: [hex_index] for hex_index in hex_indexes}
    target_hexes = {hex_index for hex_index in lines if hex_index not in sources}
    if not target_hexes:
        return lines
    adjacency, get_holder = lanes.adjacency, holders.get
    queue = [source for source in sorted(sources) if get_holder(source, seat) == seat]
    next_hexes: dict[HexIndex, HexIndex | None] = dict.fromkeys(queue)
    remaining_count = len(target_hexes)
    for hex_index in queue:
        for neighbor in adjacency[hex_index]:
            if neighbor not in next_hexes:
                next_hexes[neighbor] = hex_index
                if neighbor in target_hexes:
                    remaining_count -= 1
                # A hex held by a rival can be supplied itself, but no line passes through it.
                if get_holder(neighbor, seat) == seat:
                    queue.append(neighbor)
        if not remaining_count:
            break
    for hex_index in target_hexes:
        next_hex = next_hexes.get(hex_index)
        if hex_index not in adjacency:  # an empty hex whose base is destroyed or mothballed
            next_hex = next(filter(lanes.get_neighbors(hex_index).__contains__, queue), None)
        if next_hex is None:
            del lines[hex_index]
        while next_hex is not None:
            lines[hex_index].append(next_hex)
            next_hex = next_hexes[next_hex]
    return lines


def update_supply_lines(campaign: Campaign) -> None:
    """Recompute `Empire.supply` for the hexes of each active empire's fleets, mothballs and builds."""
    state, lanes = campaign.state, campaign.lanes
    holders = compute_hex_holders(state.owners, state.presence)
    owned_systems: list[set[HexIndex]] = [set() for _ in state.empires]
    for hex_index, owner in state.owners.items():
        owned_systems[owner].add(hex_index)
    for empire in campaign.active_empires:
        hex_indexes = [fleet.hex_index for fleet in empire.fleets]
        hex_indexes += [*empire.mothballs, *(build.hex_index for build in empire.builds)]
        sources = select_sources(
            owned_systems[empire.seat], state.homes[empire.seat], state.yields, state.options
        )
        empire.supply = trace_lines(lanes, holders, empire.seat, sources, hex_indexes)


def get_supply_lines(view: SeatView) -> dict[HexIndex, list[HexIndex]]:
    """Return the supply lines in effect or, once fleets have moved, those expected at the next check."""
    if view.phase not in _FORECAST_PHASES:
        return view.own_empire.supply
    hex_indexes = [fleet.hex_index for fleet in view.own_empire.fleets]
    holders = compute_hex_holders(view.owners, view.presence)
    sources = find_own_sources(view, view.owners)
    return trace_lines(view.forecast_lanes, holders, view.own_empire.seat, sources, hex_indexes)


def get_supply_status(view: SeatView, hex_index: HexIndex, line: list[HexIndex] | None) -> SupplyStatus:
    """Return the status of `hex_index`, given its `line` from `get_supply_lines` or None."""
    if line:
        return _build_supplied_status(view, line)
    lanes = view.forecast_lanes if view.phase in _FORECAST_PHASES else view.lanes
    return _build_unsupplied_status(
        view,
        lanes,
        hex_index,
        compute_hex_holders(view.owners, view.presence),
        find_own_sources(view, view.owners),
    )


def preview_supply(view: SeatView, ships: Sequence[Ship], route: Sequence[HexIndex]) -> SupplyStatus:
    """Return the supply status at the end of `route`, assuming that `ships` claim undefended systems."""
    owners = dict(view.owners)
    seat = view.own_empire.seat
    if can_claim(view.own_empire, ships, view.options):
        owners |= {
            hex_index: seat
            for hex_index in route
            if hex_index in view.starmap.systems and not view.list_rivals_at(hex_index)
        }
    lanes = view.forecast_lanes
    holders = compute_hex_holders(owners, view.presence)
    sources = find_own_sources(view, owners)
    line = trace_lines(lanes, holders, seat, sources, route[-1:]).get(route[-1])
    return (
        _build_supplied_status(view, line)
        if line
        else _build_unsupplied_status(view, lanes, route[-1], holders, sources)
    )


def _build_supplied_status(view: SeatView, line: list[HexIndex]) -> SupplyStatus:
    source_name = view.get_hex_name(line[-1])
    text = (
        f"In supply from {source_name}, {format_count(len(line) - 1, 'jump')}"
        if len(line) > 1
        else f"In supply at {source_name}"
    )
    return SupplyStatus(tuple(line), (), text)


def _build_unsupplied_status(
    view: SeatView, lanes: Lanes, hex_index: HexIndex, holders: Mapping[HexIndex, int], sources: set[HexIndex]
) -> SupplyStatus:
    """Return why `hex_index` has no supply line, using only `view` so as to reveal no hidden fleet."""
    if not sources:
        return SupplyStatus((), (), "Out of supply: you own no system")
    seat = view.own_empire.seat
    reachable_hexes = [hex_index]
    visited_hexes = {hex_index}
    boundary_hexes: list[HexIndex] = []
    for reachable_hex in reachable_hexes:
        for neighbor in lanes.get_neighbors(reachable_hex):
            if neighbor not in visited_hexes:
                visited_hexes.add(neighbor)
                (reachable_hexes if holders.get(neighbor, seat) == seat else boundary_hexes).append(neighbor)
    if sources.intersection(reachable_hexes):
        return SupplyStatus((), (), "Out of supply: cut by ships you cannot see")
    # A boundary hex is a cause only if a source can reach it without passing another boundary hex.
    source_queue = list(sources)
    reached_hexes = sources.union(reachable_hexes)
    for outer_hex in filterfalse(set(boundary_hexes).__contains__, source_queue):
        new_neighbors = [
            neighbor for neighbor in lanes.get_neighbors(outer_hex) if neighbor not in reached_hexes
        ]
        reached_hexes.update(new_neighbors)
        source_queue += new_neighbors
    blocking_hexes = tuple(boundary_hex for boundary_hex in boundary_hexes if boundary_hex in reached_hexes)
    if not blocking_hexes:
        return SupplyStatus((), (), "Out of supply: no lane leads to a source")
    return SupplyStatus(
        (), blocking_hexes, f"Out of supply: cut at {format_list(map(view.get_hex_name, blocking_hexes), 4)}"
    )
