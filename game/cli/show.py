"""`hexreach show`: print one viewer's view as text or JSON."""

import argparse
import json
from contextlib import closing
from typing import Any

from game import catalog
from game.cli.arguments import Subparsers, add_campaign_arguments, add_json_argument
lazy from game.match.match import Match
lazy from game.match.seats import parse_viewer


def add_parser(subparsers: Subparsers) -> None:
    """Register the `show` command."""
    parser = subparsers.add_parser("show", help="print what a viewer knows of a campaign")
    add_campaign_arguments(parser)
    add_json_argument(parser)
    parser.set_defaults(run=run_command)


def run_command(args: argparse.Namespace) -> None:
    """Print the view of `args.viewer`."""
    with closing(Match.open(args.file, catalog.load_ruleset)) as match:
        view = match.get_view(parse_viewer(match.names, args.viewer))
        serialized_view = {
            "title": match.file.metadata.title,
            "rules": match.rules.key,
            **match.rules.serialize_view(view),
        }
    if args.json:
        print(json.dumps(serialized_view, indent=2))
        return
    for key, value in serialized_view.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            print(f"\n{_format_heading(key)}", *format_table(value), sep="\n")
        elif _format_cell(value):
            print(f"{_format_heading(key)}: {_format_cell(value)}")


def _format_heading(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _format_cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def format_table(rows: list[dict[str, Any]]) -> list[str]:
    """Return `rows` as aligned lines under a heading line. Columns with no values are omitted."""
    keys = list(dict.fromkeys(key for row in rows for key in row if _format_cell(row[key])))
    cells = [[*map(_format_heading, keys)], *([_format_cell(row.get(key)) for key in keys] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells]
