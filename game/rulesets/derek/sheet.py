"""What Derek's rules add to a battle: field repairs, and the striking-colours record."""

from collections.abc import Mapping, Sequence

from game.battle.result import Fate, ShipResult
from game.battle.sheet import BattleSheet
from game.rulesets.derek.state import BattleRecord, StrikingModifier

MIN_STRIKING_MODIFIER, MAX_STRIKING_MODIFIER = -3, 1


def format_striking_modifier(names: Sequence[str], record: StrikingModifier) -> str:
    """Return `record` as a sentence without a full stop. `names` is indexed by seat."""
    victim = names[record.victim]
    captor = names[record.captor]
    return f"{victim} ships roll at {record.modifier:+} to strike their colours to {captor}"


class DerekBattleSheet(BattleSheet, frozen=True):
    """A battle sheet with the striking modifiers between its seats."""

    striking: Sequence[StrikingModifier] = ()

    def compute_hull_regained(self, result: ShipResult) -> int:
        """Return the hull boxes restored by field repairs: a quarter of the loss; 0 for a prize or hulk."""
        return 0 if result.fate is Fate.STRUCK or result.hulk else result.hull_lost // 4

    def compute_striking_modifiers(self, results: Mapping[int, ShipResult]) -> list[StrikingModifier]:
        """Return the new modifier for each pair of empires between which a ship struck."""
        atrocity_counts: dict[tuple[int, int], int] = {}
        for ship in self.ships:
            if (result := results[ship.id]).captor is not None and not result.hulk:
                pair = ship.seat, result.captor
                atrocity_counts[pair] = atrocity_counts.get(pair, 0) + result.atrocity
        old_modifiers = {(record.victim, record.captor): record.modifier for record in self.striking}
        records = []
        for pair, atrocity_count in atrocity_counts.items():
            change = -atrocity_count if atrocity_count else 1
            modifier = old_modifiers.get(pair, 0) + change
            records.append(
                StrikingModifier(*pair, max(MIN_STRIKING_MODIFIER, min(MAX_STRIKING_MODIFIER, modifier)))
            )
        return records

    def list_side_notes(self, names: Sequence[str], seat: int) -> list[str]:
        return [
            format_striking_modifier(names, record) + "." for record in self.striking if record.victim == seat
        ]

    def list_printed_notes(self, names: Sequence[str], seat: int) -> list[str]:
        listed_seats = {seat, *(record.captor for record in self.striking if record.victim == seat)}
        unmodified_notes = [
            f"No modifier to strike to {names[other_seat]}."
            for other_seat in self.seats
            if other_seat not in listed_seats
        ]
        return [*self.list_side_notes(names, seat), *unmodified_notes]

    def list_consequences(self, names: Sequence[str], results: Mapping[int, ShipResult]) -> list[str]:
        departure_note = (
            "Ships that disengaged are still in the system. So are those that left by FTL, until they move."
        )
        has_departed_ships = any(
            result.fate in (Fate.LEFT_BY_FTL, Fate.DISENGAGED) for result in results.values()
        )
        notes = [departure_note] if has_departed_ships else []
        return notes + [
            f"From now on {format_striking_modifier(names, record)}."
            for record in self.compute_striking_modifiers(results)
        ]


def build_sheet(battle: BattleRecord) -> DerekBattleSheet:
    """Return the sheet from which the recorded `battle` was fought."""
    return DerekBattleSheet(battle.hex_index, battle.seats, battle.combatants, striking=battle.striking)
