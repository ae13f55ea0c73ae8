"""A seat's orders and data stay hidden from other viewers until the rules reveal them."""

from itertools import pairwise
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from game.battle.result import Fate, ShipResult
from game.campaign.orders import get_validation_error
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.resources import read_name_list
from game.rulesets.derek.ai import suggest_orders
from game.rulesets.derek.commands import SECRET_PHASES
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Build, Declaration, Presence
from game.rulesets.derek.forecast import forecast_treasury
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.setup import SetStartingShips
from game.rulesets.derek.ships import Mothball, RenameShip, Scuttle
from game.rulesets.derek.state import Phase
from game.rulesets.derek.supply import get_supply_lines
from game.rulesets.derek.turn import EnterDice, Reopen
from game.rulesets.derek.yards import OrderBuild
from tests.rulesets.derek.harness import (
    AVON,
    BLUE,
    BREE,
    COLE,
    DART,
    EDEN,
    ENGAGE,
    GLEN,
    GREEN,
    MULL,
    RED,
    RULES,
    STAND_OFF,
    WITHDRAW,
    PositionHarness,
    create_design,
)
from tests.rulesets.derek.random_games import create_random_game
from tests.rulesets.derek.self_play import choose_random_command, generate_candidate_order

FLEET_VISIBILITIES = ["markers", "hidden", "open"]


def encode_view(game, viewer):
    """Return `viewer`'s view and its serialized form as bytes, so that order is compared too."""
    view = game.get_view(viewer)
    fields = {key: value for key, value in vars(view).items() if key != "starmap"}
    return msgspec.json.encode([fields, RULES.serialize_view(view)])


def collect_query_results(game, seat, seed):
    """Return what `seat` can query: validation errors for random orders, the forecast and supply lines."""
    rng = Random(seed)
    view = game.get_view(seat)
    orders = filter(None, (generate_candidate_order(rng, view) for _ in range(8)))
    return (
        [get_validation_error(view, order) for order in orders],
        forecast_treasury(view),
        get_supply_lines(view),
    )


def change_secrets(game, seat):
    """Return a copy of `game` in which the seed and the secret data of `seat` are changed."""
    game = game.copy()
    state = game.state
    rival = game.state.empires[seat]
    state.seed += 1
    rival.private_seed = 5
    rival.treasury += 999
    rival.ids_used = 77
    rival.names_used = 77
    rival.designs = {
        key: replace(design, name=f"Secret {key}", cost=1) for key, design in rival.designs.items()
    }
    rival.builds = [Build(1, 1, state.homes[seat], state.turn, state.turn + 4)]
    rival.declarations = dict.fromkeys(rival.scans, Declaration.WITHDRAW)
    rival.ledger = []
    rival.encountered_ships = {}
    rival.history = []
    rival.supply = {}
    rival.upkeep_due = True
    for ship in rival.list_ships():
        ship.name = "Valiant"
        ship.cargo = 3
        ship.damage = 1
        ship.id += 1
    for fleet in rival.fleets:
        fleet.name = "Secret"
        fleet.route = [] if fleet.route else game.get_view(seat).lanes.get_neighbors(fleet.hex_index)
    rival.mothballs = {state.homes[0]: rival.list_active_ships()[:1]}
    rival.fleets = rival.fleets[:0:-1]
    return game


@pytest.mark.parametrize("fleets_seen", FLEET_VISIBILITIES)
def test_changing_a_rivals_secrets_changes_nothing_for_anyone_else(fleets_seen):
    game = create_random_game(2, 3, 7, fleets_seen=fleets_seen)
    rng = Random(2)
    phases = set()
    while not game.status.is_over:
        game.apply_command(*choose_random_command(rng, game.get_view, game.status))
        rival_seat = rng.randrange(3)
        is_in_battle = any(rival_seat in contact.combatant_seats for contact in game.state.contacts)
        if is_in_battle or game.status.is_over:
            continue
        if game.state.phase in phases and rng.random() < 0.7:
            continue
        phases.add(game.state.phase)
        altered_game = change_secrets(game, rival_seat)
        other_seats = [seat for seat in range(3) if seat != rival_seat]
        assert encode_view(altered_game, rival_seat) != encode_view(game, rival_seat)
        # Compare with a copy of `game`, because copying may reorder a set.
        for observer in (PUBLIC, Viewer((0, 1, 2)), *other_seats):
            assert encode_view(altered_game, observer) == encode_view(game.copy(), observer)
        seat = other_seats[0]
        if seat in game.state.pending_seats:
            assert suggest_orders(altered_game.get_view(seat)) == suggest_orders(game.get_view(seat))
        expected = collect_query_results(game, seat, game.state.turn)
        assert collect_query_results(altered_game, seat, game.state.turn) == expected
    assert phases >= set(SECRET_PHASES)


