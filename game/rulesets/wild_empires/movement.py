"""Troop loading, and movement under the logistics rule."""

from collections.abc import Container
from itertools import pairwise

from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.commands import Order, get_colocated_ships, require_own_planet
from game.rulesets.wild_empires.empire import Ship, adjust_troops_aboard, count_troops
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView
from game.text import format_count, format_list


def has_logistics_support(view: SeatView, start: HexIndex, end: HexIndex) -> bool:
    """Return whether `start` or `end` is neutral or the viewer's, as simple logistics requires of a move."""
    get_owner, seat = view.owners.get, view.own_empire.seat
    return get_owner(start, seat) == seat or get_owner(end, seat) == seat


def list_destinations(view: SeatView, hex_index: HexIndex) -> list[HexIndex]:
    """Return the adjacent sectors that the viewer's ships may move to from `hex_index`."""
    return [
        neighbor
        for neighbor in view.sectors.adjacency[hex_index]
        if has_logistics_support(view, hex_index, neighbor)
    ]


def build_predecessor_map(
    view: SeatView, start: HexIndex, avoided_hexes: Container[HexIndex] = ()
) -> dict[HexIndex, HexIndex]:
    """Map each sector reachable from `start` to its predecessor, in breadth-first order.

    A route may start or end in `avoided_hexes`, but not pass through them. `start` maps to itself.
    """
    predecessors = {start: start}
    queue = [start]
    for hex_index in queue:
        if hex_index != start and hex_index in avoided_hexes:
            continue
        for neighbor in list_destinations(view, hex_index):
            if neighbor not in predecessors:
                predecessors[neighbor] = hex_index
                queue.append(neighbor)
    return predecessors


def reconstruct_route(predecessors: dict[HexIndex, HexIndex], end: HexIndex) -> list[HexIndex]:
    """Return the route to `end` in `predecessors`, excluding the start sector."""
    route = []
    while predecessors[end] != end:
        route.append(end)
        end = predecessors[end]
    return route[::-1]


def find_route(view: SeatView, start: HexIndex, end: HexIndex) -> list[HexIndex]:
    """Return a shortest route from `start` to `end`, preferring one that avoids rival ships.

    The route excludes `start`. Raise `UserError` if no route exists.
    """
    predecessors = build_predecessor_map(view, start)
    require(
        end in predecessors,
        f"Logistics: no way leads to {view.get_hex_name(end)}, "
        "as each move must start or end in a sector that is neutral or yours.",
    )
    rival_hexes = {hex_index for hex_index in view.forces if view.list_rival_forces(hex_index)}
    safe_predecessors = build_predecessor_map(view, start, rival_hexes)
    candidates = safe_predecessors, predecessors
    return min((reconstruct_route(candidate, end) for candidate in candidates if end in candidate), key=len)


class Move(Order, frozen=True):
    """Move `ships` one sector per phase until `route` ends or a battle starts. An empty route holds."""

    allowed_steps = (Step.ORDERS,)
    wrong_step_message = "Moves are plotted in the orders step of a movement and combat phase."

    ships: tuple[int, ...]
    route: tuple[HexIndex, ...] = ()

    def validate_command(self, view: SeatView) -> None:
        ships = get_colocated_ships(view, self.ships)
        non_ftl_names = [ship.name for ship in ships if not view.own_empire.get_design(ship).ftl]
        require(
            not (non_ftl_names and self.route),
            f"A ship needs an FTL drive to move, and there is none on {format_list(non_ftl_names)}.",
        )
        for start, end in pairwise([ships[0].hex_index, *self.route]):
            require(end in view.sectors.adjacency, "There is no such sector.")
            sector_names = f"{view.get_hex_name(start)} and {view.get_hex_name(end)}"
            require(
                end in view.sectors.adjacency[start],
                f"Ships move to an adjacent sector, and {sector_names} are not.",
            )
            require(
                has_logistics_support(view, start, end),
                (
                    f"Logistics: a move must start or end in a sector that "
                    f"is neutral or yours, and {sector_names} are rivals'."
                ),
            )

    def apply_command(self, view: SeatView) -> list[Event]:
        ships = view.own_empire.get_ships(self.ships)
        for ship in ships:
            ship.route = list(self.route)
        ship_names = format_list((ship.name for ship in ships), 3)
        destination_text = view.get_hex_name(self.route[-1]) if self.route else "hold"
        hex_index = ships[0].hex_index
        text = f"Ordered {ship_names}, at {view.get_hex_name(hex_index)}, to {destination_text}."
        return [view.create_private_event(text, hex_index)]


