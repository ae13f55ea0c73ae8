"""The production turn: growth, output and each colony's purchases. Only research pools IP."""

from msgspec.structs import replace

from game import limits
from game.engine.events import Die, Event
from game.errors import require
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import Colony, Empire, Site, count_units, format_units
from game.rulesets.conquest.parts.research import roll_d6
from game.rulesets.conquest.rule_data import RULE_DATA, Units
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView, View

FACTORY = "factory"
_FORECAST_GROWTH_DIE = 3


def list_purchasable_items(view: SeatView, colony: Colony) -> list[str]:
    """Return the items that `colony` can order, including those that still need research."""
    parts = view.parts
    units = [kind for kind, unit in parts.units.items() if unit.price]
    if colony.is_entry:
        return [kind for kind in units if kind in parts.starting_units and kind != parts.economy.settler_kind]
    factories = [FACTORY] if "factories" in parts.research.technologies else []
    return [*factories, *units, *parts.construction.yard_items]


def get_factory_price(own_empire: Empire) -> int:
    """Return the price of one factory in IP, which robotics reduces."""
    return RULE_DATA.robotic_factory if "robotics" in own_empire.known else RULE_DATA.factory


def _compute_units_price(view: SeatView, colony: Colony, kind: str, count: int) -> int:
    """Return the price of `count` units of `kind`. Raise `UserError` if `colony` cannot order them."""
    unit = view.parts.units[kind]
    economy = view.parts.economy
    is_conquered = colony.founder != view.own_empire.seat
    require(
        unit.needs in ("", *view.own_empire.known), f"It takes {unit.needs}, which you have not researched."
    )
    require(
        not (is_conquered and (unit.fixed or kind == economy.settler_kind)),
        "A conquered colony builds no defences, and sends no colonists.",
    )
    require(unit.fixed or unit.ground or not colony.besieged, "A besieged colony builds no ships.")
    is_single_shield = kind == "shield" and view.parts.shield_rule in ("absolute", "siege")
    require(not is_single_shield or count + colony.defences.get(kind, 0) <= 1, "A colony has one shield.")
    if kind != economy.settler_kind:
        return unit.price * count
    emigrant_count, settler_count = economy.compute_emigration(colony, count)
    require(
        emigrant_count < colony.population,
        f"Each transport takes a million, and one of the {colony.population:,} must stay.",
    )
    return unit.price * settler_count


def compute_order_price(view: SeatView, colony: Colony, orders: Units) -> int:
    """Return the price of `orders` in IP. Raise `UserError` if `colony` cannot order them."""
    own_empire = view.own_empire
    parts = view.parts
    total_price = 0
    purchasable_items = list_purchasable_items(view, colony)
    orders = {item: count for item, count in orders.items() if count}
    for item, count in orders.items():
        require(item in purchasable_items, f"No {item} can be bought here.")
        require(0 < count <= limits.MAX_SHIPS, f"Order from 0 to {limits.MAX_SHIPS:,}.")
        if item in parts.units:
            total_price += _compute_units_price(view, colony, item, count)
    if factory_count := orders.get(FACTORY, 0):
        emigrant_count, _ = parts.economy.compute_emigration(
            colony, orders.get(parts.economy.settler_kind, 0)
        )
        housed_population = min(colony.population - emigrant_count, colony.planet.capacity)
        factory_limit = parts.economy.get_factory_limit(own_empire, housed_population)
        require(factory_limit, "It takes factories, which you have not researched.")
        require(
            colony.factories + factory_count <= factory_limit,
            f"Its people can run {factory_limit:,} factories, and it has {colony.factories:,}.",
        )
        total_price += factory_count * get_factory_price(own_empire)
    if not colony.is_entry:
        total_price += parts.construction.compute_yard_price(own_empire, colony, orders)
    return total_price


def compute_unspent_points(view: SeatView) -> int:
    """Return the IP that neither the colonies' orders nor research have used in this production turn."""
    colony_surplus = sum(
        colony.output - (compute_order_price(view, colony, colony.orders) if colony.orders else 0)
        for colony in view.own_empire.colonies
    )
    return colony_surplus - view.own_empire.research_spent


def get_remaining_ship_quota(view: SeatView) -> int:
    """Return how many more units the player may order under `limits.MAX_SHIPS`."""
    # The limit is divided evenly, because a shared limit would reveal how many ships rivals have.
    ordered_count = sum(
        count
        for colony in view.own_empire.colonies
        for item, count in colony.orders.items()
        if item in view.parts.units
    )
    return limits.MAX_SHIPS // len(view.names) - count_units(view.own_empire.fleets).total() - ordered_count


