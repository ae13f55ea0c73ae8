"""Automatic colony purchases: the default orders of human players, and the orders of computers."""

from collections import Counter
from math import ceil

from msgspec import Struct

from game.errors import UserError
from game.rulesets.conquest import colonies, production, research
from game.rulesets.conquest.empire import ORBIT_COUNT, Colony, Site, count_units
from game.rulesets.conquest.parts.construction import NEW_YARD, YARD_UPGRADE
from game.rulesets.conquest.production import FACTORY, Spend
from game.rulesets.conquest.view import SeatView


class Policy(Struct, frozen=True):
    """The parameters that control a governor's spending."""

    # Fractions of a colony's output: reserved for research, and spent on warships early and late.
    research_share: float = 0.3
    early_warship_share: float = 0.15
    late_warship_share: float = 0.6
    # The colonists to send for each planet worth settling, and the maximum defenses of a colony.
    colonists_per_planet: int = 2
    max_bases: int = 3
    builds_factories: bool = True


DEFAULT_POLICY = Policy()


def list_settlement_sites(view: SeatView) -> list[Site]:
    """Return the known, unclaimed planets that are in range and worth settling."""
    own_empire, economy = view.own_empire, view.parts.economy
    reachable_hexes = view.parts.range_rule.compute_reachable_hexes(view.space, own_empire, None)
    own_sites = {colony.site for colony in own_empire.colonies}
    return [
        site
        for hex_index, system in own_empire.surveys.items()
        if (reachable_hexes is None or hex_index in reachable_hexes)
        and view.posts.get(hex_index, [own_empire.seat]) == [own_empire.seat]
        for site, planet in enumerate(system.planets, hex_index * ORBIT_COUNT)
        if site not in own_sites
        and economy.estimate_settler_value(planet, 0) >= 0.3
        and not colonies.get_settlement_error(view, site)
    ]


class _PurchasePlan:
    """One colony's orders, built up item by item within `budget` IP."""

    def __init__(self, view: SeatView, colony: Colony, budget: int) -> None:
        self._view = view
        self._colony = colony
        self.budget = budget
        self.orders = Counter[str]()
        self.spent_points = 0

    def add_item(self, item: str, max_count: int, max_price: float = 1e9) -> int:
        """Order the most of `item` that the rules, `max_count` and `max_price` allow; return the count."""
        low = 0
        high = min(max_count, self.budget)
        spending_limit = min(self.budget, self.spent_points + max_price)
        while low < high:
            middle = (low + high + 1) // 2
            try:
                price = production.compute_order_price(
                    self._view, self._colony, self.orders + Counter({item: middle})
                )
            except UserError:
                price = self.budget + 1
            if price <= spending_limit:
                low = middle
                self.spent_points = price
            else:
                high = middle - 1
        self.orders[item] += low
        return low


def _add_military_orders(
    view: SeatView, plan: _PurchasePlan, colony: Colony, budget: float, is_last_production: bool
) -> None:
    """Add warships, and troops or yards where the rules have them, for about `budget` IP."""
    units = view.parts.units
    spending_limit = plan.spent_points + budget
    warship_kinds = [
        kind for kind, unit in units.items() if unit.is_warship and unit.needs in ("", *view.own_empire.known)
    ]
    if view.parts.combat.uses_troops:
        for kind, share in (("battleship", 0.5), ("troop", 0.35), ("cruiser", 1)):
            plan.add_item(kind, 99, min(budget * share, spending_limit - plan.spent_points))
        return
    if colony.yards and view.remaining_productions and colony.output >= 20:
        plan.add_item(YARD_UPGRADE, 1)
        if colony.output > 45 * len(colony.yards):
            plan.add_item(NEW_YARD, 1)
    # A yard gets no more than it can finish before the next production turn.
    if colony.yards:
        yard_throughput = 3 * sum(yard.capacity + 1 for yard in colony.yards)
        spending_limit = min(spending_limit, plan.spent_points + yard_throughput)
    # In the last production turn, ship count matters more, because each ship can control a star.
    for kind in sorted(warship_kinds, key=lambda kind: -units[kind].price):
        share = 0.4 if is_last_production and kind != warship_kinds[0] else 1
        plan.add_item(kind, 99, (spending_limit - plan.spent_points) * share)


