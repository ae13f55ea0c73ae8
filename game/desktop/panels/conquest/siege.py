"""The Fleets tab's controls for allocating warships to a siege shield."""

from functools import partial

from game.desktop.panels.conquest.panel_state import PlayerPanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.rulesets.conquest import assaults, sieges
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.empire import Site, format_units
from game.rulesets.conquest.rule_data import RULE_DATA, Units
from game.rulesets.conquest.sieges import SetSiegeFire
from game.rulesets.conquest.state import Step


def _set_ship_count(
    panel_state: PlayerPanelState, site: Site, volley: Units, kind: str, ship_count: int
) -> None:
    panel_state.host.submit_command(SetSiegeFire(site, volley | {kind: ship_count}))


def _format_forecast(panel_state: PlayerPanelState, site: Site, volley: Units) -> str:
    if not volley:
        return "Your ships hold their fire, and only blockade."
    expected_hits = sum(sieges.list_hit_probabilities(panel_state.view, volley))
    fall_probability = sieges.get_fall_probability(panel_state.view, site, volley)
    text = f"About {expected_hits:.1f} hits a turn. The chance that it falls now is {fall_probability:.0%}."
    if reserve := assaults.get_reserve(panel_state.view, site):
        return f"{text} Held back to attack when it does: {format_units(reserve)}."
    return f"{text} No ship is held back to attack in the same turn."


def paint_siege(panel_state: PlayerPanelState, column: Column, site: Site) -> None:
    """Paint the state of the shield at `site`, the volley's ship counts, and a forecast."""
    view = panel_state.view
    site_name = panel_state.view.get_site_name(site)
    column.add_heading(
        "Shield", f"{sieges.get_remaining_hits(view, site)} of {RULE_DATA.siege_hits} hits left"
    )
    if site in panel_state.own_empire.volleys:
        column.add_note(
            f"You have fired in this turn, with {format_units(panel_state.own_empire.volleys[site])}."
        )
        return
    if error_message := panel_state.get_validation_error(SetSiegeFire(site, None)):
        column.add_note(error_message)
        return
    volley = sieges.plan_volley(view, site)
    for kind, max_count in sieges.get_available_ships(view, site).items():
        label = f"{kind.capitalize()}s to fire"
        controls.paint_number_field(
            column.ui,
            column.add_labeled_row(label, 130, 26),
            f"{label} at {site_name}",
            volley.get(kind, 0),
            partial(_set_ship_count, panel_state, site, volley, kind),
            0,
            max_count,
        )
    automatic_button = panel_state.build_order_button(
        "Automatic", SetSiegeFire(site, None), "As many as should bring it down, the cheapest first"
    )._replace(kind="plain" if site in panel_state.own_empire.siege_orders else "chosen")
    buttons = [automatic_button]
    if view.step is Step.LANDINGS:
        tooltip = "Otherwise they fire when you end landings"
        buttons.append(
            panel_state.build_order_button("Fire at the shield", Attack(site), tooltip)._replace(
                kind="danger"
            )
        )
    else:
        buttons.append(
            panel_state.build_order_button(
                "Fire with all", SetSiegeFire(site, sieges.get_available_ships(view, site))
            )
        )
    column.add_buttons(buttons, 28)
    column.add_note(_format_forecast(panel_state, site, volley), theme.WARN)
