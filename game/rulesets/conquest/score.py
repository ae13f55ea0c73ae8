"""Control of planets, scores, and the end of the game."""

from collections import Counter

from game.campaign.phases import declare_outcome
from game.engine.events import REFEREE
from game.engine.ruleset import Outcome
from game.maps.hexes import HexIndex
from game.rulesets.conquest import production
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.empire import ORBIT_COUNT, Site, count_units
from game.rulesets.conquest.state import Standing, Step
from game.rulesets.conquest.view import View, build_view
from game.text import format_count


def _find_controller(ship_seats: list[int], colony_seats: set[int]) -> int | None:
    """Return the seat that controls an unsettled planet, or None.

    That is the only seat with ships in the hex or, if there are no ships, the only seat with colonies in the
    system.
    """
    claimants = set(ship_seats) or colony_seats
    return min(claimants) if len(claimants) == 1 else None


def get_colony_holders(view: View) -> dict[Site, tuple[int, int]]:
    """Return the holder's seat and the population of each colony that the viewer knows."""
    holders = {}
    if len(view.empires) == 1:
        holders = {
            site: (sighting.seat, sighting.population) for site, sighting in view.empires[0].sightings.items()
        }
    return holders | {
        colony.site: (empire.seat, colony.population)
        for empire in view.empires
        for colony in empire.colonies
        if not colony.is_entry
    }


def compute_scores(view: View) -> Counter[int]:
    """Return the score of each seat: exact for the referee, and from known data for a player."""
    holders = get_colony_holders(view)
    economy = view.parts.economy
    scores = Counter[int]()
    colony_seats: dict[HexIndex, set[int]] = {}
    for site, (seat, _) in holders.items():
        colony_seats.setdefault(site // ORBIT_COUNT, set()).add(seat)
    for hex_index in view.systems.keys() & (colony_seats.keys() | view.presence.keys()):
        for site, planet in view.get_planets_at(hex_index).items():
            holder, population = holders.get(site) or (
                _find_controller(view.presence.get(hex_index, []), colony_seats.get(hex_index, set())),
                0,
            )
            if holder is not None:
                scores[holder] += economy.get_victory_points(planet, population)
    return scores


def record_standings(campaign: Campaign) -> None:
    """Append each empire's score, output and fleet value to `state.history`."""
    state = campaign.state
    view = build_view(campaign.starmap, campaign.state, REFEREE)
    scores = compute_scores(view)
    state.history.append(
        [
            Standing(
                scores[empire.seat],
                production.compute_empire_output(view, empire),
                view.parts.compute_price(view.parts.select_warships(count_units(empire.fleets))),
            )
            for empire in state.empires
        ]
    )


def end_game(campaign: Campaign, reason: str) -> None:
    """End the game for the active empire with the best recorded score. `reason` starts the outcome text."""
    state = campaign.state
    scores = {empire.seat: state.history[-1][empire.seat].score for empire in campaign.active_empires}
    best_score = max(scores.values())
    winners = tuple(seat for seat, points in scores.items() if points == best_score)
    state.step = Step.OVER
    state.battle = None
    declare_outcome(campaign, Outcome(winners, f"{reason}, with {format_count(best_score, 'point')}"))
