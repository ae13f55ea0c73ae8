"""The members of `Ruleset` and `SelfPlaying` that are the same in every campaign."""

from collections.abc import Iterable, Iterator
from typing import Any

from game import limits
from game.battle.resolution import assign_captains
from game.battle.state import Battle
from game.campaign.state import CampaignState
from game.campaign.views import BaseView
from game.engine.ruleset import Metric
from game.engine.seats import BASELINE_KINDS, DIFFICULTY_LEVELS, HUMAN, sync_seat_assignments


class CampaignDefaults:
    """A mixin for a ruleset whose state is a `CampaignState`, with a `referee` option."""

    seat_kinds: tuple[str, ...] = (HUMAN, *DIFFICULTY_LEVELS, *BASELINE_KINDS)
    min_seats = 2
    max_seats = limits.MAX_EMPIRES
    has_secrets = True
    turn_name = "turn"

    def get_seat_names(self, state: CampaignState) -> list[str]:
        return state.names

    def has_referee(self, state: CampaignState) -> bool:
        return bool(state.options.referee)

    def get_simulation_options(self, options: Any) -> Any:
        return options


def copy_players(state: CampaignState, current_state: CampaignState, boards: Iterable[Battle]) -> list[int]:
    """Copy who plays each seat from `current_state` to `state` and its `boards`. Return the changed seats."""
    changed_seats = sync_seat_assignments(state, current_state)
    if changed_seats:
        for battle in boards:
            assign_captains(battle, state.computers, changed_seats)
    return changed_seats


def select_turn_metrics(view: BaseView, records: Iterable[tuple[int, str, str]]) -> Iterator[Metric]:
    """Return the metrics of the last completed turn, from `records` of (turn, chart title, bar label)."""
    completed_turn = view.turn if view.outcome else view.turn - 1
    return (Metric(title, 0, label) for turn, title, label in records if turn == completed_turn)
