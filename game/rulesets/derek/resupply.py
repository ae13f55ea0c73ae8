"""Cargo, consumables and repairs."""

from game.campaign.orders import require_funds
from game.engine.events import Event
from game.errors import require
from game.rulesets.derek.commands import Order
from game.rulesets.derek.economy import deduct_funds, get_fleet_if_unsupplied, require_available_funds
from game.rulesets.derek.empire import Empire, Fleet, Ship
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.rulesets.derek.yards import require_uncontested
from game.text import format_count


def _get_fleet_ships(fleet: Fleet, ship_ids: list[int]) -> list[Ship]:
    ships = [ship for ship in fleet.ships if ship.id in ship_ids]
    require(len(ships) == len(ship_ids), f"That ship is not in {fleet.name}.")
    return ships


def _require_no_arrears(ship: Ship, action_text: str) -> None:
    require(
        not ship.arrears, f"{ship.name} cannot {action_text} until its arrears of {ship.arrears:,} are paid."
    )


class SetCargo(Order, frozen=True):
    """Load or unload cargo until each ship holds the amount that `points` gives for its id."""

    allowed_phases = (Phase.SET_UP, Phase.ECONOMIC, Phase.MOVEMENT)
    wrong_phase_message = "Cargo is handled in the economic and movement phases."

    fleet: int
    points: dict[int, int]

    def compute_price(self, own_empire: Empire) -> int:
        """Return the net points loaded, which is negative if more are unloaded."""
        return sum(
            self.points[ship.id] - ship.cargo
            for ship in _get_fleet_ships(own_empire.get_fleet(self.fleet), list(self.points))
        )

    def validate_command(self, view: SeatView) -> None:
        fleet = view.own_empire.get_fleet(self.fleet)
        require(self.points, "No ship here has cargo boxes.")
        require(fleet.hex_index in view.own_empire.supply, "Cargo can be loaded and unloaded only in supply.")
        for ship in _get_fleet_ships(fleet, list(self.points)):
            capacity = view.own_empire.get_cargo_capacity(ship)
            require(
                0 <= self.points[ship.id] <= capacity, f"{ship.name} holds from 0 to {capacity:,} points."
            )
        require_funds(view, self.compute_price(view.own_empire), "That cargo")

    def apply_command(self, view: SeatView) -> list[Event]:
        fleet = view.own_empire.get_fleet(self.fleet)
        price = self.compute_price(view.own_empire)
        view.own_empire.record_transaction(
            view.turn, "Cargo", f"{'Loaded on' if price > 0 else 'Unloaded from'} {fleet.name}", -price
        )
        for ship in _get_fleet_ships(fleet, list(self.points)):
            ship.cargo = self.points[ship.id]
        return [
            view.create_private_event(
                f"{fleet.name} now carries {format_count(fleet.cargo, 'point')}.", fleet.hex_index
            )
        ]


class Rearm(Order, frozen=True):
    """Replace spent consumables, paying from the fleet's cargo if it is out of supply."""

    allowed_phases = (Phase.MOVEMENT,)
    wrong_phase_message = "Consumables are replaced in the movement phase, before moving."

    fleet: int
    # The quantity of each consumable kind, by ship id.
    bought: dict[int, dict[str, int]]

    def compute_price(self, own_empire: Empire) -> int:
        """Return the cost of the consumables, in points."""
        return sum(
            store.unit_cost * self.bought[ship.id].get(store.kind, 0)
            for ship in _get_fleet_ships(own_empire.get_fleet(self.fleet), list(self.bought))
            for store in own_empire.get_design(ship).consumables
        )

    def validate_command(self, view: SeatView) -> None:
        fleet = view.own_empire.get_fleet(self.fleet)
        require(
            any(any(counts_by_kind.values()) for counts_by_kind in self.bought.values()),
            "There is nothing to replace.",
        )
        for ship in _get_fleet_ships(fleet, list(self.bought)):
            for kind, quantity in self.bought[ship.id].items():
                require(
                    0 <= quantity <= ship.spent.get(kind, 0),
                    f"{ship.name} has no room for {quantity} {kind}.",
                )
                if quantity:
                    _require_no_arrears(ship, "rearm")
        require_available_funds(
            view, get_fleet_if_unsupplied(view, fleet), self.compute_price(view.own_empire), "Rearming"
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        fleet = view.own_empire.get_fleet(self.fleet)
        price = self.compute_price(view.own_empire)
        deduct_funds(view, get_fleet_if_unsupplied(view, fleet), "Consumables", fleet.name, price)
        for ship in _get_fleet_ships(fleet, list(self.bought)):
            still_spent = {
                kind: spent_count - self.bought[ship.id].get(kind, 0)
                for kind, spent_count in ship.spent.items()
            }
            ship.spent = {kind: spent_count for kind, spent_count in still_spent.items() if spent_count}
        source_text = " from its holds" if get_fleet_if_unsupplied(view, fleet) else ""
        return [
            view.create_private_event(f"Rearmed {fleet.name} for {price:,}{source_text}.", fleet.hex_index)
        ]


class Repair(Order, frozen=True):
    """Repair hull at an uncontested own system in supply. `boxes` gives the hull boxes for each ship id."""

    allowed_phases = (Phase.MOVEMENT,)
    wrong_phase_message = "Hull is repaired in the movement phase, before moving."

    fleet: int
    boxes: dict[int, int]

    def compute_price(self, own_empire: Empire) -> int:
        """Return the cost of the repairs, in points."""
        ships = _get_fleet_ships(own_empire.get_fleet(self.fleet), list(self.boxes))
        return sum(self.boxes[ship.id] * own_empire.get_design(ship).hull_price for ship in ships)

    def validate_command(self, view: SeatView) -> None:
        fleet = view.own_empire.get_fleet(self.fleet)
        require(any(self.boxes.values()), "There is nothing to repair.")
        require_uncontested(view, fleet.hex_index, "Repair")
        require(
            fleet.hex_index in view.own_empire.supply, f"Repair needs supply, and {fleet.name} is cut off."
        )
        for ship in _get_fleet_ships(fleet, list(self.boxes)):
            require(0 <= self.boxes[ship.id] <= ship.damage, f"{ship.name} has lost only {ship.damage} hull.")
            if self.boxes[ship.id]:
                _require_no_arrears(ship, "be repaired")
        require_funds(view, self.compute_price(view.own_empire), "The repair")

    def apply_command(self, view: SeatView) -> list[Event]:
        fleet = view.own_empire.get_fleet(self.fleet)
        price = self.compute_price(view.own_empire)
        boxes_text = format_count(sum(self.boxes.values()), "hull box", "hull boxes")
        view.own_empire.record_transaction(view.turn, "Repairs", f"{fleet.name}, {boxes_text}", -price)
        for ship in _get_fleet_ships(fleet, list(self.boxes)):
            ship.damage -= self.boxes[ship.id]
        return [
            view.create_private_event(
                f"Repaired {boxes_text} in {fleet.name} for {price:,}.", fleet.hex_index
            )
        ]
