"""Derek's campaign: click latency, supply lines, and opening a long campaign."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import networkx
import pygame

from benchmarks.campaigns import TYPICAL, BenchmarkCampaign
from benchmarks.timing import (
    FULL_HD,
    Measurement,
    create_app,
    create_button_event,
    create_motion_event,
    measure_median_ms,
    measure_ms,
    open_player_session,
    run_until_idle,
)
from game import catalog
from game.desktop.app import App
from game.desktop.game_screen.curtain import DEBOUNCE_SECONDS
from game.desktop.game_screen.session import Session
from game.engine.events import Viewer
from game.match.match import Match
from game.rulesets.derek import supply
from game.rulesets.derek.economy import PayUpkeep, suggest_unpaid_ships
from game.rulesets.derek.order_execution import Finish


def measure_click(
    app: App, session: Session, position: tuple[float, float], expected_command_count: int = 1
) -> float:
    """Click at `position`, and return the milliseconds from the button release to the painted frame.

    That time includes saving the commands. Assert that the click submitted `expected_command_count` of them.
    """
    app.process_frame([create_motion_event(position), create_button_event(pygame.MOUSEBUTTONDOWN, position)])
    run_until_idle(app)
    initial_step = session.match.file.head.step
    elapsed_ms = measure_ms(partial(app.process_frame, [create_button_event(pygame.MOUSEBUTTONUP, position)]))
    run_until_idle(app)
    assert session.match.file.head.step == initial_step + expected_command_count, app.ui.painted_texts
    return elapsed_ms


def get_control_center(app: App, control_name: str) -> tuple[int, int]:
    """Return the center, in pixels, of the first control named `control_name` in the last painted frame."""
    return next(region for region in app.ui.hit_regions if region.key[0] == control_name).pixel_rect.center


def _finish_phase(match: Match, seats: tuple[int, ...]) -> None:
    """Finish the current phase for `seats`, first paying any upkeep that is due."""
    view = match.get_view(Viewer(seats))
    if view.own_empire.upkeep_due:
        match.submit_command(Viewer(seats), PayUpkeep(frozenset(suggest_unpaid_ships(view))))
    match.submit_command(Viewer(seats), Finish())


def measure_order_clicks(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure the clicks that end a turn, order a build or a move, hand over and lift the curtain."""
    app, session = open_player_session(fixture)
    match = session.match
    target_ms = 16 if fixture.size is TYPICAL else 100
    size_name = fixture.size.name
    app.profile.settings.animations = False
    end_turn_times = []
    while match.status.turn < 5:
        for seats in match.status.pending_seats[1:]:
            _finish_phase(match, seats)
        session.show_viewer_screen(Viewer((0,)))
        time.sleep(DEBOUNCE_SECONDS)
        run_until_idle(app)
        end_turn_times.append(measure_click(app, session, get_control_center(app, "End movement")))
    yield Measurement(f"Click that ends a turn, {size_name}", median(end_turn_times), target_ms)
    time.sleep(DEBOUNCE_SECONDS)
    measure_click(app, session, get_control_center(app, app.scene.panels.get_primary_button().label))
    build_times = [measure_click(app, session, get_control_center(app, "Build Wren")) for _ in range(15)]
    yield Measurement(f"Click that orders a build, {size_name}", median(build_times), target_ms)
    app, session = open_player_session(fixture)
    move_times = []
    for fleet in app.scene.panels.view.own_empire.fleets[:15]:
        destination = app.scene.panels.view.lanes.get_neighbors(fleet.hex_index)[0]
        app.scene.panels.panel_state.set_selection(fleet)
        app.scene.focus_hex(destination)
        app.needs_repaint = True
        run_until_idle(app)
        move_times.append(measure_click(app, session, app.scene.map.get_screen_position(destination)))
    yield Measurement(f"Click that orders a move, {size_name}", median(move_times), target_ms)
    handover_times, reveal_times = [], []
    for _ in range(3):
        time.sleep(DEBOUNCE_SECONDS)
        handover_times.append(measure_click(app, session, get_control_center(app, "End movement")))
        time.sleep(DEBOUNCE_SECONDS)
        reveal_times.append(
            measure_click(app, session, get_control_center(app, "Show my empire"), expected_command_count=0)
        )
    yield Measurement(f"Click that hands over, {size_name}", median(handover_times), target_ms)
    yield Measurement(f"Click that lifts the curtain, {size_name}", median(reveal_times), target_ms)


