"""The scoreboard, JSON output and printouts of a view."""

from functools import partial
from typing import Any

from game.engine.reports import (
    MapFigure,
    Notes,
    Page,
    PendingItem,
    Printout,
    Score,
    Scoreboard,
    Table,
    TableCell,
    build_house_rules_page,
)
from game.engine.seats import HUMAN
from game.rulesets.conquest import layers, movement, production, score
from game.rulesets.conquest.empire import Empire, format_units
from game.rulesets.conquest.parts.research import get_track_level
from game.rulesets.conquest.turn import format_stage
from game.rulesets.conquest.view import SeatView, View
from game.text import format_count, format_list

TITLE = "Conquest"
_MAP_LEGEND = (
    "A star bears the number of the empire with a colony there, with its planets above. "
    "E2 is ships of empire 2, and E2×5 five of them."
)
type Rows = list[tuple[TableCell, ...]]


def count_posts(view: View, seat: int) -> int:
    """Return the number of stars at which `seat` has a command post."""
    return sum(seat in seats for seats in view.posts.values())


def build_scoreboard(view: View) -> Scoreboard:
    """Return the scoreboard. It shows command post counts, as scores are secret until the end."""
    seats = range(len(view.names))
    values = (
        [standing.score for standing in view.history[-1]]
        if view.outcome
        else [count_posts(view, seat) for seat in seats]
    )
    goal = (
        view.outcome.format_message(view.names)
        if view.outcome
        else f"Command posts. Scores are shown after turn {view.options.turn_limit}"
    )
    scores = tuple(Score(seat, str(value), value / max(1, *values)) for seat, value in enumerate(values))
    if not view.battle_summary:
        return Scoreboard(goal, scores, ())
    battle_hex, battle_seats = view.battle_summary
    seat_labels = tuple((seat, "fights") for seat in battle_seats)
    battle_item = PendingItem(view.get_hex_name(battle_hex), "Battle", "bad", seat_labels, battle_hex)
    return Scoreboard(goal, scores, (battle_item,))


def list_research_labels(view: View, empire: Empire) -> list[str]:
    """Return the technologies that `empire` knows, and its level on each track."""
    return [
        *empire.known,
        *(f"{track} {get_track_level(empire, track)}" for track in view.parts.research.tracks),
    ]


def serialize_view(view: View) -> dict[str, Any]:
    """Return `view` as JSON-compatible data. Values hidden from the viewer are None."""
    names = view.names
    visible_empires = {empire.seat: empire for empire in view.empires}
    scores = score.compute_scores(view)

    def get_visible_score(seat: int) -> int | None:
        if view.outcome:
            return view.history[-1][seat].score
        return scores[seat] if seat in visible_empires else None

    return {
        "turn": view.turn,
        "phase": format_stage(view),
        "outcome": view.outcome and view.outcome.format_message(names),
        "waiting_for": [
            names[seat] for seat in (view.battle_summary[1] if view.battle_summary else view.pending_seats)
        ],
        "empires": [
            {
                "name": name,
                "player": view.computers.get(seat, HUMAN),
                "posts": count_posts(view, seat),
                "score": get_visible_score(seat),
                "research": list_research_labels(view, visible_empires[seat])
                if seat in visible_empires
                else None,
            }
            for seat, name in enumerate(names)
        ],
        "systems": [
            {"name": view.get_hex_name(hex_index), "planets": movement.format_system(view, hex_index)}
            for hex_index in view.systems
        ],
        "colonies": [
            {"name": view.get_site_name(site), "owner": view.get_seat_name(seat), "population": population}
            for site, (seat, population) in score.get_colony_holders(view).items()
        ],
        "sightings": [
            {"at": view.get_hex_name(hex_index), "owner": names[seat]}
            for hex_index, seats in view.presence.items()
            for seat in seats
            if seat not in visible_empires
        ],
        "ships": [
            {
                "name": fleet.name,
                "owner": names[empire.seat],
                "at": view.get_hex_name(fleet.hex_index),
                "units": format_units(fleet.units),
                "to": view.get_hex_name(fleet.destination) if fleet.route else None,
            }
            for empire in view.empires
            for fleet in empire.fleets
        ],
    }


def _build_private_sections(view: SeatView) -> list[Table | Notes | MapFigure]:
    own_empire, economy = view.own_empire, view.parts.economy
    colony_rows: Rows = [
        (
            view.get_site_name(colony.site),
            economy.format_planet_labels(colony.planet)[1],
            colony.population,
            colony.factories,
            format_units(colony.defences),
            production.forecast_colony(view, colony).output,
        )
        for colony in own_empire.colonies
        if not colony.is_entry
    ]
    fleet_rows: Rows = [
        (
            fleet.name,
            view.get_hex_name(fleet.hex_index),
            format_units(fleet.units),
            movement.format_fleet_orders(view, fleet, view.speed),
            "",
        )
        for fleet in own_empire.fleets
    ]
    star_rows: Rows = [
        (view.get_hex_name(hex_index), movement.format_system(view, hex_index))
        for hex_index in sorted(own_empire.surveys, key=view.get_hex_name)
    ]
    project_lines = [
        f"{key}: {project.points} of {view.parts.research.get_technology_cost(own_empire, key)}."
        for key, project in own_empire.projects.items()
        if project.points
    ]
    research_text = format_list(list_research_labels(view, own_empire), 30) or "nothing"
    score_text = format_count(score.compute_scores(view)[own_empire.seat], "point")
    return [
        Table(
            "Colonies",
            ("Colony", "Planet", "Population", "Factories", "Defences", "Next output"),
            colony_rows,
        ),
        Table("Fleets", ("Fleet", "At", "Ships", "Orders", "New orders"), fleet_rows),
        Notes("Research", [f"Finished: {research_text}.", *project_lines]),
        Table("Explored", ("Star", "Planets"), star_rows, f"As things stand, you score {score_text}."),
    ]


def _build_report_pages(view: View, title: str) -> list[Page]:
    subtitle = f"Turn {view.turn}, {format_stage(view)}"
    if view.empires:
        subtitle += ". It holds secrets"
    scoreboard = build_scoreboard(view)
    standings: Rows = [
        (view.names[entry.seat], "retired" if entry.seat in view.eliminated_seats else entry.value_text)
        for entry in scoreboard.scores
    ]
    public_sections: list[Table | Notes | MapFigure] = [
        MapFigure(
            view.starmap.grid,
            layers.build_static_layer(view),
            layers.build_dynamic_layer(view),
            view.names,
            _MAP_LEGEND,
        ),
        Table("Standings", ("Empire", "Score" if view.outcome else "Command posts"), standings),
    ]
    if isinstance(view, SeatView):
        sections = [*public_sections, *_build_private_sections(view)]
        return [Page(view.names[view.own_empire.seat], subtitle, sections, True)]
    return [
        Page(title, subtitle, public_sections, True),
        *(
            Page(view.names[empire.seat], subtitle, _build_private_sections(view.build_seat_view(empire)))
            for empire in view.empires
            if empire.seat not in view.eliminated_seats
        ),
    ]


def list_printouts(view: View) -> dict[str, Printout]:
    """Return the printouts available to the viewer, by key."""
    if isinstance(view, SeatView):
        title = "Turn report"
    else:
        title = "Referee's report" if view.empires else "Bulletin"
    return {
        "turn": Printout(title, partial(_build_report_pages, view, title)),
        "rules": Printout("House rules", lambda: [build_house_rules_page(TITLE, view.options)]),
    }
