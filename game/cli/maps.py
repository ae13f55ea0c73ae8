"""`hexreach map`: check, generate, blank and import."""

import argparse
import json
import random
import sys
from pathlib import Path
from typing import Any

from game import catalog
from game.cli.arguments import (
    ENCODING_HINT,
    Subparsers,
    add_encoding_argument,
    add_force_argument,
    add_json_argument,
    add_rules_argument,
    parse_size,
    validate_output_path,
)
from game.cli.show import format_table
from game.errors import UserError, require
from game.files import DecodingError
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.text import format_count, format_list
lazy from game import limits
lazy from game.maps.connectivity import find_choke_points
lazy from game.maps.generator import compute_default_map_size, create_blank_starmap, generate_starmap
lazy from game.maps.loader import DEFAULT_ART_SEED, open_map
lazy from game.maps.planets import assign_planet_classes, assign_starting_planets
lazy from game.maps.shipped import resolve_map_path
lazy from game.maps.star_field import count_stars_by_color, get_cloud_hexes
lazy from game.maps.starmap import Starmap
lazy from game.maps.tiled import write_map
lazy from game.maps.tiled.formats import validate_map_suffix
lazy from game.maps.traveller import decode_sector, read_sector


def add_parser(subparsers: Subparsers) -> None:
    """Register the `map` command and its subcommands."""
    parser = subparsers.add_parser("map", help="check, generate or import a map")
    map_subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    check_parser = map_subparsers.add_parser(
        "check", help="list a map's stars and lanes, and what is wrong with it"
    )
    check_parser.add_argument(
        "map", metavar="MAP", help="a Tiled map, a Traveller sector, or a shipped map such as duel"
    )
    add_rules_argument(check_parser)
    add_encoding_argument(check_parser)
    add_json_argument(check_parser)
    check_parser.set_defaults(run=_run_check, rules=None)

    generate_parser = map_subparsers.add_parser("generate", help="roll a new map that Tiled can edit")
    generate_parser.add_argument("out", metavar="OUT.tmx", type=Path, help="the file to write")
    add_rules_argument(generate_parser)
    generate_parser.add_argument(
        "--size", type=parse_size, metavar="WxH", help="in hexes (default: to suit the players)"
    )
    generate_parser.add_argument(
        "--players", type=int, default=4, metavar="N", help="homes to place (default: 4)"
    )
    generate_parser.add_argument("--seed", type=int, metavar="N", help="the same seed rolls the same map")
    generate_parser.add_argument(
        "--density", type=float, metavar="N", help="the chance in 100 of a star in a hex"
    )
    add_force_argument(generate_parser)
    generate_parser.set_defaults(run=_run_generate)

    blank_parser = map_subparsers.add_parser("blank", help="write a map with no stars, to draw on in Tiled")
    blank_parser.add_argument("out", metavar="OUT.tmx", type=Path, help="the file to write")
    blank_parser.add_argument(
        "--size", type=parse_size, metavar="WxH", help="in hexes (default: to suit four players)"
    )
    add_force_argument(blank_parser)
    blank_parser.set_defaults(run=_run_blank)

    import_parser = map_subparsers.add_parser("import", help="turn a Traveller sector into a Tiled map")
    import_parser.add_argument(
        "sector", metavar="SECTOR", type=Path, help="T5 (tab-separated or in columns) or SEC"
    )
    import_parser.add_argument("out", metavar="OUT.tmx", type=Path, help="the file to write")
    add_encoding_argument(import_parser)
    add_force_argument(import_parser)
    import_parser.set_defaults(run=_run_import)


def _get_jump_range(args: argparse.Namespace) -> int:
    rules = catalog.load_ruleset(args.rules or catalog.RULESET_NAMES[0])
    jump_range = rules.get_jump_range(rules.options_type())
    require(jump_range, f"{rules.title} has no star map.")
    return jump_range


def _serialize_sectors(starmap: Starmap) -> list[dict[str, Any]]:
    homes = sorted(
        (hex_index for hex_index, star in starmap.systems.items() if star.home),
        key=lambda hex_index: starmap.systems[hex_index].home,
    )
    sectors = starmap.sectors
    starting_planets = assign_starting_planets(starmap, homes)
    planet_classes = assign_planet_classes(starmap, starting_planets)
    empire_numbers = {
        hex_index: empire_number
        for empire_number, planet_hexes in enumerate(starting_planets, 1)
        for hex_index in planet_hexes
    }
    return [
        {
            "name": starmap.get_hex_name(hex_index),
            "planet": planet_classes.get(hex_index),
            "empire": empire_numbers.get(hex_index),
            "terrain": sectors.terrain_by_sector.get(hex_index),
            "borders": [*map(starmap.get_hex_name, neighbors)],
        }
        for hex_index, neighbors in sectors.adjacency.items()
    ]


