"""Which systems carry supply, and for how many points of ships."""

from collections import defaultdict
from collections.abc import Container, Mapping

from game.maps.hexes import HexIndex
from game.rulesets.derek import supply
from game.rulesets.derek.view import SeatView


def compute_supply_dependencies(
    view: SeatView, seat: int, points_by_hex: Mapping[HexIndex, float], candidate_hexes: Container[HexIndex]
) -> dict[HexIndex, float]:
    """Return the points of ships of `seat` that losing each of `candidate_hexes` would cut off.

    `points_by_hex` gives its forces. For the viewer's seat, the points that are already cut off are also
    divided among the hexes that block them.
    """
    lanes = view.lanes
    holders = supply.compute_hex_holders(view.owners, view.presence)
    dependencies = defaultdict[HexIndex, float](float)
    owned_systems = set(view.list_owned_systems(seat))
    sources = supply.select_sources(owned_systems, view.homes[seat], view.yields, view.options)
    lines = supply.trace_lines(lanes, holders, seat, sources, points_by_hex)
    dependent_hexes = defaultdict[HexIndex, list[HexIndex]](list)
    for force_hex, line in lines.items():
        for hex_index in line[1:]:
            dependent_hexes[hex_index].append(force_hex)
    for hex_index, force_hexes in dependent_hexes.items():
        if hex_index in candidate_hexes:
            remaining_lines = supply.trace_lines(
                lanes, {**holders, hex_index: supply.MULTIPLE_HOLDERS}, seat, sources, force_hexes
            )
            dependencies[hex_index] += sum(
                points_by_hex[force_hex] for force_hex in force_hexes if force_hex not in remaining_lines
            )
    if seat == view.own_empire.seat:
        unblocked_lines = supply.trace_lines(lanes, {}, seat, sources, points_by_hex.keys() - lines)
        for force_hex, line in unblocked_lines.items():
            blocking_hexes = [hex_index for hex_index in line[1:] if holders.get(hex_index, seat) != seat]
            for hex_index in blocking_hexes:
                dependencies[hex_index] += points_by_hex[force_hex] / len(blocking_hexes)
    return dependencies
