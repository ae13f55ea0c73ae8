"""The war as a cube layer, a scoreboard, JSON-compatible data and printouts."""

from collections.abc import Sequence
from functools import partial
from math import dist
from typing import Any

from game.battle.formatting import format_fit
from game.battle.ship_factory import build_ship_from_fit
from game.engine.cube import CUBE_SIDE, BattleMarker, CubeLayer, HomeMarker, encode_position, format_position
from game.engine.reports import (
    CheckboxRow,
    LineChart,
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
from game.rulesets.spheres import rolls
from game.rulesets.spheres.state import SEATS, BattleRecord, Briefing, Die, Force, Period, Step, Vessel, War
from game.text import format_count

TITLE = "Spheres of influence"
KEPT_DIE_LABELS = "lowest", "middle", "highest"
type Rows = list[tuple[TableCell, ...]]


def format_phase(war: War) -> str:
    """Return the name of the current step, after the battle's number in a briefing or aftermath."""
    if war.step in (Step.BRIEFING, Step.AFTERMATH):
        return f"battle {war.battle_number} {war.step.value}"
    return war.step.value


def format_vessel_fit(vessel: Vessel) -> str:
    """Return a description of the class and weapons of `vessel`."""
    return format_fit(build_ship_from_fit(vessel.fit, vessel.name, 0).ship)


def find_battle_winner(record: BattleRecord) -> int | None:
    """Return the seat that lost the smaller fraction of its force, or None for a tie."""
    first_share = record.lost[0] * record.sizes[1]
    second_share = record.lost[1] * record.sizes[0]
    return None if first_share == second_share else int(second_share < first_share)


def build_cube_layer(war: War) -> CubeLayer:
    """Return the cube layer: the homes, the current site, and the latest battle at each past site."""
    briefing = war.briefing
    home_markers = tuple(
        HomeMarker(
            encode_position(home),
            war.names[seat],
            war.spheres[seat],
            f"{briefing.forces[seat].distance}  ({dist(home, briefing.site):.2f})" if briefing else "",
        )
        for seat, home in enumerate(war.homes)
    )
    latest_records = {record.site: record for period in war.periods for record in period.battle_records}
    battle_markers = tuple(
        BattleMarker(encode_position(site), find_battle_winner(record))
        for site, record in latest_records.items()
    )
    return (
        CubeLayer(home_markers, encode_position(briefing.site), briefing.system, battle_markers)
        if briefing
        else CubeLayer(home_markers, battle_markers=battle_markers)
    )


def build_scoreboard(war: War) -> Scoreboard:
    """Return the victory condition, both spheres, and the current battle."""
    limit_text = f", or be larger after period {war.options.period_limit}" if war.options.period_limit else ""
    goal = (
        war.outcome.format_message(war.names) if war.outcome else f"Bring the other sphere to 0{limit_text}"
    )
    scores = tuple(Score(seat, str(sphere), sphere / CUBE_SIDE) for seat, sphere in enumerate(war.spheres))
    if not (briefing := war.briefing):
        return Scoreboard(goal, scores)
    losses = war.periods[-1].battle_records[-1].lost if war.step is Step.AFTERMATH else None
    seat_labels = tuple(
        (seat, f"lost {losses[seat]} of {force.size}" if losses else f"size {force.size}")
        for seat, force in enumerate(briefing.forces)
    )
    return Scoreboard(
        goal,
        scores,
        (PendingItem(briefing.system, f"Significance {briefing.significance}", "plain", seat_labels),),
    )


def serialize_view(war: War) -> dict[str, Any]:
    """Return `war` as JSON-compatible data, for the `show` command."""
    briefing, names = war.briefing, war.names
    return {
        "turn": war.turn,
        "phase": format_phase(war),
        "outcome": war.outcome and war.outcome.format_message(names),
        "dice_wanted": war.dice_request and war.dice_request.purpose,
        "system": briefing and f"{briefing.system} {format_position(briefing.site)}",
        "significance": briefing and briefing.significance,
        "empires": [
            {
                "name": name,
                "home": format_position(war.homes[seat]) if war.homes else None,
                "sphere": war.spheres[seat],
                "losses": war.sum_losses(seat),
            }
            for seat, name in enumerate(names)
        ],
        "ships": [
            {"name": ship.name, "owner": names[seat], "design": format_vessel_fit(ship), "size": ship.size}
            for seat, force in enumerate(briefing.forces if briefing else ())
            for ship in force.ships
        ],
    }


def format_dice(dice: Sequence[Die]) -> str:
    """Return the faces of `dice`, with the discarded ones in parentheses."""
    return " ".join(str(die.face) if die.kept else f"({die.face})" for die in dice) or "none"


def format_distance_penalty(force: Force) -> str:
    """Return the distance, sphere and penalty dice of `force` as text."""
    penalty_text = format_count(
        rolls.count_penalty_dice(force.distance, force.sphere), "penalty die", "penalty dice"
    )
    return f"Distance {force.distance}, sphere {force.sphere}: {penalty_text}"


def _build_force_table(war: War, briefing: Briefing, seat: int) -> Table:
    force = briefing.forces[seat]
    rows: Rows = []
    for vessel in force.ships:
        ship = build_ship_from_fit(vessel.fit, vessel.name, seat).ship
        rows.append(
            (
                f"{ship.name}\n{format_fit(ship)}",
                vessel.size,
                CheckboxRow(ship.track),
                ship.attack,
                ship.move,
                ship.defense,
                "",
            )
        )
    min_significant_loss = next(
        lost_size
        for lost_size in range(force.size + 1)
        if rolls.is_significant_loss(war.options, force.size, lost_size)
    )
    note = (
        f"{format_distance_penalty(force)}. Size dice {format_dice(force.size_dice)}; "
        f"ship dice {format_dice(force.ship_dice)}. "
        f"Losses of {min_significant_loss} or more are significant."
    )
    columns = "Ship", "Size", "Hits", "Attack", "Move", "Defence", "Lost?"
    return Table(f"{war.names[seat]}: size {force.size}", columns, rows, note)


def _build_battle_sheet(war: War, briefing: Briefing) -> list[Page]:
    lines = [
        f"At {format_position(briefing.site)}. Significance {briefing.significance}, "
        f"the {KEPT_DIE_LABELS[briefing.stage]} of "
        f"{format_dice(briefing.significance_dice)}. Dice in brackets were discarded.",
        "Fight it by any rules, with size 1 as their smallest hull and 5 as their largest.",
    ]
    tables = (_build_force_table(war, briefing, seat) for seat in SEATS)
    return [
        Page(
            briefing.system,
            f"Period {war.turn}, battle {war.battle_number}",
            [Notes("Briefing", lines), *tables],
        )
    ]


def format_losses(record: BattleRecord, seat: int) -> str:
    """Return the losses of `seat` in `record`, and any penalty, as text."""
    penalty_text = ", −1" if record.penalties[seat] else ""
    return f"lost {record.lost[seat]} of {record.sizes[seat]}{penalty_text}"


def format_sphere_roll(period: Period, seat: int) -> str:
    """Return the die, penalty and new sphere of `seat` for the completed `period` as text."""
    assert period.dice
    assert period.spheres
    penalty = period.sum_penalties(seat)
    penalty_text = f" − {penalty}" if penalty else ""
    return f"{period.dice[seat]}{penalty_text}: sphere {period.spheres[seat]}"


def _build_war_diary(war: War) -> list[Page]:
    rows: Rows = []
    for period_number, period in enumerate(war.periods, 1):
        rows.append((Subheading(f"Period {period_number}", format_count(period.battle_count, "battle")),))
        rows += [
            (
                record.system,
                format_position(record.site),
                str(record.significance),
                format_losses(record, 0),
                format_losses(record, 1),
            )
            for record in period.battle_records
        ]
        if period.dice:
            rows.append(
                ("Sphere rolls", "–", "–", format_sphere_roll(period, 0), format_sphere_roll(period, 1))
            )
    faction_rows: Rows = [
        (name, format_position(home), war.spheres[seat], war.sum_losses(seat))
        for seat, (name, home) in enumerate(zip(war.names, war.homes, strict=False))
    ]
    parts = (
        Table("Factions", ("Faction", "Home", "Sphere", "Size lost"), faction_rows),
        LineChart("Spheres, by period", war.names, war.get_sphere_history(), CUBE_SIDE),
        Table(
            "Battles",
            ("System", "Site", "Significance", *war.names),
            rows,
            "−1 is a penalty on the sphere roll.",
        ),
    )
    return [
        Page(
            "War diary", war.outcome.format_message(war.names) if war.outcome else f"Period {war.turn}", parts
        )
    ]


def list_printouts(war: War) -> dict[str, Printout]:
    """Return the war diary, any battle sheet and the house rules, by their key for `report --kind`."""
    printouts = {"turn": Printout("War diary", partial(_build_war_diary, war))}
    if war.briefing:
        printouts["battles"] = Printout("Battle sheet", partial(_build_battle_sheet, war, war.briefing))
    printouts["rules"] = Printout("House rules", lambda: [build_house_rules_page(TITLE, war.options)])
    return printouts
