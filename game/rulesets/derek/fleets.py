"""Splitting, merging and naming fleets."""

from msgspec import field

from game.engine.events import Event
from game.errors import require
from game.rulesets.derek.commands import Order
from game.rulesets.derek.ships import format_ship_names
from game.rulesets.derek.view import SeatView
from game.text import normalize_name


class Regroup(Order, frozen=True):
    """Move ships to `target_fleet` in the same hex, or to a new fleet if it is None."""

    is_blocked_by_guide = True

    ships: tuple[int, ...]
    target_fleet: int | None = field(default=None, name="into")

    def validate_command(self, view: SeatView) -> None:
        locations = view.own_empire.locate_ships(self.ships)
        hex_index = (
            locations[0].hex_index
            if self.target_fleet is None
            else view.own_empire.get_fleet(self.target_fleet).hex_index
        )
        for location in locations:
            require(location.fleet, f"{location.ship.name} is mothballed.")
            require(location.hex_index == hex_index, "Fleets trade ships only at one system.")
            require(
                location.fleet and location.fleet.id != self.target_fleet,
                f"{location.ship.name} is already in that fleet.",
            )
        is_whole_fleet = locations[0].fleet and locations[0].fleet.ships == [
            location.ship for location in locations
        ]
        require(
            self.target_fleet is not None or not is_whole_fleet,
            "Pick some of the ships, not all, to split them off.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        locations = view.own_empire.locate_ships(self.ships)
        ships = [location.ship for location in locations]
        if self.target_fleet is None:
            fleet = view.own_empire.create_fleet(locations[0].hex_index, ships)
        else:
            fleet = view.own_empire.get_fleet(self.target_fleet)
            view.own_empire.remove_ships(ships)
            fleet.ships += ships
        return [
            view.create_private_event(
                f"Moved {format_ship_names(locations)} to {fleet.name}.", fleet.hex_index
            )
        ]


class RenameFleet(Order, frozen=True):
    """Rename a fleet to a name that no other fleet of the empire has."""

    fleet: int
    name: str

    def validate_command(self, view: SeatView) -> None:
        name = normalize_name(self.name, "fleet")
        fleet = view.own_empire.get_fleet(self.fleet)
        used_names = {
            other_fleet.name.casefold() for other_fleet in view.own_empire.fleets if other_fleet is not fleet
        }
        require(name.casefold() not in used_names, f"You already have a fleet named {name}.")

    def apply_command(self, view: SeatView) -> list[Event]:
        fleet = view.own_empire.get_fleet(self.fleet)
        old_name = fleet.name
        fleet.name = normalize_name(self.name, "fleet")
        return [view.create_private_event(f"Renamed {old_name} to {fleet.name}.")]
