"""The ship construction rules: instant, or over several turns in yards."""

from collections import Counter

from game.errors import require
from game.rulesets.conquest.empire import Colony, Empire, Hull, Yard
from game.rulesets.conquest.rule_data import RULE_DATA, Unit, Units

NEW_YARD = "new yard"
YARD_UPGRADE = "yard upgrade"


class InstantConstruction:
    """Construction without yards: ships appear as soon as they are paid for."""

    yard_items: tuple[str, ...] = ()

    def __init__(self) -> None:
        # The units that need a yard, by kind.
        self.ship_classes: dict[str, Unit] = {}

    def create_initial_yards(self) -> list[Yard]:
        """Return the yards of a newly founded colony."""
        return []

    def compute_yard_price(self, own_empire: Empire, colony: Colony, orders: Units) -> int:
        """Return the IP that `orders` spend on yards. Raise `UserError` if `colony` cannot build them."""
        return 0

    def mark_upgrades(self, own_empire: Empire, colony: Colony) -> None:
        """Record which yards `colony.orders` upgrades. Called whenever those orders change."""

    def start_construction(self, own_empire: Empire, colony: Colony, orders: Units, ships: Units) -> Units:
        """Apply the yard items in `orders`, start `ships`, and return those that are ready at once."""
        return ships

    def advance_construction(self, colony: Colony) -> Units:
        """Apply one turn of construction at `colony`, and return the completed ships."""
        return {}


class YardConstruction(InstantConstruction):
    """Construction in yards. Only warships and scouts need a yard."""

    yard_items = NEW_YARD, YARD_UPGRADE

    def __init__(self, units: dict[str, Unit], has_yard_focus: bool) -> None:
        self.ship_classes = {kind: unit for kind, unit in units.items() if unit.is_warship or kind == "scout"}
        self._has_yard_focus = has_yard_focus

    def create_initial_yards(self) -> list[Yard]:
        return [Yard(self.ship_classes["scout"].price)]

    def find_next_capacity(self, own_empire: Empire, capacity: int) -> int | None:
        """Return the next yard capacity above `capacity`, which is also the price of the upgrade.

        Return None unless both that ship class and that size of yard have been researched.
        """
        larger_classes = sorted(
            (unit for unit in self.ship_classes.values() if unit.price > capacity),
            key=lambda unit: unit.price,
        )
        # The cheapest warship class, which empires start with, never needs yard research.
        basic_capacity = max(
            RULE_DATA.basic_yard, min(unit.price for unit in self.ship_classes.values() if unit.is_warship)
        )
        max_capacity = max([basic_capacity, *(RULE_DATA.technologies[key].yard for key in own_empire.known)])
        if not larger_classes:
            return None
        next_class = larger_classes[0]
        is_researched = next_class.price <= max_capacity and next_class.needs in ("", *own_empire.known)
        return next_class.price if is_researched else None

    def _select_upgrades(
        self, own_empire: Empire, colony: Colony, upgrade_count: int
    ) -> list[tuple[Yard, int]]:
        """Return `upgrade_count` pairs of a yard and its next capacity: marked yards, then the largest."""
        yards = sorted(colony.yards, key=lambda yard: (not yard.is_upgrade_ordered, -yard.capacity))
        upgrades = [
            (yard, capacity)
            for yard in yards
            if (capacity := self.find_next_capacity(own_empire, yard.capacity))
        ]
        require(
            upgrade_count <= len(upgrades),
            "A yard goes up one class in a production turn."
            if upgrades
            else "The next class of ship, or of yard, has not been researched.",
        )
        return upgrades[:upgrade_count]

    def compute_yard_price(self, own_empire: Empire, colony: Colony, orders: Units) -> int:
        new_capacities = [
            capacity for _, capacity in self._select_upgrades(own_empire, colony, orders.get(YARD_UPGRADE, 0))
        ]
        max_capacity = max([*new_capacities, *(yard.capacity for yard in colony.yards)])
        for kind in self.ship_classes.keys() & orders.keys():
            price = self.ship_classes[kind].price
            require(
                price <= max_capacity,
                f"A yard of capacity {max_capacity} cannot start a hull that costs {price}.",
            )
        return sum(new_capacities) + orders.get(NEW_YARD, 0) * self.ship_classes["scout"].price

    def mark_upgrades(self, own_empire: Empire, colony: Colony) -> None:
        upgraded_yards = [
            yard for yard, _ in self._select_upgrades(own_empire, colony, colony.orders.get(YARD_UPGRADE, 0))
        ]
        for yard in colony.yards:
            yard.is_upgrade_ordered = any(yard is upgraded_yard for upgraded_yard in upgraded_yards)

    def start_construction(self, own_empire: Empire, colony: Colony, orders: Units, ships: Units) -> Units:
        for yard, capacity in self._select_upgrades(own_empire, colony, orders.get(YARD_UPGRADE, 0)):
            yard.capacity = capacity
            yard.is_upgrade_ordered = False
        for _ in range(orders.get(NEW_YARD, 0)):
            colony.yards += self.create_initial_yards()
        yard_ships = Counter({kind: ships.get(kind, 0) for kind in reversed(self.ship_classes)})
        for kind in yard_ships.elements():
            price = self.ship_classes[kind].price
            eligible_yards = (yard for yard in colony.yards if yard.capacity >= price)
            fastest_yard = min(
                eligible_yards,
                key=lambda yard: (price + sum(hull.remaining_points for hull in yard.hulls)) / yard.capacity,
            )
            fastest_yard.hulls.append(Hull(kind, price))
        return {kind: count for kind, count in ships.items() if kind not in self.ship_classes}

    def advance_construction(self, colony: Colony) -> Units:
        completed_ships = Counter[str]()
        for yard in colony.yards:
            available_points = yard.capacity
            for hull in (hull for hull in yard.hulls if not hull.idle):
                spent_points = min(available_points, hull.remaining_points if self._has_yard_focus else 1)
                hull.remaining_points -= spent_points
                available_points -= spent_points
            completed_ships.update(hull.kind for hull in yard.hulls if not hull.remaining_points)
            yard.hulls = [hull for hull in yard.hulls if hull.remaining_points]
        return completed_ships
