"""The types in the command registry. The ruleset adds `CorrectResult`, whose replay imports these."""

from game.battle.resolution import RESOLUTION_COMMAND_TYPES
from game.engine.registry import CommandType
from game.rulesets.wild_empires import (
    assault,
    battles,
    catalog,
    commands,
    economy,
    edits,
    late_joiners,
    movement,
    setup,
    ship_edits,
    transfers,
    turn,
)

ORDER_TYPES = (
    assault.Bombard,
    assault.Invade,
    assault.SetPlan,
    catalog.AddDesigns,
    catalog.RenameShip,
    commands.FinishStep,
    economy.BuildFighters,
    economy.BuildShips,
    economy.RaiseTroops,
    economy.Repair,
    economy.Scrap,
    economy.SetBase,
    movement.LoadTroops,
    movement.Move,
    setup.BuyFleet,
    setup.BuyTroops,
    transfers.AcceptPlanet,
    transfers.OfferPlanet,
)
EDIT_TYPES = (
    edits.EndCampaign,
    edits.ForceFinishStep,
    edits.RejectDesign,
    edits.RetireEmpire,
    edits.SetOptions,
    edits.SetPlanet,
    edits.SetPlanetClass,
    edits.SetPlayer,
    edits.SetTreasury,
    edits.TransferPoints,
    late_joiners.AddEmpire,
    ship_edits.AddShips,
    ship_edits.RemoveShips,
    ship_edits.SetShip,
    ship_edits.TransferShips,
)
COMMAND_TYPES: tuple[CommandType, ...] = (
    *ORDER_TYPES,
    *EDIT_TYPES,
    *RESOLUTION_COMMAND_TYPES,
    battles.EndBattlesStep,
    battles.Retreat,
    commands.Batch,
    turn.ReopenStep,
)
