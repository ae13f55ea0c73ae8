"""Wild Empires in mid-game, on the maps of the Derek benchmarks, interpreted as sectors."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from benchmarks import ai, frames
from benchmarks.campaigns import TYPICAL, BenchmarkCampaign, CampaignSize, generate_map_file, save_campaign
from benchmarks.gameplay import get_control_center, measure_click
from benchmarks.timing import Measurement, open_player_session, run_until_idle
from game.desktop.game_screen.curtain import DEBOUNCE_SECONDS
from game.engine.events import Viewer
from game.engine.seats import Seat
from game.maps.tiled import load_map
from game.match.seats import DEFAULT_EMPIRE_NAMES
from game.rulesets.wild_empires import setup, turn
from game.rulesets.wild_empires.commands import FinishStep
from game.rulesets.wild_empires.options import Options
from game.rulesets.wild_empires.ruleset import WildEmpires
from game.ships.roster import DEFAULT_ROSTER_CONFIG


def create_campaign(size: CampaignSize, seed: int, directory: Path) -> BenchmarkCampaign:
    """Generate a campaign and save it in `directory`.

    About 80% of the planets are owned, and ships are placed at them in groups of five.
    """
    rng = Random(seed)
    map_path = generate_map_file(size, seed, directory)
    loaded_map = load_map(map_path)
    seats = [*map(Seat, DEFAULT_EMPIRE_NAMES[: size.empire_count])]
    campaign = setup.create_campaign(
        loaded_map.starmap, seats, Options(budget=0), seed, DEFAULT_ROSTER_CONFIG
    )
    state = campaign.state
    jump_counts = [
        loaded_map.starmap.sectors.compute_jump_counts(start_hexes[:1]) for start_hexes in state.starts
    ]
    for hex_index in state.classes.keys() - state.owners.keys():
        if rng.random() < 0.8:
            state.owners[hex_index] = min(
                range(size.empire_count), key=lambda seat: jump_counts[seat][hex_index]
            )
    for empire in state.empires:
        own_planets = campaign.build_seat_view(empire.seat).list_planets(empire.seat)
        empire.treasury = 10_000
        while len(empire.ships) < size.ship_count // size.empire_count:
            hex_index = rng.choice(own_planets)
            for design in rng.choices(empire.catalogue, k=5):
                empire.create_ship(design, hex_index, size.empire_count, 0)
    for seat in range(size.empire_count):
        turn.apply_command(campaign, Viewer((seat,)), FinishStep())
    labeled_size = size._replace(name=f"Wild Empires, {size.name}")
    return BenchmarkCampaign(
        labeled_size, map_path, save_campaign(WildEmpires(), loaded_map, state, directory), campaign
    )


def _measure_clicks(fixture: BenchmarkCampaign, target_ms: int) -> Iterator[Measurement]:
    app, session = open_player_session(fixture)
    move_times, end_phase_times = [], []
    app.profile.settings.animations = False
    for hex_index in list(app.scene.panels.view.own_empire.group_ships_by_hex())[:12]:
        view = app.scene.panels.view
        destination = next(iter(view.sectors.adjacency[hex_index]))
        if not view.own_empire.list_ships_at(destination):
            app.scene.panels.panel_state.select_hex(hex_index)
            app.scene.focus_hex(destination)
            app.needs_repaint = True
            run_until_idle(app)
            move_times.append(measure_click(app, session, app.scene.map.get_screen_position(destination)))
    yield Measurement(f"Click that orders a move, {fixture.size.name}", median(move_times), target_ms)
    app, session = open_player_session(fixture)
    match = session.match
    for _ in range(3):
        for seats in match.status.pending_seats[1:]:
            match.submit_command(Viewer(seats), FinishStep())
        session.show_viewer_screen(Viewer((0,)))
        time.sleep(DEBOUNCE_SECONDS)
        run_until_idle(app)
        end_phase_times.append(measure_click(app, session, get_control_center(app, "End orders")))
    yield Measurement(f"Click that ends a phase, {fixture.size.name}", median(end_phase_times), target_ms)


def run_benchmarks(size: CampaignSize, seed: int, directory: Path) -> Iterator[Measurement]:
    """Measure clicks, frame times and AI turns in a campaign of `size`."""
    fixture = create_campaign(size, seed, directory)
    yield from _measure_clicks(fixture, 16 if size is TYPICAL else 100)
    yield from frames.measure_slowest_frames(fixture)
    state = fixture.campaign.state
    state.computers = dict.fromkeys(range(size.empire_count), "hard")
    yield from ai.measure_ai_turns(WildEmpires(), fixture.campaign.starmap, state, fixture.size)
