"""Gives each command of Conquest as a viewer that may."""

from copy import copy

from msgspec.structs import replace

from game.engine.events import REFEREE, Viewer
from game.rulesets.conquest import battles, edits, match_edits, production_edits
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.colonies import Land, SetPost
from game.rulesets.conquest.commands import FinishStep, OrderBatch, SetPromptEveryTurn
from game.rulesets.conquest.movement import Explore
from game.rulesets.conquest.options import PRESETS
from game.rulesets.conquest.production import SetHullIdle, Spend
from game.rulesets.conquest.research import FundResearch, SetFocus, SetLead
from game.rulesets.conquest.sieges import SetSiegeFire
from game.rulesets.conquest.turn import ReopenStep
from tests.harness import GameHarness
from tests.rulesets.conquest.harness import FIELD_MAP, GRID, HEX_BY_NAME, TERRAN, ConquestHarness, get_site_id

COMBATANT_VIEWER = Viewer((0, 1))


def give_orders():
    game = ConquestHarness("maximalist")
    game.set_colony(0, "Ash", 60)
    game.set_colony(1, "Fir", 10, base=1)
    game.set_colony(1, "Oak", 10, shield=1)
    game.add_fleet(0, "Oak", escort=9)
    game.apply_command(0, SetSiegeFire(get_site_id("Oak"), {"escort": 5}))
    game.add_fleet(0, "Elm", transport=5)
    game.add_fleet(0, "Fir", escort=9)
    game.apply_command(
        0, Explore(game.add_fleet(0, "Ash", scout=1), {"scout": 1}), Land(get_site_id("Elm"), 5)
    )
    game.apply_command(0, SetPost(get_site_id("Ash"), False), SetFocus("speed 3"), Attack(get_site_id("Fir")))
    game.send_fleet(game.add_fleet(0, HEX_BY_NAME["Ash"] - 1, escort=1), "Ash")
    game.advance_to_production()
    game.apply_command(
        0, Spend({get_site_id("Ash"): {"yard upgrade": 1, "escort": 3}}), FundResearch("speed 3", 1)
    )
    game.apply_command(0, OrderBatch((FinishStep(),)), ReopenStep())
    game.advance_turns()
    game.apply_command(0, SetHullIdle(get_site_id("Ash"), 0, 0, True))


def give_edits():
    game = ConquestHarness("maximalist")
    ash_site, oak_site = get_site_id("Ash"), get_site_id("Oak")
    game.set_colony(0, "Ash", 60)
    game.set_colony(1, "Oak", 10)
    fleet_id = game.add_fleet(0, "Elm", escort=2)
    game.apply_command(
        REFEREE,
        edits.SetFuel(0, fleet_id, 3),
        edits.TransferShips(0, HEX_BY_NAME["Elm"], {"escort": 1}, 1, HEX_BY_NAME["Oak"]),
        edits.SetPlanets(HEX_BY_NAME["Fir"], (TERRAN, TERRAN), False),
        edits.SetProject(0, "bases", 5),
        production_edits.SetYard(ash_site, 0, 9),
        production_edits.AddBuild(ash_site, 0, "escort", 4),
        production_edits.ChangeBuild(ash_site, 0, 0, 2),
    )
    game.advance_to_production()
    game.apply_command(
        REFEREE,
        production_edits.SetPoints(ash_site, 50),
        production_edits.TransferPoints(ash_site, oak_site, 5),
        match_edits.AddEmpire("Late", GRID.columns - 1, 25),
        match_edits.Retire(1),
        match_edits.Advance((0, 2)),
    )


def play_scenario():
    give_orders()
    give_edits()
    # Three seats, so that a battle has a seat outside it.
    game = GameHarness("conquest", ("human",) * 3, FIELD_MAP, seed=2, **PRESETS["radical"].values)
    game.apply_command(0, SetLead("SPACE"))
    for seat in range(3):
        game.apply_command(seat, SetPromptEveryTurn(True), FinishStep())
    for star in ("Ash", "Elm"):
        game.apply_command(
            REFEREE, *(edits.SetShips(seat, HEX_BY_NAME[star], {"battleship": 9}) for seat in (0, 1))
        )
    game.apply_command(0, FinishStep())
    copy(game).apply_command(COMBATANT_VIEWER, battles.ResolveBattle())
    game.apply_command(
        COMBATANT_VIEWER,
        battles.SetTarget(0, "losses", ""),
        battles.FireRound(),
        battles.Withdraw(0),
        battles.CloseBattle(),
    )
    game.apply_command(COMBATANT_VIEWER, battles.AutoResolve())
    # The winners go on to fight the locals, in battles that are hidden from the other seats.
    while battle := game.state.battle:
        game.apply_command(
            Viewer(battle.seats), battles.CloseBattle() if battle.over else battles.ResolveBattle()
        )
    game.apply_command(
        REFEREE,
        match_edits.Advance((game.state.pending_seats[0],)),
        edits.SetResearch(0, (), {"SPACE": 1}),
        match_edits.SetPlayer(1, "easy"),
        match_edits.SetOptions(replace(game.state.options, referee=True)),
        match_edits.EndCampaign(),
    )
    return game
