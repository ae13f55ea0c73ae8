"""`hexreach` and `hexreach play`: open the window."""

import argparse
from pathlib import Path

from game import catalog
from game.cli.arguments import Subparsers
lazy from game.desktop.launch import run_app


def add_parser(subparsers: Subparsers) -> None:
    """Register the `play` command."""
    parser = subparsers.add_parser("play", help="open a campaign in the window")
    parser.add_argument("file", type=Path, metavar="FILE", help="a campaign file")
    parser.add_argument(
        "--projector",
        action="store_true",
        help="show only the public view, and follow the file as it is played",
    )
    parser.set_defaults(run=run_command)


def run_command(args: argparse.Namespace) -> None:
    """Run the desktop application on `args.file`, or at the menu if that is None."""
    run_app(catalog, args.file, args.projector)
