"""Seeded mid-game campaigns of each size, as input for the benchmarks."""

from math import sqrt
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import msgspec

from game import catalog
from game.engine.ruleset import Ruleset
from game.engine.seats import Seat
from game.maps.art import LoadedMap
from game.maps.generator import generate_starmap
from game.maps.tiled import load_map, write_map
from game.match.seats import DEFAULT_EMPIRE_NAMES
from game.rulesets.derek import sightings, supply
from game.rulesets.derek.options import Options
from game.rulesets.derek.setup import create_campaign
from game.rulesets.derek.ships import create_ships
from game.rulesets.derek.state import Phase
from game.storage.campaign_file import CampaignFile
from game.storage.records import CampaignMetadata, Head


class CampaignSize(NamedTuple):
    """The dimensions of a generated campaign. `ship_count` is the total over all empires."""

    name: str
    empire_count: int
    star_count: int
    ship_count: int
    # Columns and rows, or None to derive them from `star_count`.
    grid_size: tuple[int, int] | None = None


TYPICAL = CampaignSize("usual", 4, 60, 150)
LARGE = CampaignSize("large", 12, 600, 1500)
HUGE = CampaignSize("huge map", 12, 5000, 1500, (300, 300))


class BenchmarkCampaign(NamedTuple):
    """A benchmark's fixture: a generated campaign, with the paths of its map and its saved file."""

    size: CampaignSize
    map_path: Path
    campaign_path: Path
    # The ruleset's in-memory `Campaign`, or None where only the files are needed.
    campaign: Any


def generate_map_file(size: CampaignSize, seed: int, directory: Path) -> Path:
    """Write a map of about `size.star_count` stars to `directory`, and return its path.

    Up to eight attempts adjust the grid size, or the density if `size.grid_size` is set, until the star count
    is within 8%.
    """
    side_length = sqrt(size.star_count * 5)
    density = 0.05
    for _ in range(8):
        column_count, row_count = size.grid_size or (round(side_length * 1.2), round(side_length / 1.2))
        starmap = generate_starmap(
            column_count, row_count, size.empire_count, seed, density=density if size.grid_size else None
        )
        shortfall_ratio = size.star_count / len(starmap.stars)
        if 0.92 < shortfall_ratio < 1.08:
            break
        side_length *= sqrt(shortfall_ratio)
        density *= shortfall_ratio**2
    path = directory / f"{size.name}.tmx"
    write_map(path, starmap, seed)
    return path


def create_derek_campaign(
    size: CampaignSize, seed: int, directory: Path, **options: object
) -> BenchmarkCampaign:
    """Generate a Derek campaign in the movement phase of turn 2, and save it in `directory`.

    About 80% of the systems are owned. Fleets of about five ships are placed at owned systems or up to three
    jumps from one. `options` are passed to `Options`.
    """
    rng = Random(seed)
    map_path = generate_map_file(size, seed, directory)
    loaded_map = load_map(map_path)
    names = list(DEFAULT_EMPIRE_NAMES[: size.empire_count])
    campaign = create_campaign(
        loaded_map.starmap, [*map(Seat, names)], Options(budget=0, victory_share=100, **options), seed
    )
    state, lanes = campaign.state, campaign.lanes
    jump_counts = [lanes.compute_jump_counts([home]) for home in state.homes]
    for hex_index in loaded_map.starmap.systems:
        if hex_index not in state.owners and rng.random() < 0.8:
            seat = state.owners[hex_index] = min(
                range(size.empire_count), key=lambda seat: jump_counts[seat][hex_index]
            )
            state.empires[seat].yields[hex_index] = state.yields[hex_index] = 20 * rng.randint(1, 10)
    seats_by_occupied_hex: dict[int, int] = {}
    for empire in state.empires:
        owned_systems = campaign.build_seat_view(empire.seat).list_owned_systems(empire.seat)
        empire.treasury = 100_000
        while (remaining_ship_count := size.ship_count // size.empire_count - len(empire.list_ships())) > 0:
            hex_index = rng.choice(owned_systems)
            for _ in range(rng.choice((0, 0, 1, 3))):
                hex_index = rng.choice(lanes.adjacency[hex_index])
            if seats_by_occupied_hex.setdefault(hex_index, empire.seat) == empire.seat:
                empire.yields[hex_index] = state.yields.setdefault(hex_index, 100)
                designs = rng.choices(empire.catalog[:7], k=min(remaining_ship_count, rng.randint(1, 9)))
                empire.create_fleet(hex_index, create_ships(campaign.build_seat_view(empire.seat), designs))
    state.turn, state.phase = 2, Phase.MOVEMENT
    sightings.refresh_presence(campaign)
    supply.update_supply_lines(campaign)
    campaign_path = save_campaign(catalog.load_ruleset("derek"), loaded_map, state, directory)
    return BenchmarkCampaign(size, map_path, campaign_path, campaign)


def save_campaign(rules: Ruleset[Any, Any], loaded_map: LoadedMap, state: Any, directory: Path) -> Path:
    """Write `state` to a new campaign file in `directory`, and return its path."""
    metadata = CampaignMetadata(rules.key, rules.title, tuple(map(Seat, rules.get_seat_names(state))))
    path = directory / f"{len(list(directory.iterdir()))}.hexreach"
    head = Head(*rules.get_status(state).stage)
    CampaignFile.create(
        path, metadata, loaded_map.starmap, loaded_map.art, head, msgspec.json.encode(state), []
    ).close()
    return path
