"""The AI's starting fleet, and its choice of designs and yards."""

import math
from collections.abc import Iterator

from game.battle.estimate import get_weapon_efficiency
from game.campaign.orders import get_validation_error
from game.maps.hexes import HexIndex
from game.rulesets.derek.ai.situation import Situation
from game.rulesets.derek.commands import Order
from game.rulesets.derek.economy import UPKEEP_PERCENT
from game.rulesets.derek.forecast import forecast_treasury
from game.rulesets.derek.setup import SellAll, SetStartingShips
from game.rulesets.derek.ships import get_remaining_ship_quota
from game.rulesets.derek.view import SeatView
from game.rulesets.derek.yards import OrderBuild, count_build_phases
from game.ships.designs import Design, SizeClass

# Designs that take more turns than this to build are skipped, if any size class is faster.
_MAX_BUILD_TURNS = 9
# Under home supply, the AI keeps one freighter for this many points of ships.
_POINTS_PER_FREIGHTER = 1500
_MAX_PICKET_FRACTION = 0.5
# The preferred jump count from a yard to the nearest rival.
_SAFE_YARD_JUMPS = 5


def list_mobile_designs(view: SeatView) -> list[int]:
    """Return the ids of the catalog's FTL designs other than bases, cheapest first."""
    designs = view.own_empire.designs
    mobile_ids = (
        design_id
        for design_id in view.own_empire.catalog
        if designs[design_id].ftl and not designs[design_id].base
    )
    return sorted(mobile_ids, key=lambda design_id: designs[design_id].cost)


def find_picket_design(view: SeatView) -> int | None:
    """Return the id of the cheapest mobile design that can claim a system, or None."""
    can_unarmed_claim = view.options.claim_needs == "any"
    return next(
        (
            design_id
            for design_id in list_mobile_designs(view)
            if can_unarmed_claim or view.own_empire.designs[design_id].armed
        ),
        None,
    )


def compute_sustainable_points(situation: Situation) -> float:
    """Return the points of ships that future income could maintain, beyond those active or on order."""
    view = situation.view
    if not (forecasts := forecast_treasury(view)):
        return float("inf")
    unclaimed_share = (len(view.starmap.systems) - len(view.owners)) / (len(situation.rival_seats) + 1)
    expected_income = (
        view.income + min(unclaimed_share, view.options.economic_interval * 2) * situation.mean_yield / 2
    )
    # The treasury can cover a shortfall for some turns, and no upkeep is due after the turn limit.
    upkeep_budget = (
        expected_income * situation.level.max_upkeep_fraction
        + view.own_empire.treasury / max(situation.remaining_turns / 4, 2) / 2
    )
    return upkeep_budget * 100 / UPKEEP_PERCENT - forecasts[-1].fleet_cost


