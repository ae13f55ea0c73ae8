"""The referee's edits to ships."""

from collections import Counter

from game.campaign.edits import (
    get_active_empire,
)
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.battles import capture_ship
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.commands import require_ship_slots
from game.rulesets.wild_empires.edits import Edit
from game.rulesets.wild_empires.empire import Ship, count_hull_boxes, get_fighter_capacity
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import View
from game.ships.names import generate_name_variants
from game.text import format_list


def _require_editable_sector(view: View, hex_index: HexIndex) -> None:
    require(hex_index in view.sectors.adjacency, "There is no such sector.")
    require(
        all(front.hex_index != hex_index for front in view.fronts),
        f"Go on from the battle at {view.get_hex_name(hex_index)} first.",
    )


def _get_editable_ships(view: View, seat: int, ship_ids: tuple[int, ...]) -> list[Ship]:
    empire = get_active_empire(view, seat)
    require(ship_ids, "Pick at least one ship first.")
    require(set(ship_ids) <= {ship.id for ship in empire.ships}, f"{view.names[seat]} has no such ship.")
    ships = empire.get_ships(ship_ids)
    hex_indexes = {ship.hex_index for ship in ships}
    require(len(hex_indexes) == 1, "Those ships are not all in one sector.")
    _require_editable_sector(view, hex_indexes.pop())
    return ships


def _validate_transfer(view: View, ships: list[Ship], seat: int, owner: int, hex_index: HexIndex) -> None:
    """Raise UserError unless `ships` of `seat` can be given to `owner` at `hex_index`."""
    new_owner = get_active_empire(view, owner)
    _require_editable_sector(view, hex_index)
    if owner != seat:
        require_ship_slots(view.build_seat_view(new_owner), len(ships))
        # `BuyFleet` accepts only designs in the catalog, so any other ship would block it.
        require(
            view.step is not Step.SET_UP or all(ship.design in new_owner.catalogue for ship in ships),
            f"Until set-up ends, {view.names[owner]} can take only designs that it could buy.",
        )


def _transfer_ships(
    campaign: Campaign, ships: list[Ship], seat: int, owner: int, hex_index: HexIndex
) -> None:
    """Give `ships` of `seat`, which share a sector, to `owner` at `hex_index`, with their loads."""
    state = campaign.state
    old_owner, new_owner = state.empires[seat], state.empires[owner]
    old_hex = ships[0].hex_index
    if (owner, hex_index) == (seat, old_hex):
        return
    campaign.publish_force_change(old_owner, old_hex, ships, -1)
    for ship in ships:
        if owner != seat:
            troops, fighters = ship.troops, ship.fighters
            capture_ship(ship, old_owner, new_owner)
            ship.troops, ship.fighters = troops, fighters
        if hex_index != old_hex:
            ship.hex_index = hex_index
            ship.route = []
            ship.came_from = None
            ship.arrived = state.absolute_phase
    campaign.publish_force_change(new_owner, hex_index, ships)
    campaign.cancel_standby(owner)
    if owner != seat:
        _rename_duplicates(campaign, owner, ships)


def _rename_duplicates(campaign: Campaign, seat: int, new_ships: list[Ship]) -> None:
    """Add a numeral to each of `new_ships` whose name another ship of `seat` has. Only `seat` is notified."""
    name_counts = Counter(ship.name.casefold() for ship in campaign.state.empires[seat].ships)
    for ship in new_ships:
        old_name = ship.name
        if name_counts[old_name.casefold()] > 1:
            variants = generate_name_variants(old_name)
            ship.name = next(name for name in variants if name.casefold() not in name_counts)
            name_counts[old_name.casefold()] -= 1
            name_counts[ship.name.casefold()] += 1
            campaign.log_event((seat,), f"Two ships were named {old_name}; one is now {ship.name}.")


def _remove_ships(campaign: Campaign, seat: int, ships: list[Ship]) -> None:
    empire = campaign.state.empires[seat]
    hex_index = ships[0].hex_index
    empire.remove_ships(ships)
    campaign.publish_force_change(empire, hex_index, ships, -1)
    text = f"The referee removes {format_list(ship.name for ship in ships)}."
    campaign.log_event((seat,), text, hex_index, "warn")


