"""Computer orders for warships and scouts: exploring, guarding, raiding and occupying stars."""

from collections.abc import Iterator
from itertools import islice

from game.maps.hexes import HexIndex
from game.rulesets.conquest import assaults, movement, odds, sieges
from game.rulesets.conquest.ai.situation import Situation
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import ORBIT_COUNT, Fleet, Site, count_units, subtract_units
from game.rulesets.conquest.movement import Explore, Send
from game.rulesets.conquest.rule_data import Units
from game.rulesets.conquest.sieges import SetSiegeFire

_MIN_ATTACK_STRENGTH_RATIO = 1.4
# The prices in IP assumed for enemy ships and defenses that have not been sighted.
_ASSUMED_FLEET_VALUE = 20
_ASSUMED_DEFENSE_VALUE = 5
_MAX_CANDIDATE_STARS = 3


def _allocate_siege_fire(situation: Situation) -> Iterator[Order]:
    """Hold ships back from a shield only if they could take its colony, or have another shield to fire at."""
    view, empire = situation.view, situation.own_empire
    for hex_index in sorted({fleet.hex_index for fleet in empire.fleets}):
        sites = sieges.list_shielded_sites(view, hex_index)
        for site in sites:
            if site in empire.siege_orders:
                yield SetSiegeFire(site, None)
            reserve = assaults.get_reserve(view, site)
            if reserve and len(sites) == 1 and not _is_win_expected(situation, site, reserve):
                yield SetSiegeFire(site, sieges.get_available_ships(view, site))


