"""The map legend, and the hover card of a system."""

from game.desktop.game_screen.panels import HoverCard
from game.desktop.widgets import theme
from game.desktop.widgets.theme import Color
from game.maps.hexes import HexIndex
from game.rulesets.derek.sightings import format_class_counts
from game.rulesets.derek.view import SeatView, View
from game.text import format_count, format_list

LEGEND = {
    "Supply": "A dashed green line runs from a fleet to its source. A red cross marks a system that cuts it.",
    "Lanes": "A grey line joins systems within one jump of each other.",
    "Borders": "Tinted hexes surround each empire's systems.",
    "Hex numbers": "Column then row, counted from 01.",
    "Above a star": "Its owner's emblem and its yield; ? until you have been there.",
    "Beside a star": "A marker for each empire with ships there: a count for yours, ? for a rival's. "
    "Hollow ones are your mothballs or a dated sighting.",
    "Arrows": "Solid is this turn's jump, dashed the turns after. White hexes are one jump away.",
}


def build_system_lines(view: View, hex_index: HexIndex) -> list[tuple[str, Color]]:
    """Return colored lines that describe the owner, ships, builds and scans at `hex_index`."""
    lines: list[tuple[str, Color]] = []
    if hex_index in view.starmap.systems:
        owner = view.owners.get(hex_index)
        yield_text = f"yields {view.yields[hex_index]:,}" if hex_index in view.yields else "yield unknown"
        if owner is None:
            lines.append((f"Unclaimed  ·  {yield_text}", theme.MUTED))
        else:
            lines.append((f"{view.names[owner]}  ·  {yield_text}", theme.EMPIRE_COLORS[owner]))
    elif hex_index in view.bases:
        seat = view.bases[hex_index]
        lines.append((f"Forward base of {view.names[seat]}", theme.EMPIRE_COLORS[seat]))
    elif hex_index in view.mothballed_bases:
        seat = view.mothballed_bases[hex_index]
        lines.append((f"Mothballed base of {view.names[seat]}", theme.EMPIRE_COLORS[seat]))
        lines.append(("Not a stop, and carries no supply", theme.MUTED))
    for empire in view.empires:
        if fleets := [fleet for fleet in empire.fleets if fleet.hex_index == hex_index]:
            ship_count_text = format_count(sum(len(fleet.ships) for fleet in fleets), "ship")
            fleet_names = format_list((fleet.name for fleet in fleets), 3)
            lines.append((f"{fleet_names}: {ship_count_text}", theme.EMPIRE_COLORS[empire.seat]))
        if hex_index in empire.mothballs:
            lines.append(
                (f"{format_count(len(empire.mothballs[hex_index]), 'ship')} in mothballs", theme.MUTED)
            )
        if build_count := sum(build.hex_index == hex_index for build in empire.builds):
            lines.append((f"{format_count(build_count, 'ship')} building", theme.MUTED))
    for presence in view.presence.get(hex_index, ()):
        if all(presence.seat != empire.seat for empire in view.empires):
            if presence.last_seen:
                status_text = f"seen on turn {presence.last_seen}"
            elif presence.yielding:
                status_text = "withdrawing"
            else:
                status_text = "here"
            classes_text = format_class_counts(presence.classes) or "ships"
            text = f"{view.names[presence.seat]}: {classes_text} {status_text}"
            lines.append((text, theme.EMPIRE_COLORS[presence.seat]))
    for empire in view.empires if isinstance(view, SeatView) else ():
        for scan in empire.last_turns_scans.get(hex_index, ()):
            lines.append(
                (f"Last turn's scan: {format_class_counts(scan.classes)}", theme.EMPIRE_COLORS[scan.seat])
            )
    return lines


def build_system_card(
    view: View, hex_index: HexIndex, extra_lines: list[tuple[str, Color]]
) -> HoverCard | None:
    """Return the hover card of `hex_index`, ending with `extra_lines`, or None if it has no lines."""
    lines = build_system_lines(view, hex_index) + extra_lines
    if not lines:
        return None
    return HoverCard(view.get_hex_name(hex_index), view.starmap.grid.format_hex_number(hex_index), lines)
