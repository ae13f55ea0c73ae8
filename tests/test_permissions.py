"""Every command against every kind of viewer.

A new command needs a row in EXPECTED_ROWS, and its ruleset's `scenario.py` must give it.
"""

from typing import get_type_hints

import pytest
from msgspec.structs import replace

from game import catalog
from game.battle.orders import AssignCaptains, Concede, HoldAll
from game.battle.resolution import PlayOnBoard
from game.battle.state import ShipStatus
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.errors import PermissionDeniedError, UserError
from tests.harness import copy_state
from tests.scenarios import record_scenario

# The own seat is the one that the command is for. In a battle, it and the other seat are one side each.
VIEWER_KINDS = "own seat", "other seat", "all sides", "uninvolved", "eliminated", "public", "referee"
# "self" means that the order applies to the viewer's empire instead. "-" means that there is no such viewer.
# fmt: off
#                     own   other  sides  uninvolved  eliminated  public  referee
OWN_EMPIRE        = "yes   self   no     self        no          no      no"
REFEREE_ONLY      = "no    no     no     no          no          no      yes"
TABLE             = "no    no     no     no          no          yes     yes"
OWN_SIDE          = "yes   no     yes    no          no          no      yes"
ANY_SIDE          = "yes   yes    yes    no          no          no      yes"
EVERY_SIDE        = "no    no     yes    no          no          no      yes"
OWN_SIDE_OR_TABLE = "yes   no     yes    no          no          yes     yes"
ANY_PLAYER        = "yes   yes    yes    yes         no          yes     yes"
SKIRMISH_OWN_SIDE = "yes   no     yes    -           no          yes     yes"
SKIRMISH_ANY_SIDE = "yes   yes    yes    -           no          yes     yes"
SKIRMISH_TABLE    = "no    no     yes    -           no          yes     yes"
SKIRMISH_REFEREE  = "no    no     no     -           no          no      yes"
SPHERES_OWN_SIDE  = "yes   no     yes    -           -           yes     yes"
SPHERES_ANY_SIDE  = "yes   yes    yes    -           -           yes     yes"
SPHERES_TABLE     = "no    no     yes    -           -           yes     yes"
SPHERES_REFEREE   = "no    no     no     -           -           no      yes"
# fmt: on


def build_board_rows(prefix, own_side, any_side, every_side):
    own_side_orders = "Move AutoMove HoldAll DeclareJump Aim Fire AssignCaptains Concede"
    return [
        (row, " ".join(prefix + name for name in names.split()))
        for row, names in (
            (own_side, own_side_orders),
            (any_side, "NextRound StopAutoResolve"),
            (every_side, "AutoResolve"),
        )
    ]


