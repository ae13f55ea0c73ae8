"""Building a design and its quantity from a table row."""

from collections.abc import Mapping
from typing import get_args

from game.errors import require
from game.ships.designs import (
    DEFAULT_CONSUMABLE_PRICES,
    HULL_BOX_PRICE,
    Design,
    Sensors,
    SizeClass,
    Style,
    Weapon,
    validate_design,
)
from game.ships.lists import cells, defaults
from game.ships.lists.builder import FIGHTERS_PER_GROUP
from game.ships.lists.conventions import Conventions
from game.ships.lists.rows import TableRow
from game.ships.roster import RosterEntry
from game.text import format_list

_SIZES: dict[str, SizeClass | None] = {size.label.casefold(): size for size in SizeClass}
_SIZES["escort"] = SizeClass.LIGHT_ESCORT
_SENSORS: dict[str, Sensors] = {value: value for value in get_args(Sensors)}
_SENSORS |= {"basic": "none", "enhanced": "standard", "advanced": "superior"}
_WEAPONS: dict[str, Weapon] = {value: value for value in get_args(Weapon)}
_STYLES: dict[str, Style] = {value: value for value in get_args(Style)}


class EntryParser:
    """Parses one `row` according to the `conventions` of its table."""

    def __init__(self, row: TableRow, conventions: Conventions) -> None:
        self._row = row
        self._conventions = conventions
        self._quantity = row.parse_integer("quantity")

    def _parse_per_ship(self, column: str) -> int:
        """Return the value of `column` for one ship, dividing by the quantity if the column holds totals."""
        if column not in self._row.texts:
            return 0
        value = self._row.parse_integer(column)
        if column not in self._conventions.total_columns or not self._quantity:
            return value
        if value % self._quantity:
            raise self._row.build_error(
                column,
                f"is a total, but not a whole number for each of {self._quantity:,}. "
                f"Add a column for one ship's {column}.",
            )
        return value // self._quantity

    def _parse_mark(self, column: str) -> bool | None:
        text = self._row.texts[column]
        if cells.normalize_mark(text) in cells.AMBIGUOUS_MARKS:
            return self._conventions.x_values.get(column)
        return cells.parse_boolean(text)

    def _parse_boolean(self, column: str, default: bool = False) -> bool:
        if column not in self._row.texts:
            return default and column not in self._conventions.blank_false_columns
        if (value := self._parse_mark(column)) is None:
            raise self._row.build_error(column, "is neither yes nor no. Write one of those.")
        return value

    def _parse_choice[Value](
        self, column: str, choices: Mapping[str, Value], false_value: Value, true_value: Value
    ) -> Value:
        if column not in self._row.texts:
            return false_value
        if (text := self._row.texts[column].casefold()) in choices:
            return choices[text]
        if (value := self._parse_mark(column)) is None:
            raise self._row.build_error(column, f"is not known. Write {format_list(choices, 9, 'or')}.")
        return true_value if value else false_value

    def _parse_hull(self, mass: int, cost: int) -> int:
        if not self._row.has_value("hull"):
            return defaults.estimate_hull(mass, cost)
        hull = self._row.parse_hull_notation(mass)
        return self._parse_per_ship("hull") if hull is None else hull

    def parse_entry(self, needs_mass: bool) -> RosterEntry:
        """Return the row's validated design and quantity. The mass is required if `needs_mass` is true."""
        row = self._row
        for column in ("cost", "mass") if needs_mass else ("cost",):
            require(row.has_value(column), f"It has no {column}. Fill it in, or delete the row.")
        mass, cost, cargo = map(self._parse_per_ship, ("mass", "cost", "cargo"))
        counts = {kind: self._parse_per_ship(kind) for kind in DEFAULT_CONSUMABLE_PRICES}
        counts["fighters"] = counts["fighters"] or self._parse_per_ship("fighter groups") * FIGHTERS_PER_GROUP
        weapon = defaults.infer_weapon(mass, counts["fighters"])
        weasel = self._parse_choice("weasel", _SIZES, None, defaults.select_weasel_class(mass))
        design = Design(
            row.parse_name(),
            mass,
            cost,
            self._parse_hull(mass, cost),
            cells.unescape_text(row.texts.get("role", "")),
            cargo,
            ftl=self._parse_boolean("ftl", True),
            armed=self._parse_boolean(
                "armed", defaults.is_armed_by_default(mass, cargo) or any(counts.values())
            ),
            base=self._parse_boolean("base"),
            consumables=(*defaults.build_consumables(counts), *row.parse_priced_consumables()),
            weasel=None if weasel is None else defaults.select_weasel_class(mass, weasel),
            sensors=self._parse_choice("sensors", _SENSORS, "none", "standard"),
            ecm=self._parse_boolean("ecm"),
            hull_price=row.parse_integer("hull_price", HULL_BOX_PRICE),
            weapon=self._parse_choice("weapon", _WEAPONS, weapon, weapon),
            style=self._parse_choice("style", _STYLES, "sweep", "sweep"),
            armour=self._parse_per_ship("armour"),
            troops=self._parse_per_ship("troops"),
            hospitals=self._parse_per_ship("hospitals"),
        )
        return RosterEntry(validate_design(design, needs_mass), self._quantity)
