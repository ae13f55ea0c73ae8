"""Battles: auto-resolving, estimating odds, and playing on the battle board."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles

import pygame

from benchmarks.gameplay import get_control_center, measure_click
from benchmarks.timing import (
    FULL_HD,
    Measurement,
    create_motion_event,
    measure_median_ms,
    measure_ms,
    run_frame,
    run_until_idle,
)
from game import catalog
from game.battle.auto_resolve import deploy_campaign_battle, iterate_auto_resolve
from game.battle.orders import DEFAULT_CAPTAIN
from game.battle.result import Combatant
from game.battle.state import BattleStep, Side
from game.desktop.app import App
from game.desktop.game_screen.curtain import DEBOUNCE_SECONDS
from game.desktop.game_screen.session import Session
from game.desktop.launch import initialize_pygame
from game.engine.events import PUBLIC, Viewer
from game.maps.art import EMPTY_MAP
from game.maps.shipped import find_default_map
from game.maps.tiled import load_map
from game.match.match import Match
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.options import Options
from game.rulesets.derek.order_execution import Finish
from game.rulesets.derek.ruleset import Derek
from game.rulesets.derek.ships import create_ships
from game.rulesets.derek.view import build_view
from game.rulesets.skirmish.options import Options as SkirmishOptions
from game.storage.profile import Profile
from tools.calibrate import WARSHIPS


def _generate_fleet(rng: Random, ship_count: int) -> list:
    """Return `ship_count` random warship designs. Both sides use them, as an unequal battle ends at once."""
    return rng.choices(WARSHIPS, k=ship_count)


def measure_auto_resolve(seed: int) -> Iterator[Measurement]:
    """Measure auto-resolving a battle of 10 ships a side, with and without asteroids, and of 100."""
    rng = Random(seed)

    def resolve_battle(ship_count: int, asteroids: bool) -> None:
        designs = _generate_fleet(rng, ship_count)
        combatants = [Combatant.from_design(design, seat) for seat in (0, 1) for design in designs]
        sides = [Side(seat, "", DEFAULT_CAPTAIN) for seat in (0, 1)]
        context = deploy_campaign_battle(sides, combatants, Options(asteroids=asteroids), rng.getrandbits(32))
        for _ in iterate_auto_resolve(context):
            pass

    ten_ship_ms = measure_median_ms(partial(resolve_battle, 10, False), 41)
    yield Measurement("Auto-resolve, 10 ships a side", ten_ship_ms, 25)
    yield Measurement(
        "Auto-resolve, 10 ships a side, asteroids",
        measure_median_ms(partial(resolve_battle, 10, True), 41),
        25,
    )
    yield Measurement(
        "Auto-resolve, 100 ships a side",
        measure_median_ms(partial(resolve_battle, 100, False), 5),
        12 * ten_ship_ms,
    )


class _ImmediateContactRuleset(Derek):
    """Derek's rules, except that both empires start with the same fleet at the home of seat 0."""

    def __init__(self, fleet_designs: list) -> None:
        super().__init__()
        self._fleet_designs = fleet_designs

    def create_state(self, starmap, seats, options, seed):
        state, events = super().create_state(starmap, seats, options, seed)
        for empire in state.empires:
            keys_by_design = {design: key for key, design in empire.designs.items()}
            empire.remove_ships(empire.list_ships())
            view = build_view(starmap, state, Viewer((empire.seat,)))
            ships = create_ships(view, [keys_by_design[design] for design in self._fleet_designs])
            empire.create_fleet(state.homes[0], ships)
        return state, events


def _create_session(directory: Path, match: Match) -> tuple[App, Session]:
    initialize_pygame()
    app = App(catalog, Profile(directory / "profile"), FULL_HD)
    return app, Session(app, match)


def _create_contact_match(rng: Random, directory: Path, ship_count: int) -> Match:
    """Return a match in its first declaration phase, with `ship_count` ships a side in one hex."""
    rules = _ImmediateContactRuleset(_generate_fleet(rng, ship_count))
    loaded_map = load_map(find_default_map(2))
    match = Match.create(
        directory / "met", rules, loaded_map, ["Red", "Blue"], Options(), "Met", rng.getrandbits(32)
    )
    while match.status.phase != "declaration":
        match.submit_command(Viewer(match.status.pending_seats[0]), Finish())
    return match