CAMPAIGN_BATTLE_ROWS = [
    (EVERY_SIDE, "EnterResult LeaveBoard AcceptResult"),
    (ANY_SIDE, "PlayOnBoard"),
    (ANY_PLAYER, "AutoResolveAll"),
    *build_board_rows("PlayOnBoard.", OWN_SIDE, ANY_SIDE, EVERY_SIDE),
]
EXPECTED_ROWS = {
    "derek": [
        (OWN_EMPIRE, "Batch Finish Reopen BuyFleet SellAll SetStartingShips SuggestFleet Move Declare"),
        (OWN_EMPIRE, "AddDesign ImportDesigns PayArrears PayUpkeep Reactivate Regroup RenameFleet"),
        (OWN_EMPIRE, "Rearm Repair SetCargo Mothball RenameShip Scuttle"),
        (OWN_EMPIRE, "CancelBuild CancelRefit OrderBuild OrderRefit"),
        (REFEREE_ONLY, "AddBuild ChangeBuild JudgeDesign SetOwner SetTreasury SetYield TransferPoints"),
        (REFEREE_ONLY, "AddEmpire Advance EndCampaign Retire SetOptions SetPlayer CorrectResult"),
        (REFEREE_ONLY, "AddShips RemoveShips SetCondition TransferShips"),
        (TABLE, "EndGuide EndTurn EnterDice"),
        *CAMPAIGN_BATTLE_ROWS,
    ],
    "wild-empires": [
        (OWN_EMPIRE, "Batch FinishStep ReopenStep BuyFleet BuyTroops Move LoadTroops Bombard Invade SetPlan"),
        (OWN_EMPIRE, "AddDesigns RenameShip AcceptPlanet OfferPlanet"),
        (OWN_EMPIRE, "BuildFighters BuildShips RaiseTroops Repair Scrap SetBase"),
        (REFEREE_ONLY, "AddEmpire EndCampaign ForceFinishStep RetireEmpire SetOptions SetPlayer"),
        (REFEREE_ONLY, "RejectDesign SetPlanet SetPlanetClass SetTreasury TransferPoints CorrectResult"),
        (REFEREE_ONLY, "AddShips RemoveShips SetShip TransferShips"),
        (TABLE, "EndBattlesStep"),
        (OWN_SIDE_OR_TABLE, "Retreat"),
        *CAMPAIGN_BATTLE_ROWS,
    ],
    "conquest": [
        (OWN_EMPIRE, "OrderBatch FinishStep ReopenStep SetPromptEveryTurn Attack Land SetPost Explore Send"),
        (OWN_EMPIRE, "SetHullIdle Spend FundResearch SetFocus SetLead SetSiegeFire"),
        (REFEREE_ONLY, "SetColony SetFuel SetPlanets SetProject SetResearch SetShips TransferShips"),
        (REFEREE_ONLY, "AddEmpire Advance EndCampaign Retire SetOptions SetPlayer"),
        (REFEREE_ONLY, "AddBuild ChangeBuild SetPoints SetYard TransferPoints"),
        (EVERY_SIDE, "AutoResolve CloseBattle FireRound ResolveBattle"),
        (OWN_SIDE, "SetTarget Withdraw"),
    ],
    "skirmish": [
        (SKIRMISH_TABLE, "CloseSkirmish"),
        (SKIRMISH_REFEREE, "SetDamage"),
        *build_board_rows("", SKIRMISH_OWN_SIDE, SKIRMISH_ANY_SIDE, SKIRMISH_TABLE),
    ],
    "spheres": [
        (SPHERES_TABLE, "AdvanceGame AdvanceStage EnterDice EnterLosses"),
        (SPHERES_TABLE, "StartBoardBattle LeaveBoard ApplyBoardResults AutoResolveBattle"),
        (SPHERES_REFEREE, "SetOptions EndWar"),
        *build_board_rows("GiveBattleOrder.", SPHERES_OWN_SIDE, SPHERES_ANY_SIDE, SPHERES_TABLE),
    ],
}
CASES = [
    (ruleset_name, command_name, row)
    for ruleset_name, rows in EXPECTED_ROWS.items()
    for row, command_names in rows
    for command_name in command_names.split()
]
# A refusal is one of these constants, so it cannot quote a secret.
REFUSAL_MESSAGES = {
    "Only the referee can do that.",
    "Only a player can give that order.",
    "Only the whole table can do that.",
    "Your empire is out of the game.",
    "You have no battle waiting there.",
    "That is another player's choice.",
    "Every side must be at the screen for that.",
    "The computer plays this empire.",
}


def get_command_name(command):
    """Return the class name of `command`, followed by that of its battle order if it has one."""
    order = getattr(command, "order", None)
    return type(command).__name__ + (f".{type(order).__name__}" if order else "")


def count_seats(ruleset_name, state):
    return len(catalog.load_ruleset(ruleset_name).get_seat_names(state))


def find_record(ruleset_name, command_name):
    """Return the scenario's first record of the command, preferring a game with a third seat."""
    records, _ = record_scenario(ruleset_name)
    matches = [record for record in records if get_command_name(record.command) == command_name]
    assert matches, f"Give {command_name} in the scenario.py of {ruleset_name}."
    return max(matches, key=lambda record: count_seats(ruleset_name, record.state) > 2)


def build_case(ruleset_name, record, viewer_kind):
    """Return a copy of the recorded state and its viewer of `viewer_kind`, or None if there can be none."""
    state = copy_state(record.state)
    own_seat = record.viewer.seat or 0
    other_seat, third_seat = (seat for seat in range(3) if seat != own_seat)
    is_campaign = catalog.load_ruleset(ruleset_name).has_secrets
    side_seats = sorted((own_seat, other_seat)) if is_campaign else range(count_seats(ruleset_name, state))
    viewers = {
        "own seat": Viewer((own_seat,)),
        "other seat": Viewer((other_seat,)),
        "all sides": Viewer(tuple(side_seats)),
        "public": PUBLIC,
        "referee": REFEREE,
    }
    if viewer_kind in viewers:
        return state, viewers[viewer_kind]
    if is_campaign:
        if len(state.names) == 2:
            state.names.append("Third")
            state.empires.append(replace(copy_state(state.empires[1]), seat=third_seat))
        if viewer_kind == "eliminated":
            state.eliminated_seats.append(third_seat)
    elif (ruleset_name, viewer_kind) == ("skirmish", "eliminated"):
        for ship in state.battle.ships:
            if ship.seat == third_seat:
                ship.status = ShipStatus.HULK
    else:
        return None
    return state, Viewer((third_seat,))


def assert_refused(ruleset_name, starmap, state, viewer, command):
    """Check that `command` is refused and changes nothing. Return the message."""
    initial_state = copy_state(state)
    with pytest.raises(PermissionDeniedError) as error_info:
        catalog.load_ruleset(ruleset_name).apply_command(starmap, state, viewer, command)
    assert state == initial_state
    assert str(error_info.value) in REFUSAL_MESSAGES
    return str(error_info.value)


