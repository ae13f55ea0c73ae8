"""The referee's edits: their effects, their validation and the audiences of their events."""

from random import Random

import pytest
from msgspec.structs import replace

from game.battle.result import Fate, ShipResult
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.rulesets.derek.catalog import AddDesign
from game.rulesets.derek.corrections import CorrectResult
from game.rulesets.derek.edits import (
    AddBuild,
    ChangeBuild,
    Edit,
    JudgeDesign,
    SetOwner,
    SetTreasury,
    SetYield,
    TransferPoints,
)
from game.rulesets.derek.match_edits import AddEmpire, Advance, EndCampaign, Retire, SetOptions
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.ship_edits import AddShips, RemoveShips, SetCondition, TransferShips
from game.rulesets.derek.ships import Mothball
from game.rulesets.derek.state import Phase, StrikingModifier
from game.rulesets.derek.turn import EndTurn
from game.rulesets.derek.yards import CancelBuild, OrderBuild
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EMPTY_HEX,
    ENGAGE,
    GLEN,
    GREEN,
    JURA,
    RED,
    RULES,
    PositionHarness,
    create_design,
)
from tests.rulesets.derek.invariants import check_ships
from tests.rulesets.derek.random_edits import generate_random_edit
from tests.rulesets.derek.random_games import create_random_game
from tests.rulesets.derek.self_play import choose_random_command


def test_only_the_referee_edits():
    game = PositionHarness()
    for viewer in (RED, PUBLIC, Viewer((RED, BLUE))):
        game.assert_rejected(viewer, SetTreasury(RED, 5), "Only the referee")


def test_treasuries_are_set_and_transferred_through_the_ledger_and_in_private():
    game = PositionHarness(3).advance_to(1, "economic")
    game.apply_command(REFEREE, SetTreasury(RED, 500))
    game.assert_rejected(REFEREE, TransferPoints(RED, BLUE, 501), "from 1 to 500")
    game.assert_rejected(REFEREE, SetTreasury(RED, -1), "from 0 to")
    game.apply_command(REFEREE, TransferPoints(RED, BLUE, 200))
    assert [game.get_empire(seat).treasury for seat in range(3)] == [300, 2300, 2100]
    assert [(entry.account, entry.amount) for entry in game.get_empire(RED).ledger[-2:]] == [
        ("Referee", -1600),
        ("Referee", -200),
    ]
    assert "200 points from Red to Blue" in game.get_log_text(BLUE)
    assert "treasury of Red" not in game.get_log_text(BLUE)
    assert "referee" not in game.get_log_text(GREEN)


def test_a_system_changes_hands_with_its_yard_and_pays_its_new_yield():
    game = PositionHarness().advance_to(1, "economic")
    game.apply_command(RED, OrderBuild(2, AVON))
    game.apply_command(REFEREE, SetYield(BREE, 70))
    for hex_index in (AVON, BREE):
        game.apply_command(REFEREE, SetOwner(hex_index, BLUE))
    assert (game.get_empire(RED).builds, len(game.get_empire(BLUE).builds)) == ([], 1)
    assert "gives Bree to Blue" in game.get_log_text(PUBLIC)
    assert BREE not in game.get_view(RED).yields
    assert game.get_view(BLUE).income == 100 + 100 + 70
    game.assert_rejected(BLUE, CancelBuild(game.get_empire(BLUE).builds[0].id), "only in the phase")
    for hex_index in (AVON, BREE):
        game.apply_command(REFEREE, SetOwner(hex_index, None))
    assert "You lose 1 unfinished hull at Avon." in game.get_log_text(BLUE)
    game.assert_rejected(REFEREE, SetOwner(GLEN, None), "Somebody must own")
    game.assert_rejected(REFEREE, SetOwner(EMPTY_HEX, RED), "no star")


def test_a_free_build_is_launched_when_due_and_gives_no_refund():
    game = PositionHarness().advance_to(1, "economic")
    game.assert_rejected(REFEREE, AddBuild(BREE, 2, 9), "Only an owned system")
    game.apply_command(REFEREE, AddBuild(AVON, 2, 9))
    build_id = game.get_empire(RED).builds[0].id
    game.assert_rejected(RED, CancelBuild(build_id), "only in the phase")
    game.assert_rejected(REFEREE, ChangeBuild(build_id, 1), "after this turn")
    game.apply_command(REFEREE, ChangeBuild(build_id, 5))
    assert len(game.advance_to(5).get_empire(RED).list_ships()) == 1


