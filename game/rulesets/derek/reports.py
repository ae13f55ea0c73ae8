"""A view of the campaign as a scoreboard, and as printouts."""

from functools import partial
from typing import get_args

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
from game.maps.hexes import HexIndex
from game.rulesets.derek import layers, movement, supply
from game.rulesets.derek.contacts import DECLARATION_VERBS
from game.rulesets.derek.empire import Account, Empire, Fleet, Ship
from game.rulesets.derek.forecast import forecast_treasury
from game.rulesets.derek.sightings import format_class_counts
from game.rulesets.derek.state import Contact, Phase
from game.rulesets.derek.view import SeatView, View
from game.text import format_count

TITLE = "Derek's hex campaign"
_MAP_LEGEND = (
    "A system bears its owner's number, in a square for a home, with its yield above. Beside it, E2 is ships "
    "of empire 2, and E2×5 five of them; brackets are mothballs or an old sighting. "
    "A dashed ring is a contact."
)
type Rows = list[tuple[TableCell, ...]]


def _build_contact_item(view: View, contact: Contact) -> PendingItem:
    is_revealed = view.phase is Phase.RESOLUTION
    hex_name = view.get_hex_name(contact.hex_index)
    default_label = "stood down" if is_revealed else "?"
    verbs = {seat: DECLARATION_VERBS[declaration] for seat, declaration in contact.declarations.items()}
    seat_labels = tuple((seat, verbs.get(seat, default_label)) for seat in contact.seats)
    if contact.has_pending_battle:
        return PendingItem(hex_name, "Battle to fight", "bad", seat_labels, contact.hex_index)
    if contact.fought:
        status = format_field_holder_by_seat(view.names, contact.held_by)
    else:
        status = "No battle" if is_revealed else "Contact"
    return PendingItem(hex_name, status, "plain" if is_revealed else "warn", seat_labels, contact.hex_index)


def build_scoreboard(view: View) -> Scoreboard:
    """Return the victory condition, each seat's system count, and the pending dice and contacts."""
    limit_text = f", or most after turn {view.options.turn_limit}" if view.options.turn_limit else ""
    goal = (
        view.outcome.format_message(view.names)
        if view.outcome
        else f"{format_count(view.systems_to_win, 'system')} to win{limit_text}"
    )
    system_counts = [len(view.list_owned_systems(seat)) for seat in range(len(view.names))]
    scores = tuple(
        Score(seat, str(system_count), system_count / view.systems_to_win)
        for seat, system_count in enumerate(system_counts)
    )
    pending_items = []
    if view.die_requests:
        dice_text = format_count(len(view.die_requests), "die", "dice")
        pending_items.append(PendingItem("Dice to roll", dice_text, "bad", ()))
    pending_items += [_build_contact_item(view, contact) for contact in view.contacts]
    return Scoreboard(goal, scores, tuple(pending_items))


def _format_turn_label(view: View) -> str:
    return f"Turn {view.turn}, {view.phase.value}"


def _build_map_figure(view: View) -> MapFigure:
    return MapFigure(
        view.starmap.grid,
        layers.build_static_layer(view),
        layers.build_dynamic_layer(view),
        view.names,
        _MAP_LEGEND,
    )


def _build_standings_tables(view: View) -> list[Table | Notes | MapFigure]:
    scoreboard = build_scoreboard(view)
    pending_seats = {
        *view.pending_seats,
        *(
            seat
            for contact in view.contacts
            if contact.has_pending_battle
            for seat in contact.combatant_seats
        ),
    }
    rows: Rows = [
        (
            name,
            len(view.list_owned_systems(seat)),
            "Out" if seat in view.eliminated_seats else "To play" if seat in pending_seats else "Done",
        )
        for seat, name in enumerate(view.names)
    ]
    contact_rows: Rows = [
        (
            item.title,
            "; ".join(f"{view.names[seat]} {label}".removesuffix(" ?") for seat, label in item.seat_labels),
            item.status,
        )
        for item in scoreboard.pending_items
        if item.seat_labels
    ]
    return [
        Table(
            "Standings", ("Empire", "Systems", "This phase"), rows, scoreboard.goal.removesuffix(".") + "."
        ),
        Table("Contacts", ("System", "Between", "State"), contact_rows),
    ]


