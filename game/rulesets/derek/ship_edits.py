"""A referee's edits to ships."""

from msgspec import field

from game.campaign.edits import get_active_empire
from game.errors import UserError, require
from game.limits import MAX_SHIPS
from game.maps.hexes import HexIndex
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.control import capture_ships, rename_conflicting_ships
from game.rulesets.derek.edits import Edit, require_no_pending_contact, require_system, reveal_yield
from game.rulesets.derek.empire import Empire, Ship, ShipLocation
from game.rulesets.derek.ships import create_ships
from game.rulesets.derek.view import View
from game.text import format_list


def find_ship(empires: list[Empire], ship_id: int) -> tuple[Empire, ShipLocation] | None:
    """Return the owner and location of `ship_id` among `empires`, or None if it does not exist."""
    for empire in empires:
        for location in empire.iter_ship_locations():
            if location.ship.id == ship_id:
                return empire, location
    return None


def _get_owner_and_locations(
    empires: list[Empire], ship_ids: tuple[int, ...]
) -> tuple[Empire, list[ShipLocation]]:
    require(ship_ids, "Pick at least one ship first.")
    if not (owner_and_location := find_ship(empires, ship_ids[0])):
        raise UserError("There is no such ship.")
    owner, _ = owner_and_location
    require(
        set(ship_ids) <= {ship.id for ship in owner.list_ships()}, "Pick the ships of one empire at a time."
    )
    return owner, owner.locate_ships(ship_ids)


def _require_editable_ships(view: View, ship_ids: tuple[int, ...]) -> tuple[Empire, list[ShipLocation]]:
    empire, locations = _get_owner_and_locations(view.empires, ship_ids)
    for location in locations:
        require_no_pending_contact(view, location.hex_index)
    return empire, locations


def transfer_ships(
    campaign: Campaign, ships: list[Ship], old_owner: Empire, new_owner: Empire, hex_index: HexIndex
) -> None:
    """Move `ships` from `old_owner` to a fleet of `new_owner` at `hex_index`. The owners may be equal."""
    if new_owner is old_owner:
        old_owner.remove_ships(ships)
    else:
        capture_ships(ships, old_owner, new_owner)
    new_owner.station_ships(hex_index, ships)
    reveal_yield(campaign, new_owner, hex_index)
    rename_conflicting_ships(campaign, new_owner, {ship.id for ship in ships})


class AddShips(Edit, frozen=True):
    """Give `seat` free ships of `design` at `hex_index`."""

    seat: int
    hex_index: HexIndex = field(name="place")
    design: int
    ship_count: int = field(default=1, name="number")

    def validate_command(self, view: View) -> None:
        empire = get_active_empire(view, self.seat)
        require(self.design in empire.catalog, f"{view.names[self.seat]} has no such design.")
        remaining_quota = MAX_SHIPS // len(view.names) - len(empire.list_ships()) - len(empire.builds)
        require(1 <= self.ship_count <= remaining_quota, f"The number must be from 1 to {remaining_quota:,}.")
        require_system(view, self.hex_index)
        require_no_pending_contact(view, self.hex_index)

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.state.empires[self.seat]
        ships = create_ships(campaign.build_seat_view(self.seat), [self.design] * self.ship_count)
        transfer_ships(campaign, ships, empire, empire, self.hex_index)
        ships_text = f"{format_list(ship.name for ship in ships)} ({empire.designs[self.design].name})"
        campaign.log_event(
            (self.seat,),
            f"The referee adds {ships_text} at {campaign.starmap.get_hex_name(self.hex_index)}.",
            self.hex_index,
            "warn",
        )


