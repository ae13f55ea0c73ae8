"""Routes, mandatory withdrawals, and the simultaneous execution of moves."""

from collections.abc import Sequence
from itertools import pairwise

from game.engine.events import Die, Event
from game.errors import UserError, require
from game.maps.hexes import HexIndex
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Empire, Fleet, Ship
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView
from game.text import format_count, format_list


def list_retreat_hexes(view: SeatView, hex_index: HexIndex) -> list[HexIndex]:
    """Return the hexes to which a force at `hex_index` may withdraw, those without rivals first.

    These are the neighbors nearest to another owned system, or all neighbors if none is reachable.
    """
    jump_counts = view.lanes.compute_jump_counts(
        system for system in view.list_owned_systems(view.own_empire.seat) if system != hex_index
    )
    neighbors = view.lanes.get_neighbors(hex_index)
    min_jumps = min(
        (jump_counts[neighbor] for neighbor in neighbors if neighbor in jump_counts), default=None
    )
    allowed_hexes = [neighbor for neighbor in neighbors if jump_counts.get(neighbor) == min_jumps]
    return sorted(allowed_hexes, key=lambda neighbor: (bool(view.list_rivals_at(neighbor)), neighbor))


def list_withdrawing_ships(view: SeatView, hex_index: HexIndex, ships: Sequence[Ship]) -> list[Ship]:
    """Return those of `ships` that must withdraw from `hex_index` and are able to."""
    return [
        ship
        for ship in ships
        if ship.must_withdraw and view.own_empire.can_jump(ship) and view.lanes.get_neighbors(hex_index)
    ]


def find_deployable_base(view: SeatView, ships: Sequence[Ship]) -> Ship | None:
    """Return the first of `ships` that can deploy as a forward base, or None."""
    bases = (
        ship for ship in ships if view.own_empire.get_design(ship).base and view.own_empire.can_jump(ship)
    )
    return next(bases, None) if view.options.forward_bases else None


def list_destinations(view: SeatView, hex_index: HexIndex, ships: Sequence[Ship]) -> list[HexIndex]:
    """Return the hexes that `ships` may reach from `hex_index` in one jump."""
    if not any(map(view.own_empire.can_jump, ships)):
        return []
    if list_withdrawing_ships(view, hex_index, ships):
        return list_retreat_hexes(view, hex_index)
    if find_deployable_base(view, ships):
        return view.starmap.grid.list_hexes_within(hex_index, view.options.jump_range)
    return view.lanes.get_neighbors(hex_index)


def _require_no_mothballed_base(view: SeatView, hex_index: HexIndex) -> None:
    if hex_index in view.mothballed_bases:
        raise UserError(f"The base at {view.get_hex_name(hex_index)} is mothballed, so it is not a stop.")


def plan_route(
    view: SeatView,
    hex_index: HexIndex,
    ships: Sequence[Ship],
    destination: HexIndex,
    via: Sequence[HexIndex] = (),
) -> list[HexIndex]:
    """Return a shortest route from `hex_index` to `destination` that begins with `via`.

    Known rivals are avoided if that adds no jumps. Raise UserError if there is no route.
    """
    route_prefix = list(via)
    if not route_prefix:
        first_stops = list_destinations(view, hex_index, ships)
        if destination in first_stops:
            return [destination]
        if list_withdrawing_ships(view, hex_index, ships):
            jump_counts = view.lanes.compute_jump_counts([destination])
            route_prefix = [min(first_stops, key=lambda neighbor: jump_counts.get(neighbor, 0))]
    avoided_hexes = {occupied_hex for occupied_hex in view.presence if view.list_rivals_at(occupied_hex)}
    _require_no_mothballed_base(view, destination)
    remaining_route = view.lanes.find_route(
        route_prefix[-1] if route_prefix else hex_index, destination, avoided_hexes
    )
    if remaining_route is None:
        raise UserError(f"No chain of lanes leads to {view.get_hex_name(destination)}.")
    return route_prefix + remaining_route


def validate_route(
    view: SeatView, start_hex: HexIndex, ships: Sequence[Ship], route: Sequence[HexIndex]
) -> None:
    """Raise UserError unless `ships` can follow the non-empty `route` from `start_hex`."""
    if not any(map(view.own_empire.can_jump, ships)):
        reason = (
            "is in refit" if ships[0].refit else "is deployed" if ships[0].deployed else "has no FTL drive"
        )
        raise UserError(f"No ship here can jump: {ships[0].name} {reason}.")
    allowed_hexes = list_destinations(view, start_hex, ships)
    if route[0] not in allowed_hexes and list_withdrawing_ships(view, start_hex, ships):
        raise UserError(
            f"A withdrawing force must first jump to {' or '.join(map(view.get_hex_name, allowed_hexes))}."
        )
    # Another base can still deploy in the hex of a mothballed one.
    for hex_index in route[1:] if route[0] in allowed_hexes else route:
        _require_no_mothballed_base(view, hex_index)
    require(
        route[0] in allowed_hexes,
        f"No lane joins {view.get_hex_name(start_hex)} and {view.get_hex_name(route[0])}.",
    )
    for from_hex, to_hex in pairwise(route):
        require(
            from_hex in view.lanes.adjacency, "A base stays where it deploys, so the route must end there."
        )
        require(
            to_hex in view.lanes.adjacency[from_hex],
            f"No lane joins {view.get_hex_name(from_hex)} and {view.get_hex_name(to_hex)}.",
        )


