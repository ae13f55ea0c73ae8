"""Gives each command of Derek's campaign as a viewer that may."""

from copy import copy
from functools import partial

from msgspec.structs import replace

from game.battle.resolution import AcceptResult, AutoResolveAll, LeaveBoard, PlayOnBoard
from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.derek import economy, edits, match_edits, resupply, setup, ship_edits, ships, yards
from game.rulesets.derek.catalog import AddDesign, ImportDesigns
from game.rulesets.derek.corrections import CorrectResult
from game.rulesets.derek.fleets import Regroup, RenameFleet
from game.rulesets.derek.order_execution import Batch, Finish
from game.rulesets.derek.turn import EndGuide, EnterDice, Reopen
from tests.battle.scenario import give_board_orders
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    ENGAGE,
    GREEN,
    HALE,
    JURA,
    RED,
    WITHDRAW,
    PositionHarness,
    create_design,
)

COMBATANT_VIEWER = Viewer((RED, BLUE))


def give_orders():
    game = PositionHarness(3, unpaid_ships="degrade", budget=2000)
    wren_key = game.resolve_design_key(RED, "Wren")
    game.apply_command(GREEN, setup.SuggestFleet())
    game.apply_command(BLUE, setup.BuyFleet({wren_key: 2}))
    game.apply_command(BLUE, setup.SetStartingShips(wren_key, 3))
    game.apply_command(BLUE, Batch((Finish(),)))
    game.apply_command(BLUE, Reopen())
    freighter, scout, spare = game.add_fleet(RED, AVON, "Pelican", "Wren", "Wren")
    roc = game.add_fleet(RED, AVON, "Roc", damage=2, spent={"salvos": 1})
    game.advance_to(1, "economic")
    freighter_design = game.get_empire(RED).get_design(game.get_ship(freighter))
    refit = yards.OrderRefit(freighter, replace(freighter_design, cargo=1), 2, 2)
    for order in (
        AddDesign(create_design()),
        ImportDesigns((create_design(40),)),
        ships.RenameShip(scout, "Valiant"),
        RenameFleet(game.get_fleet_id(scout), "Hammer"),
        Regroup((scout,), None),
        ships.Mothball((scout,)),
        economy.Reactivate((scout,)),
        ships.Scuttle((spare,)),
        yards.OrderBuild(wren_key, AVON),
        refit,
        yards.CancelRefit(freighter),
    ):
        game.apply_command(RED, order)
    game.apply_command(RED, yards.CancelBuild(game.get_empire(RED).builds[0].id))
    game.apply_command(RED, refit)
    game.advance_to(5, "economic").apply_command(RED, economy.PayUpkeep(frozenset({roc})))
    game.advance_to(5).apply_command(RED, economy.PayArrears(game.get_fleet_id(roc), (roc,)))
    game.apply_command(RED, resupply.Repair(game.get_fleet_id(roc), {roc: 1}))
    game.apply_command(RED, resupply.Rearm(game.get_fleet_id(roc), {roc: {"salvos": 1}}))
    game.apply_command(RED, resupply.SetCargo(game.get_fleet_id(freighter), {freighter: 1}))


def fight_battles():
    game = PositionHarness(3, seed=2, fleets_seen="hidden")
    game.add_fleet(RED, DART, "Petrel")
    prize, _ = game.add_fleet(BLUE, DART, "Kestrel", "Shrike")
    # Enough ships for the battle on the board to outlast its first round of fire.
    for seat in (RED, BLUE):
        game.add_fleet(seat, DART, "Shrike", "Shrike", "Shrike")
    game.add_fleet(GREEN, JURA, "Wren")
    game.resolve_battle(DART, {prize: ShipResult(Fate.STRUCK, captor=RED)})
    results = game.state.recent_battles[0].results | {prize: ShipResult(Fate.STRUCK, 1, captor=RED)}
    game.apply_command(REFEREE, CorrectResult(1, DART, results))
    game.advance_to(2).resolve_declarations(DART, ENGAGE, ENGAGE)
    computer_game = copy(game)
    for seat in (RED, BLUE):
        computer_game.apply_command(REFEREE, match_edits.SetPlayer(seat, "easy"))
    computer_game.apply_command(PUBLIC, AutoResolveAll())
    for command in (PlayOnBoard(DART), LeaveBoard(DART), PlayOnBoard(DART)):
        game.apply_command(COMBATANT_VIEWER, command)
    give_board_orders(game, lambda: game.state.boards[DART], partial(PlayOnBoard, DART))
    game.apply_command(COMBATANT_VIEWER, AcceptResult(DART))


def pursue_withdrawal():
    game = PositionHarness(3, seed=3, fleets_seen="open", pursuit=True)
    game.add_fleet(RED, DART, "Petrel")
    game.add_fleet(BLUE, DART, "Wren")
    game.resolve_declarations(DART, ENGAGE, WITHDRAW)
    game.apply_command(REFEREE, match_edits.SetPlayer(GREEN, "easy"))


def roll_real_dice():
    game = PositionHarness(3, seed=4, real_dice=True)
    scout = game.add_fleet(RED, AVON, "Wren")
    game.advance_to(1).move_fleet(scout, BREE)
    for seat in game.state.pending_seats:
        game.apply_command(seat, Finish())
    game.apply_command(PUBLIC, EnterDice((1,) * len(game.state.die_requests)))
    game.state.guided = True
    game.apply_command(PUBLIC, EndGuide())


def apply_referee_edits():
    game = PositionHarness(3, seed=5, referee=True)
    wren_key = game.resolve_design_key(RED, "Wren")
    first_ship, second_ship = game.add_fleet(RED, AVON, "Wren", "Wren")
    game.advance_to(1, "economic").apply_command(RED, AddDesign(create_design()))
    game.apply_command(REFEREE, edits.AddBuild(AVON, wren_key, 5))
    for edit in (
        edits.JudgeDesign(RED, game.get_empire(RED).unapproved[0], True),
        edits.ChangeBuild(game.get_empire(RED).builds[0].id, 9),
        edits.SetTreasury(RED, 500),
        edits.TransferPoints(RED, BLUE, 100),
        edits.SetOwner(BREE, RED),
        edits.SetYield(BREE, 55),
        ship_edits.AddShips(BLUE, COLE, wren_key),
        ship_edits.SetCondition(first_ship, 1, 0, ()),
        ship_edits.TransferShips((first_ship,), BLUE, COLE),
        ship_edits.RemoveShips((second_ship,)),
        match_edits.Advance((RED,)),
        match_edits.SetPlayer(BLUE, "easy"),
        match_edits.SetOptions(replace(game.state.options, pursuit=True)),
        match_edits.AddEmpire("Newcomer", HALE, 100),
        match_edits.Retire(GREEN),
        match_edits.EndCampaign(),
    ):
        game.apply_command(REFEREE, edit)
    return game


def play_scenario():
    give_orders()
    fight_battles()
    pursue_withdrawal()
    roll_real_dice()
    return apply_referee_edits()
