"""The columns of a ship table, and the headers that are recognized for each."""

import re
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, NamedTuple

from game.ships.lists import cells
from game.ships.lists.sheets import Row

GROUP_NOUNS = "group", "grp", "squadron", "sqn", "sqdn", "wing", "flight", "bay", "hangar"
_GROUP_TOKENS = [noun + suffix for noun in GROUP_NOUNS for suffix in ("s", "")]
_FIGHTER_TOKENS = "fighters", "fighter", "ftrs", "ftr"
# Each column's accepted headers in order of precedence, so Name outranks Class. Exports use the first.
_HEADERS = {
    "name": "name, ship name, design name, class name, ship, design, ships, designs, vessel, unit, "
    "ship class, class, ship type, type, nom",
    "role": "role, class, ship class, classification, type, ship type",
    "quantity": "quantity, qty, count, number of ships, owned, number owned, how many, number",
    "mass": "mass, tmf, total mass factor, ship mass, tonnage, tons, masse",
    "cost": "cost, points, pts, npv, crat, point cost, points cost, cost points, cost pts, cost in points, "
    "point value, points value, nominal points value, combat rating, pv, price, value, cout",
    "hull": "hull, hull boxes, hull points, hull pts, hull integrity, damage boxes, damage points, "
    "damage pts, hit points, hp",
    "cargo": "cargo, cargo boxes, cargo space, cargo capacity, cargo hold, hold, holds",
    "ftl": "ftl, ftl drive, has ftl, ftl capable, jump drive, jump, hyperdrive",
    "armed": "armed",
    "fighters": ", ".join(_FIGHTER_TOKENS),
    "fighter groups": "fighter groups, groups of fighters, squadrons, hangars, hangar bays",
    "missiles": "missiles, missile",
    "salvos": "salvos, salvoes, salvo missiles",
    "MT missiles": "mt missiles",
    "priced consumables": "priced consumables",
    "armour": "armour, armor, armour boxes, armor boxes",
    "troops": "troops, troop, troop capacity",
    "hospitals": "hospitals, hospital",
    "weasel": "weasel, decoy",
    "sensors": "sensors",
    "ecm": "ecm",
    "base": "forward base",
    "hull_price": "hull box price",
    "weapon": "battle weapon",
    "style": "battle style",
}
HEADERS = {column: headers.split(", ") for column, headers in _HEADERS.items()}
HEADERS["fighter groups"] += [f"{fighter} {group}" for fighter in _FIGHTER_TOKENS for group in _GROUP_TOKENS]
_KEYS = {column: [header.replace(" ", "") for header in headers] for column, headers in HEADERS.items()}
# A bare Cost may be in money, so the headers that mean points outrank it.
_KEYS["cost"] = [*_KEYS["cost"][1:5], *_KEYS["cost"]]
_ALL_KEYS = frozenset(key for keys in _KEYS.values() for key in keys)
# These may hold the total for a row's quantity, rather than the value for one ship.
SUMMABLE_COLUMNS = (
    *("mass", "cost", "hull", "cargo", "fighters", "fighter groups"),
    *("missiles", "salvos", "MT missiles", "armour", "troops", "hospitals"),
)
_PER_SHIP_AFFIX = re.compile(r"^unit | (?:each|ea|per ship|per unit|ship|unit)$")
_TOTAL_AFFIX = re.compile(r"^(?:total|tot|sub ?total|combined) | (?:sub ?)?total$")
# In brackets, these tokens mean that the column holds a different value, so it is not read.
_EXCLUDING_TOKENS = frozenset({"cpv", "rows", "lost", "left"})
_KNOWN_UNIT_TOKENS = _ALL_KEYS | {
    *("total", "each", "per", "of", "in", "boxes", "spaces", "craft", "t", "tonnes"),
    *("y", "n", "yes", "no", "or", "optional"),
}

type Scope = Literal["per ship", "unspecified", "total"]
_SCOPES: tuple[Scope, ...] = "per ship", "unspecified", "total"


class _Header(NamedTuple):
    key: str
    scope: Scope = "unspecified"
    has_unknown_unit: bool = False


