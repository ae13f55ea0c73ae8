"""Gives each command of Wild Empires as a viewer that may."""

from copy import copy
from functools import partial

from msgspec.structs import replace

from game.battle.resolution import AcceptResult, AutoResolveAll, EnterResult, LeaveBoard, PlayOnBoard
from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.wild_empires import economy, edits, late_joiners, ship_edits
from game.rulesets.wild_empires.assault import Bombard, Invade, SetPlan
from game.rulesets.wild_empires.battles import EndBattlesStep, Retreat
from game.rulesets.wild_empires.catalog import AddDesigns, RenameShip
from game.rulesets.wild_empires.commands import Batch, FinishStep
from game.rulesets.wild_empires.corrections import CorrectResult
from game.rulesets.wild_empires.movement import LoadTroops
from game.rulesets.wild_empires.setup import BuyTroops
from game.rulesets.wild_empires.transfers import AcceptPlanet, OfferPlanet
from game.rulesets.wild_empires.turn import ReopenStep
from game.rulesets.wild_empires.view import list_retreat_destinations
from game.ships.designs import Design
from tests.battle.scenario import give_board_orders
from tests.harness import GameHarness
from tests.rulesets.wild_empires.harness import HEX_BY_NAME, ROW_MAP, SHRIKE_KEY, WildEmpiresHarness

COMBATANT_VIEWER = Viewer((0, 1))


def create_three_seat_game(**options):
    """Return a game with three seats, so that a battle has a seat outside it."""
    return WildEmpiresHarness(starmap=None, player_kinds=("human",) * 3, **options)


def give_orders():
    GameHarness("wild-empires", starmap=ROW_MAP).apply_command(0, BuyTroops(10))
    game = WildEmpiresHarness((Design("Lance", 30, 100, 12),))
    [carrier] = game.add_ships(0, "Aster", "Albatross", damage=2, fighters=0)
    transports = game.add_ships(0, "Aster", "Stork")
    bombers = game.add_ships(0, "Gorse", "Condor")
    game.add_ships(0, "Gorse", "Stork", troops=100)
    game.apply_command(
        0,
        RenameShip(carrier, "Valiant"),
        LoadTroops(transports, 10),
        OfferPlanet(HEX_BY_NAME["Cedar"], 1),
        AcceptPlanet(HEX_BY_NAME["Rowan"]),
    )
    game.apply_command(0, SetPlan(HEX_BY_NAME["Pine"], None), Batch((FinishStep(),)), ReopenStep())
    game.move_ships(0, transports, "Birch")
    game.advance_to("assaults")
    game.apply_command(0, Bombard(HEX_BY_NAME["Gorse"], bombers, 1), Invade(HEX_BY_NAME["Gorse"], 100))
    game.advance_to("economics")
    game.apply_command(
        0, economy.Repair(carrier, 1), economy.BuildFighters(carrier, 1), economy.BuildShips(SHRIKE_KEY)
    )
    game.apply_command(0, economy.RaiseTroops(HEX_BY_NAME["Birch"], 1), economy.Scrap((carrier,)))
    game.set_planet("Aster", None)
    game.apply_command(0, economy.SetBase(HEX_BY_NAME["Birch"]))


def retreat_from_battle(game, hex_index):
    ships = game.get_view(COMBATANT_VIEWER).get_sheet(hex_index).ships
    results = {ship.id: ShipResult(Fate.STAYED if ship.seat else Fate.DISENGAGED) for ship in ships}
    game.apply_command(COMBATANT_VIEWER, EnterResult(hex_index, results))
    view = game.get_view()
    destination = list_retreat_destinations(view.sectors, view.owners, 0, hex_index)[0]
    game.apply_command(0, Retreat(hex_index, 0, destination))
    game.apply_command(PUBLIC, EndBattlesStep())


def fight_battles(game):
    first_hex, second_hex = [
        hex_index for hex_index in game.state.classes if hex_index not in game.state.owners
    ][:2]
    game.apply_command(
        REFEREE,
        *(
            ship_edits.AddShips(seat, hex_index, SHRIKE_KEY, 3)
            for seat in (0, 1)
            for hex_index in (first_hex, second_hex)
        ),
    )
    game.finish_step()
    results = {
        ship.id: ShipResult(Fate.DESTROYED, ship.hull)
        for ship in game.get_view(COMBATANT_VIEWER).get_sheet(first_hex).ships
    }
    computer_game = copy(game)
    computer_game.apply_command(REFEREE, edits.SetPlayer(0, "easy"), edits.SetPlayer(1, "easy"))
    computer_game.apply_command(PUBLIC, AutoResolveAll())
    game.apply_command(
        COMBATANT_VIEWER, EnterResult(first_hex, results), PlayOnBoard(second_hex), LeaveBoard(second_hex)
    )
    retreat_from_battle(copy(game), second_hex)
    game.apply_command(COMBATANT_VIEWER, PlayOnBoard(second_hex))
    give_board_orders(game, lambda: game.state.boards[second_hex], partial(PlayOnBoard, second_hex))
    game.apply_command(COMBATANT_VIEWER, AcceptResult(second_hex))
    game.apply_command(
        REFEREE, CorrectResult(game.state.recent_battles[0].key, dict.fromkeys(results, ShipResult()))
    )


def play_scenario():
    give_orders()
    fight_battles(create_three_seat_game(seed=2))
    game = create_three_seat_game(seed=3)
    ship = game.get_empire().ships[0]
    other_ship = game.get_empire(2).ships[0]
    home_hex, planet_hex, *_ = late_joiners.list_vacant_planets(game.get_view(REFEREE))
    game.apply_command(0, AddDesigns((Design("Lance", 30, 100, 12),)))
    game.apply_command(
        REFEREE,
        edits.SetTreasury(0, 500),
        edits.TransferPoints(0, 1, 100),
        edits.RejectDesign(0, game.get_design_key("Lance")),
        edits.SetPlanetClass(planet_hex, "A" if game.state.classes[planet_hex] == "B" else "B"),
        late_joiners.AddEmpire("Newcomer", home_hex, 200),
        ship_edits.TransferShips(2, (other_ship.id,), 3, home_hex),
        ship_edits.RemoveShips(3, (other_ship.id,)),
        ship_edits.SetShip(0, ship.id, 1, ship.hex_index, 1, 0, 0),
        edits.ForceFinishStep((0,)),
        edits.SetPlayer(1, "easy"),
        edits.SetOptions(replace(game.state.options, hospitals=True)),
        edits.RetireEmpire(2),
        edits.EndCampaign(),
    )
    return game
