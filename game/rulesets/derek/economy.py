"""Income, upkeep and reactivation: the economic phase apart from the yards."""

from collections.abc import Callable, Collection

from msgspec import Struct

from game.campaign.orders import require_funds
from game.engine.events import Event
from game.errors import require
from game.rulesets.derek import yards
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Account, Fleet, Ship, ShipLocation
from game.rulesets.derek.ships import format_ship_names
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.text import format_count

UPKEEP_PERCENT = 15


def compute_upkeep(cost: int) -> int:
    """Return the upkeep of ships worth `cost` points, rounded up."""
    return -(-cost * UPKEEP_PERCENT // 100)


def get_available_funds(view: SeatView, unsupplied_fleet: Fleet | None) -> int:
    """Return the points in the cargo of `unsupplied_fleet`, or in the treasury if it is None."""
    return unsupplied_fleet.cargo if unsupplied_fleet else view.own_empire.treasury


def deduct_funds(
    view: SeatView, unsupplied_fleet: Fleet | None, account: Account, label: str, amount: int
) -> None:
    """Deduct `amount` points from the cargo of `unsupplied_fleet`, or from the treasury if it is None."""
    if not unsupplied_fleet:
        view.own_empire.record_transaction(view.turn, account, label, -amount)
        return
    for ship in unsupplied_fleet.ships:
        deducted = min(ship.cargo, amount)
        ship.cargo -= deducted
        amount -= deducted


def require_available_funds(
    view: SeatView, unsupplied_fleet: Fleet | None, price: int, item_name: str
) -> None:
    """Raise UserError, naming `item_name`, if `price` exceeds the available funds."""
    if unsupplied_fleet:
        require(
            price <= unsupplied_fleet.cargo,
            f"{item_name} costs {price:,}; "
            f"{unsupplied_fleet.name} is out of supply and carries {unsupplied_fleet.cargo:,}.",
        )
    else:
        require_funds(view, price, item_name)


class UpkeepBill(Struct):
    """Ships whose upkeep is paid from one source: the cargo of `unsupplied_fleet`, or else the treasury."""

    unsupplied_fleet: Fleet | None
    ships: list[Ship]

    def compute_amount_due(self, view: SeatView, unpaid_ids: Collection[int] = ()) -> int:
        """Return the points of upkeep and arrears for this bill's ships other than `unpaid_ids`."""
        paid_ships = [ship for ship in self.ships if ship.id not in unpaid_ids]
        arrears = sum(ship.arrears for ship in paid_ships)
        return compute_upkeep(view.own_empire.sum_ship_costs(paid_ships)) + arrears


def list_upkeep_bills(view: SeatView) -> list[UpkeepBill]:
    """Return the non-empty bills of this turn: the treasury's, then each unsupplied fleet's."""
    bills = [UpkeepBill(None, [])]
    for fleet in view.own_empire.fleets:
        owing_ships = [ship for ship in fleet.ships if ship.paid_turn < view.turn]
        if fleet.hex_index in view.own_empire.supply:
            bills[0].ships += owing_ships
        else:
            bills.append(UpkeepBill(fleet, owing_ships))
    return [bill for bill in bills if bill.ships]


def suggest_unpaid_ships(view: SeatView, sort_key: Callable[[Ship], float] | None = None) -> set[int]:
    """Return the ids of the ships left unpaid when each bill is paid in `sort_key` order.

    The default order is cheapest first, which keeps as many ships as possible.
    """
    unpaid_ids = set()
    for bill in list_upkeep_bills(view):
        total_cost = total_arrears = 0
        funds = get_available_funds(view, bill.unsupplied_fleet)
        for ship in sorted(bill.ships, key=sort_key or (lambda ship: view.own_empire.get_design(ship).cost)):
            ship_cost = view.own_empire.get_design(ship).cost
            if compute_upkeep(total_cost + ship_cost) + total_arrears + ship.arrears <= funds:
                total_cost += ship_cost
                total_arrears += ship.arrears
            else:
                unpaid_ids.add(ship.id)
    return unpaid_ids


def begin_economic_phase(campaign: Campaign) -> None:
    """Start each empire's ledger, pay its income, and settle its upkeep if none is owed."""
    for empire in campaign.active_empires:
        view = campaign.build_seat_view(empire.seat)
        empire.brought_forward = empire.treasury
        empire.ledger = []
        owned_systems = view.list_owned_systems(empire.seat)
        for hex_index in owned_systems:
            empire.record_transaction(
                view.turn, "Income", view.get_hex_name(hex_index), view.yields[hex_index]
            )
        campaign.log_event(
            (empire.seat,),
            f"Income of {view.income:,} from {format_count(len(owned_systems), 'system')}.",
            tone="good",
        )
        empire.upkeep_due = True
        if not list_upkeep_bills(view):
            campaign.events += PayUpkeep().apply_command(view)


class PayUpkeep(Order, frozen=True):
    """Pay upkeep for all ships except the ids in `unpaid`, then complete the due builds and refits."""

    allowed_phases = (Phase.ECONOMIC,)
    wrong_phase_message = "Upkeep is paid in the economic phase."

    unpaid: frozenset[int] = frozenset()

    def validate_command(self, view: SeatView) -> None:
        require(view.own_empire.upkeep_due, "This phase's upkeep is already settled.")
        bills = list_upkeep_bills(view)
        require(
            self.unpaid <= {ship.id for bill in bills for ship in bill.ships}, "That ship owes no upkeep."
        )
        for bill in bills:
            require_available_funds(
                view, bill.unsupplied_fleet, bill.compute_amount_due(view, self.unpaid), "Upkeep"
            )

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        events = []
        for bill in list_upkeep_bills(view):
            paid_ships = [ship for ship in bill.ships if ship.id not in self.unpaid]
            amount_due = bill.compute_amount_due(view, self.unpaid)
            total_cost = own_empire.sum_ship_costs(paid_ships)
            label = f"{UPKEEP_PERCENT}% of {total_cost:,} for {format_count(len(paid_ships), 'ship')}"
            if any(ship.arrears for ship in paid_ships):
                label += " and arrears"
            deduct_funds(view, bill.unsupplied_fleet, "Upkeep", label, amount_due)
            if amount_due:
                source_text = (
                    f" from the holds of {bill.unsupplied_fleet.name}" if bill.unsupplied_fleet else ""
                )
                events.append(view.create_private_event(f"Paid upkeep of {amount_due:,}{source_text}."))
            for ship in paid_ships:
                ship.paid_turn = view.turn
                ship.arrears = 0
        if self.unpaid:
            events += _penalize_unpaid_ships(view, own_empire.locate_ships(self.unpaid))
        own_empire.upkeep_due = False
        return events + yards.complete_due_work(view)


def _penalize_unpaid_ships(view: SeatView, locations: list[ShipLocation]) -> list[Event]:
    """Mothball the ships of `locations`, or put them in arrears if the house rules allow it."""
    events = []
    degraded_locations = [
        location
        for location in locations
        if view.options.unpaid_ships == "degrade" and not location.ship.arrears
    ]
    for ship, _, _ in degraded_locations:
        # The arrears replace this phase's upkeep, so it is not owed a second time.
        ship.arrears = compute_upkeep(view.own_empire.get_design(ship).cost)
        ship.paid_turn = view.turn
    if degraded_locations:
        events.append(
            view.create_private_event(
                f"Unpaid and in arrears: {format_ship_names(degraded_locations)}.",
                degraded_locations[0].hex_index,
                "warn",
                True,
            )
        )
    if mothballed_locations := [location for location in locations if location.ship.paid_turn < view.turn]:
        view.own_empire.mothball_ships(mothballed_locations)
        events.append(
            view.create_private_event(
                f"Unpaid and mothballed: {format_ship_names(mothballed_locations)}.",
                mothballed_locations[0].hex_index,
                "warn",
                True,
            )
        )
    return events


class PayArrears(Order, frozen=True):
    """Pay the arrears of `ships`, from the fleet's cargo if it is out of supply."""

    allowed_phases = (Phase.ECONOMIC, Phase.MOVEMENT)
    wrong_phase_message = "Arrears are paid in the economic or movement phase."

    fleet: int
    ships: tuple[int, ...]

    def _list_ships_in_arrears(self, view: SeatView) -> list[Ship]:
        return [
            ship
            for ship in view.own_empire.get_fleet(self.fleet).ships
            if ship.id in self.ships and ship.arrears
        ]

    def compute_price(self, view: SeatView) -> int:
        """Return the total arrears, in points."""
        return sum(ship.arrears for ship in self._list_ships_in_arrears(view))

    def validate_command(self, view: SeatView) -> None:
        require(self._list_ships_in_arrears(view), "None of these ships is in arrears.")
        require_available_funds(
            view,
            get_fleet_if_unsupplied(view, view.own_empire.get_fleet(self.fleet)),
            self.compute_price(view),
            "Paying the arrears",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        fleet = view.own_empire.get_fleet(self.fleet)
        price = self.compute_price(view)
        deduct_funds(view, get_fleet_if_unsupplied(view, fleet), "Upkeep", f"Arrears of {fleet.name}", price)
        for ship in self._list_ships_in_arrears(view):
            ship.arrears = 0
        return [view.create_private_event(f"Paid arrears of {price:,} for {fleet.name}.", fleet.hex_index)]


def get_fleet_if_unsupplied(view: SeatView, fleet: Fleet) -> Fleet | None:
    """Return `fleet` if it is out of supply and must pay from its cargo, otherwise None."""
    return None if fleet.hex_index in view.own_empire.supply else fleet


class Reactivate(yards.YardOrder, frozen=True):
    """Return mothballed ships that are in supply to active service."""

    wrong_phase_message = "Ships come out of mothballs only in an economic phase."

    ships: tuple[int, ...]

    def compute_price(self, view: SeatView) -> int:
        """Return the upkeep and arrears that the ships owe, in points."""
        ships = [location.ship for location in view.own_empire.locate_ships(self.ships)]
        # A ship mothballed after this phase's upkeep was paid does not pay twice.
        owing_ships = [
            ship for ship in ships if ship.paid_turn < view.turn or view.phase is not Phase.ECONOMIC
        ]
        arrears = sum(ship.arrears for ship in ships)
        return compute_upkeep(view.own_empire.sum_ship_costs(owing_ships)) + arrears

    def validate_command(self, view: SeatView) -> None:
        super().validate_command(view)
        for ship, hex_index, fleet in view.own_empire.locate_ships(self.ships):
            require(not fleet, f"{ship.name} is not mothballed.")
            require(hex_index in view.own_empire.supply, f"{view.get_hex_name(hex_index)} is out of supply.")
        require_funds(view, self.compute_price(view), "Reactivation")

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        price = self.compute_price(view)
        locations = view.own_empire.locate_ships(self.ships)
        own_empire.record_transaction(view.turn, "Reactivation", format_ship_names(locations), -price)
        own_empire.remove_ships(location.ship for location in locations)
        for ship, hex_index, _ in locations:
            ship.paid_turn = view.turn
            ship.arrears = 0
            own_empire.station_ships(hex_index, [ship])
        return [
            view.create_private_event(
                f"Reactivated {format_ship_names(locations)} for {price:,}.", locations[0].hex_index
            )
        ]