@pytest.mark.parametrize("fleets_seen", FLEET_VISIBILITIES)
def test_nothing_done_in_a_phase_shows_until_it_resolves(fleets_seen):
    game = create_random_game(3, 3, 8, fleets_seen=fleets_seen, forward_bases=True)
    rng = Random(3)
    while not game.status.is_over:
        viewer, command = choose_random_command(rng, game.get_view, game.status)
        if game.state.phase is Phase.RESOLUTION or isinstance(command, Finish | Reopen | EnterDice):
            game.apply_command(viewer, command)
            continue
        other_viewers = [PUBLIC, *(seat for seat in range(3) if seat != viewer.seat)]
        views_before = [encode_view(game, observer) for observer in other_viewers]
        assert all(event.audience == viewer.seats for event in game.apply_command(viewer, command))
        assert [encode_view(game, observer) for observer in other_viewers] == views_before


@pytest.mark.parametrize("seed", range(4))
def test_the_order_in_which_seats_play_does_not_change_the_state(seed):
    game = create_random_game(seed, 4, 6)
    rng = Random(seed)
    while not game.status.is_over:
        reordered_game = game.copy()
        stage = game.status.stage
        commands = []
        while game.status.stage == stage:
            commands.append(choose_random_command(rng, game.get_view, game.status))
            game.apply_command(*commands[-1])
        if reordered_game.state.phase is Phase.RESOLUTION:
            continue
        for seat in reversed(reordered_game.state.pending_seats):
            for viewer, command in commands:
                if viewer.seat == seat and not isinstance(command, Finish | Reopen):
                    reordered_game.apply_command(viewer, command)
            reordered_game.apply_command(seat, Finish())
        for viewer, command in commands:
            if isinstance(command, EnterDice):
                reordered_game.apply_command(viewer, command)
        assert msgspec.json.encode(reordered_game.state) == msgspec.json.encode(game.state)
        assert all(
            reordered_game.list_visible_events(seat) == game.list_visible_events(seat) for seat in range(4)
        )


@pytest.mark.parametrize("seed", range(3))
def test_no_event_names_a_ship_or_fleet_to_anyone_who_has_not_had_or_fought_it(seed):
    game = create_random_game(seed, 4, 8)
    rng = Random(seed)
    known_names = {seat: set() for seat in range(4)}

    def record_known_names():
        for seat, names in known_names.items():
            view = game.get_view(seat)
            names.update(ship.name for ship in view.own_empire.list_ships())
            names.update(ship.name for sheet in view.battles for ship in sheet.ships)

    while not game.status.is_over:
        record_known_names()
        viewer, command = choose_random_command(rng, game.get_view, game.status)
        if not isinstance(command, RenameShip):
            game.apply_command(viewer, command)
    record_known_names()
    all_names = set().union(*known_names.values())
    for observer, names in (*known_names.items(), (PUBLIC, set())):
        log = game.get_log_text(observer)
        for name in sorted(names, key=len, reverse=True):
            log = log.replace(name, "")
        assert not [name for name in all_names - names if name in log]
    assert "Fleet" not in game.get_log_text(PUBLIC)
    assert "Survey" not in game.get_log_text(PUBLIC)


