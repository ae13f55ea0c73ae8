"""Generates random referee edits, which are plausible but may be invalid."""

from msgspec.structs import replace

from game.engine.options import ChoiceField, get_option_fields, replace_option
from game.rulesets.derek.corrections import CorrectResult
from game.rulesets.derek.edits import (
    AddBuild,
    ChangeBuild,
    JudgeDesign,
    SetOwner,
    SetTreasury,
    SetYield,
    TransferPoints,
)
from game.rulesets.derek.match_edits import AddEmpire, Advance, EndCampaign, Retire, SetOptions, SetPlayer
from game.rulesets.derek.options import Options
from game.rulesets.derek.sheet import build_sheet
from game.rulesets.derek.ship_edits import AddShips, RemoveShips, SetCondition, TransferShips
from tests.rulesets.derek.self_play import generate_battle_result


def generate_random_edit(rng, view):
    seat, other_seat = rng.randrange(len(view.names)), rng.randrange(len(view.names))
    hex_index = rng.choice(list(view.starmap.systems))
    empire = view.empires[seat]
    key, field = rng.choice(
        [item for item in get_option_fields(Options).items() if isinstance(item[1], ChoiceField)]
    )
    edits = [
        SetTreasury(seat, rng.randrange(2000)),
        TransferPoints(seat, other_seat, rng.randrange(100)),
        SetOwner(hex_index, rng.choice((None, seat))),
        SetYield(hex_index, rng.randrange(300)),
        AddBuild(hex_index, rng.choice(empire.catalog), view.turn + rng.randrange(5)),
        AddShips(seat, hex_index, rng.choice(empire.catalog), rng.randrange(3)),
        SetPlayer(seat, rng.choice(("human", "easy", "hard"))),
        Advance(tuple(view.pending_seats[: rng.randrange(3)])),
        SetOptions(replace_option(view.options, key, rng.choice(list(field.descriptions)))),
        SetOptions(replace(view.options, jump_range=rng.randint(1, 3), economic_interval=rng.randint(1, 4))),
        *(ChangeBuild(build.id, rng.choice((None, view.turn + 1))) for build in empire.builds[:1]),
        *(JudgeDesign(seat, design, rng.random() < 0.5) for design in empire.unapproved[:1]),
        *(
            CorrectResult(
                battle.turn, battle.hex_index, generate_battle_result(rng, build_sheet(battle)).results
            )
            for battle in view.recent_battles[:3]
        ),
    ]
    if ships := empire.list_ships():
        ship = rng.choice(ships)
        remaining_consumables = tuple(
            rng.randint(0, consumable.count) for consumable in empire.get_design(ship).consumables
        )
        edits += [
            TransferShips((ship.id,), other_seat, hex_index),
            RemoveShips((ship.id,)),
            SetCondition(ship.id, rng.randint(1, 4), 0, remaining_consumables),
        ]
    if rng.random() < 0.3:
        edits += [
            AddEmpire(f"Newcomer {len(view.names)}", hex_index, 600),
            Retire(seat),
        ]
        if view.turn > 6:
            edits.append(EndCampaign())
    return rng.choice(edits)
