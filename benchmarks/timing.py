"""Timers, synthetic input events, and helpers that open a campaign in a headless window."""

import shutil
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

import pygame

from benchmarks.campaigns import BenchmarkCampaign
from game import catalog
from game.desktop.app import BACKGROUND_WORK_SECONDS, App
from game.desktop.game_screen.session import Session
from game.desktop.launch import initialize_pygame
from game.engine.events import Viewer
from game.match.match import Match
from game.storage.profile import Profile

FULL_HD, FOUR_K = (1920, 1080), (3840, 2160)


class Measurement(NamedTuple):
    """One row of the results table. `value`, `target` and `baseline` are in `unit`."""

    label: str
    value: float
    # The maximum acceptable `value`, or None if there is no target.
    target: float | None
    # The same quantity for a reference implementation or input.
    baseline: float | None = None
    unit: str = "ms"


def measure_ms(operation: Callable[[], object]) -> float:
    """Call `operation` once and return the elapsed time in milliseconds."""
    start_time = time.perf_counter()
    operation()
    return (time.perf_counter() - start_time) * 1000


def measure_median_ms(operation: Callable[[], object], run_count: int) -> float:
    """Call `operation` `run_count` times and return the median elapsed time in milliseconds."""
    return median(measure_ms(operation) for _ in range(run_count))


def create_app(fixture: BenchmarkCampaign, window_size: tuple[int, int]) -> App:
    """Return an app of `window_size` pixels, with its profile in the directory of `fixture`'s campaign."""
    initialize_pygame()
    return App(catalog, Profile(fixture.campaign_path.parent / "profile"), window_size)


def open_player_session(
    fixture: BenchmarkCampaign, window_size: tuple[int, int] = FULL_HD
) -> tuple[App, Session]:
    """Open a copy of `fixture`'s campaign file, and show the screen of seat 0."""
    app = create_app(fixture, window_size)
    copy_path = shutil.copy(fixture.campaign_path, fixture.campaign_path.with_suffix(f".{time.time_ns()}"))
    session = Session(app, Match.open(copy_path, catalog.load_ruleset))
    session.show_viewer_screen(Viewer((0,)))
    run_until_idle(app)
    return app, session


def run_until_idle(app: App) -> None:
    """Process frames until `app` has nothing to repaint, then assert that it logged no error."""
    while app.process_frame([]):
        pass
    assert not app.profile.log_file.exists(), app.profile.log_file.read_text()


def run_frame(app: App) -> None:
    """Process one frame without input, then run the scene's background work as the main loop does."""
    start_time = app.clock()
    app.process_frame([])
    app.run_background_work(start_time + BACKGROUND_WORK_SECONDS)


def create_motion_event(position: tuple[float, float], left_button_state: int = 0) -> pygame.Event:
    """Return a mouse motion event at `position`, in pixels. A `left_button_state` of 1 makes it a drag."""
    return pygame.Event(
        pygame.MOUSEMOTION,
        pos=(round(position[0]), round(position[1])),
        rel=(0, 0),
        buttons=(left_button_state, 0, 0),
    )


def create_button_event(event_type: int, position: tuple[float, float]) -> pygame.Event:
    """Return a left mouse button event of `event_type` at `position`, in pixels."""
    return pygame.Event(event_type, pos=(round(position[0]), round(position[1])), button=pygame.BUTTON_LEFT)
