"""Trying a typed order on a copy of the player's view, and describing its effect. No dice are rolled."""

from game.campaign.order_parser import OrderPreview
from game.campaign.orders import validate_order
from game.rulesets.conquest import movement, production
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import format_units
from game.rulesets.conquest.movement import Explore, Send
from game.rulesets.conquest.production import Spend
from game.rulesets.conquest.research import FundResearch, SetLead
from game.rulesets.conquest.sieges import SetSiegeFire
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView
from game.text import format_count


def _preview_move(view: SeatView, order: Send) -> OrderPreview:
    own_empire = view.own_empire
    source_fleet = own_empire.get_fleet(order.fleet_id)
    is_whole_fleet = order.units == source_fleet.units
    order.apply_command(view)
    if is_whole_fleet:
        fleet = source_fleet
        subject = f"{fleet.name} ({format_units(fleet.units)})"
    else:
        fleet = own_empire.fleets[-1]
        subject = f"{format_units(fleet.units)} from {source_fleet.name}"
    orders_text = movement.format_fleet_orders(view, fleet, view.speed)
    warnings = movement.list_route_warnings(view, fleet) if fleet.route else []
    return OrderPreview(f"{subject}: {orders_text}.", warnings)


def _preview_spending(view: SeatView, order: Spend) -> OrderPreview:
    order.apply_command(view)
    [site] = order.orders
    colony = view.own_empire.find_colony(site)
    assert colony
    price = production.compute_order_price(view, colony, colony.orders)
    return OrderPreview(
        f"{view.get_site_name(site)} buys {format_units(colony.orders)}, and no more, "
        f"for {price:,} of its {colony.output:,} IP."
    )


def _preview_funding(view: SeatView, order: FundResearch) -> OrderPreview:
    """Reserve the full price, although attempts after the completion will not be paid for."""
    rules, own_empire = view.parts.research, view.own_empire
    project = rules.get_project(own_empire, order.technology, view.turn)
    cost = rules.get_technology_cost(own_empire, order.technology)
    price = rules.compute_attempts_price(project, order.attempt_count)
    probability = rules.compute_completion_probability(project, cost, order.attempt_count)
    own_empire.research_spent += price
    attempts_text = format_count(order.attempt_count, rules.attempt_singular, rules.attempt_plural)
    return OrderPreview(
        f"Research into {order.technology}: {attempts_text} for up to {price:,} IP. "
        f"The chance of finishing is {probability:.0%}.",
        ["The result is shown at once, so this message cannot be undone."] if rules.is_random else [],
    )


def preview_order(view: SeatView, order: Order) -> OrderPreview:
    """Validate `order`, apply it to the trial `view`, and return its effect and risks."""
    validate_order(view, order)
    match order:
        case Send():
            return _preview_move(view, order)
        case Spend():
            return _preview_spending(view, order)
        case FundResearch():
            return _preview_funding(view, order)
    description = " ".join(event.text for event in order.apply_command(view))
    match order:
        case Explore():
            return OrderPreview(f"{format_units(order.units)} from Fleet {order.fleet_id}: exploring.")
        case SetLead():
            return OrderPreview(f"You start a level ahead on {order.track}.")
        case SetSiegeFire():
            ships_text = format_units(order.ships or {})
            return OrderPreview(
                f"You fire at the shield of {view.get_site_name(order.site)} with {ships_text}."
            )
        case Attack() if view.step is Step.LANDINGS:
            return OrderPreview(description, ["It starts after the other lines, and cannot be undone."])
    return OrderPreview(description)