def _build_bulletin(view: View) -> list[Page]:
    return [
        Page(
            "Bulletin",
            _format_turn_label(view),
            [_build_map_figure(view), *_build_standings_tables(view)],
            includes_news=True,
        )
    ]


def _build_ship_row(own_empire: Empire, ship: Ship) -> tuple[TableCell, ...]:
    design = own_empire.get_design(ship)
    notes = [
        f"{store.count - ship.spent.get(store.kind, 0)} of {store.count} {store.kind}"
        for store in design.consumables
    ]
    for condition, text in (
        (design.cargo, f"cargo {ship.cargo:,} of {own_empire.get_cargo_capacity(ship):,}"),
        (ship.refit, f"in refit until turn {ship.refit and ship.refit.due}"),
        (ship.arrears, f"{ship.arrears:,} in arrears"),
        (ship.must_withdraw, "must withdraw"),
        (not design.ftl, "no FTL"),
    ):
        if condition:
            notes.append(text)
    return (
        ship.name,
        design.name,
        design.cost,
        f"{own_empire.get_remaining_hull(ship)} of {design.hull}",
        ", ".join(notes) or "–",
    )


def _build_fleet_table(view: SeatView) -> Table:
    own_empire = view.own_empire
    supply_lines = supply.get_supply_lines(view)
    rows: Rows = []
    for fleet in own_empire.fleets:
        supply_status = supply.get_supply_status(view, fleet.hex_index, supply_lines.get(fleet.hex_index))
        note = f"At {view.get_hex_name(fleet.hex_index)}. {supply_status.text}."
        if fleet.route:
            note += f" Route: {', '.join(map(view.get_hex_name, fleet.route))}."
        rows += [
            (Subheading(fleet.name, note),),
            *(_build_ship_row(own_empire, ship) for ship in fleet.ships),
        ]
    for hex_index, ships in own_empire.mothballs.items():
        rows += [
            (Subheading("In mothballs", f"At {view.get_hex_name(hex_index)}."),),
            *(_build_ship_row(own_empire, ship) for ship in ships),
        ]
    return Table("Fleets", ("Ship", "Design", "Cost", "Hull", "Notes"), rows)


def _build_account_tables(view: SeatView) -> list[Table]:
    own_empire = view.own_empire
    ledger_rows: Rows = []
    if view.phase is not Phase.SET_UP:
        ledger_rows.append(("Brought forward", "–", own_empire.brought_forward))
    for account in get_args(Account):
        if entries := [entry for entry in own_empire.ledger if entry.account == account]:
            entries_text = "; ".join(f"{entry.label} {entry.amount:+,}" for entry in entries)
            ledger_rows.append((account, entries_text, sum(entry.amount for entry in entries)))
    ledger_rows.append(("Treasury", "–", own_empire.treasury))
    forecast_rows: Rows = [
        (forecast.turn, forecast.income, -forecast.upkeep, forecast.balance)
        for forecast in forecast_treasury(view)
    ]
    build_rows: Rows = [
        (own_empire.designs[build.design].name, view.get_hex_name(build.hex_index), build.due)
        for build in own_empire.builds
    ]
    scan_rows: Rows = [
        (view.get_hex_name(hex_index), view.names[scan.seat], format_class_counts(scan.classes))
        for hex_index, scans in own_empire.scans.items()
        for scan in scans
    ]
    return [
        Table("Scans", ("System", "Empire", "Ships"), scan_rows),
        Table("Ledger", ("Account", "Item", "Points"), ledger_rows),
        Table("Forecast, if nothing changes", ("Turn", "Income", "Upkeep", "Balance"), forecast_rows),
        Table("Yards", ("Building", "At", "Due on turn"), build_rows),
    ]