def test_ships_are_added_damaged_transferred_and_removed():
    game = PositionHarness().advance_to(1, "economic")
    game.apply_command(REFEREE, AddShips(RED, COLE, game.resolve_design_key(RED, "Osprey"), 2))
    first_ship, second_ship = (ship.id for ship in game.get_empire(RED).list_ships())
    game.assert_rejected(REFEREE, SetCondition(first_ship, 19, 0, (4, 3)), "Hull boxes must be from 1 to 18")
    game.apply_command(REFEREE, SetCondition(first_ship, 5, 0, (1, 3)))
    game.apply_command(REFEREE, TransferShips((first_ship,), BLUE, JURA))
    assert (game.get_ship_seat(first_ship)) == BLUE
    assert (game.get_ship_hex(first_ship)) == JURA
    assert (game.get_ship(first_ship).damage) == 13
    assert game.get_ship(first_ship).spent == {"MT missiles": 3}
    assert "Jura" not in game.get_log_text(RED)
    game.apply_command(REFEREE, RemoveShips((second_ship,)))
    seats_by_hex = {
        hex_index: [presence.seat for presence in presences]
        for hex_index, presences in game.get_view(PUBLIC).presence.items()
    }
    assert seats_by_hex == {JURA: [BLUE]}


def test_an_edit_does_not_reveal_what_players_have_done_in_this_phase():
    game = PositionHarness()
    ship = game.add_fleet(RED, COLE, "Kestrel")
    game.advance_to(1).apply_command(RED, Mothball((ship,)))
    game.apply_command(REFEREE, AddShips(BLUE, COLE, 1))
    assert [presence.seat for presence in game.get_view(BLUE).presence[COLE]] == [RED, BLUE]


def test_ships_at_an_unresolved_contact_cannot_be_edited():
    game = PositionHarness(3)
    ship = game.add_fleet(RED, DART, "Kestrel")
    game.add_fleet(BLUE, DART, "Kestrel")
    game.resolve_declarations(DART, ENGAGE)
    for edit in (
        RemoveShips((ship,)),
        TransferShips((ship,), RED, COLE),
        AddShips(GREEN, DART, 1),
        Retire(RED),
    ):
        game.assert_rejected(REFEREE, edit, "Settle the contact at Dart")


RESULTS = (
    ShipResult(),
    ShipResult(Fate.STAYED, 8, (2, 1)),
    ShipResult(Fate.LEFT_BY_FTL, 4),
    ShipResult(Fate.DESTROYED, 18),
    ShipResult(Fate.STRUCK, 12, (1, 0), BLUE),
    ShipResult(Fate.STRUCK, 12, captor=BLUE, atrocity=True),
)


def create_game_after_battle(result):
    game = PositionHarness()
    game.osprey = game.add_fleet(RED, DART, "Osprey")
    game.add_fleet(BLUE, DART, "Kestrel")
    game.resolve_battle(DART, {game.osprey: result})
    return game


@pytest.mark.parametrize("wrong_result", RESULTS)
@pytest.mark.parametrize("right_result", RESULTS)
def test_a_corrected_result_equals_the_same_result_entered_directly(wrong_result, right_result):
    game = create_game_after_battle(wrong_result)
    expected_game = create_game_after_battle(right_result)
    correction = CorrectResult(1, DART, expected_game.state.recent_battles[0].results)
    if wrong_result == right_result:
        game.assert_rejected(REFEREE, correction, "nothing to correct")
        return
    game.apply_command(REFEREE, correction)

    def get_outcome(game):
        location = game.find_ship_location(game.osprey)
        return (
            location and (location.ship, game.get_ship_seat(game.osprey)),
            game.state.striking,
            game.state.contacts,
            game.state.presence,
        )

    assert get_outcome(game) == get_outcome(expected_game)


def test_last_turns_result_can_be_corrected_but_no_older_one():
    game = create_game_after_battle(ShipResult(Fate.STRUCK, 12, captor=BLUE))
    results = game.state.recent_battles[0].results | {game.osprey: ShipResult(Fate.DISENGAGED, 4)}
    game.apply_command(PUBLIC, EndTurn())
    later_game = game.copy()
    assert game.state.striking == [StrikingModifier(RED, BLUE, 1)]
    game.apply_command(REFEREE, CorrectResult(1, DART, results))
    assert (game.get_ship_seat(game.osprey)) == RED
    assert (game.get_ship(game.osprey).damage) == 3
    assert (game.state.striking) == []
    later_game.advance_to(3).assert_rejected(REFEREE, CorrectResult(1, DART, results), "Rewind")


