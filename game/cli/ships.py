"""`hexreach ships check` and `hexreach ships export`."""

import argparse
import json
from contextlib import closing
from pathlib import Path
from typing import Any

from game import catalog
from game.cli.arguments import (
    ENCODING_HINT,
    Subparsers,
    add_campaign_arguments,
    add_encoding_argument,
    add_force_argument,
    add_json_argument,
    add_rules_argument,
    validate_output_path,
)
from game.cli.show import format_table
from game.errors import UserError, require
lazy from game.engine.ruleset import Ruleset
lazy from game.files import DecodingError, write_bytes
lazy from game.match.match import Match
lazy from game.match.seats import parse_viewer
lazy from game.ships.lists import read_ship_list
lazy from game.ships.lists.export import serialize_roster_csv
lazy from game.ships.roster import Roster, SupportsRosterExport, SupportsRosterImport


def add_ship_list_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that control how `read_roster` reads a ship list."""
    add_encoding_argument(parser)
    parser.add_argument(
        "--add-fighter-costs", action="store_true", help="for older ship builder files, which leave them out"
    )


def add_parser(subparsers: Subparsers) -> None:
    """Register the `ships` command and its subcommands."""
    parser = subparsers.add_parser("ships", help="check a ship list, or export a roster")
    ships_subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    check_parser = ships_subparsers.add_parser("check", help="show the designs that a list would give")
    check_parser.add_argument(
        "list", metavar="LIST", type=Path, help="CSV, TSV, xlsx, xls, ods or ship builder JSON"
    )
    add_rules_argument(check_parser)
    add_ship_list_arguments(check_parser)
    add_json_argument(check_parser)
    check_parser.set_defaults(run=_run_check)

    export_parser = ships_subparsers.add_parser("export", help="write an empire's designs and ships as CSV")
    add_campaign_arguments(export_parser)
    export_parser.add_argument("out", metavar="OUT.csv", type=Path, help="the file to write")
    add_force_argument(export_parser)
    export_parser.set_defaults(run=_run_export)


def read_roster(path: Path, rules: Ruleset[Any, Any], args: argparse.Namespace) -> tuple[Roster, list[str]]:
    """Return the roster at `path` and its warnings. `args` is from `add_ship_list_arguments`."""
    if not isinstance(rules, SupportsRosterImport):
        raise UserError(f"{rules.title} takes no ship list.")
    try:
        ship_list = read_ship_list(path, rules.needs_mass, args.encoding)
    except DecodingError as error:
        raise UserError(f"{error} {ENCODING_HINT}") from error
    if args.add_fighter_costs:
        ship_list = ship_list.add_fighter_costs()
    warnings = [*ship_list.warnings, *ship_list.describe_unused()]
    if ship_list.encoding_warning:
        warnings.insert(0, f"{ship_list.encoding_warning} {ENCODING_HINT}")
    if ship_list.fighter_cost_warning:
        warnings.append(f"{ship_list.fighter_cost_warning} To add them, use --add-fighter-costs.")
    return ship_list.entries, warnings


def _run_check(args: argparse.Namespace) -> None:
    entries, warnings = read_roster(args.list, catalog.load_ruleset(args.rules), args)
    designs = [
        {
            "name": entry.design.name,
            "mass": entry.design.mass or None,
            "cost": entry.design.cost,
            "hull": entry.design.hull,
            "cargo": entry.design.cargo,
            "ftl": entry.design.ftl,
            "quantity": entry.quantity,
            "fighters": sum(
                consumable.count for consumable in entry.design.consumables if consumable.kind == "fighters"
            ),
            "traits": entry.design.trait_labels,
        }
        for entry in entries
    ]
    if args.json:
        print(json.dumps({"designs": designs, "warnings": warnings}))
    else:
        print(*format_table(designs), *(f"Warning: {warning}" for warning in warnings), sep="\n")


def _run_export(args: argparse.Namespace) -> None:
    require(args.out.suffix.lower() == ".csv", f"A roster is a table, so {args.out.name} should end in .csv.")
    validate_output_path(args.out, args.force)
    with closing(Match.open(args.file, catalog.load_ruleset)) as match:
        if not isinstance(match.rules, SupportsRosterExport):
            raise UserError(f"{match.rules.title} keeps no rosters.")
        roster = match.rules.build_roster(match.get_view(parse_viewer(match.names, args.viewer)))
    require(roster, "A roster is one empire's, so give its name or number with --as.")
    write_bytes(args.out, serialize_roster_csv(roster))
    print(f"Wrote {args.out}.")
