"""Attacks on colonies: which units can attack, and when the player is prompted."""

from functools import partial

from game.engine.events import Event
from game.errors import capture_error_message, require
from game.maps.hexes import HexIndex
from game.rulesets.conquest import colonies, sieges
from game.rulesets.conquest.battles import BattleRunner
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import ORBIT_COUNT, Site, subtract_units
from game.rulesets.conquest.parts.combat import Side
from game.rulesets.conquest.rule_data import Units
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView


def select_assault_units(view: SeatView, units: Units) -> Units:
    """Return those of `units` that can attack a colony: troops or warships, by the combat rules."""
    parts = view.parts
    return (
        {kind: count for kind, count in units.items() if parts.units[kind].ground}
        if parts.combat.uses_troops
        else parts.select_warships(units)
    )


def get_reserve(view: SeatView, site: Site) -> Units:
    """Return the attackers at the star of `site`, less those that fire at its shield in this turn."""
    return subtract_units(
        select_assault_units(view, view.own_empire.count_units_at(site // ORBIT_COUNT)),
        sieges.plan_volley(view, site),
    )


def build_assault_sides(view: SeatView, site: Site, units: Units) -> tuple[Side, Side]:
    """Return the sides of an attack by `units` on `site`, as far as the attacker knows.

    A sighting does not reveal the defender's improved weaponry.
    """
    parts = view.parts
    sighting = view.own_empire.sightings[site]
    tech_level = parts.research.get_tech_level(view.own_empire, is_ground=True)
    defenses = subtract_units(sighting.defences, {"shield": 1} if parts.shield_rule == "siege" else {})
    force = subtract_units(select_assault_units(view, units), view.own_empire.volleys.get(site, {}))
    return (
        parts.combat.create_side(view.own_empire.seat, force, tech_level),
        parts.combat.create_side(sighting.seat, defenses, sighting.tech_level),
    )


class Attack(Order, frozen=True):
    """Attack the colony at `site`. If ordered before movement, the units that remain attack afterward."""

    allowed_steps = Step.MOVE, Step.LANDINGS
    wrong_step_message = "Colonies are attacked in your own turn."

    site: Site

    def validate_command(self, view: SeatView) -> None:
        require(self.site not in view.own_empire.assaults, "That attack has been ordered.")
        self.validate_force(view)

    def validate_force(self, view: SeatView) -> None:
        """Raise `UserError` unless the units at the star can attack the colony now."""
        own_empire = view.own_empire
        hex_index = self.site // ORBIT_COUNT
        parts = view.parts
        require(self.site in own_empire.sightings, "You know of no enemy colony there.")
        required_units_text = "troops" if parts.combat.uses_troops else "warships"
        require(
            select_assault_units(view, own_empire.count_units_at(hex_index)),
            f"It takes {required_units_text} at {view.get_hex_name(hex_index)}.",
        )
        require(
            not (parts.shield_rule == "absolute" and "shield" in own_empire.sightings[self.site].defences),
            "A colony with a shield cannot be attacked.",
        )
        require(self.site not in view.attacked, "A colony is attacked once in a turn.")
        if sieges.has_siege_shield(view, self.site):
            require(sieges.plan_volley(view, self.site), "No ship is allocated to fire at the shield.")
        else:
            require(
                get_reserve(view, self.site), "Ships that fired at the shield cannot attack in that turn."
            )

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.assaults.append(self.site)
        return [
            view.create_private_event(
                f"Ordered an attack on {view.get_site_name(self.site)}.", self.site // ORBIT_COUNT
            )
        ]


def _start_assault(campaign: Campaign, view: SeatView, site: Site) -> None:
    if sieges.has_siege_shield(view, site):
        sieges.fire_volley(campaign, view, site)
        return
    own_empire = view.own_empire
    holder_and_colony = campaign.find_holder_and_colony(site)
    assert holder_and_colony
    holder, colony = holder_and_colony
    campaign.state.attacked.append(site)
    if defenses := own_empire.sightings[site].defences:
        BattleRunner.create_battle(
            campaign,
            colony.hex_index,
            {own_empire.seat: get_reserve(view, site), holder.seat: defenses},
            site,
        ).start_battle()
    else:
        colonies.conquer_colony(campaign, site, own_empire)


def list_attackable_sites(view: SeatView) -> list[Site]:
    """Return the sighted colonies that the player's units can attack now."""
    fleet_hexes = {fleet.hex_index for fleet in view.own_empire.fleets}
    sites = (site for site in view.own_empire.sightings if site // ORBIT_COUNT in fleet_hexes)
    return [site for site in sites if not capture_error_message(partial(Attack(site).validate_force, view))]


def start_next_assault(campaign: Campaign, view: SeatView) -> bool:
    """Start one attack, and return whether there was one to start.

    A siege volley, or the capture of an undefended colony, needs no order. At a star in `own_empire.arrivals`
    the volley is deferred, so that the player can allocate it first.
    """
    own_empire = view.own_empire
    for site in list_attackable_sites(view):
        sighting = own_empire.sightings[site]
        has_idle_fleet = any(
            not fleet.route and not fleet.explores for fleet in own_empire.list_fleets_at(site // ORBIT_COUNT)
        )
        volley_is_due = sieges.has_siege_shield(view, site) and site // ORBIT_COUNT not in own_empire.arrivals
        if site in own_empire.assaults or (has_idle_fleet and (volley_is_due or not sighting.defences)):
            _start_assault(campaign, view, site)
            return True
    own_empire.assaults = []
    return False


def fire_deferred_volleys(campaign: Campaign, view: SeatView) -> None:
    """Fire the volleys that the player left unfired at the landings prompt."""
    view.own_empire.arrivals = []
    while start_next_assault(campaign, view):
        view.own_empire.arrivals = []


def list_undecided_arrivals(view: SeatView) -> list[HexIndex]:
    """Return the stars where ships have just arrived and could land settlers or attack."""
    own_empire, settler_kind = view.own_empire, view.parts.economy.settler_kind
    target_stars = {site // ORBIT_COUNT for site in list_attackable_sites(view)}
    undecided_stars = []
    for hex_index in own_empire.arrivals:
        fleets = own_empire.list_fleets_at(hex_index)
        if all(fleet.route or fleet.explores for fleet in fleets):
            continue
        settler_count = sum(
            fleet.units.get(settler_kind, 0)
            for fleet in fleets
            if fleet.came_from is not None and not fleet.route
        )
        if hex_index in target_stars or (
            settler_count and colonies.find_best_landing(view, hex_index, settler_count)
        ):
            undecided_stars.append(hex_index)
    return undecided_stars
