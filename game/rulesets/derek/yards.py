"""Builds, refits and launches."""

from msgspec import field
from msgspec.structs import replace

from game.campaign.orders import require_funds
from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Build, RefitWork, Ship
from game.rulesets.derek.options import Options
from game.rulesets.derek.ships import create_ships, require_ship_quota
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.ships.designs import Design, classify_mass, validate_design
from game.text import format_list

MAX_REFIT_PERCENT = 40
QUICK_REFIT_PERCENT = 25


def count_build_phases(mass: int, options: Options) -> int:
    """Return the number of economic phases needed to build a ship of `mass`."""
    return options.build_times[max(classify_mass(mass) - 1, 0)]


def count_refit_phases(mass: int, refit_points: int, original_cost: int, options: Options) -> int:
    """Return the economic phases that a refit takes: a quarter or half of the build time, rounded up."""
    divisor = 4 if refit_points * 100 <= original_cost * QUICK_REFIT_PERCENT else 2
    return -(-count_build_phases(mass, options) // divisor)


def get_refit_allowance(ship: Ship) -> int:
    """Return the points of refits that `ship` may still receive."""
    return ship.original_cost * MAX_REFIT_PERCENT // 100 - ship.refitted


def compute_due_turn(view: SeatView, phase_count: int) -> int:
    """Return the turn on which work of `phase_count` phases ends, if ordered as early as possible."""
    start_turn = view.turn if view.phase is Phase.ECONOMIC else view.next_economic_turn
    return start_turn + phase_count * view.options.economic_interval


def require_uncontested(view: SeatView, hex_index: HexIndex, action_name: str) -> None:
    """Raise UserError, naming `action_name`, unless the viewer owns `hex_index` and no rival is there."""
    system_name = view.get_hex_name(hex_index)
    require(
        view.owners.get(hex_index) == view.own_empire.seat,
        f"{action_name} needs a system you own, and {system_name} is not one.",
    )
    require(
        not view.list_rivals_at(hex_index),
        f"{action_name} needs an uncontested system, and rival ships are at {system_name}.",
    )


def complete_due_work(view: SeatView) -> list[Event]:
    """Launch the builds and finish the refits that are due, and return the resulting events."""
    own_empire = view.own_empire
    events = []
    due_builds = [build for build in own_empire.builds if build.due <= view.turn]
    own_empire.builds = [build for build in own_empire.builds if build.due > view.turn]
    launched_by_hex: dict[HexIndex, list[Ship]] = {}
    for build, ship in zip(
        due_builds, create_ships(view, [build.design for build in due_builds]), strict=True
    ):
        launched_by_hex.setdefault(build.hex_index, []).append(ship)
    for hex_index, ships in launched_by_hex.items():
        own_empire.station_ships(hex_index, ships)
        ship_names = format_list(f"{ship.name} ({own_empire.get_design(ship).name})" for ship in ships)
        events.append(
            view.create_private_event(
                f"Launched at {view.get_hex_name(hex_index)}: {ship_names}.", hex_index, "good", True
            )
        )
    for ship, hex_index, fleet in own_empire.iter_ship_locations():
        if ship.refit and not fleet:
            # Ships in refit pay upkeep, so no work is done on one in mothballs.
            ship.refit.due += view.options.economic_interval
        elif ship.refit and ship.refit.due <= view.turn:
            _finish_refit(view, ship, ship.refit)
            events.append(
                view.create_private_event(f"{ship.name} has finished its refit.", hex_index, "good", True)
            )
    return events


def _finish_refit(view: SeatView, ship: Ship, refit: RefitWork) -> None:
    ship.design = refit.design
    ship.refit = None
    ship.refitted += refit.size
    design = view.own_empire.get_design(ship)
    ship.damage = min(ship.damage, design.hull - 1)
    ship.spent = {
        store.kind: min(ship.spent[store.kind], store.count)
        for store in design.consumables
        if store.kind in ship.spent
    }
    overflow = max(ship.cargo - view.own_empire.get_cargo_capacity(ship), 0)
    ship.cargo -= overflow
    view.own_empire.record_transaction(view.turn, "Cargo", f"Unloaded from {ship.name}", overflow)


class YardOrder(Order, frozen=True):
    """Base class of the orders that need an economic phase whose upkeep is settled."""

    allowed_phases = (Phase.ECONOMIC,)
    wrong_phase_message = "Yards take orders only in an economic phase."

    def validate_command(self, view: SeatView) -> None:
        require(not view.own_empire.upkeep_due, "Settle this phase's upkeep first.")


class OrderBuild(YardOrder, frozen=True):
    """Pay for a ship of `design`, to be built at `hex_index`."""

    design: int
    hex_index: HexIndex = field(name="place")

    def validate_command(self, view: SeatView) -> None:
        super().validate_command(view)
        require(self.design in view.own_empire.catalog, "There is no such design.")
        require_uncontested(view, self.hex_index, "Building")
        design = view.own_empire.designs[self.design]
        require_funds(view, design.cost, design.name)
        require_ship_quota(view, 1)

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        design = view.own_empire.designs[self.design]
        yard_name = view.get_hex_name(self.hex_index)
        due_turn = compute_due_turn(view, count_build_phases(design.mass, view.options))
        own_empire.builds.append(
            Build(own_empire.allocate_id(), self.design, self.hex_index, view.turn, due_turn)
        )
        own_empire.record_transaction(view.turn, "Builds", f"{design.name} at {yard_name}", -design.cost)
        return [
            view.create_private_event(
                f"Ordered {design.name} at {yard_name} for {design.cost:,}, due on turn {due_turn}.",
                self.hex_index,
            )
        ]


class CancelBuild(YardOrder, frozen=True):
    """Cancel a build ordered in this phase, with a full refund."""

    wrong_phase_message = "A build can be cancelled only in the phase it was ordered."

    build: int

    def validate_command(self, view: SeatView) -> None:
        require(
            any(build.id == self.build and build.ordered == view.turn for build in view.own_empire.builds),
            self.wrong_phase_message,
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        build = next(build for build in view.own_empire.builds if build.id == self.build)
        view.own_empire.builds.remove(build)
        design = view.own_empire.designs[build.design]
        yard_name = view.get_hex_name(build.hex_index)
        view.own_empire.record_transaction(
            view.turn, "Builds", f"{design.name} at {yard_name} cancelled", design.cost
        )
        return [view.create_private_event(f"Cancelled {design.name} at {yard_name}.", build.hex_index)]


def _compute_added_parts_price(old_design: Design, new_design: Design) -> int:
    """Return the price of the added hull and consumables. Removed parts earn no credit."""
    old_counts = {store.kind: store.count for store in old_design.consumables}
    added_stores = (
        replace(store, count=max(store.count - old_counts.get(store.kind, 0), 0))
        for store in new_design.consumables
    )
    return replace(
        new_design, hull=max(new_design.hull - old_design.hull, 0), consumables=tuple(added_stores)
    ).known_parts_cost


class OrderRefit(YardOrder, frozen=True):
    """Refit a ship to `design`. The player states the points `added` and `removed`, which set its cost."""

    ship: int
    design: Design
    added: int
    removed: int

    @property
    def size(self) -> int:
        """The points that count against the ship's refit allowance."""
        return max(self.added, self.removed)

    def _build_refitted_design(self, old_design: Design) -> Design:
        return validate_design(
            replace(self.design, name=old_design.name, cost=old_design.cost + self.added - self.removed)
        )

    def compute_due_turn(self, view: SeatView) -> int:
        """Return the turn on which this refit would finish."""
        ship = view.own_empire.locate_ships([self.ship])[0].ship
        return compute_due_turn(
            view, count_refit_phases(self.design.mass, self.size, ship.original_cost, view.options)
        )

    def validate_ship(self, view: SeatView) -> Ship:
        """Return the ship, or raise UserError if it cannot be refitted now, whatever the new design."""
        super().validate_command(view)
        ship, hex_index, fleet = view.own_empire.locate_ships([self.ship])[0]
        require(fleet, f"{ship.name} is mothballed.")
        require(not ship.refit, f"{ship.name} is already in refit.")
        require(not ship.must_withdraw, f"{ship.name} must withdraw first.")
        require(view.owners.get(hex_index) == view.own_empire.seat, "A refit needs a system you own.")
        require(get_refit_allowance(ship), f"{ship.name} has had all the refits it may.")
        return ship

    def validate_command(self, view: SeatView) -> None:
        ship = self.validate_ship(view)
        old_design = view.own_empire.get_design(ship)
        require(self.design.mass == old_design.mass, "A refit cannot change a ship's mass.")
        require(
            min(self.added, self.removed) >= 0 and self.size,
            "Give the points that the refit adds or removes.",
        )
        require(
            self.size <= get_refit_allowance(ship),
            f"All refits together may not pass {MAX_REFIT_PERCENT}% of the original cost: "
            f"{ship.name} has {get_refit_allowance(ship):,} points left.",
        )
        new_design = self._build_refitted_design(old_design)
        old_unit_costs = {store.kind: store.unit_cost for store in old_design.consumables}
        require(
            new_design.hull_price == old_design.hull_price
            and all(
                old_unit_costs.get(store.kind, store.unit_cost) == store.unit_cost
                for store in new_design.consumables
            ),
            "A refit cannot change the price of a hull box, or of a consumable the ship already carries.",
        )
        parts_price = _compute_added_parts_price(old_design, new_design)
        require(
            parts_price <= self.added, f"The extra hull and consumables alone add {parts_price:,} points."
        )
        require_funds(view, self.added, "The refit")

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        ship, hex_index, _ = own_empire.locate_ships([self.ship])[0]
        design_id = own_empire.allocate_id()
        own_empire.designs[design_id] = self._build_refitted_design(own_empire.get_design(ship))
        ship.refit = RefitWork(design_id, self.size, self.added, view.turn, self.compute_due_turn(view))
        own_empire.record_transaction(view.turn, "Refits", ship.name, -self.added)
        return [
            view.create_private_event(
                f"Began refitting {ship.name} for {self.added:,}, due on turn {ship.refit.due}.", hex_index
            )
        ]


class CancelRefit(YardOrder, frozen=True):
    """Cancel a refit ordered in this phase, with a full refund."""

    wrong_phase_message = "A refit can be cancelled only in the phase it was ordered."

    ship: int

    def validate_command(self, view: SeatView) -> None:
        refit = view.own_empire.locate_ships([self.ship])[0].ship.refit
        require(refit and refit.ordered == view.turn, self.wrong_phase_message)

    def apply_command(self, view: SeatView) -> list[Event]:
        ship, hex_index, _ = view.own_empire.locate_ships([self.ship])[0]
        assert ship.refit
        view.own_empire.record_transaction(view.turn, "Refits", f"{ship.name} cancelled", ship.refit.paid)
        del view.own_empire.designs[ship.refit.design]
        ship.refit = None
        return [view.create_private_event(f"Cancelled the refit of {ship.name}.", hex_index)]
