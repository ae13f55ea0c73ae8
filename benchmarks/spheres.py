"""Spheres: the click latency of each step of a war, and frame times while rotating its map."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import pygame

from benchmarks.campaigns import TYPICAL, BenchmarkCampaign, save_campaign
from benchmarks.gameplay import get_control_center, measure_click
from benchmarks.timing import (
    Measurement,
    create_button_event,
    create_motion_event,
    measure_ms,
    open_player_session,
    run_until_idle,
)
from game.desktop.game_screen.curtain import DEBOUNCE_SECONDS
from game.engine.events import PUBLIC
from game.engine.seats import Seat
from game.maps.art import EMPTY_MAP
from game.rulesets.spheres.commands import AdvanceGame, EnterLosses
from game.rulesets.spheres.options import Options
from game.rulesets.spheres.ruleset import Spheres

_DESCRIPTIONS_BY_BUTTON = {
    "Auto-resolve": "auto-resolves a battle",
    "Next battle": "rolls a battle",
    "Roll the spheres": "rolls the spheres",
}


def run_benchmarks(period_count: int, seed: int, directory: Path) -> Iterator[Measurement]:
    """Advance a war to `period_count` periods, then measure three more periods and a drag of the map."""
    rules = Spheres()
    scenario_name = f"Spheres, from period {period_count}"
    state, _ = rules.create_state(
        EMPTY_MAP.starmap, [Seat("A"), Seat("B")], Options(opening_grace=True, penalty_on=6), seed
    )
    while len(state.war.periods) < period_count:
        command = EnterLosses((0, 0)) if state.war.step == "briefing" else AdvanceGame()
        rules.apply_command(EMPTY_MAP.starmap, state, PUBLIC, command)
    campaign_path = save_campaign(rules, EMPTY_MAP, state, directory)
    app, session = open_player_session(BenchmarkCampaign(TYPICAL, Path(), campaign_path, None))
    session.show_viewer_screen(PUBLIC)
    times_by_description = defaultdict(list)
    while session.match.status.turn < period_count + 3:
        time.sleep(DEBOUNCE_SECONDS)
        run_until_idle(app)
        panels = app.scene.panels
        label = "Auto-resolve" if panels.view.step == "briefing" else panels.get_primary_button().label
        description = _DESCRIPTIONS_BY_BUTTON.get(label, "rolls a battle")
        times_by_description[description].append(measure_click(app, session, get_control_center(app, label)))
    for description, click_times in sorted(times_by_description.items()):
        yield Measurement(
            f"Click that {description}, {scenario_name}",
            median(click_times),
            16 if period_count < 10 else 100,
        )
    app.process_frame(
        [create_motion_event((500, 500)), create_button_event(pygame.MOUSEBUTTONDOWN, (500, 500))]
    )
    frame_times = [
        measure_ms(
            partial(
                app.process_frame, [create_motion_event((500 + 2 * frame_index, 500 + frame_index % 50), 1)]
            )
        )
        for frame_index in range(300)
    ]
    yield Measurement(
        f"Slowest 1% of frames, turning the chart, {scenario_name}", quantiles(frame_times, n=100)[-1], 16
    )
