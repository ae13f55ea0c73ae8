"""JSON from the Full Thrust ship builder: a ship, a fleet, or a list of fleets."""

import re
from collections import defaultdict
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from game import limits
from game.errors import UserError, require
from game.ships.designs import Consumable, Design, SizeClass, validate_design
from game.ships.lists import defaults
from game.ships.lists.report import ReadReport
from game.ships.roster import RosterEntry
from game.text import format_list

FIGHTERS_PER_GROUP = 6
_GUNBOATS_PER_SQUADRON = 6
_GUNBOAT_PRICE = 9
_DEFAULT_MAGAZINE_CAPACITY = 2
# These shoot only at fighters and missiles.
_POINT_DEFENSE_WEAPONS = frozenset({"pds", "ads", "scattergun", "grapeshot"})
_DECOY_SIZE_CLASSES: dict[str | None, SizeClass] = {
    "cruiser": SizeClass.CRUISER,
    "capital": SizeClass.CAPITAL,
}
_REQUIRED_FIELDS = "points", "mass", "hull"
_EXPORT_ADVICE = "Export it from the Full Thrust ship builder, or list the ships in a spreadsheet."


class _Part(Struct):
    name: str = ""
    type: str | None = None
    capacity: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    advanced: bool = False


class _GunboatSquadron(Struct):
    boats: list[Raw] | None = None


class _Hull(Struct):
    points: int


class _Ship(Struct, rename={"role": "class", "gunboat_squadrons": "gunboatSquadrons"}):
    points: int
    mass: int
    hull: _Hull
    name: str | None = None
    role: str | None = None
    # Each layer is a number of boxes, or its plain and regenerating boxes.
    armour: list[int | list[int]] | None = None
    systems: list[_Part] | None = None
    weapons: list[_Part] | None = None
    ordnance: list[_Part] | None = None
    fighters: list[_Part] | None = None
    gunboat_squadrons: list[_GunboatSquadron] | None = None


class _Fleet(Struct):
    ships: list[Raw] | None = None


def is_json(text: str) -> bool:
    """Return whether `text` starts like JSON.

    Leading comments and code fences are skipped, so that such a file gets an error about JSON, not columns.
    """
    return bool(re.match(r'\s*(?:(?://|```).*\n\s*)*+(\{\s*("|\}|$)|\[\s*([{\]]|$))', text))


def read_builder_json(text: str, report: ReadReport) -> list[RosterEntry]:
    """Return an entry for each ship in `text`, with quantity 1 if it is in a fleet and 0 otherwise."""
    entries: list[RosterEntry] = []
    rounded_names: list[str] = []
    try:
        document = Raw(text.encode())
        items = msgspec.json.decode(document, type=list[Raw]) if text.lstrip()[0] == "[" else [document]
        for item in items:
            ships = msgspec.json.decode(item, type=_Fleet).ships
            require(
                len(entries) + len(ships or [item]) <= limits.MAX_SHIPS,
                f"It lists over {limits.MAX_SHIPS:,} ships, which is the limit.",
            )
            for ship_json in [item] if ships is None else ships:
                design = _parse_design(ship_json, len(entries) + 1, rounded_names)
                entries.append(RosterEntry(design, 0 if ships is None else 1))
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(
            f"It is broken, or is not from the ship builder ({error}). {_EXPORT_ADVICE}"
        ) from error
    report.add_warning_for_names(rounded_names, "For {}, a fractional capacity was rounded down.")
    return entries


def _parse_design(ship_json: Raw, ship_number: int, rounded_names: list[str]) -> Design:
    """Return the design in `ship_json`. Append its name to `rounded_names` if a capacity is fractional."""
    try:
        ship = msgspec.json.decode(ship_json, type=_Ship, strict=False)
        capacities = _sum_capacities(ship)
        design = validate_design(
            _build_design(ship, {kind: int(total) for kind, total in capacities.items()})
        )
    except (msgspec.ValidationError, UserError) as error:
        decoded = msgspec.json.decode(ship_json)
        fields = decoded if isinstance(decoded, dict) else {}
        name = str(fields.get("name") or "")
        suffix = f", {name[: limits.MAX_NAME_LENGTH]}" if name and name.isprintable() else ""
        raise UserError(f"Ship {ship_number:,}{suffix}: {_describe_error(error, fields)}") from error
    if not all(total.is_integer() for total in capacities.values()):
        rounded_names.append(design.name)
    return design


def _describe_error(error: Exception, fields: dict[str, object]) -> str:
    if isinstance(error, UserError):
        return f"{error} Correct it in the ship builder."
    if missing_fields := [field for field in _REQUIRED_FIELDS if fields.get(field) is None]:
        field_names = format_list(missing_fields, conjunction="or")
        return f"It has no {field_names}, so the file may be from another program. {_EXPORT_ADVICE}"
    field_path = str(error).rpartition("`$.")[2].rstrip("`")
    return f"The field {field_path} is not as the ship builder writes it. {_EXPORT_ADVICE}"


def _sum_capacities(ship: _Ship) -> dict[str, float]:
    totals = defaultdict[str, float](float)
    for part in ship.systems or ():
        if part.name == "magazine":
            totals["salvos"] += _DEFAULT_MAGAZINE_CAPACITY if part.capacity is None else part.capacity
        elif part.name == "bay" and part.type in ("cargo", "troop"):
            totals[part.type] += part.capacity or 0
    # Removes the floating-point error from a sum such as ten times 0.1.
    return {kind: round(total, 6) for kind, total in totals.items()}


def _build_design(ship: _Ship, capacities: dict[str, int]) -> Design:
    systems = {part.name.lower(): part for part in ship.systems or ()}
    ordnance_names = [part.name for part in ship.ordnance or ()]
    counts = {
        "fighters": FIGHTERS_PER_GROUP * len(ship.fighters or ()),
        "missiles": ordnance_names.count("missile"),
        "salvos": ordnance_names.count("salvo") + capacities.get("salvos", 0),
    }
    gunboat_count = sum(
        _GUNBOATS_PER_SQUADRON if squadron.boats is None else len(squadron.boats)
        for squadron in ship.gunboat_squadrons or ()
    )
    gunboats = [Consumable("gunboats", gunboat_count, _GUNBOAT_PRICE)] if gunboat_count else []
    has_guns = any(part.name.lower() not in _POINT_DEFENSE_WEAPONS for part in ship.weapons or ())
    decoy = systems.get("decoy")
    weasel = defaults.select_weasel_class(ship.mass, _DECOY_SIZE_CLASSES.get(decoy.type)) if decoy else None
    sensors = systems.get("sensors")
    role = ship.role or ""
    return Design(
        (ship.name or "").strip() or role,
        ship.mass,
        ship.points,
        ship.hull.points,
        role,
        cargo=capacities.get("cargo", 0),
        ftl="ftl" in systems,
        armed=bool(has_guns or ship.ordnance or ship.fighters or ship.gunboat_squadrons),
        consumables=(*defaults.build_consumables(counts), *gunboats),
        weasel=weasel,
        sensors="none" if not sensors else "superior" if sensors.advanced else "standard",
        ecm="ecm" in systems,
        weapon=defaults.infer_weapon(ship.mass, counts["fighters"]),
        armour=sum(layer if isinstance(layer, int) else sum(layer) for layer in ship.armour or ()),
        troops=capacities.get("troop", 0),
    )