def test_each_event_has_the_expected_audience():
    game = PositionHarness(3, sensor_scans=True)
    scout, raider = game.add_fleet(RED, AVON, "Wren"), game.add_fleet(RED, DART, "Petrel")
    prize, mothballed_ship = game.add_fleet(BLUE, DART, "Kestrel", "Wren")
    game.add_fleet(GREEN, DART, "Wren")
    game.set_owner(BLUE, DART)
    game.advance_to(1, "economic").apply_command(BLUE, Mothball((mothballed_ship,)))
    game.advance_to(1).move_fleet(scout, BREE)
    game.resolve_declarations(DART, ENGAGE, STAND_OFF, WITHDRAW)
    game.resolve_battle(DART, {prize: ShipResult(Fate.STRUCK, captor=RED), raider: ShipResult(hull_lost=1)})
    game.advance_to(3)
    audiences = {
        "Income of": {(RED,), (BLUE,), (GREEN,)},
        "Mothballed": {(BLUE,)},
        "Ordered": {(RED,)},
        "surveys Bree": {(RED,)},
        "Contact at Dart: Red, Blue and Green": {None},
        "Scan of Blue": {(RED,), (GREEN,)},
        "Red engages, Blue stands off and Green withdraws": {None},
        "Red holds the field": {None},
        "struck to Red": {(RED, BLUE)},
        "lost 1 hull": {(RED, BLUE)},
        "their colours to Red": {(RED, BLUE)},
        "withdraws to": {(GREEN,)},
        "You capture": {(RED,)},
        "You lose": {(BLUE,)},
        "takes Dart": {None},
    }
    for text, expected in audiences.items():
        assert {event.audience for event in game.events if text in event.text} == expected, text
    assert not game.get_view(GREEN).striking
    assert not game.get_view(PUBLIC).striking


def test_only_combatants_see_ships_and_only_the_ships_in_the_battle():
    game = PositionHarness(3)
    ships = [game.add_fleet(seat, DART, "Lyrebird") for seat in (RED, BLUE, GREEN)]
    game.add_fleet(BLUE, GLEN, "Roc")
    game.resolve_declarations(DART, ENGAGE, STAND_OFF, WITHDRAW)
    for viewer in (RED, BLUE, Viewer((RED, BLUE)), REFEREE):
        (sheet,) = game.get_view(viewer).battles
        assert [(ship.id, ship.design.mass) for ship in sheet.ships] == [(ships[0], 20), (ships[1], 20)]
    assert not any(game.get_view(viewer).battles for viewer in (GREEN, PUBLIC, Viewer((RED, GREEN))))
    game.resolve_battle(DART, {})
    assert [list(empire.encountered_ships) for empire in game.state.empires] == [[ships[1]], [ships[0]], []]


@pytest.mark.parametrize("fleets_seen", ["markers", "hidden"])
def test_two_wars_that_differ_only_in_a_rivals_secrets_look_the_same_throughout(fleets_seen):
    def collect_observations(*designs, build_design):
        game = PositionHarness(3, fleets_seen=fleets_seen)
        observations = []
        scout = game.add_fleet(RED, AVON, "Wren")
        lead_ship, *_ = game.add_fleet(BLUE, DART, *designs)
        game.add_fleet(GREEN, MULL, "Wren")
        game.advance_to(1, "economic").apply_command(
            BLUE, OrderBuild(game.resolve_design_key(BLUE, build_design), GLEN)
        )
        game.advance_to(1).move_fleet(scout, BREE, COLE)
        game.move_fleet(lead_ship, EDEN)
        for turn in range(2, 8):
            game.advance_to(turn)
            observations += [
                (encode_view(game, viewer), game.list_visible_events(viewer))
                for viewer in (RED, GREEN, PUBLIC)
            ]
        return observations

    expected = collect_observations("Wren", "Wren", build_design="Petrel")
    assert collect_observations("Roc", "Pelican", create_design(), build_design="Roc") == expected


def test_markers_do_not_show_which_of_a_rivals_fleets_is_the_older():
    def get_red_observations(*hex_indexes):
        game = PositionHarness()
        for hex_index in hex_indexes:
            game.add_fleet(BLUE, hex_index, "Wren")
        return encode_view(game.advance_to(2), RED), game.list_visible_events(RED)

    assert get_red_observations(DART, EDEN) == get_red_observations(EDEN, DART)