def _run_check(args: argparse.Namespace) -> None:
    jump_range = _get_jump_range(args)
    loaded_map = open_map(resolve_map_path(args.map), jump_range, args.encoding)
    if not args.rules and (intended_mode := loaded_map.starmap.intended_movement_mode):
        jump_range = intended_mode
        loaded_map = open_map(resolve_map_path(args.map), jump_range, args.encoding)
    starmap, grid = loaded_map.starmap, loaded_map.starmap.grid
    lane_count = len(starmap.get_lanes(jump_range).edges)
    home_names = [star.name for star in sorted(starmap.stars, key=lambda star: star.home) if star.home]
    choke_point_names = [
        starmap.get_hex_name(hex_index) for hex_index in find_choke_points(starmap.get_lanes(jump_range))
    ]
    if args.json:
        report: dict[str, object] = {
            "title": starmap.name,
            "columns": grid.columns,
            "rows": grid.rows,
            "stars": [{"name": star.name, "col": star.col, "row": star.row} for star in starmap.stars],
            "lanes": lane_count,
            "homes": home_names,
            "choke_points": choke_point_names,
            "warnings": loaded_map.warnings,
        }
        if jump_range == BY_SECTOR:
            report["sectors"] = _serialize_sectors(starmap)
        if jump_range == BY_HEX:
            report |= {"colours": count_stars_by_color(starmap), "dust": len(get_cloud_hexes(starmap))}
        print(json.dumps(report))
        return
    stars_text = format_count(len(starmap.stars), "star")
    features_text = format_count(lane_count, "border" if jump_range == BY_SECTOR else "lane")
    if jump_range == BY_HEX:
        features_text = format_count(len(get_cloud_hexes(starmap)), "hex of dust", "hexes of dust")
    print(f"{starmap.name}: {grid.columns} x {grid.rows} hexes, {stars_text}, {features_text}")
    if jump_range == BY_SECTOR:
        print(*format_table(_serialize_sectors(starmap)), sep="\n")
    if jump_range == BY_HEX:
        color_counts = (f"{count} {color}" for color, count in count_stars_by_color(starmap).items())
        print("Stars: " + ", ".join(color_counts))
    else:
        print(f"Homes: {format_list(home_names, 12) or 'none marked'}")
        print(f"Choke points: {format_list(choke_point_names) or 'none'}")
    for warning in loaded_map.warnings:
        print(f"Warning: {warning}")


def _validate_map_output(args: argparse.Namespace) -> None:
    validate_output_path(args.out, args.force)
    validate_map_suffix(args.out)


def _run_blank(args: argparse.Namespace) -> None:
    _validate_map_output(args)
    columns, rows = args.size or compute_default_map_size(4)
    write_map(args.out, create_blank_starmap(columns, rows), 0)
    print(f"Wrote {args.out}: {columns} x {rows} hexes, with no stars yet.")


def _run_import(args: argparse.Namespace) -> None:
    _validate_map_output(args)
    try:
        starmap, warnings = read_sector(args.sector, args.encoding)
    except DecodingError as error:
        raise UserError(f"{error} {ENCODING_HINT}") from error
    if decode_sector(args.sector, args.encoding).is_assumed:
        warnings[0] += f" {ENCODING_HINT}"
    write_map(args.out, starmap, DEFAULT_ART_SEED)
    print(f"Wrote {args.out}: {starmap.grid.columns} x {starmap.grid.rows} hexes, {starmap.description}")
    for warning in warnings:
        print(warning, file=sys.stderr)


def _run_generate(args: argparse.Namespace) -> None:
    _validate_map_output(args)
    seed = random.randrange(1_000_000) if args.seed is None else args.seed
    columns, rows = args.size or compute_default_map_size(
        min(args.players, limits.MAX_EMPIRES), _get_jump_range(args)
    )
    density = None if args.density is None else args.density / 100
    starmap = generate_starmap(columns, rows, args.players, seed, _get_jump_range(args), density=density)
    write_map(args.out, starmap, seed)
    print(f"Wrote {args.out}: {columns} x {rows} hexes, {starmap.description}")