class AddShips(Edit, frozen=True):
    """Give `seat` `ship_count` ships of the design with key `design` at `hex_index`, at no cost."""

    seat: int
    hex_index: HexIndex
    design: int
    ship_count: int

    def validate_command(self, view: View) -> None:
        empire = get_active_empire(view, self.seat)
        _require_editable_sector(view, self.hex_index)
        require(self.design in empire.catalogue, f"{view.names[self.seat]} has no such design.")
        require(self.ship_count > 0, "Add at least one.")
        require_ship_slots(view.build_seat_view(empire), self.ship_count)

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        empire = campaign.state.empires[self.seat]
        ships = [
            empire.create_ship(self.design, self.hex_index, len(state.names), state.absolute_phase)
            for _ in range(self.ship_count)
        ]
        text = (
            f"The referee gives you {format_list(ship.name for ship in ships)}, "
            f"at {campaign.starmap.get_hex_name(self.hex_index)}."
        )
        campaign.log_event((self.seat,), text, self.hex_index, "warn")
        campaign.publish_force_change(empire, self.hex_index, ships)
        campaign.cancel_standby(self.seat)


class TransferShips(Edit, frozen=True):
    """Give `ships` of `seat`, which share a sector, to `owner` at `hex_index`. They keep their loads."""

    seat: int
    ships: tuple[int, ...]
    owner: int
    hex_index: HexIndex

    def validate_command(self, view: View) -> None:
        ships = _get_editable_ships(view, self.seat, self.ships)
        _validate_transfer(view, ships, self.seat, self.owner, self.hex_index)
        require(
            (self.owner, self.hex_index) != (self.seat, ships[0].hex_index),
            "They are there already. Choose another sector or empire.",
        )

    def apply_command(self, campaign: Campaign) -> None:
        names = campaign.state.names
        ships = campaign.state.empires[self.seat].get_ships(self.ships)
        ship_names = format_list(ship.name for ship in ships)
        sector_name = campaign.starmap.get_hex_name(self.hex_index)
        if self.owner == self.seat:
            text = f"The referee moves {ship_names} to {sector_name}."
        else:
            campaign.log_event(
                (self.seat,), f"The referee gives {ship_names} to {names[self.owner]}.", tone="warn"
            )
            text = f"The referee brings {ship_names} from {names[self.seat]} to {sector_name}."
        campaign.log_event((self.owner,), text, self.hex_index, "warn")
        _transfer_ships(campaign, ships, self.seat, self.owner, self.hex_index)


class RemoveShips(Edit, frozen=True):
    """Remove `ships` of `seat`, which share a sector, with their loads and without a refund."""

    seat: int
    ships: tuple[int, ...]

    def validate_command(self, view: View) -> None:
        _get_editable_ships(view, self.seat, self.ships)

    def apply_command(self, campaign: Campaign) -> None:
        _remove_ships(campaign, self.seat, campaign.state.empires[self.seat].get_ships(self.ships))


class SetShip(Edit, frozen=True):
    """Set the owner, sector, remaining hull and load of a ship of `seat`. A `hull` of 0 removes it."""

    seat: int
    ship: int
    owner: int
    hex_index: HexIndex
    hull: int
    troops: int
    fighters: int

    def validate_command(self, view: View) -> None:
        [ship] = _get_editable_ships(view, self.seat, (self.ship,))
        _validate_transfer(view, [ship], self.seat, self.owner, self.hex_index)
        design = view.empires[self.seat].get_design(ship)
        for label, value, max_value in (
            ("hull boxes", self.hull, count_hull_boxes(design)),
            ("troops", self.troops, design.troops),
            ("fighters", self.fighters, get_fighter_capacity(design)),
        ):
            require(0 <= value <= max_value, f"It can have from 0 to {max_value:,} {label}.")

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        empire = state.empires[self.seat]
        [ship] = empire.get_ships([self.ship])
        if not self.hull:
            _remove_ships(campaign, self.seat, [ship])
            return
        ship.damage = count_hull_boxes(empire.get_design(ship)) - self.hull
        ship.troops, ship.fighters = self.troops, self.fighters
        transfer_suffix = f", and gives it to {state.names[self.owner]}" if self.owner != self.seat else ""
        text = (
            f"The referee puts {ship.name} at {campaign.starmap.get_hex_name(self.hex_index)} "
            f"with {self.hull:,} hull{transfer_suffix}."
        )
        campaign.log_event(tuple({self.seat, self.owner}), text, self.hex_index, "warn")
        _transfer_ships(campaign, [ship], self.seat, self.owner, self.hex_index)
