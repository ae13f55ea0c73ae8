"""The Fleets tab: every fleet, or one hex with its planets and the fleets there."""

from functools import partial

from pygame import Rect

from game.desktop.panels.conquest import legend, siege
from game.desktop.panels.conquest.panel_state import PlayerPanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Action
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.maps.hexes import HexIndex
from game.rulesets.conquest import assaults, colonies, movement, sieges
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.colonies import Land
from game.rulesets.conquest.empire import Fleet, Planet, Site, format_units
from game.rulesets.conquest.movement import Explore, Send
from game.rulesets.conquest.odds import simulate_odds
from game.rulesets.conquest.parts.economy import get_next_colony_cost
from game.rulesets.conquest.state import Step
from game.text import capitalize_first


def _paint_fleet_card(
    panel_state: PlayerPanelState,
    column: Column,
    rect: Rect,
    fleet: Fleet,
    action: Action,
    location_text: str,
) -> None:
    view, ui = panel_state.view, column.ui
    warning = view.parts.range_rule.get_route_warning(view.space, panel_state.own_empire, fleet, view.speed)
    stripe_color = theme.BAD if warning else theme.FAINT if fleet.route or fleet.explores else ui.accent
    ships_text = format_units(fleet.units)
    controls.paint_card(
        ui,
        rect,
        fleet.name,
        action,
        warning or (ships_text if len(fleet.units) > 2 else ""),
        fleet is panel_state.selected_fleet,
        stripe_color,
    )
    orders_text = movement.format_fleet_orders(view, fleet, view.speed)
    fuel_text = view.parts.range_rule.format_fuel_status(panel_state.own_empire, fleet)
    detail = " · ".join(filter(None, (fleet.name, location_text, orders_text, fuel_text)))
    controls.paint_title_and_detail(
        ui, rect, ships_text, capitalize_first(detail), 14, detail_color=theme.BAD if warning else theme.MUTED
    )


def _paint_fleet_list(panel_state: PlayerPanelState, column: Column) -> None:
    view, fleets = panel_state.view, panel_state.own_empire.fleets
    column.add_note(
        "Pick a fleet, then click a star." if fleets and view.step is Step.MOVE else "Click a star to see it."
    )
    for fleet, rect in column.iter_visible_rows(
        sorted(fleets, key=lambda fleet: (fleet.explores, bool(fleet.route))), 46, 4
    ):
        shows_location = fleet.hex_index in view.starmap.systems or not fleet.route
        _paint_fleet_card(
            panel_state,
            column,
            rect,
            fleet,
            partial(panel_state.select_and_focus_hex, fleet.hex_index, fleet),
            f"at {view.get_hex_name(fleet.hex_index)}" if shows_location else "",
        )


def _paint_landing(
    panel_state: PlayerPanelState, column: Column, site: Site, planet: Planet, settler_count: int
) -> None:
    economy = panel_state.view.parts.economy
    population = colonies.get_population(panel_state.own_empire, site)
    useful_count = settler_count
    if not economy.keeps_conquests:
        useful_count = min(settler_count, economy.get_settler_capacity(planet, population))
    _, default_count = economy.compute_settlement(planet, population, useful_count)
    landing_count = panel_state.draft_amounts.get(site, default_count or settler_count)
    field_rect, button_rect = controls.split_rect(column.allocate_row(28), 2)
    site_name = panel_state.view.get_site_name(site)
    controls.paint_number_field(
        column.ui,
        field_rect,
        f"To land on {site_name}",
        landing_count,
        partial(panel_state.draft_amounts.__setitem__, site),
        1,
        settler_count,
    )
    gained_population = economy.compute_settlement(planet, population, landing_count)[0]
    label = (
        f"Found {economy.format_population(gained_population)}"
        if gained_population
        else f"The next takes {get_next_colony_cost(planet.habitability, population)}"
    )
    button = panel_state.build_order_button(
        label if economy.keeps_conquests else "Land", Land(site, landing_count)
    )
    controls.paint_button(column.ui, button_rect, button._replace(kind="chosen"), name=f"Land on {site_name}")


def _paint_attack(panel_state: PlayerPanelState, column: Column, site: Site, hex_index: HexIndex) -> None:
    view = panel_state.view
    button = panel_state.build_order_button(
        "Attack it" if view.step is Step.LANDINGS else "Attack it in this turn", Attack(site)
    )
    attacker, defender = assaults.build_assault_sides(
        view, site, panel_state.own_empire.count_units_at(hex_index)
    )
    if not button.error_message and defender.steps:
        if site not in panel_state.result_cache:
            odds = simulate_odds(view.parts.combat, attacker, defender)
            caveat = "" if view.parts.combat.uses_troops else ", unless they have improved weaponry"
            panel_state.result_cache[site] = (
                f"You would win about {odds.attacker_win_probability:.0%} of the time, "
                f"and lose {odds.expected_losses[0]:.0f} IP{caveat}."
            )
        column.add_note(str(panel_state.result_cache[site]), theme.WARN)
    controls.paint_button(
        column.ui,
        column.allocate_row(28),
        button._replace(kind="danger"),
        name=f"Attack {view.get_site_name(site)}",
    )


