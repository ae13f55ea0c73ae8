"""The draft of a battle result that is being entered."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from game.battle.result import Combatant, Fate, ShipResult
from game.battle.sheet import BattleSheet
from game.desktop.game_screen.panels import PanelHost


class _DraftEntries(Struct):
    """The entered results, by ship id."""

    results: dict[int, ShipResult]
    # The ids of ships whose fate was set individually. `set_side_fate` does not change them.
    singled_out: set[int] = set()


def _prefill_result(ship: Combatant, result: ShipResult) -> ShipResult:
    # A fate derived from `hull_lost` is reset, so that it changes if `hull_lost` is corrected.
    is_destroyed_by_damage = result.fate is Fate.DESTROYED and result.hull_lost == ship.hull
    fate = Fate.STAYED if is_destroyed_by_damage else result.fate
    return replace(result, fate=fate, spent=result.spent or (0,) * len(ship.consumables))


class ResultDraft:
    """The editable results for `sheet`. To correct a battle, pass its previous `results`."""

    def __init__(
        self, host: PanelHost, sheet: BattleSheet, results: Mapping[int, ShipResult] | None = None
    ) -> None:
        self._sheet = sheet
        initial_results = {
            ship.id: _prefill_result(ship, results[ship.id] if results else ShipResult())
            for ship in sheet.ships
        }
        # The draft outlasts the commit, so that the form is still filled in after an undo. A later battle
        # in the same hex has different ships or hull values, and therefore a different key.
        key = "result", sheet.hex_index, sheet.ships, initial_results
        entries = host.get_draft(key, _DraftEntries, _DraftEntries(initial_results))
        self._entered_results = entries.results
        self._overridden_ship_ids = entries.singled_out

    def get_result(self, ship: Combatant) -> ShipResult:
        """Return the effective result of `ship`, which is destroyed if it has lost its whole hull.

        The entered fate is kept, so that it applies again if `hull_lost` is corrected.
        """
        entered_result = self._entered_results[ship.id]
        if entered_result.hull_lost == ship.hull and entered_result.fate is not Fate.SCUTTLED:
            return replace(entered_result, fate=Fate.DESTROYED, captor=None, atrocity=False, hulk=False)
        return entered_result

    @property
    def results(self) -> dict[int, ShipResult]:
        return {ship.id: self.get_result(ship) for ship in self._sheet.ships}

    def set_result_field(self, ship: Combatant, field_name: str, value: object) -> None:
        """Set the `ShipResult` attribute `field_name` of `ship` to `value`."""
        self._entered_results[ship.id] = replace(self._entered_results[ship.id], **{field_name: value})

    def set_spent(self, ship: Combatant, consumable_index: int, quantity: int) -> None:
        """Record that `ship` spent `quantity` of its consumable at `consumable_index`."""
        spent = self._entered_results[ship.id].spent
        self.set_result_field(
            ship, "spent", (*spent[:consumable_index], quantity, *spent[consumable_index + 1 :])
        )

    def list_enemy_seats(self, ship: Combatant) -> list[int]:
        """Return the seats in the battle other than that of `ship`."""
        return [seat for seat in self._sheet.seats if seat != ship.seat]

    def list_side_ships(self, seat: int) -> list[Combatant]:
        """Return the ships of `seat` in the battle."""
        return [ship for ship in self._sheet.ships if ship.seat == seat]

    def _assign_fate(self, ship: Combatant, fate: Fate) -> None:
        """Set the fate of `ship`. Assigning `Fate.STRUCK` again makes the next enemy the captor."""
        enemy_seats = self.list_enemy_seats(ship)
        entered_result = self._entered_results[ship.id]
        if entered_result.captor is None:
            captor = enemy_seats[0]
        else:
            captor = enemy_seats[(enemy_seats.index(entered_result.captor) + 1) % len(enemy_seats)]
        self._entered_results[ship.id] = replace(
            entered_result,
            fate=fate,
            captor=captor if fate is Fate.STRUCK else None,
            atrocity=False,
            hulk=False,
        )

    def set_fate(self, ship: Combatant, fate: Fate) -> None:
        """Set the fate of `ship`, and exempt it from later calls to `set_side_fate`."""
        self._assign_fate(ship, fate)
        self._overridden_ship_ids.add(ship.id)

    def set_side_fate(self, seat: int, fate: Fate) -> None:
        """Set the fate of each ship of `seat` whose fate was not set individually.

        A ship that cannot jump disengages instead of leaving by FTL.
        """
        for ship in self.list_side_ships(seat):
            if ship.id not in self._overridden_ship_ids:
                self._assign_fate(
                    ship, Fate.DISENGAGED if fate is Fate.LEFT_BY_FTL and not ship.can_jump else fate
                )

    def spend_all_consumables(self, seat: int) -> None:
        """Record that every ship of `seat` spent all of its consumables."""
        for ship in self.list_side_ships(seat):
            self.set_result_field(ship, "spent", ship.consumables)