def test_a_late_joiner_plays_from_the_next_phase():
    game = PositionHarness().advance_to(5, "economic")
    game.assert_rejected(REFEREE, AddEmpire("red", JURA, 1000), "Two empires are named")
    game.assert_rejected(REFEREE, AddEmpire("Green", AVON, 1000), "unclaimed and empty")
    game.apply_command(REFEREE, AddEmpire(" Green ", JURA, 1000))
    own_empire = game.get_empire(GREEN)
    assert (RULES.get_seat_names(game.state)) == ["Red", "Blue", "Green"]
    assert (own_empire.treasury + own_empire.sum_ship_costs(own_empire.list_ships())) == 1000
    assert (GREEN,) not in game.status.pending_seats
    assert (GREEN,) in game.advance_to(5).status.pending_seats
    assert game.get_view(GREEN).income == game.get_view(PUBLIC).yields[JURA] == 100
    assert len({len(empire.history) for empire in game.advance_to(7).state.empires}) == 1


def test_retiring_the_last_absentee_lets_the_phase_resolve():
    game = PositionHarness(3).advance_to(1, "economic")
    for seat in (RED, BLUE):
        game.apply_command(seat, Finish())
    game.apply_command(REFEREE, Retire(GREEN))
    assert game.status.eliminated_seats == (GREEN,)
    assert game.status.stage != (1, Phase.ECONOMIC)
    assert GREEN not in game.state.owners.values()
    game.assert_rejected(REFEREE, Retire(BLUE), "End the campaign instead")


def test_an_absent_player_keeps_their_orders_pays_upkeep_and_stands_off():
    game = PositionHarness()
    ship = game.add_fleet(RED, COLE, "Condor")
    game.add_fleet(BLUE, DART, "Kestrel")
    game.advance_to(1).move_fleet(ship, DART)
    for _ in range(2):
        game.apply_command(REFEREE, Advance((RED, BLUE)))
    assert set(game.state.contacts[0].declarations.values()) == {"stand off"}
    game.assert_rejected(REFEREE, Advance((RED,)), "nobody to wait for")
    game.advance_to(5, "economic").apply_command(REFEREE, Advance((RED,)))
    assert game.get_ship(ship).paid_turn == 5


def test_option_changes_are_validated_and_announced():
    game = PositionHarness().advance_to(5, "economic")
    options = game.state.options
    for overrides, message in (
        ({"turn_limit": 3}, "before this turn"),
        ({"jump_range": 9}, "from 1 to 6"),
        ({"budget": 1}, "handed out"),
    ):
        game.assert_rejected(REFEREE, SetOptions(replace(options, **overrides)), message)
    game.apply_command(REFEREE, SetOptions(replace(options, forward_bases=True)))
    assert "Forward bases is now on" in game.get_log_text(PUBLIC)
    assert game.resolve_design_key(RED, "Eyrie") in game.get_empire(RED).catalog


def test_the_referee_ends_the_campaign_on_the_standings():
    game = PositionHarness().advance_to(1, "economic")
    game.apply_command(REFEREE, SetOwner(COLE, BLUE))
    game.apply_command(REFEREE, EndCampaign())
    assert (game.status.is_over, game.status.winners) == (True, (BLUE,))
    game.assert_rejected(REFEREE, SetTreasury(RED, 1), "Rewind")


@pytest.mark.parametrize("is_approved", [True, False])
def test_with_a_referee_a_new_design_needs_approval_and_stays_secret(is_approved):
    game = PositionHarness(referee=True).advance_to(1, "economic")
    game.apply_command(RED, AddDesign(create_design()))
    [key] = game.get_empire(RED).unapproved
    game.assert_rejected(RED, OrderBuild(key, AVON), "no such design")
    game.apply_command(REFEREE, JudgeDesign(RED, key, is_approved))
    assert (key in game.get_empire(RED).catalog) == is_approved
    assert create_design().name not in game.advance_to(5, "economic").get_log_text(BLUE)


def play_with_random_edits(seed):
    """Play a campaign to its end with random edits, and return the types of the edits applied."""
    game = create_random_game(seed, 3, 8)
    rng = Random(seed)
    edit_types = set()
    for _ in range(3000):
        if game.status.is_over:
            break
        edit = generate_random_edit(rng, game.get_view(REFEREE)) if rng.random() < 0.25 else None
        if edit and not edit.get_validation_error(game.get_view(REFEREE)):
            game.apply_command(REFEREE, edit)
            edit_types.add(type(edit))
        else:
            game.apply_command(*choose_random_command(rng, game.get_view, game.status))
        check_ships(game.state)
    assert game.status.is_over
    for viewer in (PUBLIC, REFEREE, *range(len(game.state.names))):
        assert all(
            printout.build_pages() for printout in RULES.list_printouts(game.get_view(viewer)).values()
        )
    return edit_types


def test_random_edits_leave_the_campaign_playable():
    assert set().union(*map(play_with_random_edits, range(14))) == set(Edit.__subclasses__())
