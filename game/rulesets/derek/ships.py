"""Ship creation, and the orders to rename, mothball and scuttle ships."""

from collections.abc import Iterable

from game import limits
from game.engine.events import Event
from game.errors import require
from game.maps.starmap import Star
from game.rulesets.derek.commands import SECRET_PHASES, Order
from game.rulesets.derek.empire import EncounteredShip, Ship, ShipLocation
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.ships.designs import Design
from game.ships.names import generate_ship_name
from game.text import format_list, normalize_name


def collect_used_names(view: SeatView) -> set[str]:
    """Return the casefolded names of the stars, designs and ships that `view` knows.

    Unknown names are left out, because rejecting one would reveal a rival's ship.
    """
    own_empire = view.own_empire
    named_objects: tuple[Star | Design | Ship | EncounteredShip, ...] = (
        *view.starmap.stars,
        *own_empire.designs.values(),
        *own_empire.list_ships(),
        *own_empire.encountered_ships.values(),
    )
    return {named_object.name.casefold() for named_object in named_objects}


def format_ship_names(locations: Iterable[ShipLocation]) -> str:
    """Return the names of the ships of `locations` as an English list."""
    return format_list(location.ship.name for location in locations)


def _get_ship_quota(view: SeatView) -> int:
    # Divided evenly, because a shared limit would reveal how many ships rivals have.
    return limits.MAX_SHIPS // len(view.names)


def get_remaining_ship_quota(view: SeatView) -> int:
    """Return how many more ships the empire may have, counting its builds as ships."""
    own_empire = view.own_empire
    active_count = sum(len(fleet.ships) for fleet in own_empire.fleets)
    mothballed_count = sum(map(len, own_empire.mothballs.values()))
    return _get_ship_quota(view) - active_count - mothballed_count - len(own_empire.builds)


def require_ship_quota(view: SeatView, added_count: int) -> None:
    """Raise UserError if `added_count` more ships would exceed the empire's quota."""
    require(
        added_count <= get_remaining_ship_quota(view),
        f"A campaign holds at most {limits.MAX_SHIPS:,} ships, which is "
        f"{_get_ship_quota(view):,} for each empire here.",
    )


def create_ships(view: SeatView, design_ids: list[int]) -> list[Ship]:
    """Return a named ship, in no fleet, for each of `design_ids`.

    The ships owe no upkeep until the next economic phase.
    """
    own_empire = view.own_empire
    ships = []
    used_names = collect_used_names(view) if design_ids else set()
    for design_id in design_ids:
        name = ""
        while not name or name.casefold() in used_names:
            name = generate_ship_name(
                own_empire.seat, len(view.names), own_empire.private_seed, own_empire.names_used
            )
            own_empire.names_used += 1
        ships.append(
            Ship(
                own_empire.allocate_id(),
                name,
                design_id,
                own_empire.designs[design_id].cost,
                paid_turn=view.turn,
            )
        )
    return ships


class RenameShip(Order, frozen=True):
    """Rename a ship to a name that the player does not know to be in use."""

    ship: int
    name: str

    def validate_command(self, view: SeatView) -> None:
        name = normalize_name(self.name, "ship")
        old_name = view.own_empire.locate_ships([self.ship])[0].ship.name
        require(
            name.casefold() not in collect_used_names(view) - {old_name.casefold()},
            f"The name {name} is already in use.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        ship = view.own_empire.locate_ships([self.ship])[0].ship
        old_name = ship.name
        ship.name = normalize_name(self.name, "ship")
        return [view.create_private_event(f"Renamed {old_name} to {ship.name}.")]


def _require_uncommitted_ships(view: SeatView, ship_ids: tuple[int, ...]) -> list[ShipLocation]:
    """Return the locations of `ship_ids`. Raise UserError if a declaration binds any of them."""
    locations = view.own_empire.locate_ships(ship_ids)
    # After the reveal, a declaration binds only where a battle is still to be settled.
    locked_hexes = view.unresolved_battles if view.phase is Phase.RESOLUTION else view.own_empire.declarations
    for _, hex_index, _ in locations:
        require(
            hex_index not in locked_hexes or hex_index not in view.own_empire.declarations,
            f"You have declared at {view.get_hex_name(hex_index)}; ships there must see it through.",
        )
    return locations


class Mothball(Order, frozen=True):
    """Deactivate ships in their current hexes, so that they owe no upkeep."""

    allowed_phases = (*SECRET_PHASES, Phase.RESOLUTION)
    is_blocked_by_guide = True
    needs_pending_seat = False

    ships: tuple[int, ...]

    def validate_command(self, view: SeatView) -> None:
        for ship, _, fleet in _require_uncommitted_ships(view, self.ships):
            require(fleet, f"{ship.name} is already mothballed.")

    def apply_command(self, view: SeatView) -> list[Event]:
        locations = view.own_empire.locate_ships(self.ships)
        view.own_empire.mothball_ships(locations)
        return [
            view.create_private_event(f"Mothballed {format_ship_names(locations)}.", locations[0].hex_index)
        ]


class Scuttle(Order, frozen=True):
    """Destroy ships without a refund."""

    is_blocked_by_guide = True

    ships: tuple[int, ...]

    def validate_command(self, view: SeatView) -> None:
        require(view.phase is not Phase.SET_UP, "During set-up, sell a ship back instead.")
        _require_uncommitted_ships(view, self.ships)

    def apply_command(self, view: SeatView) -> list[Event]:
        locations = view.own_empire.locate_ships(self.ships)
        view.own_empire.remove_ships(location.ship for location in locations)
        return [
            view.create_private_event(
                f"Scuttled {format_ship_names(locations)}.", locations[0].hex_index, "warn"
            )
        ]
