"""`hexreach new`: create a campaign file."""

import argparse
from pathlib import Path

from game.cli import setup
from game.cli.arguments import Subparsers, add_force_argument, validate_output_path
lazy from game.match.match import Match
lazy from game.text import format_list


def add_parser(subparsers: Subparsers) -> None:
    """Register the `new` command."""
    parser = subparsers.add_parser("new", help="create a campaign or skirmish file")
    parser.add_argument("file", type=Path, metavar="FILE")
    setup.add_arguments(parser)
    parser.add_argument("--seed", type=int, help="fixes the dice; whoever knows it can foretell them")
    add_force_argument(parser)
    parser.set_defaults(run=run_command)


def create_match(path: Path, game_setup: setup.GameSetup, seed: int | None) -> Match:
    """Create the match that `game_setup` describes at `path`, titled after the file name."""
    names = [seat.name for seat in game_setup.seats]
    kinds = [seat.kind for seat in game_setup.seats]
    return Match.create(
        path, game_setup.rules, game_setup.loaded_map, names, game_setup.options, path.stem, seed, kinds
    )


def run_command(args: argparse.Namespace) -> None:
    """Create the campaign file `args.file`."""
    validate_output_path(args.file, args.force)
    game_setup = setup.build_setup(args)
    create_match(args.file, game_setup, args.seed).close()
    starmap = game_setup.loaded_map.starmap
    map_text = f" on {starmap.name}" if starmap.stars else ""
    print(f"Created {args.file}: {format_list((seat.name for seat in game_setup.seats), 12)}{map_text}.")
