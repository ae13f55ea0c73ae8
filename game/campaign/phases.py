"""Secret simultaneous phases, and the end of a campaign. A phase resolves once no seat is pending."""

from collections.abc import Iterable, Mapping

from game.campaign.context import BaseCampaign
from game.campaign.state import CampaignState
from game.engine.ruleset import MatchStatus, Outcome
from game.text import format_count


def finish_phase(state: CampaignState, seat: int) -> None:
    """Move `seat` from the pending seats to the finished seats."""
    state.pending_seats.remove(seat)
    state.finished_seats.append(seat)


def reopen_phase(state: CampaignState, seat: int) -> None:
    """Move `seat` from the finished seats back to the pending seats."""
    state.finished_seats.remove(seat)
    state.pending_seats = sorted([*state.pending_seats, seat])


def announce_designs(campaign: BaseCampaign) -> None:
    """Publish the `designs` that each empire added in secret, whose keys are in its `unannounced`."""
    for empire in campaign.active_empires:
        empire_name = campaign.state.names[empire.seat]
        for design in (empire.designs[key] for key in empire.unannounced):
            campaign.log_event(None, f"{empire_name} adds the design {design.name}: {design.stats_text}.")
        empire.unannounced = []


def build_status(
    state: CampaignState, phase_name: str, pending_groups: Iterable[tuple[int, ...]] | None
) -> MatchStatus:
    """Return the public turn state. If `pending_groups` is None, each pending seat acts alone."""
    if pending_groups is None:
        pending_groups = ((seat,) for seat in state.pending_seats)
    return MatchStatus(
        state.turn,
        phase_name,
        len(state.names),
        tuple(pending_groups),
        tuple(state.eliminated_seats),
        state.outcome.winners if state.outcome else (),
        tuple(state.computers),
        state.solo_seat,
    )


def rank_by_holdings(scores: Mapping[int, tuple[int, int]], holding_noun: str, occasion: str) -> Outcome:
    """Return the outcome by each seat's (holding count, income) in `scores`. `occasion` begins its reason."""
    holding_count, income = best_score = max(scores.values())
    winners = tuple(seat for seat, score in scores.items() if score == best_score)
    holdings_text = format_count(holding_count, holding_noun)
    return Outcome(winners, f"{occasion}, with {holdings_text} and income {income:,}")


def declare_outcome(campaign: BaseCampaign, outcome: Outcome) -> None:
    """Record and announce `outcome`, and stop waiting for any seat."""
    state = campaign.state
    state.outcome = outcome
    state.pending_seats = []
    state.finished_seats = []
    campaign.log_event(None, outcome.format_message(state.names), tone="good")
