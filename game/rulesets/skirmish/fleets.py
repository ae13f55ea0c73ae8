"""Skirmish fleets: the available ship fits, and random fleets for a points budget."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.battle.result import Combatant
from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES
from game.battle.ship_factory import LoadedShip, ShipFit, build_ship_from_combatant, build_ship_from_fit
from game.engine.dice import derive_seed
from game.errors import require
from game.rulesets.skirmish.options import Options
from game.ships.designs import Design
from game.ships.roster import Roster

FITS = tuple(
    ShipFit(rank, weapon, style)
    for rank, ship_class in enumerate(SHIP_CLASSES)
    for weapon in ship_class.points
    for style in BATTLE_RULES.arcs
)
MAX_SHIPS = 60
# The selection weight of each ship class, from escort to dreadnought.
_CLASS_WEIGHTS = 3, 4, 4, 2, 1


# A standard fit from the battle rules, or a design from a ship list.
type ShipSpec = ShipFit | Design


def sum_fleet_points(fleet: Sequence[ShipSpec]) -> int:
    """Return the total points of `fleet`."""
    return sum(ship.points if isinstance(ship, ShipFit) else ship.cost for ship in fleet)


def build_fleet_from_roster(roster: Roster) -> list[ShipSpec]:
    """Return the ships of `roster`, or one of each design if it has no quantities."""
    has_quantities = any(entry.quantity for entry in roster)
    return [entry.design for entry in roster for _ in range(entry.quantity if has_quantities else 1)]


def create_battle_ship(ship: ShipSpec, name: str, seat: int) -> LoadedShip:
    """Return a battle ship named `name` for `seat`, from a fit or a design."""
    if isinstance(ship, ShipFit):
        return build_ship_from_fit(ship, name, seat)
    return build_ship_from_combatant(replace(Combatant.from_design(ship, seat), name=name))


def roll_fleet(points: int, seed: int) -> list[ShipFit]:
    """Return a random fleet worth at most `points`, most expensive ship first.

    No ship exceeds 40% of `points`, unless the cheapest fit does. Few carry interceptors, which cannot damage
    ships.
    """
    fleet: list[ShipFit] = []
    max_ship_points = max(points * 2 // 5, min(fit.points for fit in FITS))
    while len(fleet) < MAX_SHIPS:
        max_points = min(max_ship_points, points - sum_fleet_points(fleet))
        excludes_interceptors = len(fleet) < 2 or any(fit.weapon == "interceptors" for fit in fleet[-8:])
        candidates = [
            fit
            for fit in FITS
            if fit.points <= max_points and not (excludes_interceptors and fit.weapon == "interceptors")
        ]
        if not candidates:
            break
        weighted_ranks = [
            rank for rank in sorted({fit.rank for fit in candidates}) for _ in range(_CLASS_WEIGHTS[rank])
        ]
        rank = weighted_ranks[derive_seed(seed, "class", len(fleet)) % len(weighted_ranks)]
        candidates = [fit for fit in candidates if fit.rank == rank]
        fleet.append(candidates[derive_seed(seed, "fit", len(fleet)) % len(candidates)])
    return sorted(fleet, key=lambda fit: -fit.points)


def roll_fleets(options: Options, side_count: int, seed: int) -> list[list[ShipFit]]:
    """Return `side_count` random fleets, which are identical if `options.fleets` is "mirror"."""
    return [
        roll_fleet(options.points, derive_seed(seed, 0 if options.fleets == "mirror" else side_index))
        for side_index in range(side_count)
    ]


def validate_fleet(side_name: str, fleet: Sequence[ShipSpec]) -> None:
    """Raise UserError, naming `side_name`, unless `fleet` has from 1 to `MAX_SHIPS` ships."""
    require(fleet, f"{side_name} has no ships.")
    require(len(fleet) <= MAX_SHIPS, f"{side_name} has {len(fleet)} ships; the limit is {MAX_SHIPS}.")
