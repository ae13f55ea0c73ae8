"""`hexreach simulate`: run computer-only games and print their statistics."""

import argparse
import json
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

lazy from rich.console import Console
lazy from rich.progress import track

from game.cli import new, setup
from game.cli.arguments import (
    Subparsers,
    add_force_argument,
    add_json_argument,
    validate_html_path,
    validate_output_path,
)
from game.errors import require
lazy from game.files import write_bytes
lazy from game.match.simulation import GameResult, Simulation, run_to_completion
lazy from game.match.simulation_report import SimulationReport
lazy from game.reports.html import render_pages

MAX_GAME_COUNT = 1_000_000
_DEFAULT_GAME_COUNT = 100
_BAR_WIDTH = 24


def add_parser(subparsers: Subparsers) -> None:
    """Register the `simulate` command."""
    parser = subparsers.add_parser("simulate", help="have the computer play many games")
    setup.add_arguments(parser)
    parser.add_argument("--games", type=int, metavar="N", help=f"{_DEFAULT_GAME_COUNT} unless given")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same games")
    parser.add_argument("--max-turns", type=int, default=200, metavar="N", help="stop a game after this turn")
    parser.add_argument("--save", type=Path, metavar="FILE", help="play one game, and keep it in this file")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="write the charts as a web page")
    parser.add_argument(
        "--fresh-maps", action="store_true", help="roll a new map for each round of the homes"
    )
    add_force_argument(parser)
    add_json_argument(parser)
    parser.set_defaults(run=run_command)


def _track_progress(results: Iterable[GameResult], game_count: int) -> Iterable[GameResult]:
    if not sys.stderr.isatty():
        return results
    # No auto-refresh: its background thread would be running when the worker processes are forked.
    return track(
        results, "Playing", game_count, auto_refresh=False, console=Console(stderr=True), transient=True
    )


def run_command(args: argparse.Namespace) -> None:
    """Run the simulation, print its statistics, and write any `--save` and `--report` files."""
    default_game_count = 1 if args.save else _DEFAULT_GAME_COUNT
    game_count = default_game_count if args.games is None else args.games
    require(1 <= game_count <= MAX_GAME_COUNT, f"--games must be from 1 to {MAX_GAME_COUNT:,}.")
    require(args.max_turns >= 1, "--max-turns must be at least 1.")
    require(game_count == 1 or not args.save, "--save keeps one game, so leave out --games.")
    seed = secrets.randbits(31) if args.seed is None else args.seed
    require(
        not (args.fresh_maps and (args.map or args.save)), "--fresh-maps goes with neither --map nor --save."
    )
    if args.report:
        validate_html_path(args.report, args.force)
    game_setup = setup.build_setup(args)
    require(
        game_setup.loaded_map.starmap.stars or not args.fresh_maps,
        f"{game_setup.rules.title} has no star map to roll.",
    )
    starmap = None if args.fresh_maps else game_setup.loaded_map.starmap
    simulation = Simulation(
        game_setup.rules, starmap, game_setup.seats, game_setup.options, seed, args.max_turns
    )
    if args.save:
        validate_output_path(args.save, args.force)
        require(
            not args.report or args.report.resolve() != args.save.resolve(),
            "Give --report a file of its own.",
        )
        simulation_setup = game_setup._replace(options=simulation.options)
        with closing(new.create_match(args.save, simulation_setup, simulation.derive_game_seed(0))) as match:
            results = [
                run_to_completion(
                    simulation.ai, lambda: match.status, match.get_view, match.submit_command, args.max_turns
                )
            ]
        print(f"Wrote {args.save}.", file=sys.stderr)
    else:
        results = list(_track_progress(simulation.run_games(game_count), game_count))
    report = SimulationReport(simulation, results)
    print(json.dumps(report.to_dict()) if args.json else "\n".join(_format_report_lines(report)))
    if args.report:
        write_bytes(args.report, render_pages(report.title, report.build_pages()).encode())
        print(f"Wrote {args.report}.", file=sys.stderr)


def _format_report_lines(report: SimulationReport) -> Iterator[str]:
    yield f"{report.title}, {report.subtitle}"
    for chart in report.build_charts():
        yield from ("", chart.title, chart.note)
        label_width = max((len(bar.label) for bar in chart.bars), default=0)
        for bar in chart.bars:
            blocks = "█" * round(_BAR_WIDTH * bar.value / chart.max_value)
            yield f"  {bar.label:{label_width}}  {blocks:{_BAR_WIDTH}}  {bar.text}"
