"""`hexreach report`: a printout for one viewer."""

import argparse
from contextlib import closing
from pathlib import Path

from game import catalog
from game.cli.arguments import Subparsers, add_campaign_arguments, add_force_argument, validate_html_path
lazy from game.match.match import Match
lazy from game.match.seats import parse_viewer
lazy from game.reports.html import render_printout


def add_parser(subparsers: Subparsers) -> None:
    """Register the `report` command."""
    parser = subparsers.add_parser("report", help="write a viewer's report as a page to print")
    add_campaign_arguments(parser)
    parser.add_argument("out", type=Path, metavar="OUT.html")
    parser.add_argument(
        "--kind",
        default="turn",
        help="turn (the default), battles for tabletop sheets, or rules for the house rules",
    )
    add_force_argument(parser)
    parser.set_defaults(run=run_command)


def run_command(args: argparse.Namespace) -> None:
    """Write the printout `args.kind` for `args.viewer` to `args.out`."""
    validate_html_path(args.out, args.force)
    with closing(Match.open(args.file, catalog.load_ruleset)) as match:
        html = render_printout(match, parse_viewer(match.names, args.viewer), args.kind)
    args.out.write_text(html, encoding="utf-8")
    print(f"Wrote {args.out}.")
