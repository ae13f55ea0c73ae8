"""Reporting to each viewer only the visible changes that a correction caused."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from game.campaign.context import BaseCampaign
from game.engine.events import Event


def _subtract_events(events: Iterable[Event], other_events: Iterable[Event]) -> Iterator[Event]:
    remaining_counts = Counter((event.audience, event.text) for event in other_events)
    for event in events:
        remaining_counts[event.audience, event.text] -= 1
        if remaining_counts[event.audience, event.text] < 0:
            yield event


def report_changes(
    original: BaseCampaign,
    corrected: BaseCampaign,
    explained_events: list[Event],
    describe_empire_changes: Callable[[Any, Any], Iterable[str]],
) -> Iterator[Event]:
    """Yield the differences between the two logs, other than `explained_events`, then those of each empire.

    Each event keeps its audience, so nobody learns more than the right result would have told them.
    """
    turn = corrected.state.turn
    for event in _subtract_events(original.events, corrected.events + explained_events):
        yield Event(turn, event.audience, f"No longer true: {event.text}", "warn", event.hex_index)
    for event in _subtract_events(corrected.events, original.events + explained_events):
        yield replace(event, turn=turn, text=f"Corrected: {event.text}", tone="warn", news=True)
    for old_empire, empire in zip(original.state.empires, corrected.state.empires, strict=True):
        if empire.treasury != old_empire.treasury:
            text = f"Corrected: Your treasury holds {empire.treasury:,}, not {old_empire.treasury:,}."
            yield Event(turn, (empire.seat,), text, "warn")
        for text in describe_empire_changes(old_empire, empire):
            yield Event(turn, (empire.seat,), f"Corrected: {text}", "warn")
