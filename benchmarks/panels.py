"""Opening each tab, dialog and printout of a player or the referee, and the commands that read a campaign."""

import webbrowser
from collections.abc import Iterator
from functools import partial
from statistics import median

import pygame

from benchmarks.campaigns import TYPICAL, BenchmarkCampaign
from benchmarks.processes import run_python
from benchmarks.timing import (
    Measurement,
    create_button_event,
    create_motion_event,
    measure_median_ms,
    measure_ms,
    open_player_session,
    run_until_idle,
)
from game.desktop.app import App
from game.desktop.widgets.clicks import DoubleClickFilter
from game.engine.events import REFEREE, Viewer
from game.reports.html import render_printout


def _measure_control_click(app: App, control_name: str) -> float | None:
    """Click `control_name` and return the latency in milliseconds, or None if it is absent or disabled."""
    region = next(
        (
            region
            for region in app.ui.hit_regions
            if region.key[0] == control_name and region.pixel_rect and not region.error_message
        ),
        None,
    )
    if not region:
        return None
    position = region.pixel_rect.center
    # Clicks this close in time would be discarded as double clicks.
    app._double_click_filter = DoubleClickFilter()
    app.process_frame([create_motion_event(position), create_button_event(pygame.MOUSEBUTTONDOWN, position)])
    run_until_idle(app)
    elapsed_ms = measure_ms(partial(app.process_frame, [create_button_event(pygame.MOUSEBUTTONUP, position)]))
    run_until_idle(app)
    return elapsed_ms


def _list_click_sequences(app: App) -> list[tuple[str, ...]]:
    """Return, for each tab and dialog, the names of the controls to click to open it."""
    sequences: list[tuple[str, ...]] = [("Rules",), ("Menu",), ("Menu", "Printouts"), ("Menu", "Replay")]
    for tab in [region.key[0] for region in app.ui.hit_regions if region.key[0].endswith(" tab")]:
        _measure_control_click(app, tab)
        sequences.append((tab,))
        sequences += [
            (tab, region.key[0])
            for region in app.ui.hit_regions
            if region.key[0].endswith("…") and not region.key[1]
        ]
    return sequences


def measure_panels(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure opening each tab and dialog, the referee's report, and `show`, `report` and `screenshot`."""
    app, session = open_player_session(fixture)
    size_name = fixture.size.name
    app.profile.settings.animations = False
    # Opening a printout must not start a browser.
    webbrowser.open = lambda url: True
    target_ms = 16 if fixture.size.ship_count == TYPICAL.ship_count else 100
    ms_by_control = {}
    for viewer in (Viewer((0,)), REFEREE):
        session.show_viewer_screen(viewer)
        run_until_idle(app)
        for sequence in _list_click_sequences(app):
            samples = []
            for _ in range(3):
                session.show_viewer_screen(viewer)
                run_until_idle(app)
                click_times = [_measure_control_click(app, control) for control in sequence]
                samples.append(click_times[-1] or 0)
            ms_by_control[sequence[-1]] = max(ms_by_control.get(sequence[-1], 0), median(samples))
    slowest_control = max(ms_by_control, key=ms_by_control.__getitem__)
    yield Measurement(
        f"Opening a tab or dialog, {size_name}: the median of {len(ms_by_control)}",
        median(ms_by_control.values()),
        target_ms,
    )
    yield Measurement(
        f"Opening a tab or dialog, {size_name}: the slowest ({slowest_control})",
        ms_by_control[slowest_control],
        target_ms,
    )
    yield Measurement(
        f"The referee's report, {size_name}",
        measure_median_ms(partial(render_printout, session.match, REFEREE, "turn"), 5),
        None,
    )
    directory = fixture.campaign_path.parent
    for command, *output_arguments in (
        ("show",),
        ("report", str(directory / "out.html"), "--force"),
        ("screenshot", str(directory / "out.png"), "--force"),
    ):
        arguments = [command, str(fixture.campaign_path), "--as", "1", *output_arguments]
        run_command = partial(run_python, directory, "main.py", *arguments)
        yield Measurement(f"hexreach {command}, {size_name}", measure_median_ms(run_command, 3), None)
