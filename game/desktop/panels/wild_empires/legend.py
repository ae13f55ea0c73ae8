"""The map legend, and text descriptions of sectors and forces."""

from game.desktop.game_screen.panels import HoverCard
from game.desktop.widgets import theme
from game.desktop.widgets.theme import Color
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import bombardment
from game.rulesets.wild_empires.empire import Empire, Ship, count_troops
from game.rulesets.wild_empires.planets import PLANET_CLASSES
from game.rulesets.wild_empires.view import SeatView, View
from game.text import format_count

LEGEND = {
    "Borders": "An empire's colour covers the sectors whose planets it owns. Grey lines part the others.",
    "Planets": "Above each is its class and its troops. Class A is the larger, and a home has a ring.",
    "Links": "A straight line joins two sectors that count as adjacent, though they share no edge.",
    "Markers": "Whose ships are in a sector, and how many.",
    "Arrows": "Your routes: solid for this phase's move, dashed for later ones.",
}
type ColoredLines = list[tuple[str, Color]]


def build_planet_lines(view: View, hex_index: HexIndex) -> ColoredLines:
    """Return lines that describe the planet and terrain at `hex_index`."""
    terrain = view.get_terrain(hex_index)
    terrain_lines = [(f"Terrain: {terrain}", theme.MUTED)] if terrain else []
    if hex_index not in view.classes:
        return [("An empty sector: never owned, and neutral to all", theme.MUTED), *terrain_lines]
    owner = view.owners.get(hex_index)
    garrison = view.get_garrison(hex_index)
    planet_class = view.classes[hex_index]
    # A late joiner may have the home of an eliminated empire, so the highest seat applies.
    home_seat = {starting_hexes[0]: seat for seat, starting_hexes in enumerate(view.starts)}.get(hex_index)
    home_suffix = ""
    if home_seat is not None:
        home_suffix = ", its home" if home_seat == owner else f", home of {view.names[home_seat]}"
    owner_name = "Neutral" if owner is None else view.names[owner]
    owner_color = theme.TEXT if owner is None else theme.EMPIRE_COLORS[owner]
    class_data = PLANET_CLASSES[planet_class]
    weapon_count = bombardment.count_defensive_weapons(view, hex_index, garrison)
    weapons_text = format_count(weapon_count, "defensive weapon")
    return [
        (owner_name + home_suffix, owner_color),
        (f"Class {planet_class}: income {class_data.income}, shields {class_data.shields}", theme.MUTED),
        (f"{garrison:,} of {view.get_garrison_limit(hex_index):,} troops, {weapons_text}", theme.TEXT),
        *terrain_lines,
    ]


def build_force_lines(view: View, hex_index: HexIndex) -> ColoredLines:
    """Return one line per force at `hex_index`, in as much detail as `view` has."""
    lines: ColoredLines = []
    visible_seats = {empire.seat for empire in view.empires}
    for empire in view.empires:
        if ships := empire.list_ships_at(hex_index):
            text = f"{view.names[empire.seat]}: {format_force(empire, ships)}"
            lines.append((text, theme.EMPIRE_COLORS[empire.seat]))
    for force in view.forces.get(hex_index, ()):
        if force.seat not in visible_seats:
            text = f"{view.names[force.seat]}: {format_count(force.ship_count, 'ship')}"
            if force.points:
                text += f", {force.points:,} points"
            elif isinstance(view, SeatView):
                text += f", perhaps {round(view.estimate_points(force), -2):,} points"
            lines.append((text, theme.EMPIRE_COLORS[force.seat]))
    return lines


def format_force(empire: Empire, ships: list[Ship]) -> str:
    """Return the count and points of `ships`, and their troops if they have troop spaces."""
    troops_suffix = (
        f", {format_count(count_troops(ships), 'troop')}" if empire.count_troop_spaces(ships) else ""
    )
    return f"{format_count(len(ships), 'ship')}, {empire.sum_costs(ships):,} points{troops_suffix}"


def build_sector_card(view: View, hex_index: HexIndex, extra_lines: ColoredLines) -> HoverCard:
    """Return the hover card for `hex_index`: its planet, its forces, then `extra_lines`."""
    return HoverCard(
        view.get_hex_name(hex_index),
        "",
        [*build_planet_lines(view, hex_index), *build_force_lines(view, hex_index), *extra_lines],
    )
