"""The Empires tab: each empire's progress to victory, and what the viewer knows about it."""

from game.desktop.panels.standings import paint_standing_card
from game.desktop.widgets import theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.dialog import Dialog
from game.rulesets.derek.sheet import format_striking_modifier
from game.rulesets.derek.view import SeatView, View
from game.text import format_count


def build_standings_rows(view: View) -> list[tuple[str, str]]:
    """Return tooltip rows of each empire's system count, followed by the count needed to win."""
    turn_limit_note = f" (or most after turn {view.options.turn_limit})" if view.options.turn_limit else ""
    rows = [(name, str(len(view.list_owned_systems(seat)))) for seat, name in enumerate(view.names)]
    return [*rows, (f"To win{turn_limit_note}", str(view.systems_to_win))]


def paint_empires_tab(view: View, column: Column) -> None:
    """Paint each empire's standing, its striking modifiers and the ships that the viewer has fought."""
    for seat in range(len(view.names)):
        paint_victory_progress(view, column, seat)
        for record in view.striking:
            if record.victim == seat:
                column.add_note(format_striking_modifier(view.names, record) + ".", theme.WARN)
        encountered_ships = (
            [ship for ship in view.own_empire.encountered_ships.values() if ship.seat == seat]
            if isinstance(view, SeatView)
            else []
        )
        for ship in encountered_ships:
            column.add_value_row(
                f"   {ship.name}",
                f"{ship.design}, met in battle on turn {ship.turn}",
                theme.SMALL,
                theme.MUTED,
            )
        column.add_gap(6 if encountered_ships else 0)


def paint_victory_progress(view: View, column: Column, seat: int) -> None:
    """Paint the standing card of `seat`, with its treasury and ships if `view` includes them."""
    system_count = len(view.list_owned_systems(seat))
    if seat in view.eliminated_seats:
        detail = "Out"
    elif seat in view.pending_seats:
        detail = "Still to play"
    else:
        detail = format_count(system_count, "system")
    for empire in view.empires:
        if empire.seat == seat and seat not in view.eliminated_seats:
            ships = empire.list_ships()
            detail = (
                f"Treasury {empire.treasury:,} · {format_count(len(ships), 'ship')}, "
                f"{empire.sum_ship_costs(ships):,} points"
            )
    if seat in view.computers and all(empire.seat != seat for empire in view.empires):
        detail = f"{view.computers[seat].capitalize()} computer · {detail}"
    paint_standing_card(column, seat, view.names[seat], detail, system_count, view.systems_to_win)


class EmpiresDialog(Dialog):
    """Shows the Empires tab in a dialog."""

    title = "Empires"
    width = 520
    dismiss_label = "Close"

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view

    def paint_body(self, column: Column) -> None:
        paint_empires_tab(self._view, column)
