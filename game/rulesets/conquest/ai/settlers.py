"""Computer orders for colonists: their destinations and landings."""

from collections import Counter
from collections.abc import Iterator

from game.maps.hexes import HexIndex
from game.rulesets.conquest import colonies, movement
from game.rulesets.conquest.ai.situation import Situation
from game.rulesets.conquest.colonies import Land
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import ORBIT_COUNT, Fleet, Site
from game.rulesets.conquest.movement import Send
from game.rulesets.conquest.rule_data import RULE_DATA

# The minimum settler value of the first colony's planet, and how much that falls in each turn.
_MIN_HOME_VALUE = 1.05
_HOME_VALUE_DECAY = 0.085
_MAX_CANDIDATE_PLANETS = 3


def _rank_sites(
    situation: Situation, fleet: Fleet, settler_count: int, inbound_settlers: Counter[HexIndex]
) -> list[tuple[float, Site, int]]:
    """Return (score, site, settlers to send) for each planet worth settling, best first."""
    view = situation.view
    own_empire = situation.own_empire
    economy = situation.parts.economy
    ranked_sites = []
    is_first_colony = not own_empire.colonies and not inbound_settlers
    for star, turns in situation.find_reachable_stars(fleet, {economy.settler_kind: settler_count}):
        if (
            star in situation.hostile_stars
            or (own_empire.enemy_fleet_values.get(star) and star not in situation.own_stars)
            or view.posts.get(star, [own_empire.seat]) != [own_empire.seat]
        ):
            continue
        # The production turns that remain after the settlers arrive.
        production_count = (
            view.remaining_productions
            - (view.turn + max(turns, 1) - 2) // RULE_DATA.production_every
            + (view.turn - 1) // RULE_DATA.production_every
        )
        for site, planet in view.get_planets_at(star).items():
            population = colonies.get_population(own_empire, site)
            population += economy.compute_settlement(planet, population, inbound_settlers[star])[0]
            if (
                colonies.get_settlement_error(view, site)
                or (free_capacity := economy.get_settler_capacity(planet, population)) <= 0
            ):
                continue
            value = economy.estimate_settler_value(planet, population)
            landing_count = min(settler_count, free_capacity)
            if economy.keeps_conquests:
                landing_count = economy.compute_settlement(planet, population, landing_count)[1]
            elif is_first_colony:
                if value < _MIN_HOME_VALUE - _HOME_VALUE_DECAY * view.turn:
                    continue
                value *= 1 + production_count / 3
            else:
                # The first colony at a star controls all its planets, and extends the empire's range.
                is_new_star = star not in situation.own_stars and not inbound_settlers[star]
                claim_value = situation.estimate_star_points(star) if is_new_star else 0
                if not population:
                    claim_value += 0.3 * economy.get_victory_points(planet, 1)
                value = value * max(0, production_count) / 10 + claim_value * 0.5
                is_productive = production_count > 2 and value - claim_value * 0.5 > 0.15
                max_count = situation.level.max_settlers_per_planet if is_productive else 1
                landing_count = min(landing_count, max_count)
            if value > 0 and landing_count:
                noise_factor = 1 + situation.level.noise * (2 * situation.random_float() - 1)
                score = value * noise_factor / (turns + (12 if is_first_colony else 4))
                ranked_sites.append((score, site, landing_count))
    return sorted(ranked_sites, reverse=True)


def _count_inbound_settlers(situation: Situation) -> Counter[HexIndex]:
    inbound_settlers = Counter[HexIndex]()
    settler_kind = situation.parts.economy.settler_kind
    for fleet in situation.own_empire.fleets:
        if fleet.route and fleet.settles:
            inbound_settlers[fleet.destination] += fleet.units.get(settler_kind, 0)
    return inbound_settlers


def generate_landing_orders(situation: Situation) -> Iterator[Order]:
    """Yield landings for the stationary settlers whose best site is at their current star."""
    settler_kind = situation.parts.economy.settler_kind
    fleets = [
        fleet for fleet in situation.own_empire.fleets if settler_kind in fleet.units and not fleet.route
    ]
    for fleet in fleets:
        for _ in range(4):
            if settler_kind not in fleet.units:
                break
            inbound_settlers = _count_inbound_settlers(situation)
            if ranked_sites := _rank_sites(situation, fleet, fleet.units[settler_kind], inbound_settlers):
                _, site, landing_count = ranked_sites[0]
                if site // ORBIT_COUNT == fleet.hex_index:
                    yield Land(site, landing_count)


def generate_move_orders(situation: Situation) -> Iterator[Order]:
    """Yield orders that send idle settlers to their best sites, or land them if already there."""
    view = situation.view
    settler_kind = situation.parts.economy.settler_kind
    inbound_settlers = _count_inbound_settlers(situation)
    for fleet in situation.sample_idle_fleets():
        while (
            (settler_count := fleet.units.get(settler_kind, 0))
            and not fleet.route
            and fleet in situation.own_empire.fleets
        ):
            ranked_sites = _rank_sites(situation, fleet, settler_count, inbound_settlers)
            for _, site, landing_count in ranked_sites[:_MAX_CANDIDATE_PLANETS]:
                star = site // ORBIT_COUNT
                if situation.can_reach(fleet, {settler_kind: landing_count}, star, one_way=True):
                    break
            else:
                break
            if star == fleet.hex_index:
                yield Land(site, landing_count)
                # Adding 0 still records the star, which makes the counter truthy.
                inbound_settlers[star] += 0
            else:
                yield Send(fleet.id, {settler_kind: landing_count}, star)
                inbound_settlers[star] += landing_count
            if fleet.units.get(settler_kind, 0) == settler_count and not fleet.route:
                break
        # With no site to settle yet, the settlers go with an escort to the next unexplored star.
        if settler_kind in fleet.units and not (
            fleet.route or situation.own_empire.colonies or inbound_settlers
        ):
            escort = dict(list(situation.parts.select_warships(fleet.units).items())[:1])
            units = (
                fleet.units
                if situation.parts.combat.uses_troops
                else dict.fromkeys(escort, 1) | {settler_kind: fleet.units[settler_kind]}
            )
            if route := movement.plan_exploration_route(
                view, movement.build_detachment(fleet, units), skip_targeted_stars=False
            ):
                yield Send(fleet.id, dict(units), route[-1])
