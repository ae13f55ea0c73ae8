"""Conversion of a view to a scoreboard, JSON data and printouts."""

from functools import partial
from typing import Any

from game.battle.sheet import build_battle_printouts, format_field_holder_by_seat
from game.engine.reports import (
    MapFigure,
    Notes,
    Page,
    PendingItem,
    Printout,
    Score,
    Scoreboard,
    Subheading,
    Table,
    TableCell,
    build_house_rules_page,
)
from game.engine.seats import HUMAN
from game.rulesets.wild_empires import layers
from game.rulesets.wild_empires.assault import PLAN_DESCRIPTIONS
from game.rulesets.wild_empires.bombardment import count_defensive_weapons
from game.rulesets.wild_empires.empire import Empire, Ship, count_hull_boxes, get_fighter_capacity
from game.rulesets.wild_empires.invasion import compute_required_troops
from game.rulesets.wild_empires.movement import list_destinations
from game.rulesets.wild_empires.state import Front
from game.rulesets.wild_empires.turn import format_stage
from game.rulesets.wild_empires.view import SeatView, View
from game.text import format_count

TITLE = "Wild Empires"
_MAP_LEGEND = (
    "A planet bears its owner's number, in a square for a home, with its class and troops above. Beside it, "
    "E2×5 is five ships of empire 2. A straight line is a link between sectors, and a dashed ring a battle."
)
type Rows = list[tuple[TableCell, ...]]


def format_battle_role(view: View, front: Front, seat: int) -> str:
    """Return a verb phrase for what `seat` does at `front`, such as "fights" or "retreats to G"."""
    if seat in front.fighting_seats:
        return "fights on" if front.last_stand and seat != front.held_by else "fights"
    parts = [f"retreats to {view.get_hex_name(front.retreats[seat])}"] if seat in front.retreats else []
    if seat in front.trapped:
        parts.append(f"will {front.trapped[seat]}" if front.trapped[seat] else "is trapped")
    return "stays" if seat == front.held_by else "; ".join(parts) or "is wiped out"


def build_scoreboard(view: View) -> Scoreboard:
    """Return the victory condition, each empire's planet count and this phase's battles."""
    limit_suffix = f", or most after turn {view.options.turn_limit}" if view.options.turn_limit else ""
    goal = (
        view.outcome.format_message(view.names)
        if view.outcome
        else f"{format_count(view.planets_to_win, 'planet')} to win{limit_suffix}"
    )
    planet_counts = [len(view.list_planets(seat)) for seat in range(len(view.names))]
    pending_items = (
        PendingItem(
            view.get_hex_name(front.hex_index),
            "Battle to fight"
            if front.fighting_seats
            else format_field_holder_by_seat(view.names, front.held_by),
            "bad" if front.fighting_seats else "plain",
            tuple((seat, format_battle_role(view, front, seat).split(" to ")[0]) for seat in front.seats),
            front.hex_index,
        )
        for front in view.fronts
    )
    return Scoreboard(
        goal,
        tuple(
            Score(seat, str(planet_count), planet_count / view.planets_to_win)
            for seat, planet_count in enumerate(planet_counts)
        ),
        tuple(pending_items),
    )


def format_ship_load(own_empire: Empire, ship: Ship) -> str:
    """Return the troops and fighters aboard `ship`, and "no FTL" if it has no drive."""
    design = own_empire.get_design(ship)
    loads = (ship.troops, design.troops, "troops"), (ship.fighters, get_fighter_capacity(design), "fighters")
    parts = [f"{count:,} of {capacity:,} {label}" for count, capacity, label in loads if capacity]
    if not design.ftl:
        parts.append("no FTL")
    return ", ".join(parts)


def serialize_view(view: View) -> dict[str, Any]:
    """Return `view` as JSON-compatible data, with names instead of indexes."""
    names = view.names
    get_hex_name = view.get_hex_name
    treasuries = {empire.seat: empire.treasury for empire in view.empires}
    battle_opponents = [
        {"name": ship.name, "owner": names[ship.seat], "design": ship.design.name}
        for sheet in view.battles
        for ship in sheet.ships
        if ship.seat not in treasuries
    ]
    visible_ships = [
        {
            "name": ship.name,
            "owner": names[empire.seat],
            "design": empire.get_design(ship).name,
            "at": get_hex_name(ship.hex_index),
            "hull": empire.get_remaining_hull(ship),
            "troops": ship.troops,
            "route": [*map(get_hex_name, ship.route)],
        }
        for empire in view.empires
        for ship in empire.ships
    ]
    return {
        "turn": view.turn,
        "phase": format_stage(view),
        "outcome": view.outcome and view.outcome.format_message(names),
        "waiting_for": [names[seat] for seat in view.pending_seats],
        "planets_to_win": view.planets_to_win,
        "empires": [
            {
                "name": name,
                "player": view.computers.get(seat, HUMAN),
                "planets": len(view.list_planets(seat)),
                "treasury": treasuries.get(seat),
            }
            for seat, name in enumerate(names)
        ],
        "planets": [
            {
                "name": get_hex_name(hex_index),
                "class": planet_class,
                "owner": names[view.owners[hex_index]] if hex_index in view.owners else None,
                "troops": view.get_garrison(hex_index),
            }
            for hex_index, planet_class in view.classes.items()
        ],
        "forces": [
            {
                "at": get_hex_name(hex_index),
                "owner": names[force.seat],
                "ships": force.ship_count,
                "points": force.points or None,
            }
            for hex_index, forces in view.forces.items()
            for force in forces
        ],
        "ships": visible_ships + battle_opponents,
    }


