"""Applying only the differences between two results, for a battle that no checkpoint precedes."""

from collections.abc import Iterable

from msgspec.structs import replace

from game.battle.result import Combatant, Fate, ShipResult, find_field_holder
from game.errors import require
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.sheet import MAX_STRIKING_MODIFIER, MIN_STRIKING_MODIFIER, build_sheet
from game.rulesets.derek.ship_edits import find_ship, transfer_ships
from game.rulesets.derek.state import BattleRecord, StrikingModifier


def _get_new_owner(ship: Combatant, result: ShipResult) -> int | None:
    if not result.survives:
        return None
    return ship.seat if result.captor is None else result.captor


def patch_result(
    battle: BattleRecord,
    changed_ships: Iterable[Combatant],
    results: dict[int, ShipResult],
    campaign: Campaign,
) -> None:
    """Correct `changed_ships` and the striking record. What followed from `battle` is left as it is."""
    for ship in changed_ships:
        _patch_ship(campaign, battle, ship, results[ship.id])
    _patch_striking(campaign, battle, results)
    battle.results = results
    for contact in campaign.state.contacts:
        if (campaign.state.turn, contact.hex_index) == (battle.turn, battle.hex_index):
            contact.held_by = find_field_holder(battle.combatants, results)


def _patch_ship(
    campaign: Campaign, battle: BattleRecord, combatant: Combatant, new_result: ShipResult
) -> None:
    state = campaign.state
    sheet = build_sheet(battle)
    old_result = battle.results[combatant.id]
    owner_and_location = find_ship(state.empires, combatant.id)
    new_owner = _get_new_owner(combatant, new_result)
    require(
        new_owner not in state.eliminated_seats, "That empire is out of the game. Rewind to bring it back."
    )
    if owner_and_location:
        empire, (ship, hex_index, _) = owner_and_location
    elif old_result.survives or new_owner is None:
        return  # the ship was lost later, or is lost in both results
    else:
        empire = state.empires[combatant.seat]
        hex_index = battle.hex_index
        old_result = ShipResult()
        ship_before = next(ship for ship in battle.ships if ship.id == combatant.id)
        ship = replace(ship_before, spent=dict(ship_before.spent))
    if new_owner is None:
        empire.remove_ships([ship])
        return
    design = empire.get_design(ship)
    old_hull = sheet.compute_final_hull(combatant, old_result)
    extra_damage = old_hull - sheet.compute_final_hull(combatant, new_result)
    ship.damage = max(0, min(design.hull - 1, ship.damage + extra_damage))
    for index, store in enumerate(combatant.design.consumables):
        extra_spent = sum(new_result.spent[index : index + 1]) - sum(old_result.spent[index : index + 1])
        capacity = sum(
            carried_store.count for carried_store in design.consumables if carried_store.kind == store.kind
        )
        if spent_count := max(0, min(capacity, ship.spent.pop(store.kind, 0) + extra_spent)):
            ship.spent[store.kind] = spent_count
    if not owner_and_location or new_owner != _get_new_owner(combatant, old_result):
        destination = hex_index if new_owner == empire.seat else battle.hex_index
        transfer_ships(campaign, [ship], empire, state.empires[new_owner], destination)
    must_withdraw = new_result.fate is Fate.LEFT_BY_FTL
    if hex_index == battle.hex_index and (old_result.fate is Fate.LEFT_BY_FTL) != must_withdraw:
        ship.must_withdraw = must_withdraw


def _index_by_pair(records: Iterable[StrikingModifier]) -> dict[tuple[int, int], int]:
    return {(record.victim, record.captor): record.modifier for record in records}


def _patch_striking(campaign: Campaign, battle: BattleRecord, new_results: dict[int, ShipResult]) -> None:
    current_modifiers = _index_by_pair(campaign.state.striking)
    old_modifiers, new_modifiers = (
        _index_by_pair([*battle.striking, *build_sheet(battle).compute_striking_modifiers(results)])
        for results in (battle.results, new_results)
    )
    for pair in old_modifiers.keys() | new_modifiers.keys():
        modifier = current_modifiers.get(pair, 0) + new_modifiers.get(pair, 0) - old_modifiers.get(pair, 0)
        modifier = max(MIN_STRIKING_MODIFIER, min(MAX_STRIKING_MODIFIER, modifier))
        if modifier != current_modifiers.get(pair, 0):
            victim, captor = (campaign.state.names[seat] for seat in pair)
            campaign.log_event(
                pair, f"{victim} now rolls at {modifier:+} to strike to {captor}.", tone="warn"
            )
        current_modifiers[pair] = modifier
    campaign.state.striking = [
        StrikingModifier(*pair, modifier) for pair, modifier in sorted(current_modifiers.items()) if modifier
    ]
