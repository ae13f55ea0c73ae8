"""A small map with known lanes, and helpers that advance a Derek campaign on it to a given phase.

Sol - Bright - Cross - Divide - Edge - Far - Antares
 |                       |
Jade                   Inner
 |                       |
Keep                    Veil
"""

from game import catalog
from game.desktop.scenes.menu import start_session
from game.engine.events import Viewer
from game.maps.hexes import Grid
from game.maps.starmap import Star, Starmap
from game.maps.tiled import load_map, write_map
from game.match.match import Match
from game.rulesets.derek.economy import PayUpkeep, suggest_unpaid_ships
from game.rulesets.derek.movement import Move, plan_route
from game.rulesets.derek.options import Options
from game.rulesets.derek.order_execution import Finish

SEAT_NAMES = ["Terran Union", "Antares Clans", "Veil Concord"]
STARS = [
    Star("Sol", 1, 2, home=1),
    Star("Bright", 3, 2),
    Star("Cross", 5, 2),
    Star("Divide", 7, 2),
    Star("Edge", 9, 2),
    Star("Far", 11, 2),
    Star("Antares", 13, 2, home=2),
    Star("Inner", 7, 4),
    Star("Veil", 7, 6, home=3),
    Star("Jade", 1, 4),
    Star("Keep", 1, 6),
]
GRID = Grid(15, 9, "x", False, 64, 56, 32)
HEX_BY_NAME = {star.name: GRID.get_hex_index(star.col, star.row) for star in STARS}


def write_corridor_map(directory, stars=STARS):
    path = directory / "corridor.tmx"
    write_map(path, Starmap("Corridor", GRID, tuple(stars)), 1)
    return path


def create_match(directory, file_stem="war", seed=5, seat_names=SEAT_NAMES, **options):
    loaded_map = load_map(write_corridor_map(directory))
    return Match.create(
        directory / f"{file_stem}.hexreach",
        catalog.load_ruleset("derek"),
        loaded_map,
        seat_names,
        Options(**options),
        "War",
        seed,
    )


def finish_phase(match):
    """Finish the current phase for every pending seat, first paying any upkeep that is due."""
    for seats in match.status.pending_seats:
        view = match.get_view(Viewer(seats))
        if view.own_empire.upkeep_due:
            match.submit_command(Viewer(seats), PayUpkeep(frozenset(suggest_unpaid_ships(view))))
        match.submit_command(Viewer(seats), Finish())


def advance_to_phase(match, turn, phase):
    while match.status.stage != (turn, phase):
        finish_phase(match)
    return match


def send_fleet(match, seat, star_name, fleet_index=0):
    view = match.get_view(Viewer((seat,)))
    fleet = view.own_empire.fleets[fleet_index]
    route = plan_route(view, fleet.hex_index, fleet.ships, HEX_BY_NAME[star_name])
    match.submit_command(Viewer((seat,)), Move(fleet.id, tuple(route)))


def create_contact_at_divide(match, seats=(0, 1)):
    """Move the first fleet of each of `seats` to Divide, and stop in turn 3's declaration phase."""
    advance_to_phase(match, 1, "movement")
    for seat in {0, 1} & set(seats):
        send_fleet(match, seat, "Divide")
    advance_to_phase(match, 2, "movement")
    if 2 in seats:
        send_fleet(match, 2, "Divide")
    return advance_to_phase(match, 3, "declaration")


def open_player_screen(driver, match, seat=0):
    """Open `match` and go through the curtain to the screen of `seat`; return `driver`."""
    start_session(driver.app, match)
    driver.run_until_idle()
    driver.click_control(f"Seat {match.names[seat]}")
    driver.click_control("Show my empire")
    return driver
