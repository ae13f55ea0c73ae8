"""Battle sheets: what the participants know of a campaign battle, on screen and in printouts."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from game.battle import formatting
from game.battle.result import Combatant, ShipResult, find_field_holder
from game.battle.state import Battle
from game.engine.events import Event
from game.engine.reports import CheckboxRow, Notes, Page, Printout, Table, TableCell
from game.errors import UserError
from game.maps.hexes import HexIndex
from game.ships.designs import Consumable
from game.text import format_count, format_list


def format_field_holder_by_seat(names: Sequence[str], seat: int | None) -> str:
    """Return the clause that says that `seat`, or nobody if None, holds the field."""
    return formatting.format_field_holder(None if seat is None else names[seat])


class BattleSheet(Struct, frozen=True):
    """The participants of one battle. A ruleset subclasses it to add its own effects of a result."""

    hex_index: HexIndex
    seats: tuple[int, ...]
    ships: list[Combatant]
    # True if a side was caught withdrawing.
    is_pursuit: bool = False

    def compute_hull_regained(self, result: ShipResult) -> int:
        """Return the hull boxes that a ship with `result` recovers after the battle."""
        return 0

    def is_consumable_tracked(self, consumable: Consumable) -> bool:
        """Return whether the amount spent of `consumable` stays spent after the battle."""
        return True

    def list_side_notes(self, names: Sequence[str], seat: int) -> list[str]:
        """Return the notes to show to `seat` before it fights."""
        return []

    def list_printed_notes(self, names: Sequence[str], seat: int) -> list[str]:
        """Return the notes for `seat` on the printed sheet."""
        return self.list_side_notes(names, seat)

    def list_consequences(self, names: Sequence[str], results: Mapping[int, ShipResult]) -> list[str]:
        """Return sentences that describe the ruleset's further effects of `results`."""
        return []

    def find_holder(self, results: Mapping[int, ShipResult]) -> int | None:
        """Return the seat that holds the field after `results`, or None."""
        return find_field_holder(self.ships, results)

    def compute_final_hull(self, ship: Combatant, result: ShipResult) -> int:
        """Return the hull of `ship` after `result` and any recovery, or 0 if it does not survive."""
        return ship.hull - result.hull_lost + self.compute_hull_regained(result) if result.survives else 0

    def format_fate(self, names: Sequence[str], ship: Combatant, result: ShipResult) -> str:
        """Return the phrase that follows the name of `ship` in the log: its fate and hull loss."""
        if result.hulk:
            text = (
                "salvaged as a hulk"
                if result.captor is None
                else f"taken as a hulk by {names[result.captor]}"
            )
        elif result.captor is not None:
            text = f"struck to {names[result.captor]}"
            if result.atrocity:
                text += ", then was destroyed"
        else:
            text = result.fate.value
        if result.survives and result.hull_lost:
            hull_regained = self.compute_hull_regained(result)
            regained_text = f", regained {hull_regained}" if hull_regained else ""
            hull_text = f"{self.compute_final_hull(ship, result)} of {ship.design.hull}"
            text += f" (lost {result.hull_lost} hull{regained_text}, now {hull_text})"
        return text

    def list_lost_ships(self, seat: int, results: Mapping[int, ShipResult]) -> list[Combatant]:
        """Return the ships of `seat` that were captured or did not survive."""
        return [
            ship
            for ship in self.ships
            if ship.seat == seat and (results[ship.id].captor is not None or not results[ship.id].survives)
        ]

    def build_result_events(
        self, turn: int, names: Sequence[str], location_name: str, results: Mapping[int, ShipResult]
    ) -> Iterator[Event]:
        """Yield each side's fates for all participants, and its losses and captures for that side."""
        for seat in self.seats:
            own_ships = (ship for ship in self.ships if ship.seat == seat)
            fates_text = "; ".join(
                f"{ship.name} {self.format_fate(names, ship, results[ship.id])}" for ship in own_ships
            )
            # Not news, because the participants have just seen the result.
            yield Event(
                turn,
                self.seats,
                f"{names[seat]} at {location_name}: {fates_text}.",
                hex_index=self.hex_index,
                news=False,
            )
            if losses_text := format_list(ship.name for ship in self.list_lost_ships(seat, results)):
                yield Event(
                    turn, (seat,), f"At {location_name} you lost {losses_text}.", "bad", self.hex_index
                )
            captured_names = (
                ship.name
                for ship in self.ships
                if results[ship.id].captor == seat and results[ship.id].survives
            )
            if captures_text := format_list(captured_names):
                yield Event(
                    turn, (seat,), f"At {location_name} you captured {captures_text}.", "good", self.hex_index
                )


class BattleView(ABC):
    """The base class of the view of any campaign that has battles."""

    turn: int
    names: list[str]
    computers: dict[int, str]
    # Only the battles in which the viewer takes part.
    battles: Sequence[BattleSheet]
    boards: dict[HexIndex, Battle]

    @abstractmethod
    def get_hex_name(self, hex_index: HexIndex) -> str:
        """Return the display name of `hex_index`."""

    @property
    @abstractmethod
    def unresolved_battles(self) -> dict[HexIndex, tuple[int, ...]]:
        """The seats in each unresolved battle, by hex. This is public information."""

    def get_sheet(self, hex_index: HexIndex) -> BattleSheet:
        """Return the sheet of the viewer's battle at `hex_index`. Raise UserError if there is none."""
        for sheet in self.battles:
            if sheet.hex_index == hex_index:
                return sheet
        raise UserError("You have no battle waiting for a result there.")


def _build_ship_row(ship: Combatant) -> tuple[TableCell, ...]:
    design = ship.design
    consumable_labels = [
        f"{remaining_count} {consumable.kind}"
        for consumable, remaining_count in zip(design.consumables, ship.consumables, strict=True)
    ]
    mass_text = f", mass {design.mass:,}" if design.mass else ""
    design_text = f"{design.name}{mass_text}, {design.cost:,} points"
    equipment_text = ", ".join([*consumable_labels, *design.trait_labels[len(consumable_labels) :]]) or "–"
    hull_boxes = CheckboxRow(design.hull, design.hull - ship.hull)
    return f"{ship.name}\n{design_text}", hull_boxes, equipment_text, "", "", ""


def _build_sheet_page(view: BattleView, sheet: BattleSheet) -> Page:
    parts: list[Table | Notes] = []
    for seat in sheet.seats:
        ships = [ship for ship in sheet.ships if ship.seat == seat]
        points = sum(ship.design.cost for ship in ships)
        title = f"{view.names[seat]}: {format_count(len(ships), 'ship')}, {points:,} points"
        columns = "Ship", "Hull", "Carries", "Hull lost", "Spent", "Fate"
        parts.append(
            Table(
                title,
                columns,
                [*map(_build_ship_row, ships)],
                " ".join(sheet.list_printed_notes(view.names, seat)),
            )
        )
    fates_text = "Stayed, disengaged, left by FTL, struck (to whom; spared or not), scuttled or destroyed."
    parts.append(
        Notes(
            "Fates",
            [fates_text, "Count only the hull lost in this battle. Crossed boxes were lost before it."],
        )
    )
    return Page(
        f"Battle of {view.get_hex_name(sheet.hex_index)}",
        f"Turn {view.turn}. For those who fight it only",
        parts,
    )


def build_battle_printouts(view: BattleView) -> dict[str, Printout]:
    """Return the 'battles' printout of `view`, or an empty dict if the viewer has no battles."""
    printout = Printout("Battle sheets", lambda: [_build_sheet_page(view, sheet) for sheet in view.battles])
    return {"battles": printout} if view.battles else {}
