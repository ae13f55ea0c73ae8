"""Validating and announcing the referee's correction of a battle's result."""

from collections.abc import Mapping

from msgspec.structs import replace

from game.battle.result import Combatant, ShipResult, validate_results
from game.battle.sheet import BattleSheet, format_field_holder_by_seat
from game.campaign.context import BaseCampaign
from game.engine.events import Event
from game.errors import require

NO_SUCH_BATTLE_MESSAGE = "Only this turn's and the last's battles can be corrected. Rewind to an earlier one."

type Results = Mapping[int, ShipResult]


def _normalize_result(result: ShipResult) -> ShipResult:
    return replace(result, spent=result.spent if any(result.spent) else ())


def list_changed_ships(sheet: BattleSheet, old_results: Results, results: Results) -> list[Combatant]:
    """Return the ships of `sheet` whose entry in `results` differs from that in `old_results`."""
    return [
        ship
        for ship in sheet.ships
        if _normalize_result(old_results[ship.id]) != _normalize_result(results[ship.id])
    ]


def validate_correction(sheet: BattleSheet, old_results: Results, results: Results) -> None:
    """Raise UserError unless `results` is valid for `sheet` and differs from `old_results`."""
    validate_results(sheet.ships, results)
    require(
        list_changed_ships(sheet, old_results, results),
        "This is the result as it stands, so there is nothing to correct.",
    )


def build_correction_events(
    campaign: BaseCampaign, sheet: BattleSheet, old_results: Results, results: Results
) -> list[Event]:
    """Return the public headline of a correction, then each changed fate for those who fought."""
    state, hex_index = campaign.state, sheet.hex_index
    hex_name = campaign.starmap.get_hex_name(hex_index)
    holder_text = format_field_holder_by_seat(state.names, sheet.find_holder(results))
    headline = f"The referee corrects the battle of {hex_name}. {holder_text}."
    events = [Event(state.turn, None, headline, "warn", hex_index)]
    for ship in list_changed_ships(sheet, old_results, results):
        text = (
            f"Corrected: {ship.name} {sheet.format_fate(state.names, ship, results[ship.id])}, at {hex_name}."
        )
        # The tone matches that of the original report, so that a short briefing includes it.
        events.append(Event(state.turn, sheet.seats, text, "bad", hex_index))
    return events