def _list_missing_support_ships(
    situation: Situation, design_ids: list[int], owned_designs: list[Design], fleet_points: float
) -> list[int]:
    """Return a design id for each picket and freighter that a fleet of `fleet_points` lacks."""
    view = situation.view
    level = situation.level
    designs = situation.own_empire.designs
    missing_ids = []
    if (design_id := find_picket_design(view)) is not None and design_id in design_ids:
        picket = designs[design_id]
        system_share = max(
            len(view.starmap.systems) / (len(situation.rival_seats) + 1),
            situation.system_counts[view.own_empire.seat],
        )
        target_count = min(
            system_share * (level.pickets_per_system if picket.armed else level.scouts_per_system),
            _MAX_PICKET_FRACTION * fleet_points / picket.cost,
        )
        picket_count = sum(
            design.cost <= picket.cost * 2 and design.armed >= picket.armed for design in owned_designs
        )
        missing_ids += [design_id] * (round(target_count) - picket_count)
    if view.options.supply_source == "home" and situation.rival_seats:
        freighter_count = sum(bool(design.cargo) for design in owned_designs)
        freighter_deficit = int(fleet_points // _POINTS_PER_FREIGHTER) - freighter_count
        freighter_ids = [design_id for design_id in design_ids if designs[design_id].cargo]
        if freighter_ids:
            missing_ids += [freighter_ids[0]] * freighter_deficit
    return missing_ids


def _choose_designs(situation: Situation, budget: float, design_ids: list[int]) -> Iterator[int]:
    """Yield the design ids to buy with `budget` points: missing support ships, then warships."""
    own_empire, level, designs = situation.own_empire, situation.level, situation.own_empire.designs
    owned_designs = [
        *map(own_empire.get_design, own_empire.list_active_ships()),
        *(designs[build.design] for build in own_empire.builds),
    ]
    fleet_points = budget + sum(design.cost for design in owned_designs)
    missing_ids = _list_missing_support_ships(situation, design_ids, owned_designs, fleet_points)
    warship_ids = [
        design_id
        for design_id in design_ids
        if designs[design_id].armed and designs[design_id].weasel is None
    ]
    # Capital ships win battles, but their share is limited because each occupies only one hex.
    capital_budget = fleet_points * level.max_capital_fraction - sum(
        design.cost for design in owned_designs if design.size_class >= SizeClass.CAPITAL
    )

    if all(designs[design_id].size_class >= SizeClass.CAPITAL for design_id in warship_ids):
        capital_budget = budget

    def score_design(design_id: int) -> float:
        return (
            get_weapon_efficiency(designs[design_id])
            * math.pow(designs[design_id].cost, 0.07)
            * (1 + (0.15 + level.noise / 2) * situation.random_float())
        )

    for _ in range(get_remaining_ship_quota(situation.view)):
        excluded_ids = {
            design_id
            for design_id in warship_ids
            if designs[design_id].size_class >= SizeClass.CAPITAL and designs[design_id].cost > capital_budget
        }
        affordable_ids = [
            design_id
            for design_id in warship_ids
            if designs[design_id].cost <= budget and design_id not in excluded_ids
        ]
        if missing_ids and designs[missing_ids[0]].cost <= budget:
            design_id = missing_ids.pop(0)
        elif affordable_ids:
            design_id = max(affordable_ids, key=score_design)
        else:
            return
        budget -= designs[design_id].cost
        if designs[design_id].size_class >= SizeClass.CAPITAL:
            capital_budget -= designs[design_id].cost
        yield design_id


def generate_purchase_orders(view: SeatView, design_ids: list[int]) -> Iterator[Order]:
    """Yield the set-up orders that buy one ship for each item of `design_ids`."""
    for design_id in dict.fromkeys(design_ids):
        yield SetStartingShips(design_id, design_ids.count(design_id))


def generate_setup_orders(situation: Situation) -> Iterator[Order]:
    """Yield the orders that replace the starting fleet with the AI's choice."""
    if situation.own_empire.list_ships():
        yield SellAll()
    mobile_ids = list_mobile_designs(situation.view)
    design_ids = list(_choose_designs(situation, situation.own_empire.treasury, mobile_ids))
    yield from generate_purchase_orders(situation.view, design_ids)


def list_uncontested_yards(view: SeatView) -> list[HexIndex]:
    """Return the viewer's systems that have no rival ships."""
    return [
        hex_index
        for hex_index in view.list_owned_systems(view.own_empire.seat)
        if not view.list_rivals_at(hex_index)
    ]


def generate_build_orders(situation: Situation) -> Iterator[Order]:
    """Yield the builds that the empire can afford and maintain, each at the best available yard."""
    view, own_empire = situation.view, situation.own_empire
    yards = list_uncontested_yards(view)
    yards = situation.shuffle_hexes(sorted(situation.select_supplied_hexes(yards)) or yards)
    if not yards:
        return
    # Reserve points for repairs, and for the part of the next upkeep that income may not cover.
    next_forecasts = forecast_treasury(view)[:1]
    shortfall = sum(forecast.upkeep - forecast.income * 0.85 for forecast in next_forecasts)
    reserve = max(shortfall, 0) if view.turn > 1 else 0
    reserve += sum(
        ship.damage * own_empire.get_design(ship).hull_price for ship in own_empire.list_active_ships()
    )
    budget = min(own_empire.treasury - reserve, compute_sustainable_points(situation))
    ordered_points = dict.fromkeys(yards, 0)

    def compute_yard_penalty(yard: HexIndex) -> float:
        # Builds are lost with their yard, so it should be out of rivals' range, but no farther.
        jumps = situation.jumps_to_rival.get(yard, _SAFE_YARD_JUMPS)
        return (
            max(_SAFE_YARD_JUMPS - jumps, 0) * 2
            + max(jumps - _SAFE_YARD_JUMPS, 0) * 0.5
            + ordered_points[yard] / 400
        )

    max_phases = max(_MAX_BUILD_TURNS // view.options.economic_interval, min(view.options.build_times))
    max_phases = min(max_phases, (situation.remaining_turns - 2) // view.options.economic_interval)
    design_ids = [
        design_id
        for design_id in list_mobile_designs(view)
        if count_build_phases(own_empire.designs[design_id].mass, view.options) <= max_phases
    ]
    for design_id in list(_choose_designs(situation, budget, design_ids)):
        order = OrderBuild(design_id, min(yards, key=compute_yard_penalty))
        if not get_validation_error(view, order):
            ordered_points[order.hex_index] += own_empire.designs[design_id].cost
            yield order
