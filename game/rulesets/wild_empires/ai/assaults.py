"""A computer player's bombardment and invasion decisions."""

from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import assault, bombardment
from game.rulesets.wild_empires.ai.situation import Situation
from game.rulesets.wild_empires.assault import Assault, Bombard, Invade
from game.rulesets.wild_empires.empire import count_troops
from game.rulesets.wild_empires.state import PHASES_PER_TURN


def _choose_assault_at(situation: Situation, hex_index: HexIndex) -> Assault | None:
    view, own_empire = situation.view, situation.own_empire
    ships = own_empire.list_ships_at(hex_index)
    defender_count = view.troops[hex_index]
    bombarding_ships = bombardment.select_bombarding_ships(view, hex_index, own_empire, ships)
    troop_count = count_troops(ships)
    if bombarding_ships and assault.can_bombard(view, hex_index):
        return Bombard(hex_index, tuple(ship.id for ship in bombarding_ships))
    damage, _ = bombardment.estimate_damage_and_hull_loss(view, hex_index, own_empire, bombarding_ships)
    casualties = bombardment.compute_casualties(view, hex_index, damage)
    wins_campaign = (
        view.phase == PHASES_PER_TURN and situation.planet_counts[own_empire.seat] + 1 >= view.planets_to_win
    )
    should_land = (
        defender_count <= bombardment.DUG_IN_TROOPS + casualties * situation.level.skipped_bombardments
        or not bombarding_ships
        or wins_campaign
    )
    # Enemy ships here mean a battle in the next phase, so this may be the last chance to land.
    is_contested = bool(view.list_rival_forces(hex_index))
    if (should_land or is_contested) and assault.can_capture(view, hex_index):
        return Invade(hex_index, troop_count)
    return None


def choose_next_assault(situation: Situation) -> Assault | None:
    """Return the next assault, or None. Only one is chosen, because each depends on the last result."""
    view = situation.view
    for hex_index in assault.list_besieged_planets(view):
        if hex_index not in view.invaded and (order := _choose_assault_at(situation, hex_index)):
            return order
    return None
