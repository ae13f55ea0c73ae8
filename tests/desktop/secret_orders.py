"""Secret orders for a rival seat, for tests that no other viewer can detect them."""

from game.engine.events import Viewer
from game.rulesets.derek.catalog import AddDesign
from game.rulesets.derek.fleets import RenameFleet
from game.rulesets.derek.resupply import SetCargo
from game.rulesets.derek.setup import SetStartingShips
from game.rulesets.derek.ships import Mothball, RenameShip, Scuttle
from game.rulesets.derek.yards import OrderBuild
from game.ships.designs import Design
from tests.desktop.corridor import HEX_BY_NAME, advance_to_phase, send_fleet

RIVAL_VIEWER = Viewer((1,))


def submit_secret_orders(match):
    """Submit secret commands of many kinds for `RIVAL_VIEWER`, up to and in turn 2's movement phase."""
    match.submit_command(RIVAL_VIEWER, SetStartingShips(1, 7))
    match.submit_command(RIVAL_VIEWER, AddDesign(Design("Stiletto II", 30, 99, 9)))
    advance_to_phase(match, 1, "economic")
    match.submit_command(RIVAL_VIEWER, OrderBuild(2, HEX_BY_NAME["Antares"]))
    advance_to_phase(match, 2, "movement")
    fleet = match.get_view(RIVAL_VIEWER).own_empire.fleets[0]
    freighter = next(
        ship for ship in fleet.ships if match.get_view(RIVAL_VIEWER).own_empire.get_cargo_capacity(ship)
    )
    match.submit_command(RIVAL_VIEWER, SetCargo(fleet.id, {freighter.id: 50}))
    match.submit_command(RIVAL_VIEWER, RenameFleet(fleet.id, "Hammer"))
    match.submit_command(RIVAL_VIEWER, RenameShip(fleet.ships[0].id, "Surprise"))
    match.submit_command(RIVAL_VIEWER, Scuttle((fleet.ships[1].id,)))
    match.submit_command(RIVAL_VIEWER, AddDesign(Design("Stiletto III", 30, 99, 9)))
    send_fleet(match, 1, "Sol")
    other_fleets = match.get_view(RIVAL_VIEWER).own_empire.fleets[1:]
    ship_ids = tuple(ship.id for other_fleet in other_fleets for ship in other_fleet.ships)
    match.submit_command(RIVAL_VIEWER, Mothball(ship_ids))
    return match
