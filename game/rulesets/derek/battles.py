"""Deploying a campaign battle on the board, and applying its result to the campaign."""

from collections.abc import Iterable, Mapping
from copy import deepcopy

from game.battle.auto_resolve import deploy_campaign_battle
from game.battle.context import BattleContext
from game.battle.resolution import BattleAdapter, EnterResult
from game.battle.result import Combatant, Fate, ShipResult
from game.battle.sheet import BattleSheet
from game.battle.state import Side
from game.campaign.battle_events import build_battle_events
from game.engine.dice import derive_seed
from game.maps.hexes import HexIndex
from game.rulesets.derek import journal, sightings
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.control import capture_ships, deduplicate_ship_names, rename_conflicting_ships
from game.rulesets.derek.empire import EncounteredShip, Ship
from game.rulesets.derek.sheet import DerekBattleSheet, format_striking_modifier
from game.rulesets.derek.state import BattleRecord, Contact, StrikingModifier
from game.rulesets.derek.view import build_contact_sheet


class DerekBattleAdapter(BattleAdapter):
    """Connects the contacts of a `Campaign` to the shared battle resolution commands."""

    def __init__(self, campaign: Campaign) -> None:
        state = campaign.state
        super().__init__(state.turn, state.boards, state.computers, campaign.events)
        self._campaign, self._state = campaign, state

    def _get_contact(self, hex_index: HexIndex) -> Contact:
        return next(contact for contact in self._state.contacts if contact.hex_index == hex_index)

    def build_sheet(self, hex_index: HexIndex) -> DerekBattleSheet:
        return build_contact_sheet(self._state, self._get_contact(hex_index))

    def derive_battle_seed(self, hex_index: HexIndex) -> int:
        return derive_seed(self._state.seed, "battle", self._state.turn, hex_index)

    def deploy_battle(self, sheet: BattleSheet, seed: int) -> BattleContext:
        state = self._state
        striking = self.build_sheet(sheet.hex_index).striking
        sides = [
            Side(seat, state.names[seat], striking=get_striking_modifiers(striking, seat))
            for seat in sheet.seats
        ]
        return deploy_campaign_battle(sides, sheet.ships, state.options, seed, sheet.is_pursuit)

    def apply_results(self, hex_index: HexIndex, results: Mapping[int, ShipResult]) -> None:
        campaign = self._campaign
        state = self._state
        contact = self._get_contact(hex_index)
        sheet = self.build_sheet(hex_index)
        # However it was fought, a battle is journaled as its result, in the order of the sheet.
        results = {ship.id: results[ship.id] for ship in sheet.ships}
        journal.record_command(state, EnterResult(hex_index, results))
        contact.fought = True
        contact.held_by = sheet.find_holder(results)
        campaign.events += build_battle_events(campaign, sheet, results)
        ships_by_id = {
            ship.id: ship for seat in sheet.seats for ship in state.empires[seat].list_active_ships(hex_index)
        }
        ships_before = [deepcopy(ships_by_id[ship.id]) for ship in sheet.ships]
        state.recent_battles.append(
            BattleRecord(
                state.turn,
                hex_index,
                sheet.seats,
                sheet.ships,
                ships_before,
                list(sheet.striking),
                dict(results),
            )
        )
        prizes_by_captor: dict[int, list[Ship]] = {}
        for combatant in sheet.ships:
            ship = ships_by_id[combatant.id]
            result = results[combatant.id]
            _apply_ship_result(ship, sheet, combatant, result)
            if not result.survives:
                state.empires[combatant.seat].remove_ships([ship])
            elif result.captor is not None:
                capture_ships([ship], state.empires[combatant.seat], state.empires[result.captor])
                prizes_by_captor.setdefault(result.captor, []).append(ship)
        for captor, ships in prizes_by_captor.items():
            state.empires[captor].create_fleet(hex_index, ships)
        self._record_encountered_ships(sheet, results, ships_by_id)
        self._record_striking(sheet, results)
        # Ships mothballed elsewhere during this phase stay secret until the turn ends.
        sightings.refresh_presence(campaign, {(hex_index, seat) for seat in sheet.seats})

    def _record_encountered_ships(
        self, sheet: DerekBattleSheet, results: Mapping[int, ShipResult], ships_by_id: dict[int, Ship]
    ) -> None:
        """Record the surviving rival ships for each combatant seat, and make their names unique."""
        campaign = self._campaign
        survivors = [ships_by_id[ship.id] for ship in sheet.ships if results[ship.id].survives]
        deduplicate_ship_names(campaign, sheet.seats, survivors)
        for combatant in sheet.ships:
            ship = ships_by_id[combatant.id]
            result = results[combatant.id]
            owner = combatant.seat if result.captor is None else result.captor
            for seat in sheet.seats:
                encountered_ships = campaign.state.empires[seat].encountered_ships
                encountered_ships.pop(ship.id, None)
                if result.survives and seat != owner:
                    encountered_ships[ship.id] = EncounteredShip(
                        ship.name, owner, combatant.design.name, campaign.state.turn
                    )
        for seat in sheet.seats:
            rename_conflicting_ships(campaign, campaign.state.empires[seat], ships_by_id)

    def _record_striking(self, sheet: DerekBattleSheet, results: Mapping[int, ShipResult]) -> None:
        campaign, state = self._campaign, self._state
        for record in sheet.compute_striking_modifiers(results):
            pair = record.victim, record.captor
            state.striking = [
                old_record for old_record in state.striking if (old_record.victim, old_record.captor) != pair
            ] + [record]
            campaign.log_event(
                sheet.seats, format_striking_modifier(state.names, record) + ".", sheet.hex_index
            )


def get_striking_modifiers(records: Iterable[StrikingModifier], victim: int) -> dict[int, int]:
    """Return the modifiers in `records` on the rolls of the seat `victim`, by captor seat."""
    return {record.captor: record.modifier for record in records if record.victim == victim}


def _apply_ship_result(ship: Ship, sheet: DerekBattleSheet, combatant: Combatant, result: ShipResult) -> None:
    ship.damage = combatant.design.hull - sheet.compute_final_hull(combatant, result)
    ship.must_withdraw |= result.fate is Fate.LEFT_BY_FTL
    for store, spent_count in zip(combatant.design.consumables, result.spent, strict=False):
        if spent_count:
            ship.spent[store.kind] = ship.spent.get(store.kind, 0) + spent_count
