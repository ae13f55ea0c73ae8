"""Game setup: generating the star systems, the locals and the empires."""

from collections.abc import Sequence
from random import Random

from game.engine.dice import derive_seed
from game.engine.seats import Seat, assign_seats
from game.maps.hexes import HexIndex
from game.maps.star_field import list_entry_hexes
from game.maps.starmap import Starmap
from game.rulesets.conquest import governor, research
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.empire import LOCALS_SEAT, ORBIT_COUNT, Colony, Empire, Planet, System
from game.rulesets.conquest.options import Options
from game.rulesets.conquest.parts import get_rule_parts
from game.rulesets.conquest.parts.research import RandomSource, roll_d6
from game.rulesets.conquest.rule_data import RULE_DATA, Chit
from game.rulesets.conquest.space import get_space
from game.rulesets.conquest.state import State
from game.rulesets.conquest.view import SeatView

# In the order of `list_entry_hexes`.
CORNER_NAMES = "Top left", "Bottom right", "Top right", "Bottom left"


def _choose_weighted[Item](
    random_float: RandomSource, items: Sequence[Item], weights: Sequence[int] = ()
) -> Item:
    deck = [
        item for item, weight in zip(items, weights or [1] * len(items), strict=True) for _ in range(weight)
    ]
    return deck[int(random_float() * len(deck))]


def generate_system(color: str, random_float: RandomSource) -> System:
    """Return a random system of 1 to 3 planets for a star of `color`."""
    star_kind = RULE_DATA.stars[color]
    planets = []
    planet_count = 1 + sum(random_float() < (star_kind.planets - 1) / 2 for _ in range(2))
    for _ in range(planet_count):
        kind = _choose_weighted(random_float, list(RULE_DATA.planets), star_kind.kinds)
        capacity = _choose_weighted(random_float, RULE_DATA.planets[kind].capacities)
        is_rich = random_float() < star_kind.rich
        planets.append(Planet(kind, capacity, is_rich))
    has_terran_planet = any(planet.kind == "Terran" for planet in planets)
    return System(tuple(planets), has_terran_planet or roll_d6(random_float) <= RULE_DATA.gas_giants_in_six)


def _create_locals(campaign: Campaign, hex_index: HexIndex, chit: Chit) -> None:
    state, units = campaign.state, campaign.parts.units
    if chit.colonies or chit.artifact:
        state.chits[hex_index] = chit
    if chit.colonies:
        ground_units = {kind: count for kind, count in chit.forces.items() if units[kind].ground}
        planet = state.systems[hex_index].planets[0]
        state.locals.colonies.append(
            Colony(hex_index * ORBIT_COUNT, planet, LOCALS_SEAT, chit.colonies, defences=ground_units)
        )
    if ships := campaign.parts.select_space_units(chit.forces):
        state.locals.create_fleet(hex_index, ships)


def create_campaign(starmap: Starmap, seats: Sequence[Seat], options: Options, seed: int) -> Campaign:
    """Return a new campaign, with each empire's starting units at its entry hex."""
    options.validate_options()
    parts = get_rule_parts(options)
    random_float = Random(derive_seed(seed, "stars")).random
    systems = {}
    for hex_index, color in sorted(get_space(starmap).star_colors.items()):
        system = generate_system(color, random_float)
        systems[hex_index] = System(parts.economy.build_settleable_planets(system.planets), system.gas_giant)
    entry_hexes = list_entry_hexes(starmap.grid, len(seats))
    state = State(seed, options, [seat.name for seat in seats], systems, [], Empire(LOCALS_SEAT, 0, 0))
    campaign = Campaign(starmap, state)
    assign_seats(state, seats)
    if parts.has_neutrals:
        chit_weights = [chit.copy_count for chit in RULE_DATA.chits]
        for hex_index in systems.keys() - set(entry_hexes):
            chit_random_float = campaign.create_random_source("chit", hex_index)
            chit = _choose_weighted(chit_random_float, RULE_DATA.chits, chit_weights)
            _create_locals(campaign, hex_index, chit)
    for entry_hex in entry_hexes:
        create_empire(campaign, entry_hex, RULE_DATA.starting_points)
    campaign.update_public_positions()
    return campaign


def create_empire(campaign: Campaign, entry_hex: HexIndex, budget: int) -> Empire:
    """Append and return the next seat's empire, with its starting units and `budget` IP at `entry_hex`."""
    state, starting_units = campaign.state, campaign.parts.starting_units
    seat = len(state.empires)
    empire = Empire(seat, derive_seed(state.seed, "empire", seat), entry_hex)
    empire.create_fleet(entry_hex, {kind: count for kind, count in starting_units.items() if kind != "scout"})
    for _ in range(starting_units["scout"]):
        empire.create_fleet(entry_hex, {"scout": 1}).explores = True
    # A placeholder colony holds the starting points, so that they are spent with ordinary orders.
    site = entry_hex * ORBIT_COUNT + ORBIT_COUNT - 1
    empire.colonies.append(Colony(site, Planet("entry"), seat, 0, output=budget))
    state.empires.append(empire)
    return empire


def fill_default_orders(view: SeatView) -> None:
    """Give a human player the governors' production orders, and a new empire its default lead track."""
    own_empire = view.own_empire
    if own_empire.seat not in view.computers:
        governor.propose_spending(view).apply_command(view)
    if own_empire.has_starting_points and view.parts.research.tracks:
        research.SetLead(research.list_priorities(view)[0]).apply_command(view)
