"""Advances a battle by making the computer's decisions until a human must act."""

from collections.abc import Iterator

from game.battle import rounds
from game.battle.context import BattleContext
from game.battle.state import BattleStep, Ship
from game.engine.seats import HUMAN
lazy from game.battle.ai import BattleAI

# An auto-resolve pauses at the end of the round in which it exceeds this many decisions.
_MAX_DECISIONS_PER_RUN = 600


class BattleRunner:
    """Runs the computer's sides of the battle in `context`."""

    def __init__(self, context: BattleContext) -> None:
        self.context, self.battle = context, context.battle
        self._ai_cache: dict[tuple[int, int], BattleAI] = {}
        self._initial_prompt = self._get_prompt()

    def _get_prompt(self) -> tuple[int, BattleStep, int, str]:
        battle = self.battle
        return (
            battle.round,
            battle.step,
            battle.acting,
            battle.get_side(battle.acting).captain if battle.round else "",
        )

    def get_ai(self, seat: int) -> BattleAI:
        """Return the cached AI of `seat` for this round. A human's side uses one for suggestions."""
        key = seat, self.battle.round
        if key not in self._ai_cache:
            self._ai_cache[key] = BattleAI(self.battle, seat, self.context.ai_seed)
        return self._ai_cache[key]

    def _make_decision(self) -> None:
        ai = self.get_ai(self.battle.acting)
        if self.battle.step is BattleStep.FIRE:
            ai.assign_targets()
            rounds.end_activation(self.context)
            return
        unit = ai.choose_next_unit()
        is_withdrawing = isinstance(unit, Ship) and ai.should_withdraw(unit)
        if isinstance(unit, Ship):
            unit.jumping = is_withdrawing and unit.can_jump
        rounds.move_unit(self.context, unit, *ai.choose_move(unit, is_withdrawing))

    def iterate_decisions(self) -> Iterator[None]:
        """Advance the battle, yielding after each decision so that callers can work between frames."""
        battle = self.battle
        while battle.step is not BattleStep.OVER:
            if battle.step is not BattleStep.DAMAGE:
                if battle.get_side(battle.acting).captain == HUMAN:
                    return
                self._make_decision()
            elif battle.is_auto_resolving or (not battle.fire and self._has_active_human()):
                rounds.begin_round(self.context)
            else:
                return
            yield

    def _has_active_human(self) -> bool:
        active_seats = self.battle.get_active_seats()
        return any(side.captain == HUMAN and side.seat in active_seats for side in self.battle.sides)

    def run_until_prompt(self) -> None:
        """Advance until a human must act, the battle ends, or a long auto-resolve pauses."""
        battle = self.battle
        for decision_index, _ in enumerate(self.iterate_decisions()):
            if decision_index > _MAX_DECISIONS_PER_RUN and battle.step is BattleStep.DAMAGE:
                return
        if battle.step is BattleStep.FIRE and self._get_prompt() != self._initial_prompt:
            self.get_ai(battle.acting).assign_targets()  # Suggestions, which the player may change.


def start_battle(context: BattleContext) -> None:
    """Begin round 1 of the deployed battle in `context`, and advance until a human must act."""
    runner = BattleRunner(context)
    rounds.begin_round(context)
    runner.run_until_prompt()