def measure_supply_lines(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure updating every fleet's supply line against networkx, after checking that the lengths agree."""
    campaign, state = fixture.campaign, fixture.campaign.state
    graph = networkx.Graph(campaign.lanes.edges)

    def find_paths_with_networkx() -> list[dict[int, list[int]]]:
        paths_by_empire = []
        for empire in state.empires:
            seat = empire.seat
            blocked_hexes = {hex_index for hex_index, owner in state.owners.items() if owner != seat}
            blocked_hexes |= {
                hex_index
                for hex_index, presences in state.presence.items()
                if any(presence.seat != seat for presence in presences)
            }
            owned_hexes = {hex_index for hex_index, owner in state.owners.items() if owner == seat}
            candidate_hexes = owned_hexes if state.options.supply_source == "any" else {state.homes[seat]}
            sources = candidate_hexes - blocked_hexes
            # None hides the edges out of a blocked system. A supply line may still end at one, because
            # a fleet's own position never blocks it.
            get_edge_weight = partial(
                lambda blocked_hexes, origin, _neighbor, _edge: None if origin in blocked_hexes else 1,
                blocked_hexes,
            )
            paths = (
                networkx.multi_source_dijkstra_path(graph, sources, weight=get_edge_weight) if sources else {}
            )
            paths_by_empire.append(
                {
                    fleet.hex_index: paths[fleet.hex_index]
                    for fleet in empire.fleets
                    if fleet.hex_index in paths
                }
            )
        return paths_by_empire

    for empire, paths in zip(state.empires, find_paths_with_networkx(), strict=True):
        assert all(len(empire.supply[hex_index]) == len(path) for hex_index, path in paths.items())
    median_ms = measure_median_ms(partial(supply.update_supply_lines, campaign), 50)
    baseline_ms = measure_median_ms(find_paths_with_networkx, 50)
    supply_source = state.options.supply_source
    yield Measurement(
        f"Supply for every fleet, {fixture.size.name}, from {supply_source}",
        median_ms,
        baseline_ms / 10,
        baseline_ms,
    )


def measure_campaign_open(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure the time from opening a campaign to its first frame, at turn 200 against turn 2."""
    long_campaign_path = Path(shutil.copy(fixture.campaign_path, fixture.campaign_path.with_suffix(".old")))
    with closing(Match.open(long_campaign_path, catalog.load_ruleset)) as match:
        while match.status.stage != (200, "movement"):
            _finish_phase(match, match.status.pending_seats[0])
    app = create_app(fixture, FULL_HD)

    def open_to_first_frame(path: Path) -> None:
        with closing(Match.open(path, catalog.load_ruleset)) as match:
            Session(app, match).show_viewer_screen(Viewer((0,)))
            app.process_frame([])

    median_ms = measure_median_ms(partial(open_to_first_frame, long_campaign_path), 15)
    baseline_ms = measure_median_ms(partial(open_to_first_frame, fixture.campaign_path), 15)
    yield Measurement(
        f"Opening at turn 200 (baseline: turn 2), {fixture.size.name}",
        median_ms,
        baseline_ms * 1.5,
        baseline_ms,
    )


def play_turns_in_window(fixture: BenchmarkCampaign, pause_turns: tuple[int, ...]) -> Iterator[None]:
    """Play the campaign, painting one seat's screen in each phase, and yield at each of `pause_turns`."""
    app, session = open_player_session(fixture)
    match = session.match
    app.profile.settings.animations = False
    for turn in pause_turns:
        while match.status.turn < turn:
            session.show_viewer_screen(Viewer((match.status.turn % len(match.names),)))
            run_until_idle(app)
            for seats in match.status.pending_seats:
                _finish_phase(match, seats)
        yield
