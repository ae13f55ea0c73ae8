"""A skirmish as a scoreboard, and as printouts."""

from functools import partial

from game.battle import formatting
from game.battle.geometry import FACING_NAMES
from game.battle.state import Battle, BattleStep, Ship
from game.engine.reports import (
    CheckboxRow,
    MapFigure,
    Notes,
    Page,
    Printout,
    Score,
    Scoreboard,
    Table,
    TableCell,
    build_house_rules_page,
)
from game.rulesets.skirmish.state import View


def build_scoreboard(view: View) -> Scoreboard:
    """Return each side's active points, as a fraction of the largest starting fleet."""
    battle = view.battle
    active_points = [
        sum(ship.points for ship in battle.list_active_ships(seat)) for seat in range(len(view.names))
    ]
    max_starting_points = max(side.points_history[0] for side in battle.sides)
    scores = tuple(
        Score(seat, f"{points:,}", points / max_starting_points) for seat, points in enumerate(active_points)
    )
    return Scoreboard(
        formatting.format_verdict(battle) if battle.step is BattleStep.OVER else "Points in the fight", scores
    )


def _build_ship_row(battle: Battle, ship: Ship) -> tuple[TableCell, ...]:
    shape = battle.battlefield.shape
    fighter_count = sum(wing.fighters for wing in battle.wings if wing.carrier == ship.index)
    notes = [
        f"{quantity} {label}"
        for quantity, label in (
            (ship.torpedoes, "torpedoes"),
            (fighter_count, "fighters"),
            (ship.ion_hits, "ion hits"),
        )
        if quantity
    ]
    position_text = (
        f"{shape.grid.format_hex_number(shape.to_hex_index(ship.cell))}, {FACING_NAMES[ship.facing]}"
        if ship.is_operational
        else ship.status.value
    )
    track = CheckboxRow(ship.track, min(ship.damage, ship.track))
    return (
        f"{ship.name}\n{formatting.format_fit(ship)}",
        track,
        ship.attack,
        ship.move,
        ship.defense,
        ", ".join(notes) or "–",
        position_text,
    )


def _build_record_sheet(view: View) -> list[Page]:
    battle = view.battle
    columns = ("Ship", "Track", "Attack", "Move", "Defence", "Has", "Hex and facing")
    parts: list[Table | Notes | MapFigure] = [
        Table(name, columns, [_build_ship_row(battle, ship) for ship in battle.ships if ship.seat == seat])
        for seat, name in enumerate(view.names)
    ]
    outcome_text = f". {formatting.format_verdict(battle)}" if battle.step is BattleStep.OVER else ""
    return [Page("Skirmish", f"Round {battle.round}{outcome_text}", parts, includes_news=True)]


def list_printouts(view: View) -> dict[str, Printout]:
    """Return the record sheet and the house rules, by their key for `report --kind`."""
    return {
        "turn": Printout("Record sheet", partial(_build_record_sheet, view)),
        "rules": Printout("House rules", lambda: [build_house_rules_page("Skirmish", view.battle.options)]),
    }