def measure_campaign_battles(seed: int, directory: Path) -> Iterator[Measurement]:
    """Measure the time to the first odds, frame times while they are refined, and the auto-resolve click."""
    rng = Random(seed)
    target_ms = 500.0
    for ship_count in (10, 100):
        first_odds_times, frame_times, click_times = [], [], []
        for _ in range(5):
            match = _create_contact_match(rng, directory, ship_count)
            app, session = _create_session(directory, match)
            start_time = time.perf_counter()
            session.show_viewer_screen(Viewer((0,)))
            while not any(text.endswith("% to win") for text in app.ui.painted_texts):
                run_frame(app)
            first_odds_times.append((time.perf_counter() - start_time) * 1000)
            frame_times += [measure_ms(partial(run_frame, app)) for _ in range(60)]
            hex_index = next(iter(match.get_view(Viewer((0,))).own_empire.scans))
            for seat in (0, 1):
                for command in (Declare(hex_index, Declaration.ENGAGE), Finish()):
                    match.submit_command(Viewer((seat,)), command)
            session.show_viewer_screen(Viewer((0, 1)), hex_index)
            run_until_idle(app)
            measure_click(app, session, get_control_center(app, "Auto-resolve"), expected_command_count=0)
            click_times.append(measure_click(app, session, get_control_center(app, "Auto-resolve it")))
            match.close()
        yield Measurement(
            f"First odds on screen, {ship_count} ships a side", median(first_odds_times), target_ms
        )
        target_ms = 12 * median(first_odds_times)
        yield Measurement(
            f"Slowest 1% of frames, refining odds, {ship_count} ships a side",
            quantiles(frame_times, n=100)[-1],
            16,
        )
        yield Measurement(
            f"Click that auto-resolves, to its log saved and board drawn, {ship_count} ships a side",
            median(click_times),
            None,
        )


def measure_battle_board(seed: int, directory: Path) -> Iterator[Measurement]:
    """Measure clicks, hovering and frame times over three rounds of a skirmish against the hard AI."""
    for points, target_ms in ((2000, 16), (10_000, 100)):
        rules = catalog.load_ruleset("skirmish")
        options = SkirmishOptions(points=points, asteroids=True)
        match = Match.create(
            directory / "fight", rules, EMPTY_MAP, ["Red", "Blue"], options, "Fight", seed, ["human", "hard"]
        )
        app, session = _create_session(directory, match)
        session.show_initial_screen()
        run_until_idle(app)
        size_label = f"{len(match.get_view(PUBLIC).battle.list_active_ships(0))} ships a side"
        move_times, fire_times, hover_times, frame_times = [], [], [], []
        while (battle := match.get_view(PUBLIC).battle).round <= 3 and battle.step is not BattleStep.OVER:
            app.profile.settings.animations = False
            if battle.step in (BattleStep.MOVE, BattleStep.WINGS):
                for destination in app.scene.map.dynamic_layer.destinations[::9]:
                    motion_event = create_motion_event(
                        app.scene.map.get_screen_position(destination.hex_index)
                    )
                    hover_times.append(measure_ms(partial(app.process_frame, [motion_event])))
                move_times.append(measure_click(app, session, get_control_center(app, "Move it for me")))
                continue
            time.sleep(DEBOUNCE_SECONDS)
            primary_button_position = app.ui.surface.width - 100, app.ui.surface.height - 40
            elapsed_ms = measure_click(app, session, primary_button_position)
            if battle.step is BattleStep.FIRE:
                fire_times.append(elapsed_ms)
            app.scene.map.start_animation(animate_moves=True)
            while app.scene.is_animating():
                frame_times.append(measure_ms(partial(app.process_frame, [])))
        for wheel_delta in ([-1] * 5 + [1] * 12 + [-1] * 7) * 2:
            wheel_events = [
                create_motion_event(app.scene.map.area.center),
                pygame.Event(pygame.MOUSEWHEEL, x=0, y=wheel_delta),
            ]
            frame_times += [
                measure_ms(partial(app.process_frame, events)) for events in (wheel_events, [], [], [])
            ]
        match.close()
        yield Measurement(
            f"Click that moves a ship, with the computer's reply, {size_label}", median(move_times), target_ms
        )
        yield Measurement(f"Click that fires, {size_label}", median(fire_times), target_ms)
        yield Measurement(f"Pointing at an end, {size_label}", median(hover_times), 16)
        yield Measurement(
            f"Slowest 1% of frames, firing or zooming, {size_label}", quantiles(frame_times, n=100)[-1], 16
        )
