"""Siege shields: allocating warships to a volley, and firing it."""

from collections import Counter
from collections.abc import Sequence

from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.conquest import colonies, dice_log
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import ORBIT_COUNT, Site, format_units, subtract_units
from game.rulesets.conquest.parts.combat import Shot, TargetedCombat
from game.rulesets.conquest.parts.shot_dice import ShotResult
from game.rulesets.conquest.rule_data import RULE_DATA, Units
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView

# An automatic volley adds ships until the shield falls with at least this probability.
_TARGET_PROBABILITY = 0.95


def has_siege_shield(view: SeatView, site: Site) -> bool:
    """Return whether the colony at `site` was sighted with a shield that must be besieged."""
    sighting = view.own_empire.sightings.get(site)
    return view.parts.shield_rule == "siege" and sighting is not None and "shield" in sighting.defences


def list_shielded_sites(view: SeatView, hex_index: HexIndex) -> list[Site]:
    """Return the sites at `hex_index` that were sighted with a siege shield."""
    return [site for site in view.get_planets_at(hex_index) if has_siege_shield(view, site)]


def get_remaining_hits(view: SeatView, site: Site) -> int:
    """Return the hits still needed to destroy the shield at `site`, as last sighted."""
    return RULE_DATA.siege_hits - view.own_empire.sightings[site].shield_hits


def list_hit_probabilities(view: SeatView, ships: Units) -> list[float]:
    """Return each ship's probability of hitting a shield, which has the defense of a base."""
    combat = view.parts.combat
    tech_level = view.parts.research.get_tech_level(view.own_empire, is_ground=True)
    target = combat.create_side(view.own_empire.seat, {"base": 1})
    probabilities = list[float]()
    for kind, ship_count in ships.items():
        shooter = combat.create_side(view.own_empire.seat, {kind: 1}, tech_level)
        probabilities += [combat.compute_expected_hits(shooter, target, True)] * ship_count
    return probabilities


def _add_shot(distribution: Sequence[float], hit_probability: float) -> list[float]:
    """Return `distribution`, indexed by hit count, after one more shot. Its last index is absorbing."""
    updated = [probability * (1 - hit_probability) for probability in distribution]
    for hit_count, probability in enumerate(distribution):
        updated[min(hit_count + 1, len(updated) - 1)] += probability * hit_probability
    return updated


def _create_distribution(view: SeatView, site: Site) -> list[float]:
    return [1.0, *[0.0] * get_remaining_hits(view, site)]


def get_fall_probability(view: SeatView, site: Site, ships: Units) -> float:
    """Return the probability that one volley from `ships` destroys the shield at `site`."""
    distribution = _create_distribution(view, site)
    for hit_probability in list_hit_probabilities(view, ships):
        distribution = _add_shot(distribution, hit_probability)
    return distribution[-1]


def _select_automatic_volley(view: SeatView, site: Site, available_ships: Units) -> Units:
    """Select the cheapest ships first, which keeps the strongest for the attack on the colony."""
    distribution = _create_distribution(view, site)
    volley = dict[str, int]()
    for kind in sorted(available_ships, key=lambda kind: view.parts.units[kind].price):
        for hit_probability in list_hit_probabilities(view, {kind: available_ships[kind]}):
            if distribution[-1] >= _TARGET_PROBABILITY:
                return volley
            distribution = _add_shot(distribution, hit_probability)
            volley[kind] = volley.get(kind, 0) + 1
    return volley


def get_available_ships(view: SeatView, site: Site) -> Units:
    """Return the warships at the star of `site` that are not committed to another shield there."""
    empire = view.own_empire
    hex_index = site // ORBIT_COUNT
    ships = view.parts.select_warships(empire.count_units_at(hex_index))
    for other_site in view.get_planets_at(hex_index).keys() - {site}:
        ships = subtract_units(
            ships, empire.volleys.get(other_site) or empire.siege_orders.get(other_site, {})
        )
    return ships


def plan_volley(view: SeatView, site: Site) -> Units:
    """Return the ships that fire at the shield at `site` this turn. A ship fires at one shield a turn."""
    empire = view.own_empire
    hex_index = site // ORBIT_COUNT
    ships = view.parts.select_warships(empire.count_units_at(hex_index))
    volleys = dict[Site, Units]()
    # Volleys already fired have priority, then ordered ones, then automatic ones.
    for other_site in sorted(
        view.get_planets_at(hex_index),
        key=lambda planet_site: (planet_site not in empire.volleys, planet_site not in empire.siege_orders),
    ):
        if other_site in empire.volleys:
            volleys[other_site] = empire.volleys[other_site]
        elif not has_siege_shield(view, other_site):
            continue
        elif other_site in empire.siege_orders:
            ordered_ships = empire.siege_orders[other_site]
            volleys[other_site] = subtract_units(ordered_ships, subtract_units(ordered_ships, ships))
        else:
            volleys[other_site] = _select_automatic_volley(view, other_site, ships)
        ships = subtract_units(ships, volleys[other_site])
    return volleys.get(site, {})