def _list_named_destinations(view: SeatView, fleet: Fleet) -> list[HexIndex]:
    """Return the destinations of `fleet`, without the unnamed empty hexes where a base could deploy."""
    return [
        hex_index
        for hex_index in movement.list_destinations(view, fleet.hex_index, fleet.ships)
        if hex_index in view.lanes.adjacency
    ]


def _build_order_form(view: SeatView) -> Page:
    own_empire = view.own_empire
    move_rows: Rows = []
    for fleet in own_empire.fleets:
        location_text = view.get_hex_name(fleet.hex_index)
        if movement.list_withdrawing_ships(view, fleet.hex_index, fleet.ships):
            location_text += ", and must withdraw"
        destination_names = ", ".join(map(view.get_hex_name, _list_named_destinations(view, fleet)))
        move_rows.append((fleet.name, location_text, destination_names or "–", ""))
    price_list = ", ".join(
        f"{own_empire.designs[design_id].name} {own_empire.designs[design_id].cost:,}"
        for design_id in own_empire.catalog
    )
    build_turn = view.turn if view.phase is Phase.ECONOMIC else view.next_economic_turn
    parts: list[Table | Notes | MapFigure] = [
        Table("Moves", ("Fleet", "At", "One jump away", "Go to"), move_rows),
        Table(
            "Declarations",
            ("Contact", "Engage, stand off or withdraw"),
            [
                (view.get_hex_name(hex_index), "")
                for hex_index in own_empire.scans
                if view.phase is Phase.DECLARATION
            ],
        ),
        Table(
            f"Builds, on turn {build_turn}",
            ("Design", "At", "How many"),
            [("", "", "")] * 4,
            f"{price_list}.",
        ),
        Table(
            "Other orders", ("One to a line, such as: mothball Avenger; repair Second Fleet",), [("",)] * 5
        ),
    ]
    return Page(
        f"Orders of {view.names[own_empire.seat]}",
        f"{_format_turn_label(view)}. Treasury {own_empire.treasury:,}",
        parts,
    )


def _build_turn_report(view: SeatView) -> list[Page]:
    parts = [
        _build_map_figure(view),
        *_build_standings_tables(view),
        _build_fleet_table(view),
        *_build_account_tables(view),
    ]
    report = Page(
        view.names[view.own_empire.seat],
        f"{_format_turn_label(view)}. For this empire's eyes only",
        parts,
        includes_news=True,
    )
    return [report] if view.outcome else [report, _build_order_form(view)]


def _build_referee_report(view: View) -> list[Page]:
    pages = [
        Page(
            "Referee's report",
            f"{_format_turn_label(view)}. It holds every secret",
            [_build_map_figure(view), *_build_standings_tables(view)],
            True,
        )
    ]
    for empire in view.empires:
        seat_view = view.build_seat_view(empire)
        pages.append(
            Page(
                view.names[empire.seat],
                _format_turn_label(view),
                [_build_fleet_table(seat_view), *_build_account_tables(seat_view)],
            )
        )
    return pages


def list_printouts(view: View) -> dict[str, Printout]:
    """Return the printouts available to the viewer, by their key for `report --kind`."""
    if isinstance(view, SeatView):
        printouts = {"turn": Printout("Turn report", partial(_build_turn_report, view))}
    elif view.empires:
        printouts = {"turn": Printout("Referee's report", partial(_build_referee_report, view))}
    else:
        printouts = {"turn": Printout("Bulletin", partial(_build_bulletin, view))}
    printouts |= build_battle_printouts(view)
    return printouts | {
        "rules": Printout("House rules", lambda: [build_house_rules_page(TITLE, view.options)])
    }
