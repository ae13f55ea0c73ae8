"""Computer players: turn times, whole campaigns, frame times during their turns, and `simulate`."""

import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any

import msgspec
import pygame

from benchmarks.campaigns import TYPICAL, BenchmarkCampaign, CampaignSize
from benchmarks.processes import run_python
from benchmarks.timing import (
    Measurement,
    create_motion_event,
    measure_ms,
    open_player_session,
    run_until_idle,
)
from game.engine.events import PUBLIC, REFEREE
from game.engine.seats import Seat
from game.maps.starmap import Starmap
from game.match.seats import DEFAULT_EMPIRE_NAMES, find_pending_computer
from game.match.simulation import Simulation
from game.rulesets.derek.match_edits import SetPlayer
from game.rulesets.derek.options import Options
from game.rulesets.derek.ruleset import Derek
from game.rulesets.derek.state import State

_TURN_COUNT = 4


def measure_derek_turns(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure the hard AI on a copy of `fixture`'s state, each treasury set to a fifth of its ships' cost."""
    state = msgspec.json.decode(msgspec.json.encode(fixture.campaign.state), type=State)
    state.computers = dict.fromkeys(range(len(state.names)), "hard")
    for empire in state.empires:
        empire.treasury = empire.sum_ship_costs(empire.list_ships()) // 5
    return measure_ai_turns(Derek(), fixture.campaign.starmap, state, fixture.size)


def measure_ai_turns(rules: Any, starmap: Starmap, state: Any, size: CampaignSize) -> Iterator[Measurement]:
    """Yield the median and maximum time for all of one empire's decisions in a turn.

    This advances `state` by `_TURN_COUNT` turns. Battles are excluded; `benchmarks.battles` measures them.
    """
    ms_by_turn_and_seat: dict[tuple[int, int | None], float] = {}
    end_turn = state.turn + _TURN_COUNT
    while state.turn < end_turn and not rules.get_status(state).is_over:
        viewer = find_pending_computer(rules.get_status(state)) or PUBLIC
        start_time = time.perf_counter()
        command = rules.choose_command(rules.build_view(starmap, state, viewer))
        if viewer.seat is not None:
            key = state.turn, viewer.seat
            elapsed_ms = (time.perf_counter() - start_time) * 1000
            ms_by_turn_and_seat[key] = ms_by_turn_and_seat.get(key, 0) + elapsed_ms
        rules.apply_command(starmap, state, viewer, command)
    target_ms = 50 if size.ship_count == TYPICAL.ship_count else 300
    yield Measurement(f"A hard empire's turn, {size.name}", median(ms_by_turn_and_seat.values()), target_ms)
    yield Measurement(
        f"A hard empire's slowest turn, {size.name}", max(ms_by_turn_and_seat.values()), target_ms
    )


def measure_frames_during_ai_turns(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure frame times while zooming the public map at 120 frames a second, as the AI plays every seat."""
    app, session = open_player_session(fixture)
    match = session.match
    frame_times = []
    for seat in range(len(match.names)):
        match.submit_command(REFEREE, SetPlayer(seat, "hard"))
    session.show_viewer_screen(PUBLIC)
    app.process_frame([create_motion_event(app.scene.map.area.center)])
    run_until_idle(app)
    end_turn = match.status.turn + _TURN_COUNT
    while match.status.turn < end_turn:
        wheel_event = pygame.Event(pygame.MOUSEWHEEL, x=0, y=1 if len(frame_times) // 40 % 2 else -1)
        is_ai_busy = session.ai_runner.is_busy
        elapsed_ms = measure_ms(partial(app.process_frame, [] if len(frame_times) % 4 else [wheel_event]))
        elapsed_ms += measure_ms(partial(app.run_background_work, 0))
        if is_ai_busy:
            frame_times.append(elapsed_ms)
        time.sleep(max(0, 1 / 120 - elapsed_ms / 1000))
    label = f"Slowest 1% of frames, zooming while computers think, {fixture.size.name}"
    yield Measurement(label, quantiles(frame_times, n=100, method="inclusive")[-1], 16)


def measure_full_campaign(seed: int) -> Iterator[Measurement]:
    """Measure the mean time of a simulated game. `victory_share` is 100, so all 40 turns are played."""
    for level in ("normal", "hard"):
        seats = tuple(Seat(name, level) for name in DEFAULT_EMPIRE_NAMES[:4])
        simulation = Simulation(Derek(), None, seats, Options(victory_share=100), seed, 40)
        mean_ms = mean(
            measure_ms(partial(simulation.play_game, game_index)) for game_index in range(0, 20, 4)
        )
        yield Measurement(f"40 turns of four {level} empires", mean_ms, 2000)


def measure_simulate_command(seed: int, directory: Path) -> Iterator[Measurement]:
    """Measure `hexreach simulate` on two cores against one. Without CPU affinity there is no baseline."""
    for description, arguments in {
        "600 skirmishes": "--rules skirmish --seats hard,normal --games 600",
        "200 Short wars": "--preset short-war --seats hard,normal --games 200",
    }.items():
        command = f"main.py simulate {arguments} --seed {seed} --json".split()
        measure_command = partial(measure_ms, partial(run_python, directory, *command))
        if not hasattr(os, "sched_setaffinity"):
            yield Measurement(f"hexreach simulate, {description}", measure_command(), None)
            continue
        cores = sorted(os.sched_getaffinity(0))
        run_times = []
        for allowed_cores in (cores[:1], cores[:2]):
            os.sched_setaffinity(0, allowed_cores)
            run_times.append(measure_command())
        os.sched_setaffinity(0, cores)
        one_core_ms, two_core_ms = run_times
        yield Measurement(
            f"hexreach simulate, {description} (baseline: one core)",
            two_core_ms,
            one_core_ms / 1.8,
            one_core_ms,
        )