def test_a_scan_cannot_tell_a_weasel_from_what_it_mimics():
    def get_red_observations(design_name):
        game = PositionHarness(fleets_seen="open")
        game.add_fleet(RED, DART, "Wren")
        game.add_fleet(BLUE, DART, design_name)
        game.advance_to(1, "declaration").apply_command(BLUE, Declare(DART, ENGAGE))
        return encode_view(game, RED), game.list_visible_events(RED)

    assert (
        get_red_observations("Lyrebird") == get_red_observations("Condor") != get_red_observations("Petrel")
    )


@pytest.mark.parametrize(
    ("fleets_seen", "expected"),
    [("markers", [Presence(BLUE)]), ("open", [Presence(BLUE, classes=(0, 2, 0, 1, 0))]), ("hidden", None)],
)
def test_presence_of_a_distant_fleet_by_visibility_option(fleets_seen, expected):
    game = PositionHarness(fleets_seen=fleets_seen)
    game.add_fleet(BLUE, EDEN, "Wren", "Kestrel", "Lyrebird")
    game.apply_command(BLUE, Mothball((game.add_fleet(BLUE, GLEN, "Roc"),)))
    game.advance_to(1)
    for viewer in (RED, PUBLIC):
        assert game.get_view(viewer).presence == ({EDEN: expected} if expected else {})


def test_hidden_fleets_are_seen_where_you_own_or_occupy_and_old_sightings_are_dated():
    game = PositionHarness(fleets_seen="hidden", claim_needs="armed")
    scout = game.add_fleet(RED, DART, "Wren")
    visitor = game.add_fleet(BLUE, AVON, "Wren")
    encountered_ship = game.add_fleet(BLUE, DART, "Wren")
    assert (
        game.advance_to(2).get_view(RED).list_rivals_at(AVON)
        == game.get_view(RED).list_rivals_at(DART)
        == [BLUE]
    )
    game.move_fleet(scout, COLE)
    game.move_fleet(visitor, BREE)
    game.advance_to(3).move_fleet(encountered_ship, EDEN)
    assert game.advance_to(4).get_view(RED).presence == {
        COLE: [Presence(RED)],
        DART: [Presence(BLUE, last_seen=2)],
    }
    game.move_fleet(scout, DART)
    assert game.advance_to(5).get_view(RED).presence == {DART: [Presence(RED)]}


def test_the_sightings_of_an_eliminated_empire_are_dated_too():
    game = PositionHarness(3, fleets_seen="hidden")
    game.add_fleet(RED, MULL, "Shrike")
    assert game.advance_to(3).get_view(GREEN).presence == {MULL: [Presence(RED, last_seen=1)]}


def test_a_rivals_ship_is_rejected_just_as_one_that_does_not_exist():
    game = PositionHarness()
    rival = game.add_fleet(BLUE, GLEN, "Wren")
    view = game.advance_to(1, "economic").get_view(RED)
    for order in (Mothball, Scuttle):
        assert (
            get_validation_error(view, order((rival,)))
            == get_validation_error(view, order((1,)))
            == "You have no such ship."
        )


def test_ids_and_names_do_not_reveal_how_many_ships_were_built():
    game = PositionHarness()
    game.apply_command(RED, SetStartingShips(game.resolve_design_key(RED, "Wren"), 40))
    ships = game.get_empire(RED).list_ships()
    names = read_name_list("ships")
    for values in ([ship.id for ship in ships], [names.index(ship.name) for ship in ships]):
        assert len({later - earlier for earlier, later in pairwise(values)}) > 25


def test_a_rivals_purchases_do_not_change_your_ids_or_names():
    def buy_ships(rival_ship_count):
        game = PositionHarness()
        for seat, ship_count in ((BLUE, rival_ship_count), (RED, 5)):
            game.apply_command(seat, SetStartingShips(game.resolve_design_key(seat, "Wren"), ship_count))
        return game.get_empire(RED)

    assert buy_ships(1) == buy_ships(50)