class SetSiegeFire(Order, frozen=True):
    """Allocate `ships` to the shield at `site` in every turn of the siege. None is automatic."""

    allowed_steps = Step.MOVE, Step.LANDINGS
    wrong_step_message = "Fire at a shield is allocated in your own turn."

    site: Site
    ships: Units | None

    def validate_command(self, view: SeatView) -> None:
        require(has_siege_shield(view, self.site), "You know of no shield to besiege there.")
        available_ships = get_available_ships(view, self.site)
        for kind, ship_count in (self.ships or {}).items():
            max_count = available_ships.get(kind, 0)
            require(
                0 <= ship_count <= max_count,
                f"From 0 to {max_count:,} {kind}s can fire at this shield, not {ship_count:,}.",
            )

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.siege_orders.pop(self.site, None)
        if self.ships is not None:
            view.own_empire.siege_orders[self.site] = subtract_units(self.ships, {})
        return []


def _roll_volley(campaign: Campaign, view: SeatView, site: Site, ships: Units) -> int:
    """Return the hits of `ships` on the shield at `site`.

    Only the besieger sees the dice, because they would reveal its ships to the colony's holder.
    """
    empire, combat = view.own_empire, view.parts.combat
    purpose = "siege", empire.seat, site
    random_float = campaign.create_random_source(*purpose)
    probabilities = list_hit_probabilities(view, ships)
    hits = [random_float() < probability for probability in probabilities]
    if recorder := dice_log.create_recorder(campaign, (empire.seat,), *purpose):
        assert isinstance(combat, TargetedCombat)
        side = combat.create_side(
            empire.seat, ships, view.parts.research.get_tech_level(empire, is_ground=True)
        )
        for kind, probability, is_hit in zip(Counter(ships).elements(), probabilities, hits, strict=True):
            shot = Shot(((kind, 0),), ("base", 0), probability)
            combat.record_shot(
                recorder, side, shot, ShotResult.HIT if is_hit else ShotResult.MISS, "the shield"
            )
        heading = f"Siege of {view.get_site_name(site)}"
        dice_log.log_volleys(campaign, recorder, (empire.seat,), site // ORBIT_COUNT, heading)
    return sum(hits)


def fire_volley(campaign: Campaign, view: SeatView, site: Site) -> None:
    """Fire at the shield at `site`. If it falls, the ships held back may attack in the same turn."""
    empire = view.own_empire
    site_name = view.get_site_name(site)
    holder_and_colony = campaign.find_holder_and_colony(site)
    assert holder_and_colony
    holder, colony = holder_and_colony
    ships = empire.volleys[site] = plan_volley(view, site)
    colony.shield_hits += _roll_volley(campaign, view, site, ships)
    if colony.shield_hits < RULE_DATA.siege_hits:
        message = (
            f"The shield of {site_name} has taken {colony.shield_hits} of its {RULE_DATA.siege_hits} hits."
        )
        campaign.state.attacked.append(site)
    else:
        message = f"The shield of {site_name} falls."
        colony.defences = subtract_units(colony.defences, {"shield": 1})
        colony.shield_hits = 0
        # Prompt the besieger for the attack, as on arrival.
        empire.needs_prompt = True
        empire.arrivals = sorted({*empire.arrivals, colony.hex_index})
    empire.assaults = [other_site for other_site in empire.assaults if other_site != site]
    campaign.log_event(empire.seat, f"You fire with {format_units(ships)}. {message}", colony.hex_index)
    campaign.log_event(holder.seat, message, colony.hex_index, "warn")
    colonies.update_sightings(campaign)


def clear_turn_state(view: SeatView) -> None:
    """Clear this turn's volleys, and the allocations of sieges that have ended."""
    empire = view.own_empire
    empire.volleys = {}
    empire.siege_orders = {
        site: ships
        for site, ships in empire.siege_orders.items()
        if has_siege_shield(view, site)
        and view.parts.select_warships(empire.count_units_at(site // ORBIT_COUNT))
    }
