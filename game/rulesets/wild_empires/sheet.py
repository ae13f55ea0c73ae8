"""The Wild Empires battle sheet: terrain, retreats, and which side keeps the sector."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from game.battle.result import Combatant, Fate, ShipResult, find_field_holder
from game.battle.sheet import BattleSheet
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.empire import Empire, Ship, count_hull_boxes
from game.ships.designs import Consumable


class SectorBattleSheet(BattleSheet, frozen=True):
    """A battle sheet with the sector's terrain and retreat constraints."""

    terrain: str = ""
    # The seat that keeps the sector if no side wins: its owner, or else the first to arrive.
    default_holder: int | None = None
    seats_without_retreat: tuple[int, ...] = ()
    last_stand: bool = False

    def find_holder(self, results: Mapping[int, ShipResult]) -> int | None:
        """Return the seat that keeps the sector after `results`, or None if no seat does."""
        winner = find_field_holder(self.ships, results)
        if winner is not None:
            return winner
        stayed_seats = {ship.seat for ship in self.ships if results[ship.id].fate is Fate.STAYED}
        remaining_seats = stayed_seats or {
            ship.seat for ship in self.ships if results[ship.id].fate is Fate.DISENGAGED
        }
        if self.default_holder in remaining_seats:
            return self.default_holder
        return remaining_seats.pop() if len(remaining_seats) == 1 else None

    def is_consumable_tracked(self, consumable: Consumable) -> bool:
        return consumable.kind == "fighters"

    def list_side_notes(self, names: Sequence[str], seat: int) -> list[str]:
        conditions_by_note = {
            f"The terrain is {self.terrain}.": self.terrain and seat == self.seats[0],
            "This is a fight to the death.": self.last_stand and seat == self.seats[0],
            f"{names[seat]} has nowhere to retreat to.": seat in self.seats_without_retreat,
            f"{names[seat]} keeps the sector if nobody wins.": seat == self.default_holder,
        }
        return [text for text, condition in conditions_by_note.items() if condition]

    def list_consequences(self, names: Sequence[str], results: Mapping[int, ShipResult]) -> list[str]:
        holder = self.find_holder(results)
        retreating_seats = {
            ship.seat for ship in self.ships if must_retreat(ship.seat, results[ship.id], holder)
        }
        return [
            f"{names[seat]} has ships that must retreat"
            + (", and nowhere to go." if seat in self.seats_without_retreat else ".")
            for seat in sorted(retreating_seats)
        ]


def must_retreat(seat: int, result: ShipResult, holder: int | None) -> bool:
    """Return whether a ship of `seat` must leave the sector. A captured ship counts as its captor's."""
    owner = seat if result.captor is None else result.captor
    return result.survives and (owner != holder or result.fate is Fate.LEFT_BY_FTL)


def list_fighting_ships(empire: Empire, hex_index: HexIndex) -> list[Ship]:
    """Return the ships of `empire` at `hex_index` that are neither retreating nor trapped."""
    return [ship for ship in empire.list_ships_at(hex_index) if not (ship.retreating or ship.trapped)]


def build_combatant(empire: Empire, ship: Ship, can_jump: bool) -> Combatant:
    """Return `ship` as a combatant, with armor as hull and all consumables but fighters replenished."""
    design = empire.get_design(ship)
    consumable_counts = tuple(
        ship.fighters if consumable.kind == "fighters" else consumable.count
        for consumable in design.consumables
    )
    battle_design = replace(design, hull=count_hull_boxes(design), armour=0) if design.armour else design
    return Combatant(
        ship.id,
        ship.name,
        empire.seat,
        battle_design,
        empire.get_remaining_hull(ship),
        consumable_counts,
        design.ftl and can_jump,
    )