def _paint_planets(panel_state: PlayerPanelState, column: Column, hex_index: HexIndex) -> None:
    view, own_empire = panel_state.view, panel_state.own_empire
    can_land = view.step in (Step.MOVE, Step.LANDINGS)
    settler_count = own_empire.count_units_at(hex_index)[view.parts.economy.settler_kind] if can_land else 0
    for site, planet in view.get_planets_at(hex_index).items():
        rect = column.allocate_row(26, 0)
        label_width = column.ui.draw_text(
            view.parts.economy.format_planet_labels(planet)[1],
            rect.right,
            rect.centery,
            theme.SMALL,
            theme.MUTED,
            "right",
        )
        column.ui.draw_text(
            view.get_site_name(site), rect.x, rect.centery, theme.STRONG, max_width=rect.w - label_width - 8
        )
        if own_empire.find_colony(site):
            column.ui.add_hit_region(
                view.get_site_name(site), rect, partial(panel_state.open_colony, site), "Open this colony"
            )
        for text, color in legend.build_colony_lines(view, site):
            column.add_note(text, color)
        if sieges.has_siege_shield(view, site) and view.parts.select_warships(
            own_empire.count_units_at(hex_index)
        ):
            siege.paint_siege(panel_state, column, site)
        elif site in own_empire.sightings and own_empire.list_fleets_at(hex_index):
            _paint_attack(panel_state, column, site, hex_index)
        elif settler_count and site not in own_empire.sightings:
            _paint_landing(panel_state, column, site, planet, settler_count)


def _paint_orders(panel_state: PlayerPanelState, column: Column, fleet: Fleet) -> None:
    view = panel_state.view
    if error_message := panel_state.get_validation_error(Send(fleet.id, fleet.units, fleet.hex_index)):
        column.add_note(error_message)
        return
    divisible_units = fleet.units if sum(fleet.units.values()) > 1 else {}
    for kind, max_count in divisible_units.items():
        on_change = partial(panel_state.selected_units.__setitem__, kind)
        controls.paint_number_field(
            column.ui,
            column.add_labeled_row(f"{kind.capitalize()}s to go", 130, 26),
            f"{kind.capitalize()}s to go",
            panel_state.selected_units[kind],
            on_change,
            0,
            max_count,
        )
    if panel_state.selected_units.get(view.parts.economy.settler_kind):
        tooltip = "On the best planets, with no asking, if you have explored the star"
        controls.paint_toggle(
            column.ui,
            column.allocate_row(24),
            "Land on arrival",
            panel_state.settles,
            partial(setattr, panel_state, "settles"),
            tooltip,
        )
    explorer_units = {
        kind: count
        for kind, count in panel_state.selected_units.items()
        if kind == "scout" or view.parts.units[kind].is_warship
    }
    buttons = [
        panel_state.build_order_button(
            "Explore",
            Explore(fleet.id, explorer_units or panel_state.selected_units),
            "Each scout or warship goes from one unexplored star to the next",
        )
    ]
    if not fleet.parked:
        order = Send(fleet.id, dict(panel_state.selected_units), fleet.hex_index)
        buttons.append(panel_state.build_order_button("Stay here", order))
    column.add_buttons(buttons, 28)
    column.add_note("Click a star to send them.", theme.TEXT)


def paint_tab(panel_state: PlayerPanelState, column: Column) -> None:
    """Paint the Fleets tab: the inspected hex if there is one, or else the list of fleets."""
    view, hex_index = panel_state.view, panel_state.hex_index
    if hex_index is None:
        _paint_fleet_list(panel_state, column)
        return
    column.add_title_with_back_button(
        view.get_hex_name(hex_index), Button("All fleets", partial(panel_state.select_hex, None))
    )
    for text, color in legend.build_hex_lines(view, hex_index):
        column.add_note(text, color)
    _paint_planets(panel_state, column, hex_index)
    fleets = panel_state.own_empire.list_fleets_at(hex_index)
    column.add_heading("Your ships here" if fleets else "")
    for fleet in sorted(fleets, key=lambda fleet: fleet is not panel_state.selected_fleet):
        _paint_fleet_card(
            panel_state,
            column,
            column.allocate_row(46, 5),
            fleet,
            partial(panel_state.select_fleet, None if fleet is panel_state.selected_fleet else fleet),
            "",
        )
        if fleet is panel_state.selected_fleet and view.step is Step.MOVE:
            _paint_orders(panel_state, column, fleet)
