"""Standings, elimination and the victory check."""

from game.campaign.phases import declare_outcome, rank_by_holdings
from game.engine.events import PUBLIC
from game.engine.ruleset import Outcome
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.empire import Standing
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import build_view


def record_standings(campaign: Campaign) -> None:
    """Append each empire's current planet count, income and fleet value to its history."""
    view = build_view(campaign.starmap, campaign.state, PUBLIC)
    for empire in campaign.state.empires:
        planet_count = len(view.list_planets(empire.seat))
        fleet_value = empire.sum_costs(empire.ships)
        empire.history.append(Standing(planet_count, view.compute_income(empire.seat), fleet_value))


def eliminate_empires(campaign: Campaign) -> None:
    """Eliminate each empire that has neither planets nor ships."""
    state = campaign.state
    for empire in campaign.active_empires:
        if not empire.ships and empire.seat not in state.owners.values():
            state.eliminated_seats.append(empire.seat)
            campaign.log_event(
                None, f"{state.names[empire.seat]} has no planets and no ships, and is out.", tone="bad"
            )


def determine_outcome(campaign: Campaign) -> Outcome | None:
    """Return the outcome if the latest standings or the turn limit end the campaign, or else None."""
    state = campaign.state
    standings = {empire.seat: empire.history[-1] for empire in campaign.active_empires}
    for seat, standing in standings.items():
        if standing.planets * 2 > len(state.classes):
            return Outcome((seat,), f"holding {standing.planets:,} of the {len(state.classes):,} planets")
    if len(standings) == 1:
        return Outcome(tuple(standings), "as the last empire standing")
    if state.turn == state.options.turn_limit:
        return compute_outcome_by_standings(campaign, "at the turn limit")
    return None


def compute_outcome_by_standings(campaign: Campaign, reason: str) -> Outcome:
    """Return the outcome by planet count, then by income. Its message starts with `reason`."""
    scores = {
        empire.seat: (empire.history[-1].planets, empire.history[-1].income)
        for empire in campaign.active_empires
    }
    return rank_by_holdings(scores, "planet", reason)


def end_campaign(campaign: Campaign, outcome: Outcome) -> None:
    """Store and announce `outcome`, and discard unresolved battles."""
    state = campaign.state
    state.step = Step.OVER
    state.fronts = []
    state.boards = {}
    declare_outcome(campaign, outcome)
