"""The map legend, and the text that describes a hex."""

from game.desktop.widgets import theme
from game.desktop.widgets.theme import Color
from game.maps.hexes import HexIndex
from game.rulesets.conquest import score
from game.rulesets.conquest.empire import LOCALS_SEAT, Site, format_units
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.view import View

LEGEND = {
    "Borders": (
        "An empire's colour surrounds each star where it has a command post, or a colony that you have seen."
    ),
    "Range": "The outline is as far as the fleet that you have picked can go or, with none, a new warship.",
    "Hex numbers": "Column, then row.",
    "Planets": (
        "Above a star that you have explored: T, S, M or B for Terran, sub-Terran, minimal or barren, its "
        "capacity, and * if mineral-rich. With expeditions, H is habitability and × the rating. "
        "'Dry' has no gas giant."
    ),
    "Dust": "A speckled hex can be entered only as the first step of a move, and ends it.",
    "Markers": "Your ships, with their number; and where others have some.",
    "Arrows": "Your routes, with an arrow for each turn. A grey line shows where an explorer is bound.",
}
type ColoredLines = list[tuple[str, Color]]


def get_seat_color(seat: int) -> Color:
    """Return the color of `seat`, which may be `LOCALS_SEAT`."""
    return theme.WARN if seat == LOCALS_SEAT else theme.EMPIRE_COLORS[seat]


def build_colony_lines(view: View, site: Site) -> ColoredLines:
    """Return a line describing the colony at `site`, as seen or last sighted; empty if none is known."""
    format_population = view.parts.economy.format_population
    seats_and_colonies = [
        *((empire.seat, empire.find_colony(site)) for empire in view.empires),
        *((LOCALS_SEAT, colony) for colony in view.locals),
    ]
    for seat, colony in seats_and_colonies:
        if colony and colony.site == site:
            text = f"{view.get_seat_name(seat)}: {format_population(colony.population)}"
            if colony.factories or colony.defences:
                text += f", {format_units({'factory': colony.factories} | colony.defences)}"
            return [(text, get_seat_color(seat))]
    if view.empires and (sighting := view.empires[0].sightings.get(site)):
        age_text = f", as of turn {sighting.turn}" if sighting.turn < view.turn - 1 else ""
        defenses_text = format_units(sighting.defences) if sighting.defences else "no defences"
        holder_name = view.get_seat_name(sighting.seat)
        text = f"Held by {holder_name}: {format_population(sighting.population)}, {defenses_text}{age_text}"
        return [(text, get_seat_color(sighting.seat))]
    return []


def build_hex_lines(view: View, hex_index: HexIndex) -> ColoredLines:
    """Return lines describing `hex_index`, except for its planets and the fully visible fleets."""
    star_color = view.space.star_colors.get(hex_index)
    system = view.systems.get(hex_index)
    lines: ColoredLines = []
    if star_color and not system:
        star_kind = RULE_DATA.stars[star_color]
        terran_share = star_kind.kinds[0] / sum(star_kind.kinds)
        odds_text = f"{terran_share:.0%} of such planets are Terran, {star_kind.rich:.0%} rich"
        lines.append(
            (f"{star_color.capitalize()}{', unexplored' if view.empires else ''}: {odds_text}", theme.MUTED)
        )
    elif system and view.parts.range_rule.uses_gas_giants:
        lines.append(
            ("A gas giant, for fuel", theme.MUTED) if system.gas_giant else ("No gas giant", theme.WARN)
        )
    if hex_index in view.space.dust_hexes:
        lines.append(("Dust: entering it takes a whole move", theme.MUTED))
    lines += [
        (f"The entry of {view.names[seat]}", theme.EMPIRE_COLORS[seat])
        for seat, entry_hex in view.active_entries.items()
        if entry_hex == hex_index
    ]
    visible_seats = {empire.seat for empire in view.empires}
    known_holders = {
        seat
        for site, (seat, _) in score.get_colony_holders(view).items()
        if site in view.get_planets_at(hex_index)
    }
    lines += [
        (f"A command post of {view.names[seat]}", theme.EMPIRE_COLORS[seat])
        for seat in view.posts.get(hex_index, ())
        if seat not in known_holders
    ]
    lines += [
        (f"Ships of {view.names[seat]}", theme.EMPIRE_COLORS[seat])
        for seat in view.presence.get(hex_index, ())
        if seat not in visible_seats
    ]
    if len(view.empires) == 1 and (enemy_value := view.empires[0].enemy_fleet_values.get(hex_index)):
        lines.append((f"When you last fought here, they had {enemy_value} IP of warships", theme.WARN))
    return lines


def build_card_lines(view: View, hex_index: HexIndex) -> ColoredLines:
    """Return the full description of `hex_index` for a hover card, including planets and fleets."""
    lines: ColoredLines = []
    for site, planet in view.get_planets_at(hex_index).items():
        lines += [
            (view.parts.economy.format_planet_labels(planet)[1], theme.TEXT),
            *build_colony_lines(view, site),
        ]
    ship_lines = [
        (format_units(units), theme.EMPIRE_COLORS[empire.seat])
        for empire in view.empires
        if (units := empire.count_units_at(hex_index))
    ]
    return lines + build_hex_lines(view, hex_index) + ship_lines
