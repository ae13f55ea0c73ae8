"""Founding colonies, sighting them, and changes in who controls them."""

from collections import Counter

from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.conquest import research
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import ORBIT_COUNT, Colony, Empire, Sighting, Site
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView
from game.text import format_count


def get_population(own_empire: Empire, site: Site) -> int:
    """Return the population of the colony of `own_empire` at `site`; 0 if it has none."""
    return colony.population if (colony := own_empire.find_colony(site)) else 0


def get_settlement_error(view: SeatView, site: Site) -> str:
    """Return the reason why the known planet at `site` cannot be settled, or an empty string."""
    own_empire = view.own_empire
    colony = view.own_empire.find_colony(site)
    if site in own_empire.sightings or (colony and colony.founder != own_empire.seat):
        return f"{view.get_site_name(site)} has another people's colony."
    return view.parts.economy.get_settlement_error(own_empire, view.get_planets_at(site // ORBIT_COUNT)[site])


class Land(Order, frozen=True):
    """Land up to `settler_count` settlers at `site`.

    Before movement, the effect is the same as if the ships had stayed and landed afterward.
    """

    allowed_steps = Step.MOVE, Step.LANDINGS
    wrong_step_message = "Colonists land in your own turn."

    site: Site
    settler_count: int

    def validate_command(self, view: SeatView) -> None:
        hex_index = self.site // ORBIT_COUNT
        economy = view.parts.economy
        require(self.site in view.get_planets_at(hex_index), "You know of no such planet.")
        available_count = view.own_empire.count_units_at(hex_index)[economy.settler_kind]
        planet = view.get_planets_at(hex_index)[self.site]
        require(
            0 < self.settler_count <= available_count,
            f"You have {format_count(available_count, economy.settler_kind)} "
            f"at {view.get_hex_name(hex_index)}.",
        )
        require(hex_index not in view.find_hostile_stars(), "Enemy ships must be driven off first.")
        error_message = get_settlement_error(view, self.site)
        require(not error_message, error_message)
        gained_population, _ = economy.compute_settlement(
            planet, get_population(view.own_empire, self.site), self.settler_count
        )
        require(
            gained_population,
            f"{view.get_site_name(self.site)} has no room for more, "
            "or needs more than that for its next colony.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        hex_index = self.site // ORBIT_COUNT
        economy = view.parts.economy
        if not (colony := own_empire.find_colony(self.site)):
            yards = view.parts.construction.create_initial_yards()
            planet = view.get_planets_at(hex_index)[self.site]
            colony = Colony(self.site, planet, own_empire.seat, 0, yards=yards, new=True)
            own_empire.colonies.append(colony)
        gained_population, used_settlers = economy.compute_settlement(
            colony.planet, colony.population, self.settler_count
        )
        verb = "Added to" if colony.population else "Founded"
        colony.population += gained_population
        own_empire.remove_units(
            sorted(own_empire.list_fleets_at(hex_index), key=lambda fleet: bool(fleet.route)),
            economy.settler_kind,
            used_settlers,
        )
        view.parts.range_rule.refuel_fleets(view.space, own_empire)
        population_text = economy.format_population(colony.population)
        text = f"{verb} {view.get_site_name(self.site)}: it has {population_text}."
        return [view.create_private_event(text, hex_index, "good", news=True)]

    def resolve_effects(self, campaign: Campaign, view: SeatView) -> None:
        claim_chit(campaign, view.own_empire, self.site // ORBIT_COUNT)


def find_best_landing(view: SeatView, hex_index: HexIndex, settler_count: int) -> Land | None:
    """Return the order that lands settlers on the most valuable planet at `hex_index`, or None."""
    economy = view.parts.economy
    own_empire = view.own_empire
    candidates = []
    for site, planet in view.get_planets_at(hex_index).items():
        population = get_population(own_empire, site)
        landing_count = settler_count
        if not economy.keeps_conquests:
            landing_count = min(settler_count, economy.get_settler_capacity(planet, population))
        gained_population, used_settlers = economy.compute_settlement(planet, population, landing_count)
        if gained_population and not get_settlement_error(view, site):
            candidates.append((economy.estimate_settler_value(planet, population), site, used_settlers))
    if not candidates or hex_index in view.find_hostile_stars():
        return None
    _, site, used_settlers = max(candidates)
    return Land(site, used_settlers)


def settle_arrivals(campaign: Campaign, view: SeatView) -> None:
    """Land the settlers of each fleet that has arrived with `Fleet.settles` set."""
    own_empire, settler_kind = view.own_empire, view.parts.economy.settler_kind
    for hex_index in sorted(
        {fleet.hex_index for fleet in own_empire.fleets if fleet.settles and not fleet.route}
    ):
        remaining_count = sum(
            fleet.units.get(settler_kind, 0)
            for fleet in own_empire.list_fleets_at(hex_index)
            if fleet.settles and not fleet.route
        )
        while remaining_count and (landing := find_best_landing(view, hex_index, remaining_count)):
            campaign.events += landing.apply_command(view)
            landing.resolve_effects(campaign, view)
            remaining_count -= landing.settler_count
        own_empire.needs_prompt |= remaining_count > 0
        for fleet in own_empire.list_fleets_at(hex_index):
            fleet.settles &= bool(fleet.route)


class SetPost(Order, frozen=True):
    """Set whether a colony has a command post. Without one it gives no range and is not public."""

    site: Site
    has_post: bool

    def validate_command(self, view: SeatView) -> None:
        require(view.own_empire.find_colony(self.site), "You have no such colony.")

    def apply_command(self, view: SeatView) -> list[Event]:
        colony = view.own_empire.find_colony(self.site)
        assert colony
        colony.post = self.has_post
        return [
            view.create_private_event(
                f"{view.get_site_name(self.site)} has {'a' if self.has_post else 'no'} command post.",
                colony.hex_index,
            )
        ]


def claim_chit(campaign: Campaign, empire: Empire, hex_index: HexIndex) -> None:
    """Remove any chit at `hex_index`, and give `empire` the research rolls of its artifact."""
    if (chit := campaign.state.chits.pop(hex_index, None)) and chit.artifact:
        campaign.log_event(
            empire.seat,
            f"An artifact is found at {campaign.starmap.get_hex_name(hex_index)}.",
            hex_index,
            "good",
        )
        for roll_index in range(RULE_DATA.artifact_rolls):
            research.roll_on_track(
                campaign, campaign.build_seat_view(empire.seat), "artifact", hex_index, roll_index
            )


def _transfer_colony(campaign: Campaign, colony: Colony, old_holder: Empire, new_holder: Empire) -> None:
    old_holder.colonies.remove(colony)
    new_holder.colonies.append(colony)
    new_holder.sightings.pop(colony.site, None)
    colony.defences = {}
    colony.shield_hits = 0
    colony.besieged = False
    old_holder.sightings[colony.site] = Sighting(
        new_holder.seat, colony.population, {}, 0, campaign.state.turn
    )
    for yard in colony.yards:
        yard.hulls = []


def conquer_colony(campaign: Campaign, site: Site, conqueror: Empire) -> None:
    """Transfer the colony at `site` to `conqueror`, and notify both sides."""
    holder_and_colony = campaign.find_holder_and_colony(site)
    view = campaign.build_seat_view(conqueror.seat)
    assert holder_and_colony
    holder, colony = holder_and_colony
    _transfer_colony(campaign, colony, holder, conqueror)
    colony.sacked = colony.founder != conqueror.seat
    if campaign.parts.economy.keeps_conquests:
        colony.founder = conqueror.seat
    site_name = view.get_site_name(site)
    campaign.log_event(
        conqueror.seat,
        f"You take {site_name} from {view.get_seat_name(holder.seat)}.",
        colony.hex_index,
        "good",
    )
    campaign.log_event(
        holder.seat, f"{view.names[conqueror.seat]} takes {site_name}.", colony.hex_index, "bad"
    )
    campaign.record_metric("Battles", "Colonies taken")
    claim_chit(campaign, conqueror, colony.hex_index)


def update_sightings(campaign: Campaign) -> None:
    """Record a sighting of each foreign colony at a surveyed star with an empire's ships or colony.

    A sighting at such a star is deleted if the referee has removed its colony.
    """
    state, units = campaign.state, campaign.parts.units
    observers_by_hex: dict[HexIndex, list[Empire]] = {}
    for empire in state.empires:
        fleet_hexes = {fleet.hex_index for fleet in empire.fleets}
        for hex_index in fleet_hexes | {colony.hex_index for colony in empire.colonies}:
            observers_by_hex.setdefault(hex_index, []).append(empire)
    settled_sites = {colony.site for empire in campaign.empires_and_locals for colony in empire.colonies}
    for empire in state.empires:
        for site in empire.sightings.keys() - settled_sites:
            if any(observer is empire for observer in observers_by_hex.get(site // ORBIT_COUNT, ())):
                del empire.sightings[site]
    for empire in campaign.empires_and_locals:
        for colony in empire.colonies:
            for observer in observers_by_hex.get(colony.hex_index, ()):
                if observer is empire or colony.is_entry or colony.hex_index not in observer.surveys:
                    continue
                fleet_units = empire.count_units_at(colony.hex_index)
                troops = Counter({kind: count for kind, count in fleet_units.items() if units[kind].ground})
                garrison = dict(troops + Counter(colony.defences))
                tech_level = 0
                if campaign.parts.combat.uses_troops:
                    tech_level = campaign.get_tech_level(empire.seat, colony.hex_index, is_ground=True)
                observer.sightings[colony.site] = Sighting(
                    empire.seat, colony.population, garrison, colony.shield_hits, state.turn, tech_level
                )


def update_colony_control(campaign: Campaign) -> None:
    """After combat, return unguarded conquests to their founders, and update sieges and sightings."""
    state, units = campaign.state, campaign.parts.units
    warship_seats: dict[HexIndex, set[int]] = {}
    for empire in state.empires:
        for fleet in empire.fleets:
            if any(units[kind].is_warship for kind in fleet.units):
                warship_seats.setdefault(fleet.hex_index, set()).add(empire.seat)
    for empire in state.empires:
        for colony in list(empire.colonies):
            if colony.founder != empire.seat and empire.seat not in warship_seats.get(colony.hex_index, ()):
                _transfer_colony(campaign, colony, empire, campaign.get_empire(colony.founder))
                colony.sacked = False
                site_name = campaign.build_seat_view(empire.seat).get_site_name(colony.site)
                campaign.log_event(
                    empire.seat, f"With no warship there, you lose {site_name}.", colony.hex_index, "warn"
                )
                campaign.log_event(colony.founder, f"{site_name} is yours again.", colony.hex_index, "good")
    for empire in state.empires:
        for colony in empire.colonies:
            was_besieged = colony.besieged
            colony.besieged = colony.hex_index in warship_seats and warship_seats[colony.hex_index] != {
                empire.seat
            }
            if colony.besieged and not was_besieged:
                campaign.log_event(
                    empire.seat,
                    f"{campaign.build_seat_view(empire.seat).get_site_name(colony.site)} is besieged.",
                    colony.hex_index,
                    "bad",
                )
    update_sightings(campaign)