class TransferShips(Edit, frozen=True):
    """Move ships to another empire, another system, or both. Mothballed ships become active."""

    ships: tuple[int, ...]
    seat: int
    hex_index: HexIndex = field(name="place")

    def validate_command(self, view: View) -> None:
        empire, locations = _require_editable_ships(view, self.ships)
        get_active_empire(view, self.seat)
        moved_locations = [location for location in locations if location.hex_index != self.hex_index]
        require(moved_locations or empire.seat != self.seat, "They are that empire's, and there, already.")
        require(
            not any(location.ship.deployed for location in moved_locations),
            "A deployed base cannot be moved.",
        )
        if moved_locations:
            require_system(view, self.hex_index)
        require_no_pending_contact(view, self.hex_index)

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        old_owner, locations = _get_owner_and_locations(state.empires, self.ships)
        ship_names = format_list(location.ship.name for location in locations)
        destination_name = campaign.starmap.get_hex_name(self.hex_index)
        if old_owner.seat == self.seat:
            campaign.log_event(
                (old_owner.seat,),
                f"The referee moves {ship_names} to {destination_name}.",
                self.hex_index,
                "warn",
            )
        else:
            # The destination is visible only to the new owner.
            campaign.log_event(
                (old_owner.seat,), f"The referee gives {ship_names} to {state.names[self.seat]}.", tone="warn"
            )
            text = (
                f"The referee brings {ship_names} from {state.names[old_owner.seat]} to {destination_name}."
            )
            campaign.log_event((self.seat,), text, self.hex_index, "warn")
        transfer_ships(
            campaign,
            [location.ship for location in locations],
            old_owner,
            state.empires[self.seat],
            self.hex_index,
        )


class RemoveShips(Edit, frozen=True):
    """Remove ships of one empire without a refund."""

    ships: tuple[int, ...]

    def validate_command(self, view: View) -> None:
        _require_editable_ships(view, self.ships)

    def apply_command(self, campaign: Campaign) -> None:
        empire, locations = _get_owner_and_locations(campaign.state.empires, self.ships)
        empire.remove_ships(location.ship for location in locations)
        text = f"The referee removes {format_list(location.ship.name for location in locations)}."
        campaign.log_event((empire.seat,), text, locations[0].hex_index, "warn")


class SetCondition(Edit, frozen=True):
    """Set a ship's remaining hull boxes, cargo points and consumables."""

    ship: int
    hull: int
    cargo: int
    # The remaining count of each consumable, in the order of `Design.consumables`.
    consumables: tuple[int, ...]

    def validate_command(self, view: View) -> None:
        empire, [(ship, _, _)] = _require_editable_ships(view, (self.ship,))
        design = empire.get_design(ship)
        require(
            len(self.consumables) == len(design.consumables), f"{ship.name} does not carry those consumables."
        )
        for field_name, value, min_value, max_value in (
            ("Hull boxes", self.hull, 1, design.hull),
            ("Cargo", self.cargo, 0, empire.get_cargo_capacity(ship)),
            *(
                (store.kind, remaining_count, 0, store.count)
                for store, remaining_count in zip(design.consumables, self.consumables, strict=True)
            ),
        ):
            require(
                min_value <= value <= max_value, f"{field_name} must be from {min_value} to {max_value:,}."
            )

    def apply_command(self, campaign: Campaign) -> None:
        empire, [(ship, hex_index, _)] = _get_owner_and_locations(campaign.state.empires, (self.ship,))
        design = empire.get_design(ship)
        stores = list(zip(design.consumables, self.consumables, strict=True))
        ship.damage = design.hull - self.hull
        ship.cargo = self.cargo
        ship.spent = {
            store.kind: store.count - remaining_count
            for store, remaining_count in stores
            if remaining_count < store.count
        }
        condition_texts = [
            f"{self.hull} of {design.hull} hull",
            *(f"{remaining_count} {store.kind}" for store, remaining_count in stores),
        ]
        if design.cargo:
            condition_texts.append(f"{self.cargo:,} in cargo")
        campaign.log_event(
            (empire.seat,),
            f"The referee sets {ship.name} to {format_list(condition_texts)}.",
            hex_index,
            "warn",
        )