@lru_cache(maxsize=1024)
def _parse_header(text: str) -> _Header:
    unit_tokens = set(re.findall(r"\w+", "".join(re.findall(r"[(\[].*", text.casefold()))))
    if unit_tokens & _EXCLUDING_TOKENS or re.search("[%£$€]", text) or "#" in text.strip()[1:]:
        return _Header("")
    name = cells.normalize_text(text)
    is_per_ship = bool(unit_tokens & {"each", "per"})
    is_total = "total" in unit_tokens
    if name.replace(" ", "") not in _ALL_KEYS:
        name, per_ship_count = _PER_SHIP_AFFIX.subn("", name)
        name, total_count = _TOTAL_AFFIX.subn("", name)
        is_per_ship = is_per_ship or per_ship_count > 0
        is_total = is_total or total_count > 0
    if name in _FIGHTER_TOKENS and (group_tokens := unit_tokens & {*_GROUP_TOKENS, "6", "x6", "6s", "sixes"}):
        name = "fighter groups"
        unit_tokens -= group_tokens
    scope: Scope = "per ship" if is_per_ship else "total" if is_total else "unspecified"
    return _Header(name.replace(" ", ""), scope, not unit_tokens <= _KNOWN_UNIT_TOKENS)


def _parse_cell(cell: object) -> _Header:
    return _parse_header(cell[:200]) if isinstance(cell, str) else _Header("")


def find_columns(row: Row) -> dict[str, int]:
    """Return the index of each column that `row` names, read as a header."""
    free_indexes: dict[tuple[str, Scope], int] = {}
    for index, cell in enumerate(row):
        if cell and (header := _parse_cell(cell)).key in _ALL_KEYS:
            free_indexes.setdefault((header.key, header.scope), index)
    if not free_indexes:
        return {}
    indexes = {}
    for column, keys in _KEYS.items():
        scopes: tuple[Scope, ...] = _SCOPES if column in SUMMABLE_COLUMNS else ("unspecified",)
        candidates = ((key, scope) for scope in scopes for key in keys)
        if match := next(filter(free_indexes.__contains__, candidates), None):
            indexes[column] = free_indexes.pop(match)
    return indexes


def is_header(row: Row) -> bool:
    """Return whether `row` has headers for both the name and the cost columns."""
    return {"name", "cost"} <= find_columns(row).keys()


class Layout:
    """A header row, and the columns that are read under it."""

    def __init__(self, header: Row) -> None:
        self.header = header
        self.indexes = find_columns(header)

    def get_title(self, column: str) -> str:
        """Return the user's header for `column`, shortened for a message."""
        return cells.format_excerpt(cells.format_cell(self.header[self.indexes[column]]))

    def get_scope(self, column: str) -> Scope:
        """Return whether the header of `column` marks its values as per ship, as totals, or as neither."""
        return _parse_cell(self.header[self.indexes[column]]).scope

    def merge_second_row(self, row: Row) -> Layout:
        """Return this layout combined with `row`, which holds units or the subheaders of merged headers."""
        new_indexes = {index for column, index in find_columns(row).items() if column not in self.indexes}
        new_indexes -= set(self.indexes.values())
        header = []
        for index, (upper_cell, lower_cell) in enumerate(zip_longest(self.header, row, fillvalue="")):
            unit = cells.format_cell(lower_cell).strip("()[]")
            header.append(
                lower_cell if index in new_indexes else f"{upper_cell} ({unit})" if unit else upper_cell
            )
        return Layout(header)

    def has_second_table(self) -> bool:
        """Return whether the name header occurs twice, as when two tables are side by side."""
        name_key = _parse_cell(self.header[self.indexes["name"]])
        return sum(_parse_cell(cell) == name_key for cell in self.header) > 1

    def list_unused_indexes(self) -> list[int]:
        """Return the indexes of the header cells whose columns are not read, in ascending order."""
        return sorted(set(range(len(self.header))) - set(self.indexes.values()))

    def list_other_cost_titles(self) -> list[str]:
        """Return the headers of the unused columns that could also hold one ship's cost."""
        unused_cells = (self.header[index] for index in self.list_unused_indexes())
        return [
            cells.format_excerpt(cells.format_cell(cell))
            for cell in unused_cells
            if (header := _parse_cell(cell)).key in _KEYS["cost"] and header.scope != "total"
        ]

    def list_unknown_unit_titles(self) -> list[str]:
        """Return the headers of the used columns that have unrecognized text in brackets."""
        return [
            self.get_title(column)
            for column, index in self.indexes.items()
            if _parse_cell(self.header[index]).has_unknown_unit
        ]