def generate_attack_orders(situation: Situation) -> Iterator[Order]:
    """Yield siege allocations, and an attack on each colony where a win is expected."""
    view = situation.view
    yield from _allocate_siege_fire(situation)
    for site in assaults.list_attackable_sites(view):
        stationary_units = count_units(
            fleet for fleet in view.own_empire.list_fleets_at(site // ORBIT_COUNT) if not fleet.route
        )
        if _is_win_expected(situation, site, stationary_units):
            yield Attack(site)


def _is_win_expected(situation: Situation, site: Site, units: Units) -> bool:
    attacker, defender = assaults.build_assault_sides(situation.view, site, units)
    return bool(attacker.steps) and (
        not defender.steps
        or odds.estimate_strength_ratio(situation.parts.combat, attacker, defender, True)
        > (_MIN_ATTACK_STRENGTH_RATIO if situation.remaining_turns > 1 else 0.5)
    )


def _can_capture_star(situation: Situation, star: HexIndex, units: Units) -> bool:
    sighted_sites = [
        site for site in situation.view.get_planets_at(star) if site in situation.own_empire.sightings
    ]
    return not sighted_sites or any(_is_win_expected(situation, site, units) for site in sighted_sites)


def _evaluate_targets(situation: Situation) -> dict[HexIndex, tuple[float, float]]:
    """Map each target star to its value and the price in IP of the force needed to take it."""
    view = situation.view
    own_empire = situation.own_empire
    parts = situation.parts
    level = situation.level
    targets: dict[HexIndex, tuple[float, float]] = {}
    if situation.remaining_turns <= level.spread_turn_count and not parts.economy.keeps_conquests:
        claimed_stars = {
            *situation.own_stars,
            *view.posts,
            *(site // ORBIT_COUNT for site in own_empire.sightings),
        }
        targets = {
            star: (situation.estimate_star_points(star), 1)
            for star in view.space.star_colors.keys() - claimed_stars
        }
    if situation.remaining_turns <= level.raid_turn_count:
        rival_stars = [star for star, seats in view.posts.items() if seats != [own_empire.seat]]
        conquest_bonus = 3 if parts.economy.keeps_conquests else 0
        targets |= {
            star: (2 * situation.estimate_star_points(star) + conquest_bonus, _ASSUMED_DEFENSE_VALUE)
            for star in rival_stars
        }
    for site, sighting in own_empire.sightings.items():
        star = site // ORBIT_COUNT
        is_shielded = "shield" in sighting.defences and parts.shield_rule != "armed"
        if sighting.seat < 0 or situation.remaining_turns <= level.raid_turn_count:
            points = (
                sighting.population if parts.economy.keeps_conquests else situation.estimate_star_points(star)
            )
            defense_value = parts.compute_price(sighting.defences) + sighting.defences.get("militia", 0)
            targets[star] = (0 if is_shielded else 2 * points, 2.5 * defense_value + 1)
    targets |= {
        colony.hex_index: (3 + situation.estimate_star_points(colony.hex_index), 8)
        for colony in own_empire.colonies
        if colony.besieged
    }
    assigned_stars = {
        fleet.destination for fleet in own_empire.fleets if parts.select_warships(fleet.units) and fleet.route
    }

    def estimate_enemy_fleet_value(star: HexIndex) -> int:
        known_value = own_empire.enemy_fleet_values.get(star, 0)
        if star in situation.hostile_stars:
            return known_value or _ASSUMED_FLEET_VALUE
        # The locals' ships are not public, so they are assumed to be still there.
        return known_value if parts.has_neutrals else 0

    return {
        star: (points, required_price + 1.5 * estimate_enemy_fleet_value(star))
        for star, (points, required_price) in targets.items()
        if points and star not in assigned_stars
    }


def _select_sufficient_force(situation: Situation, units: Units, required_price: float) -> Units:
    """Return a minimal subset of `units` worth `required_price` IP; empty if there is none.

    If troops take colonies, return all the units that can be carried instead.
    """
    parts = situation.parts
    force = dict[str, int]()
    if parts.combat.uses_troops:
        force = dict(units)
        for kind in [kind for kind in force if parts.units[kind].carries < 0]:
            spare_slots = parts.compute_spare_capacity(force) // -parts.units[kind].carries
            force[kind] = max(0, force[kind] + min(0, spare_slots))
        return (
            force
            if parts.compute_price(force) >= required_price
            and assaults.select_assault_units(situation.view, subtract_units(force, {}))
            else {}
        )
    for kind in sorted(units, key=lambda kind: parts.units[kind].price * (1 if required_price < 20 else -1)):
        missing_price = required_price - parts.compute_price(force)
        required_count = int(-(-missing_price // parts.units[kind].price))
        force[kind] = max(0, min(units[kind], required_count))
    return force if parts.compute_price(force) >= required_price else {}


def _select_available_units(situation: Situation, fleet: Fleet) -> Units:
    """Return the combat units of `fleet`, less one ship if a conquest or a star must be held."""
    parts = situation.parts
    own_empire = situation.own_empire
    hex_index = fleet.hex_index
    units = {
        kind: count
        for kind, count in fleet.units.items()
        if kind not in (parts.economy.settler_kind, "scout", "tanker")
    }
    guards_conquest = any(
        colony.hex_index == hex_index and colony.founder != own_empire.seat for colony in own_empire.colonies
    )
    holds_star = (
        situation.remaining_turns <= situation.level.spread_turn_count
        and hex_index in own_empire.surveys
        and situation.estimate_star_points(hex_index)
    )
    if units and (guards_conquest or holds_star) and not parts.combat.uses_troops:
        return subtract_units(units, {min(units, key=lambda kind: parts.units[kind].price): 1})
    return units


def _generate_warship_orders(
    situation: Situation, fleet: Fleet, targets: dict[HexIndex, tuple[float, float]]
) -> Iterator[Order]:
    """Yield orders that send parts of `fleet` to the best `targets`, removing each one assigned."""
    own_empire = situation.own_empire
    if any(
        site // ORBIT_COUNT == fleet.hex_index and _is_win_expected(situation, site, fleet.units)
        for site in assaults.list_attackable_sites(situation.view)
    ):
        return
    while (
        fleet in own_empire.fleets
        and not fleet.route
        and (units := _select_available_units(situation, fleet))
    ):
        ranked_stars = sorted(
            (
                (targets[star][0] / (turns + 2) / (1 + targets[star][1] / 30), star)
                for star, turns in situation.find_reachable_stars(fleet, units)
                if turns and star in targets
            ),
            reverse=True,
        )
        forces = (
            (star, force)
            for _, star in ranked_stars
            if (force := _select_sufficient_force(situation, units, targets[star][1]))
            and _can_capture_star(situation, star, force)
        )
        one_way = (
            situation.remaining_turns <= situation.level.spread_turn_count
            and not situation.parts.range_rule.has_exploration_risk
        )
        for star, force in islice(forces, _MAX_CANDIDATE_STARS):
            if situation.can_reach(fleet, force, star, one_way):
                del targets[star]
                yield Send(fleet.id, force, star)
                break
        else:
            yield from _generate_rally_orders(situation, fleet, units)
            return


def _generate_rally_orders(situation: Situation, fleet: Fleet, units: Units) -> Iterator[Order]:
    """Yield an order that sends `units` to a large colony near the center of the map."""
    view = situation.view
    own_empire = situation.own_empire
    grid = situation.view.starmap.grid
    if own_empire.colonies and situation.remaining_turns > 3:
        center_hex = grid.columns * (grid.rows // 2) + grid.columns // 2
        rally_hex = min(
            own_empire.colonies,
            key=lambda colony: (
                colony.founder != own_empire.seat,
                view.space.get_distance(colony.hex_index, center_hex) - colony.population / 8,
            ),
        ).hex_index
        force = (
            _select_sufficient_force(situation, units, 0)
            if situation.parts.combat.uses_troops and situation.parts.compute_spare_capacity(units) < 0
            else units
        )
        if force and rally_hex != fleet.hex_index and situation.can_reach(fleet, force, rally_hex):
            yield Send(fleet.id, force, rally_hex)


def _generate_halt_orders(situation: Situation) -> Iterator[Order]:
    """Yield orders that halt fleets that would be lost and, in the endgame, explorers to hold stars."""
    view = situation.view
    is_endgame = (
        situation.remaining_turns <= situation.level.spread_turn_count
        and not situation.parts.economy.keeps_conquests
    )
    for fleet in list(situation.own_empire.fleets):
        would_be_lost = (
            fleet.route
            and situation.parts.range_rule.get_route_warning(
                view.space, situation.own_empire, fleet, situation.speed
            )
            and situation.parts.range_rule.has_exploration_risk
        )
        if ((fleet.explores and is_endgame) or would_be_lost) and movement.can_take_orders(view, fleet):
            yield Send(fleet.id, dict(fleet.units), fleet.hex_index)


def generate_move_orders(situation: Situation) -> Iterator[Order]:
    """Yield this turn's movement orders for warships and scouts."""
    yield from _generate_halt_orders(situation)
    targets = _evaluate_targets(situation)
    own_empire = situation.own_empire
    for fleet in sorted(
        situation.sample_idle_fleets(), key=lambda fleet: -situation.parts.compute_price(fleet.units)
    ):
        yield from _generate_warship_orders(situation, fleet, targets)
        if fleet in own_empire.fleets and not fleet.route and not fleet.explores and "scout" in fleet.units:
            yield from _generate_scout_orders(situation, fleet, targets)


def _generate_scout_orders(
    situation: Situation, fleet: Fleet, targets: dict[HexIndex, tuple[float, float]]
) -> Iterator[Order]:
    single_scout = {"scout": 1}
    if (
        situation.remaining_turns > situation.level.spread_turn_count
        or situation.parts.economy.keeps_conquests
    ):
        yield Explore(fleet.id, {"scout": fleet.units["scout"]})
        return
    ranked_stars = [
        (targets[star][0] / (turns + 2), star)
        for star, turns in situation.find_reachable_stars(fleet, single_scout)
        if star in targets and targets[star][1] <= 1
    ]
    for _, star in sorted(ranked_stars, reverse=True)[: fleet.units["scout"]]:
        del targets[star]
        yield Send(fleet.id, single_scout, star)
