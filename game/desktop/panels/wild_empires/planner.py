"""The invasion planner: the troops that a planet needs, and what bombardment would save."""

from functools import partial

from msgspec.structs import replace
from pygame import Rect

from game.desktop.panels.wild_empires.panel_state import PlayerPanelState, get_ship_ids
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import bombardment, invasion
from game.rulesets.wild_empires.assault import PLAN_DESCRIPTIONS, Bombard, Invade, SetPlan
from game.rulesets.wild_empires.empire import AssaultPlan, Ship, count_troops
from game.rulesets.wild_empires.planets import PLANET_CLASSES
from game.rulesets.wild_empires.view import SeatView
from game.text import format_count

_PLAN_LABELS: dict[AssaultPlan | None, str] = {
    None: "Ask me",
    AssaultPlan.HOLD: "Hold",
    AssaultPlan.BOMBARD: "Bombard",
    AssaultPlan.STORM: "Storm",
    AssaultPlan.REDUCE: "Reduce",
}
_MAX_FORECAST_ROWS = 5


def select_invasion_force(panel_state: PlayerPanelState, hex_index: HexIndex) -> list[Ship]:
    """Return the ships that will stop at `hex_index`, or else those there now, or else the largest force."""
    own_empire = panel_state.own_empire
    inbound_ships = [ship for ship in own_empire.ships if (ship.route or [ship.hex_index])[-1] == hex_index]
    return (
        inbound_ships
        or own_empire.list_ships_at(hex_index)
        or max(own_empire.group_ships_by_hex().values(), key=own_empire.sum_costs, default=[])
    )


def format_invasion_forecast(view: SeatView, hex_index: HexIndex, ships: list[Ship]) -> str:
    """Return a message stating when the troops on `ships` can capture the planet at `hex_index`."""
    bombarding_ships = bombardment.select_bombarding_ships(view, hex_index, view.own_empire, ships)
    troop_count = count_troops(ships)
    forecasts = list(invasion.generate_forecasts(view, hex_index, view.own_empire, bombarding_ships))
    for forecast in forecasts:
        if forecast.required_troops <= troop_count:
            bombardment_text = format_count(forecast.phase_count, "bombardment")
            delay_text = f"after about {bombardment_text}" if forecast.phase_count else "at once"
            return f"{format_count(troop_count, 'troop')} would take it {delay_text}."
    suffix = f", or {forecasts[-1].required_troops:,} after bombarding" if len(forecasts) > 1 else ""
    return f"Too few troops: it takes {forecasts[0].required_troops:,}{suffix}."


