"""Builds battle ships from skirmish fits, with standard statistics, or from campaign designs."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from game.battle.result import Combatant
from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES, WING_WEAPONS, compute_class_rank
from game.battle.state import FULL_STRENGTH, Ship, Wing
from game.errors import require
from game.ships.designs import Design, Style, Weapon

# A consumable is ammunition for a weapon if its name contains one of these keywords.
_AMMUNITION_KEYWORDS: dict[Weapon, tuple[str, ...]] = {
    "torpedoes": ("torpedo", "missile", "salvo"),
    "interceptors": ("fighter", "interceptor", "bomber"),
    "bombers": ("fighter", "interceptor", "bomber"),
}


class ShipFit(Struct, frozen=True):
    """A ship class, as an index in `SHIP_CLASSES`, with a weapon and a style."""

    rank: int
    weapon: Weapon
    style: Style

    @property
    def points(self) -> int:
        return round(SHIP_CLASSES[self.rank].points[self.weapon] * BATTLE_RULES.style_points[self.style])

    def validate_weapon(self) -> None:
        """Raise UserError if the class cannot carry `weapon`."""
        require(
            self.weapon in SHIP_CLASSES[self.rank].points, "An escort is too small for ion cannon or wings."
        )


class LoadedShip(NamedTuple):
    """A ship before deployment, and the number of fighters that it carries."""

    ship: Ship
    fighter_count: int

    def build_wings(self) -> list[Wing]:
        """Split the fighters into wings in the ship's cell. The last wing may be smaller."""
        ship = self.ship
        wing_size = BATTLE_RULES.fighters_per_wing
        base_name = f"{ship.name} wing"
        is_numbered = self.fighter_count > wing_size
        return [
            Wing(
                name=f"{base_name} {first_fighter // wing_size + 1}" if is_numbered else base_name,
                seat=ship.seat,
                cell=ship.cell,
                strength=ship.strength,
                carrier=ship.index,
                weapon=ship.weapon,
                fighters=min(wing_size, self.fighter_count - first_fighter),
            )
            for first_fighter in range(0, self.fighter_count, wing_size)
            if ship.weapon
        ]


def _get_load_capacity(rank: int, weapon: Weapon | None) -> int:
    """Return the number of torpedoes or fighters that the class `rank` carries with `weapon`."""
    if weapon in WING_WEAPONS:
        return SHIP_CLASSES[rank].shots * BATTLE_RULES.fighters_per_wing
    return SHIP_CLASSES[rank].torpedoes if weapon == "torpedoes" else 0


def _load_ship(ship: Ship, ammunition_count: int) -> LoadedShip:
    if ship.weapon in WING_WEAPONS:
        return LoadedShip(ship, ammunition_count)
    ship.torpedoes = ammunition_count
    return LoadedShip(ship, 0)


def build_ship_from_fit(fit: ShipFit, name: str, seat: int) -> LoadedShip:
    """Return a fully loaded ship with the standard statistics of `fit`, which is validated first."""
    fit.validate_weapon()
    ship = Ship(
        name=name,
        seat=seat,
        rank=fit.rank,
        weapon=fit.weapon,
        style=fit.style,
        points=fit.points,
        track=SHIP_CLASSES[fit.rank].hits,
    )
    return _load_ship(ship, _get_load_capacity(fit.rank, fit.weapon))


def list_ammunition_indexes(design: Design) -> Sequence[int]:
    """Return the indexes in `design.consumables` of the ammunition for its weapon."""
    keywords = _AMMUNITION_KEYWORDS.get(design.weapon, ()) if design.armed else ()
    return [
        consumable_index
        for consumable_index, consumable in enumerate(design.consumables)
        if any(keyword in consumable.kind.casefold() for keyword in keywords)
    ]


def scale_damage(damage: int, source_total: int, target_total: int) -> int:
    """Rescale `damage` from `source_total` to `target_total`, rounding to at most `target_total - 1`."""
    return min(target_total - 1, (2 * damage * target_total + source_total) // (2 * source_total))


def compute_standard_cost(design: Design) -> int:
    """Return the points of a standard ship with the class, weapon and style of `design`."""
    rank = compute_class_rank(design.mass, design.cost)
    weapon = design.weapon if design.weapon in SHIP_CLASSES[rank].points else "fusion"
    return ShipFit(rank, weapon, design.style).points


def _compute_effective_cost(cost: int) -> float:
    """Return approximately `cost - hull_points`, on a curve that stays positive."""
    return cost * cost / (cost + BATTLE_RULES.hull_points)


def build_ship_from_combatant(combatant: Combatant) -> LoadedShip:
    """Return the battle ship for `combatant`.

    Its track and strength both scale with its cost, so that a fleet's power depends on its total points.
    """
    design = combatant.design
    rank = compute_class_rank(design.mass, design.cost)
    class_hits = SHIP_CLASSES[rank].hits
    cost_ratio = _compute_effective_cost(design.cost) / _compute_effective_cost(compute_standard_cost(design))
    wasted_hits = BATTLE_RULES.wasted_hits
    track = max(1, round(class_hits * cost_ratio))
    # A fleet's power grows with the square of its ship count, so strength times durability must grow with
    # about the square of the cost. Strength supplies the factor that the track does not.
    total_power = FULL_STRENGTH * cost_ratio**BATTLE_RULES.cost_power * (class_hits + wasted_hits)
    strength = max(1, round(total_power / (track + wasted_hits)))
    damage = scale_damage(design.hull - combatant.hull, design.hull, track)
    ship = Ship(
        name=combatant.name,
        seat=combatant.seat,
        strength=strength,
        rank=rank,
        weapon=design.weapon if design.armed else None,
        style=design.style,
        points=design.cost,
        track=track,
        id=combatant.id,
        design=design.name,
        can_jump=combatant.can_jump,
        damage=damage,
        carried_damage=damage,
    )
    ammunition_count = _get_load_capacity(rank, ship.weapon)
    if ammunition_indexes := list_ammunition_indexes(design):
        available_count = sum(combatant.consumables[index] for index in ammunition_indexes)
        ammunition_count = min(ammunition_count, available_count)
    return _load_ship(ship, ammunition_count)