def _format_turn_label(view: View) -> str:
    return f"Turn {view.turn}, {format_stage(view)}"


def _build_public_sections(view: View) -> list[Table | Notes | MapFigure]:
    standing_rows: Rows = [
        (name, len(view.list_planets(seat)), view.compute_income(seat))
        for seat, name in enumerate(view.names)
    ]
    planet_rows: Rows = [
        (
            view.get_hex_name(hex_index),
            planet_class,
            view.names[view.owners[hex_index]] if hex_index in view.owners else "Neutral",
            view.get_garrison(hex_index),
            count_defensive_weapons(view, hex_index, view.get_garrison(hex_index)),
            compute_required_troops(view, hex_index, view.get_garrison(hex_index)),
        )
        for hex_index, planet_class in sorted(
            view.classes.items(), key=lambda item: view.get_hex_name(item[0])
        )
    ]
    battle_rows: Rows = [
        (
            view.get_hex_name(front.hex_index),
            "; ".join(f"{view.names[seat]} {format_battle_role(view, front, seat)}" for seat in front.seats),
        )
        for front in view.fronts
    ]
    return [
        MapFigure(
            view.starmap.grid,
            layers.build_static_layer(view),
            layers.build_dynamic_layer(view),
            view.names,
            _MAP_LEGEND,
        ),
        Table(
            "Standings",
            ("Empire", "Planets", "Income"),
            standing_rows,
            build_scoreboard(view).goal.removesuffix(".") + ".",
        ),
        Table("Battles", ("Sector", "Sides"), battle_rows),
        Table("Planets", ("Planet", "Class", "Owner", "Troops", "Weapons", "Troops to take it"), planet_rows),
    ]


def _build_private_tables(view: SeatView) -> list[Table]:
    own_empire = view.own_empire
    ship_rows: Rows = []
    for hex_index, ships in own_empire.group_ships_by_hex().items():
        plan_text = (
            f"They will {PLAN_DESCRIPTIONS[own_empire.plans[hex_index]]}."
            if hex_index in own_empire.plans
            else ""
        )
        ship_rows.append((Subheading(f"At {view.get_hex_name(hex_index)}", plan_text),))
        for ship in ships:
            design = own_empire.get_design(ship)
            route_text = ", ".join(map(view.get_hex_name, ship.route))
            hull_text = f"{own_empire.get_remaining_hull(ship)} of {count_hull_boxes(design)}"
            ship_rows.append(
                (
                    ship.name,
                    design.name,
                    design.cost,
                    hull_text,
                    format_ship_load(own_empire, ship) or "–",
                    route_text or "–",
                )
            )
    return [
        Table("Ships", ("Ship", "Design", "CRAT", "Hull", "Carries", "Route"), ship_rows),
        Table(
            "Ledger", ("Account", "Points"), [*own_empire.ledger.items(), ("Treasury", own_empire.treasury)]
        ),
    ]


def _build_turn_report(view: SeatView) -> list[Page]:
    own_empire = view.own_empire
    report_page = Page(
        view.names[own_empire.seat],
        f"{_format_turn_label(view)}. For this empire's eyes only",
        [*_build_public_sections(view), *_build_private_tables(view)],
        True,
    )
    move_rows: Rows = [
        (
            view.get_hex_name(hex_index),
            len(ships),
            ", ".join(map(view.get_hex_name, list_destinations(view, hex_index))) or "–",
            "",
            "",
        )
        for hex_index, ships in own_empire.group_ships_by_hex().items()
    ]
    price_list = ", ".join(
        f"{own_empire.designs[key].name} {own_empire.designs[key].cost:,}" for key in own_empire.catalogue
    )
    order_tables = [
        Table("Moves", ("From", "Ships", "May go to", "Which ships", "Go to"), move_rows),
        Table(
            "Other orders",
            ("One to a line, such as: load 600 at G; storm N; build 2 Petrel",),
            [("",)] * 8,
            f"{price_list}.",
        ),
    ]
    if view.outcome:
        return [report_page]
    orders_page = Page(
        f"Orders of {view.names[own_empire.seat]}",
        f"{_format_turn_label(view)}. Treasury {own_empire.treasury:,}",
        order_tables,
    )
    return [report_page, orders_page]


def _build_overview_report(view: View) -> list[Page]:
    summary_page = (
        Page(
            "Referee's report",
            f"{_format_turn_label(view)}. It holds every secret",
            _build_public_sections(view),
            True,
        )
        if view.empires
        else Page("Bulletin", _format_turn_label(view), _build_public_sections(view), True)
    )
    return [
        summary_page,
        *(
            Page(
                view.names[empire.seat],
                _format_turn_label(view),
                _build_private_tables(view.build_seat_view(empire)),
            )
            for empire in view.empires
        ),
    ]


def list_printouts(view: View) -> dict[str, Printout]:
    """Return the printouts available to the viewer, by key."""
    if isinstance(view, SeatView):
        turn_printout = Printout("Turn report", partial(_build_turn_report, view))
    else:
        turn_printout = Printout(
            "Referee's report" if view.empires else "Bulletin", partial(_build_overview_report, view)
        )
    return {
        "turn": turn_printout,
        **build_battle_printouts(view),
        "rules": Printout("House rules", lambda: [build_house_rules_page(TITLE, view.options)]),
    }