def paint_forecast(
    panel_state: PlayerPanelState, column: Column, hex_index: HexIndex, ships: list[Ship]
) -> None:
    """Paint a table of the troops needed at `hex_index` after successive bombardments by `ships`."""
    view = panel_state.view
    ui = column.ui
    troop_count = count_troops(ships)
    bombarding_ships = (
        [
            ship
            for ship in panel_state.selected_ships
            if bombardment.count_attack_dice(panel_state.own_empire, ship)
        ]
        if panel_state.checked_ship_ids
        else bombardment.select_bombarding_ships(view, hex_index, panel_state.own_empire, ships)
    )
    forecasts = list(invasion.generate_forecasts(view, hex_index, panel_state.own_empire, bombarding_ships))
    landing_forecast = next(
        (forecast for forecast in forecasts if forecast.required_troops <= troop_count), forecasts[-1]
    )
    shown_forecasts = (
        forecasts
        if len(forecasts) <= _MAX_FORECAST_ROWS
        else sorted({*forecasts[:3], landing_forecast, forecasts[-1]})
    )
    column.add_heading("Invasion planner", f"{troop_count:,} troops aboard")
    if ships and ships[0].hex_index != hex_index:
        column.add_note(
            f"For your {format_count(len(ships), 'ship')} now at {view.get_hex_name(ships[0].hex_index)}."
        )
    rows = [("Bombard", "Defenders", "Needed", "Saved", "Hull lost")] + [
        (
            f"× {forecast.phase_count}" if forecast.phase_count else "None",
            f"{forecast.defender_count:,}",
            f"{forecast.required_troops:,}",
            f"{forecasts[0].required_troops - forecast.required_troops:,}",
            f"{forecast.hull_lost:.0f}",
        )
        for forecast in shown_forecasts
    ]
    for row_index, (row, rect) in enumerate(column.iter_visible_rows(rows, 19, 0)):
        if row_index == 0:
            style, text_color = theme.TextStyle(11), theme.MUTED
        else:
            has_enough_troops = shown_forecasts[row_index - 1].required_troops <= troop_count
            style, text_color = theme.SMALL, theme.GOOD if has_enough_troops else theme.TEXT
        ui.draw_text(row[0], rect.x, rect.centery, style, text_color)
        for text, x in zip(row[1:], (132, 198, 262, 328), strict=True):
            ui.draw_text(text, rect.x + x * rect.w // 328, rect.centery, style, text_color, "right")
    column.add_gap(4)
    if fighter_losses := bombardment.estimate_fighter_losses(
        view, hex_index, panel_state.own_empire, bombarding_ships
    ):
        column.add_note(
            f"The first bombardment would also cost about {format_count(round(fighter_losses), 'fighter')}."
        )
    column.add_note(
        format_invasion_forecast(view, hex_index, ships),
        theme.GOOD if landing_forecast.required_troops <= troop_count else theme.WARN,
    )


def paint_plan_selector(panel_state: PlayerPanelState, column: Column, hex_index: HexIndex) -> None:
    """Paint the standing plan choices for `hex_index`, if a plan can be set now."""

    def submit_plan(plan: AssaultPlan | None) -> None:
        panel_state.host.submit_command(SetPlan(hex_index, plan))

    if not panel_state.get_validation_error(SetPlan(hex_index, None)):
        column.add_heading("Standing plan for this planet")
        tooltips = [
            f"They will {PLAN_DESCRIPTIONS[plan]}" if plan else "You are asked in each phase"
            for plan in _PLAN_LABELS
        ]
        controls.paint_radio_group(
            column.ui,
            column.allocate_row(28),
            "Plan",
            _PLAN_LABELS,
            panel_state.own_empire.plans.get(hex_index),
            submit_plan,
            tooltips,
        )


def paint_assault_controls(panel_state: PlayerPanelState, column: Column, hex_index: HexIndex) -> None:
    """Paint the bombardment and invasion controls for `hex_index`, with the landing's predicted result."""
    view, own_empire = panel_state.view, panel_state.own_empire
    bombarding_ships = (
        panel_state.selected_ships
        if panel_state.checked_ship_ids
        else bombardment.select_bombarding_ships(view, hex_index, own_empire, panel_state.sector_ships)
    )
    order = Bombard(hex_index, get_ship_ids(bombarding_ships))
    damage, hull_loss = bombardment.estimate_damage_and_hull_loss(
        view, hex_index, own_empire, bombarding_ships
    )
    tooltip = (
        f"{format_count(len(bombarding_ships), 'ship')}: about {damage:.0f} damage, "
        f"for {hull_loss:.0f} hull. Tick ships to choose which"
    )
    bombard_button = panel_state.build_order_button("Bombard", order, tooltip)
    if not bombarding_ships and not view.list_rival_forces(hex_index):
        bombard_button = bombard_button._replace(
            error_message=(
                "No ship here can bombard without risk of being lost. Tick some to send them anyway."
            )
        )
    manual_button = bombard_button._replace(
        label="Use your own dice…",
        action=lambda: panel_state.host.open_dialog(_ManualBombardmentDialog(panel_state, order)),
        tooltip="Bombard by your own tactical rules, and type in the result",
    )
    column.add_buttons([bombard_button, manual_button], 30)
    field_rect, button_rect = controls.split_rect(column.allocate_row(30), 2)
    troops_aboard = count_troops(panel_state.sector_ships)
    troop_count = panel_state.paint_amount_field(
        column, field_rect, "Troops to land", troops_aboard, troops_aboard
    )
    invade_button = panel_state.build_order_button("Invade", Invade(hex_index, troop_count))
    hospital_spaces = sum(own_empire.get_design(ship).hospitals for ship in panel_state.sector_ships)
    landing = invasion.resolve_landing(view, hex_index, troop_count, hospital_spaces)
    outcome_text = (
        f"You would take it, with {landing.surviving_troops:,} left."
        if landing.won
        else f"All would die, and leave {landing.surviving_troops:,} defenders."
    )
    confirmation_dialog = MessageDialog(
        "Land too few to win?", outcome_text, invade_button._replace(kind="danger")
    )
    controls.paint_button(
        column.ui,
        button_rect,
        invade_button._replace(kind="primary")
        if landing.won
        else invade_button._replace(action=partial(panel_state.host.open_dialog, confirmation_dialog)),
    )
    if not invade_button.error_message:
        column.add_note(outcome_text, theme.GOOD if landing.won else theme.WARN)


class _ManualBombardmentDialog(Dialog):
    """Accepts the damage and losses of a bombardment that the players rolled themselves."""

    width = 620
    initial_focus = "Damage dealt"
    dismiss_label = "Later"

    def __init__(self, panel_state: PlayerPanelState, order: Bombard) -> None:
        super().__init__()
        self.title = f"Bombarding {panel_state.view.get_hex_name(order.hex_index)}"
        self._panel_state = panel_state
        self._order = order
        self._input_values = panel_state.host.get_draft(("bombardment", order.hex_index), dict[str, int], {})

    def _paint_number_field(self, column: Column, rect: Rect, name: str, key: str, max_value: int) -> None:
        controls.paint_number_field(
            column.ui,
            rect,
            name,
            self._input_values.get(key, 0),
            partial(self._input_values.__setitem__, key),
            0,
            max_value,
        )

    def paint_body(self, column: Column) -> None:
        view = self._panel_state.view
        own_empire = self._panel_state.own_empire
        hex_index = self._order.hex_index
        weapons_text = format_count(bombardment.count_defensive_weapons(view, hex_index), "defensive weapon")
        target_text = "one target" if view.options.individual_targeting else "every ship and squadron"
        column.add_note(
            f"One round at range 1, with every weapon, against shields "
            f"{PLANET_CLASSES[view.classes[hex_index]].shields} and armour "
            f"plating. The planet has {weapons_text}, each firing at {target_text}."
        )
        self._paint_number_field(
            column, column.add_labeled_row("Damage dealt", 110), "Damage dealt", "damage", 999_999
        )
        column.add_heading("Return fire", "hull lost, then fighters")
        for ship, rect in column.iter_visible_rows(own_empire.get_ships(self._order.ships), 28, 4):
            column.ui.draw_text(
                f"{ship.name} ({own_empire.get_design(ship).name})",
                rect.x,
                rect.centery,
                theme.TextStyle(13),
                max_width=rect.w - 240,
            )
            self._paint_number_field(
                column,
                Rect(rect.right - 226, rect.y, 110, 28),
                f"{ship.name} hull lost",
                f"hull {ship.id}",
                own_empire.get_remaining_hull(ship),
            )
            if ship.fighters:
                self._paint_number_field(
                    column,
                    Rect(rect.right - 110, rect.y, 110, 28),
                    f"{ship.name} fighters lost",
                    f"fighters {ship.id}",
                    ship.fighters,
                )

    def get_status_text(self) -> str:
        survivor_count = bombardment.compute_surviving_troops(
            self._panel_state.view, self._order.hex_index, self._input_values.get("damage", 0)
        )
        return f"That leaves {format_count(survivor_count, 'defender')}."

    def get_buttons(self) -> list[Button]:
        losses = {
            ship_id: (
                self._input_values.get(f"hull {ship_id}", 0),
                self._input_values.get(f"fighters {ship_id}", 0),
            )
            for ship_id in self._order.ships
        }
        button = self._panel_state.build_order_button(
            "Bombard", replace(self._order, damage=self._input_values.get("damage", 0), losses=losses)
        )
        return [button._replace(action=self.wrap_with_close(button.action), kind="primary")]
