"""Frame times while panning, zooming and animating."""

from collections.abc import Iterator
from functools import partial
from math import cos, sin
from statistics import mean, quantiles

import pygame
import pytmx

from benchmarks.campaigns import BenchmarkCampaign
from benchmarks.timing import (
    FOUR_K,
    FULL_HD,
    Measurement,
    create_button_event,
    create_motion_event,
    measure_ms,
    open_player_session,
    run_until_idle,
)
from game.desktop.app import App
from game.desktop.projector.window import ProjectorWindow
from game.engine.events import Viewer

FRAME_COUNT = 400
# Mouse wheel deltas: zoom out, in and back, twice.
_WHEEL_DELTAS = ([-1] * 18 + [1] * 26 + [-1] * 8) * 2


def _build_drag_path(scale: float) -> list[tuple[float, float]]:
    """Return the pixel offset at each frame of a curved drag, at about ten layout units a frame."""
    return [
        (480 * scale * sin(frame_index / 55), 300 * scale * (cos(frame_index / 41) - 1) / 2)
        for frame_index in range(FRAME_COUNT)
    ]


def _measure_baseline_frame(fixture: BenchmarkCampaign, app: App, left: int, top: int) -> float:
    """Return the mean frame time in milliseconds of a plain pytmx renderer, panning from (`left`, `top`).

    It clears the screen, then blits each visible tile, star and label. It draws no panels, borders or
    nebulae.
    """
    screen = app.ui.surface
    grid = fixture.campaign.starmap.grid
    tiled_map = pytmx.load_pygame(str(fixture.map_path))
    font = pygame.Font(None, app.ui.to_pixels(18))
    stars = [(star, font.render(star.name, True, "white")) for star in tiled_map.get_layer_by_name("Stars")]
    column_pitch, row_pitch = grid.pitch

    def paint_frame(x: int, y: int) -> None:
        screen.fill("black")
        for layer in tiled_map.visible_tile_layers:
            end_row = min(tiled_map.height, (y + screen.height) // row_pitch + 1)
            for row in range(max(0, y // row_pitch - 1), end_row):
                end_column = min(tiled_map.width, (x + screen.width) // column_pitch + 1)
                for column in range(max(0, x // column_pitch - 1), end_column):
                    if tile := tiled_map.get_tile_image(column, row, layer):
                        tile_top = row * row_pitch + column % 2 * row_pitch // 2
                        screen.blit(tile, (column * column_pitch - x, tile_top - y))
        for star, label in stars:
            if -star.width < star.x - x < screen.width and -star.height < star.y - y < screen.height:
                screen.blit(star.image, (star.x - x, star.y - y))
                screen.blit(label, (star.x - x, star.y - y + star.height * 0.7))
        pygame.display.flip()

    return mean(
        measure_ms(partial(paint_frame, left - round(dx), top - round(dy)))
        for dx, dy in _build_drag_path(app.ui.scale)
    )


def _measure_pan_frame(fixture: BenchmarkCampaign, app: App, label: str) -> Measurement:
    map_view = app.scene.map
    _, _, width, height = map_view.grid.bounds
    map_view.camera.zoom = 1  # The baseline can draw tiles only at their native size.
    map_view.camera.align_point((width / 2, height / 2), (map_view.area.w / 2, map_view.area.h / 2))
    left, top = map_view.camera.left, map_view.camera.top
    x, y = map_view.area.center
    app.process_frame([create_motion_event((x, y)), create_button_event(pygame.MOUSEBUTTONDOWN, (x, y))])
    app.needs_repaint = True
    run_until_idle(app)
    mean_ms = mean(
        measure_ms(partial(app.process_frame, [create_motion_event((x + dx, y + dy), 1)]))
        for dx, dy in _build_drag_path(app.ui.scale)
    )
    baseline_ms = _measure_baseline_frame(fixture, app, left, top)
    return Measurement(
        f"Frame while panning, {label}, {fixture.size.name}", mean_ms, baseline_ms / 2, baseline_ms
    )


def measure_panning(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure the mean frame time while dragging the map, at 1080p and at 4K."""
    for label, window_size in (("1080p", FULL_HD), ("4K", FOUR_K)):
        app, _ = open_player_session(fixture, window_size)
        yield _measure_pan_frame(fixture, app, label)


def measure_slowest_frames(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure the 99th percentile frame time while zooming, and while animating fleet movement."""
    app, session = open_player_session(fixture)
    app.process_frame([create_motion_event(app.scene.map.area.center)])
    frame_times = []
    for wheel_delta in _WHEEL_DELTAS:
        wheel_event = pygame.Event(pygame.MOUSEWHEEL, x=0, y=wheel_delta)
        frame_times += [
            measure_ms(partial(app.process_frame, events)) for events in ([wheel_event], [], [], [])
        ]
    yield Measurement(
        f"Slowest 1% of frames, zooming, {fixture.size.name}", quantiles(frame_times, n=100)[-1], 16
    )
    frame_times = []
    for seat in range(3):
        session.show_viewer_screen(Viewer((seat,)))
        app.process_frame([])
        app.scene.map.start_animation(animate_moves=True)
        while app.scene.is_animating():
            frame_times.append(measure_ms(partial(app.process_frame, [])))
    yield Measurement(
        f"Slowest 1% of frames, animating, {fixture.size.name}", quantiles(frame_times, n=100)[-1], 16
    )


def measure_projector_frames(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure panning and zooming with the projector open. Each frame time includes both windows."""
    app, _ = open_player_session(fixture)
    app.projector = ProjectorWindow(app)
    app.projector.show_window(0)
    app.projector.window.size = FULL_HD
    app.projector.request_repaint()
    run_until_idle(app)
    yield _measure_pan_frame(fixture, app, "1080p, projector open")
    frame_times = []
    display = app.projector.projector_display
    app.process_frame(
        [create_button_event(pygame.MOUSEBUTTONUP, (0, 0)), create_motion_event(app.scene.map.area.center)]
    )
    for step_index, wheel_delta in enumerate(_WHEEL_DELTAS):
        if step_index % 26 == 0:
            display.zoom_to_hex(None if display.zoomed_hex is not None else fixture.campaign.state.homes[0])
            display.ping_hex(fixture.campaign.state.homes[0])
        wheel_event = pygame.Event(pygame.MOUSEWHEEL, x=0, y=wheel_delta)
        frame_times += [
            measure_ms(partial(app.process_frame, events)) for events in ([wheel_event], [], [], [])
        ]
    size_name = fixture.size.name
    yield Measurement(
        f"Slowest 1% of frames, zooming while the projector pings, {size_name}",
        quantiles(frame_times, n=100)[-1],
        16,
    )
    app.projector.window.destroy()
