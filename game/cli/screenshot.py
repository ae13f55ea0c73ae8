"""`hexreach screenshot`: one viewer's map screen as a PNG file."""

import argparse
from pathlib import Path

from game import catalog
from game.cli.arguments import (
    Subparsers,
    add_campaign_arguments,
    add_force_argument,
    parse_size,
    validate_output_path,
)
from game.errors import require
lazy from game.desktop.launch import render_screenshot


def add_parser(subparsers: Subparsers) -> None:
    """Register the `screenshot` command."""
    parser = subparsers.add_parser("screenshot", help="draw a viewer's map screen to a PNG file")
    add_campaign_arguments(parser)
    parser.add_argument("out", type=Path, metavar="OUT.png")
    parser.add_argument(
        "--size", type=parse_size, default=(1920, 1080), metavar="WxH", help="1920x1080 unless given"
    )
    add_force_argument(parser)
    parser.set_defaults(run=run_command)


def run_command(args: argparse.Namespace) -> None:
    """Render the map screen of `args.viewer` to `args.out`."""
    width, height = args.size
    require(640 <= width <= 7680 and 360 <= height <= 4320, "The size must be from 640x360 to 7680x4320.")
    require(
        args.out.suffix.lower() == ".png",
        f"A screenshot is a PNG file, so {args.out.name} should end in .png.",
    )
    validate_output_path(args.out, args.force)
    args.out.write_bytes(render_screenshot(catalog, args.file, args.viewer, args.size))
    print(f"Wrote {args.out}.")
