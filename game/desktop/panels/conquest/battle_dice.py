"""The dice of a battle's latest round: the Dice tab, and their section of the Battle tab."""

from functools import partial

from game.desktop.game_screen import log
from game.desktop.game_screen.panels import PanelHost
from game.desktop.widgets import theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.engine.events import Event
from game.rulesets.conquest.empire import LOCALS_SEAT, format_units
from game.rulesets.conquest.parts.combat import Side
from game.rulesets.conquest.parts.volleys import HIT_TONE
from game.rulesets.conquest.state import Battle
from game.rulesets.conquest.view import View
from game.text import capitalize_first, format_count

TAB_NAME = "Dice"
# Above this height in pixels, the Battle tab shows only totals, so that its controls stay in view.
_MAX_INLINE_HEIGHT = 190


def list_volleys(battle: Battle) -> list[Event]:
    """Return the dice events of the latest round, the attacker's first."""
    return [*battle.attacker.volleys, *battle.defender.volleys]


def _paint_totals(view: View, side: Side, column: Column) -> None:
    layouts = [layout for volley in side.volleys for layout in volley.roll_layouts]
    hit_count = sum(layout.tone == HIT_TONE for layout in layouts)
    name = view.get_seat_name(side.seat)
    column.add_note(
        f"{capitalize_first(name) if side.seat == LOCALS_SEAT else name}: {format_count(hit_count, 'hit')} "
        f"in {format_count(len(layouts), 'roll')}. Lost {format_units(side.just_lost)}.",
        theme.TEXT,
        theme.TextStyle(13),
    )


def _paint_volleys(host: PanelHost, battle: Battle, column: Column) -> None:
    column.add_heading(f"Dice of round {battle.round}", "hits are yellow")
    for volley in list_volleys(battle):
        log.paint_event(column, volley, host.focus_hex)


def paint_section(host: PanelHost, view: View, battle: Battle, column: Column) -> None:
    """Paint the dice in the Battle tab or, if they are too many, each side's totals."""
    height = sum(log.measure_event_height(column.ui, volley, column.width) for volley in list_volleys(battle))
    if height <= _MAX_INLINE_HEIGHT:
        _paint_volleys(host, battle, column)
    else:
        column.add_heading(f"Dice of round {battle.round}")
        for side in battle.sides:
            _paint_totals(view, side, column)
        column.add_buttons([Button("Show every roll", partial(host.show_tab, TAB_NAME))], 26)
    column.add_separator()


def paint_tab(host: PanelHost, view: View, battle: Battle, column: Column) -> None:
    """Paint the Dice tab: each side's totals, then every roll."""
    for side in battle.sides:
        _paint_totals(view, side, column)
    _paint_volleys(host, battle, column)