def compute_load_range(view: SeatView, ships: list[Ship]) -> tuple[int, int]:
    """Return the minimum and maximum `LoadTroops.troops` for `ships`. Negative values unload."""
    hex_index = ships[0].hex_index
    garrison = view.get_garrison(hex_index)
    troops_aboard = count_troops(ships)
    max_unload = max(0, min(troops_aboard, view.get_garrison_limit(hex_index) - garrison))
    max_load = max(0, min(view.own_empire.count_troop_spaces(ships) - troops_aboard, garrison - 1))
    return -max_unload, max_load


class LoadTroops(Order, frozen=True):
    """Load `troops` from a planet onto `ships`, or unload them if `troops` is negative."""

    allowed_steps = Step.ORDERS, Step.ECONOMICS
    wrong_step_message = "Troops are loaded and unloaded before moving, or in the economics phase."

    ships: tuple[int, ...]
    troops: int

    def validate_command(self, view: SeatView) -> None:
        ships = get_colocated_ships(view, self.ships)
        hex_index = ships[0].hex_index
        free_spaces = view.own_empire.count_troop_spaces(ships) - count_troops(ships)
        require_own_planet(view, hex_index, "Troops are loaded and unloaded at your own planets")
        garrison = view.get_garrison(hex_index)
        planet_name = view.get_hex_name(hex_index)
        require(self.troops, "No troops would move.")
        require(
            self.troops <= free_spaces,
            f"One troop space holds one troop, and those ships have {free_spaces:,} free.",
        )
        require(
            -self.troops <= count_troops(ships),
            f"Those ships carry {format_count(count_troops(ships), 'troop')}.",
        )
        require(
            self.troops < max(garrison, 1),
            f"One troop must stay to hold {planet_name}, which has {garrison:,}.",
        )
        require(
            garrison - self.troops <= view.get_garrison_limit(hex_index),
            f"{planet_name} holds at most {view.get_garrison_limit(hex_index):,} troops.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        ships = view.own_empire.get_ships(self.ships)
        hex_index = ships[0].hex_index
        adjust_troops_aboard(own_empire, ships, self.troops)
        own_empire.garrison_changes[hex_index] = own_empire.garrison_changes.get(hex_index, 0) - self.troops
        verb = "Loaded" if self.troops > 0 else "Unloaded"
        return [
            view.create_private_event(
                f"{verb} {format_count(abs(self.troops), 'troop')} at {view.get_hex_name(hex_index)}.",
                hex_index,
            )
        ]


def execute_moves(campaign: Campaign) -> None:
    """Advance every ship one sector along its route. Moves are simultaneous, so swapping fleets pass."""
    state = campaign.state
    for empire in campaign.active_empires:
        for ship in empire.ships:
            ship.came_from = ship.hex_index if ship.route else None
            if ship.route:
                ship.hex_index = ship.route.pop(0)
                ship.arrived = state.absolute_phase
                if state.owners.get(ship.hex_index) != empire.seat:
                    campaign.cancel_standby(state.owners.get(ship.hex_index))


def cancel_unsupported_routes(campaign: Campaign) -> None:
    """Clear each route whose next move lost logistics support because a planet changed owner."""
    for empire in campaign.active_empires:
        moving_ships = [ship for ship in empire.ships if ship.route]
        view = campaign.build_seat_view(empire.seat)
        halted_ships = [
            ship for ship in moving_ships if not has_logistics_support(view, ship.hex_index, ship.route[0])
        ]
        for hex_index in dict.fromkeys(ship.hex_index for ship in halted_ships):
            sector_name = view.get_hex_name(hex_index)
            text = f"Your ships halt at {sector_name}: logistics no longer allow their next move."
            campaign.log_event((empire.seat,), text, hex_index, "warn")
            campaign.cancel_standby(empire.seat)
        for ship in halted_ships:
            ship.route = []