def _plan_purchases(
    view: SeatView, colony: Colony, budget: int, policy: Policy, demand: Counter[str]
) -> _PurchasePlan:
    """Plan the orders of `colony` within `budget` IP, and subtract them from the empire's `demand`."""
    parts = view.parts
    remaining_productions = view.remaining_productions
    plan = _PurchasePlan(view, colony, budget)
    settler_kind = parts.economy.settler_kind
    can_research = remaining_productions and parts.research.technologies and research.list_priorities(view)
    research_share = policy.research_share if can_research else 0
    if colony.is_entry:
        plan.add_item("scout", 3 if parts.research.technologies else 4)
        if not parts.research.technologies:
            plan.add_item("cruiser", 2)
            plan.add_item("troop", 2)
        return plan
    is_last_production = not remaining_productions
    if remaining_productions <= 1:
        warship_share = policy.late_warship_share + (0.3 if is_last_production else 0)
    else:
        warship_share = policy.early_warship_share + (0.25 if remaining_productions <= 3 else 0)
    if colony.output >= 12:
        demand["scout"] -= plan.add_item("scout", min(demand["scout"], 2))
    if parts.economy.keeps_conquests:
        if colony.output >= 16:
            demand["carrier"] -= plan.add_item("carrier", demand["carrier"])
        military_share = min(0.5, 0.1 + 1.5 * policy.early_warship_share + 0.3 * warship_share)
        _add_military_orders(view, plan, colony, budget * military_share, is_last_production)
        plan.add_item(settler_kind, 999)
        return plan
    # Emigrants are the larger of the population that other planets need and can be spared, and the
    # population that would exceed the planet's capacity by the next production turn.
    spare_population = 0
    if colony.population >= 10 or remaining_productions <= 1:
        spare_population = colony.population // (4 if remaining_productions else 2)
    excess_count = 0
    if remaining_productions > 1 and demand["destinations"] > 0:
        next_population = colony.population + parts.economy.compute_growth(colony, 3)
        excess_count = min(max(0, next_population - colony.planet.capacity), demand[settler_kind] + 8)
    emigrant_count = max(min(demand[settler_kind], spare_population), excess_count)
    demand[settler_kind] -= plan.add_item(settler_kind, emigrant_count)
    factory_yield = remaining_productions * (2 if colony.planet.rich else 1)
    if policy.builds_factories and factory_yield > production.get_factory_price(view.own_empire):
        plan.add_item(FACTORY, 999, budget * (1 - research_share) - plan.spent_points)
    if remaining_productions <= 5 and parts.economy.get_victory_points(colony.planet, 1):
        kind = (
            "advanced base" if "advanced bases" in view.own_empire.known and colony.output >= 30 else "base"
        )
        base_count = min(policy.max_bases, ceil(colony.output / 15)) - sum(colony.defences.values())
        plan.add_item(kind, base_count, budget / 3 + 4)
    military_budget = min(
        budget * warship_share + (4 if remaining_productions <= 3 else 0), budget - plan.spent_points
    )
    _add_military_orders(view, plan, colony, military_budget, is_last_production)
    return plan


def propose_spending(view: SeatView, policy: Policy = DEFAULT_POLICY) -> Spend:
    """Return orders for all the player's colonies, planned in descending order of output."""
    own_empire = view.own_empire
    parts = view.parts
    settler_kind = parts.economy.settler_kind
    free_sites = list_settlement_sites(view)
    fleet_units = count_units(own_empire.fleets)
    free_capacity = sum(
        parts.economy.get_settler_capacity(colony.planet, colony.population)
        for colony in own_empire.colonies
        if colony.planet.kind in ("Terran", "sub-Terran")
    )
    required_settlers = policy.colonists_per_planet * len(free_sites)
    if view.remaining_productions <= 2:
        required_settlers //= 3
    unexplored_count = len(view.space.star_colors) - len(own_empire.surveys)
    demand = Counter(
        {
            settler_kind: required_settlers - fleet_units[settler_kind],
            "scout": min(4, unexplored_count // 5) - fleet_units["scout"],
            "carrier": 1 if parts.compute_spare_capacity(fleet_units) < 6 else 0,
            # Not a unit: positive if excess population has somewhere to go.
            "destinations": free_capacity // 20 + len(free_sites),
        }
    )
    orders = {}
    remaining_points = sum(colony.output for colony in own_empire.colonies) - own_empire.research_spent
    ship_quota = production.get_remaining_ship_quota(view)
    for colony in sorted(own_empire.colonies, key=lambda colony: -colony.output):
        budget = min(colony.output, remaining_points) if ship_quota > colony.output else 0
        plan = _plan_purchases(view, colony, budget, policy, demand)
        orders[colony.site] = dict(+plan.orders)
        remaining_points -= plan.spent_points
        ship_quota -= plan.orders.total()
    return Spend(orders)
