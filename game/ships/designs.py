"""Ship designs and size classes."""

from bisect import bisect_right
from enum import IntEnum
from typing import Literal

import msgspec
from msgspec import Struct

from game import limits
from game.errors import require
from game.text import format_count, normalize_name, normalize_whitespace

Sensors = Literal["none", "standard", "superior"]
Weapon = Literal["torpedoes", "fusion", "ion", "interceptors", "bombers"]
Style = Literal["wedge", "broadside", "sweep"]

DEFAULT_CONSUMABLE_PRICES = {"fighters": 3, "missiles": 6, "salvos": 6, "MT missiles": 6}
HULL_BOX_PRICE = 2
MAX_DESIGN_VALUE = 99_999
# Up to this mass a ship is an escort in a tactical battle, too small for ion cannon or wings.
MAX_ESCORT_MASS = 24


class SizeClass(IntEnum):
    """A ship's size category, determined by its mass. Member names are shown to players."""

    FIGHTER = 0
    LIGHT_ESCORT = 1
    CRUISER = 2
    CAPITAL = 3
    VERY_LARGE = 4

    @property
    def label(self) -> str:
        """The display name, such as "Light escort"."""
        return self.name.replace("_", " ").capitalize()

    def format_ship_count(self, ship_count: int) -> str:
        """Return `ship_count` with the class as its noun, such as "2 cruisers"."""
        return format_count(
            ship_count, "very large ship" if self is SizeClass.VERY_LARGE else self.label.lower()
        )


def classify_mass(mass: int) -> SizeClass:
    """Return the size class of a ship of `mass`."""
    return SizeClass(bisect_right((5, 50, 100, 300), mass))


class Consumable(Struct, frozen=True):
    """A design's full load of one kind of consumable, such as fighters or missiles."""

    kind: str
    count: int
    unit_cost: int


class Design(Struct, frozen=True, omit_defaults=True):
    """A ship design. `cost` is in points, `hull` and `cargo` in boxes; `mass` is 0 if unspecified.

    `weasel` is the size class that the ship imitates when scanned, if any.
    """

    name: str
    mass: int
    cost: int
    hull: int
    role: str = ""
    cargo: int = 0
    ftl: bool = True
    armed: bool = True
    base: bool = False
    consumables: tuple[Consumable, ...] = ()
    weasel: SizeClass | None = None
    sensors: Sensors = "none"
    ecm: bool = False
    hull_price: int = HULL_BOX_PRICE
    weapon: Weapon = "fusion"
    style: Style = "sweep"
    # Armor boxes, and the spaces for troops and hospitals. Derek's rules ignore all three.
    armour: int = 0
    troops: int = 0
    hospitals: int = 0

    @property
    def size_class(self) -> SizeClass:
        return classify_mass(self.mass)

    @property
    def known_parts_cost(self) -> int:
        """The cost of the hull and consumables: the only parts whose prices the program knows."""
        return self.hull * self.hull_price + sum(
            consumable.count * consumable.unit_cost for consumable in self.consumables
        )

    @property
    def trait_labels(self) -> list[str]:
        """A short label for each consumable and each notable feature."""
        labels = [f"{consumable.count} {consumable.kind}" for consumable in self.consumables]
        for has_trait, label in (
            (self.cargo, format_count(self.cargo, "cargo box", "cargo boxes")),
            (not self.armed, "unarmed"),
            (not self.ftl, "no FTL"),
            (self.base, "base"),
            (self.weasel is not None, f"scans as {SizeClass(self.weasel or 0).label.lower()}"),
            (self.sensors != "none", f"{self.sensors} sensors"),
            (self.ecm, "ECM"),
            (self.armour, f"armour {self.armour:,}"),
            (self.troops, f"troops {self.troops:,}"),
            (self.hospitals, format_count(self.hospitals, "hospital")),
        ):
            if has_trait:
                labels.append(label)
        return labels

    @property
    def stats_text(self) -> str:
        """The mass (if specified), cost, hull and traits, separated by commas."""
        mass_labels = [f"mass {self.mass:,}"] if self.mass else []
        return ", ".join([*mass_labels, f"cost {self.cost:,}", f"hull {self.hull:,}", *self.trait_labels])


def validate_design(design: Design, needs_mass: bool = True) -> Design:
    """Return `design` with normalized names, or raise a `UserError` that names the invalid field."""
    name = normalize_name(design.name, "design")
    consumables = tuple(
        msgspec.structs.replace(consumable, kind=normalize_name(consumable.kind, "consumable"))
        for consumable in design.consumables
    )
    for field_label, value, min_value in (
        ("Mass", design.mass, 1 if needs_mass else 0),
        ("Cost", design.cost, 1),
        ("Hull boxes", design.hull, 1),
        ("Cargo boxes", design.cargo, 0),
        ("Armour", design.armour, 0),
        ("Troops", design.troops, 0),
        ("Hospitals", design.hospitals, 0),
        ("The price of a hull box", design.hull_price, 0),
        *((f"The number of {consumable.kind}", consumable.count, 1) for consumable in consumables),
        *((f"The price of {consumable.kind}", consumable.unit_cost, 0) for consumable in consumables),
    ):
        require(
            min_value <= value <= MAX_DESIGN_VALUE,
            f"{field_label} must be from {min_value} to {MAX_DESIGN_VALUE:,}.",
        )
    require(
        len({consumable.kind.casefold() for consumable in consumables}) == len(consumables),
        "A consumable is listed twice.",
    )
    require(design.weasel != design.size_class, "A weasel must show a class other than its own.")
    require(
        not design.armed
        or not 0 < design.mass <= MAX_ESCORT_MASS
        or design.weapon in ("torpedoes", "fusion"),
        f"A ship of mass {MAX_ESCORT_MASS} or less is too small for ion cannon or wings.",
    )
    printable_role = "".join(filter(str.isprintable, normalize_whitespace(design.role)))
    role = printable_role[: limits.MAX_NAME_LENGTH].strip()
    return msgspec.structs.replace(design, name=name, role=role, consumables=consumables)
