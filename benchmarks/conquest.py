"""Conquest in mid-game, on generated hex maps. It has four empires at every size, which is its maximum."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from msgspec.structs import replace

from benchmarks import ai, frames
from benchmarks.campaigns import TYPICAL, BenchmarkCampaign, CampaignSize, save_campaign
from benchmarks.gameplay import get_control_center, measure_click
from benchmarks.timing import Measurement, open_player_session, run_until_idle
from game.desktop.game_screen.curtain import DEBOUNCE_SECONDS
from game.engine.events import Viewer
from game.engine.seats import Seat
from game.maps.generator import build_loaded_map, generate_starmap
from game.maps.lanes import BY_HEX
from game.match.seats import DEFAULT_EMPIRE_NAMES
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import FinishStep
from game.rulesets.conquest.empire import ORBIT_COUNT, Colony
from game.rulesets.conquest.movement import list_route_warnings
from game.rulesets.conquest.options import PRESETS, Options
from game.rulesets.conquest.ruleset import Conquest
from game.rulesets.conquest.space import get_space


def create_campaign(preset: str, size: CampaignSize, seed: int, directory: Path) -> BenchmarkCampaign:
    """Generate a campaign with the options of `preset` at turn 21, and save it in `directory`.

    Each empire has surveyed the systems nearest to its entry hex and colonized about a third of them. Its
    ships are in fleets of five.
    """
    rules = Conquest()
    rng = Random(seed)
    scale = (size.star_count / 54) ** 0.5
    loaded_map = build_loaded_map(
        generate_starmap(round(32 * scale), round(21 * scale), 4, seed, BY_HEX), seed
    )
    starmap = loaded_map.starmap
    space = get_space(starmap)
    state, _ = rules.create_state(
        starmap, [*map(Seat, DEFAULT_EMPIRE_NAMES[:4])], Options(**PRESETS[preset].values), seed
    )
    for seat in range(4):
        rules.apply_command(starmap, state, Viewer((seat,)), FinishStep())
    campaign = Campaign(starmap, state)
    colonized_hexes = {colony.hex_index for colony in state.locals.colonies}
    for hex_index, system in state.systems.items():
        empire = min(state.empires, key=lambda candidate: space.get_distance(candidate.entry, hex_index))
        empire.surveys[hex_index] = system
        if hex_index not in colonized_hexes and (rng.random() < 1 / 3 or not empire.colonies):
            yards = campaign.parts.construction.create_initial_yards()
            empire.colonies.append(
                Colony(hex_index * ORBIT_COUNT, system.planets[0], empire.seat, 12, yards=yards)
            )
    warship_kind = next(kind for kind, unit in campaign.parts.units.items() if unit.is_warship)
    for empire in state.empires:
        empire.prompts_every_turn = True
        for _ in range(size.ship_count // 20):
            empire.create_fleet(
                rng.choice(empire.colonies).hex_index,
                {warship_kind: 3, campaign.parts.economy.settler_kind: 2},
            )
    state.turn = 21
    campaign.update_public_positions()
    labeled_size = size._replace(name=f"{preset.capitalize()} Conquest, {size.name}")
    return BenchmarkCampaign(
        labeled_size, Path(), save_campaign(rules, loaded_map, state, directory), campaign
    )


def _measure_clicks(fixture: BenchmarkCampaign, target_ms: int) -> Iterator[Measurement]:
    app, session = open_player_session(fixture)
    move_times, end_turn_times = [], []
    app.profile.settings.animations = False
    idle_fleets = app.scene.panels.panel_state.list_idle_fleets()
    fleets_at_stars = [fleet for fleet in idle_fleets if fleet.hex_index in session.match.starmap.systems]
    for fleet in fleets_at_stars[:10]:
        panels = app.scene.panels
        destination = panels.view.space.list_nearest_stars(fleet.hex_index)[1][1]
        panels.panel_state.select_hex(fleet.hex_index, panels.view.own_empire.get_fleet(fleet.id))
        app.scene.focus_hex(destination)
        app.needs_repaint = True
        run_until_idle(app)
        # The preview is an error message if the move is invalid. A route with warnings needs confirmation.
        route = panels._preview_route(destination)
        if not isinstance(route, str) and not list_route_warnings(panels.view, route):
            move_times.append(measure_click(app, session, app.scene.map.get_screen_position(destination)))
    yield Measurement(f"Click that orders a move, {fixture.size.name}", median(move_times), target_ms)
    app, session = open_player_session(fixture)
    for _ in range(5):
        session.show_viewer_screen(Viewer(session.match.status.pending_seats[0]))
        time.sleep(DEBOUNCE_SECONDS)
        run_until_idle(app)
        button_label = app.scene.panels.get_primary_button().label
        end_turn_times.append(measure_click(app, session, get_control_center(app, button_label)))
    yield Measurement(f"Click that ends a turn, {fixture.size.name}", median(end_turn_times), target_ms)


def run_benchmarks(size: CampaignSize, seed: int, directory: Path) -> Iterator[Measurement]:
    """Measure clicks and AI turns for each preset, and frame times for the minimalist preset."""
    for preset in PRESETS:
        fixture = create_campaign(preset, size, seed, directory)
        yield from _measure_clicks(fixture, 16 if size is TYPICAL else 100)
        if preset == "minimalist":
            yield from frames.measure_slowest_frames(fixture)
        state = replace(fixture.campaign.state, computers=dict.fromkeys(range(4), "hard"))
        yield from ai.measure_ai_turns(Conquest(), fixture.campaign.starmap, state, fixture.size)