@pytest.mark.parametrize("ruleset_name", catalog.RULESET_NAMES)
def test_every_registered_command_has_exactly_one_row(ruleset_name):
    registry = catalog.load_ruleset(ruleset_name).commands
    expected_names = []
    for command_type in registry.command_types:
        field_types = get_type_hints(command_type)
        if "order" in field_types:
            expected_names += [f"{command_type.__name__}.{order.__name__}" for order in registry.nested_types]
        if "order" not in field_types or isinstance(None, field_types["order"]):
            expected_names.append(command_type.__name__)
    assert sorted(name for ruleset, name, _ in CASES if ruleset == ruleset_name) == sorted(expected_names)


@pytest.mark.parametrize(
    ("ruleset_name", "command_name", "viewer_kind", "expected"),
    [
        (ruleset_name, command_name, *cell)
        for ruleset_name, command_name, row in CASES
        for cell in zip(VIEWER_KINDS, row.split(), strict=True)
    ],
)
def test_a_valid_command_is_accepted_only_from_the_expected_viewers(
    ruleset_name, command_name, viewer_kind, expected
):
    rules = catalog.load_ruleset(ruleset_name)
    record = find_record(ruleset_name, command_name)
    case = build_case(ruleset_name, record, viewer_kind)
    assert (case is None) == (expected == "-")
    if expected == "no":
        assert_refused(ruleset_name, record.starmap, *case, record.command)
    elif expected == "yes":
        rules.apply_command(record.starmap, *case, record.command)
    elif expected == "self":
        state, viewer = case
        try:
            rules.apply_command(record.starmap, state, viewer, record.command)
        except UserError as error:
            assert not isinstance(error, PermissionDeniedError)
        own_seat = record.viewer.seat
        assert state.empires[own_seat] == record.state.empires[own_seat]


@pytest.mark.parametrize(
    ("ruleset_name", "command_name"),
    [(ruleset_name, name) for ruleset_name, name, row in CASES if row in (TABLE, OWN_SIDE_OR_TABLE)],
)
def test_a_solo_player_and_all_the_humans_together_are_the_table(ruleset_name, command_name):
    rules = catalog.load_ruleset(ruleset_name)
    starmap, state, _, command = find_record(ruleset_name, command_name)
    rules.apply_command(starmap, copy_state(state), Viewer((0, 1, 2)), command)
    solo_state = replace(copy_state(state), solo_seat=0, computers={1: "easy", 2: "easy"})
    assert_refused(ruleset_name, starmap, solo_state, Viewer((1,)), command)
    rules.apply_command(starmap, solo_state, Viewer((0,)), command)


@pytest.mark.parametrize(
    ("ruleset_name", "command_name"),
    [(ruleset_name, name) for ruleset_name, name, row in CASES if row == EVERY_SIDE],
)
def test_a_player_needs_no_consent_from_a_computer_side(ruleset_name, command_name):
    starmap, state, _, command = find_record(ruleset_name, command_name)
    for viewer in (Viewer((0,)), Viewer((0, 1))):
        changed_state = replace(copy_state(state), computers={1: "easy"})
        assert_refused(ruleset_name, starmap, changed_state, Viewer((1,)), command)
        catalog.load_ruleset(ruleset_name).apply_command(starmap, changed_state, viewer, command)


def test_only_the_referee_chooses_the_retreat_of_a_computer():
    starmap, state, _, command = find_record("wild-empires", "Retreat")
    state = replace(copy_state(state), computers={command.seat: "easy"})
    for viewer in (PUBLIC, Viewer((command.seat,)), Viewer((0, 1))):
        assert_refused("wild-empires", starmap, state, viewer, command)
    catalog.load_ruleset("wild-empires").apply_command(starmap, state, REFEREE, command)


@pytest.mark.parametrize("ruleset_name", ["derek", "wild-empires"])
def test_deploying_the_board_does_not_let_one_side_act_for_another(ruleset_name):
    starmap, state, _, command = find_record(ruleset_name, "PlayOnBoard")
    assert not state.boards
    for order in (HoldAll(), Concede(1), AssignCaptains({0: "easy", 1: "easy"})):
        board_command = PlayOnBoard(command.hex_index, order)
        assert_refused(ruleset_name, starmap, copy_state(state), Viewer((0,)), board_command)


def test_a_refusal_does_not_reveal_whether_a_secret_battle_exists():
    records, _ = record_scenario("conquest")
    starmap, state, viewer, command = next(
        record for record in records if record.state.battle and len(record.state.battle.seats) == 1
    )
    for outsider in (PUBLIC, *(Viewer((seat,)) for seat in range(len(state.names)) if seat != viewer.seat)):
        messages = {
            assert_refused("conquest", starmap, replace(copy_state(state), battle=battle), outsider, command)
            for battle in (state.battle, None)
        }
        assert len(messages) == 1
