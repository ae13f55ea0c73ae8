"""Logging the dice of battles, sieges and exploration. Computers read no log, so theirs are omitted."""

from collections.abc import Iterable

from msgspec.structs import replace

from game.engine.events import Event
from game.maps.hexes import HexIndex
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.empire import LOCALS_SEAT
from game.rulesets.conquest.parts.volleys import VolleyRecorder


def has_human_reader(campaign: Campaign, audience: Iterable[int]) -> bool:
    """Return whether a referee or a human player can read an event for the seats in `audience`."""
    state = campaign.state
    return state.options.referee or any(seat not in state.computers for seat in audience)


def create_recorder(
    campaign: Campaign, audience: Iterable[int], *purpose: int | str
) -> VolleyRecorder | None:
    """Return a recorder for the rolls of `purpose`, or None if no person can read them."""
    if not has_human_reader(campaign, audience):
        return None
    return VolleyRecorder(campaign.create_random_source("faces", *purpose))


def log_volleys(
    campaign: Campaign, recorder: VolleyRecorder, audience: tuple[int, ...], hex_index: HexIndex, heading: str
) -> dict[int, list[Event]]:
    """Log each volley of `recorder` for `audience`, after `heading` and the name of the side that fired.

    Return the same volleys for the battle panel, by firing seat and without the heading.
    """
    view = campaign.build_seat_view(campaign.state.seat)
    panel_events: dict[int, list[Event]] = {}
    for seat, text, rolls in recorder.iter_volleys():
        event = Event(campaign.state.turn, audience, text).attach_rolls(rolls)
        log_text = f"{heading}, fire of {view.get_seat_name(seat)}. {text}"
        campaign.events.append(replace(event, text=log_text, hex_index=hex_index, news=False))
        panel_events.setdefault(seat, []).append(replace(event, seat=seat if seat != LOCALS_SEAT else None))
    return panel_events