def cancel_invalid_routes(view: SeatView) -> list[Event]:
    """Cancel the routes that a split, merge, refit or lost base has invalidated, and return the events."""
    events = []
    for fleet in view.own_empire.fleets:
        if fleet.route:
            try:
                validate_route(view, fleet.hex_index, fleet.ships, fleet.route)
            except UserError as error:
                fleet.route = []
                events.append(
                    view.create_private_event(
                        f"{fleet.name}'s route is cancelled. {error}", fleet.hex_index, "warn", True
                    )
                )
    return events


class Move(Order, frozen=True):
    """Set a fleet's `route`; an empty route holds. If `ships` is a subset, they form a new fleet."""

    allowed_phases = (Phase.MOVEMENT,)
    wrong_phase_message = "Fleets take orders in the movement phase."

    fleet: int
    route: tuple[HexIndex, ...]
    ships: frozenset[int] = frozenset()

    def list_moving_ships(self, view: SeatView) -> list[Ship]:
        """Return the ships that this order applies to: the whole fleet if `ships` is empty."""
        return [
            ship
            for ship in view.own_empire.get_fleet(self.fleet).ships
            if not self.ships or ship.id in self.ships
        ]

    def validate_command(self, view: SeatView) -> None:
        fleet = view.own_empire.get_fleet(self.fleet)
        ships = self.list_moving_ships(view)
        require(len(ships) >= len(self.ships), f"That ship is not in {fleet.name}.")
        if self.route:
            validate_route(view, fleet.hex_index, ships, self.route)

    def apply_command(self, view: SeatView) -> list[Event]:
        fleet = _detach_ships(
            view.own_empire, view.own_empire.get_fleet(self.fleet), self.list_moving_ships(view)
        )
        fleet.route = list(self.route)
        order_text = (
            f"to {view.get_hex_name(self.route[-1])}, {format_count(len(self.route), 'jump')}"
            if self.route
            else "to hold"
        )
        return [view.create_private_event(f"Ordered {fleet.name} {order_text}.", fleet.hex_index)]


def _detach_ships(empire: Empire, fleet: Fleet, ships: list[Ship]) -> Fleet:
    return fleet if len(ships) == len(fleet.ships) else empire.create_fleet(fleet.hex_index, ships)


def execute_moves(campaign: Campaign) -> None:
    """Move every fleet one jump. Moves are independent, so fleets that swap systems do not meet."""
    for empire in campaign.active_empires:
        view = campaign.build_seat_view(empire.seat)
        for fleet in list(empire.fleets):
            fleet.previous_hex = None
            if not fleet.route and (ships := list_withdrawing_ships(view, fleet.hex_index, fleet.ships)):
                fleet = _detach_ships(empire, fleet, ships)
                fleet.route = list_retreat_hexes(view, fleet.hex_index)[:1]
                campaign.log_event(
                    (empire.seat,),
                    f"{fleet.name} withdraws to {view.get_hex_name(fleet.route[0])}.",
                    fleet.route[0],
                )
            if fleet.route:
                _execute_jump(campaign, view, fleet)
        for ship in empire.list_ships():
            ship.must_withdraw = False


def _execute_jump(campaign: Campaign, view: SeatView, fleet: Fleet) -> None:
    own_empire = view.own_empire
    if stranded_ships := [ship for ship in fleet.ships if not own_empire.can_jump(ship)]:
        stranded_fleet = own_empire.create_fleet(fleet.hex_index, stranded_ships)
        ship_names = format_list(ship.name for ship in stranded_ships)
        campaign.log_event(
            (own_empire.seat,),
            f"{ship_names} cannot jump and stayed behind as {stranded_fleet.name}.",
            fleet.hex_index,
            "warn",
        )
    fleet.previous_hex = fleet.hex_index
    fleet.hex_index = fleet.route.pop(0)
    if fleet.hex_index in view.starmap.systems:
        _survey_system(campaign, own_empire, fleet)
    elif fleet.hex_index not in view.bases and (base := find_deployable_base(view, fleet.ships)):
        # Deployment is permanent, so a second base sent to the same hex stays undeployed.
        base.deployed = not any(ship.deployed for ship in own_empire.list_active_ships(fleet.hex_index))


def _survey_system(campaign: Campaign, empire: Empire, fleet: Fleet) -> None:
    state, hex_index = campaign.state, fleet.hex_index
    if hex_index in empire.yields:
        return
    star = campaign.starmap.systems[hex_index]
    dice: tuple[Die, ...] = ()
    if star.fixed_yield is None and not (state.options.real_dice and hex_index in state.yields):
        # The die is keyed by hex, so it is the same for every empire and does not reveal who came first.
        dice = (campaign.roll_die(10, "A planet's yield", "yield", hex_index),)
    planet_yield = (
        compute_planet_yield(dice[0].face, state.options.planet_value) if dice else star.fixed_yield or 0
    )
    empire.yields[hex_index] = state.yields.setdefault(hex_index, planet_yield)
    text = f"{fleet.name} surveys {star.name}: it yields {empire.yields[hex_index]:,}."
    # Omit a real die, which only the first arrival has, and a die that differs from the stored yield.
    shown_dice = dice if not state.options.real_dice and planet_yield == empire.yields[hex_index] else ()
    campaign.log_event((empire.seat,), text, hex_index, "good", shown_dice)


def compute_planet_yield(face: int, planet_value: str) -> int:
    """Return the yield in points for the d10 `face` under the `planet_value` option."""
    return face * (20 if planet_value == "d10x20" else 10)