class Spend(Order, frozen=True):
    """Replace the orders of each colony in `orders`. Nothing is built until all players have finished."""

    allowed_steps = (Step.PRODUCTION,)
    wrong_step_message = "Colonies spend in the production turn that follows every fourth turn."

    orders: dict[Site, Units]

    def validate_command(self, view: SeatView) -> None:
        added_price = 0
        added_ship_count = 0
        for site, orders in self.orders.items():
            colony = view.own_empire.find_colony(site)
            require(colony, "You have no such colony.")
            assert colony
            price = compute_order_price(view, colony, orders)
            require(
                price <= colony.output,
                (
                    f"That costs {price:,}, and {view.get_site_name(site)} makes "
                    f"{colony.output:,} IP. Only research is pooled."
                ),
            )
            added_price += price - compute_order_price(view, colony, colony.orders)
            added_ship_count += sum(
                orders.get(kind, 0) - colony.orders.get(kind, 0) for kind in view.parts.units
            )
        require(
            added_price <= 0 or added_price <= compute_unspent_points(view), "Those IP have gone on research."
        )
        require(
            added_ship_count <= 0 or added_ship_count <= get_remaining_ship_quota(view),
            f"The limit is {limits.MAX_SHIPS // len(view.names):,} ships for each empire here.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        for colony in view.own_empire.colonies:
            colony.orders = {
                item: count for item, count in self.orders.get(colony.site, colony.orders).items() if count
            }
            view.parts.construction.mark_upgrades(view.own_empire, colony)
        return []


class SetHullIdle(Order, frozen=True):
    """Pause or resume the construction of one hull in a yard of the colony at `site`."""

    site: Site
    yard_index: int
    hull_index: int
    is_idle: bool

    def validate_command(self, view: SeatView) -> None:
        yards = colony.yards if (colony := view.own_empire.find_colony(self.site)) else []
        require(
            0 <= self.yard_index < len(yards) and 0 <= self.hull_index < len(yards[self.yard_index].hulls),
            "There is no such hull.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        colony = view.own_empire.find_colony(self.site)
        assert colony
        colony.yards[self.yard_index].hulls[self.hull_index].idle = self.is_idle
        return []


def _grow_colony(view: SeatView, colony: Colony, growth_die: int) -> None:
    economy = view.parts.economy
    is_conquered = colony.founder != view.own_empire.seat
    colony.grown = 0 if is_conquered else economy.compute_growth(colony, growth_die)
    colony.population += colony.grown
    colony.output = 0 if colony.sacked else economy.compute_output(view.own_empire, colony)


def _apply_colony_orders(view: SeatView, colony: Colony) -> Units:
    """Apply the emigration, factories and defenses in `colony.orders`, and return the mobile units."""
    parts, orders = view.parts, colony.orders
    emigrant_count, settler_count = parts.economy.compute_emigration(
        colony, orders.get(parts.economy.settler_kind, 0)
    )
    colony.population -= emigrant_count
    colony.factories += orders.get(FACTORY, 0)
    units = {
        kind: count
        for kind, count in (orders | {parts.economy.settler_kind: settler_count}).items()
        if count and kind in parts.units
    }
    defenses = {
        kind: count + colony.defences.get(kind, 0) for kind, count in units.items() if parts.units[kind].fixed
    }
    colony.defences = colony.defences | defenses
    parts.economy.end_production(colony)
    colony.sacked = False
    if not colony.besieged:
        colony.shield_hits = 0
    return {kind: count for kind, count in units.items() if kind not in defenses}


def forecast_colony(view: SeatView, colony: Colony) -> Colony:
    """Return a copy of `colony` at the next production turn, given its orders and a typical growth die."""
    forecast = replace(colony)
    if view.step is Step.PRODUCTION and not colony.is_entry:
        _apply_colony_orders(view, forecast)
    if not colony.is_entry:
        _grow_colony(view, forecast, _FORECAST_GROWTH_DIE)
    return forecast


def compute_empire_output(view: View, empire: Empire) -> int:
    """Return the total IP that the colonies of `empire` produce at their current size."""
    return sum(
        view.parts.economy.compute_output(empire, colony) for colony in empire.colonies if not colony.is_entry
    )


def start_production(campaign: Campaign) -> None:
    """Roll the growth die if the rules use one, then grow every colony and set its output."""
    state = campaign.state
    if campaign.parts.economy.rolls_for_growth:
        state.growth_die = roll_d6(campaign.create_random_source("growth"))
        campaign.log_public_event(f"The growth die is {state.growth_die}.", dice=(Die(6, state.growth_die),))
    for empire in state.empires:
        view = campaign.build_seat_view(empire.seat)
        for colony in empire.colonies:
            _grow_colony(view, colony, state.growth_die)


def launch_ships(campaign: Campaign, own_empire: Empire, colony: Colony, ships: Units) -> None:
    """Put `ships` into play at `colony`: each scout as an explorer, and the rest as one fleet."""
    for kind, count in ships.items():
        if kind != campaign.parts.economy.settler_kind:
            campaign.record_metric("Ships built", kind.capitalize(), count)
    for _ in range(ships.get("scout", 0)):
        own_empire.create_fleet(colony.hex_index, {"scout": 1}).explores = True
    if other_ships := {kind: count for kind, count in ships.items() if kind != "scout"}:
        own_empire.create_fleet(colony.hex_index, other_ships)
        own_empire.needs_prompt = True


def complete_production(campaign: Campaign, view: SeatView) -> None:
    """Execute the orders of the player's colonies, and remove the entry placeholder."""
    own_empire = view.own_empire
    for colony in own_empire.colonies:
        if colony.orders:
            campaign.events.append(
                view.create_private_event(
                    f"{view.get_site_name(colony.site)} buys {format_units(colony.orders)}.", colony.hex_index
                )
            )
        ships = colony.orders
        if not colony.is_entry:
            ordered_ships = _apply_colony_orders(view, colony)
            ships = view.parts.construction.start_construction(
                own_empire, colony, colony.orders, ordered_ships
            )
        launch_ships(campaign, own_empire, colony, ships)
        colony.orders = {}
        colony.output = 0
        colony.grown = 0
    own_empire.colonies = [colony for colony in own_empire.colonies if not colony.is_entry]
    own_empire.research_spent = 0


def advance_yards(campaign: Campaign, view: SeatView) -> None:
    """Apply one turn of construction at each unbesieged colony, and launch the completed ships."""
    for colony in view.own_empire.colonies:
        if not colony.besieged and (ships := view.parts.construction.advance_construction(colony)):
            launch_ships(campaign, view.own_empire, colony, ships)
            campaign.log_event(
                view.own_empire.seat,
                f"{view.get_site_name(colony.site)} launches {format_units(ships)}.",
                colony.hex_index,
            )
