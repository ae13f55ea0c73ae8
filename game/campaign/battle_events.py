"""The log events that report a battle's result."""

from collections.abc import Mapping

from game.battle.result import ShipResult
from game.battle.sheet import BattleSheet, format_field_holder_by_seat
from game.campaign.context import BaseCampaign
from game.engine.events import Event


def build_battle_events(
    campaign: BaseCampaign, sheet: BattleSheet, results: Mapping[int, ShipResult]
) -> list[Event]:
    """Return the public headline of a battle, then the reports for those who fought it."""
    state = campaign.state
    hex_name = campaign.starmap.get_hex_name(sheet.hex_index)
    headline = (
        f"Battle of {hex_name}. {format_field_holder_by_seat(state.names, sheet.find_holder(results))}."
    )
    return [
        Event(state.turn, None, headline, "warn", sheet.hex_index),
        *sheet.build_result_events(state.turn, state.names, hex_name, results),
    ]
