"""Collecting the dice of a round of fire into volleys, each of which is one log event."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from game.engine.events import Roll, Tone
from game.rulesets.conquest.parts.research import RandomSource
from game.rulesets.conquest.parts.shot_dice import Attempt, ShotResult
from game.text import capitalize_first, format_count

# Not "good": both sides read a volley, and a hit is a loss for one of them.
HIT_TONE: Tone = "warn"
_TONES: dict[ShotResult, Tone] = {
    ShotResult.HIT: HIT_TONE,
    ShotResult.BACKFIRE: "bad",
    ShotResult.MISS: "plain",
}


class Volley(NamedTuple):
    """The rolls of one side that share a shooter kind, a target kind and a rule."""

    seat: int
    # For example, "corvettes at fighters, needing a 1".
    description: str
    is_reroll: bool = False


class VolleyRecorder:
    """Groups rolls by volley. `face_source` supplies displayed faces, and never decides a result."""

    def __init__(self, face_source: RandomSource) -> None:
        self.face_source = face_source
        self._attempts: dict[Volley, list[tuple[Attempt, int]]] = {}

    def record_attempt(self, volley: Volley, attempt: Attempt, modifier: int = 0) -> None:
        """Add `attempt` to `volley`. `modifier` is the part of its total that the description omits."""
        self._attempts.setdefault(volley, []).append((attempt, modifier))

    def iter_volleys(self) -> Iterator[tuple[int, str, list[Roll]]]:
        """Yield the seat, summary sentence and rolls of each volley, in firing order."""
        for volley, attempts in self._attempts.items():
            result_counts = Counter(attempt.result for attempt, _ in attempts)
            description = f"second shots of {volley.description}" if volley.is_reroll else volley.description
            hits_text = format_count(result_counts[ShotResult.HIT], "hit")
            text = f"{capitalize_first(description)}: {hits_text} in {format_count(len(attempts), 'roll')}"
            if backfire_count := result_counts[ShotResult.BACKFIRE]:
                text += f", and {format_count(backfire_count, 'hit')} taken"
            rolls = [
                Roll(attempt.faces, _TONES[attempt.result], modifier, attempt.opposing_faces)
                for attempt, modifier in attempts
            ]
            yield volley.seat, f"{text}.", rolls
